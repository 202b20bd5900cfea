/* The guide module. A guide lasts one step, so the regions are kept while none is set. */
#include "solver/module.h"

#include "mesh/buckets.h"
#include "mesh/surface/regions.h"

#include <xxhash.h>

/* What a "guide.size" of "auto" is, in the cloth's mean edges. */
static const double edges_a_region = 8;

static double radius_of(const struct solver *solver, const struct model *model, int index)
{
    double size = object_number(model->objects[index], ATTRIBUTE_GUIDE_SIZE);
    double edge = solver->layout.ranges[index].topology->surface.mean_edge;
    return size > 0 ? size : fmax(edges_a_region * edge, TINY);
}

/* Of all that the regions depend on within a layout. It is 0 where nothing is guided. */
static uint64_t hash_of_guides(const struct solver *solver, const struct model *model)
{
    uint64_t hash = 0;
    for (int i = 0; i < model->object_count; i++)
        if (model->objects[i]->guide)
            hash = XXH64((double[]){i, radius_of(solver, model, i)}, sizeof(double[2]), hash);
    return hash;
}

/* The regions of all guided cloths. */
struct builder {
    int particle_count, region_count, entry_count;
    struct guided_particle *particles;
    struct guide_region *regions;
    struct guide_entry *entries;
    double *weights;
    int *keys; /* each entry's `guided` */
};

static void append(struct builder *builder, const struct object_range *range,
                   const struct regions *own)
{
    for (int i = 0; i < own->member_count; i++) {
        int e = builder->entry_count++, region = builder->region_count + own->members[i].region;
        builder->keys[e] = builder->particle_count + own->members[i].vertex;
        builder->entries[e] = (struct guide_entry){region, builder->keys[e]};
        builder->weights[e] = own->members[i].weight;
        if (builder->regions[region].end == 0)
            builder->regions[region].first = e;
        builder->regions[region].end = e + 1;
    }
    builder->region_count += own->count;
    for (int v = 0; v < range->topology->surface.vertex_count; v++)
        builder->particles[builder->particle_count++].particle = range->first[DOMAIN_PARTICLES] + v;
}

static bool build(const struct solver *solver, const struct model *model, struct pool *pool,
                  struct builder *builder)
{
    struct regions *all = TAKE(pool, struct regions, model->object_count);
    size_t entries = 0, particles = (size_t)solver->extents[DOMAIN_BODY_PARTICLES];
    for (int i = 0; all && i < model->object_count; i++) {
        if (model->objects[i]->guide &&
            !tl_cover_with_regions(pool, &solver->layout.ranges[i].topology->surface,
                                   radius_of(solver, model, i), &all[i]))
            return false;
        entries += (size_t)all[i].member_count;
    }
    if (!all || entries > INT32_MAX)
        return false;
    *builder = (struct builder){.particles = TAKE(pool, struct guided_particle, particles),
                                .regions = TAKE(pool, struct guide_region, particles),
                                .entries = TAKE(pool, struct guide_entry, entries),
                                .weights = TAKE(pool, double, entries),
                                .keys = TAKE(pool, int, entries)};
    for (int i = 0; !pool->failed && i < model->object_count; i++)
        if (model->objects[i]->guide)
            append(builder, &solver->layout.ranges[i], &all[i]);
    return !pool->failed;
}

static tulle_status send_regions(struct solver *solver, const struct model *model,
                                 struct pool *pool, tulle_error *error)
{
    struct builder made;
    struct buckets order;
    if (!build(solver, model, pool, &made) ||
        !tl_buckets_fill(pool, made.keys, made.entry_count, made.particle_count, &order))
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < made.particle_count; i++) {
        made.particles[i].first = order.start[i];
        made.particles[i].end = order.start[i + 1];
    }
    TRY(tl_send_whole(solver, ARRAY_guided_particle, made.particle_count, made.particles, error));
    TRY(tl_send_whole(solver, ARRAY_guide_region, made.region_count, made.regions, error));
    TRY(tl_send_whole(solver, ARRAY_guide_entry, made.entry_count, made.entries, error));
    TRY(tl_send_whole(solver, ARRAY_guide_weight, made.entry_count, made.weights, error));
    return tl_send_whole(solver, ARRAY_guide_entry_order, made.entry_count, order.items, error);
}

static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    uint64_t *packed = solver->modules[MODULE_guide], hash = hash_of_guides(solver, model);
    if (changes & CHANGED_LAYOUT)
        *packed = 0;
    if (hash == 0 || hash == *packed)
        return TULLE_OK;
    struct pool pool = {0};
    tulle_status status = send_regions(solver, model, &pool, error);
    tl_pool_free(&pool);
    *packed = status == TULLE_OK ? hash : 0;
    return status;
}

static tulle_status configure(struct run *run)
{
    const int *extents = run->solver->extents;
    if (hash_of_guides(run->solver, run->model) != 0 && !run->model->run_up.is_on)
        run->launch.guide = (struct guide_parameters){extents[DOMAIN_GUIDED_PARTICLES],
                                                      extents[DOMAIN_GUIDE_REGIONS]};
    return TULLE_OK;
}

static struct guide_target target_of(const struct model_object *cloth, size_t vertex, v3 origin)
{
    v3 from = v3_at(cloth->guide, vertex), start = v3_sub(from, origin);
    v3 move = v3_sub(v3_at(cloth->guide, (size_t)cloth->mesh.vertex_count + vertex), from);
    return (struct guide_target){
        {start.x, start.y, start.z},
        {move.x, move.y, move.z},
        attribute_number(cloth->attributes[ATTRIBUTE_GUIDE_PULL], vertex, 0)};
}

static tulle_status begin_frame(struct run *run)
{
    const struct layout *layout = &run->solver->layout;
    size_t count = (size_t)run->launch.guide.particle_count;
    if (count == 0)
        return TULLE_OK;
    struct pool pool = {0};
    struct guide_target *targets = TAKE(&pool, struct guide_target, count), *next = targets;
    if (!targets)
        return OUT_OF_MEMORY(run->error);
    for (int i = 0; i < run->model->object_count; i++) {
        const struct model_object *object = run->model->objects[i];
        const struct surface *surface = &layout->ranges[i].topology->surface;
        for (int v = 0; object->guide && v < surface->vertex_count; v++)
            *next++ = target_of(object, (size_t)surface->user_vertex[v], layout->origin);
    }
    tulle_status status =
        tl_array_write(run->solver->backend, ARRAY_guide_target, 0, count, targets, run->error);
    tl_pool_free(&pool);
    return status;
}

const struct module tl_guide_module = {
    .data_size = sizeof(uint64_t), /* hash_of_guides, of the regions on the device */
    .pack = pack,
    .configure = configure,
    .begin_frame = begin_frame,
};

tulle_status tl_stage_guide(struct run *run)
{
    TRY(tl_launch(run, KERNEL_average_guide_errors, run->launch.guide.region_count));
    return tl_launch(run, KERNEL_apply_guide, run->launch.guide.particle_count);
}
