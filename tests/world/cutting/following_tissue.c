/* Material points and constraints through cuts and snapshots. */
#include "mesh/tets/boundary.h"
#include "tests/solver/constraints/constraint_support.h"
#include "world/constraints/attachments.h"

static tulle_error error;

static const struct model_constraint *first_constraint(const tulle_world *world)
{
    return &world->contents.constraints.list[0].model;
}

static const struct model_object *model_of(const tulle_world *world, tulle_object body)
{
    struct object *found = NULL;
    ASSERT_OK(tl_find_body(world, body, &found, &error));
    return &found->model;
}

static bool is_in_one_tet(const struct model_object *solid, const struct material_point *point)
{
    for (size_t tet = 0; tet < (size_t)solid->tet_count; tet++) {
        double sum = 0;
        for (size_t i = 0; i < 16; i++)
            sum +=
                solid->tets[4 * tet + i / 4] == point->corners[i % 4] ? point->weights[i % 4] : 0;
        if (sum > 1 - 1e-9)
            return true;
    }
    return false;
}

enum { POINTS = 40 };

static void assert_points_stay(const tulle_world *world, tulle_object solid, const v3 *places)
{
    const struct model_object *model = model_of(world, solid);
    ck_assert_int_eq(first_constraint(world)->attachment_count, POINTS);
    for (int i = 0; i < POINTS; i++) {
        struct material_point point = target_of(&first_constraint(world)->attachments[i]);
        ck_assert(!point.is_lost && is_in_one_tet(model, &point));
        ASSERT_NEAR(tl_point_position(&point, model->mesh.positions), places[i], 1e-6);
    }
}

START_TEST(random_points_keep_their_place_through_random_cuts_and_snapshots)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick), patch = add_patch(world, (v3){1, 0, 0});
    uint32_t seed = 1 + (uint32_t)_i, tets[POINTS], vertices[POINTS] = {0};
    double weights[4 * POINTS];
    v3 places[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        tets[i] = (uint32_t)draw(&seed, 0, 48);
        double *own = weights + 4 * i, left = 1;
        /* Some lie on a face or on an edge. */
        for (size_t k = 0; k < 4; k++)
            left -= own[k] = k == 3 ? left : k < i % 3 ? 0 : draw(&seed, 0, left);
    }
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){patch, vertices, POINTS};
    def.other = solid;
    def.tets = tets;
    def.barycentric = weights;
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
    for (size_t i = 0; i < 4 * (size_t)POINTS; i++) {
        v3 corner =
            v3_at(brick.positions, model_of(world, solid)->tets[4 * (size_t)tets[i / 4] + i % 4]);
        places[i / 4] = v3_add(i % 4 ? places[i / 4] : (v3){0, 0, 0}, v3_scale(corner, weights[i]));
    }
    tulle_snapshot *history[5];
    for (size_t cut = 0; cut < COUNT_OF(history); cut++) {
        ASSERT_OK(tulle_snapshot_take(world, solid, &history[cut], &error));
        v3 centre = v3_add((v3){0.1, 0.1, 0.1}, draw_vector(&seed, 0.05));
        cut_with(world, solid, TULLE_CUT_SPLIT, centre, draw_vector(&seed, 1), 0.15);
        assert_points_stay(world, solid, places);
    }
    for (size_t i = 0; i < COUNT_OF(history); i++) {
        tulle_snapshot *snapshot = history[3 * i % COUNT_OF(history)];
        ASSERT_OK(tulle_snapshot_restore(world, solid, snapshot, &error));
        assert_points_stay(world, solid, places);
        tulle_snapshot_destroy(snapshot);
    }
    tulle_world_destroy(world);
}
END_TEST

static double momentum_along_y(tulle_world *world, tulle_object solid, double least_x)
{
    const struct model_object *model = model_of(world, solid);
    double sum = 0;
    for (size_t i = 0; i < 4 * (size_t)model->tet_count; i++) {
        const uint32_t *tet = model->tets + i / 4 * 4;
        v3 sides[3];
        for (size_t k = 0; k < 3; k++)
            sides[k] = v3_sub(v3_at(model->mesh.positions, tet[k + 1]),
                              v3_at(model->mesh.positions, tet[0]));
        if (tet_middle(world, solid, i / 4).x > least_x)
            sum += 1000 * v3_dot(sides[0], v3_cross(sides[1], sides[2])) / 24 *
                   velocity_of(world, solid, model->tets[i]).y;
    }
    return sum;
}

