/* Attachments: springs, locks (hard attachments) and soft pins, which may be added and removed
 * between any two steps. Hard pins are in motion.h. Each call makes one constraint of many
 * vertices. It follows the tissue through cuts and snapshots. It is part of a saved state, is
 * inactive while either object is away, and ends when either is removed. */
#ifndef TULLE_CONSTRAINT_H
#define TULLE_CONSTRAINT_H

#include <tulle/contact.h>
#include <tulle/motion.h>

/* A handle. All zeros is never valid, and a world never gives the same one twice. It stays valid,
 * and is still to be removed, after tulle_unlock or a snapshot has taken all of its vertices. */
typedef struct tulle_constraint {
    uint64_t id;
} tulle_constraint;

/* A spring from each vertex of `part` to a place on `other`: a vertex, a point in a triangle or in
 * a tetrahedron, or, where those three lists are NULL, the nearest point. Each list has an entry a
 * spring. */
typedef struct tulle_spring_def {
    size_t size;        /* set by tulle_default_spring_def */
    tulle_part part;    /* of a cloth or a soft body */
    tulle_object other; /* any mesh; the part's own too */
    const uint32_t *other_vertices;
    const uint32_t *triangles;
    const double
        *barycentric;      /* a corner each, with a sum of 1; NULL for a triangle's nearest point */
    double length;         /* m at rest; if negative, as by default, each spring's current length */
    const double *lengths; /* m: in place of `length`, or NULL */
    double stiffness;      /* N/m of each; 100 by default, and INFINITY for a rigid rod */
    double damping;        /* N·s/m of each, along it; in all directions where its length is 0 */
    const uint32_t *tets;  /* of a soft body, as tulle_get_tets lists them now */
} tulle_spring_def;

TULLE_API void tulle_init_spring_def(tulle_spring_def *def, size_t size);

static inline tulle_spring_def tulle_default_spring_def(void)
{
    tulle_spring_def def;
    tulle_init_spring_def(&def, sizeof def);
    return def;
}

/* Here and below, `constraint` may be NULL. */
TULLE_API tulle_status tulle_add_springs(tulle_world *world, const tulle_spring_def *def,
                                         tulle_constraint *constraint, tulle_error *error);

/* Attaches vertices rigidly to a collider where they are now, so that they move with it as pins
 * would. Each keeps its barycentric position and height over its entry of `triangles`, or over the
 * nearest triangle if that is NULL. A collider that is no mesh moves them by its keyed transform. A
 * vertex follows the last lock that names it, which overrides any pin. */
TULLE_API tulle_status tulle_lock(tulle_world *world, const tulle_part *part, tulle_object collider,
                                  const uint32_t *triangles, tulle_constraint *constraint,
                                  tulle_error *error);

/* Frees these vertices from all their locks. They keep their velocities. */
TULLE_API tulle_status tulle_unlock(tulle_world *world, const tulle_part *part, tulle_error *error);

/* Pulls vertices toward where tulle_pin would hold them, each with a spring of `stiffness` N/m and
 * `damping` N·s/m. `motion` may be NULL. */
TULLE_API tulle_status tulle_pin_softly(tulle_world *world, const tulle_part *part,
                                        const tulle_motion *motion, double stiffness,
                                        double damping, tulle_constraint *constraint,
                                        tulle_error *error);

TULLE_API tulle_status tulle_remove_constraint(tulle_world *world, tulle_constraint constraint,
                                               tulle_error *error);

#endif
