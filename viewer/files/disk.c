#include "viewer/files/disk.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tulle/inspect.h>
#include <unistd.h>

tulle_status disk_read(const char *path, char **text, tulle_error *error)
{
    char *read = NULL;
    *text = NULL;
    TRY(tulle_text_read(path, &read, error));
    *text = strdup(read);
    tulle_text_destroy(read);
    return *text ? TULLE_OK : OUT_OF_MEMORY(error);
}

static bool fill(FILE *temporary, const char *path, const void *bytes, size_t size)
{
    struct stat old;
    if (stat(path, &old) == 0 &&
        (access(path, W_OK) != 0 || fchmod(fileno(temporary), old.st_mode & 0777) != 0))
        return false;
    return fwrite(bytes, 1, size, temporary) == size && fflush(temporary) == 0 &&
           fsync(fileno(temporary)) == 0;
}

tulle_status disk_write(const char *path, const void *bytes, size_t size, tulle_error *error)
{
    char real[PATH_MAX], temporary_path[PATH_MAX + 32];
    const char *target = realpath(path, real) ? real : path;
    snprintf(temporary_path, sizeof temporary_path, "%s.%ld.part", target, (long)getpid());
    FILE *temporary = fopen(temporary_path, "wbx");
    if (!temporary)
        return FAIL(error, TULLE_IO_FAILED, "cannot write %s: %s", path, strerror(errno));
    int cause = fill(temporary, target, bytes, size) ? 0 : errno;
    if (fclose(temporary) != 0 && !cause)
        cause = errno;
    if (!cause && rename(temporary_path, target) != 0)
        cause = errno;
    if (!cause)
        return TULLE_OK;
    remove(temporary_path);
    return FAIL(error, TULLE_IO_FAILED, "cannot write %s: %s", path, strerror(cause));
}

struct encoding {
    const char *mark, *name;
};

/* By the file's byte order mark. NULL where it has none. */
static const struct encoding *encoding_of(const char *path)
{
    static const struct encoding marked[] = {
        {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};
    char head[3] = {0};
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        fclose(file);
    for (size_t i = 0; i < sizeof marked / sizeof *marked; i++)
        if (size >= strlen(marked[i].mark) &&
            memcmp(head, marked[i].mark, strlen(marked[i].mark)) == 0)
            return &marked[i];
    return NULL;
}

tulle_status disk_write_text(const char *path, const char *text, tulle_error *error)
{
    const struct encoding *encoding = encoding_of(path);
    size_t left = strlen(text), room = 2 * left;
    if (!encoding)
        return disk_write(path, text, left, error);
    char *bytes = malloc(strlen(encoding->mark) + room + 1), *in = (char *)text;
    if (!bytes)
        return OUT_OF_MEMORY(error);
    char *out = stpcpy(bytes, encoding->mark);
    iconv_t converter = iconv_open(encoding->name, "UTF-8");
    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &left, &out, &room);
        iconv_close(converter);
    }
    /* A comment may hold bytes that are no UTF-8. They are written as they were read. */
    tulle_status status = left == 0 ? disk_write(path, bytes, (size_t)(out - bytes), error)
                                    : disk_write(path, text, strlen(text), error);
    free(bytes);
    return status;
}

struct png_file {
    const char *path;
    tulle_error *error;
    tulle_status status;
};

/* stb hands over the whole file at once. */
static void take_png(void *context, void *bytes, int size)
{
    struct png_file *file = context;
    file->status = disk_write(file->path, bytes, (size_t)size, file->error);
}

tulle_status disk_write_png(const char *path, const uint8_t *pixels, int width, int height,
                            tulle_error *error)
{
    struct png_file file = {path, error, TULLE_OK};
    const uint8_t *top_row = pixels + 3 * (size_t)width * (size_t)(height - 1);
    if (!stbi_write_png_to_func(take_png, &file, width, height, 3, top_row, -3 * width))
        return OUT_OF_MEMORY(error);
    return file.status;
}

uint64_t disk_version(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    uint64_t nanoseconds =
        (uint64_t)file.st_mtim.tv_sec * 1000000000 + (uint64_t)file.st_mtim.tv_nsec;
    return nanoseconds ^ (uint64_t)file.st_size << 40 ^ (uint64_t)file.st_ino << 20;
}

void disk_unused_path(const char *beside, const char *ending, char *path, size_t size)
{
    const char *dot = strrchr(base_name(beside), '.');
    int stem = (int)(dot ? (size_t)(dot - beside) : strlen(beside));
    snprintf(path, size, "%.*s.%s", stem, beside, ending);
    for (int copy = 2; copy < 100000 && disk_version(path); copy++)
        snprintf(path, size, "%.*s-%d.%s", stem, beside, copy, ending);
}
