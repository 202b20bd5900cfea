/* The rebound module's hooks and its stage. */
#include "solver/rebound/rebound.h"

#include "solver/damping/damping.h"
#include "solver/forces/forces.h"
#include "solver/implicit/implicit.h"

_Static_assert(sizeof(struct solid_impact) == IMPACT_WORDS * sizeof(scalar),
               "checkpoints store it whole");

enum { IMPULSE_ITERATIONS = 6 };

struct rebound_module {
    uint64_t revision; /* of the damping module's pieces, when the solids were found */
};

/* A solid has at least a tetrahedron's four particles. */
static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    range->count[DOMAIN_IMPACTS] = allows_implicit(layout) && object->is_softbody
                                       ? range->count[DOMAIN_BODY_PARTICLES] / 4
                                       : 0;
}

/* The kernels drop an impact whose solid has been renumbered. */
static tulle_status remap_impacts(struct remap *remap, tulle_error *error)
{
    (void)error;
    if (remap->from_extents[DOMAIN_IMPACTS] == 0 || remap->new_particle[0] != 0)
        return TULLE_OK; /* another body may now have the same numbers */
    for (int i = 0;
         i < remap->from_extents[DOMAIN_IMPACTS] && i < remap->layout->extents[DOMAIN_IMPACTS]; i++)
        tl_remap_item(remap, DOMAIN_IMPACTS, i, i);
    return TULLE_OK;
}

static tulle_status configure(struct run *run)
{
    struct solver *solver = run->solver;
    struct rebound_module *module = solver->modules[MODULE_rebound];
    if (!run->settings->is_implicit)
        return TULLE_OK;
    if (module->revision != tl_piece_revision(solver))
        TRY(tl_pack_pieces(solver, run->model, PIECES_SOLID, run->error));
    module->revision = tl_piece_revision(solver);
    struct rebound_settings settings = {solver->extents[DOMAIN_SOLIDS],
                                        solver->extents[DOMAIN_SOLID_STRIPS],
                                        forces_of(solver)->uses.restitution};
    return tl_array_write(solver->backend, ARRAY_rebound_settings, 0, 1, &settings, run->error);
}

const struct module tl_rebound_module = {
    .data_size = sizeof(struct rebound_module),
    .count_items = count_items,
    .remap = remap_impacts,
    .configure = configure,
};

tulle_status tl_describe_rebounds(struct run *run)
{
    bool is_used =
        run->solver->extents[DOMAIN_SOLIDS] > 0 || forces_of(run->solver)->uses.restitution;
    return tl_launch(run, KERNEL_describe_rebounds, is_used ? run->launch.body_particles : 0);
}

tulle_status tl_stage_rebound(struct run *run)
{
    if (!run->launch.linear.has_terms)
        return TULLE_OK;
    int rows = forces_of(run->solver)->uses.restitution ? run->launch.linear.row_count : 0;
    TRY(tl_launch(run, KERNEL_split_rebound_masses, rows));
    for (int i = 0; i < IMPULSE_ITERATIONS; i++) {
        TRY(tl_launch(run, KERNEL_find_rebound_impulses, rows));
        TRY(tl_launch(run, KERNEL_apply_rebound_impulses, rows));
    }
    int groups = rows > 0 ? run->launch.linear.group_count : 0;
    TRY(tl_launch(run, KERNEL_sum_rebound_energies, groups));
    TRY(tl_launch(run, KERNEL_limit_rebounds, groups));
    int solids = run->solver->extents[DOMAIN_SOLIDS],
        strips = run->solver->extents[DOMAIN_SOLID_STRIPS];
    TRY(tl_launch(run, KERNEL_sum_solid_moments, strips));
    TRY(tl_launch(run, KERNEL_fit_solids, solids));
    TRY(tl_launch(run, KERNEL_find_onsets, strips));
    TRY(tl_launch(run, KERNEL_sum_impact_contacts, strips));
    TRY(tl_launch(run, KERNEL_find_rebounds, solids));
    return tl_launch(run, KERNEL_apply_rebounds, strips);
}
