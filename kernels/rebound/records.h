/* The layouts of the rebound module's arrays. Its *solids* are the connected pieces of soft bodies
 * that nothing holds or joins, laid out as default damping's pieces are. */
#ifndef TL_KERNELS_REBOUND_RECORDS_H
#define TL_KERNELS_REBOUND_RECORDS_H

#include "kernels/damping/records.h"

/* What a side of a contact is, if it is not a solid's index. */
enum { SIDE_KINEMATIC = -1, SIDE_OTHER = -2 };

struct rebound_settings {
    int solids, strips;
    int has_bounce; /* `surface_material` and `force_parameters` are in use */
};

/* Which of a step's velocities. */
enum step_velocity { STEP_START, STEP_MEAN, STEP_END, STEP_VELOCITIES };

/* A solid as a rigid body. */
struct solid_motion {
    scalar4 centre;                                           /* m: from its origin */
    scalar4 velocity[STEP_VELOCITIES], spin[STEP_VELOCITIES]; /* m/s, rad/s */
};

/* The contact that is most like the start of an impact. */
struct onset {
    scalar4 normal;
    scalar power;    /* W: its sudden force times its approach, or 0 if there is none */
    scalar approach; /* m/s */
    scalar partner;  /* a solid, or SIDE_KINEMATIC */
    scalar unused;
};

/* Sums of normal forces on a solid, or of their impulses. */
struct wrench {
    scalar4 force;        /* w: see `add_impact_contacts` */
    scalar4 torque[2];    /* about the solid's centre, and about its partner's */
    scalar size;          /* the sum of their lengths; the rest are weighted by those */
    scalar speed, bounce; /* a kinematic side's normal speed, and the restitution */
    scalar multiplier;    /* not weighted: what the contacts bore before the step */
};

/* An impact that is under way. Of two solids, the one with the lower index keeps it. */
struct solid_impact {
    struct wrench impulse;              /* so far; its size is 0 if there is no impact */
    scalar4 first_velocity;             /* m/s: relative to the partner's centre, before it */
    scalar4 first_spin[2];              /* rad/s */
    scalar first_speed, first_approach; /* m/s: of a kinematic partner, and toward the partner */
    scalar peak_force, peak_gain;       /* N; m/s²: of the speed of parting */
    scalar sharing[2];                  /* the most impacts that each side has been in at once */
    scalar partner, origin;             /* the origin tells whether it is still the same solid's */
    scalar depth;                       /* m: of the compression */
    scalar unused[3];
};

enum { IMPACT_WORDS = 40 };

/* What an impact does to the velocities in one step. */
struct rebound {
    scalar4 velocity[2], spin[2]; /* the changes of the solid's and of its partner's */
    scalar damping;               /* the share of their other motion that it removes */
    scalar partner;
    scalar unused[2];
};

#endif
