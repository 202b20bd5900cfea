/* Tells a jump from fast motion. A move is a jump if it is over "solver.jump_distance", and over
 * ten times those of the steps on either side. It is measured on a sample of an object's kinematic
 * points: a collider's vertices, or a body's pins and targets, and the anchors of soft pins. */
#include "solver/character/rig.h"
#include "world/character/skin.h"
#include "world/jumps/jumps.h"
#include "world/jumps/lookahead.h"
#include "world/shared.h"

#define SUDDEN 10.0
/* s: in a longer step, the distance grows with the step's length. */
#define LONGEST_FRAME 0.1
/* A share of the distance. Keys that miss the frames leave part of a jump to the step beside it,
 * and a smaller part than this does no harm. */
#define LEAST_REMAINDER 0.01
enum { SAMPLES = 64 };

struct point {
    int vertex;              /* or -1 for an anchor or a plane's point */
    const tulle_motion *pin; /* applied before the object's keys; may be NULL */
    v3 start, end;           /* before any keys */
};

struct points {
    const struct model_object *object;
    struct point *list;
    size_t count;
};

static v3 unkeyed_place(const struct model_object *object, int vertex, bool at_end)
{
    if (is_rigged(object))
        return tl_skinned_place(object, vertex, at_end ? object->rig.pending : 0);
    if (!at_end || object->sweep_count == 0)
        return v3_at(object->base, vertex);
    return v3_at(object->sweep,
                 (size_t)(object->sweep_count - 1) * object->mesh.vertex_count + vertex);
}

static bool is_anchored_to(const struct model_constraint *constraint,
                           const struct model_object *object)
{
    return constraint->anchored && constraint->objects[1] == object->id;
}

static bool may_move(const struct model *model, const struct object *whole)
{
    const struct model_object *object = &whole->model;
    bool moves =
        object->motion.key_count > 1 || sweeps_of(object) > 0 || whole->history.has_new_keys;
    for (int pin = 0; pin < object->pin_motion_count; pin++)
        moves |= object->pin_motions[pin].key_count > 1;
    for (int i = 0; !moves && i < model->constraints.count; i++)
        moves = model->constraints.list[i].motion.key_count > 1 &&
                is_anchored_to(&model->constraints.list[i], object);
    return moves;
}

static int stride_for(int count)
{
    return count / SAMPLES + 1;
}

/* Each pin has at least one vertex in the sample. */
static bool add_vertices(struct points *points, struct pool *pool)
{
    const struct model_object *object = points->object;
    bool takes_all = !is_body(object) || tl_rig_flags(object) != 0;
    bool *is_sampled = TAKE(pool, bool, object->pin_motion_count);
    int count = object->rig.radii ? object->rig.vertex_count : object->mesh.vertex_count;
    int candidates = takes_all ? count : 0, passed = 0;
    for (int v = 0; !takes_all && object->pin_of && v < count; v++)
        candidates += is_pinned(object, v);
    for (int v = 0; is_sampled && candidates > 0 && v < count; v++) {
        int pin = object->pin_of ? object->pin_of[v] : -1;
        if (pin < 0 && !takes_all)
            continue;
        bool is_due = passed == 0;
        passed = passed + 1 < stride_for(candidates) ? passed + 1 : 0;
        if (!is_due && (pin < 0 || is_sampled[pin]))
            continue;
        if (pin >= 0)
            is_sampled[pin] = true;
        points->list[points->count++] =
            (struct point){v, pin < 0 ? NULL : &object->pin_motions[pin],
                           unkeyed_place(object, v, false), unkeyed_place(object, v, true)};
    }
    return is_sampled != NULL;
}

static bool list_points(const struct model *model, const struct model_object *object,
                        struct pool *pool, struct points *points)
{
    const struct model_constraint *list = model->constraints.list;
    size_t room = SAMPLES + 1 + (size_t)object->pin_motion_count;
    for (int i = 0; i < model->constraints.count; i++)
        room += is_anchored_to(&list[i], object) ? SAMPLES : 0;
    *points = (struct points){object, TAKE(pool, struct point, room), 0};
    if (!points->list || !add_vertices(points, pool))
        return false;
    if (object->shape == TULLE_SHAPE_PLANE)
        points->list[points->count++] = (struct point){-1, NULL, object->point, object->point};
    for (int i = 0; i < model->constraints.count; i++) {
        int count = is_anchored_to(&list[i], object) ? list[i].attachment_count : 0;
        for (int k = 0; k < count; k += stride_for(count)) {
            v3 anchor = list[i].attachments[k].anchor;
            points->list[points->count++] = (struct point){-1, &list[i].motion, anchor, anchor};
        }
    }
    return true;
}

