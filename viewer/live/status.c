#include "viewer/live/status.h"

#include <stdlib.h>
#include <string.h>

static int dearest_first(const void *one, const void *other)
{
    const tulle_kernel_time *a = one, *b = other;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static void note_kernels(struct status *status, const struct session *session)
{
    const tulle_world *world = tulle_scene_world(session->simulation.scenes[0]);
    size_t count = 0;
    while (count < MOST_KERNELS && tulle_kernel_time_at(world, count))
        count++;
    status->kernels = TAKE(&status->frame.pool, tulle_kernel_time, count);
    if (!status->kernels)
        return;
    for (size_t i = 0; i < count; i++) {
        tulle_kernel_time kernel = *tulle_kernel_time_at(world, i);
        kernel.name = copy_text(&status->frame.pool, kernel.name);
        kernel.seconds -= session->loading_seconds[i];
        if (kernel.seconds > 0)
            status->kernels[status->kernel_count++] = kernel;
    }
    qsort(status->kernels, status->kernel_count, sizeof *status->kernels, dearest_first);
}

static void note_objects(struct status *status, const tulle_scene *scene, size_t selected)
{
    size_t count = object_count_of(scene);
    status->objects = TAKE(&status->frame.pool, struct object_entry, count);
    status->object_count = status->objects ? count : 0;
    status->selected = selected < count ? selected : WORLD;
    for (size_t i = 0; i < status->object_count; i++) {
        status->objects[i].name =
            copy_text(&status->frame.pool, tulle_scene_object_at(scene, i)->name);
        status->objects[i].owner = owner_of(scene, i);
        color_of(scene, i, status->objects[i].color);
    }
}

/* Judged from a sample, since this is done for every attribute in every frame. */
static bool varies(const tulle_scene *scene, size_t object, const struct attribute_entry *entry)
{
    enum { SAMPLES = 24 };
    const tulle_world *world = tulle_scene_world(scene);
    size_t counts[TULLE_PER_TET + 1] = {0};
    tulle_count(world, handle_of(scene, object), &counts[TULLE_PER_VERTEX],
                &counts[TULLE_PER_TRIANGLE], NULL);
    tulle_count_tets(world, handle_of(scene, object), &counts[TULLE_PER_TET], NULL);
    size_t count = entry->row.domain <= TULLE_PER_TET ? counts[entry->row.domain] : 0;
    for (size_t i = 1; count > 0 && i <= SAMPLES; i++) {
        double numbers[3] = {0};
        tulle_get(world, handle_of(scene, object), entry->row.name, (count - 1) * i / SAMPLES,
                  numbers, NULL);
        if (v3_distance(v3_at(numbers, 0), v3_at(entry->numbers, 0)) > 0)
            return true;
    }
    return false;
}

static void note_attributes(struct status *status, const tulle_scene *scene)
{
    struct pool *pool = &status->frame.pool;
    size_t count = 0;
    while (attribute_of(scene, status->selected, count))
        count++;
    status->attributes = TAKE(pool, struct attribute_entry, count);
    status->attribute_count = status->attributes ? count : 0;
    for (size_t i = 0; i < status->attribute_count; i++) {
        tulle_attribute *row = &status->attributes[i].row;
        *row = *attribute_of(scene, status->selected, i);
        tulle_get(tulle_scene_world(scene), handle_of(scene, status->selected), row->name, 0,
                  status->attributes[i].numbers, NULL);
        status->attributes[i].varies = varies(scene, status->selected, &status->attributes[i]);
        row->name = copy_text(pool, row->name);
        row->unit = copy_text(pool, row->unit ? row->unit : "");
        row->description = copy_text(pool, row->description ? row->description : "");
    }
}

static void note_sewing(struct status *status, const struct sewing *sewing)
{
    static const char *const deeds[] = {"Closing the seams of", "Relaxing", "Layering", "Sewing"};
    tulle_error note = {0};
    if (sewing->state == SEWING_LEFT_OPEN)
        note = sewing->refusal;
    else if (sewing->state == SEWING_UNDER_WAY)
        tl_describe(&note, "%s %s", deeds[sewing->frame.stage % COUNT_OF(deeds)],
                    sewing->frame.name);
    status->is_sewing_shown = sewing->is_shown;
    status->sewing_note = copy_text(&status->frame.pool, note.message);
}

tulle_status status_capture(struct status *status, const struct session *session,
                            const struct overlays *overlays, size_t selected, tulle_error *error)
{
    const tulle_scene *scene = session->simulation.scenes[0];
    const struct stop *latest = timeline_before(&session->timeline, UINT32_MAX);
    *status = (struct status){.read_only = is_finished_run(&session->source),
                              .unsaved = strcmp(session->text, session->saved_text) != 0 ||
                                         !pattern_files_are_saved(session->pattern_files),
                              .sewing = session->sewing.state,
                              .can_undo = session->done > 0,
                              .can_redo = session->done < session->edit_count,
                              .loads = session->loads,
                              .reached = latest ? latest->moment.frame : 0,
                              .last_frame = last_frame_of(&session->simulation),
                              .fps = tulle_scene_fps(scene),
                              .device.size = sizeof status->device,
                              .step = *tulle_world_last_step(tulle_scene_world(scene)),
                              .steps = session->steps};
    tulle_status captured =
        status->sewing == SEWING_DONE
            ? frame_capture(&status->frame, &session->simulation, overlays, error)
            : frame_of_sewing(&status->frame, &session->sewing, session->text, overlays, error);
    note_sewing(status, &session->sewing);
    flat_pattern_capture(&status->pattern, session, &status->frame);
    status->path =
        copy_text(&status->frame.pool,
                  status->read_only ? session->source.recording.folder : session->source.path);
    status->text = copy_text(&status->frame.pool, session->text);
    note_objects(status, scene, selected);
    note_attributes(status, scene);
    note_kernels(status, session);
    tulle_world_device(tulle_scene_world(scene), &status->device, NULL);
    return status->frame.pool.failed ? OUT_OF_MEMORY(error) : captured;
}

void status_destroy(struct status *status)
{
    if (status)
        frame_free(&status->frame);
    free(status);
}
