/* The table of scene keys: those of the top level, and those of an object. The check for unknown
 * keys, its spelling suggestions and the JSON schema all follow from it. Attributes are keys too,
 * and have their rows in solver/attribute_list.h.
 *
 * A row of these kinds also declares a member `name`, of `struct scene_spec` for the top level and
 * of `struct object_spec` for an object. The reader fills it, and checks the range:
 *
 *   X(NUMBER, name, owners, default, minimum, maximum, description)     double
 *   X(INTEGER, name, owners, default, minimum, maximum, description)    uint32_t
 *   X(SWITCH, name, owners, default, description)                       bool
 *   X(VECTOR, name, owners, default x, y, z, description)               double[3]
 *   X(WORD, name, owners, KEYS(words), description)                     int: the word's index, or 0
 *
 * Any other key is read by its feature's own code, which also checks the keys nested in it:
 *
 *   X(CUSTOM, "name", owners, "JSON type|JSON type", description)
 *   X(CUSTOM_WORD, "name", owners, KEYS(words), description)
 *   X(UNSUPPORTED, "name", owners)                                      refused as not supported
 *
 * `owners` is SCENE for the top level; else any of CLOTH, COLLIDER and SOFTBODY, or OBJECTS for all
 * three. The rows' order is that of the schema, and breaks ties between suggestions. */
#ifndef TL_SCENE_KEYS_KEY_LIST_H
#define TL_SCENE_KEYS_KEY_LIST_H

#define DEFAULT_FPS 60
#define UNIT_WORDS KEYS("m", "dm", "cm", "mm", "in", "ft")

/* clang-format off */
#define TOP_LEVEL_KEYS(X)                                                                          \
    X(CUSTOM, "objects", SCENE, "array", "Cloths, soft bodies and colliders")                      \
    X(CUSTOM, "$schema", SCENE, "string", "For editors; the reader ignores it")                    \
    X(CUSTOM, "tulle", SCENE, "integer", "The version of the scene format")                        \
    X(NUMBER, fps, SCENE, DEFAULT_FPS, 1e-3, 1e6, "Frames a second")                               \
    X(INTEGER, frames, SCENE, 120, 0, TULLE_MAX_FRAMES, "How many frames a run has")               \
    X(CUSTOM_WORD, "units", SCENE, UNIT_WORDS, "The unit of length in mesh files")                 \
    X(CUSTOM, "up", SCENE, "string", "The axis that points up in mesh files, such as \"z\"")       \
    X(INTEGER, start_frame, SCENE, 0, 0, TULLE_MAX_FRAMES,                                         \
      "The frame of the animations at which the shot starts")                                      \
    X(NUMBER, blend, SCENE, 0, 0, 600,                                                             \
      "Before the shot: from the pose that cloth was made in to the first (s)")                    \
    X(NUMBER, run_up, SCENE, 0, 0, 600, "Pre-roll: settling the cloth before the shot (s)")        \
    X(CUSTOM, "events", SCENE, "array", "What happens at given times, such as cuts")               \
    X(CUSTOM, "constraints", SCENE, "array", "Springs, locks and soft pins")                       \
    X(CUSTOM, "tools", SCENE, "array", "Grasps and sutures")                                       \
    X(CUSTOM, "exclusions", SCENE, "array", "Pairs of sides that do not collide")                  \
    X(CUSTOM, "stop_at_rest", SCENE, "boolean|object", "End the run once the cloth is still")      \
    X(CUSTOM, "limits", SCENE, "object", "What the report judges the drape against")

