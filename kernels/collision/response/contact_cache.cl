/* The contact cache, which keeps a pair's friction anchor, gap, split weight and force (warm
 * starting).
 *
 * The broad phase retires pairs and lists them again at other indices. Without their anchors,
 * resting cloth would creep. So a retired pair's state is cached under its four particles, in a
 * linked list that they hash to, and a new pair looks itself up there. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_CONTACT_CACHE_CL
#define TL_KERNELS_COLLISION_RESPONSE_CONTACT_CACHE_CL

#include "kernels/collision/pairs.h"

/* An edge-edge pair's last index is stored as -1 minus itself, which tells the two kinds apart. */
INLINE index4 contact_key(int kind, index4 indices)
{
    return INDEX4(indices.x, indices.y, indices.z,
                  kind == PAIR_EDGE_EDGE ? -1 - indices.w : indices.w);
}

/* A particle's lists lie together, so that pairs which are found together share cache lines. */
INLINE GLOBAL int *cache_list(const struct arrays *arrays, const struct launch *launch, index4 key)
{
    unsigned mixed = ((unsigned)key.y * 0x9E3779B1U + (unsigned)key.z * 0x85EBCA77U +
                      (unsigned)key.w * 0xC2B2AE3DU) >>
                     24;
    int ways = launch->collision.cache_ways;
    return arrays->cached_first + (size_t)key.x * ways + (mixed & (unsigned)(ways - 1));
}

/* Caches a pair, unless it is out of contact and its gap has reached its thickness. */
INLINE void cache_contact(const struct arrays *arrays, const struct launch *launch,
                          GLOBAL int *count, int kind, int pair)
{
    scalar4 anchor = arrays->pair_anchor[pair];
    scalar gap = anchor.w;
    scalar4 force =
        launch->island.is_implicit ? arrays->pair_force[pair] : SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
    scalar weight = launch->island.is_implicit ? 0.0f : arrays->pair_weight[pair];
    if (weight == 0.0f && dot3(force, force) == 0.0f && gap >= thickness_of_pair(arrays, pair))
        return;
    int entry = atomic_add(count, 1);
    arrays->cached_indices[entry] = contact_key(kind, arrays->pair_indices[pair]);
    arrays->cached_anchor[entry] = anchor;
    arrays->cached_weight[entry] = weight;
    arrays->cached_force[entry] = force;
}

INLINE bool has_new_bound(const struct arrays *arrays, const struct launch *launch, index4 indices)
{
    scalar substep = (scalar)launch->island.substep;
    scalar a = bound_substep_of(arrays, indices.x), b = bound_substep_of(arrays, indices.y);
    scalar c = bound_substep_of(arrays, indices.z), d = bound_substep_of(arrays, indices.w);
    return (a == substep) | (b == substep) | (c == substep) | (d == substep);
}

/* Retires the pairs that have a particle with a new bound, or all at a full rebuild. The search
 * that follows lists them again if they are still close. */
INLINE void retire_pairs(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH (i, launch->all_particles * launch->collision.cache_ways)
        arrays->cached_first[i] = 0;
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        FOR_EACH (i, pairs_listed(arrays, launch, kind)) {
            int pair = kind * launch->collision.pair_capacity + i;
            index4 indices = arrays->pair_indices[pair];
            if (is_retired(indices) ||
                (!launch->collision.full_rebuild && !has_new_bound(arrays, launch, indices)))
                continue;
            cache_contact(arrays, launch,
                          &SUBSTEP_COUNTERS(launch->island.substep)->cached_contacts, kind, pair);
            arrays->pair_indices[pair] = INDEX4(0, 0, 0, 0);
            arrays->pair_material[pair] = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        }
    }
}

INLINE void link_cached_contacts(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH (i, SUBSTEP_COUNTERS(launch->island.substep)->cached_contacts)
        arrays->cached_next[i] =
            atomic_xchg(cache_list(arrays, launch, arrays->cached_indices[i]), i + 1);
}

/* Gives a newly listed pair its cached state, or else the anchor `initial` and no split weight. */
INLINE void restore_contact(const struct arrays *arrays, const struct launch *launch, int kind,
                            int pair, scalar4 initial)
{
    index4 key = contact_key(kind, arrays->pair_indices[pair]);
    int link = *cache_list(arrays, launch, key);
    for (; link; link = arrays->cached_next[link - 1]) {
        index4 found = arrays->cached_indices[link - 1];
        if (((found.y ^ key.y) | (found.z ^ key.z) | (found.w ^ key.w)) == 0)
            break;
    }
    arrays->pair_anchor[pair] = link ? arrays->cached_anchor[link - 1] : initial;
    arrays->pair_weight[pair] = link ? arrays->cached_weight[link - 1] : 0.0f;
    arrays->pair_force[pair] =
        link ? arrays->cached_force[link - 1] : SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
}

/* Runs at the end of a frame. No pair outlives the frame but through the cache. */
KERNEL(cache_contacts)
{
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        FOR_EACH (i, pairs_listed(arrays, launch, kind)) {
            int pair = kind * launch->collision.pair_capacity + i;
            if (!is_retired(arrays->pair_indices[pair]))
                cache_contact(arrays, launch, &FRAME_COUNTERS->cached_contacts, kind, pair);
        }
    }
}

#endif
