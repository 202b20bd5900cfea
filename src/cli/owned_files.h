/* Writes a set of texts into a folder that may hold other files. A hidden list there has the hash
 * of each file that was written, and only a file that still has that hash is replaced or removed.
 */
#ifndef TL_OWNED_FILES_H
#define TL_OWNED_FILES_H

#include "base/pool.h"

#include <tulle/status.h>

struct owned_file {
    struct owned_file *next;
    const char *name, *text;
};

/* Makes the folder, and removes what an earlier call wrote under other names. It writes nothing if
 * a file of the user's is in the way. `list` names the hidden file. */
tulle_status tl_write_owned_files(const char *path, const char *list,
                                  const struct owned_file *files, tulle_error *error);

#endif
