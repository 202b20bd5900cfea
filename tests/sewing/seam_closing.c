#include "tests/sewing/pattern_support.h"

static tulle_object add_capsule(tulle_world *world, v3 from, v3 to, double radius)
{
    tulle_error error;
    tulle_object capsule;
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_CAPSULE;
    v3_put(def.point, 0, from);
    v3_put(def.end, 0, to);
    def.radius = radius;
    ASSERT_OK(tulle_add_collider(world, &def, &capsule, &error));
    return capsule;
}

static tulle_object sew(tulle_world *world, const tulle_garment *garment,
                        const tulle_sewing_def *def)
{
    tulle_error error;
    tulle_object cloth;
    ASSERT_OK(tulle_sew(world, garment, def, &cloth, &error));
    size_t intersections = 1;
    ASSERT_OK(tulle_world_find_crossings(world, NULL, 0, &intersections, &error));
    ck_assert_uint_eq(intersections, 0);
    return cloth;
}

/* Two panels 0.2 m wide, before and behind the y axis. */
static tulle_garment *make_tube(double x)
{
    tulle_pattern *pattern = new_pattern();
    add_rectangle(pattern, "front", 0.2, 0.1, (v3){x, 0, 0.1}, 0);
    add_rectangle(pattern, "back", 0.2, 0.1, (v3){x, 0, -0.1}, 180);
    add_seam(pattern, 0, 1, 1, 3);
    add_seam(pattern, 0, 3, 1, 1);
    return make_garment(pattern, 0.025);
}

static double seam_length(tulle_world *world, tulle_object cloth, const tulle_garment_seam *seam)
{
    double length = 0;
    for (size_t i = 1; i < seam->vertex_count; i++)
        length += v3_distance(position_of(world, cloth, seam->vertices[i - 1]),
                              position_of(world, cloth, seam->vertices[i]));
    return length;
}

