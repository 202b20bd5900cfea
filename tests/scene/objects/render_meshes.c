/* Subdivided, solid and finer render meshes, against geometry. */
#include "mesh/spatial/intersections.h"
#include "mesh/tets/boundary.h"
#include "tests/scene/grid_support.h"

#include <stdio.h>

static tulle_error error;

#define SHEET(keys) "{'name': 'a', 'type': 'cloth', 'mesh': 'coarse.obj'" keys "}"
#define RADIUS 0.1

/* Half a cylinder about z, with the square's arc lengths nearly. */
static v3 arch(double u, double v)
{
    return (v3){-RADIUS * cos(M_PI * u), RADIUS * sin(M_PI * u), 0.4 * v - 0.2};
}

/* Two faces of a box. */
static v3 roof(double u, double v)
{
    return (v3){0.4 * u - 0.2, 0.2 - fabs(0.4 * u - 0.2), 0.4 * v - 0.2};
}

static tulle_scene *load_sheet(const char *json, int cells, grid_shape *shape)
{
    struct stage stage = stage_scene(json);
    write_grid(&stage, "coarse.obj", cells, shape);
    write_grid(&stage, "fine.obj", 4 * cells, shape);
    return load_on_reference(&stage);
}

static const tulle_surface *render_of(tulle_scene *scene, size_t object)
{
    const tulle_surface *surface = NULL;
    ASSERT_OK(tulle_scene_get_render(scene, object, &surface, &error));
    return surface;
}

static struct raw_mesh mesh_of(const tulle_surface *surface)
{
    return (struct raw_mesh){.vertex_count = (int)surface->vertex_count,
                             .triangle_count = (int)surface->triangle_count,
                             .positions = surface->positions,
                             .triangles = surface->triangles};
}

static uint64_t crossings_of(struct raw_mesh one, struct raw_mesh other)
{
    struct intersection_count found[2];
    ck_assert(tl_count_intersections(&one, &other, &found[0]) &&
              tl_count_intersections(&other, &one, &found[1]));
    return found[0].count + found[1].count;
}

/* By the divergence theorem, about a point. Only a closed surface gives the same about all. */
static double volume_about(const double *positions, const uint32_t *triangles, size_t count,
                           v3 point)
{
    double sum = 0;
    for (const uint32_t *corners = triangles; corners < triangles + 3 * count; corners += 3)
        sum += v3_dot(face_normal(positions, corners), v3_sub(v3_at(positions, *corners), point));
    return sum / 6;
}

