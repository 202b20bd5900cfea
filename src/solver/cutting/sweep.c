/* Runs a blade's pass on a copy of the patch, in three stages. Each subdivides or duplicates with
 * the kernels of a disc's cut, and the host then makes the pieces the elements of the next.
 *
 * 1. sweep_sides.cl gives the vertices sides, and the elements that the edge has reached are
 *    subdivided along the wound.
 * 2. sweep_opening.cl trims the wound's faces to the blade's path.
 * 3. It then chooses the faces to cut, and their vertices are duplicated. */
#include "solver/cutting/sweep.h"

#include "kernels/cutting/fixed_point.h"
#include "mesh/union_find.h"
#include "solver/cutting/stages.h"

#include <limits.h>
#include <string.h>

/* In cells: the volume or area of the smallest piece that a blade cuts loose. */
#define LEAST_PIECE 1.5
/* Sums and products of several such coordinates stay within their types. */
enum { MOST_COORDINATE = 1 << 27 };

/* The patch as the stages so far have left it. Its first vertices are the patch's own. */
struct pass {
    const struct sweep *sweep;
    struct cutting cutting;
    v3 origin;
    struct sweep_vertex *vertices;
    int *is_inner;
    double *rest;
    struct cut_vertex_parents *parents; /* of each vertex; unset for the patch's own */
    int *elements;
    uint32_t *sources;
};

static fixed3 to_fixed(const struct pass *pass, v3 vector)
{
    double parts[3];
    v3_put(parts, 0, v3_scale(vector, pass->cutting.job.scale));
    for (int k = 0; k < 3; k++)
        parts[k] = round(fmin(fmax(parts[k], -MOST_COORDINATE), MOST_COORDINATE));
    return (fixed3){(int)parts[0], (int)parts[1], (int)parts[2]};
}

static fixed3 place_of(const struct pass *pass, v3 point)
{
    return to_fixed(pass, v3_sub(point, pass->origin));
}

static struct sweep_ribbon fix_ribbon(const struct pass *pass, const struct ribbon *ribbon)
{
    const struct edge_span *span = &ribbon->span;
    v3 direction = v3_unit(ribbon->travel), overlap = v3_scale(direction, pass->sweep->overlap);
    v3 lead = v3_scale(direction, pass->sweep->lead);
    const v3 corners[] = {v3_add(span->to[0], lead), v3_add(span->to[1], lead),
                          v3_sub(span->from[0], overlap), v3_sub(span->from[1], overlap)};
    struct box box = v3_bounds(corners, 4);
    struct sweep_ribbon made = {
        .start = place_of(pass, corners[0]),
        .normal =
            to_fixed(pass, v3_scale(ribbon->normal, CUT_WEIGHT_ONE / pass->cutting.job.scale)),
        .ahead = to_fixed(pass, v3_scale(direction, pass->sweep->ahead)),
        .behind = to_fixed(pass, v3_scale(direction, pass->sweep->behind)),
        .low = place_of(pass, box.low),
        .high = place_of(pass, box.high),
        .joints = (ribbon->joins_last ? JOINT_AT_START : 0) |
                  (ribbon->joins_next ? JOINT_AT_END : 0) |
                  (pass->sweep->overlap > 0 ? JOINT_BEHIND : 0)};
    fixed3 lengths = to_fixed(pass, (v3){ribbon->width, ribbon->margins[0], ribbon->margins[1]});
    made.width = lengths.x;
    made.margins[0] = lengths.y;
    made.margins[1] = lengths.z;
    made.side = fixed3_sub(place_of(pass, corners[1]), made.start);
    for (int k = 0; k < 2; k++)
        made.travel[k] = fixed3_sub(place_of(pass, corners[k]), place_of(pass, corners[2 + k]));
    return made;
}

static tulle_status send_ribbons(struct pass *pass)
{
    const struct sweep *sweep = pass->sweep;
    struct cut_job *job = &pass->cutting.job;
    job->ribbons = sweep->ribbons->count;
    job->extension = (int)ceil(fmax(sweep->ahead, sweep->behind) * job->scale);
    job->least_depth = (int)lround(sweep->least_depth * job->scale);
    job->least_piece = (int)(LEAST_PIECE * CUT_WEIGHT_ONE);
    struct sweep_ribbon *fixed = TAKE(&pass->cutting.scratch, struct sweep_ribbon, job->ribbons);
    if (!fixed)
        return OUT_OF_MEMORY(pass->cutting.error);
    for (int i = 0; i < job->ribbons; i++)
        fixed[i] = fix_ribbon(pass, sweep->ribbons->list + i);
    return tl_cutting_write(&pass->cutting, ARRAY_sweep_ribbon, job->ribbons, fixed);
}

