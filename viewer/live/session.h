/* A scene being worked on: its text, its simulation, the timeline, and the edits to undo.
 *
 * The text is the record of every edit but a drag. An edit is also made to the running scene where
 * that can be done, and otherwise the new text is loaded. */
#ifndef VIEWER_SESSION_H
#define VIEWER_SESSION_H

#include "viewer/files/pattern_files.h"
#include "viewer/live/change.h"
#include "viewer/live/sewing.h"
#include "viewer/live/timeline.h"

enum { MOST_KERNELS = 256 };

#define EMPTY_SCENE "{\"objects\": []}"

/* Undoing or redoing swaps its text and moment with the session's. Once the scene has been loaded
 * anew it has only the text. */
struct edit {
    char *text;
    struct moment moment;
    struct change *changes;    /* in the order that they were made */
    struct pattern_file *file; /* whose text is swapped too, with `pattern`; or NULL */
    char *pattern;
};

struct session {
    struct source source;
    tulle_world_def def;
    bool compares;
    bool previews; /* the simulation is not of the text */
    struct simulation simulation;
    struct saved_frames timeline;
    uint64_t loads, steps;                /* so far, and since the last load */
    double loading_seconds[MOST_KERNELS]; /* that each kernel took in that load, as in a run-up */

    char *text, *saved_text;
    uint64_t disk_version;
    bool disk_differs; /* the file holds a change that could not be loaded */

    struct pattern_file *pattern_files;
    size_t garment;           /* the object whose pattern is shown */
    tulle_pattern *pattern;   /* of that object; NULL where the scene has none */
    uint64_t pattern_version; /* of its file, when it was last read or saved */
    bool arranges;            /* loading stops at that garment's panels as they are placed */
    struct sewing sewing;     /* unless that is done, the simulation is of an empty scene */
    /* Called at each frame of sewing, or NULL. False interrupts it. */
    bool (*watch)(void *watcher);
    void *watcher;

    struct edit *edits;
    size_t edit_count, done; /* those from `done` on have been undone */
    bool editing;            /* the last that is done is not finished */
};

/* session.c */

/* Checks the scene, but leaves the simulation empty until a restart, as loading can take long. It
 * is to be closed even if this fails. */
tulle_status session_open(struct session *session, const char *path, const tulle_world_def *def,
                          bool compare, tulle_error *error);
void session_close(struct session *session);

tulle_status session_check(struct session *session, const char *text, tulle_error *error);

/* Starts again from `text`. A failure changes nothing. Sewing that stops short is no failure. */
tulle_status session_load(struct session *session, const char *text, tulle_error *error);
tulle_status session_restart(struct session *session, tulle_error *error);

/* Goes toward the frame by one step, or to the timeline's nearest stop. */
tulle_status session_approach(struct session *session, uint32_t frame, tulle_error *error);
/* Simulates the next frame. See simulation_step. */
tulle_status session_step(struct session *session, const v3 *pull, tulle_error *error);

tulle_status session_save(struct session *session, tulle_error *error);
/* Loads the scene's file if it has changed, as an edit that can be undone. */
tulle_status session_follow_disk(struct session *session, bool *reloaded, tulle_error *error);

/* history.c */

/* A VERB_SET, VERB_PAINT, VERB_PIN, VERB_CUT, VERB_GRIP or VERB_SHAKE. */
tulle_status session_edit(struct session *session, const struct command *command,
                          tulle_error *error);
/* Writes the edit into the text. If a scene cannot hold it, this fails and it holds for this run.
 */
tulle_status session_finish(struct session *session, tulle_error *error);
/* Shows a text on its way to session_rewrite, if that is quick: with no run-up, and no sewing. */
void session_preview(struct session *session, const char *text);
tulle_status session_rewrite(struct session *session, const char *text, tulle_error *error);
/* The same for the scene's text and a pattern file's together. */
tulle_status session_rewrite_pattern(struct session *session, const char *text,
                                     struct pattern_file *file, const char *pattern,
                                     tulle_error *error);
tulle_status session_undo(struct session *session, bool redo, tulle_error *error);

/* Drops all of the edits but their texts, or from `first` on those too. */
void history_outdate(struct session *session);
void history_drop(struct session *session, size_t first);

/* loading.c */

/* Loads the simulation, and sets the session's pattern and sewing to suit. */
tulle_status load_simulation(struct session *session, const char *text, struct simulation *loaded,
                             tulle_error *error);
/* Notes that the file of the pattern that is shown, in that text, is as the session knows it. */
void note_pattern_version(struct session *session, const char *text);
/* Shows that object's pattern, if it has one. */
tulle_status session_choose_garment(struct session *session, size_t object, tulle_error *error);

/* pattern_edits.c */

/* A VERB_JOIN, VERB_PART or VERB_PLACE, on the pattern that is shown. Arranging begins with it. */
tulle_status session_edit_pattern(struct session *session, const struct command *command,
                                  tulle_error *error);

/* dressing.c */

/* Puts the scene that tulle_dress writes in place of the session's. `files` has a line for the
 * figure, and then one for each garment. */
tulle_status session_dress(struct session *session, const char *files, bool keep_size,
                           tulle_error *error);

/* shake.c */

/* Swings the object, and all that share its skeleton, to and fro along `way`. */
tulle_status shake(const struct session *session, size_t object, v3 way, tulle_error *error);

#endif
