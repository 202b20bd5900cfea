/* Folds, elastic, stiffening, pockets, fasteners and places, from a pattern's file to its motion.
 */
#include "mesh/spatial/nearest.h"
#include "tests/scene/story_support.h"
#include "tests/sewing/pattern_support.h"
#include "tests/solver/intersection_support.h"

#include <stdlib.h>
#include <string.h>

/* In cm, from the origin. Its edges are the bottom, the right, the top and the left. */
#define PANEL(name, width, height, keys)                                                           \
    "'" name "': {'vertices': [[0, 0], [" #width ", 0], [" #width ", " #height "], [0, " #height   \
    "]], "                                                                                         \
    "'edges': [{'endpoints': [0, 1]}, {'endpoints': [1, 2]}, {'endpoints': [2, 3]}, "              \
    "{'endpoints': [3, 0]}]" keys "}"
#define PATTERN(panels, keys) "{'pattern': {'panels': {" panels "}" keys "}}"
#define EDGE(panel, edge) "{'panel': '" panel "', 'edge': " #edge "}"
#define GARMENT(edge, keys)                                                                        \
    "{'name': 'top', 'type': 'cloth', 'pattern': 'top.json', 'sewing': {'edge_length': " #edge     \
    ", 'settle': 0.1}" keys "}"
#define ALONE(edge, keys) "{'objects': [" GARMENT(edge, keys) "]}"
#define WEIGHTLESS(edge, keys)                                                                     \
    "{'gravity': [0, 0, 0], 'objects': [" GARMENT(edge, ", 'damping': 10" keys) "]}"
#define PINNED(place) ", 'pins': [{'place': " place "}]"