/* The spring ends at x = 0.16, and its tetrahedron is cut at x = 0.1. Row 1 is by projection. */
START_TEST(a_spring_into_a_tetrahedron_gives_its_whole_impulse_to_the_piece_with_its_point)
{
    tulle_world *world = make_weightless_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.method", ROW == 1);
    struct brick brick = make_brick(1);
    tulle_object solid = add_brick(world, &brick);
    set_number(world, solid, "self_collide", 0);
    uint32_t corners[4], tet = 0;
    for (int high = 0; high != 2; tet += high != 2) {
        ASSERT_OK(tulle_get_tets(world, solid, tet, 1, corners, NULL, &error));
        high = (int)(corners[0] % 2 + corners[1] % 2 + corners[2] % 2 + corners[3] % 2);
    }
    double weights[4];
    v3 point = {0, 0, 0};
    for (size_t k = 0; k < 4; k++) {
        weights[k] = corners[k] % 2 ? 0.4 : 0.1;
        point = v3_add(point, v3_scale(v3_at(brick.positions, corners[k]), weights[k]));
    }
    tulle_object patch = add_patch(world, v3_add(point, (v3){0, 1, 0}));
    pin_vertices(world, patch, 0, 3, 1);
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){patch, (uint32_t[]){0}, 1};
    def.other = solid;
    def.tets = &tet;
    def.barycentric = weights;
    def.length = 0;
    def.stiffness = 2;
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.1, 0.1, 0.1}, (v3){1, 0, 0}, 1);
    step_frames(world, 1);
    ASSERT_ABOUT(momentum_along_y(world, solid, 0.1), 2 * FRAME_SECONDS, 0.02);
    ASSERT_BELOW(v3_length(velocity_of(world, solid, 0)), 1e-6);
    tulle_world_destroy(world);
}
END_TEST

static double total_stiffness(const tulle_world *world)
{
    double sum = 0;
    for (int i = 0; i < first_constraint(world)->attachment_count; i++)
        sum += first_constraint(world)->attachments[i].stiffness;
    return sum;
}

/* Each corner of a patch has the same mass, so all of it sags by that weight over the stiffness. */
START_TEST(soft_pins_sag_as_far_on_both_sides_of_a_cut_and_after_its_undoing)
{
    tulle_world *world = make_world(_i);
    tulle_object patch = add_patch(world, (v3){0, 0, 0});
    tulle_part all = all_of(patch);
    tulle_snapshot *whole;
    ASSERT_OK(tulle_snapshot_take(world, patch, &whole, &error));
    ASSERT_OK(tulle_pin_softly(world, &all, NULL, 50, 1.4, NULL, &error));
    cut_with(world, patch, TULLE_CUT_SPLIT, (v3){0.04, 0, 0}, (v3){1, 0, 0}, 1);
    ck_assert_uint_gt(count_vertices(world, patch), 3);
    for (int round = 0; round < 2; round++) {
        step_frames(world, 15);
        ASSERT_ABOUT(total_stiffness(world), 150, 1e-9);
        for (size_t vertex = 0; vertex < count_vertices(world, patch); vertex++)
            ASSERT_ABOUT(position_of(world, patch, vertex).y, -CORNER_MASS * GRAVITY / 50, 0.01);
        ASSERT_OK(tulle_snapshot_restore(world, patch, whole, &error));
    }
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_lock_carries_the_vertices_that_a_cut_makes_among_its_own)
{
    tulle_world *world = make_world(_i);
    tulle_object patch = add_patch(world, (v3){0.02, 0.3, 0.01});
    tulle_object collider = add_patch_collider(world, (v3){0, 0, 0});
    tulle_part all = all_of(patch);
    ASSERT_OK(tulle_lock(world, &all, collider, NULL, NULL, &error));
    cut_with(world, patch, TULLE_CUT_SPLIT, (v3){0.06, 0.3, 0}, (v3){1, 0, 0}, 1);
    struct snapshot start = take_snapshot(world, patch);
    ck_assert_uint_gt(start.vertex_count, 3);
    move_steadily(world, collider, (v3){0, 0, 0.6});
    step_frames(world, 2);
    for (size_t vertex = 0; vertex < start.vertex_count; vertex++)
        ASSERT_NEAR(position_of(world, patch, vertex),
                    v3_add(v3_at(start.positions, vertex), (v3){0, 0, 0.02}), ROUNDING);
    tulle_world_destroy(world);
}
END_TEST

