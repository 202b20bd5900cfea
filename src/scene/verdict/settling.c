#include "scene/verdict/settling.h"

#include "base/vector.h"
#include "scene/character/character.h"
#include "scene/constraints/constraints.h"
#include "scene/timeline/animation.h"
#include "scene/timeline/events.h"
#include "scene/timeline/guide.h"
#include "scene/timeline/playback.h"
#include "scene/tools/tools.h"

/* The share of a still body's vertices that may be moving, as a few do in a tight fold. */
#define MOVING_SHARE 0.01

static double end_of_settings(const struct attribute_spec *setting)
{
    double end = 0;
    for (; setting; setting = setting->next)
        if (setting->times)
            end = fmax(end, setting->times[setting->key_count - 1]);
    return end;
}

/* s: the end of its point cache, or of its clip's first cycle. */
static double end_of_animation(const struct scene_spec *spec, const struct object_spec *object)
{
    const struct clip_playback *cue = object->character ? &object->character->animator->cue : NULL;
    double end = object->animation.sample_count > 0
                     ? tl_last_cached_frame(&object->animation) / spec->fps
                     : 0;
    if (cue && cue->clip && cue->speed != 0)
        end = (cue->to - cue->from) / fabs(cue->speed);
    return fmax(end - spec->start_frame / spec->fps, tl_end_of_playback(object));
}

/* s: the last keyframe, event, constraint or animated pose. Stillness before then does not count as
 * rest. */
static double end_of_timeline(const struct scene_spec *spec)
{
    double end = fmax(end_of_settings(spec->settings), tl_end_of_constraints(spec));
    end = fmax(end, tl_end_of_tools(spec));
    for (size_t i = 0; i < spec->event_count; i++)
        end = fmax(end, fmax(spec->events[i].time, end_of_motion(&spec->events[i].motion)));
    for (size_t i = 0; i < spec->object_count; i++) {
        const struct object_spec *object = &spec->objects[i];
        end = fmax(end, fmax(end_of_settings(object->settings), end_of_motion(&object->motion)));
        end = fmax(end, fmax(end_of_animation(spec, object), tl_end_of_guide(spec, object)));
        for (size_t pin = 0; pin < object->pin_count; pin++)
            end = fmax(end, end_of_motion(&object->pins[pin].motion));
    }
    return end;
}

tulle_status tl_read_stop(const struct node *node, struct scene_spec *spec)
{
    struct stop_spec *stop = &spec->stop;
    *stop = (struct stop_spec){.speed = 0.01, .seconds = 0.5, .after = end_of_timeline(spec)};
    if (!json_is_object(node->json))
        return tl_node_switch(node, &stop->enabled);
    struct node speed = member_of(node, "speed"), seconds = member_of(node, "seconds");
    struct node after = member_of(node, "after");
    stop->enabled = true;
    TRY(tl_check_keys(node, KEYS("speed", "seconds", "after"), NULL));
    TRY(tl_node_number(&speed, 0, LARGEST_NUMBER, &stop->speed));
    TRY(tl_node_number(&seconds, 0, LARGEST_NUMBER, &stop->seconds));
    return tl_node_number(&after, 0, LARGEST_NUMBER, &stop->after);
}

tulle_status tl_take_pose(const tulle_scene *scene, size_t object, struct pool *pool,
                          struct pose *pose, tulle_error *error)
{
    tulle_object handle = scene->spec.objects[object].shown.handle;
    *pose = (struct pose){0};
    if (tulle_count(scene->world, handle, &pose->count, NULL, NULL) != TULLE_OK || pose->count == 0)
        return TULLE_OK;
    pose->positions = TAKE(pool, double, 3 * pose->count);
    if (!pose->positions)
        return OUT_OF_MEMORY(error);
    return tulle_get_positions(scene->world, handle, 0, pose->count, pose->positions, error);
}

/* Uses the displacement over a whole frame, since the last substep's velocity jitters in contact.
 */
static bool is_still(const struct pose *before, const struct pose *after, double furthest)
{
    size_t moving = 0;
    for (size_t v = 0; v < before->count && v < after->count; v++)
        moving += v3_distance(v3_at(after->positions, v), v3_at(before->positions, v)) > furthest;
    return before->count == after->count && (double)moving <= MOVING_SHARE * (double)after->count;
}

static tulle_status step_and_compare(tulle_scene *scene, struct pool *pool, bool *still,
                                     tulle_error *error)
{
    const struct scene_spec *spec = &scene->spec;
    struct pose *before = TAKE(pool, struct pose, spec->object_count), after;
    if (!before)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < spec->object_count; i++)
        TRY(tl_take_pose(scene, i, pool, &before[i], error));
    TRY(tulle_world_step(scene->world, 1 / spec->fps, error));
    /* The step has succeeded, so a pose that cannot be read is no error, and only counts as moving.
     */
    *still = true;
    for (size_t i = 0; *still && i < spec->object_count; i++)
        *still = tl_take_pose(scene, i, pool, &after, NULL) == TULLE_OK &&
                 is_still(&before[i], &after, spec->stop.speed / spec->fps);
    return TULLE_OK;
}

tulle_status tl_step_detecting_rest(tulle_scene *scene, tulle_error *error)
{
    const struct scene_spec *spec = &scene->spec;
    bool watched = spec->stop.enabled && tulle_scene_frame(scene) >= spec->stop.after * spec->fps;
    bool still = false;
    struct pool pool = {0};
    tulle_status status = watched ? step_and_compare(scene, &pool, &still, error)
                                  : tulle_world_step(scene->world, 1 / spec->fps, error);
    tl_pool_free(&pool);
    if (status == TULLE_OK)
        scene->totals.frames_at_rest = still ? scene->totals.frames_at_rest + 1 : 0;
    return status;
}

bool tulle_scene_is_at_rest(const tulle_scene *scene)
{
    return scene && scene->totals.frames_at_rest >=
                        fmax(1, round(scene->spec.stop.seconds * scene->spec.fps));
}
