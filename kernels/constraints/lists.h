/* The arrays and kernels of constraints, for the two main lists. */
#ifndef TL_CONSTRAINT_LISTS_H
#define TL_CONSTRAINT_LISTS_H

#include "kernels/constraints/records.h"

/* clang-format off */
#define CONSTRAINT_ARRAYS(X) \
    X(bond_ends, int, INT, BONDS, BOND_ENDS, MODEL) \
    X(bond, scalar, SCALAR, BONDS, BOND_FIELDS, MODEL) \
    X(bond_run, ids, INT, BOND_RUNS, 1, MODEL) \
    X(carrier, scalar4, SCALAR, CARRIERS, 3, MODEL)    /* each one's transform in every slot */ \
    X(locked_mass, scalar, SCALAR, BONDS, 1, WORK)  /* the inverse mass that a lock took away */ \
    X(calm, struct calm, SCALAR, ONE, 1, MODEL) \
    X(recoil, struct recoil, SCALAR, RECOILING, 1, STATE) \
    X(recoil_draft, struct recoil, SCALAR, RECOILING, 1, WORK) \
    X(recoil_velocity, scalar4, SCALAR, RECOILING, 1, WORK) \
    X(strain_cap, scalar, SCALAR, OBJECTS, 1, MODEL) /* times the substeps squared; 0 for none */

#define CONSTRAINT_KERNELS(X) \
    X(hold_locks, ITEMS) \
    X(return_masses, ITEMS) \
    X(project_springs, GROUPS) \
    X(cut_off, ITEMS) \
    X(note_strikes, ITEMS) \
    X(damp_recoil, ITEMS)

#define BOND_USES(X) X(position) X(move) X(bond_ends) X(bond) X(bond_run) X(carrier)
#define RECOIL_USES(X) X(calm) X(position) X(velocity) X(object) X(trait) X(recoil) \
    X(recoil_draft) X(recoil_velocity)

#define hold_locks_USES(X) BOND_USES(X) X(locked_mass)
#define return_masses_USES(X) X(position) X(bond_ends) X(bond_run) X(locked_mass)
#define project_springs_USES(X) BOND_USES(X)
#define cut_off_USES(X) X(calm) X(position) X(velocity)
#define note_strikes_USES(X) RECOIL_USES(X) X(contact_force)
#define damp_recoil_USES(X) RECOIL_USES(X) X(force_weight) X(fan_span) X(fan)
/* clang-format on */

#endif
