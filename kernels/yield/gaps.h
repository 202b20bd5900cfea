/* The room that colliders leave between them, and how fast they can give it and take it back.
 *
 * Rigid jaws and fingers must grip, so they leave a tight gap, less than the cloth's thickness.
 * Limbs must not drag or snag cloth, so thick parts that deform leave a loose one, in which a few
 * layers lie without pressure and so without friction. */
#ifndef TL_KERNELS_YIELD_GAPS_H
#define TL_KERNELS_YIELD_GAPS_H

#include "kernels/collision/accessors.h"
#include "kernels/yield/records.h"

/* The tight gap, as a share of the room that one layer takes at rest. */
#define TIGHT_SHARE 0.3f

/* In m/s, for each side: the fastest advance that the search covers, and the speed of recovery. */
#define CLOSING_SPEED 8.0f
#define RECOVERY_SPEED 1.5f

/* The cloth that lies near a cluster, and collides with both colliders. */
struct near_cloth {
    int particle;                /* one of it, or -1 where there is none */
    scalar thickness, loose_gap; /* m: of the one that needs most room */
};

/* For a cloth's `thickness` and `loose` gap. `radii` and `depth` are the sums, over both sides, of
 * the contact radius and of how far a part that deforms can yield. */
INLINE real gap_for(real thickness, real loose, real radii, real depth)
{
    real tight = TIGHT_SHARE * (thickness + radii);
    return tight + real_clamp(0.5f * depth / (loose + TINY) - 1.0f, 0, 1) * (loose + radii - tight);
}

#endif
