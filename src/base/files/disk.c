#include "base/files/disk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_GIGABYTES = 32 };

static tulle_status read_stream(FILE *stream, const char *path, size_t size, struct pool *pool,
                                struct bytes *bytes, tulle_error *error)
{
    bytes->data = TAKE(pool, char, size + 1);
    if (!bytes->data)
        return OUT_OF_MEMORY(error);
    bytes->size = fread(bytes->data, 1, size, stream);
    if (ferror(stream))
        return FAIL(error, TULLE_BAD_INPUT, "%s: %s", path, strerror(errno));
    return TULLE_OK;
}

tulle_status tl_read_bytes(const char *path, struct pool *pool, struct bytes *bytes,
                           tulle_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return FAIL(error, TULLE_BAD_INPUT, "%s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return FAIL(error, TULLE_BAD_INPUT, "%s: not a regular file", path);
    if (facts.st_size > (off_t)MOST_GIGABYTES << 30)
        return FAIL(error, TULLE_BAD_INPUT, "%s: the file is over the limit of %d GB", path,
                    MOST_GIGABYTES);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, TULLE_BAD_INPUT, "%s: %s", path, strerror(errno));
    tulle_status status = read_stream(stream, path, (size_t)facts.st_size, pool, bytes, error);
    fclose(stream);
    return status;
}

static tulle_status make_one_folder(const char *path, tulle_error *error)
{
    if (mkdir(path, 0777) == 0)
        return TULLE_OK;
    int cause = errno;
    struct stat facts;
    if (stat(path, &facts) != 0)
        return FAIL(error, TULLE_IO_FAILED, "cannot make the folder %s: %s", path, strerror(cause));
    if (!S_ISDIR(facts.st_mode))
        return FAIL(error, TULLE_BAD_INPUT, "%s is not a folder", path);
    return TULLE_OK;
}

static tulle_status make_parents(char *path, tulle_error *error)
{
    for (char *at = path; *at; at++) {
        if (*at != '/' || at == path)
            continue;
        *at = '\0';
        TRY(make_one_folder(path, error));
        *at = '/';
    }
    return TULLE_OK;
}

tulle_status tl_make_folder(const char *path, tulle_error *error)
{
    char *copy = strdup(path);
    tulle_status status = copy ? make_parents(copy, error) : OUT_OF_MEMORY(error);
    free(copy);
    return status == TULLE_OK ? make_one_folder(path, error) : status;
}

void tl_relative_path(const char *folder, const char *file, char path[PATH_MAX])
{
    size_t shared = 0;
    for (size_t i = 0; file[i] && (i == 0 || folder[i - 1] == file[i - 1]); i++)
        if (file[i] == '/' && (folder[i] == '/' || !folder[i]))
            shared = i;
    size_t used = 0;
    for (const char *at = folder + shared; shared > 0 && *at && used + 3 < PATH_MAX; at++)
        if (*at == '/')
            used += (size_t)snprintf(path + used, PATH_MAX - used, "../");
    snprintf(path + used, PATH_MAX - used, "%s", file + shared + (shared > 0));
}
