#include "tests/scene/scene_support.h"
#include "tests/sewing/pattern_support.h"

#include <stdlib.h>

static tulle_error error;

/* m: the radius of a post on the y axis, and of a sleeve that fits it closely. */
#define POST 0.06
#define SNUG 0.064

static void add_post(tulle_world *world)
{
    tulle_object post;
    tulle_capsule capsule = {
        {{{0, -0.3, 0}, POST, {0, 0}, {1, 0}}, {{0, 0.3, 0}, POST, {0, 0}, {1, 0}}}};
    tulle_capsules_def def = tulle_default_capsules_def();
    def.bone_count = def.capsule_count = 1;
    def.capsules = &capsule;
    ASSERT_OK(tulle_add_capsules(world, &def, &post, &error));
}

static tulle_garment *make_tube(double radius, double height)
{
    tulle_pattern *pattern = new_pattern();
    add_rectangle(pattern, "front", M_PI * radius, height, (v3){0, 0, 0.09}, 0);
    add_rectangle(pattern, "back", M_PI * radius, height, (v3){0, 0, -0.09}, 180);
    add_seam(pattern, 0, 1, 1, 3);
    add_seam(pattern, 0, 3, 1, 1);
    return make_garment(pattern, 0.03);
}

enum { SPOKES = 16, ROWS = 5 };

static struct sheet make_cylinder(double radius, double height)
{
    struct sheet tube = {.vertex_count = (size_t)SPOKES * ROWS};
    for (uint32_t v = 0; v < SPOKES * ROWS; v++) {
        uint32_t row = v / SPOKES, next = row * SPOKES + (v + 1) % SPOKES;
        double turn = 2 * M_PI * (v + 0.3) / SPOKES, y = height * (row / (ROWS - 1.0) - 0.5);
        v3_put(tube.positions, v, (v3){radius * sin(turn), y, radius * cos(turn)});
        const uint32_t corners[] = {v, next, next + SPOKES, v, next + SPOKES, v + SPOKES};
        for (size_t k = 0; row + 1 < ROWS && k < 6; k++)
            tube.triangles[3 * tube.triangle_count + k] = corners[k];
        tube.triangle_count += row + 1 < ROWS ? 2 : 0;
    }
    return tube;
}

struct extent {
    double least, mean, most; /* m from the axis */
    double middle;            /* m: the mean height */
};

/* Of the vertices within `reach` of y = 0. */
static struct extent extent_of(tulle_world *world, tulle_object cloth, double reach)
{
    struct snapshot all = take_snapshot(world, cloth);
    struct extent extent = {.least = INFINITY};
    int count = 0;
    for (size_t v = 0; v < all.vertex_count; v++) {
        v3 place = v3_at(all.positions, v);
        double radius = hypot(place.x, place.z);
        if (fabs(place.y) > reach)
            continue;
        extent.least = fmin(extent.least, radius);
        extent.most = fmax(extent.most, radius);
        extent.mean += (radius - extent.mean) / ++count;
        extent.middle += (place.y - extent.middle) / count;
    }
    ck_assert_int_gt(count, 0);
    return extent;
}

/* Nothing crosses, the band is where it was placed, and the wider tube passes under it. */
static void assert_tucked(tulle_world *world, tulle_object tube, tulle_object band)
{
    size_t intersections = 1;
    ASSERT_OK(tulle_world_find_crossings(world, NULL, 0, &intersections, &error));
    ck_assert_uint_eq(intersections, 0);
    struct extent inner = extent_of(world, tube, 0.02), outer = extent_of(world, band, 1);
    ck_assert_double_gt(inner.least, POST);
    ck_assert_double_lt(inner.mean, outer.mean - 0.001);
    ck_assert_double_lt(outer.mean, SNUG + 0.009);
    ck_assert_double_eq_tol(outer.middle, 0, 0.01);
}

START_TEST(a_wide_tube_is_tucked_under_the_band_that_comes_after_it)
{
    tulle_world *world = make_world(_i);
    add_post(world);
    tulle_garment *tube = make_tube(0.078, 0.18), *band = make_tube(SNUG, 0.06);
    tulle_layer layers[] = {{.garment = tube}, {.garment = band}};
    ASSERT_OK(tulle_wear(world, layers, 2, NULL, &error));
    assert_tucked(world, layers[0].cloth, layers[1].cloth);
    ck_assert_double_eq(tulle_world_time(world), 0);
    struct snapshot worn = take_snapshot(world, layers[0].cloth);
    step_frames(world, 1);
    ASSERT_OK(tulle_world_restart(world, 0, &error));
    ASSERT_NEAR(position_of(world, layers[0].cloth, 9), v3_at(worn.positions, 9), ROUNDING);
    tulle_garment_destroy(tube);
    tulle_garment_destroy(band);
    tulle_world_destroy(world);
}
END_TEST

