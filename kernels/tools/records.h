/* The layouts of the tools' arrays. A tool is a run of points, each a weighted sum of up to four
 * particles. A grasp ties each to a place in its jaws. A suture joins each to the next by a span of
 * thread, and its last may be a needle, which has no weights. */
#ifndef TL_KERNELS_TOOLS_RECORDS_H
#define TL_KERNELS_TOOLS_RECORDS_H

#include "kernels/simd/lanes.h"

struct tool_range {
    int first, count; /* of its points */
    int is_suture, has_needle;
};

struct tool_settings {
    scalar stiffness;      /* N/m of each of a grasp's points; N for a suture's strain of 1 */
    scalar friction, grip; /* as in tulle_suture_def */
    scalar hold;
};

/* A particle that some point has a weight on. Its entries are each 4 times a point, plus a corner.
 */
struct held_particle {
    int particle, first_entry, end_entry;
    int tool_count;
};

/* Two held particles that a tool couples, as particles and as places among the held ones. The
 * second may be the ground, whose place is -1. */
enum held_pair_field { HELD_PAIR_PARTICLE = 0, HELD_PAIR_PLACE = 2, HELD_PAIR_FIELDS = 4 };

/* The host writes this before each frame, and reads it after. The span is the one to the next
 * point, and the slip is through that next point, into the span. */
struct tool_point {
    scalar4 start, move; /* m: of its place in the jaws, or of the needle, in the frame */
    scalar4 mean_force;  /* N on it */
    scalar length;       /* m of thread */
    scalar tension;      /* N */
    scalar slip_speed;   /* m/s, unsigned */
    scalar unused;
};

/* The same point and span within a substep. */
struct tool_work {
    scalar4 force;       /* N on the point */
    scalar4 direction;   /* of the span; w: its length, in m */
    scalar excess;       /* m: that length, less the thread's */
    scalar compliance;   /* m/N */
    scalar limit;        /* N: of friction at the next point */
    scalar held_tension; /* N: if the thread could not slip there */
    scalar tension, slip;
    scalar lumped;    /* m/N: a bound on the compliance that inertia gives the span in projection */
    scalar geometric; /* N/m across the span */
    scalar condensed, transfer, diagonal; /* Y, t and S_jj of linear_thread.h */
    scalar pivot, load;                   /* 1 / (Y + γ), and the condensed excess */
    scalar unused[3];
};

#endif
