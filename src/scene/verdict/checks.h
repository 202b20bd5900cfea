/* What the verdict's checks share: of limbs (limbs.c), of slip (slip.c) and of dropped pieces
 * (pieces.c). Each compares the cloth now with its *starts*: its positions as sewn, before the
 * pre-roll and at frame 0. The checks are heuristics of the project's own. */
#ifndef TL_SCENE_VERDICT_CHECKS_H
#define TL_SCENE_VERDICT_CHECKS_H

#include "base/box.h"
#include "mesh/spatial/nearest.h"
#include "scene/verdict/enclosure.h"
#include "scene/verdict/settling.h"
#include "world/constraints/pieces.h"

/* A collider that cloth could be worn on, which is any but a plane. */
struct checked_collider {
    size_t object;
    struct raw_mesh now;
    bool is_primitive;                /* only cloth that goes round it counts as worn on it */
    bool is_avatar;                   /* capsules, or a mesh that is not flat like a floor */
    struct enclosure_mesh *enclosure; /* NULL until it is needed */
};

/* A collider at one time. */
struct posed_collider {
    struct raw_mesh mesh;
    struct box box;
    struct bvh tree; /* without nodes until it is needed */
};

/* The scene at one time. */
struct scene_pose {
    const struct pose *objects;
    struct posed_collider *colliders;
    bool is_sewing; /* the pose as sewn, which applies to sewn garments alone */
};

/* As sewn, before the pre-roll, and at frame 0. */
enum { MOST_STARTS = 3 };
enum { MOST_FAULTS = 16, MOST_FAULTS_OF_A_CHECK = 4 };

struct faults {
    const char *texts[MOST_FAULTS];
    size_t count;
};

/* The working state of one verdict. */
struct evaluation {
    struct pool pool;
    const tulle_scene *scene;
    v3 down; /* along gravity, or zero */
    struct checked_collider *colliders;
    size_t collider_count;
    struct scene_pose starts[MOST_STARTS], now; /* the earliest first */
    size_t start_count;
    tulle_verdict verdict;
    const char *most_strained, *worst_slip;
    struct faults pieces, limbs;
};

/* WRAPPED: a ring of the cloth goes round some of the collider. ENCIRCLED: an opening of a garment
 * encloses a limb of it. */
enum wrapping { NOT_WRAPPED, WRAPPED, ENCIRCLED };

/* One cloth that is being checked. */
struct drape {
    size_t index;
    const struct object_spec *spec;
    const struct pose *now;
    struct scene_pose *starts; /* those that hold for it; at least one */
    size_t start_count;
    struct cloth_pieces pieces;
    bool is_garment;          /* it has two openings or more, and is no flat sheet */
    enum wrapping *wrappings; /* for each collider: how the cloth went round it at any start */
};

/* pieces.c */

tulle_status tl_check_pieces(struct evaluation *evaluation, const struct drape *drape,
                             tulle_error *error);

/* limbs.c */

/* Also fills `is_garment` and `wrappings`, which the checks of slip and pieces need. */
tulle_status tl_check_limbs(struct evaluation *evaluation, struct drape *drape, tulle_error *error);

/* slip.c */

tulle_status tl_check_slip(struct evaluation *evaluation, const struct drape *drape,
                           tulle_error *error);

/* Some of a cloth's vertices. */
struct vertex_list {
    const int *vertices; /* NULL for all below the count */
    size_t count;
};

/* m: how far they have left the body since the earliest start; NaN where they were on none. */
tulle_status tl_slip_of(struct evaluation *evaluation, const struct drape *drape,
                        struct vertex_list list, double *slip, tulle_error *error);
/* m: how much further a point is now than it was from the same barycentric point of a mesh. */
double tl_drift(const struct raw_mesh *mesh, const double *positions_now,
                const struct mesh_point *closest, v3 point_now);
/* The distance that a tenth of them stay within. It sorts them. 0 where there are none. */
double tl_tenth_percentile(double *distances, size_t count);

/* crossings.c */

/* Fills the verdict's `crossings` and `overlap_crossings`. */
tulle_status tl_check_crossings(struct evaluation *evaluation, tulle_error *error);

/* faults.c */

/* Keeps a check's first few faults. A NULL text, from a pool that failed, is ignored. */
void tl_add_fault(struct faults *faults, const char *text);
/* Such as `panels "a" and "b", vertex 7`: the groups of the faces with two marked corners, and the
 * lowest marked vertex. NULL where memory ran out. */
const char *tl_name_vertices(struct pool *pool, const struct drape *drape, const bool *marks);
/* Lists every check that failed, and completes the verdict. */
void tl_conclude_verdict(struct evaluation *evaluation, struct faults *all);

#endif