/* A flat sheet is bent into an arch of 8 chords, whose middles are 1.9 mm inside the circle. */
START_TEST(a_render_mesh_on_chords_follows_their_circle)
{
    tulle_scene *scene =
        load_sheet(_i ? SCENE(SHEET(", 'render': 'fine.obj'")) : SCENE(SHEET(", 'subdivide': 2")),
                   8, level_square);
    double bent[3 * 81];
    for (int row = 0; row < 9; row++)
        for (int column = 0; column < 9; column++)
            v3_put(bent, 9 * row + column, arch(column / 8.0, row / 8.0));
    ASSERT_OK(tulle_set_positions(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle,
                                  0, 81, bent, &error));
    const tulle_surface *surface = render_of(scene, 0);
    double worst = 0, sagitta = RADIUS * (1 - cos(M_PI / 16));
    ck_assert_uint_eq(surface->triangle_count, (size_t)2 * 32 * 32);
    for (size_t v = 0; v < surface->vertex_count; v++) {
        v3 point = v3_at(surface->positions, v);
        /* Nothing tells the curve of the first and last chords. */
        if (point.y > RADIUS * sin(M_PI / 4))
            worst = fmax(worst, fabs(hypot(point.x, point.y) - RADIUS));
    }
    ck_assert_double_lt(worst, 0.1 * sagitta);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_modelled_crease_stays_sharp)
{
    tulle_scene *scene = load_sheet(SCENE(SHEET(", 'subdivide': 1")), 2, roof);
    const tulle_surface *surface = render_of(scene, 0);
    int on_ridge = 0;
    for (size_t v = 0; v < surface->vertex_count; v++)
        on_ridge += fabs(v3_at(surface->positions, v).y - 0.2) < 1e-9;
    ck_assert_int_eq(on_ridge, 5);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_solid_sheet_is_closed_and_keeps_its_volume_uvs_and_materials_through_a_cut)
{
    struct stage stage = stage_scene("{'gravity': [0, 0, 0], 'objects': [" SHEET(
        ", 'subdivide': 1, 'solidify': true, "
        "'thickness': 0.004, 'self_collide': false") "], "
                                                     "'events': [{'time': 0, 'cut': {'object': "
                                                     "'a', 'center': [0.03, 0, 0], "
                                                     "'normal': [1, 0, 0.2], 'radius': 9}}]}");
    write_grid(&stage, "coarse.obj", 4, level_square);
    record_run(&stage, output_to(stage.out.text, "obj,usd", 1));
    size_t whole = 0;
    for (int frame = 0; frame < 2; frame++) {
        tulle_mesh *mesh = NULL;
        const tulle_appearance *look = NULL;
        const char *name = frame ? "a_render_0001.obj" : "a_render_0000.obj";
        ASSERT_OK(tulle_mesh_read(path_in(stage.out.text, name).text, &mesh, &error));
        ASSERT_OK(tulle_mesh_get_appearance(mesh, &look, &error));
        for (int k = 0; k < 2; k++)
            ck_assert_double_eq_tol(volume_about(mesh->positions, mesh->triangles,
                                                 mesh->triangle_count, (v3){k, 2 * k, 3 * k}),
                                    0.4 * 0.4 * 0.004, 1e-6);
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            v3 point = v3_at(mesh->positions, mesh->triangles[i]);
            v3 right = level_square(mesh->uvs[2 * i], mesh->uvs[2 * i + 1]);
            ASSERT_AT(point, right.x, copysign(0.002, point.y), right.z, 1e-5);
            if (fabs(point.z) > 1e-5)
                ck_assert_str_eq(look->materials[look->triangle_materials[i / 3]].name,
                                 point.z < 0 ? "back" : "front");
        }
        ck_assert_uint_gt(mesh->triangle_count, whole);
        whole = mesh->triangle_count;
        tulle_mesh_destroy(mesh);
    }
}
END_TEST

/* Each is 10 mm thick to look at, but they lie 2 mm apart and the lower is 1 mm from the floor. */
START_TEST(thickness_gives_way_to_a_floor_and_to_another_layer)
{
    tulle_scene *scene = load_sheet(
        SCENE(SHEET(
            ", 'solidify': 0.01") ", {'name': 'b', 'type': 'cloth', 'mesh': 'fine.obj', "
                                  "'solidify': 0.01, 'translate': [0, 0.002, 0], 'scale': "
                                  "1.1}, " COLLIDER(
                                      ", 'plane': {'point': [0, -0.001, 0], 'normal': [0, 1, 0]}")),
        2, level_square);
    const tulle_surface *lower = render_of(scene, 0), *upper = render_of(scene, 1);
    for (size_t v = 0; v < lower->vertex_count; v++)
        ck_assert_double_lt(fabs(v3_at(lower->positions, v).y), 0.001);
    for (size_t v = 0; v < upper->vertex_count / 2; v++) {
        v3 top = v3_at(upper->positions, v),
           under = v3_at(upper->positions, v + upper->vertex_count / 2);
        bool is_over_lower = fmax(fabs(under.x), fabs(under.z)) < 0.15;
        ck_assert_double_gt(under.y, is_over_lower ? 0.001 : -0.001);
        if (is_over_lower)
            ck_assert_double_eq_tol(v3_distance(top, under), 0.01, 1e-9);
    }
    tulle_scene_destroy(scene);
}
END_TEST

