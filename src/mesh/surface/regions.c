/* The centres are a greedy Poisson-disc sample. The weights are (1 − d²/r²)², normalised as in
 * Shepard's interpolation. */
#include "mesh/surface/regions.h"

#include "mesh/buckets.h"

#include <limits.h>
#include <string.h>

/* The least distance between centres, in radii. */
static const double centre_spacing = 0.6;

struct cover {
    const struct surface *surface;
    double radius;
    struct buckets ends; /* of the edges, at each vertex */
    int *queue, *last_region;
    bool *is_covered;
    struct regions *regions; /* only counted while it has no `members` */
};

static void flood(const struct cover *cover, int centre)
{
    const struct surface *surface = cover->surface;
    struct regions *regions = cover->regions;
    int region = regions->count++, length = 1;
    cover->queue[0] = centre;
    cover->last_region[centre] = region;
    for (int i = 0; i < length; i++) {
        int v = cover->queue[i];
        double reach = v3_distance(surface->rest[v], surface->rest[centre]) / cover->radius;
        if (reach >= 1)
            continue;
        cover->is_covered[v] |= reach < centre_spacing;
        if (regions->members)
            regions->members[regions->member_count] =
                (struct region_member){region, v, (1 - reach * reach) * (1 - reach * reach)};
        regions->member_count++;
        for (int k = 0; k < bucket_size(&cover->ends, v); k++) {
            int end = bucket_items(&cover->ends, v)[k], next = surface->edges[end / 2][1 - end % 2];
            if (cover->last_region[next] != region)
                cover->queue[length++] = next;
            cover->last_region[next] = region;
        }
    }
}

static bool flood_all(const struct cover *cover)
{
    int count = cover->surface->vertex_count;
    memset(cover->last_region, -1, (size_t)count * sizeof *cover->last_region);
    memset(cover->is_covered, 0, (size_t)count * sizeof *cover->is_covered);
    cover->regions->count = cover->regions->member_count = 0;
    for (int v = 0; v < count; v++) {
        if (cover->regions->member_count > INT_MAX - count)
            return false;
        if (!cover->is_covered[v])
            flood(cover, v);
    }
    return true;
}

bool tl_cover_with_regions(struct pool *pool, const struct surface *surface, double radius,
                           struct regions *regions)
{
    int count = surface->vertex_count;
    struct cover cover = {.surface = surface,
                          .radius = radius,
                          .queue = TAKE(pool, int, count),
                          .last_region = TAKE(pool, int, count),
                          .is_covered = TAKE(pool, bool, count),
                          .regions = regions};
    double *sums = TAKE(pool, double, count);
    *regions = (struct regions){0};
    if (!cover.queue || !cover.last_region || !cover.is_covered || !sums ||
        !tl_buckets_fill(pool, (const int *)surface->edges, 2 * surface->edge_count, count,
                         &cover.ends) ||
        !flood_all(&cover))
        return false;
    regions->members = TAKE(pool, struct region_member, regions->member_count);
    if (!regions->members || !flood_all(&cover))
        return false;
    for (int i = 0; i < regions->member_count; i++)
        sums[regions->members[i].vertex] += regions->members[i].weight;
    for (int i = 0; i < regions->member_count; i++)
        regions->members[i].weight /= sums[regions->members[i].vertex];
    return true;
}
