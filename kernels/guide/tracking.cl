/* Holds weighted means of a cloth's positions to those of its targets y, and leaves the detail
 * within each region free. The means are those of Bergou, Mathur, Wardetzky and Grinspun 2007,
 * "TRACKS: Toward Directable Thin Shells". In place of their constraint, each has a critically
 * damped spring:
 *
 *     e_j = Σ m_i φ_ij (x_i − y_i) / Σ m_i φ_ij,    a_i = −Σ φ_ij (ω_j² e_j + 2 ω_j ė_j)
 *
 * A particle's weights φ add up to 1, so no mode is faster than ω. The force is external, as
 * gravity is, so the material and contact still decide what the cloth can do. */
#ifndef TL_KERNELS_GUIDE_TRACKING_CL
#define TL_KERNELS_GUIDE_TRACKING_CL

#include "kernels/guide/records.h"
#include "kernels/launch/work.h"
#include "kernels/particles/records.h"

/* The force is explicit. Symplectic Euler bears ω dt up to 0.83. */
#define MOST_GUIDE_PHASE_STEP 0.5f

KERNEL(average_guide_errors)
{
    scalar dt = launch->island.dt, share = 1.0f / (scalar)launch->island.substeps;
    scalar done = share * (scalar)(launch->island.substep - 1);
    FOR_EACH (r, launch->guide.region_count) {
        struct guide_region region = arrays->guide_region[r];
        scalar mass = 0.0f, pull = 0.0f;
        scalar error[3] = {0.0f, 0.0f, 0.0f}, change[3] = {0.0f, 0.0f, 0.0f};
        for (int e = region.first; e < region.end; e++) {
            int guided = arrays->guide_entry[e].guided;
            int i = arrays->guided_particle[guided].particle;
            struct guide_target target = arrays->guide_target[guided];
            scalar4 x = arrays->position[i], u = arrays->velocity[i];
            scalar m = INVERSE_MASS(x) > 0.0f ? arrays->guide_weight[e] / INVERSE_MASS(x) : 0.0f;
            scalar place[3] = {x.x, x.y, x.z}, velocity[3] = {u.x, u.y, u.z};
            mass += m;
            pull += m * target.pull;
            FOR_UNROLLED (k, 3) {
                error[k] += m * ((place[k] - target.start[k]) - done * target.move[k]);
                change[k] += m * (velocity[k] * dt - share * target.move[k]);
            }
        }
        scalar scale = mass > 0.0f ? 1.0f / mass : 0.0f, shift[3];
        scalar phase_step = fmin(scale * pull * dt, (scalar)MOST_GUIDE_PHASE_STEP);
        FOR_UNROLLED (k, 3)
            shift[k] = -scale * phase_step * (phase_step * error[k] + 2.0f * change[k]);
        arrays->guide_shift[r] = SCALAR4(shift[0], shift[1], shift[2], 0.0f);
    }
}

KERNEL(apply_guide)
{
    FOR_EACH (g, launch->guide.particle_count) {
        struct guided_particle guided = arrays->guided_particle[g];
        if (INVERSE_MASS(arrays->position[guided.particle]) <= 0.0f)
            continue;
        scalar sum[3] = {0.0f, 0.0f, 0.0f};
        for (int place = guided.first; place < guided.end; place++) {
            int e = arrays->guide_entry_order[place];
            scalar4 shift = arrays->guide_shift[arrays->guide_entry[e].region];
            sum[0] += arrays->guide_weight[e] * shift.x;
            sum[1] += arrays->guide_weight[e] * shift.y;
            sum[2] += arrays->guide_weight[e] * shift.z;
        }
        scalar4 dx = arrays->displacement[guided.particle];
        arrays->displacement[guided.particle] =
            SCALAR4(dx.x + sum[0], dx.y + sum[1], dx.z + sum[2], CONTACT_WEIGHT_SUM(dx));
    }
}

#endif
