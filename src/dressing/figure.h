/* A humanoid's landmarks and measurements. They are in *figure space*: metres, with the soles at
 * y = 0, the middle at x = 0, and the figure facing +Z. Side 0 is its left, at +X. */
#ifndef TL_DRESSING_FIGURE_H
#define TL_DRESSING_FIGURE_H

#include "base/affine.h"
#include "base/error.h"
#include "io/polygons.h"
#include "mesh/surface/surface.h"

#include <tulle/rig.h>

enum { SIDES = 2, FIGURE_SECTIONS = 100 };
enum limb_joint { LIMB_ROOT, LIMB_MIDDLE, LIMB_END, LIMB_JOINTS };
enum girth_kind { GIRTH_HIP, GIRTH_WAIST, GIRTH_CHEST, GIRTH_KINDS };

struct figure_limb {
    v3 joints[LIMB_JOINTS]; /* shoulder, elbow and wrist, or hip, knee and ankle */
    double radius;          /* of its upper part */
    bool is_free;           /* it was found, and cloth can pass round it */
};

/* A horizontal section of the trunk, or of both legs, without the arms. */
struct figure_section {
    double half_width, front, back;
    double girth; /* of its convex hull, as a tape measures */
};

struct figure {
    double height;
    double crotch, armpit, neck; /* heights; the neck's is where it meets the shoulders */
    double girths[GIRTH_KINDS], girth_heights[GIRTH_KINDS];
    struct figure_section sections[FIGURE_SECTIONS]; /* evenly, from the soles to the crown */
    struct figure_limb arms[SIDES], legs[SIDES];
};

/* Names in a glTF file. Each list ends with NULL, and is NULL where the whole file is taken. */
struct body_parts {
    const char *const *taken, *const *left_out;
};

/* A figure with its file. */
struct body {
    struct body_parts parts;
    struct figure figure;
    struct raw_mesh mesh;    /* in figure space */
    double unit;             /* m */
    const char *unit_name;   /* as a scene has it, or NULL where it has none for this unit */
    v3 upright;              /* degrees about X, Y and Z that turn the file's up to +Y */
    struct affine from_file; /* to figure space */
    struct affine to_scene;  /* from figure space. It only turns about Y, and shifts. */
    double clip_seconds;     /* of its first clip; negative without one */
};

static inline double sign_of_side(int side)
{
    return side == 0 ? 1 : -1;
}

static inline double clamp_between(double number, double least, double most)
{
    return fmin(fmax(number, least), most);
}

static inline double smooth_step(double from, double to, double at)
{
    double share = clamp_between((at - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

/* body.c. `parts` is as for tulle_rig_read, but NULL leaves out loose sheets. A `height` of 0
 * guesses the unit. Refuses what is no humanoid. */
tulle_status tl_read_body(const char *path, const char *const *parts, double height,
                          struct pool *pool, struct body *body, tulle_error *error);
/* The triangles of any mesh file, without its rig. */
tulle_status tl_read_triangles(const char *path, struct pool *pool, struct polygons *file,
                               struct raw_mesh *mesh, tulle_error *error);
/* A copy with its own positions. False where memory ran out. */
bool tl_map_mesh(struct pool *pool, const struct raw_mesh *mesh, const struct affine *map,
                 struct raw_mesh *mapped);

/* landmarks.c. Measures a mesh that stands in figure space, facing either way. `*lack` becomes
 * NULL, or says why it is no humanoid. False where memory ran out. */
bool tl_measure_figure(const struct raw_mesh *mesh, struct figure *figure, const char **lack);
/* Interpolated, and held beyond the ends. */
struct figure_section tl_section_at(const struct figure *figure, double y);

/* loose_sheets.c. `mesh` is the rig's. False where memory ran out. */
bool tl_sort_parts(struct pool *pool, const tulle_rig *rig, const struct raw_mesh *mesh,
                   struct body_parts *parts);

/* skeleton.c. Where the rig has a chain of bones along an arm, that gives the arm's axis. */
void tl_take_arms_from_rig(const tulle_rig *rig, const struct affine *from_file,
                           struct figure *figure);

#endif
