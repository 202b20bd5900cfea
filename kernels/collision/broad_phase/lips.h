/* Contact between the lips of a wound that is shut, without a search.
 *
 * A cut leaves each vertex of a lip on a *twin* of the other. While all its twins stay near, a
 * cluster of lips is *buried*: no other part of its solid can reach it, so the search passes it
 * over. Its vertices are held by listed *lip pairs* instead, of a vertex and a triangle at its
 * twin. That is node-to-node contact, with one pair for two twins where a search finds a dozen. A
 * wound that gapes or slips is searched like any other surface. */
#ifndef TL_KERNELS_COLLISION_BROAD_PHASE_LIPS_H
#define TL_KERNELS_COLLISION_BROAD_PHASE_LIPS_H

#include "kernels/collision/broad_phase/swept_bounds.cl"

/* In edges: how near twins must stay, until the next full rebuild. */
#define SHUT_DISTANCE 0.35f

INLINE bool stay_near(const struct arrays *arrays, const struct launch *launch, int one, int other)
{
    scalar4 apart = madd4(arrays->bound[one], arrays->bound[other], -1.0f);
    scalar4 slope = madd4(arrays->bound_slope[one], arrays->bound_slope[other], -1.0f);
    scalar4 now = madd4(apart, slope, (scalar)launch->collision.since_rebuild);
    scalar4 last = madd4(apart, slope, (scalar)launch->collision.rebuild_interval);
    scalar limit = SHUT_DISTANCE / BOUND_EDGES *
                   fmin(MIN_BOUND_RADIUS(arrays->rest[one]), MIN_BOUND_RADIUS(arrays->rest[other]));
    return fmax(dot3(now, now), dot3(last, last)) < limit * limit;
}

INLINE bool is_buried(const struct arrays *arrays, const struct launch *launch, int cluster)
{
    bool buried = !launch->collision.discrete && arrays->cluster_is_lip[cluster];
    for (int i = 0; buried && i < 3 * BLOCK; i++) {
        int particle = arrays->cluster_indices[BLOCK_INDEX(
            cluster * BLOCK + i % BLOCK, CLUSTER_CORNER + i / BLOCK, CLUSTER_FIELDS)];
        GLOBAL const int *twins = arrays->lip_twins + (size_t)LIP_TWINS * particle;
        for (int k = 0; buried && k < LIP_TWINS && twins[k] != 0; k++)
            buried = stay_near(arrays, launch, particle, twins[k] - 1);
    }
    return buried;
}

#endif
