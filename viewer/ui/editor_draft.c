/* Reading and writing the editor's draft, and the files that it names. */
#include "viewer/files/disk.h"
#include "viewer/ui/app.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct known_rig {
    struct known_rig *next;
    char path[PATH_MAX];
    uint64_t version;
    tulle_rig *rig; /* NULL where the file holds none */
};

void editor_commit(struct app *app)
{
    struct editor *editor = &app->editor;
    bool held = ui_is_held();
    if (!editor->changed || (held && editor->shown && !strcmp(editor->shown, editor->draft)))
        return;
    char *text = strdup(editor->draft);
    if (text)
        worker_post(app->worker,
                    (struct command){held ? VERB_PREVIEW : VERB_REWRITE, .text = text});
    free(editor->shown);
    editor->shown = held ? strdup(editor->draft) : NULL;
    editor->changed = held;
}

void editor_close(struct editor *editor)
{
    while (editor->rigs) {
        struct known_rig *known = editor->rigs;
        editor->rigs = known->next;
        tulle_rig_destroy(known->rig);
        free(known);
    }
    free(editor->draft);
    free(editor->shown);
}

struct key key_of(const char *format, ...)
{
    struct key key;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key.path, sizeof key.path, format, arguments);
    va_end(arguments);
    return key;
}

struct key key_named(const char *key, const char *name, const char *inner)
{
    struct key named = key_of("%s", key);
    path_append(named.path, name);
    path_append(named.path, inner);
    return named;
}

static struct key whole_key(const struct app *app, const char *key)
{
    struct key whole;
    path_of(app->status->selected, key, whole.path);
    return whole;
}

const char *draft_get(const struct app *app, const char *key)
{
    return text_find(app->editor.draft, whole_key(app, key).path);
}

void draft_set(struct app *app, const char *key, const char *json)
{
    app->editor.changed |= text_edit(&app->editor.draft, whole_key(app, key).path, json);
}

void draft_set_string(struct app *app, const char *key, const char *string)
{
    if (string)
        app->editor.changed |=
            text_edit_string(&app->editor.draft, whole_key(app, key).path, string);
    else
        draft_set(app, key, NULL);
}

void draft_set_numbers(struct app *app, const char *key, const double *numbers, int count)
{
    if (count > 1)
        draft_set(app, key, "[]");
    for (int i = 0; i < count; i++)
        draft_set(app, count > 1 ? key_of("%s.+", key).path : key, key_of("%.5g", numbers[i]).path);
}

void draft_nest(struct app *app, const char *key, const char *inner)
{
    text_nest(&app->editor.draft, whole_key(app, key).path, inner);
}

bool draft_number(struct app *app, const char *label, const char *key, double *number, double least,
                  double most, const char *format)
{
    bool given = text_number(draft_get(app, key), "", number);
    ui_label(label, given);
    if (!ui_numbers(key_of("##%s", key).path, number, 1, 0.01 * fmax(fabs(*number), 0.1), format))
        return false;
    *number = fmin(most, fmax(least, *number));
    return true;
}

void resolve(const struct app *app, const char *name, char path[PATH_MAX])
{
    path_beside(app->status->path, name, path);
}

static bool has_ending(const char *name, const char *endings)
{
    size_t size = strlen(name);
    while (*endings) {
        size_t length = strcspn(endings, " ");
        if (size > length && strncasecmp(name + size - length, endings, length) == 0)
            return true;
        endings += length + (endings[length] == ' ');
    }
    return false;
}

bool offer_files(const struct app *app, const char *endings, char *name, size_t size)
{
    char folder[PATH_MAX];
    struct dirent **files = NULL;
    resolve(app, ".", folder);
    int count = scandir(folder, &files, NULL, alphasort);
    bool chosen = false;
    for (int i = 0; i < count; i++) {
        if (has_ending(files[i]->d_name, endings) &&
            ui_option(files[i]->d_name, !strcmp(files[i]->d_name, name)))
            chosen = snprintf(name, size, "%s", files[i]->d_name) > 0;
        free(files[i]);
    }
    free(files);
    ui_width(-0.01F);
    return ui_input("##path", "or type a path", name, size, false) || chosen;
}

tulle_rig *rig_named(struct app *app, const char *value)
{
    char name[PATH_MAX], path[PATH_MAX];
    if (!text_string(value, "", name, sizeof name) || !has_ending(name, ".gltf .glb .vrm"))
        return NULL;
    resolve(app, name, path);
    struct known_rig *known = app->editor.rigs;
    while (known && strcmp(known->path, path) != 0)
        known = known->next;
    if (!known) {
        known = calloc(1, sizeof *known);
        if (!known)
            return NULL;
        snprintf(known->path, sizeof known->path, "%s", path);
        known->next = app->editor.rigs;
        app->editor.rigs = known;
    }
    if (known->version != disk_version(path)) {
        known->version = disk_version(path);
        tulle_rig_destroy(known->rig);
        known->rig = NULL;
        tulle_rig_read(path, NULL, &known->rig, NULL);
    }
    return known->rig;
}

/* The text of the object whose bones the selected one follows. */
static const char *leader_of(const struct app *app)
{
    char leader[PATH_SIZE] = "";
    text_string(draft_get(app, "skeleton"), "", leader, sizeof leader);
    for (size_t i = 0; i < app->status->object_count; i++)
        if (strcmp(app->status->objects[i].name, leader) == 0)
            return text_find(app->editor.draft, key_of("objects.%zu", i).path);
    return draft_get(app, "");
}

tulle_rig *skeleton_of(struct app *app)
{
    return rig_named(app, text_find(leader_of(app), "mesh"));
}

tulle_status load_skeleton(struct app *app, tulle_rig **rig, tulle_error *error)
{
    const char *leader = leader_of(app);
    char name[PATH_MAX] = "", path[PATH_MAX];
    text_string(leader, "mesh", name, sizeof name);
    resolve(app, name, path);
    struct pool pool = {0};
    size_t count = text_count(leader, "parts");
    const char **parts = TAKE(&pool, const char *, count + 1);
    for (size_t i = 0;
         parts && i < count && text_string(leader, key_of("parts.%zu", i).path, name, sizeof name);
         i++)
        parts[i] = copy_text(&pool, name);
    tulle_status status =
        pool.failed ? OUT_OF_MEMORY(error) : tulle_rig_read(path, count ? parts : NULL, rig, error);
    tl_pool_free(&pool);
    return status;
}
