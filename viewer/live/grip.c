/* Dragging a body. A pinned vertex is moved with its pin. Any other is drawn by springs of a
 * bounded force, so that the hand can neither tear cloth off its pins nor drag it through a
 * collider. */
#include "base/pool.h"
#include "viewer/live/simulation.h"

/* As shares of the body's size: the patch that is held, and the lag at which the pull is full. */
static const double cloth_patch = 0.04, solid_patch = 0.15, lag_share = 0.08;
static const double full_pull = 40;     /* N for each kg of the body */
static const double lag_seconds = 0.04; /* the springs' damping over their stiffness */

struct heft {
    double mass, size;
};

static tulle_status weigh(const tulle_scene *scene, size_t object, struct heft *heft,
                          tulle_error *error)
{
    tulle_object_def rest = tulle_default_object_def();
    TRY(tulle_get_shape(tulle_scene_world(scene), handle_of(scene, object), &rest, error));
    double area = 0, volume = 0, length = 0;
    for (size_t i = 0; i < rest.triangle_count; i++) {
        const uint32_t *corners = rest.triangles + 3 * i;
        v3 a = v3_at(rest.positions, corners[0]),
           side = v3_sub(v3_at(rest.positions, corners[1]), a);
        v3 normal = v3_cross(side, v3_sub(v3_at(rest.positions, corners[2]), a));
        area += v3_length(normal) / 2;
        volume += v3_dot(a, normal) / 6;
        length = fmax(length, v3_distance(a, v3_at(rest.positions, rest.triangles[0])));
    }
    double extent = owner_of(scene, object) == TULLE_ON_SOFTBODY ? fabs(volume) : area;
    *heft = (struct heft){extent * number_of(scene, object, "material.density") +
                              length * number_of(scene, object, "material.line_density"),
                          fmax(length, 1e-6)};
    return TULLE_OK;
}

/* A pin's motion comes before the body's own transform, which turns it. */
static tulle_status key_for(tulle_world *world, tulle_object body, v3 way, tulle_key *key,
                            tulle_error *error)
{
    double rows[12];
    TRY(tulle_get_transform(world, body, rows, error));
    for (int axis = 0; axis < 3; axis++)
        key->translate[axis] = v3_dot(way, (v3){rows[axis], rows[4 + axis], rows[8 + axis]});
    return TULLE_OK;
}

static tulle_status pull(const tulle_scene *scene, const struct grip *grip, v3 target,
                         tulle_constraint *springs, struct pool *pool, tulle_error *error)
{
    tulle_world *world = tulle_scene_world(scene);
    tulle_object body = handle_of(scene, grip->object);
    struct heft heft;
    size_t count = 0;
    TRY(weigh(scene, grip->object, &heft, error));
    TRY(tulle_count(world, body, &count, NULL, error));
    double *places = TAKE(pool, double, 3 * count), lag = lag_share * heft.size;
    uint32_t *held = TAKE(pool, uint32_t, count);
    if (!places || !held)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_positions(world, body, 0, count, places, error));
    v3 here = v3_at(places, grip->vertex), way = v3_sub(target, here);
    way = v3_scale(v3_unit(way), fmin(v3_length(way), lag));
    tulle_key keys[2] = {{.time = tulle_world_time(world)},
                         {.time = tulle_world_time(world) + 1 / tulle_scene_fps(scene)}};
    TRY(key_for(world, body, v3_scale(way, grip->was_pinned ? 0.5 : 1), &keys[1], error));
    if (grip->was_pinned)
        return tulle_pin(world, body, &grip->vertex, 1,
                         &(tulle_motion){.keys = keys, .key_count = 2}, error);
    tulle_part patch = {body, held, 0};
    double reach = heft.size *
                   (owner_of(scene, grip->object) == TULLE_ON_SOFTBODY ? solid_patch : cloth_patch);
    for (uint32_t i = 0; i < count; i++)
        if (v3_distance(v3_at(places, i), here) <= reach)
            held[patch.vertex_count++] = i;
    double stiffness = full_pull * heft.mass / (lag * (double)patch.vertex_count);
    return tulle_pin_softly(world, &patch, &(tulle_motion){.keys = &keys[1], .key_count = 1},
                            stiffness, lag_seconds * stiffness, springs, error);
}

static tulle_status slacken(struct simulation *simulation, tulle_error *error)
{
    for (int i = 0; i < scene_count(simulation); i++) {
        tulle_constraint springs = simulation->grip.springs[i];
        simulation->grip.springs[i] = (tulle_constraint){0};
        if (springs.id)
            TRY(tulle_remove_constraint(tulle_scene_world(simulation->scenes[i]), springs, error));
    }
    return TULLE_OK;
}

tulle_status simulation_pull(struct simulation *simulation, v3 target, tulle_error *error)
{
    struct grip *grip = &simulation->grip;
    struct pool pool = {0};
    tulle_status status = slacken(simulation, error);
    for (int i = 0; grip->holds && status == TULLE_OK && i < scene_count(simulation); i++)
        status = pull(simulation->scenes[i], grip, target, &grip->springs[i], &pool, error);
    tl_pool_free(&pool);
    return status;
}

tulle_status simulation_grip(struct simulation *simulation, size_t object, uint32_t vertex,
                             tulle_error *error)
{
    const tulle_scene *scene = simulation->scenes[0];
    struct grip grip = {.holds = true, .object = object, .vertex = vertex};
    TRY(simulation_let_go(simulation, error));
    TRY(tulle_get_pinned(tulle_scene_world(scene), handle_of(scene, object), vertex, 1,
                         &grip.was_pinned, error));
    simulation->grip = grip;
    return TULLE_OK;
}

tulle_status simulation_let_go(struct simulation *simulation, tulle_error *error)
{
    simulation->grip.holds = false;
    return slacken(simulation, error);
}
