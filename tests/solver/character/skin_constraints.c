/* Maximum distances, backstops, target pulls and tethers, against closed-form values. */
#include "mesh/geodesic/tethers.h"
#include "tests/solver/character/character_support.h"

#include <tulle/softbody.h>

struct scene {
    tulle_world *world;
    tulle_object cloth;
    struct sheet sheet;
};

/* A level sheet about the origin, that faces up. */
static struct scene make_scene(int backend)
{
    struct scene scene = {make_world(backend), {0, 0}, make_square(5, 0.4, (v3){0, 0, 0})};
    scene.cloth = add_ideal_cloth(scene.world, &scene.sheet);
    set_number(scene.world, scene.cloth, "self_collide", 0);
    return scene;
}

static void assert_off_targets(const struct scene *scene, v3 offset, double tolerance)
{
    tulle_error error;
    for (size_t v = 0; v < scene->sheet.vertex_count; v++) {
        double target[3];
        ASSERT_OK(tulle_get_targets(scene->world, scene->cloth, v, 1, target, &error));
        ASSERT_NEAR(position_of(scene->world, scene->cloth, v), v3_add(v3_at(target, 0), offset),
                    tolerance);
    }
}

START_TEST(cloth_hangs_at_its_max_distance_times_the_multiplier)
{
    struct scene scene = make_scene(_i);
    skin_to_one_bone(scene.world, scene.cloth);
    set_number(scene.world, scene.cloth, "max_distance", 0.01);
    set_number(scene.world, scene.cloth, "max_distance_scale", 3);
    for (int frame = 1; frame <= 10; frame++) {
        animate(scene.world, scene.cloth, shifted((v3){0, frame * FRAME_SECONDS, 0}));
        step_frames(scene.world, 1);
    }
    assert_off_targets(&scene, (v3){0, -0.03, 0}, ROUNDING);
    ASSERT_NEAR(velocity_of(scene.world, scene.cloth, 7), (v3){0, 1, 0}, 1e-3);

    set_number(scene.world, scene.cloth, "max_distance_scale", 0);
    step_frames(scene.world, 1);
    assert_off_targets(&scene, (v3){0, 0, 0}, ROUNDING);
    set_number(scene.world, scene.cloth, "max_distance_scale", 1);
    step_frames(scene.world, 6);
    assert_off_targets(&scene, (v3){0, -0.01, 0}, ROUNDING);
    tulle_world_destroy(scene.world);
}
END_TEST

START_TEST(a_vertex_that_was_pinned_for_a_while_has_its_old_target_back)
{
    tulle_error error;
    struct scene scene = make_scene(ON_REFERENCE);
    set_number(scene.world, scene.cloth, "max_distance", 0.02);
    step_frames(scene.world, 6);
    pin_vertex(scene.world, scene.cloth, 0, NULL);
    step_frames(scene.world, 1);
    ASSERT_OK(tulle_unpin(scene.world, scene.cloth, &(uint32_t){0}, 1, &error));
    ASSERT_OK(tulle_reset_cloth(scene.world, scene.cloth, &error));
    ASSERT_NEAR(position_of(scene.world, scene.cloth, 0), v3_at(scene.sheet.positions, 0),
                ROUNDING);
    tulle_world_destroy(scene.world);
}
END_TEST

START_TEST(cloth_that_its_skeleton_has_left_behind_returns_on_its_targets)
{
    tulle_error error;
    struct scene scene = make_scene(ON_REFERENCE);
    skin_to_one_bone(scene.world, scene.cloth);
    set_number(scene.world, scene.cloth, "max_distance", 0.02);
    step_frames(scene.world, 6);
    for (int far = 0; far < 2; far++) {
        ASSERT_OK(tulle_set_present(scene.world, scene.cloth, false, &error));
        animate(scene.world, scene.cloth, shifted((v3){far, 0, 0}));
        step_frames(scene.world, 1);
        ASSERT_OK(tulle_set_present(scene.world, scene.cloth, true, &error));
        assert_off_targets(&scene, (v3){0, far ? 0 : -0.02, 0}, ROUNDING);
    }
    tulle_world_destroy(scene.world);
}
END_TEST

