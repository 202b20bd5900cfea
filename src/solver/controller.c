#include "solver/controller.h"

/* Substeps a second. Fewer would leave bending and contact visibly soft. */
#define LEAST_RATE 960.0
/* Passes take the place of substeps only beyond these, since contact grows stiffer with substeps.
 */
#define MULTIPASS_RATE 1440.0

/* "auto" promises STRETCH_LIMIT, and rejects a frame that breaks it. It aims at STRETCH_AIM, but
 * keeps its rate between STRETCH_LOW and STRETCH_HIGH, since each change disturbs cloth at rest. */
#define STRETCH_LIMIT 0.0195
#define STRETCH_HIGH 0.0175
#define STRETCH_LOW 0.0115
enum {
    MOST_PASSES = 3, /* each takes two more launches a substep */
    MOST_REFINEMENTS = 2,
    LOW_STRAIN_FRAMES = 4,
    MOST_DOUBLINGS = 3,
    MOST_PINCH_DOUBLINGS = 2,
    MOST_EXTRA_CCD_ITERATIONS = 7,
    FEW_PAIRS = 2048, /* one work-group resolves their impacts sooner than further launches would */
    LONGEST_REBUILD_INTERVAL = 48
};

/* Implicit steps a second. Between these two, the rate aims the phase step of the motion at
 * PHASE_STEP_AIM, in rad. That lengthens its period by 1%. Faster vibrations are left to be damped.
 */
#define LEAST_IMPLICIT_RATE 120.0
#define RESOLVING_RATE 240.0
#define PHASE_STEP_AIM 0.17
#define PHASE_STEP_LIMIT 0.34
/* s: in contact, the rate falls no faster than with this time constant. Multipliers take some tens
 * of steps to find a load, while nothing moves enough to show in the phase step. */
#define SETTLING_TIME 0.3
/* Beyond this rate, projection is far cheaper. */
#define MOST_AUTO_IMPLICIT_RATE 3000.0
/* s: "auto" keeps to projection for this long after the last frame that needed it. */
#define CONTACT_TIME 0.25
/* rad: how far an implicit step's solve may turn an element. A frame past the limit is rejected. */
#define TURN_LIMIT 0.4
/* A tangle that turns an element this far has snapped, which shorter steps do not prevent. */
#define SNAP_TURN 2.0
#define TURN_AIM 0.2

/* Projection takes at least this many steps of contact a second, and so many that the fastest
 * particles move no further than STEP_EDGES past the rest in one. */
#define LEAST_STEP_RATE 240.0
#define STEP_EDGES 0.5

/* Swept bounds are rebuilt before the fastest particles have moved this many edges past the rest.
 */
#define SWEEP_EDGES 6.0
#define PROJECTED_SWEEP_EDGES 2.0
/* s: tangles are searched for at each rebuild, and soon move away from where they were found. */
#define TANGLED_REBUILD_TIME (1.0 / 120)
#define NEARLY_FULL 0.7 /* of a list's capacity */

static int with_room(double needed)
{
    return (int)fmin(1.5 * needed / BLOCK + 1, (double)MOST_PAIRS / BLOCK) * BLOCK;
}

/* N passes leave the stretch of √N times the substeps. A substep with contact costs about ten. */
static int passes_for(const struct controller *controller, const struct frame_settings *settings)
{
    double spare = controller->rate / MULTIPASS_RATE;
    if (settings->fixed_substeps > 0 || !settings->may_repeat || settings->is_implicit)
        return 1;
    return (int)fmax(1, fmin(spare * spare, MOST_PASSES));
}

double tl_velocity_spread(const struct frame_counters *counters)
{
    double spread = 0;
    for (int k = 0; k < 3; k++)
        spread = fmax(spread,
                      SPEED_UNIT * ((double)counters->fastest[k] + counters->fastest[3 + k]) / 2);
    return spread;
}

static int steps_for(const struct frame_settings *settings, double spread)
{
    double rate = fmax(LEAST_STEP_RATE, spread / (STEP_EDGES * settings->edge));
    double steps = fmax(ceil(rate * settings->seconds - 1e-6), fmax(settings->least_steps, 1));
    /* Steps of one substep and of two would mislead the swept bounds. */
    return 2 * steps > settings->substeps ? settings->substeps : (int)steps;
}

