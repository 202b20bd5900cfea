/* A run that is resumed must end as one left alone, byte for byte. */
#include "scene/persist/checkpoint_file.h"
#include "tests/scene/story_support.h"
#include "tests/world/world_support.h"

#include <dirent.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

enum { LAST = 8 };

static tulle_output_def def_for(const char *folder, const char *format)
{
    tulle_output_def def = tulle_default_output_def();
    def.folder = folder;
    def.format = format;
    def.last_frame = LAST;
    return def;
}

/* Runs up to frame `stop`, and returns the frame that it began at. */
static uint32_t run_and_destroy(tulle_scene *scene, const tulle_output_def *def, uint32_t stop)
{
    tulle_error error;
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, def, &output, &error));
    uint32_t first = tulle_scene_frame(scene);
    ASSERT_OK(tulle_output_write(output, &error));
    while (tulle_scene_frame(scene) < stop) {
        ASSERT_OK(tulle_scene_step(scene, &error));
        ASSERT_OK(tulle_output_write(output, &error));
    }
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    return first;
}

static uint32_t run_until(const struct stage *stage, int backend, const tulle_output_def *def,
                          uint32_t stop)
{
    return run_and_destroy(load_on(stage, backend), def, stop);
}

static void assert_same_frames(const char *right, const char *folder)
{
    DIR *listing = opendir(right);
    ck_assert_ptr_nonnull(listing);
    int compared = 0;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] == '.' || strcmp(entry->d_name, "report.json") == 0)
            continue;
        size_t size = 0, other_size = 0;
        char *wanted = read_text(path_in(right, entry->d_name).text, &size);
        char *got = read_text(path_in(folder, entry->d_name).text, &other_size);
        ck_assert_msg(size == other_size && memcmp(wanted, got, size) == 0, "%s differs",
                      entry->d_name);
        free(wanted);
        free(got);
        compared++;
    }
    closedir(listing);
    ck_assert_int_gt(compared, 0);
}

/* Each leg overshoots its checkpoint by a frame, as a killed run does. */
static void resume_at_each_second_frame(const struct stage *stage, int backend,
                                        tulle_output_def def)
{
    struct path right = path_in(stage->folder.text, "right");
    def.folder = right.text;
    run_until(stage, backend, &def, LAST);
    def.folder = stage->out.text;
    def.checkpoint_every = 2;
    def.resume = true;
    for (uint32_t from = 0; from < LAST; from += 2)
        ck_assert_uint_eq(run_until(stage, backend, &def, from + 3 < LAST ? from + 3 : LAST), from);
    assert_same_frames(right.text, stage->out.text);
}

START_TEST(a_resumed_run_has_the_bytes_of_an_unbroken_one)
{
    struct stage stage = stage_story(_i / BACKEND_COUNT);
    resume_at_each_second_frame(&stage, _i % BACKEND_COUNT, def_for(NULL, "obj"));
    size_t size = 0;
    char *bytes = read_text(path_in(stage.out.text, "checkpoint.tulle").text, &size);
    bool has_topology = false;
    for (size_t at = 0; at < size; at += 8)
        has_topology |= strcmp(bytes + at, "state.snapshot.0") == 0;
    free(bytes);
    int story = _i / BACKEND_COUNT;
    ck_assert(has_topology == (story == STORY_CUTS || story == STORY_TEARS ||
                               story == STORY_FABRICS || story == STORY_TOOLS ||
                               story == STORY_BLADES));
}
END_TEST

START_TEST(caches_with_samples_between_frames_resume_too)
{
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = def_for(NULL, "pc2,mdd");
    def.samples = 3;
    def.measure = true;
    resume_at_each_second_frame(&stage, ON_REFERENCE, def);
    json_t *report = read_report(&stage);
    ck_assert_double_eq(number_in(report, "resumed_from"), LAST - 2);
    ck_assert_double_eq(number_in(report, "frames"), LAST);
    ck_assert_uint_eq(json_array_size(json_object_get(report, "measures")), LAST + 1);
    json_decref(report);
}
END_TEST

