/* Sutures, against the capstan law and on a wound; and the pre-stress that opens a wound. */
#include "tests/solver/sensors/tissue_support.h"

#define FRICTION 0.3
#define DRAG 40.0 /* 1/s: it ends the weight's bouncing */
#define WEIGHT (TISSUE_DENSITY * 0.02 * 0.02 * 0.02 * GRAVITY)

static tulle_thread thread_of(tulle_world *world, tulle_suture suture)
{
    tulle_error error;
    tulle_thread thread;
    ASSERT_OK(tulle_get_thread(world, suture, &thread, &error));
    return thread;
}

static void draw_needle(tulle_world *world, tulle_suture suture, v3 by, int frames)
{
    tulle_error error;
    tulle_thread thread = thread_of(world, suture);
    v3 start = v3_at(thread.points, thread.point_count - 1);
    for (int frame = 1; frame <= frames; frame++) {
        double point[3];
        v3_put(point, 0, v3_add(start, v3_scale(by, (double)frame / frames)));
        ASSERT_OK(tulle_move_needle(world, suture, point, &error));
        step_frames(world, 1);
    }
}

static double pull_on(const tulle_world *world, tulle_suture suture)
{
    tulle_error error;
    tulle_wrench wrench;
    ASSERT_OK(tulle_get_suture_wrench(world, suture, &wrench, &error));
    return v3_length(force_of(wrench));
}

/* A cube hangs from a thread that turns through 90° at each of two bites of a fixed bar. */
static tulle_suture hang_weight(tulle_world *world, double hold)
{
    tulle_error error;
    tulle_suture suture;
    tulle_object bar = add_block(
        world, (struct block){{0, 0.01, 0}, {0.1, 0.02, 0.02}, {2, 1, 2}, 0, HELD_Z_ENDS});
    pin_vertices(world, bar, 0, 18, 1);
    tulle_suture_def def = tulle_default_suture_def();
    def.body =
        add_block(world, (struct block){{-0.03, -0.1, 0}, {0.02, 0.02, 0.02}, {2, 2, 2}, 0, 0});
    set_number(world, def.body, "damping", DRAG);
    v3_put(def.point, 0, (v3){-0.03, -0.105, 0});
    def.friction = FRICTION;
    def.grip = 0;
    def.hold = hold;
    ASSERT_OK(tulle_add_suture(world, &def, &suture, &error));
    ASSERT_OK(tulle_add_bite(world, suture, bar, (double[]){-0.03, 0, 0}, &error));
    ASSERT_OK(tulle_add_bite(world, suture, bar, (double[]){0.03, 0, 0}, &error));
    return suture;
}

START_TEST(hoisting_and_lowering_a_weight_follow_the_capstan_law)
{
    tulle_world *world = make_tool_world(BACKEND, ROW, GRAVITY);
    tulle_suture suture = hang_weight(world, INFINITY);
    const double speed = 0.05, drag = WEIGHT / GRAVITY * DRAG * speed;
    draw_needle(world, suture, (v3){0, -speed * 0.4, 0}, 24);
    ASSERT_ABOUT(pull_on(world, suture), (WEIGHT + drag) * exp(FRICTION * M_PI), 0.01);
    tulle_thread thread = thread_of(world, suture);
    ASSERT_ABOUT(thread.tensions[1], (WEIGHT + drag) * exp(FRICTION * M_PI / 2), 0.01);
    ASSERT_ABOUT(thread.points[1], -0.085, 0.02);
    ASSERT_ABOUT(thread.lengths[0] + thread.lengths[1] + thread.lengths[2], 0.165, 1e-4);
    draw_needle(world, suture, (v3){0, speed * 0.3, 0}, 18);
    ASSERT_ABOUT(pull_on(world, suture), (WEIGHT - drag) * exp(-FRICTION * M_PI), 0.01);
    tulle_world_destroy(world);
}
END_TEST

/* The needle's end is drawn away, and pays thread out at its hold. */
START_TEST(a_weight_stays_put_only_while_the_hold_is_within_the_capstan_ratio)
{
    static const double powers[] = {-1.3, -0.8, 0.8, 1.2};
    double power = powers[ROW / METHODS];
    tulle_world *world = make_tool_world(BACKEND, ROW % METHODS, GRAVITY);
    tulle_suture suture = hang_weight(world, WEIGHT * exp(power * FRICTION * M_PI));
    draw_needle(world, suture, (v3){0, -0.004, 0}, 8);
    double height = thread_of(world, suture).points[1];
    draw_needle(world, suture, (v3){0, -0.002, 0}, 4);
    double rise = thread_of(world, suture).points[1] - height;
    if (fabs(power) < 1)
        ASSERT_BELOW(fabs(rise), 2e-5);
    else
        ASSERT_ABOVE(rise * power, 0.002);
    tulle_world_destroy(world);
}
END_TEST

static tulle_object add_taut_skin(tulle_world *world, double scale)
{
    tulle_error error;
    tulle_object skin =
        add_block(world, (struct block){{0, 0, 0}, {0.04, 0.005, 0.06}, {4, 1, 6}, 0, HELD_X_ENDS});
    ASSERT_OK(tulle_set(world, skin, "rest_scale", (double[]){scale, 1, 1}, 3, &error));
    set_number(world, skin, "damping", 100);
    return skin;
}

/* Across the wound, between the two vertices that a cut has made of one. */
static double gape_of(tulle_world *world, tulle_object skin, const size_t *lips)
{
    return fabs(position_of(world, skin, lips[0]).x - position_of(world, skin, lips[1]).x);
}

