/* An output folder holds one run. This decides what a new run does with each file that it finds
 * there: keep, continue, replace or refuse. */
#include "base/files/same_file.h"
#include "io/stream/json.h"
#include "scene/objects/appearance.h"
#include "scene/objects/pattern.h"
#include "scene/objects/render.h"
#include "scene/output/output.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* The frame of a kept checkpoint; infinite for its temporary file, and -1 for any other file. */
static double kept_checkpoint_frame(const char *file)
{
    char name[64];
    unsigned frame = (unsigned)strtoul(file + strcspn(file, "0123456789"), NULL, 10);
    size_t length = (size_t)snprintf(name, sizeof name, KEPT_CHECKPOINT_NAME, frame);
    if (strncmp(file, name, length) != 0)
        return -1;
    if (!file[length])
        return frame;
    return strcmp(file + length, TEMPORARY_SUFFIX) == 0 ? (double)INFINITY : -1;
}

static bool is_labels(const struct scene_spec *spec, const char *file)
{
    for (size_t i = 0; i < spec->object_count; i++) {
        const tulle_scene_object *object = &spec->objects[i].shown;
        size_t length = strlen(object->name);
        if (object->garment && object->output && strncmp(file, object->name, length) == 0 &&
            tl_is_listed(file + length, KEYS(LABELS_SUFFIX, LABELS_SUFFIX TEMPORARY_SUFFIX)))
            return true;
    }
    return false;
}

static bool is_side_file(const tulle_output *output, const char *file)
{
    for (const struct side_file *side = output->side_files; side; side = side->next) {
        size_t length = strlen(side->name);
        if (strncmp(file, side->name, length) == 0 &&
            tl_is_listed(file + length, KEYS("", TEMPORARY_SUFFIX)))
            return true;
    }
    return false;
}

static enum file_role role_of(const void *context, const char *file)
{
    const tulle_output *output = context;
    uint32_t first = output->first_frame, every = output->timeline.every;
    double frame = kept_checkpoint_frame(file);
    if (frame >= 0)
        return first == 0 || frame > first ? FILE_REPLACED : FILE_KEPT;
    if (strcmp(file, CHECKPOINT_NAME) == 0)
        return first == 0 ? FILE_REPLACED : FILE_CONTINUED;
    for (size_t i = 0; i < output->recording_count; i++) {
        if (!tl_recording_owns(&output->recordings[i], file, &frame))
            continue;
        if (first == 0 || frame > first - first % every)
            return FILE_REPLACED;
        return frame < 0 ? FILE_CONTINUED : FILE_KEPT;
    }
    bool replaced = is_labels(&output->scene->spec, file) || is_side_file(output, file) ||
                    tl_is_listed(file, KEYS(REPORT_NAME, REPORT_TEMPORARY_NAME,
                                            REPORT_TEMPORARY_NAME TEMPORARY_SUFFIX,
                                            CHECKPOINT_NAME TEMPORARY_SUFFIX));
    return replaced ? FILE_REPLACED : FILE_UNRELATED;
}

bool tulle_scene_has_input(const tulle_scene *scene, const char *path)
{
    if (!scene)
        return false;
    for (const struct input *input = scene->inputs.first; input; input = input->next)
        if (is_same_file(input->path, path))
            return true;
    for (size_t i = 0; i < scene->spec.object_count; i++) {
        const struct object_spec *object = &scene->spec.objects[i];
        if (is_same_file(object->shown.texture, path) ||
            tl_appearance_has_input(&object->appearance->of_source, path) ||
            (object->render &&
             tl_appearance_has_input(&object->render->fine.mesh.appearance, path)))
            return true;
    }
    return false;
}

void tl_hash_inputs(const json_t *inputs, char hash[HASH_TEXT_SIZE])
{
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *each = json_object_get(json_array_get(inputs, i), "xxh128");
        sum = XXH3_64bits_withSeed(json_string_value(each), json_string_length(each), sum);
    }
    snprintf(hash, HASH_TEXT_SIZE, "%016" PRIx64, sum);
}

