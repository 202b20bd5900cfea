/* With default settings, a character's capsules bear the loads that mechanics says. */
#include "tests/solver/character/character_support.h"
#include "tests/solver/collision/contact_support.h"
#include "tests/solver/intersection_support.h"

#include <tulle/contact.h>

#define GAP 0.001 /* m: half of the default thickness */

static tulle_error error;

/* A band of hoop tension T, on a cone that narrows downward by the angle α, bears
 * 2 π T (μ − tan α) / (1 + μ tan α). The rows load it with 0.85 and 1.15 times that. */
START_TEST(a_band_on_a_tapered_capsule_holds_what_coulomb_says)
{
    enum { SIDES = 32 };
    const double radius = 0.1, width = 0.04, stretch = 3000, strain = 0.02, friction = 0.4;
    const double sine = 0.1, cosine = sqrt(1 - sine * sine), tangent = sine / cosine;
    tulle_world *world = make_world(BACKEND);
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    struct sheet worn = make_tube(SIDES, 3, 1, width), rest = worn;
    for (size_t v = 0; v < worn.vertex_count; v++) {
        v3 at = v3_at(worn.positions, v);
        double out = (radius + GAP + sine * at.y) / cosine / cos(M_PI / SIDES);
        v3_put(worn.positions, v, (v3){at.x * out, at.y, at.z * out});
        out /= 1 + strain;
        v3_put(rest.positions, v, (v3){at.x * out, at.y, at.z * out});
    }
    tulle_object band = add_ideal_cloth(world, &rest);
    set_number(world, band, "material.stretch", stretch);
    set_shape(world, band, &worn);
    add_capsule(world, (v3){0, -0.8, 0}, radius - 0.8 * sine, (v3){0, 0.5, 0}, radius + 0.5 * sine);
    step_frames(world, 5);

    struct bulk before = bulk_of(world, band, &rest);
    double most = 2 * M_PI * stretch * strain * width * (friction - tangent) /
                  (1 + friction * tangent) / before.mass;
    for (int frame = 1; frame <= 6; frame++) {
        double load = (ROW ? 1.15 : 0.85) * fmin(frame / 3.0, 1);
        set_world_vector(world, "gravity", (v3){0, -load * most, 0});
        step_frames(world, 1);
        ck_assert(ROW || tulle_world_last_step(world)->is_implicit);
    }
    double slid = before.centre.y - bulk_of(world, band, &rest).centre.y;
    ck_assert_msg(ROW ? slid > 0.05 : slid < 0.001, "it slid by %g m", slid);
    tulle_world_destroy(world);
}
END_TEST

/* In row 0 only edges touch, and in row 1 vertices do too. Friction bears a part. */
START_TEST(the_forces_from_a_capsule_add_up_to_the_weight)
{
    tulle_world *world = make_world(BACKEND);
    const v3 gravity = {0.15 * GRAVITY, -GRAVITY, 0};
    set_world_vector(world, "gravity", gravity);
    struct sheet sheet = make_square(ROW ? 7 : 2, 0.2, (v3){0, 2 * GAP, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "damping", 20);
    tulle_object body = add_capsule(world, (v3){-1, -0.5, 0}, 0.5, (v3){1, -0.5, 0}, 0.5);
    step_frames(world, 30);
    ck_assert(tulle_world_last_step(world)->is_implicit);

    double forces[3 * SHEET_MOST_VERTICES];
    uint32_t counts[SHEET_MOST_VERTICES];
    tulle_object touched[SHEET_MOST_VERTICES];
    ASSERT_OK(
        tulle_get_contacts(world, cloth, 0, sheet.vertex_count, forces, counts, touched, &error));
    v3 sum = {0, 0, 0};
    for (size_t v = 0; v < sheet.vertex_count; v++) {
        sum = v3_add(sum, v3_at(forces, v));
        ck_assert_uint_gt(counts[v], 0);
        ck_assert_uint_eq(touched[v].generation, body.generation);
    }
    double mass = DENSITY * 0.2 * 0.2;
    ASSERT_NEAR(sum, v3_scale(gravity, -mass), 0.005 * mass * GRAVITY);
    /* Single vertices still tremble at up to 3 mm/s. */
    ASSERT_BELOW(top_speed(world, cloth), 5e-3);
    follow_object(world, cloth, &sheet);
    step_frames(world, 15);
    ASSERT_BELOW(farthest_from(world, cloth, sheet.positions), 2.5e-4);
    tulle_world_destroy(world);
}
END_TEST

/* The upper sheet is 100 times as dense, and lands at 10 m/s. The rows are the methods. */
START_TEST(a_heavy_sheet_does_not_drive_a_light_one_into_a_capsule)
{
    const double radius = 0.5;
    tulle_world *world = make_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.substeps", 4);
    set_number(world, tulle_whole_world(), "solver.method", ROW ? 2 : 1);
    set_world_vector(world, "gravity", (v3){0, -1000, 0});
    struct sheet lower = make_square(5, 0.06, (v3){0, GAP, 0});
    struct sheet upper = make_square(4, 0.04, (v3){0.003, 0.05, 0.002});
    tulle_object under = add_ideal_cloth(world, &lower), over = add_ideal_cloth(world, &upper);
    set_number(world, over, "material.density", 100 * DENSITY);
    add_capsule(world, (v3){-1, -radius, 0}, radius, (v3){1, -radius, 0}, radius);
    for (int frame = 0; frame < 4; frame++) {
        step_frames(world, 1);
        for (size_t v = 0; v < lower.vertex_count; v++) {
            v3 at = position_of(world, under, v);
            ASSERT_ABOVE(hypot(at.y + radius, at.z), radius);
        }
    }
    tulle_world_destroy(world);
}
END_TEST

Suite *capsule_loads_suite(void)
{
    Suite *suite = suite_create("capsule_loads");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, a_band_on_a_tapered_capsule_holds_what_coulomb_says, 2);
    ADD_FOR_ROWS(quick, the_forces_from_a_capsule_add_up_to_the_weight, 2);
    ADD_FOR_ROWS(quick, a_heavy_sheet_does_not_drive_a_light_one_into_a_capsule, 2);
    return suite;
}
