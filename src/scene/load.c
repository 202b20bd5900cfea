/* Loading a scene's file into a world. */
#include "base/check.h"
#include "base/stopwatch.h"
#include "scene/character/character.h"
#include "scene/constraints/constraints.h"
#include "scene/objects/appearance.h"
#include "scene/persist/cooking.h"
#include "scene/plugins/plugins.h"
#include "scene/scene.h"
#include "world/persist/checkpoint.h"

#include <stdlib.h>
#include <string.h>

static tulle_status build(tulle_scene *scene, tulle_error *error)
{
    const struct scene_source *source = &scene->source;
    TRY(tl_read_spec(source->path, source->text, &scene->pool, &scene->spec, error));
    TRY(tulle_world_create(&source->def, &scene->world, error));
    const char *fallback = tulle_world_fallback(scene->world);
    if (fallback && !tl_add_notice(&scene->spec, &scene->pool, fallback))
        return OUT_OF_MEMORY(error);
    TRY(tl_key_simulations(scene, error));
    TRY(tl_populate(scene->world, &scene->spec, error));
    TRY(tl_set_first_poses(scene->world, &scene->spec, error));
    TRY(tl_attach_plugins(scene->world, &scene->spec, &source->def, error));
    TRY(tl_add_first_constraints(scene->world, &scene->spec, error));
    return tl_run_up(scene->world, &scene->spec, error);
}

static tulle_status build_cooked(tulle_scene *scene, enum cooking_mode mode, tulle_error *error)
{
    struct cooking cooking = {.mode = mode};
    TRY(tl_begin_cooking(scene, scene->source.path, &cooking, error));
    return tl_end_cooking(scene, &cooking, build(scene, error), error);
}

/* A cooked file holds only what today's readers and meshers make. So it is not used under the rules
 * of 1.0, and not rebuilt while a checkpoint supplies meshes. */
