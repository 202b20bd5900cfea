/* Boxes with their sides along the axes. */
#ifndef TL_BOX_H
#define TL_BOX_H

#include "base/vector.h"

#include <stdbool.h>

/* Empty where `low` is above `high`. */
struct box {
    v3 low, high;
};

#define EMPTY_BOX ((struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* A NaN in `other` is passed over. */
static inline struct box box_with(struct box box, struct box other)
{
    return (struct box){v3_lowest(other.low, box.low), v3_highest(other.high, box.high)};
}

static inline struct box box_with_point(struct box box, v3 point)
{
    return box_with(box, (struct box){point, point});
}

static inline struct box box_widened(struct box box, double margin)
{
    v3 each = {margin, margin, margin};
    return (struct box){v3_sub(box.low, each), v3_add(box.high, each)};
}

static inline bool boxes_meet(const struct box *a, const struct box *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}

/* Of at least one point. */
static inline struct box v3_bounds(const v3 *points, int count)
{
    struct box box = {points[0], points[0]};
    for (int i = 1; i < count; i++)
        box = (struct box){v3_lowest(box.low, points[i]), v3_highest(box.high, points[i])};
    return box;
}

#endif
