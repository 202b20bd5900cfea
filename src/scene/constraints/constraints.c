#include "scene/constraints/constraints.h"

#include "scene/keys/values.h"
#include "scene/timeline/events.h"
#include "scene/timeline/keyframes.h"
#include "world/constraints/springs.h"
#include "world/constraints/tags.h"
#include "world/cutting/descendants.h"

#include <math.h>

#define COMMON_KEYS "type", "object", "vertices", "group", "within", "place", "start", "end"

enum { SPRING, LOCK, PIN };

struct constraint_spec {
    int type;
    double start, end; /* s */
    struct part_spec part;
    const struct object_spec *other;
    struct selection target; /* of `other`, where a spring ends on some of it */
    tulle_spring_def def;    /* but for its handles */
    bool is_soft;
    tulle_motion motion;
};

static size_t attachment_count(const struct constraint_spec *constraint)
{
    return constraint->part.selection.count;
}

static tulle_status check_length(const struct node *list, const struct constraint_spec *constraint)
{
    size_t count = attachment_count(constraint);
    return json_is_array(list->json) && json_array_size(list->json) == count
               ? TULLE_OK
               : EXPECTED(list, "a list of %zu, one for each vertex", count);
}

static tulle_status read_indices(const struct node *list, const struct constraint_spec *constraint,
                                 size_t total, const uint32_t **indices)
{
    if (!list->json)
        return TULLE_OK;
    TRY(check_length(list, constraint));
    if (total == 0)
        return REFUSE_AT(list, "\"%s\" has none to choose from", constraint->other->shown.name);
    uint32_t *read = TAKE(list->document->pool, uint32_t, attachment_count(constraint));
    if (!read)
        return OUT_OF_MEMORY(list->document->error);
    *indices = read;
    for (size_t i = 0; i < attachment_count(constraint); i++) {
        struct node item = item_of(list, i);
        TRY(tl_node_integer(&item, 0, (uint32_t)total - 1, &read[i]));
    }
    return TULLE_OK;
}

static tulle_status read_barycentric(const struct node *list, struct constraint_spec *constraint)
{
    if (!list->json)
        return TULLE_OK;
    if (!constraint->def.triangles)
        return REFUSE_AT(list, "needs \"triangles\" beside it");
    TRY(check_length(list, constraint));
    double *weights = TAKE(list->document->pool, double, 3 * attachment_count(constraint));
    if (!weights)
        return OUT_OF_MEMORY(list->document->error);
    constraint->def.barycentric = weights;
    for (size_t i = 0; i < attachment_count(constraint); i++, weights += 3) {
        struct node item = item_of(list, i);
        TRY(tl_node_vector(&item, weights));
        if (fabs(weights[0] + weights[1] + weights[2] - 1) >= 1e-3 ||
            fmin(weights[0], fmin(weights[1], weights[2])) < 0)
            return EXPECTED(&item, "3 weights that are not negative and sum to 1");
    }
    return TULLE_OK;
}

static tulle_status read_target(const struct node *to, const struct scene_spec *spec,
                                struct constraint_spec *constraint)
{
    if (!json_is_object(to->json))
        return tl_find_named(to, spec, &constraint->other);
    struct node name = member_of(to, "object"), vertices = member_of(to, "vertices");
    struct node triangles = member_of(to, "triangles"), weights = member_of(to, "barycentric");
    TRY(tl_check_keys(to,
                      constraint->type == LOCK ? KEYS("object", "triangles")
                                               : KEYS("object", "vertices", "triangles",
                                                      "barycentric", "group", "within", "place"),
                      NULL));
    TRY(tl_find_named(&name, spec, &constraint->other));
    if (member_of(to, "group").json || member_of(to, "within").json || member_of(to, "place").json)
        return json_object_size(to->json) == 2
                   ? tl_read_selection(to, constraint->other, &constraint->target)
                   : REFUSE_AT(to, "takes one of \"vertices\", \"triangles\", \"group\", "
                                   "\"within\" and \"place\"");
    if (vertices.json && triangles.json)
        return REFUSE_AT(to, "has both \"vertices\" and \"triangles\"; it takes one");
    const struct object_spec *other = constraint->other;
    TRY(read_indices(&vertices, constraint, other->mesh.vertex_count,
                     &constraint->def.other_vertices));
    TRY(read_indices(&triangles, constraint, other->def.triangle_count,
                     &constraint->def.triangles));
    return read_barycentric(&weights, constraint);
}

