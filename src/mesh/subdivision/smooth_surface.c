/* Loop's subdivision (Loop 1987), with cubic B-splines along borders. Its limit surface lies inside
 * the mesh's curves, which would sink a cloth into what it rests on. So each control point is first
 * moved against that, c = 2 x − limit(x), which cancels the shrinking to second order. Only the
 * displacement along the normal is kept, so that textures do not slide. */
#include "mesh/subdivision/smooth_surface.h"

#include "mesh/tets/boundary.h"

#include <string.h>

/* Cosines. At rest, a border that turns by over 40° has a corner, and a fold of over 75° is a
 * crease. */
static const double corner_cosine = 0.77, crease_cosine = 0.26;
/* Smoothing fades out where a face turns from its vertex's normal by 50° to 75°. */
static const double smooth_cosine = 0.64, folded_cosine = 0.26;

/* A vertex's neighbours: all of them, and those along a border. */
struct ring {
    v3 sum, border_sum;
    int count, border_count;
};

static v3 area_normal(const struct level *level, const double *points, int triangle)
{
    return face_normal(points, level->corners + 3 * (size_t)triangle);
}

static void gather_rings(const struct level *level, const double *points, struct ring *rings)
{
    memset(rings, 0, (size_t)level->vertex_count * sizeof *rings);
    for (int side = 0; side < 3 * level->triangle_count; side++) {
        const uint32_t ends[] = {level->corners[side], level->corners[next_side(side)]};
        rings[ends[0]].sum = v3_add(rings[ends[0]].sum, v3_at(points, ends[1]));
        rings[ends[0]].count++;
        for (int end = 0; level->twins[side] < 0 && end < 2; end++) {
            struct ring *ring = &rings[ends[end]];
            ring->border_sum = v3_add(ring->border_sum, v3_at(points, ends[1 - end]));
            ring->border_count++;
        }
    }
}

/* How far a vertex moves toward its neighbours: in one step, or in the limit. */
static v3 pull(const struct smooth_surface *surface, int vertex, bool to_limit)
{
    const struct ring *ring = &surface->rings[vertex];
    v3 point = v3_at(surface->controls, vertex);
    if (surface->is_corner[vertex])
        return (v3){0, 0, 0};
    if (ring->border_count > 0)
        return v3_scale(v3_sub(v3_scale(ring->border_sum, 1.0 / ring->border_count), point),
                        to_limit ? 1.0 / 3 : 0.25);
    double root = 0.375 + 0.25 * (ring->count == 6 ? 0.5 : cos(2 * M_PI / ring->count));
    double share = 0.625 - root * root;
    return v3_scale(v3_sub(v3_scale(ring->sum, 1.0 / ring->count), point),
                    to_limit ? share / (share + 0.375) : share);
}

static void move_vertices(const struct smooth_surface *surface, const struct level *level,
                          bool to_limit, double sign)
{
    gather_rings(level, surface->controls, surface->rings);
    for (int v = 0; v < level->vertex_count; v++)
        v3_put(surface->controls, v,
               v3_add(v3_at(surface->controls, v), v3_scale(pull(surface, v, to_limit), sign)));
}

static void add_middles(const struct level *level, double *points)
{
    for (int side = 0; side < 3 * level->triangle_count; side++) {
        int twin = level->twins[side];
        if (twin > side)
            continue;
        v3 ends = v3_add(v3_at(points, level->corners[side]),
                         v3_at(points, level->corners[next_side(side)]));
        v3 wings = twin < 0 ? ends
                            : v3_add(v3_at(points, level->corners[next_side(next_side(side))]),
                                     v3_at(points, level->corners[next_side(next_side(twin))]));
        v3_put(points, level->middles[side], v3_add(v3_scale(ends, 0.375), v3_scale(wings, 0.125)));
    }
}

static void place_first_level(const struct smooth_surface *surface, const double *positions)
{
    const struct subdivision *subdivision = &surface->subdivision;
    for (int v = 0; v < subdivision->levels->vertex_count; v++) {
        v3_put(surface->bases, v, v3_at(positions, subdivision->user_vertex[v]));
        v3_put(surface->controls, v, v3_at(surface->bases, v));
    }
}