static void plan_rebuilds(struct controller *controller, struct frame_settings *settings)
{
    double dt = settings->seconds / settings->steps;
    if (controller->rebuild_interval == 0)
        controller->rebuild_interval = 4 * dt;
    double lasting = fmin(controller->rebuild_interval,
                          (settings->is_implicit ? SWEEP_EDGES : PROJECTED_SWEEP_EDGES) *
                              settings->edge / (controller->spread + 1e-9)) /
                     dt;
    double longest = controller->known_clear ? LONGEST_REBUILD_INTERVAL : TANGLED_REBUILD_TIME / dt;
    int windows = (int)ceil(settings->steps / fmax(2, fmin(lasting, longest)) - 1e-6);
    settings->rebuild_interval = (settings->steps + windows - 1) / (windows > 0 ? windows : 1);
}

void tl_controller_plan(struct controller *controller, struct frame_settings *settings,
                        int body_particles, int clusters)
{
    settings->is_implicit = settings->method == METHOD_IMPLICIT ||
                            (settings->method == METHOD_AUTO && controller->contact_time <= 0);
    controller->rate = fmax(controller->rate, LEAST_RATE);
    if (controller->implicit_rate == 0 || settings->needs_short_steps)
        controller->implicit_rate = fmax(controller->implicit_rate, RESOLVING_RATE);
    settings->substeps = settings->fixed_substeps;
    settings->passes = passes_for(controller, settings);
    if (settings->is_implicit && settings->substeps == 0)
        settings->substeps =
            (int)fmin(ldexp(fmax(1, ceil(fmax(controller->implicit_rate, LEAST_IMPLICIT_RATE) *
                                             settings->seconds -
                                         1e-6)),
                            settings->doublings),
                      settings->most_substeps);
    if (settings->substeps == 0)
        settings->substeps = (int)fmax(
            1,
            fmin(ldexp(ceil(controller->rate / sqrt(settings->passes) * settings->seconds - 1e-6),
                       settings->doublings),
                 settings->most_substeps));
    if (settings->substeps < settings->least_substeps)
        settings->substeps = settings->least_substeps;

    settings->judges_every_step = settings->fixed_substeps == 0 &&
                                  settings->substeps < settings->most_substeps &&
                                  settings->substeps < RESOLVING_RATE * settings->seconds - 1e-6;

    settings->steps =
        settings->is_implicit || clusters == 0 || controller->has_pinches || controller->is_tangled
            ? settings->substeps
            : steps_for(settings, controller->spread);
    plan_rebuilds(controller, settings);

    if (clusters > 0 && controller->pair_capacity < body_particles)
        controller->pair_capacity = with_room(body_particles);
    if (clusters > 0 && controller->intersection_capacity == 0)
        controller->intersection_capacity = with_room(256);
    if (controller->cluster_pair_capacity < 8 * clusters)
        controller->cluster_pair_capacity = with_room(8.0 * clusters);
}

/* Idle iterations cost a long step little, and a repeated frame much. */
int tl_ccd_iterations(const struct controller *controller, const struct frame_settings *settings)
{
    return (settings->is_implicit                  ? 3
            : settings->steps < settings->substeps ? 2
                                                   : 1) +
           controller->extra_ccd_iterations;
}

double tl_residual_strain(const struct frame_counters *counters)
{
    double allowed = 0.01 * counters->strain[0];
    int bin = 1;
    while (bin < STRAIN_BINS && counters->strain[bin] > allowed)
        bin++;
    if (bin == 1)
        return counters->strain[0] > 0 ? MIN_BINNED_STRAIN : 0;
    double above = counters->strain[bin - 1], below = bin < STRAIN_BINS ? counters->strain[bin] : 0;
    return MIN_BINNED_STRAIN * exp2((bin - 2 + (above - allowed) / (above - below)) / 4);
}

/* A list grows before it is full, since an overflow rejects the frame. */
static void make_room(struct controller *controller, const struct frame_counters *counters)
{
    if (counters->most_pairs > NEARLY_FULL * controller->pair_capacity)
        controller->pair_capacity = with_room(1.3 * counters->most_pairs);
    if (counters->most_cluster_pairs > NEARLY_FULL * controller->cluster_pair_capacity)
        controller->cluster_pair_capacity = with_room(1.3 * counters->most_cluster_pairs);
    if (counters->most_intersections > NEARLY_FULL * controller->intersection_capacity)
        controller->intersection_capacity = with_room(2.0 * counters->most_intersections);
}

/* Retired pairs are holes in the list until the next full rebuild, so much turnover calls for one
 * sooner. So do steps that mostly need a search anyway, since shorter sweeps find less. */
