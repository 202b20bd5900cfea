/* Cloth from a pattern: mesh it once, and sew it in any number of worlds. */
#ifndef TULLE_GARMENT_H
#define TULLE_GARMENT_H

#include <tulle/object.h>
#include <tulle/pattern.h>

/* A pattern's one welded mesh. The library owns it, and may add fields at the end. */
typedef struct tulle_garment {
    size_t vertex_count, triangle_count, panel_count, seam_count;
    const double *positions;   /* m, 3 a vertex: as placed; on a seam, midway between its sides */
    const uint32_t *triangles; /* 3 a triangle, panel after panel */
    /* m, 6 a triangle: the flat panels side by side, face up, with their grain along u and v. */
    const double *uvs;
    double edge_length; /* m: the mean */
    double unit;        /* m in a unit of its pattern's file, as scaled; otherwise 1 */
} tulle_garment;

/* Meshes the outlines with triangles of about `edge_length` (m). The pattern may be destroyed
 * afterwards. */
TULLE_API tulle_status tulle_garment_create(const tulle_pattern *pattern, double edge_length,
                                            tulle_garment **garment, tulle_error *error);
TULLE_API void tulle_garment_destroy(tulle_garment *garment);

typedef struct tulle_garment_panel {
    const char *name;
    size_t first_triangle, triangle_count;
} tulle_garment_panel;

/* A seam of several edges or layers is listed in pieces, one for each two edges that meet. */
typedef struct tulle_garment_seam {
    uint32_t panels[2], edges[2];
    size_t vertex_count;
    const uint32_t *vertices; /* in order, from the start of the first edge */
} tulle_garment_seam;

/* Where a button lies: on the front of a triangle of the side that laps over. */
typedef struct tulle_garment_button {
    uint32_t vertices[3];
    float weights[3];
} tulle_garment_button;

/* A row of buttons, or a zip. */
typedef struct tulle_garment_fastener {
    const char *name;
    size_t count;                        /* of buttons, or of pairs of vertices along the zip */
    double shut;                         /* the share that is shut as sewn */
    const tulle_garment_button *buttons; /* NULL for a zip */
} tulle_garment_fastener;

/* In the pattern's order, from 0; NULL past the last. These too may gain fields at the end. */
TULLE_API const tulle_garment_panel *tulle_garment_panel_at(const tulle_garment *garment,
                                                            size_t index);
TULLE_API const tulle_garment_seam *tulle_garment_seam_at(const tulle_garment *garment,
                                                          size_t index);

/* The rows of buttons come first, and then the zips. */
TULLE_API const tulle_garment_fastener *tulle_garment_fastener_at(const tulle_garment *garment,
                                                                  size_t index);

/* Places on the pattern, which outlast a change of the edge length. A vertex on a seam has a place
 * in each panel there, and gives that of the first. */
TULLE_API tulle_status tulle_garment_place_of(const tulle_garment *garment, uint32_t vertex,
                                              tulle_place *place, tulle_error *error);
/* m, 6 a triangle: x and y of each corner in the triangle's own panel. */
TULLE_API tulle_status tulle_garment_get_corner_places(const tulle_garment *garment, double *points,
                                                       tulle_error *error);
/* The panel's nearest vertex. A place that is not on the panel is refused. */
TULLE_API tulle_status tulle_garment_vertex_at(const tulle_garment *garment,
                                               const tulle_place *place, uint32_t *vertex,
                                               tulle_error *error);
/* The vertices along an edge of an outline or a line, in order from its start. Each two that follow
 * each other take a crease. NULL past the last edge. */
TULLE_API const uint32_t *tulle_garment_edge_vertices(const tulle_garment *garment, size_t panel,
                                                      size_t edge, size_t *count);

/* What lies within a distance of a point, a polyline or a polygon. */
typedef struct tulle_region {
    size_t panel, point_count;
    const double *points; /* m: x and y of each */
    double radius;        /* m */
    int closed;           /* not 0: a polygon, with its inside */
} tulle_region;

/* In rising order. `vertices` has room for all of the garment's. */
TULLE_API tulle_status tulle_garment_select(const tulle_garment *garment,
                                            const tulle_region *region, uint32_t *vertices,
                                            size_t *count, tulle_error *error);

typedef struct tulle_sewing_def {
    size_t size;      /* set by tulle_default_sewing_def */
    const char *name; /* of the cloth, for messages; may be NULL */
    /* The objects that it is sewn around, each in its current pose. NULL takes every object that
     * collides. */
    const tulle_object *obstacles;
    size_t obstacle_count;
    double thickness; /* m: the cloth's thickness during sewing; 0.003 by default */
    double
        settle; /* s: the relaxation time of the welded cloth, without gravity; 0.25 by default */
} tulle_sewing_def;

TULLE_API void tulle_init_sewing_def(tulle_sewing_def *def, size_t size);

static inline tulle_sewing_def tulle_default_sewing_def(void)
{
    tulle_sewing_def def;
    tulle_init_sewing_def(&def, sizeof def);
    return def;
}

/* Closes the seams on the world's device, welds them, lets the cloth relax, and adds it with
 * the garment's vertices and triangles and with its panels as its rest shape. The world's time and
 * its other objects stay as they are. A seam that cannot be closed is refused by panel and edge.
 * `def` may be NULL, for the defaults. */
TULLE_API tulle_status tulle_sew(tulle_world *world, const tulle_garment *garment,
                                 const tulle_sewing_def *def, tulle_object *cloth,
                                 tulle_error *error);

/* Opens or shuts a zip or a row of buttons on a cloth that was sewn from the garment. `shut` is the
 * share of it, from its start, that is to be shut. What opens does so at once. What shuts is drawn
 * together at 0.5 m/s, so call this before each step of `seconds`, until `*gap` (m, and may be
 * NULL) is 0. */
TULLE_API tulle_status tulle_fasten(tulle_world *world, tulle_object cloth,
                                    const tulle_garment *garment, const char *name, double shut,
                                    double seconds, double *gap, tulle_error *error);

/* For a cloth whose panels only touch: joins its borders wherever they lie within `distance` (m) of
 * each other in the shape that it was added in. Vertices that meet are welded at their mean. A
 * vertex that meets an edge splits that edge's triangle, whose new part is appended with the same
 * attributes. A loose piece's border is also stitched onto the middle of the cloth that it lies on.
 * What touches is joined even at a distance of 0. Call it before the cloth's first step. */
TULLE_API tulle_status tulle_stitch(tulle_world *world, tulle_object cloth, double distance,
                                    tulle_error *error);

#endif
