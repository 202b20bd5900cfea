/* The implicit module: BDF2, and its history. */
#ifndef TL_SOLVER_IMPLICIT_IMPLICIT_H
#define TL_SOLVER_IMPLICIT_IMPLICIT_H

#include "solver/module.h"

/* "auto" keeps larger islands in projection, since the matrix would double their memory. */
enum { MOST_AUTO_VERTICES = 500000 };

/* Whether the layout has room for the implicit step's state. */
static inline bool allows_implicit(const struct layout *layout)
{
    return layout->options[MODULE_implicit];
}

#endif
