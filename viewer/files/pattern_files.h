/* The pattern files that have been edited, with their unsaved texts. */
#ifndef VIEWER_PATTERN_FILES_H
#define VIEWER_PATTERN_FILES_H

#include "base/error.h"

#include <limits.h>

struct pattern_file {
    struct pattern_file *next;
    char path[PATH_MAX];
    char *text, *saved_text; /* NULL where there is no file */
    bool is_warned;          /* that saving would write over a change made elsewhere */
    char copy[PATH_MAX];     /* a temporary file for the unsaved text, or "" */
};

/* The file that a scene means by `name`. */
void path_beside(const char *scene, const char *name, char path[PATH_MAX]);

/* The file of an object's `pattern`; false where it has none. */
bool pattern_path_of(const char *scene, const char *text, size_t object, char path[PATH_MAX]);

/* Finds the file in the list, or adds it. One without unsaved edits is read again. */
tulle_status pattern_file_open(struct pattern_file **files, const char *path,
                               struct pattern_file **file, tulle_error *error);
void pattern_files_close(struct pattern_file *files);

/* The library reads patterns from disk. This gives a scene's text that names temporary copies of
 * the unsaved ones, for the caller to free. */
tulle_status pattern_files_stage(struct pattern_file *files, const char *scene, const char *text,
                                 char **staged, tulle_error *error);
/* Puts the files' own paths in place of the copies' in a message. */
void pattern_files_rename(const struct pattern_file *files, tulle_error *error);

bool pattern_files_are_saved(const struct pattern_file *files);
tulle_status pattern_files_save(struct pattern_file *files, tulle_error *error);

#endif
