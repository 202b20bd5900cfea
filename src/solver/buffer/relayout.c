#include "solver/buffer/relayout.h"

#include "solver/character/rig.h"
#include "solver/module.h"

#include <stdlib.h>
#include <string.h>

struct move {
    struct solver *solver;
    const struct model *model;
    struct solver *const *sources;
    int source_count;
    const struct solver *source; /* the one whose state is being moved */
    struct layout layout;
    struct host_copy host_copies[ARRAY_COUNT];
    struct remap remap;
    int *new_particle; /* for each old one, or -1 */
    struct pool pool;
};

struct motion {
    v3 place, velocity;
};

static void start_particle(struct move *move, int particle, struct motion motion)
{
    scalar4 *position = move->host_copies[ARRAY_position].items,
            *compensation = move->host_copies[ARRAY_compensation].items;
    scalar4 *velocity = move->host_copies[ARRAY_velocity].items;
    tl_host_copy_place(move->solver->backend, motion.place, position + particle,
                       compensation + particle);
    velocity[particle] = SCALAR4(motion.velocity.x, motion.velocity.y, motion.velocity.z, 1);
}

void tl_remap_item(const struct remap *remap, enum array_domain domain, int from, int to)
{
    static const enum array_id state[] = {
#define STATE_ROW_STATE(name) ARRAY_##name,
#define STATE_ROW_MODEL(name)
#define STATE_ROW_WORK(name)
#define STATE_ROW_LIST(name)
#define TL_ARRAY(name, type, word, domain, width, lifetime) STATE_ROW_##lifetime(name)
#include "kernels/modules.def"
    };
    for (size_t i = 0; i < COUNT_OF(state); i++) {
        size_t size = tl_arrays[state[i]].item_size;
        if (tl_arrays[state[i]].domain == domain)
            memcpy((char *)remap->to[state[i]].items + (size_t)to * size,
                   (const char *)remap->from[state[i]].items + (size_t)from * size, size);
    }
}

void tl_remap_objects(const struct remap *remap, enum array_domain domain)
{
    for (int i = 0; i < remap->layout->count; i++) {
        const struct object_range *now = &remap->layout->ranges[i];
        const struct object_range *before =
            remap->from_layout ? tl_layout_find(remap->from_layout, now->topology->id) : now;
        bool is_same = remap->from_layout
                           ? before && before->topology == now->topology
                           : remap->from_extents[domain] == remap->layout->extents[domain];
        for (int k = 0; is_same && before->count[domain] > 0 && k < now->count[domain]; k++)
            tl_remap_item(remap, domain, before->first[domain] + k, now->first[domain] + k);
    }
}

void tl_remap_particles(const struct remap *remap, enum array_domain domain)
{
    for (int i = 0; i < remap->from_extents[domain]; i++) {
        int particle = remap->new_particle[i];
        if (particle >= 0 && particle < remap->layout->extents[domain])
            tl_remap_item(remap, domain, i, particle);
    }
}

/* From the source's origin to the new one. */
static v3 shift_of(const struct move *move)
{
    return v3_sub(move->source->layout.origin, move->layout.origin);
}

static v3 place_of(const struct move *move, int particle)
{
    v3 place = v3_add(host_vector(move->source, ARRAY_position, particle),
                      host_vector(move->source, ARRAY_compensation, particle));
    return v3_add(place, shift_of(move));
}

static void copy_particle(struct move *move, int from, int to)
{
    tl_remap_item(&move->remap, DOMAIN_PARTICLES, from, to);
    if (v3_length(shift_of(move)) > 0)
        tl_host_copy_place(move->solver->backend, place_of(move, from),
                           (scalar4 *)move->host_copies[ARRAY_position].items + to,
                           (scalar4 *)move->host_copies[ARRAY_compensation].items + to);
    if (move->new_particle[from] < 0)
        move->new_particle[from] = to;
}

/* `appended` holds the motion of the vertices that the old layout lacks, up to this one. */
static struct motion motion_of(const struct move *move, const struct object_range *before,
                               const struct motion *appended, uint32_t vertex)
{
    if ((int)vertex >= before->topology->user_vertex_count)
        return appended[vertex - before->topology->user_vertex_count];
    int particle = particle_of(before, vertex);
    if (particle < 0)
        return (struct motion){{0, 0, 0}, {0, 0, 0}};
    return (struct motion){place_of(move, particle),
                           host_vector(move->source, ARRAY_velocity, particle)};
}

/* Velocity is linear over an element, so interpolating it keeps the momentum. */
static struct motion *appended_motion(struct move *move, const struct model_object *object,
                                      const struct object_range *before)
{
    int first = before->topology->user_vertex_count;
    struct motion *appended = TAKE(&move->pool, struct motion, object->mesh.vertex_count - first);
    for (int vertex = first; appended && vertex < object->mesh.vertex_count; vertex++) {
        struct vertex_parents parents = object->vertex_parents[vertex - object->original_count];
        struct motion one = motion_of(move, before, appended, parents.ends[0]);
        struct motion other = motion_of(move, before, appended, parents.ends[1]);
        appended[vertex - first] = (struct motion){
            v3_add(one.place, v3_scale(v3_sub(other.place, one.place), parents.weight)),
            v3_add(one.velocity, v3_scale(v3_sub(other.velocity, one.velocity), parents.weight))};
    }
    return appended;
}

static void place_vertex(struct move *move, int index, int v)
{
    const struct object_range *range = &move->layout.ranges[index];
    v3 place = tl_placed_vertex(move->model->objects[index],
                                range->topology->surface.user_vertex[v], move->model->time);
    start_particle(move, range->first[DOMAIN_PARTICLES] + v,
                   (struct motion){v3_sub(place, move->layout.origin), {0, 0, 0}});
}

