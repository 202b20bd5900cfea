#include "tests/world/solid_support.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* A brick of one cell, with "friction" painted as x, "material.young" of 2e4, corner UVs of (x, y)
 * and vertex 0 on a pin that rises at 0.06 m/s; then split at x = 0.1. */
#define SAMPLE "tests/world/persist/version-1.snapshot"

static tulle_error error;

static tulle_snapshot *take(const tulle_world *world, tulle_object body)
{
    tulle_snapshot *snapshot = NULL;
    ASSERT_OK(tulle_snapshot_take(world, body, &snapshot, &error));
    return snapshot;
}

static void assert_same_bytes(const tulle_snapshot *one, const tulle_snapshot *other)
{
    size_t size = 0, other_size = 0;
    const void *bytes = tulle_snapshot_bytes(one, &size);
    const void *other_bytes = tulle_snapshot_bytes(other, &other_size);
    ck_assert(size == other_size && memcmp(bytes, other_bytes, size) == 0);
}

START_TEST(snapshots_restore_in_any_order_and_at_rest)
{
    tulle_world *world = make_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick), floor = add_floor(world, -1);
    pin_top(world, solid, &brick);
    tulle_snapshot *history[3];
    uint64_t stamps[3];
    for (int i = 0; i < 3; i++) {
        history[i] = take(world, solid);
        stamps[i] = surface_of(world, solid, 0)->stamp;
        step_frames(world, 1);
        cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.05, 0.05, 0.05},
                 (v3){i == 0, i == 1, i == 2}, 1);
    }
    const int order[] = {1, 0, 2, 0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        ASSERT_OK(tulle_snapshot_restore(world, solid, history[order[i]], &error));
        ck_assert_uint_eq(surface_of(world, solid, 0)->stamp, stamps[order[i]]);
        ASSERT_NEAR(position_of(world, solid, 0), (v3){0, 0, 0}, ROUNDING);
        ASSERT_NEAR(velocity_of(world, solid, 0), (v3){0, 0, 0}, ROUNDING);
        step_frames(world, 1);
        ck_assert_double_lt(position_of(world, solid, 0).y, -1e-4);
        ASSERT_NEAR(position_of(world, solid, 26), (v3){0.2, 0.2, 0.2}, ROUNDING);
    }
    ASSERT_OK(tulle_remove(world, floor, &error));
    ASSERT_OK(tulle_remove(world, solid, &error));
    ASSERT_FAILS(tulle_snapshot_restore(world, solid, history[0], &error), TULLE_STALE_HANDLE, "");
    for (int i = 0; i < 3; i++)
        tulle_snapshot_destroy(history[i]);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_restored_body_keeps_its_constants_and_its_ties)
{
    tulle_world *world = make_world(_i);
    struct brick brick = make_brick(1);
    struct sheet sheet = make_sheet(2, 0.2, (v3){0, 1, 0});
    tulle_object solid = add_brick(world, &brick), cloth = add_sheet(world, &sheet, "square");
    set_number(world, solid, "friction", 0.7);
    tulle_snapshot *whole = take(world, solid);
    ASSERT_OK(tulle_set(world, solid, "friction", (double[8]){0}, 8, &error));
    set_number(world, solid, "material.young", 3e4);
    cut_aslant(world, solid);
    ASSERT_OK(tulle_tie(world, solid, 9, cloth, 1, 2, &error));
    ASSERT_OK(tulle_tie(world, solid, 2, cloth, 0, 0.8, &error));
    tulle_part part = {solid, (uint32_t[]){9, 3}, 2};
    ASSERT_OK(tulle_exclude(world, &part, &(tulle_part){cloth, NULL, 0}, &error));
    pin_vertex(world, cloth, 0, NULL);
    ASSERT_FAILS(tulle_snapshot_restore(world, cloth, whole, &error), TULLE_BAD_INPUT,
                 "of a soft body");
    ASSERT_OK(tulle_snapshot_restore(world, solid, whole, &error));
    ck_assert_double_eq(number_of(world, solid, "friction", 0), 0.7);
    ck_assert_double_eq(number_of(world, solid, "material.young", 0), 3e4);
    ck_assert_uint_eq(world->contents.tie_count, 2);
    ck_assert_int_lt(world->contents.ties[0].vertices[0], 8);
    ck_assert_int_eq(world->contents.exclusions.list->counts[0], 1);
    step_frames(world, 6);
    ck_assert_double_gt(position_of(world, solid, 2).y, 0.19);
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_cut_cloth_goes_through_a_file_into_another_world)
{
    tulle_world *world = make_world(_i), *other = make_world(ON_REFERENCE);
    struct sheet sheet = make_sheet(3, 0.2, (v3){0, 0, 0});
    tulle_object cloth = add_sheet(world, &sheet, "square"), twin = add_sheet(other, &sheet, NULL);
    pin_vertex(world, cloth, 0, NULL);
    cut_aslant(world, cloth);
    tulle_snapshot *written = take(world, cloth), *read = NULL;
    struct path folder = temp_folder(), path = path_in(folder.text, "square.snapshot");
    ASSERT_FAILS(tulle_snapshot_read(path.text, &read, &error), TULLE_BAD_INPUT, path.text);
    ASSERT_FAILS(tulle_snapshot_write(written, path_in(path.text, "none").text, &error),
                 TULLE_IO_FAILED, "none");
    ASSERT_OK(tulle_snapshot_write(written, path.text, &error));
    ASSERT_OK(tulle_snapshot_read(path.text, &read, &error));
    ASSERT_OK(tulle_snapshot_restore(other, twin, read, &error));
    step_frames(other, 1);
    tulle_snapshot *again = take(other, twin);
    assert_same_bytes(again, written);
    ck_assert_uint_gt(count_vertices(other, twin), 9);
    tulle_snapshot_destroy(written);
    tulle_snapshot_destroy(read);
    tulle_snapshot_destroy(again);
    tulle_world_destroy(world);
    tulle_world_destroy(other);
}
END_TEST

