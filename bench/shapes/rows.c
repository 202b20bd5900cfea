#include "bench/shapes/rows.h"

enum { SAMPLES = 400 };

/* The length of a curve up to each of its samples. */
struct ruler {
    double lengths[SAMPLES + 1];
};

/* Along row `fixed`, or else from row to row at `fixed` across. */
static struct ruler measure(const struct sweep *sweep, bool along_row, double fixed)
{
    struct ruler ruler = {{0}};
    v3 last = {0, 0, 0};
    for (int i = 0; i <= SAMPLES; i++) {
        double moving = (double)i / SAMPLES;
        v3 here = along_row ? sweep->curve(sweep->context, fixed, moving)
                            : sweep->curve(sweep->context, moving, fixed);
        if (i > 0)
            ruler.lengths[i] = ruler.lengths[i - 1] + v3_distance(here, last);
        last = here;
    }
    return ruler;
}

/* The parameter at which a share of the whole length is reached. */
static double parameter_at(const struct ruler *ruler, double share)
{
    const double *lengths = ruler->lengths;
    double wanted = share * lengths[SAMPLES];
    int i = 0;
    while (i + 1 < SAMPLES && lengths[i + 1] < wanted)
        i++;
    return (i + (wanted - lengths[i]) / (lengths[i + 1] - lengths[i])) / SAMPLES;
}

static int spans_in(const struct ruler *ruler, double span)
{
    return (int)fmax(round(ruler->lengths[SAMPLES] / span), 1);
}

uint32_t tl_row_vertex(struct row row, int place)
{
    return row.first + (uint32_t)((row.start + row.step * place + row.count) % row.count);
}

struct row tl_add_row(struct shape *shape, const struct sweep *sweep, double level)
{
    struct ruler ruler = measure(sweep, true, level);
    int spans =
        sweep->closed ? 2 * spans_in(&ruler, 2 * sweep->edge) : spans_in(&ruler, sweep->edge);
    struct row row = {(uint32_t)shape->vertex_count, spans + !sweep->closed, 0, 1, spans};
    for (int i = 0; i < row.count; i++) {
        double across = parameter_at(&ruler, (double)i / spans);
        tl_shape_add_vertex(shape, sweep->curve(sweep->context, level, across));
    }
    return row;
}

static double gap(const struct shape *shape, uint32_t a, uint32_t b)
{
    return v3_distance(v3_at(shape->positions, a), v3_at(shape->positions, b));
}

void tl_zip_rows(struct shape *shape, struct row lower, struct row upper)
{
    for (int i = 0, j = 0; (i < lower.spans || j < upper.spans) && !shape->failed;) {
        uint32_t below = tl_row_vertex(lower, i), next_below = tl_row_vertex(lower, i + 1);
        uint32_t above = tl_row_vertex(upper, j), next_above = tl_row_vertex(upper, j + 1);
        bool lower_advances =
            j == upper.spans ||
            (i < lower.spans && gap(shape, next_below, above) < gap(shape, below, next_above));
        tl_shape_add_triangle(shape, below, lower_advances ? next_below : next_above, above);
        i += lower_advances;
        j += !lower_advances;
    }
}

struct row tl_sweep_rows(struct shape *shape, const struct sweep *sweep, struct row start)
{
    struct ruler ruler = measure(sweep, false, 0.4);
    int steps = spans_in(&ruler, sweep->edge * sqrt(0.75));
    struct row last = start;
    for (int i = 1; i < steps; i++) {
        struct row row = tl_add_row(shape, sweep, parameter_at(&ruler, (double)i / steps));
        tl_zip_rows(shape, last, row);
        last = row;
    }
    return last;
}