static void adapt_rebuild_interval(struct controller *controller,
                                   const struct frame_settings *settings,
                                   const struct frame_counters *counters)
{
    double used = settings->rebuild_interval * settings->seconds / settings->steps;
    double growth = (counters->final_pairs + 1.0) / (counters->initial_pairs + 1.0);
    double rebuilds = ceil((double)settings->steps / settings->rebuild_interval);
    if (2 * counters->searches > settings->steps + rebuilds)
        controller->rebuild_interval = 0.5 * used;
    else if (growth > 2)
        controller->rebuild_interval = 0.7 * used;
    else if (growth < 1.5)
        controller->rebuild_interval = fmin(2 * controller->rebuild_interval, 2 * used);

    double middle[3];
    for (int k = 0; k < 3; k++)
        middle[k] = SPEED_UNIT * ((double)counters->fastest[k] - counters->fastest[3 + k]) / 2;
    controller->spread = tl_velocity_spread(counters);
    controller->drift = v3_at(middle, 0);
}

/* Residual strain falls with the square of the rate. Returns whether the frame is accepted. */
static bool adapt_rate(struct controller *controller, struct frame_settings *settings,
                       const struct frame_counters *counters)
{
    double worth = sqrt(settings->passes) / settings->seconds;
    double stretch = tl_residual_strain(counters), most = settings->most_substeps * worth;
    double rate = settings->substeps * worth, factor = fmin(sqrt(stretch / STRETCH_AIM), 2);
    controller->low_strain_frames = stretch < STRETCH_LOW ? controller->low_strain_frames + 1 : 0;
    if (stretch > STRETCH_HIGH)
        controller->rate = fmin(rate * factor, most);
    else if (controller->low_strain_frames >= LOW_STRAIN_FRAMES)
        controller->rate = fmin(controller->rate, rate * 0.93);

    bool replay = stretch > STRETCH_LIMIT && settings->substeps < settings->most_substeps &&
                  settings->refinements < MOST_REFINEMENTS;
    settings->refinements += replay;
    settings->doublings = replay ? 0 : settings->doublings; /* the new rate has them in it */
    return !replay;
}

/* The turn falls at least as fast as the step's length. Returns whether the frame is accepted. */
static bool adapt_implicit_rate(struct controller *controller, struct frame_settings *settings,
                                const struct frame_counters *counters)
{
    const struct solves *solves = &settings->solves;
    double turn = solves->failed ? 4 * TURN_AIM : solves->turn;
    double rate = settings->substeps / settings->seconds;
    double phase_step = TURN_UNIT * (double)counters->phase_step;
    bool rejects = (turn > TURN_LIMIT && settings->substeps < settings->most_substeps) ||
                   (phase_step > PHASE_STEP_LIMIT && settings->judges_every_step);
    double for_turn = rate * fmax(0.6, fmin(sqrt(turn / TURN_AIM), 2));
    double for_phase = fmin(rate * phase_step / PHASE_STEP_AIM, RESOLVING_RATE);
    if (solves->has_terms)
        for_phase = fmax(for_phase, fmin(controller->implicit_rate, RESOLVING_RATE) *
                                        exp(-settings->seconds / SETTLING_TIME));
    controller->implicit_rate =
        fmin(fmax(for_turn, for_phase), settings->most_substeps / settings->seconds);
    settings->doublings = rejects ? 0 : settings->doublings;
    return !rejects;
}

/* A frame that implicit steps could not hold to their tolerance goes to projection, whose error is
 * bounded at any stiffness. So does one with a pinch, and one in which the linearised step does not
 * turn a crushed tetrahedron back. */
static bool needs_projection(const struct frame_settings *settings,
                             const struct frame_counters *counters)
{
    bool is_past_help = settings->substeps >= settings->most_substeps ||
                        settings->substeps >= MOST_AUTO_IMPLICIT_RATE * settings->seconds;
    bool has_snapped = counters->edge_intersections > 0 && settings->solves.turn > SNAP_TURN;
    return counters->pinches || has_snapped || counters->diverged_particle ||
           counters->crushed_tets == (CRUSHED_FIRST | CRUSHED_LAST) ||
           (is_past_help && tl_missed_tolerance(settings, counters));
}

/* A new pinch is mostly a jam in a crease of the skin, which shorter implicit steps slide out of.
 */
