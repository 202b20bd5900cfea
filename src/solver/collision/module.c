/* The collision module's hooks. */
#include "solver/collision/collision.h"

#include "solver/forces/forces.h"
#include "solver/implicit/implicit.h"

/* A solid's own pairs and adhesion act as far as the whole margin, so they keep it. */
#define RESTING_MARGIN 0.4f

enum { MOST_CACHE_WAYS = 16 };

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)object;
    range->count[DOMAIN_CLUSTERS] = range->topology->surface.cluster_count;
    range->count[DOMAIN_LIP_PAIRS] = range->topology->lips.count;
    range->count[DOMAIN_SHAPED_PARTICLES] = allows_implicit(layout) && layout->shape_count > 0
                                                ? range->count[DOMAIN_BODY_PARTICLES]
                                                : 0;
}

/* The last index of an edge-edge pair is stored as -1 minus itself. */
static bool remap_last_index(const struct remap *remap, int *index)
{
    int particle = *index < 0 ? -1 - *index : *index;
    bool remains = remap_particle(remap, &particle);
    *index = *index < 0 ? -1 - particle : particle;
    return remains;
}

/* A cached contact is kept if all four of its particles remain. */
static tulle_status remap_cache(struct remap *remap, tulle_error *error)
{
    (void)error;
    tl_remap_particles(remap, DOMAIN_SHAPED_PARTICLES);
    const index4 *old = remap->from[ARRAY_cached_indices].items;
    index4 *indices = remap->to[ARRAY_cached_indices].items;
    for (int i = 0; i < remap->from_extents[DOMAIN_CACHED_CONTACTS]; i++) {
        index4 key = old[i];
        if (!remap_particle(remap, &key.x) || !remap_particle(remap, &key.y) ||
            !remap_particle(remap, &key.z) || !remap_last_index(remap, &key.w))
            continue;
        tl_remap_item(remap, DOMAIN_CACHED_CONTACTS, i, remap->cached_contacts);
        indices[remap->cached_contacts++] = key;
    }
    return TULLE_OK;
}

static const struct packer packers[] = {
    {tl_pack_object, CHANGED_ATTRIBUTES},
    {tl_pack_faces, CHANGED_ATTRIBUTES},
    {tl_pack_clusters, 0},
    {tl_pack_lips, 0},
    {0},
};

static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    struct collision *collision = collision_of(solver);
    bool is_stale = changes & (CHANGED_LAYOUT | CHANGED_EXCLUSIONS);
    if (changes & (CHANGED_LAYOUT | CHANGED_ATTRIBUTES)) {
        bool is_weak = false;
        for (int i = 0; i < model->object_count; i++)
            is_weak |= may_differ(model->objects[i], ATTRIBUTE_COLLIDE_STRENGTH, 1);
        is_stale |= is_weak || collision->has_weak_contact;
        collision->has_weak_contact = is_weak;
    }
    return is_stale ? tl_pack_exclusions(solver, model, error) : TULLE_OK;
}

/* Pairs are needed only for self-collision, or where a body can collide with another mesh. */
static bool needs_pairs(const struct solver *solver, const struct model *model)
{
    int bodies = 0, colliders = 0;
    bool self = false;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        const struct object_range *range = &solver->layout.ranges[i];
        bool acts = is_body(object) || object_number(object, ATTRIBUTE_COLLIDE) != 0 ||
                    object_number(object, ATTRIBUTE_PUSH_OUT) != 0;
        bool meshed = acts && range->count[DOMAIN_CLUSTERS] > 0 &&
                      !tl_is_large_round(object, solver->layout.coarse_edge);
        *(is_body(object) ? &bodies : &colliders) += meshed;
        self |= meets_itself(object);
    }
    bool mutual = bodies > 1 && world_number(model, ATTRIBUTE_CLOTH_AGAINST_CLOTH) != 0;
    return solver->extents[DOMAIN_BODY_PARTICLES] > 0 && (self || mutual || colliders > 0);
}

int tl_searched_clusters(const struct solver *solver, const struct model *model)
{
    return needs_pairs(solver, model) ? solver->extents[DOMAIN_CLUSTERS] : 0;
}

