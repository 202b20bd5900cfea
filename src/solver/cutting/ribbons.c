#include "solver/cutting/ribbons.h"

/* Of one segment. A longer one gets longer spans. */
enum { MOST_SPANS = 1 << 14 };

/* In cells: a span that moves less than this across its length has no normal of its own. */
#define LEAST_TRAVEL (1.0 / 64)
/* An edge with a flat cuts where it advances by this share of its sideways motion. */
#define LEAST_ADVANCE 0.25
/* The cosine between two ribbons' normals at which one doubles back on the other. */
#define FOLD (-0.5)

struct box tl_travel_box(const struct blade_travel *travel)
{
    return box_with(v3_bounds(travel->from, (int)travel->count),
                    v3_bounds(travel->to, (int)travel->count));
}

struct interval {
    double low, high;
};

/* Where within 0 to 1 a linear function with these ends is positive. */
static struct interval where_positive(double first, double last)
{
    if ((first >= 0) == (last >= 0))
        return first >= 0 ? (struct interval){0, 1} : (struct interval){1, 0};
    double root = first / (first - last);
    return first >= 0 ? (struct interval){0, root} : (struct interval){root, 1};
}

/* Narrows the part of a segment to what is within one side of a box at either time. */
static void clip(struct interval *part, const v3 *from, const v3 *to, v3 inward, v3 corner)
{
    struct interval times[2];
    for (int i = 0; i < 2; i++) {
        const v3 *ends = i ? to : from;
        times[i] = where_positive(v3_dot(v3_sub(ends[0], corner), inward),
                                  v3_dot(v3_sub(ends[1], corner), inward));
    }
    part->low = fmax(part->low, fmin(times[0].low, times[1].low));
    part->high = fmin(part->high, fmax(times[0].high, times[1].high));
}

static struct edge_span span_of(const struct blade_travel *travel, size_t segment,
                                struct interval part)
{
    const v3 *from = travel->from + segment, *to = travel->to + segment;
    struct edge_span span = {
        .segment = segment,
        .from = {v3_between(from[0], from[1], part.low), v3_between(from[0], from[1], part.high)},
        .to = {v3_between(to[0], to[1], part.low), v3_between(to[0], to[1], part.high)}};
    if (travel->back)
        span.outward = v3_unit(
            across_span(&span, v3_sub(span_middle(to), span_middle(travel->back + segment))));
    return span;
}

/* Returns the count. `spans` may be NULL. */
static int divide_segment(const struct blade_travel *travel, size_t segment, struct box box,
                          double length, struct edge_span *spans)
{
    static const v3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const v3 *from = travel->from + segment, *to = travel->to + segment;
    struct interval part = {0, 1};
    for (int k = 0; k < 3; k++) {
        clip(&part, from, to, axes[k], box.low);
        clip(&part, from, to, v3_scale(axes[k], -1), box.high);
    }
    double share = fmax(part.high - part.low, 0);
    int count = (int)fmin(ceil(share * v3_distance(to[0], to[1]) / length), MOST_SPANS);
    for (int i = 0; spans && i < count; i++)
        spans[i] = span_of(
            travel, segment,
            (struct interval){part.low + share * i / count, part.low + share * (i + 1) / count});
    return count;
}

tulle_status tl_divide_edge(const struct blade_travel *travel, struct box box, double length,
                            struct pool *pool, struct edge_span **spans, int *count,
                            tulle_error *error)
{
    size_t total = 0;
    for (size_t i = 0; i + 1 < travel->count; i++)
        total += (size_t)divide_segment(travel, i, box, length, NULL);
    *spans = TAKE(pool, struct edge_span, total);
    if (!*spans)
        return OUT_OF_MEMORY(error);
    *count = 0;
    for (size_t i = 0; i + 1 < travel->count; i++)
        *count += divide_segment(travel, i, box, length, *spans + *count);
    return TULLE_OK;
}

