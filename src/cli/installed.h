/* Finds what is installed along with the command. */
#ifndef TL_INSTALLED_H
#define TL_INSTALLED_H

#include <limits.h>
#include <stdbool.h>

/* Looks for `name` in `folder` under this program's prefix, wherever that has been moved to; then
 * beside it, as in a build tree; and then in `configured`. Gives its whole path. */
bool tl_find_installed(const char *name, const char *folder, const char *configured,
                       char path[PATH_MAX]);

#endif
