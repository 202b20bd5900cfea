/* The local wind at each particle. It is procedural: no flow is solved.
 *
 *     u = (u_world + u_object + u_gust) Π shadow + Σ wake, over the field sources
 *
 * Gusts are a sum of random Fourier modes (src/solver/forces/gusts.c). A shadow factor is the mean
 * free length of rays cast upwind, over the shadow's distance. A wake is a surface's velocity,
 * fading linearly with distance. The models of shadows and wakes are this project's own.
 * `local_wind` stores u − u_world, and is held for `wind_every` substeps. */
#ifndef TL_KERNELS_FORCES_LOCAL_WIND_CL
#define TL_KERNELS_FORCES_LOCAL_WIND_CL

#define MANY_REGISTERS

#include "kernels/forces/nearest_point.h"

enum { SHADOW_RAYS = 12, SHAPE_RAY_STEPS = 8 };
/* Barycentric. It keeps a ray from passing between two adjacent triangles. */
#define RAY_TOLERANCE 1e-4f
#define GOLDEN_ANGLE 2.39996323f

/* Evaluated at the middle of the substeps for which the wind is held. */
INLINE vec3 gust_at(const struct arrays *arrays, const struct launch *launch, vec3 position)
{
    int middle = min(2 * (launch->island.substep - 1) + launch->forces.wind_every,
                     launch->island.substep - 1 + launch->island.substeps);
    scalar time = 0.5f * (scalar)middle * launch->island.dt;
    vec3 gust = vec3_splat(0, 0, 0);
    FOR_ROLLED (k, GUST_WAVES) {
        GLOBAL const struct gust_wave *wave = arrays->gust + k;
        real angle = vec3_dot(splat_array(wave->wave_vector), position) +
                     (wave->phase + wave->frequency * time);
        gust = vec3_madd(gust, splat_array(wave->amplitude), sin(angle));
    }
    return gust;
}

/* The ray's length to an analytic shape, by Newton's method on the signed distance. It cannot
 * overshoot, because every shape is convex. */
INLINE real ray_to_shape(GLOBAL const scalar4 *shape, const struct bvh_query *ray, real tolerance)
{
    real t = (real)0.0f, distance = t;
    FOR_ROLLED (iteration, SHAPE_RAY_STEPS) {
        vec3 normal;
        distance = shape_distance(shape, vec3_madd(ray->origin, ray->direction, t), &normal);
        real step = real_max(distance, (real)0.0f) /
                    real_max(-vec3_dot(normal, ray->direction), (real)1e-9f);
        t = real_min(t + step, ray->range);
    }
    return distance < tolerance ? t : ray->range;
}

/* Shortens the ray to a hit beyond `least`, by Cramer's rule (Möller and Trumbore 1997, "Fast,
 * Minimum Storage Ray/Triangle Intersection"). */
INLINE void clip_ray_to_triangle(const struct arrays *arrays, const struct launch *launch,
                                 int cluster, int triangle, real least, struct bvh_query *ray)
{
    vec3 corner[3];
    FOR_UNROLLED (k, 3)
        corner[k] = splat_xyz(
            extrapolated_position(arrays, launch, corner_in_cluster(arrays, cluster, triangle, k)));
    vec3 one = vec3_sub(corner[1], corner[0]), other = vec3_sub(corner[2], corner[0]);
    vec3 offset = vec3_sub(ray->origin, corner[0]), normal = vec3_cross(one, other);
    vec3 turn = vec3_cross(offset, ray->direction);
    real facing = -vec3_dot(ray->direction, normal);
    mask not_parallel = facing * facing > 1e-8f * vec3_dot(normal, normal);
    real inverse = 1.0f / (not_parallel ? facing : (real)1.0f);
    real b = vec3_dot(other, turn) * inverse, c = -vec3_dot(one, turn) * inverse;
    real t = vec3_dot(offset, normal) * inverse;
    mask hit = not_parallel & (b > -RAY_TOLERANCE) & (c > -RAY_TOLERANCE) &
               (b + c < 1.0f + RAY_TOLERANCE) & (t > least);
    ray->range = hit ? real_min(t, ray->range) : ray->range;
}

/* The ray's length to its first hit, or its range. A cloth shadows itself too, but hits within
 * half an edge of the ray's origin are ignored. */
