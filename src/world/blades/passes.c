/* Divides a blade's motion through a body into passes. A pass is made once the edge has gone far
 * enough through the tissue to have a direction, and often enough to follow a curve. */
#include "world/cutting/cutting.h"
#include "world/shared.h"

#include <string.h>

/* All in cells. A pass is due when the edge has advanced this far, or has slid twice as far. */
#define PASS_TRAVEL 0.25
/* It takes this share of that when the blade stops. */
#define LAST_PASS_SHARE 0.125
/* Tissue that resists must have slipped this far past the edge. */
#define LEAST_SLIP 0.125
/* A pass is at most this long, and strays at most so far from the blade's true path. */
#define LONGEST_PASS 64.0
#define MOST_DEVIATION 0.05
/* The bounds of a sweep's `ahead`, which between them is the length of the stroke so far. It is
 * shortened where keys show the stroke's end. */
#define LEAST_EXTENSION 0.35
#define MOST_EXTENSION 2.0
/* The share of the time between two keys over which a velocity is measured. */
#define KEY_PROBE 1e-3
/* rad, in one pass */
#define MOST_TURN 0.15
enum { MOST_PASSES_A_KEY = 4096 };

/* The body's vertices at the last pass, at the step's start and at its end. */
enum { AT_PASS, AT_START, AT_END, TIMES };

enum pass_kind {
    PASS_IF_DUE,
    PASS_LAST,
    PASS_STAMP /* a disc's rim opens out from a diameter */
};

struct progress {
    tulle_world *world;
    struct blade_step *step;
    const struct encounter *encounter;
    double *positions[TIMES];
    size_t count;
    tulle_error *error;
};

/* A copy of a list of vectors, with those of the vertices that cuts have added since. */
static double *extended(const struct model_object *body, const double *vectors, size_t count,
                        struct pool *pool)
{
    double *all = TAKE(pool, double, 3 * (size_t)body->mesh.vertex_count);
    if (!all || !vectors)
        return all;
    memcpy(all, vectors, count * sizeof(v3));
    for (size_t v = count; v < (size_t)body->mesh.vertex_count; v++) {
        struct vertex_parents parents = body->vertex_parents[v - (size_t)body->original_count];
        v3_put(
            all, v,
            v3_between(v3_at(all, parents.ends[0]), v3_at(all, parents.ends[1]), parents.weight));
    }
    return all;
}

static void forget_marks(struct stroke *stroke)
{
    REPLACE_SHARED(stroke->marks, NULL);
    stroke->mark_count = 0;
}

static tulle_status adopt(struct progress *progress, const struct ribbons *ribbons,
                          const struct sweep_result *result)
{
    struct stroke *stroke = progress->encounter->stroke;
    struct object *body = progress->encounter->body;
    if (result->cut.changed) {
        TRY(tl_body_apply_cut(progress->world, body, &result->cut, progress->error));
        for (int time = 0; time < TIMES; time++)
            progress->positions[time] = extended(&body->model, progress->positions[time],
                                                 progress->count, &progress->step->pool);
        progress->count = vertex_count_of(body);
    }
    REPLACE_SHARED(stroke->marks,
                   tl_shared_copy(result->marks, progress->count, sizeof *result->marks));
    REPLACE_SHARED(
        stroke->normals,
        tl_shared_copy(ribbons->normals, progress->encounter->blade->point_count, sizeof(v3)));
    stroke->mark_count = stroke->marks ? progress->count : 0;
    stroke->heading = ribbons->heading;
    stroke->course = ribbons->course;
    if (result->has_reached || stroke->travelled > 0)
        stroke->travelled += ribbons->most_across;
    return stroke->marks && stroke->normals && !progress->step->pool.failed
               ? TULLE_OK
               : OUT_OF_MEMORY(progress->error);
}

/* The edge's motion just before and just after a key. */
struct bend {
    double before, after, both; /* sums over its points: of the velocities' squares, and products */
    double speed;               /* m/s: of its fastest point, before */
};

