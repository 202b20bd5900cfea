/* Adjusts the curl of placed panels, so that sewing starts clear of the target and closes each seam
 * on the right side of its arms. */
#include "dressing/clothing.h"
#include "mesh/spatial/nearest.h"

enum { MOST_STEPS = 24 };

/* The cosine of an arm's angle from the vertical, beyond which it hangs before a side seam. */
static const double low_arm = 0.766;
/* Radians: the most that a front or a back is curled to each side. */
static const double most_wrap = 1.45;

/* Of the figure's height: a step by which a panel is opened or lowered. */
static const double search_step = 0.003;

/* A curled panel that is being moved clear of the body. */
struct curled {
    const struct bvh *body;
    const v3 *points; /* for each loose vertex, as sewing starts: folded, but not curled or posed */
    const uint32_t *corners;
    size_t corner_count;
    double step; /* m */
};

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
    return tl_panel_place(&(struct panel){.curl = placement->curl, .placement = placement->pose},
                          tl_sized_point(placement, point));
}

static v3 on_axis(const struct panel_placement *placement, double y)
{
    return placed_point(placement, (v3){0, y, -1 / placement->curl});
}

/* Undoes tl_panel_place. The panel's flat point tells which turn of the curl a vertex is on. */
static v3 *unplace_vertices(struct pool *pool, const struct clothing *clothing)
{
    const struct garment *meshed = clothing->meshed;
    double *local = TAKE(pool, double, 3 * meshed->loose_count);
    v3 *points = TAKE(pool, v3, meshed->loose_count);
    if (!local || !points)
        return NULL;
    for (size_t v = 0; v < meshed->loose_count; v++) {
        const struct panel *panel = &clothing->pattern->panels[meshed->construction.panel_of[v]];
        struct affine back = AFFINE_IDENTITY;
        (void)tl_affine_invert(&panel->placement, &back);
        v3 at = affine_point(&back, v3_at(meshed->placed, v));
        if (panel->curl != 0) {
            double x = at.x * panel->curl, z = at.z * panel->curl + 1,
                   flat = meshed->construction.points[2 * v] * panel->curl;
            at.x = (flat + remainder(atan2(x, z) - flat, 2 * M_PI)) / panel->curl;
            at.z = (hypot(x, z) - 1) / panel->curl;
        }
        v3_put(local, v, at);
    }
    tl_shorten_flaps(meshed, 0, local);
    for (size_t v = 0; v < meshed->loose_count; v++)
        points[v] = v3_at(local, v);
    return points;
}

static bool cuts_body(const struct curled *curled, const struct panel_placement *placement)
{
    for (size_t i = 0; i < curled->corner_count; i++) {
        uint32_t from = curled->corners[i], to = curled->corners[i - i % 3 + (i + 1) % 3];
        if (tl_segment_meets(curled->body, placed_point(placement, curled->points[from]),
                             placed_point(placement, curled->points[to])))
            return true;
    }
    return tl_is_enclosed(curled->body, placed_point(placement, curled->points[*curled->corners]));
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

/* With room to spare, since sewing gives it a slight dome. */
static bool is_clear(const struct curled *curled, const struct panel_placement *placement)
{
    bool clear = true;
    for (int steps = 0; clear && steps < 3; steps++) {
        struct panel_placement tried = tl_open_curl(*placement, -steps * curled->step);
        clear = !cuts_body(curled, &tried);
    }
    return clear;
}

/* Takes the fewest steps. A collar may also be lowered, from under a head that has little neck. */
static void move_clear(const struct curled *curled, bool may_lower,
                       struct panel_placement *placement)
{
    for (int steps = 1; steps < MOST_STEPS; steps++) {
        for (int down = 0; down <= (may_lower ? steps : 0); down++) {
            struct panel_placement tried = tl_open_curl(*placement, (steps - down) * curled->step);
            tried.pose.shift.y -= down * curled->step;
            if (is_clear(curled, &tried)) {
                *placement = tried;
                return;
            }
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

bool tl_curl_panels(struct clothing *clothing, const enum body_part *parts, const struct bvh *body)
{
    const struct figure *figure = &clothing->target->figure;
    struct pool pool = {0};
    const v3 *points = unplace_vertices(&pool, clothing);
    bool has_low_arm = false;
    for (size_t p = 0; points && p < clothing->pattern->panel_count; p++) {
        const struct panel *panel = &clothing->pattern->panels[p];
        const tulle_garment_panel *meshed = &clothing->meshed->panels[p];
        struct panel_placement *placement = &clothing->placements[p];
        if (placement->curl == 0)
            continue;
        const struct curled curled = {body, points,
                                      clothing->mesh.triangles + 3 * meshed->first_triangle,
                                      3 * meshed->triangle_count, search_step * figure->height};
        enum body_part part = parts[meshed->first_triangle];
        const struct figure_limb *arm =
            part >= PART_ARM && part < PART_LEG ? &figure->arms[part - PART_ARM] : NULL;
        if (arm && (is_off_arm(arm, panel, placement) || cuts_body(&curled, placement)))
            centre_on_arm(arm, panel, placement);
        if (cuts_body(&curled, placement))
            move_clear(&curled, tl_is_on_neck(clothing, p), placement);
    }
    for (int side = 0; side < SIDES; side++) {
        const v3 *joints = figure->arms[side].joints;
        has_low_arm |= figure->arms[side].is_free &&
                       v3_unit(v3_sub(joints[LIMB_ROOT], joints[LIMB_MIDDLE])).y > low_arm;
    }
    if (has_low_arm && hangs_from_shoulders(clothing))
        curl_bodice(clothing);
    tl_pool_free(&pool);
    return points != NULL;
}
