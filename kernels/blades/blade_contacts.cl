/* A blade pushes a particle with a one-sided spring to a moving plane. At the depth g under it,
 *
 *     f = min(k g, limit)
 *
 * The limit of an edge's contact is its share of the tissue's toughness, so the tissue moves with
 * the edge below that, and slips past it with a constant force. This is the elastoplastic model of
 * friction, and is solved as that often is, with the secant stiffness f / g of the guess. */
#ifndef TL_KERNELS_BLADES_BLADE_CONTACTS_CL
#define TL_KERNELS_BLADES_BLADE_CONTACTS_CL

#include "kernels/blades/records.h"
#include "kernels/linear/edges.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its counter */
#define FOR_CONTACTS_FROM(c, first)                                                                \
    for (int c = arrays->blade_link[first].is_first ? (first) : -1; c >= 0;                        \
         c = arrays->blade_link[c].next)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE scalar4 blade_normal(const struct arrays *arrays, int contact)
{
    GLOBAL const scalar *normal = arrays->blade_plane[contact].normal;
    return SCALAR4(normal[0], normal[1], normal[2], 0.0f);
}

/* At the substep's end, or else at its start. */
INLINE scalar blade_depth(const struct arrays *arrays, const struct launch *launch, int contact,
                          bool at_end)
{
    GLOBAL const struct blade_plane *plane = arrays->blade_plane + contact;
    int particle = arrays->blade_link[contact].particle;
    scalar4 apart = madd4(SCALAR4(plane->point[0], plane->point[1], plane->point[2], 0.0f),
                          arrays->position[particle], -1.0f);
    apart = madd4(apart, arrays->displacement[particle], at_end ? -1.0f : 0.0f);
    int substeps_done = launch->island.substep - (at_end ? 0 : 1);
    return dot3(apart, blade_normal(arrays, contact)) +
           plane->advance * (scalar)substeps_done / (scalar)launch->island.substeps;
}

INLINE void add_blade_force(const struct arrays *arrays, const struct launch *launch, int contact,
                            scalar force)
{
    scalar earlier = launch->island.substep > 1 ? arrays->blade_force[contact].mean : 0.0f;
    arrays->blade_force[contact].mean = earlier + force / (scalar)launch->island.substeps;
}

/* A contact that was closed at the step's start stays so for the step, or it would chatter. */
INLINE void assemble_blade_contact(const struct arrays *arrays, const struct launch *launch,
                                   int contact)
{
    GLOBAL const struct blade_plane *plane = arrays->blade_plane + contact;
    int particle = arrays->blade_link[contact].particle;
    scalar depth = blade_depth(arrays, launch, contact, true);
    scalar deepest = fmax(depth, blade_depth(arrays, launch, contact, false));
    scalar secant =
        deepest > 0.0f ? fmin(plane->stiffness * deepest, plane->limit) / deepest : 0.0f;
    arrays->blade_force[contact].secant = secant;
    int edge = arrays->ground_edges[particle];
    if (!(arrays->position[particle].w > 0.0f) || edge == 0)
        return;
    scalar4 normal = blade_normal(arrays, contact);
    GLOBAL scalar4 *block = arrays->edge_block + (size_t)max(edge, -edge) * EDGE_ROWS;
    arrays->load[particle] = madd4(arrays->load[particle], normal, secant * depth);
    FOR_UNROLLED (k, 3)
        block[k] = madd4(block[k], normal, -secant * plane->normal[k]);
}

KERNEL(assemble_blades)
{
    FOR_EACH (first, launch->blades.count) {
        FOR_CONTACTS_FROM(contact, first)
        assemble_blade_contact(arrays, launch, contact);
    }
}

/* The forces after the solve. */
KERNEL(sense_blades)
{
    FOR_EACH (first, launch->blades.count) {
        FOR_CONTACTS_FROM(contact, first)
        add_blade_force(arrays, launch, contact,
                        arrays->blade_force[contact].secant *
                            blade_depth(arrays, launch, contact, true));
    }
}

/* By backward Euler. */
KERNEL(project_blades)
{
    scalar dt2 = (scalar)launch->island.dt * launch->island.dt;
    FOR_EACH (first, launch->blades.count) {
        FOR_CONTACTS_FROM(contact, first)
        {
            GLOBAL const struct blade_plane *plane = arrays->blade_plane + contact;
            int particle = arrays->blade_link[contact].particle;
            scalar compliance = fmax(arrays->position[particle].w, (scalar)0) * dt2;
            scalar depth = fmax(blade_depth(arrays, launch, contact, true), (scalar)0);
            scalar force = fmin(plane->stiffness * depth / (1.0f + plane->stiffness * compliance),
                                plane->limit);
            arrays->displacement[particle] = madd4(
                arrays->displacement[particle], blade_normal(arrays, contact), force * compliance);
            add_blade_force(arrays, launch, contact, force);
        }
    }
}

#endif
