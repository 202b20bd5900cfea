/* Stopping at rest, and judging a drape. */
#include "base/pool.h"
#include "tests/rig/rig_support.h"

#include <stdio.h>
#include <stdlib.h>

#define FLOOR COLLIDER(", 'plane': {'point': [0, -0.05, 0], 'normal': [0, 1, 0]}")

static tulle_error error;

/* As the command does. The caller releases the report. */
static json_t *run(const struct stage *stage, const char *format, uint32_t every)
{
    tulle_scene *scene = load_on_reference(stage);
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage->out.text;
    def.format = format;
    def.every = every;
    def.last_frame = tulle_scene_frames(scene);
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    while (tulle_scene_frame(scene) < def.last_frame && !tulle_scene_is_at_rest(scene)) {
        ASSERT_OK(tulle_scene_step(scene, &error));
        ASSERT_OK(tulle_output_write(output, &error));
    }
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    return read_report(stage);
}

static const char *reason_in(const json_t *report)
{
    const json_t *verdict = json_object_get(report, "verdict");
    const char *reason = json_string_value(json_object_get(verdict, "reason"));
    ck_assert(json_is_true(json_object_get(verdict, "passed")) == !reason);
    return reason;
}

START_TEST(a_run_stops_once_its_cloth_has_lain_still_and_writes_that_frame)
{
    struct stage stage = stage_scene("{'stop_at_rest': {'seconds': 0.1}, 'objects': [" CLOTH(
        ", 'air_drag': 0, 'damping': 0") "," FLOOR "]}");
    json_t *report = run(&stage, "obj,mdd", 50);
    /* It lands within frame 6 or just after, and then lies still for 6. */
    int frames = (int)number_in(report, "frames");
    ck_assert(frames >= 12 && frames <= 14);
    ck_assert_ptr_null(reason_in(report));
    char name[32];
    snprintf(name, sizeof name, "cape_%04d.obj", frames);
    ASSERT_CONTAINS(list_folder(stage.out.text).text, name);
    size_t size = 0;
    free(read_text(path_in(stage.out.text, "cape.mdd").text, &size));
    ck_assert_uint_eq(size, 8 + 2 * (4 + 5 * 12));
    json_decref(report);
}
END_TEST

START_TEST(stillness_before_the_last_key_is_not_rest)
{
    struct stage stage = stage_scene(
        "{'frames': 40, 'stop_at_rest': {'seconds': 0.1}, 'gravity': {'keys': [{'time': 0.5, "
        "'value': [0, 0, 0]}, {'time': 0.55, 'value': [0, -9, 0]}]}, 'objects': [" CLOTH("") "]}");
    json_t *report = run(&stage, "obj", 50);
    ck_assert_double_eq(number_in(report, "frames"), 40);
    ASSERT_CONTAINS(reason_in(report), "not come to rest");
    json_decref(report);
}
END_TEST

/* The clip is still from its own 1 s on, and the cache from its first sample. */
static const struct {
    const char *json;
    int frames;
} lulls[] = {
    {"'objects': [" PUPPET("collider", ", 'animation': {'clip': 'Walk', 'to': 2}") "]", 21},
    {"'start_frame': 3, 'objects': [" PUPPET(
         "collider", ", 'animation': {'clip': 'Walk', 'to': 2, 'speed': 2}") "]",
     8},
    {"'objects': [" CLOTH(", 'cache': 'flag.pc2'") "]", 5},
};

START_TEST(stillness_in_a_clip_or_a_cache_is_not_rest)
{
    char json[400];
    snprintf(json, sizeof json,
             "{'fps': 10, 'solver': {'substeps': 1}, 'stop_at_rest': {'seconds': 0.1}, %s}",
             lulls[_i].json);
    struct stage stage = stage_puppet(json);
    stage_animation(&stage, 1, (const float[5]){0}, 5);
    json_t *report = run(&stage, "obj", 50);
    ck_assert_double_eq(number_in(report, "frames"), lulls[_i].frames);
    json_decref(report);
}
END_TEST

/* The strip starts upright beside its body, and its foot is pinned. */
START_TEST(cloth_that_has_fallen_fails_though_its_lowest_part_stayed)
{
    struct stage stage = stage_scene(
        "{'frames': 20, 'objects': [{'name': 'leg', 'type': 'collider', 'mesh': 'strip.obj', "
        "'collide': false}, {'name': 'sock', 'type': 'cloth', 'mesh': 'strip.obj', 'air_drag': 0, "
        "'velocity': [0, 0, 2], 'pins': [{'vertices': [0, 1]}]}]}");
    write_text(path_in(stage.folder.text, "strip.obj").text,
               "v 0 0 0\nv 0.2 0 0\nv 0.2 0.3 0\nv 0 0.3 0\nv 0.2 0.6 0\nv 0 0.6 0\nv 0.2 0.9 0\nv "
               "0 0.9 0\n"
               "f 1 2 3 4\nf 4 3 5 6\nf 6 5 7 8\n");
    json_t *report = run(&stage, "obj", 50);
    ASSERT_CONTAINS(reason_in(report), "\"sock\" has slipped");
    json_decref(report);
}
END_TEST

#define WORN(world, cloth, body)                                                                   \
    "{'frames': 30" world ", 'objects': [" CLOTH(                                                  \
        ", 'air_drag': 0, 'damping': 0" cloth) "," COLLIDER(", 'mesh': 'flag.obj'" body) "]}"

