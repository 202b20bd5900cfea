/* A solid's topology: its tetrahedra ordered for locality and scheduled, and its inner vertices
 * numbered after the surface's. All of it is linear in time, since every cut needs a new one. */
#include "solver/buffer/topology.h"

#include "base/side_job.h"
#include "mesh/surface/lengths.h"
#include "mesh/union_find.h"

/* A patch of tetrahedra has about as many particles as one of a third as many triangles. */
enum { TETS_A_TRIANGLE = 3, TETS_A_CELL = 6, MOST_CELL_BITS = 7 };

/* Of an edge that was cut, which is often a diagonal. */
#define KEPT_EDGE_SHARE 0.7

static unsigned spaced_bits(unsigned bits)
{
    bits = (bits | bits << 8) & 0x0300F00FU;
    bits = (bits | bits << 4) & 0x030C30C3U;
    return (bits | bits << 2) & 0x09249249U;
}

/* Each vertex's cell along a Z-order curve through the body's box. */
static void find_cells(const struct raw_mesh *mesh, int bits, unsigned *cells)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, size = 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++)
        low[i % 3] = mesh->positions[i] < low[i % 3] ? mesh->positions[i] : low[i % 3];
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++)
        size = mesh->positions[i] - low[i % 3] > size ? mesh->positions[i] - low[i % 3] : size;
    double scale = ((1 << bits) - 0.001) / (size + 1e-300);
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++)
        cells[i / 3] |= spaced_bits((unsigned)((mesh->positions[i] - low[i % 3]) * scale)) << i % 3;
}

static unsigned lowest_cell(const unsigned *cells, const uint32_t *corners)
{
    unsigned lowest = cells[corners[0]];
    for (int k = 1; k < 4; k++)
        lowest = cells[corners[k]] < lowest ? cells[corners[k]] : lowest;
    return lowest;
}

static tulle_status order_tets(struct topology *topology, const struct model_object *object,
                               struct pool *scratch, tulle_error *error)
{
    int bits = 1;
    while (bits < MOST_CELL_BITS && TETS_A_CELL << 3 * bits < 2 * object->tet_count)
        bits++;
    unsigned *cells = TAKE(scratch, unsigned, object->mesh.vertex_count);
    int *starts = TAKE(scratch, int, ((size_t)1 << 3 * bits) + 1);
    int *order = topology->element_source[0] = TAKE(&topology->pool, int, object->tet_count);
    if (!cells || !starts || !order)
        return OUT_OF_MEMORY(error);
    find_cells(&object->mesh, bits, cells);
    for (size_t t = 0; t < (size_t)object->tet_count; t++)
        starts[lowest_cell(cells, object->tets + 4 * t) + 1]++;
    for (int cell = 0; cell < 1 << 3 * bits; cell++)
        starts[cell + 1] += starts[cell];
    for (size_t t = 0; t < (size_t)object->tet_count; t++)
        order[starts[lowest_cell(cells, object->tets + 4 * t)]++] = (int)t;
    return TULLE_OK;
}

/* The surface's arrays for each vertex grow to hold the inner ones too. */
static tulle_status adopt_inner_vertices(struct topology *topology,
                                         const struct model_object *object, tulle_error *error)
{
    struct surface *surface = &topology->surface;
    int *user_vertex = TAKE(&surface->pool, int, object->mesh.vertex_count);
    v3 *rest = TAKE(&surface->pool, v3, object->mesh.vertex_count);
    topology->tets = tl_pool_take(&topology->pool, object->tet_count, sizeof *topology->tets);
    if (!user_vertex || !rest || !topology->tets)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < surface->vertex_count; v++)
        user_vertex[v] = surface->user_vertex[v];
    for (size_t corner = 0; corner < (size_t)object->tet_count * 4; corner++) {
        uint32_t user =
            object->tets[(size_t)topology->element_source[0][corner / 4] * 4 + corner % 4];
        if (surface->vertex_of[user] < 0) {
            user_vertex[surface->vertex_count] = (int)user;
            surface->vertex_of[user] = surface->vertex_count++;
        }
        topology->tets[corner / 4][corner % 4] = surface->vertex_of[user];
    }
    for (int v = 0; v < surface->vertex_count; v++)
        rest[v] = v3_at(object->mesh.positions, user_vertex[v]);
    surface->user_vertex = user_vertex;
    surface->rest = rest;
    surface->vertex_area = NULL;
    return TULLE_OK;
}

/* Margins, depths and tolerances go by the local edge. Were that of the thin pieces that cuts
 * leave, they would set the pace of the whole body. So it is kept near the edges that were cut. */
