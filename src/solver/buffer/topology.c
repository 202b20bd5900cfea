#include "solver/buffer/topology.h"

#include "mesh/cooked.h"
#include "solver/character/rig.h"
#include "solver/device/arrays.h"

#include <stdlib.h>

/* A patch of long-range constraints has whole chains, so its size changes no result. A GPU wants
 * many patches. */
enum { PATCH_LINKS = 1024, GPU_PATCH_LINKS = 256 };
enum { MOST_HOPS = 12 };

static const struct long_range_scale thread_scales[] = {{4, 0.5}, {16, 0.25}, {64, 0.08}};

static bool object_bends(const struct model_object *object)
{
    struct attribute_value bend = object->attributes[ATTRIBUTE_BEND];
    int count = bend.stride ? object->mesh.triangle_count : 1;
    for (int t = 0; object->is_cloth && t < count; t++) {
        if (attribute_number(bend, t, 0) > 0 || attribute_number(bend, t, 1) > 0)
            return true;
    }
    return false;
}

static bool fixes_the_same(const struct topology *topology, const struct model_object *object)
{
    if (topology->attribute_revision == object->attribute_revision)
        return true;
    for (int user = 0; user < object->mesh.vertex_count; user++) {
        int v = topology->surface.vertex_of[user];
        if (v < 0)
            continue;
        int holder = topology->pinned_by[v];
        if (holder < 0 ? is_fixed(object, user) : !is_fixed(object, holder))
            return false;
    }
    return true;
}

bool tl_topology_suits(const struct topology *topology, const struct model_object *object)
{
    return topology->id == object->id && topology->mesh_revision == object->mesh_revision &&
           topology->pin_revision == object->pin_revision &&
           topology->bends == object_bends(object) && fixes_the_same(topology, object);
}

static void find_pins(struct topology *topology, const struct model_object *object)
{
    for (int v = 0; v < topology->surface.vertex_count; v++)
        topology->pinned_by[v] = -1;
    for (int user = 0; user < object->mesh.vertex_count; user++) {
        int v = topology->surface.vertex_of[user];
        if (v >= 0 &&
            (topology->pinned_by[v] < 0 ? is_fixed(object, user) : is_pinned(object, user)))
            topology->pinned_by[v] = user;
    }
}

/* Of the vertex and its neighbours, the two that lie furthest along and against its axis. */
static void find_extremes(const struct surface *surface, const v3 *axes, int first,
                          int (*normal_stencil)[4])
{
    for (int v = 0; v < surface->vertex_count; v++)
        normal_stencil[v][first] = normal_stencil[v][first + 1] = v;
    for (int end = 0; end < 2 * surface->edge_count; end++) {
        int v = surface->edges[end / 2][end % 2], other = surface->edges[end / 2][1 - end % 2];
        int *ends = normal_stencil[v] + first;
        if (v3_dot(v3_sub(surface->rest[other], surface->rest[ends[0]]), axes[v]) > 0)
            ends[0] = other;
        if (v3_dot(v3_sub(surface->rest[other], surface->rest[ends[1]]), axes[v]) < 0)
            ends[1] = other;
    }
}

/* Four neighbours whose two differences span the surface, from which a kernel takes the normal.
 * At a border the vertex stands in for the neighbour that it lacks. */
static tulle_status find_normal_stencil(struct topology *topology, struct pool *scratch,
                                        tulle_error *error)
{
    const struct surface *surface = &topology->surface;
    v3 *axes = TAKE(scratch, v3, surface->vertex_count),
       *normals = TAKE(scratch, v3, surface->vertex_count);
    topology->normal_stencil =
        tl_pool_take(&topology->pool, surface->vertex_count, sizeof *topology->normal_stencil);
    if (!axes || !normals || !topology->normal_stencil)
        return OUT_OF_MEMORY(error);
    for (int t = 0; t < surface->triangle_count; t++) {
        const int *corners = surface->triangles[t];
        v3 side = v3_sub(surface->rest[corners[1]], surface->rest[corners[0]]);
        for (int k = 0; k < 3 && !surface->flat[t]; k++) {
            axes[corners[k]] = side;
            normals[corners[k]] =
                v3_cross(side, v3_sub(surface->rest[corners[2]], surface->rest[corners[0]]));
        }
    }
    find_extremes(surface, axes, 0, topology->normal_stencil);
    for (int v = 0; v < surface->vertex_count; v++)
        axes[v] = v3_cross(normals[v], v3_sub(surface->rest[topology->normal_stencil[v][0]],
                                              surface->rest[topology->normal_stencil[v][1]]));
    find_extremes(surface, axes, 2, topology->normal_stencil);
    return TULLE_OK;
}

