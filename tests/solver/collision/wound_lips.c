/* The lips of a shut wound, which are held by listed pairs and not by a search. */
#include "solver/collision/lips.h"
#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"
#include "world/world.h"

static tulle_error error;

static const struct model_object *model_of(const tulle_world *world, tulle_object body)
{
    struct object *found = NULL;
    ASSERT_OK(tl_find_body(world, body, &found, &error));
    return &found->model;
}

START_TEST(lips_are_the_faces_of_crossing_cuts_and_their_twins_coincide)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    struct brick brick = make_brick(3);
    tulle_object solid = add_brick(world, &brick);
    cut_aslant(world, solid);
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.1, 0.1, 0.1}, (v3){0.1, 0.2, 1}, 1);
    const struct model_object *model = model_of(world, solid);
    const tulle_surface *surface = surface_of(world, solid, 0);
    struct pool pool = {0};
    struct lips lips;
    ck_assert(tl_find_lips(model, &pool, &lips));
    double area = 0;
    for (size_t t = 0; t < (size_t)model->mesh.triangle_count; t++) {
        v3 corner = v3_at(model->mesh.positions, model->mesh.triangles[3 * t]), sides[2];
        for (size_t k = 0; k < 2; k++)
            sides[k] =
                v3_sub(v3_at(model->mesh.positions, model->mesh.triangles[3 * t + 1 + k]), corner);
        area += lips.is_lip[t] * v3_length(v3_cross(sides[0], sides[1])) / 2;
    }
    ASSERT_ABOUT(area, area_of_kind(surface, TULLE_FACE_CUT), 0.01);
    for (int i = 0; i < lips.count; i++)
        ASSERT_NEAR(v3_at(model->mesh.positions, (size_t)lips.contacts[i].vertex),
                    v3_at(model->mesh.positions, (size_t)lips.contacts[i].twin), 1e-4);
    tl_pool_free(&pool);
    tulle_world_destroy(world);
}
END_TEST

/* A brick that stands on its pinned base, and is cut level at y = 0.125. */
static tulle_object add_layered_brick(tulle_world *world, double friction)
{
    struct brick brick = make_brick(4);
    tulle_object solid = add_brick(world, &brick);
    for (uint32_t vertex = 0; vertex < brick.vertex_count; vertex++)
        if (v3_at(brick.positions, vertex).y == 0)
            pin_vertex(world, solid, vertex, NULL);
    set_number(world, solid, "material.young", 1e6);
    set_number(world, solid, "friction", friction);
    set_number(world, solid, "damping", 0);
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.1, 0.125, 0.1}, (v3){0, 1, 0}, 1);
    return solid;
}

enum { TOP_MIDDLE = 2 + 5 * 4 + 25 * 2, LIP_VERTICES = 9 * 9 };

/* Row 1 is by projection. */
START_TEST(a_shut_wound_bears_its_load_with_about_a_pair_for_each_two_twins)
{
    tulle_world *world = make_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.method", ROW == 1);
    tulle_object solid = add_layered_brick(world, 0.5);
    step_frames(world, 4);
    ASSERT_NEAR(position_of(world, solid, TOP_MIDDLE), (v3){0.1, 0.2, 0.1}, ROW ? 2e-3 : 5e-4);
    ASSERT_BELOW(tulle_world_last_step(world)->pairs, 4 * LIP_VERTICES);
    tulle_world_destroy(world);
}
END_TEST

/* It slides further than lip pairs hold, so the search takes over on the way. The acceleration is
 * taken after the first frames, in which the sudden load shakes both pieces. */
START_TEST(a_cut_piece_slides_on_its_wound_by_coulombs_law)
{
    tulle_world *world = make_world(_i);
    tulle_object solid = add_layered_brick(world, 0.2);
    set_world_vector(world, "gravity", (v3){6, -10, 0});
    v3 top[3];
    for (size_t i = 0; i < COUNT_OF(top); i++) {
        step_frames(world, 3);
        top[i] = position_of(world, solid, TOP_MIDDLE);
        ck_assert_double_eq_tol(top[i].y, 0.2, 1e-3);
    }
    ASSERT_ABOUT((top[2].x - 2 * top[1].x + top[0].x) / (0.05 * 0.05), 6 - 0.2 * 10, 0.1);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_wound_opens_freely)
{
    tulle_world *world = make_world(_i);
    tulle_object solid = add_layered_brick(world, 0.5);
    set_world_vector(world, "gravity", (v3){0, 10, 0});
    step_frames(world, 3);
    ASSERT_ABOUT(velocity_of(world, solid, TOP_MIDDLE).y, 0.5, 0.02);
    tulle_world_destroy(world);
}
END_TEST

Suite *wound_lips_suite(void)
{
    Suite *suite = suite_create("wound_lips");
    TCase *tests = add_case(suite, "wound_lips", NULL);
    tcase_add_test(tests, lips_are_the_faces_of_crossing_cuts_and_their_twins_coincide);
    ADD_FOR_ROWS(tests, a_shut_wound_bears_its_load_with_about_a_pair_for_each_two_twins, 2);
    ADD_ON_BACKENDS(tests, a_cut_piece_slides_on_its_wound_by_coulombs_law);
    ADD_ON_BACKENDS(tests, a_wound_opens_freely);
    return suite;
}
