/* A swept bound that is many edges long overlaps those of most other particles, so the pairs grow
 * with the square of the mesh. The remedies are, in order: a step of contact in every substep, a
 * shorter rebuild interval, shorter substeps, and a frame in which bodies collide only with
 * colliders. */
#include "solver/overload.h"

/* m/s: between the fastest particles in opposite directions. */
#define VIOLENT_SPEED 30.0
/* Pairs of one kind for each particle. A pile of cloth has about a tenth of the second. */
enum { MANY_PAIRS = 48, TOO_MANY_PAIRS = 256, SPARE_PARTICLES = 256 };

bool tl_relieve_overload(struct controller *controller, struct frame_settings *settings,
                         const struct frame_counters *counters)
{
    double each = counters->most_pairs / ((double)settings->particles + SPARE_PARTICLES);
    double speed = 2 * fmax(tl_velocity_spread(counters), controller->spread);
    double dt = settings->seconds / settings->steps;
    if (speed < VIOLENT_SPEED || each < (counters->overflowed ? MANY_PAIRS : TOO_MANY_PAIRS))
        return false;
    if (settings->steps < settings->substeps) {
        settings->least_steps = settings->substeps;
        return true;
    }
    if (settings->rebuild_interval > 2) {
        controller->rebuild_interval = dt * fmax(1, settings->rebuild_interval / 4.0);
        return true;
    }
    if (each < TOO_MANY_PAIRS)
        return false;
    if (settings->fixed_substeps == 0 && settings->substeps < settings->most_substeps &&
        speed * dt > settings->edge) {
        settings->doublings++;
        controller->rebuild_interval = dt / 2;
        return true;
    }
    bool is_new = !settings->colliders_only;
    settings->colliders_only = true;
    return is_new;
}
