/* The step: the order of the stages in a frame and in each of its substeps. */
#include "solver/step.h"

#include "solver/diagnostics/validate.h"
#include "solver/plugins/plugins.h"

#define RUN(stage) TRY(tl_run_stage(run, STAGE_##stage))

/* In projection, drag and contact see normals that are at most this many substeps old. */
enum { NORMALS_EVERY = 4 };

static tulle_status prevent_intersections(struct run *run)
{
    for (int i = 0; i < run->launch.collision.ccd_iterations; i++) {
        run->launch.collision.ccd_iteration = i;
        RUN(broad_phase);
        RUN(ccd);
        run->launch.collision.full_rebuild = 0;
    }
    run->launch.collision.ccd_iteration = run->launch.collision.ccd_iterations;
    return TULLE_OK;
}

static tulle_status project(struct run *run)
{
    RUN(long_range);
    RUN(elements);
    RUN(springs);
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

static tulle_status solve_implicitly(struct run *run)
{
    RUN(inertia);
    RUN(damping_assembly);
    RUN(force_assembly);
    TRY(tl_run_plugins(run, PLUGIN_FORCES));
    RUN(skin_assembly);
    RUN(soft_skin_assembly);
    RUN(external_load);
    RUN(spring_assembly);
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
    run->launch.linear.switches_terms = run->launch.linear.has_terms;
    RUN(preconditioner);
    RUN(solve);
    run->launch.linear.switches_terms = 0;
    RUN(contact_forces);
    RUN(truncation_error);
    RUN(spin_balance);
    RUN(newton_update);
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
    TRY(prevent_intersections(run));
    RUN(skin_post_solve);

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

tulle_status tl_enqueue_frame(struct run *run)
{
    struct launch *launch = &run->launch;
    int substeps = run->settings->substeps, interval = run->settings->rebuild_interval;
    /* An implicit step needs its pairs before its solve, and so before it can rebuild them. */
    int lookahead = run->settings->is_implicit && interval < substeps;
    bool validating = run->solver->validator && !launch->dry_run;
    if (validating)
        tl_validate_reset(run->solver->validator);
    run->checked = validating;
    launch->collision.full_rebuild = 1;
    launch->collision.rebuild_interval = interval + lookahead;
    RUN(history_reset);
    RUN(skinning);
    RUN(backstop);
    RUN(normals);
    RUN(bounds);
    RUN(broad_phase);
    RUN(ccd);
    for (int done = 0; done < substeps; done++) {
        run->checked = validating && (done == 0 || done + 1 == substeps);
        launch->collision.since_rebuild = done % interval;
        if (launch->collision.since_rebuild == 0) {
            launch->collision.rebuild_interval =
                (substeps - done < interval ? substeps - done : interval) + lookahead;
            RUN(untangle);
        }
        launch->island.substep = done + 1;
        launch->island.is_last_substep = done + 1 == substeps;
        launch->collision.full_rebuild = done > 0 && launch->collision.since_rebuild == 0;
        TRY(substep(run));
    }
    RUN(untangle);
    RUN(contact_cache);
    RUN(measure);
    RUN(unlock);
    return TULLE_OK;
}
