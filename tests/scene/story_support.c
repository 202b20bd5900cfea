#include "tests/scene/story_support.h"

#include "tests/rig/rig_support.h"
#include "tests/world/world_support.h"

#include <stdio.h>

#define SHEET(name, keys) "{'name': '" name "', 'type': 'cloth', 'mesh': 'sheet.obj', " keys "}"
#define FLOOR                                                                                      \
    "{'name': 'floor', 'type': 'collider', 'plane': {'point': [0, -0.02, 0], 'normal': [0, 1, "    \
    "0]}}"
#define KEYED(from, to)                                                                            \
    "{'keys': [{'time': 0, 'value': " from "}, {'time': 0.09, 'value': " to "}]}"

static const char *const stories[STORY_COUNT] =
    {
        /* clang-format off */
    [STORY_CONTACT] =
        "{'fps': 60, 'wind': [1, 0, 0], 'objects': ["
        SHEET("low", "'translate': [0, 0.004, 0], 'friction': " KEYED("0.1", "0.6")) ","
        SHEET("high", "'translate': [0.03, 0.012, 0.01], 'velocity': [0.2, -1, 0]") ","
        COLLIDER(", 'mesh': 'flag.obj', 'animation': 'flag.pc2'") "]}",
    [STORY_CUTS] =
        "{'objects': [{'name': 'jelly', 'type': 'softbody', 'mesh': 'cube.obj', 'spacing': 0.05,"
        " 'material': {'young': 5e3}, 'velocity': [0, -0.5, 0]},"
        SHEET("guest", "'translate': [0.3, 0, 0]") "," FLOOR "], 'constraints': ["
        "{'type': 'pin', 'object': 'guest', 'vertices': [1, 2, 3], 'stiffness': 0.5},"
        "{'type': 'spring', 'object': 'guest', 'vertices': [0, 24], 'to': 'jelly', 'stiffness': 1}], 'events': ["
        "{'time': 0.02, 'cut': {'object': 'jelly', 'center': [0.04, 0, 0], 'normal': [1, 0.2, 0], 'radius': 1}},"
        "{'time': 0.02, 'cut': {'object': 'guest', 'center': [0.41, 0, 0], 'normal': [1, 0, 0.3], 'radius': 1}},"
        "{'time': 0.04, 'remove': 'guest'}, {'time': 0.11, 'return': 'guest'},"
        "{'time': 0.07, 'cut': {'object': 'jelly', 'mode': 'remove', 'center': [0, 0.05, 0.09], 'normal': [0, 0, 1], 'radius': 1}}]}",
    [STORY_TOOLS] =
        "{'objects': [{'name': 'jelly', 'type': 'softbody', 'mesh': 'cube.obj', 'spacing': 0.1,"
        " 'material': {'young': 5e3}, 'rest_scale': [0.98, 1, 1], 'velocity': [0, -0.5, 0]},"
        "{'name': 'table', 'type': 'collider', 'plane': {'point': [0, -0.02, 0], 'normal': [0, 1, 0]}, 'force_sensor': true}], 'events': ["
        "{'time': 0.02, 'cut': {'object': 'jelly', 'center': [0.04, 0, 0], 'normal': [1, 0.2, 0], 'radius': 1}}], 'tools': ["
        "{'type': 'grasp', 'name': 'forceps', 'object': 'jelly', 'point': [0.09, 0.07, 0.05], 'radius': 0.03, 'start': 0.05,"
        " 'end': 0.11, 'keys': [{'time': 0.05}, {'time': 1, 'translate': [0.1, 0, 0], 'rotate': [0, 90, 0]}]},"
        "{'type': 'suture', 'object': 'jelly', 'bites': [[0.01, 0.08, 0.02], {'object': 'jelly', 'point': [0.08, 0.08, 0.04]},"
        " [0.01, 0.08, 0.06]], 'tie': 0.09, 'hold': 2, 'keys': [{'time': 0}, {'time': 1, 'translate': [0, 0.2, 0]}]}]}",
    [STORY_BLADES] =
        "{'objects': [" SHEET("drape", "'material': {'toughness': 0.02}, 'self_collide': false, 'pins': [{'vertices': [0, 4, 20, 24]}]") "], 'events': ["
        "{'blade': {'objects': ['drape'], 'edge': [[0, 0.1, 0.06], [0, -0.1, 0.06]], 'back': [[-0.05, 0.1, 0.06], [-0.05, -0.1, 0.06]],"
        " 'thickness': 0.004, 'keys': [{'time': 0}, {'time': 0.15, 'translate': [0.17, 0, 0.01], 'rotate': [0, -10, 0]}]}},"
        "{'blade': {'objects': ['drape'], 'center': [0.03, 0, 0.14], 'normal': [0, 0, 1], 'radius': 0.03,"
        " 'keys': [{'time': 0.02}, {'time': 0.12, 'translate': [0.1, 0, 0]}]}}]}",
    [STORY_FORCES] =
        "{'wind': [1, 1, 0], 'gusts': {'speed': 1}, 'objects': ["
        SHEET("low", "'translate': [0, -0.019, 0], 'stickiness': 2, 'wind_shadow': {'distance': 0.1}, 'field': {'magnitude': 3}") ","
        SHEET("high", "'translate': [0.03, -0.01, 0.01], 'velocity': [0.2, -1, 0], 'relative_damping': 20, 'pressure': 2, 'collide_strength': 0.9") ","
        FLOOR "]}",
    [STORY_TEARS] =
        "{'objects': [" SHEET("torn", "'material': {'tear': 30}, 'pins': [{'vertices': [0, 5, 10, 15, 20]},"
        "{'vertices': [4, 9, 14, 19, 24], 'keys': [{'time': 0}, {'time': 1, 'translate': [0.5, 0, 0]}]}]") "]}",
    [STORY_CONSTRAINTS] =
        "{'solver': {'recoil': {'width': 2}, 'cutoff': {'max': 0.9}}, 'objects': ["
        SHEET("held", "'velocity': [0.3, -0.5, 0], 'self_collide': false") ","
        SHEET("idle", "'translate': [1, 0.1, 0], 'self_collide': false, 'active': {'keys': [{'time': 0, 'value': true},"
        "{'time': 0.03, 'value': false}, {'time': 0.12, 'value': true}]}") "," FLOOR "], 'constraints': ["
        "{'type': 'spring', 'object': 'held', 'vertices': [0], 'to': {'object': 'held', 'vertices': [12]}, 'start': 0.02},"
        "{'type': 'lock', 'object': 'held', 'vertices': [4], 'to': 'floor', 'start': 0.02, 'end': 0.12},"
        "{'type': 'pin', 'object': 'held', 'vertices': [20], 'start': 0.04},"
        "{'type': 'pin', 'object': 'held', 'vertices': [24], 'stiffness': 1, 'start': 0.04},"
        "{'type': 'lock', 'object': 'idle', 'vertices': [0], 'to': 'floor', 'start': 0.04}], 'events': ["
        "{'time': 0.06, 'cut': {'object': 'idle', 'center': [1.11, 0, 0], 'normal': [1, 0, 0.3], 'radius': 1}}]}",
    [STORY_FABRICS] =
        "{'wind': [0, 2, 1], 'stop_at_rest': {'after': 0}, 'objects': ["
        SHEET("pleat", "'material': {'preset': 'jersey', 'shear_damping': 0.01, 'bend_damping': 0.01},"
        " 'air_lift': 2, 'rest': 'sheet.obj', 'rest_scale': " KEYED("1", "0.9") ", 'translate': [0, 0.02, 0],"
        " 'creases': [{'edges': [[10, 11], [11, 12], [12, 13], [13, 14]], 'angle': 60}]") ","
        COLLIDER(", 'mesh': 'flag.obj'") "], 'events': ["
        "{'time': 0.04, 'cut': {'object': 'pleat', 'center': [0.11, 0, 0], 'normal': [1, 0, 0.3], 'radius': 1}}]}",
    [STORY_PLAYBACK] =
        "{'objects': [" CLOTH(", 'cache': {'file': 'flag.pc2', 'frames': 4}, 'pins': [{'vertices': [0]}]") ","
        SHEET("rider", "'translate': [0.3, 0.008, 0.3]") "]}",
    [STORY_CHARACTERS] =
        "{'start_frame': 1, 'blend': 0.02, 'objects': ["
        PUPPET("collider", ", 'parts': ['Flag'], 'collide': false, 'animation': {'clip': 'Walk', 'speed': 0.1, 'to': 0.008, 'loop': true}") ","
        COLLIDER(", 'skeleton': 'hero', 'capsules': [{'from': {'bones': 'Root', 'point': [0.1, -0.03, 0], 'radius': 0.029}, 'to': {'bones': 'Root', 'point': [0.1, -0.03, 0.2], 'radius': 0.02}}]") ","
        SHEET("cape", "'skeleton': 'hero', 'max_distance': 0.01, 'pins': [{'vertices': [0], 'bone': 'Tip'}], 'render': {'mesh': 'model.gltf'}") "], 'events': ["
        "{'time': 0.04, 'teleport': {'object': 'hero', 'translate': [1, 0, 0]}}, {'time': 0.02, 'reset': 'cape'}]}",
    [STORY_SEWING] =
        "{'objects': [{'name': 'hat', 'type': 'cloth', 'pattern': 'hat.json', 'sewing': {'edge_length': 0.06, 'settle': 0.02}},"
        "{'name': 'loose', 'type': 'cloth', 'mesh': 'loose.obj', 'stitch_within': 0.002, 'pins': [{'vertices': [0]}]},"
        COLLIDER(", 'sphere': {'center': [0.06, -0.06, 0], 'radius': 0.02}") "]}",
    [STORY_FASTENERS] =
        "{'objects': [{'name': 'belt', 'type': 'cloth', 'pattern': 'belt.json', 'sewing': {'edge_length': 0.04, 'settle': 0.02},"
        "'pins': [{'place': {'panel': 'belt', 'point': [0, 4]}}],"
        "'fasteners': {'ends': {'keys': [{'time': 0, 'value': 'open'}, {'time': 0.02, 'value': 'shut'},"
        "{'time': 0.1, 'value': 'shut'}, {'time': 0.11, 'value': 'open'}]}}}]}",
        /* clang-format on */
};

