#include "scene/verdict/openings.h"

#include "mesh/union_find.h"

/* The least girth of an opening, relative to the square root of the cloth's area. */
static const double least_girth = 1.0 / 16;
/* Relative to an opening's girth: the length over which a tube is measured, and the least that it
 * must have. */
static const double tube_length = 0.25, least_tube_length = 0.1;
/* The least length, for a tube, of the mean of the directions from the border into the cloth. */
static const double least_tube_alignment = 0.85;

struct opening_search {
    struct pool *pool;
    const struct faces *faces;
    const double *positions;
    struct openings *openings;
    int *across; /* of each side: the one other side of its edge, or -1 */
    bool *on_border;
    /* Of each triangle: */
    int *patch;
    bool *flipped; /* against the first of its patch */
    int *source;   /* the side of an opening's border that is nearest through the cloth, or -1 */
    double *depth; /* m from there */
    int *queue;

    int *opening_of;               /* each side, or -1 */
    struct buckets borders, cells; /* the sides of each opening, and the triangles nearest to it */
};

static int end_of(const struct opening_search *search, int side, int end)
{
    return side_end(search->faces->corners, side, end != search->flipped[side / 3]);
}

static v3 place_of(const struct opening_search *search, int side, int end)
{
    return v3_at(search->positions, (size_t)end_of(search, side, end));
}

static v3 middle_of(const struct opening_search *search, int side)
{
    return v3_between(place_of(search, side, 0), place_of(search, side, 1), 0.5);
}

static v3 centre_of(const struct opening_search *search, int triangle)
{
    v3 corner = v3_at(search->positions, (size_t)search->faces->corners[3 * (size_t)triangle]);
    return v3_between(middle_of(search, 3 * triangle), corner, 1.0 / 3);
}

static double area_of(const struct opening_search *search, int triangle)
{
    v3 sides[2];
    for (int k = 0; k < 2; k++)
        sides[k] =
            v3_sub(place_of(search, 3 * triangle + k, 1), place_of(search, 3 * triangle + k, 0));
    return v3_length(v3_cross(sides[0], sides[1])) / 2;
}

/* For each triangle, the area of all that it is joined to across edges of just two. */
static double *measure_sheets(const struct opening_search *search)
{
    int count = search->faces->count, *sheets = take_sets(search->pool, count);
    double *areas = TAKE(search->pool, double, count);
    if (!sheets || !areas)
        return NULL;
    for (int side = 0; side < 3 * count; side++)
        if (search->across[side] >= 0)
            join_sets(sheets, side / 3, search->across[side] / 3);
    for (int t = 0; t < count; t++)
        areas[lowest_in_set(sheets, t)] += area_of(search, t);
    for (int t = 0; t < count; t++)
        areas[t] = areas[lowest_in_set(sheets, t)];
    return areas;
}

/* At a non-manifold seam, the garment continues in the two largest sheets, and not in a belt, a
 * frill or a pocket. */
static void pair_largest(struct opening_search *search, const int *sides, int count,
                         const double *areas)
{
    int pair[2] = {-1, -1};
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < count; i++)
            if (sides[i] != pair[1 - k] &&
                (pair[k] < 0 || areas[sides[i] / 3] > areas[pair[k] / 3]))
                pair[k] = sides[i];
    for (int k = 0; k < 2; k++)
        search->across[pair[k]] = pair[1 - k];
}

static bool pair_sides(struct opening_search *search)
{
    struct edge_table edges;
    struct pool scratch = {0};
    bool found = tl_edges_find(&scratch, search->faces, &edges);
    for (int edge = 0; found && edge < edges.count; edge++) {
        const int *sides = bucket_items(&edges.sides, edge);
        int count = bucket_size(&edges.sides, edge);
        search->on_border[sides[0]] = count == 1;
        for (int k = 0; count == 2 && k < 2; k++)
            search->across[sides[k]] = sides[1 - k];
    }
    const double *areas = found ? measure_sheets(search) : NULL;
    for (int edge = 0; areas && edge < edges.count; edge++)
        if (bucket_size(&edges.sides, edge) > 2)
            pair_largest(search, bucket_items(&edges.sides, edge), bucket_size(&edges.sides, edge),
                         areas);
    tl_pool_free(&scratch);
    return areas != NULL;
}

