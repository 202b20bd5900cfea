/* The layouts of the momentum module's sums. Its pieces are laid out as default damping's are. */
#ifndef TL_KERNELS_MOMENTUM_RECORDS_H
#define TL_KERNELS_MOMENTUM_RECORDS_H

#include "kernels/damping/records.h"

/* The last step's start, this one's, its guess and its end. At the guess, the external impulse over
 * the mass stands for the velocity. */
enum spin_instant { SPIN_PAST, SPIN_START, SPIN_GUESS, SPIN_END, SPIN_INSTANTS };

struct spin_sums {
    struct moments at[SPIN_INSTANTS];
    scalar particles, with_history;
    scalar stiffness; /* kg: each mass, times its external stiffness over its inertia's */
};

#endif
