#include "tests/solver/intersection_support.h"

#include <stdlib.h>

/* Differences take 41 bits, so a determinant fits. */
__extension__ typedef __int128 wide;

struct triangle {
    int64_t corners[3][3];
    int64_t low[3], high[3];
};

static int side_of(const int64_t *a, const int64_t *b, const int64_t *c, const int64_t *point)
{
    wide volume = 0;
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        wide normal = (wide)(b[i] - a[i]) * (c[j] - a[j]) - (wide)(b[j] - a[j]) * (c[i] - a[i]);
        volume += normal * (point[k] - a[k]);
    }
    return (volume > 0) - (volume < 0);
}

/* An end in the triangle's plane is no crossing, which leaves out edges that share a corner with
 * it. Passing through its border is one, so that nothing slips between two triangles. */
static bool pierces(const int64_t *from, const int64_t *to, const struct triangle *triangle)
{
    const int64_t *a = triangle->corners[0], *b = triangle->corners[1], *c = triangle->corners[2];
    if (side_of(a, b, c, from) * side_of(a, b, c, to) >= 0)
        return false;
    int ab = side_of(from, to, a, b), bc = side_of(from, to, b, c), ca = side_of(from, to, c, a);
    return ab * bc >= 0 && bc * ca >= 0 && ca * ab >= 0;
}

static int count_between(const struct triangle *one, const struct triangle *other)
{
    for (int axis = 0; axis < 3; axis++) {
        if (one->low[axis] > other->high[axis] || other->low[axis] > one->high[axis])
            return 0;
    }
    int count = 0;
    for (int k = 0; k < 3; k++) {
        count += pierces(one->corners[k], one->corners[(k + 1) % 3], other);
        count += pierces(other->corners[k], other->corners[(k + 1) % 3], one);
    }
    return count;
}

/* Of a coordinate, from the first sheet's first vertex. */
static double offset_of(const struct sheet *sheets, const struct sheet *sheet, size_t number)
{
    return sheet->positions[number] - sheets->positions[number % 3];
}

/* The most binary places with which every offset takes 39 bits or fewer. */
static int places_for(const struct sheet *sheets, size_t count)
{
    double farthest = 4;
    for (size_t s = 0; s < count; s++) {
        for (size_t i = 0; i < 3 * sheets[s].vertex_count; i++) {
            double offset = fabs(offset_of(sheets, &sheets[s], i));
            if (!(offset < 1e5))
                ck_abort_msg("an offset of %g m is out of range", offset);
            farthest = fmax(farthest, offset);
        }
    }
    return 38 - ilogb(farthest);
}

static struct triangle snap_triangle(const struct sheet *sheets, const struct sheet *sheet,
                                     size_t t, int places)
{
    struct triangle triangle;
    for (int axis = 0; axis < 3; axis++) {
        int64_t low = INT64_MAX, high = INT64_MIN;
        for (int k = 0; k < 3; k++) {
            double offset = offset_of(sheets, sheet, 3 * sheet->triangles[3 * t + k] + axis);
            int64_t snapped = triangle.corners[k][axis] = llround(ldexp(offset, places));
            low = snapped < low ? snapped : low;
            high = snapped > high ? snapped : high;
        }
        triangle.low[axis] = low;
        triangle.high[axis] = high;
    }
    return triangle;
}

int count_crossings(const struct sheet *sheets, size_t count)
{
    struct triangle *triangles = calloc(count * 2 * SHEET_MOST_VERTICES, sizeof *triangles);
    ck_assert_ptr_nonnull(triangles);
    int places = places_for(sheets, count);
    size_t total = 0;
    for (size_t s = 0; s < count; s++)
        for (size_t t = 0; t < sheets[s].triangle_count; t++)
            triangles[total++] = snap_triangle(sheets, &sheets[s], t, places);
    int crossings = 0;
    for (size_t i = 0; i < total; i++)
        for (size_t j = 0; j < i; j++)
            crossings += count_between(&triangles[i], &triangles[j]);
    free(triangles);
    return crossings;
}

void follow_object(tulle_world *world, tulle_object object, struct sheet *sheet)
{
    tulle_error error;
    ASSERT_OK(tulle_get_positions(world, object, 0, sheet->vertex_count, sheet->positions, &error));
}
