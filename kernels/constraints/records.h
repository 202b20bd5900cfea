/* The layouts of the constraints' arrays. An attachment is a spring, a lock or a soft pin. It holds
 * one particle to a target: a weighted sum of up to four other particles, or an anchor, which is a
 * point that a keyed transform moves. */
#ifndef TL_KERNELS_CONSTRAINTS_RECORDS_H
#define TL_KERNELS_CONSTRAINTS_RECORDS_H

#include "kernels/simd/lanes.h"

enum { ATTACHMENT_CORNERS = 4, ATTACHMENT_PARTICLES };

enum attachment_index {
    ATTACHMENT_HELD = 0,
    ATTACHMENT_CORNER = 1,           /* the held particle itself where all their weights are 0 */
    ATTACHMENT_TARGET_TRANSFORM = 5, /* the anchor's transform, from 1; 0 for no anchor */
    ATTACHMENT_INDICES
};

/* The pairs that a spring couples: each two of its particles, and the held one with its target. */
enum { SPRING_PAIRS = 11 };

enum attachment_field {
    ATTACHMENT_WEIGHT = 0, /* of each corner */
    ATTACHMENT_TARGET = 4, /* the anchor, before its transform */
    ATTACHMENT_LENGTH = 7, /* a spring's at rest; a lock's height over its triangle */
    ATTACHMENT_STIFFNESS,
    ATTACHMENT_DAMPING,
    ATTACHMENT_FINE_STIFFNESS_RATIO, /* see struct model_attachment */
    ATTACHMENT_FIELDS
};

/* N/m: rigid for any mass and time step, yet finite in a kernel's products. */
#define RIGID_SPRING 1e15f

/* `attachment_run` starts with the locks' row, laid out as a colour. The springs' patches follow.
 */
enum { ATTACHMENT_RUN_LOCKS, ATTACHMENT_RUN_PATCHES };

struct velocity_limits {
    scalar min_speed, slow_damping;       /* m/s, and the damping in 1/s below that speed */
    scalar max_speed;                     /* m/s; 0 for no limit */
    scalar impact_width, impact_duration; /* "solver.recoil": rows of vertices, and s */
};

/* A particle's state in impact_damping.cl. */
struct impact_damping {
    scalar remaining;     /* s of damping */
    scalar rows;          /* of neighbours that the damping has yet to spread to */
    scalar dead_time;     /* s until a contact counts as an impact again */
    scalar force_squared; /* the square of the frame's contact force, a substep ago */
};

#endif