static void *lengthened(struct pool *pool, const void *list, size_t count, size_t added,
                        size_t size)
{
    void *made = tl_pool_take(pool, count + added, size);
    return made && count > 0 ? memcpy(made, list, count * size) : made;
}

static tulle_status add_vertices(struct pass *pass, int added)
{
    struct pool *pool = &pass->cutting.scratch;
    size_t count = pass->cutting.job.vertices;
    pass->vertices = lengthened(pool, pass->vertices, count, added, sizeof *pass->vertices);
    pass->is_inner = lengthened(pool, pass->is_inner, count, added, sizeof *pass->is_inner);
    pass->rest = lengthened(pool, pass->rest, count, added, 3 * sizeof *pass->rest);
    pass->parents = lengthened(pool, pass->parents, count, added, sizeof *pass->parents);
    pass->cutting.job.vertices += added;
    return pool->failed ? OUT_OF_MEMORY(pass->cutting.error) : TULLE_OK;
}

static tulle_status copy_patch(struct pass *pass)
{
    const struct sweep *sweep = pass->sweep;
    const struct patch *patch = sweep->patch;
    const double *rest = pass->cutting.object->mesh.positions;
    pass->cutting.job.vertices = 0;
    pass->cutting.job.elements = patch->element_count;
    pass->elements = patch->elements;
    pass->sources = patch->sources;
    TRY(add_vertices(pass, patch->vertex_count));
    for (int i = 0; i < patch->vertex_count; i++) {
        uint32_t v = patch->vertices[i];
        struct sweep_vertex *own = pass->vertices + i;
        own->place = place_of(pass, v3_at(sweep->tissue->now, v));
        own->moved = fixed3_sub(own->place, place_of(pass, v3_at(sweep->tissue->before, v)));
        if (v < sweep->mark_count)
            own->mark = sweep->marks[v];
        own->mark.flags |= patch->depths[i] == PATCH_CORE ? MARK_CORE : 0;
        pass->is_inner[i] = patch->depths[i] >= PATCH_INNER;
        v3_put(pass->rest, i, v3_sub(v3_at(rest, v), v3_at(rest, patch->vertices[0])));
    }
    return TULLE_OK;
}

/* A crumb may reach out of the patch, so each vertex is told the size of what hangs on it there. */
static tulle_status measure_outside(struct pass *pass, size_t body_elements)
{
    const struct patch *patch = pass->sweep->patch;
    const struct model_object *body = pass->cutting.object;
    int *sets = take_sets(&pass->cutting.scratch, body->mesh.vertex_count);
    double *measures = TAKE(&pass->cutting.scratch, double, body->mesh.vertex_count);
    if (!sets || !measures)
        return OUT_OF_MEMORY(pass->cutting.error);
    for (size_t e = 0, next = 0; e < body_elements; e++) {
        int corners[4];
        bool is_in_patch = next < (size_t)patch->element_count && patch->sources[next] == e;
        next += is_in_patch;
        tl_cutting_element(&pass->cutting, e, corners);
        if (is_in_patch || corners[0] < 0)
            continue;
        measures[corners[0]] += tl_element_measure(body, corners);
        for (int k = 1; k < patch->corners; k++)
            join_sets(sets, corners[0], corners[k]);
    }
    for (int v = 0; v < body->mesh.vertex_count; v++)
        if (lowest_in_set(sets, v) != v)
            measures[lowest_in_set(sets, v)] += measures[v];
    double cell = pow(pass->sweep->tissue->cell, patch->corners - 1);
    for (int i = 0; i < patch->vertex_count; i++)
        pass->vertices[i].outside =
            (int)(CUT_WEIGHT_ONE *
                  fmin(measures[lowest_in_set(sets, (int)patch->vertices[i])] / cell, LEAST_PIECE));
    return TULLE_OK;
}

