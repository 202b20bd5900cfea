/* The world's blades. Each pointer in a blade or a stroke is NULL or a shared block
 * (world/shared.h), but for the list of strokes, which is the blade's own. */
#ifndef TL_WORLD_BLADES_BLADES_H
#define TL_WORLD_BLADES_BLADES_H

#include "base/motion.h"
#include "base/wrench.h"
#include "solver/blades/blades.h"
#include "world/object.h"

#include <tulle/blade.h>

/* A blade's progress through one body. It cuts in *passes*, each along what it has swept since the
 * last. */
struct stroke {
    uint64_t body;       /* its id, which restoring a snapshot changes */
    double cell;         /* m */
    struct affine pose;  /* of the blade at the last pass */
    const double *moved; /* m: the motion since then of the body's first `moved_count` vertices */
    size_t moved_count;

    const struct sweep_mark *marks;
    size_t mark_count;
    const v3 *normals; /* of the last pass's ribbons, for each point of the edge */
    v3 heading, course;
    double travelled; /* m through the tissue, since the stroke reached it */

    const struct blade_contact *contacts; /* of the last step, with their depths at its end */
    size_t contact_count;
    double slip; /* m: of the tissue past the edge that presses it, since the last pass */
};

struct blade {
    uint64_t id;
    size_t point_count;
    const v3 *edge, *back;
    double thickness;
    const tulle_object *bodies; /* NULL for all */
    size_t body_count;

    tulle_motion motion;
    struct stance pose, target; /* now, and without keys at the next step's end */
    bool was_moving;            /* in the last step */
    struct reaction wrench;

    /* A disc is there only from its first key to its last. It starts by cutting all that it
     * overlaps, and its flat pushes nothing. */
    bool is_disc, has_started;

    struct stroke *strokes;
    size_t stroke_count, stroke_room;
};

/* By rising id. All zeros is an empty list. */
struct blade_list {
    struct blade *list;
    size_t count, room;
};

/* What the blades keep from a step's start to its end. */
struct blade_step {
    double began, seconds;
    struct pool pool;
    struct encounter *encounters; /* of each blade with each of its bodies */
    size_t count;
};

struct encounter {
    struct blade *blade;
    struct stroke *stroke;
    struct object *body;
    const double *start; /* the body's positions at the step's start */
    size_t start_count;
    struct blade_contact *contacts;
    size_t contact_count;
    size_t first_contact; /* among the body's */
    bool is_resisted;     /* some contacts are the edge's */
};

/* blades.c */

/* Where this fails, `to` is left empty. */
tulle_status tl_blades_copy(const struct blade_list *from, struct blade_list *to,
                            tulle_error *error);
void tl_blades_free(struct blade_list *blades);
void tl_stroke_drop(const struct stroke *stroke);
/* Appends an empty stroke at the blade's pose. NULL where memory ran out. */
struct stroke *tl_add_stroke(struct blade *blade, uint64_t body);
void tl_end_strokes(struct blade *blade);

/* Its pose `share` of the way through a step. */
struct affine tl_blade_pose(const struct blade *blade, const struct blade_step *step, double share);
/* Places some of its points. NULL for none, or where memory ran out. */
v3 *tl_place_points(const struct blade *blade, const v3 *points, const struct affine *pose,
                    struct pool *pool);

/* step.c */

/* Gives the bodies' models their contacts with the blades. `step` has its times and is otherwise
 * zeros, and must be closed even on failure. */
tulle_status tl_blades_begin_step(tulle_world *world, struct blade_step *step, tulle_error *error);
/* After the bodies' step: takes the blades' forces, cuts, and moves the blades on. */
tulle_status tl_blades_end_step(tulle_world *world, struct blade_step *step, tulle_error *error);
void tl_blades_close_step(struct blade_step *step);

/* passes.c */

bool tl_blade_moves(const struct blade *blade, const struct blade_step *step);
/* `now` has the body's positions at the step's end. */
tulle_status tl_cut_along_step(tulle_world *world, struct blade_step *step,
                               const struct encounter *encounter, const double *now,
                               tulle_error *error);

#endif
