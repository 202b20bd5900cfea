/* Finds the bodies that go along with a jump: those that a constraint joins to what jumps, and
 * those that lie on it, as a garment does. Further layers go with the first. A body that something
 * still holds, or that lies more on something still, stays.
 *
 * It goes by distances and not by contacts, since there are none before the first step. */
#include "mesh/spatial/nearest.h"
#include "solver/character/rig.h"
#include "world/jumps/jumps.h"

/* A body's vertex is near what is within this share of the body's size, and their thicknesses. */
#define NEAR 0.03
/* A body lies on what this share of its vertices is near, or on what it touches. */
#define LEAST_NEAR_SHARE 0.05
/* A long dress lies on the floor too, so what is still must be near this many times as much. */
#define STILL_ODDS 2.0
enum { SAMPLES = 2048 };

/* An object where it is now. */
struct placed {
    const struct model_object *object;
    struct affine keys;
    struct raw_mesh mesh;
    struct box box;
    struct bvh bvh;     /* built when first wanted */
    bool is_held;       /* by something that does not jump; a collider always is */
    double still_share; /* the most of it that is near one held object; negative until known */
};

struct search {
    const struct model *model;
    struct pool *pool;
    struct move *moves;
    struct placed *placed;
    int *queue, queued; /* objects with a leader */
};

struct nearness {
    double share;
    bool touches;
};

static bool is_round(const struct model_object *object)
{
    return object->shape == TULLE_SHAPE_SPHERE || object->shape == TULLE_SHAPE_CAPSULE;
}

static double capsule_distance(v3 point, v3 from, v3 to, const double *radii)
{
    v3 axis = v3_sub(to, from), offset = v3_sub(point, from);
    double along = fmin(fmax(v3_dot(offset, axis) / (v3_dot(axis, axis) + 1e-300), 0), 1);
    return v3_distance(offset, v3_scale(axis, along)) - radii[0] - along * (radii[1] - radii[0]);
}

/* Beyond `reach` the result may be too large. */
static double distance_to(const struct placed *placed, v3 point, double reach)
{
    const struct model_object *object = placed->object;
    v3 own = affine_undo(&placed->keys, point);
    if (object->shape == TULLE_SHAPE_PLANE)
        return v3_dot(v3_sub(own, object->point), object->normal);
    if (is_round(object))
        return capsule_distance(own, object->point,
                                object->shape == TULLE_SHAPE_SPHERE ? object->point : object->end,
                                (double[]){object->radius, object->radius});
    double least = INFINITY;
    for (size_t end = 0; end < 2 * (size_t)capsule_count_of(object); end += 2)
        least = fmin(least, capsule_distance(own, tl_skinned_place(object, end, 0),
                                             tl_skinned_place(object, end + 1, 0),
                                             object->rig.radii + end));
    if (!placed->bvh.nodes)
        return least;
    struct mesh_point found =
        tl_nearest_within(&placed->bvh, point, &(struct nearest_limits){.distance = reach});
    return found.triangle < 0 ? INFINITY : found.distance;
}

static double half_gap(const struct model_object *object)
{
    return object_number(object, thickness_attribute(object)) / 2 +
           object_number(object, ATTRIBUTE_OFFSET);
}

/* Where memory runs out, the pool says so. */
static struct nearness nearness_of(struct search *search, const struct placed *body,
                                   struct placed *other)
{
    struct nearness found = {0, false};
    double gap = 1.5 * (half_gap(body->object) + half_gap(other->object));
    double reach = gap + NEAR * v3_distance(body->box.low, body->box.high);
    v3 margin = {reach, reach, reach};
    struct box around = {v3_sub(body->box.low, margin), v3_add(body->box.high, margin)};
    bool is_mesh = other->mesh.triangle_count > 0 && !is_round(other->object);
    if (object_number(body->object, ATTRIBUTE_COLLIDE) == 0 ||
        object_number(other->object, ATTRIBUTE_COLLIDE) == 0 ||
        (is_mesh && !boxes_meet(&around, &other->box)))
        return found;
    if (is_mesh && !other->bvh.nodes && !tl_bvh_build(search->pool, &other->mesh, &other->bvh)) {
        other->bvh.nodes = NULL;
        return found;
    }
    int count = body->mesh.vertex_count, stride = count / SAMPLES + 1;
    for (int v = 0; v < count; v += stride) {
        double distance = distance_to(other, v3_at(body->mesh.positions, v), reach);
        found.share += distance < reach ? (double)stride / count : 0;
        found.touches |= distance < gap;
    }
    return found;
}

