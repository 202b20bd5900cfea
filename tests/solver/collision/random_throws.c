/* Random cloths and solids are thrown at random colliders, with default settings. The scales are
 * mixed, from cloth of 6 mm to a ground of 20 km, and an exact test finds no crossing. */
#include "base/affine.h"
#include "tests/solver/intersection_support.h"
#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"
#include "world/world.h"

#include <stdlib.h>

enum { BODIES = 3, PARTS = BODIES + 1, FRAMES = 8 };
enum target { GROUND, TERRAIN, SPIKE, POLE, BOX, BALL, TARGETS };

/* It is laid out about the target's top, with y up, and then placed. */
struct throw
{
    uint32_t seed;
    double size; /* m: of the first body */
    struct affine placement;
    tulle_world *world;
    tulle_object objects[PARTS]; /* the target is last */
    struct sheet sheets[PARTS];
    bool is_solid[PARTS];
    bool is_endless; /* the target is a ground whose edge no body reaches */
};

static double draw_scale(uint32_t *seed, double low, double high)
{
    return exp(draw(seed, log(low), log(high)));
}

static bool draw_chance(uint32_t *seed, double chance)
{
    return draw(seed, 0, 1) < chance;
}

/* `tilt` 0 is no turn, and a large one is any. */
static struct affine draw_turn(uint32_t *seed, double tilt)
{
    v3 axis = draw_vector(seed, tilt);
    struct stance stance = {.rotation = {axis.x, axis.y, axis.z, 1}, .scale = {1, 1, 1}};
    tl_quaternion_normalise(stance.rotation);
    return tl_affine_of(&stance);
}

static void transform(const struct affine *map, double *positions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        v3_put(positions, i, affine_point(map, v3_at(positions, i)));
}

/* A unit square whose cells grow from one corner, by up to 20 times. */
static struct sheet draw_square(uint32_t *seed)
{
    int side = (int)draw(seed, 3, 9);
    double growth = draw_chance(seed, 0.3) ? draw(seed, 1, 3) : 1e-6;
    struct sheet sheet =
        make_grid((struct grid){side, side, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}, *seed | 1});
    for (size_t i = 0; i < 3 * sheet.vertex_count; i++)
        if (i % 3 != 1)
            sheet.positions[i] = expm1(growth * sheet.positions[i]) / expm1(growth) - 0.5;
    return sheet;
}

static void add_solid(struct throw *throw, int index, const struct affine *map)
{
    tulle_error error;
    struct brick brick = make_brick(2);
    for (size_t i = 0; i < 3 * brick.vertex_count; i++)
        brick.positions[i] = 0.8 * (brick.positions[i] / BRICK_SIZE - 0.5);
    transform(map, brick.positions, brick.vertex_count);
    throw->objects[index] = add_brick(throw->world, &brick);
    struct object *solid = NULL;
    ASSERT_OK(tl_find_object(throw->world, throw->objects[index], &solid, &error));
    struct sheet *sheet = &throw->sheets[index];
    *sheet = (struct sheet){brick.vertex_count, triangle_count_of(solid), {0}, {0}};
    for (size_t i = 0; i < 3 * sheet->triangle_count; i++)
        sheet->triangles[i] = solid->model.mesh.triangles[i];
}

/* Each body lies in a ball of its own, and a higher one is faster. */
static void add_bodies(struct throw *throw, double speed)
{
    uint32_t *seed = &throw->seed;
    double height = 0;
    for (int i = 0; i < BODIES; i++) {
        double size = throw->size * (i > 0 ? draw_scale(seed, 0.2, 3) : 1), radius = 0.72 * size;
        struct affine map = draw_turn(seed, 1);
        for (int k = 0; k < 3; k++)
            map.axes[k] = v3_scale(map.axes[k], size);
        map.shift = draw_vector(seed, 0.2 * throw->size);
        map.shift.y = height + radius + 0.004;
        height = map.shift.y + radius;
        map = tl_affine_product(&throw->placement, &map);
        throw->is_solid[i] = draw_chance(seed, 0.25);
        if (throw->is_solid[i]) {
            add_solid(throw, i, &map);
        } else {
            throw->sheets[i] = draw_square(seed);
            transform(&map, throw->sheets[i].positions, throw->sheets[i].vertex_count);
            throw->objects[i] = add_sheet(throw->world, &throw->sheets[i], "cloth");
        }
        v3 velocity = v3_add(draw_vector(seed, 0.05 * speed), (v3){0, -speed * (1 + 0.5 * i), 0});
        set_velocity(throw->world, throw->objects[i],
                     affine_direction(&throw->placement, velocity));
    }
}

