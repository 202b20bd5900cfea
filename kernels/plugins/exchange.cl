/* Copies a body's particles into a plug-in's input, in the user's vertex order, and applies the
 * plug-in's output. A force f adds f dt² / mass to a displacement, and a constraint's correction is
 * added as it is. `launch->plugins.job` is the job. A plug-in never touches the solver's own
 * arrays, so they may change without breaking it.
 *
 * In the implicit step a force is added to the load, and so acts at the step's end. It is shown the
 * position x + v dt, since a spring that lagged by a step would gain energy.
 *
 * A constraint gives no derivative, so the implicit step finds its active set by rounds. Where it
 * would move a vertex, a rigid penalty holds the vertex in that direction, and the step is solved
 * again. The rest of the body then bears on it at once. Each round shows the constraint its
 * vertices less its own earlier corrections (Dykstra 1983, "An Algorithm for Restricted Least
 * Squares Regression"), so one that is no projection, such as a drift, still acts once in a step.
 */
#ifndef TL_KERNELS_PLUGINS_EXCHANGE_CL
#define TL_KERNELS_PLUGINS_EXCHANGE_CL

#include "kernels/implicit/ground.h"
#include "kernels/plugins/records.h"

/* Of a position: a correction under this is mostly rounding, and has no direction to hold. */
#define PLUGIN_ROUNDING 5e-7f

/* a + b * by */
INLINE scalar4 scalar4_madd(scalar4 a, scalar4 b, scalar by)
{
    return SCALAR4(a.x + b.x * by, a.y + b.y * by, a.z + b.z * by, a.w);
}

/* The forces in the implicit step's load so far, without the inertial term of bdf2.cl. */
INLINE scalar4 assembled_force(const struct arrays *arrays, int i, scalar mass)
{
    scalar4 load = arrays->load[i];
    return scalar4_madd(scalar4_madd(load, arrays->velocity_lead[i], -1.5f * mass),
                        arrays->last_acceleration[i], -0.5f * mass);
}

KERNEL(gather_plugin_input)
{
    struct plugin_job job = arrays->plugin_job[launch->plugins.job];
    GLOBAL const scalar *origin =
        arrays->plugin_value + (size_t)launch->plugins.job * PLUGIN_VALUES + PLUGIN_ORIGIN;
    scalar4 none = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
    scalar rate = 1.0f / (scalar)launch->island.dt;
    bool is_assembled = launch->island.is_implicit && !job.constrains;
    FOR_EACH (vertex, job.count) {
        GLOBAL scalar4 *input = arrays->plugin_input + (size_t)vertex * PLUGIN_ROWS;
        int entry = arrays->plugin_particle[job.first_particle + vertex];
        if (entry == PLUGIN_NO_PARTICLE) {
            FOR_UNROLLED (row, PLUGIN_ROWS)
                input[row] = none;
            continue;
        }
        int i = entry < 0 ? PLUGIN_WELDED(entry) : entry;
        scalar4 position = arrays->position[i], before = arrays->velocity[i];
        scalar4 step = arrays->displacement[i];
        if (job.constrains && launch->plugins.round > 0 && entry >= 0)
            step =
                scalar4_madd(step, arrays->plugin_correction[job.first_particle + vertex], -1.0f);
        scalar4 after =
            scalar4_madd(none, scalar4_madd(step, arrays->compensation[i], -1.0f), rate);
        scalar mass =
            entry >= 0 && INVERSE_MASS(position) > 0.0f ? 1.0f / INVERSE_MASS(position) : 0.0f;
        position = scalar4_madd(position, job.constrains ? step : arrays->compensation[i], 1.0f);
        if (is_assembled)
            position = scalar4_madd(position, before, launch->island.dt);
        input[PLUGIN_POSITION] =
            SCALAR4(position.x + origin[0], position.y + origin[1], position.z + origin[2], mass);
        input[PLUGIN_NORMAL] = arrays->normal[i];
        input[PLUGIN_VELOCITY] = job.constrains ? after : before;
        input[PLUGIN_FORCE] =
            is_assembled
                ? scalar4_madd(none, assembled_force(arrays, i, mass), mass > 0.0f ? 1.0f : 0.0f)
                : scalar4_madd(none, scalar4_madd(after, before, -1.0f), mass * rate);
    }
}