static struct affine keys_with(const struct affine *keys, const tulle_motion *pin, double time)
{
    struct affine own = pin ? tl_transform_at(pin, time) : AFFINE_IDENTITY;
    return tl_affine_product(keys, &own);
}

struct interval {
    double time, seconds;
    bool is_posed;            /* the points go from `start` to `end`, and are not just at `end` */
    const struct affine *old; /* in place of the object's keys at `time`; may be NULL */
};

/* Also fills `sample`, unless that is NULL. */
static struct pace pace_in(const struct points *points, struct interval interval,
                           struct path_sample *sample)
{
    double time = interval.time, later = time + interval.seconds;
    struct affine first =
        interval.old ? *interval.old : tl_transform_at(&points->object->motion, time);
    struct affine last = tl_transform_at(&points->object->motion, later), start = first, end = last;
    struct pace pace = {0};
    for (size_t i = 0; i < points->count; i++) {
        const struct point *point = &points->list[i];
        if (i == 0 || point->pin != point[-1].pin) {
            start = keys_with(&first, point->pin, time);
            end = keys_with(&last, point->pin, later);
        }
        v3 from = affine_point(&start, interval.is_posed ? point->start : point->end),
           to = affine_point(&end, point->end);
        v3 velocity = v3_scale(v3_sub(to, from), 1 / interval.seconds);
        pace.fastest = fmax(pace.fastest, v3_length(velocity));
        pace.mean = v3_add(pace.mean, v3_scale(velocity, 1 / (double)points->count));
        if (!sample)
            continue;
        sample->from[i] = from;
        sample->to[i] = to;
        for (int k = 0; i == 0 && k < 3; k++)
            sample->turn.axes[k] = affine_direction(&end, affine_row(&start, k));
    }
    return pace;
}

/* Of the step that is `steps` after the coming one, by the keys alone. */
static struct pace keyed_pace(const tulle_world *world, const struct points *points, double seconds,
                              int steps)
{
    struct interval interval = {world->contents.time + steps * seconds, seconds, false, NULL};
    return pace_in(points, interval, NULL);
}

struct affine tl_keys_in_force(const tulle_world *world, const struct object *object)
{
    return object->history.has_new_keys
               ? object->history.old_keys
               : tl_transform_at(&object->model.motion, world->contents.time);
}

static double least_jump_speed(const tulle_world *world, double seconds)
{
    return world_number(&world->model, ATTRIBUTE_JUMP_DISTANCE) / fmin(seconds, LONGEST_FRAME);
}

static double speed_before(const tulle_world *world, const struct object *object,
                           const struct points *points, double seconds)
{
    return fmax(object->history.last.fastest, keyed_pace(world, points, seconds, -1).fastest);
}

/* Whether a sweep of several poses is under way in both its first and its last. */
static bool is_spread(const struct points *points)
{
    const struct model_object *object = points->object;
    size_t count = object->mesh.vertex_count, poses = object->sweep_count;
    double whole = 0, first = 0, last = 0;
    for (size_t i = 0; poses > 1 && i < points->count; i++) {
        const struct point *point = &points->list[i];
        if (point->vertex < 0)
            continue;
        whole += v3_distance(point->start, point->end);
        first += v3_distance(point->start, v3_at(object->sweep, point->vertex));
        last += v3_distance(point->end, v3_at(object->sweep, (poses - 2) * count + point->vertex));
    }
    return SUDDEN * (double)poses * fmin(first, last) > whole;
}

/* Targets that no scene has foreseen are taken to stop, unless their own poses show steady motion.
 * In an object's first step they have no past either, and so make no jump. */
static void judge(const tulle_world *world, const struct object *object,
                  const struct points *points, double seconds, struct move *move)
{
    const struct motion_history *history = &object->history;
    double speed = move->pace.fastest, least = least_jump_speed(world, seconds);
    bool is_keyed = sweeps_of(&object->model) == 0, is_known = is_keyed || history->is_foreseen;
    if (speed <= LEAST_REMAINDER * least ||
        (!is_known && (!is_stepped(world, object) || is_spread(points))))
        return;
    struct pace next = history->is_foreseen ? history->next : keyed_pace(world, points, seconds, 1);
    bool starts = speed > SUDDEN * speed_before(world, object, points, seconds),
         stops = speed > SUDDEN * next.fastest;
    bool leads_in = is_keyed && starts && next.fastest > fmax(least, SUDDEN * speed) &&
                    next.fastest > SUDDEN * keyed_pace(world, points, seconds, 2).fastest;
    bool trails = is_keyed && stops && history->has_jumped;
    move->is_told = speed > least && starts && stops;
    move->jumps = move->is_told || leads_in || trails;
    if (!move->jumps)
        return;
    bool goes_on =
        is_keyed &&
        (leads_in || next.fastest > SUDDEN * keyed_pace(world, points, seconds, 2).fastest);
    move->velocity_before = history->last.mean;
    move->velocity_after = goes_on ? (v3){0, 0, 0} : next.mean;
    move->keeps_velocity = !is_known || !is_stepped(world, object);
}

