/* The figure with a skeleton and a cape, running on the spot. */
#include "base/pool.h"
#include "bench/shapes/character.h"

enum { HIPS, SPINE, CHEST, HEAD, ARM, FOREARM, THIGH, SHIN, FOOT, SIDE_BONES = 5 };

/* clang-format off */
static const struct figure_bone bones[] = {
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

static v3 sway(double phase)
{
    return (v3){0, -0.035 * cos(4 * M_PI * phase), 0};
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

const struct rigged_figure tl_runner = {.file = "runner",
                                        .skeleton = "Runner",
                                        .clip = "Run",
                                        .bones = bones,
                                        .bone_count = COUNT_OF(bones),
                                        .softness = 0.012,
                                        .crotch = 0.78,
                                        .cycle = 0.7,
                                        .key_count = 22,
                                        .angles = angles_of,
                                        .sway = sway,
                                        .body = tl_figure_shape,
                                        .edge = 0.02,
                                        .has_cape = true};