void tl_level_normals(const struct level *level, const double *points, double *normals)
{
    memset(normals, 0, 3 * (size_t)level->vertex_count * sizeof *normals);
    for (int side = 0; side < 3 * level->triangle_count; side++) {
        uint32_t v = level->corners[side];
        v3 one = v3_sub(v3_at(points, level->corners[next_side(side)]), v3_at(points, v));
        v3 two =
            v3_sub(v3_at(points, level->corners[next_side(next_side(side))]), v3_at(points, v));
        v3 normal = v3_cross(one, two);
        double angle = atan2(v3_length(normal), v3_dot(one, two));
        v3_put(normals, v, v3_add(v3_at(normals, v), v3_scale(v3_unit(normal), angle)));
    }
    for (int v = 0; v < level->vertex_count; v++)
        v3_put(normals, v, v3_unit(v3_at(normals, v)));
}

static void find_normals(const struct smooth_surface *surface)
{
    const struct level *level = surface->subdivision.levels;
    const double *points = surface->bases;
    tl_level_normals(level, points, surface->normals);
    for (int v = 0; v < level->vertex_count; v++)
        surface->shares[v] = !surface->is_sharp[v];
    for (int side = 0; side < 3 * level->triangle_count; side++) {
        uint32_t v = level->corners[side];
        double cosine =
            v3_dot(v3_at(surface->normals, v), v3_unit(area_normal(level, points, side / 3)));
        surface->shares[v] = fmin(surface->shares[v], fmax(0, (cosine - folded_cosine) /
                                                                  (smooth_cosine - folded_cosine)));
    }
}

void tl_smooth_surface_shape(const struct smooth_surface *surface, const double *positions)
{
    const struct subdivision *subdivision = &surface->subdivision;
    place_first_level(surface, positions);
    find_normals(surface);
    tl_interpolate(subdivision, 3, surface->bases);
    tl_interpolate(subdivision, 3, surface->normals);
    tl_interpolate(subdivision, 1, surface->shares);
    if (subdivision->depth == 0)
        return;
    move_vertices(surface, subdivision->levels, true, -1);
    for (int i = 0; i < subdivision->depth; i++) {
        add_middles(&subdivision->levels[i], surface->controls);
        move_vertices(surface, &subdivision->levels[i], false, 1);
    }
    move_vertices(surface, finest_level(subdivision), true, 1);
    for (int v = 0; v < finest_level(subdivision)->vertex_count; v++) {
        v3 normal = v3_unit(v3_at(surface->normals, v));
        v3_put(surface->normals, v, normal);
        surface->heights[v] =
            surface->shares[v] *
            v3_dot(normal, v3_sub(v3_at(surface->controls, v), v3_at(surface->bases, v)));
    }
}

/* A corner's turn is taken within the surface, so that a fluted hem has none. */
static void find_features(const struct smooth_surface *surface)
{
    const struct level *level = surface->subdivision.levels;
    const double *points = surface->bases;
    double *angles = surface->shares;
    for (int side = 0; side < 3 * level->triangle_count; side++) {
        uint32_t from = level->corners[side], to = level->corners[next_side(side)];
        v3 one = v3_sub(v3_at(points, to), v3_at(points, from));
        v3 two =
            v3_sub(v3_at(points, level->corners[next_side(next_side(side))]), v3_at(points, from));
        angles[from] += atan2(v3_length(v3_cross(one, two)), v3_dot(one, two));
        int twin = level->twins[side];
        surface->is_corner[from] |= twin < 0;
        if (surface->subdivision.is_joint[from] ||
            (twin >= 0 && v3_dot(v3_unit(v3_cross(one, two)),
                                 v3_unit(area_normal(level, points, twin / 3))) < crease_cosine))
            surface->is_sharp[from] = true;
    }
    for (int v = 0; v < level->vertex_count; v++)
        surface->is_corner[v] &= -cos(angles[v]) < corner_cosine;
}

bool tl_smooth_surface_open(struct pool *pool, const struct raw_mesh *raw, int depth,
                            struct smooth_surface *surface)
{
    if (!tl_subdivide(pool, raw, depth, &surface->subdivision))
        return false;
    size_t count = (size_t)finest_level(&surface->subdivision)->vertex_count;
    surface->is_corner = TAKE(pool, bool, count);
    surface->is_sharp = TAKE(pool, bool, surface->subdivision.levels->vertex_count);
    surface->bases = TAKE(pool, double, 3 * count);
    surface->normals = TAKE(pool, double, 3 * count);
    surface->heights = TAKE(pool, double, count);
    surface->controls = TAKE(pool, double, 3 * count);
    surface->shares = TAKE(pool, double, count);
    surface->rings = TAKE(pool, struct ring, count);
    if (pool->failed)
        return false;
    place_first_level(surface, raw->positions);
    find_features(surface);
    return true;
}
