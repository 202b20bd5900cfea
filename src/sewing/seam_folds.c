/* A panel that only a folded seam holds, as the fall of a two-piece collar is held by its stand,
 * starts folded over the panel across that seam, wherever it was placed. It is laid as a patch is.
 * Each vertex is measured from the nearest point of the seam: along it, and across it. */
#include "sewing/garment.h"
#include "sewing/pattern.h"

struct turned_panel {
    const struct constructor *constructor;
    size_t panel;
    int seam; /* the pattern's */
};

/* The seam that all of a panel's sewn edges are in, or -1. */
static int only_seam(const struct panel *panel)
{
    int found = -1;
    for (int e = 0; e < panel->all_edge_count; e++) {
        if (panel->seam_of[e] >= 0 && found >= 0 && panel->seam_of[e] != found)
            return -1;
        found = panel->seam_of[e] >= 0 ? panel->seam_of[e] : found;
    }
    return found;
}

/* Of two panels that have no other seam, the smaller turns. */
static bool is_turned(const tulle_pattern *pattern, size_t index, int seam)
{
    const struct panel *panel = &pattern->panels[index];
    if (seam < 0 || pattern->seams[seam].fold == 0 || has_fold(panel))
        return false;
    const tulle_seam_def *def = &pattern->seams[seam];
    int own = def->panels[1] == index;
    const struct panel *other = &pattern->panels[def->panels[!own]];
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < def->sides[side].edge_count; i++)
            if ((def->sides[side].edges[i].panel == index) != (side == own))
                return false;
    double excess = fabs(other->area) - fabs(panel->area);
    return def->sides[!own].edge_count > 1 || only_seam(other) != seam || has_fold(other) ||
           excess > 0 || (excess == 0 && own == 1);
}

/* A point of the seam, on one side of it and on the other. */
struct seam_point {
    uint32_t ends[2][2];
    double share, distance;
};

/* `across` measures from the other panel's side of the seam. */
static struct seam_point nearest_on_seam(const struct turned_panel *turned, uint32_t vertex,
                                         bool across)
{
    const struct garment *garment = turned->constructor->garment;
    struct seam_point nearest = {.distance = INFINITY};
    v3 point = flat_at(garment->flat, vertex);
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        const tulle_garment_seam *seam = &garment->seams[s];
        int own = seam->panels[1] == turned->panel;
        if (seam->panels[own] != turned->panel ||
            seam->panels[own != across] != garment->construction.panel_of[vertex])
            continue;
        const uint32_t *near = garment->seam_sides[s][own != across],
                       *far = garment->seam_sides[s][own == across];
        for (size_t i = 1; i < seam->vertex_count; i++) {
            v3 a = flat_at(garment->flat, near[i - 1]), b = flat_at(garment->flat, near[i]);
            double share = v3_share_along(a, b, point),
                   distance = v3_distance(point, v3_between(a, b, share));
            if (distance < nearest.distance)
                nearest = (struct seam_point){
                    {{near[i - 1], near[i]}, {far[i - 1], far[i]}}, share, distance};
        }
    }
    return nearest;
}

static void lay_vertex(const struct turned_panel *turned, uint32_t vertex,
                       const struct seam_point *at)
{
    const struct garment *garment = turned->constructor->garment;
    struct construction *made = &turned->constructor->garment->construction;
    double fold = turned->constructor->pattern->seams[turned->seam].fold;
    double angle = fmin(fabs(fold), SHARPEST_PLACED_FOLD) * M_PI / 180;
    v3 feet[2], ways[2];
    for (int side = 0; side < 2; side++) {
        v3 a = flat_at(garment->flat, at->ends[side][0]),
           b = flat_at(garment->flat, at->ends[side][1]);
        feet[side] = v3_between(a, b, at->share);
        ways[side] = v3_unit(v3_sub(b, a));
    }
    v3 offset = v3_sub(flat_at(garment->flat, vertex), feet[0]);
    double left = v3_cross(ways[0], offset).z;
    v3 point = v3_add(v3_add(feet[1], v3_scale(ways[1], v3_dot(offset, ways[0]))),
                      v3_scale((v3){-ways[1].y, ways[1].x, 0}, left * cos(angle)));
    struct patch_vertex *laid = &made->patches[made->patch_count++];
    *laid = (struct patch_vertex){
        .vertex = vertex, .side = copysign(1, fold), .rise = fabs(left) * sin(angle)};
    tl_locate_in_panel(garment, made->panel_of[at->ends[1][0]], garment->flat, point, &laid->base);
}

/* From this seam to the nearest other, in the panels across it. */
static double distance_to_seams(const struct turned_panel *turned)
{
    const struct garment *garment = turned->constructor->garment;
    double least = INFINITY;
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        const tulle_garment_seam *seam = &garment->seams[s];
        if (seam->panels[0] == turned->panel || seam->panels[1] == turned->panel)
            continue;
        for (size_t i = 0; i < 2 * seam->vertex_count; i++)
            least =
                fmin(least,
                     nearest_on_seam(turned, garment->seam_sides[s][i % 2][i / 2], true).distance);
    }
    return least;
}

static void turn_panel(const struct turned_panel *turned)
{
    const struct garment *garment = turned->constructor->garment;
    struct construction *made = &turned->constructor->garment->construction;
    struct flap_vertex *flap = made->flaps + made->flap_count;
    size_t count = 0;
    double depth = 0;
    for (uint32_t v = 0; v < garment->loose_count; v++) {
        if (made->panel_of[v] != turned->panel)
            continue;
        struct seam_point at = nearest_on_seam(turned, v, false);
        if (isinf(at.distance))
            return;
        lay_vertex(turned, v, &at);
        depth = fmax(depth, at.distance);
        if (at.distance > 1e-6 * garment->shown.edge_length)
            flap[count++] = (struct flap_vertex){v, {at.ends[0][0], at.ends[0][1]}, at.share, 1};
    }
    double scale = tl_flap_scale(turned->constructor->pattern->seams[turned->seam].fold, depth,
                                 distance_to_seams(turned));
    for (size_t i = 0; i < count; i++)
        flap[i].scale = scale;
    made->flap_count += scale < 1 ? count : 0;
}

void tl_turn_panels(const struct constructor *constructor)
{
    const tulle_pattern *pattern = constructor->pattern;
    for (size_t p = 0; p < pattern->panel_count; p++) {
        const struct turned_panel turned = {constructor, p, only_seam(&pattern->panels[p])};
        if (is_turned(pattern, p, turned.seam))
            turn_panel(&turned);
    }
}
