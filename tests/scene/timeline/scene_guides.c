/* A fine cloth that a coarse run's frames guide. Only the previews have gravity or a velocity, so
 * all the motion of the fine ones is the guide's. */
#include "base/pool.h"
#include "tests/scene/grid_support.h"

#include <stdlib.h>
#include <unistd.h>

static tulle_error error;

#define STILL(cloth, keys)                                                                         \
    "{'frames': 40, 'gravity': [0, 0, 0], 'objects': [{'name': 'a', 'type': 'cloth', "             \
    "'air_drag': 0, 'damping': 0, " cloth "}]" keys "}"
#define PLACED "'scale': 0.5, 'translate': [1, 2, 3], "
#define COARSE PLACED "'mesh': 'coarse.obj', 'velocity': [0.3, 0.2, 0]"
#define FINE PLACED "'mesh': 'fine.obj', 'guide': {'cache': 'out/a.pc2', 'mesh': 'coarse.obj'}"
#define TUBE(edge) "'pattern': 'tube.json', 'sewing': {'edge_length': " #edge ", 'settle': 0}, "

static void replace_scene(const struct stage *stage, const char *json)
{
    char *text = read_text(stage_scene(json).scene.text, NULL);
    write_text(stage->scene.text, text);
    free(text);
}

static struct stage run_preview(const char *preview, uint32_t frames, const char *final)
{
    struct stage stage = stage_scene(preview);
    ck_assert_int_eq(chdir(stage.folder.text), 0);
    write_grid(&stage, "coarse.obj", 2, level_square);
    write_grid(&stage, "fine.obj", 6, level_square);
    write_tube_pattern(stage.folder.text, 0.3, 0.2);
    record_run(&stage, output_to("out", "obj,pc2", frames));
    replace_scene(&stage, final);
    return stage;
}

START_TEST(a_fine_mesh_keeps_its_previews_motion_through_a_cut_and_coasts_after_its_end)
{
    struct stage stage = run_preview(
        STILL(COARSE, ""), 24,
        STILL(FINE, ", 'events': [{'time': 0, 'cut': {'object': 'a', 'center': [1.01, 2, 3], "
                    "'normal': [1, 0, 0], 'radius': 0.05}}]"));
    tulle_scene *scene = load_on_reference(&stage);
    ASSERT_CONTAINS(tulle_scene_notice_at(scene, 0), "ends at frame 24");
    step_until(scene, 30);
    ASSERT_AT(position_in(scene, 0, 0), 0.9 + 0.15, 2.1, 2.9, 1e-3);
    ASSERT_AT(position_in(scene, 0, 48), 1.1 + 0.15, 2.1, 3.1, 1e-3);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_guided_run_resumes_to_the_same_bits)
{
    struct stage stage = run_preview(STILL(COARSE, ""), 8, STILL(FINE, ""));
    tulle_output_def def = output_to("parts", "obj", 3);
    def.checkpoint_every = 3;
    record_run(&stage, def);
    def.resume = true;
    def.last_frame = 6;
    record_run(&stage, def);
    record_run(&stage, output_to("whole", "obj", 6));
    char *resumed = read_text("parts/a_0006.obj", NULL),
         *whole = read_text("whole/a_0006.obj", NULL);
    ck_assert(strcmp(resumed, whole) == 0);
    free(resumed);
    free(whole);
}
END_TEST

START_TEST(a_previews_jump_gives_no_kick)
{
    struct stage stage = stage_scene(
        STILL("'mesh': 'flag.obj', 'guide': {'cache': 'flag.pc2', 'mesh': 'flag.obj'}", ""));
    stage_animation(&stage, 1, (const float[]){0, 0, 5, 5}, 4);
    tulle_scene *scene = load_on_reference(&stage);
    step_until(scene, 2);
    ASSERT_AT(position_in(scene, 0, 0), 0, 0, 0, 1e-6);
    tulle_scene_destroy(scene);
}
END_TEST

/* Each vertex of the preview is as far from the nearest fine one as it is on the flat pattern. */
START_TEST(a_pattern_follows_its_preview_panel_by_panel)
{
    struct stage stage = run_preview(STILL(TUBE(0.06) "'velocity': [0.3, 0, 0]", ""), 40,
                                     STILL(TUBE(0.03) "'guide': {'cache': 'out/a_0000.obj'}", ""));
    tulle_scene *scene = load_on_reference(&stage);
    tulle_mesh *preview = NULL;
    step_until(scene, 40);
    ASSERT_OK(tulle_mesh_read("out/a_0040.obj", &preview, &error));
    const tulle_garment *garment = tulle_scene_object_at(scene, 0)->garment;
    double sum = 0;
    for (size_t i = 0; i < 3 * preview->triangle_count; i++) {
        size_t best = 0;
        double least = INFINITY;
        for (size_t k = 0; k < 3 * garment->triangle_count; k++) {
            double apart = hypot(garment->uvs[2 * k] - preview->uvs[2 * i],
                                 garment->uvs[2 * k + 1] - preview->uvs[2 * i + 1]);
            best = apart < least ? k : best;
            least = fmin(least, apart);
        }
        sum += fabs(v3_distance(position_in(scene, 0, garment->triangles[best]),
                                v3_at(preview->positions, preview->triangles[i])) -
                    least);
    }
    ck_assert_double_lt(sum / (3.0 * (double)preview->triangle_count), 0.003);
    tulle_mesh_destroy(preview);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_preview_of_another_cloth_is_refused)
{
    static const char *const rows[][2] = {
        {STILL("'mesh': 'fine.obj', 'guide': {'cache': 'out/a.pc2'}", ""),
         "guide.mesh: is missing"},
        {STILL("'mesh': 'fine.obj', 'guide': {'mesh': 'coarse.obj'}", ""), "guide.cache"},
        {STILL("'mesh': 'fine.obj', 'guide': {'cache': 'out/a.pc2', 'mesh': 'fine.obj'}", ""),
         "has 9 vertices, but"},
        {STILL("'mesh': 'fine.obj', 'guide': {'cache': 'out/a.pc2', 'mesh': 'out/a_0000.obj'}", ""),
         "is not the same cloth"},
        {STILL(TUBE(0.06) "'guide': {'cache': 'out/a.pc2'}", ""), "frames as OBJ"},
        {STILL(TUBE(0.06) "'guide': {'cache': 'out/a_0000.obj'}", ""),
         "that a run of this pattern"}};
    struct stage stage = run_preview(STILL(COARSE, ""), 1, SCENE(""));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        replace_scene(&stage, rows[i][0]);
        ASSERT_FAILS(tulle_scene_check(stage.scene.text, NULL, &error), TULLE_BAD_INPUT,
                     rows[i][1]);
    }
}
END_TEST

Suite *scene_guides_suite(void)
{
    Suite *suite = suite_create("scene_guides");
    TCase *tests = add_case(suite, "small", NULL);
    tcase_add_test(tests,
                   a_fine_mesh_keeps_its_previews_motion_through_a_cut_and_coasts_after_its_end);
    tcase_add_test(tests, a_guided_run_resumes_to_the_same_bits);
    tcase_add_test(tests, a_previews_jump_gives_no_kick);
    tcase_add_test(tests, a_preview_of_another_cloth_is_refused);
    tcase_add_test(add_case(suite, "sewn", "slow"), a_pattern_follows_its_preview_panel_by_panel);
    return suite;
}
