/* Writes a run's report.json. */
#include "io/stream/json.h"
#include "scene/output/output.h"
#include "scene/verdict/settling.h"

#include <limits.h>
#include <stdlib.h>
#include <tulle/attribute.h>
#include <tulle/tuning.h>

enum { REPORT_VERSION = 1 };

static json_t *whole_path_of(const char *path)
{
    char whole[PATH_MAX];
    return tl_json_text(realpath(path, whole) ? whole : path);
}

static json_t *mean_of(double sum, const struct run_totals *totals)
{
    return json_real(totals->steps > 0 ? sum / totals->steps : 0);
}

json_t *tl_list_written(const tulle_output *output)
{
    json_t *names = json_array();
    for (size_t i = 0; i < output->track_count; i++)
        names = tl_json_append(names, json_string(output->tracks[i].source->name));
    return names;
}

static json_t *list_notices(const tulle_scene *scene)
{
    json_t *list = json_array();
    for (size_t i = 0; tulle_scene_notice_at(scene, i); i++)
        list = tl_json_append(list, tl_json_text(tulle_scene_notice_at(scene, i)));
    return list;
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
        {"scene", whole_path_of(scene->spec.path)},
        {"fps", json_real(scene->spec.fps)},
        {"frames", json_integer(totals->steps)},
        {"implicit_frames", json_integer(totals->implicit_frames)},
        {"projection_frames", json_integer(totals->steps - totals->implicit_frames)},
        {"iterations_per_frame", mean_of((double)totals->iterations, totals)},
        {"residual_max", json_real(totals->largest_residual)},
        {"frames_over_tolerance", json_integer(totals->frames_over_tolerance)},
        {"substeps", mean_of((double)totals->substeps, totals)},
        {"substeps_min", json_integer(totals->fewest_substeps)},
        {"substeps_max", json_integer(totals->most_substeps)},
        {"replays_per_frame", mean_of((double)totals->replays, totals)},
        {"launches_per_frame", mean_of((double)totals->launches, totals)},
        {"host_waits_per_frame", mean_of((double)totals->host_waits, totals)},
        {"forced_substeps", json_integer((json_int_t)totals->forced)},
        {"crossings", json_integer(totals->last_intersections)},
        {"crossings_max", json_integer(totals->most_intersections)},
        {"setup_ms", json_real(1000 * tl_setup_seconds(scene))},
        {"solve_ms_per_frame", mean_of(1000 * totals->seconds, totals)},
        {"failure", failure ? tl_json_text(failure) : json_null()},
        {"verdict", tl_describe_verdict(scene, failure)},
        {"notices", list_notices(scene)},
        {"resumed_from", output->resumed ? json_integer(output->first_frame) : json_null()},
        {"output", json_incref(output->choices)},
        {"written", tl_list_written(output)},
        {"files", tl_manifest_describe(&output->manifest)},
        {"inputs", tl_list_inputs(scene)},
        {"settings", tl_list_settings(&scene->spec)},
    };
    json_t *report = json_object();
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        whole &= json_object_set_new(report, rows[i].key, rows[i].value) == 0;
    if (output->measures)
        whole &= json_object_set(report, "measures", output->measures) == 0;
    if (json_array_size(output->forces) > 0)
        whole &= json_object_set(report, "forces", output->forces) == 0;
    if (whole)
        return report;
    json_decref(report);
    return NULL;
}

static tulle_status add_notice(tulle_scene *scene, const tulle_error *notice, tulle_error *error)
{
    return tl_add_notice(&scene->spec, &scene->pool, notice->message) ? TULLE_OK
                                                                      : OUT_OF_MEMORY(error);
}

static bool has_body(const tulle_scene *scene)
{
    for (size_t i = 0; i < scene->spec.object_count; i++)
        if (is_body(&scene->spec.objects[i]))
            return true;
    return false;
}

/* A scene that names its method has no need to be told. */
static tulle_status warn_of_projection(tulle_scene *scene, tulle_error *error)
{
    const struct run_totals *totals = &scene->totals;
    double method[3] = {0};
    TRY(tulle_get(scene->world, tulle_whole_world(), "solver.method", 0, method, error));
    bool is_auto = method[0] == 0;
    if (!is_auto || totals->implicit_frames == totals->steps || !has_body(scene))
        return TULLE_OK;
    tulle_error notice;
    tl_describe(&notice,
                "solver.method \"auto\" used projection in %u of %u frames, as it does for fixed "
                "substeps, pinches and crushed solids; stiff materials are "
                "then softer than their figures",
                totals->steps - totals->implicit_frames, totals->steps);
    return add_notice(scene, &notice, error);
}

static tulle_status warn_of_missed_tolerance(tulle_scene *scene, tulle_error *error)
{
    const struct run_totals *totals = &scene->totals;
    if (totals->frames_over_tolerance == 0)
        return TULLE_OK;
    tulle_error notice;
    tl_describe(
        &notice,
        "the solver did not reach its tolerance in %u of %u frames, with up to %u substeps; raise "
        "solver.max_substeps if that is its value, or else set a higher solver.substeps",
        totals->frames_over_tolerance, totals->steps, totals->most_substeps);
    return add_notice(scene, &notice, error);
}

static tulle_status warn_of_residual_strain(tulle_scene *scene, tulle_error *error)
{
    static const double negligible = 0.002;
    double stretch = tulle_world_last_step(scene->world)->own_stretch;
    if (stretch <= negligible)
        return TULLE_OK;
    tulle_error notice;
    tl_describe(&notice,
                "the fit map includes the solver's own stretch of about %.1f%%, so its stress and "
                "pressure are rough; raise solver.substeps for figures",
                100 * stretch);
    return add_notice(scene, &notice, error);
}

tulle_status tl_write_report(tulle_output *output, const char *failure, tulle_error *error)
{
    struct manifest *manifest = &output->manifest;
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_world_device(output->scene->world, &device, error));
    TRY(warn_of_projection(output->scene, error));
    TRY(warn_of_missed_tolerance(output->scene, error));
    if (!failure && json_is_true(json_object_get(output->choices, "fit")))
        TRY(warn_of_residual_strain(output->scene, error));
    TRY(tl_manifest_claim(manifest, REPORT_TEMPORARY_NAME, error));
    TRY(tl_manifest_claim(manifest, REPORT_TEMPORARY_NAME TEMPORARY_SUFFIX, error));
    json_t *report = make_report(output, &device, failure);
    tulle_status status =
        report ? tl_write_json(report, output->report_temporary_path, error) : OUT_OF_MEMORY(error);
    json_decref(report);
    tl_manifest_release(manifest, REPORT_TEMPORARY_NAME TEMPORARY_SUFFIX);
    TRY(status);
    return tl_manifest_publish(manifest, output->report_temporary_path, output->report_path, error);
}
