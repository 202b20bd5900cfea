/* Uploads the plug-in jobs, and runs each one: as OpenCL source on the device, or as a C function
 * on a host copy of its input. */
#include "solver/plugins/plugins.h"

#include <limits.h>
#include <string.h>

/* A C function gets a vector for each of a vertex's input rows, and a mass. */
enum { NUMBERS_PER_VERTEX = 3 * PLUGIN_ROWS + 1 };

_Static_assert(PLUGIN_VALUES - PLUGIN_PARAMETERS == 3 * TULLE_MAX_PARAMETERS, "room for them all");

static const struct kernel_info source_kernel = {
    "run_plugin",
    SPREAD_ITEMS,
    4,
    {ARRAY_plugin_job, ARRAY_plugin_value, ARRAY_plugin_input, ARRAY_plugin_output}};

static void list_particles(const struct object_range *range, int *entries)
{
    const struct surface *surface = &range->topology->surface;
    for (int vertex = 0; vertex < range->topology->user_vertex_count; vertex++) {
        int particle = particle_of(range, vertex);
        if (particle < 0)
            entries[vertex] = PLUGIN_NO_PARTICLE;
        else if (surface->user_vertex[surface->vertex_of[vertex]] == vertex)
            entries[vertex] = particle;
        else
            entries[vertex] = PLUGIN_WELDED(particle);
    }
}

static tulle_status send_job(struct solver *solver, struct backend *backend, int index,
                             tulle_error *error)
{
    const struct plugin_jobs *plugins = plugins_of(solver);
    double values[PLUGIN_VALUES] = {[PLUGIN_TIME] = plugins->time};
    v3_put(values + PLUGIN_ORIGIN, 0, solver->layout.origin);
    memcpy(values + PLUGIN_PARAMETERS, plugins->model.list[index].parameters,
           sizeof plugins->model.list[index].parameters);
    TRY(tl_array_write(backend, ARRAY_plugin_value, index, 1, values, error));
    return tl_array_write(backend, ARRAY_plugin_job, index, 1, &plugins->jobs[index], error);
}

static tulle_status add_job(struct solver *solver, int index, tulle_error *error)
{
    struct plugin_jobs *plugins = plugins_of(solver);
    const struct model_plugin *plugin = &plugins->model.list[index];
    const struct object_range *range = tl_layout_find(&solver->layout, plugin->object);
    int count = range->topology->user_vertex_count, first = solver->extents[DOMAIN_PLUGIN_VERTICES];
    int *entries = count <= INT_MAX - first ? TAKE(&plugins->pool, int, count) : NULL;
    if (!entries)
        return OUT_OF_MEMORY(error);
    list_particles(range, entries);
    plugins->jobs[index] = (struct plugin_job){count, first, plugin->constrains};
    solver->extents[DOMAIN_PLUGIN_VERTICES] += count;
    TRY(tl_array_write(solver->backend, ARRAY_plugin_particle, first, count, entries, error));
    return send_job(solver, solver->backend, index, error);
}

static bool stays_on_device(const struct solver *solver, const struct model_plugin *plugin)
{
    return plugin->source && solver->backend->calls->launch_source;
}

