/* Tapered capsules keep whole triangles out. */
#include "tests/solver/character/character_support.h"

#include <tulle/constraint.h>
#include <tulle/contact.h>
#include <tulle/query.h>

#define GAP 0.001 /* m: half of the default thickness */

/* The least distance from points all over the cloth to balls all along the body's capsule. */
static double clearance(tulle_world *world, tulle_object cloth, const struct sheet *sheet,
                        tulle_object body)
{
    enum { STEPS = 24, BALLS = 64 };
    tulle_error error;
    tulle_capsule capsule;
    size_t count = 0;
    ASSERT_OK(tulle_get_capsules(world, body, &capsule, 1, &count, &error));
    const tulle_capsule_end *ends = capsule.ends;
    v3 start = v3_at(ends[0].point, 0), span = v3_sub(v3_at(ends[1].point, 0), start);
    struct snapshot shot = take_snapshot(world, cloth);
    double least = INFINITY;
    for (const uint32_t *t = sheet->triangles; t < sheet->triangles + 3 * sheet->triangle_count;
         t += 3) {
        v3 a = v3_at(shot.positions, t[0]), u = v3_sub(v3_at(shot.positions, t[1]), a),
           v = v3_sub(v3_at(shot.positions, t[2]), a);
        for (int i = 0; i <= STEPS; i++) {
            for (int j = 0; i + j <= STEPS; j++) {
                v3 point = v3_add(a, v3_scale(v3_add(v3_scale(u, i), v3_scale(v, j)), 1.0 / STEPS));
                for (int ball = 0; ball <= BALLS; ball++) {
                    double share = (double)ball / BALLS;
                    v3 centre = v3_add(start, v3_scale(span, share));
                    double radius = ends[0].radius + share * (ends[1].radius - ends[0].radius);
                    least = fmin(least, v3_distance(point, centre) - radius);
                }
            }
        }
    }
    return least;
}

static tulle_object add_cloth(tulle_world *world, const struct sheet *sheet)
{
    tulle_object cloth = add_ideal_cloth(world, sheet);
    set_number(world, cloth, "self_collide", 0);
    set_number(world, cloth, "damping", 5);
    return cloth;
}

