/* A scene looks a frame ahead to tell a jump from fast motion, and tells of each jump. */
#include "tests/scene/scene_support.h"

static const struct {
    float heights[5];
    const char *notice;
} caches[] = {
    {{0, 0, 3, 3, 3}, "\"body\" jumps 3.0 m in frame 2, which is taken as a cut between shots"},
    {{0, 3, 3, 3, 3}, "jumps 3.0 m in frame 1,"},
    {{0, 0, 0, 0, 3}, "jumps 3.0 m in frame 4,"},
    {{0, 0, 3, 6, 9}, NULL},
    {{0, 3, 6, 6, 6}, NULL},
};

START_TEST(a_cache_that_jumps_is_told_and_one_that_starts_fast_is_not)
{
    struct stage stage = stage_scene(
        "{'fps': 24, 'objects': [" COLLIDER(", 'mesh': 'flag.obj', 'animation': 'flag.pc2'") "]}");
    stage_animation(&stage, 1, caches[_i].heights, 5);
    tulle_scene *scene = load_on_reference(&stage);
    size_t before = 0;
    while (tulle_scene_notice_at(scene, before))
        before++;
    step_scene(scene, 5);
    if (caches[_i].notice)
        ASSERT_CONTAINS(tulle_scene_notice_at(scene, before++), caches[_i].notice);
    ck_assert_ptr_null(tulle_scene_notice_at(scene, before));
    tulle_scene_destroy(scene);
}
END_TEST

Suite *scene_jumps_suite(void)
{
    Suite *suite = suite_create("scene_jumps");
    tcase_add_loop_test(add_case(suite, "quick", NULL),
                        a_cache_that_jumps_is_told_and_one_that_starts_fast_is_not, 0,
                        sizeof caches / sizeof *caches);
    return suite;
}
