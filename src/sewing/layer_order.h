/* The order of garments on a body, by geometry alone. Each vertex has a point of the skin beneath
 * it. An inner garment is out of order where the line from that point to its vertex passes through
 * an outer one. The method is the project's own. */
#ifndef TL_SEWING_LAYER_ORDER_H
#define TL_SEWING_LAYER_ORDER_H

#include "sewing/obstacles.h"

/* In edges: how deep in the body a mesh may start. */
#define DEEPEST_START 2

enum disorder { IN_ORDER, EDGES_CROSS, VERTICES_OUT_OF_ORDER };

static inline enum disorder worse_of(enum disorder one, enum disorder other)
{
    return one > other ? one : other;
}

struct layer {
    struct raw_mesh mesh; /* its positions are `positions` */
    double *positions;
    double edge_length; /* m: the mean */
    struct box box;
    /* For each vertex: */
    v3 *skin;               /* the point beneath it */
    v3 *away;               /* the unit direction from there; zero for a vertex of no triangle */
    v3 *inward, *outward;   /* the moves that the layers over it and under it ask for */
    int buried_count;       /* vertices just behind the skin's nearest face */
    enum disorder disorder; /* with any other layer */
};

/* Fills in what follows from the mesh, but for the skin. False where memory ran out. */
bool tl_prepare_layer(struct pool *pool, struct layer *layer);

/* Fills `skin`, `away` and `buried_count` from the current positions. */
void tl_find_skin(const struct obstacles *body, struct layer *layer);

/* Moves the vertices that are in the body, or under `clearance` (m) from it, to between half of
 * that and all of it. They keep their order of depth, so folds do not cross. */
void tl_raise_to_skin(const struct obstacles *body, struct layer *layer, double clearance);

static inline double height_of(const struct layer *layer, size_t vertex)
{
    return v3_dot(v3_sub(v3_at(layer->positions, vertex), layer->skin[vertex]),
                  layer->away[vertex]);
}

/* Fills the moves that would put each layer `gap` (m) under all later ones. The inner one gives way
 * down to `least_height` (m) over the skin, and the outer one does the rest. False where memory ran
 * out. */
bool tl_order_layers(struct layer *layers, size_t count, double gap, double least_height);

#endif