static tulle_status send_patch(struct pass *pass)
{
    struct cutting *cutting = &pass->cutting;
    size_t vertices = cutting->job.vertices, elements = cutting->job.elements;
    /* Six pieces of four corners each, and the vertices, must be numbered in an int. */
    if (elements > INT_MAX / 32)
        return FAIL(cutting->error, TULLE_BAD_INPUT, "\"%s\" has too many elements to cut",
                    cutting->object->name);
    TRY(tl_cutting_send_mesh(cutting, pass->elements, pass->rest));
    TRY(tl_cutting_write(cutting, ARRAY_sweep_vertex, vertices, pass->vertices));
    TRY(tl_cutting_write(cutting, ARRAY_cut_near, vertices, pass->is_inner));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_point, vertices));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_side, vertices + elements));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_next_side, vertices + elements));
    TRY(tl_cutting_reserve(cutting, ARRAY_sweep_flag, elements));
    return tl_cutting_reserve(cutting, ARRAY_sweep_link, elements);
}

static tulle_status read_vertices(struct pass *pass)
{
    return tl_array_read(pass->cutting.solver->backend, ARRAY_sweep_vertex,
                         pass->cutting.job.vertices, pass->vertices, pass->cutting.error);
}

/* A vertex on an edge is on the wound, and a copy is as its parent. */
static void inherit_vertex(struct pass *pass, int v, struct cut_vertex_parents parents)
{
    const struct sweep_vertex *from = pass->vertices + parents.from,
                              *to = pass->vertices + parents.to;
    int flags = MARK_ON_WOUND | (from->mark.flags & to->mark.flags & MARK_SWEPT) |
                ((from->mark.flags | to->mark.flags) & MARK_CORE);
    pass->vertices[v] =
        from == to
            ? *from
            : (struct sweep_vertex){.place = cut_lerp(from->place, to->place, parents.weight),
                                    .moved = cut_lerp(from->moved, to->moved, parents.weight),
                                    .mark = {.flags = flags}};
    pass->is_inner[v] = true;
    pass->parents[v] = parents;
    v3_put(pass->rest, v,
           v3_between(v3_at(pass->rest, parents.from), v3_at(pass->rest, parents.to),
                      (double)parents.weight / CUT_WEIGHT_ONE));
}

/* Makes the device's pieces the host's elements. */
static tulle_status adopt_pieces(struct pass *pass)
{
    struct cutting *cutting = &pass->cutting;
    struct pieces pieces;
    int first = cutting->job.vertices;
    TRY(read_vertices(pass));
    TRY(tl_cutting_read_pieces(cutting, &cutting->scratch, &pieces));
    TRY(add_vertices(pass, pieces.added));
    for (int i = 0; i < pieces.added; i++)
        inherit_vertex(pass, first + i, pieces.vertex_parents[i]);
    uint32_t *sources = (uint32_t *)pieces.parents;
    for (int i = 0; i < pieces.count; i++)
        sources[i] = pass->sources[sources[i]];
    pass->sources = sources;
    pass->elements = pieces.corners;
    cutting->job.elements = pieces.count;
    return TULLE_OK;
}

static tulle_status begin_stage(struct pass *pass, enum cut_rule rule)
{
    pass->cutting.job.rule = (int)rule;
    return tl_cutting_begin(&pass->cutting);
}

static tulle_status over_vertices(struct pass *pass, enum kernel_id kernel)
{
    return tl_cutting_launch(&pass->cutting, kernel, pass->cutting.job.vertices);
}

static tulle_status over_elements(struct pass *pass, enum kernel_id kernel)
{
    return tl_cutting_launch(&pass->cutting, kernel, pass->cutting.job.elements);
}

static tulle_status split_edges(struct pass *pass)
{
    TRY(tl_cutting_count_pieces(&pass->cutting));
    if (pass->cutting.counters[CUT_COUNT_EDGES] == 0)
        return TULLE_OK;
    TRY(tl_cutting_subdivide(&pass->cutting));
    TRY(adopt_pieces(pass));
    return send_patch(pass);
}

