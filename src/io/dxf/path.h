/* Paths in a drawing's plane, where z is 0. Where memory runs out, these leave a path short and the
 * pool failed. */
#ifndef TL_IO_DXF_PATH_H
#define TL_IO_DXF_PATH_H

#include "base/box.h"
#include "base/pool.h"

/* m. Points nearer than the first are one, and ends nearer than the second meet. */
#define SAME_POINT 2e-5
#define SAME_END 5e-4

struct dxf_path {
    int count, room;
    v3 *points;
    bool closed; /* a last segment leads back to the first point */
    bool single; /* it is not repeated in a mirrored half */
    int layer;
    struct dxf_path *next;
};

static inline int segment_count(const struct dxf_path *path)
{
    return path->count - (path->count > 0 && !path->closed);
}

/* Indices go round, in both directions. */
static inline v3 path_point(const struct dxf_path *path, int index)
{
    return path->points[(index % path->count + path->count) % path->count];
}

/* A place on a path is a segment's number plus the share of it. */
static inline v3 path_at(const struct dxf_path *path, double place)
{
    int segment = (int)floor(place);
    return v3_between(path_point(path, segment), path_point(path, segment + 1), place - segment);
}

/* Its mirror image in the line through two points. */
static inline v3 reflected(v3 point, const v3 line[2])
{
    v3 way = v3_unit(v3_sub(line[1], line[0]));
    v3 foot = v3_add(line[0], v3_scale(way, v3_dot(v3_sub(point, line[0]), way)));
    return v3_sub(v3_scale(foot, 2), point);
}

void tl_path_add(struct pool *pool, struct dxf_path *path, v3 point);
/* The same, unless the path already ends there. */
void tl_path_extend(struct pool *pool, struct dxf_path *path, v3 point);
/* Adds a copy of `path`, which shares its points, to the end of a list. */
void tl_path_append(struct pool *pool, struct dxf_path **list, struct dxf_path path);
/* Closes a path whose ends meet. */
void tl_path_close(struct dxf_path *path);

double tl_path_length(const struct dxf_path *path);
/* As if it were closed; positive where it runs anticlockwise. */
double tl_path_area(const struct dxf_path *path);
bool tl_path_encloses(const struct dxf_path *path, v3 point);
/* The distance to a path that has points. `place` may be NULL. */
double tl_path_distance(const struct dxf_path *path, v3 point, double *place);

/* The layer's paths, joined wherever their ends meet, without repeated points. Each begins with
 * the earliest path in it, and runs as that does. */
struct dxf_path *tl_paths_join(struct pool *pool, const struct dxf_path *list, int layer);

#endif
