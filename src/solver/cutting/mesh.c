/* Uploads an object's elements, vertex rings and rest positions for the cutting kernels. */
#include "solver/cutting/mesh.h"

#include "solver/diagnostics/validate.h"

#include <stdlib.h>
#include <string.h>

/* The fixed-point scale makes a cell between 2^CELL_BITS units and twice that. */
enum { CELL_BITS = 11 };

int tl_cutting_vertex(const struct cutting *cutting, uint32_t vertex)
{
    const struct surface *surface = &cutting->range->topology->surface;
    if (cutting->object->is_softbody)
        return (int)vertex;
    return surface->vertex_of[vertex] < 0 ? -1 : surface->user_vertex[surface->vertex_of[vertex]];
}

tulle_status tl_cutting_reserve(struct cutting *cutting, enum array_id array, size_t items)
{
    TRY(tl_array_reserve(cutting->solver->backend, array, items, cutting->error));
    size_t *most = &cutting->solver->cut_items[array];
    *most = items > *most ? items : *most;
    return TULLE_OK;
}

tulle_status tl_cutting_write(struct cutting *cutting, enum array_id array, size_t items,
                              const void *data)
{
    TRY(tl_cutting_reserve(cutting, array, items));
    return tl_array_write(cutting->solver->backend, array, 0, items, data, cutting->error);
}

/* A duplicate triangle is cut like the one that it repeats, so that it never bridges the cut. */
void tl_cutting_element(const struct cutting *cutting, size_t element, int corners[4])
{
    if (cutting->object->is_softbody) {
        memcpy(corners, cutting->object->tets + 4 * element, 4 * sizeof *corners);
        return;
    }
    for (int k = 0; k < 3; k++)
        corners[k] = tl_cutting_vertex(cutting, cutting->object->mesh.triangles[3 * element + k]);
    corners[3] = -1;
    for (int k = 0; k < 3; k++) {
        if (corners[k] < 0 || corners[k] == corners[(k + 1) % 3])
            corners[0] = corners[1] = corners[2] = -1;
    }
}

double tl_element_measure(const struct model_object *body, const int *corners)
{
    v3 sides[4] = {{0}};
    for (int k = 1; k < 4 && corners[k] >= 0; k++)
        sides[k] = v3_sub(v3_at(body->mesh.positions, corners[k]),
                          v3_at(body->mesh.positions, corners[0]));
    v3 normal = v3_cross(sides[1], sides[2]);
    return body->is_softbody ? fabs(v3_dot(normal, sides[3])) / 6 : v3_length(normal) / 2;
}

tulle_status tl_cutting_cell(const struct cutting *cutting, double *cell)
{
    const struct model_object *object = cutting->object;
    int originals = object->vertex_parents ? object->original_count : object->mesh.vertex_count;
    bool *is_used = calloc((size_t)originals + 1, sizeof *is_used);
    if (!is_used)
        return OUT_OF_MEMORY(cutting->error);
    double measure = 0;
    int used = 0;
    for (size_t e = 0; e < (size_t)cutting->job.elements; e++) {
        int corners[4];
        tl_cutting_element(cutting, e, corners);
        for (int k = 0; corners[0] >= 0 && k < cutting->job.corners; k++) {
            if (corners[k] < originals && !is_used[corners[k]]) {
                is_used[corners[k]] = true;
                used++;
            }
        }
        measure += corners[0] >= 0 ? tl_element_measure(object, corners) : 0;
    }
    free(is_used);
    double share = measure / fmax(used, cutting->job.corners);
    *cell = fmax(object->is_softbody ? cbrt(share) : sqrt(share), 1e-9);
    return TULLE_OK;
}

void tl_cutting_set_cell(struct cutting *cutting, double cell)
{
    cutting->job.scale = ldexpf(1, CELL_BITS - ilogb(cell));
    cutting->job.cell = (int)lround(cell * cutting->job.scale);
}

/* A counting sort. `start` has two entries more than there are vertices; the last is scratch.
 */
static void sort_into_rings(const struct cut_job *job, const int *elements, int *start, int *ring)
{
    for (int i = 0; i < 4 * job->elements; i++) {
        if (elements[i] >= 0)
            start[elements[i] + 2]++;
    }
    for (int v = 0; v < job->vertices; v++)
        start[v + 2] += start[v + 1];
    for (int i = 0; i < 4 * job->elements; i++) {
        if (elements[i] >= 0)
            ring[start[elements[i] + 1]++] = i / 4;
    }
}

