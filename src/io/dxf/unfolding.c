/* Making a whole piece of the half that is drawn beside a mirror line. */
#include "io/dxf/pieces.h"

static double beside(v3 point, const v3 line[2])
{
    return v3_cross(v3_unit(v3_sub(line[1], line[0])), v3_sub(point, line[0])).z;
}

bool tl_is_on_line(v3 point, const v3 line[2])
{
    return fabs(beside(point, line)) < SAME_END;
}

bool tl_is_half(const struct dxf_path *path, const v3 mirror[2])
{
    int left = 0, right = 0, along = 0;
    for (int i = 0; i < path->count; i++) {
        left += beside(path->points[i], mirror) >= SAME_END;
        right += beside(path->points[i], mirror) <= -SAME_END;
        along += tl_is_on_line(path->points[i], mirror) &&
                 tl_is_on_line(path_point(path, i + 1), mirror);
    }
    return along > 0 && (left == 0) != (right == 0);
}

/* The run of points off the line that follows `first`, which is on it, and then its image. */
static struct dxf_path unfold_run(struct pool *pool, const struct dxf_path *half, int first,
                                  const v3 mirror[2])
{
    struct dxf_path whole = {.closed = true, .single = true, .layer = half->layer};
    int last = first + 1;
    while (!tl_is_on_line(path_point(half, last), mirror))
        last++;
    for (int i = first; i <= last; i++) {
        v3 point = path_point(half, i);
        bool is_end = i == first || i == last;
        tl_path_add(pool, &whole,
                    is_end ? v3_between(point, reflected(point, mirror), 0.5) : point);
    }
    for (int i = last - 1; i > first; i--)
        tl_path_add(pool, &whole, reflected(path_point(half, i), mirror));
    return whole;
}

struct dxf_path tl_unfold(struct pool *pool, const struct dxf_path *half, const v3 mirror[2],
                          struct dxf_path **cut_outs)
{
    struct dxf_path largest = {0};
    for (int i = 0; i < half->count; i++) {
        if (!tl_is_on_line(half->points[i], mirror) ||
            tl_is_on_line(path_point(half, i + 1), mirror))
            continue;
        struct dxf_path run = unfold_run(pool, half, i, mirror);
        bool is_larger = fabs(tl_path_area(&run)) > fabs(tl_path_area(&largest));
        tl_path_append(pool, cut_outs, is_larger ? largest : run);
        largest = is_larger ? run : largest;
    }
    return largest;
}

struct dxf_path *tl_mirror_paths(struct pool *pool, const struct dxf_path *paths,
                                 const v3 mirror[2])
{
    struct dxf_path *all = NULL;
    for (; paths; paths = paths->next) {
        struct dxf_path image = {.closed = paths->closed, .layer = paths->layer}, *pair = NULL;
        int on_line = 0;
        for (int i = 0; i < paths->count; i++) {
            on_line += tl_is_on_line(paths->points[i], mirror);
            tl_path_add(pool, &image, reflected(paths->points[i], mirror));
        }
        if (paths->single || on_line == paths->count) {
            tl_path_append(pool, &all, *paths);
        } else if (paths->closed && tl_is_half(paths, mirror)) {
            tl_path_append(pool, &all, tl_unfold(pool, paths, mirror, &all));
        } else {
            tl_path_append(pool, &pair, *paths);
            tl_path_append(pool, &pair, image);
            for (pair = tl_paths_join(pool, pair, paths->layer); pair; pair = pair->next)
                tl_path_append(pool, &all, *pair);
        }
    }
    return all;
}
