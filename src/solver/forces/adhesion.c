/* Whether a model needs adhesive bonds, and carrying them over to a new layout. */
#include "solver/forces/forces.h"

#include "mesh/buckets.h"

int tl_needs_adhesion(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        if (may_differ(model->objects[i], ATTRIBUTE_STICKINESS, 0))
            return true;
    }
    return false;
}

static bool has_triangle(const struct surface *surface, const struct buckets *corners_at, int one,
                         int other, int third)
{
    for (int i = 0; i < bucket_size(corners_at, one); i++) {
        int t = bucket_items(corners_at, one)[i] / 3;
        if (surface->triangles[t][corner_holding(surface, t, other)] == other &&
            surface->triangles[t][corner_holding(surface, t, third)] == third)
            return true;
    }
    return false;
}

/* Releases bonds to the triangles of an object that a cut has divided, since their corners may now
 * lie in different pieces. */
static tulle_status release_on_cuts(const struct remap *remap, const struct object_range *now,
                                    tulle_error *error)
{
    const struct object_range *before = tl_layout_find(remap->from_layout, now->topology->id);
    const struct surface *surface = &now->topology->surface;
    if (!before || !now->is_body ||
        (before->topology->user_vertex_count == now->topology->user_vertex_count &&
         before->topology->surface.triangle_count == surface->triangle_count))
        return TULLE_OK;
    struct buckets corners_at;
    if (!tl_buckets_fill(remap->pool, (const int *)surface->triangles, 3 * surface->triangle_count,
                         surface->vertex_count, &corners_at))
        return OUT_OF_MEMORY(error);
    index4 *indices = remap->to[ARRAY_adhesion_indices].items;
    int first = now->first[DOMAIN_PARTICLES];
    for (int i = 0; i < remap->layout->extents[DOMAIN_ADHERING]; i++) {
        int one = indices[i].y - first;
        if (indices[i].x == ADHESION_TRIANGLE && one >= 0 && one < surface->vertex_count &&
            !has_triangle(surface, &corners_at, one, indices[i].z - first, indices[i].w - first))
            indices[i] = INDEX4(ADHESION_NONE, 0, 0, 0);
    }
    return TULLE_OK;
}

/* A bond to a triangle that has gone is released. */
tulle_status tl_remap_adhesion(struct remap *remap, tulle_error *error)
{
    if (!has_adhesion(remap->layout))
        return TULLE_OK;
    const index4 *old = remap->from[ARRAY_adhesion_indices].items;
    for (int i = 0; i < remap->from_extents[DOMAIN_ADHERING]; i++) {
        index4 bond = old[i];
        int particle = remap->new_particle[i];
        if (particle < 0 || (bond.x == ADHESION_TRIANGLE &&
                             !(remap_particle(remap, &bond.y) && remap_particle(remap, &bond.z) &&
                               remap_particle(remap, &bond.w))))
            continue;
        tl_remap_item(remap, DOMAIN_ADHERING, i, particle);
        ((index4 *)remap->to[ARRAY_adhesion_indices].items)[particle] = bond;
    }
    for (int i = 0; remap->from_layout && i < remap->layout->count; i++)
        TRY(release_on_cuts(remap, &remap->layout->ranges[i], error));
    return TULLE_OK;
}
