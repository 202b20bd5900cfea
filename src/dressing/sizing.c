/* Sizes a garment from one figure to another, and gives the linear maps of the trunk and arms. */
#include "dressing/clothing.h"
#include "dressing/depth_map.h"
#include "mesh/spatial/bvh.h"

/* Where the source had more room than this, as a ratio of girths, the target needs only this. */
static const double needed_room = 1.06;

/* The length of the cloth's section at a height, without the sleeves. */
static double section_length(const struct raw_mesh *mesh, const enum body_part *parts, double y)
{
    double length = 0;
    for (int t = 0; t < mesh->triangle_count; t++) {
        v3 ends[2];
        int count = 0;
        for (int k = 0; k < 3 && (parts[t] < PART_ARM || parts[t] >= PART_LEG); k++) {
            v3 a = triangle_corner(mesh, t, k), b = triangle_corner(mesh, t, (k + 1) % 3);
            if ((a.y < y) != (b.y < y) && count < 2)
                ends[count++] = v3_between(a, b, (y - a.y) / (b.y - a.y));
        }
        length += count == 2 ? v3_distance(ends[0], ends[1]) : 0;
    }
    return length;
}

/* Panels are placed with gaps between them, and hems are curved. So a girth is the longest of a few
 * sections, and counts only where the cloth reaches well past it. */
bool tl_measure_clothing(const struct clothing *clothing, double girths[GIRTH_KINDS])
{
    const struct figure *source = &clothing->source;
    struct pool pool = {0};
    enum body_part *parts = TAKE(&pool, enum body_part, clothing->mesh.triangle_count);
    if (!parts)
        return false;
    tl_label_parts(clothing, parts);
    double step = 0.012 * source->height;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        double y = source->girth_heights[kind] - (kind == GIRTH_CHEST ? 3 * step : 0);
        double lower = 0;
        girths[kind] = 0;
        for (int i = -4; i <= 2; i++) {
            double length = section_length(&clothing->mesh, parts, y + i * step);
            lower = i < -1 ? fmax(lower, length) : lower;
            girths[kind] = i >= -2 ? fmax(girths[kind], length) : 0;
        }
        girths[kind] = lower > 0.7 * girths[kind] ? girths[kind] : 0;
    }
    if (!hangs_from_shoulders(clothing) && girths[GIRTH_CHEST] == 0)
        girths[GIRTH_WAIST] = clothing->waist.length;
    tl_pool_free(&pool);
    return true;
}

static double height_between(const struct figure *from, const struct figure *to, double y)
{
    return y < from->crotch ? y * to->crotch / from->crotch
                            : to->crotch + (y - from->crotch) * (to->neck - to->crotch) /
                                               (from->neck - from->crotch);
}

double tl_matching_height(const struct clothing *clothing, double y)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    return clothing->keeps_size
               ? height_between(source, target, clothing->anchor) + y - clothing->anchor
               : height_between(source, target, y);
}

/* The garment follows the highest girth that it covers, unless it would then be tighter at another
 * than it was. */
static double girth_scale(const struct clothing *clothing, const double *girths)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    double scale = target->girths[GIRTH_WAIST] / source->girths[GIRTH_WAIST], least = 0;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        if (girths[kind] == 0)
            continue;
        scale = target->girths[kind] / source->girths[kind];
        least = fmax(least, fmin(scale, needed_room * target->girths[kind] / girths[kind]));
    }
    return fmax(scale, least);
}

bool tl_size_clothing(struct clothing *clothing, double *tightness)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    tulle_worn_garment *shown = &clothing->shown;
    struct box box = tl_mesh_bounds(&clothing->mesh);
    double girths[GIRTH_KINDS], top = fmin(box.high.y, source->neck);
    double bottom = fmin(box.low.y, top - 0.01 * source->height);
    if (!tl_measure_clothing(clothing, girths))
        return false;
    clothing->anchor = hangs_from_shoulders(clothing) ? source->neck : top;
    if (has_legs(clothing) && !hangs_from_shoulders(clothing))
        clothing->anchor = source->crotch;
    shown->length_scale =
        (tl_matching_height(clothing, top) - tl_matching_height(clothing, bottom)) / (top - bottom);
    shown->girth_scale = clothing->keeps_size ? 1 : girth_scale(clothing, girths);
    *tightness = INFINITY;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        double girth = girths[kind] * shown->girth_scale;
        if (girth > 0 && girth / target->girths[kind] < *tightness) {
            *tightness = girth / target->girths[kind];
            shown->ease = girth - target->girths[kind];
            shown->ease_height = target->girth_heights[kind];
        }
    }
    return true;
}

static double trunk_depth(const struct figure *figure, enum girth_kind kind)
{
    struct figure_section section = tl_section_at(figure, figure->girth_heights[kind]);
    return (section.front + section.back) / 2;
}

struct affine tl_trunk_map(const struct clothing *clothing)
{
    double along = clothing->shown.length_scale, around = clothing->shown.girth_scale;
    enum girth_kind kind = hangs_from_shoulders(clothing) ? GIRTH_CHEST : GIRTH_HIP;
    return (struct affine){
        {{around, 0, 0}, {0, along, 0}, {0, 0, around}},
        {0, tl_matching_height(clothing, clothing->anchor) - along * clothing->anchor,
         trunk_depth(&clothing->target->figure, kind) -
             around * trunk_depth(&clothing->source, kind)}};
}

struct affine tl_limb_map(v3 from, v3 from_way, v3 to, v3 to_way, double along, double around)
{
    v3 old = v3_unit(from_way), halfway = v3_unit(v3_add(old, v3_unit(to_way)));
    struct affine map = AFFINE_IDENTITY;
    for (int k = 0; k < 3; k++) {
        /* Two reflections make the rotation; the first is merged with the scale. */
        v3 axis = v3_sub(v3_scale(map.axes[k], around),
                         v3_scale(old, (along + around) * v3_dot(old, map.axes[k])));
        map.axes[k] = v3_sub(axis, v3_scale(halfway, 2 * v3_dot(halfway, axis)));
    }
    map.shift = v3_sub(to, affine_direction(&map, from));
    return map;
}

struct affine tl_arm_map(const struct clothing *clothing, int side, enum limb_joint joint,
                         bool is_posed)
{
    const struct figure_limb *from = &clothing->source.arms[side],
                             *to = &clothing->target->figure.arms[side];
    v3 from_way = v3_sub(from->joints[joint], from->joints[LIMB_ROOT]),
       shoulder = to->joints[LIMB_ROOT];
    double along = v3_distance(to->joints[joint], shoulder) / v3_length(from_way);
    double around = to->radius / from->radius;
    if (clothing->keeps_size) {
        struct affine trunk = tl_trunk_map(clothing);
        shoulder = affine_point(&trunk, from->joints[LIMB_ROOT]);
        along = around = 1;
    } else if (clothing->pattern) {
        /* A sleeve's head must still match its armhole, which is sized with the trunk. */
        double length = clothing->shown.length_scale;
        around =
            clamp_between(around, 0.95 * length, 1.1 * fmax(length, clothing->shown.girth_scale));
    }
    return tl_limb_map(from->joints[LIMB_ROOT], from_way, shoulder,
                       is_posed ? v3_sub(to->joints[joint], shoulder) : from_way, along, around);
}