/* The band starts 4 mm deep in the post, and crosses nothing. */
START_TEST(meshes_leave_the_body_and_change_places)
{
    tulle_world *world = make_world(ON_REFERENCE);
    add_post(world);
    struct sheet tube = make_cylinder(0.075, 0.12), band = make_cylinder(SNUG, 0.06);
    struct sheet sunk = make_cylinder(POST - 0.004, 0.06);
    tulle_layer layers[] = {{.cloth = add_sheet(world, &tube, "tube")},
                            {.cloth = add_sheet(world, &sunk, "band")}};
    ASSERT_OK(tulle_set_rest_shape(world, layers[1].cloth, band.positions, &error));
    ASSERT_OK(tulle_wear(world, layers, 2, NULL, &error));
    assert_tucked(world, layers[0].cloth, layers[1].cloth);
    tulle_world_destroy(world);
}
END_TEST

/* It is off centre, so that one side is 7 mm deep and the other outside. */
START_TEST(a_tight_mesh_that_crosses_the_body_ends_outside_it)
{
    tulle_world *world = make_world(ON_REFERENCE);
    add_post(world);
    struct sheet band = make_cylinder(POST - 0.001, 0.06);
    for (size_t v = 0; v < band.vertex_count; v++)
        band.positions[3 * v] += 0.006;
    tulle_layer layer = {.cloth = add_sheet(world, &band, "band")};
    ASSERT_OK(tulle_wear(world, &layer, 1, NULL, &error));
    struct extent extent = extent_of(world, layer.cloth, 1);
    ck_assert_double_gt(extent.least, POST);
    ck_assert_double_lt(extent.most, POST + 0.006);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(layers_that_are_in_order_stay_as_they_are_and_bad_ones_are_refused)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct sheet tube = make_cylinder(0.075, 0.12), band = make_cylinder(SNUG, 0.06);
    tulle_layer layers[] = {{.cloth = add_sheet(world, &band, "band")},
                            {.cloth = add_sheet(world, &tube, "tube")},
                            {.cloth = {0, 0}}};
    ASSERT_FAILS(tulle_wear(world, layers, 2, NULL, &error), TULLE_BAD_INPUT, "no body");
    add_post(world);
    struct snapshot before = take_snapshot(world, layers[1].cloth);
    ASSERT_OK(tulle_wear(world, layers, 2, NULL, &error));
    ck_assert(matches_snapshot(world, layers[1].cloth, &before));
    ck_assert_int_eq(tulle_wear(world, layers, 3, NULL, &error), TULLE_STALE_HANDLE);
    layers[2] = layers[0];
    ASSERT_FAILS(tulle_wear(world, layers, 3, NULL, &error), TULLE_BAD_INPUT,
                 "both layer 0 and layer 2");
    tulle_world_destroy(world);
}
END_TEST

struct watcher {
    int frames[TULLE_SEWING_LEFT_OPEN + 1];
    double first_gap, last_gap; /* m, of the first stitch */
};

static bool watch_until_layering(const tulle_sewing_frame *frame, void *context)
{
    struct watcher *watcher = context;
    ck_assert_uint_gt(frame->body_triangle_count, 0);
    ck_assert_uint_eq(frame->triangle_count, frame->garment->triangle_count);
    if (frame->stage == TULLE_SEWING_CLOSING)
        watcher->last_gap = v3_distance(v3_at(frame->positions, frame->stitches[0]),
                                        v3_at(frame->positions, frame->stitches[1]));
    if (watcher->frames[TULLE_SEWING_CLOSING] == 0)
        watcher->first_gap = watcher->last_gap;
    watcher->frames[frame->stage]++;
    return frame->stage != TULLE_SEWING_LAYERING;
}

START_TEST(a_watcher_sees_the_seams_close_and_can_cancel)
{
    struct watcher watcher = {0};
    tulle_world *world = NULL;
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    def.on_sewing = watch_until_layering;
    def.sewing_context = &watcher;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    add_post(world);
    struct sheet band = make_cylinder(SNUG, 0.06);
    tulle_garment *tube = make_tube(0.078, 0.06);
    tulle_layer layers[] = {{.garment = tube}, {.cloth = add_sheet(world, &band, "band")}};
    struct snapshot before = take_snapshot(world, layers[1].cloth);
    ASSERT_FAILS(tulle_wear(world, layers, 2, NULL, &error), TULLE_STOPPED, "cancelled");
    ck_assert_double_eq_tol(watcher.first_gap, 0.18, 0.002);
    ck_assert_double_lt(watcher.last_gap, 0.001);
    ck_assert_int_eq(watcher.frames[TULLE_SEWING_RELAXING], 15);
    ck_assert_int_eq(watcher.frames[TULLE_SEWING_LAYERING], 1);
    ck_assert_uint_eq(layers[0].cloth.generation, 0);
    ck_assert(matches_snapshot(world, layers[1].cloth, &before));
    tulle_garment_destroy(tube);
    tulle_world_destroy(world);
}
END_TEST

