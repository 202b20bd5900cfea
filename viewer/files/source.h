/* What the user opened, as a scene: a scene's own file, a bare mesh or pattern, or a finished run's
 * folder. */
#ifndef VIEWER_SOURCE_H
#define VIEWER_SOURCE_H

#include "viewer/files/recording.h"

struct source {
    char path[PATH_MAX]; /* of the scene, or for a bare mesh of where one would be saved */
    char *text;          /* the scene as it was opened */
    bool is_pattern;     /* a bare one, which has no body to be sewn around */
    struct recording recording;
};

/* `path` must outlive the source, which is to be closed even if this fails. */
tulle_status source_open(struct source *source, const char *path, tulle_error *error);
void source_close(struct source *source);

/* A finished run is shown as it is, and cannot be edited. */
static inline bool is_finished_run(const struct source *source)
{
    return source->recording.folder != NULL;
}

/* Goes by the name's extension, in any case. */
bool holds_tetrahedra(const char *path);

/* The parts of source_open. */

tulle_status source_from_mesh(struct source *source, const char *path, tulle_error *error);
tulle_status source_from_pattern(struct source *source, const char *path, tulle_error *error);
tulle_status source_take(struct source *source, const char *text, tulle_error *error);
/* See text_edit. */
tulle_status source_edit(struct source *source, const char *path, const char *value,
                         tulle_error *error);

#endif