INLINE real ray_length(const struct arrays *arrays, const struct launch *launch,
                       GLOBAL const struct field_source *source, struct bvh_query ray, real edge,
                       bool is_own)
{
    if (source->leaves == 0)
        return ray_to_shape(shape_of_object(arrays, launch, source->object), &ray, 0.01f * edge);
    FOR_BVH_LEAVES (leaf, source, &ray) {
        FOR_ROLLED (triangle, primitive_count(arrays, source->first + leaf, LEAF_TRIANGLES))
            clip_ray_to_triangle(arrays, launch, source->first + leaf, triangle,
                                 is_own ? 0.5f * edge : (real)0.0f, &ray);
    }
    return ray.range;
}

/* The fraction of the wind that passes a source. The rays fill a cone about `upwind` in a
 * golden-angle spiral (Vogel 1979, "A better way to construct the sunflower head"). */
INLINE real shadow_factor(const struct arrays *arrays, const struct launch *launch,
                          GLOBAL const struct field_source *source, vec3 position, vec3 upwind,
                          real edge, bool is_own)
{
    GLOBAL const struct force_parameters *parameters = arrays->force_parameters + source->object;
    vec3 side = vec3_normalize(vec3_cross(
        upwind, vec3_select(real_abs(upwind.y) < 0.9f, vec3_splat(0, 1, 0), vec3_splat(1, 0, 0))));
    vec3 up = vec3_cross(side, upwind);
    int rays = parameters->shadow_diffusion > 0.0f ? SHADOW_RAYS : 1;
    real sum = (real)0.0f;
    FOR_ROLLED (k, rays) {
        scalar slope = parameters->shadow_diffusion * sqrt(((scalar)k + 0.5f) / SHADOW_RAYS);
        vec3 direction = vec3_madd(upwind, side, (real)(slope * cos(GOLDEN_ANGLE * (scalar)k)));
        direction = vec3_madd(direction, up, (real)(slope * sin(GOLDEN_ANGLE * (scalar)k)));
        /* `direction` has a unit component along the wind, so ray lengths are measured along the
         * wind. */
        struct bvh_query ray = {position, direction, (real)parameters->shadow_distance, true};
        sum += ray_length(arrays, launch, source, ray, edge, is_own);
    }
    return sum / ((scalar)rays * parameters->shadow_distance);
}

/* wake = s v − 4 k s (1 − s) v_tangential, where v is the surface's velocity, k the vorticity and
 * s = 1 − distance / push_distance. The second term reverses the air that slides past, most at half
 * the distance, which closes an eddy on each side. */
INLINE vec3 wake_velocity(const struct arrays *arrays, const struct launch *launch,
                          GLOBAL const struct field_source *source, vec3 position)
{
    GLOBAL const struct force_parameters *parameters = arrays->force_parameters + source->object;
    struct nearest_point nearest =
        nearest_point_on(arrays, launch, source, position, (real)parameters->push_distance);
    real share = nearest.found ? 1.0f - nearest.distance / parameters->push_distance : (real)0.0f;
    return vec3_madd(vec3_scale(nearest.velocity, share),
                     vec3_tangential(nearest.velocity, nearest.away),
                     -4.0f * parameters->push_vorticity * share * (1.0f - share));
}

KERNEL(find_local_wind)
{
    vec3 world = vec3_splat(launch->island.wind[0], launch->island.wind[1], launch->island.wind[2]);
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec3 position = extrapolated_run(arrays, launch, i), wake = vec3_splat(0, 0, 0);
        vec3 steady = vec3_add(world, splat_array(run_force_parameters(arrays, i)->wind)),
             wind = steady;
        if (arrays->force_settings->has_gusts)
            wind = vec3_add(wind, gust_at(arrays, launch, position));
        for (int e = 0; e < arrays->force_settings->field_sources; e++) {
            GLOBAL const struct field_source *source = arrays->field_source + e;
            GLOBAL const struct force_parameters *parameters =
                arrays->force_parameters + source->object;
            bool is_own = source->object == PARTICLE_OBJECT(arrays->particle_info[i]);
            if (source->is_points)
                continue;
            if (parameters->shadow_distance > 0.0f && bits_of(vec3_dot(steady, steady) > 1e-12f))
                wind =
                    vec3_scale(wind, shadow_factor(arrays, launch, source, position,
                                                   vec3_scale(vec3_normalize(steady), (real)-1.0f),
                                                   run_edge(arrays, i), is_own));
            if (parameters->push_distance > 0.0f && !is_own)
                wake = vec3_add(wake, wake_velocity(arrays, launch, source, position));
        }
        store_run(arrays->local_wind + i,
                  vec4_of(vec3_sub(vec3_add(wind, wake), world), (real)0.0f));
    }
}

#endif
