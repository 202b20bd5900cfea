/* Building blocks of the mechanical tests: meshes, set-ups and measurements. */
#ifndef TL_TESTS_SOLVER_PHYSICS_SUPPORT_H
#define TL_TESTS_SOLVER_PHYSICS_SUPPORT_H

#include "tests/world/world_support.h"

#define GRAVITY 9.81
#define DENSITY 0.15 /* kg/m², of every cloth from add_ideal_cloth */

/* Runs a test on each back end for each row of a table. */
#define ADD_FOR_ROWS(tcase, test, rows) add_for_rows(tcase, test, (int)(rows))
#define BACKEND (_i % BACKEND_COUNT)
#define ROW (_i / BACKEND_COUNT)

/* `share` is of the wanted value. NaN fails all three. */
#define ASSERT_ABOUT(got, wanted, share)                                                           \
    ck_assert_double_eq_tol(got, wanted, fabs((double)(wanted)) * (share))
#define ASSERT_BELOW(got, limit) ck_assert_double_lt(got, limit)
#define ASSERT_ABOVE(got, limit) ck_assert_double_gt(got, limit)

/* Uniform in [low, high). */
double draw(uint32_t *seed, double low, double high);
v3 draw_vector(uint32_t *seed, double reach);

/* A parallelogram. Vertex row * columns + column lies at the matching shares of its two sides. */
struct grid {
    int columns, rows;
    v3 corner, along_row, along_column;
    uint32_t seed; /* unless 0, inner vertices are jittered and diagonals are flipped at random */
};

struct sheet make_grid(struct grid grid);
/* A level square about a point. */
struct sheet make_square(int side, double size, v3 centre);
/* An open cylinder about the y axis, from -height / 2. Its last column lies on its first. */
struct sheet make_tube(int around, int rows, double radius, double height);

/* Without damping or air. */
tulle_object add_ideal_cloth(tulle_world *world, const struct sheet *sheet);
/* Its stretch and shear are far beyond what any load here could show. */
void make_inextensible(tulle_world *world, tulle_object cloth);

/* What cloth can lie on. The top of each is at the origin, and the flat ones are 2 m across. */
enum ground {
    GROUND_PLANE,
    GROUND_MESH,
    GROUND_PINNED_CLOTH,
    GROUND_BOX,
    FLAT_GROUNDS,
    GROUND_SPHERE = FLAT_GROUNDS,
    GROUND_CAPSULE, /* along x */
    ALL_GROUNDS
};
#define GROUND_RADIUS 0.15

tulle_object add_ground(tulle_world *world, enum ground ground);
double height_above(enum ground ground, v3 point);

void set_world_vector(tulle_world *world, const char *name, v3 value);
void set_substeps(tulle_world *world, int substeps);
void set_velocity(tulle_world *world, tulle_object cloth, v3 velocity);
void set_shape(tulle_world *world, tulle_object cloth, const struct sheet *shape);
/* From time 0 on, for longer than any test. */
void move_steadily(tulle_world *world, tulle_object object, v3 velocity);
void pin_vertices(tulle_world *world, tulle_object cloth, int first, int count, int stride);

/* Of a cloth of DENSITY whose rest shape is `rest`. */
struct bulk {
    double mass;
    v3 centre, velocity;
    v3 spin;      /* angular momentum about the centre */
    double stir;  /* the mean speed, by mass */
    double swirl; /* the angular momentum, were all its parts to point one way */
};

struct bulk bulk_of(tulle_world *world, tulle_object cloth, const struct sheet *rest);
double top_speed(tulle_world *world, tulle_object cloth);
/* The farthest that any vertex is from its place in `positions`. */
double farthest_from(tulle_world *world, tulle_object cloth, const double *positions);
/* The size of strain that `share` of the triangles' sides stay within. */
double strain_within(tulle_world *world, tulle_object cloth, const struct sheet *rest,
                     double share);

#endif
