/* Carries one constraint's attachments through a change of topology.
 *
 * A target inside a body is a material point. A held vertex passes a hold on the outside world to
 * its copies, and two such vertices pass theirs to a vertex between them, as with pins. They share
 * their stiffness out by mass, so that its sum, and the sag under weight, stay as they were. A
 * spring to a body is never shared, since it would then bridge the cut. */
#include "mesh/spatial/nearest.h"
#include "world/constraints/attachments.h"
#include "world/cutting/cutting.h"
#include "world/shared.h"
#include "world/topology/body.h"

#include <string.h>

/* Rigid, yet finite when it is shared out. */
#define MOST_STIFFNESS 1e30

struct following {
    tulle_world *world;
    const struct object *other;
    const double *targets; /* the positions of its vertices, once they are wanted */
    struct topology_change *change;
    const struct model_constraint *constraint;
    const struct raw_mesh *collider; /* that the targets are on, or NULL */
    struct model_attachment *list;   /* with room for each new vertex */
    int count;
    int *of_vertex; /* its last attachment, or -1 */
};

static const struct vertex_parents *parents_in(const struct model_object *body, size_t vertex)
{
    return &body->vertex_parents[vertex - (size_t)body->original_count];
}

static bool has_held_parents(const struct following *work, const struct vertex_parents *parents)
{
    bool spreads = work->constraint->anchored || work->constraint->locks;
    return work->of_vertex[parents->ends[0]] >= 0 && work->of_vertex[parents->ends[1]] >= 0 &&
           (spreads || parents->ends[0] == parents->ends[1]);
}

static void index_vertices(struct following *work, const struct model_object *body)
{
    work->of_vertex = tl_take_unset(&work->change->pool, body->mesh.vertex_count);
    for (int i = 0; work->of_vertex && i < work->count; i++)
        work->of_vertex[work->list[i].vertex] = i;
}

static void add_strength(struct model_attachment *to, const struct model_attachment *from,
                         double share)
{
    to->stiffness += share * fmin(from->stiffness, MOST_STIFFNESS);
    to->damping += share * from->damping;
}

/* Vertices that a snapshot takes away give their shares back. */
static void return_shares(struct following *work, bool *is_dropped)
{
    const struct model_object *body = work->change->before;
    size_t first = work->change->common;
    if (first < (size_t)body->original_count || first == (size_t)body->mesh.vertex_count)
        return;
    index_vertices(work, body);
    for (size_t v = (size_t)body->mesh.vertex_count; work->of_vertex && v-- > first;) {
        const struct vertex_parents *parents = parents_in(body, v);
        if (work->of_vertex[v] < 0 || !has_held_parents(work, parents))
            continue;
        for (int k = 0; k < 2; k++)
            add_strength(&work->list[work->of_vertex[parents->ends[k]]],
                         &work->list[work->of_vertex[v]],
                         k ? parents->weight : 1 - parents->weight);
        is_dropped[work->of_vertex[v]] = true;
    }
}

static bool follow_target(struct topology_change *change, struct model_attachment *attachment)
{
    struct material_point point = target_of(attachment);
    bool remains = tl_follow_point(change, &point);
    set_target(attachment, &point);
    return remains;
}

/* Where a lock holds its vertex, for these positions of its collider's. */
static v3 locked_place(const double *positions, const struct model_attachment *lock)
{
    struct material_point point = target_of(lock);
    return v3_add(tl_point_position(&point, positions),
                  v3_scale(v3_unit(face_normal(positions, lock->corners)), lock->length));
}

static void lock_at(const double *positions, v3 place, struct model_attachment *lock)
{
    struct raw_mesh triangle = {.positions = positions, .triangles = lock->corners};
    struct mesh_point below = tl_nearest_in_plane(&triangle, 0, place);
    memcpy(lock->weights, below.weights, sizeof below.weights);
    lock->length = v3_dot(v3_sub(place, v3_at(positions, lock->corners[0])),
                          v3_unit(face_normal(positions, lock->corners)));
}

