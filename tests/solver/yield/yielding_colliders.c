/* Colliders that close on cloth leave it room, and still read as their skins. */
#include "mesh/spatial/interior.h"
#include "tests/solver/collision/contact_support.h"

enum { METHOD_IS_IMPLICIT = 2, MIDDLE = 60 /* the vertex of the cloth */ };
enum { SPOKES = 14, RINGS = 9, BALL_VERTICES = SPOKES * RINGS + 2 };

#define RADIUS 0.07

static tulle_error error;

static void add_triangle(struct sheet *mesh, size_t a, size_t b, size_t c)
{
    uint32_t *corners = mesh->triangles + 3 * mesh->triangle_count++;
    corners[0] = (uint32_t)a, corners[1] = (uint32_t)b, corners[2] = (uint32_t)c;
}

/* It faces outward, and its poles lie along x. */
static void add_ball(struct sheet *mesh, v3 centre, double radius)
{
    size_t first = mesh->vertex_count, poles = first + (size_t)SPOKES * RINGS;
    for (size_t i = 0; i < (size_t)SPOKES * RINGS; i++) {
        size_t ring = i / SPOKES, next = first + ring * SPOKES + (i + 1) % SPOKES;
        double down = M_PI * (double)(ring + 1) / (RINGS + 1), turn = 2 * M_PI * (double)i / SPOKES;
        v3 way = {cos(down), sin(down) * cos(turn), sin(down) * sin(turn)};
        v3_put(mesh->positions, first + i, v3_add(centre, v3_scale(way, radius)));
        if (ring == 0)
            add_triangle(mesh, poles, first + i, next);
        add_triangle(mesh, next, first + i, ring + 1 < RINGS ? next + SPOKES : poles + 1);
        if (ring + 1 < RINGS)
            add_triangle(mesh, first + i, first + i + SPOKES, next + SPOKES);
    }
    v3_put(mesh->positions, poles, v3_add(centre, (v3){radius, 0, 0}));
    v3_put(mesh->positions, poles + 1, v3_add(centre, (v3){-radius, 0, 0}));
    mesh->vertex_count += BALL_VERTICES;
}

/* One mesh of two balls about the plane y = 0. A negative `apart` is their overlap. */
static struct sheet make_limbs(double apart, double slide)
{
    struct sheet limbs = {0};
    add_ball(&limbs, (v3){slide, RADIUS + apart / 2, 0.003}, RADIUS);
    add_ball(&limbs, (v3){0, -RADIUS - apart / 2, 0}, RADIUS);
    return limbs;
}

START_TEST(interior_points_lie_short_of_a_balls_centre)
{
    struct sheet balls = make_limbs(_i == 2 ? -0.03 : 0.03, 0);
    for (size_t t = 0; _i == 1 && t < balls.triangle_count; t++) {
        uint32_t *corners = balls.triangles + 3 * t, first = corners[0];
        corners[0] = corners[1], corners[1] = first;
    }
    struct raw_mesh raw = {.vertex_count = (int)balls.vertex_count,
                           .triangle_count = (int)balls.triangle_count,
                           .positions = balls.positions,
                           .triangles = balls.triangles};
    struct surface surface;
    struct interior_point points[2 * BALL_VERTICES];
    ASSERT_OK(tl_surface_build(&raw, &surface, &error));
    ck_assert(tl_find_interior_points(&surface, points));
    int buried = 0;
    for (int v = 0; v < surface.vertex_count; v++) {
        v3 inward = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            v3 far = surface.rest[surface.triangles[points[v].triangle][k]];
            inward = v3_add(inward, v3_scale(v3_sub(far, surface.rest[v]),
                                             points[v].share * points[v].weights[k]));
        }
        size_t poles = surface.user_vertex[v] < BALL_VERTICES ? BALL_VERTICES : 2 * BALL_VERTICES;
        v3 centre = v3_scale(
            v3_add(v3_at(balls.positions, poles - 1), v3_at(balls.positions, poles - 2)), 0.5);
        ASSERT_NEAR(inward, v3_scale(v3_sub(centre, surface.rest[v]), 0.75), 0.12 * RADIUS);
        buried += points[v].is_buried;
    }
    ck_assert_int_eq(buried > 0, _i == 2);
    tl_surface_free(&surface);
}
END_TEST

struct pinch {
    struct rig rig;
    tulle_object cloth, limbs;
    struct sheet rest;
    double apart, slide;
    uint32_t forced;
};

