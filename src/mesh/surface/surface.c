#include "mesh/surface/surface.h"

#include "mesh/surface/clusters.h"
#include "mesh/surface/geometry.h"
#include "mesh/surface/weld.h"

#include <limits.h>

/* So that six indices a triangle can be counted in an int, with room to spare. */
enum { MOST_ELEMENTS = INT_MAX / 16 };

/* The mesh between welding and its final numbering. Its vertices are numbered by first use, so
 * that the passes over it stay in cache however the input was shuffled. */
struct surface_builder {
    struct pool pool;
    const struct raw_mesh *raw;
    struct welded welded;
    struct ordered_faces ordered; /* a centre's index is its triangle's in `welded` */
    int *user_vertex;
    struct edge_table edges;
    int *latest_cluster_at; /* for each vertex; -1 until it has its final number */
    bool *edge_numbered;
};

static bool sort_triangles(struct surface_builder *builder)
{
    const struct faces *faces = &builder->welded.faces;
    struct kd_point *centres = TAKE(&builder->pool, struct kd_point, faces->count);
    if (!centres)
        return false;
    for (int t = 0; t < faces->count; t++) {
        centres[t].index = t;
        for (int k = 0; k < 3; k++) {
            v3 corner = v3_at(builder->raw->positions, faces->corners[3 * t + k]);
            centres[t].position = v3_add(centres[t].position, v3_scale(corner, 1.0 / 3));
        }
    }
    tl_kd_sort(centres, faces->count);
    builder->ordered.centres = centres;
    return true;
}

static bool renumber_corners(struct surface_builder *builder)
{
    const struct faces *welded = &builder->welded.faces;
    struct faces *faces = &builder->ordered.faces;
    faces->count = welded->count;
    faces->corners = TAKE(&builder->pool, int, 3 * (size_t)welded->count);
    builder->user_vertex = TAKE(&builder->pool, int, welded->vertex_count);
    int *number_of = tl_take_unset(&builder->pool, welded->vertex_count);
    if (builder->pool.failed)
        return false;
    for (int corner = 0; corner < 3 * faces->count; corner++) {
        int user = welded->corners[3 * builder->ordered.centres[corner / 3].index + corner % 3];
        if (number_of[user] < 0) {
            builder->user_vertex[faces->vertex_count] = user;
            number_of[user] = faces->vertex_count++;
        }
        faces->corners[corner] = number_of[user];
    }
    return true;
}

/* Links the triangles on each edge in a ring. */
static bool link_sides(struct surface_builder *builder)
{
    int *across = tl_take_unset(&builder->pool, 3 * builder->ordered.faces.count);
    uint8_t *kinds = TAKE(&builder->pool, uint8_t, builder->ordered.faces.count);
    if (!across || !kinds ||
        !tl_edges_find(&builder->pool, &builder->ordered.faces, &builder->edges))
        return false;
    for (int t = 0; builder->raw->cluster_kinds && t < builder->ordered.faces.count; t++)
        kinds[t] =
            builder->raw
                ->cluster_kinds[builder->welded.user_triangle[builder->ordered.centres[t].index]];
    for (int edge = 0; edge < builder->edges.count; edge++) {
        const int *sides = bucket_items(&builder->edges.sides, edge);
        int count = bucket_size(&builder->edges.sides, edge);
        for (int i = 0; i < count && count > 1; i++)
            if (kinds[sides[i] / 3] == kinds[sides[(i + 1) % count] / 3])
                across[sides[i]] = sides[(i + 1) % count] / 3;
    }
    builder->ordered.across = across;
    builder->ordered.kinds = kinds;
    return true;
}

static bool allocate(struct surface_builder *builder, struct surface *surface)
{
    const struct faces *faces = &builder->ordered.faces;
    struct pool *pool = &surface->pool;
    surface->vertex_of = tl_take_unset(pool, builder->raw->vertex_count);
    surface->user_vertex = TAKE(pool, int, faces->vertex_count);
    surface->rest = TAKE(pool, v3, faces->vertex_count);
    surface->triangles = tl_pool_take(pool, faces->count, sizeof *surface->triangles);
    surface->user_triangle = TAKE(pool, int, faces->count);
    surface->edges = tl_pool_take(pool, builder->edges.count, sizeof *surface->edges);
    surface->clusters = TAKE(pool, struct cluster, faces->count);
    builder->latest_cluster_at = tl_take_unset(&builder->pool, faces->vertex_count);
    builder->edge_numbered = TAKE(&builder->pool, bool, builder->edges.count);
    return !pool->failed && !builder->pool.failed;
}

