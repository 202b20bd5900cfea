/* The solver's part of a checkpoint; docs/internals/layouts.md gives the format.
 *
 * Each section holds one quantity, with a record for each particle or cached contact. The tables
 * below say where the solver keeps it, so the file does not depend on the arrays' names or packing.
 * A section's name and record are stored data: to change a record, give it a new name.
 * "state." sections are physical state. "cache." sections only keep a resumed run bit-identical,
 * and may be absent. */
#include "base/check.h"
#include "solver/buffer/state.h"
#include "solver/character/rig.h"
#include "solver/module.h"

#include <stdlib.h>
#include <string.h>

/* Whether a record that was read is valid, in a file of this many particles. */
typedef bool record_check(const void *record, int particles);

/* A section, as `count` consecutive words of each item of a STATE array. */
struct column {
    const char *name;
    enum array_id array;
    int first, count;
    enum presence { OPTIONAL, REQUIRED } presence;
    record_check *is_valid; /* or NULL */
};

static bool is_index(int32_t index, int end)
{
    return index >= 0 && index < end;
}

static bool is_finite_vector(const void *record, int particles)
{
    (void)particles;
    const double *numbers = record;
    return isfinite(numbers[0]) && isfinite(numbers[1]) && isfinite(numbers[2]);
}

static bool is_yield_offset(const void *record, int particles)
{
    const double *numbers = record;
    return is_finite_vector(record, particles) && numbers[3] >= 0 && numbers[3] <= 1;
}

static bool is_finite_impact(const void *record, int particles)
{
    (void)particles;
    const double *numbers = record;
    for (int k = 0; k < IMPACT_WORDS; k++)
        if (!isfinite(numbers[k]))
            return false;
    return true;
}

_Static_assert(ADHESION_NONE == 0 && ADHESION_TRIANGLE == 1 && ADHESION_SHAPE == 2,
               "checkpoints store these numbers");

static bool is_bond_target(const void *record, int particles)
{
    const int32_t *target = record;
    if (target[0] != ADHESION_TRIANGLE)
        return target[0] == ADHESION_NONE || target[0] == ADHESION_SHAPE;
    return is_index(target[1], particles) && is_index(target[2], particles) &&
           is_index(target[3], particles);
}

static bool is_contact_pair(const void *record, int particles)
{
    const int32_t *pair = record;
    return is_index(pair[0], particles) && is_index(pair[1], particles) &&
           is_index(pair[2], particles) &&
           is_index(pair[3] < 0 ? -1 - pair[3] : pair[3], particles);
}

