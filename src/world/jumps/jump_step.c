/* A step in which something jumps. The solver is given a copy of the model, in which:
 *
 * 1. Each group of objects that jump together, with the bodies that it carries, is moved by the
 *    rigid map that fits its jump best. Its keys are held at the step's end.
 * 2. Where that leaves a large change of pose, a pre-roll blends to the new pose with the clock
 *    stopped, so that garments stay on and are not thrown. Other bodies are then put back.
 * 3. The step is taken, with the group's own velocity taken off. It gets its new one afterwards. */
#include "base/rigid_fit.h"
#include "solver/character/rig.h"
#include "world/character/skin.h"
#include "world/jumps/jumps.h"
#include "world/shared.h"

#include <string.h>

/* m: objects jump together if one's rigid map takes the other this near to its place. */
#define SAME_JUMP 0.5
/* m: a change of pose that one step can take, beyond twice the move of the step before. */
#define POSE_STEP 0.03
#define PRE_ROLL_STEP (1.0 / 60) /* s */
enum { MOST_BLEND_STEPS = 45, SETTLING_STEPS = 15 };

struct jump {
    tulle_world *world;
    double seconds;
    struct pool *pool;
    struct move *moves;
    struct model model;
    struct model_object *objects;
    const double **poses; /* for each object: a shared block for its rig, or NULL */
    double *numbers;      /* room for one quantity of any object */
};

static v3 mean_error(const struct affine *map, const struct path_sample *sample, double *largest)
{
    v3 sum = {0, 0, 0};
    for (size_t i = 0; i < sample->count; i++) {
        v3 miss = v3_sub(sample->to[i], affine_point(map, sample->from[i]));
        sum = v3_add(sum, miss);
        *largest = fmax(*largest, v3_length(miss));
    }
    return v3_scale(sum, 1 / (double)sample->count);
}

/* Colliders lead, since they are what garments follow. */
static void form_groups(const struct model *model, struct move *moves)
{
    for (int turn = 0; turn < 2 * model->object_count; turn++) {
        int index = turn % model->object_count;
        struct move *move = &moves[index];
        if (!move->jumps || is_body(model->objects[index]) != (turn >= model->object_count))
            continue;
        double nearest = SAME_JUMP, largest = 0;
        move->leader = -1;
        for (int i = 0; i < model->object_count; i++) {
            double miss = moves[i].leader == i
                              ? v3_length(mean_error(&moves[i].map, &move->sample, &largest))
                              : INFINITY;
            move->leader = miss < nearest ? i : move->leader;
            nearest = fmin(nearest, miss);
        }
        if (move->leader >= 0)
            continue;
        const struct path_sample *sample = &move->sample;
        move->leader = index;
        move->map = tl_rigid_fit(sample->from, sample->to, sample->count, &sample->turn);
    }
}

static bool hold_keys(struct jump *jump, tulle_motion *motion)
{
    if (motion->key_count < 2)
        return true;
    tulle_key *key = TAKE(jump->pool, tulle_key, 1);
    if (!key)
        return false;
    *key = tl_key_at(motion, jump->model.time + jump->seconds);
    motion->keys = key;
    motion->key_count = 1;
    return true;
}

static bool hold_all_keys(struct jump *jump, struct model_object *object,
                          struct model_constraint *constraints)
{
    tulle_motion *pins = TAKE(jump->pool, tulle_motion, object->pin_motion_count);
    bool held = pins && hold_keys(jump, &object->motion);
    for (int i = 0; held && i < object->pin_motion_count; i++) {
        pins[i] = object->pin_motions[i];
        held = hold_keys(jump, &pins[i]);
    }
    object->pin_motions = pins;
    for (int i = 0; held && i < jump->model.constraints.count; i++)
        if (constraints[i].anchored && constraints[i].objects[1] == object->id)
            held = hold_keys(jump, &constraints[i].motion);
    return held;
}

