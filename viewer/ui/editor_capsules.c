/* The editor's section for a collision body. A fit or a file is first written out as a list. */
#include "viewer/files/disk.h"
#include "viewer/ui/app.h"

#include <stdio.h>
#include <string.h>

static const char *const end_names[] = {"from", "to"};
static const char body_ending[] = ".capsules.json";

static const char *bone_name(const tulle_rig *rig, uint32_t bone)
{
    return tulle_rig_bone_at(rig, bone) ? tulle_rig_bone_at(rig, bone)->name : "";
}

static uint32_t bone_named(const tulle_rig *rig, const char *name)
{
    for (uint32_t bone = 0; tulle_rig_bone_at(rig, bone); bone++)
        if (strcmp(bone_name(rig, bone), name) == 0)
            return bone;
    return 0;
}

static tulle_capsule_end read_end(const tulle_rig *rig, const char *text)
{
    tulle_capsule_end end = {.weights = {1, 0}};
    char name[PATH_SIZE];
    if (text_string(text, "bones", name, sizeof name))
        end.bones[0] = bone_named(rig, name);
    for (size_t i = 0; i < 2 && text_key(text, "bones", i, name, sizeof name); i++) {
        end.bones[i] = bone_named(rig, name);
        text_number(text, key_named("bones", name, "").path, &end.weights[i]);
    }
    if (tulle_rig_bone_at(rig, end.bones[0]))
        v3_put(end.point, 0, v3_at(tulle_rig_bone_at(rig, end.bones[0])->point, 0));
    for (int axis = 0; axis < 3; axis++)
        text_number(text, key_of("point.%d", axis).path, &end.point[axis]);
    text_number(text, "radius", &end.radius);
    return end;
}

static void write_end(struct app *app, const tulle_rig *rig, size_t capsule, int side,
                      const tulle_capsule_end *end)
{
    struct key key = key_of("capsules.%zu.%s", capsule, end_names[side]),
               bones = key_of("%s.bones", key.path);
    if (end->weights[0] > 0 && end->weights[1] > 0 && end->bones[0] != end->bones[1]) {
        draft_set(app, bones.path, "{}");
        for (int i = 0; i < 2; i++)
            draft_set_numbers(app, key_named(bones.path, bone_name(rig, end->bones[i]), "").path,
                              &end->weights[i], 1);
    } else {
        draft_set_string(app, bones.path, bone_name(rig, end->bones[end->weights[0] <= 0]));
    }
    draft_set_numbers(app, key_of("%s.point", key.path).path, end->point, 3);
    draft_set_numbers(app, key_of("%s.radius", key.path).path, &end->radius, 1);
}

static void append(struct app *app, const tulle_rig *rig, const tulle_capsule *capsule)
{
    size_t place = app->editor.capsule = text_count(draft_get(app, "capsules"), "");
    draft_set(app, "capsules.+", place == 0 ? "\n      {}" : "{}");
    for (int side = 0; side < 2; side++)
        write_end(app, rig, place, side, &capsule->ends[side]);
}

static tulle_capsule read_capsule(const struct app *app, const tulle_rig *rig, size_t place)
{
    const char *text = draft_get(app, key_of("capsules.%zu", place).path);
    return (tulle_capsule){
        {read_end(rig, text_find(text, "from")), read_end(rig, text_find(text, "to"))}};
}

/* A fit is to the parts that the skeleton's object keeps. */
static tulle_status write_out(struct app *app, const char *source, tulle_rig **rig,
                              tulle_error *error)
{
    const tulle_capsules_def *body = NULL;
    char path[PATH_MAX];
    TRY(load_skeleton(app, rig, error));
    resolve(app, source, path);
    TRY(strcmp(source, "fit") == 0 ? tulle_rig_fit_capsules(*rig, &body, error)
                                   : tulle_rig_read_capsules(*rig, path, &body, error));
    draft_set(app, "capsules", "[]");
    for (size_t i = 0; i < body->capsule_count; i++)
        append(app, *rig, &body->capsules[i]);
    app->editor.capsule = 0;
    return TULLE_OK;
}

static bool choose_bone(const tulle_rig *rig, const char *label, uint32_t *bone, bool in_use)
{
    bool changed = false;
    ui_label(label, in_use);
    if (!ui_begin_choice(key_of("##%s", label).path, in_use ? bone_name(rig, *bone) : "none"))
        return false;
    for (uint32_t i = 0; tulle_rig_bone_at(rig, i); i++) {
        if (ui_option(key_of("%s##%u", bone_name(rig, i), i).path, in_use && i == *bone)) {
            *bone = i;
            changed = true;
        }
    }
    ui_end_choice();
    return changed;
}

static bool shape_end(const tulle_rig *rig, tulle_capsule_end *end)
{
    double share = end->weights[1] / fmax(end->weights[0] + end->weights[1], 1e-12);
    bool changed = choose_bone(rig, "bone", &end->bones[0], true);
    if (choose_bone(rig, "second bone", &end->bones[1], share > 0)) {
        share = share > 0 ? share : 0.5;
        changed = true;
    }
    if (share > 0) {
        ui_label("its share", true);
        changed |= ui_slider("##share", &share, 0, 0.99, "%.2f");
    }
    ui_label("point", true);
    changed |= ui_numbers("##point", end->point, 3, 0.02 * end->radius, "%.3g");
    ui_label("radius", true);
    changed |= ui_numbers("##radius", &end->radius, 1, 0.01 * end->radius, "%.3g");
    end->radius = fmax(end->radius, 1e-4);
    end->weights[0] = 1 - share;
    end->weights[1] = share;
    return changed;
}

