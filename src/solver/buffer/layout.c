#include "solver/buffer/layout.h"

#include "solver/character/rig.h"
#include "solver/module.h"

#include <limits.h>
#include <stdlib.h>

static int transforms_needed(const struct model_object *object)
{
    bool moves = object->motion.key_count > 0 || object->deforms || is_rigged(object);
    for (int pin = 0; pin < object->pin_motion_count; pin++)
        moves |= object->pin_motions[pin].key_count > 0;
    return moves && object->mesh.triangle_count > 0 ? 1 + object->pin_motion_count : 0;
}

bool tl_layout_suits(const struct layout *layout, const struct model *model)
{
    if (!layout->ranges || layout->count != model->object_count)
        return false;
    FOR_MODULES_WITH (m, layout_options)
        if (layout->options[m] != tl_modules[m]->layout_options(model))
            return false;
    for (int i = 0; i < layout->count; i++) {
        const struct object_range *range = &layout->ranges[i];
        if (!tl_topology_suits(range->topology, model->objects[i]) ||
            range->transform_count != transforms_needed(model->objects[i]))
            return false;
    }
    return true;
}

static int compare_id(const void *id, const void *range)
{
    uint64_t wanted = *(const uint64_t *)id,
             found = ((const struct object_range *)range)->topology->id;
    return (wanted > found) - (wanted < found);
}

const struct object_range *tl_layout_find(const struct layout *layout, uint64_t id)
{
    if (layout->count == 0)
        return NULL;
    return bsearch(&id, layout->ranges, layout->count, sizeof *layout->ranges, compare_id);
}

static tulle_status take_topologies(const struct model *model, const struct layout *old,
                                    struct topology_sizes sizes, struct layout *layout,
                                    tulle_error *error)
{
    layout->ranges = TAKE(&layout->pool, struct object_range, model->object_count);
    if (!layout->ranges)
        return OUT_OF_MEMORY(error);
    for (; layout->count < model->object_count; layout->count++) {
        const struct model_object *object = model->objects[layout->count];
        struct object_range *range = &layout->ranges[layout->count];
        const struct object_range *before = tl_layout_find(old, object->id);
        if (before && before->topology->sizes.patch == sizes.patch &&
            tl_topology_suits(before->topology, object)) {
            range->topology = before->topology;
            range->topology->users++;
        } else {
            TRY(tl_topology_create(object, sizes, &range->topology, error));
        }
        range->is_cloth = object->is_cloth;
        range->transform_count = transforms_needed(object);
        range->is_body = is_body(object);
        range->moves = range->is_body || range->transform_count > 0;
        layout->shape_count += object->shape != TULLE_SHAPE_MESH;
    }
    return TULLE_OK;
}

int tl_padded_count(const struct schedule *schedule, int kind)
{
    int count = 0;
    for (int c = 0; c < schedule->colour_count; c++)
        count += schedule->colours[c].kind == kind ? whole_blocks(schedule->colours[c].count) : 0;
    return count;
}

static double coarse_edge_of(const struct surface *surface)
{
    double edge = surface->mean_edge;
    for (int e = 0; e < surface->edge_count; e++) {
        const int *ends = surface->edges[e];
        edge = fmax(edge, v3_distance(surface->rest[ends[0]], surface->rest[ends[1]]) / 2);
    }
    return edge;
}

static tulle_status place(struct layout *layout, const struct model_object *object,
                          struct object_range *range, tulle_error *error)
{
    FOR_MODULES_WITH (m, count_items)
        tl_modules[m]->count_items(layout, object, range);
    const int *count = range->count;
    for (int domain = 0; domain < DOMAIN_COUNT; domain++) {
        if (count[domain] > INT_MAX / BLOCK - layout->extents[domain])
            return FAIL(error, TULLE_NO_MEMORY,
                        "the world has more elements than the solver can index");
        range->first[domain] = layout->extents[domain];
        layout->extents[domain] += count[domain];
    }
    range->first_transform = range->transform_count ? layout->transform_count : 0;
    layout->transform_count += range->transform_count;
    if (range->moves)
        layout->moving_particles = layout->extents[DOMAIN_PARTICLES];
    if (range->is_body)
        layout->body_clusters = layout->extents[DOMAIN_CLUSTERS];
    double edge = range->topology->surface.mean_edge;
    if (range->is_body && edge > 0 && (layout->edge == 0 || edge < layout->edge))
        layout->edge = edge;
    if (range->is_body)
        layout->coarse_edge = fmax(layout->coarse_edge, coarse_edge_of(&range->topology->surface));
    return TULLE_OK;
}