/* The change to a pose with which the held keys put it where the group's map does. */
static struct affine pose_map(const struct jump *jump, int index, int pin)
{
    const struct object *object = object_at(jump->world, index);
    struct affine map = tl_keys_in_force(jump->world, object), back;
    if (pin >= 0) {
        struct affine own = tl_transform_at(&object->model.pin_motions[pin], jump->model.time);
        map = tl_affine_product(&map, &own);
    }
    map = tl_affine_product(&jump->moves[jump->moves[index].leader].map, &map);
    struct affine held = tl_keyed_transform(&jump->objects[index], pin, jump->model.time);
    (void)tl_affine_invert(&held, &back);
    return tl_affine_product(&back, &map);
}

/* Its poses lead from the old one, moved with the group, to the step's last. */
static tulle_status repose_rig(struct jump *jump, int index, tulle_error *error)
{
    struct model_rig *rig = &jump->objects[index].rig;
    size_t size = pose_size(rig);
    double *poses = tl_shared_new(2, size * sizeof *poses);
    if (!poses)
        return OUT_OF_MEMORY(error);
    memcpy(poses, rig_pose(rig, 0), size * sizeof *poses);
    memcpy(poses + size, rig_pose(rig, rig->pending), size * sizeof *poses);
    struct affine map = pose_map(jump, index, -1);
    for (double *bone = poses; bone < poses + (size_t)rig->bone_count * MATRIX_SIZE;
         bone += MATRIX_SIZE) {
        struct affine old = tl_affine_read(bone), moved = tl_affine_product(&map, &old);
        tl_affine_write(&moved, bone);
    }
    rig->poses = poses;
    rig->present = 0;
    rig->pending = 1;
    tulle_status status = tl_rig_smooth_poses(rig, error);
    jump->poses[index] = rig->poses;
    return status;
}

static tulle_status repose_vertices(struct jump *jump, int index, tulle_error *error)
{
    struct model_object *object = &jump->objects[index];
    size_t count = object->mesh.vertex_count;
    double *base = TAKE(jump->pool, double, 3 * count);
    struct affine *maps = TAKE(jump->pool, struct affine, object->pin_motion_count + 1);
    if (!base || !maps)
        return OUT_OF_MEMORY(error);
    for (int pin = -1; pin < object->pin_motion_count; pin++)
        maps[pin + 1] = pose_map(jump, index, pin);
    for (size_t v = 0; v < count; v++)
        v3_put(base, v,
               affine_point(&maps[object->pin_of ? object->pin_of[v] + 1 : 0],
                            v3_at(object->base, v)));
    object->sweep = object->sweep_count > 0
                        ? object->sweep + 3 * count * (size_t)(object->sweep_count - 1)
                        : object->base;
    object->sweep_count = 1;
    object->base = base;
    object->base_revision = ++jump->world->last_revision;
    return TULLE_OK;
}

static void finish_pose(struct jump *jump, struct model_object *object)
{
    object->rig.present += object->rig.pending;
    object->rig.pending = 0;
    if (object->sweep_count == 0)
        return;
    object->base = object->sweep;
    object->base_revision = ++jump->world->last_revision;
    object->sweep_count = 0;
}

static bool has_body(const struct jump *jump, int leader)
{
    for (int i = 0; i < jump->model.object_count; i++)
        if (jump->moves[i].leader == leader && is_body(&jump->objects[i]))
            return true;
    return false;
}

/* m: the farthest that the rigid map leaves a point to move, or 0 where the step can take that. */
static double change_of_pose(const struct jump *jump, int index)
{
    const struct move *move = &jump->moves[index];
    const struct motion_history *history = &object_at(jump->world, index)->history;
    double change = 0, usual = history->has_jumped ? 0 : history->last.fastest * jump->seconds;
    (void)mean_error(&jump->moves[move->leader].map, &move->sample, &change);
    return change > POSE_STEP + 2 * usual ? change : 0;
}

/* Sets `change` to the largest change of pose. A group without bodies takes its new pose at once.
 */