static struct bend bend_at(const struct blade *blade, const struct blade_step *step, size_t key)
{
    const tulle_key *own = blade->motion.keys + key;
    double back = key > 0 ? own->time - own[-1].time : 0,
           on = key + 1 < blade->motion.key_count ? own[1].time - own->time : 0;
    const double times[] = {own->time - back * KEY_PROBE, own->time, own->time + on * KEY_PROBE};
    struct affine poses[3];
    for (int k = 0; k < 3; k++)
        poses[k] = tl_blade_pose(blade, step, (times[k] - step->began) / step->seconds);
    struct bend bend = {0};
    for (size_t i = 0; i < blade->point_count; i++) {
        v3 at = affine_point(poses + 1, blade->edge[i]),
           before = v3_sub(at, affine_point(poses, blade->edge[i])),
           after = v3_sub(affine_point(poses + 2, blade->edge[i]), at);
        bend.before += v3_dot(before, before);
        bend.after += v3_dot(after, after);
        bend.both += v3_dot(before, after);
        bend.speed = back > 0 ? fmax(bend.speed, v3_length(before) / (back * KEY_PROBE)) : 0;
    }
    return bend;
}

/* m: how far the keys take the edge on before it stops or turns sharply. It is `most` if that is
 * further or unknown. */
static double path_left(const struct progress *progress, double share, double most)
{
    const struct blade *blade = progress->encounter->blade;
    const struct blade_step *step = progress->step;
    double time = step->began + share * step->seconds, length = 0;
    for (size_t i = 1; i < blade->motion.key_count && length < most; i++) {
        double due = blade->motion.keys[i].time;
        if (due < time - 1e-6 * step->seconds)
            continue;
        struct bend bend = bend_at(blade, step, i);
        length += bend.speed * fmax(due - time, 0);
        time = due;
        if (bend.both <= SHARP_TURN * sqrt(bend.before * bend.after))
            return bend.speed > 0 ? fmin(length, most) : most;
    }
    return most;
}

/* Whether the blade was at the body in the last pass, and does not go back. */
static bool goes_on(const struct stroke *stroke, const struct ribbons *ribbons)
{
    return stroke->normals && v3_dot(ribbons->heading, stroke->heading) >= -0.9;
}

static tulle_status sweep(struct progress *progress, struct sweep sweep, double share,
                          enum pass_kind kind)
{
    bool is_stamp = kind == PASS_STAMP;
    const struct blade *blade = progress->encounter->blade;
    struct stroke *stroke = progress->encounter->stroke;
    struct box shape = v3_bounds(blade->edge, (int)blade->point_count);
    double cell = stroke->cell;
    bool follows = goes_on(stroke, sweep.ribbons);
    if (sweep.ribbons->turns)
        forget_marks(stroke);
    stroke->travelled = follows ? stroke->travelled : 0;
    sweep.marks = stroke->marks;
    sweep.mark_count = stroke->mark_count;
    sweep.overlap = follows ? PASS_TRAVEL * cell / 2 : 0;
    if (!is_stamp) {
        double least = LEAST_EXTENSION * cell, most = MOST_EXTENSION * cell;
        sweep.ahead = fmin(fmax(stroke->travelled, least), most);
        sweep.ahead = fmin(sweep.ahead, least + path_left(progress, share, most));
        sweep.behind = follows && !sweep.ribbons->turns ? most : least;
    }
    /* So a stroke that stops at an older wound, such as its own start, leaves no thin bridge. */
    sweep.lead = kind == PASS_LAST && stroke->travelled > 0 ? LEAST_EXTENSION * cell : 0;
    sweep.ahead -= sweep.lead;
    sweep.least_depth = fmin(cell / 4, v3_distance(shape.low, shape.high) / 6);
    struct sweep_result result = {0};
    tulle_status status = tl_solver_sweep(&sweep, &result, progress->error);
    if (status == TULLE_OK)
        status = adopt(progress, sweep.ribbons, &result);
    tl_pool_free(&result.cut.pool);
    /* A disc opens out to all sides, and may go on to any. */
    if (is_stamp)
        stroke->heading = stroke->course = (v3){0, 0, 0};
    return status;
}

