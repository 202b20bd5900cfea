/* Stepping a scene, fast-forwarding it to a checkpoint, and its accessors. */
#include "scene/scene.h"

#include "base/stopwatch.h"
#include "scene/character/character.h"
#include "scene/constraints/constraints.h"
#include "scene/timeline/animation.h"
#include "scene/timeline/guide.h"
#include "scene/timeline/playback.h"
#include "scene/tools/tools.h"
#include "scene/verdict/settling.h"
#include "world/jumps/lookahead.h"
#include "world/persist/checkpoint.h"

#include <math.h>
#include <string.h>

tulle_world *tulle_scene_world(const tulle_scene *scene)
{
    return scene ? scene->world : NULL;
}

double tulle_scene_fps(const tulle_scene *scene)
{
    return scene ? scene->spec.fps : 0;
}

uint32_t tulle_scene_frames(const tulle_scene *scene)
{
    return scene ? scene->spec.frames : 0;
}

uint32_t tulle_scene_frame(const tulle_scene *scene)
{
    return scene ? (uint32_t)llround(tulle_world_time(scene->world) * scene->spec.fps) : 0;
}

const tulle_scene_object *tulle_scene_object_at(const tulle_scene *scene, size_t index)
{
    return scene && index < scene->spec.object_count ? &scene->spec.objects[index].shown : NULL;
}

const char *tulle_scene_notice_at(const tulle_scene *scene, size_t index)
{
    const struct notice *notice = scene ? scene->spec.notices : NULL;
    for (; notice && index > 0; index--)
        notice = notice->next;
    return notice ? notice->text : NULL;
}

bool tl_is_torn(const tulle_scene *scene, const struct object_spec *object)
{
    size_t vertices = 0, triangles = 0;
    return object->shown.is_cloth &&
           tulle_count(scene->world, object->shown.handle, &vertices, &triangles, NULL) ==
               TULLE_OK &&
           (vertices != object->def.vertex_count ||
            triangles != object->def.triangle_count + object->stitched_triangles);
}

static bool has_notice(const tulle_scene *scene, const char *text)
{
    for (const struct notice *notice = scene->spec.notices; notice; notice = notice->next)
        if (strcmp(notice->text, text) == 0)
            return true;
    return false;
}

/* Names the first object that jumped, once however often the frame is stepped. The step has
 * succeeded, so a notice for which memory runs out is no error. */
static void tell_of_jump(tulle_scene *scene, uint32_t frame)
{
    for (size_t i = 0; i < scene->spec.object_count; i++) {
        const tulle_scene_object *object = &scene->spec.objects[i].shown;
        double metres = tl_last_jump(scene->world, object->handle);
        if (metres == 0)
            continue;
        tulle_error notice;
        tl_describe(&notice,
                    "\"%s\" jumps %.1f m in frame %u, which is taken as a cut between shots: what "
                    "it holds or wears goes along; raise solver.jump_distance if it is motion",
                    object->name, metres, frame);
        if (!has_notice(scene, notice.message))
            (void)tl_add_notice(&scene->spec, &scene->pool, notice.message);
        return;
    }
}

static tulle_status advance(tulle_scene *scene, uint32_t frame, tulle_error *error)
{
    if (frame == 0)
        TRY(tl_record_start(scene, error));
    TRY(tl_dispatch_events(scene, frame, error));
    TRY(tl_dispatch_constraints(scene->world, &scene->spec, frame, error));
    TRY(tl_dispatch_tools(scene->world, &scene->spec, frame, error));
    for (size_t i = 0; i < scene->spec.object_count; i++) {
        const struct object_spec *object = &scene->spec.objects[i];
        tulle_status status =
            object->character
                ? tl_pose_characters(scene->world, &scene->spec, object, frame, error)
                : tl_feed_animation(scene->world, object, scene->spec.start_frame + frame,
                                    1 / scene->spec.fps, error);
        if (status == TULLE_OK)
            status = tl_feed_playback(scene->world, object, frame, error);
        if (status == TULLE_OK)
            status = tl_feed_guide(scene, i, frame, error);
        /* The caller may have removed the collider from the world. */
        if (status != TULLE_OK && status != TULLE_STALE_HANDLE)
            return status;
    }
    TRY(tl_step_detecting_rest(scene, error));
    if (tulle_world_last_step(scene->world)->jumps > 0)
        tell_of_jump(scene, frame + 1);
    return TULLE_OK;
}

static void count_step(struct run_totals *totals, const tulle_step_stats *step, double seconds)
{
    if (totals->steps == 0 || step->substeps < totals->fewest_substeps)
        totals->fewest_substeps = step->substeps;
    if (step->substeps > totals->most_substeps)
        totals->most_substeps = step->substeps;
    totals->steps++;
    totals->substeps += step->substeps;
    totals->replays += step->replays;
    totals->launches += step->launches;
    totals->host_waits += step->host_waits;
    totals->forced += step->forced;
    totals->last_intersections = step->crossings;
    if (step->crossings > totals->most_intersections)
        totals->most_intersections = step->crossings;
    totals->implicit_frames += step->is_implicit;
    totals->frames_over_tolerance += step->missed_tolerance;
    totals->iterations += step->iterations;
    totals->largest_residual = fmax(totals->largest_residual, step->residual);
    totals->seconds += seconds;
}

tulle_status tulle_scene_step(tulle_scene *scene, tulle_error *error)
{
    if (!scene)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_scene_step needs a scene");
    double began = seconds_now();
    if (scene->first_step_began == 0)
        scene->first_step_began = began;
    uint32_t frame = tulle_scene_frame(scene);
    tulle_error cause = {""};
    scene->edited = tl_scene_was_edited(scene);
    tulle_status status = advance(scene, frame, &cause);
    scene->own_revision = tl_world_revision(scene->world);
    if (status != TULLE_OK)
        return FAIL(error, status, "frame %u: %s", frame + 1, cause.message);
    count_step(&scene->totals, tulle_world_last_step(scene->world), seconds_now() - began);
    return TULLE_OK;
}

bool tl_scene_was_edited(const tulle_scene *scene)
{
    return scene->edited || scene->own_revision != tl_world_revision(scene->world);
}

tulle_status tl_scene_fast_forward(tulle_scene *scene, uint32_t frame,
                                   const struct sections *checkpoint, tulle_error *error)
{
    tulle_world *world = scene->world;
    tulle_status status = TULLE_OK;
    double began = 0;
    scene->edited = tl_scene_was_edited(scene);
    tl_world_set_fast_forward(world, true);
    for (uint32_t done = 0; status == TULLE_OK && done < frame; done++) {
        began = tulle_world_time(world);
        status = advance(scene, done, error);
    }
    tl_world_set_fast_forward(world, false);
    if (status == TULLE_OK)
        status = tl_world_load(world, checkpoint, began, error);
    scene->own_revision = tl_world_revision(world);
    return status;
}

double tl_setup_seconds(const tulle_scene *scene)
{
    return (scene->first_step_began > 0 ? scene->first_step_began : seconds_now()) -
           scene->load_began;
}
