/* What a term of contact came to in the solve: its row of `term_outcome`, in N. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_TERM_OUTCOME_H
#define TL_KERNELS_COLLISION_RESPONSE_TERM_OUTCOME_H

#include "kernels/collision/response/hold_term.h"

enum { OUTCOME_FORCE, OUTCOME_NORMAL, OUTCOMES };
#define WHOLE_PUSH(normal) ((normal).x)
#define LASTING_PUSH(normal) ((normal).y) /* without the impact */
#define SIGNED_PUSH(normal) ((normal).z)  /* negative where it is open */
#define HOLD_PUSH (-HUGE_LENGTH)          /* that of every hold */

#endif