static void find_positions(const struct progress *progress, double share, double *positions)
{
    const double *start = progress->positions[AT_START], *end = progress->positions[AT_END];
    for (size_t i = 0; i < 3 * progress->count; i++)
        positions[i] = share < 1 ? start[i] + share * (end[i] - start[i]) : end[i];
}

/* The next pass sweeps from here. */
static void start_pass(struct progress *progress, double share)
{
    struct stroke *stroke = progress->encounter->stroke;
    stroke->pose = tl_blade_pose(progress->encounter->blade, progress->step, share);
    stroke->slip = 0;
    find_positions(progress, share, progress->positions[AT_PASS]);
}

static void flatten_on_diameter(v3 *rim, size_t count, v3 centre)
{
    v3 axis = v3_unit(v3_sub(rim[0], centre));
    for (size_t i = 0; i < count; i++)
        rim[i] = v3_add(centre, v3_scale(axis, v3_dot(v3_sub(rim[i], centre), axis)));
}

/* A blade may stop just after a pass. It then sweeps the end of that again, so that its last pass
 * has a direction. `ribbons` is left empty if that is not the stroke's. */
static tulle_status repeat_end(const struct progress *progress, const struct sweep *sweep,
                               struct blade_travel travel, struct pool *pool,
                               struct ribbons *ribbons)
{
    const struct stroke *stroke = progress->encounter->stroke;
    v3 *from = TAKE(pool, v3, travel.count);
    if (!from)
        return OUT_OF_MEMORY(progress->error);
    for (size_t i = 0; i < travel.count; i++)
        from[i] = v3_sub(travel.from[i], v3_scale(stroke->course, PASS_TRAVEL * stroke->cell / 2));
    travel.from = from;
    TRY(tl_find_ribbons(sweep->tissue, sweep->patch, &travel, stroke->normals, stroke->heading,
                        pool, ribbons, progress->error));
    ribbons->count = ribbons->turns ? 0 : ribbons->count;
    return TULLE_OK;
}

/* The tissue is as at the last pass, and then at `now`. */
static tulle_status find_tissue(const struct progress *progress, const double *now,
                                const struct blade_travel *travel, struct pool *pool,
                                struct tissue *tissue, struct patch *patch)
{
    double cell = progress->encounter->stroke->cell;
    struct placement at;
    TRY(tl_world_find(progress->world, progress->encounter->body, &at, progress->error));
    *tissue =
        (struct tissue){at.solver, at.model, at.object, progress->positions[AT_PASS], now, cell};
    return tl_find_patch(tissue, box_widened(tl_travel_box(travel), cell / 2), pool, patch,
                         progress->error);
}

/* A stroke that ends at a corner gets the last pass of one that stops. Otherwise the next stroke's
 * wound may be snapped to its very end, and leave a bridge round that. */
static tulle_status finish_stroke(struct progress *progress, struct pool *pool)
{
    const struct blade *blade = progress->encounter->blade;
    const struct affine *pose = &progress->encounter->stroke->pose;
    const v3 *edge = tl_place_points(blade, blade->edge, pose, pool);
    struct blade_travel travel = {blade->point_count, edge, edge,
                                  tl_place_points(blade, blade->back, pose, pool)};
    if (pool->failed)
        return OUT_OF_MEMORY(progress->error);
    struct tissue tissue;
    struct patch patch;
    struct ribbons ribbons = {0};
    struct sweep own = {.tissue = &tissue, .patch = &patch, .ribbons = &ribbons};
    TRY(find_tissue(progress, progress->positions[AT_PASS], &travel, pool, &tissue, &patch));
    if (patch.element_count > 0)
        TRY(repeat_end(progress, &own, travel, pool, &ribbons));
    return ribbons.count > 0 ? sweep(progress, own, 0, PASS_LAST) : TULLE_OK;
}