static tulle_status load(tulle_scene *scene, enum cooking_mode mode, tulle_error *error)
{
    const struct scene_source *source = &scene->source;
    scene->load_began = seconds_now();
    scene->inputs = (struct inputs){.pool = &scene->pool};
    scene->meshes = (struct generated_meshes){.pool = &scene->pool};
    if (holds_checkpoint(&scene->checkpoint)) {
        scene->meshes.checkpoint = &scene->checkpoint.sections;
        mode = COOK_READ_ONLY;
    }
    struct inputs *watching = tl_watch_inputs(&scene->inputs);
    struct generated_meshes *meshes = tl_use_generated_meshes(&scene->meshes);
    enum intake_rules before = tl_set_intake_rules(source->rules);
    if (source->text)
        tl_note_input(source->path, source->text, strlen(source->text));
    tulle_status status =
        tl_reads_as_1_0() ? build(scene, error) : build_cooked(scene, mode, error);
    tl_set_intake_rules(before);
    tl_use_generated_meshes(meshes);
    scene->meshes.checkpoint = NULL;
    tl_watch_inputs(watching);
    TRY(status);
    if (source->rules == INTAKE_OF_1_0)
        tl_add_notice(&scene->spec, &scene->pool,
                      "release 1.0 began this run, so its files are read, welded and filled as "
                      "they were then; a new run gets the corrections since");
    scene->own_revision = tl_world_revision(scene->world);
    return scene->pool.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

static const char *copy_of(struct pool *pool, const char *text)
{
    return text ? tl_print(pool, "%s", text) : NULL;
}

static tulle_status keep_source(tulle_scene *scene, struct scene_source source,
                                const tulle_world_def *def, tulle_error *error)
{
    source.def = tulle_default_world_def();
    if (def)
        TRY(tl_take_def("world_def", def, &source.def, sizeof source.def, error));
    source.path = copy_of(&scene->pool, source.path);
    source.text = copy_of(&scene->pool, source.text);
    source.def.kernel_folder = copy_of(&scene->pool, source.def.kernel_folder);
    source.def.kernel_options = copy_of(&scene->pool, source.def.kernel_options);
    scene->source = source;
    return scene->pool.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

/* Reads the checkpoint that the output would resume, if any. A damaged one counts as none here, and
 * is reported on resuming. */
static tulle_status find_checkpoint(tulle_scene *scene, const tulle_output_def *output,
                                    tulle_error *error)
{
    if (!output->folder || (!output->resume && output->resume_from == 0)) {
        tl_free_checkpoint_file(&scene->checkpoint);
        return TULLE_OK;
    }
    tulle_status status =
        tl_read_checkpoint_file(&scene->checkpoint, output->folder, output->resume_from, NULL);
    return status == TULLE_NO_MEMORY ? OUT_OF_MEMORY(error) : TULLE_OK;
}

static tulle_status create(struct scene_source source, const tulle_world_def *def,
                           const tulle_output_def *output, enum cooking_mode mode,
                           tulle_scene **scene, tulle_error *error)
{
    if (!source.path || !scene)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_scene_load needs a path and a scene to fill");
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return OUT_OF_MEMORY(error);
    tulle_status status = keep_source(*scene, source, def, error);
    if (status == TULLE_OK && output)
        status = find_checkpoint(*scene, output, error);
    if (holds_checkpoint(&(*scene)->checkpoint))
        (*scene)->source.rules = (*scene)->checkpoint.rules;
    if (status == TULLE_OK)
        status = load(*scene, mode, error);
    if (status != TULLE_OK) {
        tulle_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

tulle_status tulle_scene_load_for(const char *path, const char *text, const tulle_world_def *def,
                                  const tulle_output_def *output, tulle_scene **scene,
                                  tulle_error *error)
{
    struct scene_source source = {path, text, .rules = tl_intake_rules()};
    tulle_output_def full = tulle_default_output_def();
    if (scene)
        *scene = NULL;
    if (output)
        TRY(tl_take_def("output_def", output, &full, sizeof full, error));
    return create(source, def, &full, text ? COOK_READ_ONLY : COOK_IF_COOKED, scene, error);
}

/* What the caller got from the scene stays valid: the pool is kept, and so is the world's address.
 * The same objects are added in the same order, so they get the same handles. */
tulle_status tl_reload_for(tulle_scene *scene, const tulle_output_def *output, tulle_error *error)
{
    if (tulle_scene_frame(scene) > 0 || tl_scene_was_edited(scene))
        return TULLE_OK;
    TRY(find_checkpoint(scene, output, error));
    const struct checkpoint_file *checkpoint = &scene->checkpoint;
    if (!holds_checkpoint(checkpoint) ||
        (checkpoint->rules == scene->source.rules &&
         tl_compare_generated_meshes(&scene->meshes, &checkpoint->sections) == MESHES_SAME))
        return TULLE_OK;
    tulle_scene before = *scene;
    *scene = (tulle_scene){
        .pool = before.pool, .source = before.source, .checkpoint = before.checkpoint};
    scene->source.rules = before.checkpoint.rules;
    if (scene->source.def.beside) /* the world that it first named may be gone */
        scene->source.def.beside = before.world;
    tulle_status status = load(scene, COOK_READ_ONLY, error);
    if (status == TULLE_OK)
        tl_world_exchange(before.world, scene->world);
    tulle_world_destroy(scene->world);
    tl_free_appearances(status == TULLE_OK ? &before.spec : &scene->spec);
    scene->world = before.world;
    before.pool = scene->pool;
    if (status != TULLE_OK)
        *scene = before;
    return status;
}

tulle_status tulle_scene_load_text(const char *path, const char *text, const tulle_world_def *def,
                                   tulle_scene **scene, tulle_error *error)
{
    return tulle_scene_load_for(path, text, def, NULL, scene, error);
}

tulle_status tulle_scene_cook(const char *path, const tulle_world_def *def, tulle_error *error)
{
    tulle_scene *scene = NULL;
    TRY(create((struct scene_source){path, .rules = INTAKE_CURRENT}, def, NULL, COOK_AFRESH, &scene,
               error));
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
    tulle_status status = tl_read_spec(path, text, &pool, &(struct scene_spec){0}, error);
    tl_pool_free(&pool);
    return status;
}

void tulle_scene_destroy(tulle_scene *scene)
{
    if (!scene)
        return;
    tulle_world_destroy(scene->world);
    tl_free_checkpoint_file(&scene->checkpoint);
    tl_free_appearances(&scene->spec);
    tl_pool_free(&scene->pool);
    free(scene);
}
