/* The editor's tab: adding and removing objects, and choosing their meshes. */
#include "viewer/files/pruning.h"
#include "viewer/ui/app.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char mesh_endings[] =
    ".obj .gltf .glb .vrm .ply .stl .msh .mesh .meshb .node .vtk .vtu";

static struct key unused_name(const char *text, const char *stem)
{
    struct key name = key_of("%s", stem);
    for (size_t i = 0, copy = 2; i < text_count(text, "objects"); i++) {
        char other[PATH_SIZE] = "";
        text_string(text, key_of("objects.%zu.name", i).path, other, sizeof other);
        if (strcasecmp(other, name.path) == 0) {
            name = key_of("%s%zu", stem, copy++);
            i = SIZE_MAX; /* and look at them all again */
        }
    }
    return name;
}

/* `file` is NULL for capsules. Beside a rigged object, the new one follows its skeleton. */
static void add_object(struct app *app, const char *stem, const char *keys, const char *file)
{
    struct editor *editor = &app->editor;
    const struct status *status = app->status;
    size_t place = text_count(editor->draft, "objects");
    char leader[PATH_SIZE] = "";
    if (status->selected != WORLD && skeleton_of(app) &&
        !text_string(draft_get(app, "skeleton"), "", leader, sizeof leader))
        snprintf(leader, sizeof leader, "%s", status->objects[status->selected].name);
    editor->changed |= text_edit(
        &editor->draft, "objects.+",
        key_of("{\"name\": \"%s\", %s}", unused_name(editor->draft, stem).path, keys).path);
    if (file)
        text_edit_string(&editor->draft, key_of("objects.%zu.mesh", place).path, file);
    if (*leader)
        text_edit_string(&editor->draft, key_of("objects.%zu.skeleton", place).path, leader);
    worker_post(app->worker, (struct command){VERB_SELECT, .object = place});
}

static void offer_object(struct app *app, const char *label, const char *stem, const char *keys)
{
    char file[PATH_MAX] = "";
    ui_label(label, true);
    if (!ui_begin_choice(key_of("##%s", stem).path, "from a file..."))
        return;
    if (offer_files(app, mesh_endings, file, sizeof file))
        add_object(app, stem, keys, file);
    ui_end_choice();
}

static void draw_objects(struct app *app)
{
    size_t selected = app->status->selected;
    if (!ui_header("Add and remove", selected == WORLD))
        return;
    offer_object(app, "Cloth", "cloth", "\"type\": \"cloth\"");
    offer_object(app, "Collider", "collider", "\"type\": \"collider\"");
    offer_object(app, "Helper mesh", "helper", "\"type\": \"collider\", \"collide\": false");
    if (selected == WORLD)
        return;
    if (skeleton_of(app)) {
        if (ui_button("Add capsules", false))
            add_object(app, "capsules", "\"type\": \"collider\", \"capsules\": \"fit\"", NULL);
        ui_tip("A first fit to this object's skeleton");
        ui_same_line();
    }
    if (ui_button("Remove this object", false))
        app->editor.changed |= remove_object(&app->editor.draft, selected);
}

bool is_among(const char *parts, const tulle_submesh *submesh)
{
    char name[PATH_SIZE];
    for (size_t i = 0; text_string(parts, key_of("%zu", i).path, name, sizeof name); i++)
        if (!strcmp(name, submesh->name) || !strcmp(name, submesh->mesh) ||
            !strcmp(name, submesh->material))
            return true;
    return !parts;
}

static void toggle_part(struct app *app, const tulle_rig *rig, const char *key, size_t toggled)
{
    char *parts = strdup("[]");
    const tulle_submesh *submesh = NULL;
    for (size_t i = 0; parts && (submesh = tulle_rig_submesh_at(rig, i)) != NULL; i++)
        if (is_among(draft_get(app, key), submesh) != (i == toggled))
            text_edit_string(&parts, "+", submesh->name);
    if (text_count(parts, "") > 0) {
        draft_set(app, key, parts);
        submesh = tulle_rig_submesh_at(rig, toggled);
        if (strcmp(key, "parts") == 0)
            forget_vertices(&app->editor.draft, app->status->selected, submesh->name);
    }
    free(parts);
}

static void draw_parts(struct app *app, const tulle_rig *rig, bool of_render)
{
    const char *key = of_render ? "render.parts" : "parts";
    const tulle_submesh *submesh = NULL;
    for (size_t i = 0; rig && (submesh = tulle_rig_submesh_at(rig, i)) != NULL; i++) {
        bool on = is_among(draft_get(app, key), submesh);
        ui_push_id(2 * (int)i + of_render);
        ui_label("", false);
        if (ui_switch(submesh->name, &on)) {
            if (of_render)
                draft_nest(app, "render", "mesh");
            toggle_part(app, rig, key, i);
        }
        ui_pop_id();
    }
}

/* A render mesh without a file of its own comes from the simulated mesh's. */
static const char *render_file(const struct app *app)
{
    const char *render = draft_get(app, "render"), *own = draft_get(app, "render.mesh");
    return !render || *render == '"' ? render : own ? own : draft_get(app, "mesh");
}

static void draw_render_mesh(struct app *app)
{
    char file[PATH_MAX] = "";
    ui_label("Render mesh", text_string(render_file(app), "", file, sizeof file));
    if (ui_begin_choice("##render", *file ? file : "none")) {
        if (ui_option("none", !*file))
            draft_set(app, "render", NULL);
        if (offer_files(app, mesh_endings, file, sizeof file))
            draft_set_string(app, "render", file);
        ui_end_choice();
    }
    draw_parts(app, rig_named(app, render_file(app)), true);
}

static void draw_meshes(struct app *app, bool is_cloth)
{
    char file[PATH_MAX];
    if (!text_string(draft_get(app, "mesh"), "", file, sizeof file) || !ui_header("Meshes", true))
        return;
    ui_label(is_cloth ? "Simulation mesh" : "Mesh", true);
    if (ui_begin_choice("##mesh", file)) {
        if (offer_files(app, mesh_endings, file, sizeof file)) {
            draft_set_string(app, "mesh", file);
            draft_set(app, "parts", NULL);
            draft_set(app, "animation", NULL);
            forget_vertices(&app->editor.draft, app->status->selected, NULL);
        }
        ui_end_choice();
    }
    draw_parts(app, rig_named(app, draft_get(app, "mesh")), false);
    if (is_cloth)
        draw_render_mesh(app);
}

/* Until an edit has been loaded or refused, the draft is ahead of the status. */
static bool refresh_draft(struct app *app)
{
    struct editor *editor = &app->editor;
    if (editor->draft && (editor->changed || worker_has_edits(app->worker) ||
                          !strcmp(editor->draft, app->status->text)))
        return true;
    free(editor->draft);
    editor->draft = strdup(app->status->text);
    return editor->draft != NULL;
}

void draw_editor(struct app *app)
{
    const struct status *status = app->status;
    if (!refresh_draft(app))
        return;
    choose_object(app);
    ui_begin_scroll("editor");
    draw_objects(app);
    if (status->selected != WORLD &&
        text_count(app->editor.draft, "objects") == status->object_count) {
        unsigned owner = status->objects[status->selected].owner;
        draw_meshes(app, owner == TULLE_ON_CLOTH);
        if (owner != TULLE_ON_SOFTBODY)
            draw_motion(app);
        if (owner == TULLE_ON_CLOTH) {
            draw_reach(app);
            draw_fabrics(app);
        }
        draw_capsules(app);
    }
    ui_end_scroll();
}
