/* Writing a run's checkpoint, and resuming from it. It holds what identifies the run, its totals,
 * the scene's generated meshes and the world's state; docs/internals/layouts.md gives the format.
 */
#include "world/persist/checkpoint.h"
#include "base/check.h"
#include "scene/output/output.h"

#include <stdlib.h>
#include <unistd.h>

/* Each is stored as 64 bits, under a name that must not change. An absent one is 0. */
#define TOTALS(X)                                                                                  \
    X("totals.steps", uint64_t, steps)                                                             \
    X("totals.fewest_substeps", uint64_t, fewest_substeps)                                         \
    X("totals.most_substeps", uint64_t, most_substeps)                                             \
    X("totals.substeps", uint64_t, substeps)                                                       \
    X("totals.replays", uint64_t, replays)                                                         \
    X("totals.launches", uint64_t, launches)                                                       \
    X("totals.host_waits", uint64_t, host_waits)                                                   \
    X("totals.unresolved_substeps", uint64_t, forced)                                              \
    X("totals.last_intersections", uint64_t, last_intersections)                                   \
    X("totals.most_intersections", uint64_t, most_intersections)                                   \
    X("totals.frames_at_rest", uint64_t, frames_at_rest)                                           \
    X("totals.implicit_frames", uint64_t, implicit_frames)                                         \
    X("totals.frames_over_tolerance", uint64_t, frames_over_tolerance)                             \
    X("totals.iterations", uint64_t, iterations)                                                   \
    X("totals.largest_residual", double, largest_residual)                                         \
    X("totals.seconds", double, seconds)

static void store_totals(const struct run_totals *totals, struct section_writer *writer)
{
#define X(name, type, member) tl_section_put(writer, &(type){totals->member}, sizeof(type), name);
    TOTALS(X)
#undef X
}

static tulle_status load_totals(const struct sections *sections, struct run_totals *totals,
                                tulle_error *error)
{
#define X(name, type, member)                                                                      \
    type member = 0;                                                                               \
    TRY(tl_section_copy_optional(sections, name, &(member), sizeof(type), error));                 \
    totals->member = member;
    TOTALS(X)
#undef X
    return TULLE_OK;
}

