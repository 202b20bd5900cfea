/* Contact with triangles that are far larger than the cloth's, in float32 above all. */
#include "tests/solver/collision/contact_support.h"

/* A ground of two triangles whose plane holds the origin, and rises by `slope` along x. The slopes
 * are such that float32 holds its corners exactly. The cloth lands `aside` m from its diagonal. */
static const struct {
    double side, slope, aside, speed;
} grounds[] = {
    {2, 0, 0.5, 10},
    {16384, 0, 1000, 1},
    {16384, 0.25, 1000, 10},
    {16384, 0.25, 0, 3},
};

START_TEST(cloth_rests_its_gap_above_a_ground_of_two_triangles)
{
    const double thickness = 0.002, slope = grounds[ROW].slope;
    tulle_world *world = make_world(BACKEND);
    struct sheet ground = make_square(2, grounds[ROW].side, (v3){grounds[ROW].aside, 0, 0});
    for (size_t i = 0; i < ground.vertex_count; i++)
        ground.positions[3 * i + 1] = slope * ground.positions[3 * i];
    set_number(world, add_sheet_collider(world, &ground, "ground"), "friction", 1);
    struct sheet sheet =
        make_grid((struct grid){5, 5, {-0.02, 0.012, -0.02}, {0.04, 0.015, 0}, {0, 0, 0.04}, 3});
    tulle_object cloth = add_sheet(world, &sheet, "cloth");
    set_number(world, cloth, "thickness", thickness);
    set_number(world, cloth, "friction", 1);
    set_velocity(world, cloth, (v3){0, -grounds[ROW].speed, 0});
    v3 normal = v3_unit((v3){-slope, 1, 0});
    double lowest = 0;
    for (int frame = 0; frame < 20; frame++) {
        step_frames(world, 1);
        ck_assert_uint_eq(tulle_world_last_step(world)->crossings, 0);
        lowest = INFINITY;
        for (size_t i = 0; i < sheet.vertex_count; i++)
            lowest = fmin(lowest, v3_dot(normal, position_of(world, cloth, i)));
        ASSERT_ABOVE(lowest, 0);
    }
    ASSERT_ABOUT(lowest, thickness / 2, 0.05);
    tulle_world_destroy(world);
}
END_TEST

/* An upright cloth stands through a tilted ground, beside its diagonal or across it. */
START_TEST(intersections_with_a_large_ground_are_counted_exactly)
{
    struct rig rig;
    open_rig(&rig, BACKEND);
    struct sheet ground = make_square(2, 16384, (v3){ROW ? 1000 : 0, 0, 0});
    for (size_t i = 0; i < ground.vertex_count; i++)
        ground.positions[3 * i + 1] = 0.25 * ground.positions[3 * i];
    set_number(rig.world, rig_collider(&rig, ground), "crossover_push", 0);
    struct grid grid = {6, 6, {-0.0047, -0.0052, 0.0003}, {0.01, 0, 0}, {0, 0.01, 0}, 5};
    tulle_object cloth = rig_cloth(&rig, make_grid(grid));
    pin_vertices(rig.world, cloth, 0, 36, 1);
    step_frames(rig.world, 1);
    /* The exact count has each inner edge twice, and the cloth's border passes through twice. */
    int exact = crossings_now(&rig);
    ck_assert_int_gt(exact, 10);
    ck_assert_int_eq(2 * (int)tulle_world_last_step(rig.world)->crossings, exact + 2);
    tulle_world_destroy(rig.world);
}
END_TEST

Suite *large_triangles_suite(void)
{
    Suite *suite = suite_create("large_triangles");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, cloth_rests_its_gap_above_a_ground_of_two_triangles, COUNT_OF(grounds));
    ADD_FOR_ROWS(quick, intersections_with_a_large_ground_are_counted_exactly, 2);
    return suite;
}
