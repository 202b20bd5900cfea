#include "viewer/files/pattern_files.h"

#include "viewer/files/disk.h"
#include "viewer/files/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void path_beside(const char *scene, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%.*s%s", *name == '/' ? 0 : (int)(base_name(scene) - scene), scene,
             name);
}

bool pattern_path_of(const char *scene, const char *text, size_t object, char path[PATH_MAX])
{
    char key[PATH_SIZE], name[PATH_MAX];
    snprintf(key, sizeof key, "objects.%zu.pattern", object);
    if (!text_string(text, key, name, sizeof name))
        return false;
    path_beside(scene, name, path);
    return true;
}

static bool are_equal(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool is_saved(const struct pattern_file *file)
{
    return !file->text || are_equal(file->text, file->saved_text);
}

/* By name, or as one file under two names. */
static struct pattern_file *find_file(struct pattern_file *file, const char *path)
{
    char whole[PATH_MAX], other[PATH_MAX];
    while (file && strcmp(file->path, path) != 0 &&
           !(realpath(path, whole) && realpath(file->path, other) && strcmp(whole, other) == 0))
        file = file->next;
    return file;
}

static tulle_status note_saved(struct pattern_file *file, tulle_error *error)
{
    free(file->saved_text);
    file->saved_text = strdup(file->text);
    file->is_warned = false;
    return file->saved_text ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status pattern_file_open(struct pattern_file **files, const char *path,
                               struct pattern_file **file, tulle_error *error)
{
    *file = find_file(*files, path);
    if (!*file) {
        *file = calloc(1, sizeof **file);
        if (!*file)
            return OUT_OF_MEMORY(error);
        snprintf((*file)->path, PATH_MAX, "%s", path);
        (*file)->next = *files;
        *files = *file;
    }
    if (!is_saved(*file) || !disk_version(path))
        return TULLE_OK;
    char *text = NULL;
    TRY(disk_read(path, &text, error));
    free((*file)->text);
    (*file)->text = text;
    return note_saved(*file, error);
}

void pattern_files_close(struct pattern_file *files)
{
    while (files) {
        struct pattern_file *file = files;
        files = file->next;
        if (*file->copy)
            unlink(file->copy);
        free(file->text);
        free(file->saved_text);
        free(file);
    }
}

static tulle_status make_copy(struct pattern_file *file, tulle_error *error)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder == '/' ? folder : "/tmp";
    snprintf(file->copy, sizeof file->copy, "%s/tulle-pattern-XXXXXX", folder);
    int descriptor = mkstemp(file->copy);
    if (descriptor >= 0 && close(descriptor) == 0)
        return TULLE_OK;
    *file->copy = '\0';
    return FAIL(error, TULLE_IO_FAILED, "cannot make a temporary file in %s: %s", folder,
                strerror(errno));
}

/* The copy is in another folder, so it names its DXF by the whole path. */
static tulle_status write_copy(struct pattern_file *file, tulle_error *error)
{
    TRY(*file->copy ? TULLE_OK : make_copy(file, error));
    char name[PATH_MAX], path[PATH_MAX], whole[PATH_MAX], *text = strdup(file->text);
    const char *key = text_find(text, "pieces.file") ? "pieces.file" : "pieces";
    bool written = text != NULL;
    if (text_string(text, key, name, sizeof name)) {
        path_beside(file->path, name, path);
        written = text_edit_string(&text, key, realpath(path, whole) ? whole : path);
    }
    tulle_status status =
        written ? disk_write(file->copy, text, strlen(text), error)
                : FAIL(error, TULLE_BAD_INPUT, "%s: its folder's path must be UTF-8", file->path);
    free(text);
    return status;
}

tulle_status pattern_files_stage(struct pattern_file *files, const char *scene, const char *text,
                                 char **staged, tulle_error *error)
{
    *staged = strdup(text);
    tulle_status status = *staged ? TULLE_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; files && status == TULLE_OK && i < text_count(text, "objects"); i++) {
        char path[PATH_MAX], key[PATH_SIZE];
        struct pattern_file *file =
            pattern_path_of(scene, text, i, path) ? find_file(files, path) : NULL;
        if (!file || is_saved(file))
            continue;
        snprintf(key, sizeof key, "objects.%zu.pattern", i);
        status = write_copy(file, error);
        if (status == TULLE_OK && !text_edit_string(staged, key, file->copy))
            status = OUT_OF_MEMORY(error);
    }
    return status;
}

void pattern_files_rename(const struct pattern_file *files, tulle_error *error)
{
    for (; files && error; files = files->next) {
        tulle_error old = *error;
        const char *at = *files->copy ? strstr(old.message, files->copy) : NULL;
        if (at)
            tl_describe(error, "%.*s%s%s", (int)(at - old.message), old.message, files->path,
                        at + strlen(files->copy));
    }
}

bool pattern_files_are_saved(const struct pattern_file *files)
{
    while (files && is_saved(files))
        files = files->next;
    return !files;
}

tulle_status pattern_files_save(struct pattern_file *files, tulle_error *error)
{
    for (struct pattern_file *file = files; file; file = file->next) {
        if (is_saved(file))
            continue;
        char *on_disk = NULL;
        bool is_changed = disk_read(file->path, &on_disk, NULL) == TULLE_OK &&
                          !are_equal(on_disk, file->saved_text);
        free(on_disk);
        if (is_changed && !file->is_warned) {
            file->is_warned = true;
            return FAIL(error, TULLE_IO_FAILED,
                        "%s was changed elsewhere. Save again to write over it.", file->path);
        }
        TRY(disk_write_text(file->path, file->text, error));
        TRY(note_saved(file, error));
    }
    return TULLE_OK;
}
