#include "tests/world/world_support.h"

#include "bench/shapes/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void add_for_rows(TCase *tcase, const TTest *test, int rows)
{
    int first = getenv("TULLE_TEST_OPENCL_ONLY") ? ON_OPENCL : ON_REFERENCE;
    int end = getenv("TULLE_TEST_REFERENCE_ONLY") ? ON_REFERENCE + 1 : BACKEND_COUNT;
    backend_tests_added += rows;
    for (int row = 0; row < rows; row++)
        tcase_add_loop_test(tcase, test, row * BACKEND_COUNT + first, row * BACKEND_COUNT + end);
}

tulle_world *make_world(int backend)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.device = backend == ON_REFERENCE ? TULLE_DEVICE_REFERENCE : TULLE_DEVICE_AUTO;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    tulle_device_info info = {.size = sizeof info};
    ASSERT_OK(tulle_world_device(world, &info, &error));
    ck_assert_msg((info.kind == TULLE_DEVICE_KIND_REFERENCE) == (backend == ON_REFERENCE),
                  "the world runs on \"%s\"; is an OpenCL driver installed?", info.name);
    return world;
}

void step_frames(tulle_world *world, int frames)
{
    tulle_error error;
    for (int frame = 0; frame < frames; frame++)
        ASSERT_OK(tulle_world_step(world, FRAME_SECONDS, &error));
}

void set_number(tulle_world *world, tulle_object object, const char *name, double number)
{
    tulle_error error;
    ASSERT_OK(tulle_set_number(world, object, name, number, &error));
}

struct sheet make_sheet(int side, double size, v3 corner)
{
    ck_assert(side >= 2 && side <= SHEET_MOST_SIDE);
    struct sheet sheet = {0};
    uint32_t n = (uint32_t)side;
    double cell = size / (side - 1);
    for (uint32_t row = 0; row < n; row++) {
        for (uint32_t column = 0; column < n; column++) {
            v3 offset = {column * cell, 0, row * cell};
            v3_put(sheet.positions, sheet.vertex_count++, v3_add(corner, offset));
            if (row + 1 == n || column + 1 == n)
                continue;
            uint32_t a = row * n + column;
            const uint32_t quad[] = {a, a + n, a + 1, a + 1, a + n, a + n + 1};
            memcpy(sheet.triangles + 3 * sheet.triangle_count, quad, sizeof quad);
            sheet.triangle_count += 2;
        }
    }
    return sheet;
}