static void open_pinch(struct pinch *pinch, int backend, double height, double apart)
{
    *pinch =
        (struct pinch){.rest = make_square(11, 0.2, (v3){0.0037, height, 0.0013}), .apart = apart};
    open_rig(&pinch->rig, backend);
    pinch->cloth = rig_cloth(&pinch->rig, pinch->rest);
    pinch->limbs = rig_collider(&pinch->rig, make_limbs(apart, 0));
}

/* Short substeps of projection, or long implicit steps. */
static void choose_method(struct rig *rig, bool is_implicit)
{
    if (!is_implicit)
        return;
    set_substeps(rig->world, 4);
    set_number(rig->world, tulle_whole_world(), "solver.method", METHOD_IS_IMPLICIT);
}

static void move_limbs(struct pinch *pinch, double apart, double slide, int frames)
{
    for (; frames > 0; frames--) {
        pinch->apart += (apart - pinch->apart) / frames;
        pinch->slide += (slide - pinch->slide) / frames;
        struct sheet pose = make_limbs(pinch->apart, pinch->slide);
        ASSERT_OK(tulle_sweep(pinch->rig.world, pinch->limbs, pose.positions, 1, &error));
        step_frames(pinch->rig.world, 1);
        pinch->forced += tulle_world_last_step(pinch->rig.world)->forced;
        ASSERT_BELOW(farthest_from(pinch->rig.world, pinch->limbs, pose.positions), ROUNDING);
    }
}

