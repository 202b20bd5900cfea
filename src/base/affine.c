#include "base/affine.h"

struct affine tl_affine_product(const struct affine *outer, const struct affine *inner)
{
    struct affine product = {.shift = affine_point(outer, inner->shift)};
    for (int i = 0; i < 3; i++)
        product.axes[i] = affine_direction(outer, inner->axes[i]);
    return product;
}

static struct affine cofactors(const struct affine *map)
{
    struct affine result = {0};
    for (int i = 0; i < 3; i++)
        result.axes[i] = v3_cross(map->axes[(i + 1) % 3], map->axes[(i + 2) % 3]);
    return result;
}

double tl_affine_size2(const struct affine *map)
{
    double sum = 0;
    for (int row = 0; row < 3; row++)
        sum += v3_dot(affine_row(map, row), affine_row(map, row));
    return sum;
}

static struct affine inverse_of(const struct affine *map, double determinant)
{
    struct affine turn = cofactors(map), inverse = {0};
    for (int i = 0; i < 3; i++)
        inverse.axes[i] = v3_scale(affine_row(&turn, i), 1 / determinant);
    inverse.shift = v3_scale(affine_direction(&inverse, map->shift), -1);
    return inverse;
}

bool tl_affine_invert(const struct affine *map, struct affine *inverse)
{
    double determinant = affine_determinant(map);
    bool exists = isnormal(1 / determinant);
    *inverse = exists ? inverse_of(map, determinant) : AFFINE_IDENTITY;
    return exists;
}

bool tl_affine_invert_safely(const struct affine *map, struct affine *inverse)
{
    double volume = v3_dot(affine_row(map, 0), v3_cross(affine_row(map, 1), affine_row(map, 2)));
    double size2 = tl_affine_size2(map);
    if (!(volume * volume > 1e-16 * size2 * size2 * size2))
        return false;
    *inverse = inverse_of(map, volume);
    return true;
}

v3 tl_affine_normal(const struct affine *map, v3 normal)
{
    struct affine turn = cofactors(map);
    return v3_unit(v3_scale(affine_direction(&turn, normal), affine_determinant(map) < 0 ? -1 : 1));
}

void tl_affine_add(struct affine *sum, const struct affine *map, double weight)
{
    for (int i = 0; i < 3; i++)
        sum->axes[i] = v3_add(sum->axes[i], v3_scale(map->axes[i], weight));
    sum->shift = v3_add(sum->shift, v3_scale(map->shift, weight));
}

struct affine tl_affine_between(const struct affine *from, const struct affine *to, double share)
{
    struct affine between = {.shift = v3_between(from->shift, to->shift, share)};
    for (int i = 0; i < 3; i++)
        between.axes[i] = v3_between(from->axes[i], to->axes[i], share);
    return between;
}

static v3 column_of(const double *matrix, int column)
{
    return (v3){matrix[column], matrix[4 + column], matrix[8 + column]};
}

struct affine tl_affine_read(const double *matrix)
{
    return (struct affine){{column_of(matrix, 0), column_of(matrix, 1), column_of(matrix, 2)},
                           column_of(matrix, 3)};
}

void tl_affine_write(const struct affine *map, double *matrix)
{
    for (int column = 0; column < 4; column++) {
        v3 part = column < 3 ? map->axes[column] : map->shift;
        matrix[column] = part.x;
        matrix[4 + column] = part.y;
        matrix[8 + column] = part.z;
    }
}

struct affine tl_affine_of(const struct stance *stance)
{
    v3 axis = v3_at(stance->rotation, 0);
    struct affine map = AFFINE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        v3 twice = v3_scale(v3_cross(axis, map.axes[i]), 2);
        v3 change = v3_add(v3_scale(twice, stance->rotation[3]), v3_cross(axis, twice));
        map.axes[i] = v3_scale(v3_add(map.axes[i], change), stance->scale[i]);
    }
    map.shift = v3_at(stance->translation, 0);
    return map;
}

/* Each row is the quaternion times four times one of its own parts. The longest loses least. */
static void find_rotation(v3 x, v3 y, v3 z, double *rotation)
{
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best])
            best = i;
    for (int i = 0; i < 4; i++)
        rotation[i] = rows[best][i];
    tl_quaternion_normalise(rotation);
}

struct stance tl_stance_of(const struct affine *map)
{
    struct stance stance;
    v3 units[3];
    for (int i = 0; i < 3; i++) {
        double sign = i == 0 && affine_determinant(map) < 0 ? -1 : 1;
        stance.scale[i] = sign * v3_length(map->axes[i]);
        units[i] = v3_scale(v3_unit(map->axes[i]), sign);
    }
    find_rotation(units[0], units[1], units[2], stance.rotation);
    v3_put(stance.translation, 0, map->shift);
    return stance;
}

struct stance tl_stance_between(const struct stance *from, const struct stance *to, double share)
{
    struct stance between;
    for (int i = 0; i < 3; i++) {
        between.translation[i] = (1 - share) * from->translation[i] + share * to->translation[i];
        between.scale[i] = (1 - share) * from->scale[i] + share * to->scale[i];
    }
    tl_quaternion_between(from->rotation, to->rotation, share, between.rotation);
    return between;
}

static double dot4(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

void tl_quaternion_normalise(double *quaternion)
{
    double length = sqrt(dot4(quaternion, quaternion));
    for (int i = 0; i < 4; i++)
        quaternion[i] = length > 0 ? quaternion[i] / length : i == 3;
}

void tl_quaternion_between(const double *from, const double *to, double share, double *between)
{
    double cosine = dot4(from, to), angle = acos(fmin(fabs(cosine), 1));
    double first = angle > 1e-6 ? sin((1 - share) * angle) : 1 - share;
    double second = angle > 1e-6 ? sin(share * angle) : share;
    for (int i = 0; i < 4; i++)
        between[i] = first * from[i] + (cosine < 0 ? -second : second) * to[i];
    tl_quaternion_normalise(between);
}
