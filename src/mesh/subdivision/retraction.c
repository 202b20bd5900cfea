/* Each round halves the displacements at the corners of triangles that cross, and then tests only
 * the triangles that moved. One BVH serves all rounds, with queries widened by the furthest move.
 */
#include "mesh/subdivision/retraction.h"

#include "mesh/spatial/intersections.h"

#include <string.h>

/* A share below this becomes 0, so that the rounds end. */
static const double least_share = 0.1;
/* The lips of a fresh cut touch, and rounding makes them overlap. So triangles count only if they
 * still cross once they are shrunk by this share. */
static const double inset = 1e-3;

struct retraction {
    const struct displaced_mesh *mesh;
    struct raw_mesh raw;
    struct bvh bvh;
    /* Of each vertex. */
    double *shares, *moves;
    bool *is_marked;
    /* Of each triangle. */
    bool *has_moved; /* since it was tested */
    struct box *boxes;
    double furthest; /* m: of the moves */
};

static void get_corners(const struct raw_mesh *mesh, int triangle, v3 corners[3])
{
    for (int k = 0; k < 3; k++)
        corners[k] = triangle_corner(mesh, triangle, k);
}

static bool cross(const struct raw_mesh *mesh, int one, const struct raw_mesh *other_mesh,
                  int other)
{
    v3 corners[2][3];
    get_corners(mesh, one, corners[0]);
    get_corners(other_mesh, other, corners[1]);
    if (!tl_triangles_cross(corners[0], corners[1]))
        return false;
    for (int i = 0; i < 2; i++) {
        v3 centre = v3_scale(v3_add(corners[i][0], v3_add(corners[i][1], corners[i][2])), 1.0 / 3);
        for (int k = 0; k < 3; k++)
            corners[i][k] = v3_between(corners[i][k], centre, inset);
    }
    return tl_triangles_cross(corners[0], corners[1]);
}

static void mark_bases(const struct retraction *work, int triangle)
{
    const struct displaced_mesh *mesh = work->mesh;
    for (size_t k = 0; k < 3; k++)
        for (int v = (int)mesh->triangles[3 * (size_t)triangle + k] % mesh->base_count;
             v < mesh->vertex_count; v += mesh->base_count)
            work->is_marked[v] = true;
}

static void test_against_itself(const struct retraction *work, int triangle)
{
    v3 margin = {work->furthest, work->furthest, work->furthest};
    struct box box = work->boxes[triangle];
    struct box wide = {v3_sub(box.low, margin), v3_add(box.high, margin)};
    struct bvh_stack stack;
    for (bvh_push_root(&stack); stack.height > 0;) {
        const struct bvh_node *node = &work->bvh.nodes[bvh_pop(&stack)];
        if (!boxes_meet(&wide, &node->box))
            continue;
        for (int i = 0, size = bvh_descend(&stack, node); i < size; i++) {
            int other = work->bvh.order[node->first + i];
            if ((other <= triangle && work->has_moved[other]) ||
                (triangle >= work->mesh->first_rim && other >= work->mesh->first_rim) ||
                !boxes_meet(&box, &work->boxes[other]) ||
                !cross(&work->raw, triangle, &work->raw, other))
                continue;
            mark_bases(work, triangle);
            mark_bases(work, other);
        }
    }
}

static bool meets(const struct retraction *work, int triangle, const struct bvh *obstacle)
{
    struct bvh_stack stack;
    for (bvh_push_root(&stack); stack.height > 0;) {
        const struct bvh_node *node = &obstacle->nodes[bvh_pop(&stack)];
        if (!boxes_meet(&work->boxes[triangle], &node->box))
            continue;
        for (int i = 0, size = bvh_descend(&stack, node); i < size; i++)
            if (cross(&work->raw, triangle, obstacle->mesh, obstacle->order[node->first + i]))
                return true;
    }
    return false;
}

static void mark_crossings(const struct retraction *work, const struct bvh *obstacles, size_t count)
{
    const struct displaced_mesh *mesh = work->mesh;
    memset(work->is_marked, 0, (size_t)mesh->vertex_count * sizeof *work->is_marked);
    for (int t = 0; t < mesh->triangle_count; t++) {
        if (!work->has_moved[t])
            continue;
        v3 corners[3];
        get_corners(&work->raw, t, corners);
        work->boxes[t] = v3_bounds(corners, 3);
    }
    for (int t = 0; t < mesh->triangle_count; t++) {
        if (!work->has_moved[t])
            continue;
        test_against_itself(work, t);
        for (size_t i = 0; i < count; i++)
            if (meets(work, t, &obstacles[i]))
                for (size_t k = 0; k < 3; k++)
                    work->is_marked[mesh->triangles[3 * (size_t)t + k]] = true;
    }
}

/* Returns whether any vertex moved. */
static bool retract_marked(struct retraction *work)
{
    const struct displaced_mesh *mesh = work->mesh;
    bool any = false;
    for (int v = 0; v < mesh->vertex_count; v++) {
        work->is_marked[v] &= work->shares[v] > 0;
        if (!work->is_marked[v])
            continue;
        double kept = work->shares[v] / 2 < least_share ? 0 : 0.5;
        v3 base = v3_at(mesh->bases, v % mesh->base_count);
        v3 offset = v3_sub(v3_at(mesh->positions, v), base);
        v3_put(mesh->positions, v, v3_add(base, v3_scale(offset, kept)));
        work->shares[v] *= kept;
        work->moves[v] += (1 - kept) * v3_length(offset);
        work->furthest = fmax(work->furthest, work->moves[v]);
        any = true;
    }
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles + 3 * (size_t)t;
        work->has_moved[t] = work->is_marked[corners[0]] || work->is_marked[corners[1]] ||
                             work->is_marked[corners[2]];
    }
    return any;
}

bool tl_retract(const struct displaced_mesh *mesh, const struct bvh *obstacles, size_t count,
                double *shares)
{
    struct pool pool = {0};
    struct retraction work = {.mesh = mesh,
                              .raw = {.vertex_count = mesh->vertex_count,
                                      .triangle_count = mesh->triangle_count,
                                      .positions = mesh->positions,
                                      .triangles = mesh->triangles},
                              .moves = TAKE(&pool, double, mesh->vertex_count),
                              .is_marked = TAKE(&pool, bool, mesh->vertex_count),
                              .has_moved = TAKE(&pool, bool, mesh->triangle_count),
                              .boxes = TAKE(&pool, struct box, mesh->triangle_count)};
    work.shares = shares ? shares : TAKE(&pool, double, mesh->vertex_count);
    bool ready = work.shares && work.moves && work.is_marked && work.has_moved && work.boxes &&
                 (mesh->triangle_count == 0 || tl_bvh_build(&pool, &work.raw, &work.bvh));
    for (int v = 0; ready && v < mesh->vertex_count; v++)
        work.shares[v] = 1;
    for (int t = 0; ready && t < mesh->triangle_count; t++)
        work.has_moved[t] = true;
    for (bool goes_on = ready && work.bvh.nodes; goes_on; goes_on = retract_marked(&work))
        mark_crossings(&work, obstacles, count);
    tl_pool_free(&pool);
    return ready;
}
