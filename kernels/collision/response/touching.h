/* What the narrow phases of projection and of the implicit step share. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_TOUCHING_H
#define TL_KERNELS_COLLISION_RESPONSE_TOUCHING_H

#include "kernels/collision/response/suppression.h"

/* The squared sine of the angle below which two edges count as parallel. */
#define PARALLEL_SINE2 0.02f

/* Finds the closest points at the start of the substep. Returns the lanes that may push. */
INLINE mask find_touching(const struct arrays *arrays, const struct launch *launch, int kind,
                          const struct pair_lanes *pair, struct proximity *closest)
{
    *closest = proximity_of(kind, pair->point);
    mask has_normal = !pair->is_signed & (closest->distance > TOUCHING * pair->thickness);
    if (bits_of(pair->is_signed))
        has_normal = has_normal | sign_proximity(arrays, &pair->indices[0], pair->point,
                                                 pair->thickness, pair->is_signed, closest);
    return pair->live & has_normal & !pairs_suppressed(arrays, launch, kind, pair, closest->normal);
}

/* A factor that fades out a pair of nearly parallel edges, whose closest points jump and would
 * cause jitter. The vertex-triangle pairs of their endpoints hold them instead. */
INLINE real parallel_fade(const struct pair_lanes *pair)
{
    vec3 one = vec3_sub(pair->point[1], pair->point[0]),
         other = vec3_sub(pair->point[3], pair->point[2]);
    vec3 across = vec3_cross(one, other);
    real sine2 = vec3_dot(across, across) / (vec3_dot(one, one) * vec3_dot(other, other) + TINY);
    return real_clamp(sine2 * (1.0f / PARALLEL_SINE2) - 0.1f, 0, 1);
}

/* Tells the pinches of the pairs that push. */
INLINE void note_touching(const struct arrays *arrays, const struct launch *launch, int kind,
                          const struct pair_lanes *pair, const struct proximity *closest,
                          mask active)
{
    if (kind == PAIR_VERTEX_TRIANGLE)
        propose_dominant_normal(
            arrays, launch, &pair->indices[0], closest->normal, closest->distance,
            active & (pair->inverse_mass[0] > 0.0f) & (pair->inverse_mass[3] == 0.0f));
    if (FRAME_COUNTERS->pinches)
        note_returns(arrays, kind, pair, closest, active);
}

#endif
