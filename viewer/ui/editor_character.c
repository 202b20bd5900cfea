/* The editor's sections for a skeleton, its clip, and how far cloth may stray from it. */
#include "viewer/ui/app.h"

#include <stdio.h>
#include <string.h>

static void draw_skeleton(struct app *app)
{
    const struct status *status = app->status;
    char leader[PATH_SIZE] = "its own";
    bool follows = text_string(draft_get(app, "skeleton"), "", leader, sizeof leader);
    ui_label("Skeleton", follows);
    if (!ui_begin_choice("##skeleton", leader))
        return;
    if (ui_option("its own", !follows))
        draft_set(app, "skeleton", NULL);
    for (size_t i = 0; i < status->object_count; i++) {
        const char *name = status->objects[i].name,
                   *other = text_find(app->editor.draft, key_of("objects.%zu", i).path);
        if (i == status->selected || text_find(other, "skeleton") ||
            !rig_named(app, text_find(other, "mesh")))
            continue;
        if (ui_option(name, strcmp(name, leader) == 0)) {
            draft_set_string(app, "skeleton", name);
            draft_set(app, "animation", NULL);
        }
    }
    ui_end_choice();
}

static const tulle_clip *chosen_clip(const struct app *app, const tulle_rig *rig)
{
    const char *value = draft_get(app, "animation");
    char name[PATH_SIZE] = "";
    double index = value && *value == '{' ? 0 : -1;
    value = value && *value == '{' ? text_find(value, "clip") : value;
    text_number(value, "", &index);
    bool named = text_string(value, "", name, sizeof name);
    const tulle_clip *clip = NULL;
    for (size_t i = 0; (clip = tulle_rig_clip_at(rig, i)) != NULL; i++)
        if (named ? strcmp(clip->name, name) == 0 : (double)i == index)
            break;
    return clip;
}

static void choose_clip(struct app *app, const tulle_rig *rig, const tulle_clip *chosen)
{
    ui_label("Clip", chosen != NULL);
    if (!ui_begin_choice("##clip", chosen ? chosen->name : "none"))
        return;
    if (ui_option("none", !chosen))
        draft_set(app, "animation", NULL);
    const tulle_clip *clip = NULL;
    for (size_t i = 0; (clip = tulle_rig_clip_at(rig, i)) != NULL; i++) {
        if (!ui_option(key_of("%s (%.2f s)##%zu", clip->name, clip->duration, i).path,
                       clip == chosen))
            continue;
        draft_nest(app, "animation", "clip");
        if (*clip->name)
            draft_set_string(app, "animation.clip", clip->name);
        else
            draft_set(app, "animation.clip", key_of("%zu", i).path);
        draft_set(app, "animation.from", NULL);
        draft_set(app, "animation.to", NULL);
    }
    ui_end_choice();
}

static void draw_clip_number(struct app *app, const char *name, double number, double most,
                             const char *format)
{
    struct key key = key_of("animation.%s", name);
    if (!draft_number(app, name, key.path, &number, 0, most, format))
        return;
    draft_nest(app, "animation", "clip");
    draft_set_numbers(app, key.path, &number, 1);
}

static void draw_clip(struct app *app)
{
    const char *file = draft_get(app, "animation.file");
    const tulle_rig *rig =
        draft_get(app, "skeleton") ? NULL : rig_named(app, file ? file : draft_get(app, "mesh"));
    if (!rig)
        return;
    const tulle_clip *clip = chosen_clip(app, rig);
    choose_clip(app, rig, clip);
    if (!clip)
        return;
    draw_clip_number(app, "from", 0, clip->duration, "%.3f s");
    draw_clip_number(app, "to", clip->duration, clip->duration, "%.3f s");
    draw_clip_number(app, "speed", 1, 100, "%.2f×");
    double looping = 0;
    ui_label("loop", text_number(draft_get(app, "animation.loop"), "", &looping));
    bool loops = looping != 0;
    if (ui_switch("##loop", &loops)) {
        draft_nest(app, "animation", "clip");
        draft_set(app, "animation.loop", loops ? "true" : "false");
    }
}

void draw_motion(struct app *app)
{
    if (!ui_header("Motion", true))
        return;
    if (draft_get(app, "mesh") || draft_get(app, "capsules"))
        draw_skeleton(app);
    draw_clip(app);
    ui_label("", false);
    if (ui_button("Shake", false))
        shake_selected(app);
    ui_tip("Swings it from side to side, with all that share its skeleton (K)");
}

static void draw_submesh(struct app *app, const char *name)
{
    struct key simulate = key_named("submeshes", name, "simulate"),
               material = key_named("materials", name, "");
    struct key scale = key_named("submeshes", name, "max_distance_scale");
    double number = 1, multiplier = 1;
    text_number(draft_get(app, simulate.path), "", &number);
    bool simulated = number != 0;
    if (ui_switch(key_of("Simulate %s", name).path, &simulated))
        draft_set(app, simulate.path, simulated ? "true" : "false");
    if (!simulated)
        return;
    if (draft_number(app, "reach multiplier", scale.path, &multiplier, 0, 1e6, "%.3g×"))
        draft_set_numbers(app, scale.path, &multiplier, 1);
    char fabric[PATH_MAX] = "";
    bool own = draft_get(app, material.path) != NULL;
    text_string(draft_get(app, material.path), "", fabric, sizeof fabric);
    ui_label("material", own);
    if (!ui_begin_choice("##material", *fabric ? fabric : own ? "its own" : "the cloth's"))
        return;
    if (ui_option("the cloth's", !own))
        draft_set(app, material.path, NULL);
    if (offer_fabrics(app, fabric, sizeof fabric))
        draft_set_fabric(app, material.path, fabric);
    ui_end_choice();
}

void draw_reach(struct app *app)
{
    if (!ui_header("Reach and submeshes", true))
        return;
    const tulle_attribute *reach = tulle_attribute_find("max_distance", TULLE_ON_CLOTH);
    if (ui_button("Paint reach", app->tool == TOOL_BRUSH && app->brush.attribute == reach)) {
        choose_tool(app, TOOL_BRUSH);
        choose_brush(app, reach);
    }
    ui_tip("How far each vertex may stray from its skinned place; 0 is plain skinning");
    const tulle_rig *rig = rig_named(app, draft_get(app, "mesh"));
    const tulle_submesh *submesh = NULL;
    for (size_t i = 0; rig && (submesh = tulle_rig_submesh_at(rig, i)) != NULL; i++) {
        ui_push_id((int)i);
        if (is_among(draft_get(app, "parts"), submesh))
            draw_submesh(app, submesh->name);
        ui_pop_id();
    }
}
