/* An island sleeps only where nothing drives it and its motion has ended. A bound on speed cannot
 * show that, since a slow creep passes any bound. So its particles are sampled a window apart, and:
 *
 * - none may leave its last sample by more than a small share of an edge;
 * - each body's displacement in a window must not carry on in the next, as a creep's does;
 * - nor must the change of that displacement, as it does where a slow swing turns.
 *
 * Motion that halves in each window has less than one more window's way to go. Rounding noise does
 * not carry on either. */
#include "solver/islands/sleep.h"

#include "solver/core.h"
#include "solver/islands/inputs.h"
#include "solver/sensors/sensors.h"

#include <stdlib.h>
#include <string.h>

#define WINDOW 0.125     /* s */
#define STILL_EDGES 1e-4 /* the furthest that a particle may stray in a window */
#define DECAY 0.5        /* the most of a displacement that may carry on */
#define NO_MOTION 1e-9   /* m in a window, as a root mean square: 30 µm an hour */
/* m/s: a faster island is not even looked at. The frame's counters give its speed for nothing. */
#define WATCHED_SPEED 0.002

void tl_wake(struct rest *rest)
{
    free(rest->samples);
    *rest = (struct rest){0};
}

static bool may_sleep(const struct solver *solver, const struct model *model, double seconds)
{
    return world_number(model, ATTRIBUTE_SLEEP) != 0 && !solver->validator &&
           !tl_is_driven(model, seconds) && tl_count_sensors(model) == 0 && model->tools.count == 0;
}

void tl_wake_if_disturbed(struct rest *rest, const struct solver *solver, const struct model *model,
                          double seconds)
{
    if (!rest->is_asleep && rest->sample_count == 0)
        return;
    uint64_t stamp = tl_input_stamp(model);
    if (may_sleep(solver, model, seconds) &&
        (stamp == rest->input_stamp || tl_input_hash(model) == rest->input_hash))
        rest->input_stamp = stamp;
    else
        tl_wake(rest);
}

tulle_status tl_fetch_motion(struct solver *solver, tulle_error *error)
{
    static const enum array_id arrays[] = {ARRAY_position, ARRAY_compensation, ARRAY_velocity};
    return tl_host_copies_fetch_some(solver, arrays, COUNT_OF(arrays), error);
}

/* An island that is being untangled, or that the solver could not resolve, is left awake. */
static bool is_watched(const struct solver *solver, const struct model *model, double seconds)
{
    const struct controller *controller = &solver->controller;
    return controller->spread + v3_length(controller->drift) <= WATCHED_SPEED &&
           controller->known_clear && !controller->has_pinches && solver->stats.forced == 0 &&
           !solver->stats.missed_tolerance && may_sleep(solver, model, seconds);
}

tulle_status tl_prepare_to_watch(struct rest *rest, struct solver *solver,
                                 const struct model *model, double seconds, tulle_error *error)
{
    if (!is_watched(solver, model, seconds))
        return TULLE_OK;
    int particles = solver->extents[DOMAIN_BODY_PARTICLES];
    if (!rest->samples || rest->particles != particles) {
        tl_wake(rest);
        rest->samples = calloc((size_t)REST_SAMPLES * particles + 1, sizeof *rest->samples);
        rest->particles = particles;
    }
    return rest->samples ? tl_fetch_motion(solver, error) : OUT_OF_MEMORY(error);
}

static v3 place_of(const struct solver *solver, int particle)
{
    return v3_add(host_vector(solver, ARRAY_position, particle),
                  host_vector(solver, ARRAY_compensation, particle));
}

static v3 *sample_of(const struct rest *rest, int index)
{
    return rest->samples + (size_t)index * rest->particles;
}

static bool has_strayed(const struct rest *rest, const struct solver *solver,
                        const struct object_range *body)
{
    const v3 *last = sample_of(rest, rest->sample_count - 1);
    double limit = STILL_EDGES * body->topology->surface.mean_edge;
    int first = body->first[DOMAIN_PARTICLES];
    for (int p = first; p < first + body->topology->surface.vertex_count; p++)
        if (v3_distance(place_of(solver, p), last[p]) > limit)
            return true;
    return false;
}