/* Whether the file starts with a checkpoint's magic bytes, or is a truncated prefix of them. */
static bool begins_as_a_checkpoint(const struct manifest *manifest, const char *name)
{
    char start[sizeof CHECKPOINT_MAGIC - 1];
    int file = openat(dirfd(manifest->listing), name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t count = read(file, start, sizeof start);
    close(file);
    return count >= 0 && memcmp(start, CHECKPOINT_MAGIC, (size_t)count) == 0;
}

/* The manifest lists checkpoints by name, without hashes, so their first bytes must confirm it.
 * `adopting` also lists those of a run that left no manifest. */
static tulle_status check_checkpoints(struct manifest *manifest, bool adopting, tulle_error *error)
{
    rewinddir(manifest->listing);
    for (const struct dirent *entry; (entry = readdir(manifest->listing)) != NULL;) {
        const char *name = entry->d_name;
        if (kept_checkpoint_frame(name) < 0 &&
            !tl_is_listed(name, KEYS(CHECKPOINT_NAME, CHECKPOINT_NAME TEMPORARY_SUFFIX)))
            continue;
        if (!begins_as_a_checkpoint(manifest, name))
            json_object_del(manifest->files, name);
        else if (adopting)
            TRY(tl_manifest_claim(manifest, name, error));
    }
    return TULLE_OK;
}

tulle_status tl_select_stale_files(tulle_output *output, bool restored, tulle_error *error)
{
    struct takeover *takeover = &output->takeover;
    struct manifest *manifest = &output->manifest;
    *takeover = (struct takeover){.manifest = manifest,
                                  .same_owner = restored,
                                  .overwrite = output->overwrite,
                                  .scene = output->scene,
                                  .context = output,
                                  .role_of = role_of,
                                  .is_input = tulle_scene_has_input};
    json_t *inputs = tl_list_inputs(output->scene);
    if (!inputs)
        return OUT_OF_MEMORY(error);
    tl_hash_inputs(inputs, takeover->owner.hash);
    json_decref(inputs);
    tl_locate_owner(&takeover->owner, output->scene->spec.path, output->folder);
    bool unlisted = !*manifest->owner.path;
    if (unlisted)
        TRY(tl_adopt_unlisted_run(output, restored || output->resume_from > 0, error));
    TRY(check_checkpoints(manifest, unlisted && *manifest->owner.path, error));
    return tl_plan_takeover(takeover, error);
}

static tulle_status write_labels(tulle_output *output, struct pool *pool, tulle_error *error)
{
    const struct scene_spec *spec = &output->scene->spec;
    const char **names = TAKE(pool, const char *, 2 * spec->object_count);
    size_t count = 0;
    for (size_t i = 0; names && i < spec->object_count; i++) {
        const tulle_scene_object *object = &spec->objects[i].shown;
        if (!object->garment || !object->output)
            continue;
        names[count++] = tl_print(pool, "%s" LABELS_SUFFIX, object->name);
        names[count++] = tl_print(pool, "%s" LABELS_SUFFIX TEMPORARY_SUFFIX, object->name);
    }
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        TRY(tl_manifest_claim(&output->manifest, names[i], error));
    TRY(tl_write_labels(spec, output->folder, error));
    for (size_t i = 0; i < count; i++) {
        TRY(tl_manifest_adopt(&output->manifest, names[i], error));
        tl_manifest_release(&output->manifest, names[i]);
    }
    return TULLE_OK;
}

tulle_status tl_begin_files(tulle_output *output, tulle_error *error)
{
    /* The checkpoint is removed first, so that a kill never leaves one without its frames. */
    TRY(tl_take_over(&output->takeover, CHECKPOINT_NAME, error));
    TRY(tl_manifest_claim(&output->manifest, CHECKPOINT_NAME, error));
    TRY(tl_manifest_claim(&output->manifest, CHECKPOINT_NAME TEMPORARY_SUFFIX, error));
    for (const struct side_file *side = output->side_files; side; side = side->next)
        TRY(tl_write_side_file(side, output->folder, &output->manifest, error));
    return write_labels(output, &output->pool, error);
}

tulle_status tl_claim_kept_checkpoint(tulle_output *output, tulle_error *error)
{
    char name[64];
    unsigned frame = tulle_scene_frame(output->scene);
    snprintf(name, sizeof name, KEPT_CHECKPOINT_NAME, frame);
    TRY(tl_manifest_claim(&output->manifest, name, error));
    snprintf(name, sizeof name, KEPT_CHECKPOINT_NAME TEMPORARY_SUFFIX, frame);
    return tl_manifest_claim(&output->manifest, name, error);
}
