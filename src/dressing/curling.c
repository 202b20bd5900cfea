/* Adjusts the curl of placed panels, so that sewing starts clear of the target and closes each seam
 * on the right side of its arms. */
#include "dressing/clothing.h"
#include "mesh/spatial/nearest.h"

enum { GRID = 24, OPENING_STEPS = 24, RAYS = 16 };

/* The cosine of an arm's angle from the vertical, beyond which it hangs before a side seam. */
static const double low_arm = 0.766;
/* Radians: the most that a front or a back is curled to each side. */
static const double most_wrap = 1.45;

/* The least of a cuff's girth over the wrist's. */
static const double cuff_room = 1.15;

static struct box outline_bounds(const struct panel *panel)
{
    struct box box = EMPTY_BOX;
    for (int i = 0; i < panel->edge_count; i++)
        box = box_with(box, v3_bounds(panel->edges[i].points, panel->edges[i].count));
    return box;
}

/* Of a point of the panel before sizing. z is its height above the panel. */
static v3 placed_point(const struct panel_placement *placement, v3 point)
{
    v3 sized = {point.x * placement->scale[0], point.y * placement->scale[1], point.z};
    return tl_panel_place(&(struct panel){.curl = placement->curl, .placement = placement->pose},
                          sized);
}

static v3 on_axis(const struct panel_placement *placement, double y)
{
    return placed_point(placement, (v3){0, y, -1 / placement->curl});
}

static bool cuts_body(const struct bvh *body, const struct panel *panel,
                      const struct panel_placement *placement)
{
    struct box box = outline_bounds(panel);
    v3 step = v3_scale(v3_sub(box.high, box.low), 1.0 / GRID);
    for (int row = 0; row <= GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            v3 from = {box.low.x + column * step.x, box.low.y + row * step.y, 0},
               to = {from.x + step.x, from.y, 0};
            if ((tl_panel_holds(panel, from) || tl_panel_holds(panel, to)) &&
                tl_segment_meets(body, placed_point(placement, from), placed_point(placement, to)))
                return true;
        }
    }
    return false;
}

static v3 nearest_on_arm(const struct figure_limb *arm, v3 point)
{
    const v3 *joints = arm->joints;
    v3 fingertips = v3_between(joints[LIMB_MIDDLE], joints[LIMB_END], 1.8);
    v3 upper = v3_between(joints[LIMB_ROOT], joints[LIMB_MIDDLE],
                          v3_share_along(joints[LIMB_ROOT], joints[LIMB_MIDDLE], point));
    v3 lower = v3_between(joints[LIMB_MIDDLE], fingertips,
                          v3_share_along(joints[LIMB_MIDDLE], fingertips, point));
    return v3_distance(upper, point) < v3_distance(lower, point) ? upper : lower;
}

/* Lays the curl's axis through the arm's, at a sixth from each end, which suits a bent arm. */
static void centre_on_arm(const struct figure_limb *arm, const struct panel *panel,
                          struct panel_placement *placement)
{
    struct box box = outline_bounds(panel);
    v3 from[2], to[2];
    for (int end = 0; end < 2; end++) {
        from[end] =
            on_axis(placement, v3_between(box.low, box.high, end == 0 ? 1.0 / 6 : 5.0 / 6).y);
        to[end] = nearest_on_arm(arm, from[end]);
    }
    v3 way = v3_sub(from[1], from[0]), new_way = v3_sub(to[1], to[0]);
    struct affine map =
        tl_limb_map(from[0], way, to[0], v3_dot(way, new_way) > 0 ? new_way : way, 1, 1);
    placement->pose = tl_affine_product(&map, &placement->pose);
}

/* The body's girth round a curl's axis. */
static double girth_within(const struct bvh *body, const struct panel_placement *placement,
                           double y)
{
    const v3 *axes = placement->pose.axes;
    v3 centre = on_axis(placement, y), before = centre;
    double reach = 2 / fabs(placement->curl), girth = 0;
    for (int i = 0; i <= RAYS; i++) {
        double angle = 2 * M_PI * i / RAYS;
        v3 way = v3_add(v3_scale(axes[0], cos(angle)), v3_scale(axes[2], sin(angle)));
        struct mesh_point hit =
            tl_first_hit(body, centre, way, &(struct nearest_limits){.distance = reach});
        v3 point = v3_add(centre, v3_scale(way, hit.triangle >= 0 ? hit.distance : 0));
        girth += i > 0 ? v3_distance(before, point) : 0;
        before = point;
    }
    return girth;
}

/* A band that is sewn into a ring on the forearm's lower half. */
static bool is_cuff(const tulle_pattern *pattern, size_t index, const struct figure_limb *arm,
                    const struct panel_placement *placement)
{
    const struct panel *panel = &pattern->panels[index];
    struct box box = outline_bounds(panel);
    v3 middle = on_axis(placement, panel->centre.y);
    bool is_ring = false;
    for (size_t s = 0; s < pattern->seam_count; s++)
        is_ring |= pattern->seams[s].panels[0] == index && pattern->seams[s].panels[1] == index;
    for (size_t b = 0; b < pattern->buttons_count; b++)
        is_ring |= pattern->buttons[b].over[0].panel == index &&
                   pattern->buttons[b].under[0].panel == index;
    return is_ring && box.high.x - box.low.x > 2 * (box.high.y - box.low.y) &&
           v3_distance(middle, arm->joints[LIMB_END]) <
               v3_distance(middle, arm->joints[LIMB_MIDDLE]);
}