/* Counted by sweeps, since it matters only for the first few. */
static tulle_status find_border_hops(struct topology *topology, tulle_error *error)
{
    const struct surface *surface = &topology->surface;
    int *hops = topology->border_hops = TAKE(&topology->pool, int, surface->vertex_count);
    if (!hops)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < surface->vertex_count; v++)
        hops[v] = MOST_HOPS;
    for (int side = 0; side < 3 * surface->triangle_count; side++) {
        const int *corners = surface->triangles[side / 3];
        if (!surface->flat[side / 3] && surface->neighbours[side / 3][side % 3] < 0)
            hops[corners[(side + 1) % 3]] = hops[corners[(side + 2) % 3]] = 0;
    }
    bool spreading = true;
    for (int sweep = 1; spreading && sweep < MOST_HOPS; sweep++) {
        spreading = false;
        for (int end = 0; end < 2 * surface->edge_count; end++) {
            const int *edge = surface->edges[end / 2];
            if (hops[edge[end % 2]] == sweep - 1 && hops[edge[1 - end % 2]] > sweep) {
                hops[edge[1 - end % 2]] = sweep;
                spreading = true;
            }
        }
    }
    return TULLE_OK;
}

static tulle_status schedule_elements(struct topology *topology, struct pool *scratch,
                                      tulle_error *error)
{
    const struct surface *surface = &topology->surface;
    struct constraint_set sets[SCHEDULE_KINDS];
    for (int kind = 0; kind < SCHEDULE_KINDS; kind++) {
        int arity = kind == ELEMENT_MEMBRANE ? 3 : 6, count = 0;
        int *vertices = TAKE(scratch, int, (size_t)surface->triangle_count *arity);
        int *triangles = topology->element_source[kind] =
            TAKE(&topology->pool, int, surface->triangle_count);
        if (!vertices || !triangles)
            return OUT_OF_MEMORY(error);
        for (int t = 0; t < surface->triangle_count; t++) {
            const int *opposite_vertices = surface->opposite_vertices[t];
            bool hinged =
                opposite_vertices[0] >= 0 || opposite_vertices[1] >= 0 || opposite_vertices[2] >= 0;
            if (surface->flat[t] || (kind == ELEMENT_BENDING && !(topology->bends && hinged)))
                continue;
            for (int k = 0; k < arity; k++)
                vertices[(size_t)count * arity + k] =
                    k < 3 ? surface->triangles[t][k] : opposite_vertices[k - 3];
            triangles[count++] = t;
        }
        sets[kind] = (struct constraint_set){count, arity, vertices, triangles};
    }
    return tl_schedule_patches(sets, SCHEDULE_KINDS, surface->vertex_count, topology->sizes.patch,
                               &topology->elements, error);
}

static tulle_status schedule_links(struct topology *topology, struct pool *scratch,
                                   tulle_error *error)
{
    bool *pinned = TAKE(scratch, bool, topology->surface.vertex_count);
    if (!pinned)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < topology->surface.vertex_count; v++)
        pinned[v] = topology->pinned_by[v] >= 0;
    TRY(tl_long_range_build(&topology->surface, pinned, thread_scales, COUNT_OF(thread_scales),
                            &topology->long_range, error));

    int count = topology->long_range.count;
    int *colours = TAKE(scratch, int, count), *ends = TAKE(scratch, int, 2 * (size_t)count);
    if (!colours || !ends)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < 2 * count; i++) {
        const struct link *link = &topology->long_range.links[i / 2];
        colours[i / 2] = link->colour;
        ends[i] = pinned[link->ends[i % 2]] ? -1 : link->ends[i % 2];
    }
    int size = topology->sizes.tile_size ? GPU_PATCH_LINKS : PATCH_LINKS;
    return tl_schedule_chains(&(struct constraint_set){count, 2, ends, NULL}, colours,
                              topology->surface.vertex_count, size, &topology->long_range_schedule,
                              error);
}

/* What the steps that can be cooked work on. */
struct planning {
    struct topology *topology;
    const struct model_object *object;
    struct pool *scratch;
    struct raw_mesh mesh;
};

static tulle_status make_surface(void *work, tulle_error *error)
{
    const struct planning *planning = work;
    const struct model_object *object = planning->object;
    struct topology *topology = planning->topology;
    TRY(object->is_softbody ? tl_solid_topology(topology, object, planning->scratch, error)
                            : tl_surface_build(&planning->mesh, &topology->surface, error));
    TRY(find_border_hops(topology, error));
    TRY(find_normal_stencil(topology, planning->scratch, error));
    return object->is_softbody ? tl_mend_crease_stencils(topology, planning->scratch, error)
                               : TULLE_OK;
}

