#include "viewer/files/source.h"

#include "viewer/files/disk.h"
#include "viewer/files/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tulle/tulle.h>

tulle_status source_take(struct source *source, const char *text, tulle_error *error)
{
    free(source->text);
    source->text = strdup(text);
    return source->text ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status source_edit(struct source *source, const char *path, const char *value,
                         tulle_error *error)
{
    return text_edit(&source->text, path, value) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static void note_units(struct recording *recording, const char *scene)
{
    static const struct {
        const char *word;
        double metres;
    } units[] = {{"dm", 0.1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}};
    char unit[8] = "", up[8] = "";
    text_string(scene, "units", unit, sizeof unit);
    text_string(scene, "up", up, sizeof up);
    recording->z_up = strcmp(up, "z") == 0 || strcmp(up, "Z") == 0;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(unit, units[i].word) == 0)
            recording->scale = units[i].metres;
}

static bool is_a_look(const char *key)
{
    static const char *const looks[] = {"name",    "type",           "color",
                                        "texture", "texture_repeat", "visible"};
    for (size_t i = 0; i < sizeof looks / sizeof *looks; i++)
        if (strcmp(key, looks[i]) == 0)
            return true;
    return false;
}

/* Sewing is slow, and a garment's numbered meshes need none. Its first one stands in for it. */
static tulle_status unpick(struct source *source, size_t object, tulle_error *error)
{
    char path[PATH_SIZE], key[PATH_SIZE] = "", file[PATH_MAX], whole[PATH_MAX];
    snprintf(path, sizeof path, "objects.%zu", object);
    text_string(text_find(source->text, path), "name", key, sizeof key);
    struct track *track = recording_track(&source->recording, key, "");
    if (!text_find(text_find(source->text, path), "pattern") || !track || track->cache)
        return TULLE_OK;
    TRY(recording_read(&source->recording, track, 0, error));
    snprintf(file, sizeof file, "%s/%s", source->recording.folder, track->file);
    if (!realpath(file, whole))
        return TULLE_OK;
    for (size_t i = text_count(source->text, path); i-- > 0;) {
        snprintf(path, sizeof path, "objects.%zu", object);
        text_key(source->text, path, i, key, sizeof key);
        path_append(path, key);
        TRY(is_a_look(key) ? TULLE_OK : source_edit(source, path, NULL, error));
    }
    snprintf(path, sizeof path, "objects.%zu.mesh", object);
    return text_edit_string(&source->text, path, whole)
               ? TULLE_OK
               : FAIL(error, TULLE_BAD_INPUT, "%s: a scene can only name files in UTF-8", whole);
}

/* Takes out what would simulate as the scene is loaded, or run code. */
static tulle_status keep_to_looks(struct source *source, tulle_error *error)
{
    for (size_t i = text_count(source->text, "objects"); i-- > 0;) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "objects.%zu.plugins", i);
        TRY(source_edit(source, path, NULL, error));
        TRY(unpick(source, i, error));
    }
    TRY(source_edit(source, "exclusions", NULL, error));
    TRY(source_edit(source, "blend", NULL, error));
    TRY(source_edit(source, "run_up", NULL, error));
    return source_edit(source, "constraints", NULL, error);
}

/* The run's scene gives the colliders and the looks. Without it, numbered meshes are shown alone.
 */
static tulle_status open_run(struct source *source, const char *folder, tulle_error *error)
{
    char *report = NULL, text[128];
    double fps = 60;
    snprintf(source->path, sizeof source->path, "%s/report.json", folder);
    disk_read(source->path, &report, NULL);
    text_number(report, "fps", &fps);
    bool has_scene = text_string(report, "scene", source->path, sizeof source->path) &&
                     disk_read(source->path, &source->text, NULL) == TULLE_OK;
    free(report);
    TRY(recording_open(&source->recording, folder, fps, error));
    note_units(&source->recording, source->text);
    has_scene = has_scene && tulle_scene_check(source->path, source->text, NULL) == TULLE_OK;
    if (has_scene ? source->recording.track_count == 0 : source->recording.file_count == 0)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s holds no frames to show. They are numbered OBJ or PLY files, or else PC2, "
                    "MDD or nCache files while the run's scene can still be read",
                    folder);
    if (has_scene)
        return keep_to_looks(source, error);
    snprintf(text, sizeof text, "{\"fps\": %.17g, \"objects\": []}", fps);
    return source_take(source, text, error);
}

tulle_status source_open(struct source *source, const char *path, tulle_error *error)
{
    *source = (struct source){0};
    struct stat file;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
        return open_run(source, path, error);
    tulle_status status = disk_read(path, &source->text, error);
    bool is_scene = has_extension(path, "json") || has_extension(path, "jsonc") ||
                    !strchr(base_name(path), '.') || text_find(source->text, "objects");
    if (disk_version(path) && (has_extension(path, "dxf") || text_find(source->text, "pieces") ||
                               text_find(source->text, "pattern.panels")))
        return source_from_pattern(source, path, error);
    if (!is_scene && disk_version(path))
        return source_from_mesh(source, path, error);
    snprintf(source->path, sizeof source->path, "%s", path);
    return status;
}

void source_close(struct source *source)
{
    recording_close(&source->recording);
    free(source->text);
    source->text = NULL;
}
