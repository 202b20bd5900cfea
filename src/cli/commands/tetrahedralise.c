/* Prints the tetrahedra that fill a surface, in Medit's format. */
#include "base/error.h"
#include "base/pool.h"
#include "cli/commands/commands.h"

#include <stdio.h>
#include <tulle/tulle.h>

static tulle_status print_solid(tulle_world *world, tulle_object body, struct pool *pool,
                                tulle_error *error)
{
    size_t vertex_count = 0, tet_count = 0;
    TRY(tulle_count(world, body, &vertex_count, NULL, error));
    TRY(tulle_count_tets(world, body, &tet_count, error));
    double *positions = TAKE(pool, double, 3 * vertex_count);
    uint32_t *tets = TAKE(pool, uint32_t, 4 * tet_count);
    if (!positions || !tets)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_positions(world, body, 0, vertex_count, positions, error));
    TRY(tulle_get_tets(world, body, 0, tet_count, tets, NULL, error));
    printf("MeshVersionFormatted 2\nDimension 3\nVertices\n%zu\n", vertex_count);
    for (const double *at = positions; at < positions + 3 * vertex_count; at += 3)
        printf("%.17g %.17g %.17g 0\n", at[0], at[1], at[2]);
    printf("Tetrahedra\n%zu\n", tet_count);
    for (const uint32_t *at = tets; at < tets + 4 * tet_count; at += 4)
        printf("%u %u %u %u 0\n", at[0] + 1, at[1] + 1, at[2] + 1, at[3] + 1);
    printf("End\n");
    return TULLE_OK;
}

static tulle_status fill(const char *path, const tulle_mesh *mesh, double spacing,
                         tulle_error *error)
{
    tulle_softbody_def def = tulle_default_softbody_def();
    def.name = path;
    def.vertex_count = mesh->vertex_count;
    def.positions = mesh->positions;
    def.triangle_count = mesh->triangle_count;
    def.triangles = mesh->triangles;
    def.spacing = spacing;
    tulle_world_def on_reference = tulle_default_world_def();
    on_reference.device = TULLE_DEVICE_REFERENCE;
    tulle_world *world = NULL;
    TRY(tulle_world_create(&on_reference, &world, error));
    tulle_object body;
    struct pool pool = {0};
    tulle_status status = tulle_add_softbody(world, &def, &body, error);
    if (status == TULLE_OK)
        status = print_solid(world, body, &pool, error);
    tl_pool_free(&pool);
    tulle_world_destroy(world);
    return status;
}

/* The request is one double. */
static const struct command_option options[] = {
    {"--spacing", "M", &tl_length_value,
     .help = "The size of the tetrahedra. The default suits the shape."},
    {0}};

static int tetrahedralise_main(int argc, char **argv)
{
    double spacing = 0;
    const char *path = NULL;
    if (!tl_read_arguments(&tl_tetrahedralise_command, argc, argv, &spacing, &path))
        return EXIT_BAD_INPUT;
    tulle_error error;
    tulle_mesh *mesh = NULL;
    tulle_status status = tulle_mesh_read(path, &mesh, &error);
    if (status == TULLE_OK)
        status = fill(path, mesh, spacing, &error);
    tulle_mesh_destroy(mesh);
    return tl_conclude(status, &error);
}

const struct subcommand tl_tetrahedralise_command = {
    .name = "tetrahedralise",
    .main = tetrahedralise_main,
    .summary = "fill a closed surface with tetrahedra",
    .description = "Fills a closed surface in metres as a soft body would, and prints the "
                   "tetrahedra in Medit's format.",
    .operands = {"MESH", "a mesh file", &tl_file_value, 1, 1},
    .options = options,
    .examples = "tulle tetrahedralise liver.obj --spacing 0.01 > liver.mesh\n"};
