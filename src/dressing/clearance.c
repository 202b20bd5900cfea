/* Moves cloth out of a body by short steps along a smooth vector field, from coarse to fine. Each
 * step maps space one to one, so pleats and layers keep their order. The field is a quadratic
 * B-spline on a grid, fitted to the moves that the buried points need. Lengths below are shares of
 * the figure's height. */
#include "dressing/clearance.h"

#include "dressing/depth_map.h"
#include "mesh/spatial/nearest.h"

#include <string.h>

static const double wanted_gap = 0.003, least_gap = 0.0015, near_distance = 0.02;
/* In cells. */
static const double longest_step = 0.25;
enum { STEPS_A_GRID = 24, PLACE_SAMPLES = 2000 };

struct skin {
    struct bvh tree;
    double height;
};

/* The signed distance, and the direction in which it grows. */
static double measure_gap(const struct skin *skin, v3 point, v3 *outward)
{
    struct mesh_point nearest = tl_nearest_point(&skin->tree, point);
    v3 foot = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        foot = v3_add(foot, v3_scale(triangle_corner(skin->tree.mesh, nearest.triangle, k),
                                     nearest.weights[k]));
    *outward = v3_unit(v3_sub(point, foot));
    if (!tl_is_enclosed(&skin->tree, point))
        return nearest.distance;
    *outward = v3_scale(*outward, -1);
    /* The nearest face may itself be buried in another piece. */
    if (tl_is_enclosed(&skin->tree, v3_add(foot, v3_scale(*outward, 1e-4 * skin->height))))
        *outward = (v3){0, 0, point.z < 0 ? -1 : 1};
    return -nearest.distance;
}

bool tl_survey_wearing(const struct body *body, const struct raw_mesh *cloth,
                       struct wearing *wearing)
{
    struct pool pool = {0};
    struct skin skin = {.height = body->figure.height};
    bool built = tl_bvh_build(&pool, &body->mesh, &skin.tree);
    int stride = cloth->triangle_count / PLACE_SAMPLES + 1,
        count = (cloth->triangle_count + stride - 1) / stride;
    *wearing = (struct wearing){0};
    for (int t = 0; built && t < cloth->triangle_count; t += stride) {
        double gap = measure_gap(&skin, triangle_corner(cloth, t, 0), &(v3){0}) / skin.height;
        wearing->near += (fabs(gap) < near_distance) / (double)count;
        wearing->buried += (gap < -least_gap) / (double)count;
        wearing->deep += (gap < -near_distance / 2) / (double)count;
    }
    tl_pool_free(&pool);
    return built;
}

struct field_node {
    v3 move;
    double weight;
};

struct field {
    v3 low;
    double cell;
    int size[3];
    struct field_node *nodes;
};

/* The 27 nodes that a point's value depends on. */
struct stencil {
    size_t nodes[27];
    double weights[27];
};

static struct stencil stencil_at(const struct field *field, v3 point)
{
    v3 offset = v3_scale(v3_sub(point, field->low), 1 / field->cell);
    double at[3] = {offset.x, offset.y, offset.z}, weights[3][3];
    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        double held = clamp_between(at[axis], 1, field->size[axis] - 2), past = held - round(held);
        first[axis] = (int)round(held) - 1;
        weights[axis][0] = (0.5 - past) * (0.5 - past) / 2;
        weights[axis][1] = 0.75 - past * past;
        weights[axis][2] = (0.5 + past) * (0.5 + past) / 2;
    }
    struct stencil stencil;
    for (int i = 0; i < 27; i++) {
        int x = i % 3, y = i / 3 % 3, z = i / 9;
        stencil.nodes[i] =
            ((size_t)(first[2] + z) * (size_t)field->size[1] + (size_t)(first[1] + y)) *
                (size_t)field->size[0] +
            (size_t)(first[0] + x);
        stencil.weights[i] = weights[0][x] * weights[1][y] * weights[2][z];
    }
    return stencil;
}

static size_t node_count(const struct field *field)
{
    return (size_t)field->size[0] * (size_t)field->size[1] * (size_t)field->size[2];
}

/* The cloth is probed at its vertices, and then at its triangles' centres. */
struct clearing {
    struct skin skin;
    struct raw_mesh cloth;
    double *positions;
    double *gaps;  /* of each probe: its gap is at least this */
    double *moved; /* of each vertex, in the last step */
};

