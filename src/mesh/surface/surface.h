/* A user's triangles prepared for simulation: welded, cleaned, connected, and ordered for locality.
 */
#ifndef TL_MESH_SURFACE_SURFACE_H
#define TL_MESH_SURFACE_SURFACE_H

#include "base/error.h"
#include "base/pool.h"
#include "base/vector.h"

enum { CLUSTER_TRIANGLES = 16, CLUSTER_VERTICES = 16, CLUSTER_EDGES = 32 };

/* Which vertices are joined where they coincide exactly. */
enum welding {
    WELD_BORDERS,      /* a collider's, so that parts that only touch can part */
    WELD_ONTO_BORDERS, /* inner ones too, where they meet a border: a cloth that 1.0 stitched */
    WELD_ALL           /* a cloth's; a back with vertices or diagonals of its own is then dropped */
};

/* Indices are in range and coordinates finite; nothing else is assumed. */
struct raw_mesh {
    int vertex_count, triangle_count;
    int weldable; /* only vertices below this index may be welded */
    const double *positions;
    const uint32_t *triangles;
    const double *uvs; /* 6 a triangle, or NULL */
    /* 9 a triangle: where its corners rest. NULL where they rest at `positions`. */
    const double *rest;
    bool rests_flat; /* `rest` is panels in the plane z = 0, with no fold between any two */
    enum welding welding;
    const uint64_t *kinds; /* NULL, or one a vertex: only those of a kind are welded */
    const uint8_t
        *cluster_kinds; /* NULL, or one a triangle: only those of a kind share a cluster */
    /* NULL, or a checkpoint's result of welding, which takes the welder's place: the lowest vertex
     * that each vertex is welded to, and a flag for each triangle that is left out. */
    const uint32_t *welded_to;
    const uint8_t *is_dropped;
};

/* A few connected triangles, with the vertices and edges that they are the first to use.
 * Each range begins where the previous cluster's ends. */
struct cluster {
    int first_triangle, triangle_count;
    int first_vertex, vertex_count;
    int first_edge, edge_count;
};

/* A cooked file keeps each member: see tl_archive_surface, and tl_key_add_mesh for the raw mesh. */
struct surface {
    struct pool pool;
    int vertex_count, triangle_count, edge_count, cluster_count;
    double mean_edge; /* m; 0 without triangles */

    int *vertex_of;      /* for each user's vertex: ours, or -1 where no kept triangle uses it */
    int *user_vertex;    /* for each of ours: the lowest user's vertex welded into it */
    v3 *rest;            /* the raw mesh's `positions` */
    double *vertex_area; /* a third of each of its triangles' areas */

    int (*triangles)[3]; /* corners in the user's order */
    int *user_triangle;
    /* Where the raw mesh has a `rest`: each triangle in that shape, turned to lie as its vertices
     * do. Otherwise NULL. Areas and lengths come from it, through rest_edge. */
    v3 (*shapes)[3];
    double *area;
    bool *flat; /* too thin to carry a membrane: height under 1/50 of the longest side */
    /* Side k joins corners k+1 and k+2. For each side: the triangle across it, and that triangle's
     * opposite vertex; or -1. Flat triangles neither have nor are neighbours. Where more than two
     * triangles meet, each takes the one that continues it most nearly. */
    int (*neighbours)[3];
    int (*opposite_vertices)[3];
    v3 *grain; /* the unit u direction in the triangle's plane; v is normal x u */

    int (*edges)[2];
    struct cluster *clusters;
};

/* The vector from one corner of a triangle to another, at rest. */
static inline v3 rest_edge(const struct surface *surface, int t, int from, int to)
{
    if (surface->shapes)
        return v3_sub(surface->shapes[t][to], surface->shapes[t][from]);
    const int *corners = surface->triangles[t];
    return v3_sub(surface->rest[corners[to]], surface->rest[corners[from]]);
}

/* Which corner of a triangle one of its vertices is. */
static inline int corner_holding(const struct surface *surface, int t, int vertex)
{
    return (surface->triangles[t][1] == vertex) + 2 * (surface->triangles[t][2] == vertex);
}

/* Welds vertices that coincide exactly, and drops triangles that repeat a vertex or
 * another triangle. The grain follows the UVs. Where they are absent or degenerate, v is the
 * direction nearest to world Y, and u is nearest to world X on level triangles. */
tulle_status tl_surface_build(const struct raw_mesh *raw, struct surface *surface,
                              tulle_error *error);
void tl_surface_free(struct surface *surface);

#endif