/* The first column of a domain gives its number of records. Without it the others are ignored. */
static const struct column columns[] = {
    {"state.position", ARRAY_position, 0, 3, REQUIRED, is_finite_vector},
    {"state.velocity", ARRAY_velocity, 0, 3, REQUIRED, is_finite_vector},
    {"state.bond.target", ARRAY_adhesion_indices, 0, 4, OPTIONAL, is_bond_target},
    {"state.bond.point", ARRAY_adhesion_place, 0, 3, REQUIRED, is_finite_vector},
    {"state.yield", ARRAY_yield_offset, 0, 4, OPTIONAL, is_yield_offset},

    {"cache.position_rounding", ARRAY_compensation, 0, 3, OPTIONAL, is_finite_vector},
    {"cache.bdf2.velocity_lead", ARRAY_velocity_lead, 0, 4, OPTIONAL, is_finite_vector},
    {"cache.bdf2.acceleration", ARRAY_last_acceleration, 0, 3, OPTIONAL, is_finite_vector},
    {"cache.weight_sum", ARRAY_velocity, 3, 1, OPTIONAL, NULL},
    {"cache.dominant_normal", ARRAY_dominant_normal, 0, 3, OPTIONAL, is_finite_vector},
    {"cache.pinch.collider", ARRAY_pinch, PINCH_OBJECT, 1, OPTIONAL, NULL},
    {"cache.pinch.side", ARRAY_pinch, PINCH_SIDE, 1, OPTIONAL, NULL},
    {"cache.pinch.time_left", ARRAY_pinch, PINCH_LIFE, 1, OPTIONAL, NULL},
    {"cache.contact_force", ARRAY_contact_force, 0, 3, OPTIONAL, is_finite_vector},
    {"cache.contact_count", ARRAY_contact_report, 0, 1, OPTIONAL, NULL},
    {"cache.touched_objects", ARRAY_contact_report, 1, 2, OPTIONAL, NULL},

    {"cache.contact_load", ARRAY_contact_load, 0, 1, OPTIONAL, NULL},
    {"cache.shape_contact.ids", ARRAY_shape_touched, 0, SHAPE_SLOTS, OPTIONAL, NULL},
    {"cache.shape_contact.forces", ARRAY_shape_force, 0, 4 * SHAPE_SLOTS, OPTIONAL, NULL},
    {"cache.capsule_contact.names", ARRAY_capsule_touched, 0, CLUSTER_CAPSULE_SLOTS, OPTIONAL,
     NULL},
    {"cache.capsule_contact.forces", ARRAY_capsule_force, 0, 4 * CLUSTER_CAPSULE_SLOTS, OPTIONAL,
     NULL},

    {"cache.adhesion.force", ARRAY_adhesion_force, 0, 3, OPTIONAL, is_finite_vector},

    {"cache.rebound", ARRAY_impact, 0, IMPACT_WORDS, OPTIONAL, is_finite_impact},

    {"cache.membrane.excess", ARRAY_membrane_excess, 0, 3, OPTIONAL, is_finite_vector},

    {"cache.contact.pair", ARRAY_cached_indices, 0, 4, OPTIONAL, is_contact_pair},
    {"cache.contact.slip", ARRAY_cached_anchor, 0, 3, OPTIONAL, is_finite_vector},
    {"cache.contact.gap", ARRAY_cached_anchor, 3, 1, OPTIONAL, NULL},
    {"cache.contact.weight", ARRAY_cached_weight, 0, 1, OPTIONAL, NULL},
    {"cache.contact.force", ARRAY_cached_force, 0, 4, OPTIONAL, is_finite_vector},

    {"cache.impact.time_left", ARRAY_impact_damping, 0, 1, OPTIONAL, NULL},
    {"cache.impact.rows", ARRAY_impact_damping, 1, 1, OPTIONAL, NULL},
    {"cache.impact.dead_time", ARRAY_impact_damping, 2, 1, OPTIONAL, NULL},
    {"cache.impact.force_squared", ARRAY_impact_damping, 3, 1, OPTIONAL, NULL},
};

#define MEMBER(name, member, is_flag)                                                              \
    {                                                                                              \
        "cache.controller." name, offsetof(struct controller, member),                             \
            sizeof((struct controller *)0)->member, is_flag                                        \
    }

/* Each is doubles or an int. A flag is stored as an int. */
static const struct controller_member {
    const char *name;
    size_t offset, size;
    bool is_flag;
} controller_members[] = {
    MEMBER("rate", rate, false),
    MEMBER("rebuild_interval", rebuild_interval, false),
    MEMBER("was_implicit", was_implicit, true),
    MEMBER("implicit_rate", implicit_rate, false),
    MEMBER("contact_time", contact_time, false),
    MEMBER("drift", drift, false),
    MEMBER("spread", spread, false),
    MEMBER("low_strain_frames", low_strain_frames, false),
    MEMBER("known_clear", known_clear, true),
    MEMBER("is_tangled", is_tangled, true),
    MEMBER("filters", filters, false),
    MEMBER("has_pinches", has_pinches, true),
    MEMBER("extra_ccd_iterations", extra_ccd_iterations, false),
    MEMBER("pair_capacity", pair_capacity, false),
    MEMBER("cluster_pair_capacity", cluster_pair_capacity, false),
    MEMBER("intersection_capacity", intersection_capacity, false),
};

/* A record of "state.vertices". Welded vertices share a particle. */
enum { VERTEX_OBJECT, VERTEX_INDEX, VERTEX_PARTICLE, VERTEX_FIELDS };

