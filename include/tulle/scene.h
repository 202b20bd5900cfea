/* A world described by a JSON file. */
#ifndef TULLE_SCENE_H
#define TULLE_SCENE_H

#include <tulle/garment.h>
#include <tulle/surface.h>

enum { TULLE_MAX_FRAMES = 999999 };

typedef struct tulle_scene tulle_scene;

/* Reads and checks the scene and every file that it names, and only then makes its world from
 * `def`, which may be NULL. */
TULLE_API tulle_status tulle_scene_load(const char *path, const tulle_world_def *def,
                                        tulle_scene **scene, tulle_error *error);
TULLE_API void tulle_scene_destroy(tulle_scene *scene);

/* The same for an editor's unsaved `text`, which stands for the file's unless it is NULL. `path`
 * still names it in messages, and its relative paths start there. */
TULLE_API tulle_status tulle_scene_load_text(const char *path, const char *text,
                                             const tulle_world_def *def, tulle_scene **scene,
                                             tulle_error *error);

/* Stores what setting the scene up works out in a file beside it, with the extension .cooked.
 * Loading uses that file from then on, for the same bits sooner, and rebuilds it with a notice
 * where it is stale or damaged. */
TULLE_API tulle_status tulle_scene_cook(const char *path, const tulle_world_def *def,
                                        tulle_error *error);

/* Only reads and checks, and needs no device. */
TULLE_API tulle_status tulle_scene_check(const char *path, const char *text, tulle_error *error);

/* What the user should hear of, such as a size that suggests the wrong unit. From 0; NULL past the
 * last. */
TULLE_API const char *tulle_scene_notice_at(const tulle_scene *scene, size_t index);

/* A JSON Schema for scenes, for editors. It is written if its `length` is less than `room`. */
TULLE_API tulle_status tulle_scene_schema(char *text, size_t room, size_t *length,
                                          tulle_error *error);

/* The scene owns its world. Step it with tulle_scene_step, or its events and animations are missed.
 */
TULLE_API tulle_world *tulle_scene_world(const tulle_scene *scene);

TULLE_API double tulle_scene_fps(const tulle_scene *scene);

/* The number of frames that the file asks for. A scene may be stepped past it. */
TULLE_API uint32_t tulle_scene_frames(const tulle_scene *scene);

/* The frame that the world is at: 0 at the start. It follows the world's time, also when a state
 * is restored. */
TULLE_API uint32_t tulle_scene_frame(const tulle_scene *scene);

/* Owned by the scene. The library may add fields at the end. */
typedef struct tulle_scene_object {
    const char *name;
    tulle_object handle;
    bool is_cloth;
    bool output; /* whether a run writes it */
    bool is_softbody;
    const char *texture;          /* the path of the image to draw it with, or NULL */
    const tulle_garment *garment; /* what it is sewn from, or NULL */
    bool has_render;              /* see tulle_scene_get_render */
    bool render_follows_cuts;     /* as one does that `subdivide` or `solidify` makes */
} tulle_scene_object;

/* The objects in the file's order, from 0; NULL past the last. */
TULLE_API const tulle_scene_object *tulle_scene_object_at(const tulle_scene *scene, size_t index);

/* The render mesh of the object at `index`, as it stands now: its `render`, or what `subdivide` and
 * `solidify` make. Its `body_vertices` are the nearest vertices of the cloth, in any order. The
 * scene owns it, and the next such call changes it. */
TULLE_API tulle_status tulle_scene_get_render(tulle_scene *scene, size_t index,
                                              const tulle_surface **surface, tulle_error *error);

/* Fires the events that are due, feeds the animations to the world, and steps it by a frame. */
TULLE_API tulle_status tulle_scene_step(tulle_scene *scene, tulle_error *error);

/* Whether the scene has `stop_at_rest`, and its last steps were calm for long enough. An output
 * takes that frame as its last. */
TULLE_API bool tulle_scene_is_at_rest(const tulle_scene *scene);

/* How the drape stands against the scene's `limits`. Counts are of all cloths, and the other
 * figures are the worst one's. */
typedef struct tulle_verdict {
    size_t size; /* the caller sets it to sizeof(tulle_verdict) */
    bool passed;
    bool binding;       /* the scene has `limits`, and is not just held against the defaults */
    uint32_t crossings; /* of an edge through a triangle, after the last step */
    double strain;      /* that 99% of the triangles stay within */
    double slip;        /* m: how far the best-held tenth of its upper half has left the body */
    char reason[320];   /* the first limit that it fails; empty where it passed */
    uint32_t dropped_pieces;    /* that have left the rest of their cloth, and the body */
    uint32_t empty_openings;    /* sleeves, legs, necks and waists that the body is not in */
    char reasons[2048];         /* all that it fails, a line each */
    uint64_t overlap_crossings; /* where a body passes through itself; not among `crossings` */
} tulle_verdict;

TULLE_API tulle_status tulle_scene_judge(const tulle_scene *scene, tulle_verdict *verdict,
                                         tulle_error *error);

#endif
