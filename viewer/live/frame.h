/* All that is drawn of one frame. It is a copy, so it can be drawn while the next is simulated. */
#ifndef VIEWER_FRAME_H
#define VIEWER_FRAME_H

#include "base/box.h"
#include "base/pool.h"
#include "cli/overlays.h"
#include "viewer/live/sewing.h"
#include "viewer/live/simulation.h"

#include <tulle/appearance.h>

static inline v3 box_center(struct box box)
{
    return v3_scale(v3_add(box.low, box.high), 0.5);
}

static inline double box_radius(struct box box)
{
    return fmax(v3_distance(box.high, box.low) / 2, 1e-6);
}

/* A triangle's corner, as the graphics card takes it. */
struct corner {
    float position[3], normal[3], uv[2];
    float value;     /* of the map: from 0 to 1 along the legend, or a constraint's colour */
    float thickness; /* m */
    float cut;       /* 1 on a face that a cut laid bare */
    float tint[3];   /* linear: its material's colour and its own, in a figure that has `parts` */
};

/* An image's file, which lasts as long as the program. */
struct kept_image {
    struct kept_image *next;
    uint64_t hash;
    size_t size;
    char bytes[];
};

/* Consecutive triangles with one texture. */
struct figure_part {
    size_t end;                     /* the triangle after its last */
    const struct kept_image *image; /* or NULL */
};

/* One object's surface. */
struct figure {
    size_t object; /* its place in the scene; WORLD for a recorded mesh that the scene lacks */
    unsigned owner;
    size_t capsule; /* its place in a collision body, from 1; 0 for any other figure */
    size_t panel;   /* likewise, in a garment that is being sewn */
    bool simulated; /* it is a body's own surface, so the tools and all maps apply */
    bool hidden;    /* it is there for the tools alone */
    bool mapped;    /* its corners have values */
    double color[3], cut_color[3];
    const char *texture; /* a path, or NULL */
    double texture_repeat;
    struct figure_part *parts; /* NULL unless it is drawn as its file has it */
    size_t part_count;

    size_t vertex_count, triangle_count;
    double *positions;
    uint32_t *triangles;
    uint32_t *particles; /* the object's vertex that each one is; NULL where they are not its own */
    bool *pinned;        /* of each of a simulated body's vertices */
    struct corner *corners;
    struct figure *next;
};

struct marks {
    float *points; /* 3 each */
    size_t count;
};

/* Two vertices that are yet to be welded. */
struct stitch {
    v3 ends[2];
    uint32_t seam;
};

struct legend {
    const char *title; /* NULL where it is not in use */
    const char *unit;
    double low, high;
};

struct frame {
    struct pool pool;
    uint32_t number;
    struct overlays overlays;
    struct figure *figures;
    struct marks marks[LAYER_COUNT];
    struct stitch *stitches;
    size_t stitch_count;
    struct legend legends[2]; /* the second is for solids, where their unit is not cloth's */

    struct box box; /* around all but planes; never empty */
    bool has_floor; /* a level plane, which is drawn as the ground */
    double floor;

    v3 eye, target; /* the scene's camera; they are equal where it has none */
    double fov;
};

/* The frame is to be freed even if this fails. */
tulle_status frame_capture(struct frame *frame, const struct simulation *simulation,
                           const struct overlays *overlays, tulle_error *error);

/* Likewise. The camera is that of the scene's `text`. */
tulle_status frame_of_sewing(struct frame *frame, const struct sewing *sewing, const char *text,
                             const struct overlays *overlays, tulle_error *error);

static inline void frame_free(struct frame *frame)
{
    tl_pool_free(&frame->pool);
}

/* NULL where memory ran out. */
char *copy_text(struct pool *pool, const char *text);

/* Three numbers in a scene's text, or else zeros. */
v3 point_in(const char *text, const char *path);

/* The colour that an object is drawn in. */
void color_of(const tulle_scene *scene, size_t object, double color[3]);

/* That of a loose panel, in the picture and on the flat pattern. */
v3 panel_color(size_t panel);

/* The parts of frame_capture. */

struct box box_of(const struct figure *figures);

/* A copy of the mesh, with smooth normals. Its `uvs` and `kinds` may be NULL. */
tulle_status figure_shape(struct figure *figure, const tulle_mesh *mesh, struct pool *pool,
                          tulle_error *error);

/* Gives a shaped figure its file's colours and textures. Its own colour serves where they have
 * none. */
tulle_status figure_paint(struct figure *figure, const tulle_appearance *appearance,
                          bool with_textures, struct pool *pool, tulle_error *error);

/* The triangles of a sphere, capsule, box or plane, moved by `rows` as tulle_get_transform gives
 * them. A plane is cut off around `near`. */
tulle_status primitive_mesh(const tulle_object_def *shape, const double rows[12], struct box near,
                            struct pool *pool, tulle_mesh *mesh, tulle_error *error);

tulle_status capsule_mesh(const tulle_capsule *capsule, struct pool *pool, tulle_mesh *mesh,
                          tulle_error *error);

/* A disc for each of the garment's buttons, on its cloth as `cloth` has it now. */
tulle_status buttons_mesh(const tulle_garment *garment, const tulle_mesh *cloth, struct pool *pool,
                          tulle_mesh *mesh, tulle_error *error);

tulle_status seams_mesh(const tulle_mesh *cloth, struct pool *pool, tulle_mesh *mesh,
                        tulle_error *error);

tulle_status frame_map(struct frame *frame, const struct simulation *simulation,
                       tulle_error *error);
tulle_status frame_mark(struct frame *frame, const tulle_scene *scene, tulle_error *error);

#endif