bool tl_is_stored(enum array_id array)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i].array == array)
            return true;
    return false;
}

static size_t word_size(const struct column *column)
{
    return tl_arrays[column->array].word == WORD_SCALAR ? sizeof(double) : sizeof(int32_t);
}

static size_t record_size(const struct column *column)
{
    return (size_t)column->count * word_size(column);
}

static void *place_in(const struct host_copy *host_copies, const struct column *column, size_t item)
{
    return (char *)host_copies[column->array].items + item * tl_arrays[column->array].item_size +
           (size_t)column->first * word_size(column);
}

static tulle_status store_column(const struct solver *solver, const struct column *column,
                                 struct section_writer *writer, tulle_error *error)
{
    size_t count = (size_t)solver->extents[tl_arrays[column->array].domain];
    size_t size = record_size(column);
    char *records = malloc(count * size + 1);
    if (!records)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        memcpy(records + i * size, place_in(solver->host_copies, column, i), size);
    tl_section_put(writer, records, count * size, "%s", column->name);
    free(records);
    return TULLE_OK;
}

static bool store_vertices(const struct layout *layout, struct pool *pool,
                           struct section_writer *writer)
{
    int32_t *counts = TAKE(pool, int32_t, layout->count);
    size_t total = 0;
    for (int i = 0; counts && i < layout->count; i++) {
        counts[i] = layout->ranges[i].topology->user_vertex_count;
        total += (size_t)counts[i];
    }
    int32_t *records = TAKE(pool, int32_t, total * VERTEX_FIELDS), *next = records;
    if (!counts || !records)
        return false;
    for (int i = 0; i < layout->count; i++) {
        for (int vertex = 0; vertex < counts[i]; vertex++) {
            next[VERTEX_OBJECT] = i;
            next[VERTEX_INDEX] = vertex;
            next[VERTEX_PARTICLE] = particle_of(&layout->ranges[i], vertex);
            next += next[VERTEX_PARTICLE] >= 0 ? VERTEX_FIELDS : 0;
        }
    }
    tl_section_put(writer, counts, layout->count * sizeof *counts, "state.vertex_counts");
    tl_section_put(writer, records, (size_t)(next - records) * sizeof *records, "state.vertices");
    return true;
}

static void store_controller(const struct controller *controller, struct section_writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(controller_members); i++) {
        const struct controller_member *member = &controller_members[i];
        const void *value = (const char *)controller + member->offset;
        if (member->is_flag)
            tl_section_put(writer, &(int32_t){*(const bool *)value}, sizeof(int32_t), "%s",
                           member->name);
        else
            tl_section_put(writer, value, member->size, "%s", member->name);
    }
}

tulle_status tl_solver_store(struct solver *solver, const struct model *model,
                             struct section_writer *writer, tulle_error *error)
{
    TRY(tl_solver_pack(solver, model, error));
    TRY(tl_host_copies_fetch(solver, error));
    struct pool pool = {0};
    bool stored = store_vertices(&solver->layout, &pool, writer);
    tl_pool_free(&pool);
    if (!stored)
        return OUT_OF_MEMORY(error);
    double origin[3];
    v3_put(origin, 0, solver->layout.origin);
    tl_section_put(writer, origin, sizeof origin, "state.origin");
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        TRY(store_column(solver, &columns[i], writer, error));
    store_controller(&solver->controller, writer);
    tl_section_put(writer, &solver->backend->sizes.patch_size, sizeof(int32_t), "cache.patch_size");
    return TULLE_OK;
}

struct loading {
    struct solver *solver;
    const struct model *model;
    const struct sections *sections;
    struct solver_state stored; /* numbered as in the file */
    struct solver_state state;  /* numbered as in the solver's layout */
    struct pool pool;           /* holds the arrays of both */
    tulle_error *error;
};

#define REFUSE_STORED(loading, name, fault)                                                        \
    REFUSE_SECTION((loading)->sections, name, fault, (loading)->error)

