/* A tailor's mannequin: tapered capsules, blended. Only the half at x >= 0 is listed. */
#include "base/pool.h"
#include "bench/shapes/character.h"
#include "bench/shapes/limbs.h"

enum { HIPS, SPINE, CHEST, HEAD, ARM, FOREARM, THIGH, SHIN, FOOT, SIDE_BONES = 5 };

/* clang-format off */
static const struct limb trunk[] = {
    {{0.052, 1.315,  0.002}, {0.040, 1.090,  0.006}, 0.106, 0.090, 0.01},  /* ribs to waist */
    {{0.040, 1.060,  0.006}, {0.056, 0.945, -0.004}, 0.086, 0.100, 0.02},  /* waist to hip */
    {{0.064, 0.925, -0.034}, {0.066, 0.910, -0.034}, 0.080, 0.080, 0.025}, /* seat */
    {{0.020, 1.445, -0.022}, {0.160, 1.402, -0.012}, 0.048, 0.046, 0.05},  /* shoulder */
    {{0.000, 1.460, -0.018}, {0.000, 1.580,  0.000}, 0.054, 0.050, 0.02},  /* neck */
};

static const struct limb arm[] = {
    {{0.188, 1.392, -0.012}, {0.392, 1.180, -0.022}, 0.053, 0.038, 0.01},  /* upper arm */
    {{0.398, 1.174, -0.021}, {0.572, 0.996,  0.008}, 0.038, 0.026, 0.001}, /* forearm */
    {{0.604, 0.966,  0.002}, {0.672, 0.884,  0.010}, 0.019, 0.011, 0.02},  /* hand */
    {{0.602, 0.968,  0.026}, {0.674, 0.882,  0.034}, 0.019, 0.011, 0.02},
    {{0.590, 0.972,  0.034}, {0.612, 0.926,  0.068}, 0.014, 0.009, 0.012}, /* thumb */
};

static const struct limb leg[] = {
    {{0.096, 0.880,  0.000}, {0.122, 0.505,  0.010}, 0.079, 0.052, 0.01},  /* thigh */
    {{0.124, 0.470,  0.006}, {0.132, 0.365, -0.012}, 0.050, 0.055, 0.002}, /* knee to calf */
    {{0.133, 0.345, -0.013}, {0.148, 0.090, -0.018}, 0.054, 0.030, 0.001}, /* shin */
    {{0.149, 0.038, -0.030}, {0.150, 0.022,  0.140}, 0.037, 0.021, 0.03},  /* foot */
    {{0.152, 0.034,  0.000}, {0.178, 0.018,  0.120}, 0.030, 0.017, 0.015},
};

static const struct figure_bone bones[] = {
    {"Hips",      -1, { 0,     0.96,  0},     { 0,     1.02,  0},     0.135},
    {"Spine",      0, { 0,     1.08,  0},     { 0,     1.18,  0},     0.130},
    {"Chest",      1, { 0,     1.23,  0},     { 0,     1.38,  0},     0.160},
    {"Head",       2, { 0,     1.54, -0.01},  { 0,     1.67,  0},     0.075},
    {"Arm.L",      2, { 0.182, 1.40, -0.012}, { 0.385, 1.19, -0.022}, 0.035},
    {"Forearm.L",  4, { 0.400, 1.17, -0.022}, { 0.672, 0.88,  0.020}, 0.035},
    {"Thigh.L",    0, { 0.094, 0.90,  0},     { 0.121, 0.53,  0.010}, 0.060},
    {"Shin.L",     6, { 0.123, 0.49,  0.008}, { 0.147, 0.11, -0.018}, 0.055},
    {"Foot.L",     7, { 0.149, 0.07, -0.020}, { 0.160, 0.02,  0.140}, 0.050},
    {"Arm.R",      2, {-0.182, 1.40, -0.012}, {-0.385, 1.19, -0.022}, 0.035},
    {"Forearm.R",  9, {-0.400, 1.17, -0.022}, {-0.672, 0.88,  0.020}, 0.035},
    {"Thigh.R",    0, {-0.094, 0.90,  0},     {-0.121, 0.53,  0.010}, 0.060},
    {"Shin.R",    11, {-0.123, 0.49,  0.008}, {-0.147, 0.11, -0.018}, 0.055},
    {"Foot.R",    12, {-0.149, 0.07, -0.020}, {-0.160, 0.02,  0.140}, 0.050},
};
/* clang-format on */

/* An ellipsoid that is tilted, chin forward, and narrows toward the chin. */
static double head_distance(v3 point)
{
    double up = point.y - 1.636, taper = 1 + 1.1 * fmax(fmin(up, 0.12), -0.12);
    v3 shares = {point.x / (0.077 * taper), up / 0.114,
                 (point.z - 0.016 + 0.18 * up) / (0.092 * taper)};
    return 0.085 * (v3_length(shares) - 1);
}

static double distance(v3 point)
{
    v3 half = mirrored(point, 0);
    double body = blend_in(INFINITY, trunk, COUNT_OF(trunk), mirrored(point, 0.02));
    body = smooth_minimum(body, head_distance(point), 0.015);
    body = smooth_minimum(body, blend_in(INFINITY, arm, COUNT_OF(arm), half), 0.015);
    return smooth_minimum(body, blend_in(INFINITY, leg, COUNT_OF(leg), half), 0.02);
}

static struct shape body(double edge)
{
    /* A plane of nodes at x = 0 keeps the two legs apart, however narrow the gap. */
    double margin = 3 * edge, half_width = ceil(0.69 / edge) * edge + margin;
    return tl_field_shape(distance, (v3){-half_width, -margin, -0.13 - margin},
                          (v3){half_width, 1.75 + margin, 0.17 + margin}, edge);
}

/* The left heel strikes at a phase of a quarter. A knee bends most as its leg swings through. */
static v3 angles(int bone, double phase)
{
    double side = bone < ARM + SIDE_BONES ? 1 : -1;
    double stride = side * sin(2 * M_PI * phase);
    double swing = pow((1 + side * cos(2 * M_PI * phase + 0.45)) / 2, 3);
    double thigh = -4 - 19 * stride - 10 * swing, knee = 5 + 48 * swing;
    switch (side > 0 ? bone : bone - SIDE_BONES) {
    case HIPS:
        return (v3){1, -4 * stride, 0};
    case SPINE:
        return (v3){1, 4 * stride, 0};
    case CHEST:
        return (v3){0, 4 * stride, 0};
    case HEAD:
        return (v3){-1, -4 * stride, 0};
    case ARM:
        return (v3){16 * stride + 2, 0, -26 * side};
    case FOREARM:
        return (v3){7 * stride - 18, 0, -6 * side};
    case THIGH:
        return (v3){thigh, 0, -0.5 * side};
    case SHIN:
        return (v3){knee, 0, 0};
    default:
        return (v3){-0.55 * (thigh + knee), 0, 0};
    }
}

static v3 sway(double phase)
{
    return (v3){-0.012 * cos(2 * M_PI * phase), 0.014 * (cos(4 * M_PI * phase) - 1), 0};
}

const struct rigged_figure tl_mannequin = {.file = "mannequin",
                                           .skeleton = "Mannequin",
                                           .clip = "Walk",
                                           .bones = bones,
                                           .bone_count = COUNT_OF(bones),
                                           .softness = 0.016,
                                           .crotch = 0.82,
                                           .cycle = 1.2,
                                           .key_count = 37,
                                           .angles = angles,
                                           .sway = sway,
                                           .body = body,
                                           .edge = 0.014};