/* A ridge comes within 0.5 mm of the sheet, between two rows of its vertices. */
START_TEST(a_solids_back_keeps_off_a_ridge_between_its_vertices)
{
    struct stage stage = stage_scene(SCENE(SHEET(", 'solidify': 0.01") ", " COLLIDER(
        ", 'mesh': 'roof.obj', 'translate': [0.07, -0.2005, 0]")));
    write_grid(&stage, "coarse.obj", 2, level_square);
    write_grid(&stage, "roof.obj", 2, roof);
    tulle_scene *scene = load_on_reference(&stage);
    const tulle_surface *surface = render_of(scene, 0);
    const double ridge[] = {0.07, -0.0005, -0.15, 0.07, -0.0005, 0.15, 0.17, -0.1005, 0};
    struct raw_mesh slope = {.vertex_count = 3,
                             .triangle_count = 1,
                             .positions = ridge,
                             .triangles = (const uint32_t[]){0, 1, 2}};
    ck_assert_uint_eq(crossings_of(mesh_of(surface), slope), 0);
    for (size_t v = 0; v < surface->vertex_count / 2; v++)
        ck_assert_double_eq_tol(v3_at(surface->positions, v).y, 0.005, 1e-6);
    tulle_scene_destroy(scene);
}
END_TEST

#define DRAPE(keys)                                                                                \
    "{'solver': {'method': 'projection'}, 'objects': [" SHEET(keys) ", " COLLIDER(                 \
        ", 'sphere': {'center': [0.01, -0.065, 0], 'radius': 0.06}") "]}"

START_TEST(a_drapes_render_mesh_crosses_neither_itself_nor_the_ball_under_it)
{
    static const char *const scenes[] = {DRAPE(", 'render': 'fine.obj'"),
                                         DRAPE(", 'subdivide': 2, 'solidify': true")};
    tulle_scene *scene = load_sheet(scenes[_i], 10, level_square);
    for (int i = 0; i < 4; i++) {
        step_scene(scene, 6);
        const tulle_surface *surface = render_of(scene, 0);
        ck_assert_uint_eq(crossings_of(mesh_of(surface), mesh_of(surface)), 0);
        double nearest = INFINITY;
        for (size_t v = 0; v < surface->vertex_count; v++)
            nearest =
                fmin(nearest, v3_distance(v3_at(surface->positions, v), (v3){0.01, -0.065, 0}));
        ck_assert_double_gt(nearest, 0.06);
    }
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(bad_finishes_are_refused)
{
    static const char *const rows[][2] = {
        {SCENE(CLOTH(", 'subdivide': 4")), "subdivide: must be a whole number from 0 to 3"},
        {SCENE(CLOTH(", 'solidify': -1")), "solidify: must be"},
        {SCENE(CLOTH(", 'solidify': true, 'render': 'flag.obj'")), "has one already"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ASSERT_FAILS(tulle_scene_check(stage_scene(rows[i][0]).scene.text, NULL, &error),
                     TULLE_BAD_INPUT, rows[i][1]);
}
END_TEST

Suite *render_meshes_suite(void)
{
    Suite *suite = suite_create("render_meshes");
    TCase *tests = add_case(suite, "small", NULL);
    tcase_add_loop_test(tests, a_render_mesh_on_chords_follows_their_circle, 0, 2);
    tcase_add_test(tests, a_modelled_crease_stays_sharp);
    tcase_add_test(tests,
                   a_solid_sheet_is_closed_and_keeps_its_volume_uvs_and_materials_through_a_cut);
    tcase_add_test(tests, thickness_gives_way_to_a_floor_and_to_another_layer);
    tcase_add_test(tests, a_solids_back_keeps_off_a_ridge_between_its_vertices);
    tcase_add_test(tests, bad_finishes_are_refused);
    tcase_add_loop_test(add_case(suite, "drapes", "slow"),
                        a_drapes_render_mesh_crosses_neither_itself_nor_the_ball_under_it, 0, 2);
    return suite;
}
