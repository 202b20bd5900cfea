/* A blade with a flat scores a tough solid, and a wire cuts a cloth close to its corner. */
#include "bench/coverage/objects.h"

static tulle_status add_blade(const struct stage *stage, tulle_blade_def def, v3 velocity,
                              tulle_error *error)
{
    tulle_key keys[] = {{.time = 0}, {.time = 1, .rotate = {0, 150, 0}}};
    tulle_blade blade;
    v3_put(keys[1].translate, 0, velocity);
    def.motion = (tulle_motion){keys, COUNT_OF(keys), {def.edge[0], def.edge[1], def.edge[2]}};
    def.bodies = &stage->last;
    def.body_count = 1;
    return tulle_add_blade(stage->world, &def, &blade, error);
}

tulle_status tl_build_blades(struct stage *stage, tulle_error *error)
{
    static const double edge[] = {-0.034, 0.05, 0.004, -0.036, 0.024, 0.004, -0.042, 0.017, 0.004},
                        back[] = {-0.07, 0.05, 0.004, -0.07, 0.024, 0.004, -0.07, 0.018, 0.004},
                        wire[] = {0.058, 0.02, -0.021, 0.06, -0.02, -0.019};
    TRY(tl_add_block(stage, (v3){0, 0, 0}, (v3){0.06, 0.06, 0.06}, 3, 0.05,
                     "self_collide=0 material.young=2e4 material.toughness=4", error));
    TRY(tl_pin_first(stage, 4, error));
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = 3;
    def.edge = edge;
    def.back = back;
    def.thickness = 0.004;
    TRY(add_blade(stage, def, (v3){1.1, 0, 0.05}, error));

    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0.1, 0, 0}, {0.07, 0.005, 0}, {0, 0.004, 0.07}, 6, 0.002},
                     "self_collide=0", error));
    def = tulle_default_blade_def();
    def.point_count = 2;
    def.edge = wire;
    return add_blade(stage, def, (v3){0.5, 0, -0.45}, error);
}