/* A cone that points up, or a long prism that lies along x, of slivers in either case. */
static struct sheet draw_tube(uint32_t *seed, double size, bool is_cone)
{
    double radius = size * draw_scale(seed, 0.02, 1), length = size * draw_scale(seed, 3, 300);
    struct sheet sheet = make_tube((int)draw(seed, 3, 12), 2, radius, length);
    for (size_t i = 0; i < sheet.vertex_count; i++) {
        v3 at = v3_at(sheet.positions, i);
        v3 on_cone = at.y > 0 ? (v3){0, 0, 0} : (v3){at.x, -3 * size, at.z};
        v3_put(sheet.positions, i, is_cone ? on_cone : (v3){at.y, at.x - radius, at.z});
    }
    return sheet;
}

static struct sheet draw_target(uint32_t *seed, enum target target, double size)
{
    if (target == SPIKE || target == POLE)
        return draw_tube(seed, size, target == SPIKE);
    if (target == BALL) {
        double radius = size * draw_scale(seed, 0.03, 1);
        struct sheet core = make_tube(8, 2, 0.55 * radius, 1.1 * radius);
        struct affine lowered = AFFINE_IDENTITY;
        lowered.shift.y = -radius;
        transform(&lowered, core.positions, core.vertex_count);
        return core;
    }
    if (target == GROUND) {
        double side = draw_scale(seed, 10 * size, 2e4), along = draw(seed, -0.3, 0.3) * side;
        /* Half of the throws land on the edge between its two triangles. */
        return make_square(2, side, (v3){along, 0, draw_chance(seed, 0.5) ? -along : 0});
    }
    double side = size * draw_scale(seed, 0.3, 10);
    struct sheet sheet = make_square(target == BOX ? 2 : 12, side, (v3){0});
    for (size_t i = 0; target == TERRAIN && i < sheet.vertex_count; i++)
        sheet.positions[3 * i + 1] = -draw(seed, 0, 0.1 * fmin(side, 3 * size));
    return sheet;
}

/* A box is judged by its top, and a ball by a prism inside it. Neither is tilted. */
static tulle_object add_shape(struct throw *throw, enum target target)
{
    tulle_error error;
    const double *first = throw->sheets[BODIES].positions;
    double half = -first[0], radius = -first[1] / 1.55;
    tulle_object_def def = tulle_default_object_def();
    def.shape = target == BOX ? TULLE_SHAPE_BOX : TULLE_SHAPE_SPHERE;
    def.radius = radius;
    v3_put(def.half_size, 0, (v3){half, 0.1 * half, half});
    v3 down = {0, target == BOX ? -0.1 * half : -radius, 0};
    v3_put(def.point, 0, v3_add(throw->placement.shift, down));
    tulle_object shape;
    ASSERT_OK(tulle_add_collider(throw->world, &def, &shape, &error));
    return shape;
}

/* It moves steadily, and turns about its top. */
static void set_going(struct throw *throw, double speed, double degrees)
{
    tulle_error error;
    tulle_key keys[2] = {{0, {0}, {0}}, {1, {0}, {0}}};
    tulle_motion motion = {keys, 2, {0}};
    v3_put(keys[1].translate, 0, draw_vector(&throw->seed, speed));
    v3_put(keys[1].rotate, 0, draw_vector(&throw->seed, degrees));
    v3_put(motion.pivot, 0, throw->placement.shift);
    ASSERT_OK(tulle_set_motion(throw->world, throw->objects[BODIES], &motion, &error));
}

