/* The landmarks that are found, against the joints that the mannequin was built on. */
#include "dressing/figure.h"
#include "tests/dressing/figure_support.h"

static const struct variant variants[] = {
    {0, 1, {0, 0, 0}, {0, 0, 0}},
    {45, 100, {90, 0, 0}, {300, -40, 7}},     /* a T pose in cm, with Z up */
    {-25, 1000, {0, 180, 0}, {0, -900, 0}},   /* low arms in mm, turned round */
    {10, 1 / 0.0254, {0, 35, 90}, {5, 5, 5}}, /* inches, askew, with -X up */
};

/* The figure's own axes undo all of a variant but its pose. */
static void assert_on_bone(const struct body *body, struct variant variant, v3 found, int bone)
{
    v3 from = affine_point(&body->from_file, varied(variant, tl_mannequin.bones[bone].joint));
    v3 to = affine_point(&body->from_file, varied(variant, tl_mannequin.bones[bone].tip));
    ck_assert_double_lt(v3_distance(found, v3_between(from, to, v3_share_along(from, to, found))),
                        0.04);
}

static void assert_is_mannequin(const struct body *body, struct variant variant)
{
    enum { ARM = 4, FOREARM, THIGH, SHIN, SIDE_BONES = 5 };
    const struct figure *figure = &body->figure;
    ck_assert_double_eq_tol(figure->height, 1.75, 0.015);
    ck_assert_double_eq_tol(figure->crotch, 0.84, 0.03);
    ck_assert_double_eq_tol(figure->neck, 1.47, 0.03);
    v3 toe = affine_point(&body->from_file, varied(variant, (v3){0.15, 0.02, 0.14}));
    ck_assert_double_lt(v3_distance(toe, (v3){0.15, 0.02, 0.14}), 0.015);
    for (int side = 0; side < SIDES; side++) {
        ck_assert(figure->arms[side].is_free && figure->legs[side].is_free);
        assert_on_bone(body, variant, figure->arms[side].joints[LIMB_ROOT],
                       ARM + side * SIDE_BONES);
        assert_on_bone(body, variant, figure->arms[side].joints[LIMB_END],
                       FOREARM + side * SIDE_BONES);
        assert_on_bone(body, variant, figure->legs[side].joints[LIMB_ROOT],
                       THIGH + side * SIDE_BONES);
        assert_on_bone(body, variant, figure->legs[side].joints[LIMB_END],
                       SHIN + side * SIDE_BONES);
    }
}

START_TEST(the_limbs_are_found_in_any_pose_unit_and_axes)
{
    tulle_error error;
    struct pool pool = {0};
    struct body body;
    struct path path = path_in(temp_folder().text, "body.obj");
    write_variant(path.text, variants[_i], NULL, 0);
    ASSERT_OK(tl_read_body(path.text, NULL, 0, &pool, &body, &error));
    ck_assert_double_eq_tol(body.unit * variants[_i].scale, 1, 1e-9);
    assert_is_mannequin(&body, variants[_i]);
    tl_pool_free(&pool);
}

START_TEST(a_rig_gives_the_arms_axes_and_its_clip)
{
    tulle_error error;
    struct pool pool = {0};
    struct body body;
    struct path folder = temp_folder();
    struct rigged_figure coarse = tl_mannequin;
    coarse.edge = 0.03;
    ck_assert(tl_write_figure(&coarse, folder.text));
    ASSERT_OK(
        tl_read_body(path_in(folder.text, "mannequin.gltf").text, NULL, 0, &pool, &body, &error));
    assert_is_mannequin(&body, AS_MADE);
    ck_assert_double_eq_tol(body.clip_seconds, tl_mannequin.cycle, 1e-6);
    const v3 *arm = body.figure.arms[0].joints;
    v3 elbow = affine_point(&body.from_file, tl_mannequin.bones[5].joint);
    ck_assert_double_lt(v3_distance(v3_unit(v3_sub(arm[LIMB_MIDDLE], arm[LIMB_ROOT])),
                                    v3_unit(v3_sub(elbow, arm[LIMB_ROOT]))),
                        1e-6);
    tl_pool_free(&pool);
}

START_TEST(a_cape_is_left_out_unless_it_is_named)
{
    tulle_error error;
    struct pool pool = {0};
    struct body body;
    struct path folder = temp_folder(), path = path_in(folder.text, "runner.gltf");
    struct rigged_figure coarse = tl_runner;
    coarse.edge = 0.04;
    ck_assert(tl_write_figure(&coarse, folder.text));
    ASSERT_OK(tl_read_body(path.text, NULL, 0, &pool, &body, &error));
    ck_assert_ptr_nonnull(body.parts.taken);
    ck_assert_str_eq(body.parts.taken[0], "Body");
    ck_assert_ptr_null(body.parts.taken[1]);
    ck_assert_str_eq(body.parts.left_out[0], "Cape");
    ck_assert_str_eq(body.parts.left_out[1], "Pleats");
    int bare = body.mesh.triangle_count;
    ASSERT_OK(
        tl_read_body(path.text, (const char *[]){"Body", "Cape", NULL}, 0, &pool, &body, &error));
    ck_assert_ptr_null(body.parts.left_out);
    ck_assert_int_gt(body.mesh.triangle_count, bare);
    tl_pool_free(&pool);
}

START_TEST(the_waist_is_measured_as_a_tape_would)
{
    struct figure figure;
    const char *lack = NULL;
    const struct shape *shape = coarse_mannequin();
    struct raw_mesh mesh = {.vertex_count = (int)shape->vertex_count,
                            .triangle_count = (int)shape->triangle_count,
                            .positions = shape->positions,
                            .triangles = shape->triangles};
    ck_assert(tl_measure_figure(&mesh, &figure, &lack) && !lack);
    /* Two circles of radius 0.09 m, whose centres are 0.07 m apart. */
    ck_assert_double_eq_tol(figure.girths[GIRTH_WAIST], 2 * M_PI * 0.09 + 2 * 0.07, 0.03);
    ck_assert_double_eq_tol(figure.girth_heights[GIRTH_WAIST], 1.09, 0.05);
}

static bool is_bust(v3 point)
{
    return point.y > 0.95 && fabs(point.x) < 0.15;
}

START_TEST(what_has_no_limbs_is_no_humanoid)
{
    tulle_error error;
    struct pool pool = {0};
    struct body body;
    struct path path = path_in(temp_folder().text, "body.obj");
    write_variant(path.text, AS_MADE, is_bust, 0);
    ASSERT_FAILS(tl_read_body(path.text, NULL, 0, &pool, &body, &error), TULLE_BAD_INPUT,
                 "is no humanoid");
    write_text(path.text, "v 0 0 0\nv 0 0 0\nv 0 0 0\nf 1 2 3\n");
    ASSERT_FAILS(tl_read_body(path.text, NULL, 0, &pool, &body, &error), TULLE_BAD_INPUT,
                 "is no humanoid");
    tl_pool_free(&pool);
}

Suite *figure_finding_suite(void)
{
    Suite *suite = suite_create("figure_finding");
    TCase *tests = add_case(suite, "landmarks", NULL);
    tcase_add_loop_test(tests, the_limbs_are_found_in_any_pose_unit_and_axes, 0,
                        COUNT_OF(variants));
    tcase_add_test(tests, a_rig_gives_the_arms_axes_and_its_clip);
    tcase_add_test(tests, a_cape_is_left_out_unless_it_is_named);
    tcase_add_test(tests, the_waist_is_measured_as_a_tape_would);
    tcase_add_test(tests, what_has_no_limbs_is_no_humanoid);
    return suite;
}