START_TEST(max_distance_wins_over_a_collider)
{
    struct scene scene = make_scene(_i);
    set_number(scene.world, scene.cloth, "max_distance", 0.02);
    move_steadily(scene.world, add_floor(scene.world, -0.01), (v3){0, 1, 0});
    step_frames(scene.world, 6);
    assert_off_targets(&scene, (v3){0, 0.02, 0}, 0.0003);
    tulle_world_destroy(scene.world);
}
END_TEST

/* Row 0 is flat, and row 1 a ball. */
START_TEST(a_backstop_bears_weight_and_adds_no_velocity)
{
    struct scene scene = make_scene(BACKEND);
    set_number(scene.world, scene.cloth, "backstop", 0.02);
    set_number(scene.world, scene.cloth, "backstop_radius", ROW ? 0.5 : 0);
    step_frames(scene.world, 8);
    assert_off_targets(&scene, (v3){0, -0.02, 0}, ROUNDING);
    ASSERT_BELOW(top_speed(scene.world, scene.cloth), 1e-3);

    set_world_vector(scene.world, "gravity", (v3){0, 0, 0});
    struct sheet behind = make_square(5, 0.4, (v3){0, -0.2, 0});
    set_shape(scene.world, scene.cloth, &behind);
    step_frames(scene.world, 2);
    assert_off_targets(&scene, (v3){0, -0.02, 0}, 1e-4);
    ASSERT_BELOW(top_speed(scene.world, scene.cloth), 1e-3);
    tulle_world_destroy(scene.world);
}
END_TEST

/* A strip hangs from its top row, which lies at its maximum distance. Its mean strain is half that
 * of its whole weight. Upturned gravity then frees it from the limit. */
START_TEST(a_strip_that_hangs_from_its_limits_has_its_own_strain_and_comes_free)
{
    const double stretch = 300, length = 0.5;
    tulle_error error;
    tulle_world *world = make_world(_i);
    struct sheet strip =
        make_grid((struct grid){3, 21, {0, 0, 0}, {0.05, 0, 0}, {0, -length, 0}, 0});
    tulle_object cloth = add_ideal_cloth(world, &strip);
    double distances[3 * 21];
    for (size_t v = 0; v < COUNT_OF(distances); v++)
        distances[v] = v < 3 ? 0.01 : 1;
    ASSERT_OK(tulle_set(world, cloth, "max_distance", distances, COUNT_OF(distances), &error));
    set_number(world, cloth, "material.stretch", stretch);
    set_number(world, cloth, "damping", 10);
    step_frames(world, 60);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ASSERT_BELOW(top_speed(world, cloth), 1e-3);
    ck_assert_double_eq_tol(position_of(world, cloth, 1).y, -0.01, 1e-5);
    ASSERT_ABOUT(-position_of(world, cloth, 61).y - 0.01 - length,
                 DENSITY * GRAVITY * length * length / (2 * stretch), 0.05);
    set_world_vector(world, "gravity", (v3){0, GRAVITY, 0});
    step_frames(world, 3);
    ASSERT_ABOVE(position_of(world, cloth, 1).y, -0.003);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_backstop_turns_with_the_skin)
{
    struct scene scene = make_scene(_i);
    skin_to_one_bone(scene.world, scene.cloth);
    teleport(scene.world, scene.cloth, turned(2, M_PI / 2, (v3){0, 0, 0}));
    set_world_vector(scene.world, "gravity", (v3){GRAVITY, 0, 0});
    set_number(scene.world, scene.cloth, "backstop", 0.01);
    step_frames(scene.world, 6);
    assert_off_targets(&scene, (v3){0.01, 0, 0}, ROUNDING);
    tulle_world_destroy(scene.world);
}
END_TEST

START_TEST(pulled_cloth_follows_swept_targets_and_sags_by_gravity_over_the_rate_squared)
{
    tulle_error error;
    struct scene scene = make_scene(_i);
    set_number(scene.world, scene.cloth, "target_pull", 40);
    set_number(scene.world, scene.cloth, "gravity_scale", 0.5);
    for (int frame = 1; frame <= 24; frame++) {
        struct sheet cached = make_square(5, 0.4, (v3){frame * FRAME_SECONDS, 0, 0});
        ASSERT_OK(tulle_sweep(scene.world, scene.cloth, cached.positions, 1, &error));
        step_frames(scene.world, 1);
    }
    assert_off_targets(&scene, (v3){0, -0.5 * GRAVITY / (40 * 40), 0}, 2e-5);
    tulle_world_destroy(scene.world);
}
END_TEST

