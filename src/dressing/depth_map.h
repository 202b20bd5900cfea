/* A mesh seen along -Z, in an orthographic view: its nearest and furthest depth at each pixel. The
 * mesh may be open, inside out or in overlapping pieces. */
#ifndef TL_DRESSING_DEPTH_MAP_H
#define TL_DRESSING_DEPTH_MAP_H

#include "base/box.h"
#include "mesh/surface/surface.h"

struct depth_pixel {
    double front, back; /* z; front is the greater */
    int triangle;       /* the one in front, or -1 where the pixel is empty */
};

/* Columns count from -reach to reach, with 0 at x = 0. Rows count up from y = `bottom`. */
struct depth_map {
    int reach, rows;
    double bottom, pixel; /* m */
    struct depth_pixel *pixels;
};

/* Covers the box's height with `rows`. False where memory ran out. */
bool tl_draw_depth_map(struct pool *pool, const struct raw_mesh *mesh, struct box box, int rows,
                       struct depth_map *map);

struct box tl_mesh_bounds(const struct raw_mesh *mesh);

static inline size_t pixel_index(const struct depth_map *map, int column, int row)
{
    return (size_t)row * (size_t)(2 * map->reach + 1) + (size_t)(column + map->reach);
}

/* NULL where it is empty, or outside the map. */
static inline const struct depth_pixel *pixel_at(const struct depth_map *map, int column, int row)
{
    if (column < -map->reach || column > map->reach || row < 0 || row >= map->rows)
        return NULL;
    const struct depth_pixel *pixel = &map->pixels[pixel_index(map, column, row)];
    return pixel->triangle < 0 ? NULL : pixel;
}

static inline double thickness_at(const struct depth_map *map, int column, int row)
{
    const struct depth_pixel *pixel = pixel_at(map, column, row);
    return pixel ? pixel->front - pixel->back : 0;
}

static inline double height_of_row(const struct depth_map *map, int row)
{
    return map->bottom + (row + 0.5) * map->pixel;
}

#endif