static bool measure(const tulle_world *world, const struct object *object, double seconds,
                    struct pool *pool, struct points *points, struct move *move)
{
    if (!list_points(&world->model, &object->model, pool, points))
        return false;
    move->sample = (struct path_sample){points->count, TAKE(pool, v3, points->count),
                                        TAKE(pool, v3, points->count), AFFINE_IDENTITY};
    if (pool->failed)
        return false;
    struct affine old = tl_keys_in_force(world, object);
    move->pace = pace_in(points, (struct interval){world->contents.time, seconds, true, &old},
                         &move->sample);
    return true;
}

tulle_status tl_find_moves(tulle_world *world, double seconds, struct pool *pool,
                           struct move *moves, tulle_error *error)
{
    for (int i = 0; i < world->model.object_count; i++) {
        const struct object *object = object_at(world, i);
        struct points points;
        moves[i] = (struct move){.leader = -1};
        if (!may_move(&world->model, object))
            continue;
        if (!measure(world, object, seconds, pool, &points, &moves[i]))
            return OUT_OF_MEMORY(error);
        judge(world, object, &points, seconds, &moves[i]);
    }
    return TULLE_OK;
}

void tl_record_moves(tulle_world *world, const struct move *moves)
{
    for (int i = 0; i < world->model.object_count; i++) {
        const struct move *move = &moves[i];
        struct object *object = object_at(world, i);
        if (move->jumps)
            object->model.frame_velocity = (struct frame_velocity){.linear = move->velocity_after};
        object->history = (struct motion_history){
            .last = {move->pace.fastest, move->jumps ? move->velocity_after : move->pace.mean},
            .has_jumped = move->is_told};
    }
}

bool tl_may_jump(tulle_world *world, tulle_object handle, double seconds)
{
    struct object *object = NULL;
    if (tl_find_object(world, handle, &object, NULL) != TULLE_OK || object->is_away ||
        tl_world_update_model(world, NULL) != TULLE_OK)
        return false;
    struct pool pool = {0};
    struct points points;
    struct move move = {0};
    bool may = !measure(world, object, seconds, &pool, &points, &move) ||
               (move.pace.fastest > least_jump_speed(world, seconds) &&
                move.pace.fastest > SUDDEN * object->history.last.fastest);
    tl_pool_free(&pool);
    return may;
}

static tulle_status foresee(tulle_world *world, struct object *object,
                            const struct model_object *ahead, double seconds, struct pool *pool,
                            tulle_error *error)
{
    struct points points;
    if (!list_points(&world->model, &object->model, pool, &points))
        return OUT_OF_MEMORY(error);
    for (struct point *point = points.list; point < points.list + points.count; point++) {
        point->start = point->end;
        if (point->vertex >= 0)
            point->end = unkeyed_place(ahead, point->vertex, false);
    }
    struct interval interval = {world->contents.time + seconds, seconds, true, NULL};
    object->history.next = pace_in(&points, interval, NULL);
    object->history.is_foreseen = true;
    return TULLE_OK;
}

tulle_status tl_foresee(tulle_world *world, tulle_object handle, double seconds,
                        const double *positions, const tulle_pose *pose, tulle_error *error)
{
    struct object *object = NULL;
    TRY(tl_find_object(world, handle, &object, error));
    TRY(tl_world_update_model(world, error));
    struct object ahead = *object;
    ahead.model.rig.poses = NULL;
    ahead.model.base = pose ? ahead.model.base : positions;
    struct pool pool = {0};
    tulle_status status = pose ? tl_rig_set_pose(&ahead, pose, error) : TULLE_OK;
    if (status == TULLE_OK)
        status = foresee(world, object, &ahead.model, seconds, &pool, error);
    tl_shared_drop(ahead.model.rig.poses);
    tl_pool_free(&pool);
    return status;
}

double tl_last_jump(const tulle_world *world, tulle_object handle)
{
    struct object *object = NULL;
    if (tl_find_object(world, handle, &object, NULL) != TULLE_OK || object->is_away ||
        !object->history.has_jumped)
        return 0;
    return object->history.last.fastest * (world->contents.time - world->contents.last_time);
}