START_TEST(half_the_multiplier_in_twice_the_wind_is_the_same_wind)
{
    struct scene scenes[2] = {make_scene(_i), make_scene(_i)};
    for (int k = 0; k < 2; k++) {
        set_world_vector(scenes[k].world, "wind", (v3){0, k ? 8 : 4, 0});
        set_number(scenes[k].world, scenes[k].cloth, "air_drag", 1);
        set_number(scenes[k].world, scenes[k].cloth, "wind_scale", k ? 0.5 : 1);
        step_frames(scenes[k].world, 4);
    }
    ASSERT_ABOVE(position_of(scenes[0].world, scenes[0].cloth, 12).y, 0.01);
    ASSERT_NEAR(position_of(scenes[0].world, scenes[0].cloth, 12),
                position_of(scenes[1].world, scenes[1].cloth, 12), ROUNDING);
    tulle_world_destroy(scenes[0].world);
    tulle_world_destroy(scenes[1].world);
}
END_TEST

/* The fabric has next to no stiffness, so each vertex hangs on its tether alone. */
START_TEST(tethers_stretch_by_their_stiffness_at_any_frequency)
{
    static const struct {
        double stiffness, frequency, scale, sag;
    } rows[] = {{1, 240, 1, 0},
                {0.25, 240, 1, 9e-4 * GRAVITY},
                {0.25, 960, 1, 9e-4 * GRAVITY},
                {1, 240, 1.1, 0.05},
                {1, 0, 1, 0},
                {0.25, 0, 1, 9e-4 * GRAVITY}};
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet = make_grid((struct grid){3, 6, {0, 0, 0}, {0.2, 0, 0}, {0, -0.5, 0}, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    paint_max_distance(world, cloth, 3, 1);
    set_number(world, cloth, "material.stretch", 1e-3);
    set_number(world, cloth, "material.shear", 0);
    set_number(world, cloth, "self_collide", 0);
    set_number(world, cloth, "damping", 40);
    set_number(world, cloth, "rest_scale", rows[ROW].scale);
    set_number(world, cloth, "anchor_stiffness", rows[ROW].stiffness);
    set_number(world, cloth, "substep_rate", rows[ROW].frequency);
    step_frames(world, 30);
    ASSERT_NEAR(position_of(world, cloth, 16), (v3){0.1, -0.5 - rows[ROW].sag, 0}, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

/* In row 1 it rests flat, at twice the size. */
START_TEST(a_tether_is_as_long_as_the_geodesic_over_a_rolled_sheet)
{
    tulle_error error;
    struct sheet flat = make_grid((struct grid){17, 9, {0, 0, 0}, {1, 0, 0}, {0, 0.5, 0}, 11});
    struct sheet rolled = flat;
    for (size_t v = 0; v < flat.vertex_count; v++) {
        v3 place = v3_at(flat.positions, v);
        v3_put(rolled.positions, v, (v3){sin(3 * place.x) / 3, place.y, cos(3 * place.x) / 3});
    }
    struct raw_mesh mesh = {.vertex_count = (int)flat.vertex_count,
                            .triangle_count = (int)flat.triangle_count,
                            .positions = rolled.positions,
                            .triangles = flat.triangles};
    static double rest[9 * 2 * 16 * 8];
    for (size_t i = 0; i < 3 * flat.triangle_count; i++)
        v3_put(rest, i, v3_scale(v3_at(flat.positions, flat.triangles[i]), 2));
    mesh.rest = _i ? rest : NULL;
    struct surface surface;
    ASSERT_OK(tl_surface_build(&mesh, &surface, &error));
    struct tether tethers[SHEET_MOST_VERTICES];
    for (int v = 0; v < surface.vertex_count; v++)
        tethers[v] = (struct tether){.anchor = surface.user_vertex[v] == 0 ? v : -1};
    tl_tethers_build(&surface, tethers);
    for (int v = 0; v < surface.vertex_count; v++) {
        double straight = (1 + _i) * v3_length(v3_at(flat.positions, surface.user_vertex[v]));
        ck_assert_int_eq(tethers[v].anchor, surface.vertex_of[0]);
        ck_assert_double_eq_tol(tethers[v].length, straight, 0.01 * straight + 1e-9);
    }
    tl_surface_free(&surface);
}
END_TEST

static uint32_t substeps_in(tulle_world *world, double seconds)
{
    tulle_error error;
    ASSERT_OK(tulle_world_step(world, seconds, &error));
    return tulle_world_last_step(world)->substeps;
}

START_TEST(an_island_takes_the_highest_frequency_at_any_frame_rate)
{
    struct scene scene = make_scene(ON_REFERENCE);
    set_number(scene.world, scene.cloth, "quality", 1);
    ck_assert_uint_eq(substeps_in(scene.world, 1.0 / 60), 4);
    set_number(scene.world, scene.cloth, "substep_rate", 120);
    ck_assert_uint_eq(substeps_in(scene.world, 1.0 / 24), 5);
    ck_assert_uint_eq(substeps_in(scene.world, 1.0 / 50), 3);
    set_number(scene.world, tulle_whole_world(), "solver.islands", 0);
    struct sheet far = make_square(3, 0.2, (v3){0, 5, 0});
    tulle_object other = add_sheet(scene.world, &far, "other");
    ck_assert_uint_eq(substeps_in(scene.world, 1.0 / 60), 16);
    set_number(scene.world, scene.cloth, "substep_rate", 1200);
    ck_assert_uint_eq(substeps_in(scene.world, 1.0 / 60), 20);
    set_number(scene.world, scene.cloth, "substep_rate", 120);
    set_number(scene.world, other, "substep_rate", 360);
    ck_assert_uint_eq(substeps_in(scene.world, 1.0 / 60), 6);
    tulle_world_destroy(scene.world);
}
END_TEST

START_TEST(fast_capes_beside_a_mesh_that_does_not_collide_run_no_broad_phase)
{
    struct scene scene = make_scene(ON_REFERENCE);
    tulle_object other = add_sheet(scene.world, &scene.sheet, "other");
    set_number(scene.world, other, "quality", 1);
    set_number(scene.world, tulle_whole_world(), "solver.cloth_against_cloth", 0);
    set_number(scene.world, tulle_whole_world(), "solver.islands", 0);
    struct sheet below = make_square(2, 1, (v3){0, -0.1, 0});
    tulle_object body = add_sheet_collider(scene.world, &below, "body");
    for (int collides = 0; collides < 2; collides++) {
        set_number(scene.world, body, "collide", collides);
        step_frames(scene.world, 1);
        ck_assert_int_eq(tulle_world_last_step(scene.world)->searches > 0, collides);
    }
    tulle_world_destroy(scene.world);
}
END_TEST

Suite *skin_constraints_suite(void)
{
    Suite *suite = suite_create("skin_constraints");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_ON_BACKENDS(quick, cloth_hangs_at_its_max_distance_times_the_multiplier);
    tcase_add_test(quick, a_vertex_that_was_pinned_for_a_while_has_its_old_target_back);
    tcase_add_test(quick, cloth_that_its_skeleton_has_left_behind_returns_on_its_targets);
    ADD_ON_BACKENDS(quick, max_distance_wins_over_a_collider);
    ADD_FOR_ROWS(quick, a_backstop_bears_weight_and_adds_no_velocity, 2);
    ADD_ON_BACKENDS(quick, a_strip_that_hangs_from_its_limits_has_its_own_strain_and_comes_free);
    ADD_ON_BACKENDS(quick, a_backstop_turns_with_the_skin);
    ADD_ON_BACKENDS(quick,
                    pulled_cloth_follows_swept_targets_and_sags_by_gravity_over_the_rate_squared);
    ADD_ON_BACKENDS(quick, half_the_multiplier_in_twice_the_wind_is_the_same_wind);
    ADD_FOR_ROWS(quick, tethers_stretch_by_their_stiffness_at_any_frequency, 6);
    tcase_add_loop_test(quick, a_tether_is_as_long_as_the_geodesic_over_a_rolled_sheet, 0, 2);
    tcase_add_test(quick, an_island_takes_the_highest_frequency_at_any_frame_rate);
    tcase_add_test(quick, fast_capes_beside_a_mesh_that_does_not_collide_run_no_broad_phase);
    return suite;
}
