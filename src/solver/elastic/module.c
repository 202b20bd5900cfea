/* The elastic module's hooks and stages. */
#include "solver/elastic/elastic.h"

#include "solver/implicit/implicit.h"

#include <string.h>

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)object;
    const struct topology *topology = range->topology;
    int *count = range->count;
    count[DOMAIN_COLOURS] =
        topology->elements.colour_count + topology->long_range_schedule.colour_count;
    count[DOMAIN_PATCHES] =
        topology->elements.patch_count + topology->long_range_schedule.patch_count;
    count[DOMAIN_TILES] = topology->tiling.tile_count;
    count[DOMAIN_TILE_PARTICLES] = topology->tiling.tile_particles_count;
    count[DOMAIN_TILE_ROWS] = topology->tiling.row_count;
    count[range->is_cloth ? DOMAIN_MEMBRANES : DOMAIN_TETS] =
        tl_padded_count(&topology->elements, ELEMENT_MEMBRANE);
    count[DOMAIN_CURVED_MEMBRANES] = allows_implicit(layout) ? count[DOMAIN_MEMBRANES] : 0;
    count[DOMAIN_BENDINGS] = tl_padded_count(&topology->elements, ELEMENT_BENDING);
    count[DOMAIN_LONG_RANGE] = tl_padded_count(&topology->long_range_schedule, 0);
}

static tulle_status remap_excess(struct remap *remap, tulle_error *error)
{
    (void)error;
    tl_remap_objects(remap, DOMAIN_CURVED_MEMBRANES);
    return TULLE_OK;
}

static const struct packer packers[] = {
    {tl_pack_elements, CHANGED_ATTRIBUTES},
    {tl_pack_long_range, CHANGED_ATTRIBUTES},
    {tl_pack_tiling, 0},
    {0},
};

/* The ties of degenerate triangles follow "rest_scale", so new attributes repack them too. */
static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    struct elastic *elastic = elastic_of(solver);
    if (changes & (CHANGED_LAYOUT | CHANGED_ATTRIBUTES) ||
        elastic->tie_revision != model->tie_revision)
        TRY(tl_pack_ties(solver, model, error));
    elastic->stars_are_stale |= (changes & (CHANGED_LAYOUT | CHANGED_ATTRIBUTES)) != 0;
    solver->couplings_changed |= elastic->tie_revision != model->tie_revision;
    elastic->tie_revision = model->tie_revision;
    return TULLE_OK;
}

static bool needs_damping(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        if (tl_damping_flags(model->objects[i]))
            return true;
    }
    return false;
}

static tulle_status configure(struct run *run)
{
    struct elastic *elastic = elastic_of(run->solver);
    elastic->has_damping = needs_damping(run->model);
    if (run->settings->is_implicit && elastic->stars_are_stale) {
        TRY(tl_pack_stars(run->solver, run->model, run->error));
        elastic->stars_are_stale = false;
    }
    run->launch.elastic.star_count = elastic->star_count;
    run->launch.elastic.star_pair_count = elastic->star_pair_count;
    run->launch.elastic.first_tie = elastic->first_tie;
    run->launch.elastic.colour_count = run->solver->layout.extents[DOMAIN_COLOURS];
    run->launch.elastic.passes = run->settings->passes;
    return TULLE_OK;
}

static int list_couplings(const struct solver *solver, struct coupling *list)
{
    static const int cloth[BENDING_PAIRS][2] = {{1, 2}, {2, 0}, {0, 1}, {3, 0}, {3, 1}, {3, 2},
                                                {4, 0}, {4, 1}, {4, 2}, {5, 0}, {5, 1}, {5, 2}};
    /* In the order of EDGE_FROM and EDGE_TO. */
    static const int tet[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {2, 3}, {3, 1}};
    const int *extents = solver->extents;
    int first_tie = elastic_of(solver)->first_tie;
    int ties =
        elastic_of(solver)->tie_phases.count > 0 ? extents[DOMAIN_LONG_RANGE] - first_tie : 0;
    list[0] = (struct coupling){
        ARRAY_membrane_indices, ARRAY_membrane_edges, 0, extents[DOMAIN_MEMBRANES], 3, cloth};
    list[1] = (struct coupling){ARRAY_bending_indices,    ARRAY_bending_edges, 0,
                                extents[DOMAIN_BENDINGS], BENDING_PAIRS,       cloth};
    list[2] =
        (struct coupling){ARRAY_tet_indices, ARRAY_tet_edges, 0, extents[DOMAIN_TETS], 6, tet};
    list[3] = (struct coupling){ARRAY_long_range_indices, ARRAY_tie_edges, first_tie, ties, 1, tet};
    return 4;
}

static void free_data(struct solver *solver)
{
    tl_pool_free(&elastic_of(solver)->tie_pool);
    tl_stars_free(&elastic_of(solver)->stars);
}

const struct module tl_elastic_module = {
    .data_size = sizeof(struct elastic),
    .count_items = count_items,
    .remap = remap_excess,
    .packers = packers,
    .pack = pack,
    .configure = configure,
    .list_couplings = list_couplings,
    .free = free_data,
};

tulle_status tl_stage_element_damping(struct run *run)
{
    /* The implicit step has the dampers and the drag in its matrix. */
    if (run->settings->is_implicit || !elastic_of(run->solver)->has_damping)
        return TULLE_OK;
    return tl_launch_phases(run, KERNEL_damp_elements, run->solver->layout.element_phases);
}

tulle_status tl_stage_long_range(struct run *run)
{
    TRY(tl_launch_phases(run, KERNEL_project_long_range, run->solver->layout.long_range_phases));
    TRY(tl_launch_phases(run, KERNEL_project_long_range, elastic_of(run->solver)->rope_tie_phases));
    return tl_launch_phases(run, KERNEL_project_long_range, elastic_of(run->solver)->tie_phases);
}

/* Passes go through the phases forward and backward in turn. The last phase of one pass is the
 * first of the next, so one launch serves both. */
tulle_status tl_stage_elements(struct run *run)
{
    struct phases phases = run->solver->layout.element_phases;
    struct launch *own = &run->launch;
    for (int pass = 0; pass < own->elastic.passes; pass++) {
        for (int step = pass > 0; step < phases.count; step++) {
            struct phase phase = phases.list[pass % 2 ? phases.count - 1 - step : step];
            bool turns = step + 1 == phases.count && pass + 1 < own->elastic.passes;
            own->first_patch = phase.first;
            own->elastic.pass = pass;
            own->elastic.end_pass = phases.count == 1 ? own->elastic.passes : pass + 1 + turns;
            TRY(tl_launch(run, KERNEL_project_elements, phase.count));
        }
    }
    return TULLE_OK;
}

tulle_status tl_stage_element_assembly(struct run *run)
{
    const struct layout *layout = &run->solver->layout;
    run->launch.elastic.refreshes_bending = refreshes_lagged_terms(run);
    if (layout->extents[DOMAIN_MEMBRANES] > 0)
        TRY(tl_launch_phases(run, KERNEL_assemble_cloth, layout->element_phases));
    if (layout->extents[DOMAIN_TETS] > 0)
        TRY(tl_launch_phases(run, KERNEL_assemble_solids, layout->element_phases));
    TRY(tl_launch(run, KERNEL_measure_stars, run->launch.elastic.star_count));
    TRY(tl_launch(run, KERNEL_assemble_stars, run->launch.elastic.star_pair_count));
    return tl_launch_phases(run, KERNEL_assemble_ties, elastic_of(run->solver)->tie_phases);
}
