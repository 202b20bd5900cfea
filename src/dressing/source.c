/* The figure that a garment was made for. Where none is given it is inferred: the target's own
 * shape, at the size that the garment has room for, with its limbs through the garment's openings.
 */
#include "dressing/clearance.h"
#include "dressing/clothing.h"
#include "dressing/depth_map.h"

/* A garment whose length is within this share of the target's keeps it. */
static const double length_tolerance = 0.07;
/* A garment's girths over the figure's: the least that is worn, and, at the tightest, the most. */
static const double least_room[GIRTH_KINDS] = {1.02, 0.97, 1.04}, most_room = 1.4,
                    usual_room = 1.15;
/* Radians. A sleeve or a leg that is this near to the limb stays as it is. */
static const double pose_tolerance = 0.06;
/* m */
static const double adult_height = 1.75;
/* Of the way from the crotch to the neck: the top of a skirt, or of trousers. */
static const double waistband_share = 0.33;

static bool move_mesh(struct pool *pool, struct clothing *clothing, struct affine map)
{
    clothing->from_file = tl_affine_product(&map, &clothing->from_file);
    return tl_map_mesh(pool, &clothing->mesh, &map, &clothing->mesh) &&
           tl_classify_openings(pool, clothing);
}

static bool shift_mesh(struct pool *pool, struct clothing *clothing, v3 shift)
{
    struct affine map = AFFINE_IDENTITY;
    map.shift = shift;
    return move_mesh(pool, clothing, map);
}

/* `length` and `girth` are the figure's size over that of the result. */
static struct figure shrunk(struct figure figure, double length, double girth)
{
    figure.height /= length;
    figure.crotch /= length;
    figure.armpit /= length;
    figure.neck /= length;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        figure.girths[kind] /= girth;
        figure.girth_heights[kind] /= length;
    }
    for (int i = 0; i < FIGURE_SECTIONS; i++) {
        struct figure_section was = figure.sections[i];
        figure.sections[i] = (struct figure_section){was.half_width / girth, was.front / girth,
                                                     was.back / girth, was.girth / girth};
    }
    for (int i = 0; i < 2 * SIDES; i++) {
        struct figure_limb *limb = i < SIDES ? &figure.arms[i] : &figure.legs[i - SIDES];
        v3 root = limb->joints[LIMB_ROOT],
           moved = {root.x / girth, root.y / length, root.z / girth};
        for (int joint = 0; joint < LIMB_JOINTS; joint++)
            limb->joints[joint] =
                v3_add(moved, v3_scale(v3_sub(limb->joints[joint], root), 1 / length));
        limb->radius /= girth;
    }
    return figure;
}

/* Turns a limb about its root, so that it passes through a point. A pattern's panels give no depth.
 */
static void aim_limb(struct figure_limb *limb, v3 through, bool has_depth)
{
    v3 root = limb->joints[LIMB_ROOT], way = v3_sub(through, root);
    bool is_long = v3_length(way) > 1.3 * v3_distance(limb->joints[LIMB_MIDDLE], root);
    v3 own = v3_sub(limb->joints[is_long ? LIMB_END : LIMB_MIDDLE], root);
    if (!has_depth)
        way.z = own.z = 0;
    if (v3_dot(v3_unit(own), v3_unit(way)) > cos(pose_tolerance))
        return;
    struct affine turn = tl_limb_map(root, own, root, way, 1, 1);
    for (int joint = LIMB_MIDDLE; joint < LIMB_JOINTS; joint++)
        limb->joints[joint] = affine_point(&turn, limb->joints[joint]);
}

static void take_size(struct clothing *clothing, double length, double girth)
{
    struct figure *source = &clothing->source;
    *source = shrunk(clothing->target->figure, length, girth);
    for (int side = 0; side < SIDES; side++) {
        if (tl_has_sleeve(clothing, side))
            aim_limb(&source->arms[side], clothing->cuffs[side].centre, !clothing->pattern);
        /* A flat leg is as wide as half its girth, so its middle says little of the pose. */
        if (has_legs(clothing) && !clothing->pattern)
            aim_limb(&source->legs[side], clothing->ankles[side].centre, true);
    }
}