/* If `is_corner` is not NULL, a pass that would start a stroke at a corner sets it instead. */
static tulle_status try_pass(struct progress *progress, double share, enum pass_kind kind,
                             struct pool *pool, bool *is_corner)
{
    const struct blade *blade = progress->encounter->blade;
    struct stroke *stroke = progress->encounter->stroke;
    struct affine pose = tl_blade_pose(blade, progress->step, share);
    v3 *from = tl_place_points(blade, blade->edge, &stroke->pose, pool);
    struct blade_travel travel = {blade->point_count, from,
                                  tl_place_points(blade, blade->edge, &pose, pool),
                                  tl_place_points(blade, blade->back, &pose, pool)};
    double *now = TAKE(pool, double, 3 * progress->count);
    if (pool->failed)
        return OUT_OF_MEMORY(progress->error);
    if (kind == PASS_STAMP)
        flatten_on_diameter(from, travel.count, affine_point(&pose, blade->back[0]));
    find_positions(progress, share, now);
    struct tissue tissue;
    struct patch patch;
    struct ribbons ribbons = {0};
    struct sweep own = {.tissue = &tissue, .patch = &patch, .ribbons = &ribbons};
    TRY(find_tissue(progress, now, &travel, pool, &tissue, &patch));
    if (patch.element_count > 0) {
        TRY(tl_find_ribbons(&tissue, &patch, &travel, stroke->normals, stroke->heading, pool,
                            &ribbons, progress->error));
        double due = PASS_TRAVEL * stroke->cell * (kind == PASS_IF_DUE ? 1 : LAST_PASS_SHARE);
        bool is_held = progress->encounter->is_resisted && stroke->slip < LEAST_SLIP * stroke->cell;
        bool is_short = ribbons.most_across < due && ribbons.most_travel < 2 * due;
        if (is_short && !is_held && kind == PASS_LAST && stroke->travelled > 0) {
            TRY(repeat_end(progress, &own, travel, pool, &ribbons));
            is_short = ribbons.count == 0;
        }
        if (kind != PASS_STAMP && (is_held || is_short))
            return TULLE_OK;
    }
    if (is_corner && ribbons.count > 0 && ribbons.turns && stroke->travelled > 0 &&
        goes_on(stroke, &ribbons)) {
        *is_corner = true;
        return TULLE_OK;
    }
    if (ribbons.count > 0) {
        TRY(sweep(progress, own, share, kind));
    } else {
        forget_marks(stroke);
        REPLACE_SHARED(stroke->normals, NULL);
    }
    start_pass(progress, share);
    return TULLE_OK;
}

static tulle_status pass(struct progress *progress, double share, enum pass_kind kind)
{
    struct pool pool = {0};
    bool is_corner = false;
    tulle_status status = try_pass(progress, share, kind, &pool, &is_corner);
    if (status == TULLE_OK && is_corner)
        status = finish_stroke(progress, &pool);
    if (status == TULLE_OK && is_corner)
        status = try_pass(progress, share, kind, &pool, NULL);
    tl_pool_free(&pool);
    return status;
}

/* rad: a bound on the blade's turn over a part of the step that has no key inside it. */
static double turn_between(const struct blade *blade, const struct blade_step *step, double from,
                           double to)
{
    double sum = 0;
    if (blade->motion.key_count == 0) {
        for (int k = 0; k < 4; k++)
            sum += blade->pose.rotation[k] * blade->target.rotation[k];
        return 2 * acos(fmin(fabs(sum), 1));
    }
    tulle_key first = tl_key_at(&blade->motion, step->began + from * step->seconds),
              last = tl_key_at(&blade->motion, step->began + to * step->seconds);
    for (int k = 0; k < 3; k++)
        sum += fabs(last.rotate[k] - first.rotate[k]);
    return sum * M_PI / 180;
}

