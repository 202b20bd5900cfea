/* Accessors for the forces module's arrays. A run is LANES consecutive particles from `i`, and
 * never spans two objects. */
#ifndef TL_KERNELS_FORCES_BASE_H
#define TL_KERNELS_FORCES_BASE_H

#include "kernels/forces/records.h"
#include "kernels/launch/work.h"
#include "kernels/particles/records.h"

INLINE vec3 splat_array(GLOBAL const scalar *parts)
{
    return vec3_splat(parts[0], parts[1], parts[2]);
}

INLINE vec3 splat_xyz(scalar4 parts)
{
    return vec3_splat(parts.x, parts.y, parts.z);
}

/* The parameters of the body that owns a run. */
INLINE GLOBAL const struct force_parameters *run_force_parameters(const struct arrays *arrays,
                                                                  int i)
{
    return arrays->force_parameters + PARTICLE_OBJECT(arrays->particle_info[i]);
}

/* m: the local edge lengths of a body's run. */
INLINE real run_edge(const struct arrays *arrays, int i)
{
    return LOCAL_EDGE(load_run(arrays->rest + i));
}

/* The parts of `surface_material` that act in a contact. `bounce` is the coefficient of
 * restitution. */
struct restitution_material {
    real bounce, stickiness;
};

INLINE struct restitution_material restitution_material_of(vec3 surface_material)
{
    struct restitution_material material = {surface_material.x, surface_material.y};
    return material;
}

INLINE struct restitution_material run_restitution_material(const struct arrays *arrays, int i)
{
    return restitution_material_of(load_run(arrays->surface_material + i).v);
}

INLINE scalar field_magnitude_at(const struct arrays *arrays, int particle)
{
    return arrays->surface_material[particle].z;
}

/* The parts of `force_weight` that act over a particle's one-ring. */
struct one_ring_weights {
    real damping_rate;       /* 1/s: of relative damping */
    real mass_per_neighbour; /* kg: the mass over the number of neighbours in `one_ring` */
    real rope_drag;          /* 1/m: times the air's speed squared, it is an acceleration */
};

INLINE struct one_ring_weights one_ring_weights_of(vec4 force_weight)
{
    struct one_ring_weights weights = {force_weight.v.x, force_weight.v.y, force_weight.w};
    return weights;
}

/* A particle's mass over the mean of its body's. */
INLINE scalar mass_over_mean_at(const struct arrays *arrays, int particle)
{
    return arrays->force_weight[particle].z;
}

INLINE scalar mass_per_neighbour_at(const struct arrays *arrays, int particle)
{
    return arrays->force_weight[particle].y;
}

#endif