/* Where a source holds the object's state, or NULL. A collider that has stopped moving stands where
 * its base is. */
static const struct object_range *range_in(const struct move *move, const struct solver *source,
                                           int index)
{
    const struct object_range *now = &move->layout.ranges[index];
    const struct object_range *before = tl_layout_find(&source->layout, now->topology->id);
    bool same_origin = v3_distance(move->layout.origin, source->layout.origin) == 0;
    return before && (now->is_body || (same_origin && (now->moves || !before->moves))) ? before
                                                                                       : NULL;
}

static void place_new_object(struct move *move, int index)
{
    for (int k = 0; k < move->source_count; k++)
        if (range_in(move, move->sources[k], index))
            return;
    for (int v = 0; v < move->layout.ranges[index].topology->surface.vertex_count; v++)
        place_vertex(move, index, v);
}

static tulle_status move_object(struct move *move, int index, tulle_error *error)
{
    const struct object_range *now = &move->layout.ranges[index];
    const struct object_range *before = range_in(move, move->source, index);
    if (!before)
        return TULLE_OK;
    const struct motion *appended = appended_motion(move, move->model->objects[index], before);
    if (!appended)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < now->topology->surface.vertex_count; v++) {
        int vertex = now->topology->surface.user_vertex[v],
            particle = now->first[DOMAIN_PARTICLES] + v;
        if (vertex >= before->topology->user_vertex_count)
            start_particle(move, particle, motion_of(move, before, appended, vertex));
        else if (particle_of(before, vertex) >= 0)
            copy_particle(move, particle_of(before, vertex), particle);
        else
            place_vertex(move, index, v);
    }
    return TULLE_OK;
}

static tulle_status move_from(struct move *move, struct solver *source, tulle_error *error)
{
    TRY(tl_host_copies_fetch(source, error));
    move->source = source;
    move->new_particle = TAKE(&move->pool, int, source->extents[DOMAIN_PARTICLES]);
    if (!move->new_particle)
        return OUT_OF_MEMORY(error);
    memset(move->new_particle, -1, source->extents[DOMAIN_PARTICLES] * sizeof(int));
    move->remap = (struct remap){.from = source->host_copies,
                                 .from_extents = source->extents,
                                 .from_layout = &source->layout,
                                 .new_particle = move->new_particle,
                                 .layout = &move->layout,
                                 .to = move->host_copies,
                                 .cached_contacts = move->remap.cached_contacts,
                                 .pool = &move->pool};
    for (int i = 0; i < move->layout.count; i++)
        TRY(move_object(move, i, error));
    FOR_MODULES_WITH (m, remap)
        TRY(tl_modules[m]->remap(&move->remap, error));
    return TULLE_OK;
}

static tulle_status gather_state(struct move *move, const struct layout *lender, tulle_error *error)
{
    TRY(tl_layout_build(move->model, lender, tl_topology_sizes(move->solver), &move->layout,
                        error));
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        enum array_domain domain = tl_arrays[array].domain;
        if (tl_arrays[array].lifetime != LIFETIME_STATE)
            continue;
        size_t before = 0, now = (size_t)move->layout.extents[domain];
        for (int k = 0; k < move->source_count; k++)
            before += (size_t)move->sources[k]->extents[domain];
        move->host_copies[array].items =
            calloc((before > now ? before : now) + 1, tl_arrays[array].item_size);
        if (!move->host_copies[array].items)
            return OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < move->layout.count; i++)
        place_new_object(move, i);
    for (int k = 0; k < move->source_count; k++)
        TRY(move_from(move, move->sources[k], error));
    return TULLE_OK;
}

void tl_adopt_layout(struct solver *solver, struct layout *layout, struct host_copy *host_copies,
                     int cached_contacts)
{
    struct layout old = solver->layout;
    solver->layout = *layout;
    *layout = old;
    memcpy(solver->extents, solver->layout.extents, sizeof solver->extents);
    solver->extents[DOMAIN_CACHED_CONTACTS] = cached_contacts;
    solver->changes |= CHANGED_LAYOUT;
    solver->couplings_changed = true;
    solver->has_previous_state = false;
    tl_host_copies_adopt(solver, host_copies);
}

void tl_solver_forget(struct solver *solver)
{
    struct layout layout = {0};
    tl_adopt_layout(solver, &layout, (struct host_copy[ARRAY_COUNT]){{0}}, 0);
    tl_layout_free(&layout);
    solver->controller = (struct controller){0};
}

static tulle_status move_state(struct move *move, const struct layout *lender, tulle_error *error)
{
    tulle_status status = gather_state(move, lender, error);
    if (status == TULLE_OK) {
        tl_adopt_layout(move->solver, &move->layout, move->host_copies,
                        move->remap.cached_contacts);
        move->solver->controller.known_clear = false;
    }
    tl_layout_free(&move->layout);
    tl_host_copies_drop(move->host_copies);
    tl_pool_free(&move->pool);
    return status;
}

tulle_status tl_relayout(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct move move = {.solver = solver, .model = model, .sources = &solver, .source_count = 1};
    return move_state(&move, &solver->layout, error);
}

tulle_status tl_inherit(struct solver *solver, const struct model *model,
                        const struct layout *lender, struct solver *const *sources, int count,
                        tulle_error *error)
{
    struct move move = {
        .solver = solver, .model = model, .sources = sources, .source_count = count};
    return move_state(&move, lender, error);
}
