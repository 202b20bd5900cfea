/* A constraint: keeps every vertex inside a sphere.
 *
 *     cc -shared -fPIC bowl.c $(pkg-config --cflags tulle) -lm -o bowl.so */
#include <math.h>
#include <tulle/plugin.h>

static const tulle_parameter parameters[] = {
    {"center", "m", "Of the sphere.", TULLE_VALUE_NUMBER, 3, -1e3, 1e3, {0, 0, 0}},
    {"radius", "m", "Of the sphere.", TULLE_VALUE_NUMBER, 1, 1e-3, 1e3, {1}},
};

static bool compute(const tulle_particles *particles, const double *values)
{
    const double *center = values, radius = values[3];
    for (size_t i = 0; i < particles->count; i++) {
        double *place = particles->positions + 3 * i;
        double distance =
            hypot(hypot(place[0] - center[0], place[1] - center[1]), place[2] - center[2]);
        for (int k = 0; distance > radius && k < 3; k++)
            place[k] = center[k] + (place[k] - center[k]) * radius / distance;
    }
    return true;
}

const tulle_plugin_def *tulle_plugin_entry(void)
{
    static const tulle_plugin_def def = {.version = TULLE_PLUGIN_VERSION,
                                         .kind = TULLE_PLUGIN_CONSTRAINT,
                                         .parameters = parameters,
                                         .parameter_count = 2,
                                         .compute = compute};
    return &def;
}
