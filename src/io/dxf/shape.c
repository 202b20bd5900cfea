/* From the layers of a piece to its shape. */
#include "base/check.h"
#include "io/dxf/pieces.h"

#include <strings.h>

/* Radians. A point that is marked as neither kind is a corner where the outline turns by more. */
static const double sharp_turn = 25 * M_PI / 180;
/* m: from a notch to its line, between two that are one, and the length of an inner line */
static const double least_length = 0.002;

struct shaping {
    const struct dxf_block *block;
    struct pool *pool;
    struct dxf_path cut;
    v3 mirror[2];
    bool has_mirror, is_half;
    struct dxf_shape *shape;
};

static bool find_line(const struct dxf_block *block, int layer, v3 line[2])
{
    for (const struct dxf_path *path = block->paths; path; path = path->next) {
        /* An arrow's head may be drawn too, so the longest segment counts. */
        for (int i = 0; path->layer == layer && i < segment_count(path); i++) {
            if (v3_distance(path->points[i], path_point(path, i + 1)) >
                v3_distance(line[0], line[1])) {
                line[0] = path->points[i];
                line[1] = path_point(path, i + 1);
            }
        }
    }
    return v3_distance(line[0], line[1]) > SAME_END;
}

/* The boundary's largest loop is the cut line, and any others are cut-outs. */
static tulle_status find_cut_line(struct shaping *shaping, const char *path, const char *name,
                                  tulle_error *error)
{
    struct dxf_path *loops = tl_paths_join(shaping->pool, shaping->block->paths, DXF_BOUNDARY);
    struct dxf_path *largest = loops;
    for (struct dxf_path *loop = loops; loop; loop = loop->next)
        largest = fabs(tl_path_area(loop)) > fabs(tl_path_area(largest)) ? loop : largest;
    if (shaping->pool->failed)
        return OUT_OF_MEMORY(error);
    if (!largest || fabs(tl_path_area(largest)) < SAME_END * SAME_END)
        return REFUSE(error, "%s: piece \"%s\": its boundary has no area", path, name);
    v3 first = largest->points[0], last = path_point(largest, -1);
    if (!largest->closed && !(shaping->has_mirror && tl_is_on_line(first, shaping->mirror) &&
                              tl_is_on_line(last, shaping->mirror)))
        return REFUSE(error, "%s: piece \"%s\": its boundary is open, with its ends %.3g mm apart",
                      path, name, 1000 * v3_distance(first, last));
    for (const struct dxf_path *loop = loops; loop; loop = loop->next)
        if (loop != largest && loop->closed)
            tl_path_append(shaping->pool, &shaping->shape->holes, *loop);
    shaping->cut = *largest;
    shaping->cut.closed = true;
    return TULLE_OK;
}

/* The text NM on a line says that it has no mirror image. */
static void add_layer(const struct shaping *shaping, int layer, struct dxf_path **list)
{
    struct dxf_path *path = tl_paths_join(shaping->pool, shaping->block->paths, layer);
    for (; path; path = path->next) {
        for (const struct dxf_mark *mark = shaping->block->marks; mark; mark = mark->next)
            path->single |= mark->text && strcasecmp(mark->text, "NM") == 0 &&
                            tl_path_distance(path, mark->at, NULL) < SAME_POINT;
        tl_path_append(shaping->pool, list, *path);
    }
}

static int vertex_near(const struct dxf_path *path, v3 point, double reach)
{
    int nearest = -1;
    for (int i = 0; i < path->count; i++) {
        if (v3_distance(path->points[i], point) < reach) {
            reach = v3_distance(path->points[i], point);
            nearest = i;
        }
    }
    return nearest;
}

/* Which of a layer's points count. Programs write a line's points after that line, which tells the
 * outline's own from the ends of inner lines. */
enum choice { OWN_POINTS, ALL_POINTS, CUT_LINE_POINTS, CHOICE_COUNT };

static int mark_vertices(const struct shaping *shaping, int layer, enum choice choice, bool *marked)
{
    int count = 0;
    for (const struct dxf_mark *mark = shaping->block->marks; mark; mark = mark->next) {
        bool is_own = mark->after &&
                      (mark->after->layer == DXF_BOUNDARY || mark->after->layer == DXF_SEAM_LINE);
        if (mark->text || mark->layer != layer || (choice == OWN_POINTS && !is_own) ||
            (choice == CUT_LINE_POINTS && vertex_near(&shaping->cut, mark->at, SAME_END) < 0))
            continue;
        for (int image = 0; image <= shaping->is_half; image++) {
            int vertex = vertex_near(&shaping->shape->outline,
                                     image ? reflected(mark->at, shaping->mirror) : mark->at,
                                     choice == CUT_LINE_POINTS ? INFINITY : SAME_END);
            count += vertex >= 0 && !marked[vertex];
            if (vertex >= 0)
                marked[vertex] = true;
        }
    }
    return count;
}