/* Returns whether any probe is deeper than `depth`. */
static bool fit_field(const struct clearing *clearing, const struct field *field, double depth)
{
    const struct raw_mesh *cloth = &clearing->cloth;
    double wanted = wanted_gap * clearing->skin.height;
    bool is_needed = false;
    memset(field->nodes, 0, node_count(field) * sizeof *field->nodes);
    for (int i = 0; i < cloth->vertex_count + cloth->triangle_count; i++) {
        v3 point = {0, 0, 0}, outward;
        double moved = 0;
        for (int k = 0; k < 3; k++) {
            size_t v = i < cloth->vertex_count
                           ? (size_t)i
                           : cloth->triangles[3 * (i - cloth->vertex_count) + k];
            point = v3_add(point, v3_scale(v3_at(cloth->positions, v), 1.0 / 3));
            moved = fmax(moved, clearing->moved[v]);
        }
        if ((clearing->gaps[i] -= moved) > -depth)
            continue;
        double gap = clearing->gaps[i] = measure_gap(&clearing->skin, point, &outward);
        if (gap > -depth)
            continue;
        is_needed = true;
        v3 move = v3_scale(outward, fmin(wanted - gap, longest_step * field->cell));
        struct stencil stencil = stencil_at(field, point);
        for (int k = 0; k < 27; k++) {
            struct field_node *node = &field->nodes[stencil.nodes[k]];
            node->move = v3_add(node->move, v3_scale(move, stencil.weights[k]));
            node->weight += stencil.weights[k];
        }
    }
    return is_needed;
}

static void follow_field(const struct clearing *clearing, const struct field *field)
{
    /* A node that is barely reached moves less, so that the field fades out. */
    const double fading = 0.05;
    for (int v = 0; v < clearing->cloth.vertex_count; v++) {
        v3 point = v3_at(clearing->positions, v), move = {0, 0, 0};
        struct stencil stencil = stencil_at(field, point);
        for (int k = 0; k < 27; k++) {
            const struct field_node *node = &field->nodes[stencil.nodes[k]];
            move = v3_add(move, v3_scale(node->move, stencil.weights[k] / (node->weight + fading)));
        }
        v3_put(clearing->positions, v, v3_add(point, move));
        clearing->moved[v] = v3_length(move);
    }
}

static bool clear_on_grid(const struct clearing *clearing, double cell, double depth)
{
    struct box box = tl_mesh_bounds(clearing->skin.tree.mesh);
    v3 margin = {4 * cell, 4 * cell, 4 * cell};
    v3 cells = v3_scale(v3_sub(box.high, box.low), 1 / cell);
    struct field field = {v3_sub(box.low, margin),
                          cell,
                          {(int)cells.x + 10, (int)cells.y + 10, (int)cells.z + 10},
                          NULL};
    struct pool pool = {0};
    field.nodes = TAKE(&pool, struct field_node, node_count(&field));
    for (int step = 0; field.nodes && step < STEPS_A_GRID && fit_field(clearing, &field, depth);
         step++)
        follow_field(clearing, &field);
    tl_pool_free(&pool);
    return field.nodes != NULL;
}

bool tl_clear_body(const struct body *body, const struct raw_mesh *cloth, double *positions)
{
    /* Each grid's cell, and the depth that it leaves to the finer ones. */
    const double grids[][2] = {
        {0.036, 0.006}, {0.022, 0}, {0.014, -least_gap}, {0.009, -least_gap / 2}};
    struct pool pool = {0};
    int probes = cloth->vertex_count + cloth->triangle_count;
    double height = body->figure.height;
    struct clearing clearing = {{.height = height},
                                *cloth,
                                positions,
                                TAKE(&pool, double, probes),
                                TAKE(&pool, double, cloth->vertex_count)};
    clearing.cloth.positions = positions;
    bool cleared =
        clearing.gaps && clearing.moved && tl_bvh_build(&pool, &body->mesh, &clearing.skin.tree);
    for (int i = 0; cleared && i < probes; i++)
        clearing.gaps[i] = -INFINITY;
    for (size_t i = 0; cleared && i < COUNT_OF(grids); i++)
        cleared = clear_on_grid(&clearing, grids[i][0] * height, grids[i][1] * height);
    tl_pool_free(&pool);
    return cleared;
}
