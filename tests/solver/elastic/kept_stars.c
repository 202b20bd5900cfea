/* The stars that are kept from one layout to the next, against stars that are all made anew. */
#include "solver/elastic/elastic.h"
#include "tests/world/blades/stroke_support.h"
#include "world/world.h"

static tulle_error error;

/* The same two blocks in two worlds, of which the second keeps no star. */
struct twins {
    tulle_world *worlds[2];
    tulle_object blocks[2][2];
};

static struct elastic *elastic_in(const struct twins *twins, int which)
{
    struct object *found = NULL;
    struct placement at;
    ASSERT_OK(tl_find_body(twins->worlds[which], twins->blocks[which][1], &found, &error));
    ASSERT_OK(tl_world_find(twins->worlds[which], found, &at, &error));
    return elastic_of(at.solver);
}

/* A spring puts both blocks in one island. */
static void add_blocks(tulle_world *world, tulle_object *blocks)
{
    blocks[0] = add_block(
        world, (struct block){{0, 0, 9 * CELL}, {CELL, CELL, CELL}, {2, 2, 2}, 0, HELD_BASE});
    blocks[1] = add_block(
        world,
        (struct block){{0, 0, 0}, {12 * CELL, 2 * CELL, 6 * CELL}, {12, 2, 6}, 0, HELD_BASE});
    uint32_t vertex = (uint32_t)vertex_near(world, blocks[0], (v3){0, 0, 9 * CELL}), tet = 0;
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){blocks[0], &vertex, 1};
    def.other = blocks[1];
    def.tets = &tet;
    def.barycentric = (double[]){0.25, 0.25, 0.25, 0.25};
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
}

static void step_both(const struct twins *twins)
{
    tl_stars_free(&elastic_in(twins, 1)->stars);
    elastic_in(twins, 1)->stars_are_stale = true;
    for (int which = 0; which < 2; which++)
        step_frames(twins->worlds[which], 1);
    for (int b = 0; b < 2; b++) {
        size_t vertices = 0, triangles = 0;
        ASSERT_OK(
            tulle_count(twins->worlds[0], twins->blocks[0][b], &vertices, &triangles, &error));
        for (size_t v = 0; v < vertices; v++)
            ck_assert(v3_distance(position_of(twins->worlds[0], twins->blocks[0][b], v),
                                  position_of(twins->worlds[1], twins->blocks[1][b], v)) == 0);
    }
}

static struct twins make_twins(int backend)
{
    struct twins twins;
    for (int which = 0; which < 2; which++) {
        twins.worlds[which] = make_tool_world(backend, BY_IMPLICIT_STEPS, 9.81);
        add_blocks(twins.worlds[which], twins.blocks[which]);
    }
    step_both(&twins);
    return twins;
}

START_TEST(a_stroke_replaces_few_stars_and_gives_the_same_bytes)
{
    struct twins twins = make_twins(BACKEND);
    struct stroke_path path = {2, {{-7 * CELL, 0, 0.3 * CELL}, {5 * CELL, 0, -0.4 * CELL}}};
    for (int which = 0; which < 2; which++)
        add_wire(twins.worlds[which], &path, 1.3 * CELL, CELL / FRAME_SECONDS);
    int updates = 0, fresh_starts = 0;
    for (int frame = 0; frame < 10; frame++) {
        int before = elastic_in(&twins, 0)->stars.star_count;
        step_both(&twins);
        const struct elastic *elastic = elastic_in(&twins, 0);
        int added = elastic->stars.star_count - before;
        updates += added > 0 && elastic->stars.star_count > elastic->star_count;
        fresh_starts += added < 0;
        ck_assert_int_lt(added, elastic->star_count / 4);
    }
    ck_assert_int_ge(updates, 4);
    ck_assert_int_ge(fresh_starts, 1);
    for (int which = 0; which < 2; which++)
        tulle_world_destroy(twins.worlds[which]);
}
END_TEST

START_TEST(stars_follow_materials_and_a_return_to_an_uncut_mesh)
{
    static const struct {
        const char *name;
        double value;
    } edits[] = {{"material.young", 3e3}, {"material.poisson", 0.1}, {"model", 1}, {"model", 0}};
    struct twins twins = make_twins(ON_REFERENCE);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        for (int which = 0; which < 2; which++)
            set_number(twins.worlds[which], twins.blocks[which][0], edits[i].name, edits[i].value);
        step_both(&twins);
    }
    struct stroke_path path = {2, {{-7 * CELL, 0, 0.3 * CELL}, {-5.4 * CELL, 0, 0.3 * CELL}}};
    for (int which = 0; which < 2; which++) {
        tulle_world *world = twins.worlds[which];
        tulle_snapshot *whole = NULL;
        ASSERT_OK(tulle_set(world, twins.blocks[which][0], "rest_scale", (double[]){1, 0.9, 1}, 3,
                            &error));
        ASSERT_OK(tulle_snapshot_take(world, twins.blocks[which][1], &whole, &error));
        cut_along(world, &path, 0.6 * CELL, CELL / FRAME_SECONDS);
        step_frames(world, 1);
        ASSERT_OK(tulle_snapshot_restore(world, twins.blocks[which][1], whole, &error));
        tulle_snapshot_destroy(whole);
    }
    step_both(&twins);
    for (int which = 0; which < 2; which++)
        tulle_world_destroy(twins.worlds[which]);
}
END_TEST

Suite *kept_stars_suite(void)
{
    Suite *suite = suite_create("kept_stars");
    TCase *tests = add_case(suite, "kept_stars", NULL);
    ADD_ON_BACKENDS(tests, a_stroke_replaces_few_stars_and_gives_the_same_bytes);
    tcase_add_test(tests, stars_follow_materials_and_a_return_to_an_uncut_mesh);
    return suite;
}
