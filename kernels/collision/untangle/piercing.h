/* Whether, and where, an edge passes through a triangle. Of the five points, the first two are the
 * edge's. Where one of the two is far longer than the other, only its window (window.h) is tested.
 */
#ifndef TL_KERNELS_COLLISION_UNTANGLE_PIERCING_H
#define TL_KERNELS_COLLISION_UNTANGLE_PIERCING_H

#include "kernels/collision/window.h"

/* The ratio of lengths beyond which the window is used. */
#define UNEQUAL_LENGTHS 32.0f

struct piercing {
    mask is_through;
    vec3 place;  /* the edge's parameter, and the weights of the second and third corners */
    vec3 normal; /* the triangle's */
};

INLINE struct piercing direct_piercing(const vec3 *point)
{
    struct piercing found;
    vec3 start = vec3_sub(point[0], point[2]), edge = vec3_sub(point[1], point[0]);
    vec3 one = vec3_sub(point[3], point[2]), two = vec3_sub(point[4], point[2]);
    vec3 face = vec3_cross(one, two);
    found.normal = vec3_normalize(face);
    /* An endpoint that only touches the triangle is no intersection. */
    real from = vec3_dot(start, found.normal), to = from + vec3_dot(edge, found.normal),
         slack = 1e-5f * vec3_length(edge);
    real lowest = real_min(from, to), highest = real_max(from, to);
    mask spans_plane = (lowest < -slack) & (highest > slack);
    real t = from / (spans_plane ? from - to : (real)1.0f),
         scale = 1.0f / (vec3_dot(face, face) + TINY);
    vec3 place = vec3_madd(start, edge, t);
    real u = vec3_dot(vec3_cross(place, two), face) * scale,
         v = vec3_dot(vec3_cross(one, place), face) * scale;
    found.is_through = spans_plane & (u >= 0.0f) & (v >= 0.0f) & (u + v <= 1.0f);
    found.place = vec(t, u, v);
    return found;
}

/* Tests the chosen lanes again, in the window of a pair that has the short one's first point as its
 * first side. So its kind is PAIR_EDGE_EDGE where the edge is the long one. */
OUTLINE void pierce_in_window(int kind, const vec3 *point, real reach, mask chosen,
                              struct piercing *found)
{
    bool is_edge = kind == PAIR_EDGE_EDGE;
    vec3 pair[4] = {is_edge ? point[2] : point[0], point[2], is_edge ? point[0] : point[3],
                    is_edge ? point[1] : point[4]};
    struct proximity closest = proximity_of(kind, pair);
    struct window window;
    open_window(kind, pair, &closest, reach, &window);
    vec3 near[5];
    FOR_UNROLLED (k, 5) {
        near[k] = vec3_add(window.point[0], vec3_sub(point[k], pair[0]));
        if (is_edge == (k < 2))
            near[k] = window.point[k < 2 ? k + 2 : k - 1];
    }
    struct piercing inner = direct_piercing(near);
    real weight[4] = {(real)1.0f, (real)0.0f, -inner.place.y,
                      is_edge ? -inner.place.x : -inner.place.z};
    leave_window(kind, &window, chosen, weight);
    vec3 place = is_edge ? vec(-weight[3], inner.place.y, inner.place.z)
                         : vec(inner.place.x, -weight[2], -weight[3]);
    found->is_through = chosen ? inner.is_through : found->is_through;
    found->place = vec3_select(chosen, place, found->place);
}

INLINE struct piercing piercing_of(const vec3 *point)
{
    struct piercing found = direct_piercing(point);
    real edge = vec3_length(vec3_sub(point[1], point[0]));
    real face = real_max(vec3_length(vec3_sub(point[3], point[2])),
                         vec3_length(vec3_sub(point[4], point[2])));
    FOR_ROLLED (kind, PAIR_KINDS) {
        real shorter = kind == PAIR_EDGE_EDGE ? face : edge;
        mask is_unequal = (kind == PAIR_EDGE_EDGE ? edge : face) > UNEQUAL_LENGTHS * shorter;
        if (bits_of(is_unequal))
            pierce_in_window(kind, point, 2.0f * shorter, is_unequal, &found);
    }
    return found;
}

#endif
