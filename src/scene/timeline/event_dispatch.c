/* Dispatches events. What is due depends on the frame alone, so a restored state meets the same
 * events again. */
#include "base/motion.h"
#include "scene/scene.h"
#include "scene/timeline/events.h"
#include "world/blades/disc.h"
#include "world/cutting/moving_disc.h"

/* In frames: a time that falls just short of a frame by rounding belongs to that frame. */
#define TIME_SLACK 1e-6

double tl_frame_of_event(const struct scene_spec *spec, double time)
{
    return floor(time * spec->fps + TIME_SLACK);
}

static tulle_status apply_to_target(const tulle_scene *scene, const struct event *event,
                                    tulle_object target, const tulle_disc *disc, v3 travel,
                                    tulle_error *error)
{
    if (event->kind == EVENT_REMOVE || event->kind == EVENT_RETURN)
        return tulle_set_present(scene->world, target, event->kind == EVENT_RETURN, error);
    if (event->kind == EVENT_RESET)
        return tulle_reset_cloth(scene->world, target, error);
    bool present = false;
    TRY(tulle_is_present(scene->world, target, &present, error));
    return present ? tl_cut_onward(scene->world, target, (tulle_cut_mode)event->mode, disc, travel,
                                   error)
                   : TULLE_OK;
}

static tulle_disc disc_at(const struct event *event, double time)
{
    struct affine pose = tl_transform_at(&event->motion, time);
    tulle_disc disc = event->disc;
    v3_put(disc.center, 0, affine_point(&pose, v3_at(disc.center, 0)));
    v3_put(disc.normal, 0, affine_direction(&pose, v3_at(disc.normal, 0)));
    return disc;
}

/* The disc's displacement if that lies mostly within its plane. Otherwise zero, since the whole
 * disc then cuts anew. */
static v3 travel_in_plane(const tulle_disc *from, const tulle_disc *to)
{
    v3 travel = v3_sub(v3_at(to->center, 0), v3_at(from->center, 0));
    v3 normal = v3_unit(v3_at(to->normal, 0));
    double sideways = fabs(v3_dot(travel, normal)) +
                      to->radius * v3_distance(normal, v3_unit(v3_at(from->normal, 0)));
    return 2 * sideways < v3_length(travel) ? travel : (v3){0, 0, 0};
}

/* `earlier` is when the event last acted, or else `time`. */
static tulle_status apply_to_targets(const tulle_scene *scene, const struct event *event,
                                     double earlier, double time, tulle_error *error)
{
    tulle_disc before = disc_at(event, earlier), disc = disc_at(event, time);
    v3 travel = travel_in_plane(&before, &disc);
    for (size_t i = 0; i < event->target_count; i++) {
        tulle_object target = scene->spec.objects[event->targets[i]].shown.handle;
        tulle_status status = apply_to_target(scene, event, target, &disc, travel, error);
        /* The caller may have removed it from the world. */
        if (status != TULLE_OK && status != TULLE_STALE_HANDLE)
            return status;
    }
    return TULLE_OK;
}

/* Whether a disc moves along its normal from keyframe `key` to the next, so that its rim sweeps no
 * wound. */
static bool moves_sideways(const struct event *blade, size_t key)
{
    const tulle_key *keys = blade->motion.keys + key;
    double middle = (keys[0].time + keys[1].time) / 2,
           moment = (keys[1].time - keys[0].time) / 1000;
    tulle_disc from = disc_at(blade, middle - moment), to = disc_at(blade, middle + moment);
    v3 travel = v3_sub(v3_at(to.center, 0), v3_at(from.center, 0));
    return v3_length(travel) > 1e-9 * from.radius &&
           fabs(v3_dot(v3_unit(travel), v3_unit(v3_at(from.normal, 0)))) > 0.97;
}

/* Cuts with the whole disc along the part of the blade's path, from keyframe `key` to the next,
 * that falls within the frame. */
static tulle_status sweep_segment(const tulle_scene *scene, const struct event *blade, size_t key,
                                  uint32_t frame, tulle_error *error)
{
    const tulle_key *from = &blade->motion.keys[key], *to = from + 1;
    double fps = scene->spec.fps;
    double start = fmax(from->time, frame / fps), end = fmin(to->time, (frame + 1) / fps);
    if (start >= end || (blade->mode == TULLE_CUT_SPLIT && !moves_sideways(blade, key)))
        return TULLE_OK;
    int discs = (int)tl_blade_discs(blade, key, end - start);
    double stride = (end - start) / discs;
    if (blade->mode == TULLE_CUT_REMOVE && key == 0 && (frame == 0 || start == from->time))
        TRY(apply_to_targets(scene, blade, start, start, error));
    for (int i = 0; i < discs; i++)
        TRY(apply_to_targets(scene, blade, start + stride * i, start + stride * (i + 1), error));
    return TULLE_OK;
}

static tulle_status dispatch(const tulle_scene *scene, const struct event *event, uint32_t frame,
                             tulle_error *error)
{
    /* Teleports are applied in character/posing.c. */
    if (event->kind == EVENT_TELEPORT)
        return TULLE_OK;
    if (event->kind != EVENT_BLADE)
        return tl_frame_of_event(&scene->spec, event->time) == frame
                   ? apply_to_targets(scene, event, event->time, event->time, error)
                   : TULLE_OK;
    for (size_t key = 0; !event->shape.edge && key + 1 < event->motion.key_count; key++)
        TRY(sweep_segment(scene, event, key, frame, error));
    return TULLE_OK;
}

tulle_status tl_dispatch_events(const tulle_scene *scene, uint32_t frame, tulle_error *error)
{
    for (size_t i = 0; i < scene->spec.event_count; i++) {
        const struct event *event = &scene->spec.events[i];
        tulle_error cause = {""};
        tulle_status status = dispatch(scene, event, frame, &cause);
        if (status != TULLE_OK)
            return FAIL(error, status, "events[%zu]: %s", event->index, cause.message);
    }
    return TULLE_OK;
}

static tulle_status add_blade(tulle_world *world, const struct scene_spec *spec,
                              struct event *event, tulle_error *error)
{
    tulle_object *bodies = TAKE(spec->pool, tulle_object, event->target_count);
    if (!bodies)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < event->target_count; i++)
        bodies[i] = spec->objects[event->targets[i]].shown.handle;
    tulle_blade_def def = event->shape.edge ? event->shape : tulle_default_blade_def();
    def.bodies = bodies;
    def.body_count = event->target_count;
    def.motion = event->motion;
    return def.edge ? tulle_add_blade(world, &def, &event->blade, error)
                    : tl_add_disc_blade(world, &event->disc, def, &event->blade, error);
}

tulle_status tl_add_blades(tulle_world *world, struct scene_spec *spec, tulle_error *error)
{
    for (size_t i = 0; i < spec->event_count; i++) {
        struct event *event = spec->events + i;
        tulle_error cause = {""};
        tulle_status status = event->kind == EVENT_BLADE && event->mode == TULLE_CUT_SPLIT
                                  ? add_blade(world, spec, event, &cause)
                                  : TULLE_OK;
        if (status != TULLE_OK)
            return FAIL(error, status, "%s: events[%zu]: %s", spec->path, event->index,
                        cause.message);
    }
    return TULLE_OK;
}