static tulle_status copy_model(struct jump *jump, double *change, tulle_error *error)
{
    struct model *model = &jump->model;
    const struct model_object **list =
        TAKE(jump->pool, const struct model_object *, model->object_count);
    struct model_constraint *constraints =
        TAKE(jump->pool, struct model_constraint, model->constraints.count);
    size_t most = 0;
    for (int i = 0; list && i < model->object_count; i++) {
        jump->objects[i] = *model->objects[i];
        jump->objects[i].guide = NULL; /* it starts before the jump, and ends after it */
        list[i] = &jump->objects[i];
        most =
            most > (size_t)list[i]->mesh.vertex_count ? most : (size_t)list[i]->mesh.vertex_count;
    }
    jump->numbers = TAKE(jump->pool, double, 3 * most);
    if (!list || !constraints || !jump->numbers)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < model->constraints.count; i++)
        constraints[i] = model->constraints.list[i];
    model->objects = list;
    model->constraints.list = constraints;
    for (int i = 0; i < model->object_count; i++) {
        struct model_object *object = &jump->objects[i];
        const struct move *move = &jump->moves[i];
        if (!move->jumps)
            continue;
        object->frame_velocity = (struct frame_velocity){0};
        if (!hold_all_keys(jump, object, constraints))
            return OUT_OF_MEMORY(error);
        if (object->shape != TULLE_SHAPE_MESH)
            continue;
        TRY(is_rigged(object) ? repose_rig(jump, i, error) : repose_vertices(jump, i, error));
        if (has_body(jump, move->leader))
            *change = fmax(*change, change_of_pose(jump, i));
        else
            finish_pose(jump, object);
    }
    return TULLE_OK;
}

static tulle_status read_all(struct jump *jump, int index, enum quantity quantity, double *numbers,
                             tulle_error *error)
{
    return tl_islands_read(jump->world->islands, &jump->model, index, quantity, 0,
                           jump->objects[index].mesh.vertex_count, numbers, error);
}

static tulle_status write_all(struct jump *jump, int index, enum quantity quantity,
                              const double *numbers, tulle_error *error)
{
    return tl_islands_write(jump->world->islands, &jump->model, index, quantity, 0,
                            jump->objects[index].mesh.vertex_count, numbers, error);
}

static tulle_status transform(struct jump *jump, int index, enum quantity quantity,
                              const struct affine *map, tulle_error *error)
{
    const struct model_object *object = &jump->objects[index];
    bool is_prescribed = quantity == QUANTITY_POSITION && !is_body(object);
    TRY(read_all(jump, index, quantity, jump->numbers, error));
    for (int v = 0; v < object->mesh.vertex_count; v++)
        v3_put(jump->numbers, v,
               is_prescribed ? tl_placed_vertex(object, v, jump->model.time)
                             : affine_point(map, v3_at(jump->numbers, v)));
    return write_all(jump, index, quantity, jump->numbers, error);
}

static tulle_status move_groups(struct jump *jump, tulle_error *error)
{
    for (int i = 0; i < jump->model.object_count; i++) {
        if (jump->moves[i].leader < 0)
            continue;
        const struct move *leader = &jump->moves[jump->moves[i].leader];
        struct affine turn = leader->map;
        turn.shift = v3_scale(affine_direction(&turn, leader->velocity_before), -1);
        TRY(transform(jump, i, QUANTITY_POSITION, &leader->map, error));
        TRY(transform(jump, i, QUANTITY_VELOCITY, &turn, error));
    }
    return tl_islands_recentre(jump->world->islands, &jump->model, error);
}

