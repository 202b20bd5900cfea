/* Results for people to read. */
#include "base/pool.h"
#include "bench/results.h"

#include <string.h>

struct column {
    const char *heading, *key;
    int width, decimals;
    double scale;
};

static const struct column time_columns[] = {
    {"vertices", "vertices", 9, 0, 1},
    {"ms", "ms_per_frame", 9, 2, 1},
    {"spread %", "spread", 9, 1, 100},
    {"strain %", "strain", 9, 2, 100},
    {"own stretch %", "own_stretch", 14, 2, 100},
    {"crossings", "crossings", 10, 0, 1},
    {"slowest ms", "slowest_frame_ms", 11, 2, 1},
    {"set-up ms", "setup_ms", 10, 0, 1},
};

static const struct column method_columns[] = {
    {"implicit frames", "implicit_frames", 16, 0, 1},
    {"projection frames", "projection_frames", 18, 0, 1},
    {"iterations", "iterations_per_frame", 11, 1, 1},
    {"residual", "residual_max", 9, 4, 1},
    {"over tolerance", "frames_over_tolerance", 15, 0, 1},
};

static const struct column work_columns[] = {
    {"frames", "frames", 9, 0, 1},
    {"substeps", "substeps_per_frame", 9, 1, 1},
    {"replays", "replays_per_frame", 9, 2, 1},
    {"launches", "launches_per_frame", 9, 0, 1},
    {"a substep", "launches_per_substep", 10, 1, 1},
    {"host waits", "host_waits_per_frame", 11, 2, 1},
    {"contact %", "contact_share", 10, 0, 100},
};

void tl_bench_print_device(FILE *out, const json_t *results)
{
    fprintf(out, "Device: %s (%s, %s)\n", text_in(results, "device"), text_in(results, "platform"),
            text_in(results, "driver"));
    fprintf(out, "It copies at %.1f GB/s, reads and writes together.\n",
            number_in(results, "copy_gb_per_s"));
    fputs("Figures are for a frame, but work-groups and kB for a launch.\n? marks a kernel that "
          "may skip most of the bytes counted.\n",
          out);
}

static void print_kernel(FILE *out, const json_t *kernel, double all_ms, double copy_rate)
{
    double ms = number_in(kernel, "ms_per_frame"), rate = number_in(kernel, "gb_per_s");
    double launches = number_in(kernel, "launches_per_frame");
    fprintf(out, "  %-26s %10.3f %6.1f%% %9.1f %12.1f %12.1f %10.0f %9.1f ",
            text_in(kernel, "name"), ms, all_ms > 0 ? 100 * ms / all_ms : 0, launches,
            1e3 * ms / launches, number_in(kernel, "work_groups_per_launch"),
            1e-3 * number_in(kernel, "bytes_per_launch"), rate);
    if (json_is_true(json_object_get(kernel, "sparse")))
        fprintf(out, "%9s\n", "?");
    else
        fprintf(out, "%8.0f%%\n", 100 * rate / copy_rate);
}

static void print_replay(FILE *out, const json_t *replay)
{
    fprintf(out, "Replay of %s up to frame %.0f: ", text_in(replay, "name"),
            number_in(replay, "frame"));
    double launches = number_in(replay, "launches_per_frame");
    if (launches == 0) {
        fputs("it was not launched.\n", out);
        return;
    }
    fprintf(out, "%.0f launches in %.4f ms, from %.4f to %.4f in %.0f repeats; %.1f GB/s%s\n",
            launches, number_in(replay, "ms_per_frame"), number_in(replay, "least_ms"),
            number_in(replay, "most_ms"), number_in(replay, "runs"), number_in(replay, "gb_per_s"),
            json_is_true(json_object_get(replay, "sparse")) ? " ?" : "");
}

void tl_bench_print_kernels(FILE *out, const json_t *results, const json_t *scene)
{
    const json_t *kernels = json_object_get(scene, "kernels");
    double all_ms = 0;
    for (size_t i = 0; i < json_array_size(kernels); i++)
        all_ms += number_in(json_array_get(kernels, i), "ms_per_frame");
    fprintf(out, "\nKernels of %-17s %10s %7s %9s %12s %12s %10s %9s %9s\n",
            text_in(scene, "label"), "ms", "share", "launches", "us a launch", "work-groups", "kB",
            "GB/s", "of copy");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        print_kernel(out, json_array_get(kernels, i), all_ms, number_in(results, "copy_gb_per_s"));
    fprintf(out, "  %-26s %10.3f\n", "all", all_ms);

    const json_t *cut = json_object_get(scene, "cut"), *replay = json_object_get(scene, "replay");
    if (json_is_object(cut))
        fprintf(out,
                "One cut through %.0f tetrahedra, with all rebuilding: %.1f ms, or %.2f frames.\n",
                number_in(cut, "tetrahedra"), number_in(cut, "ms"), number_in(cut, "frames"));
    const json_t *blade = json_object_get(scene, "blade");
    if (json_is_object(blade))
        fprintf(out,
                "A frame of %.0f tetrahedra takes %.1f ms as the blade advances, and %.1f ms as it "
                "rests: %.2f times, from %.2f to %.2f.\n",
                number_in(blade, "tetrahedra"), number_in(blade, "advancing_ms"),
                number_in(blade, "resting_ms"), number_in(blade, "ratio"),
                number_in(blade, "least_ratio"), number_in(blade, "most_ratio"));
    if (json_is_object(replay))
        print_replay(out, replay);
}

static void print_table(FILE *out, const json_t *scenes, const struct column *columns, size_t count)
{
    int width = (int)strlen("Scene");
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        int length = (int)strlen(text_in(json_array_get(scenes, i), "label"));
        width = length > width ? length : width;
    }
    fprintf(out, "\n%-*s", width, "Scene");
    for (const struct column *column = columns; column < columns + count; column++)
        fprintf(out, " %*s", column->width, column->heading);
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        const json_t *scene = json_array_get(scenes, i);
        fprintf(out, "\n%-*s", width, text_in(scene, "label"));
        for (const struct column *column = columns; column < columns + count; column++)
            fprintf(out, " %*.*f", column->width, column->decimals,
                    column->scale * number_in(scene, column->key));
    }
    fputc('\n', out);
}

void tl_bench_print_scenes(FILE *out, const json_t *results)
{
    const json_t *scenes = json_object_get(results, "scenes");
    print_table(out, scenes, method_columns, COUNT_OF(method_columns));
    print_table(out, scenes, work_columns, COUNT_OF(work_columns));
    print_table(out, scenes, time_columns, COUNT_OF(time_columns));
}
