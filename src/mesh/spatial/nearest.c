#include "mesh/spatial/nearest.h"

/* False where the triangle has no plane. */
static bool project(const struct raw_mesh *mesh, int triangle, v3 point, struct mesh_point *found)
{
    v3 origin = triangle_corner(mesh, triangle, 0), offset = v3_sub(point, origin);
    v3 one = v3_sub(triangle_corner(mesh, triangle, 1), origin);
    v3 two = v3_sub(triangle_corner(mesh, triangle, 2), origin);
    v3 normal = v3_cross(one, two);
    double square = v3_dot(normal, normal);
    if (!(square > 1e-20 * v3_dot(one, one) * v3_dot(two, two)))
        return false;
    double second = v3_dot(v3_cross(offset, two), normal) / square;
    double third = v3_dot(v3_cross(one, offset), normal) / square;
    *found = (struct mesh_point){
        triangle, {1 - second - third, second, third}, fabs(v3_dot(offset, normal)) / sqrt(square)};
    return true;
}

static struct mesh_point nearest_on_sides(const struct raw_mesh *mesh, int triangle, v3 point)
{
    struct mesh_point best = {triangle, {1, 0, 0}, INFINITY};
    for (int from = 0; from < 3; from++) {
        int to = (from + 1) % 3;
        v3 start = triangle_corner(mesh, triangle, from), offset = v3_sub(point, start);
        v3 side = v3_sub(triangle_corner(mesh, triangle, to), start);
        double square = v3_dot(side, side);
        double along = square > 0 ? fmin(fmax(v3_dot(offset, side) / square, 0), 1) : 0;
        double distance = v3_distance(offset, v3_scale(side, along));
        if (distance >= best.distance)
            continue;
        best = (struct mesh_point){.triangle = triangle, .distance = distance};
        best.weights[from] = 1 - along;
        best.weights[to] = along;
    }
    return best;
}

struct mesh_point tl_nearest_in_plane(const struct raw_mesh *mesh, int triangle, v3 point)
{
    struct mesh_point found;
    return project(mesh, triangle, point, &found) ? found : nearest_on_sides(mesh, triangle, point);
}

struct mesh_point tl_nearest_in_triangle(const struct raw_mesh *mesh, int triangle, v3 point)
{
    struct mesh_point found = tl_nearest_in_plane(mesh, triangle, point);
    bool inside = found.weights[0] >= 0 && found.weights[1] >= 0 && found.weights[2] >= 0;
    return inside ? found : nearest_on_sides(mesh, triangle, point);
}

void tl_uv_at(const struct raw_mesh *mesh, const struct mesh_point *point, double *uv)
{
    const double *uvs = mesh->uvs + 6 * (size_t)point->triangle, *weights = point->weights;
    for (int axis = 0; axis < 2; axis++)
        uv[axis] = weights[0] * uvs[axis] + weights[1] * uvs[2 + axis] + weights[2] * uvs[4 + axis];
}

static double box_distance(const struct bvh_node *node, v3 point)
{
    return v3_distance(point, v3_highest(node->box.low, v3_lowest(point, node->box.high)));
}

static void keep_better(struct mesh_point *best, struct mesh_point found,
                        const struct nearest_limits *limits)
{
    bool better = found.distance < best->distance;
    for (size_t i = 0; better && i < limits->excluded_count; i++)
        better = limits->excluded[i] != (uint32_t)found.triangle;
    if (better)
        *best = found;
}

struct mesh_point tl_nearest_within(const struct bvh *bvh, v3 point,
                                    const struct nearest_limits *limits)
{
    struct mesh_point best = {-1, {1, 0, 0}, limits->distance};
    struct bvh_stack stack;
    for (bvh_push_root(&stack); stack.height > 0;) {
        const struct bvh_node *node = &bvh->nodes[bvh_pop(&stack)];
        if (box_distance(node, point) >= best.distance)
            continue;
        if (node->children) {
            const struct bvh_node *children = &bvh->nodes[node->children];
            int nearer = box_distance(children + 1, point) < box_distance(children, point);
            bvh_descend_toward(&stack, node, nearer);
            continue;
        }
        for (int i = 0; i < node->count; i++)
            keep_better(&best,
                        tl_nearest_in_triangle(bvh->mesh, bvh->order[node->first + i], point),
                        limits);
    }
    return best;
}

struct mesh_point tl_nearest_point(const struct bvh *bvh, v3 point)
{
    struct mesh_point found =
        tl_nearest_within(bvh, point, &(struct nearest_limits){.distance = INFINITY});
    found.triangle = found.triangle < 0 ? 0 : found.triangle;
    return found;
}

static bool ray_meets_box(const struct bvh_node *node, v3 from, v3 direction, double leaves,
                          double margin)
{
    double low[3], high[3], along[3], enters = 0;
    v3_put(low, 0, v3_sub(node->box.low, from));
    v3_put(high, 0, v3_sub(node->box.high, from));
    v3_put(along, 0, direction);
    for (int axis = 0; axis < 3; axis++) {
        low[axis] -= margin;
        high[axis] += margin;
        if (along[axis] == 0 && (low[axis] > 0 || high[axis] < 0))
            return false;
        if (along[axis] != 0) {
            enters = fmax(enters, (along[axis] > 0 ? low : high)[axis] / along[axis]);
            leaves = fmin(leaves, (along[axis] > 0 ? high : low)[axis] / along[axis]);
        }
    }
    return enters <= leaves * (1 + 1e-12); /* rounding must not hide a flat box */
}

