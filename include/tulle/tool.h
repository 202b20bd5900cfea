/* Tools that hold tissue: grasps and sutures. Their points are in the material, between its
 * vertices, and follow it through cuts and snapshots. A point ends when its material is deleted or
 * its body removed. A tool is part of a saved state, and is inactive while a body of its is away.
 */
#ifndef TULLE_TOOL_H
#define TULLE_TOOL_H

#include <tulle/wrench.h>

/* Handles. All zeros is never valid, and a world never gives the same one twice. */
typedef struct tulle_grasp {
    uint64_t id;
} tulle_grasp;

typedef struct tulle_suture {
    uint64_t id;
} tulle_suture;

/* Jaws that close on a cloth or a soft body where it is now. They hold the material within their
 * radius that is joined there to its nearest point, so not the other lip of a wound. */
typedef struct tulle_grasp_def {
    size_t size; /* set by tulle_default_grasp_def */
    tulle_object body;
    double point[3];  /* m: the jaws' centre */
    double radius;    /* m; 0.005 by default */
    double stiffness; /* N/m of the whole grasp; 10,000 by default */
} tulle_grasp_def;

TULLE_API void tulle_init_grasp_def(tulle_grasp_def *def, size_t size);

static inline tulle_grasp_def tulle_default_grasp_def(void)
{
    tulle_grasp_def def;
    tulle_init_grasp_def(&def, sizeof def);
    return def;
}

/* Refused if no part of the body is within the radius. */
TULLE_API tulle_status tulle_add_grasp(tulle_world *world, const tulle_grasp_def *def,
                                       tulle_grasp *grasp, tulle_error *error);

/* Takes the jaws' centre to `position` (m) in the course of the next step. `rotation` is their turn
 * since they closed: a quaternion x, y, z, w of any length but 0, or NULL for none. */
TULLE_API tulle_status tulle_move_grasp(tulle_world *world, tulle_grasp grasp,
                                        const double position[3], const double rotation[4],
                                        tulle_error *error);

/* The tissue's pull, about the jaws' centre. */
TULLE_API tulle_status tulle_get_grasp_wrench(const tulle_world *world, tulle_grasp grasp,
                                              tulle_wrench *wrench, tulle_error *error);

TULLE_API tulle_status tulle_remove_grasp(tulle_world *world, tulle_grasp grasp,
                                          tulle_error *error);

enum { TULLE_MAX_BITES = 64 };

/* A weightless thread. It is knotted at its first bite, slides through the others, and ends at a
 * needle, which the caller moves. Where it turns through θ at a bite, the tensions on the two sides
 * differ by at most grip + tanh(friction θ / 2) (T₁ + T₂). Without grip that is the capstan law. */
typedef struct tulle_suture_def {
    size_t size; /* set by tulle_default_suture_def */
    tulle_object body;
    double point[3];  /* m: the first bite, at the body's nearest point. The needle starts here. */
    double length;    /* m of thread; 0 by default, for no more than its bites take */
    double stiffness; /* N for a strain of 1; 50 by default, as for nylon of 0.17 mm */
    double friction;  /* 0.2 by default */
    double grip;      /* N with which a bite clasps the thread; 0.01 by default */
    double hold; /* N: past this tension the needle's end pays thread out; INFINITY by default */
} tulle_suture_def;

TULLE_API void tulle_init_suture_def(tulle_suture_def *def, size_t size);

static inline tulle_suture_def tulle_default_suture_def(void)
{
    tulle_suture_def def;
    tulle_init_suture_def(&def, sizeof def);
    return def;
}

TULLE_API tulle_status tulle_add_suture(tulle_world *world, const tulle_suture_def *def,
                                        tulle_suture *suture, tulle_error *error);

/* Passes the needle through any body, at its nearest point to `point` (m), and leaves the needle at
 * `point`. The slack stays behind the bite. Thread is added where it would not reach. */
TULLE_API tulle_status tulle_add_bite(tulle_world *world, tulle_suture suture, tulle_object body,
                                      const double point[3], tulle_error *error);

/* Takes the needle to `point` (m) in the course of the next step. */
TULLE_API tulle_status tulle_move_needle(tulle_world *world, tulle_suture suture,
                                         const double point[3], tulle_error *error);

/* Knots the thread at its last bite, and cuts off the rest with the needle. */
TULLE_API tulle_status tulle_tie_suture(tulle_world *world, tulle_suture suture,
                                        tulle_error *error);

/* The thread's pull on the needle. */
TULLE_API tulle_status tulle_get_suture_wrench(const tulle_world *world, tulle_suture suture,
                                               tulle_wrench *wrench, tulle_error *error);

/* The bites in order, and then the needle unless the suture is tied. Span i follows point i. */
typedef struct tulle_thread {
    size_t point_count;
    double points[3 * (TULLE_MAX_BITES + 1)]; /* m */
    double lengths[TULLE_MAX_BITES];          /* m of thread in each span, unstretched */
    double tensions[TULLE_MAX_BITES];         /* N, at the last step's end; 0 where it is slack */
} tulle_thread;

TULLE_API tulle_status tulle_get_thread(tulle_world *world, tulle_suture suture,
                                        tulle_thread *thread, tulle_error *error);

TULLE_API tulle_status tulle_remove_suture(tulle_world *world, tulle_suture suture,
                                           tulle_error *error);

#endif
