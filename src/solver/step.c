/* The step: the order of the stages in a frame and in each of its substeps. */
#include "solver/step.h"

#include "solver/collision/collision.h"
#include "solver/diagnostics/validate.h"
#include "solver/plugins/plugins.h"

#define RUN(stage) TRY(tl_run_stage(run, STAGE_##stage))

/* In projection, drag and contact see normals that are at most this many substeps old. */
enum { NORMALS_EVERY = 4 };
/* Of a solve. Each takes a blow through about one more layer of cloth. */
enum { MOST_RESUMPTIONS = 3 };

/* Runs stages that see a whole step of contact as one substep. */
static tulle_status run_on_steps(struct run *run, tulle_status (*stages)(struct run *))
{
    struct island *island = &run->launch.island, own = *island;
    float substeps = (float)own.substeps / (float)run->settings->steps;
    island->substeps = run->settings->steps;
    island->substep = run->launch.collision.step;
    island->dt *= substeps;
    for (int k = 0; k < 3; k++)
        island->drift[k] *= substeps;
    tulle_status status = stages(run);
    *island = own;
    return status;
}

static tulle_status find_first_pairs(struct run *run)
{
    RUN(bounds);
    RUN(broad_phase);
    RUN(ccd);
    return TULLE_OK;
}

/* A frame that is sure to be rejected is cut short, since its motion may be wild. */
static bool goes_on(const struct run *run)
{
    return !tl_is_rejected(run->settings, &run->solves);
}

static tulle_status prevent_intersections(struct run *run)
{
    for (int i = 0; i < run->launch.collision.ccd_iterations && goes_on(run); i++) {
        run->launch.collision.ccd_iteration = i;
        RUN(broad_phase);
        RUN(ccd);
        run->launch.collision.full_rebuild = 0;
    }
    run->launch.collision.ccd_iteration = run->launch.collision.ccd_iterations;
    return TULLE_OK;
}

static tulle_status untangle(struct run *run)
{
    return goes_on(run) ? tl_run_stage(run, STAGE_untangle) : TULLE_OK;
}

static tulle_status project(struct run *run)
{
    RUN(long_range);
    RUN(elements);
    RUN(springs);
    RUN(tools);
    RUN(blades);
    return tl_run_plugins(run, PLUGIN_CONSTRAINTS);
}

/* Solves again for each round in which the plug-ins' constraints hold some vertex. */
static tulle_status solve_plugin_constraints(struct run *run)
{
    for (int round = 0;; round++) {
        bool holds = false;
        TRY(tl_run_constraint_round(run, round, &holds));
        if (!holds)
            return TULLE_OK;
        RUN(preconditioner);
        RUN(solve);
        RUN(newton_update);
    }
}

/* The solve resumes for as long as its move drives cloth into new contacts. It cannot with sealed
 * gas, whose pressure was found for the first ones. */
static tulle_status solve_with_contacts(struct run *run)
{
    struct linear_parameters *linear = &run->launch.linear;
    int most = run->launch.forces.gas_rounds > 0 ? 0 : MOST_RESUMPTIONS;
    linear->switches_terms = linear->has_terms;
    for (int resumptions = 0;; resumptions++) {
        RUN(preconditioner);
        RUN(solve);
        RUN(multipliers);
        bool has_missed = false;
        if (resumptions < most && goes_on(run))
            TRY(tl_find_missed_contacts(run, &has_missed));
        if (!has_missed)
            break;
        linear->resumes = 1;
        RUN(matrix);
        RUN(contact_assembly);
    }
    linear->switches_terms = linear->resumes = 0;
    return TULLE_OK;
}