static bool retries_pinch(const struct controller *controller,
                          const struct frame_settings *settings,
                          const struct frame_counters *counters)
{
    return settings->is_implicit && counters->pinches && !controller->has_pinches &&
           settings->fixed_substeps == 0 && settings->doublings < MOST_PINCH_DOUBLINGS &&
           settings->substeps < settings->most_substeps;
}

/* A frame's steps of contact are chosen for the speeds at its start, and may prove too long. A jam
 * or a pinch needs one in every substep. */
static bool needs_more_steps(struct frame_settings *settings, const struct frame_counters *counters)
{
    int wanted = steps_for(settings, tl_velocity_spread(counters));
    wanted = counters->unresolved ? settings->substeps : wanted;
    if (settings->steps == settings->substeps ||
        (wanted < 3 * settings->steps && !counters->unresolved))
        return false;
    settings->least_steps = wanted;
    return true;
}

bool tl_controller_review(struct controller *controller, struct frame_settings *settings,
                          const struct frame_counters *counters)
{
    make_room(controller, counters);
    if (counters->overflowed)
        return false;
    if (retries_pinch(controller, settings, counters)) {
        settings->doublings++;
        return false;
    }
    if (settings->is_implicit && settings->method == METHOD_AUTO &&
        needs_projection(settings, counters)) {
        controller->contact_time = CONTACT_TIME;
        settings->doublings = 0;
        return false;
    }
    if (counters->ccd_iterations_wanted > tl_ccd_iterations(controller, settings) &&
        controller->extra_ccd_iterations < MOST_EXTRA_CCD_ITERATIONS) {
        controller->extra_ccd_iterations = 2 * controller->extra_ccd_iterations + 1;
        return false;
    }
    if (needs_more_steps(settings, counters))
        return false;
    if (settings->fixed_substeps == 0) {
        bool let_cross = counters->first_edge_intersections == 0 &&
                         counters->edge_intersections > 0 && counters->unresolved;
        if (let_cross && settings->doublings < MOST_DOUBLINGS &&
            settings->substeps < settings->most_substeps) {
            settings->doublings++;
            return false;
        }
        if (settings->is_implicit ? !adapt_implicit_rate(controller, settings, counters)
                                  : !adapt_rate(controller, settings, counters))
            return false;
    }
    controller->extra_ccd_iterations /= counters->ccd_iterations_wanted ? 1 : 2;
    controller->contact_time = counters->pinches && !settings->is_implicit
                                   ? CONTACT_TIME
                                   : fmax(controller->contact_time - settings->seconds, 0);
    controller->wide_stages =
        counters->most_pairs < FEW_PAIRS
            ? 0
            : (int)fmin(ceil(1.5 * counters->impact_stages / settings->steps), MOST_WIDE_STAGES);
    controller->was_implicit = settings->is_implicit;
    controller->has_pinches = counters->pinches_remain;
    controller->is_tangled = counters->edge_intersections > 0;
    controller->known_clear = !controller->is_tangled;
    adapt_rebuild_interval(controller, settings, counters);
    return true;
}

bool tl_is_rejected(const struct frame_settings *settings, const struct solves *solves)
{
    return solves->overflowed ||
           ((solves->failed || solves->turn > TURN_LIMIT) && settings->fixed_substeps == 0 &&
            settings->substeps < settings->most_substeps);
}

bool tl_missed_tolerance(const struct frame_settings *settings,
                         const struct frame_counters *counters)
{
    if (settings->is_implicit)
        return settings->solves.failed || settings->solves.turn > TURN_LIMIT;
    return settings->fixed_substeps == 0 && tl_residual_strain(counters) > STRETCH_LIMIT;
}

bool tl_controller_is_sound(const struct controller *controller)
{
    int rooms[] = {controller->pair_capacity, controller->cluster_pair_capacity,
                   controller->intersection_capacity};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++)
        if (rooms[i] < 0 || rooms[i] > MOST_PAIRS || rooms[i] % BLOCK != 0)
            return false;
    return controller->rate >= 0 && controller->implicit_rate >= 0 &&
           controller->contact_time >= 0 && controller->rebuild_interval >= 0 &&
           controller->spread >= 0 &&
           isfinite(controller->rate + controller->implicit_rate + controller->contact_time +
                    controller->rebuild_interval + controller->spread +
                    v3_length(controller->drift)) &&
           controller->extra_ccd_iterations >= 0 &&
           controller->extra_ccd_iterations <= MOST_EXTRA_CCD_ITERATIONS;
}
