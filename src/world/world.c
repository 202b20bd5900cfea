/* Creating, stepping and destroying a world. */
#include "world/world.h"

#include "base/check.h"
#include "world/attributes/attributes.h"
#include "world/character/skin.h"
#include "world/collision/sensors.h"
#include "world/cutting/cutting.h"
#include "world/jumps/jumps.h"
#include "world/motion/motion.h"
#include "world/persist/checkpoint.h"
#include "world/plugins/plugin.h"
#include "world/shared.h"
#include "world/topology/body.h"

#include <stdlib.h>

const char *tulle_version(void)
{
    return PACKAGE_VERSION;
}

void tulle_init_world_def(tulle_world_def *def, size_t size)
{
    tulle_world_def defaults = {.device = TULLE_DEVICE_AUTO};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static tulle_status check_def(const tulle_world_def *def, tulle_error *error)
{
    if (def->device < TULLE_DEVICE_REFERENCE)
        return REFUSE(error, "device is %d; it must be an index or a TULLE_DEVICE_ value",
                      def->device);
    int lanes = def->lanes;
    if (lanes != 0 && lanes != 1 && lanes != 4 && lanes != 8 && lanes != 16)
        return REFUSE(error, "lanes is %d; it must be 1, 4, 8 or 16, or 0 to suit the device",
                      lanes);
    if (def->group_size < 0 || def->group_size > TULLE_MAX_GROUP_SIZE)
        return REFUSE(error, "group_size is %d; it must be 1 to %d, or 0 to suit the device",
                      def->group_size, TULLE_MAX_GROUP_SIZE);
    if (def->patch_size != 0 && !tl_is_patch_size(def->patch_size))
        return REFUSE(error, "patch_size is %d; it must be %d to %d, or 0 to suit the device",
                      def->patch_size, TULLE_MIN_PATCH_SIZE, TULLE_MAX_PATCH_SIZE);
    return TULLE_OK;
}

static tulle_status take_def(const tulle_world_def *def, tulle_world_def *full, tulle_error *error)
{
    *full = tulle_default_world_def();
    if (def)
        TRY(tl_take_def("world_def", def, full, sizeof *full, error));
    return check_def(full, error);
}

tulle_status tulle_compile_programs(const tulle_world_def *def, const char *const *names,
                                    tulle_error *error)
{
    tulle_world_def full;
    TRY(take_def(def, &full, error));
    if (full.device == TULLE_DEVICE_REFERENCE)
        return REFUSE(error, "the reference runs no OpenCL programs");
    return tl_solver_compile_programs(&full, names, error);
}

tulle_status tulle_visit_programs(const tulle_world_def *def, const tulle_plugin *plugin,
                                  tulle_program_visitor *visit, void *context, tulle_error *error)
{
    REQUIRE(visit, error);
    tulle_world_def full;
    TRY(take_def(def, &full, error));
    if (full.device == TULLE_DEVICE_REFERENCE)
        return REFUSE(error, "the reference runs no OpenCL programs");
    if (plugin && !plugin->def.source)
        return REFUSE(error, "the plug-in has no OpenCL source");
    return tl_solver_visit_programs(&full, plugin ? plugin->def.source : NULL, visit, context,
                                    error);
}

static tulle_status open_solver(const tulle_world_def *def, tulle_world *world, tulle_error *error)
{
    TRY(def->beside ? tl_solver_create_beside(def->beside->solver, &world->solver, error)
                    : tl_solver_create(def, &world->solver, error));
    if (def->beside)
        tl_solver_take_device_sizes(world->solver);
    return tl_islands_create(world->solver, &world->islands, error);
}

tulle_status tulle_world_create(const tulle_world_def *def, tulle_world **world, tulle_error *error)
{
    REQUIRE(world, error);
    *world = NULL;
    tulle_world_def full;
    TRY(take_def(def, &full, error));

    tulle_world *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    made->contents.whole = (struct object){.owner = TULLE_ON_WORLD, .label = "the world"};
    made->contents.frame_size = 1.0 / 60;
    made->identity = tl_shared_new(1, 1);
    tulle_status status = made->identity ? open_solver(&full, made, error) : OUT_OF_MEMORY(error);
    if (status != TULLE_OK) {
        tl_solver_destroy(made->solver);
        tl_shared_drop(made->identity);
        free(made);
        return status;
    }
    made->fallback = full.beside ? full.beside->fallback : tulle_device_fallback(full.device);
    made->on_sewing = full.on_sewing;
    made->sewing_context = full.sewing_context;
    *world = made;
    return TULLE_OK;
}

void tulle_world_destroy(tulle_world *world)
{
    if (!world)
        return;
    tl_islands_destroy(world->islands);
    tl_solver_destroy(world->solver);
    tl_contents_free(&world->contents);
    world->contents = (struct contents){0};
    tl_world_prune_surfaces(world);
    tl_pool_free(&world->model_pool);
    tl_shared_drop(world->identity);
    free(world->model_objects);
    free(world);
}

tulle_status tulle_world_device(const tulle_world *world, tulle_device_info *info,
                                tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(info, error);
    if (info->size < sizeof info->size || info->size > sizeof *info)
        return REFUSE(error, "tulle_device_info has a size of %zu; set it to the struct's, %zu",
                      info->size, sizeof *info);
    tl_give_def(tl_solver_device(world->solver), sizeof *info, info, info->size);
    return TULLE_OK;
}

const char *tulle_world_fallback(const tulle_world *world)
{
    return world ? world->fallback : NULL;
}

const tulle_work_sizes *tulle_world_sizes(const tulle_world *world)
{
    return world ? tl_islands_sizes(world->islands) : NULL;
}

tulle_status tulle_world_store_sizes(const tulle_world *world, tulle_error *error)
{
    REQUIRE(world, error);
    return tl_solver_store_sizes(world->solver, error);
}

tulle_status tl_world_pack(tulle_world *world, tulle_error *error)
{
    TRY(tl_world_evaluate_keys(world, error));
    TRY(tl_world_update_model(world, error));
    return tl_islands_pack(world->islands, &world->model, error);
}

tulle_status tulle_world_prepare(tulle_world *world, tulle_error *error)
{
    REQUIRE(world, error);
    TRY(tl_world_pack(world, error));
    return tl_islands_prepare(world->islands, &world->model, world->contents.frame_size, error);
}

/* Kahan summation, so that frame n stays at n / fps however long the run. */
static void advance_time(struct contents *contents, double seconds)
{
    double gain = seconds + contents->time_rounding;
    double later = contents->time + gain;
    contents->time_rounding = gain - (later - contents->time);
    contents->last_time = contents->time;
    contents->time = later;
}

/* The model is up to date. */
static tulle_status step_model(tulle_world *world, double seconds, struct pool *pool,
                               tulle_error *error)
{
    struct move *moves = TAKE(pool, struct move, world->model.object_count);
    if (!moves)
        return OUT_OF_MEMORY(error);
    TRY(tl_find_moves(world, seconds, pool, moves, error));
    uint32_t told = 0;
    bool jumps = false;
    for (int i = 0; i < world->model.object_count; i++) {
        jumps |= moves[i].jumps;
        told += moves[i].is_told;
    }
    if (jumps)
        TRY(tl_step_over_jumps(world, seconds, pool, moves, error));
    else if (!world->fast_forwarding)
        TRY(tl_islands_step(world->islands, &world->model, seconds, error));
    tl_islands_stats(world->islands)->jumps = told;
    tl_record_root_velocities(world, seconds);
    tl_record_moves(world, moves);
    return TULLE_OK;
}

static tulle_status read_forces(tulle_world *world, tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = tl_read_sensors(world, &pool, error);
    tl_pool_free(&pool);
    return status == TULLE_OK ? tl_read_tools(world, error) : status;
}

/* Once the particles have moved the frame is kept, whatever fails later. */
static tulle_status solve_with_blades(tulle_world *world, struct blade_step *step,
                                      tulle_error *error)
{
    struct contents *contents = &world->contents;
    double seconds = step->seconds;
    TRY(tl_world_evaluate_keys(world, error));
    TRY(tl_world_update_model(world, error));
    TRY(tl_blades_begin_step(world, step, error));
    struct pool pool = {0};
    tulle_status status = step_model(world, seconds, &pool, error);
    tl_pool_free(&pool);
    TRY(status);

    status = world->fast_forwarding ? TULLE_OK : read_forces(world, error);
    advance_time(contents, seconds);
    contents->substep_size = seconds / fmax(1, tl_islands_stats(world->islands)->substeps);
    tl_world_finish_targets(world);
    tl_finish_tool_moves(world);
    tulle_status cut = tl_blades_end_step(world, step, status == TULLE_OK ? error : NULL);
    return status == TULLE_OK ? cut : status;
}

static tulle_status solve(tulle_world *world, double seconds, tulle_error *error)
{
    struct blade_step step = {.began = world->contents.time, .seconds = seconds};
    tulle_status status = solve_with_blades(world, &step, error);
    tl_blades_close_step(&step);
    TRY(status);
    return world->fast_forwarding ? TULLE_OK : tl_world_tear(world, seconds, error);
}

static tulle_status call_back(tulle_world *world, tulle_step_callback *callback, const char *when,
                              double seconds, tulle_error *error)
{
    if (callback && !world->fast_forwarding && !callback(world, seconds, world->step_context))
        return FAIL(error, TULLE_STOPPED, "the callback %s the step returned false", when);
    return TULLE_OK;
}

static tulle_status solve_between_callbacks(tulle_world *world, double seconds, tulle_error *error)
{
    TRY(call_back(world, world->before_step, "before", seconds, error));
    TRY(solve(world, seconds, error));
    return call_back(world, world->after_step, "after", seconds, error);
}

tulle_status tulle_world_step(tulle_world *world, double seconds, tulle_error *error)
{
    REQUIRE(world, error);
    TRY(tl_check_number(world->contents.whole.label, "the step's length in seconds", seconds,
                        SHORTEST_STEP, LONGEST_STEP, error));
    if (world->stepping)
        return REFUSE(error, "a callback may not step its world");
    world->stepping = true;
    tulle_status status = solve_between_callbacks(world, seconds, error);
    world->stepping = false;
    return status;
}

double tulle_world_time(const tulle_world *world)
{
    return world ? world->contents.time : 0;
}
