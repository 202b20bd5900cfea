/* Choosing a figure and its garments, for tulle_dress. */
#include "viewer/ui/app.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char figure_endings[] = ".obj .gltf .glb .vrm .ply .stl";
static const char garment_endings[] = ".json .dxf .obj .gltf .glb .ply .stl";

/* Begins with what the scene has: its first mesh collider, and its patterns. */
static void suggest(const char *text, struct outfit *outfit)
{
    for (size_t i = 0; i < text_count(text, "objects"); i++) {
        const char *object = text_find(text, key_of("objects.%zu", i).path);
        char type[16] = "";
        text_string(object, "type", type, sizeof type);
        if (!*outfit->figure && strcmp(type, "collider") == 0)
            text_string(object, "mesh", outfit->figure, PATH_MAX);
        if (outfit->count < COUNT_OF(outfit->garments))
            outfit->count +=
                text_string(object, "pattern", outfit->garments[outfit->count], PATH_MAX);
    }
}

static void post_outfit(struct app *app, const struct outfit *outfit)
{
    char *files = malloc((outfit->count + 1) * PATH_MAX + 1), *end = files;
    if (!files)
        return;
    for (size_t i = 0; i <= outfit->count; i++)
        end = stpcpy(stpcpy(end, i == 0 ? outfit->figure : outfit->garments[i - 1]), "\n");
    worker_post(app->worker,
                (struct command){VERB_DRESS, .index = outfit->keeps_size, .text = files});
    app->camera_taken = false;
}

static void draw_garments(struct app *app, struct outfit *outfit)
{
    for (size_t i = 0; i <= outfit->count && i < COUNT_OF(outfit->garments); i++) {
        char *name = outfit->garments[i];
        ui_push_id((int)i);
        ui_label(i == 0 ? "Innermost garment" : "Over that", i < outfit->count);
        if (ui_begin_choice("##garment", i < outfit->count ? name : "none")) {
            if (ui_option("none", i == outfit->count) && i < outfit->count)
                memmove(name, name + PATH_MAX, (--outfit->count - i) * PATH_MAX);
            else if (offer_files(app, garment_endings, name, PATH_MAX) && *name)
                outfit->count += i == outfit->count;
            ui_end_choice();
        }
        ui_pop_id();
    }
}

void draw_dressing(struct app *app)
{
    struct outfit *outfit = &app->editor.outfit;
    if (!outfit->is_chosen)
        suggest(app->status->text, outfit);
    outfit->is_chosen = true;
    ui_label("Figure", *outfit->figure);
    if (ui_begin_choice("##figure", *outfit->figure ? outfit->figure : "from a file...")) {
        offer_files(app, figure_endings, outfit->figure, sizeof outfit->figure);
        ui_end_choice();
    }
    draw_garments(app, outfit);
    ui_switch("Keep the garments' size", &outfit->keeps_size);
    ui_begin_disabled(!*outfit->figure || outfit->count == 0);
    if (ui_button("Dress the figure", false))
        post_outfit(app, outfit);
    ui_end_disabled();
    ui_note(
        "Writes dressed.json and its garments beside the scene, and puts that scene in place of "
        "this one. Undo brings this one back.");
}
