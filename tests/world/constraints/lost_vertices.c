/* What names a vertex or a triangle, once a snapshot or a cut has taken that away. */
#include "tests/solver/constraints/constraint_support.h"
#include "world/world.h"

static tulle_error error;

enum { ORIGINALS = 9 };

static tulle_object add_target(tulle_world *world)
{
    struct sheet sheet = make_sheet(3, 0.4, (v3){0, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "collide", 0);
    set_number(world, cloth, "self_collide", 0);
    return cloth;
}

static void cut_at(tulle_world *world, tulle_object cloth, tulle_cut_mode mode, double x)
{
    cut_with(world, cloth, mode, (v3){x, 0, 0.2}, (v3){1, 0, 0}, 1);
}

static double fastest(tulle_world *world, tulle_object body)
{
    double speed = 0;
    for (size_t vertex = 0; vertex < count_vertices(world, body); vertex++)
        speed = fmax(speed, v3_length(velocity_of(world, body, vertex)));
    return speed;
}

static tulle_spring_def spring_from(tulle_object body, const uint32_t *vertex, tulle_object other)
{
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){body, vertex, 1};
    def.other = other;
    return def;
}

enum { SOFT_PIN, LOCK, SPRING_FROM, SPRING_TO, TIE, HOLDS };

static void hold(tulle_world *world, int kind, tulle_object cloth, uint32_t vertex,
                 tulle_object patch, tulle_object collider)
{
    const uint32_t corner = 0;
    tulle_part part = {cloth, &vertex, 1};
    tulle_spring_def def = kind == SPRING_FROM ? spring_from(cloth, &vertex, patch)
                                               : spring_from(patch, &corner, cloth);
    def.other_vertices = kind == SPRING_FROM ? &corner : &vertex;
    if (kind == SOFT_PIN)
        ASSERT_OK(tulle_pin_softly(world, &part, NULL, 100, 0, NULL, &error));
    else if (kind == LOCK)
        ASSERT_OK(tulle_lock(world, &part, collider, NULL, NULL, &error));
    else if (kind == TIE)
        ASSERT_OK(tulle_tie(
            world, cloth, vertex, patch, 0,
            v3_distance(position_of(world, cloth, vertex), position_of(world, patch, 0)), &error));
    else
        ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
}

/* The index is taken again by a later cut, or by a snapshot of another history. */
START_TEST(what_holds_a_vertex_that_a_snapshot_lacks_stays_on_the_tissue_and_does_not_jerk)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_target(world), patch = add_patch(world, (v3){-0.5, 0, 0});
    tulle_object collider = add_patch_collider(world, (v3){0, -1, 0});
    tulle_snapshot *whole, *other;
    ASSERT_OK(tulle_snapshot_take(world, cloth, &whole, &error));
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.3);
    ASSERT_OK(tulle_snapshot_take(world, cloth, &other, &error));
    ASSERT_OK(tulle_snapshot_restore(world, cloth, whole, &error));
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.1);
    hold(world, _i / 2, cloth, ORIGINALS, patch, collider);
    ASSERT_OK(tulle_snapshot_restore(world, cloth, _i % 2 ? other : whole, &error));
    if (_i % 2 == 0)
        cut_at(world, cloth, TULLE_CUT_SPLIT, 0.3);
    step_frames(world, 2);
    ck_assert_double_lt(fmax(fastest(world, cloth), fastest(world, patch)), 1e-6);
    ck_assert_uint_eq(world->contents.constraints.count + world->contents.tie_count, 1);
    tulle_snapshot_destroy(whole);
    tulle_snapshot_destroy(other);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(the_rest_of_a_constraint_holds_and_its_handle_stays_valid)
{
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object cloth = add_target(world);
    tulle_snapshot *whole;
    tulle_constraint all, one;
    ASSERT_OK(tulle_snapshot_take(world, cloth, &whole, &error));
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.1);
    tulle_part every = all_of(cloth), added = {cloth, (uint32_t[]){ORIGINALS}, 1};
    ASSERT_OK(tulle_pin_softly(world, &every, NULL, 1e5, 0, &all, &error));
    ASSERT_OK(tulle_pin_softly(world, &added, NULL, 1e5, 0, &one, &error));
    ASSERT_OK(tulle_exclude(world, &every, &added, &error));
    ASSERT_OK(tulle_snapshot_restore(world, cloth, whole, &error));
    step_frames(world, 10);
    ASSERT_NEAR(position_of(world, cloth, 4), (v3){0.2, 0, 0.2}, 1e-3);
    ck_assert_uint_eq(world->contents.exclusions.count, 0);
    ASSERT_OK(tulle_remove_constraint(world, one, &error));
    ASSERT_OK(tulle_remove_constraint(world, all, &error));
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_skin_that_was_given_after_a_cut_outlasts_its_undoing)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_target(world);
    tulle_snapshot *whole;
    ASSERT_OK(tulle_snapshot_take(world, cloth, &whole, &error));
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.1);
    struct snapshot bound = take_snapshot(world, cloth);
    double morphs[2 * 3 * SHEET_MOST_VERTICES] = {0};
    for (size_t vertex = 0; vertex < bound.vertex_count; vertex++)
        morphs[3 * (bound.vertex_count + vertex) + 1] = 0.01;
    tulle_skin_def skin = tulle_default_skin_def();
    skin.positions = bound.positions;
    skin.morph_count = 2;
    skin.morphs = morphs;
    tulle_pose pose = {.morph_weights = (double[]){0, 1}};
    ASSERT_OK(tulle_set_skin(world, cloth, &skin, &pose, &error));
    set_number(world, cloth, "max_distance", 0);
    ASSERT_OK(tulle_snapshot_restore(world, cloth, whole, &error));
    step_frames(world, 1);
    ASSERT_NEAR(position_of(world, cloth, 4), (v3){0.2, 0.01, 0.2}, ROUNDING);
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

