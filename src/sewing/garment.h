/* A meshed pattern. Its triangles exist twice: over the welded vertices, and over the *loose*
 * vertices, which are those before welding and each belong to one panel. */
#ifndef TL_GARMENT_H
#define TL_GARMENT_H

#include "sewing/construction.h"

/* s */
#define MOST_SETTLING 60.0

struct garment {
    tulle_garment shown; /* first, so that a pointer to it leads here */
    struct pool pool;    /* holds this struct too */
    tulle_garment_panel *panels;
    tulle_garment_seam *seams;
    uint32_t *(*seam_sides)[2]; /* for each seam and side: the loose vertex at each of its own */
    double *rest;               /* as the UVs, but gathered along the seams */

    size_t loose_count;
    uint32_t *loose_triangles;
    uint32_t *welded_of; /* for each loose vertex */
    double *flat;        /* 2 a loose vertex: its UVs */
    double *placed;      /* 3 a loose vertex */
    struct construction construction;
};

static inline const struct garment *inside_of(const tulle_garment *garment)
{
    return (const struct garment *)garment;
}

static inline struct garment_cloth welded_cloth(tulle_world *world, tulle_object cloth,
                                                const struct garment *garment)
{
    return (struct garment_cloth){world, cloth, garment, garment->welded_of};
}

/* m: how far in front of the lower side of a fastener the upper is guided, where cloth rests `gap`
 * apart. The share of an edge allows for what lies between the vertices. */
static inline double lap_clearance(const struct garment *garment, double gap)
{
    return 2 * gap + 0.2 * garment->shown.edge_length;
}

/* Puts each welded vertex at the mean of its loose ones. False where memory ran out. */
bool tl_garment_weld(const struct garment *garment, const double *loose, double *welded);

/* Fills `rest`, once all else is there. False where memory ran out. */
bool tl_garment_gather(struct garment *garment, struct pool *pool, struct pool *scratch);
/* The same for the flat panels (6 numbers a triangle) of a mesh that is welded already: each edge
 * takes the length of its shortest side. */
bool tl_gather_panels(const tulle_object_def *mesh, double *panels);

/* Allocates from the pool, which the garment does not own. */
tulle_status tl_make_garment(const tulle_pattern *pattern, double edge_length, struct pool *pool,
                             struct garment **garment, tulle_error *error);

tulle_status tl_check_sewing_def(const tulle_sewing_def *def, tulle_error *error);

/* Writes where tulle_sew would put each vertex. */
tulle_status tl_sew(tulle_world *world, const struct garment *garment, const tulle_sewing_def *def,
                    double *positions, tulle_error *error);

#endif
