#include "sewing/seam_routing.h"

#include <string.h>

/* Directions are tried every 30° round a stitch, at growing distances. */
enum { HALF_TURN = 6, OUTWARD_TURN = 2 };
static const double first_step = 0.5, least_step = 0.05, step_growth = 1.3;
/* A stitch's longest shift, as a share of its length. One that is nearly shut may still shift by an
 * edge, since it can straddle a ridge. */
static const double furthest_share = 0.7;

bool tl_seam_routes_prepare(struct pool *pool, const struct obstacles *obstacles,
                            const struct garment *garment, struct seam_routes *routes)
{
    *routes = (struct seam_routes){.garment = garment,
                                   .obstacles = obstacles,
                                   .outward = TAKE(pool, v3, garment->loose_count),
                                   .shifts = TAKE(pool, v3, garment->loose_count)};
    if (!routes->outward || !routes->shifts)
        return false;
    for (size_t i = 0; i < 3 * garment->shown.triangle_count; i++) {
        const uint32_t *corners = garment->loose_triangles + (i - i % 3);
        v3 far = v3_between(v3_at(garment->placed, corners[(i + 1) % 3]),
                            v3_at(garment->placed, corners[(i + 2) % 3]), 0.5);
        v3 *outward = &routes->outward[corners[i % 3]];
        *outward = v3_add(*outward, v3_sub(v3_at(garment->placed, corners[i % 3]), far));
    }
    return true;
}

static v3 square_to(v3 way, v3 axis)
{
    axis = v3_unit(axis);
    return v3_unit(v3_sub(way, v3_scale(axis, v3_dot(way, axis))));
}

/* The direction away from both panels, at one stitch. */
static v3 off_the_edges(const struct seam_routes *routes, size_t seam, size_t i)
{
    const struct garment *garment = routes->garment;
    v3 sum = {0, 0, 0};
    for (int side = 0; side < 2; side++) {
        const uint32_t *edge = garment->seam_sides[seam][side];
        v3 along = v3_sub(v3_at(garment->placed, edge[i]),
                          v3_at(garment->placed, edge[i > 0 ? i - 1 : 1]));
        sum = v3_add(sum, square_to(routes->outward[edge[i]], along));
    }
    return sum;
}

static bool is_blocked(const struct seam_routes *routes, const v3 *ends, v3 shift)
{
    return tl_segment_meets(&routes->obstacles->tree, v3_add(ends[0], shift),
                            v3_add(ends[1], shift));
}

static bool is_panel_blocked(const struct seam_routes *routes, const tulle_garment_panel *panel,
                             v3 shift)
{
    const struct garment *garment = routes->garment;
    const uint32_t *corners = garment->loose_triangles + 3 * panel->first_triangle;
    for (size_t i = 0; i < 3 * panel->triangle_count; i++) {
        v3 ends[2] = {v3_at(garment->placed, corners[i]),
                      v3_at(garment->placed, corners[i - i % 3 + (i + 1) % 3])};
        if (is_blocked(routes, ends, shift))
            return true;
    }
    /* A small panel may be shifted until it is wholly inside, as a collar in a head. */
    return v3_length(shift) > 0 && tl_is_enclosed(&routes->obstacles->tree,
                                                  v3_add(v3_at(garment->placed, *corners), shift));
}

v3 tl_clear_panel(const struct seam_routes *routes, const tulle_garment_panel *panel, v3 front,
                  double furthest)
{
    v3 none = {0, 0, 0};
    if (routes->obstacles->mesh.triangle_count == 0 || !is_panel_blocked(routes, panel, none))
        return none;
    double step = first_step * routes->garment->shown.edge_length;
    for (int steps = 1; steps * step < furthest; steps++) {
        for (int side = 1; side >= -1; side -= 2) {
            /* A step further too, since a tip of the body may still poke between the edges. */
            v3 shift = v3_scale(front, side * (steps + 1) * step);
            if (!is_panel_blocked(routes, panel, v3_scale(front, side * steps * step)) &&
                !is_panel_blocked(routes, panel, shift))
                return shift;
        }
    }
    return none;
}

/* The shortest shift that clears a stitch, within `turns` of outward; zero where there is none. */
static v3 clearing_shift(const struct seam_routes *routes, const v3 *ends, v3 outward, int turns)
{
    double edge = routes->garment->shown.edge_length, length = v3_distance(ends[0], ends[1]);
    double nearest = fmax(fmin(first_step * edge, length), least_step * edge);
    double furthest = fmax(furthest_share * length, edge);
    v3 chord = v3_unit(v3_sub(ends[1], ends[0]));
    v3 out = square_to(outward, chord), aside = v3_cross(chord, out);
    for (int step = 0; nearest * pow(step_growth, step) < furthest; step++) {
        double distance = nearest * pow(step_growth, step);
        for (int i = 0; i <= 2 * turns; i++) {
            int turn = i % 2 ? (i + 1) / 2 : -i / 2;
            double angle = turn * M_PI / HALF_TURN;
            v3 way = v3_add(v3_scale(out, cos(angle)), v3_scale(aside, sin(angle)));
            if (!is_blocked(routes, ends, v3_scale(way, distance)))
                return v3_scale(way, distance);
        }
    }
    return (v3){0, 0, 0};
}

/* A seam that is wholly blocked must enclose the obstacle, so it goes outward. One that is partly
 * clear only grazes it, and takes the nearest way. */
static void route_seam(struct seam_routes *routes, size_t seam, const double *loose)
{
    uint32_t *const *sides = routes->garment->seam_sides[seam];
    size_t count = routes->garment->seams[seam].vertex_count;
    int turns = OUTWARD_TURN;
    for (size_t i = 0; i < count && turns == OUTWARD_TURN; i++) {
        v3 ends[2] = {v3_at(loose, sides[0][i]), v3_at(loose, sides[1][i])};
        turns = is_blocked(routes, ends, (v3){0, 0, 0}) ? turns : HALF_TURN;
    }
    for (size_t i = 0; i < count; i++) {
        v3 ends[2] = {v3_at(loose, sides[0][i]), v3_at(loose, sides[1][i])};
        if (is_blocked(routes, ends, (v3){0, 0, 0}))
            routes->shifts[sides[0][i]] = routes->shifts[sides[1][i]] =
                clearing_shift(routes, ends, off_the_edges(routes, seam, i), turns);
    }
}

double tl_route_seams(struct seam_routes *routes, const double *loose)
{
    const struct garment *garment = routes->garment;
    memset(routes->shifts, 0, garment->loose_count * sizeof *routes->shifts);
    for (size_t s = 0; routes->obstacles->mesh.triangle_count > 0 && s < garment->shown.seam_count;
         s++)
        route_seam(routes, s, loose);
    double longest = 0;
    for (size_t v = 0; v < garment->loose_count; v++)
        longest = fmax(longest, v3_length(routes->shifts[v]));
    return longest / garment->shown.edge_length;
}
