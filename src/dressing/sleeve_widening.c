/* Widens a pattern's sleeves where a forearm needs more room. A sleeve is sized with its armhole,
 * which says nothing of the wrist. So its width grows linearly from the armhole, by the least slope
 * that leaves room at each section. A *level* is a distance from the shoulder toward the wrist. */
#include "dressing/clothing.h"
#include "mesh/spatial/nearest.h"

enum { RAYS = 16, SECTIONS = 24 };

/* The least of a sleeve's girth over the forearm's, and the most that its end is widened by. */
static const double least_room = 1.15, most_growth = 2.5;

struct sleeve {
    struct clothing *clothing;
    const enum body_part *parts;
    enum body_part part;
    const struct figure_limb *arm;
    v3 way;         /* from the shoulder to the wrist; a unit vector */
    double *levels; /* for each welded vertex of the sleeve */
    double armhole, end;
};

static double level_of(const struct sleeve *sleeve, v3 point)
{
    return v3_dot(v3_sub(point, sleeve->arm->joints[LIMB_ROOT]), sleeve->way);
}

/* How the level rises in a panel's plane. It does not change round a curl. */
static v3 level_gradient(const struct sleeve *sleeve, const struct panel_placement *placement)
{
    const v3 *axes = placement->pose.axes;
    return (v3){placement->curl != 0 ? 0 : v3_dot(axes[0], sleeve->way),
                v3_dot(axes[1], sleeve->way), 0};
}

static double level_in_panel(const struct sleeve *sleeve, const struct panel_placement *placement,
                             v3 sized)
{
    v3 origin = {0, 0, placement->curl != 0 ? -1 / placement->curl : 0};
    return level_of(sleeve, affine_point(&placement->pose, origin)) +
           v3_dot(sized, level_gradient(sleeve, placement));
}

static v3 sized_vertex(const struct clothing *clothing, uint32_t vertex)
{
    const struct construction *made = &clothing->meshed->construction;
    return tl_sized_point(&clothing->placements[made->panel_of[vertex]],
                          flat_at(made->points, vertex));
}

/* The two sides of a seam are placed apart, and take their mean level. */
static bool find_levels(struct pool *pool, struct sleeve *sleeve)
{
    const struct clothing *clothing = sleeve->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    int *counts = TAKE(pool, int, mesh->vertex_count);
    sleeve->levels = TAKE(pool, double, mesh->vertex_count);
    if (!counts || !sleeve->levels)
        return false;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t v = mesh->triangles[i], panel = clothing->meshed->construction.panel_of[v];
        if (sleeve->parts[i / 3] != sleeve->part)
            continue;
        double level =
            level_in_panel(sleeve, &clothing->placements[panel], sized_vertex(clothing, v));
        double *mean = &sleeve->levels[clothing->welded[v]];
        *mean += (level - *mean) / ++counts[clothing->welded[v]];
    }
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        double *furthest = sleeve->parts[i / 3] == sleeve->part ? &sleeve->end : &sleeve->armhole;
        *furthest = fmax(*furthest, sleeve->levels[clothing->welded[mesh->triangles[i]]]);
    }
    return true;
}

static bool is_buttoned_to_itself(const tulle_pattern *pattern, uint32_t panel)
{
    bool found = false;
    for (size_t b = 0; b < pattern->buttons_count; b++)
        found |= pattern->buttons[b].over[0].panel == panel &&
                 pattern->buttons[b].under[0].panel == panel;
    return found;
}

/* 0 where the section is no ring, as at a slit or a slanted hem. A ring meets each edge twice. */
static double sleeve_girth(const struct sleeve *sleeve, double level)
{
    const struct clothing *clothing = sleeve->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    double girth = 0;
    uint64_t unpaired = 0;
    bool is_buttoned = false;
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles + 3 * (size_t)t;
        v3 ends[2];
        int count = 0;
        for (int k = 0; k < 3 && sleeve->parts[t] == sleeve->part; k++) {
            int a = clothing->welded[corners[k]], b = clothing->welded[corners[(k + 1) % 3]];
            double from = sleeve->levels[a], to = sleeve->levels[b];
            if ((from < level) == (to < level) || count == 2)
                continue;
            unpaired ^= (uint64_t)(a < b ? a : b) << 32 | (uint64_t)(a < b ? b : a);
            ends[count++] = v3_between(sized_vertex(clothing, corners[k]),
                                       sized_vertex(clothing, corners[(k + 1) % 3]),
                                       (level - from) / (to - from));
        }
        if (count < 2)
            continue;
        girth += v3_distance(ends[0], ends[1]);
        is_buttoned |= is_buttoned_to_itself(clothing->pattern,
                                             clothing->meshed->construction.panel_of[corners[0]]);
    }
    return unpaired == 0 || is_buttoned ? girth : 0;
}

