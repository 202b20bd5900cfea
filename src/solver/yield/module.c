/* The yield module's hooks and stages. */
#include "solver/module.h"
#include "mesh/spatial/interior.h"
#include "solver/character/rig.h"

/* The least number of searches in a second of motion, unless the substeps are fewer. */
#define SEARCH_RATE 120.0

/* The room for a cloth's flat faces in a curved gap: a share of an edge, up to a limit. */
#define FACET_EDGES 0.15
#define WIDEST_FACET_ROOM 0.006 /* m */

enum { SEPARATION_PASSES = 2, SPREADING_ROUNDS = 4 };

static bool deforms(const struct model_object *object)
{
    return object->deforms || is_rigged(object);
}

/* 0 where no collider can close on a body. That takes one that deforms, or a rigid one that moves
 * and a second. Otherwise a number that changes when a collider begins to deform. */
static int layout_options(const struct model *model)
{
    int bodies = 0, colliders = 0, moving = 0, deforming = 0;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        bool is_mesh = !is_body(object) && object->mesh.triangle_count > 0;
        *(is_body(object) ? &bodies : &colliders) += 1;
        moving += is_mesh && object->motion.key_count > 0;
        deforming += is_mesh && deforms(object);
    }
    return bodies > 0 && (deforming > 0 || (moving > 0 && colliders > 1)) ? 1 + deforming : 0;
}

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)object;
    if (!layout->options[MODULE_yield])
        return;
    range->count[DOMAIN_OFFSET_PARTICLES] = range->count[DOMAIN_PARTICLES];
    range->count[DOMAIN_COLLIDER_PARTICLES] = range->is_body ? 0 : range->count[DOMAIN_PARTICLES];
    range->count[DOMAIN_YIELD_CLUSTERS] = range->count[DOMAIN_CLUSTERS];
    range->count[DOMAIN_COVERING_CLUSTERS] = range->is_body ? range->count[DOMAIN_CLUSTERS] : 0;
}

/* Where nothing is left to yield to, the colliders are their skins again. */
static tulle_status remap(struct remap *remap, tulle_error *error)
{
    (void)error;
    tl_remap_particles(remap, DOMAIN_OFFSET_PARTICLES);
    scalar4 *position = remap->to[ARRAY_position].items;
    const scalar4 *offset = remap->from[ARRAY_yield_offset].items;
    int count =
        remap->layout->options[MODULE_yield] ? 0 : remap->from_extents[DOMAIN_OFFSET_PARTICLES];
    for (int i = 0; i < count; i++) {
        int p = remap->new_particle[i];
        if (p >= 0)
            position[p] = SCALAR4(position[p].x - offset[i].x, position[p].y - offset[i].y,
                                  position[p].z - offset[i].z, position[p].w);
    }
    return TULLE_OK;
}

/* Interior points are found on first use, and kept with the topology. */
static tulle_status find_interior(struct topology *topology, tulle_error *error)
{
    if (topology->interior)
        return TULLE_OK;
    struct interior_point *points =
        TAKE(&topology->pool, struct interior_point, topology->surface.vertex_count);
    if (!points || !tl_find_interior_points(&topology->surface, points))
        return OUT_OF_MEMORY(error);
    topology->interior = points;
    return TULLE_OK;
}

/* A still collider has no weights, and so does not yield. */
static tulle_status pack_far_sides(const struct packing *packing, tulle_error *error)
{
    const struct object_range *range = packing->range;
    if (range->count[DOMAIN_COLLIDER_PARTICLES] == 0)
        return TULLE_OK;
    index4 *corners = tl_packing_take(packing, ARRAY_far_corners);
    scalar4 *weights = tl_packing_take(packing, ARRAY_far_weights);
    scalar4 *inward = tl_packing_take(packing, ARRAY_rest_inward);
    if (!corners || !weights || !inward)
        return OUT_OF_MEMORY(error);
    if (range->moves)
        TRY(find_interior(range->topology, error));
    const struct surface *surface = &range->topology->surface;
    int first = range->first[DOMAIN_COLLIDER_PARTICLES];
    for (int v = 0; v < surface->vertex_count; v++) {
        struct interior_point point =
            range->moves ? range->topology->interior[v] : (struct interior_point){0};
        const int *far = surface->triangles[point.triangle];
        corners[v] = INDEX4(first + far[0], first + far[1], first + far[2], first + point.piece);
        weights[v] = SCALAR4(point.share * point.weights[0], point.share * point.weights[1],
                             point.share * point.weights[2], deforms(packing->object));
        v3 way = {0, 0, 0};
        for (int k = 0; k < 3 && !point.is_buried; k++)
            way = v3_add(way, v3_scale(v3_sub(surface->rest[far[k]], surface->rest[v]),
                                       point.share * point.weights[k]));
        inward[v] = SCALAR4(way.x, way.y, way.z, 0);
    }
    TRY(tl_packing_send(packing, ARRAY_rest_inward, inward, error));
    TRY(tl_packing_send(packing, ARRAY_far_corners, corners, error));
    return tl_packing_send(packing, ARRAY_far_weights, weights, error);
}

static scalar4 room_for(const struct model_object *object, const struct object_range *range)
{
    struct attribute_value values = object->attributes[thickness_attribute(object)];
    double thickness = 0;
    for (int v = 0; v < (values.stride ? object->mesh.vertex_count : 1); v++)
        thickness = fmax(thickness, attribute_number(values, v, 0));
    double facets = fmin(FACET_EDGES * range->topology->surface.mean_edge, WIDEST_FACET_ROOM);
    return SCALAR4(thickness, range->is_body ? LOOSE_LAYERS * thickness + facets : 0, facets, 0);
}