static void permute(uint32_t *order, size_t count, uint32_t *seed)
{
    for (size_t i = 0; i < count; i++) {
        *seed = *seed * 1664525U + 1013904223U;
        size_t other = (*seed >> 8) % (i + 1);
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

void shuffle_sheet(struct sheet *sheet, uint32_t seed)
{
    const struct sheet old = *sheet;
    uint32_t vertex_to[SHEET_MOST_VERTICES] = {0};
    uint32_t triangle_to[2 * SHEET_MOST_VERTICES] = {0};
    permute(vertex_to, old.vertex_count, &seed);
    permute(triangle_to, old.triangle_count, &seed);
    for (size_t i = 0; i < old.vertex_count; i++)
        v3_put(sheet->positions, vertex_to[i], v3_at(old.positions, i));
    for (size_t i = 0; i < 3 * old.triangle_count; i++)
        sheet->triangles[3 * triangle_to[i / 3] + i % 3] = vertex_to[old.triangles[i]];
}

tulle_object_def sheet_def(const struct sheet *sheet, const char *name)
{
    tulle_object_def def = tulle_default_object_def();
    def.name = name;
    def.vertex_count = sheet->vertex_count;
    def.positions = sheet->positions;
    def.triangle_count = sheet->triangle_count;
    def.triangles = sheet->triangles;
    return def;
}

tulle_object add_sheet(tulle_world *world, const struct sheet *sheet, const char *name)
{
    tulle_error error;
    tulle_object_def def = sheet_def(sheet, name);
    tulle_object cloth;
    ASSERT_OK(tulle_add_cloth(world, &def, &cloth, &error));
    return cloth;
}

tulle_object add_sheet_collider(tulle_world *world, const struct sheet *sheet, const char *name)
{
    tulle_error error;
    tulle_object_def def = sheet_def(sheet, name);
    tulle_object collider;
    ASSERT_OK(tulle_add_collider(world, &def, &collider, &error));
    return collider;
}

tulle_object add_floor(tulle_world *world, double height)
{
    tulle_error error;
    tulle_object_def def = tulle_default_object_def();
    def.name = "floor";
    def.shape = TULLE_SHAPE_PLANE;
    def.point[1] = height;
    tulle_object plane;
    ASSERT_OK(tulle_add_collider(world, &def, &plane, &error));
    return plane;
}

void pin_vertex(tulle_world *world, tulle_object cloth, uint32_t vertex, const tulle_motion *motion)
{
    tulle_error error;
    ASSERT_OK(tulle_pin(world, cloth, &vertex, 1, motion, &error));
}

v3 position_of(tulle_world *world, tulle_object object, size_t vertex)
{
    tulle_error error;
    double position[3];
    ASSERT_OK(tulle_get_positions(world, object, vertex, 1, position, &error));
    return v3_at(position, 0);
}

v3 velocity_of(tulle_world *world, tulle_object object, size_t vertex)
{
    tulle_error error;
    double velocity[3];
    ASSERT_OK(tulle_get_velocities(world, object, vertex, 1, velocity, &error));
    return v3_at(velocity, 0);
}

struct snapshot take_snapshot(tulle_world *world, tulle_object object)
{
    tulle_error error;
    struct snapshot shot = {0};
    ASSERT_OK(tulle_count(world, object, &shot.vertex_count, NULL, &error));
    ck_assert_uint_le(shot.vertex_count, SHEET_MOST_VERTICES);
    ASSERT_OK(tulle_get_positions(world, object, 0, shot.vertex_count, shot.positions, &error));
    ASSERT_OK(tulle_get_velocities(world, object, 0, shot.vertex_count, shot.velocities, &error));
    return shot;
}

bool matches_snapshot(tulle_world *world, tulle_object object, const struct snapshot *snapshot)
{
    struct snapshot now = take_snapshot(world, object);
    size_t bytes = 3 * now.vertex_count * sizeof(double);
    return now.vertex_count == snapshot->vertex_count &&
           memcmp(now.positions, snapshot->positions, bytes) == 0 &&
           memcmp(now.velocities, snapshot->velocities, bytes) == 0;
}

void assert_near(v3 got, v3 wanted, double tolerance, const char *file, int line)
{
    ck_assert_msg(v3_distance(got, wanted) <= tolerance,
                  "%s:%d: (%.9g, %.9g, %.9g) is not within %g of (%.9g, %.9g, %.9g)", file, line,
                  got.x, got.y, got.z, tolerance, wanted.x, wanted.y, wanted.z);
}

tulle_object_def def_of_shape(const struct shape *shape)
{
    tulle_object_def def = tulle_default_object_def();
    def.vertex_count = shape->vertex_count;
    def.positions = shape->positions;
    def.triangle_count = shape->triangle_count;
    def.triangles = shape->triangles;
    return def;
}

void assert_stages_agree(const tulle_world *world, const char *wanted)
{
    char words[512], name[64];
    int missing = *wanted != 0;
    snprintf(words, sizeof words, " %s ", wanted);
    for (const char *c = wanted; *c; c++)
        missing += *c == ' ';
    const tulle_stage_error *stage = NULL;
    for (size_t row = 0; (stage = tulle_stage_error_at(world, row)) != NULL; row++) {
        snprintf(name, sizeof name, " %s ", stage->name);
        missing -= strstr(words, name) && stage->comparisons > 0;
        ck_assert_msg(stage->largest <= stage->tolerance && stage->rms <= stage->rms_tolerance,
                      "%s is off by up to %g, and %g RMS", stage->name, stage->largest, stage->rms);
    }
    ck_assert_msg(missing == 0, "%d of these were not compared: %s", missing, wanted);
}