static void assert_resume_fails(const struct stage *stage, const tulle_output_def *def,
                                const char *part)
{
    tulle_error error;
    struct path before = list_folder(stage->out.text);
    tulle_scene *scene = load_on_reference(stage);
    tulle_output *output = NULL;
    ASSERT_FAILS(tulle_output_open(scene, def, &output, &error), TULLE_BAD_INPUT, part);
    tulle_scene_destroy(scene);
    ck_assert_str_eq(list_folder(stage->out.text).text, before.text);
}

static void append_to(const char *path, const char *text)
{
    FILE *file = fopen(path, "ab");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(a_run_that_is_not_the_same_is_refused_and_loses_nothing)
{
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = def_for(stage.out.text, "obj");
    def.checkpoint_every = 2;
    run_until(&stage, ON_REFERENCE, &def, 3);
    def.resume = true;
    static const char *const causes[] = {"scene.json has changed",
                                         "sheet.obj has changed",
                                         "checksum",
                                         "`format` \"obj\"",
                                         "`every` 1",
                                         "past the last frame"};
    static const char *const files[] = {"scene.json", "sheet.obj", "out/checkpoint.tulle"};
    if (_i < 3)
        append_to(path_in(stage.folder.text, files[_i]).text, "\n");
    def.format = _i == 3 ? "pc2" : "obj";
    def.every = _i == 4 ? 2 : 1;
    def.last_frame = _i == 5 ? 1 : LAST;
    assert_resume_fails(&stage, &def, causes[_i]);
}
END_TEST

START_TEST(a_new_run_removes_the_old_checkpoint)
{
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = def_for(stage.out.text, "obj");
    def.checkpoint_every = 1;
    run_until(&stage, ON_REFERENCE, &def, 2);
    def.checkpoint_every = 0;
    run_until(&stage, ON_REFERENCE, &def, 1);
    def.resume = true;
    ck_assert_uint_eq(run_until(&stage, ON_REFERENCE, &def, 0), 0);
}
END_TEST

START_TEST(two_runs_cannot_share_a_folder)
{
    tulle_error error;
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = def_for(stage.out.text, "obj");
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    assert_resume_fails(&stage, &def, "another run");
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    run_until(&stage, ON_REFERENCE, &def, 0);
}
END_TEST

START_TEST(an_edited_world_gets_no_checkpoint)
{
    tulle_error error;
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = def_for(stage.out.text, "obj");
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    set_number(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle, "friction", 1);
    ASSERT_OK(tulle_scene_step(scene, &error));
    ASSERT_FAILS(tulle_output_checkpoint(output, &error), TULLE_BAD_INPUT, "edited");
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(resuming_does_not_hide_an_edit)
{
    tulle_error error;
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = def_for(stage.out.text, "obj");
    def.checkpoint_every = 1;
    run_until(&stage, ON_REFERENCE, &def, 1);
    def.resume = true;
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output *output = NULL;
    set_number(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle, "friction", 1);
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ck_assert_uint_eq(tulle_scene_frame(scene), 1);
    ASSERT_FAILS(tulle_output_checkpoint(output, &error), TULLE_BAD_INPUT, "edited");
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(the_report_has_the_inputs_hashes_and_every_setting)
{
    struct stage stage = stage_scene(SCENE(CLOTH(", 'friction': [0, 0.5, 1, 1, 1]")));
    tulle_output_def def = def_for(stage.out.text, "obj");
    run_until(&stage, ON_REFERENCE, &def, 0);
    json_t *report = read_report(&stage), *cape = NULL;
    const char *path = NULL, *hash = NULL, *substeps = NULL;
    double most = 0;
    ck_assert_int_eq(json_unpack(report, "{s:[{}, {s:s, s:s}], s:{s:{s:s}, s:{s:o}}}", "inputs",
                                 "path", &path, "xxh128", &hash, "settings", "world",
                                 "solver.substeps", &substeps, "objects", "cape", &cape),
                     0);
    ASSERT_CONTAINS(path, "flag.obj");
    ck_assert_str_eq(hash, "6595cbaf12c5d02ee9e24cd716eb2b30"); /* from xxhsum -H2 */
    ck_assert_str_eq(substeps, "auto");
    ck_assert_int_eq(json_unpack(cape, "{s:{s:F}}", "friction", "max", &most), 0);
    ck_assert_double_eq(most, 1);
    ck_assert_str_eq(json_string_value(json_object_get(cape, "up")), "y");
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++)
        ck_assert(!(row->owners & TULLE_ON_CLOTH) || json_object_get(cape, row->name));
    json_decref(report);
}
END_TEST

static struct checkpoint_file read_checkpoint(const char *folder)
{
    tulle_error error;
    struct checkpoint_file file = {0};
    ASSERT_OK(tl_read_checkpoint_file(&file, folder, 0, &error));
    return file;
}

/* Rewrites the folder's checkpoint. The sections that match the pattern are replaced by those of
 * `donor`, or are dropped for NULL. */
static void replace_sections(const char *folder, const char *pattern, const struct sections *donor)
{
    struct checkpoint_file file = read_checkpoint(folder);
    FILE *stream = fopen(file.sections.path, "wb");
    ck_assert_ptr_nonnull(stream);
    struct section_writer writer = tl_sections_begin(stream, &tl_checkpoint_format);
    const unsigned char *cursor = NULL;
    char name[SECTION_NAME_BYTES];
    struct section section;
    int matched = 0;
    while (tl_section_next(&file.sections, &cursor, name, &section)) {
        if (fnmatch(pattern, name, 0) == 0) {
            section = donor ? tl_section_find(donor, "%s", name) : (struct section){NULL, 0};
            matched++;
        }
        if (section.data)
            tl_section_put(&writer, section.data, section.size, "%s", name);
    }
    tl_section_put(&writer, "?", 1, "cache.of_a_later_release");
    ck_assert(tl_sections_end(&writer) && fclose(stream) == 0);
    ck_assert_msg(matched > 0, "no section matches %s", pattern);
    tl_free_checkpoint_file(&file);
}

/* Sets a 32-bit word of a section, and leaves the checksum right. */
static void set_word(const char *folder, const char *name, size_t word, uint32_t value)
{
    struct checkpoint_file file = read_checkpoint(folder);
    struct section section = tl_section_find(&file.sections, "%s", name);
    ck_assert_msg(section.size > word * sizeof value, "%s is too short", name);
    ((uint32_t *)section.data)[word] = value;
    replace_sections(folder, name, &file.sections);
    tl_free_checkpoint_file(&file);
}

enum { HALF = LAST / 2, MOST_NUMBERS = 3 * 512 };

static tulle_output_def run_to_half(const struct stage *stage, const char *folder)
{
    tulle_output_def def = def_for(folder, "obj");
    def.checkpoint_every = HALF;
    run_until(stage, ON_REFERENCE, &def, HALF);
    def.resume = true;
    return def;
}

struct motion {
    double positions[MOST_NUMBERS], velocities[MOST_NUMBERS];
};

/* Returns the first object's motion at the checkpoint, and then steps on. */
static struct motion resume_and_step(const struct stage *stage, const tulle_output_def *def)
{
    tulle_error error;
    struct motion motion = {0};
    tulle_scene *scene = load_on_reference(stage);
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, def, &output, &error));
    ck_assert_uint_eq(tulle_scene_frame(scene), HALF);
    tulle_world *world = tulle_scene_world(scene);
    tulle_object body = tulle_scene_object_at(scene, 0)->handle;
    size_t count = 0;
    ASSERT_OK(tulle_count(world, body, &count, NULL, &error));
    ck_assert_uint_le(3 * count, MOST_NUMBERS);
    ASSERT_OK(tulle_get_positions(world, body, 0, count, motion.positions, &error));
    ASSERT_OK(tulle_get_velocities(world, body, 0, count, motion.velocities, &error));
    step_scene(scene, 2);
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    return motion;
}

