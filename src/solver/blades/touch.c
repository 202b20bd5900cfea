#include "solver/blades/touch.h"

enum { MOST_STRIDES = 64, SIDE_STRIDES = 4, BISECTIONS = 8 };

static const int *corners_of(const struct search *search, int element)
{
    return search->pressing->patch->elements + 4 * (size_t)element;
}

/* Solves x₀ a + x₁ b + x₂ c = target, by Cramer's rule. */
static bool coordinates_of(v3 target, const v3 *axes, double *x)
{
    double volume = v3_dot(axes[0], v3_cross(axes[1], axes[2]));
    for (int k = 0; volume != 0 && k < 3; k++)
        x[k] = v3_dot(target, v3_cross(axes[(k + 1) % 3], axes[(k + 2) % 3])) / volume;
    return volume != 0;
}

/* Finds a tetrahedron that holds the point, or a triangle that point ± `half` pierces. */
static bool locate(const struct search *search, v3 point, v3 half, struct hit *hit)
{
    const struct pressing *pressing = search->pressing;
    bool is_solid = pressing->patch->corners == 4;
    for (int i = 0; i < search->near_count; i++) {
        const int *corners = corners_of(search, search->near[i]);
        v3 base = patch_point(pressing, corners[0]);
        const v3 axes[] = {v3_sub(patch_point(pressing, corners[1]), base),
                           v3_sub(patch_point(pressing, corners[2]), base),
                           is_solid ? v3_sub(patch_point(pressing, corners[3]), base) : half};
        double x[3] = {0};
        if (!coordinates_of(v3_sub(point, base), axes, x))
            continue;
        *hit =
            (struct hit){search->near[i],
                         {1 - x[0] - x[1] - (is_solid ? x[2] : 0), x[0], x[1], is_solid ? x[2] : 0},
                         is_solid ? 2 * v3_length(half) : 1};
        if (fmin(fmin(hit->weights[0], x[0]), fmin(x[1], hit->weights[3])) >= -1e-9 &&
            (is_solid || (x[2] >= -1 && x[2] < 1)))
            return true;
    }
    return false;
}

/* An edge that is laid along a cloth presses it with its whole length. */
static bool locate_below(const struct search *search, v3 point, v3 normal, double reach,
                         struct hit *hit, double *distance)
{
    const struct pressing *pressing = search->pressing;
    double cell = pressing->tissue->cell, behind = cell / 8;
    if (!locate(search, v3_add(point, v3_scale(normal, (reach - behind) / 2)),
                v3_scale(normal, (reach + behind) / 2), hit))
        return false;
    *distance = 0;
    for (int k = 0; k < 3; k++)
        *distance +=
            hit->weights[k] *
            v3_dot(v3_sub(patch_point(pressing, corners_of(search, hit->element)[k]), point),
                   normal);
    hit->limit = 2 * v3_length(search->half) / cell;
    const int *corners = corners_of(search, hit->element);
    v3 base = patch_point(pressing, corners[0]);
    v3 face = v3_unit(v3_cross(v3_sub(patch_point(pressing, corners[1]), base),
                               v3_sub(patch_point(pressing, corners[2]), base)));
    return fabs(v3_dot(face, normal)) > PARALLEL_FACET;
}

/* Finds the first tissue on the way from a point to point + `aside`. */
static bool locate_beside(const struct search *search, v3 point, v3 aside, struct hit *hit)
{
    for (int i = 1; i <= SIDE_STRIDES; i++)
        if (locate(search, v3_add(point, v3_scale(aside, (double)i / SIDE_STRIDES)), search->half,
                   hit))
            return true;
    return false;
}

/* Whether the present stroke has parted the vertex, which is the patch's. */
static bool is_parted(const struct pressing *pressing, int vertex)
{
    uint32_t v = pressing->patch->vertices[vertex];
    return v < pressing->mark_count && pressing->marks[v].flags & MARK_PARTED;
}

static bool is_on_lip(const struct search *search, const struct hit *hit)
{
    bool is_on = false;
    for (int k = 0; k < search->pressing->patch->corners; k++)
        is_on |= is_parted(search->pressing, corners_of(search, hit->element)[k]);
    return is_on;
}

/* Finds the tissue that a span is in, or will enter within `reach` along the normal. The wound runs
 * a little ahead of the edge and may gape, so a span between two lips is in the tissue too. */
static bool find_tissue(const struct search *search, v3 point, v3 normal, double reach,
                        struct hit *hit, double *distance)
{
    double cell = search->pressing->tissue->cell, stride = SPAN_LENGTH * cell;
    v3 aside = v3_scale(v3_unit(v3_cross(normal, search->half)), cell / 2);
    struct hit other;
    *distance = 0;
    if (locate(search, point, search->half, hit))
        return true;
    if (locate_beside(search, point, aside, hit) &&
        locate_beside(search, point, v3_scale(aside, -1), &other) &&
        (is_on_lip(search, hit) || is_on_lip(search, &other)))
        return true;
    for (int i = 1; i <= MOST_STRIDES && (i - 1) * stride < reach; i++) {
        *distance = i * stride;
        if (!locate(search, v3_add(point, v3_scale(normal, *distance)), search->half, hit))
            continue;
        for (int k = 1; k <= BISECTIONS; k++) {
            double nearer = *distance - ldexp(stride, -k);
            if (locate(search, v3_add(point, v3_scale(normal, nearer)), search->half, &other)) {
                *distance = nearer;
                *hit = other;
            }
        }
        return true;
    }
    return search->pressing->patch->corners == 3 &&
           locate_below(search, point, normal, reach, hit, distance);
}

