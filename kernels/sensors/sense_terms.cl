/* The implicit step's contact forces (collision/response/contact_forces.cl), summed for each
 * collider that is a sensor. A force f with the weights b acts at Σ b x / Σ b.
 *
 * A particle that an impact robs of its history keeps only the step's mean velocity. BDF2 has
 * changed that by 4/9 of the force's impulse, so only that share of the impact counts. */
#ifndef TL_KERNELS_SENSORS_SENSE_TERMS_CL
#define TL_KERNELS_SENSORS_SENSE_TERMS_CL

#include "kernels/collision/response/term_outcome.h"
#include "kernels/implicit/ground.h"
#include "kernels/sensors/wrench.h"

INLINE int sensor_of_term(const struct arrays *arrays, const struct launch *launch, index4 key)
{
    if (key.x >= 0)
        return sensor_of_pair(arrays, launch, key.x, key.z);
    int object = !is_hold(key) ? key.y : key.y == ADHESION_KEY ? key.z : -1;
    return object >= 0 && is_sensor(arrays, object) ? object : -1;
}

KERNEL(sense_terms)
{
    FOR_EACH (term, arrays->term_counts[COUNT_TERMS]) {
        int object = sensor_of_term(arrays, launch, arrays->term_key[term]);
        if (object < 0)
            continue;
        GLOBAL const int *rows = (GLOBAL const int *)(arrays->term_rows + term);
        GLOBAL const scalar *weights =
            (GLOBAL const scalar *)(term_values(arrays, term) + TERM_WEIGHTS);
        scalar4 moment = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        scalar total = 0.0f;
        bool ends_history = false;
        FOR_UNROLLED (k, 4) {
            int particle = arrays->row_particle[rows[k]];
            moment = madd4(moment,
                           madd4(arrays->position[particle], arrays->displacement[particle], 1.0f),
                           weights[k]);
            total += weights[k];
            ends_history |= HAS_HISTORY(arrays->velocity_lead[particle]) > 0.0f &&
                            IS_STRUCK(arrays->start_velocity[particle]) > 0.0f;
        }
        GLOBAL const scalar4 *outcome = arrays->term_outcome + (size_t)term * OUTCOMES;
        scalar4 push = outcome[OUTCOME_NORMAL];
        scalar impact = (WHOLE_PUSH(push) - LASTING_PUSH(push)) / (WHOLE_PUSH(push) + TINY);
        scalar share = ends_history ? 1.0f - impact * ((scalar)5 / 9) : 1.0f;
        if (fabs(total) > TINY)
            add_reaction(
                arrays, object, scale4(moment, 1.0f / total),
                scale4(outcome[OUTCOME_FORCE], share * total / (scalar)launch->island.substeps));
    }
}

#endif