START_TEST(cloth_that_falls_off_its_body_fails_and_cloth_that_rides_on_it_passes)
{
    struct stage fallen = stage_scene(WORN("", ", 'translate': [0, -0.02, 0]", ""));
    json_t *report = run(&fallen, "obj", 50);
    ASSERT_CONTAINS(reason_in(report), "\"cape\" has slipped");
    ck_assert_double_eq_tol(number_in(json_object_get(report, "verdict"), "slip"), 9.81 / 8, 0.01);
    json_decref(report);

    struct stage allowed =
        stage_scene(WORN(", 'limits': {'slip': 2}", ", 'translate': [0, -0.02, 0]", ""));
    struct stage lifted =
        stage_scene(WORN("", ", 'scale': 0.5, 'translate': [0.2, 0.002, 0.2]",
                         ", 'keys': [{'time': 0}, {'time': 1, 'translate': [0, 0.6, 0]}]"));
    for (int i = 0; i < 2; i++) {
        report = run(i ? &allowed : &lifted, "obj", 50);
        ck_assert_ptr_null(reason_in(report));
        json_decref(report);
    }
}
END_TEST

START_TEST(cloth_that_is_held_too_tight_fails_by_its_strain)
{
    struct stage stage = stage_scene("{'frames': 1, 'limits': {'strain': 0.2}, 'objects': [" CLOTH(
        ", 'rest_scale': 0.8, 'pins': [{'vertices': [0, 1, 2, 3, 4]}]") "]}");
    json_t *report = run(&stage, "obj", 1);
    ASSERT_CONTAINS(reason_in(report), "has a strain of 0.25");
    json_decref(report);
}
END_TEST

START_TEST(a_verdict_without_a_size_is_told_to_set_it)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    tulle_scene *scene = load_on_reference(&stage);
    ASSERT_FAILS(tulle_scene_judge(scene, &(tulle_verdict){0}, &error), TULLE_BAD_INPUT,
                 "set it to sizeof(tulle_verdict)");
    tulle_scene_destroy(scene);
}
END_TEST

/* One body of two tetrahedra, whose level faces overlap between y = -0.1 and 0.1. */
static void write_overlapping_body(const struct stage *stage)
{
    static const float points[8][3] = {{-1, 0.1F, -1},  {0, 0.1F, 1},   {1, 0.1F, -1}, {0, -1, 0},
                                       {-1, -0.1F, -1}, {1, -0.1F, -1}, {0, -0.1F, 1}, {0, 1, 0}};
    FILE *mesh = fopen(path_in(stage->folder.text, "body.obj").text, "w");
    FILE *cache = fopen(path_in(stage->folder.text, "body.pc2").text, "wb");
    ck_assert(mesh && cache);
    for (int v = 0; v < 8; v++)
        fprintf(mesh, "v %g %g %g\n", points[v][0], points[v][1], points[v][2]);
    fputs("f 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\nf 5 6 7\nf 6 5 8\nf 7 6 8\nf 5 7 8\n", mesh);
    const struct {
        char magic[12];
        int32_t version, count;
        float start, rate;
        int32_t samples;
    } head = {"POINTCACHE2", 1, 8, 0, 1, 1};
    ck_assert(fwrite(&head, sizeof head, 1, cache) && fwrite(points, sizeof points, 1, cache));
    ck_assert(fclose(mesh) == 0 && fclose(cache) == 0);
}

/* A scrap stands through the lower part's top, or through the upper part's open side. */
START_TEST(crossings_within_a_bodys_overlap_with_itself_are_counted_apart)
{
    struct stage stage = stage_scene(
        "{'objects': [{'name': 'scrap', 'type': 'cloth', 'mesh': 'scrap.obj'}," COLLIDER(
            ", 'mesh': 'body.obj', 'animation': 'body.pc2'") "]}");
    write_overlapping_body(&stage);
    write_text(path_in(stage.folder.text, "scrap.obj").text,
               _i == 0 ? "v 0 0.05 0\nv 0.05 0.05 0\nv 0 0.15 0\nf 1 2 3\n"
                       : "v 0 0.5 -0.3\nv 0.05 0.5 -0.3\nv 0 0.5 -0.6\nf 1 2 3\n");
    tulle_scene *scene = load_on_reference(&stage);
    tulle_verdict verdict = {.size = sizeof verdict};
    ASSERT_OK(tulle_scene_judge(scene, &verdict, &error));
    ck_assert_uint_eq(verdict.overlap_crossings, _i == 0 ? 2 : 0);
    ck_assert_uint_eq(verdict.crossings, _i == 0 ? 0 : 2);
    tulle_scene_destroy(scene);
}
END_TEST

Suite *verdicts_suite(void)
{
    Suite *suite = suite_create("verdicts");
    TCase *tests = add_case(suite, "quick", NULL);
    tcase_add_test(tests, a_run_stops_once_its_cloth_has_lain_still_and_writes_that_frame);
    tcase_add_test(tests, stillness_before_the_last_key_is_not_rest);
    tcase_add_loop_test(tests, stillness_in_a_clip_or_a_cache_is_not_rest, 0, COUNT_OF(lulls));
    tcase_add_test(tests, cloth_that_has_fallen_fails_though_its_lowest_part_stayed);
    tcase_add_test(tests, cloth_that_falls_off_its_body_fails_and_cloth_that_rides_on_it_passes);
    tcase_add_test(tests, cloth_that_is_held_too_tight_fails_by_its_strain);
    tcase_add_loop_test(tests, crossings_within_a_bodys_overlap_with_itself_are_counted_apart, 0,
                        2);
    tcase_add_test(tests, a_verdict_without_a_size_is_told_to_set_it);
    return suite;
}
