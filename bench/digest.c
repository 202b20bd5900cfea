/* A hash of a scene's results, by which two runs are compared bit for bit. */
#include "base/error.h"
#include "bench/stage.h"

#include <tulle/tulle.h>
#include <xxhash.h>

static void mix(uint64_t *digest, const void *data, size_t bytes)
{
    *digest = XXH3_64bits_withSeed(data, bytes, *digest);
}

static tulle_status mix_body(tulle_world *world, tulle_object body, struct pool *pool,
                             uint64_t *digest, tulle_error *error)
{
    size_t counts[2];
    tulle_status status = tulle_count(world, body, counts, counts + 1, error);
    if (status != TULLE_OK)
        return status == TULLE_STALE_HANDLE ? TULLE_OK : status;
    size_t count = counts[0];
    double *vectors = TAKE(pool, double, 9 * count);
    uint32_t *contacts = TAKE(pool, uint32_t, count);
    if (!vectors || !contacts)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_positions(world, body, 0, count, vectors, error));
    TRY(tulle_get_velocities(world, body, 0, count, vectors + 3 * count, error));
    TRY(tulle_get_contacts(world, body, 0, count, vectors + 6 * count, contacts, NULL, error));
    mix(digest, counts, sizeof counts);
    mix(digest, vectors, 9 * count * sizeof *vectors);
    mix(digest, contacts, count * sizeof *contacts);
    return TULLE_OK;
}

tulle_status tl_stage_digest(const struct stage *stage, uint64_t *digest, tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = TULLE_OK;
    for (size_t i = 0; status == TULLE_OK && i < stage->body_count; i++)
        status = mix_body(stage->world, stage->bodies[i], &pool, digest, error);
    for (size_t i = 0; status == TULLE_OK && i < stage->cloth_count; i++)
        status = mix_body(stage->world, stage->cloths[i], &pool, digest, error);
    if (status == TULLE_OK && stage->tets > 0)
        status = mix_body(stage->world, stage->solid, &pool, digest, error);
    const tulle_scene_object *object = NULL;
    for (size_t i = 0; status == TULLE_OK && stage->file &&
                       (object = tulle_scene_object_at(stage->file, i)) != NULL;
         i++) {
        if (object->is_cloth || object->is_softbody)
            status = mix_body(stage->world, object->handle, &pool, digest, error);
    }
    tl_pool_free(&pool);
    const tulle_step_stats *step = tulle_world_last_step(stage->world);
    const double figures[] = {step->substeps,  step->own_stretch, step->forced,
                              step->crossings, step->iterations,  step->residual};
    mix(digest, figures, sizeof figures);
    return status;
}