tulle_status tl_pack_plugins(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct plugin_jobs *plugins = plugins_of(solver);
    tl_pool_free(&plugins->pool);
    plugins->model = model->plugins;
    plugins->time = model->time;
    solver->extents[DOMAIN_PLUGINS] = model->plugins.count;
    solver->extents[DOMAIN_PLUGIN_VERTICES] = 0;
    if (model->plugins.count == 0)
        return TULLE_OK;
    plugins->jobs = TAKE(&plugins->pool, struct plugin_job, model->plugins.count);
    if (!plugins->jobs)
        return OUT_OF_MEMORY(error);
    size_t most = 0;
    for (int i = 0; i < model->plugins.count; i++) {
        TRY(add_job(solver, i, error));
        size_t count = (size_t)plugins->jobs[i].count;
        if (!stays_on_device(solver, &model->plugins.list[i]) && count > most)
            most = count;
    }
    plugins->input = TAKE(&plugins->pool, scalar4, most * PLUGIN_ROWS);
    plugins->output = TAKE(&plugins->pool, scalar4, most);
    plugins->numbers = TAKE(&plugins->pool, double, most *NUMBERS_PER_VERTEX);
    return plugins->input && plugins->output && plugins->numbers ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status call_function(struct plugin_jobs *plugins, const struct launch *launch,
                                  tulle_error *error)
{
    const struct model_plugin *plugin = &plugins->model.list[launch->plugins.job];
    size_t count = (size_t)plugins->jobs[launch->plugins.job].count;
    double *rows[PLUGIN_ROWS], *masses = plugins->numbers + 3 * count * PLUGIN_ROWS;
    for (size_t row = 0; row < PLUGIN_ROWS; row++) {
        rows[row] = plugins->numbers + 3 * count * row;
        for (size_t i = 0; i < count; i++) {
            scalar4 given = plugins->input[i * PLUGIN_ROWS + row];
            v3_put(rows[row], i, (v3){given.x, given.y, given.z});
        }
    }
    for (size_t i = 0; i < count; i++)
        masses[i] = plugins->input[i * PLUGIN_ROWS + PLUGIN_POSITION].w;
    bool sees_end = plugin->constrains || launch->island.is_implicit;
    tulle_particles particles = {.count = count,
                                 .time = plugins->time + (launch->island.substep - 1 + sees_end) *
                                                             (double)launch->island.dt,
                                 .dt = launch->island.dt,
                                 .positions = rows[PLUGIN_POSITION],
                                 .normals = rows[PLUGIN_NORMAL],
                                 .velocities = rows[PLUGIN_VELOCITY],
                                 .forces = rows[PLUGIN_FORCE],
                                 .masses = masses};
    if (!plugin->compute(&particles, plugin->parameters))
        return FAIL(error, TULLE_STOPPED, "its function returned false");
    size_t changed = plugin->constrains ? PLUGIN_POSITION : PLUGIN_FORCE;
    for (size_t i = 0; i < count; i++) {
        scalar4 given = plugins->input[i * PLUGIN_ROWS + changed];
        v3 result = v3_at(rows[changed], i);
        plugins->output[i] = SCALAR4(result.x - given.x, result.y - given.y, result.z - given.z, 0);
    }
    return TULLE_OK;
}

static tulle_status launch_source(const struct plugin_jobs *plugins, struct backend *backend,
                                  const struct launch *launch, tulle_error *error)
{
    return backend->calls->launch_source(backend, &source_kernel,
                                         plugins->model.list[launch->plugins.job].source,
                                         plugins->jobs[launch->plugins.job].count, launch, error);
}

/* The reference cannot compile source, so it hands that one job to an OpenCL device. */
static tulle_status run_on_opencl(struct solver *solver, const struct launch *launch,
                                  tulle_error *error)
{
    struct plugin_jobs *plugins = plugins_of(solver);
    size_t count = (size_t)plugins->jobs[launch->plugins.job].count;
    if (!plugins->opencl) {
        tulle_world_def world = {.size = sizeof world, .device = TULLE_DEVICE_AUTO};
        TRY(tl_opencl_create(
            &(struct backend_def){&world, tl_kernels, KERNEL_COUNT, ARRAY_COUNT, tl_array_names},
            &plugins->opencl, error));
    }
    TRY(send_job(solver, plugins->opencl, launch->plugins.job, error));
    TRY(tl_array_write(plugins->opencl, ARRAY_plugin_input, 0, count, plugins->input, error));
    TRY(tl_array_reserve(plugins->opencl, ARRAY_plugin_output, count, error));
    TRY(launch_source(plugins, plugins->opencl, launch, error));
    return tl_array_read(plugins->opencl, ARRAY_plugin_output, count, plugins->output, error);
}

static tulle_status run_job(struct solver *solver, const struct launch *launch, tulle_error *error)
{
    struct plugin_jobs *plugins = plugins_of(solver);
    const struct model_plugin *plugin = &plugins->model.list[launch->plugins.job];
    size_t count = (size_t)plugins->jobs[launch->plugins.job].count;
    if (stays_on_device(solver, plugin))
        return launch_source(plugins, solver->backend, launch, error);
    if (launch->dry_run)
        return plugin->compute ? TULLE_OK : run_on_opencl(solver, launch, error);
    TRY(tl_array_read(solver->backend, ARRAY_plugin_input, count, plugins->input, error));
    TRY(plugin->compute ? call_function(plugins, launch, error)
                        : run_on_opencl(solver, launch, error));
    return tl_array_write(solver->backend, ARRAY_plugin_output, 0, count, plugins->output, error);
}

tulle_status tl_run_plugin(struct solver *solver, const struct launch *launch, tulle_error *error)
{
    tulle_error cause;
    tulle_status status = run_job(solver, launch, &cause);
    if (status != TULLE_OK)
        tl_describe(error, "plug-in \"%s\": %s",
                    plugins_of(solver)->model.list[launch->plugins.job].name, cause.message);
    return status;
}
