/* A cut moves nothing at rest, so a point is found by its rest position. The two lips of a wound
 * are in one place there, so the search is for a place a little way into the point's old element.
 */
#include "world/cutting/material_point.h"

#include "mesh/spatial/nearest.h"
#include "mesh/tets/boundary.h"

#include <string.h>

/* As shares of an element: that little way; how far outside a point may lie and still count as in
 * it; and the weight under which a point is taken to be on a side. */
static const double inset = 1e-5, slack = 0.01, on_side = 1e-9;

struct elements {
    const uint32_t *corners;
    size_t count;
    int arity;
};

static struct elements elements_of(const struct model_object *body)
{
    return body->is_softbody
               ? (struct elements){body->tets, (size_t)body->tet_count, 4}
               : (struct elements){body->mesh.triangles, (size_t)body->mesh.triangle_count, 3};
}

static int corner_count(const struct material_point *point)
{
    return point->weights[3] != 0 ? 4 : 3;
}

static bool has_corner(const uint32_t *corners, int count, uint32_t vertex)
{
    while (count > 0 && corners[count - 1] != vertex)
        count--;
    return count > 0;
}

v3 tl_point_position(const struct material_point *point, const double *positions)
{
    v3 sum = {0, 0, 0};
    for (int k = 0; k < corner_count(point); k++)
        sum = v3_add(sum, v3_scale(v3_at(positions, point->corners[k]), point->weights[k]));
    return sum;
}

/* The lowest original vertex that each descends from. */
static uint32_t *find_first_ancestors(const struct model_object *body, struct pool *pool)
{
    uint32_t *first = TAKE(pool, uint32_t, body->mesh.vertex_count);
    for (int v = 0; first && v < body->mesh.vertex_count; v++) {
        first[v] = (uint32_t)v;
        for (int k = 0; v >= body->original_count && k < 2; k++) {
            uint32_t other = first[body->vertex_parents[v - body->original_count].ends[k]];
            first[v] = other < first[v] ? other : first[v];
        }
    }
    return first;
}

/* All pieces of an original element have its lowest corner as their lowest ancestor. */
static bool index_elements(struct topology_change *change)
{
    if (change->first_ancestor || change->pool.failed)
        return !change->pool.failed;
    struct elements elements = elements_of(change->after);
    const uint32_t *first = change->first_ancestor =
        find_first_ancestors(change->after, &change->pool);
    int *keys = TAKE(&change->pool, int, elements.count);
    if (!first || !keys)
        return false;
    for (size_t e = 0; e < elements.count; e++) {
        uint32_t key = UINT32_MAX;
        for (size_t i = e * elements.arity; i < (e + 1) * elements.arity; i++)
            key = first[elements.corners[i]] < key ? first[elements.corners[i]] : key;
        keys[e] = (int)key;
    }
    return tl_buckets_fill(&change->pool, keys, (int)elements.count, change->after->original_count,
                           &change->by_ancestor);
}

/* The barycentric weights of a place. Returns how deep in the element it is, as a share of that. */
static double weigh(const struct model_object *body, size_t element, v3 place, double *weights)
{
    const double *rest = body->mesh.positions;
    double off_plane = 0;
    if (body->is_softbody) {
        const uint32_t *tet = body->tets + 4 * element;
        double six_volumes = 6 * tet_volume(rest, tet);
        for (int k = 0; k < 4; k++) {
            uint32_t side[3];
            tet_side(tet, k, side);
            weights[k] =
                v3_dot(face_normal(rest, side), v3_sub(v3_at(rest, side[0]), place)) / six_volumes;
        }
    } else {
        const uint32_t *corners = body->mesh.triangles + 3 * element;
        struct mesh_point nearest = tl_nearest_in_plane(&body->mesh, (int)element, place);
        memcpy(weights, nearest.weights, sizeof nearest.weights);
        weights[3] = 1;
        off_plane = nearest.distance / (sqrt(v3_length(face_normal(rest, corners))) + 1e-300);
    }
    return fmin(fmin(weights[0], weights[1]), fmin(weights[2], weights[3])) - off_plane;
}

struct search {
    v3 place;
    size_t element;
    double depth;
};

static void try_element(const struct model_object *body, size_t element, struct search *search)
{
    double weights[4], depth = weigh(body, element, search->place, weights);
    if (depth > search->depth)
        *search = (struct search){search->place, element, depth};
}

/* Panels may overlap at rest, so the pieces of the point's original element come first. */
static bool find_element(struct topology_change *change, uint32_t ancestor, struct search *search)
{
    const int *pieces = bucket_items(&change->by_ancestor, (int)ancestor);
    search->depth = -slack;
    for (int i = 0; i < bucket_size(&change->by_ancestor, (int)ancestor); i++)
        try_element(change->after, (size_t)pieces[i], search);
    size_t others = search->depth < -inset * inset ? elements_of(change->after).count : 0;
    for (size_t element = 0; element < others; element++)
        try_element(change->after, element, search);
    return search->depth > -slack;
}