/* Digitised outlines have points that all but repeat, and that often step back. */
static struct dxf_path without_stutters(struct pool *pool, const struct dxf_path *path)
{
    struct dxf_path clean = {.closed = true};
    for (int i = 0; i < path->count; i++)
        if (clean.count == 0 ||
            (v3_distance(path->points[i], path_point(&clean, -1)) >= SAME_END &&
             (i + 1 < path->count || v3_distance(path->points[i], clean.points[0]) >= SAME_END)))
            tl_path_add(pool, &clean, path->points[i]);
    return clean;
}

static double turn_at(const struct dxf_path *path, int vertex)
{
    v3 before = v3_sub(path->points[vertex], path_point(path, vertex - 1));
    v3 after = v3_sub(path_point(path, vertex + 1), path->points[vertex]);
    return fabs(atan2(v3_cross(before, after).z, v3_dot(before, after)));
}

static void find_corners(const struct shaping *shaping)
{
    struct dxf_shape *shape = shaping->shape;
    struct dxf_path *outline = &shape->outline, turned = {.closed = true};
    int count = outline->count, found = 0, first = 0;
    bool *turns = TAKE(shaping->pool, bool, count), *curves = TAKE(shaping->pool, bool, count);
    shape->is_corner = TAKE(shaping->pool, bool, count);
    if (shaping->pool->failed)
        return;
    /* A half's ends on the mirror line are on its cut line and its seam line alike. */
    for (int choice = 0; choice < CHOICE_COUNT && found < 3; choice++)
        found += mark_vertices(shaping, DXF_TURN_POINTS, (enum choice)choice, turns);
    mark_vertices(shaping, DXF_CURVE_POINTS, ALL_POINTS, curves);
    found = 0;
    for (int i = count - 1; i >= 0; i--) {
        turns[i] |= !curves[i] && turn_at(outline, i) > sharp_turn;
        found += turns[i];
        first = turns[i] ? i : first;
    }
    for (int i = 0; i < count; i++) {
        tl_path_add(shaping->pool, &turned, path_point(outline, first + i));
        shape->is_corner[i] = turns[(first + i) % count] || i == 0 || (found < 2 && i == count / 2);
    }
    *outline = turned;
}

/* A notch on the cut line passes to the nearest place on the seam line. */
static void add_notch(const struct shaping *shaping, v3 at)
{
    struct dxf_shape *shape = shaping->shape;
    double place = 0;
    if (tl_path_distance(&shape->outline, at, NULL) > least_length &&
        tl_path_distance(&shaping->cut, at, NULL) > least_length)
        return;
    for (int image = 0; image <= shaping->is_half; image++) {
        tl_path_distance(&shape->outline, image ? reflected(at, shaping->mirror) : at, &place);
        v3 notch = path_at(&shape->outline, place);
        if (vertex_near(&shape->notches, notch, least_length) < 0)
            tl_path_add(shaping->pool, &shape->notches, notch);
    }
}

/* A notch is a point, or is drawn: as a slit from the cut line, or as a V with both ends on it. */
static void find_notches(const struct shaping *shaping)
{
    for (const struct dxf_mark *mark = shaping->block->marks; mark; mark = mark->next)
        if (!mark->text && is_notch_layer(mark->layer))
            add_notch(shaping, mark->at);
    for (const struct dxf_path *path = shaping->block->paths; path; path = path->next) {
        if (!is_notch_layer(path->layer))
            continue;
        v3 first = path->points[0], last = path_point(path, -1);
        double further = tl_path_distance(&shaping->cut, first, NULL) -
                         tl_path_distance(&shaping->cut, last, NULL);
        add_notch(shaping, v3_between(first, last, fabs(further) < SAME_END ? 0.5 : further > 0));
    }
}

/* The share of the way from `from` to `to` at which it next crosses the outline; 1 for nowhere. */
static double next_crossing(const struct dxf_path *outline, v3 from, v3 to, double after)
{
    double least = 1;
    for (int i = 0; i < outline->count; i++) {
        v3 side = v3_sub(path_point(outline, i + 1), outline->points[i]);
        v3 way = v3_sub(to, from), gap = v3_sub(outline->points[i], from);
        double across = v3_cross(way, side).z;
        double share = across != 0 ? v3_cross(gap, side).z / across : 1;
        double on_side = across != 0 ? v3_cross(gap, way).z / across : -1;
        if (on_side >= -1e-9 && on_side <= 1 + 1e-9 && share > after + 1e-9 && share < least)
            least = share;
    }
    return least;
}

static void keep_part(const struct shaping *shaping, struct dxf_path *part, struct dxf_path **list)
{
    tl_path_close(part);
    if (tl_path_length(part) > least_length)
        tl_path_append(shaping->pool, list, *part);
    *part = (struct dxf_path){0};
}