/* Snapping a vertex against slivers changes which elements are reached, and so the reverse. */
static tulle_status find_sides(struct pass *pass)
{
    struct cutting *cutting = &pass->cutting;
    TRY(begin_stage(pass, RULE_SWEEP));
    TRY(over_vertices(pass, KERNEL_sweep_measure));
    TRY(over_elements(pass, KERNEL_sweep_classify_vertices));
    for (int changes = -1; changes != cutting->counters[CUT_COUNT_CHANGES];) {
        changes = cutting->counters[CUT_COUNT_CHANGES];
        TRY(over_elements(pass, KERNEL_sweep_find_reached));
        TRY(tl_cutting_iterate_sides(cutting, KERNEL_cut_avoid_slivers, 1));
    }
    return TULLE_OK;
}

static tulle_status conform(struct pass *pass)
{
    TRY(over_vertices(pass, KERNEL_sweep_commit_sides));
    pass->cutting.job.first_vertex = pass->cutting.job.vertices;
    return split_edges(pass);
}

static tulle_status trim(struct pass *pass)
{
    struct cutting *cutting = &pass->cutting;
    cutting->job.least_trim = SWEEP_FIRST_TRIM;
    TRY(begin_stage(pass, RULE_TRIM));
    TRY(over_vertices(pass, KERNEL_sweep_measure));
    TRY(over_elements(pass, KERNEL_sweep_load_sides));
    TRY(over_vertices(pass, KERNEL_sweep_find_opening));
    for (;;) {
        TRY(over_vertices(pass, KERNEL_sweep_find_overshoot));
        TRY(tl_cutting_iterate_sides(cutting, KERNEL_cut_avoid_slivers, cutting->job.vertices));
        if (cutting->counters[CUT_COUNT_CHANGES] == 0 ||
            cutting->job.least_trim >= CUT_WEIGHT_ONE / 2)
            return split_edges(pass);
        cutting->job.least_trim += SWEEP_FIRST_TRIM;
        TRY(begin_stage(pass, RULE_TRIM));
    }
}

/* A vertex that opened or was duplicated is a lip, if all its elements now lie on one side. */
static tulle_status mark_lips(struct pass *pass, int first_copy)
{
    struct cutting *cutting = &pass->cutting;
    const struct cut_job *job = &cutting->job;
    int *sides = TAKE(&cutting->scratch, int, job->elements);
    int *lips = TAKE(&cutting->scratch, int, job->vertices);
    if (cutting->scratch.failed)
        return OUT_OF_MEMORY(cutting->error);
    TRY(tl_array_read(cutting->solver->backend, ARRAY_cut_piece_side, job->elements, sides,
                      cutting->error));
    for (int i = 0; i < 4 * job->elements; i++) {
        if (pass->elements[i] >= 0)
            lips[pass->elements[i]] |=
                (sides[i / 4] >= 0 ? MARK_UPPER_LIP : 0) | (sides[i / 4] <= 0 ? MARK_LOWER_LIP : 0);
    }
    for (int v = first_copy; v < job->vertices; v++) {
        pass->vertices[v].mark.flags |= MARK_PARTED;
        pass->vertices[pass->parents[v].from].mark.flags |= MARK_PARTED;
    }
    for (int v = 0; v < job->vertices; v++) {
        struct sweep_vertex *own = pass->vertices + v;
        if ((own->opens || own->mark.flags & MARK_PARTED) &&
            lips[v] != (MARK_UPPER_LIP | MARK_LOWER_LIP))
            own->mark.flags |= lips[v];
    }
    return TULLE_OK;
}

static tulle_status open_wound(struct pass *pass)
{
    struct cutting *cutting = &pass->cutting;
    int first_copy = cutting->job.vertices;
    TRY(begin_stage(pass, RULE_OPEN));
    TRY(over_elements(pass, KERNEL_sweep_load_sides));
    TRY(tl_cutting_iterate_sides(cutting, KERNEL_cut_classify_elements, MAX_SIDE_PASSES));
    TRY(tl_cutting_count_pieces(cutting));
    TRY(tl_cutting_subdivide(cutting));
    TRY(over_elements(pass, KERNEL_sweep_link_elements));
    TRY(over_elements(pass, KERNEL_sweep_find_crumbs));
    TRY(tl_cutting_count_copies(cutting));
    TRY(adopt_pieces(pass));
    return mark_lips(pass, first_copy);
}

