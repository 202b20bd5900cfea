#include "mesh/surface/lengths.h"

#include "base/sorted.h"
#include "mesh/surface/edges.h"

#include <stdlib.h>

static bool keep_proper_faces(struct pool *scratch, const struct raw_mesh *mesh,
                              struct faces *faces)
{
    *faces = (struct faces){.vertex_count = mesh->vertex_count,
                            .corners = TAKE(scratch, int, 3 * (size_t)mesh->triangle_count)};
    if (!faces->corners)
        return false;
    for (int t = 0; t < mesh->triangle_count; t++) {
        int *corners = &faces->corners[3 * (size_t)faces->count];
        for (int k = 0; k < 3; k++)
            corners[k] = (int)mesh->triangles[3 * t + k];
        faces->count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    return true;
}

static bool list_edges(struct pool *pool, struct pool *scratch, const struct raw_mesh *mesh,
                       struct edge_list *edges)
{
    struct faces faces;
    struct edge_table table;
    if (!keep_proper_faces(scratch, mesh, &faces) || !tl_edges_find(scratch, &faces, &table))
        return false;
    *edges = (struct edge_list){table.count, tl_pool_take(pool, table.count, sizeof *edges->ends)};
    if (!edges->ends)
        return false;
    for (int e = 0; e < table.count; e++)
        for (int end = 0; end < 2; end++)
            edges->ends[e][end] = side_end(faces.corners, bucket_items(&table.sides, e)[0], end);
    return true;
}

bool tl_edges_list(struct pool *pool, const struct raw_mesh *mesh, struct edge_list *edges)
{
    struct pool scratch = {0};
    bool listed = list_edges(pool, &scratch, mesh, edges);
    tl_pool_free(&scratch);
    return listed;
}

static double length_of(const double *positions, const int *ends)
{
    return v3_distance(v3_at(positions, ends[0]), v3_at(positions, ends[1]));
}

/* Of the lengths themselves where `rest` is NULL. */
static bool edge_quantiles(const struct edge_list *edges, const double *rest,
                           const double *positions, struct quantiles *quantiles)
{
    double *values = calloc((size_t)edges->count + 1, sizeof *values);
    if (!values)
        return false;
    size_t count = 0;
    for (int e = 0; e < edges->count; e++) {
        double length = length_of(positions, edges->ends[e]);
        double rest_length = rest ? length_of(rest, edges->ends[e]) : 0;
        if (!rest)
            values[count++] = length;
        else if (rest_length > 0)
            values[count++] = fabs(length / rest_length - 1);
    }
    tl_sort_numbers(values, count);
    *quantiles = (struct quantiles){0};
    if (count > 0)
        *quantiles = (struct quantiles){values[0], tl_quantile(values, count, 0.5),
                                        tl_quantile(values, count, 0.99), values[count - 1]};
    free(values);
    return true;
}

bool tl_length_quantiles(const struct edge_list *edges, const double *positions,
                         struct quantiles *quantiles)
{
    return edge_quantiles(edges, NULL, positions, quantiles);
}

bool tl_strain_quantiles(const struct edge_list *edges, const double *rest, const double *positions,
                         struct quantiles *quantiles)
{
    return edge_quantiles(edges, rest, positions, quantiles);
}

double *tl_local_edges(struct pool *pool, const struct surface *surface)
{
    double *lengths = TAKE(pool, double, surface->vertex_count);
    int *counts = TAKE(pool, int, surface->vertex_count);
    if (!lengths || !counts)
        return NULL;
    for (int e = 0; e < surface->edge_count; e++) {
        const int *ends = surface->edges[e];
        double length = v3_distance(surface->rest[ends[0]], surface->rest[ends[1]]);
        for (int k = 0; k < 2; k++) {
            lengths[ends[k]] += length;
            counts[ends[k]]++;
        }
    }
    for (int v = 0; v < surface->vertex_count; v++)
        lengths[v] = lengths[v] > 0 ? lengths[v] / counts[v] : surface->mean_edge;
    return lengths;
}