/* Gives each STATE array zeroed items: one for each of its domain, and at least `least`. */
static tulle_status allocate_state(struct loading *loading, struct solver_state *state, int least)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        const struct array_info *info = &tl_arrays[array];
        int count = state->extents[info->domain];
        if (info->lifetime == LIFETIME_STATE)
            state->host_copies[array].items =
                tl_pool_take(&loading->pool, count > least ? count : least, info->item_size);
    }
    return loading->pool.failed ? OUT_OF_MEMORY(loading->error) : TULLE_OK;
}

static tulle_status count_records(struct loading *loading)
{
    bool is_counted[DOMAIN_COUNT] = {false};
    int *extents = loading->stored.extents;
    for (const struct column *column = columns; column < columns + COUNT_OF(columns); column++) {
        enum array_domain domain = tl_arrays[column->array].domain;
        if (is_counted[domain])
            continue;
        struct section section = tl_section_find(loading->sections, "%s", column->name);
        size_t count = section.size / record_size(column);
        /* The other domains are the first so many particles. */
        bool is_free = domain == DOMAIN_PARTICLES || domain == DOMAIN_CACHED_CONTACTS ||
                       domain == DOMAIN_CURVED_MEMBRANES || domain == DOMAIN_CAPSULE_HISTORIES;
        if (count > (size_t)(is_free ? INT32_MAX : extents[DOMAIN_PARTICLES]) ||
            section.size % record_size(column) != 0 ||
            (!section.data && column->presence == REQUIRED))
            return REFUSE_STORED(loading, column->name, SECTION_BAD_SIZE);
        extents[domain] = (int)count;
        is_counted[domain] = true;
    }
    return TULLE_OK;
}

static tulle_status load_column(struct loading *loading, const struct column *column)
{
    const struct solver_state *stored = &loading->stored;
    struct section section = tl_section_find(loading->sections, "%s", column->name);
    size_t count = (size_t)stored->extents[tl_arrays[column->array].domain];
    size_t size = record_size(column);
    if (count == 0 || (!section.data && column->presence == OPTIONAL))
        return TULLE_OK;
    if (!section.data || section.size != count * size)
        return REFUSE_STORED(loading, column->name, SECTION_BAD_SIZE);
    for (size_t i = 0; i < count; i++) {
        const void *record = (const char *)section.data + i * size;
        if (column->is_valid && !column->is_valid(record, stored->extents[DOMAIN_PARTICLES]))
            return REFUSE_STORED(loading, column->name, SECTION_BAD_VALUE);
        memcpy(place_in(stored->host_copies, column, i), record, size);
    }
    return TULLE_OK;
}

static tulle_status load_columns(struct loading *loading)
{
    struct solver_state *stored = &loading->stored;
    TRY(count_records(loading));
    TRY(allocate_state(loading, stored, 0));
    scalar4 *velocity = stored->host_copies[ARRAY_velocity].items;
    for (int i = 0; i < stored->extents[DOMAIN_PARTICLES]; i++)
        velocity[i].w = 1; /* the weight sum without contacts */
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        TRY(load_column(loading, &columns[i]));
    return TULLE_OK;
}

/* What is absent stays 0, as before a run's first frame. */
static tulle_status load_controller(struct loading *loading)
{
    struct controller *controller = &loading->state.controller;
    for (size_t i = 0; i < COUNT_OF(controller_members); i++) {
        const struct controller_member *member = &controller_members[i];
        void *value = (char *)controller + member->offset;
        int32_t flag = 0;
        TRY(tl_section_copy_optional(loading->sections, member->name,
                                     member->is_flag ? &flag : value,
                                     member->is_flag ? sizeof flag : member->size, loading->error));
        if (member->is_flag)
            *(bool *)value = flag != 0;
    }
    if (!tl_controller_is_sound(controller))
        return REFUSE_STORED(loading, "cache.controller", SECTION_BAD_VALUE);
    /* The contact cache shares its room with the pair list, and is dropped without that room. */
    int *contacts = &loading->stored.extents[DOMAIN_CACHED_CONTACTS];
    if (*contacts > PAIR_KINDS * controller->pair_capacity)
        *contacts = 0;
    return TULLE_OK;
}

