/* Solids of both models and cloth, which are cut in each frame and tear. */
#include "bench/coverage/objects.h"

enum { CUT_BODIES = 3 };

static tulle_status cut_bodies(const struct stage *stage, tulle_error *error)
{
    bool is_first = tulle_world_time(stage->world) == 0;
    for (size_t i = 0; i < CUT_BODIES; i++) {
        double x = 0.08 * ((double)i - 1);
        const tulle_disc askew = {{x + 0.004, 0.012, 0.003}, {1, 0.3, 0.17}, 0.03},
                         nick = {{x - 0.02, -0.015, 0.02}, {0.2, 0.4, 1}, 0.012};
        TRY(tulle_cut(stage->world, stage->bodies[i], TULLE_CUT_SPLIT,
                      is_first ? &askew : &(tulle_disc){{x, 0, -0.011}, {0.02, 0.03, 1}, 0.1},
                      error));
        TRY(is_first ? TULLE_OK
                     : tulle_cut(stage->world, stage->bodies[i], TULLE_CUT_REMOVE, &nick, error));
    }
    const tulle_disc across = {{0.0113, -0.05, 0}, {1, 0.1, 0.3}, 0.06};
    for (size_t i = CUT_BODIES + 1; is_first && i < CUT_BODIES + 3; i++)
        TRY(tulle_cut(stage->world, stage->bodies[i], TULLE_CUT_SPLIT, &across, error));
    /* Along a flat cloth's own plane, which leaves elements with no side. */
    const tulle_disc flat = {{0.01, 0.1, 0}, {0, 1, 0.08}, 0.05};
    return is_first
               ? tulle_cut(stage->world, stage->bodies[CUT_BODIES], TULLE_CUT_SPLIT, &flat, error)
               : TULLE_OK;
}

tulle_status tl_build_cuts(struct stage *stage, tulle_error *error)
{
    static const char *const solids[] = {"material.young=4e3 material.poisson=0.45",
                                         "material.young=3e3 material.poisson=0.3 model=1"};
    const v3 none = {0, 0, 0};
    TRY(tl_stage_set(stage, tulle_whole_world(), "solver.cloth_against_cloth=0", error));
    for (int i = 0; i < 2; i++) {
        TRY(tl_add_block(stage, (v3){0.08 * (i - 1), 0, 0}, (v3){0.06, 0.06, 0.06}, 3 - i, 0.1,
                         solids[i], error));
        TRY(tl_stage_set(stage, stage->last, i ? "self_collide=0" : "", error));
        TRY(tl_throw(stage, none, (v3){1, 2, 3}, 0.1, error));
    }
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0.08, 0, 0}, {0.07, 0.01, 0}, {0, 0.02, 0.07}, 7, 0.002},
                     "self_collide=0", error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, 0.1, 0}, {0.08, 0, 0}, {0, 0, 0.08}, 7, 0.0015},
                     "self_collide=0", error));

    /* These are so thin that a cut would leave slivers. */
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, -0.05, 0}, {0.09, 0, 0}, {0, 0, 0.0006}, 4, 0.00002},
                     "self_collide=0", error));
    TRY(tl_add_block(stage, (v3){0, -0.045, 0}, (v3){0.06, 0.0006, 0.05}, 2, 0,
                     "self_collide=0 material.young=300", error));

    /* These are so crumpled that they tear, and some tetrahedra are inverted. */
    for (int i = 0; i < 2; i++) {
        TRY(tl_add_block(stage, (v3){0.08 * i, -0.08, 0}, (v3){0.05, 0.05, 0.05}, 2, 0.4, solids[i],
                         error));
        TRY(tl_stage_set(stage, stage->last, "self_collide=0 material.young=300 material.tear=60",
                         error));
        TRY(tl_crumple(stage, 0.011, error));
    }
    TRY(tl_add_sheet(
        stage, AS_CLOTH,
        (struct sheet){{-0.08, -0.08, 0}, {0.07, 0.01, 0}, {0, 0.02, 0.07}, 6, 0.002},
        "self_collide=0 material.stretch=4,6 material.shear=2 material.stretch_quadratic=2,3 "
        "material.shear_cubic=9 material.tear=0.3 rest_scale=0.85,0.9",
        error));
    TRY(tl_pin_first(stage, 6, error));
    TRY(tulle_pin(stage->world, stage->last, (const uint32_t[]){30, 32, 35}, 3, NULL, error));
    stage->before_step = cut_bodies;
    return TULLE_OK;
}