/* Leaves out a pattern's small panels, such as a collar that is placed above the neck. */
static double top_of_cloth(const struct clothing *clothing)
{
    const struct garment *meshed = clothing->meshed;
    double top = -INFINITY;
    for (size_t p = 0; meshed && p < meshed->shown.panel_count; p++) {
        struct raw_mesh panel = clothing->mesh;
        panel.triangles += 3 * meshed->panels[p].first_triangle;
        panel.triangle_count = (int)meshed->panels[p].triangle_count;
        struct box box = tl_mesh_bounds(&panel);
        bool is_on_trunk =
            fmin(fabs(box.low.x), fabs(box.high.x)) < 0.1 || box.low.x * box.high.x < 0;
        if (is_on_trunk && box.high.y - box.low.y > 0.15)
            top = fmax(top, box.high.y);
    }
    return isfinite(top) ? top : tl_mesh_bounds(&clothing->mesh).high.y;
}

static double hanging_height(const struct clothing *clothing, const struct figure *figure)
{
    return hangs_from_shoulders(clothing)
               ? figure->neck
               : figure->crotch + waistband_share * (figure->neck - figure->crotch);
}

/* The range of scales at which the garment fits the target. A waistband must not pass the hips. */
static bool find_fitting_scales(const struct clothing *clothing, double *least, double *most)
{
    const double *figure = clothing->target->figure.girths;
    double girths[GIRTH_KINDS];
    if (!tl_measure_clothing(clothing, girths))
        return false;
    *least = *most = 0;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        if (girths[kind] > 0) {
            *least = fmax(*least, least_room[kind] * figure[kind] / girths[kind]);
            *most = fmax(*most, most_room * figure[kind] / girths[kind]);
        }
    }
    if (!hangs_from_shoulders(clothing) && girths[GIRTH_WAIST] > 0)
        *most = fmax(*least, (figure[GIRTH_WAIST] + figure[GIRTH_HIP]) / 2 / girths[GIRTH_WAIST]);
    return true;
}

/* Sizes the source by the garment's girth alone, and hangs the garment on it. */
static bool hang_by_girth(struct pool *pool, struct clothing *clothing, double scale)
{
    double rise =
        hanging_height(clothing, &clothing->target->figure) / scale - top_of_cloth(clothing);
    if (!shift_mesh(pool, clothing, (v3){0, rise, 0}))
        return false;
    take_size(clothing, scale, scale);
    return true;
}

static bool size_mesh_by_girth(const struct clothing *clothing, double *scale)
{
    const struct figure *target = &clothing->target->figure;
    double girth = clothing->top.length, wanted = target->girths[GIRTH_WAIST];
    if (hangs_from_shoulders(clothing) || girth == 0) {
        wanted = usual_room * target->girths[GIRTH_CHEST];
        if (!tl_measure_chest(clothing, &girth))
            return false;
    }
    *scale = girth > 0 ? wanted / girth : 1;
    return true;
}

/* A pattern has its true size, which is near enough to find its sleeves by. */
static bool size_pattern_by_girth(struct pool *pool, struct clothing *clothing)
{
    double least = 0, most = 0, adult = clothing->target->figure.height / adult_height;
    return hang_by_girth(pool, clothing, adult) && find_fitting_scales(clothing, &least, &most) &&
           hang_by_girth(pool, clothing, least > 0 ? clamp_between(adult, least, most) : adult);
}

/* In m, cm or mm. */
static bool is_a_persons_height(double height)
{
    double metres = height * (height > 500 ? 0.001 : height > 50 ? 0.01 : 1);
    return metres > 0.5 * adult_height && metres < 1.4 * adult_height;
}

/* A garment is usually placed as it is worn, over a floor at y = 0, which gives its wearer's
 * height. That is believed where it is a person's, or, of a mesh, where the girth bears it out. */
static bool infer_size(struct pool *pool, struct clothing *clothing)
{
    const struct figure *target = &clothing->target->figure;
    double length = hanging_height(clothing, target) / fmax(top_of_cloth(clothing), 1e-9);
    double by_girth = 1, least = 0, most = 0;
    if (clothing->pattern) {
        if (target->height / length < 0.5 * adult_height ||
            target->height / length > 1.4 * adult_height)
            return size_pattern_by_girth(pool, clothing);
    } else {
        if (!size_mesh_by_girth(clothing, &by_girth))
            return false;
        double doubt = is_a_persons_height(target->height / length) ? 1.45 : 1.1;
        if (length * doubt < by_girth || length > doubt * by_girth)
            return hang_by_girth(pool, clothing, by_girth);
    }
    length = fabs(length - 1) < length_tolerance ? 1 : length;
    take_size(clothing, length, length);
    if (!find_fitting_scales(clothing, &least, &most))
        return false;
    take_size(clothing, length, least > 0 ? clamp_between(length, least, most) : length);
    return true;
}

