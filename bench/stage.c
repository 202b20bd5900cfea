#include "bench/stage.h"

#include "base/error.h"
#include "bench/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/attribute.h>
#include <tulle/fit.h>

static tulle_status describe_mesh(const char *name, const struct shape *shape,
                                  tulle_object_def *def, tulle_error *error)
{
    *def = tulle_default_object_def();
    def->name = name;
    def->vertex_count = shape->vertex_count;
    def->positions = shape->positions;
    def->triangle_count = shape->triangle_count;
    def->triangles = shape->triangles;
    return shape->failed ? FAIL(error, TULLE_NO_MEMORY, "out of memory for the %s", name)
                         : TULLE_OK;
}

tulle_status tl_stage_add_cloth(struct stage *stage, const char *name, const struct shape *shape,
                                tulle_error *error)
{
    tulle_object_def def;
    TRY(describe_mesh(name, shape, &def, error));
    TRY(tulle_add_cloth(stage->world, &def, &stage->cloths[stage->cloth_count], error));
    stage->cloth_count++;
    stage->vertices += shape->vertex_count;
    stage->triangles += shape->triangle_count;
    return TULLE_OK;
}

tulle_status tl_stage_add_figure(struct stage *stage, const struct shape *shape, tulle_error *error)
{
    tulle_object_def def;
    TRY(describe_mesh("figure", shape, &def, error));
    return tulle_add_collider(stage->world, &def, &stage->figures[0], error);
}

tulle_status tl_stage_use_projection(const struct stage *stage, tulle_error *error)
{
    const double projection = 1; /* its place among the attribute's words */
    return tulle_set_number(stage->world, tulle_whole_world(), "solver.method", projection, error);
}

tulle_status tl_stage_set(const struct stage *stage, tulle_object object, const char *settings,
                          tulle_error *error)
{
    for (const char *next = settings; *next; next += strspn(next, " ")) {
        char name[64];
        double numbers[TULLE_MAX_STOPS];
        size_t length = strcspn(next, "="), count = 0;
        snprintf(name, sizeof name, "%.*s", (int)length, next);
        for (next += length; (*next == '=' || *next == ',') && count < COUNT_OF(numbers);) {
            char *end = NULL;
            numbers[count++] = strtod(next + 1, &end);
            next = end;
        }
        TRY(tulle_set(stage->world, object, name, numbers, count, error));
    }
    return TULLE_OK;
}

/* Six tetrahedra about the cell's diagonal, one for each order of the axes. */
static void fill_cell(uint32_t corner, uint32_t side, uint32_t *tets)
{
    const uint32_t strides[3] = {1, side, side * side};
    for (int order = 0; order < 6; order++, tets += 4) {
        int first = order / 2, second = (first + 1 + order % 2) % 3;
        tets[0] = corner;
        tets[1] = corner + strides[first];
        tets[2] = tets[1] + strides[second];
        tets[3] = corner + strides[0] + strides[1] + strides[2];
    }
}

tulle_softbody_def tl_cube_def(uint32_t cells, struct pool *pool)
{
    uint32_t side = cells + 1, count = side * side * side;
    tulle_softbody_def def = tulle_default_softbody_def();
    double *positions = TAKE(pool, double, 3 * (size_t)count);
    uint32_t *tets = TAKE(pool, uint32_t, 24 * (size_t)count);
    for (uint32_t i = 0; positions && tets && i < count; i++) {
        uint32_t x = i % side, y = i / side % side, z = i / side / side;
        v3_put(positions, def.vertex_count++, v3_scale((v3){x, y, z}, 1.0 / cells));
        if (x < cells && y < cells && z < cells) {
            fill_cell(i, side, tets + 4 * def.tet_count);
            def.tet_count += 6;
        }
    }
    def.positions = positions;
    def.tets = tets;
    return def;
}

static tulle_status load_file(const char *path, const tulle_world_def *def, struct stage *stage,
                              tulle_error *error)
{
    TRY(tulle_scene_load(path, def, &stage->file, error));
    stage->world = tulle_scene_world(stage->file);
    const tulle_scene_object *object = NULL;
    for (size_t i = 0; (object = tulle_scene_object_at(stage->file, i)) != NULL; i++) {
        size_t vertices = 0, triangles = 0;
        if (object->is_cloth || object->is_softbody)
            TRY(tulle_count(stage->world, object->handle, &vertices, &triangles, error));
        stage->vertices += vertices;
        stage->triangles += triangles;
    }
    return TULLE_OK;
}

tulle_status tl_stage_open(const struct bench_scene *scene, uint32_t size,
                           const tulle_world_def *def, struct stage *stage, tulle_error *error)
{
    *stage = (struct stage){.size = size};
    if (scene->build) {
        TRY(tulle_world_create(def, &stage->world, error));
        TRY(tl_stage_set(stage, tulle_whole_world(), scene->settings ? scene->settings : "",
                         error));
        TRY(scene->build(stage, error));
    } else {
        TRY(load_file(scene->name, def, stage, error));
    }
    return tulle_world_prepare(stage->world, error);
}

tulle_status tl_stage_step(const struct stage *stage, tulle_error *error)
{
    if (stage->before_step)
        TRY(stage->before_step(stage, error));
    return tl_stage_step_alone(stage, error);
}

tulle_status tl_stage_step_alone(const struct stage *stage, tulle_error *error)
{
    return stage->file ? tulle_scene_step(stage->file, error)
                       : tulle_world_step(stage->world, 1.0 / BENCH_FPS, error);
}

void tl_stage_close(struct stage *stage)
{
    if (stage->file)
        tulle_scene_destroy(stage->file);
    else
        tulle_world_destroy(stage->world);
    *stage = (struct stage){0};
}

static tulle_status raise_to_strain(tulle_world *world, tulle_object body, bool is_softbody,
                                    double *strain, tulle_error *error)
{
    size_t count = 0;
    tulle_status status = is_softbody ? tulle_count_tets(world, body, &count, error)
                                      : tulle_count(world, body, NULL, &count, error);
    if (status != TULLE_OK || count == 0)
        return status == TULLE_STALE_HANDLE ? TULLE_OK : status;
    double *strains = calloc(count, sizeof *strains);
    if (!strains)
        return OUT_OF_MEMORY(error);
    status = tulle_get_fit(world, body, TULLE_FIT_STRAIN,
                           is_softbody ? TULLE_PER_TET : TULLE_PER_TRIANGLE, strains, count, error);
    if (status == TULLE_OK)
        *strain = fmax(*strain, tl_bench_quantile(strains, count, 0.99));
    free(strains);
    return status;
}

tulle_status tl_stage_strain(const struct stage *stage, double *strain, tulle_error *error)
{
    *strain = 0;
    for (size_t i = 0; i < stage->cloth_count; i++)
        TRY(raise_to_strain(stage->world, stage->cloths[i], false, strain, error));
    if (stage->tets > 0)
        TRY(raise_to_strain(stage->world, stage->solid, true, strain, error));
    const tulle_scene_object *object = NULL;
    for (size_t i = 0; stage->file && (object = tulle_scene_object_at(stage->file, i)) != NULL; i++)
        if (object->is_cloth || object->is_softbody)
            TRY(raise_to_strain(stage->world, object->handle, object->is_softbody, strain, error));
    return TULLE_OK;
}
