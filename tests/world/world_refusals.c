#include "tests/world/flag_support.h"

#include <stddef.h>
#include <tulle/fabric.h>
#include <tulle/query.h>

#define ASSERT_REFUSED(call, part) ASSERT_FAILS(call, TULLE_BAD_INPUT, part)

static tulle_error error;

static tulle_status try_cloth(const tulle_object_def *def)
{
    tulle_object added;
    return tulle_add_cloth(world, def, &added, &error);
}

static tulle_status try_collider(const tulle_object_def *def)
{
    tulle_object added;
    return tulle_add_collider(world, def, &added, &error);
}

START_TEST(null_arguments_are_named)
{
    tulle_object_def def = sheet_def(&sheet, NULL);
    double numbers[3];
    ASSERT_REFUSED(tulle_world_create(NULL, NULL, &error), "`world`");
    ASSERT_REFUSED(tulle_world_step(NULL, 1, &error), "`world`");
    ASSERT_REFUSED(tulle_world_prepare(NULL, &error), "`world`");
    ASSERT_REFUSED(tulle_world_set_validation(NULL, true, &error), "`world`");
    ASSERT_REFUSED(tulle_remove(NULL, cloth, &error), "`world`");
    ASSERT_REFUSED(tulle_world_device(world, NULL, &error), "`info`");
    ASSERT_REFUSED(try_cloth(NULL), "`def`");
    ASSERT_REFUSED(tulle_add_cloth(world, &def, NULL, &error), "`cloth`");
    ASSERT_REFUSED(tulle_get_positions(world, cloth, 0, 1, NULL, &error), "`positions`");
    ASSERT_REFUSED(tulle_set_velocities(world, cloth, 0, 1, NULL, &error), "`velocities`");
    ASSERT_REFUSED(tulle_pin(world, cloth, NULL, 1, NULL, &error), "`vertices`");
    ASSERT_REFUSED(tulle_sweep(world, cloth, NULL, 1, &error), "`poses`");
    ASSERT_REFUSED(tulle_split_vertices(world, cloth, NULL, 1, sheet.triangles, &error),
                   "`parents`");
    ASSERT_REFUSED(tulle_get(world, cloth, NULL, 0, numbers, &error), "`name`");
    ASSERT_REFUSED(tulle_set(world, cloth, "friction", NULL, 1, &error), "`numbers`");
    ASSERT_REFUSED(tulle_state_save(world, NULL, &error), "`state`");
    ASSERT_REFUSED(tulle_state_restore(world, NULL, &error), "`state`");
    def.positions = NULL;
    ASSERT_REFUSED(try_cloth(&def), "positions");
}
END_TEST

START_TEST(calls_without_an_error_or_a_status_bear_null)
{
    ck_assert_int_eq(tulle_world_step(world, -1, NULL), TULLE_BAD_INPUT);
    ck_assert_ptr_null(tulle_world_last_step(NULL));
    ck_assert_ptr_null(tulle_kernel_time_at(NULL, 0));
    ck_assert_ptr_null(tulle_stage_error_at(NULL, 0));
    ck_assert_double_eq(tulle_world_time(NULL), 0);
    tulle_world_destroy(NULL);
    tulle_state_destroy(NULL);
}
END_TEST

START_TEST(a_bad_world_def_gives_no_world)
{
    tulle_world *other = world;
    tulle_world_def def = tulle_default_world_def();
    def.lanes = 3;
    ASSERT_REFUSED(tulle_world_create(&def, &other, &error), "lanes is 3");
    ck_assert_ptr_null(other);
    def.lanes = 0;
    def.patch_size = 5;
    ASSERT_REFUSED(tulle_world_create(&def, &other, &error), "patch_size is 5");
    def.group_size = -1;
    ASSERT_REFUSED(tulle_world_create(&def, &other, &error), "group_size is -1");
    def.device = -9;
    ASSERT_REFUSED(tulle_world_create(&def, &other, &error), "device is -9");
    def.size = 0;
    ASSERT_REFUSED(tulle_world_create(&def, &other, &error), "tulle_default_world_def");
    def.size = 2 * sizeof def;
    ASSERT_REFUSED(tulle_world_create(&def, &other, &error), "no older than the headers");
}
END_TEST

START_TEST(a_def_without_a_size_is_told_which_call_makes_one)
{
    tulle_query *query = NULL;
    ASSERT_REFUSED(tulle_query_create(world, &(tulle_query_def){0}, &query, &error),
                   "start from tulle_default_query_def()");
    ASSERT_REFUSED(tulle_fabric_preset("silk", &(tulle_fabric){0}, &error),
                   "start from tulle_default_fabric()");
}
END_TEST

START_TEST(an_older_callers_def_gets_defaults_for_the_rest)
{
    tulle_object_def def = {.shape = TULLE_SHAPE_PLANE, .normal = {NAN, NAN, NAN}};
    def.size = offsetof(tulle_object_def, normal);
    ASSERT_OK(try_collider(&def));
    tulle_init_object_def(&def, def.size);
    ck_assert_uint_eq(def.size, offsetof(tulle_object_def, normal));
    ck_assert_double_nan(def.normal[0]);
}
END_TEST

