/* Reading a whole file, making folders, and taking paths apart. */
#ifndef TL_BASE_FILES_DISK_H
#define TL_BASE_FILES_DISK_H

#include "base/error.h"
#include "base/pool.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* `data` is followed by a zero byte that `size` leaves out. */
struct bytes {
    char *data;
    size_t size;
};

/* Refuses anything but a regular file, since a pipe or a device may never end. */
tulle_status tl_read_bytes(const char *path, struct pool *pool, struct bytes *bytes,
                           tulle_error *error);

/* Makes the folder and its parents, where they are missing. */
tulle_status tl_make_folder(const char *path, tulle_error *error);

/* The file's path from the folder, so that the two can be moved together. Both are real paths. */
void tl_relative_path(const char *folder, const char *file, char path[PATH_MAX]);

/* The last part of a path, with its slash if it ends in one. */
static inline const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (path[0] == '/' && path[1])
            name = path + 1;
    return name;
}

/* In any case. The extension is given without its dot. */
static inline bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

#endif
