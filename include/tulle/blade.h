/* A blade is an edge, straight or curved, that cuts the surface which it sweeps through the moving
 * bodies. It cuts at the end of each step, and changes a body as cut.h describes.
 *
 * A body resists the edge with up to its "material.toughness", so the blade dents it until it is
 * pressed that hard. A blade is part of a saved state. */
#ifndef TULLE_BLADE_H
#define TULLE_BLADE_H

#include <tulle/motion.h>
#include <tulle/wrench.h>

/* A handle. All zeros is never valid, and a world never gives the same one twice. */
typedef struct tulle_blade {
    uint64_t id;
} tulle_blade;

/* The points are in the blade's own frame, which starts as the world's. */
typedef struct tulle_blade_def {
    size_t size;        /* set by tulle_default_blade_def */
    size_t point_count; /* 2 or more */
    const double *edge; /* m: a polyline, 3 numbers a point */
    /* m: a point of the blade's back for each of the edge's. The flat lies between the two lines,
     * and the edge cuts only where it leads the flat. NULL for a wire, which cuts in any direction.
     */
    const double *back;
    double thickness; /* m, at the back; 0 by default. The flat is a wedge that pushes the lips. */
    const tulle_object *bodies; /* those that it cuts, or NULL for all but ropes */
    size_t body_count;
    tulle_motion motion; /* a keyed transform, for a path that is known ahead */
} tulle_blade_def;

TULLE_API void tulle_init_blade_def(tulle_blade_def *def, size_t size);

static inline tulle_blade_def tulle_default_blade_def(void)
{
    tulle_blade_def def;
    tulle_init_blade_def(&def, sizeof def);
    return def;
}

TULLE_API tulle_status tulle_add_blade(tulle_world *world, const tulle_blade_def *def,
                                       tulle_blade *blade, tulle_error *error);
TULLE_API tulle_status tulle_remove_blade(tulle_world *world, tulle_blade blade,
                                          tulle_error *error);

/* Moves the blade's frame to a pose during the next step, after which it stays there. `position` is
 * in m, and `rotation` is a quaternion x, y, z, w of any length but 0, or NULL for none. It ends
 * the blade's keys. */
TULLE_API tulle_status tulle_move_blade(tulle_world *world, tulle_blade blade,
                                        const double position[3], const double rotation[4],
                                        tulle_error *error);
/* The same at once, and without cutting on the way. */
TULLE_API tulle_status tulle_place_blade(tulle_world *world, tulle_blade blade,
                                         const double position[3], const double rotation[4],
                                         tulle_error *error);
/* Where its frame is now. Either output may be NULL. */
TULLE_API tulle_status tulle_get_blade_pose(const tulle_world *world, tulle_blade blade,
                                            double position[3], double rotation[4],
                                            tulle_error *error);

/* Of the bodies on the edge and the flat. The point is the pivot of the blade's keys, which is by
 * default the origin of its frame. */
TULLE_API tulle_status tulle_get_blade_wrench(const tulle_world *world, tulle_blade blade,
                                              tulle_wrench *wrench, tulle_error *error);

#endif
