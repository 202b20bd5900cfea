/* Boxes that bound where each object may be during a step. A collider's motion is prescribed, so
 * its box is certain. A body's is a guess from its speed, and is checked after the step. */
#include "solver/character/rig.h"
#include "solver/collision/collision.h"
#include "solver/islands/inputs.h"
#include "solver/islands/internal.h"

#include <string.h>

/* A yielding collider keeps room for this many layers of cloth, and this many metres more. */
#define REACH_THICKNESSES 4
#define LEAST_REACH 0.006
/* A body's span allows for this many times its present speed. */
#define SPEED_ALLOWANCE 2
/* A wide span has this share of the box's diagonal more on every side. */
#define PARTING_SHARE 0.1

#define WHOLE_SPACE                                                                                \
    ((struct box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

static struct box widened(struct box box, double by)
{
    return (struct box){v3_sub(box.low, (v3){by, by, by}), v3_add(box.high, (v3){by, by, by})};
}

static struct box with_point(struct box box, v3 point)
{
    return box_with(box, (struct box){point, point});
}

static struct box with_points(struct box box, const double *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        box = with_point(box, v3_at(points, i));
    return box;
}

static bool is_empty(struct box box)
{
    return box.low.x > box.high.x;
}

static v3 corner_of(struct box box, int corner)
{
    return (v3){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                corner & 4 ? box.high.z : box.low.z};
}

static struct box mapped(const struct affine *map, struct box box)
{
    struct box result = EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++)
        result = with_point(result, affine_point(map, corner_of(box, corner)));
    return result;
}

static double largest_of(const double *numbers, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, numbers[i]);
    return largest;
}

static double largest_value(const struct model_object *object, enum attribute_id id)
{
    return largest_of(object->attributes[id].numbers, tl_value_count(object, id));
}

/* Of a collider other than a plane. */
static struct box local_box(const struct model_object *object)
{
    const struct model_rig *rig = &object->rig;
    struct box box = with_points(EMPTY_BOX, object->base, object->mesh.vertex_count);
    if (is_rigged(object))
        box = with_points(box, rig->positions, rig->vertex_count);
    if (object->shape == TULLE_SHAPE_SPHERE || object->shape == TULLE_SHAPE_CAPSULE) {
        v3 end = object->shape == TULLE_SHAPE_CAPSULE ? object->end : object->point;
        box = widened(with_point(with_point(EMPTY_BOX, object->point), end), object->radius);
    }
    return box;
}

static void update_record(const struct model_object *object, struct tracked *record)
{
    const uint64_t revisions[] = {object->mesh_revision, object->pin_revision,
                                  object->base_revision, object->attribute_revision};
    if (record->reach > 0 && memcmp(record->revisions, revisions, sizeof revisions) == 0)
        return;
    const struct model_rig *rig = &object->rig;
    *record = (struct tracked){.id = record->id, .home = record->home};
    memcpy(record->revisions, revisions, sizeof revisions);
    record->reach = LEAST_REACH +
                    REACH_THICKNESSES * largest_value(object, thickness_attribute(object)) +
                    largest_value(object, ATTRIBUTE_OFFSET) + tl_depenetration_range(object) +
                    (rig->radii ? largest_of(rig->radii, rig->vertex_count) : 0);
    if (is_body(object))
        return;
    record->local = local_box(object);
    for (size_t i = 0; i < (size_t)rig->morph_count * rig->vertex_count; i++)
        record->morph = fmax(record->morph, v3_length(v3_at(rig->morphs, i)));
}

/* A skinned point is a convex sum of its images under the bones, so it is within their box. */
static struct box skinned_box(const struct model_rig *rig, const struct tracked *record)
{
    struct box box = EMPTY_BOX;
    for (int pose = 0; pose <= rig->pending; pose++) {
        const double *bones = rig_pose(rig, pose);
        const double *weights = bones + (size_t)rig->bone_count * MATRIX_SIZE;
        double morphed = 0;
        for (int morph = 0; morph < rig->morph_count; morph++)
            morphed += fabs(weights[morph]) * record->morph;
        for (; bones < weights; bones += MATRIX_SIZE) {
            struct affine bone = tl_affine_read(bones);
            box = box_with(box, mapped(&bone, widened(record->local, morphed)));
        }
    }
    return box;
}

static struct box collider_box(const struct model *model, const struct model_object *object,
                               const struct tracked *record, double seconds)
{
    if (object->shape == TULLE_SHAPE_PLANE)
        return WHOLE_SPACE;
    if (is_empty(record->local))
        return EMPTY_BOX;
    struct box box = is_rigged(object)
                         ? skinned_box(&object->rig, record)
                         : with_points(record->local, object->sweep,
                                       (size_t)object->sweep_count * object->mesh.vertex_count);
    double radius = 0;
    for (int corner = 0; corner < 8; corner++)
        radius = fmax(radius, v3_distance(corner_of(box, corner), v3_at(object->motion.pivot, 0)));
    struct affine keys = tl_transform_at(&object->motion, model->time);
    return widened(mapped(&keys, box),
                   tl_keyed_travel(&object->motion, model->time, seconds, radius));
}

