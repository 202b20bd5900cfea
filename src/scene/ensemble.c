/* Stepping many scenes of one device together. */
#include "world/ensemble.h"

#include "base/check.h"

#include <stdlib.h>

static tulle_status step_member(const void *scenes, size_t index, tulle_error *error)
{
    return tulle_scene_step(((tulle_scene *const *)scenes)[index], error);
}

tulle_status tulle_ensemble_step_scenes(tulle_scene *const *scenes, size_t count,
                                        tulle_outcome *outcomes, tulle_error *error)
{
    tulle_outcome failure;
    tulle_world **worlds = scenes ? (tulle_world **)calloc(count, sizeof(tulle_world *)) : NULL;
    if (count > 0 && !worlds) {
        failure.status =
            scenes ? OUT_OF_MEMORY(&failure.error) : REFUSE_NULL(&failure.error, "scenes");
        return tl_fail_together(&failure, count, outcomes, error);
    }
    for (size_t i = 0; i < count; i++)
        worlds[i] = tulle_scene_world(scenes[i]);
    tulle_status status =
        tl_call_together(worlds, count, "scene", step_member, scenes, outcomes, error);
    free((void *)worlds);
    return status;
}