/* By signed volumes. Two neighbours compute their shared side's volume from the same numbers, so no
 * ray passes between them. */
static struct mesh_point ray_in_triangle(const struct raw_mesh *mesh, int triangle, v3 from,
                                         v3 direction)
{
    struct mesh_point miss = {.triangle = triangle, .distance = INFINITY}, hit = miss;
    v3 arms[3];
    double sum = 0;
    for (int k = 0; k < 3; k++)
        arms[k] = v3_sub(triangle_corner(mesh, triangle, k), from);
    for (int k = 0; k < 3; k++)
        sum += hit.weights[k] = v3_dot(direction, v3_cross(arms[(k + 1) % 3], arms[(k + 2) % 3]));
    for (int k = 0; k < 3; k++) {
        if (sum == 0 || hit.weights[k] * sum < 0)
            return miss;
        hit.weights[k] /= sum;
    }
    hit.distance = v3_dot(arms[0], v3_cross(arms[1], arms[2])) / sum;
    return hit.distance >= 0 ? hit : miss;
}

static struct mesh_point ray_by_segment(const struct raw_mesh *mesh, const double *radii,
                                        int triangle, v3 from, v3 direction)
{
    struct mesh_point first = {.triangle = triangle, .distance = INFINITY};
    const uint32_t *nodes = mesh->triangles + 3 * (size_t)triangle;
    v3 ahead = v3_scale(direction, 1 / v3_dot(direction, direction));
    for (int half = 0; half < 2; half++) {
        v3 start = v3_sub(triangle_corner(mesh, triangle, half), from);
        v3 side = v3_sub(triangle_corner(mesh, triangle, half + 1),
                         triangle_corner(mesh, triangle, half));
        v3 across = v3_sub(side, v3_scale(direction, v3_dot(ahead, side)));
        double square = v3_dot(across, across);
        double along = square > 0 ? fmin(fmax(-v3_dot(start, across) / square, 0), 1)
                                  : v3_dot(side, direction) < 0;
        v3 point = v3_add(start, v3_scale(side, along));
        double distance = v3_dot(point, ahead);
        double radius = (1 - along) * radii[nodes[half]] + along * radii[nodes[half + 1]];
        if (distance < 0 || distance >= first.distance ||
            v3_distance(point, v3_scale(direction, distance)) > radius)
            continue;
        first = (struct mesh_point){.triangle = triangle, .distance = distance};
        first.weights[half] = 1 - along;
        first.weights[half + 1] = along;
    }
    return first;
}

struct mesh_point tl_first_hit(const struct bvh *bvh, v3 from, v3 direction,
                               const struct nearest_limits *limits)
{
    struct mesh_point best = {-1, {1, 0, 0}, limits->distance};
    struct bvh_stack stack;
    for (bvh_push_root(&stack); stack.height > 0;) {
        const struct bvh_node *node = &bvh->nodes[bvh_pop(&stack)];
        if (!ray_meets_box(node, from, direction, best.distance, limits->widest))
            continue;
        for (int i = 0, size = bvh_descend(&stack, node); i < size; i++) {
            int triangle = bvh->order[node->first + i];
            keep_better(&best,
                        limits->radii
                            ? ray_by_segment(bvh->mesh, limits->radii, triangle, from, direction)
                            : ray_in_triangle(bvh->mesh, triangle, from, direction),
                        limits);
        }
    }
    return best;
}

bool tl_segment_meets(const struct bvh *bvh, v3 from, v3 to)
{
    struct nearest_limits limits = {.distance = nextafter(1, 2)};
    return tl_first_hit(bvh, from, v3_sub(to, from), &limits).triangle >= 0;
}

int tl_triangles_near(const struct bvh *bvh, v3 point, double distance, int *triangles)
{
    int count = 0;
    struct bvh_stack stack;
    for (bvh_push_root(&stack); stack.height > 0;) {
        const struct bvh_node *node = &bvh->nodes[bvh_pop(&stack)];
        if (box_distance(node, point) > distance)
            continue;
        for (int i = 0, size = bvh_descend(&stack, node); i < size; i++) {
            int triangle = bvh->order[node->first + i];
            if (tl_nearest_in_triangle(bvh->mesh, triangle, point).distance <= distance)
                triangles[count++] = triangle;
        }
    }
    return count;
}

bool tl_is_enclosed(const struct bvh *bvh, v3 point)
{
    /* Off the axes, along which a mesh's edges often run. */
    static const v3 ways[] = {{0.01, 0.02, 1},  {0.02, 0.01, -1}, {1, 0.01, 0.02},
                              {-1, 0.02, 0.01}, {0.01, 1, 0.02},  {0.02, -1, 0.01}};
    const struct nearest_limits limits = {.distance = INFINITY};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (tl_first_hit(bvh, point, ways[i], &limits).triangle < 0)
            return false;
    return true;
}
