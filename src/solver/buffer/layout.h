/* Where each object lies in the one particle buffer and in the arrays of constraints. */
#ifndef TL_SOLVER_BUFFER_LAYOUT_H
#define TL_SOLVER_BUFFER_LAYOUT_H

#include "solver/buffer/topology.h"
#include "solver/device/arrays.h"

enum module_id {
#define TL_MODULE(name) MODULE_##name,
#include "kernels/modules.def"
    MODULE_COUNT
};

/* Scenes within this many metres of the world's origin keep it as their own. */
#define ORIGIN_STEP 16.0
/* m: how far things may be from their origin before it moves. Float32 resolves 8 µm there. */
#define ORIGIN_REACH 64.0

static inline v3 nearest_origin(v3 place)
{
    v3 steps = v3_scale(place, 1 / ORIGIN_STEP);
    return v3_scale((v3){round(steps.x), round(steps.y), round(steps.z)}, ORIGIN_STEP);
}

/* The origin about which to store points near `place`: `usual`, if that is near enough. */
static inline v3 origin_for(v3 place, v3 usual)
{
    return v3_distance(place, usual) < ORIGIN_REACH ? usual : nearest_origin(place);
}

/* One object's ranges. Each starts on a block. */
struct object_range {
    struct topology *topology;
    bool is_cloth, is_body, moves;
    int transform_count; /* kinematic: its own, and then one a pin; 0 if nothing moves it */
    int first_transform;
    int first[DOMAIN_COUNT], count[DOMAIN_COUNT];
    uint64_t attribute_revision, base_revision; /* of what the device holds */
    bool packed;
    v3 pose_origin; /* of its items in the array `pose` */
};

/* A launch's patches. */
struct phase {
    int first, count;
};

struct phases {
    struct phase *list;
    int count;
};

struct layout {
    struct pool pool;
    struct object_range *ranges; /* in the model's order */
    int count;
    int extents[DOMAIN_COUNT]; /* of the objects together */
    int moving_particles, body_clusters, transform_count, shape_count;
    int options[MODULE_COUNT]; /* from each module's `layout_options` */
    double edge;               /* m: the finest cloth's mean edge */
    double coarse_edge;        /* m: the largest of the bodies' mean edges and half their longest */
    v3 origin; /* of the device's coordinates: near the cloth, where floats are dense */
    struct phases element_phases, long_range_phases;
    index4 *patches;
};

static inline int whole_blocks(int count)
{
    return (count + BLOCK - 1) / BLOCK * BLOCK;
}

/* The particle of a user's vertex, or -1. */
static inline int particle_of(const struct object_range *range, size_t vertex)
{
    int own = range->topology->surface.vertex_of[vertex];
    return own < 0 ? -1 : range->first[DOMAIN_PARTICLES] + own;
}

/* Whether the particle is a collider's, and may lie off its skin by its `yield_offset`. */
static inline bool is_yielding(const struct layout *layout, int particle)
{
    return layout->options[MODULE_yield] && particle >= layout->extents[DOMAIN_BODY_PARTICLES];
}

/* The places that one kind of constraint takes, with each colour filled up to a block. */
int tl_padded_count(const struct schedule *schedule, int kind);

bool tl_layout_suits(const struct layout *layout, const struct model *model);
/* Shares the topologies of `old` that still suit, and keeps its origin while any of its bodies
 * remains. `layout` is to be freed even on failure. */
tulle_status tl_layout_build(const struct model *model, const struct layout *old,
                             struct topology_sizes sizes, struct layout *layout,
                             tulle_error *error);
void tl_layout_free(struct layout *layout);
/* The object of this id, or NULL. */
const struct object_range *tl_layout_find(const struct layout *layout, uint64_t id);

#endif
