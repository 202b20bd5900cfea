/* Small glTF files. In their JSON, single quotes stand for double ones. */
#ifndef RIG_SUPPORT_H
#define RIG_SUPPORT_H

#include "base/vector.h"
#include "tests/scene/scene_support.h"

enum { BYTES = 5120, UBYTES = 5121, SHORTS = 5122, USHORTS = 5123, FLOATS = 5126 };
enum gltf_form { FORM_SEPARATE, FORM_EMBEDDED, FORM_GLB, GLTF_FORMS };

/* All zeros is an empty one. */
struct gltf_builder {
    unsigned char bytes[4096];
    size_t size;
    char views[4096], accessors[4096];
    int count;
};

#define NUMBERS(...) (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)

/* Adds a buffer view, with more keys after a comma or "", and an accessor of the same index. */
void add_view(struct gltf_builder *draft, int component, const double *numbers, size_t count,
              const char *view_keys, const char *accessor_keys);
/* The same for plain items of `width` numbers. */
void add_items(struct gltf_builder *draft, int component, size_t width, const double *numbers,
               size_t count);
/* `rest` holds the file's other keys. A separate buffer is named "da ta.bin". */
struct path save_gltf(const struct gltf_builder *draft, enum gltf_form form, const char *folder,
                      const char *rest);

#define TRIANGLE NUMBERS(0, 0, 0, 1, 0, 0, 0, 2, 0)
#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define PLAIN_MESH MESH("'attributes':{'POSITION':0}")
#define ONE_NODE "'nodes':[{'mesh':0}],"

/* Saves the file, and asserts that it is read. */
tulle_rig *load_rig(const struct gltf_builder *draft, enum gltf_form form, const char *rest);
v3 made_at(const tulle_rig *rig, size_t vertex);
/* In the first clip. */
v3 posed_at(tulle_rig *rig, double time, size_t vertex);

/* Writes model.gltf. Bone "Root" is at the origin, and its child "Tip" at y = 1.
 * Mesh "Flag" has vertices 0 to 5 at x = 0, 1 and y = 0, 1, 2, with alphas 0, 0.1 and 0.5 by row.
 * Its last row follows the tip. Mesh "Badge" is a triangle at z = 1 that follows the tip, with
 * alpha 1. Each clip takes 1 s: "Bend" turns the tip 90 degrees about x, "Walk" moves the root 6 m
 * along x, "Puff" morphs the flag 1 m along z, and "Grow" scales the root from 1.5 to 2. */
void save_puppet(const char *folder);
/* A scene with the puppet beside it. */
struct stage stage_puppet(const char *json);

#define PUPPET(type, keys) "{'name': 'hero', 'type': '" type "', 'mesh': 'model.gltf'" keys "}"

#define ASSERT_AT(point, ...) assert_at(point, (v3){__VA_ARGS__}, __FILE__, __LINE__)
void assert_at(v3 point, v3 wanted, const char *file, int line);

v3 place_in(tulle_scene *scene, size_t object, size_t vertex);

#endif