/* Whether a cut made the facet, and not the present stroke. */
static bool is_old_wound(const struct pressing *pressing, const struct facet *facet)
{
    bool is_made = false;
    for (int k = 0; k < pressing->patch->corners; k++) {
        uint32_t v = pressing->patch->vertices[facet->corners[k]];
        if (k != facet->apex && is_parted(pressing, facet->corners[k]))
            return false;
        is_made |= k != facet->apex && (int)v >= pressed_body(pressing)->original_count;
    }
    return is_made;
}

/* Whether the hit lies mostly on the vertices of an older wound that runs along the blade. */
static bool follows_old_wound(const struct search *search, const struct hit *hit, v3 aside)
{
    const int *corners = corners_of(search, hit->element);
    int count = search->pressing->patch->corners;
    double weights[4] = {0};
    for (int i = 0; i < search->facets.count; i++) {
        const struct facet *facet = search->facets.list + i;
        if (fabs(v3_dot(facet->normal, aside)) < PARALLEL_FACET ||
            !is_old_wound(search->pressing, facet))
            continue;
        for (int k = 0; k < count * count; k++)
            if (k / count != facet->apex && facet->corners[k / count] == corners[k % count])
                weights[k % count] = hit->weights[k % count];
    }
    return weights[0] + weights[1] + weights[2] + weights[3] > 0.5;
}

/* The tissue's motion at the vertex that is nearest to a point. */
static v3 motion_at(const struct pressing *pressing, v3 point)
{
    int nearest = 0;
    double least = INFINITY;
    for (int v = 0; v < pressing->patch->vertex_count; v++) {
        v3 apart = v3_sub(patch_point(pressing, v), point);
        if (v3_dot(apart, apart) < least) {
            least = v3_dot(apart, apart);
            nearest = v;
        }
    }
    return patch_motion(pressing, nearest);
}

static void list_near(struct search *search, struct box box)
{
    search->near_count = 0;
    for (int e = 0; e < search->pressing->patch->element_count; e++)
        if (boxes_meet(&box, search->boxes + e))
            search->near[search->near_count++] = e;
}

/* The way that a span presses. A wire's is the way that it goes, but it keeps its last one, `load`,
 * for as long as it bears any. */
static v3 normal_of(const struct edge_span *span, v3 move, v3 through, v3 load, double cell)
{
    if (v3_length(span->outward) > 0)
        return span->outward;
    if (v3_length(load) == 0)
        return v3_unit(across_span(span, through));
    v3 own = across_span(span, move);
    return v3_unit(v3_dot(own, v3_unit(load)) > 1e-4 * cell ? own : across_span(span, load));
}

struct touch tl_find_touch(struct search *search, const struct edge_span *span, v3 load)
{
    const struct pressing *pressing = search->pressing;
    double cell = pressing->tissue->cell;
    struct touch touch = {.point = span_middle(span->from)};
    v3 point = touch.point, move = v3_sub(span_middle(span->to), point);
    v3 through = v3_sub(move, motion_at(pressing, point));
    v3 normal = touch.normal = normal_of(span, move, through, load, cell);
    double closing = fmax(v3_dot(through, normal), 0), reach = 1.5 * closing + SPAN_LENGTH * cell;
    search->half = v3_scale(v3_sub(span->from[1], span->from[0]), 0.5);
    list_near(search, box_widened(box_with_point((struct box){point, point},
                                                 v3_add(point, v3_scale(normal, reach))),
                                  0.7 * cell));
    if (v3_length(normal) == 0 ||
        !find_tissue(search, point, normal, reach, &touch.hit, &touch.distance) ||
        follows_old_wound(search, &touch.hit, v3_unit(v3_cross(normal, search->half))))
        return touch;
    touch.advance = v3_dot(move, normal);
    /* A span that has yet to arrive must not add its strength to those that have. */
    touch.strength =
        fmin(fmax((closing + 2 * SLACK * cell - touch.distance) / (SLACK * cell), 0), 1);
    return touch;
}

tulle_status tl_prepare_search(const struct pressing *pressing, struct facets facets,
                               struct pool *pool, struct search *search, tulle_error *error)
{
    const struct patch *patch = pressing->patch;
    *search = (struct search){.pressing = pressing,
                              .facets = facets,
                              .boxes = TAKE(pool, struct box, patch->element_count),
                              .near = TAKE(pool, int, patch->element_count)};
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (int e = 0; e < patch->element_count; e++) {
        search->boxes[e] = EMPTY_BOX;
        for (int k = 0; k < patch->corners; k++)
            search->boxes[e] =
                box_with_point(search->boxes[e], patch_point(pressing, corners_of(search, e)[k]));
    }
    return TULLE_OK;
}