static const struct schedule *schedule_of(const struct object_range *range, bool links)
{
    return links ? &range->topology->long_range_schedule : &range->topology->elements;
}

static index4 patch_record(const struct object_range *range, bool links, int patch)
{
    const struct topology *topology = range->topology;
    const int *colours = schedule_of(range, links)->patch_colours + patch;
    int colour = range->first[DOMAIN_COLOURS] + (links ? topology->elements.colour_count : 0);
    index4 record = INDEX4(colour + colours[0], colour + colours[1], 0, 0);
    if (!links && topology->tiling.patch_tiles) {
        record.z = range->first[DOMAIN_TILES] + topology->tiling.patch_tiles[patch];
        record.w = range->first[DOMAIN_TILES] + topology->tiling.patch_tiles[patch + 1];
    }
    return record;
}

/* All objects' first phases share one launch, and so on, so a crowd takes no more launches than
 * one. */
static tulle_status merge_phases(struct layout *layout, bool links, int *patch_count,
                                 tulle_error *error)
{
    struct phases *phases = links ? &layout->long_range_phases : &layout->element_phases;
    for (int i = 0; i < layout->count; i++) {
        int count = schedule_of(&layout->ranges[i], links)->phase_count;
        phases->count = count > phases->count ? count : phases->count;
    }
    phases->list = TAKE(&layout->pool, struct phase, phases->count);
    if (!phases->list)
        return OUT_OF_MEMORY(error);
    for (int phase = 0; phase < phases->count; phase++) {
        int first = *patch_count;
        for (int i = 0; i < layout->count; i++) {
            const struct object_range *range = &layout->ranges[i];
            const struct schedule *schedule = schedule_of(range, links);
            if (phase >= schedule->phase_count)
                continue;
            for (int p = schedule->phase_patches[phase]; p < schedule->phase_patches[phase + 1];
                 p++)
                layout->patches[(*patch_count)++] = patch_record(range, links, p);
        }
        phases->list[phase] = (struct phase){first, *patch_count - first};
    }
    return TULLE_OK;
}

static v3 choose_origin(const struct model *model, const struct layout *old)
{
    const struct model_object *first = NULL;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        if (is_body(object) && tl_layout_find(old, object->id))
            return old->origin;
        first = !first && is_body(object) && object->mesh.triangle_count > 0 ? object : first;
    }
    if (!first)
        return (v3){0, 0, 0};
    v3 near = tl_placed_vertex(first, first->mesh.triangles[0], model->time);
    return v3_scale(
        (v3){trunc(near.x / ORIGIN_STEP), trunc(near.y / ORIGIN_STEP), trunc(near.z / ORIGIN_STEP)},
        ORIGIN_STEP);
}

tulle_status tl_layout_build(const struct model *model, const struct layout *old,
                             struct topology_sizes sizes, struct layout *layout, tulle_error *error)
{
    *layout = (struct layout){.transform_count = 1}; /* transform 0 is the identity */
    FOR_MODULES_WITH (m, layout_options)
        layout->options[m] = tl_modules[m]->layout_options(model);
    TRY(take_topologies(model, old, sizes, layout, error));
    for (int rank = 2; rank >= 0; rank--) {
        for (int i = 0; i < layout->count; i++) {
            struct object_range *range = &layout->ranges[i];
            if (range->is_body + range->moves == rank)
                TRY(place(layout, model->objects[i], range, error));
        }
    }
    layout->edge = layout->edge > 0 ? layout->edge : 1;
    layout->origin = choose_origin(model, old);
    layout->extents[DOMAIN_ONE] = 1;
    layout->extents[DOMAIN_OBJECTS] = layout->count;

    int patch_count = 0;
    layout->patches = TAKE(&layout->pool, index4, layout->extents[DOMAIN_PATCHES]);
    if (!layout->patches)
        return OUT_OF_MEMORY(error);
    TRY(merge_phases(layout, false, &patch_count, error));
    return merge_phases(layout, true, &patch_count, error);
}

void tl_layout_free(struct layout *layout)
{
    for (int i = 0; i < layout->count; i++)
        tl_topology_release(layout->ranges[i].topology);
    tl_pool_free(&layout->pool);
    *layout = (struct layout){0};
}