static bool needs_depenetration(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        if (tl_depenetration_range(model->objects[i]) > 0)
            return true;
    }
    return false;
}

static tulle_status configure(struct run *run)
{
    const struct model *model = run->model;
    const struct controller *controller = &run->solver->controller;
    struct collision *collision = collision_of(run->solver);
    struct collision_parameters *own = &run->launch.collision;
    collision->depenetrates = needs_depenetration(model);
    *own = (struct collision_parameters){
        .shape_count = run->solver->layout.shape_count,
        .cluster_count = tl_searched_clusters(run->solver, model),
        .lip_pair_count = run->solver->layout.extents[DOMAIN_LIP_PAIRS],
        .bucket_count = 1,
        .cluster_pair_capacity = controller->cluster_pair_capacity,
        .pair_capacity = run->launch.dry_run ? 1 : controller->pair_capacity,
        .intersection_capacity = controller->intersection_capacity,
        .ccd_iterations = tl_ccd_iterations(controller, run->settings),
        .least_margin = run->solver->extents[DOMAIN_TETS] > 0 || has_adhesion(&run->solver->layout)
                            ? 1
                            : RESTING_MARGIN,
        .cache_ways = 1,
        .has_weak_contact = collision->has_weak_contact,
        .class_count = collision->class_count,
        .cloth_against_cloth = (int)world_number(model, ATTRIBUTE_CLOTH_AGAINST_CLOTH),
        .self_passes = (int)world_number(model, ATTRIBUTE_SELF_PASSES),
        .colliders_only = run->settings->colliders_only,
        .pinch_first = (int)world_number(model, ATTRIBUTE_PINCH),
        .layer_range = (float)world_number(model, ATTRIBUTE_LAYER_RANGE),
    };
    while (own->bucket_count < 4 * own->cluster_count)
        own->bucket_count *= 2;
    while (own->cache_ways < MOST_CACHE_WAYS &&
           2 * (int64_t)own->cache_ways * run->launch.all_particles <= own->pair_capacity)
        own->cache_ways *= 2;
    return TULLE_OK;
}

static tulle_status begin_frame(struct run *run)
{
    const struct collision_parameters *own = &run->launch.collision;
    int *extents = run->solver->extents;
    extents[DOMAIN_BUCKETS] = own->bucket_count;
    extents[DOMAIN_CACHE_LISTS] = own->cache_ways * run->launch.all_particles;
    extents[DOMAIN_CLUSTER_PAIRS] = own->cluster_pair_capacity;
    extents[DOMAIN_PAIRS] = PAIR_KINDS * own->pair_capacity;
    bool freezes = own->cluster_count > 0 && !run->settings->is_implicit;
    extents[DOMAIN_FROZEN_CONTACTS] =
        freezes ? whole_blocks(FROZEN_CAPACITY(own->pair_capacity)) : 0;
    extents[DOMAIN_STEPPED_PARTICLES] = freezes ? run->launch.all_particles : 0;
    extents[DOMAIN_CORRECTIONS] =
        own->cluster_count ? run->launch.workers * run->launch.body_particles : 0;
    extents[DOMAIN_TERMS] = run->settings->is_implicit
                                ? extents[DOMAIN_PAIRS] + extents[DOMAIN_ADHERING] +
                                      own->intersection_capacity +
                                      SHAPE_SLOTS * extents[DOMAIN_SHAPED_PARTICLES] +
                                      CLUSTER_CAPSULE_SLOTS * extents[DOMAIN_CAPSULE_HISTORIES] +
                                      BLOCK * extents[DOMAIN_ROW_GROUPS]
                                : 0;
    extents[DOMAIN_INTERSECTIONS] = own->intersection_capacity;
    return TULLE_OK;
}

const struct module tl_collision_module = {
    .data_size = sizeof(struct collision),
    .count_items = count_items,
    .remap = remap_cache,
    .packers = packers,
    .pack = pack,
    .configure = configure,
    .begin_frame = begin_frame,
};