static tulle_status pack_room(const struct packing *packing, tulle_error *error)
{
    if (!packing->solver->layout.options[MODULE_yield])
        return TULLE_OK;
    scalar4 room = room_for(packing->object, packing->range);
    return tl_array_write(packing->solver->backend, ARRAY_body_room, packing->index, 1, &room,
                          error);
}

static const struct packer packers[] = {{pack_far_sides, 0}, {pack_room, CHANGED_ATTRIBUTES}, {0}};

static tulle_status configure(struct run *run)
{
    const struct layout *layout = &run->solver->layout;
    bool is_on = layout->options[MODULE_yield];
    struct yield_parameters *own = &run->launch.yield;
    *own = (struct yield_parameters){.body_clusters = layout->body_clusters};
    for (int i = 0; is_on && i < layout->count; i++) {
        if (!layout->ranges[i].is_body)
            continue;
        scalar4 room = room_for(run->model->objects[i], &layout->ranges[i]);
        own->widest_gap = fmaxf(own->widest_gap, (float)ROOM_LOOSE_GAP(room));
        own->thickest = fmaxf(own->thickest, (float)ROOM_THICKNESS(room));
    }
    run->solver->extents[DOMAIN_YIELD_NODES] =
        is_on ? YIELD_FIRST_NODE(layout->extents[DOMAIN_CLUSTERS], YIELD_BVH_LEVELS) : 0;
    return TULLE_OK;
}

const struct module tl_yield_module = {
    .layout_options = layout_options,
    .count_items = count_items,
    .remap = remap,
    .packers = packers,
    .configure = configure,
};

static int moving_colliders(const struct run *run)
{
    return run->solver->layout.options[MODULE_yield]
               ? run->launch.moving_particles - run->launch.body_particles
               : 0;
}

/* The slots of the bodies' clusters' vertices, where a collider that deforms may yield. */
static int covering_vertices(const struct run *run)
{
    bool has_soft_skin = run->solver->layout.options[MODULE_yield] > 1 && moving_colliders(run) > 0;
    return has_soft_skin && run->launch.collision.cluster_count > 0
               ? run->launch.yield.body_clusters * BLOCK
               : 0;
}

static tulle_status find_skin_planes(struct run *run)
{
    if (covering_vertices(run) == 0)
        return TULLE_OK;
    TRY(tl_launch(run, KERNEL_fit_yielded_leaves,
                  run->launch.collision.cluster_count - run->launch.yield.body_clusters));
    TRY(tl_launch(run, KERNEL_fit_yield_nodes, 1));
    return tl_launch(run, KERNEL_find_skin_planes, covering_vertices(run));
}

/* Divides the frame's substeps into intervals of nearly equal length. */
static int interval_end(const struct island *island)
{
    int left = island->substeps - island->substep + 1;
    double intervals = ceil(left * (double)island->dt * SEARCH_RATE - 0.01);
    return island->substep - 1 + (int)fmax(round(left / fmax(intervals, 1)), 1);
}

tulle_status tl_stage_yield_search(struct run *run)
{
    struct yield_parameters *own = &run->launch.yield;
    const struct island *island = &run->launch.island;
    if (moving_colliders(run) == 0 || island->substep <= own->end_substep)
        return TULLE_OK;
    own->end_substep = interval_end(island);
    own->seconds = (float)(own->end_substep - island->substep + 1) * island->dt;
    int particles = run->solver->extents[DOMAIN_COLLIDER_PARTICLES];
    int clusters = run->launch.collision.cluster_count;
    int slots = clusters ? (clusters - own->body_clusters) * BLOCK : 0;
    TRY(tl_launch(run, KERNEL_pose_skins, particles));
    TRY(tl_launch(run, KERNEL_start_yield, particles));
    TRY(tl_launch(run, KERNEL_fit_yield_leaves, clusters));
    TRY(tl_launch(run, KERNEL_fit_yield_nodes, clusters > 0));
    for (own->pass = 0; own->pass < SEPARATION_PASSES; own->pass++) {
        TRY(tl_launch(run, KERNEL_separate_colliders, slots));
        TRY(tl_launch(run, KERNEL_meet_demands, moving_colliders(run)));
    }
    TRY(tl_launch(run, KERNEL_widen_gaps, particles));
    for (own->pass = 0; own->pass < SPREADING_ROUNDS; own->pass++)
        TRY(tl_launch(run, KERNEL_spread_dents, slots));
    TRY(tl_launch(run, KERNEL_aim_offsets, particles));
    TRY(tl_launch(run, KERNEL_flatten_proxies,
                  run->launch.collision.shape_count > 1 ? moving_colliders(run) : 0));
    return find_skin_planes(run);
}

tulle_status tl_stage_yield(struct run *run)
{
    TRY(tl_launch(run, KERNEL_offset_colliders, moving_colliders(run)));
    return tl_launch(run, KERNEL_project_soft_skin,
                     run->settings->is_implicit ? 0 : covering_vertices(run));
}

tulle_status tl_stage_soft_skin_assembly(struct run *run)
{
    return tl_launch(run, KERNEL_assemble_soft_skin, covering_vertices(run));
}
