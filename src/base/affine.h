/* Affine maps in double precision, and their parts: a translation, a rotation and a scale. */
#ifndef TL_AFFINE_H
#define TL_AFFINE_H

#include "base/vector.h"

#include <stdbool.h>

struct affine {
    v3 axes[3]; /* where x, y and z go */
    v3 shift;
};

#define AFFINE_IDENTITY ((struct affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

/* Scaled, then turned, then moved. */
struct stance {
    double translation[3];
    double rotation[4]; /* a unit quaternion: x, y, z, w */
    double scale[3];
};

static inline v3 affine_direction(const struct affine *map, v3 a)
{
    return v3_add(v3_add(v3_scale(map->axes[0], a.x), v3_scale(map->axes[1], a.y)),
                  v3_scale(map->axes[2], a.z));
}

static inline v3 affine_point(const struct affine *map, v3 a)
{
    return v3_add(affine_direction(map, a), map->shift);
}

static inline double affine_determinant(const struct affine *map)
{
    return v3_dot(map->axes[0], v3_cross(map->axes[1], map->axes[2]));
}

/* Of the linear part. */
static inline v3 affine_row(const struct affine *map, int row)
{
    const v3 *a = map->axes;
    return row == 0   ? (v3){a[0].x, a[1].x, a[2].x}
           : row == 1 ? (v3){a[0].y, a[1].y, a[2].y}
                      : (v3){a[0].z, a[1].z, a[2].z};
}

/* Takes a point back through a rigid map, whose rotation's inverse is its transpose. */
static inline v3 affine_undo(const struct affine *map, v3 point)
{
    v3 a = v3_sub(point, map->shift);
    return (v3){v3_dot(map->axes[0], a), v3_dot(map->axes[1], a), v3_dot(map->axes[2], a)};
}

/* The sum of the squares of the linear part. */
double tl_affine_size2(const struct affine *map);

/* `outer` after `inner`. */
struct affine tl_affine_product(const struct affine *outer, const struct affine *inner);
/* False, with the identity, for a map that flattens space. */
bool tl_affine_invert(const struct affine *map, struct affine *inverse);
/* Stricter: false, with `inverse` untouched, also where rounding would swamp the result. */
bool tl_affine_invert_safely(const struct affine *map, struct affine *inverse);
/* A unit normal that stays on its side of the surface, in a mirror too. */
v3 tl_affine_normal(const struct affine *map, v3 normal);
/* Adds `weight` times `map` to `sum`. */
void tl_affine_add(struct affine *sum, const struct affine *map, double weight);
/* Each number, `share` of the way. */
struct affine tl_affine_between(const struct affine *from, const struct affine *to, double share);

/* As three rows of four numbers. */
enum { MATRIX_SIZE = 12 };
struct affine tl_affine_read(const double *matrix);
void tl_affine_write(const struct affine *map, double *matrix);

struct affine tl_affine_of(const struct stance *stance);
/* Shear is lost. */
struct stance tl_stance_of(const struct affine *map);
struct stance tl_stance_between(const struct stance *from, const struct stance *to, double share);

/* All zeros becomes no rotation. */
void tl_quaternion_normalise(double *quaternion);
/* Along the shorter arc. */
void tl_quaternion_between(const double *from, const double *to, double share, double *between);

#endif