static void list_surface(struct archive *archive, void *work)
{
    const struct planning *planning = work;
    struct topology *topology = planning->topology;
    tl_archive_surface(archive, &planning->object->mesh, &topology->surface);
    int count = topology->surface.vertex_count;
    ARCHIVE_INDICES(archive, topology->border_hops, count, 0, MOST_HOPS + 1);
    ARCHIVE_INDICES(archive, topology->normal_stencil, count, 0, count);
}

static tulle_status make_schedules(void *work, tulle_error *error)
{
    const struct planning *planning = work;
    TRY(schedule_elements(planning->topology, planning->scratch, error));
    tl_pool_free(planning->scratch);
    return schedule_links(planning->topology, planning->scratch, error);
}

static void list_schedules(struct archive *archive, void *work)
{
    struct topology *topology = ((const struct planning *)work)->topology;
    int counts[SCHEDULE_KINDS];
    tl_archive_schedule(archive, &topology->elements, counts);
    for (int kind = 0; kind < SCHEDULE_KINDS; kind++)
        ARCHIVE_INDICES(archive, topology->element_source[kind], counts[kind], 0,
                        topology->surface.triangle_count);
    tl_archive_long_range(archive, &topology->surface, COUNT_OF(thread_scales),
                          &topology->long_range);
    tl_archive_schedule(archive, &topology->long_range_schedule, counts);
    archive->failed |= counts[0] != topology->long_range.count || counts[1] != 0;
}

/* Parts of a collider that only touch as they were made, such as lips or plates of armour, must be
 * free to part. A cloth's seams hold whatever their weights. */
static tulle_status sort_by_skin(struct planning *planning, tulle_error *error)
{
    const struct model_object *object = planning->object;
    if (is_body(object) || !is_rigged(object))
        return TULLE_OK;
    uint64_t *kinds = TAKE(planning->scratch, uint64_t, object->mesh.vertex_count);
    if (!kinds)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < object->mesh.vertex_count; v++)
        kinds[v] = tl_skin_kind(&object->rig, v);
    planning->mesh.kinds = kinds;
    return TULLE_OK;
}

static tulle_status make_topology(struct topology *topology, const struct model_object *object,
                                  struct pool *scratch, tulle_error *error)
{
    static const struct cook_step surface = {make_surface, list_surface};
    static const struct cook_step schedules = {make_schedules, list_schedules};
    struct planning planning = {topology, object, scratch, object->mesh};
    TRY(sort_by_skin(&planning, error));
    struct cook_key key = tl_key_of("topology");
    tl_key_add_mesh(&key, &planning.mesh);
    TRY(object->is_softbody ? make_surface(&planning, error)
                            : tl_cook(key, &surface, &planning, error));
    topology->pinned_by = TAKE(&topology->pool, int, topology->surface.vertex_count);
    if (!topology->pinned_by)
        return OUT_OF_MEMORY(error);
    find_pins(topology, object);
    if (!object->is_cloth)
        return TULLE_OK;

    tl_key_add(&key, topology->pinned_by, (size_t)topology->surface.vertex_count,
               sizeof *topology->pinned_by);
    tl_key_add(&key, &topology->bends, 1, sizeof topology->bends);
    tl_key_add(&key, &topology->sizes, 1, sizeof topology->sizes);
    TRY(tl_cook(key, &schedules, &planning, error));
    for (int i = 0; i < topology->long_range.count; i++)
        if (topology->long_range.links[i].scale >= topology->scale_count)
            topology->scale_count = topology->long_range.links[i].scale + 1;
    return TULLE_OK;
}

tulle_status tl_topology_create(const struct model_object *object, struct topology_sizes sizes,
                                struct topology **topology, tulle_error *error)
{
    struct topology *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    made->users = 1;
    made->sizes = sizes;
    made->id = object->id;
    made->mesh_revision = object->mesh_revision;
    made->pin_revision = object->pin_revision;
    made->attribute_revision = object->attribute_revision;
    made->bends = object_bends(object);
    made->user_vertex_count = object->mesh.vertex_count;
    struct pool scratch = {0};
    tulle_status status = make_topology(made, object, &scratch, error);
    if (status == TULLE_OK)
        status = tl_tiling_build(made, &scratch, error);
    tl_pool_free(&scratch);
    if (status == TULLE_OK)
        *topology = made;
    else
        tl_topology_release(made);
    return status;
}

void tl_topology_release(struct topology *topology)
{
    if (!topology || --topology->users > 0)
        return;
    tl_schedule_free(&topology->long_range_schedule);
    tl_long_range_free(&topology->long_range);
    tl_schedule_free(&topology->elements);
    tl_pool_free(&topology->pool);
    tl_surface_free(&topology->surface);
    free(topology);
}
