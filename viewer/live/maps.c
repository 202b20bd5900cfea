/* Colouring bodies by a quantity, and the legend that goes with it. */
#include "viewer/live/frame.h"

#include <stdlib.h>

/* Of a legend that follows the values: the share that lies within it. A few strays beside a pin
 * would otherwise wash out the rest. */
static const double covered_share = 0.99;

/* For a value that stands for no limit. It takes the top colour, and no part in the range. */
static const float off_the_scale = 1e30F;

struct reading {
    const struct simulation *simulation;
    const struct overlays *overlays;
    struct figure *figure;
    tulle_world *world;
    tulle_object body;
    size_t count;   /* of the body's vertices */
    double *values; /* room for 6 numbers each */
    struct legend legend;
    tulle_error *error;
};

static void spread_values(struct reading *reading, double scale)
{
    struct figure *figure = reading->figure;
    for (size_t i = 0; i < 3 * figure->triangle_count; i++)
        figure->corners[i].value =
            (float)(scale * reading->values[figure->particles[figure->triangles[i]]]);
    figure->mapped = true;
}

static tulle_status read_fit(struct reading *reading)
{
    enum map map = reading->overlays->map;
    tulle_fit what = map == MAP_STRAIN   ? TULLE_FIT_STRAIN
                     : map == MAP_STRESS ? TULLE_FIT_STRESS
                                         : TULLE_FIT_PRESSURE;
    TRY(tulle_get_fit(reading->world, reading->body, what, TULLE_PER_VERTEX, reading->values,
                      reading->count, reading->error));
    bool is_tension = map == MAP_STRESS && reading->figure->owner == TULLE_ON_CLOTH;
    reading->legend.unit = map == MAP_STRAIN ? "%" : is_tension ? "N/m" : "Pa";
    spread_values(reading, map == MAP_STRAIN ? 100 : 1);
    return TULLE_OK;
}

/* A body that has torn differently on the two keeps its own colour. */
static tulle_status read_distance(struct reading *reading)
{
    const tulle_scene *twin = reading->simulation->scenes[1];
    size_t count = 0;
    if (!twin)
        return TULLE_OK;
    tulle_object other = handle_of(twin, reading->figure->object);
    TRY(tulle_count(tulle_scene_world(twin), other, &count, NULL, reading->error));
    if (count != reading->count)
        return TULLE_OK;
    double *here = reading->values, *there = here + 3 * count;
    TRY(tulle_get_positions(reading->world, reading->body, 0, count, here, reading->error));
    TRY(tulle_get_positions(tulle_scene_world(twin), other, 0, count, there, reading->error));
    for (size_t i = 0; i < count; i++)
        reading->values[i] = v3_distance(v3_at(here, i), v3_at(there, i));
    reading->legend.unit = "mm";
    spread_values(reading, 1000);
    return TULLE_OK;
}

static tulle_status read_attribute(struct reading *reading)
{
    struct figure *figure = reading->figure;
    const tulle_attribute *row = tulle_attribute_find(reading->overlays->attribute, figure->owner);
    if (!row || row->domain == TULLE_PER_TET)
        return TULLE_OK;
    for (size_t i = 0; i < 3 * figure->triangle_count; i++) {
        size_t element = row->domain == TULLE_PER_VERTEX ? figure->particles[figure->triangles[i]]
                         : row->domain == TULLE_PER_TRIANGLE ? i / 3
                                                             : 0;
        double numbers[3] = {0};
        TRY(tulle_get(reading->world, reading->body, row->name, element, numbers, reading->error));
        if (is_unlimited(row, numbers[0]))
            numbers[0] = off_the_scale;
        figure->corners[i].value =
            (float)(row->components > 1 ? v3_length(v3_at(numbers, 0)) : numbers[0]);
    }
    reading->legend = (struct legend){.title = row->name, .unit = row->unit};
    figure->mapped = true;
    return TULLE_OK;
}

static tulle_status read_constraints(struct reading *reading, struct pool *pool)
{
    struct figure *figure = reading->figure;
    int32_t *colors = TAKE(pool, int32_t, figure->triangle_count);
    if (!colors)
        return OUT_OF_MEMORY(reading->error);
    TRY(tulle_get_constraint_colors(reading->world, reading->body, colors, reading->error));
    for (size_t i = 0; i < 3 * figure->triangle_count; i++) {
        size_t triangle = i / 3;
        figure->corners[i].value = (float)colors[triangle];
    }
    figure->mapped = true;
    return TULLE_OK;
}

