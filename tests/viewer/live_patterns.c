/* Joining, parting and placing panels, and watching them being sewn. */
#include "bench/shapes/character.h"
#include "tests/viewer/session_support.h"
#include "viewer/files/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static tulle_error error;

#define EDGE(panel, edge)                                                                          \
    {                                                                                              \
        {{panel, edge, false}}, 1                                                                  \
    }

static void open_tube(const char *stitches, const char *others)
{
    enter_tube(stitches, others);
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
}

static size_t seam_count(void)
{
    size_t count = 0;
    while (tulle_pattern_seam_at(session.pattern, count))
        count++;
    return count;
}

static bool is_unsaved(void)
{
    struct status *status = player_status(&player);
    bool unsaved = status->unsaved;
    status_destroy(status);
    return unsaved;
}

START_TEST(edges_are_joined_parted_undone_and_saved_with_the_files_comments)
{
    open_tube("", "");
    OBEY(VERB_JOIN, .sides = {EDGE(0, 1), EDGE(1, 3)});
    OBEY(VERB_JOIN, .sides = {EDGE(0, 3), EDGE(1, 1)});
    ck_assert_int_eq(session.sewing.state, SEWING_HELD);
    ck_assert(seam_count() == 2 && is_unsaved() && !file_has("tube.json", "\"edge\""));
    OBEY(VERB_JOIN, .sides = {EDGE(0, 1), EDGE(1, 0)});
    ASSERT_CONTAINS(player.message.text.message,
                    "tube.json: pattern.stitches[2]: panel \"front\", edge 1: is already");
    OBEY(VERB_PART, .index = 0);
    ck_assert(seam_count() == 1 && tulle_pattern_seam_at(session.pattern, 0)->edges[0] == 3);
    OBEY(VERB_UNDO);
    OBEY(VERB_UNDO);
    OBEY(VERB_UNDO);
    ck_assert(seam_count() == 0 && !is_unsaved());
    OBEY(VERB_REDO);
    OBEY(VERB_SAVE);
    ck_assert(!is_unsaved() && file_has("tube.json", "// a comment") &&
              file_has("tube.json", "\"maker\": \"me\""));
    ck_assert(
        file_has("tube.json",
                 "[[{\"panel\": \"front\", \"edge\": 1}, {\"panel\": \"back\", \"edge\": 3}]]"));
    OBEY(VERB_JOIN, .sides = {{{{0, 2, false}, {0, 3, false}, {1, 1, false}}, 3}, EDGE(1, 0)});
    write_text("tube.json", "{}");
    OBEY(VERB_SAVE);
    ASSERT_CONTAINS(player.message.text.message, "tube.json was changed elsewhere");
    OBEY(VERB_SAVE);
    ck_assert(file_has(
        "tube.json",
        "[[{\"panel\": \"front\", \"edges\": [2, 3]}, {\"panel\": \"back\", \"edge\": 1}], {"));
    char copy[PATH_MAX];
    memcpy(copy, session.pattern_files->copy, sizeof copy);
    close_scene();
    ck_assert(*copy && access(copy, F_OK) != 0);
}
END_TEST

START_TEST(a_moved_panel_is_shown_there_and_saved_in_the_files_units)
{
    open_tube(TUBE_STITCHES, "");
    OBEY(VERB_PLACE, .index = 1, .placement = {{0, 0.5, -0.25}, {0, 180, 0}, 0});
    struct status *status = player_status(&player);
    for (const struct figure *figure = status->frame.figures; figure; figure = figure->next)
        if (figure->panel == 2)
            ck_assert_double_eq_tol(figure->corners[0].position[2], -0.25, 0.005);
    ck_assert(status->frame.stitch_count > 0 && status->pattern.edge_count == 8);
    status_destroy(status);
    OBEY(VERB_SAVE);
    ck_assert(file_has("tube.json", "\"translation\": [0, 50, -25], \"rotation\": [0, 180.0, 0]"));
    close_scene();
}
END_TEST