static void measure_body(const struct solver *solver, const struct object_range *range,
                         struct tracked *record)
{
    struct box box = EMPTY_BOX;
    double squared = 0;
    int first = range->first[DOMAIN_PARTICLES];
    for (int p = first; p < first + range->topology->surface.vertex_count; p++) {
        v3 velocity = host_vector(solver, ARRAY_velocity, p);
        double own = v3_dot(velocity, velocity);
        box = with_point(box, host_vector(solver, ARRAY_position, p));
        squared = own > squared ? own : squared;
    }
    record->box = (struct box){v3_add(box.low, solver->layout.origin),
                               v3_add(box.high, solver->layout.origin)};
    record->speed = sqrt(squared);
    record->is_measured = true;
}

static tulle_status measure_island(struct islands *islands, struct host_island *island,
                                   const struct model *model, tulle_error *error)
{
    const struct model *view = NULL;
    TRY(tl_island_model(islands, island, model, &view, error));
    TRY(tl_solver_pack(island->solver, view, error));
    TRY(tl_fetch_motion(island->solver, error));
    for (int i = 0; i < view->object_count; i++) {
        struct tracked *record = &islands->objects[island->members.objects[i]];
        update_record(view->objects[i], record);
        if (is_body(view->objects[i]))
            measure_body(island->solver, &island->solver->layout.ranges[i], record);
    }
    return TULLE_OK;
}

tulle_status tl_measure_bodies(struct islands *islands, const struct model *model,
                               tulle_error *error)
{
    for (int i = 0; i < model->object_count; i++) {
        struct tracked *record = &islands->objects[i];
        update_record(model->objects[i], record);
        if (is_body(model->objects[i]) && !record->is_measured)
            TRY(measure_island(islands, &islands->list[record->home], model, error));
    }
    return TULLE_OK;
}

static double acceleration_of(const struct model *model, const struct model_object *body)
{
    return v3_length(v3_at(model->attributes[ATTRIBUTE_GRAVITY].numbers, 0)) +
           v3_length(v3_at(body->attributes[ATTRIBUTE_LOCAL_GRAVITY].numbers, 0));
}

static struct span span_of(struct box box)
{
    if (is_empty(box))
        return (struct span){.near = box, .wide = box};
    return (struct span){.near = box,
                         .wide = widened(box, PARTING_SHARE * v3_distance(box.low, box.high))};
}

tulle_status tl_predict_spans(struct islands *islands, const struct model *model, double seconds,
                              struct span *spans, tulle_error *error)
{
    TRY(tl_measure_bodies(islands, model, error));
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        const struct tracked *record = &islands->objects[i];
        struct box box = is_body(object)
                             ? widened(record->box, (SPEED_ALLOWANCE * record->speed +
                                                     acceleration_of(model, object) * seconds) *
                                                        seconds)
                             : collider_box(model, object, record, seconds);
        spans[i] = span_of(tl_acts_afar(object) ? WHOLE_SPACE : widened(box, record->reach));
        spans[i].is_unpooled = islands->list[record->home].solver->controller.contact_time > 0;
    }
    return TULLE_OK;
}

/* A particle that leaves the box of its two ends has turned back, and so has gone at most half a
 * step's way beyond it. */
static bool correct_span(const struct tracked *before, const struct tracked *after, double seconds,
                         struct span *span)
{
    double turning = fmax(before->speed, after->speed) * seconds / 2;
    struct box swept = widened(box_with(before->box, after->box), turning + after->reach);
    struct box both = box_with(span->near, swept);
    bool grows = both.low.x < span->near.low.x || both.low.y < span->near.low.y ||
                 both.low.z < span->near.low.z || both.high.x > span->near.high.x ||
                 both.high.y > span->near.high.y || both.high.z > span->near.high.z;
    *span = grows ? span_of(both) : *span;
    return grows;
}

bool tl_correct_spans(struct islands *islands, double seconds, struct span *spans)
{
    bool grew = false;
    for (struct host_island *island = islands->list; island < islands->list + islands->count;
         island++) {
        for (int i = 0; island->was_stepped && i < island->members.count; i++) {
            const struct object_range *range = &island->solver->layout.ranges[i];
            int object = island->members.objects[i];
            if (!range->is_body)
                continue;
            struct tracked before = islands->objects[object];
            measure_body(island->solver, range, &islands->objects[object]);
            grew |= correct_span(&before, &islands->objects[object], seconds, &spans[object]);
        }
    }
    return grew;
}
