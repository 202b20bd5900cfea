/* Cloth that starts through things, and cloth that colliders close on. */
#include "bench/coverage/objects.h"

#define SOFT "material.stretch=40,60 material.shear=15 thickness=0.003 "

static const v3 none = {0, 0, 0};

tulle_status tl_build_tangles(struct stage *stage, tulle_error *error)
{
    TRY(tl_add_ball(stage, AS_COLLIDER, (struct ball){{0.03, -0.03, 0}, {0.04, 0.036, 0.045}, 3},
                    "depth=0.012", error));
    TRY(tl_add_sheet(stage, AS_COLLIDER,
                     (struct sheet){{-0.045, 0, 0}, {0.01, 0.04, 0}, {0, 0.004, 0.05}, 2, 0.002},
                     "crossover_push=2", error));
    TRY(tl_add_sheet(stage, AS_COLLIDER,
                     (struct sheet){{0.1, 0.1, 0.06}, {3, 0.1, 0.02}, {0.1, 3, 0.1}, 2, 0}, "",
                     error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, 0, 0}, {0.13, 0.004, 0.01}, {0.01, 0.003, -0.13}, 8, 0.002},
                     SOFT, error));
    TRY(tl_add_sheet(
        stage, AS_CLOTH,
        (struct sheet){{-0.01, 0.002, 0.01}, {0.08, 0.03, 0.02}, {0.02, 0.01, -0.07}, 5, 0.002},
        SOFT "layer=0.5", error));
    TRY(tl_throw(stage, none, none, 0.1, error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, 0.06, 0}, {0.05, 0, 0}, {0, 0, -0.05}, 5, 0.001}, SOFT,
                     error));
    TRY(tl_crumple(stage, 0.013, error));
    TRY(tl_add_block(stage, (v3){-0.02, -0.012, -0.04}, (v3){0.03, 0.03, 0.03}, 2, 0.3,
                     "material.young=2e4", error));
    return tl_crumple(stage, 0.004, error);
}

/* The two balls deform, and so yield, as they move into each other. Then they part, and recover. */
static tulle_status squeeze(const struct stage *stage, tulle_error *error)
{
    double closing = tulle_world_time(stage->world) < 0.08 ? 0.0022 : -0.0022;
    for (int i = 0; i < 2; i++) {
        double positions[3 * MOST_VERTICES], way = i ? -1 : 1;
        size_t count = 0;
        TRY(tulle_count(stage->world, stage->figures[i], &count, NULL, error));
        TRY(tulle_get_targets(stage->world, stage->figures[i], 0, count, positions, error));
        for (size_t v = 0; v < count; v++) {
            v3 place = v3_at(positions, v);
            v3_put(positions, v,
                   v3_add(place,
                          (v3){0.0005 * way, way * (closing + 0.01 * place.z), 0.01 * place.y}));
        }
        TRY(tulle_sweep(stage->world, stage->figures[i], positions, 1, error));
    }
    return TULLE_OK;
}

tulle_status tl_build_pinch(struct stage *stage, tulle_error *error)
{
    for (int i = 0; i < 2; i++) {
        TRY(tl_add_ball(stage, AS_COLLIDER,
                        (struct ball){{-0.05 + 0.006 * i, i ? 0.034 : -0.034, 0.004 * i},
                                      {0.045, 0.03, 0.04},
                                      4},
                        "", error));
        stage->figures[i] = stage->last;
    }
    /* A rigid ball presses on a primitive, and an open sheet, which cannot yield, passes another.
     */
    TRY(tl_add_ball(stage, AS_COLLIDER,
                    (struct ball){{0.045, 0.024, 0.03}, {0.025, 0.02, 0.025}, 3}, "", error));
    TRY(tl_drive(stage, (v3){0, -0.15, 0.02}, (v3){0, 40, 0}, (v3){0.045, 0, 0.03}, error));
    TRY(tl_add_primitive(stage,
                         (tulle_object_def){.shape = TULLE_SHAPE_SPHERE,
                                            .point = {0.047, -0.032, 0.03},
                                            .radius = 0.03},
                         "", error));
    for (int i = 0; i < 2; i++) {
        TRY(tl_add_sheet(stage, AS_COLLIDER,
                         (struct sheet){{0.05, i ? 0.004 : -0.003, -0.035},
                                        {0.04, 0.001, 0.005 * i},
                                        {0, 0.001, i ? 0.04 : -0.04},
                                        3,
                                        0.0005},
                         "", error));
        const tulle_key keys[] = {
            {.time = 0}, {0.04, .translate = {0, -0.016, 0}}, {0.07, .translate = {0, 0.002, 0}}};
        TRY(i ? tulle_set_motion(stage->world, stage->last,
                                 &(tulle_motion){.keys = keys, .key_count = 3}, error)
              : TULLE_OK);
    }
    stage->before_step = squeeze;
    return tl_add_sheet(stage, AS_CLOTH,
                        (struct sheet){{0, 0, 0}, {0.17, 0, 0.004}, {0.004, 0, -0.12}, 10, 0.0004},
                        SOFT, error);
}