START_TEST(a_bare_dxf_gets_a_pattern_file_when_it_is_first_edited)
{
    tulle_pattern *pattern = NULL;
    enter_tube("", "");
    ASSERT_OK(tulle_pattern_read("tube.json", &pattern, &error));
    ASSERT_OK(tulle_pattern_write(pattern, "bare.dxf", &error));
    tulle_pattern_destroy(pattern);
    open_path("bare.dxf", TULLE_DEVICE_REFERENCE);
    ck_assert_int_eq(session.sewing.state, SEWING_HELD);
    OBEY(VERB_JOIN, .sides = {EDGE(0, 1), EDGE(1, 3)});
    OBEY(VERB_UNDO);
    ck_assert(seam_count() == 0 && !is_unsaved());
    OBEY(VERB_JOIN, .sides = {EDGE(0, 3), EDGE(1, 1)});
    OBEY(VERB_PLACE, .index = 0, .placement = {{0, 1, 0}, {0, 0, 0}, 5});
    ck_assert_int_ne(access("bare.pattern.json", F_OK), 0);
    OBEY(VERB_SAVE);
    close_scene();
    ck_assert(file_has("bare.json", "\"pattern\": \"bare.pattern.json\""));
    ASSERT_OK(tulle_pattern_read("bare.pattern.json", &pattern, &error));
    ck_assert_uint_eq(tulle_pattern_panel_count(pattern), 2);
    ck_assert_double_eq_tol(tulle_pattern_panel_at(pattern, 0)->curl, 5, 1e-9);
    ck_assert(tulle_pattern_seam_at(pattern, 0)->edges[0] == 3 &&
              !tulle_pattern_seam_at(pattern, 1));
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(a_cooked_garment_can_be_arranged)
{
    size_t size = 0, later_size = 0;
    open_tube(TUBE_STITCHES, "");
    ASSERT_OK(tulle_scene_cook("scene.json", &session.def, &error));
    char *cooked = read_text("scene.cooked", &size);
    OBEY(VERB_ARRANGE, .index = 1);
    ck_assert_int_eq(session.sewing.state, SEWING_HELD);
    char *later = read_text("scene.cooked", &later_size);
    ck_assert(size == later_size && memcmp(cooked, later, size) == 0);
    free(cooked);
    free(later);
    close_scene();
}
END_TEST

struct watching {
    int frames, last_frame;
    double first_gap, gap;
};

static bool watch(void *watcher)
{
    struct watching *watching = watcher;
    struct status *status = player_status(&player);
    const struct stitch *stitch = status->frame.stitches;
    ck_assert_int_eq(status->sewing, SEWING_UNDER_WAY);
    watching->gap = status->frame.stitch_count ? v3_distance(stitch->ends[0], stitch->ends[1]) : 0;
    watching->first_gap = watching->frames == 0 ? watching->gap : watching->first_gap;
    status_destroy(status);
    return ++watching->frames != watching->last_frame;
}

START_TEST(sewing_is_watched_and_taken_up_again_after_an_interruption)
{
    struct watching watching = {.last_frame = 2};
    open_tube(TUBE_STITCHES, "");
    session.watch = watch;
    session.watcher = &watching;
    OBEY(VERB_RESTART);
    ck_assert_int_eq(session.sewing.state, SEWING_INTERRUPTED);
    ck_assert_double_eq_tol(watching.first_gap, 0.06, 0.005);
    player_tick(&player);
    ck_assert(session.sewing.state == SEWING_DONE && watching.frames > 4 && watching.gap < 0.005);
    close_scene();
}
END_TEST

START_TEST(the_flat_pattern_has_the_figures_map_on_its_panels)
{
    open_tube(TUBE_STITCHES, "");
    player.overlays.map = MAP_STRAIN;
    struct status *status = player_status(&player);
    const struct flat_pattern *flat = &status->pattern;
    double area = 0;
    ck_assert(flat->is_mapped && flat->triangle_count == status->frame.figures->triangle_count);
    for (size_t t = 0; t < flat->triangle_count; t++) {
        const v3 *corners = flat->triangles[t].corners;
        struct box box = flat->panels[flat->triangles[t].panel].box;
        area +=
            v3_length(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]))) / 2;
        ck_assert(corners[0].x > box.low.x - 1e-9 && corners[0].x < box.high.x + 1e-9);
        ck_assert_float_eq(flat->triangles[t].values[2],
                           status->frame.figures->corners[3 * t + 2].value);
    }
    ck_assert_double_eq_tol(area, 2 * 0.2 * 0.2, 1e-9);
    status_destroy(status);
    close_scene();
}
END_TEST