/* It is placed so far aside that one seam's straight way leads to the wrong side of the post. */
START_TEST(a_tube_is_sewn_round_a_post_and_leaves_the_world_as_it_was)
{
    tulle_world *world = make_world(_i);
    add_capsule(world, (v3){0, -0.3, 0}, (v3){0, 0.3, 0}, 0.06);
    struct sheet sheet = make_sheet(3, 0.1, (v3){1, 0, 0});
    tulle_object other = add_sheet(world, &sheet, "other");
    step_frames(world, 1);
    struct snapshot before = take_snapshot(world, other);
    tulle_garment *garment = make_tube(0.12);
    tulle_object tube = sew(world, garment, NULL);
    for (size_t v = 0; v < garment->vertex_count; v++) {
        v3 place = position_of(world, tube, v);
        ck_assert_double_eq_tol(hypot(place.x, place.z), 0.4 / (2 * M_PI), 0.004);
    }
    ck_assert_double_eq(tulle_world_time(world), FRAME_SECONDS);
    ck_assert(matches_snapshot(world, other, &before));
    struct snapshot first = take_snapshot(world, tube);
    tulle_error error;
    ASSERT_OK(tulle_remove(world, tube, &error));
    ck_assert(matches_snapshot(world, sew(world, garment, NULL), &first));
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

/* The post is half as far round again as the tube, and each seam lies on one of its ridges. */
START_TEST(a_taut_seam_is_welded_outside_the_body)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object post;
    tulle_object_def def = tulle_default_object_def();
    def.vertex_count = 8;
    def.positions = (const double[]){0.14, -0.2, 0, 0, -0.2, 0.06, -0.14, -0.2, 0, 0, -0.2, -0.06,
                                     0.14, 0.2,  0, 0, 0.2,  0.06, -0.14, 0.2,  0, 0, 0.2,  -0.06};
    def.triangle_count = 8;
    def.triangles =
        (const uint32_t[]){0, 4, 1, 1, 4, 5, 1, 5, 2, 2, 5, 6, 2, 6, 3, 3, 6, 7, 3, 7, 0, 0, 7, 4};
    ASSERT_OK(tulle_add_collider(world, &def, &post, &error));
    tulle_garment *garment = make_tube(0);
    tulle_sewing_def sewing = tulle_default_sewing_def();
    sewing.settle = 0;
    sew(world, garment, &sewing);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

/* The cone is a third further round than the tube there, and ends 0.3 m below. */
START_TEST(a_taut_tube_does_not_slide_down_a_cone_of_skinned_capsules)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object cone;
    tulle_capsule capsule = {
        {{{0, -0.3, 0}, 0.01, {0, 0}, {1, 0}}, {{0, 0.1, 0}, 0.11, {0, 0}, {1, 0}}}};
    tulle_capsules_def def = tulle_default_capsules_def();
    def.bone_count = def.capsule_count = 1;
    def.capsules = &capsule;
    ASSERT_OK(tulle_add_capsules(world, &def, &cone, &error));
    tulle_garment *garment = make_tube(0);
    tulle_object tube = sew(world, garment, NULL);
    for (size_t v = 0; v < garment->vertex_count; v++) {
        v3 place = position_of(world, tube, v);
        ck_assert_double_gt(place.y, -0.05 - 0.025);
        ck_assert_double_gt(hypot(place.x, place.z), 0.085 + place.y / 4);
    }
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_panel_that_is_placed_through_the_body_is_sewn_outside_it)
{
    tulle_world *world = make_world(ON_REFERENCE);
    add_capsule(world, (v3){0, -0.3, 0.07}, (v3){0, 0.3, 0.07}, 0.055);
    tulle_garment *garment = make_tube(0);
    tulle_object tube = sew(world, garment, NULL);
    for (size_t v = 0; v < garment->vertex_count; v++) {
        v3 place = position_of(world, tube, v);
        ck_assert_double_eq_tol(hypot(place.x, place.z - 0.07), 0.065, 0.011);
    }
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

/* They are tilted, and mostly under the skin, so the shortest way to cross nothing is inward. */
START_TEST(small_panels_that_are_placed_deep_in_the_body_are_sewn_outside_it)
{
    tulle_world *world = make_world(ON_REFERENCE);
    add_capsule(world, (v3){-0.4, 0, 0}, (v3){0.4, 0, 0}, 0.2);
    tulle_pattern *pattern = new_pattern();
    add_rectangle(pattern, "upper", 0.08, 0.04, (v3){0, 0.022, 0.19}, 25);
    add_rectangle(pattern, "lower", 0.08, 0.04, (v3){0, -0.022, 0.19}, 25);
    add_seam(pattern, 0, 0, 1, 2);
    tulle_garment *garment = make_garment(pattern, 0.012);
    tulle_object cloth = sew(world, garment, NULL);
    for (size_t v = 0; v < garment->vertex_count; v++)
        ck_assert_double_gt(position_of(world, cloth, v).z, 0.19);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_garment_that_is_too_small_is_refused_by_its_seam)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object wall, tube;
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_BOX;
    v3_put(def.half_size, 0, (v3){2, 2, 0.05});
    ASSERT_OK(tulle_add_collider(world, &def, &wall, &error));
    tulle_garment *garment = make_tube(0);
    ASSERT_FAILS(tulle_sew(world, garment, NULL, &tube, &error), TULLE_BAD_INPUT,
                 "m from panel \"back\", edge");
    ck_assert_uint_eq(tube.generation, 0);
    tulle_sewing_def sewing = tulle_default_sewing_def();
    sewing.obstacles = &wall;
    ASSERT_OK(tulle_sew(world, garment, &sewing, &tube, &error));
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

/* Three quarters of a disc make a cone whose base has three quarters of its radius. */
START_TEST(a_dart_makes_a_cone)
{
    tulle_pattern *pattern = new_pattern();
    tulle_panel_def def = outline_def("hat", (double[]){0, 0, 0.1, 0, 0, -0.1}, 3);
    def.curves = (tulle_curve[3]){[1] = {TULLE_CURVE_CIRCULAR, {{-0.1, 0}}}};
    add_panel(pattern, &def);
    add_seam(pattern, 0, 0, 0, 2);
    tulle_garment *garment = make_garment(pattern, 0.02);
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object hat = sew(world, garment, NULL);
    const tulle_garment_seam *seam = tulle_garment_seam_at(garment, 0);
    v3 tip = position_of(world, hat, seam->vertices[0]), centre = {0, 0, 0};
    for (size_t v = 0; v < garment->vertex_count; v++)
        centre = v3_between(centre, position_of(world, hat, v), 1.0 / (double)(v + 1));
    /* A cone's surface has its centre at two thirds of its height. */
    ck_assert_double_eq_tol(v3_distance(tip, centre), 2.0 / 3 * sqrt(0.01 - 0.075 * 0.075), 0.006);
    ck_assert_double_eq_tol(seam_length(world, hat, seam), 0.1, 0.002);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_long_edge_is_gathered_to_the_short_one)
{
    tulle_pattern *pattern = new_pattern();
    add_rectangle(pattern, "band", 0.1, 0.04, (v3){0, 0.06, 0}, 0);
    add_rectangle(pattern, "frill", 0.2, 0.06, (v3){0, 0, 0}, 0);
    add_seam(pattern, 0, 0, 1, 2);
    tulle_garment *garment = make_garment(pattern, 0.015);
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object cloth = sew(world, garment, NULL);
    set_number(world, tulle_whole_world(), "gravity", 0);
    set_number(world, cloth, "damping", 20);
    step_frames(world, 15);
    ck_assert_double_eq_tol(seam_length(world, cloth, tulle_garment_seam_at(garment, 0)), 0.1,
                            0.004);
    ck_assert_double_eq_tol(survey_of(garment).area, 0.016, 1e-12);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(one_curled_panel_closes_round_a_post)
{
    tulle_pattern *pattern = new_pattern();
    tulle_panel_def def = outline_def("cuff", (double[]){-0.2, 0, 0.2, 0, 0.2, 0.1, -0.2, 0.1}, 4);
    def.curl = 1 / 0.09;
    def.translate[2] = 0.09;
    add_panel(pattern, &def);
    add_seam(pattern, 0, 1, 0, 3);
    tulle_garment *garment = make_garment(pattern, 0.025);
    tulle_world *world = make_world(ON_REFERENCE);
    add_capsule(world, (v3){0, -0.3, 0}, (v3){0, 0.3, 0}, 0.06);
    tulle_object cuff = sew(world, garment, NULL);
    v3 seam = position_of(world, cuff, tulle_garment_seam_at(garment, 0)->vertices[0]);
    ASSERT_NEAR((v3){seam.x, 0, seam.z}, (v3){0, 0, -0.4 / (2 * M_PI)}, 0.003);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

/* Its ends spring open, and reach the fronts from behind. Its fall would then grow through them. */
START_TEST(a_jackets_collar_stays_outside_its_fronts)
{
    tulle_error error;
    tulle_pattern *pattern = NULL;
    ASSERT_OK(
        tulle_pattern_read(source_path("examples/jacket.pattern.json").text, &pattern, &error));
    tulle_garment *garment = make_garment(pattern, 0.045);
    tulle_world *world = make_world(ON_REFERENCE);
    add_capsule(world, (v3){-0.14, 1.37, 0}, (v3){0.14, 1.37, 0}, 0.1);
    add_capsule(world, (v3){0, 1.3, -0.01}, (v3){0, 1.7, -0.01}, 0.055);
    tulle_sewing_def def = tulle_default_sewing_def();
    def.settle = 0.05;
    sew(world, garment, &def);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

struct band_watcher {
    int frames;
    double width; /* m, in the sixth frame */
};

static bool watch_band(const tulle_sewing_frame *frame, void *context)
{
    struct band_watcher *watcher = context;
    if (watcher->frames++ != 5)
        return true;
    for (size_t v = 0; v < frame->vertex_count; v++)
        watcher->width = fmax(watcher->width, 2 * frame->positions[3 * v]);
    return true;
}

/* The band is 0.27 m wide as placed, and the straight way between its ends is through the post. */
START_TEST(a_button_waits_until_the_seam_has_brought_it_round)
{
    tulle_error error;
    tulle_pattern *pattern = new_pattern();
    for (int i = 0; i < 2; i++) {
        tulle_panel_def def = outline_def(
            i ? "tube" : "band", (double[]){-0.18, 0, 0.18, 0, 0.18, 0.04, -0.18, 0.04}, 4);
        def.curl = i ? 1 / 0.065 : 1 / 0.14;
        v3_put(def.translate, 0, (v3){0, -0.06 * i, 0.065});
        add_panel(pattern, &def);
    }
    add_seam(pattern, 0, 0, 1, 2);
    const tulle_place ends[] = {{0, {-0.17, 0.02}}, {0, {0.17, 0.02}}};
    tulle_buttons_def button = tulle_default_buttons_def();
    button.name = "ends";
    button.count = 1;
    button.over = &ends[0];
    button.under = &ends[1];
    ASSERT_OK(tulle_pattern_add_buttons(pattern, &button, &error));
    tulle_garment *garment = make_garment(pattern, 0.03);
    struct band_watcher watcher = {0};
    tulle_world *world = NULL;
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    def.on_sewing = watch_band;
    def.sewing_context = &watcher;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    add_capsule(world, (v3){0, -0.3, 0}, (v3){0, 0.3, 0}, 0.048);
    tulle_object cloth = sew(world, garment, NULL);
    ck_assert_double_gt(watcher.width, 0.255);
    uint32_t at[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(tulle_garment_vertex_at(garment, &ends[i], &at[i], &error));
    ck_assert_double_lt(
        v3_distance(position_of(world, cloth, at[0]), position_of(world, cloth, at[1])), 0.025);
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

Suite *seam_closing_suite(void)
{
    Suite *suite = suite_create("seam_closing");
    TCase *tests = add_case(suite, "all", NULL);
    ADD_ON_BACKENDS(tests, a_tube_is_sewn_round_a_post_and_leaves_the_world_as_it_was);
    tcase_add_test(tests, a_taut_seam_is_welded_outside_the_body);
    tcase_add_test(tests, a_taut_tube_does_not_slide_down_a_cone_of_skinned_capsules);
    tcase_add_test(tests, a_panel_that_is_placed_through_the_body_is_sewn_outside_it);
    tcase_add_test(tests, small_panels_that_are_placed_deep_in_the_body_are_sewn_outside_it);
    tcase_add_test(tests, a_garment_that_is_too_small_is_refused_by_its_seam);
    tcase_add_test(tests, a_dart_makes_a_cone);
    tcase_add_test(tests, a_long_edge_is_gathered_to_the_short_one);
    tcase_add_test(tests, one_curled_panel_closes_round_a_post);
    tcase_add_test(tests, a_button_waits_until_the_seam_has_brought_it_round);
    tcase_add_test(add_case(suite, "slow", "slow"), a_jackets_collar_stays_outside_its_fronts);
    return suite;
}
