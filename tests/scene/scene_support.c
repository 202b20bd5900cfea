#include "tests/scene/scene_support.h"

#include "io/stream/number.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

struct stage stage_scene(const char *json)
{
    struct stage stage = {.folder = temp_folder()};
    stage.scene = path_in(stage.folder.text, "scene.json");
    stage.out = path_in(stage.folder.text, "out");
    char text[2048];
    ck_assert_int_lt(snprintf(text, sizeof text, "%s", json), sizeof text);
    for (char *at = text; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    write_text(stage.scene.text, text);
    write_text(path_in(stage.folder.text, "flag.obj").text,
               "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 2 0 0.5\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
               "f 1/1 2/2 3/3 4/4\nf 2 5 3\n");
    return stage;
}

static void write_float(FILE *file, float number)
{
    unsigned char bytes[4];
    put_float(bytes, number, LOW_BYTE_FIRST);
    fwrite(bytes, 4, 1, file);
}

void stage_animation(const struct stage *stage, float rate, const float *heights, uint32_t count)
{
    static const float places[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {2, 0.5F}};
    unsigned char header[32] = "POINTCACHE2\0\1\0\0\0\5";
    put_float(header + 24, rate, LOW_BYTE_FIRST);
    put_word(header + 28, count, LOW_BYTE_FIRST);
    FILE *file = fopen(path_in(stage->folder.text, "flag.pc2").text, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(header, sizeof header, 1, file);
    for (uint32_t i = 0; i < 5 * count; i++) {
        write_float(file, places[i % 5][0]);
        write_float(file, heights[i / 5]);
        write_float(file, places[i % 5][1]);
    }
    ck_assert_int_eq(fclose(file), 0);
}

tulle_scene *load_on_reference(const struct stage *stage)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    tulle_scene *scene = NULL;
    ASSERT_OK(tulle_scene_load(stage->scene.text, &def, &scene, &error));
    return scene;
}

struct path list_folder(const char *folder)
{
    struct path list = {""};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    ck_assert_msg(count >= 0, "cannot list %s", folder);
    for (int i = 0; i < count; i++) {
        size_t used = strlen(list.text);
        if (entries[i]->d_name[0] != '.')
            snprintf(list.text + used, sizeof list.text - used, "%s ", entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return list;
}

json_t *read_report(const struct stage *stage)
{
    json_t *report = json_load_file(path_in(stage->out.text, "report.json").text, 0, NULL);
    ck_assert_ptr_nonnull(report);
    return report;
}

double number_in(const json_t *report, const char *key)
{
    const json_t *value = json_object_get(report, key);
    ck_assert_msg(json_is_number(value), "the report has no number \"%s\"", key);
    return json_number_value(value);
}

void step_scene(tulle_scene *scene, int frames)
{
    tulle_error error;
    for (int frame = 0; frame < frames; frame++)
        ASSERT_OK(tulle_scene_step(scene, &error));
}

void write_tube_pattern(const char *folder, double width, double height)
{
    FILE *file = fopen(path_in(folder, "tube.json").text, "w");
    ck_assert_ptr_nonnull(file);
    fputs("{\"pattern\": {\"panels\": {", file);
    double x = 50 * width, y = 50 * height;
    for (int side = 0; side < 2; side++)
        fprintf(file,
                "%s: {\"translation\": [0, 0, %d], \"vertices\": [[%g, %g], [%g, %g], [%g, %g], "
                "[%g, %g]], \"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]}, "
                "{\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]}",
                side ? ", \"back\"" : "\"front\"", side ? -9 : 9, -x, -y, x, -y, x, y, -x, y);
    for (int edge = 1; edge < 4; edge += 2)
        fprintf(file,
                "%s[{\"panel\": \"front\", \"edge\": %d}, {\"panel\": \"back\", \"edge\": %d}]",
                edge == 1 ? "}, \"stitches\": [" : ", ", edge, edge);
    fputs("]}}", file);
    ck_assert_int_eq(fclose(file), 0);
}