START_TEST(one_large_triangle_rests_on_a_tip_that_is_far_from_its_edges)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet = {3, 1, {0.3, 0.1, 0, -0.15, 0.1, -0.26, -0.15, 0.1, 0.26}, {0, 1, 2}};
    tulle_object cloth = add_cloth(world, &sheet);
    add_capsule(world, (v3){0, -0.3, 0}, 0.05, (v3){0, 0.07, 0}, 0.02);
    step_frames(world, 10);
    for (size_t v = 0; v < 3; v++)
        ck_assert_double_eq_tol(position_of(world, cloth, v).y, 0.09 + GAP, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

/* Row 0 has no vertex near the capsule, and row 1 has many. */
START_TEST(cloth_lies_on_a_tapered_capsule_at_its_gap)
{
    tulle_error error;
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet = make_square(ROW ? 7 : 2, 0.3, (v3){0, 0.09, 0});
    tulle_object cloth = add_cloth(world, &sheet);
    tulle_object body = add_capsule(world, (v3){-0.25, 0, 0}, 0.03, (v3){0.25, 0, 0}, 0.08);
    set_number(world, body, "friction", 2);
    step_frames(world, 45);
    double gap = clearance(world, cloth, &sheet, body);
    ASSERT_ABOVE(gap, 0.5 * GAP);
    ASSERT_BELOW(gap, 2 * GAP);

    double forces[3 * SHEET_MOST_VERTICES], lift = 0;
    ASSERT_OK(tulle_get_contacts(world, cloth, 0, sheet.vertex_count, forces, NULL, NULL, &error));
    for (size_t v = 0; v < sheet.vertex_count; v++)
        lift += v3_at(forces, v).y;
    ASSERT_ABOUT(lift, DENSITY * 0.3 * 0.3 * GRAVITY, 0.1);
    tulle_world_destroy(world);
}
END_TEST

/* Only its edges touch. The capsule slopes at 20°, whose tangent is 0.36. */
START_TEST(friction_holds_coarse_cloth_on_a_slope_or_lets_it_slide_by_coulombs_law)
{
    const bool slides = ROW % 2, is_projected = ROW / 2;
    const double slope = 20 * M_PI / 180, friction = slides ? 0.2 : 0.45;
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet = make_square(2, 0.2, (v3){0, GAP, 0});
    tulle_object cloth = add_cloth(world, &sheet);
    make_inextensible(world, cloth);
    set_number(world, cloth, "damping", 0);
    set_number(world, cloth, "friction", friction);
    tulle_object body = add_capsule(world, (v3){-1, -0.5, 0}, 0.5, (v3){1, -0.5, 0}, 0.5);
    set_number(world, body, "friction", friction);
    set_world_vector(world, "gravity", (v3){GRAVITY * sin(slope), -GRAVITY * cos(slope), 0});
    if (is_projected)
        set_number(world, tulle_whole_world(), "solver.method", 1);
    double slid[3], acceleration = GRAVITY * fmax(sin(slope) - friction * cos(slope), 0);
    for (int k = 0; k < 3; k++) {
        step_frames(world, 6);
        slid[k] = position_of(world, cloth, 0).x + 0.1;
    }
    if (!slides || is_projected) {
        ck_assert_double_eq_tol(slid[2], acceleration * 0.3 * 0.3 / 2, slides ? 0.003 : 1e-4);
    } else {
        /* Implicit steps take up to a frame to go from sticking to sliding. */
        ASSERT_ABOUT((slid[2] - 2 * slid[1] + slid[0]) / (0.1 * 0.1), acceleration, 0.01);
        ck_assert_double_eq_tol(sqrt(2 * slid[2] / acceleration), 0.3, FRAME_SECONDS);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_thin_capsule_at_thirty_metres_a_second_does_not_pass_through)
{
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet = make_square(4, 0.6, (v3){0, 0, 0});
    tulle_object cloth = add_cloth(world, &sheet);
    if (ROW)
        set_number(world, tulle_whole_world(), "solver.method", 2);
    else
        set_number(world, cloth, "substep_rate", 1920);
    tulle_object body = add_capsule(world, (v3){0, -0.2, -0.4}, 0.02, (v3){0, -0.2, 0.4}, 0.02);
    animate(world, body, shifted((v3){0, 0.5, 0}));
    step_frames(world, 1);
    ASSERT_ABOVE(clearance(world, cloth, &sheet, body), 0);
    ASSERT_ABOVE(position_of(world, cloth, 5).y, 0.15);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(cloth_that_starts_inside_comes_out_and_is_not_flung)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_square(3, 0.04, (v3){0, -0.02, 0});
    tulle_object cloth = add_cloth(world, &sheet);
    add_capsule(world, (v3){-1, -0.5, 0}, 0.5, (v3){1, -0.5, 0}, 0.5);
    for (int frame = 0; frame < 30; frame++) {
        step_frames(world, 1);
        ASSERT_BELOW(position_of(world, cloth, 4).y, 3 * GAP);
    }
    ck_assert_double_eq_tol(position_of(world, cloth, 4).y, GAP, 2e-4);
    tulle_world_destroy(world);
}
END_TEST

/* More capsules are near than a cluster's list holds, and only the last is high enough. */
START_TEST(cloth_collides_with_the_last_of_many_capsules_unless_it_is_excluded)
{
    tulle_error error;
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_square(3, 0.1, (v3){0, 0.002, 0});
    tulle_object cloth = add_cloth(world, &sheet), body;
    for (int k = 19; k >= 0; k--)
        body = add_capsule(world, (v3){0, -10 - 0.002 * k, 0}, 10, (v3){0, -10.5, 0}, 1);
    step_frames(world, 4);
    ck_assert_double_eq_tol(position_of(world, cloth, 4).y, GAP, 1e-4);
    ASSERT_OK(
        tulle_exclude(world, &(tulle_part){cloth, NULL, 0}, &(tulle_part){body, NULL, 0}, &error));
    step_frames(world, 4);
    ck_assert_double_eq_tol(position_of(world, cloth, 4).y, GAP - 0.002, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_lock_that_would_not_follow_the_bones_is_refused)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    struct sheet sheet = make_square(2, 0.1, (v3){0, 0.2, 0});
    tulle_part all = {add_sheet(world, &sheet, "cape"), NULL, 0};
    tulle_object body = add_capsule(world, (v3){0, 0, 0}, 0.1, (v3){1, 0, 0}, 0.1);
    ASSERT_FAILS(tulle_lock(world, &all, body, NULL, NULL, &error), TULLE_BAD_INPUT,
                 "pin the vertices to a bone");
    tulle_world_destroy(world);
}
END_TEST

START_TEST(each_end_follows_its_own_two_bones)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_capsule capsule = {{{{1, 0, 0}, 0.1, {0, 1}, {3, 1}}, {{2, 0, 0}, 0.2, {2, 9}, {1, 0}}}};
    tulle_capsules_def def = {sizeof def, "legs", 3, 1, &capsule};
    tulle_object body;
    ASSERT_OK(tulle_add_capsules(world, &def, &body, &error));
    struct matrix bones[] = {shifted((v3){0, 4, 0}), shifted((v3){0, 0, 4}),
                             turned(2, M_PI / 2, (v3){0, 0, 0})};
    ASSERT_OK(tulle_animate(world, body, &(tulle_pose){.bones = (const double *)bones}, 1, &error));
    step_frames(world, 1);
    tulle_capsule now;
    size_t count = 0;
    ASSERT_OK(tulle_get_capsules(world, body, &now, 1, &count, &error));
    ck_assert_uint_eq(count, 1);
    ASSERT_NEAR(v3_at(now.ends[0].point, 0), (v3){1, 3, 1}, 1e-12);
    ASSERT_NEAR(v3_at(now.ends[1].point, 0), (v3){0, 2, 0}, 1e-12);

    capsule.ends[1].weights[1] = 1;
    ASSERT_FAILS(tulle_add_capsules(world, &def, &body, &error), TULLE_BAD_INPUT,
                 "\"legs\": end 1 of capsule 0: a bone is 9");
    capsule.ends[0].radius = 0;
    ASSERT_FAILS(tulle_add_capsules(world, &def, &body, &error), TULLE_BAD_INPUT, "the radius");
    tulle_world_destroy(world);
}
END_TEST

/* The side rises at 30°, and touches the smaller ball. */
START_TEST(queries_find_a_tapered_capsule)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object body = add_capsule(world, (v3){0, 0, 0}, 0.5, (v3){2, 0, 0}, 1.5);
    teleport(world, body, shifted((v3){0, 0, 7}));
    tulle_query *query = NULL;
    ASSERT_OK(tulle_query_create(world, NULL, &query, &error));
    tulle_probe probes[] = {{.point = {0, 3, 7}, .direction = {0, -1, 0}},
                            {.point = {0, 0.1, 7}, .direction = {0, 1, 0}}};
    tulle_hit hits[2];
    ASSERT_OK(tulle_query_closest(query, probes, 1, hits, &error));
    ck_assert_uint_eq(hits[0].object.generation, body.generation);
    ck_assert_double_eq_tol(hits[0].distance, 3 * cos(M_PI / 6) - 0.5, 1e-9);
    ASSERT_OK(tulle_query_rays(query, probes, 2, hits, &error));
    for (int i = 0; i < 2; i++)
        ASSERT_NEAR(v3_at(hits[i].point, 0), (v3){0, 0.5 / cos(M_PI / 6), 7}, 1e-9);
    tulle_query_destroy(query);
    tulle_world_destroy(world);
}
END_TEST

Suite *capsule_contact_suite(void)
{
    Suite *suite = suite_create("capsule_contact");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_ON_BACKENDS(quick, one_large_triangle_rests_on_a_tip_that_is_far_from_its_edges);
    ADD_FOR_ROWS(quick, cloth_lies_on_a_tapered_capsule_at_its_gap, 2);
    ADD_FOR_ROWS(quick, friction_holds_coarse_cloth_on_a_slope_or_lets_it_slide_by_coulombs_law, 4);
    ADD_FOR_ROWS(quick, a_thin_capsule_at_thirty_metres_a_second_does_not_pass_through, 2);
    ADD_ON_BACKENDS(quick, cloth_that_starts_inside_comes_out_and_is_not_flung);
    ADD_ON_BACKENDS(quick, cloth_collides_with_the_last_of_many_capsules_unless_it_is_excluded);
    tcase_add_test(quick, each_end_follows_its_own_two_bones);
    tcase_add_test(quick, queries_find_a_tapered_capsule);
    tcase_add_test(quick, a_lock_that_would_not_follow_the_bones_is_refused);
    return suite;
}
