/* Force fields: the acceleration that other objects' surfaces and vertices give each particle.
 *
 *     surface field:  a = −m f(d) n
 *     point field:    a = m Σ f(‖x_j − x‖) (x_j − x) / ‖x_j − x‖, over the source's vertices j
 *
 * m is the magnitude, f the user's falloff ramp and d the distance to the surface's nearest point.
 * n is the normal there or, for a double-sided field, the direction from there to the particle.
 * These are artistic controls from no published model. The point field is a direct sum, which the
 * BVH culls by range. The source feels no reaction. local_forces.cl applies the result. */
#ifndef TL_KERNELS_FORCES_FIELDS_CL
#define TL_KERNELS_FORCES_FIELDS_CL

#include "kernels/forces/nearest_point.h"

INLINE real falloff_at(GLOBAL const struct falloff *falloff, real distance)
{
    real position = distance / falloff->distance, value = (real)falloff->first_value;
    FOR_ROLLED (k, (int)falloff->piece_count) {
        GLOBAL const struct ramp_piece *piece = falloff->pieces + k;
        real t = real_clamp((position - piece->from) * piece->inverse_width, 0, 1);
        value += t * (piece->terms[0] + t * (piece->terms[1] + t * piece->terms[2]));
    }
    return value;
}

INLINE vec3 surface_field_acceleration(const struct arrays *arrays, const struct launch *launch,
                                       GLOBAL const struct field_source *source, vec3 position,
                                       mask free)
{
    GLOBAL const struct falloff *falloff = &arrays->force_parameters[source->object].surface;
    struct nearest_point nearest = nearest_point_on(arrays, launch, source, position,
                                                    free ? (real)falloff->range : (real)0.0f);
    if (falloff->kind == FIELD_SINGLE_SIDED)
        nearest.found = nearest.found & (vec3_dot(nearest.away, nearest.normal) >= 0.0f);
    real acceleration =
        nearest.found ? nearest.magnitude * falloff_at(falloff, nearest.distance) : (real)0.0f;
    return vec3_scale(falloff->kind == FIELD_DOUBLE_SIDED ? nearest.away : nearest.normal,
                      -acceleration);
}

/* In self-attraction each vertex attracts in proportion to its mass, which conserves momentum. */
INLINE vec3 point_field_acceleration(const struct arrays *arrays, const struct launch *launch,
                                     GLOBAL const struct field_source *source, vec3 position,
                                     real edge, mask free, bool is_own)
{
    GLOBAL const struct force_parameters *parameters = arrays->force_parameters + source->object;
    scalar strength = is_own ? parameters->self_attract : parameters->point_magnitude;
    vec3 acceleration = vec3_splat(0, 0, 0);
    if (strength == 0.0f)
        return acceleration;
    struct bvh_query query = {position, acceleration,
                              free ? (real)parameters->points.range : (real)0.0f, false};
    FOR_BVH_LEAVES (leaf, source, &query) {
        FOR_ROLLED (k, min((int)BLOCK, source->count - leaf * BLOCK)) {
            int point = source->first + leaf * BLOCK + k;
            vec3 toward =
                vec3_sub(splat_xyz(extrapolated_position(arrays, launch, point)), position);
            real distance = vec3_length(toward);
            if (!bits_of(distance < query.range))
                continue;
            scalar unit = parameters->points.kind == POINTS_THICKNESS
                              ? 2.0f * (arrays->contact_material[point].x -
                                        arrays->contact_material[point].z) +
                                    1e-12f
                              : 1.0f;
            real each = falloff_at(&parameters->points, distance / unit) *
                        (is_own ? mass_over_mean_at(arrays, point) : 1.0f);
            /* Skip the particle itself, whose distance may be a rounding error above 0. */
            acceleration = vec3_madd(acceleration, toward,
                                     distance > 1e-3f * edge ? each / distance : (real)0.0f);
        }
    }
    return vec3_scale(acceleration, (real)strength);
}

KERNEL(find_field_acceleration)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec3 position = extrapolated_run(arrays, launch, i), acceleration = vec3_splat(0, 0, 0);
        mask free = load_run(arrays->position + i).w > 0.0f;
        for (int e = 0; bits_of(free) && e < arrays->force_settings->field_sources; e++) {
            GLOBAL const struct field_source *source = arrays->field_source + e;
            bool is_own = source->object == PARTICLE_OBJECT(arrays->particle_info[i]);
            if (source->is_points)
                acceleration = vec3_add(
                    acceleration, point_field_acceleration(arrays, launch, source, position,
                                                           run_edge(arrays, i), free, is_own));
            else if (!is_own && arrays->force_parameters[source->object].surface.kind != FIELD_NONE)
                acceleration =
                    vec3_add(acceleration,
                             surface_field_acceleration(arrays, launch, source, position, free));
        }
        store_run(arrays->field_acceleration + i,
                  vec4_of(vec3_select(free, acceleration, vec3_splat(0, 0, 0)), (real)0.0f));
    }
}

#endif