static tulle_status read_targets(struct following *work, tulle_error *error)
{
    size_t count = vertex_count_of(work->other);
    double *positions = TAKE(&work->change->pool, double, 3 * count);
    work->targets = positions;
    return positions ? tl_world_read(work->world, work->other, QUANTITY_POSITION, 0, count,
                                     positions, error)
                     : OUT_OF_MEMORY(error);
}

/* Where a snapshot has passed an attachment to another vertex, it is made to pull as much as it
 * would have at its old place. The body starts anew, at rest. */
static tulle_status pull_as_before(struct following *work, v3 old,
                                   struct model_attachment *attachment, tulle_error *error)
{
    const struct topology_change *change = work->change;
    v3 now = v3_at(change->after->mesh.positions, attachment->vertex);
    if (work->other->model.id == change->before->id) {
        work->targets = change->after->mesh.positions;
    } else {
        struct affine keyed = tl_transform_at(&change->before->motion, work->world->contents.time);
        old = affine_point(&keyed, old);
        now = affine_point(&keyed, now);
    }
    if (work->constraint->anchored) {
        struct affine keyed =
            tl_transform_at(&work->other->model.motion, work->world->contents.time);
        attachment->anchor = v3_add(
            attachment->anchor, work->other->model.id == change->before->id
                                    ? v3_sub(now, old)
                                    : v3_sub(affine_undo(&keyed, now), affine_undo(&keyed, old)));
        return TULLE_OK;
    }
    TRY(work->targets ? TULLE_OK : read_targets(work, error));
    struct material_point point = target_of(attachment);
    v3 target = tl_point_position(&point, work->targets);
    if (work->constraint->locks)
        lock_at(work->targets, v3_add(locked_place(work->targets, attachment), v3_sub(now, old)),
                attachment);
    else
        attachment->length =
            fmax(attachment->length + v3_distance(now, target) - v3_distance(old, target), 0);
    return TULLE_OK;
}

static struct model_attachment between(const struct following *work,
                                       const struct vertex_parents *parents)
{
    const struct model_attachment *from = &work->list[work->of_vertex[parents->ends[0]]],
                                  *to = &work->list[work->of_vertex[parents->ends[1]]];
    struct model_attachment made = parents->weight < 0.5 ? *from : *to;
    made.anchor = v3_between(from->anchor, to->anchor, parents->weight);
    if (from != to && work->collider) {
        const double *rest = work->collider->positions;
        lock_at(rest, v3_between(locked_place(rest, from), locked_place(rest, to), parents->weight),
                &made);
    }
    return made;
}

/* Each attachment's part of the body's volume or area at rest, up to a factor. */
static double *lump_measures(const struct following *work)
{
    const struct model_object *body = work->change->after;
    const double *rest = body->mesh.positions;
    double *measures = TAKE(&work->change->pool, double, work->count);
    size_t arity = body->is_softbody ? 4 : 3;
    size_t count = (size_t)(body->is_softbody ? body->tet_count : body->mesh.triangle_count);
    const uint32_t *corners = body->is_softbody ? body->tets : body->mesh.triangles;
    for (size_t i = 0; measures && i < arity * count; i++) {
        const uint32_t *element = corners + i / arity * arity;
        if (work->of_vertex[corners[i]] >= 0)
            measures[work->of_vertex[corners[i]]] += body->is_softbody
                                                         ? tet_volume(rest, element)
                                                         : v3_length(face_normal(rest, element));
    }
    return measures;
}

/* An old attachment's strength is spread evenly over the measure of its vertex and its heirs, and
 * an heir has the interpolated strength for each unit of its own. */
