/* The layouts of the particles' arrays, for the host that packs them and the kernels. Where one
 * scalar4 or index4 holds unrelated values, each has a named accessor here. */
#ifndef TL_KERNELS_PARTICLES_RECORDS_H
#define TL_KERNELS_PARTICLES_RECORDS_H

/* The w of a position, as a scalar4 or a vec4, in 1/kg. It is 0 for a kinematic particle. */
#define INVERSE_MASS(position) ((position).w)

/* The w of a velocity or a displacement, as a scalar4 or a vec4: the sum of the mass-splitting
 * weights of the particle's contacts. It is 0 for padding. Other kernels must preserve it. */
#define CONTACT_WEIGHT_SUM(velocity) ((velocity).w)

/* The w of a rest position, in m: the least radius of the particle's swept bound. For a body it
 * is BOUND_EDGES times the particle's local edge length, the mean of the edges that meet there.
 * Wider bounds last longer, but beyond this a flat sheet's own neighbours become candidate pairs.
 */
#define BOUND_EDGES 0.14f
#define MIN_BOUND_RADIUS(rest) ((rest).w)
#define LOCAL_EDGE(rest) (MIN_BOUND_RADIUS(rest) * (1.0f / BOUND_EDGES))

/* An item of `particle_info`: the index of the particle's object; its row of `kinematic_transform`
 * within a substep; the edges between it and the nearest border, up to a bound; and 1 minus its
 * "collide_strength", as a share of FULL_STIFFNESS_LOSS. */
#define PARTICLE_OBJECT(info) ((info).x)
#define PARTICLE_TRANSFORM(info) ((info).y)
#define PARTICLE_BORDER_HOPS(info) ((info).z)
#define PARTICLE_STIFFNESS_LOSS(info) ((info).w)

/* An item of `particle_damping`, as a vec4. */
#define PARTICLE_DAMPING_RATE(damping) ((damping).v.x) /* 1/s */
#define PARTICLE_DRAG(damping) ((damping).v.y)         /* 1/m: ½ ρ Cd area / mass */
#define PARTICLE_GRAVITY_SCALE(damping) ((damping).v.z)
#define PARTICLE_WIND_SCALE(damping) ((damping).w)

/* The scalar4s of one kinematic transform in one substep: the three rows of an affine map, and a
 * row whose w is the weight of the second of two blended poses. */
enum kinematic_row { KINEMATIC_TRANSFORM = 0, KINEMATIC_BLEND = 3, KINEMATIC_ROWS = 4 };

#endif
