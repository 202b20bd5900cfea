/* What a garment has beyond its mesh and seams: its places on the pattern, and its folds,
 * stiffening, elastic, patches and fasteners. Vertices are loose ones. A garment without a pattern
 * has all zeros here. */
#ifndef TL_SEWING_CONSTRUCTION_H
#define TL_SEWING_CONSTRUCTION_H

#include "base/error.h"
#include "base/pool.h"
#include "base/vector.h"
#include "mesh/buckets.h"

#include <tulle/garment.h>

struct garment;

/* List k has the items from starts[k] up to starts[k + 1]. */
struct vertex_lists {
    size_t count;
    uint32_t *starts, *items;
};

static inline size_t list_size(const struct vertex_lists *lists, size_t index)
{
    return lists->starts[index + 1] - lists->starts[index];
}

static inline const uint32_t *list_items(const struct vertex_lists *lists, size_t index)
{
    return lists->items + lists->starts[index];
}

/* A point of a triangle. */
struct cloth_point {
    uint32_t corners[3];
    double weights[3];
};

struct garment_crease {
    uint32_t ends[2];
    double angle, strength; /* of a fold: degrees, and times the bending stiffness; or 0 and 1 */
    double stiffening;      /* from interfacing and seams */
};

struct elastic_segment {
    uint32_t ends[2];
    double length, stiffness; /* m, N/m */
};

/* A vertex of a patch, and the point of another panel that it starts over. */
struct patch_vertex {
    uint32_t vertex;
    struct cloth_point base;
    double side; /* 1 on that panel's front, and -1 on its back */
    double rise; /* m further from it, where a folded seam holds the patch */
};

/* A vertex of a flap, and the nearest point of its fold. */
struct flap_vertex {
    uint32_t vertex, ends[2];
    double share; /* of the way between the ends */
    double scale; /* of its distance from there, while the seams close */
};

/* A row of buttons, or a zip's teeth. */
struct fastener {
    tulle_garment_fastener shown;
    uint32_t *vertices;          /* on the side that laps over */
    struct cloth_point *targets; /* on the other */
    /* The triangles of the two sides, or none where the sides only meet. */
    uint32_t *laps[2];
    size_t lap_counts[2];
};

struct construction {
    /* The mesher gives these three, and a checkpoint holds them. `points` is NULL after a
     * checkpoint that is older than they are. */
    double *points;            /* 2 a vertex: x and y in its panel */
    struct vertex_lists edges; /* along each edge of each panel */
    struct vertex_lists zips;  /* for each zip: pairs of vertices */

    /* tl_construct derives the rest. */
    size_t *first_edges;    /* for each panel, and one more */
    uint32_t *welded_edges; /* the items of `edges`, welded */
    uint32_t *panel_of;     /* for each vertex */
    struct garment_crease *creases;
    struct elastic_segment *elastic;
    struct patch_vertex *patches; /* those that others lie on come first */
    struct flap_vertex *flaps;
    struct fastener *fasteners;
    size_t crease_count, elastic_count, patch_count, flap_count, fastener_count;
};

/* The work of tl_construct. What lasts is taken from `pool`. */
struct constructor {
    struct garment *garment;
    const tulle_pattern *pattern;
    struct pool *pool, *scratch;
    struct buckets corners_at; /* for each vertex */
    int *facets;               /* sets of triangles that no fold and no seam divides */
};

/* A cloth that was made of a garment. */
struct garment_cloth {
    tulle_world *world;
    tulle_object cloth;
    const struct garment *garment;
    const uint32_t *vertex_of; /* for each loose vertex; NULL where the cloth has the loose ones */
};

static inline uint32_t cloth_vertex(const struct garment_cloth *cloth, uint32_t loose)
{
    return cloth->vertex_of ? cloth->vertex_of[loose] : loose;
}

static inline v3 cloth_position(const struct cloth_point *point, const double *positions)
{
    v3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        sum = v3_add(sum, v3_scale(v3_at(positions, point->corners[k]), point->weights[k]));
    return sum;
}