START_TEST(a_seam_that_stays_open_is_shown_with_the_body_and_can_be_parted)
{
    open_tube(TUBE_STITCHES, TUBE_WALL);
    OBEY(VERB_PLAY);
    struct status *status = player_status(&player);
    size_t panels = 0, bodies = 0;
    for (const struct figure *figure = status->frame.figures; figure; figure = figure->next) {
        panels += figure->panel > 0;
        bodies += figure->owner == TULLE_ON_COLLIDER && figure->triangle_count > 0;
    }
    ck_assert(status->sewing == SEWING_LEFT_OPEN && !status->playing);
    ck_assert(panels == 2 && bodies == 1 && status->frame.stitch_count > 0);
    ASSERT_CONTAINS(status->sewing_note, "panel \"front\"");
    status_destroy(status);
    OBEY(VERB_PART, .index = 1);
    OBEY(VERB_PART, .index = 0);
    OBEY(VERB_ARRANGE, .index = 0);
    ck_assert(session.sewing.state == SEWING_DONE && vertex_count() > 0);
    close_scene();
}
END_TEST

static size_t count_pins(v3 *place)
{
    size_t count = 0;
    for (size_t i = 0; i < vertex_count(); i++) {
        bool pinned = false;
        ASSERT_OK(tulle_get_pinned(tulle_scene_world(scene()), handle_of(scene(), 0), i, 1, &pinned,
                                   &error));
        count += pinned;
        *place = pinned ? place_of(i) : *place;
    }
    return count;
}

static uint32_t vertex_near(v3 place)
{
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < vertex_count(); i++)
        nearest = distance_to(i, place) < distance_to(nearest, place) ? i : nearest;
    return nearest;
}

START_TEST(a_pin_is_saved_as_a_place_and_outlasts_a_new_edge_length)
{
    const v3 corner = {-0.1, 0.6, -0.03};
    v3 pinned = {0, 0, 0};
    open_tube("", "");
    OBEY(VERB_PIN, .index = vertex_near(corner));
    OBEY(VERB_FINISH);
    ASSERT_CONTAINS(session.text, "[{\"place\": {\"panel\": \"back\", \"point\": [10, 10]}}]");
    char *text = strdup(session.text);
    ck_assert(text_edit(&text, "objects.0.sewing.edge_length", "0.045"));
    OBEY(VERB_REWRITE, .text = text);
    free(text);
    ck_assert(count_pins(&pinned) == 1 && v3_distance(pinned, corner) < 0.005);
    OBEY(VERB_PIN, .index = vertex_near(corner));
    OBEY(VERB_FINISH);
    ck_assert_uint_eq(text_count(session.text, "objects.0.pins"), 0);
    close_scene();
}
END_TEST

START_TEST(dressing_puts_its_scene_in_place_of_this_one_until_it_is_undone)
{
    char files[2 * sizeof(struct path)];
    open_tube("", "");
    ck_assert(tl_write_figure(&tl_mannequin, "."));
    OBEY(VERB_DRESS, .text = (char[]){"mannequin.gltf\nmissing.json\n"});
    ASSERT_CONTAINS(player.message.text.message, "missing.json");
    snprintf(files, sizeof files, "mannequin.gltf\n%s\n",
             source_path("examples/sundress.pattern.json").text);
    session.watch = watch;
    session.watcher = &(struct watching){.last_frame = 1};
    OBEY(VERB_DRESS, .text = files);
    ASSERT_CONTAINS(session.text, "mannequin.gltf");
    ck_assert(session.sewing.frame.body_triangle_count > 0 &&
              tulle_pattern_panel_count(session.pattern) == 4);
    session.watch = NULL;
    OBEY(VERB_UNDO);
    ck_assert(tulle_pattern_panel_count(session.pattern) == 2 && !is_unsaved());
    close_scene();
}
END_TEST

Suite *live_patterns_suite(void)
{
    Suite *suite = suite_create("live_patterns");
    TCase *edits = add_case(suite, "edits", NULL), *sewing = add_case(suite, "sewing", "slow");
    tcase_add_test(edits, edges_are_joined_parted_undone_and_saved_with_the_files_comments);
    tcase_add_test(edits, a_moved_panel_is_shown_there_and_saved_in_the_files_units);
    tcase_add_test(edits, a_bare_dxf_gets_a_pattern_file_when_it_is_first_edited);
    tcase_add_test(edits, a_cooked_garment_can_be_arranged);
    tcase_add_test(edits, the_flat_pattern_has_the_figures_map_on_its_panels);
    tcase_add_test(edits, sewing_is_watched_and_taken_up_again_after_an_interruption);
    tcase_add_test(edits, a_pin_is_saved_as_a_place_and_outlasts_a_new_edge_length);
    tcase_add_test(sewing, a_seam_that_stays_open_is_shown_with_the_body_and_can_be_parted);
    tcase_add_test(sewing, dressing_puts_its_scene_in_place_of_this_one_until_it_is_undone);
    return suite;
}
