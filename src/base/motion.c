#include "base/motion.h"

#include "base/sorted.h"

tulle_key tl_key_at(const tulle_motion *motion, double time)
{
    size_t index =
        tl_key_before(&motion->keys->time, sizeof *motion->keys, motion->key_count, time);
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

static struct affine turn_about(int axis, double degrees)
{
    /* Whole turns are dropped while that is still exact. */
    double radians = remainder(degrees, 360) * (M_PI / 180);
    double c = cos(radians);
    double s = sin(radians);
    if (axis == 0)
        return (struct affine){.axes = {{1, 0, 0}, {0, c, s}, {0, -s, c}}};
    if (axis == 1)
        return (struct affine){.axes = {{c, 0, -s}, {0, 1, 0}, {s, 0, c}}};
    return (struct affine){.axes = {{c, s, 0}, {-s, c, 0}, {0, 0, 1}}};
}

struct affine tl_transform_at(const tulle_motion *motion, double time)
{
    struct affine result = AFFINE_IDENTITY;
    if (motion->key_count == 0)
        return result;
    tulle_key key = tl_key_at(motion, time);
    for (int axis = 0; axis < 3; axis++) {
        if (key.rotate[axis] != 0) {
            struct affine turn = turn_about(axis, key.rotate[axis]);
            result = tl_affine_product(&turn, &result);
        }
    }
    v3 pivot = v3_at(motion->pivot, 0);
    v3 back_to_pivot = v3_sub(pivot, affine_direction(&result, pivot));
    result.shift = v3_add(back_to_pivot, v3_at(key.translate, 0));
    return result;
}