/* Winds the patch of a triangle as that one is wound. */
static void orient_patch(struct opening_search *search, int first)
{
    int count = 0;
    search->patch[first] = first;
    search->queue[count++] = first;
    for (int done = 0; done < count; done++) {
        for (int side = 3 * search->queue[done], k = 0; k < 3; k++, side++) {
            int other = search->across[side];
            if (other < 0 || search->patch[other / 3] >= 0)
                continue;
            search->patch[other / 3] = first;
            search->flipped[other / 3] = end_of(search, other, 0) == end_of(search, side, 0);
            search->queue[count++] = other / 3;
        }
    }
}

static bool list_openings(struct opening_search *search, double area)
{
    int vertex_count = search->faces->vertex_count, side_count = 3 * search->faces->count;
    int *loops = take_sets(search->pool, vertex_count);
    int *surplus = TAKE(search->pool, int, vertex_count); /* of edges that leave, over those in */
    int *opening_of_loop = tl_take_unset(search->pool, vertex_count);
    double *girths = TAKE(search->pool, double, vertex_count);
    if (!loops || !surplus || !opening_of_loop || !girths)
        return false;
    for (int side = 0; side < side_count; side++) {
        if (!search->on_border[side])
            continue;
        join_sets(loops, end_of(search, side, 0), end_of(search, side, 1));
        surplus[end_of(search, side, 0)]++;
        surplus[end_of(search, side, 1)]--;
    }
    for (int side = 0; side < side_count; side++)
        if (search->on_border[side])
            girths[lowest_in_set(loops, end_of(search, side, 0))] +=
                v3_distance(place_of(search, side, 0), place_of(search, side, 1));
    for (int v = 0; v < vertex_count; v++)
        if (surplus[v] != 0)
            girths[lowest_in_set(loops, v)] = 0;
    struct openings *openings = search->openings;
    for (int v = 0; v < vertex_count; v++)
        if (girths[v] > least_girth * sqrt(area))
            opening_of_loop[v] = openings->count++;
    openings->list = TAKE(search->pool, struct opening, openings->count);
    for (int side = 0; openings->list && side < side_count; side++) {
        int loop = lowest_in_set(loops, end_of(search, side, 0));
        if (!search->on_border[side] || opening_of_loop[loop] < 0)
            continue;
        search->opening_of[side] = opening_of_loop[loop];
        openings->list[opening_of_loop[loop]] =
            (struct opening){.patch = search->patch[side / 3], .girth = girths[loop]};
    }
    return openings->list && tl_buckets_fill(search->pool, search->opening_of, side_count,
                                             openings->count, &search->borders);
}

/* Shortest paths from the borders over the triangles' centres, by Bellman-Ford with a queue: a
 * triangle is queued again when its path shortens. */
static bool measure_depths(struct opening_search *search)
{
    int room = search->faces->count, head = 0, waiting = 0;
    bool *queued = TAKE(search->pool, bool, room);
    if (!queued)
        return false;
    for (int side = 0; side < 3 * room; side++) {
        int t = side / 3;
        if (search->opening_of[side] < 0 || queued[t])
            continue;
        search->source[t] = side;
        search->depth[t] = v3_distance(centre_of(search, t), middle_of(search, side));
        search->queue[waiting++] = t;
        queued[t] = true;
    }
    for (; waiting > 0; head = (head + 1) % room, waiting--) {
        int t = search->queue[head];
        for (int side = 3 * t; side < 3 * t + 3; side++) {
            if (search->across[side] < 0)
                continue;
            int next = search->across[side] / 3;
            double depth =
                search->depth[t] + v3_distance(centre_of(search, t), centre_of(search, next));
            if (search->source[next] >= 0 && !(depth < search->depth[next]))
                continue;
            search->source[next] = search->source[t];
            search->depth[next] = depth;
            if (!queued[next])
                search->queue[(head + waiting++) % room] = next;
            queued[next] = true;
        }
        queued[t] = false;
    }
    return true;
}

static int cell_of(const struct opening_search *search, int triangle)
{
    return search->source[triangle] < 0 ? -1 : search->opening_of[search->source[triangle]];
}

/* The depth at which its triangles first meet another opening's. Infinite where they never do. */
static double own_depth(const struct opening_search *search, int opening)
{
    double depth = INFINITY;
    for (int i = 0; i < bucket_size(&search->cells, opening); i++) {
        int t = bucket_items(&search->cells, opening)[i];
        for (int side = 3 * t; side < 3 * t + 3; side++)
            if (search->across[side] >= 0 && cell_of(search, search->across[side] / 3) != opening)
                depth = fmin(depth, search->depth[t]);
    }
    return depth;
}