static tulle_status read_strength(const struct node *node, struct constraint_spec *constraint)
{
    struct node stiffness = member_of(node, "stiffness"), damping = member_of(node, "damping");
    struct node length = member_of(node, "length");
    constraint->is_soft = stiffness.json != NULL;
    if (constraint->type == PIN && damping.json && !stiffness.json)
        return REFUSE_AT(&damping, "applies to a soft pin, which has a \"stiffness\"");
    TRY(tl_node_number(&stiffness, 0, LARGEST_NUMBER, &constraint->def.stiffness));
    TRY(tl_node_number(&damping, 0, 1e12, &constraint->def.damping));
    return tl_node_number(&length, 0, 1e6, &constraint->def.length);
}

static tulle_status read_body(const struct node *node, const struct scene_spec *spec,
                              struct part_spec *part)
{
    TRY(tl_find_named_body(node, spec, &part->object));
    return tl_read_selection(node, part->object, &part->selection);
}

static tulle_status read_constraint(const struct node *node, const struct scene_spec *spec,
                                    struct constraint_spec *constraint)
{
    const char *const *const keys[] = {
        [SPRING] = KEYS(COMMON_KEYS, "to", "length", "stiffness", "damping"),
        [LOCK] = KEYS(COMMON_KEYS, "to"),
        [PIN] = KEYS(COMMON_KEYS, "keys", "pivot", "stiffness", "damping")};
    struct node type = member_of(node, "type"), to = member_of(node, "to");
    struct node start = member_of(node, "start"), end = member_of(node, "end");
    *constraint = (struct constraint_spec){.end = INFINITY, .def = tulle_default_spring_def()};
    if (!type.json)
        return EXPECTED(&type, "\"spring\", \"lock\" or \"pin\"");
    TRY(tl_node_choice(&type, KEYS("spring", "lock", "pin"), &constraint->type));
    TRY(tl_check_keys(node, keys[constraint->type], NULL));
    TRY(tl_node_number(&start, 0, LARGEST_NUMBER, &constraint->start));
    TRY(tl_node_number(&end, constraint->start, LARGEST_NUMBER, &constraint->end));
    TRY(read_body(node, spec, &constraint->part));
    TRY(read_strength(node, constraint));
    if (constraint->type == PIN)
        return tl_read_motion(node, &constraint->motion);
    TRY(read_target(&to, spec, constraint));
    if (constraint->type == LOCK && is_body(constraint->other))
        return REFUSE_AT(&to, "a lock takes a collider; a stiff spring can hold to a body");
    if (constraint->type == SPRING && constraint->other->def.shape != TULLE_SHAPE_MESH)
        return REFUSE_AT(&to, "a spring ends on a mesh");
    return TULLE_OK;
}

tulle_status tl_read_constraints(const struct node *list, struct scene_spec *spec)
{
    TRY(tl_node_list(list, &spec->constraint_count));
    spec->constraints = TAKE(list->document->pool, struct constraint_spec, spec->constraint_count);
    if (!spec->constraints)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < spec->constraint_count; i++) {
        struct node item = item_of(list, i);
        TRY(read_constraint(&item, spec, &spec->constraints[i]));
    }
    return TULLE_OK;
}

static bool is_hard_pin(const struct constraint_spec *constraint)
{
    return constraint->type == PIN && !constraint->is_soft;
}

static tulle_status begin(tulle_world *world, const struct constraint_spec *constraint, size_t tag,
                          struct pool *pool, tulle_error *error)
{
    const struct selection *chosen = &constraint->part.selection;
    tulle_spring_def def = constraint->def;
    def.part = (tulle_part){constraint->part.object->shown.handle, chosen->vertices, chosen->count};
    if (constraint->type != SPRING && !def.triangles)
        TRY(tl_add_descendants(world, pool, &def.part, error));
    if (is_hard_pin(constraint))
        return tulle_pin(world, def.part.object, def.part.vertices, def.part.vertex_count,
                         &constraint->motion, error);
    tl_remove_tagged(world, tag); /* a step that failed may have made it already */
    if (constraint->type == PIN) {
        TRY(tulle_pin_softly(world, &def.part, &constraint->motion, def.stiffness, def.damping,
                             NULL, error));
    } else {
        const struct part_spec target = {constraint->other, constraint->target};
        def.other = constraint->other->shown.handle;
        TRY(constraint->type == LOCK
                ? tulle_lock(world, &def.part, def.other, def.triangles, NULL, error)
            : target.selection.count
                ? tl_add_springs_to_group(world, def, &target, error)
                : tl_add_springs_as_uncut(world, &def, &constraint->other->def, error));
    }
    tl_tag_last_constraint(world, tag);
    return TULLE_OK;
}