/* Marks the primitives whose proxy mesh is no longer the stored one. They are placed anew, which
 * loses nothing, since they are kinematic. */
static tulle_status find_new_proxies(struct loading *loading, bool *is_new)
{
    static const char name[] = "state.vertex_counts";
    const struct model *model = loading->model;
    struct section section = tl_section_find(loading->sections, name);
    const int32_t *counts = section.data;
    if (counts && section.size != model->object_count * sizeof *counts)
        return REFUSE_STORED(loading, name, "is of other objects than the scene has at that frame");
    for (int i = 0; counts && i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        is_new[i] = counts[i] != object->mesh.vertex_count;
        if (is_new[i] && object->shape == TULLE_SHAPE_MESH)
            return REFUSE(loading->error, "%s: it holds %d vertices of \"%s\", which now has %d",
                          loading->sections->path, counts[i], object->name,
                          object->mesh.vertex_count);
    }
    return TULLE_OK;
}

/* Sets, for each of the layout's particles, the stored particle of its first stored vertex. Going
 * through the vertices keeps this right if they are now welded otherwise. */
static tulle_status match_particles(struct loading *loading, int *stored_of)
{
    static const char name[] = "state.vertices";
    const struct layout *layout = &loading->solver->layout;
    struct section section = tl_section_find(loading->sections, name);
    if (!section.data || section.size % sizeof(int32_t[VERTEX_FIELDS]) != 0)
        return REFUSE_STORED(loading, name, SECTION_BAD_SIZE);
    bool *is_new = TAKE(&loading->pool, bool, layout->count);
    if (!is_new)
        return OUT_OF_MEMORY(loading->error);
    TRY(find_new_proxies(loading, is_new));
    const int32_t *record = section.data, *end = record + section.size / sizeof *record;
    for (; record < end; record += VERTEX_FIELDS) {
        if (!is_index(record[VERTEX_OBJECT], layout->count) ||
            !is_index(record[VERTEX_PARTICLE], loading->stored.extents[DOMAIN_PARTICLES]))
            return REFUSE_STORED(loading, name, SECTION_BAD_VALUE);
        if (is_new[record[VERTEX_OBJECT]])
            continue;
        const struct object_range *range = &layout->ranges[record[VERTEX_OBJECT]];
        if (!is_index(record[VERTEX_INDEX], range->topology->user_vertex_count))
            return REFUSE_STORED(loading, name, "names vertices that the scene lacks");
        int particle = particle_of(range, record[VERTEX_INDEX]);
        if (particle >= 0 && stored_of[particle] < 0)
            stored_of[particle] = record[VERTEX_PARTICLE];
    }
    return TULLE_OK;
}

/* A particle that the file lacks starts at rest, where the model places its vertex. */
static void place_particle(struct loading *loading, int object, int vertex, int particle)
{
    struct host_copy *to = loading->state.host_copies;
    v3 place = tl_placed_vertex(loading->model->objects[object], vertex, loading->model->time);
    tl_host_copy_place(loading->solver->backend, v3_sub(place, loading->state.origin),
                       (scalar4 *)to[ARRAY_position].items + particle,
                       (scalar4 *)to[ARRAY_compensation].items + particle);
    ((scalar4 *)to[ARRAY_velocity].items)[particle].w = 1;
}

static tulle_status remap_object(struct loading *loading, const struct remap *remap, int object,
                                 const int *stored_of, int *new_particle)
{
    const struct object_range *range = &remap->layout->ranges[object];
    const struct surface *surface = &range->topology->surface;
    bool has_state = surface->vertex_count == 0;
    for (int v = 0; v < surface->vertex_count; v++) {
        int particle = range->first[DOMAIN_PARTICLES] + v, stored = stored_of[particle];
        if (stored < 0) {
            place_particle(loading, object, surface->user_vertex[v], particle);
            continue;
        }
        tl_remap_item(remap, DOMAIN_PARTICLES, stored, particle);
        if (new_particle[stored] < 0)
            new_particle[stored] = particle;
        has_state = true;
    }
    if (range->is_body && !has_state)
        return REFUSE(loading->error, "%s: it lacks the vertices of \"%s\"",
                      loading->sections->path, loading->model->objects[object]->name);
    return TULLE_OK;
}