static void write_cylinder(const struct stage *stage, const char *name, struct sheet tube)
{
    FILE *file = fopen(path_in(stage->folder.text, name).text, "w");
    ck_assert_ptr_nonnull(file);
    for (const double *at = tube.positions; at < tube.positions + 3 * tube.vertex_count; at += 3)
        fprintf(file, "v %.9g %.9g %.9g\n", at[0], at[1], at[2]);
    for (const uint32_t *at = tube.triangles; at < tube.triangles + 3 * tube.triangle_count;
         at += 3)
        fprintf(file, "f %u %u %u\n", at[0] + 1, at[1] + 1, at[2] + 1);
    ck_assert_int_eq(fclose(file), 0);
}

#define LAYERS(tube_keys, band_keys)                                                               \
    SCENE("{'name': 'tube', 'type': 'cloth', 'mesh': 'tube.obj'" tube_keys "}, "                   \
          "{'name': 'band', 'type': 'cloth', " band_keys "}, " COLLIDER(                           \
              ", 'capsule': {'from': [0, -0.3, 0], 'to': [0, 0.3, 0], 'radius': 0.06}"))

static struct stage stage_layers(const char *json)
{
    struct stage stage = stage_scene(json);
    write_cylinder(&stage, "tube.obj", make_cylinder(0.075, 0.12));
    write_cylinder(&stage, "band.obj", make_cylinder(SNUG, 0.06));
    write_tube_pattern(stage.folder.text, M_PI * SNUG, 0.06);
    return stage;
}

static tulle_object handle_of(const tulle_scene *scene, size_t index)
{
    return tulle_scene_object_at(scene, index)->handle;
}

/* The tube is held on its targets, so those have to move with it. */
START_TEST(a_scene_wears_its_garments_in_order_alike_when_cooked)
{
    static const char *const scenes[] = {
        LAYERS(", 'max_distance': 0", "'pattern': 'tube.json', 'sewing': {'edge_length': 0.03}"),
        LAYERS(", 'worn': true", "'mesh': 'band.obj', 'worn': true")};
    struct stage stage = stage_layers(scenes[_i]);
    tulle_scene *scene = load_on_reference(&stage);
    struct snapshot worn = take_snapshot(tulle_scene_world(scene), handle_of(scene, 1));
    step_scene(scene, 1);
    assert_tucked(tulle_scene_world(scene), handle_of(scene, 0), handle_of(scene, 1));
    tulle_scene_destroy(scene);

    tulle_world_def reference = tulle_default_world_def();
    reference.device = TULLE_DEVICE_REFERENCE;
    ASSERT_OK(tulle_scene_cook(stage.scene.text, &reference, &error));
    scene = load_on_reference(&stage);
    ck_assert_ptr_null(tulle_scene_notice_at(scene, 0));
    ck_assert(matches_snapshot(tulle_scene_world(scene), handle_of(scene, 1), &worn));
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_scene_of_plain_meshes_keeps_them_as_they_were_modelled)
{
    struct stage stage = stage_layers(LAYERS("", "'mesh': 'band.obj'"));
    tulle_scene *scene = load_on_reference(&stage);
    ck_assert_double_eq_tol(extent_of(tulle_scene_world(scene), handle_of(scene, 0), 1).least,
                            0.075, ROUNDING);
    tulle_scene_destroy(scene);
}
END_TEST

Suite *layering_suite(void)
{
    Suite *suite = suite_create("layering");
    TCase *tests = add_case(suite, "all", NULL), *slow = add_case(suite, "slow", "slow");
    ADD_ON_BACKENDS(slow, a_wide_tube_is_tucked_under_the_band_that_comes_after_it);
    tcase_add_test(tests, meshes_leave_the_body_and_change_places);
    tcase_add_test(tests, a_tight_mesh_that_crosses_the_body_ends_outside_it);
    tcase_add_test(tests, layers_that_are_in_order_stay_as_they_are_and_bad_ones_are_refused);
    tcase_add_test(tests, a_watcher_sees_the_seams_close_and_can_cancel);
    tcase_add_loop_test(slow, a_scene_wears_its_garments_in_order_alike_when_cooked, 0, 2);
    tcase_add_test(tests, a_scene_of_plain_meshes_keeps_them_as_they_were_modelled);
    return suite;
}