static bool lies_on(struct search *search, struct placed *body, struct placed *carrier)
{
    struct nearness near = nearness_of(search, body, carrier);
    if (near.share < LEAST_NEAR_SHARE && !near.touches)
        return false;
    bool is_known = body->still_share >= 0;
    for (int i = 0; !is_known && i < search->model->object_count; i++) {
        struct placed *other = &search->placed[i];
        body->still_share =
            fmax(body->still_share, other->is_held ? nearness_of(search, body, other).share : 0);
    }
    return STILL_ODDS * near.share >= body->still_share;
}

static bool joins(const uint64_t *ids, uint64_t one, uint64_t other)
{
    return (ids[0] == one && ids[1] == other) || (ids[0] == other && ids[1] == one);
}

static bool are_joined(const struct model *model, uint64_t one, uint64_t other)
{
    for (int i = 0; i < model->constraints.count; i++)
        if (joins(model->constraints.list[i].objects, one, other))
            return true;
    for (int i = 0; i < model->tie_count; i++)
        if (joins(model->ties[i].objects, one, other))
            return true;
    return false;
}

static bool is_held(const tulle_world *world, const struct move *moves,
                    const struct model_object *object)
{
    bool held = !is_body(object) || is_rigged(object);
    for (int v = 0; !held && object->pin_of && v < object->mesh.vertex_count; v++)
        held = is_pinned(object, v);
    for (int i = 0; !held && i < world->model.constraints.count; i++) {
        const struct model_constraint *constraint = &world->model.constraints.list[i];
        if (constraint->objects[0] != object->id || constraint->attachment_count == 0)
            continue;
        const struct object *other = tl_object_with_id(&world->contents, constraint->objects[1]);
        held = (constraint->anchored || !is_body(&other->model)) &&
               !moves[tl_model_index(world, other)].jumps;
    }
    return held;
}

static tulle_status place(tulle_world *world, struct search *search, int index, tulle_error *error)
{
    const struct model_object *object = world->model.objects[index];
    int count = object->mesh.vertex_count;
    double *positions = TAKE(search->pool, double, 3 * (size_t)count);
    if (!positions)
        return OUT_OF_MEMORY(error);
    TRY(tl_islands_read(world->islands, &world->model, index, QUANTITY_POSITION, 0, count,
                        positions, error));
    struct placed *placed = &search->placed[index];
    *placed = (struct placed){.object = object,
                              .keys = tl_keys_in_force(world, object_at(world, index)),
                              .mesh = object->mesh,
                              .is_held = !search->moves[index].jumps &&
                                         is_held(world, search->moves, object),
                              .still_share = -1};
    placed->mesh.positions = positions;
    for (size_t i = 0; i < 3 * (size_t)object->mesh.triangle_count; i++) {
        v3 corner = v3_at(positions, object->mesh.triangles[i]);
        struct box own = {corner, corner};
        placed->box = i > 0 ? box_with(placed->box, own) : own;
    }
    if (search->moves[index].jumps)
        search->queue[search->queued++] = index;
    return TULLE_OK;
}

tulle_status tl_find_carried(tulle_world *world, struct pool *pool, struct move *moves,
                             tulle_error *error)
{
    const struct model *model = &world->model;
    struct search search = {model,
                            pool,
                            moves,
                            TAKE(pool, struct placed, model->object_count),
                            TAKE(pool, int, model->object_count),
                            0};
    if (!search.placed || !search.queue)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < model->object_count; i++)
        TRY(place(world, &search, i, error));
    for (int next = 0; next < search.queued; next++) {
        struct placed *carrier = &search.placed[search.queue[next]];
        for (int i = 0; i < model->object_count; i++) {
            struct placed *body = &search.placed[i];
            if (moves[i].leader >= 0 || body->is_held ||
                !(are_joined(model, body->object->id, carrier->object->id) ||
                  lies_on(&search, body, carrier)))
                continue;
            moves[i].leader = moves[search.queue[next]].leader;
            search.queue[search.queued++] = i;
        }
    }
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}
