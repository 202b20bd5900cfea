/* Cloth against the body's surface, in figure space. False where memory ran out. */
#ifndef TL_DRESSING_CLEARANCE_H
#define TL_DRESSING_CLEARANCE_H

#include "dressing/figure.h"

/* Shares of the cloth's vertices. */
struct wearing {
    double near;         /* within 2% of the figure's height from its skin */
    double buried, deep; /* under the skin, and by over 1% of the height */
};

bool tl_survey_wearing(const struct body *body, const struct raw_mesh *cloth,
                       struct wearing *wearing);

/* Moves the cloth out of the body. `positions` take the place of the mesh's. */
bool tl_clear_body(const struct body *body, const struct raw_mesh *cloth, double *positions);

#endif
