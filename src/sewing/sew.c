/* From a garment's loose panels to one cloth in the world. */
#include "base/check.h"
#include "sewing/sewing_world.h"

/* The flaps grow to their size in this many frames, before the cloth relaxes. */
enum { GROWING_FRAMES = 15 };

void tulle_init_sewing_def(tulle_sewing_def *def, size_t size)
{
    tulle_sewing_def defaults = {.thickness = 0.003, .settle = 0.25};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

tulle_status tl_check_sewing_def(const tulle_sewing_def *def, tulle_error *error)
{
    TRY(tl_check_number("sewing", "the thickness", def->thickness, 0, 10, error));
    return tl_check_number("sewing", "the time to settle", def->settle, 0, MOST_SETTLING, error);
}

static tulle_status settle(struct sewing *sewing, double *positions)
{
    const tulle_garment *shown = &sewing->garment->shown;
    TRY(tl_add_to_sewing_world(sewing, tl_sewn_mesh_def(sewing->def->name, shown->vertex_count,
                                                        positions, shown->triangles)));
    long growing = sewing->garment->construction.flap_count > 0 ? GROWING_FRAMES : 0;
    for (long frame = 1; frame <= growing + lround(sewing->def->settle / SEWING_WORLD_FRAME);
         frame++) {
        if (frame <= growing)
            TRY(tl_grow_flaps(&sewing->made, (double)frame / (double)growing, sewing->error));
        TRY(tl_stop_sliding(sewing, shown->positions, positions, shown->vertex_count));
        TRY(tulle_world_step(sewing->sewing_world, SEWING_WORLD_FRAME, sewing->error));
        TRY(tulle_get_positions(sewing->sewing_world, sewing->cloth, 0, shown->vertex_count,
                                positions, sewing->error));
        TRY(tl_show_sewing(sewing, TULLE_SEWING_RELAXING, positions));
    }
    return TULLE_OK;
}

static tulle_status sew(tulle_world *world, struct sewing *sewing, double *positions)
{
    const struct garment *garment = sewing->garment;
    sewing->loose = TAKE(&sewing->pool, double, 3 * garment->loose_count);
    if (!sewing->loose)
        return OUT_OF_MEMORY(sewing->error);
    TRY(tl_list_stitches(sewing));
    TRY(tl_open_sewing_world(world, &sewing->sewing_world, sewing->error));
    TRY(tl_copy_obstacles(world, sewing->def, sewing->sewing_world, &sewing->pool,
                          &sewing->obstacles, sewing->error));
    if (!tl_seam_routes_prepare(&sewing->pool, &sewing->obstacles, garment, &sewing->routes))
        return OUT_OF_MEMORY(sewing->error);
    if (sewing->stitch_count > 0 || garment->construction.fastener_count > 0) {
        TRY(tl_close_seams(sewing));
        TRY(tl_weld_seams(sewing, positions));
    } else {
        TRY(tl_show_sewing(sewing, TULLE_SEWING_CLOSING, garment->placed));
        if (!tl_garment_weld(garment, garment->placed, positions))
            return OUT_OF_MEMORY(sewing->error);
    }
    return settle(sewing, positions);
}

tulle_status tl_sew(tulle_world *world, const struct garment *garment, const tulle_sewing_def *def,
                    double *positions, tulle_error *error)
{
    TRY(tl_check_sewing_def(def, error));
    struct sewing sewing = {
        .garment = garment, .def = def, .world = world, .least_sinking = INFINITY, .error = error};
    tulle_status status = sew(world, &sewing, positions);
    tulle_world_destroy(sewing.sewing_world);
    tl_pool_free(&sewing.pool);
    return status;
}

tulle_status tulle_sew(tulle_world *world, const tulle_garment *garment,
                       const tulle_sewing_def *def, tulle_object *cloth, tulle_error *error)
{
    REQUIRE(cloth, error);
    *cloth = (tulle_object){0, 0};
    REQUIRE(world, error);
    REQUIRE(garment, error);
    tulle_sewing_def full = tulle_default_sewing_def();
    if (def)
        TRY(tl_take_def("sewing_def", def, &full, sizeof full, error));
    struct pool pool = {0};
    double *positions = TAKE(&pool, double, 3 * garment->vertex_count);
    tulle_status status = positions ? tl_sew(world, inside_of(garment), &full, positions, error)
                                    : OUT_OF_MEMORY(error);
    if (status == TULLE_OK)
        status = tl_add_with_panels(
            world, inside_of(garment),
            tl_sewn_mesh_def(full.name, garment->vertex_count, positions, garment->triangles),
            cloth, error);
    tl_pool_free(&pool);
    TRY(status);
    const struct garment_cloth sewn = welded_cloth(world, *cloth, inside_of(garment));
    status = tl_apply_construction(&sewn, true, error);
    if (status != TULLE_OK)
        tulle_remove(world, *cloth, NULL);
    return status;
}
