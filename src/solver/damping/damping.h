/* The damping module: what damps a body whose "damping" is not set. */
#ifndef TL_SOLVER_DAMPING_DAMPING_H
#define TL_SOLVER_DAMPING_DAMPING_H

#include "solver/module.h"

/* What decides the pieces, of one object's attributes. */
enum damping_role {
    DAMPED_BY_PIECE = 1, /* by this module, and not by `integrate` */
    HELD_BY_SKIN = 2     /* its skin constraints or its root motion hold all of it */
};

/* The object's damping_role bits. */
int tl_damping_role(const struct model_object *object);

/* It rises whenever the pieces may have changed, from 1. */
uint64_t tl_piece_revision(const struct solver *solver);

enum piece_kind {
    PIECES_DAMPED, /* those that default damping acts on */
    PIECES_FREE,   /* all that nothing holds */
    PIECES_SOLID   /* those of soft bodies that nothing holds or joins */
};

/* pieces.c: finds the pieces, and uploads them. The attachments must have been packed. */
tulle_status tl_pack_pieces(struct solver *solver, const struct model *model, enum piece_kind kind,
                            tulle_error *error);

#endif
