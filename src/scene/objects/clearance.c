/* The simulated surfaces do not cross, so a vertex is safe within its share of the way to the next
 * one. A ray to each side measures that way. */
#include "scene/objects/clearance.h"

#include "mesh/intake.h"
#include "world/queries/query.h"
#include "world/world.h"

/* Of the way to a cloth, which may come to meet it, and to anything else. */
static const double share_to_cloth = 0.45, share_to_others = 0.9;
/* m: a ray starts this far out, so as to miss its own triangles. */
static const double ray_start = 1e-7;
/* A coarse triangle may dip into a round primitive between its corners. In the cloth's edges: how
 * deep that is looked for, and how far the surface is then kept out. */
static const double deepest_dip = 0.2, dip_margin = 0.005;

struct clearing {
    const struct surroundings *around;
    const struct smooth_surface *surface;
    double edge; /* m */
    tulle_error *error;
};

/* What is free on one side of a vertex, in heights toward that side. */
struct room {
    double least, most;
};

/* Looks as far as is needed for the height `wanted`. */
static tulle_status measure(const struct clearing *clearing, size_t vertex, double side,
                            double wanted, struct room *room)
{
    v3 way = v3_scale(v3_at(clearing->surface->normals, vertex), side);
    tulle_probe probe = {.max_distance =
                             fmax(wanted / share_to_cloth, deepest_dip * clearing->edge)};
    tulle_hit hit;
    struct object *met = NULL;
    *room = (struct room){-INFINITY, INFINITY};
    if (!(probe.max_distance > ray_start) || v3_length(way) == 0)
        return TULLE_OK;
    v3_put(probe.point, 0,
           v3_add(v3_at(clearing->surface->bases, vertex), v3_scale(way, ray_start)));
    v3_put(probe.direction, 0, way);
    TRY(tulle_query_rays(clearing->around->query, &probe, 1, &hit, clearing->error));
    if (!hit.found)
        return TULLE_OK;
    TRY(tl_find_object(clearing->around->world, hit.object, &met, clearing->error));
    if (hit.triangle == TULLE_NO_TRIANGLE && v3_dot(v3_at(hit.normal, 0), way) > 0)
        room->least = hit.distance + dip_margin * clearing->edge;
    else
        room->most =
            hit.distance * (met->owner == TULLE_ON_CLOTH ? share_to_cloth : share_to_others);
    return TULLE_OK;
}

static tulle_status clear_vertex(const struct clearing *clearing, size_t vertex, double allowed,
                                 double interval[2])
{
    double width = interval[1] - interval[0];
    struct room below, above;
    TRY(measure(clearing, vertex, -1, fmax(-interval[0], width), &below));
    TRY(measure(clearing, vertex, 1, fmax(interval[1], width), &above));
    double least = fmin(-below.most, allowed), most = fmax(above.most, allowed);
    if (above.least > below.least)
        least = fmin(above.least, most);
    else if (below.least > above.least)
        most = fmax(-below.least, least);
    interval[0] = fmax(least, fmin(interval[0], most - width));
    interval[1] = fmin(most, interval[0] + width);
    return TULLE_OK;
}

tulle_status tl_keep_clear(const struct surroundings *around, const struct smooth_surface *surface,
                           const double *allowed, double *intervals, tulle_error *error)
{
    const struct level *first = surface->subdivision.levels;
    struct raw_mesh coarse = {.triangle_count = first->triangle_count,
                              .positions = surface->bases,
                              .triangles = first->corners};
    struct clearing clearing = {around, surface, tl_mean_side(&coarse), error};
    size_t count = (size_t)finest_level(&surface->subdivision)->vertex_count;
    for (size_t v = 0; v < count; v++)
        TRY(clear_vertex(&clearing, v, allowed ? allowed[v] : 0, intervals + 2 * v));
    return TULLE_OK;
}

tulle_status tl_retract_among(const struct surroundings *around, const struct displaced_mesh *mesh,
                              double *shares, tulle_error *error)
{
    struct pool pool = {0};
    struct bvh *obstacles = TAKE(&pool, struct bvh, around->query->count);
    size_t count = 0;
    for (size_t i = 0; obstacles && i < around->query->count; i++) {
        const struct query_entry *entry = &around->query->entries[i];
        if (entry->is_mesh && entry->mesh.triangle_count > 0 &&
            entry->handle.generation != around->cloth.generation)
            obstacles[count++] = entry->tree;
    }
    bool done = obstacles && tl_retract(mesh, obstacles, count, shares);
    tl_pool_free(&pool);
    return done ? TULLE_OK : OUT_OF_MEMORY(error);
}