tulle_status tl_cutting_send_mesh(struct cutting *cutting, const int *elements, const double *rest)
{
    size_t count = cutting->job.elements, vertices = cutting->job.vertices;
    int *ring = TAKE(&cutting->scratch, int, 4 * count);
    int *start = TAKE(&cutting->scratch, int, vertices + 2);
    if (cutting->scratch.failed)
        return OUT_OF_MEMORY(cutting->error);
    sort_into_rings(&cutting->job, elements, start, ring);
    *cut_cache_of(cutting->solver) = (struct cut_cache){0};
    TRY(tl_cutting_write(cutting, ARRAY_cut_element, count, elements));
    TRY(tl_cutting_write(cutting, ARRAY_cut_ring_start, vertices + 1, start));
    TRY(tl_cutting_write(cutting, ARRAY_cut_ring, 4 * count, ring));
    return tl_cutting_write(cutting, ARRAY_cut_rest, vertices, rest);
}

static tulle_status send_elements(struct cutting *cutting, tulle_error *error)
{
    const struct model_object *object = cutting->object;
    size_t count = cutting->job.elements, vertices = cutting->job.vertices;
    int *elements = TAKE(&cutting->scratch, int, 4 * count);
    double *rest = TAKE(&cutting->scratch, double, 3 * vertices), cell = 0;
    if (cutting->scratch.failed)
        return OUT_OF_MEMORY(error);
    for (size_t e = 0; e < count; e++)
        tl_cutting_element(cutting, e, elements + 4 * e);
    for (size_t v = 0; v < vertices; v++)
        v3_put(rest, v, v3_sub(v3_at(object->mesh.positions, v), v3_at(object->mesh.positions, 0)));
    TRY(tl_cutting_cell(cutting, &cell));
    TRY(tl_cutting_send_mesh(cutting, elements, rest));
    *cut_cache_of(cutting->solver) = (struct cut_cache){.has_mesh = true,
                                                        .object = object->id,
                                                        .mesh_revision = object->mesh_revision,
                                                        .cell = cell};
    return TULLE_OK;
}

/* Particle indices change whenever an object is added or removed, so they are sent each time. */
static tulle_status send_particles(struct cutting *cutting, tulle_error *error)
{
    int *particles = TAKE(&cutting->scratch, int, cutting->job.vertices);
    if (!particles)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < cutting->job.vertices; v++)
        particles[v] = particle_of(cutting->range, v);
    return tl_cutting_write(cutting, ARRAY_cut_particle, cutting->job.vertices, particles);
}

tulle_status tl_cutting_find(struct solver *solver, const struct model *model, int object,
                             struct cutting *cutting, tulle_error *error)
{
    const struct model_object *own = model->objects[object];
    *cutting = (struct cutting){.solver = solver, .object = own, .error = error};
    cutting->run = (struct run){.solver = solver, .checked = solver->validator, .error = error};
    cutting->job.vertices = own->mesh.vertex_count;
    cutting->job.elements = own->is_softbody ? own->tet_count : own->mesh.triangle_count;
    cutting->job.corners = own->is_softbody ? 4 : 3;
    if (cutting->job.elements == 0)
        return TULLE_OK;
    TRY(tl_solver_pack(solver, model, error));
    cutting->range = &solver->layout.ranges[object];
    return TULLE_OK;
}

tulle_status tl_cutting_open(struct solver *solver, const struct model *model, int object,
                             struct cutting *cutting, tulle_error *error)
{
    TRY(tl_cutting_find(solver, model, object, cutting, error));
    if (cutting->job.elements == 0)
        return TULLE_OK;
    TRY(tl_host_copies_send(solver, error));
    const struct model_object *own = cutting->object;
    const struct cut_cache *cache = cut_cache_of(solver);
    if (!cache->has_mesh || cache->object != own->id || cache->mesh_revision != own->mesh_revision)
        TRY(send_elements(cutting, error));
    tl_cutting_set_cell(cutting, cache->cell);
    return send_particles(cutting, error);
}

tulle_status tl_cutting_begin(struct cutting *cutting)
{
    memset(cutting->counters, 0, sizeof cutting->counters);
    TRY(tl_cutting_write(cutting, ARRAY_cut_counters, 1, cutting->counters));
    return tl_cutting_write(cutting, ARRAY_cut_job, 1, &cutting->job);
}

tulle_status tl_cutting_launch(struct cutting *cutting, enum kernel_id kernel, int work)
{
    if (cutting->run.checked)
        tl_validate_begin_stage(cutting->solver->validator, STAGE_COUNT);
    return tl_launch(&cutting->run, kernel, work);
}

tulle_status tl_cutting_read_counters(struct cutting *cutting)
{
    return tl_array_read(cutting->solver->backend, ARRAY_cut_counters, 1, cutting->counters,
                         cutting->error);
}
