/* The implicit module: BDF2, and its history. */
#ifndef TL_SOLVER_IMPLICIT_IMPLICIT_H
#define TL_SOLVER_IMPLICIT_IMPLICIT_H

#include "solver/module.h"

/* Whether the layout has room for the implicit step's state. */
static inline bool allows_implicit(const struct layout *layout)
{
    return layout->options[MODULE_implicit];
}

#endif