/* Each capsule is a figure, whose first and last vertices are its tips. */
static void point_out(const struct app *app)
{
    static const struct ink ink = {1, 0.55F, 0.05F, 1};
    for (const struct figure *figure = app->status->frame.figures; figure; figure = figure->next) {
        if (figure->object != app->status->selected || figure->capsule != app->editor.capsule + 1)
            continue;
        struct spot tips[2] = {spot_of(app, v3_at(figure->positions, 0)),
                               spot_of(app, v3_at(figure->positions, figure->vertex_count - 1))};
        ui_line(tips[0], tips[1], ink, 0.15F * ui_em());
        for (int side = 0; side < 2; side++) {
            ui_circle(tips[side], 0.3F * ui_em(), ink);
            ui_write((struct spot){tips[side].x + 0.5F * ui_em(), tips[side].y - 0.5F * ui_em()}, 0,
                     (struct ink){0, 0, 0, 1}, end_names[side]);
        }
    }
}

static struct key label_of(const struct app *app, const tulle_rig *rig, size_t place)
{
    return key_of("%zu: %s", place, bone_name(rig, read_capsule(app, rig, place).ends[0].bones[0]));
}

static void save_body(struct app *app, const tulle_rig *rig, size_t count)
{
    char path[PATH_MAX];
    resolve(app, key_of("%s%s", app->status->objects[app->status->selected].name, body_ending).path,
            path);
    if (!may_save(app, path))
        return;
    struct pool pool = {0};
    tulle_capsules_def body = tulle_default_capsules_def();
    tulle_capsule *capsules = TAKE(&pool, tulle_capsule, count);
    for (size_t i = 0; capsules && i < count; i++)
        capsules[i] = read_capsule(app, rig, i);
    body.capsules = capsules;
    body.capsule_count = count;
    body.bone_count = tulle_rig_skin(rig)->bone_count;
    tulle_error error;
    report_writing(app, path,
                   capsules ? tulle_rig_write_capsules(rig, path, &body, &error)
                            : OUT_OF_MEMORY(&error),
                   &error);
    tl_pool_free(&pool);
}

static void draw_list(struct app *app, const tulle_rig *rig)
{
    size_t count = text_count(draft_get(app, "capsules"), ""), *chosen = &app->editor.capsule;
    *chosen = *chosen < count ? *chosen : 0;
    ui_label("Capsule", true);
    if (ui_begin_choice("##capsule", label_of(app, rig, *chosen).path)) {
        for (size_t i = 0; i < count; i++)
            if (ui_option(label_of(app, rig, i).path, i == *chosen))
                *chosen = i;
        ui_end_choice();
    } else {
        ui_tip("Or click one in the picture");
    }
    tulle_capsule capsule = read_capsule(app, rig, *chosen);
    for (int side = 0; side < 2; side++) {
        ui_push_id(side);
        ui_text("%s", side ? "To" : "From");
        if (shape_end(rig, &capsule.ends[side]))
            write_end(app, rig, *chosen, side, &capsule.ends[side]);
        ui_pop_id();
    }
    point_out(app);
    if (ui_button("Add a copy", false))
        append(app, rig, &capsule);
    ui_same_line();
    ui_begin_disabled(count < 2);
    if (ui_button("Remove", false))
        draft_set(app, key_of("capsules.%zu", *chosen).path, NULL);
    ui_end_disabled();
    ui_same_line();
    if (ui_button("Save as a body", false))
        save_body(app, rig, count);
    ui_tip("To a file named after this object, for other characters to use");
}

void draw_capsules(struct app *app)
{
    const tulle_rig *rig = draft_get(app, "capsules") ? skeleton_of(app) : NULL;
    if (!rig || !ui_header("Capsules", true))
        return;
    char source[PATH_MAX] = "";
    bool listed = !text_string(draft_get(app, "capsules"), "", source, sizeof source);
    ui_label("Body", true);
    if (ui_begin_choice("##body", listed ? "shaped here" : source)) {
        if (ui_option("fit", strcmp(source, "fit") == 0))
            draft_set_string(app, "capsules", "fit");
        if (offer_files(app, body_ending, source, sizeof source))
            draft_set_string(app, "capsules", source);
        ui_end_choice();
    }
    if (ui_switch("Show them", &app->overlays.layers[LAYER_HIDDEN])) {
        app->overlays.layers[LAYER_SEE_THROUGH] = app->overlays.layers[LAYER_HIDDEN];
        show_overlays(app);
    }
    if (listed) {
        draw_list(app, rig);
    } else if (ui_button("Shape them by hand", false)) {
        tulle_rig *own = NULL;
        tulle_error error;
        if (write_out(app, source, &own, &error) != TULLE_OK)
            tell_user(app, true, error.message);
        tulle_rig_destroy(own);
    }
}