/* The middle of the garment's upper half, where it lies closest to the trunk. */
static v3 middle_of_cloth(const struct raw_mesh *mesh)
{
    struct box all = tl_mesh_bounds(mesh), upper = EMPTY_BOX;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        v3 at = v3_at(mesh->positions, mesh->triangles[i]);
        if (2 * at.y >= all.low.y + all.high.y)
            upper = box_with(upper, (struct box){at, at});
    }
    return (v3){(upper.low.x + upper.high.x) / 2, 0, (upper.low.z + upper.high.z) / 2};
}

/* A boat neck, which dips about as far on both sides, does not. */
static bool dips_behind(const struct clothing *clothing)
{
    const struct opening *neck = &clothing->top;
    double front = INFINITY;
    for (int v = 0; v < clothing->mesh.vertex_count; v++) {
        v3 at = v3_at(clothing->mesh.positions, v);
        if (clothing->opening_of[v] == neck->number && at.z > neck->centre.z)
            front = fmin(front, at.y);
    }
    return neck->lowest.z < neck->centre.z - neck->length / 16 &&
           neck->lowest.y < front - neck->length / 25;
}

/* One that lies about the target is taken to share its file's axes. Any other faces +Z, unless it
 * has cuffs and its neckline dips behind. */
static bool centre_mesh(struct pool *pool, struct clothing *clothing)
{
    const struct body *target = clothing->target;
    struct raw_mesh on_target;
    struct wearing wearing;
    if (!tl_map_mesh(pool, &clothing->mesh, &target->from_file, &on_target) ||
        !tl_survey_wearing(target, &on_target, &wearing))
        return false;
    bool lies_about = wearing.near >= 0.15;
    if (lies_about && !move_mesh(pool, clothing, target->from_file))
        return false;
    clothing->source = target->figure;
    clothing->is_worn = lies_about && wearing.buried <= 0.002;
    if (clothing->is_worn)
        return true;
    if (!shift_mesh(pool, clothing, v3_scale(middle_of_cloth(&clothing->mesh), -1)) ||
        !infer_size(pool, clothing))
        return false;
    if (lies_about || !tl_has_sleeve(clothing, 0) || !dips_behind(clothing))
        return true;
    return move_mesh(pool, clothing,
                     (struct affine){{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, 0}}) &&
           infer_size(pool, clothing);
}

/* A pattern is placed about the Y axis, or about the figure where that stands near the axis. */
static bool centre_pattern(struct pool *pool, struct clothing *clothing)
{
    const struct affine *to_scene = &clothing->target->to_scene;
    v3 middle = middle_of_cloth(&clothing->mesh);
    if (v3_length(middle) < 0.15)
        middle = v3_length(to_scene->shift) < 0.02 ? to_scene->shift : (v3){0, 0, 0};
    return shift_mesh(pool, clothing, v3_scale(middle, -1)) && infer_size(pool, clothing);
}

static bool infer_source(struct pool *pool, struct clothing *clothing)
{
    if (clothing->pattern)
        return centre_pattern(pool, clothing);
    if (!centre_mesh(pool, clothing))
        return false;
    if (clothing->is_worn)
        return true;
    enum girth_kind kind = hangs_from_shoulders(clothing) ? GIRTH_CHEST : GIRTH_WAIST;
    struct figure_section section =
        tl_section_at(&clothing->source, clothing->source.girth_heights[kind]);
    return shift_mesh(pool, clothing, (v3){0, 0, (section.front + section.back) / 2}) &&
           tl_fit_arms_to_sleeves(clothing);
}

bool tl_find_source(struct pool *pool, struct clothing *clothing)
{
    const struct body *made_for = clothing->made_for;
    clothing->from_file = AFFINE_IDENTITY;
    if (!made_for)
        return infer_source(pool, clothing);
    /* A mesh shares its body's axes, and a pattern has the scene's. */
    struct affine map = made_for->from_file;
    if (clothing->pattern)
        (void)tl_affine_invert(&made_for->to_scene, &map);
    clothing->source = made_for->figure;
    return move_mesh(pool, clothing, map);
}
