/* Sums the reaction to each contact force in the wrench of its collider, where that is a sensor.
 * The sums are in fixed point, so they do not depend on the contacts' order. */
#ifndef TL_KERNELS_SENSORS_WRENCH_H
#define TL_KERNELS_SENSORS_WRENCH_H

#include "kernels/collision/accessors.h"
#include "kernels/sensors/records.h"

INLINE bool has_sensors(const struct launch *launch)
{
    return launch->sensors.count > 0;
}

INLINE bool is_sensor(const struct arrays *arrays, int object)
{
    return object_flags(arrays, object) & OBJECT_SENSOR;
}

/* OpenCL 1.2 has no 64-bit atomics, so the carry is added by itself. */
INLINE void add_wide(GLOBAL int *words, scalar value)
{
    scalar bounded = fmin(fmax(value * WRENCH_SCALE, (scalar)-4e18f), (scalar)4e18f);
    unsigned long whole = (unsigned long)(long)rint(bounded);
    unsigned low = (unsigned)whole, before = (unsigned)atomic_add(words, (int)low);
    unsigned high = (unsigned)(whole >> 32) + (before + low < low ? 1U : 0U);
    if (high != 0)
        atomic_add(words + 1, (int)high);
}

/* `force` is what the object applies at `point`, in N, times its share of the frame. */
OUTLINE void add_reaction(const struct arrays *arrays, int object, scalar4 point, scalar4 force)
{
    scalar numbers[WRENCH_NUMBERS] = {force.x,
                                      force.y,
                                      force.z,
                                      point.y * force.z - point.z * force.y,
                                      point.z * force.x - point.x * force.z,
                                      point.x * force.y - point.y * force.x};
    FOR_ROLLED (k, WRENCH_NUMBERS)
        add_wide(arrays->wrench_sum + (size_t)object * WRENCH_WORDS + (size_t)k * 2, -numbers[k]);
}

/* `acceleration` is the particle's part of the frame's mean, as in `contact_force`. */
INLINE void sense_particle(const struct arrays *arrays, int object, unsigned particle,
                           scalar4 acceleration)
{
    scalar4 position = arrays->position[particle];
    if (is_sensor(arrays, object) && INVERSE_MASS(position) > 0.0f)
        add_reaction(arrays, object, position, scale4(acceleration, 1.0f / INVERSE_MASS(position)));
}

INLINE unsigned nonzero_lanes(vec3 a)
{
    return bits_of((a.x != 0.0f) | (a.y != 0.0f) | (a.z != 0.0f));
}

INLINE void sense_particles(const struct arrays *arrays, int object, const lane_index *particles,
                            vec3 acceleration)
{
    scalar4 each[LANES];
    out_of_lanes(vec4_of(acceleration, (real)0.0f), each);
    FOR_EACH_BIT (lane, nonzero_lanes(acceleration))
        sense_particle(arrays, object, particles->lane[lane], each[lane]);
}

/* The collider of a pair with these first and last particles, if it is a sensor; or else -1. */
INLINE int sensor_of_pair(const struct arrays *arrays, const struct launch *launch, int first,
                          int last)
{
    int particle = max(first, last);
    int object = object_of_particle(arrays, (unsigned)particle);
    return particle >= launch->body_particles && is_sensor(arrays, object) ? object : -1;
}

/* Each free particle of a pair takes its weight times `force`. */
INLINE void sense_pairs(const struct arrays *arrays, const struct launch *launch,
                        const lane_index *indices, const real *weights, vec3 force, mask chosen)
{
    scalar4 forces[LANES];
    scalar each[4][LANES];
    out_of_lanes(vec4_of(force, (real)0.0f), forces);
    FOR_UNROLLED (k, 4)
        STORE(each[k], weights[k]);
    FOR_EACH_BIT (lane, bits_of(chosen) & nonzero_lanes(force)) {
        int object =
            sensor_of_pair(arrays, launch, (int)indices[0].lane[lane], (int)indices[3].lane[lane]);
        scalar4 moment = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        scalar total = 0.0f;
        FOR_ROLLED (k, object >= 0 ? 4 : 0) {
            scalar4 position = arrays->position[indices[k].lane[lane]];
            scalar weight = INVERSE_MASS(position) > 0.0f ? each[k][lane] : 0.0f;
            moment = madd4(moment, position, weight);
            total += weight;
        }
        if (fabs(total) > TINY)
            add_reaction(arrays, object, scale4(moment, 1.0f / total), scale4(forces[lane], total));
    }
}

#endif