/* The spring ends at x = 0.05, in a triangle that reaches to x = 0.2. */
START_TEST(a_spring_into_a_triangle_pulls_only_the_piece_that_has_its_point)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_target(world), patch = add_patch(world, (v3){0.05, 0.1, 0.07});
    tulle_snapshot *whole;
    ASSERT_OK(tulle_snapshot_take(world, cloth, &whole, &error));
    tulle_spring_def def = spring_from(patch, (uint32_t[]){0}, cloth);
    def.length = 0.05;
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.12);
    step_frames(world, 2);
    ck_assert_double_gt(position_of(world, cloth, 0).y, 1e-3);
    ASSERT_NEAR(position_of(world, cloth, 1), (v3){0.2, 0, 0}, 1e-9);
    ASSERT_OK(tulle_snapshot_restore(world, cloth, whole, &error));
    step_frames(world, 2);
    ck_assert_double_gt(fastest(world, cloth), 0.01);
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_spring_into_a_deleted_triangle_rests)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    v3 point = {0.15, 0, 0.13};
    tulle_object cloth = add_target(world), patch = add_patch(world, v3_add(point, (v3){0, 1, 0}));
    tulle_spring_def def = spring_from(patch, (uint32_t[]){0}, cloth);
    def.length = 0;
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
    cut_with(world, cloth, TULLE_CUT_REMOVE, point, (v3){1, 0, 0}, 0.005);
    step_frames(world, 2);
    ck_assert_double_lt(fmax(fastest(world, cloth), fastest(world, patch)), 1e-6);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_spring_on_a_welded_vertex_holds_through_a_cut)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    struct sheet sheet = {.vertex_count = 6,
                          .triangle_count = 2,
                          .positions = {0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1},
                          .triangles = {0, 1, 2, 3, 4, 5}};
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    tulle_motion raised = {.keys = &(tulle_key){.translate = {0, 0.1, 0}}, .key_count = 1};
    tulle_part twin = {cloth, (uint32_t[]){4}, 1};
    ASSERT_OK(tulle_pin_softly(world, &twin, &raised, 1e5, 0, NULL, &error));
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.5);
    step_frames(world, 2);
    ck_assert_double_gt(position_of(world, cloth, 1).y, 0.05);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(what_is_stuck_to_a_triangle_does_not_follow_the_piece_that_is_cut_off_it)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct sheet ground = make_sheet(2, 0.4, (v3){0, 0, 0});
    struct sheet small = make_sheet(2, 0.03, (v3){0.05, 0.002, 0.2});
    tulle_object cloth = add_sheet(world, &ground, "ground"), patch = add_sheet(world, &small, "a");
    ASSERT_OK(tulle_pin(world, cloth, (uint32_t[]){0, 1, 2, 3}, 4, NULL, &error));
    set_number(world, patch, "stickiness", 2);
    step_frames(world, 5);
    v3 stuck = position_of(world, patch, 0);
    cut_at(world, cloth, TULLE_CUT_SPLIT, 0.25);
    double now = tulle_world_time(world);
    tulle_key keys[] = {{.time = now}, {.time = now + 0.1, .translate = {0.1, 0, 0}}};
    ASSERT_OK(tulle_pin(world, cloth, (uint32_t[]){1, 3}, 2,
                        &(tulle_motion){.keys = keys, .key_count = 2}, &error));
    step_frames(world, 6);
    ASSERT_NEAR(position_of(world, patch, 0), stuck, 1e-3);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(locks_that_come_and_go_leave_nothing_behind)
{
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_part cloth = all_of(add_target(world));
    tulle_object collider = add_patch_collider(world, (v3){0, -1, 0});
    for (int i = 0; i < 10; i++) {
        ASSERT_OK(tulle_lock(world, &cloth, collider, NULL, NULL, &error));
        ASSERT_OK(tulle_unlock(world, &cloth, &error));
    }
    ck_assert_uint_eq(world->contents.constraints.count, 0);
    tulle_world_destroy(world);
}
END_TEST

Suite *lost_vertices_suite(void)
{
    Suite *suite = suite_create("lost_vertices");
    TCase *tests = add_case(suite, "constraints", NULL);
    tcase_add_loop_test(
        tests, what_holds_a_vertex_that_a_snapshot_lacks_stays_on_the_tissue_and_does_not_jerk, 0,
        2 * HOLDS);
    tcase_add_test(tests, the_rest_of_a_constraint_holds_and_its_handle_stays_valid);
    tcase_add_test(tests, a_skin_that_was_given_after_a_cut_outlasts_its_undoing);
    tcase_add_test(tests, a_spring_into_a_triangle_pulls_only_the_piece_that_has_its_point);
    tcase_add_test(tests, a_spring_into_a_deleted_triangle_rests);
    tcase_add_test(tests, a_spring_on_a_welded_vertex_holds_through_a_cut);
    tcase_add_test(tests, what_is_stuck_to_a_triangle_does_not_follow_the_piece_that_is_cut_off_it);
    tcase_add_test(tests, locks_that_come_and_go_leave_nothing_behind);
    return suite;
}
