/* Seeded strokes of a wire, whose pieces and wounds are known from their paths. */
#include "tests/world/blades/stroke_support.h"

#include <stdlib.h>

enum figure { ARC, SCRATCH, LOOP, POLYGON, CROSS, RETRACED_LOOP, FIGURES };

static const int pieces_of[FIGURES] = {1, 1, 2, 2, 4, 2};

/* Returns the area of the wound, or its length in a cloth. */
static double draw_figure(tulle_world *world, enum figure figure, int layers, uint32_t *seed)
{
    v3 centre = draw_vector(seed, 0.4 * CELL);
    double radius = draw(seed, 2.2, 2.9) * CELL, angle = draw(seed, 0, 2 * M_PI);
    double speed = draw(seed, 0.5, 4) * CELL / FRAME_SECONDS, through = (layers + 1) * CELL;
    double depth = figure == SCRATCH && layers ? draw(seed, 0.4, 0.7) * CELL : through;
    double turns = figure < LOOP ? 0.6 : figure == POLYGON ? 1 : draw(seed, 1, 1.2);
    int count = figure == POLYGON ? (int)draw(seed, 4, 7) : 40;
    centre.y = 0;
    struct stroke_path path = make_arc(centre, radius, angle, turns, count);
    double length = path_length(&path) / fmax(turns, 1);
    if (figure == CROSS) {
        path = make_arc(centre, SLAB_WIDTH, angle + draw(seed, 0.7, 1.5), 0.5, 2);
        cut_along(world, &path, depth, speed);
        path = make_arc(centre, SLAB_WIDTH, angle, 0.5, 2);
    }
    if (figure == RETRACED_LOOP)
        cut_along(world, &path, layers * CELL / 2, speed);
    cut_along(world, &path, depth, speed);
    return length * (layers ? fmin(depth, layers * CELL) : 1);
}

static void check_figure(enum figure figure, int layers, uint32_t *seed)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object body = add_slab(world, layers, draw(seed, 0, 1) < 0.5 ? 0 : *seed);
    struct wounds before = wounds_of(world, body);
    double swept = draw_figure(world, figure, layers, seed);
    struct wounds after = wounds_of(world, body);
    ck_assert_msg(after.pieces == pieces_of[figure], "figure %d leaves %d pieces", figure,
                  after.pieces);
    ASSERT_ABOUT(after.measure, before.measure, 1e-9);
    ASSERT_ABOVE(after.least_height, CELL / 60);
    /* A wound may run on by part of an element at each end, and at each corner. */
    if (figure != CROSS)
        ASSERT_ABOUT((after.boundary - before.boundary) / 2, 1.2 * swept, 0.25);
    tulle_world_destroy(world);
}

static uint32_t seed_of(int number)
{
    return 2654435761U * (uint32_t)(number + 1);
}

START_TEST(random_strokes_leave_closed_surfaces_the_same_mass_and_the_expected_pieces)
{
    uint32_t seed = seed_of(_i);
    enum figure figure = (enum figure)(_i % FIGURES);
    check_figure(figure, 1 + _i / FIGURES % 2, &seed);
    for (int i = 0; i < 3; i++)
        check_figure(figure, 0, &seed);
}
END_TEST

/* Half a ring turns about its diameter, so the swept surface is curved both ways. */
START_TEST(a_curved_edge_scoops_out_one_lump)
{
    enum { POINTS = 13, LAYERS = 3 };
    tulle_error error;
    uint32_t seed = seed_of(_i);
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object body = add_slab(world, LAYERS, seed);
    double radius = draw(&seed, 1.6, 2.2) * CELL, edge[3 * POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        double angle = M_PI * (double)i / (POINTS - 1);
        v3_put(edge, i, (v3){radius * cos(angle), radius * sin(angle), 0});
    }
    int frames = (int)draw(&seed, 1, 6);
    tulle_key keys[2] = {{.rotate = {70, draw(&seed, 0, 360), 0}}};
    v3_put(keys[0].translate, 0, (v3){draw(&seed, 0, CELL), CELL / 100, draw(&seed, 0, CELL)});
    keys[1] = keys[0];
    keys[1].time = frames * FRAME_SECONDS;
    keys[1].rotate[0] = 290;
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = POINTS;
    def.edge = edge;
    def.motion = (tulle_motion){.keys = keys, .key_count = 2};
    tulle_blade blade;
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    step_frames(world, frames);
    struct wounds after = wounds_of(world, body);
    ck_assert_int_eq(after.pieces, 2);
    ASSERT_ABOUT(after.smallest, 2 * M_PI / 3 * pow(radius, 3), 0.3);
    tulle_world_destroy(world);
}
END_TEST

