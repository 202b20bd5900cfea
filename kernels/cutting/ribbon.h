/* The distance from a point of a body to the surface that a blade's edge has swept past it.
 *
 * Each short segment of the edge sweeps a ribbon. As seen from a point that has itself moved by m,
 * that is A + s e − t (d(s) − m) for s and t from 0 to 1, where d is the segment's own travel. So
 * the ribbons of successive passes join exactly for each point, however the body moves. */
#ifndef TL_KERNELS_CUTTING_RIBBON_H
#define TL_KERNELS_CUTTING_RIBBON_H

#include "kernels/cutting/fixed_point.h"
#include "kernels/launch/work.h"

/* A point within the cell over this of a ribbon's border counts as swept. */
#define SWEEP_CELL_OVER_TOLERANCE 128

struct ribbon_offset {
    long squared;  /* the distance's square */
    int height;    /* along the ribbon's normal */
    fixed3 beside; /* the rest: 0 where the point lies over the ribbon */
    int inset;     /* of the nearest point, from the path of the edge's nearer end */
};

/* The nearest point to u `one` + v `other`, once u has been solved for and clamped. Returns the
 * distance's square. */
INLINE long nearest_along(fixed3 point, fixed3 one, fixed3 other, long *u, long *v)
{
    long length = fixed3_dot(other, other), skew = fixed3_dot(one, other);
    fixed3 across = fixed3_madd(one, other, length > 0 ? -skew * CUT_WEIGHT_ONE / length : 0);
    *u = cut_fraction(fixed3_dot(point, across), fixed3_dot(across, across));
    point = fixed3_madd(point, one, -*u);
    *v = cut_fraction(fixed3_dot(point, other), length);
    point = fixed3_madd(point, other, -*v);
    return fixed3_dot(point, point);
}

/* The nearest point of the parallelogram s `side` + t `back`. */
INLINE void nearest_on_parallelogram(fixed3 point, fixed3 side, fixed3 back, long *s, long *t)
{
    long other_s, other_t, squared = nearest_along(point, back, side, t, s);
    if (nearest_along(point, side, back, &other_s, &other_t) < squared) {
        *s = other_s;
        *t = other_t;
    }
}

/* Whether a point lies over the swept surface. Outside a bend it may lie over no ribbon, but
 * between two. It is then nearest to their joint, and within 45° of the normal. */
INLINE bool lies_over(int joints, long s, long t, struct ribbon_offset offset)
{
    int borders = (s == 0 ? JOINT_AT_START : 0) | (s == CUT_WEIGHT_ONE ? JOINT_AT_END : 0) |
                  (t == CUT_WEIGHT_ONE ? JOINT_BEHIND : 0);
    return t > 0 && (borders & ~joints) == 0 &&
           (borders == 0 || offset.squared <= 2L * offset.height * offset.height);
}

/* With `extended`, the ribbon goes on at both ends, as the blade is expected to. */
INLINE struct ribbon_offset offset_from_ribbon(GLOBAL const struct sweep_ribbon *ribbon,
                                               fixed3 place, fixed3 moved, bool extended)
{
    fixed3 none = {0, 0, 0}, ahead = extended ? ribbon->ahead : none, back = none;
    fixed3 point = fixed3_sub(fixed3_sub(place, ribbon->start), ahead);
    moved = fixed3_sub(fixed3_sub(moved, ahead), extended ? ribbon->behind : none);
    long s = CUT_WEIGHT_ONE / 2, t = 0;
    for (int round = 0; round < 2; round++) {
        back = fixed3_sub(moved, cut_lerp(ribbon->travel[0], ribbon->travel[1], s));
        nearest_on_parallelogram(point, ribbon->side, back, &s, &t);
    }
    fixed3 apart = fixed3_madd(fixed3_madd(point, ribbon->side, -s), back, -t);
    struct ribbon_offset offset;
    offset.squared = fixed3_dot(apart, apart);
    offset.height = (int)(fixed3_dot(apart, ribbon->normal) / CUT_WEIGHT_ONE);
    offset.beside = lies_over(ribbon->joints, s, t, offset)
                        ? none
                        : fixed3_madd(apart, ribbon->normal, -(long)offset.height);
    int along = (int)(ribbon->width * s / CUT_WEIGHT_ONE);
    offset.inset = min(ribbon->margins[0] + along, ribbon->margins[1] + ribbon->width - along);
    return offset;
}

/* The square of a lower bound on that distance, by the ribbon's box. */
INLINE long ribbon_bound(GLOBAL const struct sweep_ribbon *ribbon, fixed3 place, int slack)
{
    fixed3 under = fixed3_sub(ribbon->low, place), over = fixed3_sub(place, ribbon->high);
    fixed3 apart = {max(max(under.x, over.x) - slack, 0), max(max(under.y, over.y) - slack, 0),
                    max(max(under.z, over.z) - slack, 0)};
    return fixed3_dot(apart, apart);
}

/* From the nearest ribbon. If none is within `reach`, `squared` is the square of that. */
OUTLINE struct ribbon_offset offset_from_sweep(const struct arrays *arrays, fixed3 place,
                                               fixed3 moved, int reach, bool extended)
{
    GLOBAL const struct cut_job *job = arrays->cut_job;
    struct ribbon_offset nearest = {(long)reach * reach, 0, {reach, 0, 0}, 0};
    int slack = long_sqrt(fixed3_dot(moved, moved)) + (extended ? job->extension : 0);
    for (int r = 0; r < job->ribbons; r++) {
        if (ribbon_bound(arrays->sweep_ribbon + r, place, slack) >= nearest.squared)
            continue;
        struct ribbon_offset own =
            offset_from_ribbon(arrays->sweep_ribbon + r, place, moved, extended);
        if (own.squared < nearest.squared)
            nearest = own;
    }
    return nearest;
}

/* A point that the edge's end only grazes is not swept, so the wound ends at it. Otherwise the
 * faces beyond it would open, and be too narrow to trim. */
INLINE bool is_swept_at(const struct arrays *arrays, struct ribbon_offset offset)
{
    long tolerance = arrays->cut_job->cell / SWEEP_CELL_OVER_TOLERANCE;
    return fixed3_dot(offset.beside, offset.beside) <= tolerance * tolerance &&
           offset.inset >= arrays->cut_job->least_depth / 2;
}

#endif
