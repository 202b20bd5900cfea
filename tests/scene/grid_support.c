#include "tests/scene/grid_support.h"

#include <stdio.h>

v3 level_square(double u, double v)
{
    return (v3){0.4 * u - 0.2, 0, 0.4 * v - 0.2};
}

void write_grid(const struct stage *stage, const char *name, int cells, grid_shape *shape)
{
    FILE *file = fopen(path_in(stage->folder.text, name).text, "w");
    ck_assert_ptr_nonnull(file);
    for (int row = 0; row <= cells; row++) {
        for (int column = 0; column <= cells; column++) {
            double u = (double)column / cells, v = (double)row / cells;
            v3 point = shape(u, v);
            fprintf(file, "v %.12f %.12f %.12f\nvt %.12f %.12f\n", point.x, point.y, point.z, u, v);
        }
    }
    for (int i = 0; i < cells * cells; i++) {
        int a = i + i / cells + 1, b = a + cells + 1;
        fprintf(file, "usemtl %s\nf %d/%d %d/%d %d/%d %d/%d\n",
                i < cells * cells / 2 ? "back" : "front", a, a, b, b, b + 1, b + 1, a + 1, a + 1);
    }
    ck_assert_int_eq(fclose(file), 0);
}
