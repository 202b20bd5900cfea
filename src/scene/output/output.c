#include "scene/output/output.h"

#include "base/check.h"

#include <stdlib.h>

static tulle_status capture_all(tulle_output *output, json_t *measures, tulle_error *error)
{
    /* Captures into the older frame's buffer, so that a call that fails here can be repeated. */
    for (size_t i = 0; i < output->track_count; i++) {
        struct track *track = &output->tracks[i];
        tl_pool_free(&track->before.pool);
        TRY(tl_capture(output->scene, track->source, output->options, &track->before.pool,
                       &track->before.frame, error));
    }
    if (measures)
        TRY(tl_measure_frame(output->scene, measures, error));
    for (size_t i = 0; i < output->track_count; i++) {
        struct held_frame captured = output->tracks[i].before;
        output->tracks[i].before = output->tracks[i].now;
        output->tracks[i].now = captured;
    }
    return TULLE_OK;
}

static tulle_status resume(tulle_output *output, tulle_error *error)
{
    bool at_start = tulle_scene_frame(output->scene) == 0;
    /* Restoring a kept checkpoint replaces the latest, so any refusal must come before. */
    output->first_frame = output->resume_from;
    if (output->resume_from > 0)
        TRY(tl_select_stale_files(output, false, error));
    if (at_start)
        TRY(tl_restore_checkpoint(output, error));
    output->resumed = true;
    output->first_frame = tulle_scene_frame(output->scene);
    if (output->resume_from == 0)
        TRY(tl_select_stale_files(output, at_start && output->first_frame > 0, error));
    if (output->first_frame == 0)
        return TULLE_OK;
    const struct sampling_times *timeline = &output->timeline;
    output->written = 1 + (size_t)(output->first_frame / timeline->every) * timeline->samples;
    /* A last frame that was no multiple of `every` is removed, and so is its row of measures. */
    if (json_array_size(output->measures) > 1 + output->first_frame / timeline->every)
        json_array_remove(output->measures, json_array_size(output->measures) - 1);
    return capture_all(output, NULL, error);
}

static tulle_status begin(tulle_output *output, const tulle_output_def *def, tulle_error *error)
{
    TRY(tl_reload_for(output->scene, def, error));
    TRY(tl_configure_output(output, def, error));
    output->measures = def->measure ? json_array() : NULL;
    output->forces = json_array();
    if (!output->forces || (def->measure && !output->measures))
        return OUT_OF_MEMORY(error);
    TRY(tl_make_folder(output->folder, error));
    TRY(tl_manifest_open(&output->manifest, output->folder, MANIFEST_NAME, error));
    TRY(def->resume || def->resume_from > 0 ? resume(output, error)
                                            : tl_select_stale_files(output, false, error));
    TRY(tl_begin_files(output, error));
    for (size_t i = 0; i < output->recording_count; i++)
        TRY(tl_recording_open(&output->recordings[i], output->written, error));
    return TULLE_OK;
}

/* Ends every recording, and keeps the first failure. */
static void end_recordings(tulle_output *output)
{
    for (size_t i = 0; i < output->recording_count; i++) {
        bool first = output->failure == TULLE_OK;
        tulle_status status =
            tl_recording_end(&output->recordings[i], first ? &output->cause : NULL);
        if (first)
            output->failure = status;
    }
}

static void free_output(tulle_output *output)
{
    for (size_t i = 0; i < output->track_count; i++) {
        tl_pool_free(&output->tracks[i].first.pool);
        tl_pool_free(&output->tracks[i].before.pool);
        tl_pool_free(&output->tracks[i].now.pool);
    }
    tl_takeover_free(&output->takeover);
    tl_manifest_close(&output->manifest);
    json_decref(output->choices);
    json_decref(output->measures);
    json_decref(output->forces);
    tl_pool_free(&output->pool);
    free(output);
}

tulle_status tulle_output_open(tulle_scene *scene, const tulle_output_def *def,
                               tulle_output **output, tulle_error *error)
{
    if (!scene || !def || !output)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_output_open was given NULL");
    tulle_output_def full = tulle_default_output_def();
    *output = NULL;
    TRY(tl_take_def("output_def", def, &full, sizeof full, error));
    *output = calloc(1, sizeof **output);
    if (!*output)
        return OUT_OF_MEMORY(error);
    (*output)->scene = scene;
    tulle_status status = begin(*output, &full, error);
    if (status != TULLE_OK) {
        end_recordings(*output);
        free_output(*output);
        *output = NULL;
    }
    return status;
}

