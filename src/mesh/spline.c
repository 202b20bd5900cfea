#include "mesh/spline.h"

enum { SAMPLES_A_POINT = 4 };

size_t tl_spline_samples(const struct spline_axis *axis)
{
    return axis->knots ? SAMPLES_A_POINT * (axis->count - 1) + 1 : axis->count;
}

/* The last span of some length that starts at or before `place`. */
static size_t span_at(const struct spline_axis *axis, double place)
{
    size_t low = axis->degree, high = axis->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        bool starts =
            axis->knots[middle] <= place && axis->knots[middle] < axis->knots[axis->count];
        *(starts ? &low : &high) = middle;
    }
    return low;
}

/* Writes the degree + 1 basis functions that are not 0 at a sample, by Cox and de Boor's recursion.
 * Returns the control point of the first. */
static size_t basis_at(const struct spline_axis *axis, size_t sample, double *basis)
{
    basis[0] = 1;
    if (!axis->knots)
        return sample;
    double place = axis->from +
                   (axis->to - axis->from) * (double)sample / (double)(tl_spline_samples(axis) - 1);
    size_t span = span_at(axis, place);
    for (size_t degree = 1; degree <= axis->degree; degree++) {
        double carried = 0;
        for (size_t k = 0; k < degree; k++) {
            double start = axis->knots[span + 1 + k - degree], end = axis->knots[span + 1 + k];
            double rising = basis[k] * (place - start) / (end - start);
            basis[k] += carried - rising;
            carried = rising;
        }
        basis[degree] = carried;
    }
    return span - axis->degree;
}

void tl_spline_sample(const struct spline *spline, const double *weights, const size_t sample[2],
                      struct blend_term *terms)
{
    double basis[2][MOST_DEGREE + 1] = {{0}}, sum = 0;
    size_t first[2], width = spline->axes[0].degree + 1;
    for (int axis = 0; axis < 2; axis++)
        first[axis] = basis_at(&spline->axes[axis], sample[axis], basis[axis]);
    for (size_t k = 0; k < spline_terms(spline); k++) {
        size_t u = k % width, v = k / width;
        uint32_t vertex = spline->points[(first[1] + v) * spline->axes[0].count + first[0] + u];
        terms[k] = (struct blend_term){vertex, basis[0][u] * basis[1][v] *
                                                   (spline->rational ? weights[vertex] : 1)};
        sum += terms[k].weight;
    }
    for (size_t k = 0; k < spline_terms(spline); k++)
        terms[k].weight /= sum;
}

struct joint {
    size_t uses; /* by any curve */
    size_t edge_count;
    struct spline *edges[2];
};

static bool is_edge(const struct spline *curve)
{
    return !curve->axes[0].knots && curve->axes[0].count == 2;
}

static bool joins(const struct joint *joint)
{
    return joint->uses == 2 && joint->edge_count == 2;
}

static void note_joints(struct spline *first, struct joint *joints)
{
    for (struct spline *curve = first; curve; curve = curve->next) {
        for (size_t i = 0; i < curve->axes[0].count; i++) {
            struct joint *joint = &joints[curve->points[i]];
            if (++joint->uses <= 2 && is_edge(curve))
                joint->edges[joint->edge_count++] = curve;
        }
    }
}

/* Grows an edge over those that follow it, which are left with no points. */
static size_t follow_edges(const struct joint *joints, struct spline *first, uint32_t *points)
{
    size_t count = 1;
    points[0] =
        first->points[joins(&joints[first->points[0]]) && !joins(&joints[first->points[1]])];
    for (struct spline *edge = first; edge && is_edge(edge); count++) {
        points[count] = edge->points[edge->points[0] == points[count - 1]];
        edge->axes[0].count = 0;
        const struct joint *joint = &joints[points[count]];
        edge = joins(joint) ? joint->edges[joint->edges[0] == edge] : NULL;
    }
    first->points = points;
    return first->axes[0].count = count;
}

bool tl_join_edges(struct pool *pool, struct spline **first, size_t vertex_count)
{
    size_t edges = 0;
    for (const struct spline *curve = *first; curve; curve = curve->next)
        edges += is_edge(curve);
    struct joint *joints = TAKE(pool, struct joint, vertex_count);
    uint32_t *points = TAKE(pool, uint32_t, 2 * edges);
    if (!joints || !points)
        return false;
    note_joints(*first, joints);
    /* Once the chains with an end are taken, only loops are left. */
    for (int loops = 0; loops < 2; loops++)
        for (struct spline *curve = *first; curve; curve = curve->next)
            if (is_edge(curve) &&
                loops == (joins(&joints[curve->points[0]]) && joins(&joints[curve->points[1]])))
                points += follow_edges(joints, curve, points);
    while (*first) {
        if ((*first)->axes[0].count == 0)
            *first = (*first)->next;
        else
            first = &(*first)->next;
    }
    return true;
}

size_t tl_spline_overlap(const struct spline *surface, const double *positions, int axis)
{
    size_t columns = surface->axes[0].count, count = surface->axes[axis].count;
    size_t degree = surface->axes[axis].degree, step = axis == 0 ? 1 : columns;
    if (count < 2 * degree)
        return 0;
    for (size_t i = 0; i < columns * surface->axes[1].count; i++) {
        if (i / step % count >= degree)
            continue;
        v3 twin = v3_at(positions, surface->points[i + (count - degree) * step]);
        if (v3_distance(twin, v3_at(positions, surface->points[i])) > 0)
            return 0;
    }
    return degree;
}
