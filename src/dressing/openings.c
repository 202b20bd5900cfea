/* Tells a top from a skirt and from trousers, by its border loops. */
#include "dressing/clothing.h"
#include "dressing/depth_map.h"
#include "mesh/surface/edges.h"
#include "mesh/union_find.h"

/* Of the garment's longer side. A shorter loop is a slit or a buttonhole. */
static const double least_length = 0.1;
/* A leg's end lies more steeply than this below the garment's top, as run over rise. */
static const double leg_slope = 0.55;

struct loop {
    struct opening opening;
    struct box box;
    int loose_ends; /* a pocket's mouth has two, and is no loop */
};

static bool list_border(struct pool *pool, const struct clothing *clothing, int **ends, int *count)
{
    const struct raw_mesh *mesh = &clothing->mesh;
    struct faces faces = {0, mesh->vertex_count, TAKE(pool, int, 3 * (size_t)mesh->triangle_count)};
    int *loose = TAKE(pool, int, 3 * (size_t)mesh->triangle_count);
    *ends = TAKE(pool, int, 6 * (size_t)mesh->triangle_count);
    if (!faces.corners || !loose || !*ends)
        return false;
    for (int t = 0; t < mesh->triangle_count; t++) {
        int *corners = faces.corners + 3 * faces.count;
        for (int k = 0; k < 3; k++) {
            loose[3 * faces.count + k] = (int)mesh->triangles[3 * t + k];
            corners[k] = clothing->welded[mesh->triangles[3 * t + k]];
        }
        faces.count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    struct edge_table edges;
    if (!tl_edges_find(pool, &faces, &edges))
        return false;
    for (int side = 0; side < 3 * faces.count; side++)
        for (int end = 0; end < 2 && bucket_size(&edges.sides, edges.of_side[side]) == 1; end++)
            (*ends)[(*count)++] = side_end(loose, side, end);
    return true;
}

/* Returns a loop for each vertex, of which most are empty. */
static struct loop *trace_loops(struct pool *pool, const struct clothing *clothing, int *sets)
{
    const struct raw_mesh *mesh = &clothing->mesh;
    const int *welded = clothing->welded;
    int *ends = NULL, count = 0;
    int *degrees = TAKE(pool, int, mesh->vertex_count);
    struct loop *loops = TAKE(pool, struct loop, mesh->vertex_count);
    if (!sets || !degrees || !loops || !list_border(pool, clothing, &ends, &count))
        return NULL;
    for (int i = 0; i < count; i++) {
        join_sets(sets, welded[ends[i]], welded[ends[i ^ 1]]);
        degrees[welded[ends[i]]]++;
    }
    for (int i = 0; i < count; i++) {
        struct loop *loop = &loops[lowest_in_set(sets, welded[ends[i]])];
        v3 at = v3_at(mesh->positions, ends[i]);
        double length = v3_distance(at, v3_at(mesh->positions, ends[i ^ 1])) / 2;
        if (loop->opening.length == 0 || at.y < loop->opening.lowest.y)
            loop->opening.lowest = at;
        loop->opening.number = (int)(loop - loops);
        loop->box =
            box_with(loop->opening.length > 0 ? loop->box : EMPTY_BOX, (struct box){at, at});
        loop->opening.length += length;
        loop->loose_ends += degrees[welded[ends[i]]] == 1;
        if (length > 0)
            loop->opening.centre =
                v3_between(loop->opening.centre, at, length / loop->opening.length);
    }
    return loops;
}

static bool is_central(const struct loop *loop)
{
    return fabs(loop->opening.centre.x) < 0.3 * (loop->box.high.x - loop->box.low.x);
}

static void keep_further(struct opening *kept, struct opening other, v3 from)
{
    if (kept->length == 0 || v3_distance(other.centre, from) > v3_distance(kept->centre, from))
        *kept = other;
}

static void sort_loops(struct clothing *clothing, const struct loop *loops)
{
    struct box box = tl_mesh_bounds(&clothing->mesh);
    v3 size = v3_sub(box.high, box.low), top = {0, box.high.y, 0};
    double least = least_length * fmax(size.x, size.y), hem = INFINITY;
    for (int i = 0; i < clothing->mesh.vertex_count; i++) {
        if (loops[i].opening.length > least && is_central(&loops[i])) {
            hem = fmin(hem, loops[i].box.low.y);
            keep_further(&clothing->top, loops[i].opening, (v3){0, box.low.y - size.y, 0});
        }
    }
    for (int i = 0; i < clothing->mesh.vertex_count; i++) {
        struct opening opening = loops[i].opening;
        if (opening.length <= least || loops[i].loose_ends > 0 || is_central(&loops[i]))
            continue;
        v3 at = opening.centre;
        bool is_leg = hem > box.low.y + 0.35 * size.y && at.y < hem &&
                      fabs(at.x) < leg_slope * (top.y - at.y);
        keep_further(&(is_leg ? clothing->ankles : clothing->cuffs)[at.x < 0], opening, top);
    }
}

bool tl_classify_openings(struct pool *pool, struct clothing *clothing)
{
    struct pool scratch = {0};
    clothing->opening_of = take_sets(pool, clothing->mesh.vertex_count);
    const struct loop *loops = trace_loops(&scratch, clothing, clothing->opening_of);
    for (int v = 0; loops && v < clothing->mesh.vertex_count; v++)
        clothing->opening_of[v] = lowest_in_set(clothing->opening_of, v);
    clothing->top = (struct opening){0};
    for (int side = 0; side < SIDES; side++)
        clothing->cuffs[side] = clothing->ankles[side] = (struct opening){0};
    if (loops)
        sort_loops(clothing, loops);
    tl_pool_free(&scratch);
    return loops != NULL;
}