static void set_up(struct throw *throw, int backend, uint32_t number)
{
    throw->seed = number * 2654435761U + 1;
    uint32_t *seed = &throw->seed;
    enum target target = number % TARGETS;
    throw->world = make_world(backend);
    throw->size = draw_scale(seed, 0.03, 1);
    throw->placement = draw_turn(seed, target < BOX && draw_chance(seed, 0.7) ? 0.3 : 0);
    throw->placement.shift = draw_vector(seed, draw_scale(seed, 0.1, 1e5));
    double speed = fmax(20 * throw->size, draw_scale(seed, 1, 15));
    add_bodies(throw, speed);

    struct sheet *sheet = &throw->sheets[BODIES];
    *sheet = draw_target(seed, target, throw->size);
    throw->is_endless = target == GROUND && sheet->positions[3] - sheet->positions[0] > 50;
    if (target >= BOX)
        throw->objects[BODIES] = add_shape(throw, target);
    transform(&throw->placement, sheet->positions, sheet->vertex_count);
    if (target >= BOX)
        return;
    throw->objects[BODIES] = add_sheet_collider(throw->world, sheet, "target");
    if (draw_chance(seed, 0.5))
        set_going(throw, 0.3 * speed, target == GROUND ? 3 : 200);
}

/* A solid's faces may cross each other. */
static int crossings_of(struct throw *throw)
{
    int own = 0;
    for (int i = 0; i < PARTS; i++) {
        if (count_vertices(throw->world, throw->objects[i]) > 0)
            follow_object(throw->world, throw->objects[i], &throw->sheets[i]);
    }
    for (int i = 0; i < BODIES; i++)
        own += throw->is_solid[i] ? count_crossings(&throw->sheets[i], 1) : 0;
    return count_crossings(throw->sheets, PARTS) - own;
}

/* A body that went right through a ground within one frame would show no crossing. The slack is for
 * the rounding of a large ground's corners. */
static void check_above_ground(const struct throw *throw)
{
    const double *corners = throw->sheets[BODIES].positions;
    v3 origin = v3_at(corners, 0);
    v3 up = v3_unit(v3_cross(v3_sub(v3_at(corners, 2), origin), v3_sub(v3_at(corners, 1), origin)));
    for (const struct sheet *body = throw->sheets; body < throw->sheets + BODIES; body++)
        for (size_t i = 0; i < 3 * body->triangle_count; i++)
            ASSERT_ABOVE(v3_dot(up, v3_sub(v3_at(body->positions, body->triangles[i]), origin)),
                         -0.002);
}

static void check_throw(int backend, uint32_t number)
{
    struct throw throw = {0};
    set_up(&throw, backend, number);
    ck_assert_int_eq(crossings_of(&throw), 0);
    uint32_t forced = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        step_frames(throw.world, 1);
        forced += tulle_world_last_step(throw.world)->forced;
        int crossings = crossings_of(&throw);
        ck_assert_msg(crossings == 0, "throw %u: %d crossings in frame %d, %u unresolved substeps",
                      number, crossings, frame, forced);
        if (throw.is_endless)
            check_above_ground(&throw);
    }
    tulle_world_destroy(throw.world);
}

START_TEST(no_throw_ends_in_a_crossing)
{
    check_throw(ON_OPENCL, (uint32_t)_i);
}
END_TEST

START_TEST(no_throw_ends_in_a_crossing_on_the_reference)
{
    check_throw(ON_REFERENCE, (uint32_t)_i);
}
END_TEST

/* TULLE_THROWS=FIRST-END runs other throws. */
Suite *random_throws_suite(void)
{
    char *range = getenv("TULLE_THROWS");
    int first = range ? (int)strtol(range, &range, 10) : 0;
    int end = range ? (int)labs(strtol(range, NULL, 10)) : 2 * TARGETS;
    Suite *suite = suite_create("random_throws");
    tcase_add_loop_test(add_case(suite, "opencl", "slow"), no_throw_ends_in_a_crossing, first, end);
    tcase_add_loop_test(add_case(suite, "reference", "slow"),
                        no_throw_ends_in_a_crossing_on_the_reference, first, (first + end) / 2);
    return suite;
}
