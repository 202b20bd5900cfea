/* After Horn 1987, "Closed-form Solution of Absolute Orientation Using Unit Quaternions": the
 * rotation is the eigenvector of the largest eigenvalue of a 4 × 4 matrix, which is formed from the
 * points' covariance. Squaring the matrix again and again leaves only that eigenvector. */
#include "base/rigid_fit.h"

#include <string.h>

/* The hint's weight, as a share of the points'. */
#define HINT_SHARE 1e-7
enum { SQUARINGS = 40 };

static v3 mean_of(const v3 *points, size_t count)
{
    v3 sum = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        sum = v3_add(sum, points[i]);
    return v3_scale(sum, 1 / (double)count);
}

/* Also scales it to a trace of 1. */
static void square(double matrix[4][4])
{
    double product[4][4] = {{0}}, trace = 0;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 16; j++)
            product[i][j / 4] += matrix[i][j % 4] * matrix[j % 4][j / 4];
        trace += product[i][i];
    }
    for (int i = 0; i < 16; i++)
        matrix[i / 4][i % 4] = product[i / 4][i % 4] / trace;
}

/* The rotation that is nearest to a linear map, which is not 0. */
static struct affine nearest_rotation(const struct affine *map)
{
    v3 x = map->axes[0], y = map->axes[1], z = map->axes[2];
    double shift = 2 * sqrt(tl_affine_size2(map)); /* makes every eigenvalue positive */
    double matrix[4][4] = {{shift + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                           {x.y + y.x, shift - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                           {z.x + x.z, y.z + z.y, shift - x.x - y.y + z.z, x.y - y.x},
                           {y.z - z.y, z.x - x.z, x.y - y.x, shift + x.x + y.y + z.z}};
    for (int i = 0; i < SQUARINGS; i++)
        square(matrix);
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = matrix[i][i] > matrix[best][best] ? i : best;
    struct stance stance = {.scale = {1, 1, 1}};
    memcpy(stance.rotation, matrix[best], sizeof stance.rotation);
    tl_quaternion_normalise(stance.rotation);
    return tl_affine_of(&stance);
}

struct affine tl_rigid_fit(const v3 *from, const v3 *to, size_t count, const struct affine *hint)
{
    v3 old_centre = mean_of(from, count), new_centre = mean_of(to, count);
    struct affine covariance = {0};
    for (size_t i = 0; i < count; i++) {
        v3 old = v3_sub(from[i], old_centre), now = v3_sub(to[i], new_centre);
        struct affine term = {
            .axes = {v3_scale(now, old.x), v3_scale(now, old.y), v3_scale(now, old.z)}};
        tl_affine_add(&covariance, &term, 1);
    }
    tl_affine_add(&covariance, hint, HINT_SHARE * (sqrt(tl_affine_size2(&covariance)) + 1e-9));
    struct affine fit = nearest_rotation(&covariance);
    fit.shift = v3_sub(new_centre, affine_direction(&fit, old_centre));
    return fit;
}