static tulle_status read_map(struct reading *reading, struct pool *pool)
{
    TRY(tulle_count(reading->world, reading->body, &reading->count, NULL, reading->error));
    reading->values = TAKE(pool, double, 6 * reading->count);
    if (!reading->values)
        return OUT_OF_MEMORY(reading->error);
    switch (reading->overlays->map) {
    case MAP_CONSTRAINTS:
        return read_constraints(reading, pool);
    case MAP_REFERENCE:
        return read_distance(reading);
    case MAP_ATTRIBUTE:
        return read_attribute(reading);
    default:
        return read_fit(reading);
    }
}

static size_t legend_index(const struct frame *frame, const struct figure *figure)
{
    return frame->overlays.map == MAP_STRESS && figure->owner == TULLE_ON_SOFTBODY;
}

/* The least of 1, 2 or 5 times a power of ten that holds the number, so that a legend keeps still.
 */
static double rounded_up(double number)
{
    if (!(number > 1e-12))
        return 1;
    double power = pow(10, floor(log10(number))), lead = number / power * (1 - 1e-6);
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

static int rising(const void *one, const void *other)
{
    float a = *(const float *)one, b = *(const float *)other;
    return (a > b) - (a < b);
}

static void choose_range(struct frame *frame, size_t index, float *samples)
{
    const struct overlays *overlays = &frame->overlays;
    bool whole = overlays->map == MAP_ATTRIBUTE || overlays->map == MAP_CONSTRAINTS;
    size_t count = 0, stride = whole ? 1 : 3;
    for (const struct figure *figure = frame->figures; figure; figure = figure->next)
        for (size_t i = 0; figure->mapped && legend_index(frame, figure) == index &&
                           i < 3 * figure->triangle_count;
             i += stride)
            if (figure->corners[i].value < off_the_scale)
                samples[count++] = figure->corners[i].value;
    if (count == 0)
        samples[count++] = 0;
    qsort(samples, count, sizeof *samples, rising);
    double top = samples[(size_t)((whole ? 1 : covered_share) * (double)(count - 1))];
    struct legend *legend = &frame->legends[index];
    legend->low = overlays->map == MAP_ATTRIBUTE && samples[0] < 0 ? -rounded_up(-samples[0]) : 0;
    legend->high = overlays->map == MAP_CONSTRAINTS ? top
                   : overlays->full > 0             ? overlays->full
                                        : rounded_up(top > 0 ? top : samples[count - 1]);
}

static void scale_values(struct frame *frame)
{
    for (struct figure *figure = frame->figures; figure; figure = figure->next) {
        const struct legend *legend = &frame->legends[legend_index(frame, figure)];
        for (size_t i = 0; figure->mapped && i < 3 * figure->triangle_count; i++)
            figure->corners[i].value = (float)fmin(1, (figure->corners[i].value - legend->low) /
                                                          (legend->high - legend->low));
    }
}

tulle_status frame_map(struct frame *frame, const struct simulation *simulation, tulle_error *error)
{
    const tulle_scene *scene = simulation->scenes[0];
    enum map map = frame->overlays.map;
    size_t triangles = 0;
    for (struct figure *figure = frame->figures; figure && map != MAP_NONE; figure = figure->next) {
        if (map == MAP_ATTRIBUTE ? !figure->particles : !figure->simulated)
            continue;
        struct reading reading = {simulation,
                                  &frame->overlays,
                                  figure,
                                  tulle_scene_world(scene),
                                  handle_of(scene, figure->object),
                                  .legend = {.title = map_names[map].label, .unit = ""},
                                  .error = error};
        TRY(read_map(&reading, &frame->pool));
        if (figure->mapped)
            frame->legends[legend_index(frame, figure)] = reading.legend;
        triangles += figure->triangle_count;
    }
    float *samples = TAKE(&frame->pool, float, 3 * triangles + 1);
    if (!samples)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < COUNT_OF(frame->legends); i++)
        choose_range(frame, i, samples);
    if (map != MAP_CONSTRAINTS)
        scale_values(frame);
    return TULLE_OK;
}