/* The mean motion of the tissue around a point. */
static v3 motion_near(const struct tissue *tissue, const struct patch *patch, v3 point)
{
    v3 sum = {0, 0, 0};
    double total = 0;
    for (int i = 0; i < patch->vertex_count; i++) {
        if (patch->depths[i] != PATCH_CORE)
            continue;
        v3 now = v3_at(tissue->now, patch->vertices[i]), apart = v3_sub(now, point);
        double nearness = 1 / (1 + v3_dot(apart, apart) / (tissue->cell * tissue->cell));
        double weight = nearness * nearness * nearness;
        sum = v3_add(sum, v3_scale(v3_sub(now, v3_at(tissue->before, patch->vertices[i])), weight));
        total += weight;
    }
    return v3_scale(sum, 1 / total);
}

static bool leads(const struct edge_span *span, v3 across)
{
    double advance = v3_dot(across, span->outward);
    return advance > LEAST_ADVANCE * v3_distance(across, v3_scale(span->outward, advance));
}

/* Sets each normal to the ribbon's area, on one side of the edge throughout. A span that hardly
 * moves takes the normal of its flat, or of the span before it. */
static void find_areas(struct ribbons *ribbons, bool is_wire, double cell)
{
    v3 usual = {0, 0, 0};
    for (struct ribbon *own = ribbons->list; own < ribbons->list + ribbons->count; own++) {
        v3 side = v3_sub(own->span.to[1], own->span.to[0]), area = v3_cross(side, own->travel);
        if (!is_wire)
            usual = v3_unit(v3_cross(side, own->span.outward));
        own->normal = v3_add(v3_scale(area, v3_dot(area, usual) < 0 ? -1 : 1),
                             v3_scale(usual, LEAST_TRAVEL * cell * v3_length(side)));
        usual = v3_unit(own->normal);
    }
}

static v3 own_normal(const struct ribbon *ribbon)
{
    return v3_unit(v3_cross(v3_sub(ribbon->span.to[1], ribbon->span.to[0]), ribbon->travel));
}

/* The last ribbon joins the first if the edge is a loop. */
static void find_joints(struct ribbons *ribbons, double cell)
{
    for (int i = 0; i < ribbons->count; i++) {
        struct ribbon *own = ribbons->list + i, *next = ribbons->list + (i + 1) % ribbons->count;
        own->joins_next = next->joins_last =
            own != next && v3_distance(own->span.to[1], next->span.to[0]) < 1e-6 * cell &&
            v3_dot(own_normal(own), own_normal(next)) > FOLD;
    }
}

/* Sums the widths from each free end. A loop takes two rounds. */
static void find_margins(struct ribbons *ribbons, double cell)
{
    int count = ribbons->count;
    struct ribbon *list = ribbons->list;
    for (struct ribbon *own = list; own < list + count; own++) {
        own->width =
            v3_length(v3_cross(v3_sub(own->span.to[1], own->span.to[0]), v3_unit(own->travel)));
        own->margins[0] = own->joins_last ? cell : 0;
        own->margins[1] = own->joins_next ? cell : 0;
    }
    for (int i = 0; i < 2 * count; i++) {
        const struct ribbon *last = list + i % count, *next = list + (2 * count - 1 - i) % count;
        double *after = list[(i + 1) % count].margins,
               *before = list[(3 * count - 2 - i) % count].margins + 1;
        *after = fmin(*after, last->margins[0] + last->width);
        *before = fmin(*before, next->margins[1] + next->width);
    }
}

/* The mean within a cell along the edge. */
static v3 smooth_normal(const struct ribbons *ribbons, int index, double cell)
{
    v3 sum = ribbons->list[index].normal, middle = span_middle(ribbons->list[index].span.to);
    for (int step = -1; step <= 1; step += 2) {
        for (int i = index + step; i >= 0 && i < ribbons->count; i += step) {
            double weight = 1 - v3_distance(span_middle(ribbons->list[i].span.to), middle) / cell;
            if (weight <= 0)
                break;
            sum = v3_add(sum, v3_scale(ribbons->list[i].normal, weight));
        }
    }
    return v3_unit(sum);
}

