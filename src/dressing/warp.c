/* Brings a mesh from the source figure to the target, by blending maps of space. The trunk's map
 * takes each horizontal section to the matching one. A limb's takes its axis to the target's.
 * The arms are sized in the source's pose, and then swung to the target's in small steps. */
#include "dressing/clearance.h"
#include "dressing/clothing.h"
#include "mesh/union_find.h"

#include <string.h>

/* Radians. Where an arm turns by more, the cloth rests in the pose that it was made in. */
static const double least_turn = 0.15;
enum { SMOOTHED_SECTIONS = 3, SWING_STEPS = 24 };

/* x' = widen x, and z' = deepen z + forward. What lies beyond `half_width` moves out by `spread`.
 */
struct section_map {
    double widen, deepen, forward, half_width, spread;
};

/* An arm of the target, and the turn about its shoulder from the source's pose. */
struct swing {
    struct affine upper, lower; /* from the source's arm to the target's */
    v3 shoulder, axis;
    double angle; /* radians */
};

struct warp {
    struct swing swings[SIDES];
    const struct clothing *clothing;
    struct section_map sections[FIGURE_SECTIONS];
    /* For each welded vertex: how far it lies past the shoulder, along the cloth from the cuff on
     * its side, in radii of the arm. A skirt may flare out to the hands, but is far from them so.
     */
    double *past_shoulder;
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
    double least = 0.01 * source->height, least_on_target = 0.01 * target->height;
    struct section_map map = {fmax(to.half_width, least_on_target) / fmax(from.half_width, least),
                              fmax(to.front - to.back, least_on_target) /
                                  fmax(from.front - from.back, least),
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

static struct swing match_arm(const struct clothing *clothing, int side)
{
    const v3 *joints = clothing->source.arms[side].joints;
    struct affine whole = tl_arm_map(clothing, side, LIMB_END);
    struct swing swing = {.upper = tl_arm_map(clothing, side, LIMB_MIDDLE)};
    v3 from = v3_unit(v3_sub(joints[LIMB_MIDDLE], joints[LIMB_ROOT])),
       to = v3_unit(affine_direction(&swing.upper, from));
    v3 elbow = affine_point(&swing.upper, joints[LIMB_MIDDLE]),
       way = v3_sub(joints[LIMB_END], joints[LIMB_MIDDLE]);
    v3 new_way = v3_sub(affine_point(&whole, joints[LIMB_END]), elbow);
    double around =
        v3_length(affine_direction(&swing.upper, v3_unit(v3_cross(from, (v3){0, 0, 1}))));
    swing.lower = tl_limb_map(joints[LIMB_MIDDLE], way, elbow, new_way,
                              v3_length(new_way) / v3_length(way), around);
    swing.shoulder = affine_point(&swing.upper, joints[LIMB_ROOT]);
    swing.axis = v3_unit(v3_cross(from, to));
    swing.angle = atan2(v3_length(v3_cross(from, to)), v3_dot(from, to));
    return swing;
}

/* By a share of the angle, with Rodrigues' formula. */
static v3 swung(const struct swing *swing, v3 point, double share)
{
    v3 across = v3_cross(swing->axis, v3_sub(point, swing->shoulder));
    double angle = share * swing->angle;
    return v3_add(point, v3_add(v3_scale(across, sin(angle)),
                                v3_scale(v3_cross(swing->axis, across), 1 - cos(angle))));
}

/* To the target's arm, in the source's pose. */
static v3 carry_by_arm(const struct warp *warp, int side, v3 point)
{
    const struct swing *swing = &warp->swings[side];
    const v3 *joints = warp->clothing->source.arms[side].joints;
    v3 way = v3_sub(joints[LIMB_END], joints[LIMB_MIDDLE]);
    double past_elbow = v3_dot(v3_sub(point, joints[LIMB_MIDDLE]), way) / v3_dot(way, way);
    return swung(swing,
                 v3_between(affine_point(&swing->upper, point), affine_point(&swing->lower, point),
                            smooth_step(-0.3, 0.3, past_elbow)),
                 -1);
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

/* A piece without a cuff, such as a button or a loose panel, goes by its place alone, unless it
 * lies wholly below the armpits and reaches the trunk. */
static bool free_loose_pieces(struct pool *pool, const struct warp *warp)
{
    const struct clothing *clothing = warp->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    int *sets = take_sets(pool, mesh->vertex_count);
    struct {
        bool has_cuff, is_high, is_on_trunk;
    } *pieces = tl_pool_take(pool, (size_t)mesh->vertex_count, sizeof *pieces);
    if (!sets || !pieces)
        return false;
    join_triangles(mesh->triangles, (size_t)mesh->triangle_count, sets);
    for (int v = 0; v < mesh->vertex_count; v++)
        join_sets(sets, v, clothing->welded[v]);
    for (int v = 0; v < mesh->vertex_count; v++) {
        int piece = lowest_in_set(sets, v);
        pieces[piece].has_cuff |= isfinite(warp->past_shoulder[v]) != 0;
        pieces[piece].is_high |= v3_at(mesh->positions, v).y > clothing->source.armpit;
        pieces[piece].is_on_trunk |=
            arm_share_at(&clothing->source, v3_at(mesh->positions, v)) == 0;
    }
    for (int v = 0; v < mesh->vertex_count; v++) {
        int piece = lowest_in_set(sets, v);
        if (!pieces[piece].has_cuff && (pieces[piece].is_high || !pieces[piece].is_on_trunk))
            warp->past_shoulder[v] = 0;
    }
    return true;
}

static bool trace_sleeves(struct pool *pool, struct warp *warp)
{
    const struct clothing *clothing = warp->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    double *distances = warp->past_shoulder = tl_distances_from_cuffs(pool, clothing);
    if (!distances)
        return false;
    for (int v = 0; v < mesh->vertex_count; v++) {
        int side = v3_at(mesh->positions, v).x < 0;
        const struct figure_limb *arm = &clothing->source.arms[side];
        /* Paths along edges and over folds are longer than the arm. */
        distances[v] = (distances[v] -
                        1.15 * v3_distance(clothing->cuffs[side].centre, arm->joints[LIMB_ROOT])) /
                       arm->radius;
    }
    return free_loose_pieces(pool, warp);
}

/* How far a vertex follows the arm, as the garment was made. */
static double sleeve_share(const struct warp *warp, int v)
{
    const struct clothing *clothing = warp->clothing;
    double past = warp->past_shoulder[clothing->welded[v]];
    double by_place = arm_share_at(&clothing->source, v3_at(clothing->mesh.positions, v));
    /* A sleeve's lower part goes with the arm, however close it hangs to the trunk. */
    return fmax(smooth_step(2, -0.5, past) * by_place, smooth_step(-3, -5.5, past));
}

static void size_cloth(const struct warp *warp, double *positions)
{
    const struct clothing *clothing = warp->clothing;
    for (int v = 0; v < clothing->mesh.vertex_count; v++) {
        v3 point = v3_at(clothing->mesh.positions, v), moved = carry_by_trunk(warp, point);
        double share = sleeve_share(warp, v);
        if (share > 0)
            moved = v3_between(moved, carry_by_arm(warp, point.x < 0, point), share);
        v3_put(positions, v, clothing->is_worn ? point : moved);
    }
}

/* An arm that is lowered closes the armpit. So each step takes its shares anew from where the arm
 * then is, which makes a flow of space: cloth is pressed together, but passes through nothing. An
 * arm that is raised takes its own cloth along. */
static void swing_arm(const struct warp *warp, int side, double *positions)
{
    const struct clothing *clothing = warp->clothing;
    const struct swing *swing = &warp->swings[side];
    const v3 *joints = clothing->target->figure.arms[side].joints;
    struct figure posed = clothing->target->figure;
    bool is_lowered = sign_of_side(side) * swing->axis.z < 0;
    for (int step = 0; step < SWING_STEPS; step++) {
        for (int k = 0; k < LIMB_JOINTS; k++)
            posed.arms[side].joints[k] = swung(swing, joints[k], (step + 0.5) / SWING_STEPS - 1);
        for (int v = 0; v < clothing->mesh.vertex_count; v++) {
            v3 at = v3_at(positions, v);
            double near = smooth_step(8, 4, warp->past_shoulder[clothing->welded[v]]);
            if (near == 0 || (v3_at(clothing->mesh.positions, v).x < 0) != side)
                continue;
            double share = is_lowered ? near * arm_share_at(&posed, at) : sleeve_share(warp, v);
            v3_put(positions, v, swung(swing, at, share / SWING_STEPS));
        }
    }
}

static bool warp_mesh(struct pool *pool, struct pool *scratch, struct clothing *clothing)
{
    size_t count = (size_t)clothing->mesh.vertex_count;
    struct warp warp = {.clothing = clothing};
    double *start = TAKE(pool, double, 3 * count), *rest = TAKE(pool, double, 3 * count);
    if (!start || !rest || !trace_sleeves(scratch, &warp))
        return false;
    match_sections(&warp);
    for (int side = 0; side < SIDES; side++)
        warp.swings[side] = match_arm(clothing, side);
    size_cloth(&warp, rest);
    memcpy(start, rest, 3 * count * sizeof *start);
    bool changes_pose = false;
    for (int side = 0; side < SIDES && !clothing->is_worn; side++) {
        swing_arm(&warp, side, start);
        changes_pose |= warp.swings[side].angle > least_turn && clothing->cuffs[side].length > 0;
    }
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
    clothing->rest = !clothing->is_worn && (clothing->keeps_size || changes_pose) ? rest : NULL;
    return true;
}

bool tl_warp_mesh(struct pool *pool, struct clothing *clothing)
{
    struct pool scratch = {0};
    bool warped = warp_mesh(pool, &scratch, clothing);
    tl_pool_free(&scratch);
    return warped;
}
