#include "scene/scene.h"

#include "base/stopwatch.h"
#include "scene/animation.h"
#include "scene/character.h"
#include "scene/constraints.h"
#include "scene/cooking.h"
#include "scene/playback.h"
#include "scene/plugins.h"
#include "scene/settling.h"
#include "world/checkpoint.h"

#include <math.h>
#include <stdlib.h>

static tulle_status load(tulle_scene *scene, const char *path, const char *text,
                         const tulle_world_def *def, tulle_error *error)
{
    TRY(tl_read_plan(path, text, &scene->pool, &scene->plan, error));
    TRY(tulle_world_create(def, &scene->world, error));
    TRY(tl_key_simulations(scene, def, error));
    TRY(tl_populate(scene->world, &scene->plan, error));
    TRY(tl_take_first_poses(scene->world, &scene->plan, error));
    TRY(tl_attach_plugins(scene->world, &scene->plan, def, error));
    TRY(tl_add_first_constraints(scene->world, &scene->plan, error));
    return tl_run_up(scene->world, &scene->plan, error);
}

static tulle_status load_cooked(tulle_scene *scene, const char *path, const char *text,
                                const tulle_world_def *def, enum cooking_mode mode,
                                tulle_error *error)
{
    struct cooking cooking = {.mode = mode};
    scene->load_began = seconds_now();
    TRY(tl_begin_cooking(scene, path, &cooking, error));
    return tl_end_cooking(scene, &cooking, load(scene, path, text, def, error), error);
}

static tulle_status create(const char *path, const char *text, const tulle_world_def *def,
                           enum cooking_mode mode, tulle_scene **scene, tulle_error *error)
{
    if (!path || !scene)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_scene_load needs a path and a scene to fill");
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return OUT_OF_MEMORY(error);
    (*scene)->inputs.pool = &(*scene)->pool;
    struct inputs *watching = tl_watch_inputs(&(*scene)->inputs);
    if (text)
        tl_note_input(path, text, strlen(text));
    tulle_status status = load_cooked(*scene, path, text, def, mode, error);
    tl_watch_inputs(watching);
    if (status == TULLE_OK && (*scene)->pool.failed)
        status = OUT_OF_MEMORY(error);
    if (status != TULLE_OK) {
        tulle_scene_destroy(*scene);
        *scene = NULL;
        return status;
    }
    (*scene)->own_stamp = tl_world_stamp((*scene)->world);
    return TULLE_OK;
}

tulle_status tulle_scene_load_text(const char *path, const char *text, const tulle_world_def *def,
                                   tulle_scene **scene, tulle_error *error)
{
    return create(path, text, def, text ? COOK_READ_ONLY : COOK_IF_COOKED, scene, error);
}

tulle_status tulle_scene_cook(const char *path, const tulle_world_def *def, tulle_error *error)
{
    tulle_scene *scene = NULL;
    TRY(create(path, NULL, def, COOK_AFRESH, &scene, error));
    tulle_scene_destroy(scene);
    return TULLE_OK;
}

tulle_status tulle_scene_load(const char *path, const tulle_world_def *def, tulle_scene **scene,
                              tulle_error *error)
{
    return tulle_scene_load_text(path, NULL, def, scene, error);
}

tulle_status tulle_scene_check(const char *path, const char *text, tulle_error *error)
{
    if (!path)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_scene_check needs a path");
    struct pool pool = {0};
    tulle_status status = tl_read_plan(path, text, &pool, &(struct scene_plan){0}, error);
    tl_pool_free(&pool);
    return status;
}

void tulle_scene_destroy(tulle_scene *scene)
{
    if (!scene)
        return;
    tulle_world_destroy(scene->world);
    tl_pool_free(&scene->pool);
    free(scene);
}

tulle_world *tulle_scene_world(const tulle_scene *scene)
{
    return scene ? scene->world : NULL;
}

double tulle_scene_fps(const tulle_scene *scene)
{
    return scene ? scene->plan.fps : 0;
}

uint32_t tulle_scene_frames(const tulle_scene *scene)
{
    return scene ? scene->plan.frames : 0;
}

uint32_t tulle_scene_frame(const tulle_scene *scene)
{
    return scene ? (uint32_t)llround(tulle_world_time(scene->world) * scene->plan.fps) : 0;
}

const tulle_scene_object *tulle_scene_object_at(const tulle_scene *scene, size_t index)
{
    return scene && index < scene->plan.object_count ? &scene->plan.objects[index].shown : NULL;
}

const char *tulle_scene_notice_at(const tulle_scene *scene, size_t index)
{
    const struct notice *notice = scene ? scene->plan.notices : NULL;
    for (; notice && index > 0; index--)
        notice = notice->next;
    return notice ? notice->text : NULL;
}

bool tl_is_torn(const tulle_scene *scene, const struct object_plan *object)
{
    size_t vertices = 0, triangles = 0;
    return object->shown.is_cloth &&
           tulle_count(scene->world, object->shown.handle, &vertices, &triangles, NULL) ==
               TULLE_OK &&
           (vertices != object->def.vertex_count ||
            triangles != object->def.triangle_count + object->stitched_triangles);
}

static tulle_status advance(tulle_scene *scene, uint32_t frame, tulle_error *error)
{
    if (frame == 0)
        TRY(tl_note_start(scene, error));
    TRY(tl_fire_events(scene, frame, error));
    TRY(tl_fire_constraints(scene->world, &scene->plan, frame, error));
    for (size_t i = 0; i < scene->plan.object_count; i++) {
        const struct object_plan *object = &scene->plan.objects[i];
        tulle_status status =
            object->character
                ? tl_act(scene->world, &scene->plan, object, frame, error)
                : tl_feed_animation(scene->world, object, scene->plan.start_frame + frame, error);
        if (status == TULLE_OK)
            status = tl_feed_playback(scene->world, object, frame, error);
        /* The caller may have removed the collider from the world. */
        if (status != TULLE_OK && status != TULLE_STALE_HANDLE)
            return status;
    }
    return tl_step_watching(scene, error);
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
    totals->last_crossings = step->crossings;
    if (step->crossings > totals->most_crossings)
        totals->most_crossings = step->crossings;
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
    scene->own_stamp = tl_world_stamp(scene->world);
    if (status != TULLE_OK)
        return FAIL(error, status, "frame %u: %s", frame + 1, cause.message);
    count_step(&scene->totals, tulle_world_last_step(scene->world), seconds_now() - began);
    return TULLE_OK;
}

bool tl_scene_was_edited(const tulle_scene *scene)
{
    return scene->edited || scene->own_stamp != tl_world_stamp(scene->world);
}

tulle_status tl_scene_skim(tulle_scene *scene, uint32_t frame, const struct sections *checkpoint,
                           tulle_error *error)
{
    tulle_world *world = scene->world;
    tulle_status status = TULLE_OK;
    double began = 0;
    scene->edited = tl_scene_was_edited(scene);
    tl_world_set_skimming(world, true);
    for (uint32_t done = 0; status == TULLE_OK && done < frame; done++) {
        began = tulle_world_time(world);
        status = advance(scene, done, error);
    }
    tl_world_set_skimming(world, false);
    if (status == TULLE_OK)
        status = tl_world_load(world, checkpoint, began, error);
    scene->own_stamp = tl_world_stamp(world);
    return status;
}

double tl_setup_seconds(const tulle_scene *scene)
{
    return (scene->first_step_began > 0 ? scene->first_step_began : seconds_now()) -
           scene->load_began;
}
