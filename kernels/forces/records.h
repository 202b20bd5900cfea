/* The layouts of the forces module's arrays, for the host that packs them and the kernels. */
#ifndef TL_KERNELS_FORCES_RECORDS_H
#define TL_KERNELS_FORCES_RECORDS_H

#include "kernels/simd/lanes.h"

/* Fourier modes in the gusts, and partial sums in each sealed cloth's volume. */
enum { GUST_WAVES = 16, GAS_STRIPS = 32 };
/* A BVH node has 1 << BVH_SHIFT children. The top level may have several nodes. */
enum { BVH_LEVELS = 4, BVH_SHIFT = 3 };

/* m: the range of a field that never falls to zero. Its square still fits a float. */
#define UNBOUNDED_RANGE 1e15f
/* Two surfaces whose stickinesses reach this sum form an adhesive bond. */
#define BONDING_STICKINESS 2.0f
/* m/s: a slower impact does not bounce, so that cloth comes to rest. */
#define MIN_BOUNCE_SPEED 0.05f

enum surface_field { FIELD_NONE, FIELD_ALONG_NORMAL, FIELD_SINGLE_SIDED, FIELD_DOUBLE_SIDED };
enum point_field { POINTS_NONE, POINTS_WORLD, POINTS_THICKNESS };

enum { RAMP_PIECES = 15 };

/* A falloff is `first_value` plus one cubic for each piece, in t = clamp((x - from) *
 * inverse_width, 0, 1). `terms` are the coefficients of t, t² and t³. */
struct ramp_piece {
    scalar from, inverse_width;
    scalar terms[3];
};

struct falloff {
    scalar kind;     /* a surface_field or a point_field */
    scalar distance; /* the length that the ramp spans */
    scalar range;    /* m: the field is zero beyond this */
    scalar first_value, piece_count;
    struct ramp_piece pieces[RAMP_PIECES];
};

/* One object's settings, for the forces on it and those that it exerts. */
struct force_parameters {
    scalar local_gravity[3], wind[3];
    scalar shadow_distance, shadow_diffusion, push_distance, push_vorticity;
    struct falloff surface, points;
    scalar point_magnitude, self_attract;
    scalar pressure;      /* Pa, above atmospheric */
    scalar sealed_volume; /* m³ at that pressure, or 0 if the pressure is constant */
    scalar orientation;   /* -1 where a closed cloth's faces point inward, or 1 */
    scalar has_one_rings; /* not 0 with pressure or relative damping */
    scalar has_rope_drag; /* not 0 for a rope with air drag */
    scalar bounce, stickiness, magnitude; /* of an analytic collider */
};

/* The surface or the vertices of one object, as the source of a field, a wind shadow or a wake.
 * Its BVH is described in bvh.h. */
struct field_source {
    int object;
    int is_points;
    int first, count; /* clusters or particles; none for an analytic collider */
    int leaves;
    int first_box[BVH_LEVELS]; /* each level's start in `source_box` */
};

struct force_settings {
    int objects, field_sources;
    int has_fields, has_gusts, has_adhesion;
};

/* An object's place among the bodies that springs and ties join it to. */
struct gas_link {
    int first, next;    /* objects: they form a list, which ends with -1 */
    int round, rounds;  /* its number among the sealed ones, or -1; and their count */
    int first_equation; /* theirs, in `gas_system` */
};

/* One Fourier mode of the gusts: amplitude * sin(wave_vector · x + phase + frequency * t). */
struct gust_wave {
    scalar wave_vector[3], amplitude[3], phase, frequency;
};

/* The x of `adhesion_indices`. For a triangle, yzw are its corners; for an analytic collider, y is
 * its id. */
enum adhesion_kind { ADHESION_NONE, ADHESION_TRIANGLE, ADHESION_SHAPE };

/* An item of `surface_material`. base.h has its accessors. */
INLINE scalar4 make_surface_material(scalar bounce, scalar stickiness, scalar field_magnitude)
{
    return SCALAR4(bounce, stickiness, field_magnitude, 0.0f);
}

/* An item of `force_weight`. base.h has its accessors, with the units. */
INLINE scalar4 make_force_weight(scalar damping_rate, scalar mass_per_neighbour,
                                 scalar mass_over_mean, scalar rope_drag)
{
    return SCALAR4(damping_rate, mass_per_neighbour, mass_over_mean, rope_drag);
}

INLINE int bvh_nodes_at_level(int leaves, int level)
{
    return (leaves + (1 << BVH_SHIFT * level) - 1) >> BVH_SHIFT * level;
}

#endif
