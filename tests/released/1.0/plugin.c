/* A plug-in as it was written against 1.0: an upward acceleration. */
#include <tulle/tulle.h>

static bool lift(const tulle_particles *particles, const double *parameters)
{
    for (size_t i = 0; i < particles->count; i++)
        particles->forces[3 * i + 1] += particles->masses[i] * parameters[0];
    return true;
}

const tulle_plugin_def *tulle_plugin_entry(void)
{
    static const tulle_parameter rate = {"rate", "m/s²", NULL, TULLE_VALUE_NUMBER, 1, 0, 100, {1}};
    static const tulle_plugin_def def = {.version = TULLE_PLUGIN_VERSION,
                                         .kind = TULLE_PLUGIN_FORCE,
                                         .parameters = &rate,
                                         .parameter_count = 1,
                                         .compute = lift};
    return &def;
}
