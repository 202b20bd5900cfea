/* Strips along a cloth's borders and UV seams. They show a pocket, which light alone does not. */
#include "viewer/live/frame.h"

#include <stdlib.h>
#include <string.h>

/* m: a strip's width, and how far it lies off each face of the cloth. */
static const double strip_width = 0.002, strip_lift = 0.0003;

enum { STRIP_VERTICES = 8, STRIP_TRIANGLES = 4 };

/* Within a panel, each edge has two sides that compare equal. */
struct side {
    double key[6]; /* each end's vertex, u and v; the lower vertex first */
    size_t corner; /* opposite it */
};

static size_t corner_after(size_t corner, size_t steps)
{
    return corner - corner % 3 + (corner + steps) % 3;
}

static struct side side_opposite(const tulle_mesh *cloth, size_t corner)
{
    struct side side = {.corner = corner};
    bool falls =
        cloth->triangles[corner_after(corner, 1)] > cloth->triangles[corner_after(corner, 2)];
    for (size_t end = 0; end < 2; end++) {
        size_t at = corner_after(corner, falls ? 2 - end : 1 + end);
        side.key[3 * end] = cloth->triangles[at];
        if (cloth->uvs)
            memcpy(side.key + 3 * end + 1, cloth->uvs + 2 * at, sizeof(double[2]));
    }
    return side;
}

static int compare_sides(const void *one, const void *other)
{
    const double *a = ((const struct side *)one)->key, *b = ((const struct side *)other)->key;
    for (int i = 0; i < 6; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

/* Lists the corners that lie opposite a panel's outline, and counts them. */
static size_t find_outlines(struct side *sides, size_t count, size_t *found)
{
    size_t total = 0;
    qsort(sides, count, sizeof *sides, compare_sides);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_sides(&sides[first], &sides[end]) == 0)
            end++;
        for (size_t i = first; end - first != 2 && i < end; i++)
            found[total++] = sides[i].corner;
    }
    return total;
}

/* Within the corner's triangle, in front of it and behind it. */
static void shape_strip(const tulle_mesh *cloth, size_t corner, uint32_t first, double *positions,
                        uint32_t *triangles)
{
    v3 apex = v3_at(cloth->positions, cloth->triangles[corner]),
       ends[2] = {v3_at(cloth->positions, cloth->triangles[corner_after(corner, 1)]),
                  v3_at(cloth->positions, cloth->triangles[corner_after(corner, 2)])};
    v3 normal = v3_cross(v3_unit(v3_sub(ends[1], ends[0])), v3_sub(apex, ends[0]));
    double share = strip_width / fmax(v3_length(normal), strip_width);
    for (uint32_t face = 0; face < 2; face++) {
        v3 lift = v3_scale(v3_unit(normal), face == 0 ? strip_lift : -strip_lift);
        uint32_t at = first + 4 * face;
        for (uint32_t end = 0; end < 2; end++) {
            v3_put(positions, at + end, v3_add(ends[end], lift));
            v3_put(positions, at + 2 + end, v3_add(v3_between(ends[end], apex, share), lift));
        }
        const uint32_t quad[] = {at, at + 1, at + 3, at, at + 3, at + 2};
        memcpy(triangles + COUNT_OF(quad) * face, quad, sizeof quad);
    }
}

tulle_status seams_mesh(const tulle_mesh *cloth, struct pool *pool, tulle_mesh *mesh,
                        tulle_error *error)
{
    size_t corners = 3 * cloth->triangle_count, *found = TAKE(pool, size_t, corners);
    struct side *sides = TAKE(pool, struct side, corners);
    if (!found || !sides)
        return OUT_OF_MEMORY(error);
    for (size_t corner = 0; corner < corners; corner++)
        sides[corner] = side_opposite(cloth, corner);
    size_t count = find_outlines(sides, corners, found);
    double *positions = TAKE(pool, double, 3 * count * STRIP_VERTICES);
    uint32_t *triangles = TAKE(pool, uint32_t, 3 * count * STRIP_TRIANGLES);
    if (!positions || !triangles)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        shape_strip(cloth, found[i], (uint32_t)(i * STRIP_VERTICES), positions,
                    triangles + 3 * i * STRIP_TRIANGLES);
    *mesh = (tulle_mesh){
        count * STRIP_VERTICES, positions, count * STRIP_TRIANGLES, triangles, NULL, NULL};
    return TULLE_OK;
}
