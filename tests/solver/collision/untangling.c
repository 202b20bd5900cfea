/* Untangling of meshes that start out intersecting. */
#include "tests/solver/collision/contact_support.h"

enum tangle { BUMP_IN_CLOTH, BUMP_IN_MESH, BUMP_IN_ITSELF, HEM_IN_CLOTH, TANGLES };

/* Its middle dips 1 cm below the origin. */
static struct sheet make_bowl(void)
{
    struct sheet bowl = make_square(9, 0.16, (v3){0.0037, 0, 0.0113});
    for (size_t i = 0; i < bowl.vertex_count; i++) {
        v3 point = v3_at(bowl.positions, i);
        bowl.positions[3 * i + 1] = 5 * (point.x * point.x + point.z * point.z) - 0.01;
    }
    return bowl;
}

/* A strip that runs along x, turns over and comes back with a dent through its own first leg. */
static struct sheet make_dented_fold(void)
{
    struct sheet fold = make_grid((struct grid){.columns = 19, .rows = 9});
    for (int i = 0; i < (int)fold.vertex_count; i++) {
        int column = i % 19, row = i / 19;
        v3 point = {0.02 * column, 0, 0.02 * row};
        if (column == 9)
            point.y = 0.008;
        if (column > 9) {
            double far = hypot(column - 14, row - 4);
            point = (v3){0.02 * (18 - column) + 0.003, 0.016 - 0.024 * exp(-far * far / 5),
                         point.z + 0.007};
        }
        v3_put(fold.positions, i, point);
    }
    return fold;
}

static void make_tangle(struct rig *rig, int backend, enum tangle tangle)
{
    struct sheet level = make_square(11, 0.24, (v3){0});
    struct grid hem = {6, 6, {-0.047, -0.008, 0.003}, {0.1, 0, 0.01}, {0, 0.1, 0.02}, 0};
    open_rig(rig, backend);
    if (tangle == BUMP_IN_ITSELF) {
        rig_cloth(rig, make_dented_fold());
        return;
    }
    rig_cloth(rig, tangle == HEM_IN_CLOTH ? make_grid(hem) : make_bowl());
    (tangle == BUMP_IN_MESH ? rig_collider : rig_cloth)(rig, level);
}

static void set_on_all(struct rig *rig, const char *name, double number)
{
    for (size_t i = 0; i < rig->count; i++)
        set_number(rig->world, rig->objects[i], name, number);
}

/* The later rows leave the method to "auto". */
START_TEST(a_tangle_comes_apart_without_being_flung)
{
    struct rig rig;
    make_tangle(&rig, BACKEND, ROW % TANGLES);
    if (ROW >= TANGLES)
        set_substeps(rig.world, 0);
    int first = crossings_now(&rig), left = first;
    ck_assert_int_gt(first, 0);
    for (int frame = 0; frame < 30 && left > 0; frame++) {
        step_frames(rig.world, 1);
        ASSERT_BELOW(top_speed(rig.world, rig.objects[0]), 1);
        ck_assert(tulle_world_last_step(rig.world)->is_implicit == (ROW >= TANGLES));
        left = crossings_now(&rig);
    }
    ck_assert_msg(left == 0, "%d of %d crossings are left", left, first);
    step_uncrossed(&rig, 3);
    ck_assert_uint_eq(tulle_world_last_step(rig.world)->crossings, 0);
    /* The push is at 0.1 m/s, and the last overlap is eased off at up to 0.08 m/s. */
    ASSERT_BELOW(v3_length(bulk_of(rig.world, rig.objects[0], &rig.sheets[0]).velocity), 0.15);
    tulle_world_destroy(rig.world);
}
END_TEST

/* The exact counter counts an inner edge twice. These tangles intersect at no border. */
START_TEST(without_crossover_push_a_tangle_stays_and_is_counted)
{
    struct rig rig;
    make_tangle(&rig, BACKEND, ROW);
    set_on_all(&rig, "crossover_push", 0);
    step_frames(rig.world, 4);
    ck_assert_int_gt(crossings_now(&rig), 0);
    ck_assert_int_eq(2 * (int)tulle_world_last_step(rig.world)->crossings, crossings_now(&rig));
    tulle_world_destroy(rig.world);
}
END_TEST

/* The bowl is thrown away from the mesh, with nothing else to free it. */
START_TEST(only_the_trapped_check_lets_cloth_leave_the_wrong_side)
{
    struct rig rig;
    make_tangle(&rig, BACKEND, BUMP_IN_MESH);
    set_on_all(&rig, "crossover_push", 0);
    bool checked = ROW;
    set_on_all(&rig, "trapped_check", checked);
    set_velocity(rig.world, rig.objects[0], (v3){0, 0.2, 0});
    step_frames(rig.world, 8);
    ck_assert_int_eq(crossings_now(&rig) == 0, checked);
    tulle_world_destroy(rig.world);
}
END_TEST

static const char *const world_filters[] = {"solver.cloth_against_cloth", "solver.layer_range"};

/* The last row makes its change on a restored state. */
START_TEST(a_tangle_is_found_when_collision_is_switched_on)
{
    tulle_error error;
    struct rig rig;
    make_tangle(&rig, BACKEND, BUMP_IN_CLOTH);
    tulle_object owner = ROW < 2 ? tulle_whole_world() : rig.objects[0];
    const char *name = ROW < 2 ? world_filters[ROW] : "collide";
    set_number(rig.world, rig.objects[0], "layer", 0.01);
    set_number(rig.world, owner, name, 0);
    step_frames(rig.world, 2);
    if (ROW == 2) {
        tulle_state *state;
        ASSERT_OK(tulle_state_save(rig.world, &state, &error));
        ASSERT_OK(tulle_state_restore(rig.world, state, &error));
        tulle_state_destroy(state);
    }
    set_number(rig.world, owner, name, 1);
    step_frames(rig.world, 1);
    ck_assert_uint_gt(tulle_world_last_step(rig.world)->crossings, 0);
    step_frames(rig.world, 30);
    ck_assert_int_eq(crossings_now(&rig), 0);
    tulle_world_destroy(rig.world);
}
END_TEST

Suite *untangling_suite(void)
{
    Suite *suite = suite_create("untangling");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, a_tangle_comes_apart_without_being_flung, 2 * TANGLES);
    ADD_FOR_ROWS(quick, without_crossover_push_a_tangle_stays_and_is_counted, HEM_IN_CLOTH);
    ADD_FOR_ROWS(quick, only_the_trapped_check_lets_cloth_leave_the_wrong_side, 2);
    ADD_FOR_ROWS(quick, a_tangle_is_found_when_collision_is_switched_on, 3);
    return suite;
}
