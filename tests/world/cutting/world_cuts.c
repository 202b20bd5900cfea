#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"
#include "world/world.h"

static tulle_error error;

START_TEST(a_split_keeps_the_volume_and_flags_only_its_own_faces)
{
    tulle_world *world = make_weightless_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    uint64_t revision = revision_of(world, solid);
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){1, 0, 0}, (v3){1, 0, 0}, 1);
    ck_assert_uint_eq(revision_of(world, solid), revision);
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0.15, 0, 0}, (v3){3, 0, 0}, 1);
    cut_with(world, solid, TULLE_CUT_SPLIT, (v3){0, 0.1, 0}, (v3){0, 1, 0}, 1);
    ck_assert_uint_ne(revision_of(world, solid), revision);
    const tulle_surface *surface = surface_of(world, solid, 0);
    ck_assert_double_eq_tol(enclosed_volume(surface), BRICK_VOLUME, 1e-7);
    ck_assert_double_eq_tol(area_of_kind(surface, TULLE_FACE_OUTER), 0.24, ROUNDING);
    ck_assert_double_eq_tol(area_of_kind(surface, TULLE_FACE_CUT), 0.16, ROUNDING);
    tulle_world_destroy(world);
}
END_TEST

/* The centre is millions of cells away. The rim stops short of the brick, and then passes it. */
START_TEST(a_far_disc_cuts_in_its_plane_and_within_its_rim)
{
    tulle_world *world = make_weightless_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    uint64_t revision = revision_of(world, solid);
    double far = 9e5;
    v3 middle = {0.14, 0.1, 0.1}, normal = v3_unit((v3){1, 0.1, 0.05});
    v3 centre = v3_add(middle, v3_scale(v3_unit(v3_cross(normal, (v3){0, 1, 2})), far));
    cut_with(world, solid, TULLE_CUT_SPLIT, centre, normal, far - BRICK_SIZE);
    ck_assert_uint_eq(revision_of(world, solid), revision);
    cut_with(world, solid, TULLE_CUT_SPLIT, centre, normal, far + BRICK_SIZE);
    ASSERT_ABOUT(area_of_kind(surface_of(world, solid, 0), TULLE_FACE_CUT),
                 2 * BRICK_SIZE * BRICK_SIZE / normal.x, 0.02);
    for (size_t v = 27; v < count_vertices(world, solid); v++)
        ck_assert_double_eq_tol(v3_dot(v3_sub(position_of(world, solid, v), middle), normal), 0,
                                BRICK_SIZE / 100);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(keyed_lists_and_regions_follow_a_split)
{
    tulle_world *world = make_weightless_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    double friction[2 * 27], density[2 * 48];
    for (size_t i = 0; i < COUNT_OF(friction); i++)
        friction[i] = v3_at(brick.positions, i % 27).x + (i < 27 ? 0 : 2);
    for (size_t i = 0; i < COUNT_OF(density); i++)
        density[i] = brick.regions[i % 48] + (i < 48 ? 900 : 1100);
    const double times[] = {-1, 1};
    ASSERT_OK(tulle_set_keys(world, solid, "friction", times, 2, friction, 27, &error));
    ASSERT_OK(tulle_set_keys(world, solid, "material.density", times, 2, density, 48, &error));
    cut_aslant(world, solid);
    ck_assert_uint_gt(count_tets(world, solid), 48);
    for (size_t vertex = 0; vertex < count_vertices(world, solid); vertex++)
        ck_assert_double_eq_tol(number_of(world, solid, "friction", vertex),
                                1 + position_of(world, solid, vertex).x, ROUNDING);
    for (size_t tet = 0; tet < count_tets(world, solid); tet++) {
        int32_t region = 0;
        ASSERT_OK(tulle_get_tets(world, solid, tet, 1, NULL, &region, &error));
        ck_assert_int_eq(region, tet_middle(world, solid, tet).y > 0.1 ? 7 : -2);
        ck_assert_double_eq(number_of(world, solid, "material.density", tet), 1000 + region);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_vertex_between_two_pinned_ones_is_pinned)
{
    tulle_world *world = make_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    pin_top(world, solid, &brick);
    cut_aslant(world, solid);
    struct snapshot before = take_snapshot(world, solid);
    step_frames(world, 2);
    for (size_t vertex = 27; vertex < before.vertex_count; vertex++) {
        v3 start = v3_at(before.positions, vertex);
        double moved = v3_distance(position_of(world, solid, vertex), start);
        ck_assert_int_eq(moved<ROUNDING, start.y> BRICK_SIZE - ROUNDING);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_vertex_between_two_excluded_ones_is_excluded)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct brick brick = make_brick(1);
    tulle_object solid = add_brick(world, &brick);
    tulle_part bottom = {solid, (uint32_t[]){0, 1, 4, 5}, 4};
    ASSERT_OK(tulle_exclude(world, &bottom, &(tulle_part){add_floor(world, -1), NULL, 0}, &error));
    cut_aslant(world, solid);
    int low = 0;
    for (size_t vertex = 0; vertex < count_vertices(world, solid); vertex++)
        low += position_of(world, solid, vertex).y < ROUNDING;
    const struct model_exclusion *exclusion = world->contents.exclusions.list;
    ck_assert_int_gt(low, 4);
    ck_assert_int_eq(exclusion->counts[0], low);
    for (int i = 0; i < low; i++)
        ck_assert_double_lt(position_of(world, solid, exclusion->vertices[0][i]).y, ROUNDING);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(bodies_may_lose_all_their_elements)
{
    tulle_world *world = make_world(_i);
    struct brick brick = make_brick(1);
    struct sheet sheet = make_sheet(2, 0.2, (v3){0, 1, 0});
    tulle_object solid = add_brick(world, &brick), cloth = add_sheet(world, &sheet, "square");
    ASSERT_OK(tulle_set(world, solid, "material.tear", (double[]){1, 2, 3, 4, 5, 6}, 6, &error));
    ASSERT_OK(tulle_tie(world, solid, 0, cloth, 0, 2, &error));
    pin_vertex(world, solid, 0, NULL);
    for (int twice = 0; twice < 2; twice++) {
        cut_with(world, solid, TULLE_CUT_REMOVE, (v3){0.1, 0.1, 0.1}, (v3){1, 0, 0}, 5);
        step_frames(world, 1);
        cut_with(world, cloth, TULLE_CUT_REMOVE, (v3){0.1, 0.1, 0.1}, (v3){1, 0, 0}, 5);
        step_frames(world, 1);
    }
    ck_assert_uint_eq(count_tets(world, solid), 0);
    ck_assert_uint_eq(surface_of(world, solid, 0)->vertex_count, 0);
    ck_assert_uint_eq(surface_of(world, cloth, 0)->triangle_count, 0);
    tulle_snapshot *empty = NULL;
    ASSERT_OK(tulle_snapshot_take(world, cloth, &empty, &error));
    ASSERT_OK(tulle_snapshot_restore(world, cloth, empty, &error));
    tulle_snapshot_destroy(empty);
    step_frames(world, 1);
    ASSERT_NEAR(position_of(world, solid, 7), (v3){0.2, 0.2, 0.2}, ROUNDING);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(tetrahedra_with_too_few_neighbours_go_after_a_cut)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    set_number(world, solid, "min_neighbors", 3);
    step_frames(world, 1);
    ck_assert_uint_eq(count_tets(world, solid), 48);
    cut_with(world, solid, TULLE_CUT_REMOVE, (v3){0.15, 0.1, 0.1}, (v3){1, 0, 0}, 1);
    /* A slab of 1 × 2 × 2 cells is left. Along each of the box's six edges that miss its diagonal,
     * one tetrahedron a cell has two boundary sides. Two of those edges, of two cells each, border
     * the cut. */
    size_t left = count_tets(world, solid);
    ck_assert_uint_eq(left, 24 - 4);
    ck_assert_double_eq_tol(enclosed_volume(surface_of(world, solid, 0)),
                            BRICK_VOLUME * (double)left / 48, 1e-6);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_cut_cloth_keeps_its_area_uvs_and_painted_values)
{
    tulle_world *world = make_weightless_world(_i);
    struct sheet sheet = make_sheet(3, 0.2, (v3){0, 0, 0});
    double uvs[6 * 8], shear[8];
    for (size_t corner = 0; corner < 24; corner++) {
        v3 place = v3_at(sheet.positions, sheet.triangles[corner]);
        uvs[2 * corner] = place.x;
        uvs[2 * corner + 1] = place.z;
        shear[corner / 3] = corner < 12 ? 1e-6 : 2e-6;
    }
    tulle_object_def def = sheet_def(&sheet, "square");
    def.uvs = uvs;
    tulle_object cloth;
    ASSERT_OK(tulle_add_cloth(world, &def, &cloth, &error));
    ASSERT_OK(tulle_set(world, cloth, "material.shear", shear, 8, &error));
    cut_aslant(world, cloth);
    const tulle_surface *surface = surface_of(world, cloth, 0);
    ck_assert_uint_gt(surface->triangle_count, 8);
    ck_assert_double_eq_tol(area_of_kind(surface, TULLE_FACE_OUTER), 0.04, ROUNDING);
    for (size_t corner = 0; corner < 3 * surface->triangle_count; corner++) {
        v3 place = corner_place(surface, corner);
        ASSERT_NEAR((v3){surface->uvs[2 * corner], 0, surface->uvs[2 * corner + 1]}, place,
                    ROUNDING);
        if (fabs(place.z - 0.1) > ROUNDING)
            ck_assert_double_eq(number_of(world, cloth, "material.shear", corner / 3),
                                place.z < 0.1 ? 1e-6 : 2e-6);
    }
    tulle_world_destroy(world);
}
END_TEST

/* Here and below, row 1 is by projection. */
START_TEST(a_solid_tears_only_past_its_limit)
{
    tulle_world *world = make_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.method", ROW == 1);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    pin_top(world, solid, &brick);
    set_number(world, solid, "material.tear", 1e5);
    uint64_t revision = revision_of(world, solid);
    step_frames(world, 4);
    ck_assert_uint_eq(revision_of(world, solid), revision);
    set_number(world, solid, "material.tear", 300);
    step_frames(world, 3);
    ck_assert_uint_eq(count_tets(world, solid), 48);
    const tulle_surface *surface = surface_of(world, solid, 0);
    ck_assert_double_gt(area_of_kind(surface, TULLE_FACE_CUT), 0);
    ck_assert_double_eq_tol(enclosed_volume(surface) / BRICK_VOLUME, 1, 0.1);
    tulle_world_destroy(world);
}
END_TEST

/* Its weight is 2 kPa at the top, and at its modulus the residual strain would be far more. */
START_TEST(a_stiff_solid_tears_by_its_load_and_not_by_residual_strain)
{
    tulle_world *world = make_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.method", ROW == 1);
    struct brick brick = make_brick(3);
    tulle_object solid = add_brick(world, &brick);
    pin_top(world, solid, &brick);
    set_number(world, solid, "material.young", 1e9);
    set_number(world, solid, "material.tear", 1e4);
    step_frames(world, 4);
    ck_assert_uint_eq(count_vertices(world, solid), brick.vertex_count);
    set_number(world, solid, "material.tear", 500);
    step_frames(world, 2);
    ck_assert_uint_gt(count_vertices(world, solid), brick.vertex_count);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_cloth_tears_past_its_limit)
{
    tulle_world *world = make_weightless_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.method", ROW == 1);
    struct sheet sheet = make_sheet(5, 0.2, (v3){0, 0, 0});
    tulle_object cloth = add_sheet(world, &sheet, "square");
    const tulle_key keys[] = {{.time = 0}, {.time = 0.1, .translate = {0, 0, 0.02}}};
    for (uint32_t column = 0; column < 5; column++) {
        pin_vertex(world, cloth, column, NULL);
        pin_vertex(world, cloth, 20 + column, &(tulle_motion){.keys = keys, .key_count = 2});
    }
    set_number(world, cloth, "material.tear", 20);
    step_frames(world, 1);
    ck_assert_uint_eq(count_vertices(world, cloth), 25);
    step_frames(world, 5);
    ck_assert_uint_gt(count_vertices(world, cloth), 25);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_state_undoes_a_cut_and_repeats_its_bits)
{
    tulle_world *world = make_world(_i);
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    pin_top(world, solid, &brick);
    step_frames(world, 1);
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(world, &state, &error));
    cut_aslant(world, solid);
    step_frames(world, 1);
    struct snapshot first = take_snapshot(world, solid);
    ck_assert_uint_gt(surface_of(world, solid, 0)->triangle_count, 48);
    ASSERT_OK(tulle_state_restore(world, state, &error));
    ck_assert_uint_eq(surface_of(world, solid, 0)->triangle_count, 48);
    cut_aslant(world, solid);
    step_frames(world, 1);
    ck_assert(matches_snapshot(world, solid, &first));
    tulle_state_destroy(state);
    tulle_world_destroy(world);
}
END_TEST

static double random_within(uint32_t *seed, double low, double high)
{
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (*seed >> 8) / (1 << 24);
}

static v3 random_point(uint32_t *seed, double low, double high)
{
    double x = random_within(seed, low, high), y = random_within(seed, low, high);
    return (v3){x, y, random_within(seed, low, high)};
}

/* Restoring a snapshot finds the whole boundary anew, which checks the one that cuts patched. */
START_TEST(random_cuts_leave_a_closed_surface_and_lose_no_outer_face)
{
    tulle_world *world = make_weightless_world(_i);
    struct brick brick = make_brick(2);
    uint32_t seed = 1;
    for (int round = 0; round < 8; round++) {
        tulle_object solid = add_brick(world, &brick);
        for (int cut = 0; cut < 5; cut++) {
            v3 center = random_point(&seed, 0, BRICK_SIZE), normal = random_point(&seed, -1, 1);
            bool removes = cut == 4;
            cut_with(world, solid, removes ? TULLE_CUT_REMOVE : TULLE_CUT_SPLIT, center, normal,
                     random_within(&seed, 0.03, 0.2));
            const tulle_surface *surface = surface_of(world, solid, 0);
            double lost = BRICK_VOLUME - enclosed_volume(surface);
            ck_assert(removes ? lost > 0 : fabs(lost) < 1e-7);
            ck_assert(removes || fabs(area_of_kind(surface, TULLE_FACE_OUTER) - 0.24) < ROUNDING);
        }
        uint64_t stamp = surface_of(world, solid, 0)->stamp;
        tulle_snapshot *snapshot = NULL;
        ASSERT_OK(tulle_snapshot_take(world, solid, &snapshot, &error));
        ASSERT_OK(tulle_snapshot_restore(world, solid, snapshot, &error));
        ck_assert_uint_eq(surface_of(world, solid, 0)->stamp, stamp);
        tulle_snapshot_destroy(snapshot);
        ASSERT_OK(tulle_remove(world, solid, &error));
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_bad_cut_is_refused_by_its_cause)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct brick brick = make_brick(1);
    tulle_object solid = add_brick(world, &brick);
    const tulle_disc discs[] = {
        {{NAN, 0, 0}, {1, 0, 0}, 1}, {{0, 0, 0}, {0, 0, 0}, 1}, {{0, 0, 0}, {1, 0, 0}, 0}};
    const char *causes[] = {"center", "normal", "radius"};
    for (size_t i = 0; i < COUNT_OF(discs); i++)
        ASSERT_FAILS(tulle_cut(world, solid, TULLE_CUT_SPLIT, &discs[i], &error), TULLE_BAD_INPUT,
                     causes[i]);
    ASSERT_FAILS(tulle_cut(world, solid, (tulle_cut_mode)2, discs, &error), TULLE_BAD_INPUT,
                 "mode");
    ASSERT_FAILS(tulle_cut(world, add_floor(world, 0), TULLE_CUT_SPLIT, discs, &error),
                 TULLE_BAD_INPUT, "a cloth or a soft body");
    tulle_world_destroy(world);
}
END_TEST

Suite *world_cuts_suite(void)
{
    Suite *suite = suite_create("world_cuts");
    TCase *tests = add_case(suite, "world_cuts", NULL);
    ADD_ON_BACKENDS(tests, a_split_keeps_the_volume_and_flags_only_its_own_faces);
    ADD_ON_BACKENDS(tests, a_far_disc_cuts_in_its_plane_and_within_its_rim);
    ADD_ON_BACKENDS(tests, keyed_lists_and_regions_follow_a_split);
    ADD_ON_BACKENDS(tests, a_vertex_between_two_pinned_ones_is_pinned);
    tcase_add_test(tests, a_vertex_between_two_excluded_ones_is_excluded);
    ADD_ON_BACKENDS(tests, bodies_may_lose_all_their_elements);
    tcase_add_test(tests, tetrahedra_with_too_few_neighbours_go_after_a_cut);
    ADD_ON_BACKENDS(tests, a_cut_cloth_keeps_its_area_uvs_and_painted_values);
    ADD_FOR_ROWS(tests, a_solid_tears_only_past_its_limit, 2);
    ADD_FOR_ROWS(tests, a_stiff_solid_tears_by_its_load_and_not_by_residual_strain, 2);
    ADD_FOR_ROWS(tests, a_cloth_tears_past_its_limit, 2);
    ADD_ON_BACKENDS(tests, a_state_undoes_a_cut_and_repeats_its_bits);
    ADD_ON_BACKENDS(tests, random_cuts_leave_a_closed_surface_and_lose_no_outer_face);
    tcase_add_test(tests, a_bad_cut_is_refused_by_its_cause);
    return suite;
}
