/* Cuts a mesh with a disc, by vertex snapping, edge bisection and vertex duplication. This file
 * launches the kernels of kernels/cutting/, in this order:
 *
 * 1. classify_vertices.cl gives each vertex a side of the plane, or snaps it to the plane.
 * 2. sliver_avoidance.cl snaps more vertices, until no piece would be too thin.
 * 3. classify_elements.cl gives a side to elements in the plane, or marks those to delete.
 * 4. subdivide.cl adds a vertex on each cut edge, and writes the elements' pieces.
 * 5. vertex_duplication.cl copies the vertices on the cut, one for each connected component. */
#include "solver/cutting/cut.h"

#include "solver/cutting/stages.h"

#include <limits.h>

/* In fixed point. Within this of its centre, a disc's frame is true to a fiftieth of a cell. */
enum { MOST_RADIUS = CUT_MAX_COORDINATE / 2 };

/* Replaces a disc that is too large for fixed point by the largest that is not. That has the same
 * plane, and its rim touches the old one where that is nearest to the body. */
static tulle_status bound_disc(const struct cutting *cutting, const struct model *model, int object,
                               struct disc *disc)
{
    const struct model_object *body = cutting->object;
    double radius = MOST_RADIUS / (double)cutting->job.scale, vertex[3];
    if (disc->radius <= radius)
        return TULLE_OK;
    TRY(tl_solver_read(cutting->solver, model, object, QUANTITY_POSITION,
                       body->is_softbody ? body->tets[0] : body->mesh.triangles[0], 1, vertex,
                       cutting->error));
    v3 outward = v3_sub(v3_at(vertex, 0), disc->centre);
    outward = v3_sub(outward, v3_scale(disc->normal, v3_dot(outward, disc->normal)));
    double shift = fmin(v3_length(outward), disc->radius - radius);
    disc->centre = v3_add(disc->centre, v3_scale(v3_unit(outward), shift));
    disc->radius = radius;
    return TULLE_OK;
}

static void set_disc(struct cutting *cutting, const struct disc *disc)
{
    struct cut_job *job = &cutting->job;
    v3 normal = disc->normal;
    v3 across = v3_unit(v3_cross(normal, fabs(normal.x) < 0.6 ? (v3){1, 0, 0} : (v3){0, 1, 0}));
    double centre[3], axes[9];
    v3_put(centre, 0, v3_scale(v3_sub(disc->centre, cutting->solver->layout.origin), job->scale));
    v3_put(axes, 0, across);
    v3_put(axes, 1, v3_cross(normal, across));
    v3_put(axes, 2, normal);
    for (int k = 0; k < 3; k++)
        job->centre[k] = lround(fmin(fmax(centre[k], -2e11), 2e11));
    for (int i = 0; i < 9; i++)
        job->axes[i / 3][i % 3] = (int)lround(axes[i] * CUT_AXIS_ONE);
    job->radius = (int)ceil(disc->radius * job->scale);
    for (int k = 0; k < 2; k++) {
        /* Rounded away from zero, so that even the slowest disc counts as moving. */
        double back = -v3_dot(disc->travel, v3_at(axes, k)) * job->scale;
        job->previous_centre[k] = (int)copysign(ceil(fmin(fabs(back), CUT_MAX_COORDINATE)), back);
    }
}

static tulle_status mark_near(struct cutting *cutting)
{
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_point, cutting->job.vertices));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_near, cutting->job.vertices));
    TRY(tl_cutting_begin(cutting));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_locate, cutting->job.vertices));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_mark_near, cutting->job.elements));
    return tl_cutting_read_counters(cutting);
}

static tulle_status classify(struct cutting *cutting)
{
    const struct cut_job *job = &cutting->job;
    int count = job->vertices + job->elements;
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_side, count));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_next_side, count));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_classify_vertices, count));
    if (job->rule == RULE_SPLIT)
        TRY(tl_cutting_iterate_sides(cutting, KERNEL_cut_avoid_slivers, job->vertices));
    return tl_cutting_iterate_sides(cutting, KERNEL_cut_classify_elements,
                                    job->rule == RULE_REMOVE ? 1 : MAX_SIDE_PASSES);
}

/* Subdivision that separates nothing would only make the mesh worse, so it counts as no change. */
static tulle_status try_rule(struct cutting *cutting, enum cut_rule rule, bool *changed)
{
    cutting->job.rule = (int)rule;
    TRY(mark_near(cutting));
    if (!cutting->counters[CUT_ANY_OVERLAP])
        return TULLE_OK;
    TRY(classify(cutting));
    TRY(tl_cutting_count_pieces(cutting));
    TRY(tl_cutting_subdivide(cutting));
    TRY(tl_cutting_count_copies(cutting));
    *changed = cutting->counters[CUT_COUNT_COPIES] > 0 ||
               cutting->counters[CUT_COUNT_PIECES] < cutting->job.elements;
    return TULLE_OK;
}

static tulle_status collect(struct cutting *cutting, struct cut *cut, tulle_error *error)
{
    struct pieces pieces;
    TRY(tl_cutting_read_pieces(cutting, &cut->pool, &pieces));
    cut->added = pieces.added;
    cut->element_count = pieces.count;
    cut->vertex_parents = TAKE(&cut->pool, struct vertex_parents, cut->added);
    cut->elements = (uint32_t *)pieces.corners;
    cut->parents = (uint32_t *)pieces.parents;
    if (!cut->vertex_parents)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < cut->added; i++) {
        struct cut_vertex_parents own = pieces.vertex_parents[i];
        cut->vertex_parents[i] =
            (struct vertex_parents){{own.from, own.to}, (double)own.weight / CUT_WEIGHT_ONE};
    }
    tl_cutting_finish(cutting, cut);
    return TULLE_OK;
}

static tulle_status cut_object(struct cutting *cutting, enum cut_mode mode, const struct disc *disc,
                               struct cut *cut)
{
    static const enum cut_rule rules[] = {
        [CUT_SPLIT] = RULE_SPLIT, [CUT_REMOVE] = RULE_REMOVE, [CUT_TEAR] = RULE_NEARER_END};
    /* Six pieces of four corners each, and the vertices, must be numbered in an int. */
    if (cutting->job.elements > INT_MAX / 32)
        return FAIL(cutting->error, TULLE_BAD_INPUT, "\"%s\" has too many elements to cut",
                    cutting->object->name);
    bool changed = false;
    set_disc(cutting, disc);
    TRY(try_rule(cutting, rules[mode], &changed));
    if (mode == CUT_TEAR && !changed && cutting->counters[CUT_ANY_OVERLAP])
        TRY(try_rule(cutting, RULE_CENTROID, &changed));
    return changed ? collect(cutting, cut, cutting->error) : TULLE_OK;
}

tulle_status tl_solver_cut(struct solver *solver, const struct model *model, int object,
                           enum cut_mode mode, const struct disc *disc, struct cut *cut,
                           tulle_error *error)
{
    struct cutting cutting;
    struct disc bounded = *disc;
    tulle_status status = tl_cutting_open(solver, model, object, &cutting, error);
    if (status == TULLE_OK && cutting.job.elements > 0)
        status = bound_disc(&cutting, model, object, &bounded);
    if (status == TULLE_OK && cutting.job.elements > 0)
        status = cut_object(&cutting, mode, &bounded, cut);
    tl_pool_free(&cutting.scratch);
    return status;
}
