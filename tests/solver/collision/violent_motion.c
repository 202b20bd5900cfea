/* Motion that is far too fast for its substeps, and is no jump. */
#include "solver/module.h"
#include "tests/solver/collision/contact_support.h"
#include "world/world.h"

/* A small slab goes through 20 m in each frame, and gathers up the cloth in its way. Without a
 * bound, nearly every edge would pair with every other. */
START_TEST(the_pairs_grow_with_the_mesh_and_not_with_its_square)
{
    struct rig rig;
    open_rig(&rig, ON_OPENCL);
    set_substeps(rig.world, 4);
    tulle_object cloth = rig_cloth(&rig, make_square(17, 1, (v3){0, 0.1, 0}));
    pin_vertices(rig.world, cloth, 0, 17, 1);
    move_steadily(rig.world, rig_collider(&rig, make_patch(0)), (v3){0, 1200, 0});
    step_frames(rig.world, 1);
    ck_assert_uint_eq(tulle_world_last_step(rig.world)->jumps, 0);
    ck_assert_uint_eq(tulle_world_last_step(rig.world)->forced, 4);
    ck_assert_int_lt(rig.world->solver->controller.pair_capacity, 1000 * 17 * 17);
    tulle_world_destroy(rig.world);
}
END_TEST

Suite *violent_motion_suite(void)
{
    Suite *suite = suite_create("violent_motion");
    tcase_add_test(add_case(suite, "slow", "slow"),
                   the_pairs_grow_with_the_mesh_and_not_with_its_square);
    return suite;
}