/* About the same axis. */
static struct panel_placement opened(struct panel_placement placement, double by)
{
    by = copysign(by, placement.curl);
    placement.pose.shift = v3_add(placement.pose.shift, v3_scale(placement.pose.axes[2], by));
    placement.curl = 1 / (1 / placement.curl + by);
    return placement;
}

/* A sleeve is sized with its armhole, which says nothing of the wrist. */
static void widen_cuff(const struct bvh *body, const struct panel *panel,
                       struct panel_placement *placement)
{
    struct box box = outline_bounds(panel);
    double girth =
        fmax(girth_within(body, placement, box.low.y), girth_within(body, placement, box.high.y));
    double growth = fmax(1, cuff_room * girth / ((box.high.x - box.low.x) * placement->scale[0]));
    placement->scale[0] *= growth;
    *placement = opened(*placement, (growth - 1) / fabs(placement->curl));
}

/* It must be clear with room to spare, since sewing gives it a slight dome. */
static void open_until_clear(const struct bvh *body, const struct panel *panel, double step,
                             struct panel_placement *placement)
{
    for (int steps = 0, clear = 0; steps < OPENING_STEPS; steps++) {
        struct panel_placement tried = opened(*placement, steps * step);
        clear = cuts_body(body, panel, &tried) ? 0 : clear + 1;
        if (clear == 3) {
            *placement = tried;
            return;
        }
    }
}

static bool is_off_arm(const struct figure_limb *arm, const struct panel *panel,
                       const struct panel_placement *placement)
{
    v3 middle = on_axis(placement, panel->centre.y);
    return v3_distance(middle, nearest_on_arm(arm, middle)) > 0.5 / fabs(placement->curl);
}

/* A flat front or back that reaches above the armpit, and has its x = 0 on the figure's middle. */
static bool is_bodice(const struct figure *figure, const struct panel *panel,
                      const struct panel_placement *placement)
{
    const struct affine *pose = &placement->pose;
    struct box box = outline_bounds(panel);
    return placement->curl == 0 && fabs(pose->axes[2].z) > 0.95 && fabs(pose->axes[1].y) > 0.95 &&
           fabs(pose->shift.x) < 0.03 * figure->height &&
           fmax(placed_point(placement, box.low).y, placed_point(placement, box.high).y) >
               figure->armpit;
}

/* Flat panels are wider than the trunk, so their sides would close outside a low arm. Curled, they
 * end at the armpit. Their sides stay as far from the figure as they were. */
static void curl_bodice(struct clothing *clothing)
{
    const struct figure *figure = &clothing->target->figure;
    const tulle_pattern *pattern = clothing->pattern;
    double reach = 0,
           wanted = tl_section_at(figure, figure->armpit).half_width + 0.01 * figure->height,
           wrap = 0;
    for (size_t p = 0; p < pattern->panel_count; p++) {
        struct box box = outline_bounds(&pattern->panels[p]);
        if (is_bodice(figure, &pattern->panels[p], &clothing->placements[p]))
            reach = fmax(reach, fmax(box.high.x, -box.low.x) * clothing->placements[p].scale[0]);
    }
    while (wrap < most_wrap && reach * (wrap > 0 ? sin(wrap) / wrap : 1) > wanted)
        wrap += 0.05;
    for (size_t p = 0; wrap > 0 && p < pattern->panel_count; p++) {
        struct panel_placement *placement = &clothing->placements[p];
        if (!is_bodice(figure, &pattern->panels[p], placement))
            continue;
        double outward = copysign(1, placement->pose.shift.z);
        placement->curl = copysign(wrap / reach, outward * placement->pose.axes[2].z);
        placement->pose.shift.z += outward * (1 - cos(wrap)) * reach / wrap;
    }
}

bool tl_curl_panels(struct clothing *clothing, const enum body_part *parts)
{
    const struct figure *figure = &clothing->target->figure;
    struct pool pool = {0};
    struct bvh body;
    bool built = tl_bvh_build(&pool, &clothing->target->mesh, &body), has_low_arm = false;
    for (size_t p = 0; built && p < clothing->pattern->panel_count; p++) {
        const struct panel *panel = &clothing->pattern->panels[p];
        struct panel_placement *placement = &clothing->placements[p];
        if (placement->curl == 0 || clothing->meshed->panels[p].triangle_count == 0)
            continue;
        enum body_part part = parts[clothing->meshed->panels[p].first_triangle];
        const struct figure_limb *arm =
            part >= PART_ARM && part < PART_LEG ? &figure->arms[part - PART_ARM] : NULL;
        if (arm && (is_off_arm(arm, panel, placement) || cuts_body(&body, panel, placement)))
            centre_on_arm(arm, panel, placement);
        if (arm && !clothing->keeps_size && is_cuff(clothing->pattern, p, arm, placement))
            widen_cuff(&body, panel, placement);
        if (cuts_body(&body, panel, placement))
            open_until_clear(&body, panel, 0.003 * figure->height, placement);
    }
    for (int side = 0; side < SIDES; side++) {
        const v3 *joints = figure->arms[side].joints;
        has_low_arm |= figure->arms[side].is_free &&
                       v3_unit(v3_sub(joints[LIMB_ROOT], joints[LIMB_MIDDLE])).y > low_arm;
    }
    if (has_low_arm && hangs_from_shoulders(clothing))
        curl_bodice(clothing);
    tl_pool_free(&pool);
    return built;
}