static tulle_status solve_implicitly(struct run *run)
{
    RUN(inertia);
    RUN(damping_assembly);
    RUN(force_assembly);
    TRY(tl_run_plugins(run, PLUGIN_FORCES));
    RUN(skin_assembly);
    RUN(soft_skin_assembly);
    RUN(blade_assembly);
    RUN(external_load);
    RUN(spring_assembly);
    RUN(tool_assembly);
    RUN(element_assembly); /* ends with the ties, which read all other forces */
    RUN(matrix);
    RUN(contact_assembly);
    for (int round = 0; round < run->launch.forces.gas_rounds; round++) {
        run->launch.forces.gas_round = round;
        RUN(test_pressure);
        RUN(preconditioner);
        RUN(solve);
        RUN(gas_pressure);
    }
    TRY(solve_with_contacts(run));
    RUN(contact_forces);
    RUN(sensors);
    RUN(tool_forces);
    RUN(truncation_error);
    RUN(spin_balance);
    RUN(newton_update);
    RUN(blade_forces);
    return solve_plugin_constraints(run);
}

static tulle_status substep(struct run *run)
{
    /* Predict each particle's displacement from its velocity and the external forces. */
    if (run->settings->is_implicit || run->launch.island.substep % NORMALS_EVERY == 0)
        RUN(normals);
    RUN(wind);
    RUN(fields);
    RUN(element_damping);
    RUN(integrate);
    RUN(yield_search);
    RUN(yield);
    RUN(forces);
    RUN(locks);
    RUN(guide);
    if (!run->settings->is_implicit)
        TRY(tl_run_plugins(run, PLUGIN_FORCES));

    /* Add the elastic forces, and apply the constraints. */
    RUN(skin_pre_solve);
    TRY(run->settings->is_implicit ? solve_implicitly(run) : project(run));

    /* Collide. */
    RUN(restitution);
    RUN(capsules);
    RUN(max_distance);
    RUN(contact);
    if (run->launch.island.substep == run->launch.collision.last_substep) {
        TRY(run_on_steps(run, prevent_intersections));
        RUN(skin_post_solve);
    }

    /* Commit the displacements. */
    RUN(advance);
    if (run->settings->is_implicit) {
        RUN(history);
        RUN(spin_correction);
        RUN(rebound);
    }
    RUN(default_damping);
    RUN(velocity_limits);
    return TULLE_OK;
}

/* The substeps of the next step of contact. The steps' counts differ by one at most. */
static tulle_status step(struct run *run, bool validating)
{
    struct island *island = &run->launch.island;
    struct collision_parameters *own = &run->launch.collision;
    own->step++;
    own->last_substep = (int)((int64_t)own->step * island->substeps / run->settings->steps);
    own->step_substeps = own->last_substep - island->substep;
    for (own->step_done = 0; own->step_done < own->step_substeps; own->step_done++) {
        island->substep++;
        island->is_last_substep = island->substep == island->substeps;
        run->checked = validating && (island->substep == 1 || island->is_last_substep);
        TRY(substep(run));
    }
    return TULLE_OK;
}

tulle_status tl_enqueue_frame(struct run *run)
{
    struct collision_parameters *own = &run->launch.collision;
    int steps = run->settings->steps, interval = run->settings->rebuild_interval;
    /* A step needs its pairs at its start, and so before it can rebuild them. */
    int lookahead = interval < steps;
    bool validating = run->solver->validator && !run->launch.dry_run;
    if (validating)
        tl_validate_begin_frame(run->solver->validator);
    run->checked = validating;
    own->full_rebuild = 1;
    own->step_substeps = run->settings->substeps / steps;
    own->rebuild_interval = interval + lookahead;
    RUN(history_reset);
    RUN(skinning);
    RUN(backstop);
    RUN(normals);
    TRY(run_on_steps(run, find_first_pairs));
    for (int done = 0; done < steps && goes_on(run); done++) {
        run->checked = validating && (done == 0 || done + 1 == steps);
        own->since_rebuild = done % interval;
        if (own->since_rebuild == 0) {
            own->rebuild_interval = (steps - done < interval ? steps - done : interval) + lookahead;
            TRY(run_on_steps(run, untangle));
        }
        own->full_rebuild = done > 0 && own->since_rebuild == 0;
        TRY(step(run, validating));
    }
    TRY(run_on_steps(run, untangle));
    RUN(contact_cache);
    RUN(measure);
    RUN(unlock);
    return validating ? tl_validate_end_frame(run) : TULLE_OK;
}