static bool is_within(const struct opening_search *search, int triangle, int opening, double depth)
{
    return cell_of(search, triangle) == opening && search->depth[triangle] <= depth;
}

static void add_edge(const struct opening_search *search, int side, bool reversed,
                     struct ring *ring)
{
    for (int end = 0; ring->edges && end < 2; end++)
        ring->edges[ring->count][end] = end_of(search, side, end != reversed);
    ring->count++;
}

/* The boundary of the triangles within the depth, less the border. It only counts the edges of a
 * ring that has no room for them. */
static void trace_ring(const struct opening_search *search, int opening, double depth,
                       struct ring *ring)
{
    ring->count = 0;
    for (int i = 0; i < bucket_size(&search->borders, opening); i++) {
        int side = bucket_items(&search->borders, opening)[i];
        if (!is_within(search, side / 3, opening, depth))
            add_edge(search, side, true, ring);
    }
    for (int i = 0; i < bucket_size(&search->cells, opening); i++) {
        int t = bucket_items(&search->cells, opening)[i];
        for (int side = 3 * t; search->depth[t] <= depth && side < 3 * t + 3; side++) {
            int other = search->across[side];
            if (other < 0 ? search->opening_of[side] != opening
                          : !is_within(search, other / 3, opening, depth))
                add_edge(search, side, false, ring);
        }
    }
}

static double alignment_of(const struct opening_search *search, int opening, double depth)
{
    v3 sum = {0, 0, 0};
    double total = 0;
    for (int i = 0; i < bucket_size(&search->cells, opening); i++) {
        int t = bucket_items(&search->cells, opening)[i];
        v3 way = v3_sub(centre_of(search, t), middle_of(search, search->source[t]));
        way = v3_scale(way, search->depth[t] <= depth ? area_of(search, t) : 0);
        sum = v3_add(sum, way);
        total += v3_length(way);
    }
    return total > 0 ? v3_length(sum) / total : 0;
}

static bool describe_opening(const struct opening_search *search, int index)
{
    struct opening *opening = &search->openings->list[index];
    double depth = own_depth(search, index);
    for (int k = 0; k < (isfinite(depth) ? OPENING_RINGS : 1); k++) {
        struct ring *ring = &opening->rings[k];
        double at = k == 0 ? -1 : depth * k / (OPENING_RINGS - 1);
        trace_ring(search, index, at, ring);
        ring->edges = tl_pool_take(search->pool, (size_t)ring->count, sizeof *ring->edges);
        if (!ring->edges)
            return false;
        trace_ring(search, index, at, ring);
    }
    opening->is_tube = depth >= least_tube_length * opening->girth &&
                       alignment_of(search, index, fmin(depth, tube_length * opening->girth)) >=
                           least_tube_alignment;
    return true;
}

bool tl_find_openings(struct pool *pool, const struct faces *faces, const double *positions,
                      struct openings *openings)
{
    *openings = (struct openings){0};
    struct opening_search search = {.pool = pool,
                                    .faces = faces,
                                    .positions = positions,
                                    .openings = openings,
                                    .across = tl_take_unset(pool, 3 * faces->count),
                                    .on_border = TAKE(pool, bool, 3 * (size_t)faces->count),
                                    .patch = tl_take_unset(pool, faces->count),
                                    .flipped = TAKE(pool, bool, faces->count),
                                    .source = tl_take_unset(pool, faces->count),
                                    .depth = TAKE(pool, double, faces->count),
                                    .queue = TAKE(pool, int, faces->count),
                                    .opening_of = tl_take_unset(pool, 3 * faces->count)};
    int *cells = TAKE(pool, int, faces->count);
    if (pool->failed || !pair_sides(&search))
        return false;
    double area = 0;
    for (int t = 0; t < faces->count; t++) {
        if (search.patch[t] < 0)
            orient_patch(&search, t);
        area += area_of(&search, t);
    }
    if (!list_openings(&search, area) || !measure_depths(&search))
        return false;
    for (int t = 0; t < faces->count; t++)
        cells[t] = cell_of(&search, t);
    bool whole = tl_buckets_fill(pool, cells, faces->count, openings->count, &search.cells);
    for (int i = 0; whole && i < openings->count; i++)
        whole = describe_opening(&search, i);
    return whole;
}