static bool holds_at(const struct scene_spec *spec, const struct constraint_spec *constraint,
                     uint32_t frame)
{
    return tl_frame_of_event(spec, constraint->start) <= frame &&
           frame < tl_frame_of_event(spec, constraint->end);
}

/* Sets the marks of a selection's vertices, and of those that cuts have made among them. */
static tulle_status mark(const tulle_world *world, tulle_object body,
                         const struct selection *chosen, bool value, bool *marks, struct pool *pool,
                         tulle_error *error)
{
    tulle_part part = {body, chosen->vertices, chosen->count};
    TRY(tl_add_descendants(world, pool, &part, error));
    for (size_t i = 0; i < part.vertex_count; i++)
        marks[part.vertices[i]] = value;
    return TULLE_OK;
}

/* A vertex that another pin holds too stays pinned. */
static tulle_status unpin(tulle_world *world, const struct scene_spec *spec,
                          const struct part_spec *part, uint32_t frame, struct pool *pool,
                          tulle_error *error)
{
    const struct object_spec *body = part->object;
    tulle_object handle = body->shown.handle;
    size_t vertex_count = 0, count = 0;
    TRY(tulle_count(world, handle, &vertex_count, NULL, error));
    bool *is_freed = TAKE(pool, bool, vertex_count);
    uint32_t *freed = TAKE(pool, uint32_t, vertex_count);
    if (!is_freed || !freed)
        return OUT_OF_MEMORY(error);
    TRY(mark(world, handle, &part->selection, true, is_freed, pool, error));
    for (size_t i = 0; i < body->pin_count; i++)
        TRY(mark(world, handle, &body->pins[i].selection, false, is_freed, pool, error));
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct constraint_spec *other = &spec->constraints[i];
        if (is_hard_pin(other) && other->part.object == body && holds_at(spec, other, frame))
            TRY(mark(world, handle, &other->part.selection, false, is_freed, pool, error));
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        if (is_freed[vertex])
            freed[count++] = vertex;
    return tulle_unpin(world, handle, freed, count, error);
}

static tulle_status finish(tulle_world *world, const struct scene_spec *spec, size_t index,
                           uint32_t frame, struct pool *pool, tulle_error *error)
{
    const struct constraint_spec *constraint = &spec->constraints[index];
    tl_remove_tagged(world, index + 1);
    return is_hard_pin(constraint) ? unpin(world, spec, &constraint->part, frame, pool, error)
                                   : TULLE_OK;
}

/* Starts the constraints that begin at `frame`, or else ends those that end there. */
static tulle_status switch_due(tulle_world *world, const struct scene_spec *spec, uint32_t frame,
                               bool starting, tulle_error *error)
{
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct constraint_spec *constraint = &spec->constraints[i];
        double first = tl_frame_of_event(spec, constraint->start),
               last = tl_frame_of_event(spec, constraint->end);
        if (first == last || (starting ? first : last) != frame)
            continue;
        tulle_error cause = {""};
        struct pool pool = {0};
        tulle_status status = starting ? begin(world, constraint, i + 1, &pool, &cause)
                                       : finish(world, spec, i, frame, &pool, &cause);
        tl_pool_free(&pool);
        /* The caller may have removed an object from the world. */
        if (status != TULLE_OK && status != TULLE_STALE_HANDLE)
            return FAIL(error, status, "%s: constraints[%zu]: %s", spec->path, i, cause.message);
    }
    return TULLE_OK;
}

tulle_status tl_add_first_constraints(tulle_world *world, const struct scene_spec *spec,
                                      tulle_error *error)
{
    return switch_due(world, spec, 0, true, error);
}

tulle_status tl_dispatch_constraints(tulle_world *world, const struct scene_spec *spec,
                                     uint32_t frame, tulle_error *error)
{
    TRY(tl_dispatch_fasteners(world, spec, frame, error));
    TRY(switch_due(world, spec, frame, false, error));
    return frame > 0 ? switch_due(world, spec, frame, true, error) : TULLE_OK;
}

double tl_end_of_constraints(const struct scene_spec *spec)
{
    double end = tl_end_of_fasteners(spec);
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct constraint_spec *constraint = &spec->constraints[i];
        end = fmax(end, isfinite(constraint->end) ? constraint->end : constraint->start);
        end = fmax(end, end_of_motion(&constraint->motion));
    }
    return end;
}