/* The vertices and edges that a cluster is the first to use depend on the order, so a group may
 * exceed one cluster's limits. That happens where it has no earlier neighbour. */
static bool fits_last_cluster(const struct surface_builder *builder, const struct surface *surface,
                              int triangle)
{
    int last = surface->cluster_count - 1;
    int vertices = surface->clusters[last].vertex_count, edges = surface->clusters[last].edge_count;
    bool touches = false;
    for (int side = 3 * triangle; side < 3 * triangle + 3; side++) {
        int cluster = builder->latest_cluster_at[builder->ordered.faces.corners[side]];
        touches |= cluster == last;
        vertices += cluster < 0;
        edges += !builder->edge_numbered[builder->edges.of_side[side]];
    }
    return touches && vertices <= CLUSTER_VERTICES && edges <= CLUSTER_EDGES;
}

static int number_vertex(struct surface_builder *builder, struct surface *surface, int vertex)
{
    int user = builder->user_vertex[vertex], last = surface->cluster_count - 1;
    if (builder->latest_cluster_at[vertex] < 0) {
        surface->user_vertex[surface->vertex_count] = user;
        surface->rest[surface->vertex_count] = v3_at(builder->raw->positions, user);
        surface->vertex_of[user] = surface->vertex_count++;
        surface->clusters[last].vertex_count++;
    }
    builder->latest_cluster_at[vertex] = last;
    return surface->vertex_of[user];
}

static void append_triangle(struct surface_builder *builder, struct surface *surface, int triangle)
{
    struct cluster *cluster = &surface->clusters[surface->cluster_count - 1];
    int *corners = surface->triangles[surface->triangle_count];
    surface->user_triangle[surface->triangle_count++] =
        builder->welded.user_triangle[builder->ordered.centres[triangle].index];
    cluster->triangle_count++;
    for (int k = 0; k < 3; k++)
        corners[k] =
            number_vertex(builder, surface, builder->ordered.faces.corners[3 * triangle + k]);
    for (int k = 0; k < 3; k++) {
        bool *numbered = &builder->edge_numbered[builder->edges.of_side[3 * triangle + k]];
        if (*numbered)
            continue;
        *numbered = true;
        surface->edges[surface->edge_count][0] = side_end(corners, k, 0);
        surface->edges[surface->edge_count++][1] = side_end(corners, k, 1);
        cluster->edge_count++;
    }
}

static void append_group(struct surface_builder *builder, struct surface *surface,
                         const int *triangles, int count)
{
    for (int i = 0; i < count; i++) {
        if (i == 0 || !fits_last_cluster(builder, surface, triangles[i]))
            surface->clusters[surface->cluster_count++] =
                (struct cluster){.first_triangle = surface->triangle_count,
                                 .first_vertex = surface->vertex_count,
                                 .first_edge = surface->edge_count};
        append_triangle(builder, surface, triangles[i]);
    }
}

static bool arrange(struct surface_builder *builder, struct surface *surface)
{
    struct grouping groups;
    if (!tl_weld(&builder->pool, builder->raw, &builder->welded) || !sort_triangles(builder) ||
        !renumber_corners(builder) || !link_sides(builder) ||
        !tl_groups_grow(&builder->pool, &builder->ordered, &groups))
        return false;
    const int *order = tl_groups_order(&builder->pool, &builder->ordered, &groups);
    if (!order || !allocate(builder, surface))
        return false;

    for (int i = 0; i < groups.count; i++)
        append_group(builder, surface, bucket_items(&groups.members, order[i]),
                     bucket_size(&groups.members, order[i]));
    for (int user = 0; user < builder->raw->vertex_count; user++)
        surface->vertex_of[user] = surface->vertex_of[builder->welded.lowest[user]];
    return true;
}

tulle_status tl_surface_build(const struct raw_mesh *raw, struct surface *surface,
                              tulle_error *error)
{
    *surface = (struct surface){0};
    if (raw->vertex_count > MOST_ELEMENTS || raw->triangle_count > MOST_ELEMENTS)
        return FAIL(error, TULLE_BAD_INPUT,
                    "a mesh of %d vertices and %d triangles is too large: the most is %d of each",
                    raw->vertex_count, raw->triangle_count, MOST_ELEMENTS);

    struct surface_builder builder = {.raw = raw};
    bool arranged = arrange(&builder, surface);
    tl_pool_free(&builder.pool);
    if (arranged && tl_surface_measure(surface, raw) && tl_surface_connect(surface))
        return TULLE_OK;
    tl_surface_free(surface);
    return OUT_OF_MEMORY(error);
}

void tl_surface_free(struct surface *surface)
{
    tl_pool_free(&surface->pool);
    *surface = (struct surface){0};
}
