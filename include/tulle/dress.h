/* Puts garments on a humanoid figure, and writes the scene. No world or device is needed. */
#ifndef TULLE_DRESS_H
#define TULLE_DRESS_H

#include <tulle/status.h>

typedef struct tulle_dress_def {
    size_t size;              /* set by tulle_default_dress_def */
    const char *scene;        /* the file to write; the garments' files go beside it */
    const char *body;         /* a mesh file, rigged or not, in an A or a T pose */
    const char *const *parts; /* as for tulle_rig_read, but NULL leaves out loose sheets */
    size_t garment_count;
    const char *const *garments; /* patterns or meshes, the innermost first */
    const char *const *fabrics;  /* NULL, or for each garment NULL or a fabric's name or file */
    const double *colors;        /* NULL, or each garment's red, green and blue, from 0 to 1 */
    const char *made_for; /* the body that the garments lie on, or NULL to infer it from each */
    double edge_length;   /* m, of the patterns' triangles; 0 suits the figure */
    double height;        /* m, of the figure; 0 guesses its file's unit */
    bool keep_size;       /* pose the garments, but do not size them to the figure */
    bool overwrite;       /* files of the same names may be replaced, unless they are inputs */
    bool unused[6];       /* in place of padding, where a later field would not change the size */
} tulle_dress_def;

TULLE_API void tulle_init_dress_def(tulle_dress_def *def, size_t size);

static inline tulle_dress_def tulle_default_dress_def(void)
{
    tulle_dress_def def;
    tulle_init_dress_def(&def, sizeof def);
    return def;
}

/* What was found and done. The library owns these two, and may add fields at their ends. */

typedef struct tulle_dressing {
    double height;     /* m, of the figure */
    double unit;       /* m in a unit of the body's file */
    double up[3];      /* in the body's file */
    double forward[3]; /* likewise */
    size_t garment_count;
    /* NULL, or the submeshes that were taken for loose sheets, such as a cape; it ends with NULL.
     */
    const char *const *left_out;
} tulle_dressing;

typedef struct tulle_worn_garment {
    const char *name; /* of its object in the scene */
    const char *file; /* the pattern or mesh that was written for it */
    /* Its new size over its old, along the trunk and round it. */
    double length_scale, girth_scale;
    double ease;        /* m: its girth less the figure's, where that is least */
    double ease_height; /* m above the soles */
} tulle_worn_garment;

/* Where a panel cannot be placed, the error names it and a picture beside the scene, and nothing
 * else is written. `dressing` may be NULL. */
TULLE_API tulle_status tulle_dress(const tulle_dress_def *def, tulle_dressing **dressing,
                                   tulle_error *error);
/* In the def's order, from 0; NULL past the last. */
TULLE_API const tulle_worn_garment *tulle_dressing_garment_at(const tulle_dressing *dressing,
                                                              size_t index);
TULLE_API void tulle_dressing_destroy(tulle_dressing *dressing);

#endif
