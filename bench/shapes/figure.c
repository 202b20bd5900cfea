/* A shop-window figure: tapered capsules, blended. Only the half at x >= 0 is listed. */
#include "bench/shapes/limbs.h"
#include "bench/shapes/shape.h"

/* clang-format off */
static const struct limb torso[] = {
    {{0.040, 1.290, -0.005}, {0.030, 1.080,  0.005}, 0.092, 0.074, 0.01}, /* ribs to waist */
    {{0.030, 1.060,  0.005}, {0.058, 0.930, -0.008}, 0.070, 0.094, 0.03}, /* waist to hip */
    {{0.062, 0.900, -0.035}, {0.064, 0.890, -0.035}, 0.078, 0.078, 0.02}, /* seat */
    {{0.055, 1.290,  0.040}, {0.064, 1.250,  0.062}, 0.036, 0.052, 0.03}, /* bust */
    {{0.030, 1.390, -0.015}, {0.150, 1.375, -0.012}, 0.046, 0.043, 0.05}, /* shoulder */
    {{0.000, 1.420, -0.018}, {0.000, 1.550, -0.005}, 0.045, 0.041, 0.03}, /* neck */
};

static const struct limb extremities[] = {
    {{0.000, 1.638,  0.000}, {0.000, 1.565,  0.035}, 0.082, 0.052, 0.02}, /* head */
    {{0.172, 1.372, -0.012}, {0.335, 1.160, -0.025}, 0.045, 0.033, 0.015}, /* upper arm */
    {{0.350, 1.138, -0.020}, {0.470, 0.965,  0.015}, 0.034, 0.021, 0.012}, /* forearm */
    {{0.492, 0.932,  0.022}, {0.535, 0.855,  0.036}, 0.026, 0.019, 0.012}, /* hand */
    {{0.088, 0.850, -0.002}, {0.092, 0.500,  0.008}, 0.080, 0.047, 0.02}, /* thigh */
    {{0.092, 0.480,  0.006}, {0.096, 0.360, -0.012}, 0.043, 0.051, 0.012}, /* knee to calf */
    {{0.096, 0.345, -0.012}, {0.098, 0.080, -0.018}, 0.049, 0.027, 0.006}, /* shin */
    {{0.098, 0.036, -0.028}, {0.115, 0.022,  0.130}, 0.036, 0.022, 0.03}, /* foot */
};
/* clang-format on */

double tl_torso_distance(v3 point)
{
    return blend_in(INFINITY, torso, sizeof torso / sizeof *torso, mirrored(point, 0.015));
}

double tl_figure_distance(v3 point)
{
    return blend_in(tl_torso_distance(point), extremities, sizeof extremities / sizeof *extremities,
                    mirrored(point, 0));
}

struct shape tl_figure_shape(double edge)
{
    /* A plane of nodes at x = 0 keeps the two legs apart, however narrow the gap. */
    double margin = 3 * edge, half_width = ceil(0.56 / edge) * edge + margin;
    return tl_field_shape(tl_figure_distance, (v3){-half_width, -margin, -0.13 - margin},
                          (v3){half_width, 1.73 + margin, 0.16 + margin}, edge);
}
