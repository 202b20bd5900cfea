#include "base/transform.h"

const struct transform tl_transform_identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};

/* The last key at or before `time`, or the first of all. */
static size_t key_before(const tulle_motion *motion, double time)
{
    size_t low = 0;
    size_t high = motion->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (motion->keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

tulle_key tl_key_at(const tulle_motion *motion, double time)
{
    size_t index = key_before(motion, time);
    tulle_key key = motion->keys[index];
    if (time <= key.time || index + 1 == motion->key_count)
        return key;
    const tulle_key *next = &motion->keys[index + 1];
    double fraction = (time - key.time) / (next->time - key.time);
    for (int axis = 0; axis < 3; axis++) {
        key.rotate[axis] += fraction * (next->rotate[axis] - key.rotate[axis]);
        key.translate[axis] += fraction * (next->translate[axis] - key.translate[axis]);
    }
    return key;
}

static struct transform turn_about(int axis, double degrees)
{
    /* Whole turns are dropped while that is still exact. */
    double radians = remainder(degrees, 360) * (M_PI / 180);
    double c = cos(radians);
    double s = sin(radians);
    if (axis == 0)
        return (struct transform){.rows = {{1, 0, 0}, {0, c, -s}, {0, s, c}}};
    if (axis == 1)
        return (struct transform){.rows = {{c, 0, s}, {0, 1, 0}, {-s, 0, c}}};
    return (struct transform){.rows = {{c, -s, 0}, {s, c, 0}, {0, 0, 1}}};
}

/* The rotation's transpose, which is its inverse, times a vector. */
static v3 turn_back(const struct transform *transform, v3 a)
{
    const v3 *rows = transform->rows;
    return v3_add(v3_add(v3_scale(rows[0], a.x), v3_scale(rows[1], a.y)), v3_scale(rows[2], a.z));
}

struct transform tl_transform_at(const tulle_motion *motion, double time)
{
    struct transform result = tl_transform_identity;
    if (motion->key_count == 0)
        return result;
    tulle_key key = tl_key_at(motion, time);
    for (int axis = 0; axis < 3; axis++) {
        if (key.rotate[axis] != 0) {
            struct transform turn = turn_about(axis, key.rotate[axis]);
            result = tl_transform_then(&result, &turn);
        }
    }
    v3 pivot = v3_at(motion->pivot, 0);
    v3 back_to_pivot = v3_sub(pivot, tl_transform_direction(&result, pivot));
    result.shift = v3_add(back_to_pivot, v3_at(key.translate, 0));
    return result;
}

struct transform tl_transform_then(const struct transform *first, const struct transform *second)
{
    struct transform both = {.shift = tl_transform_point(second, first->shift)};
    for (int row = 0; row < 3; row++)
        both.rows[row] = turn_back(first, second->rows[row]);
    return both;
}

v3 tl_transform_point(const struct transform *transform, v3 point)
{
    return v3_add(tl_transform_direction(transform, point), transform->shift);
}

v3 tl_transform_direction(const struct transform *transform, v3 direction)
{
    const v3 *rows = transform->rows;
    return (v3){v3_dot(rows[0], direction), v3_dot(rows[1], direction), v3_dot(rows[2], direction)};
}

v3 tl_transform_undo(const struct transform *transform, v3 point)
{
    return turn_back(transform, v3_sub(point, transform->shift));
}

bool tl_transform_invert(const struct transform *transform, struct transform *inverse)
{
    const v3 *rows = transform->rows;
    v3 x = v3_cross(rows[1], rows[2]), y = v3_cross(rows[2], rows[0]),
       z = v3_cross(rows[0], rows[1]);
    double volume = v3_dot(rows[0], x);
    double size2 = v3_dot(rows[0], rows[0]) + v3_dot(rows[1], rows[1]) + v3_dot(rows[2], rows[2]);
    if (!(volume * volume > 1e-16 * size2 * size2 * size2))
        return false;
    *inverse = (struct transform){.rows = {v3_scale((v3){x.x, y.x, z.x}, 1 / volume),
                                           v3_scale((v3){x.y, y.y, z.y}, 1 / volume),
                                           v3_scale((v3){x.z, y.z, z.z}, 1 / volume)}};
    inverse->shift = v3_scale(tl_transform_direction(inverse, transform->shift), -1);
    return true;
}

static v3 mix(v3 from, v3 to, double weight)
{
    return v3_add(from, v3_scale(v3_sub(to, from), weight));
}

struct transform tl_transform_mix(const struct transform *from, const struct transform *to,
                                  double weight)
{
    struct transform mixed = {.shift = mix(from->shift, to->shift, weight)};
    for (int row = 0; row < 3; row++)
        mixed.rows[row] = mix(from->rows[row], to->rows[row], weight);
    return mixed;
}

struct transform tl_transform_read(const double *matrix)
{
    return (struct transform){{v3_at(matrix, 0), v3_at(matrix + 4, 0), v3_at(matrix + 8, 0)},
                              {matrix[3], matrix[7], matrix[11]}};
}

void tl_transform_write(const struct transform *transform, double *matrix)
{
    const double shift[3] = {transform->shift.x, transform->shift.y, transform->shift.z};
    for (size_t row = 0; row < 3; row++) {
        v3_put(matrix + 4 * row, 0, transform->rows[row]);
        matrix[4 * row + 3] = shift[row];
    }
}
