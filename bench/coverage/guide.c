/* Two guided cloths, with one that is not between them. */
#include "bench/coverage/objects.h"

static tulle_status move_guides(const struct stage *stage, tulle_error *error)
{
    for (size_t i = 0; i < stage->body_count; i += 2) {
        double from[3 * MOST_VERTICES], to[3 * MOST_VERTICES];
        size_t count = 0;
        TRY(tulle_count(stage->world, stage->bodies[i], &count, NULL, error));
        TRY(tulle_get_positions(stage->world, stage->bodies[i], 0, count, from, error));
        for (size_t v = 0; v < count; v++) {
            v3 start = v3_add(v3_at(from, v), v3_scale(tl_random_vector(v / 8), 0.02));
            v3_put(from, v, start);
            v3_put(to, v, v3_add(start, v3_scale(tl_random_vector(100 + v / 8), 0.005)));
        }
        TRY(tulle_guide(stage->world, stage->bodies[i], from, to, error));
    }
    return TULLE_OK;
}

tulle_status tl_build_guide(struct stage *stage, tulle_error *error)
{
    static const char *const sizes[] = {"guide.size=0.03", "", "guide.size=0.05"};
    TRY(tl_stage_set(stage, tulle_whole_world(), "solver.cloth_against_cloth=0", error));
    for (int i = 0; i < (int)COUNT_OF(sizes); i++) {
        TRY(tl_add_sheet(
            stage, AS_CLOTH,
            (struct sheet){{0, 0.03 * i, 0}, {0.09, 0.01, 0}, {0, 0.01, 0.08}, 7 - i, 0.002},
            "self_collide=0 material.stretch=10,15 material.shear=5", error));
        TRY(tl_stage_set(stage, stage->last, sizes[i], error));
        TRY(tl_vary(stage, "guide.pull", 10, i ? 300 : 50, error));
        TRY(tl_pin_first(stage, 2, error));
        TRY(tl_throw(stage, (v3){0.1, 0, 0.02}, (v3){0, 1, 0}, 0.05, error));
    }
    stage->before_step = move_guides;
    return TULLE_OK;
}