START_TEST(device_info_is_filled_only_as_far_as_its_size)
{
    tulle_device_info info = {.size = offsetof(tulle_device_info, name), .name = "untouched"};
    ASSERT_OK(tulle_world_device(world, &info, &error));
    ck_assert_int_eq(info.index, TULLE_DEVICE_REFERENCE);
    ck_assert_str_eq(info.name, "untouched");
    info.size = 0;
    ASSERT_REFUSED(tulle_world_device(world, &info, &error), "size of 0");
}
END_TEST

START_TEST(a_bad_mesh_is_refused_with_the_element_at_fault)
{
    tulle_object_def def = sheet_def(&sheet, "veil");
    double uvs[6 * 8] = {[6 * 2 + 3] = INFINITY};
    def.uvs = uvs;
    ASSERT_REFUSED(try_cloth(&def), "corner 1 of triangle 2 has v = inf");
    sheet.triangles[3 * 5] = 9;
    ASSERT_REFUSED(try_cloth(&def), "cloth \"veil\": triangle 5 uses vertex 9");
    sheet.positions[3 * 4 + 1] = NAN;
    ASSERT_REFUSED(try_cloth(&def), "vertex 4 has y = nan");
    sheet.positions[3 * 4 + 1] = 1e20;
    ASSERT_REFUSED(try_collider(&def), "vertex 4 has y = 1e+20");
    def.vertex_count = SIZE_MAX;
    ASSERT_REFUSED(try_cloth(&def), "vertex_count");
}
END_TEST

START_TEST(a_cloth_needs_a_triangle)
{
    tulle_object_def def = sheet_def(&sheet, "veil");
    def.triangle_count = 0;
    ASSERT_REFUSED(try_cloth(&def), "no triangle");
    def.triangle_count = 1;
    sheet.triangles[1] = sheet.triangles[0];
    ASSERT_REFUSED(try_cloth(&def), "three different vertices");
    def.shape = TULLE_SHAPE_SPHERE;
    ASSERT_REFUSED(try_cloth(&def), "always a mesh");
}
END_TEST

START_TEST(a_shape_needs_a_size_or_a_direction)
{
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_PLANE;
    def.normal[1] = 1e-300;
    ASSERT_OK(try_collider(&def));
    def.normal[1] = 0;
    ASSERT_REFUSED(try_collider(&def), "the normal is (0, 0, 0)");
    def.shape = TULLE_SHAPE_SPHERE;
    def.radius = -1;
    ASSERT_REFUSED(try_collider(&def), "the radius is -1");
    def.shape = TULLE_SHAPE_CAPSULE;
    def.end[2] = INFINITY;
    ASSERT_REFUSED(try_collider(&def), "the end has z = inf");
    def.shape = TULLE_SHAPE_BOX;
    def.half_size[0] = 1;
    ASSERT_REFUSED(try_collider(&def), "half_size y is 0");
    def.shape = (tulle_shape)7;
    ASSERT_REFUSED(try_collider(&def), "shape is 7");
}
END_TEST

START_TEST(a_step_must_have_a_sane_length)
{
    const double lengths[] = {0, -1, NAN, INFINITY, 1e-300, 1e9};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        ASSERT_REFUSED(tulle_world_step(world, lengths[i], &error), "the step's length");
    ck_assert_double_eq(tulle_world_time(world), 0);
}
END_TEST

START_TEST(vertices_out_of_range_are_refused)
{
    double numbers[6] = {0};
    const uint32_t vertices[] = {0, 9};
    ASSERT_REFUSED(tulle_get_positions(world, cloth, 8, 2, numbers, &error), "only 9");
    ASSERT_REFUSED(tulle_set_positions(world, cloth, SIZE_MAX, 2, numbers, &error), "only 9");
    ASSERT_REFUSED(tulle_get_velocities(world, cloth, 2, SIZE_MAX, numbers, &error), "only 9");
    ASSERT_REFUSED(tulle_pin(world, cloth, vertices, 2, NULL, &error), "vertices[1] is 9");
    ASSERT_REFUSED(tulle_unpin(world, cloth, vertices, 2, &error), "vertices[1] is 9");
    ASSERT_REFUSED(tulle_tie(world, cloth, 0, cloth, 9, 1, &error), "vertex is 9");
    ASSERT_OK(tulle_get_positions(world, cloth, 9, 0, NULL, &error));
}
END_TEST

START_TEST(one_bad_number_leaves_every_vertex_as_it_was)
{
    struct snapshot before = take_snapshot(world, cloth);
    const double numbers[] = {1, 2, 3, 4, 5, NAN};
    ASSERT_REFUSED(tulle_set_positions(world, cloth, 3, 2, numbers, &error),
                   "position of vertex 4 has z = nan");
    ASSERT_REFUSED(tulle_set_velocities(world, cloth, 3, 2, numbers, &error),
                   "velocity of vertex 4 has z = nan");
    ck_assert(matches_snapshot(world, cloth, &before));
}
END_TEST

