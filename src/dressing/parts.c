/* Which part of the source figure each piece of a garment covers. It is judged from the front,
 * since a pattern's panels stand well before and behind the figure. */
#include "dressing/clothing.h"
#include "mesh/spatial/bvh.h"

static v3 from_front(v3 point)
{
    return (v3){point.x, point.y, 0};
}

static double distance_from_segment(v3 from, v3 to, v3 point)
{
    return v3_distance(point, v3_between(from, to, v3_share_along(from, to, point)));
}

double tl_distance_from_trunk(const struct figure *figure, v3 point)
{
    double y = clamp_between(point.y, figure->crotch, figure->armpit);
    return fabs(point.x) - tl_section_at(figure, y).half_width;
}

double tl_distance_from_arm(const struct figure *figure, int side, v3 point)
{
    const struct figure_limb *arm = &figure->arms[side];
    v3 elbow = from_front(arm->joints[LIMB_MIDDLE]);
    v3 fingertips = v3_between(elbow, from_front(arm->joints[LIMB_END]), 1.8);
    return fmin(distance_from_segment(from_front(arm->joints[LIMB_ROOT]), elbow, from_front(point)),
                distance_from_segment(elbow, fingertips, from_front(point))) -
           arm->radius;
}

bool tl_has_sleeve(const struct clothing *clothing, int side)
{
    const struct figure *source = &clothing->source;
    v3 reach =
        from_front(v3_sub(clothing->cuffs[side].centre, source->arms[side].joints[LIMB_ROOT]));
    bool hangs_down = v3_length(reach) > 0.14 * source->height && reach.y < 0;
    return clothing->cuffs[side].length > 0 &&
           (hangs_down || sign_of_side(side) * reach.x > 0.035 * source->height);
}

v3 tl_centroid_of(const struct raw_mesh *mesh, size_t first, size_t count, double *area)
{
    v3 sum = {0, 0, 0};
    *area = 0;
    for (int t = (int)first; t < (int)(first + count); t++) {
        v3 a = triangle_corner(mesh, t, 0), b = triangle_corner(mesh, t, 1),
           c = triangle_corner(mesh, t, 2);
        double own = v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a))) / 2;
        sum = v3_add(sum, v3_scale(v3_add(v3_add(a, b), c), own / 3));
        *area += own;
    }
    return *area > 0 ? v3_scale(sum, 1 / *area) : sum;
}

static enum body_part part_at(const struct clothing *clothing, v3 point)
{
    const struct figure *source = &clothing->source;
    int side = point.x < 0;
    v3 shoulder = source->arms[side].joints[LIMB_ROOT];
    double from_trunk = tl_distance_from_trunk(source, point);
    double reach = v3_distance(from_front(clothing->cuffs[side].centre), from_front(shoulder));
    if (tl_has_sleeve(clothing, side) && from_trunk > 0 &&
        tl_distance_from_arm(source, side, point) < from_trunk &&
        v3_distance(from_front(point), from_front(shoulder)) < reach + 0.05 * source->height)
        return PART_ARM + side;
    bool is_on_leg = has_legs(clothing) && point.y < source->girth_heights[GIRTH_HIP] &&
                     fabs(point.x) > 0.01 * source->height;
    return is_on_leg ? PART_LEG + side : PART_TRUNK;
}

void tl_label_parts(const struct clothing *clothing, enum body_part *parts)
{
    const struct garment *meshed = clothing->meshed;
    size_t runs = meshed ? meshed->shown.panel_count : (size_t)clothing->mesh.triangle_count;
    for (size_t i = 0; i < runs; i++) {
        size_t first = meshed ? meshed->panels[i].first_triangle : i;
        size_t count = meshed ? meshed->panels[i].triangle_count : 1;
        enum body_part part =
            part_at(clothing, tl_centroid_of(&clothing->mesh, first, count, &(double){0}));
        for (size_t t = first; t < first + count; t++)
            parts[t] = part;
    }
}
