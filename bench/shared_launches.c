#include "bench/shared_launches.h"

#include "base/error.h"

#include <tulle/ensemble.h>

enum { COPIES = 2 };

static tulle_status step_together(const struct stage *stages, uint64_t *digests, tulle_error *error)
{
    tulle_world *worlds[COPIES];
    for (int i = 0; i < COPIES; i++) {
        worlds[i] = stages[i].world;
        if (stages[i].before_step)
            TRY(stages[i].before_step(&stages[i], error));
    }
    TRY(tulle_ensemble_step(worlds, COPIES, 1.0 / BENCH_FPS, NULL, error));
    for (int i = 0; i < COPIES; i++)
        TRY(tl_stage_digest(&stages[i], &digests[i], error));
    return TULLE_OK;
}

tulle_status tl_compare_shared_launches(const struct bench_scene *scene, tulle_world_def def,
                                        uint32_t frames, uint64_t digest, bool *agrees,
                                        tulle_error *error)
{
    struct stage stages[COPIES] = {0};
    uint64_t digests[COPIES] = {0};
    tulle_status status = TULLE_OK;
    for (int i = 0; status == TULLE_OK && i < COPIES; i++) {
        status = tl_stage_open(scene, 0, &def, &stages[i], error);
        def.beside = stages[i].world;
    }
    for (uint32_t frame = 0; status == TULLE_OK && frame < frames; frame++)
        status = step_together(stages, digests, error);
    *agrees = true;
    for (int i = 0; i < COPIES; i++) {
        *agrees &= digests[i] == digest;
        tl_stage_close(&stages[i]);
    }
    return status;
}
