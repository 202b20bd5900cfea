/* Checks a tulle_output_def, and decides what will be written, before any file is touched. */
#include "base/check.h"
#include "scene/output/output.h"

#include <strings.h>

void tulle_init_output_def(tulle_output_def *def, size_t size)
{
    tulle_output_def defaults = {.format = "obj", .every = 1, .samples = 1};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static const struct format *writable_format_at(size_t index)
{
    const struct format *format = NULL;
    for (size_t i = 0; (format = tl_format_at(i)) != NULL; i++)
        if (format->writer && index-- == 0)
            break;
    return format;
}

const char *tulle_output_format_at(size_t index)
{
    const struct format *format = writable_format_at(index);
    return format ? format->name : NULL;
}

static tulle_status add_format(tulle_output *output, const char *name, size_t length,
                               tulle_error *error)
{
    const struct format *format = NULL;
    for (size_t i = 0; (format = writable_format_at(i)) != NULL; i++)
        if (strlen(format->name) == length && strncasecmp(format->name, name, length) == 0)
            break;
    if (!format || output->format_count == MOST_FORMATS)
        return REFUSE(error, "there is no output format \"%.*s\"", (int)length, name);
    for (size_t i = 0; i < output->format_count; i++) {
        const struct format *other = output->formats[i];
        if (other == format)
            return TULLE_OK;
        if (other->writer->beside && format->writer->beside)
            return REFUSE(error, "%s and %s would share one .%s file; choose one", other->name,
                          format->name, format->writer->beside);
    }
    output->formats[output->format_count++] = format;
    return TULLE_OK;
}

static tulle_status read_formats(tulle_output *output, const tulle_output_def *def,
                                 tulle_error *error)
{
    const char *name = def->format;
    do {
        size_t length = strcspn(name, ",");
        TRY(add_format(output, name, length, error));
        name += length;
    } while (*name++);
    bool channels = false;
    output->options = (struct capture_options){def->velocities || def->samples > 1, def->fit};
    for (size_t i = 0; i < output->format_count; i++) {
        channels |= output->formats[i]->writer->channels;
        output->options.fit |= output->formats[i]->writer->always_fit;
    }
    if ((def->velocities || def->fit) && !channels)
        return REFUSE(error, "%s cannot hold %s; add usd, mc, mcx, ply or vtk", def->format,
                      def->velocities ? "velocities" : "strain and stress");
    return TULLE_OK;
}

static tulle_status accept_def(tulle_output *output, const tulle_output_def *def,
                               tulle_error *error)
{
    uint32_t frame = tulle_scene_frame(output->scene);
    if (!def->folder || !*def->folder || !def->format)
        return REFUSE(error, "output needs a folder and a format");
    if (def->every == 0 || def->last_frame > TULLE_MAX_FRAMES)
        return REFUSE(error,
                      "output needs `every` above 0 and `last_frame` at most %d, not %u and %u",
                      TULLE_MAX_FRAMES, def->every, def->last_frame);
    if (def->samples == 0 || def->samples > TULLE_MAX_SAMPLES)
        return REFUSE(error, "output needs from 1 to %d samples a frame, not %u", TULLE_MAX_SAMPLES,
                      def->samples);
    if (def->samples > 1 && def->every > 1)
        return REFUSE(error, "samples between frames need every frame, but `every` is %u",
                      def->every);
    if (frame != 0 && (!def->resume || def->resume_from > 0))
        return REFUSE(error, "output starts at frame 0, but the scene is at %u", frame);
    if (frame > def->last_frame)
        return REFUSE(error, "the scene is already at frame %u, past the last frame, %u", frame,
                      def->last_frame);
    output->timeline =
        (struct sampling_times){output->scene->spec.fps, def->every, def->last_frame, def->samples};
    output->folder = tl_print(&output->pool, "%s", def->folder);
    output->report_path = tl_print(&output->pool, "%s/" REPORT_NAME, def->folder);
    output->report_temporary_path =
        tl_print(&output->pool, "%s/" REPORT_TEMPORARY_NAME, def->folder);
    output->checkpoint_path = tl_print(&output->pool, "%s/" CHECKPOINT_NAME, def->folder);
    output->checkpoint_every = def->checkpoint_every;
    output->keep_checkpoints = def->keep_checkpoints;
    output->overwrite = def->overwrite != 0;
    output->resume_from = def->resume_from;
    return output->pool.failed ? OUT_OF_MEMORY(error) : read_formats(output, def, error);
}

static tulle_status record_choices(tulle_output *output, const tulle_output_def *def,
                                   tulle_error *error)
{
    char names[MOST_FORMATS * 8] = "";
    for (size_t i = 0; i < output->format_count; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? "," : "", output->formats[i]->name);
    }
    output->choices =
        json_pack("{s:s, s:I, s:I, s:b, s:b, s:b}", "format", names, "every",
                  (json_int_t)def->every, "samples", (json_int_t)def->samples, "velocities",
                  def->velocities, "fit", def->fit, "measure", def->measure);
    return output->choices ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status check_measurable(const struct scene_spec *spec, tulle_error *error)
{
    for (size_t i = 0; i < spec->object_count; i++)
        if (spec->objects[i].changes || spec->objects[i].shown.is_softbody)
            return REFUSE(error,
                          "\"%s\" cannot be measured: measures cover neither soft bodies, nor "
                          "cloth that is cut or can tear",
                          spec->objects[i].shown.name);
    return TULLE_OK;
}

static tulle_status prepare_track(tulle_output *output, const tulle_output_def *def,
                                  struct track *track, tulle_error *error)
{
    TRY(tl_capture(output->scene, track->source, output->options, &track->first.pool,
                   &track->first.frame, error));
    track->now.frame = track->first.frame;
    unsigned side_files = 0;
    for (size_t i = 0; i < output->format_count; i++) {
        const struct frame_writer *writer = output->formats[i]->writer;
        struct recording *recording = &output->recordings[output->recording_count++];
        *recording = (struct recording){.extension = output->formats[i]->name,
                                        .writer = writer,
                                        .manifest = &output->manifest,
                                        .folder = output->folder,
                                        .name = track->source->name,
                                        .timeline = output->timeline,
                                        .axes = output->scene->spec.axes,
                                        .model = track->first.frame,
                                        .changes = track->source->object->changes};
        if (!writer->channels || !def->velocities)
            recording->model.velocities = NULL;
        if (!writer->channels || !(def->fit || writer->always_fit))
            recording->model.scalar_count = 0;
        /* A file that release 1.0 began goes on as it is, without a soft body's materials. */
        if (output->scene->source.rules == INTAKE_OF_1_0)
            recording->model.mesh.appearance = (struct appearance){0};
        TRY(tl_recording_plan(recording, error));
        side_files |= writer->side_files;
    }
    return !side_files ||
                   tl_list_side_files(&track->first.frame.mesh.appearance,
                                      side_files & SIDE_LIBRARY, &output->pool, &output->side_files)
               ? TULLE_OK
               : OUT_OF_MEMORY(error);
}

tulle_status tl_configure_output(tulle_output *output, const tulle_output_def *def,
                                 tulle_error *error)
{
    struct written_mesh *meshes = NULL;
    size_t count = 0;
    TRY(accept_def(output, def, error));
    TRY(record_choices(output, def, error));
    TRY(tl_list_written_meshes(&output->scene->spec, &output->pool, &meshes, &count, error));
    output->tracks = TAKE(&output->pool, struct track, count);
    output->recordings = TAKE(&output->pool, struct recording, count * output->format_count);
    if (!output->tracks || !output->recordings)
        return OUT_OF_MEMORY(error);
    output->track_count = count;
    for (size_t i = 0; i < count; i++) {
        output->tracks[i].source = &meshes[i];
        TRY(prepare_track(output, def, &output->tracks[i], error));
    }
    return def->measure ? check_measurable(&output->scene->spec, error) : TULLE_OK;
}
