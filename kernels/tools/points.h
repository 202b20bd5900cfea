/* Reading the tools' points. There are few, so these kernels take them one at a time. */
#ifndef TL_KERNELS_TOOLS_POINTS_H
#define TL_KERNELS_TOOLS_POINTS_H

#include "kernels/launch/work.h"
#include "kernels/particles/records.h"
#include "kernels/tools/records.h"

#define NO_VECTOR SCALAR4(0.0f, 0.0f, 0.0f, 0.0f)

INLINE scalar4 vector_of(scalar4 a)
{
    return SCALAR4(a.x, a.y, a.z, 0.0f);
}

INLINE scalar4 difference(scalar4 a, scalar4 b)
{
    return vector_of(madd4(a, b, -1.0f));
}

INLINE scalar entry_weight_of(const struct arrays *arrays, int entry)
{
    return arrays->point_weight[entry];
}

INLINE struct held_particle held_at(const struct arrays *arrays, int entry)
{
    return arrays->held_particle[arrays->point_corner[entry]];
}

/* An array of the particles, interpolated at a point; 0 at a needle. */
INLINE scalar4 value_at_point(const struct arrays *arrays, GLOBAL const scalar4 *values, int point)
{
    scalar4 sum = NO_VECTOR;
    for (int entry = 4 * point; entry < 4 * point + 4; entry++)
        sum = madd4(sum, values[held_at(arrays, entry).particle], entry_weight_of(arrays, entry));
    return vector_of(sum);
}

/* A place as a stored position and a small offset, so that float32 keeps the difference of two. */
struct split_place {
    scalar4 base, offset;
};

INLINE scalar4 between_places(struct split_place from, struct split_place to)
{
    return madd4(difference(to.base, from.base), difference(to.offset, from.offset), 1.0f);
}

/* Of the jaws or the needle, at the substep's end. */
INLINE struct split_place hand_place(const struct arrays *arrays, const struct launch *launch,
                                     int point)
{
    scalar share = (scalar)launch->island.substep / (scalar)launch->island.substeps;
    struct split_place place = {arrays->tool_point[point].start,
                                scale4(arrays->tool_point[point].move, share)};
    return place;
}

/* After the present displacements. */
INLINE struct split_place material_place(const struct arrays *arrays, int point)
{
    struct split_place place = {arrays->position[held_at(arrays, 4 * point).particle],
                                value_at_point(arrays, arrays->displacement, point)};
    for (int entry = 4 * point + 1; entry < 4 * point + 4; entry++)
        place.offset = madd4(
            place.offset, difference(arrays->position[held_at(arrays, entry).particle], place.base),
            entry_weight_of(arrays, entry));
    return place;
}

/* 1/kg. Projection splits a particle's mass among the tools that hold it (Tonge, Benevolenski and
 * Voroshilov 2012, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation"). */
INLINE scalar split_inverse_mass(const struct arrays *arrays, struct held_particle held)
{
    return INVERSE_MASS(arrays->position[held.particle]) * (scalar)held.tool_count;
}

/* 1/kg: the most that a point accelerates by, if each of its tool's points takes a unit force. */
INLINE scalar lumped_inverse_mass(const struct arrays *arrays, int point)
{
    scalar sum = 0.0f;
    for (int own = 4 * point; own < 4 * point + 4; own++) {
        struct held_particle held = held_at(arrays, own);
        for (int e = held.first_entry; e < held.end_entry; e++) {
            int entry = arrays->held_entry[e];
            if (arrays->point_tool[entry / 4] == arrays->point_tool[point])
                sum += entry_weight_of(arrays, own) * entry_weight_of(arrays, entry) *
                       split_inverse_mass(arrays, held);
        }
    }
    return sum;
}

/* N: of the points of one tool, or of all for -1. */
INLINE scalar4 force_on_held(const struct arrays *arrays, struct held_particle held, int tool)
{
    scalar4 sum = NO_VECTOR;
    for (int e = held.first_entry; e < held.end_entry; e++) {
        int entry = arrays->held_entry[e];
        if (tool < 0 || arrays->point_tool[entry / 4] == tool)
            sum = madd4(sum, arrays->tool_work[entry / 4].force, entry_weight_of(arrays, entry));
    }
    return sum;
}

INLINE void add_to_mean_forces(const struct arrays *arrays, const struct launch *launch,
                               struct tool_range tool)
{
    for (int point = tool.first; point < tool.first + tool.count; point++)
        arrays->tool_point[point].mean_force =
            madd4(arrays->tool_point[point].mean_force, arrays->tool_work[point].force,
                  1.0f / (scalar)launch->island.substeps);
}

#endif
