/* The parsed scene: a scene file as read and checked, before any world exists. Bad input is refused
 * at this stage, so that an error does not wait for a device to start. */
#ifndef TL_SCENE_SPEC_H
#define TL_SCENE_SPEC_H

#include "base/affine.h"
#include "base/cook.h"
#include "io/format.h"
#include "io/stream/node.h"
#include "scene/keys/key_list.h"

#include <tulle/tulle.h>

/* The value that a scene gives one attribute, as tulle_set or tulle_set_keys takes it. An owner's
 * values form a linked list. */
struct attribute_spec {
    const tulle_attribute *attribute;
    double *times; /* s, of each keyframe; NULL for a constant */
    size_t key_count;
    double *numbers;
    size_t count; /* of numbers in each keyframe */
    struct attribute_spec *next;
};

struct selection {
    uint32_t *vertices;
    size_t count;
};

struct pin_spec {
    struct selection selection;
    tulle_motion motion;
    bool frees; /* unpins its vertices, which earlier entries may have pinned */
    bool on_bone;
    uint32_t bone;
};

enum { NORMALS_SMOOTH, NORMALS_FLAT, NORMALS_NONE }; /* the words of `normals` */
enum { UV_PER_CORNER, UV_PER_VERTEX };               /* of `uv_per` */

struct solid_spec {
    struct volume_file volume; /* scaled and translated */
    bool filled;         /* tetrahedralised from a surface, so its vertices are not the file's */
    const char *uv_path; /* of the texture, or else of edited corner UVs; or NULL */
    tulle_object_def texture; /* without triangles where there is none */
    /* What its materials come from: that mesh, or else the surface that was filled. */
    struct polygons surface;
    tulle_object_def surface_def;
};

enum { SPACE_WORLD, SPACE_LOCAL }; /* the words of `output_space` */

struct object_spec {
    tulle_scene_object shown; /* what tulle_scene_object_at returns */
    tulle_object_def def;
    OBJECT_KEYS(KEY_MEMBER) /* output_space and the other plain values of keys/key_list.h */
    const char *mesh_path, *animation_path; /* NULL where there is none */
    struct polygons mesh;                   /* scaled and translated; a solid's has no faces */
    bool z_up;                              /* its files have Z up */
    double scale[3], translate[3];          /* the scale includes its files' unit */
    const char *cache_path;
    struct playback *playback;    /* NULL without a cache */
    struct guide_spec *guide;     /* or NULL */
    struct point_cache animation; /* as in its file */
    struct axes sewn_axes;        /* of a pattern's animation, which is as a run writes it */
    double *poses;                /* room for one frame of the animation */
    tulle_motion motion;
    double *velocities;                         /* 3 each */
    size_t velocity_count;                      /* 0, 1, or one for each vertex */
    const double *rest_positions, *rest_panels; /* as in <tulle/rest.h>; or NULL */
    tulle_crease *creases;
    size_t crease_count;
    struct pin_spec *pins;
    size_t pin_count;
    struct attribute_spec *settings;
    struct sewing_spec *sewing;  /* NULL without a pattern */
    struct rig *rig;             /* of a glTF mesh, or NULL; it shares the placed mesh */
    struct character *character; /* NULL unless a skeleton moves it */
    struct render_spec *render;  /* or NULL */
    const char *plugins;         /* as JSON, or NULL */
    bool is_worn;                /* it is a layer of the outfit */
    bool changes;                /* its topology may change: it will be cut, or can tear */
    bool stitches;             /* borders within `stitch_within` are sewn; at 0, those that touch */
    size_t stitched_triangles; /* that stitching appended to the definition's */
    struct control_cage *control_cage; /* or NULL */
    struct solid_spec solid;
    struct object_appearance *appearance;
};

/* Where a point of the object's files lies in the world. */
static inline v3 placed_by(const struct object_spec *object, v3 point)
{
    const double *scale = object->scale;
    point = to_world((struct axes){.z_up = object->z_up}, point);
    return v3_add((v3){point.x * scale[0], point.y * scale[1], point.z * scale[2]},
                  v3_at(object->translate, 0));
}

static inline bool is_body(const struct object_spec *object)
{
    return object->shown.is_cloth || object->shown.is_softbody;
}

/* s: the time of the last keyframe, or 0. */
static inline double end_of_motion(const tulle_motion *motion)
{
    return motion->key_count > 0 ? motion->keys[motion->key_count - 1].time : 0;
}

/* An object or some of its vertices, as an exclusion or a constraint names them. */
struct part_spec {
    const struct object_spec *object;
    struct selection selection; /* all zeros for the whole object */
};

/* A warning, as tulle_scene_notice_at returns it. */
struct notice {
    const char *text;
    struct notice *next;
};

/* The top level's `stop_at_rest`. */
struct stop_spec {
    bool enabled;
    double speed;          /* m/s */
    double seconds, after; /* s: how long it must be still, and from when that counts */
};

/* The top level's `limits`. The members are as in tulle_verdict. */
struct limits {
    bool binding;
    uint32_t crossings, dropped_pieces, empty_openings;
    double strain, slip;
};

struct scene_spec {
    const char *path;
    TOP_LEVEL_KEYS(KEY_MEMBER) /* fps, frames and the other plain values of keys/key_list.h */
    struct axes axes;          /* of the output, and of the inputs that give none */
    struct notice *notices;
    /* The first notice of a likely wrong unit, or NULL. It fails the verdict. */
    const char *unit_warning;
    struct pool *pool;
    struct cook_key key;  /* cook cache key: a hash of all its files and of the device */
    bool has_own_kernels; /* from a folder, in place of the library's */
    struct attribute_spec *settings;
    struct object_spec *objects;
    size_t object_count;
    struct part_spec (*exclusions)[2];
    size_t exclusion_count;
    struct event *events; /* earliest first */
    size_t event_count;
    struct constraint_spec *constraints;
    size_t constraint_count;
    struct tool_spec *tools;
    size_t tool_count;
    struct stop_spec stop;
    struct limits limits;
    /* Each object's positions after sewing and before the pre-roll, for the verdict. NULL in a
     * scene without a pattern, and without a pre-roll. */
    struct pose *as_sewn, *before_run_up;
};

/* Reads and checks a scene file. `text`, unless it is NULL, stands for the file's contents. All
 * that the spec points to is allocated from the pool. */
tulle_status tl_read_spec(const char *path, const char *text, struct pool *pool,
                          struct scene_spec *spec, tulle_error *error);

/* Appends a warning for the user. `text` is copied. False if it is NULL, or if memory ran out. */
bool tl_add_notice(struct scene_spec *spec, struct pool *pool, const char *text);

/* The object that the node names. Call it once the spec has its objects. */
tulle_status tl_find_named(const struct node *node, const struct scene_spec *spec,
                           const struct object_spec **object);
/* The same for the node's key "object", which must name a cloth or a soft body. */
tulle_status tl_find_named_body(const struct node *node, const struct scene_spec *spec,
                                const struct object_spec **body);

/* The frame rate of the scene that holds the node. */
double tl_fps_of(const struct node *node);

/* Adds the spec's objects to an empty world, and stores their handles in the spec. */
tulle_status tl_populate(tulle_world *world, struct scene_spec *spec, tulle_error *error);

/* Sets each attribute of the list on the object. */
tulle_status tl_apply_attributes(tulle_world *world, tulle_object object,
                                 const struct attribute_spec *setting, tulle_error *error);

#endif
