#include "mesh/spatial/intersections.h"

#include "mesh/spatial/bvh.h"
#include "mesh/surface/lengths.h"

static bool build_bvh(struct pool *pool, const struct raw_mesh *mesh, struct bvh *bvh)
{
    struct kd_point *sums = TAKE(pool, struct kd_point, mesh->triangle_count);
    if (!sums)
        return false;
    for (int t = 0; t < mesh->triangle_count; t++) {
        v3 others = v3_add(triangle_corner(mesh, t, 1), triangle_corner(mesh, t, 2));
        sums[t] = (struct kd_point){v3_add(triangle_corner(mesh, t, 0), others), t};
    }
    return tl_bvh_build_balanced(pool, mesh, sums, bvh);
}

/* The sign of the volume that three vectors span. It is 0 within 1e-12 of the most that they could
 * span: far above the rounding here, so any other answer is certain. */
static int handedness(v3 a, v3 b, v3 c)
{
    double volume = v3_dot(v3_cross(a, b), c);
    if (volume * volume <= 1e-24 * v3_dot(a, a) * v3_dot(b, b) * v3_dot(c, c))
        return 0;
    return volume > 0 ? 1 : -1;
}

/* A shared vertex needs no test of its own: it lies in the triangle's plane. */
static bool passes_through(v3 from, v3 to, v3 a, v3 b, v3 c)
{
    v3 ab = v3_sub(b, a), ac = v3_sub(c, a);
    if (handedness(ab, ac, v3_sub(from, a)) * handedness(ab, ac, v3_sub(to, a)) >= 0)
        return false;
    v3 way = v3_sub(to, from), corners[] = {v3_sub(a, from), v3_sub(b, from), v3_sub(c, from)};
    bool left = false, right = false;
    for (int k = 0; k < 3; k++) {
        int turn = handedness(way, corners[k], corners[(k + 1) % 3]);
        left |= turn > 0;
        right |= turn < 0;
    }
    return !(left && right);
}

static bool has_side_through(const v3 edged[3], const v3 faced[3])
{
    v3 ab = v3_sub(faced[1], faced[0]), ac = v3_sub(faced[2], faced[0]);
    int sides[3];
    for (int k = 0; k < 3; k++)
        sides[k] = handedness(ab, ac, v3_sub(edged[k], faced[0]));
    for (int k = 0; k < 3; k++)
        if (sides[k] * sides[(k + 1) % 3] < 0 &&
            passes_through(edged[k], edged[(k + 1) % 3], faced[0], faced[1], faced[2]))
            return true;
    return false;
}

bool tl_triangles_cross(const v3 one[3], const v3 other[3])
{
    return has_side_through(one, other) || has_side_through(other, one);
}

static void add_point(const struct raw_mesh *mesh, int triangle, v3 from, v3 to,
                      struct intersection_points *places)
{
    v3 a = triangle_corner(mesh, triangle, 0), way = v3_sub(to, from);
    v3 normal = v3_cross(v3_sub(triangle_corner(mesh, triangle, 1), a),
                         v3_sub(triangle_corner(mesh, triangle, 2), a));
    double share = v3_dot(normal, v3_sub(a, from)) / v3_dot(normal, way);
    if (places->count < places->room)
        v3_put(places->points, places->count, v3_add(from, v3_scale(way, share)));
    places->count++;
}

static void intersect_edge(const struct bvh *bvh, const double *positions, const int *ends,
                           struct intersection_count *found, struct intersection_points *places)
{
    const struct raw_mesh *mesh = bvh->mesh;
    v3 from = v3_at(positions, ends[0]), to = v3_at(positions, ends[1]);
    struct box box = box_with((struct box){from, from}, (struct box){to, to});
    struct bvh_stack stack;
    for (bvh_push_root(&stack); stack.height > 0;) {
        const struct bvh_node *node = &bvh->nodes[bvh_pop(&stack)];
        if (!boxes_meet(&box, &node->box))
            continue;
        for (int i = 0, size = bvh_descend(&stack, node); i < size; i++) {
            int t = bvh->order[node->first + i];
            if (!passes_through(from, to, triangle_corner(mesh, t, 0), triangle_corner(mesh, t, 1),
                                triangle_corner(mesh, t, 2)))
                continue;
            if (places)
                add_point(mesh, t, from, to, places);
            if (found->count++ == 0 || t < found->triangle)
                *found = (struct intersection_count){found->count, {ends[0], ends[1]}, t};
        }
    }
}

static bool intersect_edges(const struct raw_mesh *edge_mesh, const struct raw_mesh *triangle_mesh,
                            struct intersection_count *found, struct intersection_points *places)
{
    *found = (struct intersection_count){0};
    if (edge_mesh->triangle_count == 0 || triangle_mesh->triangle_count == 0)
        return true;
    struct pool pool = {0};
    struct edge_list edges;
    struct bvh bvh;
    bool ready = tl_edges_list(&pool, edge_mesh, &edges) && build_bvh(&pool, triangle_mesh, &bvh);
    for (int e = 0; ready && e < edges.count; e++)
        intersect_edge(&bvh, edge_mesh->positions, edges.ends[e], found, places);
    tl_pool_free(&pool);
    return ready;
}

bool tl_count_intersections(const struct raw_mesh *edge_mesh, const struct raw_mesh *triangle_mesh,
                            struct intersection_count *found)
{
    return intersect_edges(edge_mesh, triangle_mesh, found, NULL);
}

bool tl_locate_intersections(const struct raw_mesh *edge_mesh, const struct raw_mesh *triangle_mesh,
                             struct intersection_points *places)
{
    return intersect_edges(edge_mesh, triangle_mesh, &(struct intersection_count){0}, places);
}
