/* What is shown over the surfaces. The tables serve both `--show` and the panel. */
#ifndef TL_OVERLAYS_H
#define TL_OVERLAYS_H

#include <tulle/attribute.h>

/* What colours the bodies: one at a time. */
enum map {
    MAP_NONE,
    MAP_STRAIN,
    MAP_STRESS,
    MAP_PRESSURE,
    MAP_CONSTRAINTS,
    MAP_REFERENCE,
    MAP_ATTRIBUTE,
    MAP_COUNT
};

enum layer {
    LAYER_WIREFRAME,
    LAYER_SEAMS,
    LAYER_PINS,
    LAYER_CONTACTS,
    LAYER_CROSSINGS,
    LAYER_THICKNESS,
    LAYER_COLLIDERS,
    LAYER_SEE_THROUGH,
    LAYER_HIDDEN,
    LAYER_RENDER,
    LAYER_TEXTURES,
    LAYER_SHADOWS,
    LAYER_GRID,
    LAYER_LEGEND,
    LAYER_COUNT
};

struct overlay_name {
    const char *word, *label;
    float color[3]; /* sRGB, of a layer's marks; all zeros where it has none */
};

extern const struct overlay_name map_names[MAP_COUNT], layer_names[LAYER_COUNT];

struct overlays {
    enum map map;
    char attribute[64]; /* of MAP_ATTRIBUTE */
    double full;        /* the top of the legend, in its unit; 0 follows the values */
    bool layers[LAYER_COUNT];
};

struct overlays default_overlays(void);

/* The words of `--show` that change the default, but for attributes' names; NULL past the last.
 * Each lasts until the next call. */
const char *overlay_word_at(size_t index);

/* Reads words split by commas: maps, layers, "no-" and a layer, or the name of an attribute. */
bool read_overlays(const char *text, void *value);

#endif