static void assert_same_motion(const struct motion *one, const struct motion *other)
{
    double gap = 0;
    for (size_t i = 0; i < MOST_NUMBERS; i++)
        gap = fmax(gap, fmax(fabs(one->positions[i] - other->positions[i]),
                             fabs(one->velocities[i] - other->velocities[i])));
    ck_assert_double_lt(gap, 1e-12);
}

static const struct {
    int story;
    const char *dropped;
} cache_cases[] = {
    {STORY_CONTACT, "cache.*"},         {STORY_CONTACT, "cache.controller.*"},
    {STORY_CONTACT, "cache.contact.*"}, {STORY_FORCES, "cache.*"},
    {STORY_CONSTRAINTS, "cache.*"},     {STORY_TEARS, "totals.*"},
};

START_TEST(a_run_resumes_from_the_same_motion_without_its_caches)
{
    struct stage stage = stage_story(cache_cases[_i].story);
    tulle_output_def def = run_to_half(&stage, stage.out.text);
    struct motion whole = resume_and_step(&stage, &def);
    replace_sections(stage.out.text, cache_cases[_i].dropped, NULL);
    struct motion bare = resume_and_step(&stage, &def);
    assert_same_motion(&whole, &bare);
}
END_TEST

#define SOLID(keys) SCENE("{'name': 'body', 'type': 'softbody', 'mesh': 'cube.obj', " keys "}")
#define HAT(length)                                                                                \
    SCENE("{'name': 'body', 'type': 'cloth', 'pattern': 'hat.json', 'sewing': {'settle': 0.02, "   \
          "'edge_length': " length "}}")