/* How many samples the next frame completes. */
static uint32_t samples_due(const tulle_output *output)
{
    return output->written > 0 ? output->timeline.samples : 1;
}

/* Writes the sample at `share` of the way from the track's previous frame to its current one. */
static tulle_status record(tulle_output *output, size_t index, double share)
{
    const struct track *track = &output->tracks[index];
    struct recording *recordings = output->recordings + index * output->format_count;
    struct frame frame = track->now.frame;
    struct pool pool = {0};
    tulle_status status = TULLE_OK;
    if (share < 1)
        status = tl_frame_between(&track->before.frame, 1 / output->timeline.fps, share, &pool,
                                  &frame, &output->cause);
    for (size_t i = 0; status == TULLE_OK && i < output->format_count; i++)
        status = tl_recording_add(&recordings[i], &frame, &output->cause);
    tl_pool_free(&pool);
    return status;
}

static void *record_all(void *argument)
{
    tulle_output *output = argument;
    uint32_t samples = samples_due(output);
    for (uint32_t sample = 1; sample <= samples; sample++)
        for (size_t i = 0; output->failure == TULLE_OK && i < output->track_count; i++)
            output->failure = record(output, i, (double)sample / samples);
    output->written += samples;
    return NULL;
}

static tulle_status finish_writing(tulle_output *output, tulle_error *error)
{
    if (output->busy)
        pthread_join(output->thread, NULL);
    output->busy = false;
    if (output->failure != TULLE_OK)
        tl_describe(error, "%s", output->cause.message);
    return output->failure;
}

static void end_early(tulle_output *output, uint32_t frame)
{
    output->timeline.last_frame = frame;
    for (size_t i = 0; i < output->recording_count; i++) {
        output->recordings[i].timeline.last_frame = frame;
    }
}

static tulle_status write_if_due(tulle_output *output, uint32_t frame, tulle_error *error)
{
    TRY(finish_writing(output, error));
    if (tulle_scene_is_at_rest(output->scene) && frame < output->timeline.last_frame)
        end_early(output, frame);
    size_t sample = output->written + samples_due(output) - 1;
    uint32_t due = (uint32_t)frame_of_sample(&output->timeline, sample);
    if (sample >= planned_samples(&output->timeline) || frame < due)
        return TULLE_OK;
    if (frame > due)
        return REFUSE(error, "frame %u was due, but the scene is already at %u", due, frame);
    TRY(capture_all(output, output->measures, error));
    output->busy = pthread_create(&output->thread, NULL, record_all, output) == 0;
    if (!output->busy)
        record_all(output);
    return TULLE_OK;
}

tulle_status tulle_output_write(tulle_output *output, tulle_error *error)
{
    if (!output)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_output_write needs an output");
    uint32_t frame = tulle_scene_frame(output->scene), every = output->checkpoint_every;
    TRY(write_if_due(output, frame, error));
    TRY(tl_record_forces(output->scene, output->forces, error));
    bool due = every > 0 && frame > output->first_frame &&
               (frame % every == 0 || frame == output->timeline.last_frame);
    return due ? tulle_output_checkpoint(output, error) : TULLE_OK;
}

tulle_status tulle_output_sync(tulle_output *output, tulle_error *error)
{
    if (!output)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_output_sync needs an output");
    TRY(finish_writing(output, error));
    for (size_t i = 0; i < output->recording_count; i++)
        TRY(tl_recording_sync(&output->recordings[i], error));
    /* Every checkpoint begins with this call. */
    if (output->keep_checkpoints)
        TRY(tl_claim_kept_checkpoint(output, error));
    return tl_manifest_sync(&output->manifest, error);
}

tulle_status tulle_output_close(tulle_output *output, const char *failure, tulle_error *error)
{
    if (!output)
        return TULLE_OK;
    finish_writing(output, NULL);
    end_recordings(output);
    if (output->failure != TULLE_OK && !failure)
        failure = output->cause.message;
    tulle_status status = tl_write_report(output, failure, error);
    if (output->failure != TULLE_OK)
        status = FAIL(error, output->failure, "%s", output->cause.message);
    free_output(output);
    return status;
}
