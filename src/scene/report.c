#include "io/json.h"
#include "scene/output.h"
#include "scene/settling.h"

#include <limits.h>
#include <stdlib.h>
#include <tulle/tuning.h>

enum { REPORT_VERSION = 1 };

json_t *tl_whole_path_of(const char *path)
{
    char whole[PATH_MAX];
    return tl_json_text(realpath(path, whole) ? whole : path);
}

static json_t *mean_of(double sum, const struct run_totals *totals)
{
    return json_real(totals->steps > 0 ? sum / totals->steps : 0);
}

static json_t *list_written(const tulle_output *output)
{
    json_t *names = json_array();
    for (size_t i = 0; i < output->track_count; i++)
        names = tl_json_append(names, json_string(output->tracks[i].subject->name));
    return names;
}

static json_t *make_report(const tulle_output *output, const tulle_device_info *device,
                           const char *failure)
{
    const tulle_scene *scene = output->scene;
    const struct run_totals *totals = &scene->totals;
    const struct {
        const char *key;
        json_t *value;
    } rows[] = {
        {"tulle", json_integer(REPORT_VERSION)},
        {"version", json_string(tulle_version())},
        {"backend",
         json_string(device->kind == TULLE_DEVICE_KIND_REFERENCE ? "reference" : "opencl")},
        {"device", tl_json_text(device->name)},
        {"driver", tl_json_text(device->driver)},
        {"patch_size", json_integer(tulle_world_sizes(scene->world)->patch_size)},
        {"scene", tl_whole_path_of(scene->plan.path)},
        {"fps", json_real(scene->plan.fps)},
        {"frames", json_integer(totals->steps)},
        {"substeps", mean_of((double)totals->substeps, totals)},
        {"substeps_min", json_integer(totals->fewest_substeps)},
        {"substeps_max", json_integer(totals->most_substeps)},
        {"replays_per_frame", mean_of((double)totals->replays, totals)},
        {"launches_per_frame", mean_of((double)totals->launches, totals)},
        {"host_waits_per_frame", mean_of((double)totals->host_waits, totals)},
        {"forced_substeps", json_integer((json_int_t)totals->forced)},
        {"crossings", json_integer(totals->last_crossings)},
        {"crossings_max", json_integer(totals->most_crossings)},
        {"setup_ms", json_real(1000 * tl_setup_seconds(scene))},
        {"solve_ms_per_frame", mean_of(1000 * totals->seconds, totals)},
        {"failure", failure ? tl_json_text(failure) : json_null()},
        {"verdict", tl_describe_verdict(scene, failure)},
        {"resumed_from", output->resumed ? json_integer(output->first_frame) : json_null()},
        {"output", json_incref(output->choices)},
        {"written", list_written(output)},
        {"inputs", tl_list_inputs(scene)},
        {"settings", tl_list_settings(&scene->plan)},
    };
    json_t *report = json_object();
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        whole &= json_object_set_new(report, rows[i].key, rows[i].value) == 0;
    if (output->measures)
        whole &= json_object_set(report, "measures", output->measures) == 0;
    if (whole)
        return report;
    json_decref(report);
    return NULL;
}

static tulle_status write_and_drop(json_t *report, const char *path, tulle_error *error)
{
    tulle_status status = report ? tl_write_json(report, path, error) : OUT_OF_MEMORY(error);
    json_decref(report);
    return status;
}

tulle_status tl_begin_report(const tulle_output *output, tulle_error *error)
{
    json_t *draft = json_pack("{s:i, s:o, s:O, s:o}", "tulle", REPORT_VERSION, "scene",
                              tl_whole_path_of(output->scene->plan.path), "output", output->choices,
                              "written", list_written(output));
    return write_and_drop(draft, output->report_draft_path, error);
}

tulle_status tl_write_report(const tulle_output *output, const char *failure, tulle_error *error)
{
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_world_device(output->scene->world, &device, error));
    return write_and_drop(make_report(output, &device, failure), output->report_path, error);
}