#define LOOSE(keys)                                                                                \
    SCENE("{'name': 'body', 'type': 'cloth', 'pins': [{'vertices': [0]}], " keys "}")
#define PINNED ", 'pins': [{'within': {'min': [-1, 0.09, -1], 'max': [1, 1, 1]}}]"

/* Two scenes that differ only in the mesh that is generated. */
static const char *const mesh_cases[][2] = {
    {SOLID("'spacing': 0.05" PINNED), SOLID("'spacing': 0.04" PINNED)},
    {SOLID("'lattice': [2, 3, 2]" PINNED), SOLID("'lattice': [3, 2, 3]" PINNED)},
    {HAT("0.06"), HAT("0.04")},
    /* These have the same counts. */
    {LOOSE("'mesh': 'loose.obj', 'stitch_within': 0.002"), LOOSE("'mesh': 'loose.obj'")},
    {LOOSE("'mesh': 'quad.obj', 'stitch_within': 0"),
     LOOSE("'mesh': 'turned.obj', 'stitch_within': 0")},
    {LOOSE("'surfaces': 'net.obj'"), LOOSE("'surfaces': 'turned_net.obj'")},
};

enum { CASES_WITH_OTHER_COUNTS = 3 };

#define POINTS "v 0 0 0\nv .1 0 0\nv .1 .02 .1\nv 0 0 .1\n"
#define NET(points)                                                                                \
    "cstype bspline\ndeg 1 1\nsurf 0 1 0 1 " points "\nparm u 0 0 1 1\nparm v 0 0 1 1\nend\n"