/* The lips are in one place at rest, and only the point's corners tell which it is on. */
START_TEST(a_point_on_a_lip_stays_on_it_through_a_later_cut)
{
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    struct brick brick = make_brick(1);
    tulle_object solid = add_brick(world, &brick);
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.1, 0.1, 0.1}, (v3){1, 0, 0}, 1);
    const struct model_object *model = model_of(world, solid);
    uint32_t faces[64], vertices[64] = {0};
    bool faces_up_x[64];
    size_t count = 0;
    for (uint32_t face = 0; face < (uint32_t)model->mesh.triangle_count; face++) {
        v3 normal = face_normal(model->mesh.positions, model->mesh.triangles + 3 * (size_t)face);
        double x = v3_at(model->mesh.positions, model->mesh.triangles[3 * (size_t)face]).x;
        if (fabs(v3_unit(normal).x) > 0.99 && fabs(x - 0.1) < 0.01) {
            faces_up_x[count] = normal.x > 0;
            faces[count++] = face;
        }
    }
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){add_patch(world, (v3){0.1, 0.07, 0.12}), vertices, count};
    def.other = solid;
    def.triangles = faces;
    ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.1, 0.11, 0.1}, (v3){0, 1, 0}, 1);
    ck_assert_uint_gt(count, 3);
    model = model_of(world, solid);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = first_constraint(world)->attachments[i].corners;
        size_t tet = 0;
        while (model->tets[tet] != corners[0])
            tet++;
        ck_assert(faces_up_x[i] == (tet_middle(world, solid, tet / 4).x < 0.1));
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(springs_to_bad_tetrahedra_are_refused_by_their_cause)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct brick brick = make_brick(1);
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){add_patch(world, (v3){1, 0, 0}), (uint32_t[]){0}, 1};
    def.other = add_brick(world, &brick);
    def.tets = (uint32_t[]){6};
    ASSERT_FAILS(tulle_add_springs(world, &def, NULL, &error), TULLE_BAD_INPUT, "barycentric");
    def.barycentric = (double[]){0.5, 0.25, 0.25, 0.25};
    ASSERT_FAILS(tulle_add_springs(world, &def, NULL, &error), TULLE_BAD_INPUT, "tets");
    def.tets = (uint32_t[]){5};
    ASSERT_FAILS(tulle_add_springs(world, &def, NULL, &error), TULLE_BAD_INPUT, "sum to 1");
    def.other = def.part.object;
    ASSERT_FAILS(tulle_add_springs(world, &def, NULL, &error), TULLE_BAD_INPUT, "soft body");
    tulle_world_destroy(world);
}
END_TEST

Suite *following_tissue_suite(void)
{
    Suite *suite = suite_create("following_tissue");
    TCase *tests = add_case(suite, "following_tissue", NULL);
    tcase_add_loop_test(tests, random_points_keep_their_place_through_random_cuts_and_snapshots, 0,
                        4);
    ADD_FOR_ROWS(
        tests, a_spring_into_a_tetrahedron_gives_its_whole_impulse_to_the_piece_with_its_point, 2);
    ADD_ON_BACKENDS(tests, soft_pins_sag_as_far_on_both_sides_of_a_cut_and_after_its_undoing);
    ADD_ON_BACKENDS(tests, a_lock_carries_the_vertices_that_a_cut_makes_among_its_own);
    tcase_add_test(tests, a_point_on_a_lip_stays_on_it_through_a_later_cut);
    tcase_add_test(tests, springs_to_bad_tetrahedra_are_refused_by_their_cause);
    return suite;
}
