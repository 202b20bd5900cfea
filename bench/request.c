#include "bench/request.h"

#include "base/pool.h"
#include "bench/coverage/coverage.h"
#include "bench/scenes.h"

#include <string.h>

/* Choices of size, beside the plain numbers. */
enum { SMALL = -1, MEDIUM = -2, LARGE = -3 };

enum { USUAL_RUNS = 3, MOST_SUBSTEPS = 100000 };

uint32_t tl_bench_size(const struct bench_scene *scene, int choice)
{
    uint32_t medium = scene->default_size;
    if (medium == 0 || choice == MEDIUM)
        return medium;
    if (choice == SMALL)
        return medium / 2 > BENCH_LEAST_SIZE ? medium / 2 : BENCH_LEAST_SIZE;
    return choice == LARGE ? 2 * medium : (uint32_t)choice;
}

static const char *size_at(size_t index)
{
    static const char *const names[] = {"small", "medium", "large"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

static bool add_choice(struct choices *choices, int value)
{
    if (choices->count == BENCH_MOST_CHOICES)
        return false;
    choices->values[choices->count++] = value;
    return true;
}

static bool add_size(const char *text, void *choices)
{
    int named = tl_find_word(size_at, text), size = SMALL - named;
    return (named >= 0 || tl_read_integer(text, BENCH_LEAST_SIZE, BENCH_MOST_SIZE, &size)) &&
           add_choice(choices, size);
}

static bool add_substeps(const char *text, void *choices)
{
    int count = 0;
    return tl_read_integer(text, 1, MOST_SUBSTEPS, &count) && add_choice(choices, count);
}

static bool read_sizes(const char *text, void *choices)
{
    *(struct choices *)choices = (struct choices){0};
    return tl_read_list(text, add_size, choices);
}

static bool read_substeps(const char *text, void *choices)
{
    *(struct choices *)choices = (struct choices){0};
    return tl_read_list(text, add_substeps, choices);
}

static bool read_runs(const char *text, void *value)
{
    return tl_read_integer(text, 1, BENCH_MOST_RUNS, value);
}

static const char *scene_at(size_t index)
{
    return index < BENCH_SCENE_COUNT ? tl_bench_scenes[index].name : NULL;
}

static const struct value_kind sizes_value = {read_sizes, "up to 16 counts from 24 to 1024",
                                              size_at, .is_list = true};
static const struct value_kind substeps_value = {read_substeps, "up to 16 counts from 1 to 100000",
                                                 .is_list = true};
static const struct value_kind runs_value = {read_runs, .expected = "a whole number from 1 to 100"};
const struct value_kind tl_bench_scene_value = {
    .expected = "a scene file", .word_at = scene_at, .path = FILE_PATH};

#define AT(field) offsetof(struct request, field)

const struct command_option tl_bench_options[] = {
    {"--size", "S", &sizes_value, AT(sizes),
     .help = "Vertices along a metre of a built-in scene. The default is medium."},
    {"--substeps", "N[,N...]", &substeps_value, AT(substeps),
     .help = "Fixed counts a frame, in place of the scene's own."},
    {"--frames", "N", &tl_frames_value, AT(shared.frames),
     .help = "Frames of each scene. The default is 60, or a file's own count."},
    {"--runs", "N", &runs_value, AT(shared.runs),
     .help = "Timed runs, for the median and the spread. The default is 3."},
    OUTPUT_OPTION("FILE", &tl_file_value, AT(json_path), "Write the results as JSON too.", false),
    {"--json", .offset = AT(prints_json), .help = "Print JSON in place of the tables."},
    {"--compare", "FILE", &tl_file_value, AT(old_path),
     .help = "Show what has changed since the results in that file."},
    {"--replay", "KERNEL", &tl_text_value, AT(shared.replayed),
     .help = "Time its launches in one frame more, each from a captured state. With no scene, in "
             "those of tulle validate."},
    {"--trace", "FILE", &tl_file_value, AT(trace_path),
     .help = "Write every launch as a Chrome trace."},
    {"--tune", .offset = AT(tune),
     .help = "Find faster sizes of patches and work-groups, and store them."},
    WORLD_OPTIONS(AT(shared.world)),
    KERNEL_OPTIONS(AT(shared.world)),
    {0}};

struct request tl_bench_default_request(void)
{
    return (struct request){.sizes = {{MEDIUM}, 1},
                            .substeps = {{0}, 1},
                            .shared = {.runs = USUAL_RUNS, .world = tulle_default_world_def()}};
}

static bool choose_scene(struct request *request, const char *name)
{
    const struct bench_scene file = {.name = name};
    const struct bench_scene *scene = strpbrk(name, "./") ? &file : tl_bench_find_scene(name);
    scene = scene ? scene : tl_find_coverage_scene(name);
    if (!scene) {
        tl_complain("bench has no scene \"%s\"; it takes %s", name,
                    tl_describe_value(&tl_bench_scene_value).text);
        return false;
    }
    request->scenes[request->scene_count++] = *scene;
    return true;
}

bool tl_bench_choose_scenes(struct request *request, const char *const *names)
{
    if (!*names && request->tune)
        return choose_scene(request, "swing") && choose_scene(request, "dress");
    if (!*names && request->shared.replayed) {
        for (size_t i = 0; tl_coverage_scene_at(i); i++)
            request->scenes[request->scene_count++] = *tl_coverage_scene_at(i);
    } else if (!*names) {
        memcpy(request->scenes, tl_bench_scenes, sizeof tl_bench_scenes);
        request->scene_count = BENCH_SCENE_COUNT;
    }
    for (; *names; names++)
        if (!choose_scene(request, *names))
            return false;
    return true;
}
