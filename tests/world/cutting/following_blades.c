/* Pins, paint, springs and grasps through a blade's cuts, and through snapshots of them. */
#include "mesh/tets/boundary.h"
#include "tests/world/blades/stroke_support.h"
#include "world/constraints/attachments.h"

static tulle_error error;

enum { VERTICES = 5 * 3 * 3, TETS = 6 * 4 * 2 * 2 };
#define HEIGHT (2 * CELL)

static const struct model_object *model_of(const tulle_world *world, tulle_object body)
{
    struct object *found = NULL;
    ASSERT_OK(tl_find_body(world, body, &found, &error));
    return &found->model;
}

static v3 rest_middle(const struct model_object *solid, size_t tet)
{
    v3 sum = {0, 0, 0};
    for (size_t k = 0; k < 4; k++)
        sum = v3_add(sum, v3_at(solid->mesh.positions, solid->tets[4 * tet + k]));
    return v3_scale(sum, 0.25);
}

static double thickness_at(v3 place)
{
    return 0.002 + 0.01 * place.x + 0.02 * place.z;
}

static double young_at(v3 place)
{
    return place.y < -CELL ? 4e4 : 2e4;
}

static tulle_object add_pinned_block(tulle_world *world)
{
    return add_block(
        world, (struct block){{0, 0, 0}, {4 * CELL, HEIGHT, 2 * CELL}, {4, 2, 2}, 0, HELD_BASE});
}

static void paint(tulle_world *world, tulle_object solid)
{
    double thickness[VERTICES], young[TETS];
    for (size_t v = 0; v < VERTICES; v++)
        thickness[v] = thickness_at(v3_at(model_of(world, solid)->mesh.positions, v));
    for (size_t t = 0; t < TETS; t++)
        young[t] = young_at(rest_middle(model_of(world, solid), t));
    ASSERT_OK(tulle_set(world, solid, "thickness", thickness, VERTICES, &error));
    ASSERT_OK(tulle_set(world, solid, "material.young", young, TETS, &error));
}

/* Slack ones, to the middle of each tetrahedron. */
static void add_springs(tulle_world *world, tulle_object solid, v3 *places)
{
    uint32_t tets[TETS], vertices[TETS] = {0};
    double weights[4 * TETS];
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        weights[i] = 0.25;
        tets[i / 4] = (uint32_t)(i / 4);
        places[i / 4] = rest_middle(model_of(world, solid), i / 4);
    }
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){
        add_block(world, (struct block){{0, 1, 0}, {CELL, CELL, CELL}, {2, 1, 2}, 0, HELD_BASE}),
        vertices, TETS};
    def.other = solid;
    def.tets = tets;
    def.barycentric = weights;
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
}

static void assert_all_follow(const tulle_world *world, tulle_object solid, const v3 *places)
{
    const struct model_object *model = model_of(world, solid);
    double value = 0;
    for (size_t v = 0; v < (size_t)model->mesh.vertex_count; v++) {
        v3 place = v3_at(model->mesh.positions, v);
        ASSERT_OK(tulle_get(world, solid, "thickness", v, &value, &error));
        ASSERT_ABOUT(value, thickness_at(place), 1e-9);
        ck_assert((model->pin_of[v] >= 0) == (place.y < 1e-9 - HEIGHT));
    }
    for (size_t t = 0; t < (size_t)model->tet_count; t++) {
        ASSERT_OK(tulle_get(world, solid, "material.young", t, &value, &error));
        ck_assert_double_eq(value, young_at(rest_middle(model, t)));
    }
    const struct model_constraint *springs = &world->contents.constraints.list[0].model;
    ck_assert_int_eq(springs->attachment_count, TETS);
    for (int i = 0; i < TETS; i++) {
        struct material_point point = target_of(&springs->attachments[i]);
        ck_assert(!point.is_lost);
        ASSERT_NEAR(tl_point_position(&point, model->mesh.positions), places[i], 1e-6);
    }
}

