/* Small worlds for tests. Each helper fails the test where a call fails. */
#ifndef TESTS_WORLD_SUPPORT_H
#define TESTS_WORLD_SUPPORT_H

#include "base/pool.h"
#include "base/vector.h"
#include "tests/support.h"

#include <tulle/attribute.h>
#include <tulle/diagnostics.h>
#include <tulle/motion.h>

#define FRAME_SECONDS (1.0 / 60)

enum { ON_REFERENCE, ON_OPENCL, BACKEND_COUNT };

/* Runs a test once on each back end, with `_i` for make_world. */
#define ADD_ON_BACKENDS(tcase, test) add_for_rows(tcase, test, 1)
/* The same for each of some rows. TULLE_TEST_REFERENCE_ONLY and TULLE_TEST_OPENCL_ONLY each leave
 * the other back end out. */
void add_for_rows(TCase *tcase, const TTest *test, int rows);

/* ON_OPENCL fails the test where there is no OpenCL device. */
tulle_world *make_world(int backend);
void step_frames(tulle_world *world, int frames);
void set_number(tulle_world *world, tulle_object object, const char *name, double number);

enum { SHEET_MOST_SIDE = 17, SHEET_MOST_VERTICES = SHEET_MOST_SIDE * SHEET_MOST_SIDE };

struct sheet {
    size_t vertex_count, triangle_count;
    double positions[3 * SHEET_MOST_VERTICES];
    uint32_t triangles[6 * SHEET_MOST_VERTICES];
};

/* A level square of side × side vertices that faces up, `size` m across. Vertex
 * row * side + column lies `column` cells along x and `row` cells along z from `corner`. */
struct sheet make_sheet(int side, double size, v3 corner);
/* The same surface, with its vertices and its triangles in a seeded order. */
void shuffle_sheet(struct sheet *sheet, uint32_t seed);
/* The def points into the sheet. */
tulle_object_def sheet_def(const struct sheet *sheet, const char *name);

tulle_object add_sheet(tulle_world *world, const struct sheet *sheet, const char *name);
tulle_object add_sheet_collider(tulle_world *world, const struct sheet *sheet, const char *name);
tulle_object add_floor(tulle_world *world, double height);
/* `motion` may be NULL. */
void pin_vertex(tulle_world *world, tulle_object cloth, uint32_t vertex,
                const tulle_motion *motion);

v3 position_of(tulle_world *world, tulle_object object, size_t vertex);
v3 velocity_of(tulle_world *world, tulle_object object, size_t vertex);

/* Of an object no larger than a sheet. */
struct snapshot {
    size_t vertex_count;
    double positions[3 * SHEET_MOST_VERTICES];
    double velocities[3 * SHEET_MOST_VERTICES];
};

struct snapshot take_snapshot(tulle_world *world, tulle_object object);
/* Whether the object's positions and velocities have the snapshot's very bits. */
bool matches_snapshot(tulle_world *world, tulle_object object, const struct snapshot *snapshot);

struct shape;
tulle_object_def def_of_shape(const struct shape *shape);

/* Every stage is within its tolerances, and those that `wanted` names were compared. */
void assert_stages_agree(const tulle_world *world, const char *wanted);

/* ASSERT_NEAR(got, wanted, tolerance), with two v3. Variadic, for the commas of a literal. */
#define ASSERT_NEAR(...) assert_near(__VA_ARGS__, __FILE__, __LINE__)
void assert_near(v3 got, v3 wanted, double tolerance, const char *file, int line);

/* m: well above float32's rounding of coordinates of a few metres. */
#define ROUNDING 1e-5

#endif
