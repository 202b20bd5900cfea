/* Small solids for tests. Each helper fails the test where a call fails. */
#ifndef TESTS_SOLID_SUPPORT_H
#define TESTS_SOLID_SUPPORT_H

#include "tests/world/world_support.h"

#include <tulle/tulle.h>

enum { BRICK_MOST_VERTICES = 125, BRICK_MOST_TETS = 6 * 64 };

#define BRICK_SIZE 0.2
#define BRICK_VOLUME (BRICK_SIZE * BRICK_SIZE * BRICK_SIZE)

struct brick {
    size_t vertex_count, tet_count;
    double positions[3 * BRICK_MOST_VERTICES];
    uint32_t tets[4 * BRICK_MOST_TETS];
    int32_t regions[BRICK_MOST_TETS];
};

/* A cube from the origin, of up to 4 cells a side. Its vertices run along x, then y, then z, and
 * half of its tetrahedra are inside out. Cells above its middle are region 7, and the rest -2. */
struct brick make_brick(int cells);
/* The def points into the brick. */
tulle_softbody_def brick_def(const struct brick *brick);
tulle_object add_brick(tulle_world *world, const struct brick *brick);
void pin_top(tulle_world *world, tulle_object solid, const struct brick *brick);

tulle_world *make_weightless_world(int backend);
void cut_with(tulle_world *world, tulle_object body, tulle_cut_mode mode, v3 center, v3 normal,
              double radius);
/* Right through a brick, and along none of its faces. */
void cut_aslant(tulle_world *world, tulle_object solid);

size_t count_vertices(const tulle_world *world, tulle_object object);
size_t count_tets(const tulle_world *world, tulle_object solid);
uint64_t revision_of(const tulle_world *world, tulle_object body);
double number_of(const tulle_world *world, tulle_object object, const char *name, size_t element);
v3 tet_middle(tulle_world *world, tulle_object solid, size_t tet);

const tulle_surface *surface_of(tulle_world *world, tulle_object body, unsigned options);
/* `corner` is 3 times a triangle, plus 0 to 2. */
v3 corner_place(const tulle_surface *surface, size_t corner);
double area_of_kind(const tulle_surface *surface, tulle_face_kind kind);
/* Fails the test unless the surface is closed. */
double enclosed_volume(const tulle_surface *surface);

#endif
