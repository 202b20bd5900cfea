/* What users can read of contact: each particle's mean contact force, its count of contacts, and
 * the objects that it touches. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_CONTACT_REPORT_H
#define TL_KERNELS_COLLISION_RESPONSE_CONTACT_REPORT_H

#include "kernels/collision/pairs.h"

/* The factor from a change in one substep's displacement to its part of the frame's mean
 * acceleration. */
INLINE real force_share(const struct launch *launch)
{
    return (real)(1.0f / ((scalar)launch->island.dt * launch->island.dt *
                          (scalar)launch->island.substeps));
}

/* A frame reports the contacts of its last substep. Each implicit step counts its own afresh. */
INLINE bool reports_contacts(const struct launch *launch)
{
    return launch->island.is_last_substep || launch->island.is_implicit;
}

/* Counts a contact, and keeps the highest id among the bodies touched, or among the colliders. */
INLINE void report_contact(const struct arrays *arrays, unsigned particle, int object)
{
    GLOBAL int *report = (GLOBAL int *)(arrays->contact_report + particle);
    atomic_add(report, 1);
    atomic_max(report + (object_flags(arrays, object) & OBJECT_BODY ? 1 : 2),
               object_id(arrays, object));
}

/* The weights are positive on a pair's first side. */
INLINE void report_contacts(const struct arrays *arrays, const struct launch *launch,
                            const lane_index *indices, const real *weight, mask touching)
{
    FOR_UNROLLED (k, 4) {
        unsigned is_first = bits_of(weight[k] > 0.0f);
        FOR_EACH_BIT (lane, bits_of(touching & (weight[k] != 0.0f))) {
            unsigned other = is_first >> lane & 1 ? indices[3].lane[lane] : indices[0].lane[lane];
            if ((int)indices[k].lane[lane] < launch->body_particles)
                report_contact(arrays, indices[k].lane[lane], object_of_particle(arrays, other));
        }
    }
}

#endif