START_TEST(a_file_of_version_1_still_loads)
{
    tulle_world *world = make_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    tulle_snapshot *sample = NULL;
    ASSERT_OK(tulle_snapshot_read(source_path(SAMPLE).text, &sample, &error));
    ASSERT_OK(tulle_snapshot_restore(world, solid, sample, &error));
    const tulle_surface *surface = surface_of(world, solid, 0);
    ck_assert_double_eq_tol(enclosed_volume(surface), BRICK_VOLUME, 1e-7);
    ck_assert_double_eq_tol(area_of_kind(surface, TULLE_FACE_CUT), 0.08, ROUNDING);
    for (size_t corner = 0; corner < 3 * surface->triangle_count; corner++) {
        double x = corner_place(surface, corner).x;
        size_t vertex = surface->body_vertices[surface->triangles[corner]];
        ck_assert_double_eq_tol(number_of(world, solid, "friction", vertex), x, ROUNDING);
        ck_assert_int_eq(surface->regions[corner / 3], -2);
        if (surface->kinds[corner / 3] == TULLE_FACE_OUTER)
            ck_assert_double_eq_tol(surface->uvs[2 * corner], x, ROUNDING);
    }
    step_frames(world, 1);
    ASSERT_NEAR(position_of(world, solid, 0), (v3){0, 0.001, 0}, ROUNDING);
    tulle_snapshot_destroy(sample);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(damaged_bytes_are_refused_by_their_cause)
{
    size_t size = 0;
    char *bytes = read_text(source_path(SAMPLE).text, &size);
    tulle_snapshot *snapshot = NULL;
    ASSERT_FAILS(tulle_snapshot_from_bytes(bytes, size - 1, &snapshot, &error), TULLE_BAD_INPUT,
                 "checksum");
    const size_t places[] = {100, 8, 0};
    const char *causes[] = {"checksum", "version 101", "not a snapshot"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bytes[places[i]] += 100;
        ASSERT_FAILS(tulle_snapshot_from_bytes(bytes, size, &snapshot, &error), TULLE_BAD_INPUT,
                     causes[i]);
        ck_assert_ptr_null(snapshot);
    }
    free(bytes);
}
END_TEST

static tulle_status load_resealed(const char *bytes, size_t size, tulle_snapshot **snapshot)
{
    unsigned char sealed[8192];
    if (size + 8 > sizeof sealed)
        return TULLE_NO_MEMORY;
    memcpy(sealed, bytes, size);
    uint64_t checksum = XXH64(bytes, size, 0);
    for (size_t i = 0; i < 8; i++)
        sealed[size + i] = (unsigned char)(checksum >> 8 * i);
    return tulle_snapshot_from_bytes(sealed, size + 8, snapshot, &error);
}

START_TEST(under_a_right_checksum_wrong_contents_are_refused_or_restore)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct brick brick = make_brick(1);
    tulle_object solid = add_brick(world, &brick);
    size_t size = 0, refused = 0, wrong = 0;
    char *bytes = read_text(source_path(SAMPLE).text, &size);
    for (size_t place = 0; place < size - 8; place++) {
        tulle_snapshot *snapshot = NULL;
        wrong += load_resealed(bytes, place, &snapshot) != TULLE_BAD_INPUT;
        bytes[place] ^= 0x41;
        tulle_status status = load_resealed(bytes, size - 8, &snapshot);
        bytes[place] ^= 0x41;
        refused += status == TULLE_BAD_INPUT;
        if (status != TULLE_BAD_INPUT)
            wrong += tulle_snapshot_restore(world, solid, snapshot, &error) != TULLE_OK;
        tulle_snapshot_destroy(snapshot);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_gt(refused, 300);
    free(bytes);
    tulle_world_destroy(world);
}
END_TEST

Suite *world_snapshots_suite(void)
{
    Suite *suite = suite_create("world_snapshots");
    TCase *tests = add_case(suite, "world_snapshots", NULL);
    ADD_ON_BACKENDS(tests, snapshots_restore_in_any_order_and_at_rest);
    ADD_ON_BACKENDS(tests, a_restored_body_keeps_its_constants_and_its_ties);
    ADD_ON_BACKENDS(tests, a_cut_cloth_goes_through_a_file_into_another_world);
    ADD_ON_BACKENDS(tests, a_file_of_version_1_still_loads);
    tcase_add_test(tests, damaged_bytes_are_refused_by_their_cause);
    tcase_add_test(tests, under_a_right_checksum_wrong_contents_are_refused_or_restore);
    return suite;
}