static void write_sheet(const char *path)
{
    struct sheet sheet = make_sheet(5, 0.2, (v3){0, 0, 0});
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (const double *at = sheet.positions; at < sheet.positions + 3 * sheet.vertex_count; at += 3)
        fprintf(file, "v %g %g %g\n", at[0], at[1], at[2]);
    for (const uint32_t *at = sheet.triangles; at < sheet.triangles + 3 * sheet.triangle_count;
         at += 3)
        fprintf(file, "f %u %u %u\n", at[0] + 1, at[1] + 1, at[2] + 1);
    ck_assert_int_eq(fclose(file), 0);
}

struct stage stage_story(int story)
{
    struct stage stage = stage_scene(stories[story]);
    write_sheet(path_in(stage.folder.text, "sheet.obj").text);
    write_text(
        path_in(stage.folder.text, "cube.obj").text,
        "v 0 0 0\nv .1 0 0\nv .1 .1 0\nv 0 .1 0\nv 0 0 .1\nv .1 0 .1\nv .1 .1 .1\nv 0 .1 .1\n"
        "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    write_text(path_in(stage.folder.text, "hat.json").text,
               "{\"pattern\": {\"panels\": {\"cone\": {\"vertices\": [[0, 0], [10, 0], [0, -10]], "
               "\"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2], \"curvature\": "
               "{\"type\": \"circle\", \"params\": [10, 1, 1]}}, {\"endpoints\": [2, 0]}]}}, "
               "\"stitches\": [[{\"panel\": \"cone\", \"edge\": 0}, "
               "{\"panel\": \"cone\", \"edge\": 2}]]}}");
    write_text(
        path_in(stage.folder.text, "belt.json").text,
        "{\"pattern\": {\"panels\": {\"belt\": {\"vertices\": [[-12, 0], [12, 0], [12, 4], [-12, "
        "4]], "
        "\"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]}, {\"endpoints\": [2, 3]}, "
        "{\"endpoints\": [3, 0]}], \"curl_radius\": 4}}, "
        "\"elastics\": [{\"panel\": \"belt\", \"edge\": 0, \"ratio\": 0.9}], "
        "\"buttons\": {\"ends\": {\"over\": {\"panel\": \"belt\", \"points\": [[10, 2]]}, "
        "\"under\": {\"panel\": \"belt\", \"points\": [[-10, 2]]}}}}}");
    write_text(path_in(stage.folder.text, "loose.obj").text,
               "v 1 0 0\nv 1.1 0 0\nv 1.1 0 .1\nv 1.101 0 0\nv 1.2 0 0\nv 1.101 0 .05\n"
               "f 1 2 3\nf 4 5 6\n");
    save_puppet(stage.folder.text);
    stage_animation(&stage, 2, (float[]){0, 0.002F, 0.008F, 0.004F}, 4);
    return stage;
}

tulle_scene *load_on(const struct stage *stage, int backend)
{
    tulle_error error;
    ck_assert_msg(backend == ON_REFERENCE || tulle_device_count() > 0, "there is no OpenCL device");
    tulle_world_def def = tulle_default_world_def();
    def.device = backend == ON_REFERENCE ? TULLE_DEVICE_REFERENCE : TULLE_DEVICE_AUTO;
    tulle_scene *scene = NULL;
    ASSERT_OK(tulle_scene_load(stage->scene.text, &def, &scene, &error));
    return scene;
}
