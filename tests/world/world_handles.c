#include "tests/world/flag_support.h"

static tulle_error error;

static bool is_live(tulle_object object)
{
    tulle_status status = tulle_count(world, object, NULL, NULL, &error);
    ck_assert(status == TULLE_OK || status == TULLE_STALE_HANDLE);
    return status == TULLE_OK;
}

START_TEST(a_handle_that_was_never_given_is_stale)
{
    ck_assert(is_live(cloth));
    ck_assert(!is_live((tulle_object){0, 0}));
    ck_assert(!is_live((tulle_object){cloth.slot + 1, cloth.generation}));
    ck_assert(!is_live((tulle_object){cloth.slot, cloth.generation + 1}));
}
END_TEST

START_TEST(a_removed_objects_handle_stays_stale_when_its_place_is_taken)
{
    ASSERT_OK(tulle_remove(world, cloth, &error));
    ck_assert(is_live(add_sheet(world, &sheet, "next")));
    ASSERT_FAILS(tulle_remove(world, cloth, &error), TULLE_STALE_HANDLE, "removed");
    ASSERT_FAILS(tulle_set_number(world, cloth, "friction", 1, &error), TULLE_STALE_HANDLE,
                 "removed");
}
END_TEST

START_TEST(a_thousand_handles_keep_their_own_objects_through_removals)
{
    tulle_object handles[1000];
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        handles[i] = add_sheet(world, &sheet, NULL);
        set_number(world, handles[i], "damping", (double)i);
    }
    for (size_t i = 0; i < COUNT_OF(handles); i += 3)
        ASSERT_OK(tulle_remove(world, handles[i], &error));
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        double damping = -1;
        tulle_status status = tulle_get(world, handles[i], "damping", 0, &damping, &error);
        ck_assert(i % 3 == 0 ? status == TULLE_STALE_HANDLE : damping == (double)i);
    }
}
END_TEST

START_TEST(restoring_revives_old_handles_and_never_reissues_later_ones)
{
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(world, &state, &error));
    tulle_object later = add_sheet(world, &sheet, "later");
    ASSERT_OK(tulle_remove(world, cloth, &error));
    ASSERT_OK(tulle_state_restore(world, state, &error));
    ck_assert(is_live(cloth));
    ck_assert(is_live(add_sheet(world, &sheet, "in its place")));
    ck_assert(!is_live(later));
    tulle_state_destroy(state);
}
END_TEST

START_TEST(a_state_outlives_its_world_but_fits_no_other)
{
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(world, &state, &error));
    tulle_world_destroy(world);
    world = make_world(ON_REFERENCE);
    ASSERT_FAILS(tulle_state_restore(world, state, &error), TULLE_BAD_INPUT, "another world");
    tulle_state_destroy(state);
}
END_TEST

START_TEST(counts_are_the_meshs_and_zero_for_a_shape)
{
    size_t vertices = 0;
    size_t triangles = 0;
    ASSERT_OK(tulle_count(world, cloth, &vertices, &triangles, &error));
    ck_assert(vertices == 9 && triangles == 8);
    ASSERT_OK(tulle_count(world, add_floor(world, 0), &vertices, &triangles, &error));
    ck_assert(vertices == 0 && triangles == 0);
}
END_TEST

Suite *world_handles_suite(void)
{
    Suite *suite = suite_create("world_handles");
    TCase *tests = add_case(suite, "world_handles", NULL);
    tcase_add_checked_fixture(tests, make_flag_world, destroy_flag_world);
    tcase_add_test(tests, a_handle_that_was_never_given_is_stale);
    tcase_add_test(tests, a_removed_objects_handle_stays_stale_when_its_place_is_taken);
    tcase_add_test(tests, a_thousand_handles_keep_their_own_objects_through_removals);
    tcase_add_test(tests, restoring_revives_old_handles_and_never_reissues_later_ones);
    tcase_add_test(tests, a_state_outlives_its_world_but_fits_no_other);
    tcase_add_test(tests, counts_are_the_meshs_and_zero_for_a_shape);
    return suite;
}
