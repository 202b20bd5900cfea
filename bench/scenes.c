#include "bench/scenes.h"

#include "base/error.h"
#include "base/pool.h"
#include "bench/incision.h"

#include <string.h>
#include <tulle/attribute.h>
#include <tulle/fabric.h>
#include <tulle/motion.h>
#include <tulle/softbody.h>

/* A level square, 1 m wide, turned about the Y axis. Its first row is one of its edges. */
static tulle_status add_sheet(struct stage *stage, double height, double turn, tulle_error *error)
{
    v3 across = {cos(turn), 0, sin(turn)}, along = {sin(turn), 0, -cos(turn)};
    v3 corner = v3_sub((v3){0, height, 0}, v3_scale(v3_add(across, along), 0.5));
    struct shape sheet = tl_sheet_shape(corner, across, along, stage->size);
    tulle_status status = tl_stage_add_cloth(stage, "sheet", &sheet, error);
    tl_shape_free(&sheet);
    return status;
}

static tulle_status add_ball_and_floor(const struct stage *stage, tulle_error *error)
{
    tulle_object_def ball = tulle_default_object_def(), ground = ball;
    ball.shape = TULLE_SHAPE_SPHERE;
    ball.point[1] = ball.radius = 0.2;
    ground.shape = TULLE_SHAPE_PLANE;
    ground.normal[1] = 1;
    tulle_object added;
    TRY(tulle_add_collider(stage->world, &ball, &added, error));
    return tulle_add_collider(stage->world, &ground, &added, error);
}

/* A sheet, pinned along an edge, with no contact. */
static tulle_status add_swinging_sheet(struct stage *stage, tulle_error *error)
{
    TRY(add_sheet(stage, 1.5, 0, error));
    for (uint32_t vertex = 0; vertex < stage->size; vertex++)
        TRY(tulle_pin(stage->world, stage->cloths[0], &vertex, 1, NULL, error));
    return tulle_set_number(stage->world, stage->cloths[0], "self_collide", 0, error);
}

/* Projection alone: the sheet is so stiff that all its stretch is the solver's. */
static tulle_status build_swing(struct stage *stage, tulle_error *error)
{
    TRY(add_swinging_sheet(stage, error));
    TRY(tulle_set_number(stage->world, stage->cloths[0], "material.stretch", 1e5, error));
    TRY(tulle_set_number(stage->world, stage->cloths[0], "material.shear", 5e4, error));
    return tl_stage_use_projection(stage, error);
}

/* The implicit step alone: the default method gives cotton its own strain. */
static tulle_status build_cotton(struct stage *stage, tulle_error *error)
{
    TRY(add_swinging_sheet(stage, error));
    tulle_fabric cotton = tulle_default_fabric();
    TRY(tulle_fabric_preset("cotton", &cotton, error));
    return tulle_set_fabric(stage->world, stage->cloths[0], &cotton, NULL, 0, error);
}

static tulle_status build_drape(struct stage *stage, tulle_error *error)
{
    TRY(add_sheet(stage, 0.45, 0, error));
    return add_ball_and_floor(stage, error);
}

/* Cloth against cloth: sheets fall on the ball, one over another. */
static tulle_status build_pile(struct stage *stage, tulle_error *error)
{
    for (int layer = 0; layer < 4; layer++)
        TRY(add_sheet(stage, 0.45 + 0.04 * layer, 0.4 * layer, error));
    return add_ball_and_floor(stage, error);
}

#define BLOCK_SIDE 0.2 /* m */

static tulle_status add_block(struct stage *stage, struct pool *pool, tulle_error *error)
{
    const double resting_gap = 0.001;
    tulle_softbody_def def = tl_cube_def((uint32_t)lround(BLOCK_SIDE * stage->size), pool);
    double *positions = TAKE(pool, double, 3 * def.vertex_count);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < def.vertex_count; i++)
        v3_put(positions, i,
               v3_add(v3_scale(v3_at(def.positions, i), BLOCK_SIDE), (v3){0, resting_gap, 0}));
    def.name = "block";
    def.positions = positions;
    stage->tets = def.tet_count;
    TRY(tulle_add_softbody(stage->world, &def, &stage->solid, error));
    return tulle_count(stage->world, stage->solid, &stage->vertices, &stage->triangles, error);
}

/* The disc goes right through, askew to every face of the tetrahedra. */
static tulle_status build_cut(struct stage *stage, tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = add_block(stage, &pool, error);
    tl_pool_free(&pool);
    TRY(status);
    stage->disc = (tulle_disc){
        {0.51 * BLOCK_SIDE, 0.5 * BLOCK_SIDE, 0.5 * BLOCK_SIDE}, {1, 0.3, 0.17}, 2 * BLOCK_SIDE};
    tulle_object_def ground = tulle_default_object_def();
    ground.shape = TULLE_SHAPE_PLANE;
    ground.normal[1] = 1;
    tulle_object added;
    return tulle_add_collider(stage->world, &ground, &added, error);
}

const struct bench_scene tl_bench_scenes[BENCH_SCENE_COUNT] = {
    {"swing", 128, .build = build_swing},
    {"drape", 96, .build = build_drape},
    {"pile", 48, .build = build_pile},
    {"dress", DRESS_EDGES_A_METRE, .build = tl_build_dress},
    {"dance", DRESS_EDGES_A_METRE, .build = tl_build_dance},
    {"walk", DRESS_EDGES_A_METRE, .build = tl_build_walk},
    {"cut", 128, .build = build_cut},
    {"crowd", 40, .build = tl_build_crowd},
    {"cloak", 40, .build = tl_build_cloak},
    {"cotton", 128, .build = build_cotton},
    {"incision", 128, .build = tl_build_incision},
    {"slash", 128, .build = tl_build_slash},
};

const struct bench_scene *tl_bench_find_scene(const char *name)
{
    for (size_t i = 0; i < BENCH_SCENE_COUNT; i++)
        if (strcmp(name, tl_bench_scenes[i].name) == 0)
            return &tl_bench_scenes[i];
    return NULL;
}
