/* Writes the meshes that the examples name into a folder. */
#include "bench/shapes/character.h"

#include <limits.h>
#include <stdio.h>

static void print_obj(FILE *file, const struct shape *shape)
{
    for (size_t i = 0; i < shape->vertex_count; i++) {
        v3 at = v3_at(shape->positions, i);
        fprintf(file, "v %.6f %.6f %.6f\n", at.x, at.y, at.z);
    }
    for (size_t i = 0; i < shape->triangle_count; i++) {
        const uint32_t *corners = shape->triangles + 3 * i;
        fprintf(file, "f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
}

/* Frees the shape. */
static bool save(struct shape shape, const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = shape.failed ? NULL : fopen(path, "w");
    bool saved = false;
    if (file) {
        print_obj(file, &shape);
        saved = !ferror(file);
        saved = fclose(file) == 0 && saved;
    }
    if (!saved)
        perror(path);
    tl_shape_free(&shape);
    return saved;
}

/* A level square of 0.36 m about the origin. */
static struct shape swatch(void)
{
    return tl_sheet_shape((v3){-0.18, 0, -0.18}, (v3){0, 0, 0.36}, (v3){0.36, 0, 0}, 37);
}

/* A kidney of 10 cm that lies on y = 0, with a hollow in its far side. */
static double organ_distance(v3 point)
{
    double bend = 4 * point.x * point.x;
    v3 scaled = {point.x / 0.05, (point.y - 0.007) / 0.025, (point.z + bend) / 0.032};
    return fmax(0.025 * (v3_length(scaled) - 1), -point.y);
}

static struct shape organ(void)
{
    return tl_field_shape(organ_distance, (v3){-0.06, -0.009, -0.05}, (v3){0.06, 0.04, 0.04},
                          0.002);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: make-shapes FOLDER\n", stderr);
        return 2;
    }
    bool saved = save(tl_dress_shape(1.0 / DRESS_EDGES_A_METRE), argv[1], "dress.obj") &&
                 save(tl_figure_shape(FIGURE_EDGE), argv[1], "figure.obj") &&
                 save(tl_sheet_shape((v3){-0.5, 0, 0.5}, (v3){1, 0, 0}, (v3){0, 0, -1}, 56),
                      argv[1], "sheet.obj") &&
                 save(swatch(), argv[1], "swatch.obj") && save(organ(), argv[1], "organ.obj");
    if (saved &&
        !(tl_write_figure(&tl_mannequin, argv[1]) && tl_write_figure(&tl_runner, argv[1]))) {
        perror(argv[1]);
        return 1;
    }
    return saved ? 0 : 1;
}
