/* Making edits, and undoing them. */
#include "viewer/files/text.h"
#include "viewer/live/session.h"

#include <stdlib.h>
#include <string.h>

static void outdate(struct edit *edit)
{
    moment_free(&edit->moment);
    while (edit->changes) {
        struct change *change = edit->changes;
        edit->changes = change->next;
        free(change);
    }
}

void history_outdate(struct session *session)
{
    for (size_t i = 0; i < session->edit_count; i++)
        outdate(&session->edits[i]);
}

void history_drop(struct session *session, size_t first)
{
    while (session->edit_count > first) {
        struct edit *edit = &session->edits[--session->edit_count];
        outdate(edit);
        free(edit->text);
        free(edit->pattern);
    }
}

static bool make_room(struct session *session)
{
    struct edit *edits = realloc(session->edits, (session->edit_count + 1) * sizeof *edits);
    if (edits)
        session->edits = edits;
    return edits != NULL;
}

static void push(struct session *session, struct edit edit)
{
    history_drop(session, session->done);
    session->edits[session->edit_count++] = edit;
    session->done++;
}

static tulle_status begin(struct session *session, tulle_error *error)
{
    if (session->editing)
        return TULLE_OK;
    struct edit edit = {.text = strdup(session->text)};
    tulle_status status = edit.text && make_room(session)
                              ? simulation_save(&session->simulation, &edit.moment, error)
                              : OUT_OF_MEMORY(error);
    if (status != TULLE_OK) {
        free(edit.text);
        return status;
    }
    push(session, edit);
    session->editing = true;
    /* States are large, so the oldest edits are undone by loading their text. */
    for (size_t i = 0, room = moments_that_fit(&session->simulation); i + room < session->done; i++)
        moment_free(&session->edits[i].moment);
    return TULLE_OK;
}

/* What was simulated after the present no longer follows from it. */
static tulle_status branch(struct session *session, tulle_error *error)
{
    timeline_drop(&session->timeline, frame_of(&session->simulation), session->done);
    return timeline_record(&session->timeline, &session->simulation, session->done, error);
}

/* Takes the place of an earlier value of the same attribute. */
static void keep(struct edit *edit, struct change *change)
{
    struct change **link = &edit->changes;
    while (*link && (change->kind != CHANGE_VALUE || strcmp((*link)->name, change->name) != 0 ||
                     (*link)->object != change->object))
        link = &(*link)->next;
    change->next = *link ? (*link)->next : NULL;
    free(*link);
    *link = change;
}

static tulle_status make_change(struct session *session, const struct command *command,
                                tulle_error *error)
{
    struct change *change = NULL;
    tulle_status status = change_from(command, session->simulation.scenes[0], &change, error);
    if (status == TULLE_OK)
        status = begin(session, error);
    if (status == TULLE_OK)
        status = change_apply(change, &session->simulation, error);
    if (status == TULLE_OK)
        keep(&session->edits[session->done - 1], change);
    else
        free(change);
    return status;
}

/* The world would take these, but they would spoil what the scene holds. */
static tulle_status check_harmless(const struct session *session, const struct command *command,
                                   tulle_error *error)
{
    const tulle_scene_object *object =
        tulle_scene_object_at(session->simulation.scenes[0], command->object);
    char path[PATH_SIZE];
    path_of(command->object, command->name, path);
    if (command->verb == VERB_CUT && object && object->has_render && !object->render_follows_cuts)
        return FAIL(error, TULLE_BAD_INPUT, "\"%s\" carries a render mesh, so it cannot be cut.",
                    object->name);
    if (command->verb == VERB_PAINT && text_find(text_find(session->text, path), "keys"))
        return FAIL(error, TULLE_BAD_INPUT,
                    "Paint would replace the keys of %s. Make it constant under Settings first.",
                    command->name);
    return TULLE_OK;
}

tulle_status session_edit(struct session *session, const struct command *command,
                          tulle_error *error)
{
    TRY(check_harmless(session, command, error));
    if (command->verb == VERB_GRIP || command->verb == VERB_SHAKE)
        TRY(begin(session, error));
    if (command->verb == VERB_GRIP)
        TRY(simulation_grip(&session->simulation, command->object, command->index, error));
    else if (command->verb == VERB_SHAKE)
        TRY(shake(session, command->object, v3_at(command->numbers, 0), error));
    else
        TRY(make_change(session, command, error));
    return branch(session, error);
}