/* The mean cosine between the normals and the last pass's; 0 if they have no segment in common. */
static double agreement_with(const struct ribbons *ribbons, const v3 *last_normals)
{
    double sum = 0, total = 0;
    for (int i = 0; last_normals && i < ribbons->count; i++) {
        v3 last = last_normals[ribbons->list[i].span.segment];
        sum += v3_dot(ribbons->list[i].normal, last);
        total += v3_length(ribbons->list[i].normal) * v3_length(last);
    }
    return total > 0 ? sum / total : 0;
}

static void list_ribbons(const struct tissue *tissue, const struct patch *patch,
                         const struct edge_span *spans, int count, bool is_wire,
                         struct ribbons *ribbons)
{
    for (const struct edge_span *span = spans; span < spans + count; span++) {
        v3 middle = span_middle(span->to);
        v3 travel =
            v3_sub(v3_sub(middle, span_middle(span->from)), motion_near(tissue, patch, middle));
        v3 across = across_span(span, travel);
        ribbons->most_travel = fmax(ribbons->most_travel, v3_length(travel));
        if (!is_wire && !leads(span, across))
            continue;
        ribbons->most_across = fmax(ribbons->most_across, v3_length(across));
        ribbons->heading =
            v3_add(ribbons->heading, v3_scale(across, v3_distance(span->to[0], span->to[1])));
        ribbons->course =
            v3_add(ribbons->course, v3_scale(travel, v3_distance(span->to[0], span->to[1])));
        ribbons->list[ribbons->count++] = (struct ribbon){.span = *span, .travel = travel};
    }
    ribbons->heading = v3_unit(ribbons->heading);
    ribbons->course = v3_unit(ribbons->course);
    if (ribbons->most_across < LEAST_TRAVEL * tissue->cell)
        ribbons->count = 0;
}

tulle_status tl_find_ribbons(const struct tissue *tissue, const struct patch *patch,
                             const struct blade_travel *travel, const v3 *last_normals,
                             v3 last_heading, struct pool *pool, struct ribbons *ribbons,
                             tulle_error *error)
{
    struct edge_span *spans = NULL;
    int count = 0;
    bool is_wire = !travel->back;
    TRY(tl_divide_edge(travel, box_widened(patch->core, tissue->cell), tissue->cell, pool, &spans,
                       &count, error));
    *ribbons = (struct ribbons){.list = TAKE(pool, struct ribbon, count),
                                .normals = TAKE(pool, v3, travel->count)};
    v3 *smooth = TAKE(pool, v3, count);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    list_ribbons(tissue, patch, spans, count, is_wire, ribbons);
    find_areas(ribbons, is_wire, tissue->cell);
    find_joints(ribbons, tissue->cell);
    find_margins(ribbons, tissue->cell);

    double agreement = agreement_with(ribbons, last_normals);
    double sign = is_wire && agreement < 0 ? -1 : 1;
    ribbons->turns = sign * agreement < SHARP_TURN || v3_dot(ribbons->heading, last_heading) < 0;
    for (int i = 0; i < ribbons->count; i++) {
        v3 *mean = ribbons->normals + ribbons->list[i].span.segment;
        *mean = v3_add(*mean, v3_scale(ribbons->list[i].normal, sign));
        smooth[i] = v3_scale(smooth_normal(ribbons, i, tissue->cell), sign);
    }
    for (int i = 0; i < ribbons->count; i++)
        ribbons->list[i].normal = smooth[i];
    for (size_t i = 0; i < travel->count; i++)
        ribbons->normals[i] = v3_unit(ribbons->normals[i]);
    return TULLE_OK;
}