/* What an edited scene must keep to resume from a checkpoint. */
static json_t *list_objects(const struct scene_spec *spec)
{
    json_t *list = json_pack("[f]", spec->fps);
    for (size_t i = 0; list && i < spec->object_count; i++) {
        const struct object_spec *object = &spec->objects[i];
        json_t *row = json_pack("[s b b I I]", object->shown.name, object->shown.is_cloth,
                                object->shown.is_softbody, (json_int_t)object->mesh.vertex_count,
                                (json_int_t)object->mesh.corner_count);
        if (json_array_append_new(list, row) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

static char *describe_run(const tulle_output *output)
{
    json_t *run =
        json_pack("{s:I, s:I, s:b, s:o, s:o, s:O, s:O*, s:O*}", "frame",
                  (json_int_t)tulle_scene_frame(output->scene), "checkpoint_every",
                  (json_int_t)output->checkpoint_every, "keep", output->keep_checkpoints, "inputs",
                  tl_list_inputs(output->scene), "objects", list_objects(&output->scene->spec),
                  "output", output->choices, "measures", output->measures, "forces",
                  json_array_size(output->forces) > 0 ? output->forces : NULL);
    char *text = run ? json_dumps(run, JSON_COMPACT) : NULL;
    json_decref(run);
    return text;
}

static tulle_status write_sections(const tulle_output *output, const char *run,
                                   struct temporary_file *file, tulle_error *error)
{
    struct section_writer writer = tl_sections_begin(file->stream, &tl_checkpoint_format);
    tl_section_put(&writer, run, strlen(run), "run");
    uint32_t rules = output->scene->source.rules;
    tl_section_put(&writer, &rules, sizeof rules, "intake_rules");
    store_totals(&output->scene->totals, &writer);
    tl_store_generated_meshes(&output->scene->meshes, &writer);
    TRY(tl_world_store(output->scene->world, &writer, error));
    bool written = tl_sections_end(&writer) && fsync(fileno(file->stream)) == 0;
    return written ? TULLE_OK : tl_temporary_failure(file, error);
}

static tulle_status write_checkpoint(const tulle_output *output, const char *path,
                                     tulle_error *error)
{
    char *run = path ? describe_run(output) : NULL;
    struct temporary_file file;
    tulle_status status = run ? tl_temporary_open(&file, path, error) : OUT_OF_MEMORY(error);
    if (status == TULLE_OK)
        status = tl_temporary_close(&file, write_sections(output, run, &file, error), error);
    free(run);
    return status;
}

tulle_status tulle_output_checkpoint(tulle_output *output, tulle_error *error)
{
    REQUIRE(output, error);
    if (tl_scene_was_edited(output->scene))
        return REFUSE(error, "the world has been edited since its scene was loaded, and a "
                             "checkpoint could not bring that back");
    TRY(tulle_output_sync(output, error));
    TRY(write_checkpoint(output, output->checkpoint_path, error));
    if (!output->keep_checkpoints)
        return TULLE_OK;
    struct pool pool = {0};
    tulle_status status =
        write_checkpoint(output,
                         tl_print(&pool, "%s/" KEPT_CHECKPOINT_NAME, output->folder,
                                  tulle_scene_frame(output->scene)),
                         error);
    tl_pool_free(&pool);
    return status;
}

static tulle_status check_objects(const tulle_output *output, const json_t *stored,
                                  tulle_error *error)
{
    json_t *objects = list_objects(&output->scene->spec);
    if (!objects)
        return OUT_OF_MEMORY(error);
    bool same = json_equal(objects, stored);
    json_decref(objects);
    return same ? TULLE_OK
                : REFUSE(error,
                         "the run in %s had another frame rate, other objects, or other counts of "
                         "their vertices and faces",
                         output->folder);
}

/* By content alone, so that a project may be moved. */
static tulle_status check_inputs(const tulle_output *output, const json_t *stored,
                                 tulle_error *error)
{
    size_t i = 0;
    for (const struct input *input = output->scene->inputs.first; input; input = input->next) {
        const char *hash =
            json_string_value(json_object_get(json_array_get(stored, i++), "xxh128"));
        if (!hash || strcmp(hash, input->hash) != 0)
            return REFUSE(error,
                          "%s has changed since the checkpoint in %s was written; put it back, or "
                          "start a new run",
                          input->path, output->folder);
    }
    return TULLE_OK;
}

static tulle_status check_choices(const tulle_output *output, const json_t *stored,
                                  tulle_error *error)
{
    const char *key = NULL;
    json_t *wanted = NULL;
    json_object_foreach (output->choices, key, wanted) {
        const json_t *had = json_object_get(stored, key);
        if (!had || json_equal(had, wanted))
            continue;
        char text[128] = "";
        json_dumpb(had, text, sizeof text - 1, JSON_ENCODE_ANY);
        return REFUSE(error, "the run in %s had `%s` %s, and must go on with the same",
                      output->folder, key, text);
    }
    return TULLE_OK;
}

static uint32_t count_in(const json_t *run, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(run, key));
    return count < 0 || count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

static tulle_status resume_run(tulle_output *output, const struct sections *sections,
                               const json_t *run, tulle_error *error)
{
    tulle_scene *scene = output->scene;
    uint32_t frame = count_in(run, "frame");
    TRY(output->resume_from > 0 ? check_objects(output, json_object_get(run, "objects"), error)
                                : check_inputs(output, json_object_get(run, "inputs"), error));
    TRY(check_choices(output, json_object_get(run, "output"), error));
    if (frame > output->timeline.last_frame)
        return REFUSE(error, "the checkpoint in %s is of frame %u, past the last frame, %u",
                      output->folder, frame, output->timeline.last_frame);
    if (output->checkpoint_every == 0)
        output->checkpoint_every = count_in(run, "checkpoint_every");
    output->keep_checkpoints |= json_is_true(json_object_get(run, "keep"));
    if (output->measures && json_array_extend(output->measures, json_object_get(run, "measures")))
        return OUT_OF_MEMORY(error);
    json_t *forces = json_object_get(run, "forces");
    if (json_is_array(forces) && json_array_extend(output->forces, forces))
        return OUT_OF_MEMORY(error);
    struct run_totals totals = {0};
    TRY(load_totals(sections, &totals, error));
    TRY(tl_scene_fast_forward(scene, frame, sections, error));
    scene->totals = totals;
    return TULLE_OK;
}

static tulle_status read_checkpoint(tulle_output *output, tulle_error *error)
{
    tulle_scene *scene = output->scene;
    TRY(tl_read_checkpoint_file(&scene->checkpoint, output->folder, output->resume_from, error));
    const struct sections *sections = &scene->checkpoint.sections;
    /* These differ only in a scene that could not be loaded again. */
    if (scene->checkpoint.rules != scene->source.rules ||
        tl_compare_generated_meshes(&scene->meshes, sections) == MESHES_RECONNECTED)
        return REFUSE(error,
                      "%s is of a run that another release began, so the scene must be read as it "
                      "was then; load it with tulle_scene_load_for before editing its world",
                      sections->path);
    struct section text = tl_section_find(sections, "run");
    json_t *run = json_loadb(text.data, text.size, 0, NULL);
    tulle_status status = run ? resume_run(output, sections, run, error)
                              : REFUSE_SECTION(sections, "run", "cannot be read", error);
    json_decref(run);
    return status;
}

tulle_status tl_restore_checkpoint(tulle_output *output, tulle_error *error)
{
    if (output->resume_from == 0 && access(output->checkpoint_path, F_OK) != 0)
        return TULLE_OK;
    tulle_status status = read_checkpoint(output, error);
    tl_free_checkpoint_file(&output->scene->checkpoint);
    /* The frames after the kept checkpoint will be replaced, so it becomes the latest. */
    if (status == TULLE_OK && output->resume_from > 0)
        status = write_checkpoint(output, output->checkpoint_path, error);
    return status;
}