static tulle_status write_changes(struct session *session, const struct change *change, char **text,
                                  tulle_error *error)
{
    for (; change; change = change->next)
        TRY(change_write(change, &session->simulation, text, error));
    return session_check(session, *text, error);
}

tulle_status session_finish(struct session *session, tulle_error *error)
{
    const struct change *changes =
        session->editing ? session->edits[session->done - 1].changes : NULL;
    session->editing = false;
    if (!changes)
        return TULLE_OK;
    char *text = strdup(session->text);
    tulle_error cause;
    tulle_status status =
        text ? write_changes(session, changes, &text, &cause) : OUT_OF_MEMORY(&cause);
    free(status == TULLE_OK ? session->text : text);
    if (status != TULLE_OK)
        return FAIL(error, status, "That holds until the next restart, but cannot be saved. %s",
                    cause.message);
    session->text = text;
    return TULLE_OK;
}

void session_preview(struct session *session, const char *text)
{
    if (session->pattern)
        return;
    char *copy = strdup(text);
    if (copy && text_edit(&copy, "blend", NULL) && text_edit(&copy, "run_up", NULL) &&
        session_load(session, copy, NULL) == TULLE_OK)
        session->previews = true;
    free(copy);
}

tulle_status session_rewrite(struct session *session, const char *text, tulle_error *error)
{
    char *copy = strdup(text);
    tulle_status status =
        copy && make_room(session) ? session_load(session, copy, error) : OUT_OF_MEMORY(error);
    if (status != TULLE_OK) {
        free(copy);
        if (session->previews)
            session_restart(session, NULL);
        return status;
    }
    push(session, (struct edit){.text = session->text});
    session->text = copy;
    return TULLE_OK;
}

static void swap_patterns(struct edit *edit)
{
    if (!edit->file)
        return;
    char *text = edit->file->text;
    edit->file->text = edit->pattern;
    edit->pattern = text;
}

tulle_status session_rewrite_pattern(struct session *session, const char *text,
                                     struct pattern_file *file, const char *pattern,
                                     tulle_error *error)
{
    struct edit swapped = {.file = file, .pattern = strdup(pattern)};
    if (!swapped.pattern)
        return OUT_OF_MEMORY(error);
    swap_patterns(&swapped);
    tulle_status status = session_rewrite(session, text, error);
    if (status == TULLE_OK) {
        session->edits[session->done - 1].file = file;
        session->edits[session->done - 1].pattern = swapped.pattern;
    } else {
        swap_patterns(&swapped);
        free(swapped.pattern);
    }
    return status;
}

static tulle_status load_other_side(struct session *session, struct edit *edit, tulle_error *error)
{
    swap_patterns(edit);
    tulle_status status = session_load(session, edit->text, error);
    if (status != TULLE_OK)
        swap_patterns(edit);
    return status;
}

static tulle_status swap_moments(struct session *session, struct edit *edit, tulle_error *error)
{
    struct moment present;
    TRY(simulation_save(&session->simulation, &present, error));
    tulle_status status = simulation_restore(&session->simulation, &edit->moment, error);
    moment_free(status == TULLE_OK ? &edit->moment : &present);
    if (status == TULLE_OK)
        edit->moment = present;
    return status;
}

tulle_status session_undo(struct session *session, bool redo, tulle_error *error)
{
    if (session->done == (redo ? session->edit_count : 0))
        return TULLE_OK;
    struct edit *edit = &session->edits[redo ? session->done : session->done - 1];
    if (edit->moment.states[0])
        TRY(swap_moments(session, edit, error));
    else if (edit->file || strcmp(edit->text, session->text) != 0)
        TRY(load_other_side(session, edit, error));
    char *text = session->text;
    session->text = edit->text;
    edit->text = text;
    session->done = redo ? session->done + 1 : session->done - 1;
    return edit->moment.states[0] ? branch(session, error) : TULLE_OK;
}