START_TEST(bad_motion_is_refused_with_its_key_or_pose)
{
    tulle_key keys[] = {{.time = 1}, {.time = 1}};
    tulle_motion motion = {.keys = keys, .key_count = 2};
    ASSERT_REFUSED(tulle_set_motion(world, cloth, &motion, &error), "times must rise");
    keys[1] = (tulle_key){.time = 2, .rotate = {0, NAN, 0}};
    ASSERT_REFUSED(tulle_pin(world, cloth, sheet.triangles, 1, &motion, &error),
                   "rotate of key 1 has y = nan");
    motion.keys = NULL;
    ASSERT_REFUSED(tulle_set_motion(world, cloth, &motion, &error), "keys");
    const double poses[2 * 27] = {[27 + 3 * 2] = INFINITY};
    ASSERT_REFUSED(tulle_sweep(world, cloth, poses, 2, &error), "pose 1 of vertex 2 has x = inf");
    ASSERT_REFUSED(tulle_sweep(world, cloth, poses, 0, &error), "pose_count is 0");
}
END_TEST

START_TEST(a_tie_needs_two_vertices_and_a_length)
{
    ASSERT_REFUSED(tulle_tie(world, cloth, 2, cloth, 2, 1, &error), "tied to itself");
    ASSERT_REFUSED(tulle_tie(world, cloth, 2, cloth, 3, -1, &error), "length is -1");
}
END_TEST

START_TEST(a_call_refuses_the_wrong_kind_of_object)
{
    tulle_object wall = add_sheet_collider(world, &sheet, "wall");
    const char *wanted = "collider \"wall\": this call takes a cloth";
    ASSERT_REFUSED(tulle_pin(world, wall, sheet.triangles, 1, NULL, &error), wanted);
    ASSERT_REFUSED(tulle_set_velocities(world, wall, 0, 1, sheet.positions, &error), wanted);
    ASSERT_REFUSED(tulle_tie(world, cloth, 0, wall, 0, 1, &error), wanted);
    ASSERT_REFUSED(tulle_split_vertices(world, wall, NULL, 0, sheet.triangles, &error), wanted);
    ASSERT_REFUSED(tulle_sweep(world, add_floor(world, 0), sheet.positions, 1, &error),
                   "only a mesh");
    ASSERT_REFUSED(tulle_remove(world, tulle_whole_world(), &error), "not the whole world");
}
END_TEST

START_TEST(a_split_may_only_swap_corners_for_their_copies)
{
    uint32_t parent = 9;
    ASSERT_REFUSED(tulle_split_vertices(world, cloth, &parent, 1, sheet.triangles, &error),
                   "parents[0] is 9");
    parent = 4;
    sheet.triangles[0] = 10;
    ASSERT_REFUSED(tulle_split_vertices(world, cloth, &parent, 1, sheet.triangles, &error),
                   "triangle 0 uses vertex 10");
    sheet.triangles[0] = 9;
    ASSERT_REFUSED(tulle_split_vertices(world, cloth, &parent, 1, sheet.triangles, &error),
                   "corner 0 of triangle 0 would change from vertex 0 to 9");
    size_t vertices = 0;
    ASSERT_OK(tulle_count(world, cloth, &vertices, NULL, &error));
    ck_assert_uint_eq(vertices, 9);
}
END_TEST

Suite *world_refusals_suite(void)
{
    Suite *suite = suite_create("world_refusals");
    TCase *tests = add_case(suite, "world_refusals", NULL);
    tcase_add_checked_fixture(tests, make_flag_world, destroy_flag_world);
    tcase_add_test(tests, null_arguments_are_named);
    tcase_add_test(tests, calls_without_an_error_or_a_status_bear_null);
    tcase_add_test(tests, a_bad_world_def_gives_no_world);
    tcase_add_test(tests, a_def_without_a_size_is_told_which_call_makes_one);
    tcase_add_test(tests, an_older_callers_def_gets_defaults_for_the_rest);
    tcase_add_test(tests, device_info_is_filled_only_as_far_as_its_size);
    tcase_add_test(tests, a_bad_mesh_is_refused_with_the_element_at_fault);
    tcase_add_test(tests, a_cloth_needs_a_triangle);
    tcase_add_test(tests, a_shape_needs_a_size_or_a_direction);
    tcase_add_test(tests, a_step_must_have_a_sane_length);
    tcase_add_test(tests, vertices_out_of_range_are_refused);
    tcase_add_test(tests, one_bad_number_leaves_every_vertex_as_it_was);
    tcase_add_test(tests, bad_motion_is_refused_with_its_key_or_pose);
    tcase_add_test(tests, a_tie_needs_two_vertices_and_a_length);
    tcase_add_test(tests, a_call_refuses_the_wrong_kind_of_object);
    tcase_add_test(tests, a_split_may_only_swap_corners_for_their_copies);
    return suite;
}