static tulle_status pass_along(struct progress *progress, double from, double to, bool stops)
{
    const struct blade *blade = progress->encounter->blade;
    struct affine first = tl_blade_pose(blade, progress->step, from),
                  last = tl_blade_pose(blade, progress->step, to);
    v3 pivot = blade->motion.key_count > 0 ? v3_at(blade->motion.pivot, 0) : (v3){0, 0, 0};
    double cell = progress->encounter->stroke->cell, arm = 0;
    for (size_t i = 0; i < blade->point_count; i++)
        arm = fmax(arm, v3_distance(blade->edge[i], pivot));
    /* The chord of an arc strays from it by arm · turn² / 8. */
    double turn = turn_between(blade, progress->step, from, to);
    double wanted = fmax(turn * fmax(1 / MOST_TURN, sqrt(arm / (8 * MOST_DEVIATION * cell))),
                         v3_distance(affine_point(&first, pivot), affine_point(&last, pivot)) /
                             (LONGEST_PASS * cell));
    int count = (int)fmin(fmax(ceil(wanted), 1), MOST_PASSES_A_KEY);
    for (int i = 1; i < count; i++)
        TRY(pass(progress, from + (to - from) * i / count, PASS_IF_DUE));
    return pass(progress, to, stops ? PASS_LAST : PASS_IF_DUE);
}

bool tl_blade_moves(const struct blade *blade, const struct blade_step *step)
{
    struct affine first = tl_blade_pose(blade, step, 0), last = tl_blade_pose(blade, step, 1);
    double travel = 0;
    for (size_t i = 0; i < blade->point_count; i++)
        travel +=
            v3_distance(affine_point(&first, blade->edge[i]), affine_point(&last, blade->edge[i]));
    return travel > 1e-9;
}

static tulle_status pass_along_keys(struct progress *progress)
{
    const struct blade *blade = progress->encounter->blade;
    const struct blade_step *step = progress->step;
    const tulle_key *keys = blade->motion.keys;
    size_t count = blade->motion.key_count;
    double done = 0;
    if (blade->is_disc && !blade->has_started) {
        done = fmax((keys[0].time - step->began) / step->seconds, 0);
        start_pass(progress, done);
        TRY(pass(progress, done, PASS_STAMP));
    }
    for (size_t i = 0; i < count; i++) {
        double share = (keys[i].time - step->began) / step->seconds;
        if (share <= done + 1e-6 || share > 1 + 1e-6)
            continue;
        share = share > 1 - 1e-6 ? 1 : share;
        TRY(pass_along(progress, done, share, i + 1 == count));
        done = share;
        if (done == 1 || (blade->is_disc && i + 1 == count))
            return TULLE_OK;
    }
    return pass_along(progress, done, 1, blade->was_moving && !tl_blade_moves(blade, step));
}

tulle_status tl_cut_along_step(tulle_world *world, struct blade_step *step,
                               const struct encounter *encounter, const double *now,
                               tulle_error *error)
{
    struct stroke *stroke = encounter->stroke;
    const struct model_object *body = &encounter->body->model;
    size_t count = vertex_count_of(encounter->body);
    struct progress progress = {
        .world = world,
        .step = step,
        .encounter = encounter,
        .positions = {[AT_PASS] = extended(body, stroke->moved, stroke->moved_count, &step->pool),
                      [AT_START] =
                          extended(body, encounter->start, encounter->start_count, &step->pool),
                      [AT_END] = extended(body, now, count, &step->pool)},
        .count = count,
        .error = error};
    if (step->pool.failed)
        return OUT_OF_MEMORY(error);
    double *const *positions = progress.positions;
    for (size_t i = 0; i < 3 * count; i++)
        positions[AT_PASS][i] = positions[AT_START][i] - positions[AT_PASS][i];
    TRY(pass_along_keys(&progress));

    bool has_moved = false;
    for (size_t i = 0; i < 3 * progress.count; i++) {
        positions[AT_PASS][i] = positions[AT_END][i] - positions[AT_PASS][i];
        has_moved |= positions[AT_PASS][i] != 0;
    }
    REPLACE_SHARED(stroke->moved,
                   has_moved ? tl_shared_copy(positions[AT_PASS], progress.count, sizeof(v3))
                             : NULL);
    stroke->moved_count = stroke->moved ? progress.count : 0;
    return stroke->moved || !has_moved ? TULLE_OK : OUT_OF_MEMORY(error);
}
