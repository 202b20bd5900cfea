#include "bench/shapes/runner.h"

enum { HIPS, SPINE, CHEST, HEAD, ARM, FOREARM, THIGH, SHIN, FOOT, SIDE_BONES = 5 };

/* m over which one bone's weight gives way to the next's. */
#define SOFTNESS 0.012

/* clang-format off */
const struct runner_bone tl_runner_bones[RUNNER_BONES] = {
    {"Hips",      -1, { 0,     0.93,  0},     { 0,     1.00,  0},     0.125},
    {"Spine",      0, { 0,     1.05,  0},     { 0,     1.16,  0},     0.115},
    {"Chest",      1, { 0,     1.20,  0},     { 0,     1.34,  0},     0.135},
    {"Head",       2, { 0,     1.50, -0.01},  { 0,     1.64,  0},     0.070},
    {"Arm.L",      2, { 0.172, 1.37, -0.012}, { 0.335, 1.16, -0.025}, 0.040},
    {"Forearm.L",  4, { 0.343, 1.15, -0.022}, { 0.535, 0.85,  0.036}, 0.035},
    {"Thigh.L",    0, { 0.088, 0.85,  0},     { 0.092, 0.52,  0.008}, 0.060},
    {"Shin.L",     6, { 0.092, 0.48,  0.006}, { 0.098, 0.10, -0.018}, 0.050},
    {"Foot.L",     7, { 0.098, 0.06, -0.020}, { 0.115, 0.02,  0.130}, 0.045},
    {"Arm.R",      2, {-0.172, 1.37, -0.012}, {-0.335, 1.16, -0.025}, 0.040},
    {"Forearm.R",  9, {-0.343, 1.15, -0.022}, {-0.535, 0.85,  0.036}, 0.035},
    {"Thigh.R",    0, {-0.088, 0.85,  0},     {-0.092, 0.52,  0.008}, 0.060},
    {"Shin.R",    11, {-0.092, 0.48,  0.006}, {-0.098, 0.10, -0.018}, 0.050},
    {"Foot.R",    12, {-0.098, 0.06, -0.020}, {-0.115, 0.02,  0.130}, 0.045},
};
/* clang-format on */

static double nearness(const struct runner_bone *bone, v3 point)
{
    bool is_leg_across = bone->joint.y < 0.9 && bone->joint.x * point.x < 0 && point.y < 0.78;
    v3 axis = v3_sub(bone->tip, bone->joint), offset = v3_sub(point, bone->joint);
    double along = fmin(fmax(v3_dot(offset, axis) / v3_dot(axis, axis), 0), 1);
    double distance = v3_distance(offset, v3_scale(axis, along)) - bone->radius;
    return is_leg_across ? 0 : exp(-distance / SOFTNESS);
}

void tl_runner_weigh(v3 point, uint8_t bones[4], float weights[4])
{
    double all[RUNNER_BONES], kept[4], sum = 0;
    for (int i = 0; i < RUNNER_BONES; i++)
        all[i] = nearness(&tl_runner_bones[i], point);
    for (int slot = 0; slot < 4; slot++) {
        int best = 0;
        for (int i = 1; i < RUNNER_BONES; i++)
            best = all[i] > all[best] ? i : best;
        bones[slot] = (uint8_t)best;
        sum += kept[slot] = all[best];
        all[best] = -1;
    }
    for (int slot = 0; slot < 4; slot++)
        weights[slot] = (float)(kept[slot] / sum);
}

/* Degrees about z, then y, then x. A turn about +x swings a hanging limb back. */
static v3 angles_of(int bone, double phase)
{
    double side = bone < ARM + SIDE_BONES ? 1 : -1;
    double stride = side * sin(2 * M_PI * phase), later = side * cos(2 * M_PI * phase + 0.5);
    switch (side > 0 ? bone : bone - SIDE_BONES) {
    case HIPS:
        return (v3){6, -7 * stride, 0};
    case SPINE:
        return (v3){4, 8 * stride, 0};
    case CHEST:
        return (v3){2, 9 * stride, 0};
    case HEAD:
        return (v3){-9, -9 * stride, 0};
    case ARM:
        return (v3){34 * stride - 4, 0, -22 * side};
    case FOREARM:
        return (v3){12 * stride - 78, 0, -32 * side};
    case THIGH:
        return (v3){-20 - 36 * stride, 0, 0};
    case SHIN:
        return (v3){56 + 44 * later, 0, 0};
    default:
        return (v3){6 - 14 * stride, 0, 0};
    }
}

void tl_runner_turn(int bone, double phase, float quaternion[4])
{
    v3 half = v3_scale(angles_of(bone, phase), M_PI / 360);
    v3 s = {sin(half.x), sin(half.y), sin(half.z)}, c = {cos(half.x), cos(half.y), cos(half.z)};
    quaternion[0] = (float)(s.x * c.y * c.z + c.x * s.y * s.z);
    quaternion[1] = (float)(c.x * s.y * c.z - s.x * c.y * s.z);
    quaternion[2] = (float)(c.x * c.y * s.z + s.x * s.y * c.z);
    quaternion[3] = (float)(c.x * c.y * c.z - s.x * s.y * s.z);
}

v3 tl_runner_hips(double phase)
{
    return v3_add(tl_runner_bones[HIPS].joint, (v3){0, -0.035 * cos(4 * M_PI * phase), 0});
}

v3 tl_cape_point(double across, double down, double lift)
{
    double shoulders = 1 - exp(-14 * down), angle = 1.1 * across;
    double width = 0.075 + 0.12 * shoulders + 0.2 * down + lift;
    double depth = 0.06 + 0.075 * shoulders + 0.14 * down + lift;
    return (v3){width * sin(angle), 1.47 + 0.04 * shoulders - down, -0.025 - depth * cos(angle)};
}

double tl_cape_reach(double down)
{
    return fmin(fmax(1.6 * (down - 0.07), 0), 1);
}
