/* A scalpel incises a slab along an arc. It advances and rests by turns, so that both kinds of
 * frame meet the same wound and the same load on the machine. */
#include "bench/incision.h"

#include "base/error.h"

/* m */
#define SLAB_WIDTH 0.2
#define SLAB_HEIGHT 0.04
#define ARC_RADIUS 0.06
#define WOUND_DEPTH 0.022
/* m/s. At the medium size the first cuts in every other frame or so, and the second in each. */
#define INCISION_SPEED 0.06
#define SLASH_SPEED 0.24

/* Half a turn of rest comes first. A cut is paid for in the next frame too, and a blade that stops
 * makes one more, so the first frames of each turn are of neither kind. */
enum { TURN_FRAMES = 10, MIXED_FRAMES = 2 };

static bool advances(int frame)
{
    return (frame + TURN_FRAMES / 2) / TURN_FRAMES % 2;
}

static tulle_status move_scalpel(const struct stage *stage, tulle_error *error)
{
    int now = (int)lround(tulle_world_time(stage->world) * BENCH_FPS), advanced = 0;
    for (int frame = 0; frame <= now; frame++)
        advanced += advances(frame);
    double angle = advanced * stage->blade_speed / BENCH_FPS / ARC_RADIUS;
    return tulle_move_blade(stage->world, stage->blade, (double[]){0, 0, 0},
                            (double[]){0, sin(angle / 2), 0, cos(angle / 2)}, error);
}

/* The lowest layers of a cube's cells, on a pinned base. */
static tulle_status add_slab(struct stage *stage, struct pool *pool, tulle_error *error)
{
    uint32_t cells = (uint32_t)lround(SLAB_WIDTH * stage->size),
             layers = (uint32_t)lround(SLAB_HEIGHT * stage->size), base = (cells + 1) * (cells + 1);
    tulle_softbody_def def = tl_cube_def(cells, pool);
    def.vertex_count = (size_t)base * (layers + 1);
    def.tet_count = (size_t)6 * cells * cells * layers;
    double *positions = TAKE(pool, double, 3 * def.vertex_count);
    uint32_t *pinned = TAKE(pool, uint32_t, base);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < def.vertex_count; i++) {
        v3 at = v3_at(def.positions, i);
        v3_put(positions, i,
               (v3){SLAB_WIDTH * (at.y - 0.5), SLAB_HEIGHT * (at.z * cells / layers - 1),
                    SLAB_WIDTH * (at.x - 0.5)});
    }
    for (uint32_t i = 0; i < base; i++)
        pinned[i] = i;
    def.name = "slab";
    def.positions = positions;
    TRY(tulle_add_softbody(stage->world, &def, &stage->solid, error));
    stage->tets = def.tet_count;
    TRY(tulle_pin(stage->world, stage->solid, pinned, base, NULL, error));
    TRY(tl_stage_set(stage, stage->solid, "material.young=1e4 material.poisson=0.45 damping=5",
                     error));
    return tulle_count(stage->world, stage->solid, &stage->vertices, &stage->triangles, error);
}

static tulle_status build(struct stage *stage, double speed, tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = add_slab(stage, &pool, error);
    tl_pool_free(&pool);
    TRY(status);
    static const double edge[][3] = {{0, 0.02, ARC_RADIUS},
                                     {0, -WOUND_DEPTH / 2, ARC_RADIUS},
                                     {-0.005, -WOUND_DEPTH, ARC_RADIUS}},
                        back[][3] = {{-0.008, 0.02, ARC_RADIUS},
                                     {-0.008, -WOUND_DEPTH / 2, ARC_RADIUS},
                                     {-0.008, -WOUND_DEPTH, ARC_RADIUS}};
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = COUNT_OF(edge);
    def.edge = (const double *)edge;
    def.back = (const double *)back;
    stage->blade_speed = speed;
    stage->before_step = move_scalpel;
    return tulle_add_blade(stage->world, &def, &stage->blade, error);
}

tulle_status tl_build_incision(struct stage *stage, tulle_error *error)
{
    return build(stage, INCISION_SPEED, error);
}

tulle_status tl_build_slash(struct stage *stage, tulle_error *error)
{
    return build(stage, SLASH_SPEED, error);
}

struct incision_cost tl_incision_cost(const double *ms, int frames)
{
    double sums[2] = {0, 0};
    int counts[2] = {0, 0};
    for (int frame = MIXED_FRAMES; frame < frames; frame++) {
        if (advances(frame) != advances(frame - MIXED_FRAMES))
            continue;
        sums[advances(frame)] += ms[frame];
        counts[advances(frame)]++;
    }
    if (counts[1] == 0)
        return (struct incision_cost){0};
    return (struct incision_cost){sums[1] / counts[1], sums[0] / counts[0]};
}