static inline uint32_t nearest_corner(const struct cloth_point *point)
{
    int nearest = 0;
    for (int k = 1; k < 3; k++)
        nearest = point->weights[k] > point->weights[nearest] ? k : nearest;
    return point->corners[nearest];
}

/* Toward the triangle's front. */
static inline v3 cloth_normal(const uint32_t *corners, const double *positions)
{
    v3 a = v3_at(positions, corners[0]);
    return v3_unit(
        v3_cross(v3_sub(v3_at(positions, corners[1]), a), v3_sub(v3_at(positions, corners[2]), a)));
}

/* construction.c */

/* For a garment that was just meshed from the pattern, or read from a checkpoint. */
tulle_status tl_construct(const tulle_pattern *pattern, struct pool *pool, struct garment *garment,
                          tulle_error *error);
/* Gives the cloth its folds and elastic. What starts shut is shut at once if the cloth is welded.
 * Where `stiffens` is false, as for the firm fabric of sewing, interfacing and stiff seams are left
 * out. */
tulle_status tl_apply_construction(const struct garment_cloth *to, bool stiffens,
                                   tulle_error *error);

/* places.c */

/* The point of the panel's triangles that is nearest in the plane of `flat`, which has 2 numbers a
 * vertex. Its weights lead on to `point` itself where that lies outside. Returns the distance. */
double tl_locate_in_panel(const struct garment *garment, size_t panel, const double *flat, v3 point,
                          struct cloth_point *found);
uint32_t tl_nearest_loose_vertex(const struct garment *garment, const tulle_place *place);

/* patches.c */

bool tl_find_patches(const struct constructor *constructor);
/* Moves each patch to `height` (m) over the panel that it is sewn onto. */
void tl_lay_patches(const struct garment *garment, double height, double *loose);

/* flaps.c. `growth` runs from 0, while the seams close, to 1. */

bool tl_find_flaps(const struct constructor *constructor);
/* The share of its depth that a flap is sewn at; 1 or more where it need not be short. `fold` is in
 * degrees, and `to_seams` is from the fold to the nearest seam. */
double tl_flap_scale(double fold, double depth, double to_seams);
void tl_shorten_flaps(const struct garment *garment, double growth, double *loose);
/* Sets the cloth's rest shape. */
tulle_status tl_grow_flaps(const struct garment_cloth *on, double growth, tulle_error *error);

/* seam_folds.c */

/* Adds to the patches and the flaps, which have room for every vertex. */
void tl_turn_panels(const struct constructor *constructor);

/* stiffening.c */

bool tl_list_creases(const struct constructor *constructor);

/* fasteners.c */

bool tl_list_fasteners(const struct constructor *constructor);
/* m in the pattern, from a vertex to the nearest place of the upper (0) or the lower (1) side.
 * Infinite where its panel has none. */
double tl_distance_to_fastener(const struct construction *made, const struct fastener *fastener,
                               int side, uint32_t vertex);

/* fastening.c */

/* As tulle_fasten. Infinite `seconds` shut it at once. */
tulle_status tl_fasten(const struct garment_cloth *on, size_t index, double shut, double seconds,
                       double *gap, tulle_error *error);
/* Shuts at once all that start shut. */
tulle_status tl_fasten_as_at_start(const struct garment_cloth *on, tulle_error *error);
/* m: how far from shut the fastener is that has the furthest to go. `name` gets its name. */
double tl_widest_fastener(const struct garment_cloth *on, const char **name);

/* laps.c */

/* How the side that laps over lies on the other. */
struct lap {
    v3 *shifts;      /* m, for each vertex: what would put the upper side clear in front */
    bool is_blocked; /* it could not be drawn shut yet without going behind */
    bool is_behind;  /* it lies behind already, and the shifts draw it back out */
};

/* `clearance` is in m. False where memory ran out. */
bool tl_measure_lap(struct pool *pool, const struct garment *garment,
                    const struct fastener *fastener, const double *loose, double clearance,
                    struct lap *lap);
/* Where placed panels overlap at a fastener, moves the upper one in front. */
bool tl_order_laps(struct pool *pool, const struct garment *garment, double clearance,
                   double *loose);

#endif
