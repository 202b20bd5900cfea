/* Brings a mesh from the source figure to the target, by blending maps of space. The trunk's map
 * takes each horizontal section to the matching one. A limb's takes its axis to the target's. */
#include "dressing/clearance.h"
#include "dressing/clothing.h"
#include "mesh/union_find.h"

/* Radians. Where an arm turns by more, the cloth rests in the pose that it was made in. */
static const double least_turn = 0.15;
enum { SMOOTHED_SECTIONS = 3 };

/* x' = widen x, and z' = deepen z + forward. What lies beyond `half_width` moves out by `spread`.
 */
struct section_map {
    double widen, deepen, forward, half_width, spread;
};

struct warp {
    const struct clothing *clothing;
    struct section_map sections[FIGURE_SECTIONS];
    double *arm_shares; /* of each welded vertex, for the arm on its side */
};

static struct section_map match_section(const struct clothing *clothing, double y)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    if (clothing->keeps_size)
        return (struct section_map){1, 1, tl_trunk_map(clothing).shift.z, 1, 0};
    /* Below the hips and above the chest, the sections are those of limbs and neck. */
    double held = clamp_between(y, source->girth_heights[GIRTH_HIP], source->armpit);
    double held_on_target =
        clamp_between(tl_matching_height(clothing, held), target->crotch, target->armpit);
    struct figure_section from = tl_section_at(source, held),
                          to = tl_section_at(target, held_on_target);
    double least = 0.01 * source->height;
    struct section_map map = {fmax(to.half_width, least) / fmax(from.half_width, least),
                              fmax(to.front - to.back, least) / fmax(from.front - from.back, least),
                              0, fmax(tl_section_at(source, y).half_width, least), 0};
    map.forward = (to.front + to.back - map.deepen * (from.front + from.back)) / 2;
    double at_shoulder = smooth_step(source->armpit, source->arms[0].joints[LIMB_ROOT].y, y);
    double shoulder =
        target->arms[0].joints[LIMB_ROOT].z - map.deepen * source->arms[0].joints[LIMB_ROOT].z;
    map.forward += at_shoulder * (shoulder - map.forward);
    if (y < source->crotch)
        map.spread = fmax(tl_section_at(target, tl_matching_height(clothing, y)).half_width -
                              map.widen * map.half_width,
                          0);
    return map;
}

static void add_section(struct section_map *sum, struct section_map other, double weight)
{
    sum->widen += weight * other.widen;
    sum->deepen += weight * other.deepen;
    sum->forward += weight * other.forward;
    sum->half_width += weight * other.half_width;
    sum->spread += weight * other.spread;
}

static void match_sections(struct warp *warp)
{
    double step = warp->clothing->source.height / FIGURE_SECTIONS, reach = SMOOTHED_SECTIONS + 1;
    for (int i = 0; i < FIGURE_SECTIONS; i++)
        for (int k = -SMOOTHED_SECTIONS; k <= SMOOTHED_SECTIONS; k++)
            add_section(&warp->sections[i], match_section(warp->clothing, (i + k) * step),
                        (reach - fabs((double)k)) / (reach * reach));
}

/* Where a leg's axis is at a height. */
static v3 leg_axis_at(const struct figure_limb *leg, double y)
{
    const v3 *ends = leg->joints + (y < leg->joints[LIMB_MIDDLE].y);
    v3 at = v3_between(ends[0], ends[1], (y - ends[0].y) / (ends[1].y - ends[0].y));
    return (v3){at.x, y, at.z};
}

static v3 carry_by_trunk(const struct warp *warp, v3 point)
{
    const struct clothing *clothing = warp->clothing;
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    double at =
        clamp_between(point.y / source->height * FIGURE_SECTIONS, 0, FIGURE_SECTIONS - 1.001);
    struct section_map map = {0};
    add_section(&map, warp->sections[(int)at], 1 - (at - floor(at)));
    add_section(&map, warp->sections[(int)at + 1], at - floor(at));
    v3 moved = {map.widen * point.x + map.spread * tanh(2 * point.x / map.half_width),
                tl_matching_height(clothing, point.y), map.deepen * point.z + map.forward};
    if (!has_legs(clothing))
        return moved;
    int side = point.x < 0;
    double around =
        clothing->keeps_size ? 1 : target->legs[side].radius / source->legs[side].radius;
    v3 on_leg = v3_add(leg_axis_at(&target->legs[side], moved.y),
                       v3_scale(v3_sub(point, leg_axis_at(&source->legs[side], point.y)), around));
    return v3_between(moved, on_leg,
                      smooth_step(0.95 * source->crotch, 0.7 * source->crotch, point.y));
}

static v3 carry_by_arm(const struct clothing *clothing, int side, v3 point, bool is_posed)
{
    const v3 *joints = clothing->source.arms[side].joints;
    struct affine upper = tl_arm_map(clothing, side, LIMB_MIDDLE, is_posed);
    struct affine whole = tl_arm_map(clothing, side, LIMB_END, is_posed);
    v3 elbow = affine_point(&upper, joints[LIMB_MIDDLE]),
       way = v3_sub(joints[LIMB_END], joints[LIMB_MIDDLE]);
    v3 new_way = v3_sub(affine_point(&whole, joints[LIMB_END]), elbow);
    double around = v3_length(affine_direction(
        &upper, v3_unit(v3_cross(v3_sub(joints[LIMB_MIDDLE], joints[LIMB_ROOT]), (v3){0, 0, 1}))));
    struct affine lower = tl_limb_map(joints[LIMB_MIDDLE], way, elbow, new_way,
                                      v3_length(new_way) / v3_length(way), around);
    double past_elbow = v3_dot(v3_sub(point, joints[LIMB_MIDDLE]), way) / v3_dot(way, way);
    return v3_between(affine_point(&upper, point), affine_point(&lower, point),
                      smooth_step(-0.3, 0.3, past_elbow));
}

