/* All that one call of tulle_dress holds. */
#ifndef TL_DRESSING_OUTFIT_H
#define TL_DRESSING_OUTFIT_H

#include "dressing/clothing.h"

#include <jansson.h>

struct outfit {
    tulle_dressing shown; /* first, so that a pointer to it leads here */
    struct pool pool;
    tulle_dress_def def; /* what it points to lasts only during the call */
    const char *stem;    /* the scene's path without its extension */
    struct body body, made_for;
    struct clothing *garments;
};

/* outfit_files.c. Writes the scene and each garment's files, or none of them. */
tulle_status tl_write_outfit(struct outfit *outfit, tulle_error *error);

/* Rounded to a millionth, so that it reads well. NULL where memory ran out. */
json_t *tl_json_vector(v3 vector);

/* grading.c. Writes the pattern as sized and placed, to its `file`. */
tulle_status tl_write_graded_pattern(const struct clothing *clothing, tulle_error *error);

#endif