/* `share` runs from the elbow to the wrist. */
static double forearm_girth(const struct bvh *body, const struct figure_limb *arm, double share)
{
    v3 centre = v3_between(arm->joints[LIMB_MIDDLE], arm->joints[LIMB_END], share), before = centre;
    v3 axis = v3_unit(v3_sub(arm->joints[LIMB_END], arm->joints[LIMB_MIDDLE]));
    v3 across = v3_unit(v3_cross(axis, (v3){0, 0, 1})), forward = v3_cross(across, axis);
    double girth = 0;
    for (int i = 0; i <= RAYS; i++) {
        double angle = 2 * M_PI * i / RAYS;
        v3 way = v3_add(v3_scale(across, cos(angle)), v3_scale(forward, sin(angle)));
        struct mesh_point hit =
            tl_first_hit(body, centre, way, &(struct nearest_limits){.distance = 3 * arm->radius});
        v3 point = v3_add(centre, v3_scale(way, hit.triangle >= 0 ? hit.distance : 0));
        girth += i > 0 ? v3_distance(before, point) : 0;
        before = point;
    }
    return girth;
}

/* 1/m */
static double needed_slope(const struct bvh *body, const struct sleeve *sleeve)
{
    double elbow = level_of(sleeve, sleeve->arm->joints[LIMB_MIDDLE]),
           wrist = level_of(sleeve, sleeve->arm->joints[LIMB_END]), slope = 0;
    double first = fmax(elbow, (sleeve->armhole + sleeve->end) / 2);
    for (int i = 0; i < SECTIONS && sleeve->end > first; i++) {
        double level = first + (sleeve->end - first) * (i + 0.5) / SECTIONS;
        double girth = sleeve_girth(sleeve, level),
               wanted = least_room * forearm_girth(body, sleeve->arm,
                                                   fmin((level - elbow) / (wrist - elbow), 1));
        if (girth > 0)
            slope = fmax(slope, (wanted / girth - 1) / (level - sleeve->armhole));
    }
    return slope > 0 ? fmin(slope, (most_growth - 1) / (sleeve->end - sleeve->armhole)) : 0;
}

static double half_width(const struct panel *panel, const struct panel_placement *placement)
{
    double widest = 0;
    for (int e = 0; e < panel->edge_count; e++)
        widest = fmax(widest, fabs(tl_sized_point(placement, panel->edges[e].points[0]).x));
    return widest;
}

static void widen_panel(const struct sleeve *sleeve, const struct panel *panel, double slope,
                        struct panel_placement *placement)
{
    v3 gradient = level_gradient(sleeve, placement),
       middle = tl_sized_point(placement, panel->centre);
    if (v3_length(gradient) < 0.5)
        return;
    middle.x = placement->curl != 0 ? 0 : middle.x;
    double before = half_width(panel, placement),
           past = level_in_panel(sleeve, placement, middle) - sleeve->armhole;
    placement->flare_origin = v3_sub(middle, v3_scale(gradient, past / v3_dot(gradient, gradient)));
    placement->flare = v3_scale(gradient, slope);
    if (placement->curl != 0)
        *placement = tl_open_curl(*placement, (half_width(panel, placement) / before - 1) /
                                                  fabs(placement->curl));
}

bool tl_widen_sleeves(struct clothing *clothing, const enum body_part *parts,
                      const struct bvh *body)
{
    struct pool pool = {0};
    bool found = true;
    for (int side = 0; found && side < SIDES; side++) {
        const struct figure_limb *arm = &clothing->target->figure.arms[side];
        struct sleeve sleeve = {.clothing = clothing,
                                .parts = parts,
                                .part = PART_ARM + side,
                                .arm = arm,
                                .way =
                                    v3_unit(v3_sub(arm->joints[LIMB_END], arm->joints[LIMB_ROOT]))};
        found = find_levels(&pool, &sleeve);
        double slope = found ? needed_slope(body, &sleeve) : 0;
        for (size_t p = 0; slope > 0 && p < clothing->pattern->panel_count; p++)
            if (parts[clothing->meshed->panels[p].first_triangle] == sleeve.part)
                widen_panel(&sleeve, &clothing->pattern->panels[p], slope,
                            &clothing->placements[p]);
    }
    tl_pool_free(&pool);
    return found;
}
