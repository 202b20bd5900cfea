/* Gives each panel the size and the rigid placement that are nearest to its part's linear map. */
#include "dressing/clothing.h"

/* A hem that lies wholly outside a narrow stance would shut beside the ankle. It swings in about
 * the crotch, as far as it stays off the other leg. */
static struct affine swing_inward(const struct clothing *clothing, int side, struct affine trunk)
{
    const struct figure *target = &clothing->target->figure;
    double sign = sign_of_side(side), slope = INFINITY, most = INFINITY,
           gap = 0.005 * target->height;
    double inner = sign * target->legs[side].joints[LIMB_END].x - 0.035 * target->height,
           crotch = tl_crotch_of_pattern(clothing);
    if (!(crotch < INFINITY))
        return trunk;
    v3 pivot = affine_point(&trunk, (v3){0, crotch, 0});
    for (int v = 0; v < clothing->mesh.vertex_count; v++) {
        v3 at = affine_point(&trunk, v3_at(clothing->mesh.positions, v));
        double drop = pivot.y - at.y;
        if (sign * at.x < 0 || drop < 0.05 * target->height)
            continue;
        most = fmin(most, (sign * at.x - gap) / drop);
        if (clothing->opening_of[clothing->welded[v]] == clothing->ankles[side].number)
            slope = fmin(slope, (sign * at.x - inner) / drop);
    }
    if (!(slope > 0 && most > 0 && slope < INFINITY))
        return trunk;
    struct affine swing =
        tl_limb_map(pivot, (v3){0, -1, 0}, pivot, (v3){-sign * fmin(slope, most), -1, 0}, 1, 1);
    return tl_affine_product(&swing, &trunk);
}

/* A trouser leg swings out about the middle of the waist, which keeps it off the other leg. */
static struct affine leg_map(const struct clothing *clothing, int side)
{
    struct affine trunk = tl_trunk_map(clothing);
    v3 pivot = {0, clothing->target->figure.girth_heights[GIRTH_WAIST], 0};
    v3 from = v3_sub(affine_point(&trunk, clothing->source.legs[side].joints[LIMB_END]), pivot);
    v3 to = v3_sub(clothing->target->figure.legs[side].joints[LIMB_END], pivot);
    from.z = to.z = 0;
    /* The source's legs are at most as far apart as the middles of the flat panels. */
    v3 hem = affine_point(&trunk, clothing->ankles[side].centre);
    double spread = hem.x * from.y / fmin(hem.y - pivot.y, -1e-3);
    from.x = fabs(spread) < fabs(from.x) ? spread : from.x;
    if (fabs(to.x) <= fabs(from.x) + 0.005 * clothing->target->figure.height)
        return swing_inward(clothing, side, trunk);
    to.y = from.y;
    struct affine swing = tl_limb_map(pivot, from, pivot, to, 1, 1);
    return tl_affine_product(&swing, &trunk);
}

static struct affine map_of_part(const struct clothing *clothing, enum body_part part)
{
    if (part == PART_TRUNK)
        return tl_trunk_map(clothing);
    if (part >= PART_LEG)
        return leg_map(clothing, (int)part - PART_LEG);
    int side = (int)part - PART_ARM;
    const v3 *joints = clothing->source.arms[side].joints;
    bool is_long = v3_distance(clothing->cuffs[side].centre, joints[LIMB_ROOT]) >
                   1.3 * v3_distance(joints[LIMB_MIDDLE], joints[LIMB_ROOT]);
    return tl_arm_map(clothing, side, is_long ? LIMB_END : LIMB_MIDDLE);
}

/* A collar is centred on the neck, which may lean. */
static double neck_depth(const struct figure *figure)
{
    struct figure_section section = tl_section_at(figure, figure->neck + 0.015 * figure->height);
    return (section.front + section.back) / 2;
}

bool tl_is_on_neck(const struct clothing *clothing, size_t panel)
{
    const tulle_garment_panel *meshed = &clothing->meshed->panels[panel];
    v3 centre = tl_centroid_of(&clothing->mesh, meshed->first_triangle, meshed->triangle_count,
                               &(double){0});
    return centre.y > clothing->source.neck && fabs(centre.x) < 0.08 * clothing->source.height;
}

