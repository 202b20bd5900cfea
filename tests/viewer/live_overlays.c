/* What marks and maps hold, with no window. */
#include "tests/viewer/session_support.h"

static struct status *showing(const char *words)
{
    struct overlays overlays = default_overlays();
    ck_assert(read_overlays(words, &overlays));
    OBEY(VERB_SHOW, .overlays = overlays);
    return player_status(&player);
}

/* The wall's edges cross the sheet along x = 0.01, and the sheet's cross the wall. */
START_TEST(marks_show_pins_contacts_and_crossings)
{
    enter_scene(
        "",
        ",{\"name\": \"wall\", \"type\": \"collider\", \"mesh\": \"wall.obj\", \"collide\": false},"
        "{\"name\": \"floor\", \"type\": \"collider\", \"plane\": {\"point\": [0, 0.2, 0], "
        "\"normal\": [0, 1, 0]}}");
    write_text("wall.obj", "v 0.01 0.41 -1\nv 0.01 0.41 1\nv 0.01 0.51 0.001\nf 1 2 3\n");
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
    go_to(1);
    struct status *status = showing("pins,contacts,crossings");
    const struct marks *marks = status->frame.marks;
    ck_assert_uint_eq(marks[LAYER_PINS].count, SHEET_SIDE);
    ck_assert_uint_eq(marks[LAYER_CONTACTS].count, SHEET_SIDE);
    ck_assert_uint_ge(marks[LAYER_CROSSINGS].count, 4);
    for (size_t i = 0; i < marks[LAYER_CROSSINGS].count; i++) {
        const float *point = marks[LAYER_CROSSINGS].points + 3 * i;
        ck_assert(fabsf(point[0] - 0.01F) < 1e-6F && fabsf(point[1] - 0.46F) < 0.051F &&
                  fabsf(point[2]) < 1e-3F);
    }
    ck_assert(status->frame.has_floor && status->frame.floor == 0.2);
    status_destroy(status);
}
END_TEST

START_TEST(the_seams_of_a_sheet_are_its_border)
{
    open_scene("", "");
    struct status *status = showing("seams");
    const struct figure *seams = status->frame.figures->next;
    ck_assert_ptr_nonnull(seams);
    ck_assert_uint_eq(seams->triangle_count, (size_t)4 * 4 * (SHEET_SIDE - 1));
    for (size_t i = 0; i < seams->vertex_count; i++) {
        v3 at = v3_at(seams->positions, i);
        ck_assert_double_eq_tol(fmax(fabs(at.x), fabs(at.y - 0.5)), 0.299, 0.0011);
    }
    status_destroy(status);
}
END_TEST

/* The shirt's panels lie flat, and face +Z. */
START_TEST(a_button_stands_on_the_front_of_its_cloth)
{
    tulle_error error;
    tulle_pattern *pattern = NULL;
    tulle_garment *garment = NULL;
    ASSERT_OK(
        tulle_pattern_read(source_path("examples/shirt.pattern.json").text, &pattern, &error));
    ASSERT_OK(tulle_garment_create(pattern, 0.05, &garment, &error));
    struct pool pool = {0};
    double *flat = TAKE(&pool, double, 3 * garment->vertex_count);
    for (uint32_t v = 0; flat && v < garment->vertex_count; v++) {
        tulle_place place;
        ASSERT_OK(tulle_garment_place_of(garment, v, &place, &error));
        v3_put(flat, v, (v3){place.point[0], place.point[1], 0});
    }
    tulle_mesh buttons;
    ASSERT_OK(buttons_mesh(garment, &(tulle_mesh){.positions = flat}, &pool, &buttons, &error));
    /* The lowest of seven is 10 cm above the hem. */
    double height = 0;
    for (size_t i = 0; i < buttons.vertex_count / 7; i++) {
        v3 at = v3_at(buttons.positions, i);
        ck_assert_double_lt(hypot(at.x, at.y - 0.1), 0.0061);
        height = fmax(height, at.z);
    }
    ck_assert_double_eq_tol(height, 0.003, 1e-9);
    tl_pool_free(&pool);
    tulle_garment_destroy(garment);
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(triangles_of_one_constraint_colour_share_no_vertex)
{
    open_scene("", "");
    struct status *status = showing("constraints");
    const struct figure *sheet = status->frame.figures;
    for (size_t i = 0; i < 3 * sheet->triangle_count; i++)
        for (size_t other = 0; other < i; other++)
            if (sheet->triangles[i] == sheet->triangles[other])
                ck_assert(sheet->corners[i].value >= 0 &&
                          sheet->corners[i].value != sheet->corners[other].value);
    status_destroy(status);
}
END_TEST

/* Along a hanging sheet the tension is the weight below: 0.15 × 9.81 × 0.6 N/m at the top. */
START_TEST(the_stress_map_reads_in_the_legends_unit)
{
    open_scene(", \"damping\": 30", "");
    OBEY(VERB_SET, WORLD, .name = "solver.substeps", .numbers = {100});
    go_to(20);
    struct status *status = showing("stress");
    const struct figure *sheet = status->frame.figures;
    ck_assert_str_eq(status->frame.legends[0].unit, "N/m");
    for (size_t i = 0; i < 3 * sheet->triangle_count; i++)
        if (sheet->triangles[i] == MIDDLE)
            ck_assert_double_eq_tol(sheet->corners[i].value * status->frame.legends[0].high,
                                    0.15 * 9.81 * 0.3, 0.05);
    status_destroy(status);
}
END_TEST

START_TEST(the_reference_runs_beside_the_device_and_takes_the_same_edits)
{
    enter_scene(", \"self_collide\": false", "");
    open_path("scene.json", TULLE_DEVICE_CPU);
    status_destroy(showing("reference"));
    OBEY(VERB_SET, WORLD, .name = "gravity", .numbers = {0, -9, 5});
    go_to(4);
    struct status *status = player_status(&player);
    ck_assert_double_gt(place_of(CORNER).z, 0.005);
    ck_assert(status->frame.figures->mapped);
    ck_assert_double_lt(status->frame.legends[0].high, 0.2); /* mm; it is 1 where all are 0 */
    status_destroy(status);
}
END_TEST

Suite *live_overlays_suite(void)
{
    Suite *suite = suite_create("live_overlays");
    TCase *tests = add_case(suite, "sessions", NULL);
    tcase_add_checked_fixture(tests, NULL, close_scene);
    tcase_add_test(tests, marks_show_pins_contacts_and_crossings);
    tcase_add_test(tests, the_seams_of_a_sheet_are_its_border);
    tcase_add_test(tests, triangles_of_one_constraint_colour_share_no_vertex);
    tcase_add_test(tests, the_stress_map_reads_in_the_legends_unit);
    tcase_add_test(tests, the_reference_runs_beside_the_device_and_takes_the_same_edits);
    tcase_add_test(add_case(suite, "shapes", NULL), a_button_stands_on_the_front_of_its_cloth);
    return suite;
}
