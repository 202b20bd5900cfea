/* Wearing several garments in layers, and watching garments being sewn. */
#ifndef TULLE_SEWING_H
#define TULLE_SEWING_H

#include <tulle/garment.h>

/* One garment of an outfit: a pattern to sew, or a cloth that is already in the world. */
typedef struct tulle_layer {
    const char *name;             /* of the cloth that is sewn; may be NULL */
    const tulle_garment *garment; /* or NULL */
    tulle_object cloth;           /* is filled in where there is a `garment` */
} tulle_layer;

/* Puts garments on a body, the innermost first. Each `garment` is sewn as by tulle_sew, around the
 * def's obstacles but not around the other layers. Then each layer is brought inside all later
 * ones, which press it down: a shirt is tucked into trousers that come after it. A cloth that was
 * in the world may start up to two edges deep in the body, and anywhere in the other layers. It
 * keeps its rest shape, and its start, pins and targets move with it.
 *
 * `def` may be NULL, and its name is not used. Where this fails, no garment is added. */
TULLE_API tulle_status tulle_wear(tulle_world *world, tulle_layer *layers, size_t count,
                                  const tulle_sewing_def *def, tulle_error *error);

typedef enum tulle_sewing_stage {
    TULLE_SEWING_CLOSING = 0,  /* the panels are loose; the first frame has them as placed */
    TULLE_SEWING_RELAXING = 1, /* the seams are welded */
    TULLE_SEWING_LAYERING = 2, /* the garments are put inside each other, a frame for each */
    TULLE_SEWING_LEFT_OPEN = 3 /* the last frame of a garment that is then refused */
} tulle_sewing_stage;

/* What a world's `on_sewing` is given, by tulle_sew and while a scene loads. All of it is valid
 * only during the call. A result that is taken from a cooked file or a checkpoint has no frames.
 * The library may add fields at the end. */
struct tulle_sewing_frame {
    tulle_sewing_stage stage;
    const char *name;             /* of the cloth; may be NULL */
    const tulle_garment *garment; /* NULL for a cloth that has no pattern */

    /* The cloth. Its triangles are the garment's, in the same order, so its panels and UVs apply.
     * While the panels are loose, each has its own vertices. */
    size_t vertex_count, triangle_count;
    const double *positions;   /* m, 3 a vertex */
    const uint32_t *triangles; /* 3 a triangle */

    /* The pairs of vertices that are to be welded, seam after seam and in order along each. Under
     * TULLE_SEWING_LEFT_OPEN, only those that stay apart. */
    size_t stitch_count;
    const uint32_t *stitches;     /* 2 a stitch */
    const uint32_t *stitch_seams; /* 1 a stitch, for tulle_garment_seam_at */

    /* All that it is sewn around, as one mesh. It is the same in each frame of a garment's stage.
     */
    size_t body_vertex_count, body_triangle_count;
    const double *body_positions;   /* m, 3 a vertex */
    const uint32_t *body_triangles; /* 3 a triangle */
};

#endif