/* A quarter of a ring leads round a bend. Near its lowest point it slides along itself. */
START_TEST(a_curved_edge_cuts_its_own_depth)
{
    enum { POINTS = 13, FRAMES = 10 };
    tulle_error error;
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object body = add_slab(world, 2, 0);
    size_t whole = count_vertices(world, body);
    double radius = 1.5 * CELL, edge[3 * POINTS], depths = 0, count = 0;
    for (size_t i = 0; i < POINTS; i++) {
        double angle = M_PI / 2 * (double)i / (POINTS - 1);
        v3_put(edge, i,
               (v3){radius * cos(angle), CELL / 4 - (radius + CELL / 4) * sin(angle), 2.8 * CELL});
    }
    const tulle_key keys[] = {{.time = 0}, {.time = FRAMES * FRAME_SECONDS, .rotate = {0, 200, 0}}};
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = POINTS;
    def.edge = edge;
    def.motion = (tulle_motion){.keys = keys, .key_count = 2};
    tulle_blade blade;
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    step_frames(world, FRAMES);
    /* The vertices under the middle layer are mostly those of the wound's bottom. */
    for (size_t v = whole; v < count_vertices(world, body); v++) {
        double depth = -position_of(world, body, v).y;
        if (depth > 1.3 * CELL && depth < 1.99 * CELL) {
            depths += depth;
            count++;
        }
    }
    ASSERT_ABOVE(count, 20);
    ASSERT_ABOUT(depths / count, radius, 0.04);
    tulle_world_destroy(world);
}
END_TEST

/* Slow strokes, which stop at any point between two passes. */
START_TEST(a_stroke_that_stops_at_an_older_wound_joins_it)
{
    uint32_t seed = seed_of(_i);
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_slab(world, 0, seed);
    v3 centre = {draw(&seed, 0, CELL), 0, draw(&seed, 0, CELL)};
    double angle = draw(&seed, 0, 2 * M_PI);
    struct stroke_path path = make_arc(centre, SLAB_WIDTH, angle, 0.5, 2);
    cut_along(world, &path, CELL, 3 * CELL / FRAME_SECONDS);
    path = make_arc(centre, SLAB_WIDTH, angle + draw(&seed, 1, 2), 0.5, 2);
    path.points[1] = centre;
    cut_along(world, &path, CELL, draw(&seed, 0.1, 0.3) * CELL / FRAME_SECONDS);
    ck_assert_int_eq(wounds_of(world, cloth).pieces, 3);
    tulle_world_destroy(world);
}
END_TEST

static struct specimen cut_on(int backend, int lanes, int layers, enum figure figure)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    tulle_world *world = NULL;
    def.device = backend == ON_REFERENCE ? TULLE_DEVICE_REFERENCE : TULLE_DEVICE_AUTO;
    def.lanes = lanes;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    uint32_t seed = 5;
    tulle_object body = add_slab(world, layers, seed);
    draw_figure(world, figure, layers, &seed);
    struct specimen made = specimen_of(world, body);
    tulle_world_destroy(world);
    return made;
}

START_TEST(each_back_end_makes_the_same_topology)
{
    static const enum figure figures[] = {POLYGON, SCRATCH};
    struct specimen one = cut_on(ON_REFERENCE, 0, _i, figures[_i]),
                    other = cut_on(ON_OPENCL, 0, _i, figures[_i]);
    ck_assert_int_gt(one.vertex_count, (_i + 1) * (SLAB_CELLS + 1) * (SLAB_CELLS + 1) + 10);
    ck_assert_int_eq(one.vertex_count, other.vertex_count);
    ck_assert_int_eq(one.element_count, other.element_count);
    ck_assert_mem_eq(one.elements, other.elements,
                     (size_t)one.element_count * one.corners * sizeof *one.elements);
    tl_pool_free(&one.pool);
    tl_pool_free(&other.pool);
}
END_TEST

/* TULLE_STROKES=FIRST-END runs other strokes. */
Suite *random_strokes_suite(void)
{
    char *range = getenv("TULLE_STROKES");
    int first = range ? (int)strtol(range, &range, 10) : 0;
    int end = range ? (int)labs(strtol(range, NULL, 10)) : FIGURES;
    Suite *suite = suite_create("random_strokes");
    TCase *tcase = add_case(suite, "reference", NULL);
    tcase_add_loop_test(tcase,
                        random_strokes_leave_closed_surfaces_the_same_mass_and_the_expected_pieces,
                        first, end);
    /* Polygons: one has corners near the border, and one a wound snapped to the end of another. */
    static const int corners[] = {159, 207};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        tcase_add_loop_test(
            tcase, random_strokes_leave_closed_surfaces_the_same_mass_and_the_expected_pieces,
            corners[i], corners[i] + 1);
    tcase_add_test(tcase, a_curved_edge_cuts_its_own_depth);
    tcase_add_loop_test(tcase, a_stroke_that_stops_at_an_older_wound_joins_it, first, end);
    tcase_add_loop_test(add_case(suite, "scoops", "slow"), a_curved_edge_scoops_out_one_lump, first,
                        (first + end) / 2);
    tcase_add_loop_test(add_case(suite, "both", "slow"), each_back_end_makes_the_same_topology, 0,
                        2);
    return suite;
}
