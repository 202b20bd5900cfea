/* Surface nets: a vertex in each grid cell that the surface crosses, and a quad around each grid
 * edge that it crosses. */
#include "bench/shapes/shape.h"

#include <stdlib.h>

struct grid {
    distance_field *field;
    v3 low;
    double edge;
    size_t size[3], stride[3], count;
    double *values;     /* at each node */
    uint32_t *vertices; /* of the cell whose lowest corner is that node */
};

static size_t coordinate(const struct grid *grid, size_t node, int axis)
{
    return node / grid->stride[axis] % grid->size[axis];
}

static v3 place_of(const struct grid *grid, size_t node)
{
    v3 steps = {(double)coordinate(grid, node, 0), (double)coordinate(grid, node, 1),
                (double)coordinate(grid, node, 2)};
    return v3_add(grid->low, v3_scale(steps, grid->edge));
}

static bool is_interior(const struct grid *grid, size_t node)
{
    for (int axis = 0; axis < 3; axis++)
        if (coordinate(grid, node, axis) == 0 ||
            coordinate(grid, node, axis) + 1 == grid->size[axis])
            return false;
    return true;
}

static bool crosses(const struct grid *grid, size_t from, size_t to)
{
    return (grid->values[from] < 0) != (grid->values[to] < 0);
}

/* One Newton step along the field's gradient. */
static v3 toward_surface(distance_field *field, v3 point)
{
    const double step = 1e-5;
    double here = field(point);
    v3 rise = {field(v3_add(point, (v3){step, 0, 0})) - here,
               field(v3_add(point, (v3){0, step, 0})) - here,
               field(v3_add(point, (v3){0, 0, step})) - here};
    return v3_sub(point, v3_scale(v3_unit(rise), here));
}

/* At the mean of the places where the cell's twelve edges cross the surface. */
static void add_cell_vertex(struct shape *shape, const struct grid *grid, size_t node)
{
    v3 sum = {0, 0, 0};
    int crossings = 0;
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        size_t from = node + (edge & 1 ? grid->stride[(axis + 1) % 3] : 0) +
                      (edge & 2 ? grid->stride[(axis + 2) % 3] : 0);
        size_t to = from + grid->stride[axis];
        if (!crosses(grid, from, to))
            continue;
        double share = grid->values[from] / (grid->values[from] - grid->values[to]);
        sum = v3_add(sum, v3_add(v3_scale(place_of(grid, from), 1 - share),
                                 v3_scale(place_of(grid, to), share)));
        crossings++;
    }
    if (crossings > 0) {
        grid->vertices[node] = (uint32_t)shape->vertex_count;
        tl_shape_add_vertex(shape, toward_surface(grid->field, v3_scale(sum, 1.0 / crossings)));
    }
}

static double span(const struct shape *shape, uint32_t a, uint32_t b)
{
    return v3_distance(v3_at(shape->positions, a), v3_at(shape->positions, b));
}

static void add_quad(struct shape *shape, const struct grid *grid, size_t node, int axis)
{
    bool outward = grid->values[node] < 0;
    size_t u = grid->stride[(axis + (outward ? 1 : 2)) % 3];
    size_t v = grid->stride[(axis + (outward ? 2 : 1)) % 3];
    uint32_t a = grid->vertices[node], b = grid->vertices[node - u];
    uint32_t c = grid->vertices[node - u - v], d = grid->vertices[node - v];
    bool through_a = span(shape, a, c) < span(shape, b, d);
    tl_shape_add_triangle(shape, a, b, through_a ? c : d);
    tl_shape_add_triangle(shape, through_a ? a : b, c, d);
}

static void mesh_grid(struct shape *shape, const struct grid *grid)
{
    for (size_t node = 0; node < grid->count; node++)
        grid->values[node] = grid->field(place_of(grid, node));
    for (size_t node = 0; node < grid->count && !shape->failed; node++) {
        if (!is_interior(grid, node))
            continue;
        add_cell_vertex(shape, grid, node);
        for (int axis = 0; axis < 3 && !shape->failed; axis++)
            if (crosses(grid, node, node + grid->stride[axis]))
                add_quad(shape, grid, node, axis);
    }
}

/* Evens out the slivers that arise where the surface passes close to a node. */
static void relax(struct shape *shape, distance_field *field)
{
    if (shape->failed || shape->vertex_count == 0)
        return;
    struct {
        v3 sum;
        int count;
    } *neighbours = calloc(shape->vertex_count, sizeof *neighbours);
    shape->failed = !neighbours;
    if (!neighbours)
        return;
    for (size_t i = 0; i < 3 * shape->triangle_count; i++) {
        uint32_t from = shape->triangles[i], to = shape->triangles[i % 3 == 2 ? i - 2 : i + 1];
        neighbours[from].sum = v3_add(neighbours[from].sum, v3_at(shape->positions, to));
        neighbours[from].count++;
    }
    for (size_t i = 0; i < shape->vertex_count; i++) {
        v3 mean = v3_scale(neighbours[i].sum, 1.0 / neighbours[i].count);
        v3_put(shape->positions, i, toward_surface(field, mean));
    }
    free(neighbours);
}

struct shape tl_field_shape(distance_field *field, v3 low, v3 high, double edge)
{
    v3 cells = v3_scale(v3_sub(high, low), 1 / edge);
    size_t x = (size_t)cells.x + 2, y = (size_t)cells.y + 2, z = (size_t)cells.z + 2;
    struct grid grid = {field, low, edge, {x, y, z}, {1, x, x * y}, x * y * z, NULL, NULL};
    grid.values = calloc(grid.count, sizeof *grid.values);
    grid.vertices = calloc(grid.count, sizeof *grid.vertices);
    struct shape shape = {.failed = !grid.values || !grid.vertices};
    if (!shape.failed)
        mesh_grid(&shape, &grid);
    free(grid.values);
    free(grid.vertices);
    relax(&shape, field);
    return shape;
}
