#include "viewer/live/simulation.h"

#include <stdlib.h>

tulle_object handle_of(const tulle_scene *scene, size_t object)
{
    const tulle_scene_object *found = tulle_scene_object_at(scene, object);
    return object == WORLD ? tulle_whole_world() : found ? found->handle : (tulle_object){0};
}

unsigned owner_of(const tulle_scene *scene, size_t object)
{
    const tulle_scene_object *found = tulle_scene_object_at(scene, object);
    if (!found)
        return TULLE_ON_WORLD;
    return found->is_cloth      ? TULLE_ON_CLOTH
           : found->is_softbody ? TULLE_ON_SOFTBODY
                                : TULLE_ON_COLLIDER;
}

size_t object_count_of(const tulle_scene *scene)
{
    size_t count = 0;
    while (tulle_scene_object_at(scene, count))
        count++;
    return count;
}

const tulle_attribute *attribute_of(const tulle_scene *scene, size_t object, size_t index)
{
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++)
        if ((row->owners & owner_of(scene, object)) && index-- == 0)
            return row;
    return object == WORLD ? NULL
                           : tulle_plugin_attribute_at(tulle_scene_world(scene),
                                                       handle_of(scene, object), index);
}

double number_of(const tulle_scene *scene, size_t object, const char *name)
{
    double numbers[3] = {0};
    tulle_get(tulle_scene_world(scene), handle_of(scene, object), name, 0, numbers, NULL);
    return numbers[0];
}

uint32_t last_frame_of(const struct simulation *simulation)
{
    return simulation->recording ? simulation->recording->last_frame
                                 : tulle_scene_frames(simulation->scenes[0]);
}

/* A finished run's bodies come from its files, so only its colliders need to move. */
static tulle_status send_bodies_away(tulle_scene *scene, tulle_error *error)
{
    for (size_t i = 0; tulle_scene_object_at(scene, i); i++)
        if (owner_of(scene, i) != TULLE_ON_COLLIDER)
            TRY(tulle_set_present(tulle_scene_world(scene), handle_of(scene, i), false, error));
    return TULLE_OK;
}

static tulle_status count_vertices(struct simulation *made, tulle_error *error)
{
    const tulle_scene *scene = made->scenes[0];
    made->first_counts = calloc(object_count_of(scene) + 1, sizeof *made->first_counts);
    if (!made->first_counts)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; tulle_scene_object_at(scene, i); i++)
        TRY(tulle_count(tulle_scene_world(scene), handle_of(scene, i), &made->first_counts[i], NULL,
                        error));
    return TULLE_OK;
}

static tulle_status load(struct simulation *made, const struct source *source, const char *text,
                         const tulle_world_def *def, bool compare, tulle_error *error)
{
    tulle_world_def reference = tulle_default_world_def();
    reference.device = TULLE_DEVICE_REFERENCE;
    reference.allow_plugins = def->allow_plugins;
    made->recording = is_finished_run(source) ? &source->recording : NULL;
    TRY(tulle_scene_load_text(source->path, text, made->recording ? &reference : def,
                              &made->scenes[0], error));
    TRY(count_vertices(made, error));
    if (made->recording)
        return send_bodies_away(made->scenes[0], error);
    return compare ? tulle_scene_load_text(source->path, text, &reference, &made->scenes[1], error)
                   : TULLE_OK;
}

tulle_status simulation_load(struct simulation *simulation, const struct source *source,
                             const char *text, const tulle_world_def *def, bool compare,
                             tulle_error *error)
{
    tulle_status status = load(simulation, source, text, def, compare, error);
    if (status != TULLE_OK)
        simulation_free(simulation);
    return status;
}

void simulation_stop_comparing(struct simulation *simulation)
{
    tulle_scene_destroy(simulation->scenes[1]);
    simulation->scenes[1] = NULL;
}

void simulation_free(struct simulation *simulation)
{
    tulle_scene_destroy(simulation->scenes[0]);
    tulle_scene_destroy(simulation->scenes[1]);
    free(simulation->first_counts);
    *simulation = (struct simulation){0};
}

tulle_status simulation_step(struct simulation *simulation, const v3 *pull, tulle_error *error)
{
    TRY(pull ? simulation_pull(simulation, *pull, error) : simulation_let_go(simulation, error));
    for (int i = 0; i < scene_count(simulation); i++)
        TRY(tulle_scene_step(simulation->scenes[i], error));
    return simulation->recording ? send_bodies_away(simulation->scenes[0], error) : TULLE_OK;
}

tulle_status simulation_save(const struct simulation *simulation, struct moment *moment,
                             tulle_error *error)
{
    *moment = (struct moment){.grip = simulation->grip, .frame = frame_of(simulation)};
    tulle_status status = TULLE_OK;
    for (int i = 0; status == TULLE_OK && i < scene_count(simulation); i++)
        status =
            tulle_state_save(tulle_scene_world(simulation->scenes[i]), &moment->states[i], error);
    if (status != TULLE_OK)
        moment_free(moment);
    return status;
}

tulle_status simulation_restore(struct simulation *simulation, const struct moment *moment,
                                tulle_error *error)
{
    for (int i = 0; i < scene_count(simulation); i++)
        TRY(tulle_state_restore(tulle_scene_world(simulation->scenes[i]), moment->states[i],
                                error));
    simulation->grip = moment->grip;
    return TULLE_OK;
}

void moment_free(struct moment *moment)
{
    tulle_state_destroy(moment->states[0]);
    tulle_state_destroy(moment->states[1]);
    *moment = (struct moment){0};
}