static uint32_t body_vertex(const struct pass *pass, int v)
{
    const struct patch *patch = pass->sweep->patch;
    if (v >= patch->vertex_count)
        return (uint32_t)(pass->cutting.object->mesh.vertex_count + v - patch->vertex_count);
    return v < 0 ? UINT32_MAX : patch->vertices[v];
}

/* Puts the patch's pieces in place of its elements, among all of the body's. */
static tulle_status collect(const struct pass *pass, int body_elements, struct cut *cut)
{
    const struct cut_job *job = &pass->cutting.job;
    const struct patch *patch = pass->sweep->patch;
    cut->added = job->vertices - patch->vertex_count;
    cut->element_count = body_elements + job->elements - patch->element_count;
    cut->vertex_parents = TAKE(&cut->pool, struct vertex_parents, cut->added);
    cut->elements = TAKE(&cut->pool, uint32_t, 4 * (size_t)cut->element_count);
    cut->parents = TAKE(&cut->pool, uint32_t, cut->element_count);
    if (cut->pool.failed)
        return OUT_OF_MEMORY(pass->cutting.error);
    for (int i = 0; i < cut->added; i++) {
        struct cut_vertex_parents own = pass->parents[patch->vertex_count + i];
        cut->vertex_parents[i] =
            (struct vertex_parents){{body_vertex(pass, own.from), body_vertex(pass, own.to)},
                                    (double)own.weight / CUT_WEIGHT_ONE};
    }
    size_t piece = 0, pieces = (size_t)job->elements;
    for (uint32_t source = 0, e = 0; e < (uint32_t)cut->element_count; e++) {
        uint32_t *corners = cut->elements + 4 * (size_t)e;
        cut->parents[e] = source;
        if (piece < pieces && pass->sources[piece] == source) {
            for (size_t k = 0; k < 4; k++)
                corners[k] = body_vertex(pass, pass->elements[4 * piece + k]);
            piece++;
        } else {
            tl_cutting_element(&pass->cutting, source, (int *)corners);
        }
        source += piece == pieces || pass->sources[piece] != source;
    }
    tl_cutting_finish(&pass->cutting, cut);
    return TULLE_OK;
}

static tulle_status collect_marks(const struct pass *pass, struct sweep_result *result)
{
    result->marks = TAKE(&result->cut.pool, struct sweep_mark,
                         pass->cutting.object->mesh.vertex_count + result->cut.added);
    if (!result->marks)
        return OUT_OF_MEMORY(pass->cutting.error);
    for (int v = 0; v < pass->sweep->patch->vertex_count + result->cut.added; v++) {
        struct sweep_mark *mark = result->marks + body_vertex(pass, v);
        *mark = pass->vertices[v].mark;
        mark->flags &= MARK_KEPT;
    }
    return TULLE_OK;
}

static tulle_status run_pass(struct pass *pass, struct sweep_result *result)
{
    struct cutting *cutting = &pass->cutting;
    const struct tissue *tissue = pass->sweep->tissue;
    int body_elements = cutting->job.elements;
    tl_cutting_set_cell(cutting, tissue->cell);
    pass->origin = v3_at(tissue->now, pass->sweep->patch->vertices[0]);
    TRY(copy_patch(pass));
    TRY(measure_outside(pass, (size_t)body_elements));
    TRY(send_ribbons(pass));
    TRY(send_patch(pass));
    TRY(find_sides(pass));
    result->has_reached = cutting->counters[CUT_ANY_OVERLAP];
    if (!result->has_reached) {
        TRY(read_vertices(pass));
        return collect_marks(pass, result);
    }
    TRY(conform(pass));
    TRY(trim(pass));
    TRY(open_wound(pass));
    /* Subdivision that separates nothing would only make the mesh worse, so it is dropped. */
    if (cutting->counters[CUT_COUNT_COPIES] > 0)
        TRY(collect(pass, body_elements, &result->cut));
    return collect_marks(pass, result);
}

tulle_status tl_solver_sweep(const struct sweep *sweep, struct sweep_result *result,
                             tulle_error *error)
{
    const struct tissue *tissue = sweep->tissue;
    struct pass pass = {.sweep = sweep};
    tulle_status status =
        tl_cutting_find(tissue->solver, tissue->model, tissue->object, &pass.cutting, error);
    if (status == TULLE_OK)
        status = run_pass(&pass, result);
    tl_pool_free(&pass.cutting.scratch);
    return status;
}
