/* Loading a scene's text with its unsaved patterns, and following its sewing. */
#include "viewer/files/disk.h"
#include "viewer/files/text.h"
#include "viewer/live/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct loading {
    struct session *session;
    char garment[NAME_SIZE];   /* the name of the one that is shown */
    enum sewing_state stopped; /* why, or SEWING_DONE */
};

/* Keeps `garment` if that object has a pattern, and otherwise takes the first that has one. */
static tulle_status read_pattern(const char *scene, const char *text, size_t *garment,
                                 tulle_pattern **pattern, tulle_error *error)
{
    char path[PATH_MAX];
    bool found = pattern_path_of(scene, text, *garment, path);
    for (size_t i = 0; !found && i < text_count(text, "objects"); i++) {
        found = pattern_path_of(scene, text, i, path);
        *garment = i;
    }
    *pattern = NULL;
    return found ? tulle_pattern_read(path, pattern, error) : TULLE_OK;
}

void note_pattern_version(struct session *session, const char *text)
{
    char path[PATH_MAX];
    if (pattern_path_of(session->source.path, text, session->garment, path))
        session->pattern_version = disk_version(path);
}

static bool on_sewing(const tulle_sewing_frame *frame, void *context)
{
    struct loading *loading = context;
    struct session *session = loading->session;
    bool is_shown = frame->garment && frame->name && strcmp(frame->name, loading->garment) == 0;
    if (!sewing_copy(&session->sewing, frame, is_shown ? session->pattern : NULL))
        return true;
    if (frame->stage == TULLE_SEWING_LEFT_OPEN)
        loading->stopped = SEWING_LEFT_OPEN;
    else if (session->arranges && is_shown)
        loading->stopped = SEWING_HELD;
    else if (session->watch && !session->watch(session->watcher))
        loading->stopped = SEWING_INTERRUPTED;
    return loading->stopped == SEWING_DONE || loading->stopped == SEWING_LEFT_OPEN;
}

static tulle_status sew(struct session *session, const char *staged, struct simulation *loaded,
                        tulle_error *error)
{
    struct loading loading = {.session = session};
    char key[PATH_SIZE];
    path_of(session->garment, "name", key);
    text_string(staged, key, loading.garment, sizeof loading.garment);
    tulle_world_def def = session->def;
    def.on_sewing = on_sewing;
    def.sewing_context = &loading;
    tulle_error cause;
    tulle_status status =
        simulation_load(loaded, &session->source, staged, &def, session->compares, &cause);
    if (status != TULLE_OK && loading.stopped != SEWING_DONE) {
        pattern_files_rename(session->pattern_files, &cause);
        session->sewing.refusal = cause;
        status = simulation_load(loaded, &session->source, EMPTY_SCENE, &session->def,
                                 session->compares, &cause);
    }
    if (status == TULLE_OK)
        session->sewing.state = loading.stopped;
    else if (error)
        *error = cause;
    return status;
}

/* A garment from a cooked file has no frames to stop at. This makes that file stale, by a setting
 * that only matters after the first frame. */
static tulle_status pass_over_cooked(size_t garment, char **text, tulle_error *error)
{
    char path[PATH_SIZE];
    path_of(garment, "sewing.settle", path);
    return text_edit(text, path, "1e-9")
               ? TULLE_OK
               : FAIL(error, TULLE_BAD_INPUT, "%s cannot be written", path);
}

tulle_status load_simulation(struct session *session, const char *text, struct simulation *loaded,
                             tulle_error *error)
{
    const char *scene = session->source.path;
    /* What is shown changes at once, as the sewing is watched. A failure brings the old back. */
    tulle_pattern *old_pattern = session->pattern;
    struct sewing old_sewing = session->sewing;
    size_t old_garment = session->garment;
    char *staged = NULL;
    session->pattern = NULL;
    session->sewing = (struct sewing){0};
    tulle_status status = pattern_files_stage(session->pattern_files, scene, text, &staged, error);
    if (status == TULLE_OK && !is_finished_run(&session->source))
        status = read_pattern(scene, staged, &session->garment, &session->pattern, error);
    if (status == TULLE_OK && session->pattern && session->arranges)
        status = pass_over_cooked(session->garment, &staged, error);
    if (status == TULLE_OK)
        status = sew(session, staged, loaded, error);
    free(staged);
    tulle_pattern_destroy(status == TULLE_OK ? old_pattern : session->pattern);
    tl_pool_free(status == TULLE_OK ? &old_sewing.pool : &session->sewing.pool);
    if (status != TULLE_OK) {
        session->pattern = old_pattern;
        session->sewing = old_sewing;
        session->garment = old_garment;
        pattern_files_rename(session->pattern_files, error);
    } else {
        note_pattern_version(session, text);
    }
    return status;
}

tulle_status session_choose_garment(struct session *session, size_t object, tulle_error *error)
{
    char path[PATH_MAX], *staged = NULL;
    if (!session->pattern || object == session->garment ||
        !pattern_path_of(session->source.path, session->text, object, path))
        return TULLE_OK;
    tulle_pattern *pattern = NULL;
    tulle_status status = pattern_files_stage(session->pattern_files, session->source.path,
                                              session->text, &staged, error);
    if (status == TULLE_OK)
        status = read_pattern(session->source.path, staged, &object, &pattern, error);
    free(staged);
    TRY(status);
    tulle_pattern_destroy(session->pattern);
    session->pattern = pattern;
    session->garment = object;
    note_pattern_version(session, session->text);
    return session->arranges ? session_restart(session, error) : TULLE_OK;
}
