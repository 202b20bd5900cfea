#include "dressing/depth_map.h"

#include "mesh/spatial/bvh.h"

/* The widest map, in heights to each side. */
enum { MOST_REACH = 2 };

struct box tl_mesh_bounds(const struct raw_mesh *mesh)
{
    struct box box = EMPTY_BOX;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        v3 corner = v3_at(mesh->positions, mesh->triangles[i]);
        box = box_with(box, (struct box){corner, corner});
    }
    return box;
}

static double doubled_area(v3 a, v3 b, v3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int clamped(double number, int least, int most)
{
    return (int)fmin(fmax(number, least), most);
}

static void draw_triangle(const struct depth_map *map, const v3 *corners, int triangle)
{
    const double tolerance = -1e-9;
    double area = doubled_area(corners[0], corners[1], corners[2]);
    struct box box = v3_bounds(corners, 3);
    int left = clamped(ceil(box.low.x), -map->reach, map->reach);
    int right = clamped(floor(box.high.x), -map->reach, map->reach);
    int top = clamped(floor(box.high.y), 0, map->rows - 1);
    for (int row = clamped(ceil(box.low.y), 0, map->rows - 1); area != 0 && row <= top; row++) {
        for (int column = left; column <= right; column++) {
            v3 at = {column, row, 0};
            double a = doubled_area(at, corners[1], corners[2]) / area;
            double b = doubled_area(corners[0], at, corners[2]) / area;
            if (a < tolerance || b < tolerance || 1 - a - b < tolerance)
                continue;
            double z = a * corners[0].z + b * corners[1].z + (1 - a - b) * corners[2].z;
            struct depth_pixel *pixel = &map->pixels[pixel_index(map, column, row)];
            if (z > pixel->front)
                pixel->triangle = triangle;
            pixel->front = fmax(pixel->front, z);
            pixel->back = fmin(pixel->back, z);
        }
    }
}

bool tl_draw_depth_map(struct pool *pool, const struct raw_mesh *mesh, struct box box, int rows,
                       struct depth_map *map)
{
    double pixel = (box.high.y - box.low.y) / rows;
    int reach = clamped(ceil(fmax(box.high.x, -box.low.x) / pixel), 1, MOST_REACH * rows);
    size_t count = (size_t)rows * (size_t)(2 * reach + 1);
    *map = (struct depth_map){reach, rows, box.low.y, pixel, TAKE(pool, struct depth_pixel, count)};
    if (!map->pixels)
        return false;
    for (size_t i = 0; i < count; i++)
        map->pixels[i] = (struct depth_pixel){-INFINITY, INFINITY, -1};
    for (int t = 0; t < mesh->triangle_count; t++) {
        v3 corners[3];
        for (int k = 0; k < 3; k++) {
            v3 at = triangle_corner(mesh, t, k);
            corners[k] = (v3){at.x / pixel, (at.y - box.low.y) / pixel - 0.5, at.z};
        }
        draw_triangle(map, corners, t);
    }
    return true;
}