#define OBJECT_KEYS(X)                                                                             \
    X(CUSTOM, "name", OBJECTS, "string", "Names the object and its output files")                  \
    X(CUSTOM, "type", OBJECTS, "string", "What kind of object it is")                              \
    X(CUSTOM, "mesh", OBJECTS, "string", "The file of its shape")                                  \
    X(CUSTOM_WORD, "units", OBJECTS, UNIT_WORDS, "The unit of length in its mesh files")           \
    X(CUSTOM, "up", OBJECTS, "string", "The axis that points up in its mesh files, such as \"z\"") \
    X(CUSTOM, "scale", OBJECTS, "number|array", "Applied to the mesh, before translate")           \
    X(CUSTOM, "translate", OBJECTS, "array", "Applied to the mesh (m)")                            \
    X(CUSTOM, "keys", OBJECTS, "array",                                                            \
      "A transform in time: [{\"time\", \"rotate\", \"translate\"}]")                              \
    X(CUSTOM, "pivot", OBJECTS, "array", "What the keys rotate about (m)")                         \
    X(CUSTOM, "output", OBJECTS, "boolean", "Whether a run writes it")                             \
    X(WORD, output_space, OBJECTS, KEYS("world", "local"),                                         \
      "Whether what is written has its keys undone")                                               \
    X(CUSTOM, "texture", OBJECTS, "string", "An image that the viewer draws it with")              \
                                                                                                   \
    X(CUSTOM, "plane", COLLIDER, "object", "{\"point\", \"normal\"}")                              \
    X(CUSTOM, "sphere", COLLIDER, "object", "{\"center\", \"radius\"}")                            \
    X(CUSTOM, "capsule", COLLIDER, "object", "{\"from\", \"to\", \"radius\"}")                     \
    X(CUSTOM, "box", COLLIDER, "object", "{\"center\", \"size\"}")                                 \
    X(CUSTOM, "capsules", COLLIDER, "string|array", "Capsules on bones: \"fit\", a file or a list")\
                                                                                                   \
    X(CUSTOM, "parts", CLOTH | COLLIDER, "array",                                                  \
      "The meshes or materials to keep of a glTF file")                                            \
    X(CUSTOM, "animation", CLOTH | COLLIDER, "string|integer|object",                              \
      "A clip of the glTF file, or a point cache")                                                 \
    X(NUMBER, animation_start, CLOTH | COLLIDER, 0, -TULLE_MAX_FRAMES, TULLE_MAX_FRAMES,           \
      "The frame at which the point cache's first sample plays")                                   \
    X(CUSTOM, "skeleton", CLOTH | COLLIDER, "string",                                              \
      "The rigged object whose bones and clip it follows")                                         \
    X(CUSTOM, "channel", CLOTH | COLLIDER, "string",                                               \
      "Which channel of the cache holds the positions")                                            \
                                                                                                   \
    X(CUSTOM, "submeshes", CLOTH, "object", "By name: {\"simulate\", \"max_distance_scale\"}")     \
    X(CUSTOM, "render", CLOTH, "string|object", "A finer mesh that follows this one")              \
    X(INTEGER, subdivide, CLOTH, 0, 0, 3, "How often a smooth render mesh splits each triangle")   \
    X(CUSTOM, "solidify", CLOTH, "boolean|number",                                                 \
      "Gives that mesh two sides and rims: true for the cloth's thickness, or a length (m)")       \
    X(CUSTOM, "pattern", CLOTH, "string", "A sewing pattern, in place of a mesh")                  \
    X(CUSTOM, "curves", CLOTH, "string|object",                                                    \
      "An OBJ of lines or NURBS curves, which become ropes")                                       \
    X(CUSTOM, "surfaces", CLOTH, "string",                                                         \
      "An OBJ of NURBS surfaces, whose control points are simulated")                              \
    X(CUSTOM, "sewing", CLOTH, "object", "How the pattern is meshed and sewn")                     \
    X(CUSTOM, "worn", CLOTH, "boolean", "Whether it is layered on the body, in the list's order")  \
    X(CUSTOM, "fasteners", CLOTH, "object", "By name: how much of a zip or buttons is shut")       \
    X(NUMBER, stitch_within, CLOTH, 0, 0, 1e3, "Sews borders that lie this near each other (m)")   \
    X(CUSTOM, "rest", CLOTH, "string|object", "A rest shape apart from the start shape")           \
    X(CUSTOM, "creases", CLOTH, "array",                                                           \
      "Folds: [{\"edges\", \"angle\", \"weight\", \"resistance\"}]")                               \
    X(CUSTOM, "cache", CLOTH, "string|object", "A cache to play back or to start from")            \
    X(CUSTOM, "guide.cache", CLOTH, "string", "A coarse preview's frames, whose motion it keeps")  \
    X(CUSTOM, "guide.channel", CLOTH, "string", "Which channel of that cache holds the positions") \
    X(CUSTOM, "guide.mesh", CLOTH, "string", "The mesh that the preview was run with")             \
    X(CUSTOM, "guide.parts", CLOTH, "array", "The meshes or materials to keep of that glTF file")  \
    X(CUSTOM, "material.preset", CLOTH, "string",                                                  \
      "A fabric's name or file, which the other keys override")                                    \
    X(CUSTOM, "materials", CLOTH, "object", "A fabric for each group, material or panel")          \
                                                                                                   \
    X(CUSTOM, "plugins", CLOTH | SOFTBODY, "object", "The user's own forces and constraints")      \
    X(CUSTOM, "velocity", CLOTH | SOFTBODY, "array", "At the start (m/s)")                         \
    X(CUSTOM, "pins", CLOTH | SOFTBODY, "array",                                                   \
      "Vertices that are held: [{\"vertices\", \"keys\"}]")                                        \
                                                                                                   \
    X(CUSTOM, "spacing", SOFTBODY, "number", "The size of the tetrahedra that fill a surface (m)") \
    X(CUSTOM, "lattice", SOFTBODY, "array",                                                        \
      "Vertices along x, y and z of a box that carries the mesh")                                  \
    X(CUSTOM, "regions", SOFTBODY, "object", "A material for each of the file's tags")             \
    X(WORD, normals, SOFTBODY, KEYS("smooth", "flat", "none"), "In the frames written")            \
    X(SWITCH, faces_between_regions, SOFTBODY, false, "Whether those are written too")             \
    X(CUSTOM, "uv_from", SOFTBODY, "string", "A textured mesh that UVs are taken from")            \
    X(WORD, uv_per, SOFTBODY, KEYS("corner", "vertex"), "How those UVs are kept")                  \
    X(CUSTOM, "corner_uvs", SOFTBODY, "string", "An OBJ from `tulle uvs`, with its UVs edited")    \
    X(UNSUPPORTED, "render", SOFTBODY)
/* clang-format on */

/* The X that declares the rows' members. */
#define KEY_MEMBER(kind, name, ...) KEY_MEMBER_##kind(name)
#define KEY_MEMBER_NUMBER(name) double name;
#define KEY_MEMBER_INTEGER(name) uint32_t name;
#define KEY_MEMBER_SWITCH(name) bool name;
#define KEY_MEMBER_VECTOR(name) double name[3];
#define KEY_MEMBER_WORD(name) int name;
#define KEY_MEMBER_CUSTOM(name)
#define KEY_MEMBER_CUSTOM_WORD(name)
#define KEY_MEMBER_UNSUPPORTED(name)

#endif
