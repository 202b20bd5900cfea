/* Small scenes on disk. */
#ifndef SCENE_SUPPORT_H
#define SCENE_SUPPORT_H

#include "tests/support.h"

#include <jansson.h>
#include <tulle/tulle.h>

/* A scene of one object, with more keys spliced in. Single quotes stand for double ones. */
#define CLOTH(keys) "{'name': 'cape', 'type': 'cloth', 'mesh': 'flag.obj'" keys "}"
#define COLLIDER(keys) "{'name': 'body', 'type': 'collider'" keys "}"
#define SCENE(objects) "{'objects': [" objects "]}"

struct stage {
    struct path folder, scene, out; /* `out` does not exist yet */
};

/* Writes scene.json, and beside it flag.obj: 5 vertices at y = 0, as a quad with UVs and a
 * triangle without. Vertex 0 is the origin, and vertex 4 is (2, 0, 0.5). */
struct stage stage_scene(const char *json);

/* Writes flag.pc2, in which sample s has flag.obj's vertices at y = heights[s]. */
void stage_animation(const struct stage *stage, float rate, const float *heights, uint32_t count);

/* Writes tube.json: panels "front" and "back", about the origin at z = ±0.09, sewn at their sides.
 */
void write_tube_pattern(const char *folder, double width, double height);

tulle_scene *load_on_reference(const struct stage *stage);
void step_scene(tulle_scene *scene, int frames);

/* The names in a folder, sorted, with a space after each. */
struct path list_folder(const char *folder);

/* The caller releases it. */
json_t *read_report(const struct stage *stage);
double number_in(const json_t *report, const char *key);

#endif
