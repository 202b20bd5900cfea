#include "solver/cutting/stages.h"

tulle_status tl_cutting_iterate_sides(struct cutting *cutting, enum kernel_id kernel,
                                      int max_passes)
{
    struct backend *backend = cutting->solver->backend;
    size_t bytes = ((size_t)cutting->job.vertices + cutting->job.elements) * sizeof(int);
    for (int pass = 0; pass < max_passes; pass++) {
        int before = cutting->counters[CUT_COUNT_CHANGES];
        TRY(tl_cutting_launch(cutting, kernel, cutting->job.elements));
        TRY(tl_cutting_read_counters(cutting));
        if (cutting->counters[CUT_COUNT_CHANGES] == before)
            break;
        TRY(backend->calls->copy(backend, ARRAY_cut_next_side, ARRAY_cut_side, bytes,
                                 cutting->error));
    }
    return TULLE_OK;
}

static tulle_status scan(struct cutting *cutting, enum cut_counter which, int count)
{
    int chunks = (count + CUT_CHUNK - 1) / CUT_CHUNK;
    struct cutting_parameters *own = &cutting->run.launch.cutting;
    *own = (struct cutting_parameters){.scan_counter = (int)which, .scan_count = count};
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_chunk, chunks));
    for (; own->scan_pass < SCAN_PASSES; own->scan_pass++)
        TRY(tl_cutting_launch(cutting, KERNEL_cut_scan, chunks));
    return TULLE_OK;
}

tulle_status tl_cutting_count_pieces(struct cutting *cutting)
{
    const struct cut_job *job = &cutting->job;
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_offset, (size_t)job->vertices + job->elements + 2));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_count, job->elements));
    TRY(scan(cutting, CUT_COUNT_EDGES, job->vertices));
    TRY(scan(cutting, CUT_COUNT_PIECES, job->elements));
    return tl_cutting_read_counters(cutting);
}

tulle_status tl_cutting_subdivide(struct cutting *cutting)
{
    static const enum array_id of_pieces[] = {ARRAY_cut_piece, ARRAY_cut_piece_side,
                                              ARRAY_cut_parent, ARRAY_cut_copy, ARRAY_cut_next};
    for (size_t i = 0; i < COUNT_OF(of_pieces); i++)
        TRY(tl_cutting_reserve(cutting, of_pieces[i], cutting->counters[CUT_COUNT_PIECES]));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_vertex_parents, cutting->counters[CUT_COUNT_EDGES]));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_list_edges, cutting->job.vertices));
    return tl_cutting_launch(cutting, KERNEL_cut_subdivide, cutting->job.elements);
}

tulle_status tl_cutting_count_copies(struct cutting *cutting)
{
    const struct cut_job *job = &cutting->job;
    int nodes = job->vertices + cutting->counters[CUT_COUNT_EDGES];
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_offset,
                           (size_t)job->vertices + job->elements + nodes + 3));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_count_copies, nodes));
    TRY(scan(cutting, CUT_COUNT_COPIES, nodes));
    return tl_cutting_read_counters(cutting);
}

tulle_status tl_cutting_read_pieces(struct cutting *cutting, struct pool *pool,
                                    struct pieces *pieces)
{
    struct backend *backend = cutting->solver->backend;
    int copies = cutting->counters[CUT_COUNT_COPIES];
    *pieces = (struct pieces){.added = cutting->counters[CUT_COUNT_EDGES] + copies,
                              .count = cutting->counters[CUT_COUNT_PIECES]};
    pieces->vertex_parents = TAKE(pool, struct cut_vertex_parents, pieces->added);
    pieces->corners = TAKE(pool, int, 4 * (size_t)pieces->count);
    pieces->parents = TAKE(pool, int, pieces->count);
    if (pool->failed)
        return OUT_OF_MEMORY(cutting->error);
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_vertex_parents, pieces->added));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_renumber, copies > 0 ? pieces->count : 0));
    TRY(tl_array_read(backend, ARRAY_cut_vertex_parents, pieces->added, pieces->vertex_parents,
                      cutting->error));
    TRY(tl_array_read(backend, ARRAY_cut_piece, pieces->count, pieces->corners, cutting->error));
    return tl_array_read(backend, ARRAY_cut_parent, pieces->count, pieces->parents, cutting->error);
}

void tl_cutting_finish(const struct cutting *cutting, struct cut *cut)
{
    cut->changed = true;
    for (size_t t = 0; !cutting->object->is_softbody && t < (size_t)cut->element_count; t++) {
        const uint32_t *parent = cutting->object->mesh.triangles + 3 * (size_t)cut->parents[t];
        for (int k = 0; k < 3; k++) {
            int node = (int)cut->elements[4 * t + k];
            bool original = node < 0 || node == tl_cutting_vertex(cutting, parent[k]);
            cut->elements[3 * t + k] = original ? parent[k] : (uint32_t)node;
        }
    }
}