static struct stage stage_pattern(const char *pattern, const char *scene)
{
    struct stage stage = stage_scene(scene);
    char *text = strdup(pattern);
    ck_assert_ptr_nonnull(text);
    for (char *at = text; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    write_text(path_in(stage.folder.text, "top.json").text, text);
    free(text);
    return stage;
}

static tulle_scene *load_pattern(const char *pattern, const char *scene, int backend)
{
    struct stage stage = stage_pattern(pattern, scene);
    return load_on(&stage, backend);
}

/* x and y are in cm. */
static v3 point_at(tulle_scene *scene, size_t panel, double x, double y)
{
    tulle_error error;
    const tulle_scene_object *top = tulle_scene_object_at(scene, 0);
    uint32_t vertex = 0;
    ASSERT_OK(tulle_garment_vertex_at(top->garment, &(tulle_place){panel, {x / 100, y / 100}},
                                      &vertex, &error));
    return position_of(tulle_scene_world(scene), top->handle, vertex);
}

static struct sheet sheet_of(tulle_scene *scene)
{
    const tulle_scene_object *top = tulle_scene_object_at(scene, 0);
    struct sheet sheet = {top->garment->vertex_count, top->garment->triangle_count, {0}, {0}};
    ck_assert_uint_le(sheet.vertex_count, SHEET_MOST_VERTICES);
    memcpy(sheet.triangles, top->garment->triangles, sheet.triangle_count * sizeof(uint32_t[3]));
    follow_object(tulle_scene_world(scene), top->handle, &sheet);
    return sheet;
}

static int crossings_of(tulle_scene *scene)
{
    struct sheet sheet = sheet_of(scene);
    return count_crossings(&sheet, 1);
}

/* The distance from a panel; negative behind it. */
static double height_over(tulle_scene *scene, v3 point, size_t index)
{
    const tulle_garment_panel *panel =
        tulle_garment_panel_at(tulle_scene_object_at(scene, 0)->garment, index);
    struct sheet sheet = sheet_of(scene);
    struct raw_mesh mesh = {.positions = sheet.positions,
                            .triangles = sheet.triangles + 3 * panel->first_triangle};
    double height = INFINITY;
    for (int t = 0; t < (int)panel->triangle_count; t++) {
        v3 a = triangle_corner(&mesh, t, 0);
        v3 normal = v3_cross(v3_sub(triangle_corner(&mesh, t, 1), a),
                             v3_sub(triangle_corner(&mesh, t, 2), a));
        double distance = tl_nearest_in_triangle(&mesh, t, point).distance;
        if (distance < fabs(height))
            height = copysign(distance, v3_dot(v3_sub(point, a), normal));
    }
    return height;
}

#define POCKETED(keys)                                                                                      \
    PATTERN(                                                                                                \
        PANEL(                                                                                              \
            "front", 20, 20,                                                                                \
            ", 'lines': {'patch': {'vertices': [[5, 15], [5, 5], [15, 5], [15, 15]]}}") "," PANEL("pocket", \
                                                                                                  10,       \
                                                                                                  10,       \
                                                                                                  keys),    \
        ", 'stitches': [[{'panel': 'pocket', 'edges': [3, 0, 1]}, {'panel': 'front', 'line': "              \
        "'patch'}]]")

/* `side` is 1 for the panel's front, and -1 for its back. */
static void assert_pocket_hangs(const char *pattern, int side, int backend)
{
    tulle_scene *scene = load_pattern(pattern, ALONE(0.034, PINNED(EDGE("front", 2))), backend);
    step_scene(scene, 8);
    ck_assert_int_eq(crossings_of(scene), 0);
    double height = side * height_over(scene, point_at(scene, 1, 5, 5), 0);
    ck_assert_double_gt(height, 0.001);
    ck_assert_double_lt(height, 0.01);
    tulle_scene_destroy(scene);
}

START_TEST(a_pocket_hangs_on_the_outside_of_its_panel)
{
    assert_pocket_hangs(POCKETED(", 'translation': [5, 5, -3]"), 1, _i);
}
END_TEST

START_TEST(an_inside_pocket_hangs_behind_its_panel)
{
    assert_pocket_hangs(POCKETED(", 'translation': [5, 5, 3], 'inside': true"), -1, ON_REFERENCE);
}
END_TEST

/* Gravity is upward, so only the fold keeps the flap down. */
START_TEST(a_fold_holds_its_angle)
{
    tulle_scene *scene = load_pattern(
        PATTERN(PANEL("collar", 10, 12,
                      ", 'interfacing': 40, 'lines': {'roll': {'vertices': [[0, 8], [10, 8]], "
                      "'fold': 135}}"),
                ""),
        "{'gravity': [0, 9.81, 0], 'objects': [" GARMENT(
            0.02, PINNED("{'panel': 'collar', 'inside': [[0, 0], [10, 0], [10, 8], [0, 8]]}")) "]}",
        _i);
    step_scene(scene, 15);
    v3 flap = v3_sub(point_at(scene, 0, 0, 12), point_at(scene, 0, 0, 8));
    ck_assert_double_eq_tol(atan2(flap.z, flap.y) * 180 / M_PI, 135, 10);
    tulle_scene_destroy(scene);
}
END_TEST

/* The panel starts in front of the fall, which hangs across the way to the seam. */
START_TEST(a_collar_falls_outside_the_panel_that_it_is_sewn_to)
{
    tulle_scene *scene = load_pattern(
        PATTERN(PANEL("back", 12, 12, ", 'translation': [0, -12, 4]") "," PANEL(
                    "collar", 12, 9,
                    ", 'lines': {'roll': {'vertices': [[0, 3], [12, 3]], 'fold': 175}}"),
                ", 'stitches': [[" EDGE("back", 2) "," EDGE("collar", 0) "]]"),
        WEIGHTLESS(0.03, ""), ON_REFERENCE);
    v3 tip = point_at(scene, 1, 6, 9);
    ck_assert_int_eq(crossings_of(scene), 0);
    ck_assert_double_eq_tol(v3_distance(tip, point_at(scene, 1, 6, 3)), 0.06, 0.002);
    ck_assert_double_eq_tol(height_over(scene, tip, 0), 0.011, 0.01);
    tulle_scene_destroy(scene);
}
END_TEST

#define TWO_PIECE_COLLAR(place, fold)                                                              \
    PATTERN(PANEL("back", 12, 12, ", 'translation': [0, -12, 4]") "," PANEL(                       \
                "stand", 12, 3, "") "," PANEL("fall", 12, 6, ", 'translation': " place),           \
            ", 'stitches': [[" EDGE("back", 2) "," EDGE("stand", 0) "], [" EDGE(                   \
                "stand", 2) "," EDGE("fall", 0) ", {'fold': " #fold "}]]")

/* Each fall is placed on the wrong side. The second folds backward, as a facing does. */
START_TEST(a_panel_is_folded_over_at_its_seam)
{
    tulle_scene *scene =
        load_pattern(_i ? TWO_PIECE_COLLAR("[0, 0, 9]", -175) : TWO_PIECE_COLLAR("[0, 0, -9]", 175),
                     WEIGHTLESS(0.03, ""), ON_REFERENCE);
    step_scene(scene, 3);
    v3 tip = point_at(scene, 2, 6, 6);
    ck_assert_int_eq(crossings_of(scene), 0);
    ck_assert_double_eq_tol(v3_distance(tip, point_at(scene, 1, 6, 3)), 0.06, 0.002);
    ck_assert_double_eq_tol(height_over(scene, tip, 0), _i ? -0.011 : 0.011, 0.01);
    tulle_scene_destroy(scene);
}
END_TEST

/* A further seam holds each panel, so both are placed flat. */
START_TEST(a_folded_seam_takes_its_angle)
{
    tulle_scene *scene = load_pattern(
        PATTERN(
            PANEL("a", 6, 3, "") "," PANEL("b", 6, 3, ", 'translation': [0, 4, 0]") "," PANEL(
                "c", 6, 3, ", 'translation': [0, 8, 0]") "," PANEL("d", 6, 3,
                                                                   ", 'translation': [0, 12, 0]"),
            ", 'stitches': [[" EDGE("a", 2) "," EDGE("b", 0) "], [" EDGE("b", 2) "," EDGE(
                "c", 0) ", {'fold': 70}], [" EDGE("c", 2) "," EDGE("d", 0) "]]"),
        WEIGHTLESS(0.03, ""), ON_REFERENCE);
    step_scene(scene, 10);
    v3 seam = point_at(scene, 1, 3, 3), tip = point_at(scene, 2, 3, 3);
    ck_assert_double_eq_tol(v3_distance(tip, point_at(scene, 1, 3, 0)), 0.06 * cos(35 * M_PI / 180),
                            0.002);
    ck_assert_double_eq_tol(v3_distance(tip, seam), 0.03, 0.001);
    ck_assert_double_gt(height_over(scene, tip, 1), 0.02);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(elastic_has_gathered_its_edge_when_sewing_ends)
{
    tulle_scene *scene = load_pattern(
        PATTERN(PANEL("skirt", 30, 12, ", 'curl_radius': 5.5"),
                ", 'stitches': [[" EDGE("skirt", 1) "," EDGE(
                    "skirt", 3) "]], 'elastics': [{'panel': 'skirt', 'edge': 2, 'ratio': 0.7}]"),
        WEIGHTLESS(0.03, ""), _i);
    for (int round = 0; round < 2; round++) {
        double lengths[2] = {0, 0};
        for (int step = 0; step < 20; step++) {
            int x = 3 * (step % 10), y = step < 10 ? 0 : 12;
            lengths[y > 0] += v3_distance(point_at(scene, 0, x, y), point_at(scene, 0, x + 3, y));
        }
        ck_assert_double_eq_tol(lengths[0], 0.3, 0.005);
        ck_assert_double_eq_tol(lengths[1], 0.7 * 0.3, 0.01);
        step_scene(scene, 5);
    }
    tulle_scene_destroy(scene);
}
END_TEST

#define LEVEL ", 'rotation': [-90, 0, 0]"
#define CLAMPED(panel) "{'panel': '" panel "', 'inside': [[0, 0], [3, 0], [3, 2], [0, 2]]}"
#define STIFF ", 'material': {'bend': 4e-4}, 'damping': 25"

static double sag_of(const char *pattern, const char *json)
{
    tulle_scene *scene = load_pattern(pattern, json, ON_REFERENCE);
    v3 start = point_at(scene, 0, 9, 0);
    step_scene(scene, 12);
    double sag = v3_distance(start, point_at(scene, 0, 9, 0));
    tulle_scene_destroy(scene);
    return sag;
}

/* A cantilever's sag is inverse to its stiffness. The seam's 1 cm is a quarter of the width. */
START_TEST(interfacing_and_seams_stiffen_in_proportion)
{
    const char *one = ALONE(0.01, STIFF PINNED(CLAMPED("a")));
    double plain = sag_of(PATTERN(PANEL("a", 9, 2, LEVEL), ""), one);
    ck_assert_double_eq_tol(
        plain / sag_of(PATTERN(PANEL("a", 9, 2, LEVEL ", 'interfacing': 3"), ""), one), 3, 0.4);
#define HALVES(keys)                                                                               \
    PATTERN(PANEL("a", 9, 2, LEVEL) "," PANEL("b", 9, 2, LEVEL ", 'translation': [0, 0, -2.1]"),   \
            ", 'stitches': [[" EDGE("a", 2) "," EDGE("b", 0) keys "]]")
    const char *two = ALONE(0.01, STIFF PINNED("[" CLAMPED("a") "," CLAMPED("b") "]"));
    ck_assert_double_eq_tol(sag_of(HALVES(""), two) / sag_of(HALVES(", {'stiffening': 5}"), two), 2,
                            0.4);
}
END_TEST

#define FRONTS(place, keys)                                                                        \
    PATTERN(PANEL("left", 12, 12, "") "," PANEL("right", 12, 12, ", 'translation': " place), keys)
#define BUTTONS                                                                                    \
    ", 'buttons': {'front': {'over': {'panel': 'left', 'points': [[10, 3], [10, 9]]}, "            \
    "'under': {'panel': 'right', 'points': [[2, 3], [2, 9]]}}}"
#define ZIP ", 'zips': {'front': {'sides': [" EDGE("left", 1) "," EDGE("right", 3) "]}}"
#define KEYED(from, to)                                                                            \
    ", 'fasteners': {'front': {'keys': [{'time': 0, 'value': " #from                               \
    "}, {'time': 0.01, 'value': " #to "}]}}"

static void assert_buttoned(tulle_scene *scene)
{
    ck_assert_int_eq(crossings_of(scene), 0);
    for (int y = 3; y < 12; y += 6) {
        v3 button = point_at(scene, 0, 10, y);
        ck_assert_double_lt(v3_distance(button, point_at(scene, 1, 2, y)), 0.02);
        ck_assert_double_eq_tol(height_over(scene, button, 1), 0.003, 0.0015);
    }
}

/* The lower side is placed beside the upper, over it, and in front of it. */
START_TEST(buttons_are_sewn_with_the_right_side_over)
{
    const char *patterns[] = {FRONTS("[14, 0, 0]", BUTTONS), FRONTS("[8, 0, 0]", BUTTONS),
                              FRONTS("[13, 0, 2]", BUTTONS)};
    tulle_scene *scene = load_pattern(patterns[_i], WEIGHTLESS(0.03, ""), ON_REFERENCE);
    assert_buttoned(scene);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(buttons_shut_over_time_from_the_wrong_side)
{
    tulle_error error;
    tulle_scene *scene =
        load_pattern(FRONTS("[30, 0, 0]", BUTTONS), WEIGHTLESS(0.03, KEYED(0, 1)), _i);
    const tulle_scene_object *top = tulle_scene_object_at(scene, 0);
    double positions[3 * SHEET_MOST_VERTICES];
    for (uint32_t v = 0; v < top->garment->vertex_count; v++) {
        tulle_place place;
        ASSERT_OK(tulle_garment_place_of(top->garment, v, &place, &error));
        v3_put(positions, v,
               (v3){place.point[0] + (place.panel ? 0.1 : 0), place.point[1],
                    place.panel ? 0.005 : 0});
    }
    ASSERT_OK(tulle_set_positions(tulle_scene_world(scene), top->handle, 0,
                                  top->garment->vertex_count, positions, &error));
    for (int frame = 0; frame < 36; frame++) {
        step_scene(scene, 1);
        ck_assert_int_eq(crossings_of(scene), 0);
    }
    assert_buttoned(scene);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_zip_bears_a_panel_until_it_opens)
{
    tulle_error error;
    tulle_scene *scene =
        load_pattern(FRONTS("[14, 0, 0]", ZIP), ALONE(0.04, PINNED("{'panel': 'left'}")), _i);
    const tulle_scene_object *top = tulle_scene_object_at(scene, 0);
    const double shares[] = {1, 0.5, 0};
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(tulle_fasten(tulle_scene_world(scene), top->handle, top->garment, "front",
                               shares[i], FRAME_SECONDS, NULL, &error));
        step_scene(scene, 10);
        for (int y = 0; y <= 12; y += 12)
            ck_assert((v3_distance(point_at(scene, 0, 12, y), point_at(scene, 1, 0, y)) < 0.003) ==
                      (y < 12 ? i < 2 : i < 1));
    }
    ASSERT_FAILS(tulle_fasten(tulle_scene_world(scene), top->handle, top->garment, "back", 1, 1,
                              NULL, &error),
                 TULLE_BAD_INPUT, "no zip or buttons named \"back\"");
    tulle_scene_destroy(scene);
}
END_TEST

#define LAPPED(place)                                                                              \
    PATTERN(PANEL("left", 12, 12, "") "," PANEL(                                                   \
                "right", 12, 12,                                                                   \
                ", 'lines': {'tape': {'vertices': [[3, 0], [3, 12]]}}, 'translation': " place),    \
            ", 'zips': {'front': {'sides': [" EDGE("left",                                         \
                                                   1) ", {'panel': 'right', 'line': 'tape'}]}}")

/* The lower side is placed beside the upper, and in front of it. */
START_TEST(a_zip_on_a_line_laps_its_first_side_over)
{
    tulle_scene *scene = load_pattern(_i ? LAPPED("[13, 0, 2]") : LAPPED("[14, 0, 0]"),
                                      WEIGHTLESS(0.03, ""), ON_REFERENCE);
    ck_assert_int_eq(crossings_of(scene), 0);
    for (int y = 3; y < 12; y += 3) {
        v3 tooth = point_at(scene, 0, 12, y);
        ck_assert_double_lt(v3_distance(tooth, point_at(scene, 1, 3, y)), 0.006);
        ck_assert_double_gt(height_over(scene, tooth, 1), 0.001);
    }
    tulle_scene_destroy(scene);
}
END_TEST

#define REVERSED(flag)                                                                             \
    FRONTS("[14, 0, 0]",                                                                           \
           ", 'stitches': [[" EDGE("left", 1) ", {'panel': 'right', 'edge': 3, 'reverse': " #flag  \
                                              "}, 'right_wrong']]")

static tulle_garment *mesh_pattern(const char *text)
{
    tulle_error error;
    tulle_pattern *pattern = NULL;
    struct stage stage = stage_pattern(text, "{}");
    ASSERT_OK(tulle_pattern_read(path_in(stage.folder.text, "top.json").text, &pattern, &error));
    return make_garment(pattern, 0.03);
}

static uint32_t vertex_at(const tulle_garment *garment, uint32_t panel, double x, double y)
{
    tulle_error error;
    uint32_t vertex = 0;
    ASSERT_OK(tulle_garment_vertex_at(garment, &(tulle_place){panel, {x / 100, y / 100}}, &vertex,
                                      &error));
    return vertex;
}

START_TEST(a_reversed_side_starts_at_its_other_end)
{
    tulle_garment *garment = mesh_pattern(_i ? REVERSED(true) : REVERSED(false));
    ck_assert_uint_eq(vertex_at(garment, 0, 12, 0), vertex_at(garment, 1, 0, _i ? 0 : 12));
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_loop_may_repeat_its_first_point)
{
    tulle_garment *garment = mesh_pattern(PATTERN(
        PANEL("a", 20, 20,
              ", 'holes': {'h': {'vertices': [[2, 2], [8, 2], [8, 8], [2, 2]]}}, 'lines': {'l': "
              "{'vertices': [[12, 12], [18, 12], [18, 18], [12, 12]], 'interfacing': 2}}"),
        ""));
    ck_assert_double_eq_tol(survey_of(garment).area, 0.2 * 0.2 - 0.06 * 0.06 / 2, 1e-6);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_garment_that_is_sewn_from_c_is_buttoned_until_it_is_opened)
{
    tulle_error error;
    tulle_object cloth;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_garment *garment = mesh_pattern(FRONTS("[14, 0, 0]", BUTTONS));
    ASSERT_OK(tulle_sew(world, garment, NULL, &cloth, &error));
    const uint32_t held[] = {vertex_at(garment, 0, 0, 12), vertex_at(garment, 0, 12, 12)};
    ASSERT_OK(tulle_pin(world, cloth, held, 2, NULL, &error));
    for (int shut = 1; shut >= 0; shut--) {
        step_frames(world, 10);
        double gap = v3_distance(position_of(world, cloth, vertex_at(garment, 0, 10, 9)),
                                 position_of(world, cloth, vertex_at(garment, 1, 2, 9)));
        ck_assert_msg((gap < 0.03) == shut, "the gap is %g m", gap);
        ASSERT_OK(tulle_fasten(world, cloth, garment, "front", 0, FRAME_SECONDS, NULL, &error));
    }
    tulle_garment_destroy(garment);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(pins_creases_and_paint_keep_their_places_at_any_edge_length)
{
#define PLACED                                                                                     \
    PINNED("{'panel': 'a', 'point': [20, 20]}")                                                    \
    ", 'creases': [{'place': {'panel': 'a', 'line': 'box', 'edge': 0}, 'angle': 30}], "            \
    "'gravity_scale': {'paint': [{'place': {'panel': 'a', 'inside': 'box'}, 'value': 3}]}"
    tulle_error error;
    tulle_scene *scene = load_pattern(PATTERN(PANEL("a", 20, 20,
                                                    ", 'lines': {'box': {'vertices': [[4, 4], [13, "
                                                    "4], [13, 11], [4, 11]], 'closed': true}}"),
                                              ""),
                                      _i ? ALONE(0.03, PLACED) : ALONE(0.05, PLACED), ON_REFERENCE);
    const tulle_scene_object *top = tulle_scene_object_at(scene, 0);
    for (uint32_t v = 0; v < top->garment->vertex_count; v++) {
        tulle_place place;
        double scale = 0;
        ASSERT_OK(tulle_garment_place_of(top->garment, v, &place, &error));
        ASSERT_OK(
            tulle_get(tulle_scene_world(scene), top->handle, "gravity_scale", v, &scale, &error));
        ck_assert((scale == 3) ==
                  (fabs(place.point[0] - 0.085) < 0.0451 && fabs(place.point[1] - 0.075) < 0.0351));
    }
    size_t count = 0;
    const uint32_t *along = tulle_garment_edge_vertices(top->garment, 0, 4, &count);
    tulle_crease crease = {.ends = {along[count - 2], along[count - 1]}};
    ASSERT_OK(tulle_get_creases(tulle_scene_world(scene), top->handle, &crease, 1, &error));
    ck_assert_double_eq(crease.angle, 30);
    step_scene(scene, 5);
    ASSERT_NEAR(point_at(scene, 0, 20, 20), (v3){0.2, 0.2, 0}, ROUNDING);
    ck_assert_double_lt(point_at(scene, 0, 0, 20).y, 0.19);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_spring_ends_on_a_group_of_its_own_cloth)
{
    tulle_scene *scene = load_pattern(
        FRONTS("[15, 0, 0]", ""),
        "{'objects': [" GARMENT(
            0.04,
            PINNED("{'panel': 'left'}")) "], 'constraints': [{'type': 'spring', 'object': 'top', "
                                         "'place': {'panel': 'right', 'point': [0, 12]}, 'to': "
                                         "{'object': 'top', 'group': 'left'}}]}",
        _i);
    step_scene(scene, 15);
    ck_assert_double_eq_tol(v3_distance(point_at(scene, 0, 12, 12), point_at(scene, 1, 0, 12)),
                            0.03, 0.002);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(bad_construction_is_refused_by_name)
{
#define LINED(keys)                                                                                \
    PATTERN(PANEL("a", 9, 9, ", 'lines': {'roll': {'vertices': [[0, 4], [9, 4]]" keys "}}"), "")
    static const char *const cases[][3] = {
        {LINED(", 'fold': 200"), ALONE(0.05, ""), "a.lines.roll.fold"},
        {PATTERN(PANEL("a", 9, 9, ", 'hole': {}"), ""), ALONE(0.05, ""),
         "a.hole: unknown key; the nearest known one is \"holes\""},
        {PATTERN(PANEL("a", 9, 9, ", 'label': 'body'"), ", 'elastic': []"), ALONE(0.05, ""),
         "the nearest known one is \"elastics\""},
        {FRONTS("[14, 0, 0]", ", 'zips': {'z': {'sides': [" EDGE("left", 1) "," EDGE(
                                  "right", 3) ", {'fold': 90}]}}"),
         ALONE(0.05, ""), "a fold needs a seam of two borders"},
        {LINED(", 'interfacing': 2"), ALONE(0.05, ""),
         "panel \"a\", line \"roll\": interfacing needs a closed"},
        {LINED(""), ALONE(0.05, PINNED("{'panel': 'a', 'line': 'rol'}")),
         "panel \"a\" has no line \"rol\"; the nearest name is \"roll\""},
        {LINED(""), ALONE(0.05, PINNED(EDGE("a", 9))), "panel \"a\" has no edge 9"},
        {LINED(""), ALONE(0.05, PINNED("{'panel': 'a', 'point': [30, 0]}")),
         "the point (30, 0) is not on it"},
        {LINED(""), ALONE(0.05, KEYED(0, 1)), "has zips or buttons"},
        {LINED(""), SCENE(CLOTH(PINNED(EDGE("a", 0)))), "\"cape\" has no \"pattern\""},
        {FRONTS("[14, 0, 0]", ZIP), ALONE(0.05, ", 'fasteners': {'frnt': 0}"),
         "the nearest is \"front\""},
        {FRONTS("[14, 0, 0]", ZIP BUTTONS), ALONE(0.05, ""), "already named \"front\""},
        {PATTERN(PANEL("left", 9, 9, "") "," PANEL("right", 9, 9, ""), BUTTONS), ALONE(0.05, ""),
         "button 0, at (10, 3), is not on panel \"left\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tulle_error error;
        tulle_scene *scene = NULL;
        struct stage stage = stage_pattern(cases[i][0], cases[i][1]);
        ASSERT_FAILS(tulle_scene_load(stage.scene.text, NULL, &scene, &error), TULLE_BAD_INPUT,
                     cases[i][2]);
    }
}
END_TEST

Suite *scene_construction_suite(void)
{
    Suite *suite = suite_create("scene_construction");
    TCase *tests = add_case(suite, "all", NULL), *slow = add_case(suite, "slow", "slow");
    ADD_ON_BACKENDS(tests, a_pocket_hangs_on_the_outside_of_its_panel);
    tcase_add_test(tests, an_inside_pocket_hangs_behind_its_panel);
    ADD_ON_BACKENDS(tests, a_fold_holds_its_angle);
    tcase_add_test(tests, a_collar_falls_outside_the_panel_that_it_is_sewn_to);
    tcase_add_loop_test(tests, a_panel_is_folded_over_at_its_seam, 0, 2);
    tcase_add_test(tests, a_folded_seam_takes_its_angle);
    ADD_ON_BACKENDS(tests, elastic_has_gathered_its_edge_when_sewing_ends);
    tcase_add_test(slow, interfacing_and_seams_stiffen_in_proportion);
    tcase_add_loop_test(tests, buttons_are_sewn_with_the_right_side_over, 0, 3);
    ADD_ON_BACKENDS(slow, buttons_shut_over_time_from_the_wrong_side);
    ADD_ON_BACKENDS(tests, a_zip_bears_a_panel_until_it_opens);
    tcase_add_loop_test(tests, a_zip_on_a_line_laps_its_first_side_over, 0, 2);
    tcase_add_loop_test(tests, a_reversed_side_starts_at_its_other_end, 0, 2);
    tcase_add_test(tests, a_loop_may_repeat_its_first_point);
    tcase_add_test(tests, a_garment_that_is_sewn_from_c_is_buttoned_until_it_is_opened);
    tcase_add_loop_test(tests, pins_creases_and_paint_keep_their_places_at_any_edge_length, 0, 2);
    ADD_ON_BACKENDS(tests, a_spring_ends_on_a_group_of_its_own_cloth);
    tcase_add_test(tests, bad_construction_is_refused_by_name);
    return suite;
}