KERNEL(apply_plugin_output)
{
    struct plugin_job job = arrays->plugin_job[launch->plugins.job];
    FOR_EACH (vertex, job.count) {
        int i = arrays->plugin_particle[job.first_particle + vertex];
        scalar inverse_mass = i < 0 ? 0.0f : INVERSE_MASS(arrays->position[i]);
        if (inverse_mass > 0.0f && launch->island.is_implicit)
            arrays->load[i] = scalar4_madd(arrays->load[i], arrays->plugin_output[vertex], 1.0f);
        else if (inverse_mass > 0.0f)
            arrays->displacement[i] = scalar4_madd(
                arrays->displacement[i], arrays->plugin_output[vertex],
                job.constrains ? 1.0f : inverse_mass * launch->island.dt * launch->island.dt);
    }
}

/* A further solve has the last one's matrix, and only the new penalties for its load. */
KERNEL(begin_constraint_round)
{
    FOR_EACH (i, launch->body_particles) {
        arrays->load[i] = SCALAR4(0.0f, 0.0f, 0.0f, arrays->load[i].w);
        if (i == 0)
            *arrays->plugin_holds = 0;
    }
}

INLINE scalar scalar4_length(scalar4 a)
{
    return sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
}

/* Holds one particle at `correction` from where it is, along that direction alone. */
INLINE void add_plugin_penalty(const struct arrays *arrays, const struct launch *launch, int i,
                               scalar4 correction)
{
    lane_index particle = lane_index_from((lane_int)i);
    real inverse_mass = first_lanes(1) ? (real)INVERSE_MASS(arrays->position[i]) : (real)0.0f;
    real stiffness = rigid_stiffness(launch, inverse_mass);
    vec3 wanted = vec3_splat(correction.x, correction.y, correction.z);
    vec3 direction = vec3_normalize(wanted);
    add_ground_force(
        arrays, &particle, inverse_mass, vec3_scale(wanted, stiffness),
        mat3_add_outer(mat3_diagonal((real)0.0f), vec3_scale(direction, stiffness), direction));
    atomic_or(arrays->plugin_holds, 1);
}

/* `solution` is left as the step without the corrections, so that the history takes them for a
 * contact's and adds no rebound. */
KERNEL(assemble_plugin_constraint)
{
    struct plugin_job job = arrays->plugin_job[launch->plugins.job];
    FOR_EACH (vertex, job.count) {
        int i = arrays->plugin_particle[job.first_particle + vertex];
        if (i < 0)
            continue;
        GLOBAL scalar4 *earlier = arrays->plugin_correction + job.first_particle + vertex;
        scalar4 none = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        scalar4 whole =
            INVERSE_MASS(arrays->position[i]) > 0.0f ? arrays->plugin_output[vertex] : none;
        scalar4 rest = scalar4_madd(whole, launch->plugins.round > 0 ? *earlier : none, -1.0f);
        scalar size =
            scalar4_length(arrays->plugin_input[(size_t)vertex * PLUGIN_ROWS + PLUGIN_POSITION]);
        *earlier = whole;
        if (launch->plugins.round < PLUGIN_SOLVES &&
            scalar4_length(rest) > PLUGIN_ROUNDING * (size + launch->island.edge))
            add_plugin_penalty(arrays, launch, i, rest);
        else
            arrays->displacement[i] = scalar4_madd(arrays->displacement[i], rest, 1.0f);
        arrays->solution[i] = scalar4_madd(arrays->solution[i], whole, -1.0f);
    }
}

#endif