/* Objects that do not jump keep their poses for the step itself. */
static tulle_status pre_roll(struct jump *jump, int blend_steps, tulle_error *error)
{
    struct model *model = &jump->model;
    for (int i = 0; i < model->object_count; i++)
        if (!jump->moves[i].jumps)
            jump->objects[i].sweep_count = jump->objects[i].rig.pending = 0;
    for (int step = 0; step < blend_steps + SETTLING_STEPS; step++) {
        model->run_up = (struct run_up){true, fmin((double)step / blend_steps, 1),
                                        fmin((step + 1.0) / blend_steps, 1)};
        TRY(tl_islands_step(jump->world->islands, model, PRE_ROLL_STEP, error));
    }
    model->run_up.is_on = false;
    for (int i = 0; i < model->object_count; i++) {
        if (jump->moves[i].jumps)
            finish_pose(jump, &jump->objects[i]);
        else
            jump->objects[i] = *jump->world->model.objects[i];
    }
    return TULLE_OK;
}

static tulle_status blend_poses(struct jump *jump, double change, tulle_error *error)
{
    int count = 2 * jump->model.object_count;
    double **kept = TAKE(jump->pool, double *, count); /* by object and enum quantity */
    for (int i = 0; kept && i < count; i++) {
        if (jump->moves[i / 2].leader >= 0 || !is_body(&jump->objects[i / 2]))
            continue;
        kept[i] = TAKE(jump->pool, double, 3 * (size_t)jump->objects[i / 2].mesh.vertex_count);
        if (kept[i])
            TRY(read_all(jump, i / 2, i % 2, kept[i], error));
    }
    if (!kept || jump->pool->failed)
        return OUT_OF_MEMORY(error);
    TRY(pre_roll(jump, (int)fmin(ceil(2 * change / POSE_STEP), MOST_BLEND_STEPS), error));
    for (int i = 0; i < count; i++)
        if (kept[i])
            TRY(write_all(jump, i / 2, i % 2, kept[i], error));
    return TULLE_OK;
}

static tulle_status take_step(struct jump *jump, tulle_error *error)
{
    double change = 0;
    TRY(tl_find_carried(jump->world, jump->pool, jump->moves, error));
    TRY(copy_model(jump, &change, error));
    TRY(move_groups(jump, error));
    if (change > 0)
        TRY(blend_poses(jump, change, error));
    TRY(tl_islands_step(jump->world->islands, &jump->model, jump->seconds, error));
    for (int i = 0; i < jump->model.object_count; i++) {
        struct affine gain = AFFINE_IDENTITY;
        if (jump->moves[i].leader < 0)
            continue;
        gain.shift = jump->moves[jump->moves[i].leader].velocity_after;
        TRY(transform(jump, i, QUANTITY_VELOCITY, &gain, error));
    }
    return TULLE_OK;
}

static tulle_status step_or_undo(struct jump *jump, tulle_error *error)
{
    tulle_world *world = jump->world;
    struct islands_state *before = NULL;
    TRY(tl_islands_save(world->islands, &world->model, &before, error));
    tulle_status status = take_step(jump, error);
    if (status != TULLE_OK) /* the first failure is the one to report */
        (void)tl_islands_restore(world->islands, &world->model, before, NULL);
    tl_islands_state_destroy(before);
    for (int i = 0; i < world->model.object_count; i++)
        tl_shared_drop(jump->poses[i]);
    return status;
}

tulle_status tl_step_over_jumps(tulle_world *world, double seconds, struct pool *pool,
                                struct move *moves, tulle_error *error)
{
    int count = world->model.object_count;
    form_groups(&world->model, moves);
    for (int i = 0; i < count; i++) {
        if (moves[i].jumps && moves[i].keeps_velocity)
            moves[i].velocity_after =
                affine_direction(&moves[moves[i].leader].map, moves[i].velocity_before);
    }
    if (world->fast_forwarding)
        return TULLE_OK;
    struct jump jump = {world,
                        seconds,
                        pool,
                        moves,
                        world->model,
                        TAKE(pool, struct model_object, count),
                        TAKE(pool, const double *, count),
                        NULL};
    return jump.objects && jump.poses ? step_or_undo(&jump, error) : OUT_OF_MEMORY(error);
}