static tulle_snapshot *saved_and_read(const tulle_world *world, tulle_object solid)
{
    tulle_snapshot *taken = NULL, *read = NULL;
    size_t size = 0;
    ASSERT_OK(tulle_snapshot_take(world, solid, &taken, &error));
    const void *bytes = tulle_snapshot_bytes(taken, &size);
    ASSERT_OK(tulle_snapshot_from_bytes(bytes, size, &read, &error));
    tulle_snapshot_destroy(taken);
    return read;
}

START_TEST(pins_paint_and_springs_follow_a_curved_stroke_and_its_saved_snapshots)
{
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, 0);
    tulle_object solid = add_pinned_block(world);
    v3 places[TETS];
    paint(world, solid);
    add_springs(world, solid, places);
    tulle_snapshot *history[] = {saved_and_read(world, solid), NULL};
    struct stroke_path path =
        make_arc((v3){-2.6 * CELL, 0, 0}, 3 * CELL, -0.7, 1.4 / (2 * M_PI), 9);
    cut_along(world, &path, HEIGHT + CELL, CELL / FRAME_SECONDS);
    ck_assert_int_eq(wounds_of(world, solid).pieces, 2);
    assert_all_follow(world, solid, places);
    history[1] = saved_and_read(world, solid);
    for (size_t i = 0; i < COUNT_OF(history); i++) {
        ASSERT_OK(tulle_snapshot_restore(world, solid, history[i], &error));
        ck_assert_int_eq(wounds_of(world, solid).pieces, 1 + (int)i);
        assert_all_follow(world, solid, places);
        tulle_snapshot_destroy(history[i]);
    }
    tulle_world_destroy(world);
}
END_TEST

/* A level wire passes through the element that the jaws hold, just under them. */
START_TEST(a_grasp_lifts_the_slice_that_a_blade_frees_under_it)
{
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, 0);
    tulle_object solid = add_pinned_block(world);
    set_number(world, solid, "damping", 30);
    size_t top = vertex_near(world, solid, (v3){0, 0, 0}),
           middle = vertex_near(world, solid, (v3){0, -CELL, 0});
    tulle_grasp grasp;
    tulle_grasp_def jaws = tulle_default_grasp_def();
    jaws.body = solid;
    jaws.radius = 0.003;
    v3_put(jaws.point, 0, (v3){0.001, -0.004, 0.002});
    ASSERT_OK(tulle_add_grasp(world, &jaws, &grasp, &error));
    tulle_blade blade;
    tulle_blade_def wire = tulle_default_blade_def();
    wire.point_count = 2;
    wire.edge = (double[]){-3 * CELL, -0.55 * CELL, -2 * CELL, -3 * CELL, -0.55 * CELL, 2 * CELL};
    ASSERT_OK(tulle_add_blade(world, &wire, &blade, &error));
    for (int frame = 1; frame <= 6; frame++) {
        ASSERT_OK(tulle_move_blade(world, blade, (double[]){frame * CELL, 0, 0}, NULL, &error));
        step_frames(world, 1);
    }
    for (int frame = 1; frame <= 5; frame++) {
        jaws.point[1] += 0.004;
        ASSERT_OK(tulle_move_grasp(world, grasp, jaws.point, NULL, &error));
        step_frames(world, 1);
    }
    step_frames(world, 10);
    ASSERT_NEAR(position_of(world, solid, top), (v3){0, 0.02, 0}, 0.001);
    ASSERT_NEAR(position_of(world, solid, middle), (v3){0, -CELL, 0}, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

Suite *following_blades_suite(void)
{
    Suite *suite = suite_create("following_blades");
    TCase *tests = add_case(suite, "following_blades", NULL);
    tcase_add_test(tests, pins_paint_and_springs_follow_a_curved_stroke_and_its_saved_snapshots);
    tcase_add_test(tests, a_grasp_lifts_the_slice_that_a_blade_frees_under_it);
    return suite;
}
