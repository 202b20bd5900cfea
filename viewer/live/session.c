#include "viewer/live/session.h"

#include "viewer/files/disk.h"

#include <stdlib.h>
#include <string.h>

tulle_status session_open(struct session *session, const char *path, const tulle_world_def *def,
                          bool compare, tulle_error *error)
{
    *session = (struct session){.def = *def, .compares = compare};
    TRY(source_open(&session->source, path, error));
    session->text = strdup(session->source.text);
    session->saved_text = strdup(session->source.text);
    if (!session->text || !session->saved_text)
        return OUT_OF_MEMORY(error);
    TRY(session_check(session, session->text, error));
    session->arranges = session->source.is_pattern;
    return session_load(session, EMPTY_SCENE, error);
}

tulle_status session_check(struct session *session, const char *text, tulle_error *error)
{
    char *staged = NULL;
    tulle_status status =
        pattern_files_stage(session->pattern_files, session->source.path, text, &staged, error);
    if (status == TULLE_OK)
        status = tulle_scene_check(session->source.path, staged, error);
    free(staged);
    if (status != TULLE_OK)
        pattern_files_rename(session->pattern_files, error);
    return status;
}

void session_close(struct session *session)
{
    history_drop(session, 0);
    timeline_drop(&session->timeline, 0, 0);
    simulation_free(&session->simulation);
    source_close(&session->source);
    pattern_files_close(session->pattern_files);
    tulle_pattern_destroy(session->pattern);
    tl_pool_free(&session->sewing.pool);
    free(session->edits);
    free(session->text);
    free(session->saved_text);
}

tulle_status session_load(struct session *session, const char *text, tulle_error *error)
{
    struct simulation loaded = {0};
    struct stop first = {0};
    TRY(load_simulation(session, text, &loaded, error));
    tulle_status status = simulation_save(&loaded, &first.moment, error);
    if (status != TULLE_OK) {
        simulation_free(&loaded);
        return status;
    }
    history_outdate(session);
    timeline_drop(&session->timeline, 0, 0);
    simulation_free(&session->simulation);
    session->simulation = loaded;
    session->timeline.stops[session->timeline.count++] = first;
    session->previews = false;
    session->loads++;
    session->steps = 0;
    for (size_t i = 0; i < MOST_KERNELS; i++) {
        const tulle_kernel_time *kernel =
            tulle_kernel_time_at(tulle_scene_world(loaded.scenes[0]), i);
        session->loading_seconds[i] = kernel ? kernel->seconds : 0;
    }
    return TULLE_OK;
}

tulle_status session_restart(struct session *session, tulle_error *error)
{
    return session_load(session, session->text, error);
}

/* Settings and pins hold along the whole timeline, so a stop from before them is given them. One
 * that no longer fits the mesh, as after a cut, is passed over. */
static tulle_status go_to(struct session *session, const struct stop *stop, tulle_error *error)
{
    TRY(simulation_restore(&session->simulation, &stop->moment, error));
    for (size_t i = stop->edits; i < session->done; i++)
        for (const struct change *change = session->edits[i].changes; change; change = change->next)
            if (change->kind != CHANGE_CUT)
                change_apply(change, &session->simulation, NULL);
    return TULLE_OK;
}

/* The scene was loaded before these cuts were written into it, so it does not make them itself. */
static tulle_status cut_again(struct session *session, tulle_error *error)
{
    for (size_t i = 0; i < session->done; i++)
        for (const struct change *change = session->edits[i].changes; change; change = change->next)
            if (change->kind == CHANGE_CUT && change->frame == frame_of(&session->simulation))
                TRY(change_apply(change, &session->simulation, error));
    return TULLE_OK;
}

tulle_status session_step(struct session *session, const v3 *pull, tulle_error *error)
{
    TRY(simulation_step(&session->simulation, pull, error));
    session->steps++;
    TRY(cut_again(session, error));
    return timeline_record(&session->timeline, &session->simulation, session->done, error);
}

tulle_status session_approach(struct session *session, uint32_t frame, tulle_error *error)
{
    const struct stop *stop = timeline_before(&session->timeline, frame);
    uint32_t now = frame_of(&session->simulation);
    if (stop && (now > frame || stop->moment.frame > now))
        return go_to(session, stop, error);
    if (now > frame)
        return session_restart(session, error);
    return now < frame ? session_step(session, NULL, error) : TULLE_OK;
}

static tulle_status note_saved(struct session *session, const char *text, tulle_error *error)
{
    char *copy = strdup(text);
    if (!copy)
        return OUT_OF_MEMORY(error);
    free(session->saved_text);
    session->saved_text = copy;
    return TULLE_OK;
}

/* Since the last look, which may be a whole step ago. */
static bool is_changed_on_disk(const struct session *session)
{
    char *text = NULL;
    uint64_t version = disk_version(session->source.path);
    bool changed = version && version != session->disk_version &&
                   (disk_read(session->source.path, &text, NULL) != TULLE_OK ||
                    strcmp(text, session->saved_text) != 0);
    free(text);
    return changed;
}

tulle_status session_save(struct session *session, tulle_error *error)
{
    const char *path = session->source.path;
    if (session->disk_differs || is_changed_on_disk(session)) {
        session->disk_differs = false;
        return FAIL(error, TULLE_IO_FAILED,
                    "%s was changed elsewhere. Save again to write over it.", path);
    }
    if (!pattern_files_are_saved(session->pattern_files)) {
        TRY(pattern_files_save(session->pattern_files, error));
        note_pattern_version(session, session->text);
    }
    TRY(disk_write_text(path, session->text, error));
    return note_saved(session, session->text, error);
}

tulle_status session_follow_disk(struct session *session, bool *reloaded, tulle_error *error)
{
    uint64_t version = disk_version(session->source.path);
    *reloaded = false;
    if (is_finished_run(&session->source) || session->editing || !version ||
        version == session->disk_version)
        return TULLE_OK;
    session->disk_version = version;
    char *text = NULL;
    tulle_status status = disk_read(session->source.path, &text, error);
    if (status == TULLE_OK && strcmp(text, session->saved_text) != 0) {
        status = session_rewrite(session, text, error);
        if (status == TULLE_OK)
            status = note_saved(session, text, error);
        *reloaded = status == TULLE_OK;
    }
    *reloaded |= session->disk_differs && status == TULLE_OK;
    session->disk_differs = status != TULLE_OK;
    free(text);
    return status;
}
