#include "tests/solver/sensors/tissue_support.h"

#include <stdlib.h>

void add_rows(TCase *tcase, const TTest *test, int rows, int shared)
{
    if (shared > 0)
        add_for_rows(tcase, test, shared);
    for (int row = shared; row < rows; row++)
        tcase_add_loop_test(tcase, test, row * BACKEND_COUNT, row * BACKEND_COUNT + 1);
}

tulle_world *make_tool_world(int backend, int method, double gravity)
{
    tulle_world *world = make_world(backend);
    set_number(world, tulle_whole_world(), "solver.method", method == BY_PROJECTION ? 1 : 2);
    set_world_vector(world, "gravity", (v3){0, -gravity, 0});
    return world;
}

/* From -1 to 1, for a line that is `cell` cells from the middle. */
static double graded(int cell, int cells, double growth)
{
    if (growth == 0)
        return (double)cell / cells;
    return copysign((pow(growth, abs(cell)) - 1) / (pow(growth, cells) - 1), cell);
}

/* Six tetrahedra about a diagonal, mirrored from cell to cell so that the mesh has no slant. */
static void split_cell(const int *cell, const int *lines, uint32_t *tets)
{
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (int t = 0; t < 6; t++) {
        int at[3] = {cell[0] + cell[0] % 2, cell[1] + cell[1] % 2, cell[2] + cell[2] % 2};
        for (int k = 0; k < 4; k++) {
            *tets++ = (uint32_t)(at[0] + lines[0] * (at[1] + lines[1] * at[2]));
            if (k < 3)
                at[orders[t][k]] += cell[orders[t][k]] % 2 ? -1 : 1;
        }
    }
}

tulle_object add_block(tulle_world *world, struct block block)
{
    tulle_error error;
    const int *cells = block.cells, lines[3] = {cells[0] + 1, cells[1] + 1, cells[2] + 1};
    struct pool pool = {0};
    tulle_softbody_def def = tulle_default_softbody_def();
    def.vertex_count = (size_t)lines[0] * lines[1] * lines[2];
    double *positions = TAKE(&pool, double, 3 * def.vertex_count);
    uint32_t *tets = TAKE(&pool, uint32_t, 24 * def.vertex_count);
    uint32_t *held = TAKE(&pool, uint32_t, def.vertex_count), held_count = 0;
    ck_assert(positions && tets && held);
    for (int v = 0; v < (int)def.vertex_count; v++) {
        int at[3] = {v % lines[0], v / lines[0] % lines[1], v / lines[0] / lines[1]};
        v3 offset = {block.size.x / 2 * graded(at[0] - cells[0] / 2, cells[0] / 2, block.growth),
                     -block.size.y * graded(at[1], cells[1], block.growth),
                     block.size.z / 2 * graded(at[2] - cells[2] / 2, cells[2] / 2, block.growth)};
        v3_put(positions, v, v3_add(block.top, offset));
        if (block.held &
            ((at[1] == cells[1] ? HELD_BASE : 0) | (at[0] % cells[0] == 0 ? HELD_X_ENDS : 0) |
             (at[2] % cells[2] == 0 ? HELD_Z_ENDS : 0)))
            held[held_count++] = v;
        if (at[0] < cells[0] && at[1] < cells[1] && at[2] < cells[2]) {
            split_cell(at, lines, tets + 4 * def.tet_count);
            def.tet_count += 6;
        }
    }
    def.positions = positions;
    def.tets = tets;
    tulle_object body;
    ASSERT_OK(tulle_add_softbody(world, &def, &body, &error));
    ASSERT_OK(tulle_pin(world, body, held, held_count, NULL, &error));
    set_number(world, body, "material.young", TISSUE_YOUNG);
    set_number(world, body, "material.poisson", TISSUE_POISSON);
    tl_pool_free(&pool);
    return body;
}

size_t vertex_near(tulle_world *world, tulle_object body, v3 point)
{
    size_t nearest = 0;
    for (size_t v = 1; v < count_vertices(world, body); v++)
        if (v3_distance(position_of(world, body, v), point) <
            v3_distance(position_of(world, body, nearest), point))
            nearest = v;
    return nearest;
}