/* The rows are the methods. */
START_TEST(limbs_that_sink_into_each_other_neither_cross_nor_drag_the_cloth_between)
{
    struct pinch pinch;
    open_pinch(&pinch, BACKEND, 0, 0.02);
    choose_method(&pinch.rig, ROW);
    move_limbs(&pinch, -0.05, 0, 4);
    ck_assert_int_gt(crossings_now(&pinch.rig), 0);
    move_limbs(&pinch, -0.05, 0.015, 3);
    ASSERT_NEAR(position_of(pinch.rig.world, pinch.cloth, MIDDLE),
                v3_at(pinch.rest.positions, MIDDLE), 0.002);
    move_limbs(&pinch, 0.04, 0.015, 6);
    ck_assert_uint_eq(pinch.forced, 0);
    ck_assert_int_eq(crossings_now(&pinch.rig), 0);
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

/* A collider's velocity is that of its particles, as they yield. */
START_TEST(limbs_that_stay_in_each_other_come_to_rest)
{
    struct pinch pinch;
    open_pinch(&pinch, _i, 0, 0.02);
    move_limbs(&pinch, -0.05, 0.01, 3);
    step_frames(pinch.rig.world, 12);
    ASSERT_BELOW(top_speed(pinch.rig.world, pinch.limbs), 0.001);
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

START_TEST(cloth_rests_on_the_skin_again_once_the_limbs_have_parted)
{
    struct pinch pinch;
    open_pinch(&pinch, _i, 0, 0.02);
    move_limbs(&pinch, -0.04, 0, 3);
    move_limbs(&pinch, 0.03, 0, 6);
    switch_gravity_on(&pinch.rig);
    step_frames(pinch.rig.world, 6);
    ck_assert_int_eq(crossings_now(&pinch.rig), 0);
    ck_assert_double_eq_tol(position_of(pinch.rig.world, pinch.cloth, MIDDLE).y, -0.015, 0.003);
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

/* The cloth drapes over the lower ball, which has yielded well beyond the overlap. Within the
 * overlap it lies in the middle. The rows are the methods. */
START_TEST(cloth_beside_an_overlap_stays_outside_the_true_skin)
{
    struct pinch pinch;
    open_pinch(&pinch, BACKEND, 0, 0.02);
    choose_method(&pinch.rig, ROW);
    move_limbs(&pinch, -0.03, 0, 2);
    switch_gravity_on(&pinch.rig);
    move_limbs(&pinch, -0.03, 0, 10);
    int resting = 0;
    for (size_t v = 0; v < pinch.rest.vertex_count; v++) {
        v3 at = position_of(pinch.rig.world, pinch.cloth, v);
        double over_lower = v3_distance(at, (v3){0, 0.015 - RADIUS, 0}) - RADIUS;
        double over_upper = v3_distance(at, (v3){0, RADIUS - 0.015, 0.003}) - RADIUS;
        ASSERT_ABOVE(over_lower, fmin(over_upper, 0) - 0.003);
        resting += over_upper > 0.005 && over_lower < 0.008;
    }
    ck_assert_int_gt(resting, 4);
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

START_TEST(limbs_that_start_in_each_other_yield_once_they_have_parted)
{
    struct pinch pinch;
    open_pinch(&pinch, _i, 0.3, -0.03);
    move_limbs(&pinch, 0.02, 0, 2);
    pinch.rest = make_square(11, 0.2, (v3){0.0037, 0, 0.0013});
    set_shape(pinch.rig.world, pinch.cloth, &pinch.rest);
    move_limbs(&pinch, -0.04, 0, 3);
    move_limbs(&pinch, 0.02, 0, 4);
    ck_assert_uint_eq(pinch.forced, 0);
    ck_assert_int_eq(crossings_now(&pinch.rig), 0);
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

START_TEST(a_state_that_is_saved_in_a_pinch_goes_on_bit_for_bit)
{
    struct pinch pinch;
    open_pinch(&pinch, _i, 0.004, 0.02);
    switch_gravity_on(&pinch.rig);
    move_limbs(&pinch, -0.04, 0, 3);
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(pinch.rig.world, &state, &error));
    struct pinch again = pinch;
    move_limbs(&pinch, -0.02, 0.01, 2);
    struct snapshot shot = take_snapshot(pinch.rig.world, pinch.cloth);
    ASSERT_OK(tulle_state_restore(pinch.rig.world, state, &error));
    move_limbs(&again, -0.02, 0.01, 2);
    ck_assert(matches_snapshot(pinch.rig.world, pinch.cloth, &shot));
    tulle_state_destroy(state);
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

START_TEST(yielding_agrees_with_the_reference)
{
    struct pinch pinch;
    open_pinch(&pinch, ON_OPENCL, 0.004, 0.02);
    choose_method(&pinch.rig, _i);
    ASSERT_OK(tulle_world_set_validation(pinch.rig.world, true, &error));
    move_limbs(&pinch, -0.04, 0.01, 4);
    assert_stages_agree(pinch.rig.world,
                        _i ? "yield_search soft_skin_assembly" : "yield_search yield");
    tulle_world_destroy(pinch.rig.world);
}
END_TEST

/* Two upright legs. One stands on the y axis, and the other swings along z, 2 cm into it. */
static struct sheet make_legs(double phase)
{
    struct sheet legs = make_limbs(-0.02, 0);
    for (size_t v = 0; v < legs.vertex_count; v++) {
        v3 at = v3_at(legs.positions, v);
        double stride = v < BALL_VERTICES ? 0.13 * cos(phase) : 0;
        v3_put(legs.positions, v, (v3){at.y + RADIUS - 0.01, -3 * at.x, at.z + stride});
    }
    return legs;
}

static double mean_radius_of(const struct sheet *tube)
{
    double sum = 0;
    for (size_t v = 0; v < tube->vertex_count; v++)
        sum += hypot(tube->positions[3 * v], tube->positions[3 * v + 2]);
    return sum / (double)tube->vertex_count;
}

/* The standing leg wears two tubes that hang from above the other, with default settings. */
START_TEST(the_inner_layer_stays_inside_through_a_stride)
{
    enum { AROUND = 14, ROWS = 9, FRAMES = 24 };
    struct rig rig = {.world = make_world(_i)};
    for (int layer = 0; layer < 2; layer++) {
        struct sheet tube = make_tube(AROUND, ROWS, RADIUS + 0.006 * (layer + 1), 0.4);
        pin_vertices(rig.world, rig_cloth(&rig, tube), (ROWS - 1) * (AROUND + 1), AROUND + 1, 1);
    }
    tulle_object legs = rig_collider(&rig, make_legs(0));
    for (int frame = 1; frame <= FRAMES; frame++) {
        struct sheet pose = make_legs(M_PI * frame / FRAMES);
        ASSERT_OK(tulle_sweep(rig.world, legs, pose.positions, 1, &error));
        step_frames(rig.world, 1);
        ck_assert(tulle_world_last_step(rig.world)->is_implicit);
        for (int layer = 0; layer < 2; layer++)
            follow_object(rig.world, rig.objects[layer], &rig.sheets[layer]);
        ck_assert_int_eq(count_crossings(rig.sheets, 2),
                         count_crossings(rig.sheets, 1) + count_crossings(rig.sheets + 1, 1));
    }
    ASSERT_BELOW(mean_radius_of(&rig.sheets[0]), mean_radius_of(&rig.sheets[1]));
    ck_assert_int_eq(crossings_now(&rig), count_crossings(rig.sheets, 2));
    tulle_world_destroy(rig.world);
}
END_TEST

static struct sheet make_jaw(v3 centre)
{
    struct sheet box = {.vertex_count = 8};
    for (size_t i = 0; i < 8; i++)
        v3_put(box.positions, i,
               v3_add(centre,
                      (v3){i & 1 ? 0.02 : -0.02, i & 2 ? 0.005 : -0.005, i & 4 ? 0.02 : -0.02}));
    for (int axis = 0; axis < 3; axis++) {
        size_t high = 1 << axis, u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
        add_triangle(&box, 0, v, u + v);
        add_triangle(&box, 0, u + v, u);
        add_triangle(&box, high, high + u, high + u + v);
        add_triangle(&box, high, high + u + v, high + v);
    }
    return box;
}

static tulle_object add_jaw(struct rig *rig, v3 centre, bool is_mesh)
{
    if (is_mesh)
        return rig_collider(rig, make_jaw(centre));
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_BOX;
    v3_put(def.point, 0, centre);
    v3_put(def.half_size, 0, (v3){0.02, 0.005, 0.02});
    tulle_object jaw;
    ASSERT_OK(tulle_add_collider(rig->world, &def, &jaw, &error));
    return jaw;
}

/* Bit k of the row says whether jaw k is a mesh. */
START_TEST(rigid_jaws_that_shut_fully_carry_the_cloth)
{
    struct rig rig;
    open_rig(&rig, BACKEND);
    tulle_object cloth = rig_cloth(&rig, make_patch(0));
    for (int k = 0; k < 2; k++) {
        double side = k ? 1 : -1;
        tulle_object jaw = add_jaw(&rig, (v3){0, 0.008 * side, 0}, ROW >> k & 1);
        tulle_key keys[] = {{.time = 0},
                            {.time = 3 * FRAME_SECONDS, .translate = {0, -0.003 * side, 0}},
                            {.time = 5 * FRAME_SECONDS, .translate = {0, -0.003 * side, 0}},
                            {.time = 15 * FRAME_SECONDS, .translate = {0.02, -0.003 * side, 0}}};
        ASSERT_OK(tulle_set_motion(rig.world, jaw, &(tulle_motion){keys, 4, {0}}, &error));
    }
    v3 start = position_of(rig.world, cloth, 12);
    for (int frame = 0; frame < 15; frame++) {
        step_frames(rig.world, 1);
        ck_assert_uint_eq(tulle_world_last_step(rig.world)->forced, 0);
    }
    ASSERT_NEAR(position_of(rig.world, cloth, 12), v3_add(start, (v3){0.02, 0, 0}), 0.001);
    tulle_world_destroy(rig.world);
}
END_TEST

START_TEST(a_block_that_slides_on_the_floor_pushes_cloth_ahead_of_it)
{
    struct rig rig;
    open_rig(&rig, _i);
    switch_gravity_on(&rig);
    tulle_object cloth = rig_cloth(&rig, make_square(3, 0.02, (v3){0.035, 0.001, 0}));
    add_floor(rig.world, 0);
    move_steadily(rig.world, add_jaw(&rig, (v3){0, 0.005, 0}, true), (v3){0.1, 0, 0});
    step_frames(rig.world, 12);
    ASSERT_ABOVE(position_of(rig.world, cloth, 3).x, 0.04);
    tulle_world_destroy(rig.world);
}
END_TEST

Suite *yielding_colliders_suite(void)
{
    Suite *suite = suite_create("yielding_colliders");
    TCase *quick = add_case(suite, "quick", NULL);
    tcase_add_loop_test(quick, interior_points_lie_short_of_a_balls_centre, 0, 3);
    ADD_FOR_ROWS(quick, limbs_that_sink_into_each_other_neither_cross_nor_drag_the_cloth_between,
                 2);
    ADD_ON_BACKENDS(quick, limbs_that_stay_in_each_other_come_to_rest);
    ADD_ON_BACKENDS(quick, cloth_rests_on_the_skin_again_once_the_limbs_have_parted);
    ADD_FOR_ROWS(quick, cloth_beside_an_overlap_stays_outside_the_true_skin, 2);
    ADD_ON_BACKENDS(quick, limbs_that_start_in_each_other_yield_once_they_have_parted);
    ADD_ON_BACKENDS(quick, a_state_that_is_saved_in_a_pinch_goes_on_bit_for_bit);
    tcase_add_loop_test(quick, yielding_agrees_with_the_reference, 0, 2);
    ADD_ON_BACKENDS(quick, the_inner_layer_stays_inside_through_a_stride);
    ADD_FOR_ROWS(quick, rigid_jaws_that_shut_fully_carry_the_cloth, 4);
    ADD_ON_BACKENDS(quick, a_block_that_slides_on_the_floor_pushes_cloth_ahead_of_it);
    return suite;
}