static tulle_status keep_local_edges(struct topology *topology, const struct model_object *object,
                                     int outer_count, struct pool *scratch, tulle_error *error)
{
    struct surface *surface = &topology->surface;
    double *edges = tl_local_edges(&topology->pool, surface), sum = 0;
    double *cut_edges = TAKE(scratch, double, object->mesh.vertex_count);
    if (!edges || !cut_edges)
        return OUT_OF_MEMORY(error);
    for (int v = object->original_count; v < object->mesh.vertex_count; v++) {
        const uint32_t *ends = object->vertex_parents[v - object->original_count].ends;
        cut_edges[v] = fmax(v3_distance(v3_at(object->mesh.positions, ends[0]),
                                        v3_at(object->mesh.positions, ends[1])),
                            fmax(cut_edges[ends[0]], cut_edges[ends[1]]));
        for (int k = 0; k < 2; k++)
            if (cut_edges[ends[k]] == 0)
                cut_edges[ends[k]] = cut_edges[v];
    }
    for (int v = 0; v < outer_count; v++)
        sum += edges[v] = fmax(edges[v], KEPT_EDGE_SHARE * cut_edges[surface->user_vertex[v]]);
    surface->mean_edge = outer_count > 0 ? sum / outer_count : 0;
    topology->local_edges = edges;
    return TULLE_OK;
}

static tulle_status find_pieces(struct topology *topology, int tet_count, tulle_error *error)
{
    int *sets = topology->piece_of = take_sets(&topology->pool, topology->surface.vertex_count);
    if (!sets)
        return OUT_OF_MEMORY(error);
    for (int t = 0; t < tet_count; t++)
        for (int k = 1; k < 4; k++)
            if (sets[topology->tets[t][0]] != sets[topology->tets[t][k]])
                join_sets(sets, topology->tets[t][0], topology->tets[t][k]);
    for (int v = 0; v < topology->surface.vertex_count; v++)
        sets[v] = sets[sets[v]];
    return TULLE_OK;
}

static tulle_status build_surface(struct topology *topology, const struct model_object *object,
                                  struct pool *scratch, tulle_error *error)
{
    if (!tl_find_lips(object, &topology->pool, &topology->lips))
        return OUT_OF_MEMORY(error);
    struct raw_mesh mesh = object->mesh;
    mesh.cluster_kinds = topology->lips.is_lip;
    TRY(tl_surface_build(&mesh, &topology->surface, error));
    int outer_count = topology->surface.vertex_count;
    TRY(adopt_inner_vertices(topology, object, error));
    TRY(find_pieces(topology, object->tet_count, error));
    return mesh.vertex_count > object->original_count
               ? keep_local_edges(topology, object, outer_count, scratch, error)
               : TULLE_OK;
}

/* The schedule needs only the user's numbering, so it is made while the surface is. */
struct scheduling {
    struct topology *topology;
    const struct model_object *object;
    int *vertices, *places;
    tulle_status status;
    tulle_error error;
};

static void schedule_tets(void *argument)
{
    struct scheduling *job = argument;
    const struct model_object *object = job->object;
    for (size_t t = 0; t < (size_t)object->tet_count; t++) {
        job->places[t] = (int)t;
        for (size_t k = 0; k < 4; k++)
            job->vertices[4 * t + k] =
                (int)object->tets[(size_t)job->topology->element_source[0][t] * 4 + k];
    }
    struct constraint_set set = {object->tet_count, 4, job->vertices, job->places};
    job->status = tl_schedule_patches(&set, 1, object->mesh.vertex_count,
                                      TETS_A_TRIANGLE * job->topology->sizes.patch,
                                      &job->topology->elements, &job->error);
}

tulle_status tl_solid_topology(struct topology *topology, const struct model_object *object,
                               struct pool *scratch, tulle_error *error)
{
    TRY(order_tets(topology, object, scratch, error));
    struct scheduling job = {.topology = topology,
                             .object = object,
                             .vertices = TAKE(scratch, int, (size_t)object->tet_count * 4),
                             .places = TAKE(scratch, int, object->tet_count)};
    if (!job.vertices || !job.places)
        return OUT_OF_MEMORY(error);
    struct side_job side = {.run = schedule_tets, .context = &job};
    tl_side_job_start(&side, object->tet_count > TETS_A_TRIANGLE * topology->sizes.patch);
    tulle_status status = build_surface(topology, object, scratch, error);
    tl_side_job_finish(&side);
    TRY(status);
    return job.status == TULLE_OK ? TULLE_OK : FAIL(error, job.status, "%s", job.error.message);
}
