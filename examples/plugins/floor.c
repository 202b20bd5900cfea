/* A force: a soft floor that pushes up what sinks below it.
 *
 *     cc -shared -fPIC floor.c $(pkg-config --cflags tulle) -o floor.so */
#include <tulle/plugin.h>

enum { HEIGHT, STIFFNESS, DAMPING, PARAMETERS };

static const tulle_parameter parameters[PARAMETERS] = {
    [HEIGHT] = {"height", "m", "Of the floor.", TULLE_VALUE_NUMBER, 1, -1e3, 1e3, {0}},
    [STIFFNESS] = {"stiffness",
                   "1/s²",
                   "Acceleration for a metre of depth.",
                   TULLE_VALUE_NUMBER,
                   1,
                   0,
                   1e5,
                   {1e4}},
    [DAMPING] =
        {"damping", "1/s", "Of motion into and out of it.", TULLE_VALUE_NUMBER, 1, 0, 500, {100}},
};

static bool compute(const tulle_particles *particles, const double *values)
{
    for (size_t i = 0; i < particles->count; i++) {
        double depth = values[HEIGHT] - particles->positions[3 * i + 1];
        double lift =
            values[STIFFNESS] * depth - values[DAMPING] * particles->velocities[3 * i + 1];
        if (depth > 0 && lift > 0)
            particles->forces[3 * i + 1] += particles->masses[i] * lift;
    }
    return true;
}

const tulle_plugin_def *tulle_plugin_entry(void)
{
    static const tulle_plugin_def def = {.version = TULLE_PLUGIN_VERSION,
                                         .kind = TULLE_PLUGIN_FORCE,
                                         .parameters = parameters,
                                         .parameter_count = PARAMETERS,
                                         .compute = compute};
    return &def;
}
