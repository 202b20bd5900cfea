/* What the files of this folder share. An object is named by its place in the model's list. */
#ifndef TL_SOLVER_ISLANDS_INTERNAL_H
#define TL_SOLVER_ISLANDS_INTERNAL_H

#include "base/box.h"
#include "solver/core.h"
#include "solver/islands/islands.h"
#include "solver/islands/sleep.h"

/* Rising. */
struct members {
    int *objects;
    int count;
};

struct host_island {
    struct solver *solver;
    struct members members;
    struct rest rest;
    bool was_stepped;
    struct host_island
        *stands_for;       /* in a regrouping: the present island that it is to be, or NULL */
    struct pool view_pool; /* holds the model that tl_island_model last gave */
};

/* What is kept of one object from call to call. */
struct tracked {
    uint64_t id;
    int home; /* the island that holds it; the first of them for a collider */

    uint64_t revisions[4]; /* the object's, when the next three were found */
    double reach;          /* m: how far from its surface it can act on another by contact */
    struct box local;      /* a collider's, before its bones and keys move it */
    double morph;          /* m: the longest offset of any morph */

    bool is_measured; /* a body's next two hold for its present state */
    struct box box;
    double speed; /* m/s: of its fastest particle */
};

/* s: between chances to part. The interval doubles from the first to the second, because a scene
 * sorts itself out soon after it is set up. */
#define FIRST_PARTING_INTERVAL 0.125
#define PARTING_INTERVAL 1.0

/* When islands may next part. Joins are looked for before every step. */
struct parting_clock {
    double wait, interval; /* s; both are 0 after a change of the objects */
};

/* One island holds every object. Where there are more, the first holds the colliders that no other
 * needs, and any object that is new since the last step. */
struct islands {
    struct host_island *list;
    int count;
    struct tracked *objects;
    int object_count;
    struct parting_clock clock;
    bool has_stepped;
    tulle_step_stats stats;
    tulle_work_sizes sizes;
};

struct partition {
    struct members *list;
    int count;
};

/* Where an object may be during the next step. */
struct span {
    struct box near;
    struct box wide;  /* larger, so that what has met does not part again at once */
    bool is_unpooled; /* its island has fallen back to projection, which must not spread */
};

static inline struct solver *first_solver(const struct islands *islands)
{
    return islands->list[0].solver;
}

/* members.c */

/* The place of an object among these, or -1. */
int tl_member_index(struct members members, int object);
bool tl_same_members(struct members one, struct members other);
/* The place of an id in the model's list, or -1. */
int tl_object_index(const struct model *model, uint64_t id);
/* Takes in the objects that the model has gained, and drops those that it has lost. */
tulle_status tl_follow_objects(struct islands *islands, const struct model *model,
                               tulle_error *error);
/* A record for each of the model's objects, with no home yet; NULL where memory ran out. */
struct tracked *tl_track_objects(const struct model *model);
void tl_find_homes(struct islands *islands);

/* view.c */

/* The model that an island's solver is to be given: the whole one, if it has all the objects. */
tulle_status tl_island_model(const struct islands *islands, struct host_island *island,
                             const struct model *model, const struct model **view,
                             tulle_error *error);

/* spans.c */

/* Fills `spans`, one an object. */
tulle_status tl_predict_spans(struct islands *islands, const struct model *model, double seconds,
                              struct span *spans, tulle_error *error);
/* The part of that which finds each body's present box and speed. */
tulle_status tl_measure_bodies(struct islands *islands, const struct model *model,
                               tulle_error *error);
/* After a step and tl_fetch_motion: widens each body's span to hold where it went. Returns whether
 * any grew. */
bool tl_correct_spans(struct islands *islands, double seconds, struct span *spans);

/* stepping.c: regroups the objects for a step of this length. */
tulle_status tl_find_islands(struct islands *islands, const struct model *model, double seconds,
                             tulle_error *error);

/* partition.c: the islands that these spans call for. Unless `may_part`, they only grow. With
 * no spans there is one. */
tulle_status tl_partition(const struct islands *islands, const struct model *model,
                          const struct span *spans, bool may_part, struct pool *pool,
                          struct partition *partition, tulle_error *error);
/* False where no groups of this model's bodies can be pooled. */
bool tl_may_pool(const struct model *model);

/* regroup.c */

/* Islands that are being made, to take the present ones' place. */
struct regrouping {
    struct host_island *list;
    int count;
    struct tracked *objects; /* NULL, unless they replace the present ones too */
    int object_count;
};

/* Makes islands whose state is then to be restored or loaded. A world that stays one island keeps
 * its solver. `regrouping` is to be ended even after a failure. The model's objects may be other
 * than the present islands'. */
tulle_status tl_begin_afresh(const struct islands *islands, const struct model *model,
                             struct partition partition, struct regrouping *regrouping,
                             tulle_error *error);
/* Keeps the new islands where `status` is TULLE_OK, and otherwise the old. Returns `status`. */
tulle_status tl_end_regrouping(struct islands *islands, struct regrouping *regrouping,
                               tulle_status status);
bool tl_has_partition(const struct islands *islands, struct partition partition);
/* Moves the objects into these islands, with their state. */
tulle_status tl_regroup(struct islands *islands, const struct model *model,
                        struct partition partition, tulle_error *error);
/* Frees all but its solver. */
void tl_island_free(struct host_island *island);
/* Destroys a solver other than the first, whose validator it may have borrowed. */
void tl_island_solver_destroy(struct solver *solver);

#endif
