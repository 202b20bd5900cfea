/* Guides, against the damped oscillator. */
#include "tests/solver/physics_support.h"

enum { IMPLICIT, PROJECTION, METHODS };

static tulle_error error;

static tulle_world *make_guided_world(int backend, int method, double gravity)
{
    tulle_world *world = make_world(backend);
    set_number(world, tulle_whole_world(), "solver.method", method == PROJECTION ? 1 : 2);
    set_substeps(world, 8);
    set_world_vector(world, "gravity", (v3){0, -gravity, 0});
    return world;
}

/* The guide is the sheet, moving steadily from time 0. */
static void guide_frames(tulle_world *world, tulle_object cloth, const struct sheet *sheet,
                         v3 velocity, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        double poses[2][3 * SHEET_MOST_VERTICES];
        for (size_t v = 0; v < sheet->vertex_count; v++)
            for (int end = 0; end < 2; end++)
                v3_put(poses[end], v,
                       v3_add(v3_at(sheet->positions, v),
                              v3_scale(velocity, tulle_world_time(world) + end * FRAME_SECONDS)));
        ASSERT_OK(tulle_guide(world, cloth, poses[0], poses[1], &error));
        step_frames(world, 1);
    }
}

/* It starts at rest, so it lags by v t exp(−ω t), and sags by g / ω² (1 − (1 + ω t) exp(−ω t)). */
START_TEST(a_guided_sheet_moves_as_a_critically_damped_oscillator_and_then_falls)
{
    const double pull = 15, speed = 0.5;
    tulle_world *world = make_guided_world(BACKEND, ROW, GRAVITY);
    struct sheet sheet = make_square(7, 0.3, (v3){40, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "guide.pull", pull);
    set_number(world, cloth, "guide.size", 0.12);
    for (int frames = 6; frames <= 36; frames += 6) {
        guide_frames(world, cloth, &sheet, (v3){0, 0, speed}, 6);
        double t = frames * FRAME_SECONDS, decay = exp(-pull * t);
        ASSERT_NEAR(bulk_of(world, cloth, &sheet).centre,
                    (v3){40, -GRAVITY / (pull * pull) * (1 - (1 + pull * t) * decay),
                         speed * t * (1 - decay)},
                    frames < 36 ? 1e-3 : 5e-5);
    }
    step_frames(world, 6);
    ASSERT_ABOUT(bulk_of(world, cloth, &sheet).velocity.y, -GRAVITY * 0.1, 0.01);
    tulle_world_destroy(world);
}
END_TEST

/* A limp sheet starts with a wave across it, and is guided to the plane. */
START_TEST(a_guide_removes_a_long_wave_and_leaves_a_short_one)
{
    for (int waves = 1; waves <= 4; waves += 3) {
        tulle_world *world = make_guided_world(BACKEND, ROW, 0);
        struct sheet flat = make_square(17, 0.32, (v3){0, 0, 0}), wavy = flat;
        for (size_t v = 0; v < flat.vertex_count; v++)
            wavy.positions[3 * v + 1] = 1e-3 * cos(2 * M_PI * waves * (double)(v % 17) / 16);
        tulle_object cloth = add_ideal_cloth(world, &wavy);
        set_number(world, cloth, "material.bend", 0);
        set_number(world, cloth, "self_collide", 0);
        set_number(world, cloth, "guide.size", 0.08);
        guide_frames(world, cloth, &flat, (v3){0, 0, 0}, 15);
        double kept = 0, given = 0;
        for (size_t v = 0; v < flat.vertex_count; v++) {
            kept += position_of(world, cloth, v).y * wavy.positions[3 * v + 1];
            given += wavy.positions[3 * v + 1] * wavy.positions[3 * v + 1];
        }
        ck_assert_double_eq_tol(kept / given, waves == 1 ? 0 : 1, waves == 1 ? 0.05 : 0.25);
        tulle_world_destroy(world);
    }
}
END_TEST

START_TEST(the_strongest_guide_is_stable_and_pulls_no_cloth_through_a_floor)
{
    tulle_world *world = make_guided_world(BACKEND, ROW, 0);
    struct sheet sheet = make_square(5, 0.2, (v3){0, 0.01, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    add_floor(world, 0);
    set_number(world, cloth, "friction", 0);
    set_number(world, cloth, "guide.pull", 1e4);
    guide_frames(world, cloth, &sheet, (v3){0.3, -0.1, 0}, 12);
    ASSERT_NEAR(bulk_of(world, cloth, &sheet).centre, (v3){0.06, 0.001, 0}, 9e-4);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(bad_guides_are_refused)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct sheet sheet = make_square(2, 1, (v3){0, 0, 0}), bad = sheet;
    tulle_object cloth = add_sheet(world, &sheet, "a");
    bad.positions[4] = NAN;
    ASSERT_FAILS(tulle_guide(world, cloth, sheet.positions, bad.positions, &error), TULLE_BAD_INPUT,
                 "the guide's end");
    ASSERT_FAILS(tulle_guide(world, cloth, NULL, sheet.positions, &error), TULLE_BAD_INPUT, "from");
    ASSERT_FAILS(tulle_guide(world, add_floor(world, -1), sheet.positions, sheet.positions, &error),
                 TULLE_BAD_INPUT, "cloth");
    tulle_world_destroy(world);
}
END_TEST

Suite *guides_suite(void)
{
    Suite *suite = suite_create("guides");
    TCase *small = add_case(suite, "small", NULL), *waves = add_case(suite, "waves", "slow");
    ADD_FOR_ROWS(small, a_guided_sheet_moves_as_a_critically_damped_oscillator_and_then_falls,
                 METHODS);
    ADD_FOR_ROWS(small, the_strongest_guide_is_stable_and_pulls_no_cloth_through_a_floor, METHODS);
    tcase_add_test(small, bad_guides_are_refused);
    ADD_FOR_ROWS(waves, a_guide_removes_a_long_wave_and_leaves_a_short_one, METHODS);
    return suite;
}