/* Sums over a body, of a displacement and the one that follows it. */
struct sequel {
    double first_squared, product, second_squared;
};

static void add_sequel(struct sequel *sums, v3 first, v3 second)
{
    sums->first_squared += v3_dot(first, first);
    sums->product += v3_dot(first, second);
    sums->second_squared += v3_dot(second, second);
}

static bool carries_on(struct sequel sums, int particles)
{
    return sums.second_squared > NO_MOTION * NO_MOTION * particles &&
           sums.product > DECAY * sums.first_squared;
}

static bool is_moving(const struct rest *rest, const struct solver *solver,
                      const struct object_range *body)
{
    struct sequel speed = {0}, acceleration = {0};
    int first = body->first[DOMAIN_PARTICLES], count = body->topology->surface.vertex_count;
    for (int p = first; p < first + count; p++) {
        const v3 moves[3] = {v3_sub(sample_of(rest, 1)[p], sample_of(rest, 0)[p]),
                             v3_sub(sample_of(rest, 2)[p], sample_of(rest, 1)[p]),
                             v3_sub(place_of(solver, p), sample_of(rest, 2)[p])};
        add_sequel(&speed, moves[1], moves[2]);
        add_sequel(&acceleration, v3_sub(moves[1], moves[0]), v3_sub(moves[2], moves[1]));
    }
    return carries_on(speed, count) || carries_on(acceleration, count);
}

typedef bool body_test(const struct rest *, const struct solver *, const struct object_range *);

static bool any_body(body_test *test, const struct rest *rest, const struct solver *solver)
{
    for (int i = 0; i < solver->layout.count; i++)
        if (solver->layout.ranges[i].is_body && test(rest, solver, &solver->layout.ranges[i]))
            return true;
    return false;
}

static void take_sample(struct rest *rest, const struct solver *solver)
{
    if (rest->sample_count == REST_SAMPLES)
        memmove(rest->samples, sample_of(rest, 1),
                (size_t)--rest->sample_count * rest->particles * sizeof *rest->samples);
    v3 *sample = sample_of(rest, rest->sample_count++);
    for (int p = 0; p < rest->particles; p++)
        sample[p] = place_of(solver, p);
    rest->elapsed = 0;
}

static void fall_asleep(struct rest *rest, struct solver *solver)
{
    scalar4 *velocity = solver->host_copies[ARRAY_velocity].items;
    for (int p = 0; p < rest->particles; p++)
        velocity[p] = SCALAR4(0, 0, 0, velocity[p].w);
    tl_host_copy_edited(solver, ARRAY_velocity, 0, rest->particles);
    free(rest->samples);
    *rest = (struct rest){
        .is_asleep = true, .input_hash = rest->input_hash, .input_stamp = rest->input_stamp};
}

void tl_watch(struct rest *rest, struct solver *solver, const struct model *model, double seconds)
{
    if (!is_watched(solver, model, seconds)) {
        tl_wake(rest);
        return;
    }
    if (rest->sample_count == 0) {
        rest->input_hash = tl_input_hash(model);
        rest->input_stamp = tl_input_stamp(model);
    }
    rest->elapsed += seconds;
    if (rest->sample_count > 0 && any_body(has_strayed, rest, solver))
        rest->sample_count = 0;
    if (rest->sample_count > 0 && rest->elapsed < WINDOW * (1 - 1e-9))
        return;
    if (rest->sample_count == REST_SAMPLES && !any_body(is_moving, rest, solver))
        fall_asleep(rest, solver);
    else
        take_sample(rest, solver);
}

tulle_status tl_rest_copy(const struct rest *from, struct rest *to, tulle_error *error)
{
    size_t count = (size_t)REST_SAMPLES * from->particles;
    *to = *from;
    to->samples = from->samples ? calloc(count + 1, sizeof *to->samples) : NULL;
    if (from->samples && !to->samples)
        return OUT_OF_MEMORY(error);
    if (to->samples)
        memcpy(to->samples, from->samples, count * sizeof *to->samples);
    return TULLE_OK;
}