static void share_strength(struct following *work, int first_heir)
{
    const struct model_object *body = work->change->after;
    const double *own = lump_measures(work);
    double *with_heirs = TAKE(&work->change->pool, double, work->count);
    bool *has_heirs = TAKE(&work->change->pool, bool, work->count);
    if (!own || !with_heirs || !has_heirs)
        return;
    for (int i = work->count; i-- > 0;) {
        with_heirs[i] += own[i];
        for (int k = 0; i >= first_heir && k < 2; k++) {
            const struct vertex_parents *parents = parents_in(body, work->list[i].vertex);
            int parent = work->of_vertex[parents->ends[k]];
            with_heirs[parent] += with_heirs[i] * (k ? parents->weight : 1 - parents->weight);
            has_heirs[parent] = with_heirs[parent] > 0;
        }
    }
    for (int i = 0; i < work->count; i++) {
        struct model_attachment *each = &work->list[i], whole = *each;
        if (i >= first_heir || has_heirs[i])
            each->stiffness = each->damping = 0;
        if (i < first_heir && has_heirs[i])
            add_strength(each, &whole, 1 / with_heirs[i]);
        for (int k = 0; i >= first_heir && k < 2; k++) {
            const struct vertex_parents *parents = parents_in(body, each->vertex);
            add_strength(each, &work->list[work->of_vertex[parents->ends[k]]],
                         k ? parents->weight : 1 - parents->weight);
        }
    }
    for (int i = 0; i < work->count; i++) {
        work->list[i].stiffness *= i >= first_heir || has_heirs[i] ? own[i] : 1;
        work->list[i].damping *= i >= first_heir || has_heirs[i] ? own[i] : 1;
    }
}

static void add_heirs(struct following *work)
{
    const struct model_object *body = work->change->after;
    size_t first = work->change->common;
    int first_heir = work->count;
    if (first < (size_t)body->original_count)
        return;
    index_vertices(work, body);
    for (size_t v = first; work->of_vertex && v < (size_t)body->mesh.vertex_count; v++) {
        if (work->of_vertex[v] >= 0 || !has_held_parents(work, parents_in(body, v)))
            continue;
        work->list[work->count] = between(work, parents_in(body, v));
        work->list[work->count].vertex = (uint32_t)v;
        work->of_vertex[v] = work->count++;
    }
    if (work->of_vertex && work->count > first_heir && !work->constraint->locks)
        share_strength(work, first_heir);
}

static tulle_status follow_ends(struct following *work, bool is_held, bool is_target,
                                const bool *is_dropped, tulle_error *error)
{
    struct topology_change *change = work->change;
    int count = work->count;
    work->count = 0;
    for (int i = 0; i < count; i++) {
        struct model_attachment each = work->list[i];
        uint32_t old = each.vertex;
        if (is_dropped[i] || (is_held && !tl_follow_vertex(change, &each.vertex)) ||
            (is_target && !follow_target(change, &each)))
            continue;
        if (is_held && old >= change->common)
            TRY(pull_as_before(work, v3_at(change->before->mesh.positions, old), &each, error));
        work->list[work->count++] = each;
    }
    return TULLE_OK;
}

tulle_status tl_follow_attachments(tulle_world *world, tulle_object body,
                                   struct topology_change *change, struct constraint *constraint,
                                   tulle_error *error)
{
    struct model_constraint *model = &constraint->model;
    bool is_held = constraint->handles[0].generation == body.generation;
    bool is_target = constraint->handles[1].generation == body.generation && !model->anchored;
    if (!is_held && !is_target)
        return TULLE_OK;
    struct object *other = NULL;
    TRY(tl_find_object(world, constraint->handles[1], &other, error));
    size_t old_count = (size_t)model->attachment_count;
    size_t room = old_count + ((size_t)change->after->mesh.vertex_count - change->common);
    struct following work = {
        .world = world,
        .other = other,
        .change = change,
        .constraint = model,
        .collider = model->anchored || is_body(&other->model) ? NULL : &other->model.mesh,
        .list = TAKE(&change->pool, struct model_attachment, room),
        .count = model->attachment_count};
    bool *is_dropped = TAKE(&change->pool, bool, old_count);
    if (!work.list || !is_dropped)
        return OUT_OF_MEMORY(error);
    memcpy(work.list, model->attachments, old_count * sizeof *work.list);
    bool is_shared = is_held && (model->anchored || work.collider);
    if (is_shared)
        return_shares(&work, is_dropped);
    TRY(follow_ends(&work, is_held, is_target, is_dropped, error));
    if (is_shared)
        add_heirs(&work);
    REPLACE_SHARED(model->attachments,
                   tl_shared_copy(work.list, (size_t)work.count, sizeof *work.list));
    model->attachment_count = work.count;
    return model->attachments && !change->pool.failed ? TULLE_OK : OUT_OF_MEMORY(error);
}