/* Appends the parts that are neither in the allowance nor along the outline. */
static void clip_line(const struct shaping *shaping, const struct dxf_path *line,
                      struct dxf_path **list)
{
    const struct dxf_path *outline = &shaping->shape->outline;
    struct dxf_path part = {0};
    for (int i = 0; i < segment_count(line); i++) {
        v3 from = line->points[i], to = path_point(line, i + 1);
        double start = 0;
        while (start < 1) {
            double end = next_crossing(outline, from, to, start);
            v3 middle = v3_between(from, to, (start + end) / 2);
            if (tl_path_encloses(outline, middle) &&
                tl_path_distance(outline, middle, NULL) > SAME_POINT) {
                tl_path_extend(shaping->pool, &part, v3_between(from, to, start));
                tl_path_extend(shaping->pool, &part, v3_between(from, to, end));
            } else {
                keep_part(shaping, &part, list);
            }
            start = end;
        }
    }
    keep_part(shaping, &part, list);
}

/* A cut-out that is open, or that reaches the outline, is kept as a line. */
static void sort_inner_paths(const struct shaping *shaping)
{
    struct dxf_shape *shape = shaping->shape;
    struct dxf_path *lines = shape->lines, *holes = shape->holes;
    if (shaping->is_half) {
        lines = tl_mirror_paths(shaping->pool, lines, shaping->mirror);
        holes = tl_mirror_paths(shaping->pool, holes, shaping->mirror);
    }
    shape->lines = shape->holes = NULL;
    for (; lines; lines = lines->next)
        clip_line(shaping, lines, &shape->lines);
    for (; holes; holes = holes->next) {
        bool is_hole = holes->closed;
        for (int i = 0; is_hole && i < holes->count; i++)
            is_hole = tl_path_encloses(&shape->outline, holes->points[i]) &&
                      tl_path_distance(&shape->outline, holes->points[i], NULL) > SAME_END;
        if (is_hole)
            tl_path_append(shaping->pool, &shape->holes, *holes);
        else
            clip_line(shaping, holes, &shape->lines);
    }
}

static void move_paths(struct dxf_path *path, int quarters, v3 shift)
{
    for (; path; path = path->next) {
        for (int i = 0; i < path->count; i++) {
            v3 point = v3_add(path->points[i], shift);
            for (int turn = 0; turn < quarters; turn++)
                point = (v3){-point.y, point.x, 0};
            path->points[i] = point;
        }
    }
}

static void set_upright(const struct shaping *shaping)
{
    struct dxf_shape *shape = shaping->shape;
    v3 grain[2] = {{0, 0, 0}, {0, 0, 0}};
    double degrees = 0;
    if (find_line(shaping->block, DXF_GRAIN_LINE, grain))
        degrees = atan2(grain[0].x - grain[1].x, grain[1].y - grain[0].y) * 180 / M_PI;
    /* A piece on the bias, at 45° and a rounding error, stays as it is drawn. */
    int quarters = (int)copysign(floor((fabs(degrees) + 44) / 90), -degrees);
    shape->grain = degrees + 90 * quarters;
    struct box box = EMPTY_BOX;
    for (int i = 0; i < shape->outline.count; i++)
        box = box_with(box, (struct box){shape->outline.points[i], shape->outline.points[i]});
    struct dxf_path *lists[] = {&shape->outline, &shape->notches, shape->lines, shape->holes};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        move_paths(lists[i], (quarters + 4) % 4, v3_scale(v3_add(box.low, box.high), -0.5));
}

tulle_status tl_dxf_shape(const char *path, const struct dxf_piece *piece, struct pool *pool,
                          struct dxf_shape *shape, tulle_error *error)
{
    struct shaping shaping = {.block = &piece->block, .pool = pool, .shape = shape};
    *shape = (struct dxf_shape){0};
    shaping.has_mirror = find_line(&piece->block, DXF_MIRROR_LINE, shaping.mirror);
    TRY(find_cut_line(&shaping, path, piece->name, error));
    add_layer(&shaping, DXF_INNER_LINES, &shape->lines);
    add_layer(&shaping, DXF_CUT_OUTS, &shape->holes);
    shape->outline = tl_seam_line(
        pool, &shaping.cut, tl_paths_join(pool, piece->block.paths, DXF_SEAM_LINE), &shape->lines);
    shape->outline = without_stutters(pool, &shape->outline);
    shaping.is_half = shaping.has_mirror && tl_is_half(&shape->outline, shaping.mirror);
    if (shaping.is_half)
        shape->outline = tl_unfold(pool, &shape->outline, shaping.mirror, &shape->holes);
    if (!pool->failed && shape->outline.count < 3)
        return REFUSE(error, "%s: piece \"%s\": its seam line has no area", path, piece->name);
    find_corners(&shaping);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    find_notches(&shaping);
    sort_inner_paths(&shaping);
    set_upright(&shaping);
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}
