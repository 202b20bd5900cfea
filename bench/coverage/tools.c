/* A solid and a cloth that are grasped and sewn together, with bites that stick, slip and go slack.
 */
#include "bench/coverage/objects.h"

static tulle_status add_grasp(const struct stage *stage, v3 point, v3 move, tulle_error *error)
{
    tulle_grasp grasp;
    tulle_grasp_def def = tulle_default_grasp_def();
    def.body = stage->last;
    def.radius = 0.022;
    def.stiffness = 300;
    v3_put(def.point, 0, point);
    TRY(tulle_add_grasp(stage->world, &def, &grasp, error));
    v3_put(def.point, 0, v3_add(point, move));
    return tulle_move_grasp(stage->world, grasp, def.point, (double[]){0.02, -0.03, 0.04, 1},
                            error);
}

/* It zigzags between the two bodies. */
static tulle_status add_suture(const struct stage *stage, int seed, tulle_suture_def def,
                               tulle_suture *suture, tulle_error *error)
{
    double point[3];
    for (int i = 0; i < 5; i++) {
        v3 place = {i % 2 ? 0.05 : 0.01, 0.004, 0.01 * (i - 2)};
        v3_put(point, 0, v3_add(place, v3_scale(tl_random_vector(10 * seed + i), 0.006)));
        def.body = stage->bodies[i % 2];
        v3_put(def.point, 0, v3_at(point, 0));
        TRY(i == 0 ? tulle_add_suture(stage->world, &def, suture, error)
                   : tulle_add_bite(stage->world, *suture, def.body, point, error));
    }
    v3_put(point, 0, v3_add(v3_at(point, 0), (v3){0.003, 0.009, 0.002}));
    return tulle_move_needle(stage->world, *suture, point, error);
}

tulle_status tl_build_tools(struct stage *stage, tulle_error *error)
{
    TRY(tl_stage_set(stage, tulle_whole_world(), "solver.cloth_against_cloth=0", error));
    TRY(tl_add_block(stage, (v3){0, 0, 0}, (v3){0.05, 0.04, 0.06}, 2, 0.1,
                     "material.young=3e3 self_collide=0 rest_scale=0.95,1,1.03", error));
    TRY(tl_pin_first(stage, 3, error));
    TRY(add_grasp(stage, (v3){-0.015, 0.015, 0.01}, (v3){-0.004, 0.003, 0.001}, error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0.07, 0.003, 0}, {0.07, 0.01, 0}, {0, 0.01, 0.07}, 5, 0.002},
                     "self_collide=0 material.stretch=40,60 material.density=2", error));
    TRY(tl_throw(stage, (v3){0.1, 0, 0.02}, (v3){0, 1, 0}, 0.05, error));
    TRY(add_grasp(stage, (v3){0.09, 0.005, 0.01}, (v3){0.005, 0.001, -0.002}, error));
    tulle_suture suture;
    tulle_suture_def def = tulle_default_suture_def();
    def.stiffness = 2;
    TRY(add_suture(stage, 1, def, &suture, error));
    TRY(tulle_tie_suture(stage->world, suture, error));
    def.hold = 0.1;
    TRY(add_suture(stage, 2, def, &suture, error));
    def.length = 0.046;
    def.hold = 10;
    return add_suture(stage, 3, def, &suture, error);
}
