/* Blocks of tissue for the tests of tools. */
#ifndef TL_TESTS_SOLVER_SENSORS_TISSUE_SUPPORT_H
#define TL_TESTS_SOLVER_SENSORS_TISSUE_SUPPORT_H

#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"

#define TISSUE_YOUNG 2e4 /* Pa */
#define TISSUE_POISSON 0.3
#define TISSUE_DENSITY 1000.0

/* As "solver.method". A test's ROW % METHODS picks one. */
enum { BY_IMPLICIT_STEPS, BY_PROJECTION, METHODS };

enum held_side { HELD_BASE = 1, HELD_X_ENDS = 2, HELD_Z_ENDS = 4 };

/* Its cells grow by `growth` from one to the next, away from the middle of its top. */
struct block {
    v3 top, size;
    int cells[3];  /* even along x and z */
    double growth; /* 0 for even cells */
    int held;      /* `enum held_side` bits */
};

/* As ADD_FOR_ROWS, but the rows from `shared` on take only the reference. */
void add_rows(TCase *tcase, const TTest *test, int rows, int shared);

tulle_world *make_tool_world(int backend, int method, double gravity);
tulle_object add_block(tulle_world *world, struct block block);
/* The vertex that is now nearest to a point. */
size_t vertex_near(tulle_world *world, tulle_object body, v3 point);

static inline v3 force_of(tulle_wrench wrench)
{
    return v3_at(wrench.force, 0);
}

static inline v3 torque_of(tulle_wrench wrench)
{
    return v3_at(wrench.torque, 0);
}

#endif