static double neck_girth(const struct figure *figure)
{
    double least = INFINITY;
    for (int i = (int)(FIGURE_SECTIONS * figure->neck / figure->height); i < 0.93 * FIGURE_SECTIONS;
         i++)
        least = fmin(least, figure->sections[i].girth);
    return isfinite(least) ? least : 0;
}

bool tl_is_tight_collar(const struct clothing *clothing, const tulle_buttons_def *row)
{
    size_t panel = row->over->panel;
    const struct panel_placement *placement = &clothing->placements[panel];
    return row->under->panel == panel && placement->curl != 0 && tl_is_on_neck(clothing, panel) &&
           v3_distance(tl_sized_point(placement, flat_at(row->over->point, 0)),
                       tl_sized_point(placement, flat_at(row->under->point, 0))) <
               neck_girth(&clothing->target->figure);
}

v3 tl_sized_point(const struct panel_placement *placement, v3 point)
{
    v3 sized = {point.x * placement->scale[0], point.y * placement->scale[1], point.z};
    v3 offset = v3_sub(sized, placement->flare_origin),
       across = v3_unit((v3){placement->flare.y, -placement->flare.x, 0});
    double growth = fmax(v3_dot(offset, placement->flare), 0);
    return v3_add(sized, v3_scale(across, growth * v3_dot(offset, across)));
}

struct panel_placement tl_open_curl(struct panel_placement placement, double by)
{
    by = copysign(by, placement.curl);
    placement.pose.shift = v3_add(placement.pose.shift, v3_scale(placement.pose.axes[2], by));
    placement.curl = 1 / (1 / placement.curl + by);
    return placement;
}

static struct panel_placement place_panel(const struct panel *panel, const struct affine *map)
{
    struct affine mapped = tl_affine_product(map, &panel->placement), rigid = AFFINE_IDENTITY;
    struct panel_placement placement = {
        .scale = {v3_length(mapped.axes[0]), v3_length(mapped.axes[1])}};
    /* Shear is shared out between the two axes. */
    v3 x = v3_unit(mapped.axes[0]), y = v3_unit(mapped.axes[1]);
    v3 sum = v3_unit(v3_add(x, y)), difference = v3_unit(v3_sub(x, y));
    rigid.axes[0] = v3_unit(v3_add(sum, difference));
    rigid.axes[1] = v3_unit(v3_sub(sum, difference));
    rigid.axes[2] = v3_cross(rigid.axes[0], rigid.axes[1]);
    /* A curled panel is held by the line along which it touches its plane. */
    v3 held = {panel->curl != 0 ? 0 : panel->centre.x, panel->centre.y, 0};
    v3 sized = {held.x * placement.scale[0], held.y * placement.scale[1], 0};
    rigid.shift = v3_sub(affine_point(&mapped, held), affine_direction(&rigid, sized));
    placement.pose = rigid;
    placement.curl = panel->curl / placement.scale[0];
    return placement;
}

bool tl_place_panels(struct pool *pool, struct clothing *clothing, const enum body_part *parts)
{
    const tulle_pattern *pattern = clothing->pattern;
    clothing->placements = TAKE(pool, struct panel_placement, pattern->panel_count);
    for (size_t p = 0; clothing->placements && p < pattern->panel_count; p++) {
        struct affine map =
            map_of_part(clothing, parts[clothing->meshed->panels[p].first_triangle]);
        if (tl_is_on_neck(clothing, p))
            map.shift.z += neck_depth(&clothing->target->figure) -
                           affine_point(&map, (v3){0, 0, neck_depth(&clothing->source)}).z;
        map = tl_affine_product(&map, &clothing->from_file);

        clothing->placements[p] = place_panel(&pattern->panels[p], &map);
    }
    struct bvh body;
    return clothing->placements && tl_bvh_build(pool, &clothing->target->mesh, &body) &&
           (clothing->keeps_size || tl_widen_sleeves(clothing, parts, &body)) &&
           tl_curl_panels(clothing, parts, &body);
}