static v3 inset_place(const struct model_object *body, const struct material_point *point)
{
    const double *rest = body->mesh.positions;
    int count = corner_count(point);
    v3 inside = {0, 0, 0};
    for (int k = 0; k < count; k++)
        inside = v3_add(inside, v3_scale(v3_at(rest, point->corners[k]), 1.0 / count));
    if (body->is_softbody && count == 3) {
        v3 normal = face_normal(rest, point->corners);
        inside = v3_sub(inside, v3_scale(v3_unit(normal), 0.1 * sqrt(v3_length(normal))));
    }
    return v3_between(tl_point_position(point, rest), inside, inset);
}

struct material_point tl_point_in_element(const struct model_object *body, size_t element,
                                          const double *weights)
{
    struct elements elements = elements_of(body);
    const uint32_t *corners = elements.corners + element * elements.arity;
    double sum = 0;
    uint32_t order[4] = {0, 1, 2, 3};
    for (uint32_t k = 0; body->is_softbody && k < 4; k++) {
        if (weights[k] < on_side) {
            tet_side((uint32_t[]){0, 1, 2, 3}, (int)k, order);
            order[3] = k;
        }
    }
    struct material_point point = {{0}, {0}, false};
    for (int k = 0; k < elements.arity; k++) {
        sum += point.weights[k] = weights[order[k]] < on_side ? 0 : weights[order[k]];
        point.corners[k] = k < 3 || point.weights[k] != 0 ? corners[order[k]] : 0;
    }
    for (int k = 0; k < elements.arity; k++)
        point.weights[k] /= sum;
    return point;
}

static struct material_point point_in(const struct model_object *body, size_t element, v3 place)
{
    double weights[4];
    weigh(body, element, place, weights);
    return tl_point_in_element(body, element, weights);
}

static uint32_t lowest_ancestor(const struct topology_change *change, uint32_t vertex)
{
    const struct model_object *body = change->before;
    while (vertex >= change->common) {
        const uint32_t *ends = body->vertex_parents[vertex - (uint32_t)body->original_count].ends;
        vertex = ends[0] < ends[1] ? ends[0] : ends[1];
    }
    return change->first_ancestor[vertex];
}

static bool is_same_mesh(const struct topology_change *change)
{
    return change->before->original_count == change->after->original_count &&
           change->common >= (size_t)change->before->original_count;
}

/* An element of `before` that has the point's vertices. */
static bool widen(const struct model_object *body, const struct material_point *point,
                  struct material_point *wide)
{
    struct elements elements = elements_of(body);
    for (size_t e = 0; e < elements.count; e++) {
        const uint32_t *corners = elements.corners + e * elements.arity;
        if (has_corner(corners, elements.arity, point->corners[0]) &&
            has_corner(corners, elements.arity, point->corners[1]) &&
            has_corner(corners, elements.arity, point->corners[2])) {
            *wide = point_in(body, e, tl_point_position(point, body->mesh.positions));
            return true;
        }
    }
    return false;
}

bool tl_follow_point(struct topology_change *change, struct material_point *point)
{
    const uint32_t *own = point->corners;
    int count = corner_count(point);
    bool keeps_corners = true, is_thin = own[0] == own[1] || own[1] == own[2] || own[2] == own[0];
    for (int k = 0; k < count; k++)
        keeps_corners &= own[k] < change->common;
    if (!is_same_mesh(change) || (is_thin && keeps_corners) || !index_elements(change))
        return keeps_corners;
    struct material_point old = *point;
    if (is_thin && !widen(change->before, point, &old))
        return false;
    uint32_t ancestor = UINT32_MAX;
    for (int k = 0; k < corner_count(&old); k++) {
        uint32_t first = lowest_ancestor(change, old.corners[k]);
        ancestor = first < ancestor ? first : ancestor;
    }
    struct search search = {.place = inset_place(change->before, &old)};
    point->is_lost = !find_element(change, ancestor, &search);
    if (point->is_lost)
        return keeps_corners;
    struct elements elements = elements_of(change->after);
    for (int k = 0; k < count; k++)
        keeps_corners &=
            has_corner(elements.corners + search.element * elements.arity, elements.arity, own[k]);
    if (!keeps_corners)
        *point = point_in(change->after, search.element,
                          tl_point_position(&old, change->before->mesh.positions));
    return true;
}

bool tl_follow_vertex(struct topology_change *change, uint32_t *vertex)
{
    struct material_point point = {{*vertex, *vertex, *vertex}, {1}, false};
    if (!tl_follow_point(change, &point))
        return false;
    int heaviest = 0;
    for (int k = 1; k < 4; k++)
        heaviest = point.weights[k] > point.weights[heaviest] ? k : heaviest;
    *vertex = point.corners[heaviest];
    return true;
}