static void incise(tulle_world *world, tulle_object skin, double radius, size_t *lips)
{
    lips[0] = vertex_near(world, skin, (v3){0, 0, 0});
    cut_with(world, skin, TULLE_CUT_SPLIT, (v3){0, 0, 0}, (v3){1, 0, 0}, radius);
    lips[1] = count_vertices(world, skin) - 1;
    while (lips[1] > lips[0] &&
           v3_distance(position_of(world, skin, lips[0]), position_of(world, skin, lips[1])) > 1e-6)
        lips[1]--;
    ck_assert_uint_ne(lips[0], lips[1]);
}

/* Each half shrinks to its rest length. A Poisson's ratio of 0 lets the held ends do that too. */
START_TEST(tissue_that_is_cut_through_gapes_by_its_pre_strain)
{
    size_t lips[2];
    tulle_world *world = make_tool_world(BACKEND, ROW, 0);
    tulle_object skin = add_taut_skin(world, 0.9);
    set_number(world, skin, "material.poisson", 0);
    step_frames(world, 1);
    incise(world, skin, 1, lips);
    step_frames(world, 8);
    ASSERT_ABOUT(gape_of(world, skin, lips), 0.004, 0.01);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_suture_closes_a_wound_and_its_knot_keeps_it_shut)
{
    tulle_error error;
    tulle_suture suture;
    tulle_state *tied = NULL;
    size_t lips[2];
    tulle_world *world = make_tool_world(BACKEND, ROW, 0);
    tulle_suture_def def = tulle_default_suture_def();
    def.body = add_taut_skin(world, 0.9);
    def.hold = 0.4;
    incise(world, def.body, 0.025, lips);
    step_frames(world, 5);
    double open = gape_of(world, def.body, lips);
    ASSERT_ABOVE(open, 0.002);
    v3_put(def.point, 0, (v3){-0.006, -0.0025, -0.008});
    ASSERT_OK(tulle_add_suture(world, &def, &suture, &error));
    for (int i = 1; i < 4; i++)
        ASSERT_OK(tulle_add_bite(world, suture, def.body,
                                 (double[]){i % 2 ? 0.006 : -0.006, -0.0025, 0.005 * i - 0.008},
                                 &error));
    draw_needle(world, suture, (v3){-0.02, 0, 0.005}, 10);
    ASSERT_OK(tulle_tie_suture(world, suture, &error));
    ASSERT_FAILS(tulle_move_needle(world, suture, def.point, &error), TULLE_BAD_INPUT, "is tied");
    ASSERT_OK(tulle_state_save(world, &tied, &error));
    step_frames(world, 4);
    ASSERT_BELOW(gape_of(world, def.body, lips), 0.1 * open);
    struct snapshot shut = take_snapshot(world, def.body);
    ASSERT_OK(tulle_remove_suture(world, suture, &error));
    step_frames(world, 5);
    ASSERT_ABOUT(gape_of(world, def.body, lips), open, 0.05);
    ASSERT_OK(tulle_state_restore(world, tied, &error));
    step_frames(world, 4);
    ck_assert(matches_snapshot(world, def.body, &shut));
    tulle_state_destroy(tied);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_bite_whose_tissue_is_deleted_frees_its_thread)
{
    tulle_error error;
    tulle_suture suture;
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, 0);
    tulle_suture_def def = tulle_default_suture_def();
    def.body = add_taut_skin(world, 1);
    def.point[2] = -0.025;
    ASSERT_OK(tulle_add_suture(world, &def, &suture, &error));
    ASSERT_OK(tulle_add_bite(world, suture, def.body, (double[]){0, -0.002, 0.005}, &error));
    ASSERT_OK(tulle_add_bite(world, suture, def.body, (double[]){0, 0, 0.025}, &error));
    tulle_thread before = thread_of(world, suture);
    cut_with(world, def.body, TULLE_CUT_REMOVE, (v3){0, 0, 0.005}, (v3){0, 0, 1}, 1);
    tulle_thread after = thread_of(world, suture);
    ck_assert_uint_eq(after.point_count, 3);
    ck_assert_double_eq(after.lengths[0], before.lengths[0] + before.lengths[1]);
    ASSERT_NEAR(v3_at(after.points, 1), v3_at(before.points, 2), 1e-9);
    for (int i = 2; i < TULLE_MAX_BITES; i++)
        ASSERT_OK(tulle_add_bite(world, suture, def.body, def.point, &error));
    ASSERT_FAILS(tulle_add_bite(world, suture, def.body, def.point, &error), TULLE_BAD_INPUT,
                 "64 bites");
    draw_needle(world, suture, (v3){0, 0.002, 0}, 2);
    ASSERT_ABOVE(pull_on(world, suture), 0);
    tulle_world_destroy(world);
}
END_TEST

Suite *sutures_suite(void)
{
    Suite *suite = suite_create("sutures");
    TCase *small = add_case(suite, "small", NULL);
    ADD_FOR_ROWS(small, hoisting_and_lowering_a_weight_follow_the_capstan_law, METHODS);
    add_rows(small, a_weight_stays_put_only_while_the_hold_is_within_the_capstan_ratio, 4 * METHODS,
             0);
    add_rows(small, tissue_that_is_cut_through_gapes_by_its_pre_strain, METHODS, 0);
    ADD_FOR_ROWS(small, a_suture_closes_a_wound_and_its_knot_keeps_it_shut, METHODS);
    tcase_add_test(small, a_bite_whose_tissue_is_deleted_frees_its_thread);
    return suite;
}
