/* In the implicit step, each intersection is a hold (response/hold_term.h) that keeps its sides
 * from moving against the untangling direction. `hold_intersections` does the same in projection.
 *
 * Its stiffness comes from the mass alone. So its force is bounded, and a tangle that cannot come
 * apart does not stretch the cloth. A term has four particles, so the edge's nearer endpoint stands
 * for the edge. */
#ifndef TL_KERNELS_COLLISION_UNTANGLE_ASSEMBLE_INTERSECTIONS_CL
#define TL_KERNELS_COLLISION_UNTANGLE_ASSEMBLE_INTERSECTIONS_CL

#define RARELY_RUN
#include "kernels/collision/response/hold_term.h"
#include "kernels/collision/untangle/contour_minimisation.cl"

/* The stiffness over the mass / dt². */
#define HOLD_PENALTY 20.0f

INLINE index4 intersection_key(const struct intersection *intersection, int lane)
{
    const lane_index *indices = intersection->indices;
    unsigned corners = indices[3].lane[lane] + indices[4].lane[lane] * 0x9E3779B1U;
    return INDEX4(HOLD_KEY - (int)indices[0].lane[lane], (int)indices[1].lane[lane],
                  (int)indices[2].lane[lane], (int)(corners >> 1));
}

INLINE void assemble_held(const struct arrays *arrays, const struct launch *launch,
                          const struct intersection *intersection, mask held)
{
    real weight[5], bias = intersection_layer_bias(intersection->rows);
    intersection_weights(intersection, weight);
    lane_index nearer =
        lane_index_from(weight[0] >= weight[1] ? LOAD((const int *)intersection->indices[0].lane)
                                               : LOAD((const int *)intersection->indices[1].lane));
    weight[1] = (real)1.0f;
    struct contact hold;
    vec3 motion[4];
    FOR_UNROLLED (k, 4) {
        const lane_index *particle = k == 0 ? &nearer : &intersection->indices[k + 1];
        mask moves = layer_share(k == 0 ? bias : -bias) > 0.0f;
        set_held_particle(arrays, &hold, k, particle, moves ? weight[k + 1] : (real)0.0f);
        motion[k] = vec3_sub(gather(arrays->displacement, particle).v,
                             gather(arrays->compensation, particle).v);
    }
    hold.normal = intersection->rows[INTERSECTION_DIRECTION].v;
    struct contact_scale scale = scale_of_contact(arrays, launch, &hold, 4);
    scalar dt = fmin((scalar)launch->island.dt, RIGID_STEP);
    real stiffness = has_free_particle(&scale) ? HOLD_PENALTY * scale.mass / (dt * dt) : (real)0.0f;
    struct contact_terms terms =
        hold_terms(&hold, &scale, held & (vec3_dot(hold.normal, hold.normal) > 0.5f),
                   vec3_scale(weighted(weight + 1, motion), -stiffness), stiffness, (real)0.0f);
    index4 keys[LANES];
    FOR_EACH_LANE (lane)
        keys[lane] = intersection_key(intersection, lane);
    lane_index sources = lane_index_from((lane_int)-1);
    list_contacts(arrays, &scale, &terms, 1, keys, &sources);
}

KERNEL(assemble_intersections)
{
    int count = FRAME_COUNTERS->overflowed ? 0 : FRAME_COUNTERS->intersections;
    FOR_EACH_BATCH (i, count) {
        struct intersection intersection;
        load_intersections(arrays, i, count, &intersection);
        mask held = is_held(arrays, &intersection);
        if (bits_of(held))
            assemble_held(arrays, launch, &intersection, held);
    }
}

#endif
