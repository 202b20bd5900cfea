/* What an object keeps of its prescribed motion from step to step, to tell a jump by. */
#ifndef TL_WORLD_JUMPS_HISTORY_H
#define TL_WORLD_JUMPS_HISTORY_H

#include "base/affine.h"

/* How an object's kinematic points move in one step. */
struct pace {
    double fastest; /* m/s */
    v3 mean;        /* m/s */
};

struct motion_history {
    struct pace last; /* after a jump, `mean` is the velocity with which the object goes on */
    bool has_jumped;  /* in the last step */
    /* Of the step after the coming one, where a scene has told it. */
    bool is_foreseen;
    struct pace next;
    /* Where its keyed transform has been replaced since the last step: the old one's value. */
    bool has_new_keys;
    struct affine old_keys;
};

#endif