/* Each turned file has the other diagonal. */
static struct stage stage_mesh_files(void)
{
    struct stage stage = stage_story(STORY_SEWING);
    write_text(path_in(stage.folder.text, "quad.obj").text, POINTS "f 1 2 3 4\n");
    write_text(path_in(stage.folder.text, "turned.obj").text, POINTS "f 2 3 4 1\n");
    write_text(path_in(stage.folder.text, "net.obj").text, POINTS NET("1 2 4 3"));
    write_text(path_in(stage.folder.text, "turned_net.obj").text, POINTS NET("2 3 1 4"));
    return stage;
}

static void replace_scene(const struct stage *stage, const char *json)
{
    char text[512];
    ck_assert_int_lt(snprintf(text, sizeof text, "%s", json), sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    write_text(stage->scene.text, text);
}

/* Whether two runs wrote the same `v` lines. The rest of an OBJ may repeat the scene's file. */
static bool have_same_vertices(const char *one, const char *other, const char *name)
{
    char *texts[] = {read_text(path_in(one, name).text, NULL),
                     read_text(path_in(other, name).text, NULL)};
    const char *lines[] = {strstr(texts[0], "v "), strstr(texts[1], "v ")};
    ck_assert(lines[0] && lines[1]);
    bool same = true;
    while (same && (strncmp(lines[0], "v ", 2) == 0 || strncmp(lines[1], "v ", 2) == 0)) {
        size_t length = strcspn(lines[0], "\n") + 1;
        same = strncmp(lines[0], lines[1], length) == 0;
        for (int k = 0; same && k < 2; k++)
            lines[k] += length;
    }
    free(texts[0]);
    free(texts[1]);
    return same;
}

/* The first scene's checkpoint is relabelled as the second's. It is then what a release with
 * another mesher would have written for the second scene. */
START_TEST(a_run_keeps_its_mesh_where_the_mesher_now_gives_another)
{
    struct stage stage = stage_mesh_files();
    replace_scene(&stage, mesh_cases[_i][0]);
    struct path right = path_in(stage.folder.text, "right"),
                now = path_in(stage.folder.text, "now");
    tulle_output_def def = def_for(right.text, "obj");
    run_until(&stage, ON_REFERENCE, &def, LAST);
    def = run_to_half(&stage, stage.out.text);

    replace_scene(&stage, mesh_cases[_i][1]);
    run_to_half(&stage, now.text);
    struct checkpoint_file donor = read_checkpoint(now.text);
    replace_sections(stage.out.text, "run", &donor.sections);
    replace_sections(stage.out.text, "mesh.*.source", &donor.sections);
    tl_free_checkpoint_file(&donor);

    ck_assert_uint_eq(run_until(&stage, ON_REFERENCE, &def, LAST), HALF);
    ck_assert(!have_same_vertices(right.text, now.text, "body_0004.obj"));
    ck_assert(have_same_vertices(right.text, stage.out.text, "body_0008.obj"));
    /* Its new checkpoint holds the same mesh. */
    ck_assert_uint_eq(run_until(&stage, ON_REFERENCE, &def, LAST), LAST);
}
END_TEST

/* Release 1.0's mesher accepts the thin fin, and today's refuses it. */
START_TEST(a_run_keeps_its_mesh_where_the_mesher_now_refuses)
{
    tulle_error error;
    struct stage stage = stage_scene(
        SCENE("{'name': 'fin', 'type': 'softbody', 'mesh': 'finned.obj', 'spacing': 0.04}"));
    char *mesh =
        read_text(source_path("tests/released/1.0/checkpoints/thin_wall/finned.obj").text, NULL);
    write_text(path_in(stage.folder.text, "finned.obj").text, mesh);
    free(mesh);
    struct path right = path_in(stage.folder.text, "right");
    tulle_output_def def = def_for(right.text, "obj");
    tl_set_intake_rules(INTAKE_OF_1_0);
    run_until(&stage, ON_REFERENCE, &def, HALF + 1);
    def = run_to_half(&stage, stage.out.text);
    tl_set_intake_rules(INTAKE_CURRENT);
    set_word(stage.out.text, "intake_rules", 0, INTAKE_CURRENT);

    tulle_world_def world = tulle_default_world_def();
    world.device = TULLE_DEVICE_REFERENCE;
    tulle_scene *scene = NULL;
    ASSERT_FAILS(tulle_scene_load(stage.scene.text, &world, &scene, &error), TULLE_BAD_INPUT,
                 "spacing");
    ASSERT_OK(tulle_scene_load_for(stage.scene.text, NULL, &world, &def, &scene, &error));
    ck_assert_uint_eq(run_and_destroy(scene, &def, HALF + 1), HALF);
    assert_same_frames(right.text, stage.out.text);
}
END_TEST

START_TEST(a_mesh_whose_source_was_edited_is_not_taken_from_the_checkpoint)
{
    struct stage stage = stage_story(STORY_SEWING);
    replace_scene(&stage, mesh_cases[_i][0]);
    tulle_output_def def = def_for(stage.out.text, "obj");
    def.checkpoint_every = def.resume_from = 1;
    def.keep_checkpoints = true;
    tulle_output_def first = def;
    first.resume_from = 0;
    run_until(&stage, ON_REFERENCE, &first, 1);
    replace_scene(&stage, mesh_cases[_i][1]);
    assert_resume_fails(&stage, &def, "other counts");
}
END_TEST

/* Vertex 5, a corner of a loose triangle, lies on the fan's inner vertex 0. Today's welding rule
 * joins them, and rule 0 does not. */
static struct stage stage_fan(void)
{
    struct stage stage =
        stage_scene(SCENE("{'name': 'fan', 'type': 'cloth', 'mesh': 'fan.obj', 'stitch_within': 0, "
                          "'self_collide': false, 'pins': [{'vertices': [1]}]}"));
    write_text(path_in(stage.folder.text, "fan.obj").text,
               "v 0 0 0\nv .1 0 0\nv 0 0 .1\nv -.1 0 0\nv 0 0 -.1\nv 0 0 0\nv .1 .1 0\nv 0 .1 .1\n"
               "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\nf 6 7 8\n");
    return stage;
}

START_TEST(a_run_keeps_its_welds_where_the_welder_now_gives_others)
{
    struct stage stage = stage_fan();
    struct path right = path_in(stage.folder.text, "right");
    tulle_output_def def = def_for(right.text, "obj");
    run_until(&stage, ON_REFERENCE, &def, LAST);
    def = run_to_half(&stage, stage.out.text);
    set_word(stage.out.text, "state.weld.0.rule", 0, 0);
    def.checkpoint_every = 2;
    ck_assert_uint_eq(run_until(&stage, ON_REFERENCE, &def, HALF + 2), HALF);
    ck_assert_uint_eq(run_until(&stage, ON_REFERENCE, &def, LAST), HALF + 2);
    assert_same_frames(right.text, stage.out.text);
}
END_TEST

START_TEST(vertices_keep_their_motion_where_they_are_welded_anew)
{
    struct stage stage = stage_fan();
    tulle_output_def def = run_to_half(&stage, stage.out.text);
    struct motion welded = resume_and_step(&stage, &def);
    set_word(stage.out.text, "state.weld.0.rule", 0, 0);
    replace_sections(stage.out.text, "state.weld.0.source", NULL);
    struct motion apart = resume_and_step(&stage, &def);
    assert_same_motion(&welded, &apart);

    run_until(&stage, ON_REFERENCE, &def, LAST);
    struct checkpoint_file file = read_checkpoint(stage.out.text);
    const int32_t *records = tl_section_find(&file.sections, "state.vertices").data;
    ck_assert_int_ne(records[2], records[3 * 5 + 2]); /* their particles */
    tl_free_checkpoint_file(&file);
}
END_TEST

enum { DROPPED = -1, FAR = 1 << 30, NAN_HIGH_WORD = 0x7FF80000 };

static const struct {
    int story;
    const char *section;
    int word;
    uint32_t value;
} damage_cases[] = {
    {STORY_TEARS, "state.position", DROPPED, 0},
    {STORY_TEARS, "state.vertices", DROPPED, 0},
    {STORY_TEARS, "state.velocity", 1, NAN_HIGH_WORD},
    {STORY_TEARS, "state.vertices", 1, FAR},
    {STORY_TEARS, "state.vertices", 2, FAR},
    {STORY_TEARS, "state.weld.0.rule", 0, 3},
    {STORY_TEARS, "state.weld.0.vertices", 0, 1},
    {STORY_SEWING, "mesh.1.stitched.parents", 0, FAR},
    {STORY_TEARS, "state.pin_base.0", DROPPED, 0},
    {STORY_CONTACT, "cache.contact.pair", 3, FAR},
    {STORY_FORCES, "state.bond.target", 0, 3},
    {STORY_FORCES, "state.bond.point", DROPPED, 0},
    {STORY_CONSTRAINTS, "state.attachments.scene.0", 1, FAR},
    {STORY_CUTS, "mesh.0.filled.tets", 0, FAR},
    {STORY_SEWING, "mesh.0.garment.triangles", 0, FAR},
    {STORY_SEWING, "mesh.0.garment.seams", 4, FAR},
    {STORY_SEWING, "mesh.0.sewn.positions", DROPPED, 0},
};

START_TEST(a_bad_section_is_refused_by_name)
{
    struct stage stage = stage_story(damage_cases[_i].story);
    tulle_output_def def = def_for(stage.out.text, "obj");
    def.checkpoint_every = 2;
    run_until(&stage, ON_REFERENCE, &def, 2);
    def.resume = true;
    const char *section = damage_cases[_i].section;
    if (damage_cases[_i].word == DROPPED)
        replace_sections(stage.out.text, section, NULL);
    else
        set_word(stage.out.text, section, (size_t)damage_cases[_i].word, damage_cases[_i].value);
    assert_resume_fails(&stage, &def, section);
}
END_TEST

Suite *checkpoints_suite(void)
{
    Suite *suite = suite_create("checkpoints");
    TCase *quick = add_case(suite, "quick", NULL);
    add_for_rows(quick, a_resumed_run_has_the_bytes_of_an_unbroken_one, STORY_COUNT);
    tcase_add_test(quick, caches_with_samples_between_frames_resume_too);
    tcase_add_loop_test(quick, a_run_that_is_not_the_same_is_refused_and_loses_nothing, 0, 6);
    tcase_add_test(quick, a_new_run_removes_the_old_checkpoint);
    tcase_add_test(quick, two_runs_cannot_share_a_folder);
    tcase_add_test(quick, an_edited_world_gets_no_checkpoint);
    tcase_add_test(quick, resuming_does_not_hide_an_edit);
    tcase_add_test(quick, the_report_has_the_inputs_hashes_and_every_setting);
    tcase_add_loop_test(quick, a_run_resumes_from_the_same_motion_without_its_caches, 0,
                        COUNT_OF(cache_cases));
    tcase_add_loop_test(quick, a_run_keeps_its_mesh_where_the_mesher_now_gives_another, 0,
                        COUNT_OF(mesh_cases));
    tcase_add_loop_test(quick, a_mesh_whose_source_was_edited_is_not_taken_from_the_checkpoint, 0,
                        CASES_WITH_OTHER_COUNTS);
    tcase_add_test(quick, a_run_keeps_its_mesh_where_the_mesher_now_refuses);
    tcase_add_test(quick, a_run_keeps_its_welds_where_the_welder_now_gives_others);
    tcase_add_test(quick, vertices_keep_their_motion_where_they_are_welded_anew);
    tcase_add_loop_test(quick, a_bad_section_is_refused_by_name, 0, COUNT_OF(damage_cases));
    return suite;
}
