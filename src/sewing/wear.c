/* Several garments in one call: each is sewn on the body alone, and then they are layered. */
#include "base/check.h"
#include "sewing/garment.h"
#include "sewing/layering.h"
#include "sewing/obstacles.h"
#include "world/motion/start_shape.h"
#include "world/world.h"

#include <tulle/tulle.h>

static tulle_status check_layers(const tulle_world *world, tulle_layer *layers, size_t count,
                                 tulle_error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct object *cloth = NULL;
        if (layers[i].garment)
            continue;
        TRY(tl_find_cloth(world, layers[i].cloth, &cloth, error));
        for (size_t k = 0; k < i; k++)
            if (layers[k].cloth.generation == cloth->handle.generation)
                return REFUSE(error, "%s: it is both layer %zu and layer %zu", cloth->label, k, i);
    }
    return TULLE_OK;
}

static tulle_status wear(tulle_world *world, tulle_layer *layers, size_t count,
                         tulle_sewing_def *def, struct pool *pool, tulle_error *error)
{
    tulle_object *cloths = TAKE(pool, tulle_object, count);
    double **positions = TAKE(pool, double *, count);
    if (!cloths || !positions)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        cloths[i] = layers[i].cloth;
    TRY(tl_list_obstacles(world, cloths, count, pool, def, error));
    for (size_t i = 0; i < count; i++) {
        size_t vertices = 0;
        def->name = layers[i].name;
        if (layers[i].garment)
            TRY(tulle_sew(world, layers[i].garment, def, &layers[i].cloth, error));
        TRY(tulle_count(world, layers[i].cloth, &vertices, NULL, error));
        positions[i] = TAKE(pool, double, 3 * vertices);
    }
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    TRY(tl_find_layered_positions(world, layers, count, def, positions, error));
    for (size_t i = 0; i < count; i++)
        TRY(tl_set_start_shape(world, layers[i].cloth, positions[i], error));
    return TULLE_OK;
}

tulle_status tulle_wear(tulle_world *world, tulle_layer *layers, size_t count,
                        const tulle_sewing_def *def, tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(layers, error);
    TRY(tl_check_count("tulle_wear", "count", count, 1, MOST_ELEMENTS, error));
    for (size_t i = 0; i < count; i++)
        if (layers[i].garment)
            layers[i].cloth = (tulle_object){0, 0};
    tulle_sewing_def full = tulle_default_sewing_def();
    if (def)
        TRY(tl_take_def("sewing_def", def, &full, sizeof full, error));
    TRY(tl_check_sewing_def(&full, error));
    TRY(check_layers(world, layers, count, error));
    struct pool pool = {0};
    tulle_status status = wear(world, layers, count, &full, &pool, error);
    tl_pool_free(&pool);
    for (size_t i = 0; status != TULLE_OK && i < count; i++) {
        if (layers[i].garment) {
            (void)tulle_remove(world, layers[i].cloth, NULL);
            layers[i].cloth = (tulle_object){0, 0};
        }
    }
    return status;
}
