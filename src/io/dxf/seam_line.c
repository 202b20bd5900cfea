/* Layer 14 holds a piece's whole seam line, or only the parts of it that have an allowance, or
 * stitching that lies within the piece. */
#include "io/dxf/pieces.h"

/* m: a deep hem's, across its corner */
static const double widest_allowance = 0.12;

static bool keeps_near(const struct dxf_path *path, const struct dxf_path *other)
{
    for (int i = 0; i < 2 * segment_count(path); i++)
        if (tl_path_distance(other, path_at(path, i / 2.0), NULL) > widest_allowance)
            return false;
    return true;
}

/* How far `to` lies ahead of `from`, as places on a closed path. */
static double ahead(const struct dxf_path *path, double from, double to)
{
    return fmod(to - from + path->count, path->count);
}

/* Puts an open seam whose ends lie on the outline in place of the lesser part that it cuts off. */
static struct dxf_path splice(struct pool *pool, const struct dxf_path *outline,
                              const struct dxf_path *seam)
{
    double ends[2];
    struct dxf_path sides[2] = {{.closed = true}, {.closed = true}};
    tl_path_distance(outline, seam->points[0], &ends[0]);
    tl_path_distance(outline, path_point(seam, -1), &ends[1]);
    for (int back = 0; back < 2; back++) {
        for (int i = 0; i < seam->count; i++)
            tl_path_extend(pool, &sides[back], path_point(seam, back ? -1 - i : i));
        double from = ends[!back], to = from + ahead(outline, from, ends[back]);
        for (int i = (int)from + 1; i < to; i++)
            if (v3_distance(path_point(outline, i), path_at(outline, from)) > SAME_END &&
                v3_distance(path_point(outline, i), path_at(outline, to)) > SAME_END)
                tl_path_extend(pool, &sides[back], path_point(outline, i));
    }
    return sides[fabs(tl_path_area(&sides[1])) > fabs(tl_path_area(&sides[0]))];
}

struct dxf_path tl_seam_line(struct pool *pool, const struct dxf_path *cut,
                             const struct dxf_path *seams, struct dxf_path **lines)
{
    const struct dxf_path *whole = NULL;
    for (const struct dxf_path *seam = seams; seam; seam = seam->next) {
        struct dxf_path loop = *seam;
        loop.closed = true;
        double gap = v3_distance(seam->points[0], path_point(seam, -1));
        if ((seam->closed || gap < tl_path_length(seam) / 100) && keeps_near(cut, &loop) &&
            (!whole || fabs(tl_path_area(seam)) > fabs(tl_path_area(whole))))
            whole = seam;
    }
    /* Some programs draw the seam line as the boundary, and the cut line around it. */
    struct dxf_path outline =
        whole && fabs(tl_path_area(whole)) < fabs(tl_path_area(cut)) ? *whole : *cut;
    outline.closed = true;
    for (const struct dxf_path *seam = seams; seam && !pool->failed; seam = seam->next) {
        if (!whole && !seam->closed && keeps_near(seam, cut) &&
            tl_path_distance(cut, seam->points[0], NULL) < SAME_END &&
            tl_path_distance(cut, path_point(seam, -1), NULL) < SAME_END)
            outline = splice(pool, &outline, seam);
        else if (seam != whole)
            tl_path_append(pool, lines, *seam);
    }
    return outline;
}
