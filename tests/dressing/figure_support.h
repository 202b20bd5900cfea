/* The mannequin in other poses, units and axes, and garments that are cut from its surface. */
#ifndef TESTS_FIGURE_SUPPORT_H
#define TESTS_FIGURE_SUPPORT_H

#include "base/affine.h"
#include "bench/shapes/character.h"
#include "tests/support.h"

#include <tulle/tulle.h>

struct variant {
    double raised; /* degrees by which the arms are raised from the A pose */
    double scale;  /* the file's units to a metre of the mannequin */
    v3 turn;       /* degrees about X, Y and Z */
    v3 shift;      /* in the file's units */
};

#define AS_MADE ((struct variant){.scale = 1})

/* A point of the mannequin, in the variant's file. */
v3 varied(struct variant variant, v3 point);

/* Coarse, and the same at each call. */
const struct shape *coarse_mannequin(void);

typedef bool region(v3 point);

/* Writes the triangles of the mannequin that lie in a region, or all, `gap` m off its surface. Each
 * vertex has its x and y as its UVs. */
void write_variant(const char *path, struct variant variant, region *kept, double gap);

/* Dresses body.obj of the folder, as scene.json. Its strings last until the next call. */
tulle_dress_def dress_in(const char *folder, const char *garment);

#endif
