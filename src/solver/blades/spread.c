/* In a solid the load is a body force that fades with distance, on the tissue that is joined to the
 * point. So each vertex bears in proportion to its volume. A load on one element would crush the
 * slivers at a wound's front, and the edge's force would jump whenever that element was cut.
 *
 * In cloth, and in elements that are larger than the radius, it goes to the element's corners. */
#include "solver/blades/spread.h"

#include "mesh/tets/boundary.h"

/* In cells */
#define RADIUS 1.25
/* In cells cubed: the weight of the element's own corners. */
#define OWN_VOLUME 1e-3

tulle_status tl_prepare_spread(const struct pressing *pressing, struct pool *pool,
                               struct spread *spread, tulle_error *error)
{
    const struct patch *patch = pressing->patch;
    *spread = (struct spread){.vertices = TAKE(pool, int, patch->vertex_count),
                              .shares = TAKE(pool, double, patch->vertex_count),
                              .pressing = pressing,
                              .centroids = TAKE(pool, v3, patch->element_count),
                              .volumes = TAKE(pool, double, patch->element_count),
                              .waiting = TAKE(pool, int, patch->element_count)};
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    const struct model_object *body = pressed_body(pressing);
    for (size_t e = 0; patch->corners == 4 && e < (size_t)patch->element_count; e++) {
        for (size_t k = 0; k < 4; k++)
            spread->centroids[e] =
                v3_add(spread->centroids[e],
                       v3_scale(patch_point(pressing, patch->elements[4 * e + k]), 0.25));
        spread->volumes[e] =
            tet_volume(body->mesh.positions, body->tets + 4 * (size_t)patch->sources[e]);
    }
    return TULLE_OK;
}

static void add_share(struct spread *spread, int vertex, double share)
{
    if (share > 0 && spread->shares[vertex] == 0)
        spread->vertices[spread->count++] = vertex;
    spread->shares[vertex] += fmax(share, 0);
}

/* Adds each waiting tetrahedron that has a loaded corner, and returns how many still wait. */
static int join(struct spread *spread, v3 point, double radius, int waiting)
{
    int left = 0;
    for (int i = 0; i < waiting; i++) {
        int e = spread->waiting[i];
        const int *corners = spread->pressing->patch->elements + 4 * (size_t)e;
        bool is_joined = false;
        for (int k = 0; k < 4; k++)
            is_joined |= spread->shares[corners[k]] > 0;
        if (!is_joined) {
            spread->waiting[left++] = e;
            continue;
        }
        v3 apart = v3_sub(spread->centroids[e], point);
        double fade = 1 - v3_dot(apart, apart) / (radius * radius);
        for (int k = 0; k < 4; k++)
            add_share(spread, corners[k], fade * fade * spread->volumes[e] / 4);
    }
    return left;
}

void tl_spread_load(struct spread *spread, v3 point, int element, const double weights[4])
{
    const struct patch *patch = spread->pressing->patch;
    double cell = spread->pressing->tissue->cell, radius = RADIUS * cell, sum = 0;
    while (spread->count > 0)
        spread->shares[spread->vertices[--spread->count]] = 0;
    for (int k = 0; k < patch->corners; k++)
        add_share(spread, patch->elements[4 * element + k],
                  weights[k] * OWN_VOLUME * cell * cell * cell);
    int waiting = 0;
    for (int e = 0; patch->corners == 4 && e < patch->element_count; e++) {
        v3 apart = v3_sub(spread->centroids[e], point);
        if (v3_dot(apart, apart) < radius * radius)
            spread->waiting[waiting++] = e;
    }
    for (int before = waiting + 1; waiting < before;) {
        before = waiting;
        waiting = join(spread, point, radius, waiting);
    }
    for (int i = 0; i < spread->count; i++)
        sum += spread->shares[spread->vertices[i]];
    for (int i = 0; i < spread->count; i++)
        spread->shares[spread->vertices[i]] /= sum;
}
