/* Finds the files of a run that has no manifest: one of release 1.0, or one that was copied without
 * its hidden file. */
#include "io/stream/json.h"
#include "scene/objects/pattern.h"
#include "scene/output/output.h"

#include <string.h>
#include <unistd.h>

/* What the earlier run's report, finished or temporary, says of its files. */
struct earlier_run {
    const char *formats;
    struct sampling_times timeline;
    double last_written; /* infinite for a run that was killed */
    bool has_temporaries;
};

static bool is_among(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)) != NULL; at++)
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

static uint32_t count_in(const json_t *object, const char *key, uint32_t least, uint32_t most)
{
    return (uint32_t)fmin(fmax(json_number_value(json_object_get(object, key)), least), most);
}

static struct earlier_run read_run(const json_t *report)
{
    const json_t *choices = json_object_get(report, "output");
    uint32_t frames = count_in(report, "frames", 0, TULLE_MAX_FRAMES);
    bool finished = json_is_null(json_object_get(report, "failure"));
    return (struct earlier_run){
        .formats = json_string_value(json_object_get(choices, "format")),
        .timeline = {.every = count_in(choices, "every", 1, INT32_MAX),
                     .last_frame = finished ? frames : TULLE_MAX_FRAMES,
                     .samples = count_in(choices, "samples", 1, TULLE_MAX_SAMPLES)},
        .last_written = json_object_get(report, "frames") ? (double)frames : (double)INFINITY,
        .has_temporaries = !finished};
}

static tulle_status adopt(tulle_output *output, const struct earlier_run *run, const char *name,
                          struct pool *pool, tulle_error *error)
{
    for (int suffixes = 0; suffixes <= (run->has_temporaries ? 2 : 0); suffixes++) {
        if (!name)
            return OUT_OF_MEMORY(error);
        TRY(tl_manifest_adopt(&output->manifest, name, error));
        name = tl_print(pool, "%s" TEMPORARY_SUFFIX, name);
    }
    return TULLE_OK;
}

/* A killed run's frames are those that follow its checkpoint, or its start, without a gap. */
static tulle_status adopt_frames(tulle_output *output, const struct earlier_run *run,
                                 const struct recording *old, struct pool *pool, tulle_error *error)
{
    for (size_t sample = 0; sample < planned_samples(&run->timeline); sample++) {
        double frame = frame_of_sample(&run->timeline, sample);
        if (frame > run->last_written)
            break;
        const char *path = tl_numbered_path(old, sample, pool);
        TRY(adopt(output, run, path, pool, error));
        if (isinf(run->last_written) && frame > output->first_frame && access(path, F_OK) != 0)
            break;
    }
    return TULLE_OK;
}

static tulle_status adopt_object(tulle_output *output, const struct earlier_run *run,
                                 const char *name, struct pool *pool, tulle_error *error)
{
    const struct format *format = NULL;
    for (size_t i = 0; (format = tl_format_at(i)) != NULL; i++) {
        const struct frame_writer *writer = format->writer;
        if (!writer || !is_among(run->formats, format->name))
            continue;
        struct recording old = {.extension = format->name,
                                .folder = output->folder,
                                .name = name,
                                .timeline = run->timeline};
        TRY(writer->numbered
                ? adopt_frames(output, run, &old, pool, error)
                : adopt(output, run, tl_print(pool, "%s.%s", name, format->name), pool, error));
        if (writer->beside)
            TRY(adopt(output, run, tl_print(pool, "%s.%s", name, writer->beside), pool, error));
    }
    return adopt(output, run, tl_print(pool, "%s" LABELS_SUFFIX, name), pool, error);
}

/* A report of release 1.0 has no `files`, so they are recognised by their names alone. */
static tulle_status adopt_files(tulle_output *output, const json_t *report, struct pool *pool,
                                tulle_error *error)
{
    const json_t *files = json_object_get(report, "files");
    const json_t *names = files ? NULL : json_object_get(report, "written");
    struct earlier_run run = read_run(report);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_is_string(json_array_get(names, i)))
            TRY(adopt_object(output, &run, json_string_value(json_array_get(names, i)), pool,
                             error));
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        const char *name = json_string_value(json_object_get(file, "name"));
        const char *hash = json_string_value(json_object_get(file, "xxh128"));
        if (name && hash)
            TRY(tl_manifest_list(&output->manifest, name,
                                 json_integer_value(json_object_get(file, "bytes")), hash, error));
    }
    return TULLE_OK;
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* A report tells only where its scene was. A scene of the same name is that one, moved or copied,
 * if it has the same inputs, or if the output is now in its folder and no longer in the other's. */
static bool has_moved(const struct owner *then, const struct owner *now)
{
    const char *name = now->path + folder_length(now->path), *way = now->relative;
    while (strncmp(way, "../", 3) == 0)
        way += 3;
    size_t length = folder_length(now->path);
    bool is_above_old = strncmp(then->path, now->path, length) == 0;
    return strcmp(then->path + folder_length(then->path), name) == 0 &&
           (strcmp(then->hash, now->hash) == 0 || (strcmp(way, name) == 0 && !is_above_old));
}

/* Leaves `report` NULL unless the file is a run's report, or the temporary report that release 1.0
 * writes when a run begins. */
static tulle_status read_report(tulle_output *output, const char *path, json_t **report,
                                tulle_error *error)
{
    if (tl_read_json(path, NULL, report, NULL) == TULLE_NO_MEMORY)
        return OUT_OF_MEMORY(error);
    const char *scene = json_string_value(json_object_get(*report, "scene"));
    if (!scene || !*scene || !json_is_integer(json_object_get(*report, "tulle")) ||
        !json_is_array(json_object_get(*report, "written"))) {
        json_decref(*report);
        *report = NULL;
        return TULLE_OK;
    }
    struct owner *owner = &output->manifest.owner;
    snprintf(owner->path, sizeof owner->path, "%s", scene);
    tl_hash_inputs(json_object_get(*report, "inputs"), owner->hash);
    output->takeover.same_owner |= has_moved(owner, &output->takeover.owner);
    return tl_manifest_adopt(&output->manifest, path, error);
}

tulle_status tl_adopt_unlisted_run(tulle_output *output, bool has_checkpoint, tulle_error *error)
{
    json_t *report = NULL;
    struct pool pool = {0};
    tulle_status status = read_report(output, output->report_path, &report, error);
    if (status == TULLE_OK && !report)
        status = read_report(output, output->report_temporary_path, &report, error);
    if (status == TULLE_OK && !report && has_checkpoint) {
        /* A run can only be resumed with the objects and the options that it had. */
        output->manifest.owner = output->takeover.owner;
        report =
            json_pack("{s:O, s:o}", "output", output->choices, "written", tl_list_written(output));
        status = report ? TULLE_OK : OUT_OF_MEMORY(error);
    }
    if (status == TULLE_OK && report)
        status = adopt_files(output, report, &pool, error);
    for (const struct side_file *side = output->side_files; side; side = side->next)
        if (status == TULLE_OK && has_checkpoint && !json_object_get(report, "files"))
            status = tl_manifest_adopt(&output->manifest, side->name, error);
    tl_pool_free(&pool);
    json_decref(report);
    return status;
}