static double arm_share_at(const struct figure *source, v3 point)
{
    int side = point.x < 0;
    const struct figure_limb *arm = &source->arms[side];
    v3 way = v3_unit(v3_sub(arm->joints[LIMB_MIDDLE], arm->joints[LIMB_ROOT]));
    double along = v3_dot(v3_sub(point, arm->joints[LIMB_ROOT]), way) / arm->radius;
    double nearer =
        (tl_distance_from_trunk(source, point) - tl_distance_from_arm(source, side, point)) /
        arm->radius;
    return smooth_step(-1.2, 1.6, along) * smooth_step(-1, 1, nearer);
}

/* A skirt may flare out to the hands. So only the cloth that is joined to the shoulder, or that
 * lies round the arm, goes with the arm. */
static bool drop_strays(struct pool *pool, const struct warp *warp)
{
    const struct clothing *clothing = warp->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    int *sets = take_sets(pool, mesh->vertex_count);
    bool *is_sleeve = TAKE(pool, bool, mesh->vertex_count);
    if (!sets || !is_sleeve)
        return false;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        int a = clothing->welded[mesh->triangles[i]],
            b = clothing->welded[mesh->triangles[i - i % 3 + (i + 1) % 3]];
        if (warp->arm_shares[a] > 0 && warp->arm_shares[b] > 0)
            join_sets(sets, a, b);
    }
    for (int v = 0; v < mesh->vertex_count; v++) {
        v3 at = v3_at(mesh->positions, v);
        const struct opening *cuff = &clothing->cuffs[at.x < 0];
        if (at.y > clothing->source.armpit || v3_distance(at, cuff->centre) < cuff->length / 5)
            is_sleeve[lowest_in_set(sets, clothing->welded[v])] = true;
    }
    for (int v = 0; v < mesh->vertex_count; v++)
        warp->arm_shares[v] *= is_sleeve[lowest_in_set(sets, v)];
    return true;
}

static bool share_out_arms(struct pool *pool, struct warp *warp)
{
    const struct clothing *clothing = warp->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    warp->arm_shares = TAKE(pool, double, mesh->vertex_count);
    for (int v = 0; warp->arm_shares && hangs_from_shoulders(clothing) && v < mesh->vertex_count;
         v++)
        warp->arm_shares[v] = arm_share_at(&clothing->source, v3_at(mesh->positions, v));
    return warp->arm_shares && drop_strays(pool, warp);
}

static void carry(const struct warp *warp, bool is_posed, double *positions)
{
    const struct clothing *clothing = warp->clothing;
    for (int v = 0; v < clothing->mesh.vertex_count; v++) {
        v3 point = v3_at(clothing->mesh.positions, v), moved = carry_by_trunk(warp, point);
        double share = warp->arm_shares[clothing->welded[v]];
        if (share > 0)
            moved = v3_between(moved, carry_by_arm(clothing, point.x < 0, point, is_posed), share);
        v3_put(positions, v, clothing->is_worn ? point : moved);
    }
}

static bool changes_pose(const struct clothing *clothing)
{
    bool turns = false;
    for (int side = 0; side < SIDES; side++) {
        const v3 *from = clothing->source.arms[side].joints,
                 *to = clothing->target->figure.arms[side].joints;
        turns |= v3_dot(v3_unit(v3_sub(from[LIMB_MIDDLE], from[LIMB_ROOT])),
                        v3_unit(v3_sub(to[LIMB_MIDDLE], to[LIMB_ROOT]))) < cos(least_turn);
    }
    return turns && hangs_from_shoulders(clothing);
}

static bool warp_mesh(struct pool *pool, struct pool *scratch, struct clothing *clothing)
{
    size_t count = (size_t)clothing->mesh.vertex_count;
    struct warp warp = {.clothing = clothing};
    double *start = TAKE(pool, double, 3 * count), *rest = TAKE(pool, double, 3 * count);
    if (!start || !rest || !share_out_arms(scratch, &warp))
        return false;
    match_sections(&warp);
    carry(&warp, true, start);
    carry(&warp, false, rest);
    /* A garment that is sized to the figure is let out wherever it has to be moved clear. */
    for (size_t i = 0; i < 3 * count; i++)
        rest[i] -= start[i];
    if (!clothing->is_worn && !tl_clear_body(clothing->target, &clothing->mesh, start))
        return false;
    for (size_t v = 0; v < count; v++) {
        const struct affine *to_scene = &clothing->target->to_scene;
        v3 resting = clothing->keeps_size ? v3_at(clothing->mesh.positions, v)
                                          : v3_add(v3_at(start, v), v3_at(rest, v));
        v3_put(rest, v, affine_point(to_scene, resting));
        v3_put(start, v, affine_point(to_scene, v3_at(start, v)));
    }
    clothing->start = start;
    clothing->rest =
        !clothing->is_worn && (clothing->keeps_size || changes_pose(clothing)) ? rest : NULL;
    return true;
}

bool tl_warp_mesh(struct pool *pool, struct clothing *clothing)
{
    struct pool scratch = {0};
    bool warped = warp_mesh(pool, &scratch, clothing);
    tl_pool_free(&scratch);
    return warped;
}
