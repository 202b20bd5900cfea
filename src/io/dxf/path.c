#include "io/dxf/path.h"

#include <string.h>

void tl_path_add(struct pool *pool, struct dxf_path *path, v3 point)
{
    if (path->count == path->room) {
        v3 *points = TAKE(pool, v3, 2 * (size_t)path->room + 2);
        if (!points)
            return;
        if (path->count > 0)
            memcpy(points, path->points, (size_t)path->count * sizeof *points);
        path->points = points;
        path->room = 2 * path->room + 2;
    }
    path->points[path->count++] = point;
}

void tl_path_extend(struct pool *pool, struct dxf_path *path, v3 point)
{
    if (path->count == 0 || v3_distance(path_point(path, -1), point) > SAME_POINT)
        tl_path_add(pool, path, point);
}

void tl_path_append(struct pool *pool, struct dxf_path **list, struct dxf_path path)
{
    while (*list)
        list = &(*list)->next;
    path.next = NULL;
    *list = path.count > 0 ? TAKE(pool, struct dxf_path, 1) : NULL;
    if (*list)
        **list = path;
}

void tl_path_close(struct dxf_path *path)
{
    double reach = path->closed ? SAME_POINT : SAME_END;
    if (path->count > 3 && v3_distance(path->points[0], path_point(path, -1)) <= reach) {
        path->count--;
        path->closed = true;
    }
}

double tl_path_length(const struct dxf_path *path)
{
    double length = 0;
    for (int i = 0; i < segment_count(path); i++)
        length += v3_distance(path->points[i], path_point(path, i + 1));
    return length;
}

double tl_path_area(const struct dxf_path *path)
{
    double area = 0;
    for (int i = 2; i < path->count; i++)
        area += v3_cross(v3_sub(path->points[i - 1], path->points[0]),
                         v3_sub(path->points[i], path->points[0]))
                    .z;
    return area / 2;
}

bool tl_path_encloses(const struct dxf_path *path, v3 point)
{
    bool inside = false;
    for (int i = 0; i < path->count; i++) {
        v3 a = path->points[i], b = path_point(path, i + 1);
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside;
}

double tl_path_distance(const struct dxf_path *path, v3 point, double *place)
{
    double least = v3_distance(path->points[0], point), nearest = 0;
    for (int i = 0; i < segment_count(path); i++) {
        double at = i + v3_share_along(path->points[i], path_point(path, i + 1), point);
        double distance = v3_distance(path_at(path, at), point);
        if (distance < least) {
            least = distance;
            nearest = at;
        }
    }
    if (place)
        *place = nearest;
    return least;
}

static void reverse(struct dxf_path *path)
{
    for (int i = 0, j = path->count - 1; i < j; i++, j--) {
        v3 point = path->points[i];
        path->points[i] = path->points[j];
        path->points[j] = point;
    }
}

/* Takes paths out of `rest` for as long as one meets the chain's end. */
static void grow(struct pool *pool, struct dxf_path *chain, struct dxf_path **rest)
{
    for (tl_path_close(chain); chain->count > 0 && !chain->closed; tl_path_close(chain)) {
        struct dxf_path **nearest = NULL;
        double least = SAME_END;
        int start = 0;
        for (struct dxf_path **link = rest; *link; link = &(*link)->next) {
            for (int end = 0; end >= -1 && !(*link)->closed; end--) {
                double gap = v3_distance(path_point(*link, end), path_point(chain, -1));
                if (gap < least) {
                    least = gap;
                    nearest = link;
                    start = end;
                }
            }
        }
        if (!nearest)
            return;
        for (int i = 1; i < (*nearest)->count; i++)
            tl_path_extend(pool, chain, path_point(*nearest, start == 0 ? i : -1 - i));
        *nearest = (*nearest)->next;
    }
}

struct dxf_path *tl_paths_join(struct pool *pool, const struct dxf_path *list, int layer)
{
    struct dxf_path *rest = NULL, *chains = NULL;
    for (; list; list = list->next)
        if (list->layer == layer)
            tl_path_append(pool, &rest, *list);
    while (rest) {
        struct dxf_path chain = {.closed = rest->closed, .single = rest->single, .layer = layer};
        for (int i = 0; i < rest->count; i++)
            tl_path_extend(pool, &chain, rest->points[i]);
        rest = rest->next;
        grow(pool, &chain, &rest);
        if (!chain.closed) {
            reverse(&chain);
            grow(pool, &chain, &rest);
            reverse(&chain);
        }
        if (chain.count > 1)
            tl_path_append(pool, &chains, chain);
    }
    return chains;
}