/* Renumbers the stored state as a change of layout does. */
static tulle_status remap_state(struct loading *loading)
{
    const struct layout *layout = &loading->solver->layout;
    struct solver_state *state = &loading->state;
    int particles = layout->extents[DOMAIN_PARTICLES];
    int stored_particles = loading->stored.extents[DOMAIN_PARTICLES];
    memcpy(state->extents, layout->extents, sizeof state->extents);
    state->extents[DOMAIN_CACHED_CONTACTS] = loading->stored.extents[DOMAIN_CACHED_CONTACTS];
    int *stored_of = TAKE(&loading->pool, int, particles);
    int *new_particle = TAKE(&loading->pool, int, stored_particles);
    if (!stored_of || !new_particle)
        return OUT_OF_MEMORY(loading->error);
    memset(stored_of, -1, particles * sizeof *stored_of);
    memset(new_particle, -1, stored_particles * sizeof *new_particle);
    /* Room for every particle, since a damaged file may give a body's record to a collider. */
    TRY(allocate_state(loading, state, particles));
    TRY(match_particles(loading, stored_of));
    struct remap remap = {.from = loading->stored.host_copies,
                          .from_extents = loading->stored.extents,
                          .new_particle = new_particle,
                          .layout = layout,
                          .to = state->host_copies,
                          .pool = &loading->pool};
    for (int i = 0; i < layout->count; i++)
        TRY(remap_object(loading, &remap, i, stored_of, new_particle));
    FOR_MODULES_WITH (m, remap)
        TRY(tl_modules[m]->remap(&remap, loading->error));
    state->extents[DOMAIN_CACHED_CONTACTS] = remap.cached_contacts;
    return TULLE_OK;
}

/* The patch size decides the order of the elements, so the stored one overrides later tuning. */
static tulle_status use_patch_size(struct solver *solver, const struct model *model, int size,
                                   tulle_error *error)
{
    int *own = &solver->backend->sizes.patch_size, before = *own;
    if (size == before)
        return TULLE_OK;
    *own = size;
    tulle_status status = tl_relayout(solver, model, error);
    *own = status == TULLE_OK ? size : before;
    return status;
}

static tulle_status load(struct loading *loading)
{
    double origin[3];
    TRY(tl_section_copy(loading->sections, "state.origin", origin, sizeof origin, loading->error));
    if (!is_finite_vector(origin, 0))
        return REFUSE_STORED(loading, "state.origin", SECTION_BAD_VALUE);
    loading->state.origin = v3_at(origin, 0);
    TRY(load_columns(loading));
    TRY(load_controller(loading));
    int32_t patch_size = loading->solver->backend->sizes.patch_size;
    TRY(tl_section_copy_optional(loading->sections, "cache.patch_size", &patch_size,
                                 sizeof patch_size, loading->error));
    if (!tl_is_patch_size(patch_size))
        return REFUSE_STORED(loading, "cache.patch_size", SECTION_BAD_VALUE);
    TRY(use_patch_size(loading->solver, loading->model, patch_size, loading->error));
    TRY(remap_state(loading));
    return tl_solver_restore(loading->solver, loading->model, &loading->state, loading->error);
}

tulle_status tl_solver_load(struct solver *solver, const struct model *model,
                            const struct sections *sections, tulle_error *error)
{
    TRY(tl_solver_pack(solver, model, error));
    struct loading loading = {
        .solver = solver, .model = model, .sections = sections, .error = error};
    int patch_size = solver->backend->sizes.patch_size;
    tulle_status status = load(&loading);
    if (status != TULLE_OK) /* the first failure is the one to report */
        (void)use_patch_size(solver, model, patch_size, NULL);
    tl_pool_free(&loading.pool);
    return status;
}
