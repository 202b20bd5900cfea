/* In a graded nest, every size has the same paths in the same order, but often only the sample size
 * has turn points, curve points and notches. */
#include "io/dxf/pieces.h"

static const struct dxf_path *path_under(const struct dxf_block *block, const struct dxf_mark *mark,
                                         double *place)
{
    if (mark->after && tl_path_distance(mark->after, mark->at, place) < SAME_END)
        return mark->after;
    for (const struct dxf_path *path = block->paths; path; path = path->next)
        if (tl_path_distance(path, mark->at, place) < SAME_END)
            return path;
    return NULL;
}

/* The path that has the same place among those of its layer, or NULL. */
static const struct dxf_path *counterpart(const struct dxf_block *sample,
                                          const struct dxf_path *path, const struct dxf_block *size)
{
    int earlier = 0;
    for (const struct dxf_path *other = sample->paths; other != path; other = other->next)
        earlier += other->layer == path->layer;
    for (const struct dxf_path *other = size->paths; other; other = other->next)
        if (other->layer == path->layer && earlier-- == 0)
            return other;
    return NULL;
}

/* The vertex of `other` at the nearest share of the length. */
static int like_vertex(const struct dxf_path *path, double place, const struct dxf_path *other)
{
    double along = v3_distance(path_point(path, (int)place), path_at(path, place));
    for (int i = 0; i < (int)place; i++)
        along += v3_distance(path_point(path, i), path_point(path, i + 1));
    along *= tl_path_length(other) / fmax(tl_path_length(path), SAME_POINT);
    int vertex = 0;
    for (; vertex < segment_count(other); vertex++) {
        double step = v3_distance(other->points[vertex], path_point(other, vertex + 1));
        if (along <= step / 2)
            break;
        along -= step;
    }
    return vertex;
}

void tl_carry_points(struct pool *pool, const struct dxf_block *sample, struct dxf_block *size)
{
    bool has[DXF_LAST_SHAPED_NOTCH + 1] = {false};
    struct dxf_mark **end = &size->marks;
    for (; *end; end = &(*end)->next)
        if ((*end)->layer >= 0 && (*end)->layer <= DXF_LAST_SHAPED_NOTCH)
            has[(*end)->layer] = true;
    for (const struct dxf_mark *mark = sample->marks; mark; mark = mark->next) {
        double place = 0;
        bool is_wanted =
            mark->layer > DXF_BOUNDARY && mark->layer <= DXF_LAST_SHAPED_NOTCH && !has[mark->layer];
        const struct dxf_path *path = is_wanted ? path_under(sample, mark, &place) : NULL;
        const struct dxf_path *other = path ? counterpart(sample, path, size) : NULL;
        *end = other ? TAKE(pool, struct dxf_mark, 1) : NULL;
        if (!*end)
            continue;
        v3 at =
            path_at(other, other->count == path->count ? place : like_vertex(path, place, other));
        **end = (struct dxf_mark){mark->layer, at, mark->text, other, NULL};
        end = &(*end)->next;
    }
}
