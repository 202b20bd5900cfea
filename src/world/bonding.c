/* Making springs, locks and soft pins from where things are now. */
#include "base/check.h"
#include "mesh/nearest.h"
#include "solver/rig.h"
#include "world/shared.h"
#include "world/world.h"

#define MOST_DAMPING 1e12

/* A constraint in the making. */
struct bonding {
    tulle_world *world;
    struct pool pool;
    struct object *body, *other;
    struct constraint made;
    struct model_bond *bonds;
    size_t count;
    const double *places[2]; /* of the body's vertices and the other's, now */
};

void tulle_init_spring_def(tulle_spring_def *def, size_t size)
{
    tulle_spring_def defaults = {.length = -1, .stiffness = 100};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

/* Gives each of the part's vertices a bond. */
static tulle_status take_part(struct bonding *bonding, const tulle_part *part, tulle_error *error)
{
    REQUIRE(part, error);
    TRY(tl_find_body(bonding->world, part->object, &bonding->body, error));
    const char *label = bonding->body->label;
    size_t total = vertex_count_of(bonding->body);
    if (!part->vertices && part->vertex_count > 0)
        return REFUSE(error, "%s: vertex_count is %zu, but `vertices` is NULL", label,
                      part->vertex_count);
    bonding->count = part->vertices ? part->vertex_count : total;
    TRY(tl_check_count(label, "vertex_count", bonding->count, 0, MOST_ELEMENTS, error));
    TRY(tl_check_indices(label, "vertices", part->vertices, part->vertex_count, total, error));
    bonding->bonds = TAKE(&bonding->pool, struct model_bond, bonding->count);
    if (!bonding->bonds)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < bonding->count; i++)
        bonding->bonds[i].vertex = part->vertices ? part->vertices[i] : (uint32_t)i;
    return TULLE_OK;
}

static tulle_status read_places(struct bonding *bonding, tulle_error *error)
{
    const struct object *objects[2] = {bonding->body, bonding->other};
    for (int side = 0; side < 2; side++) {
        size_t count = vertex_count_of(objects[side]);
        double *places = TAKE(&bonding->pool, double, 3 * count);
        if (!places)
            return OUT_OF_MEMORY(error);
        if (count > 0)
            TRY(tl_world_read(bonding->world, objects[side], QUANTITY_POSITION, 0, count, places,
                              error));
        bonding->places[side] = places;
    }
    return TULLE_OK;
}

static v3 held_place(const struct bonding *bonding, const struct model_bond *bond)
{
    return v3_at(bonding->places[0], bond->vertex);
}

/* From the bond's target to its vertex. */
static v3 offset_of(const struct bonding *bonding, const struct model_bond *bond)
{
    v3 offset = held_place(bonding, bond);
    for (int k = 0; k < 3; k++)
        offset =
            v3_sub(offset, v3_scale(v3_at(bonding->places[1], bond->corners[k]), bond->weights[k]));
    return offset;
}

typedef struct mesh_point projection(const struct raw_mesh *mesh, int triangle, v3 point);

/* Aims each bond at its triangle, or at the nearest where `triangles` is NULL. */
static tulle_status aim_at_triangles(struct bonding *bonding, const uint32_t *triangles,
                                     projection *project, tulle_error *error)
{
    struct raw_mesh mesh = bonding->other->model.mesh;
    mesh.positions = bonding->places[1];
    struct nearest_tree tree;
    if (mesh.triangle_count == 0)
        return REFUSE(error, "%s: it has no triangles", bonding->other->label);
    if (!triangles && !tl_nearest_prepare(&bonding->pool, &mesh, &tree))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < bonding->count; i++) {
        struct model_bond *bond = &bonding->bonds[i];
        v3 place = held_place(bonding, bond);
        size_t triangle =
            triangles ? triangles[i] : (size_t)tl_nearest_point(&tree, place).triangle;
        TRY(tl_check_count(bonding->other->label, "the triangle", triangle, 0,
                           (size_t)mesh.triangle_count - 1, error));
        struct mesh_point point = project(&mesh, (int)triangle, place);
        for (int k = 0; k < 3; k++) {
            bond->corners[k] = mesh.triangles[3 * triangle + k];
            bond->weights[k] = point.weights[k];
        }
    }
    return TULLE_OK;
}

static tulle_status aim_at_vertices(struct bonding *bonding, const uint32_t *vertices,
                                    tulle_error *error)
{
    TRY(tl_check_indices(bonding->other->label, "other_vertices", vertices, bonding->count,
                         vertex_count_of(bonding->other), error));
    for (size_t i = 0; i < bonding->count; i++) {
        struct model_bond *bond = &bonding->bonds[i];
        bond->corners[0] = bond->corners[1] = bond->corners[2] = vertices[i];
        bond->weights[0] = 1;
    }
    return TULLE_OK;
}

static void aim_at_anchors(struct bonding *bonding)
{
    struct affine carrier =
        tl_transform_at(&bonding->other->model.motion, bonding->world->contents.time);
    bonding->made.model.anchored = true;
    for (size_t i = 0; i < bonding->count; i++)
        bonding->bonds[i].anchor =
            affine_undo(&carrier, held_place(bonding, &bonding->bonds[i]));
}

static tulle_status take_weights(struct bonding *bonding, const double *weights, tulle_error *error)
{
    for (size_t i = 0; weights && i < bonding->count; i++) {
        v3 own = v3_at(weights, i);
        double sum = own.x + own.y + own.z;
        if (!(fabs(sum - 1) < 1e-3 && fmin(own.x, fmin(own.y, own.z)) > -1e-3))
            return REFUSE(error,
                          "%s: spring %zu has the barycentric coordinates (%g, %g, %g); they must "
                          "not be negative, and must sum to 1",
                          bonding->body->label, i, own.x, own.y, own.z);
        v3_put(bonding->bonds[i].weights, 0, v3_scale(own, 1 / sum));
    }
    return TULLE_OK;
}

static tulle_status take_strength(struct bonding *bonding, double stiffness, double damping,
                                  tulle_error *error)
{
    const char *label = bonding->body->label;
    if (!(stiffness >= 0))
        return REFUSE(error, "%s: the stiffness is %g; it must be 0 or more", label, stiffness);
    TRY(tl_check_number(label, "the damping", damping, 0, MOST_DAMPING, error));
    for (size_t i = 0; i < bonding->count; i++) {
        bonding->bonds[i].stiffness = stiffness;
        bonding->bonds[i].damping = damping;
    }
    return TULLE_OK;
}

static tulle_status take_lengths(struct bonding *bonding, const tulle_spring_def *def,
                                 tulle_error *error)
{
    const char *label = bonding->body->label;
    for (size_t i = 0; i < bonding->count; i++) {
        struct model_bond *bond = &bonding->bonds[i];
        for (int k = 0; bonding->body == bonding->other && k < 3; k++)
            if (bond->corners[k] == bond->vertex && bond->weights[k] != 0)
                return REFUSE(error, "%s: spring %zu leads from vertex %u back to itself", label, i,
                              bond->vertex);
        bond->length = def->lengths ? def->lengths[i] : def->length;
        if (bond->length < 0)
            bond->length = v3_length(offset_of(bonding, bond));
        TRY(tl_check_number(label, "a spring's length", bond->length, 0, MOST_METRES, error));
    }
    return TULLE_OK;
}

static tulle_status make_springs(struct bonding *bonding, const tulle_spring_def *given,
                                 tulle_error *error)
{
    tulle_spring_def def = tulle_default_spring_def();
    REQUIRE(given, error);
    TRY(tl_take_def("spring_def", given, &def, sizeof def, error));
    TRY(take_part(bonding, &def.part, error));
    TRY(tl_find_object(bonding->world, def.other, &bonding->other, error));
    if (vertex_count_of(bonding->other) == 0)
        return REFUSE(error, "%s: a spring ends on a mesh", bonding->other->label);
    if ((def.other_vertices && def.triangles) || (def.barycentric && !def.triangles))
        return REFUSE(error,
                      "%s: springs take either other_vertices, or triangles and perhaps their "
                      "barycentric coordinates",
                      bonding->body->label);
    TRY(take_strength(bonding, def.stiffness, def.damping, error));
    TRY(read_places(bonding, error));
    TRY(def.other_vertices
            ? aim_at_vertices(bonding, def.other_vertices, error)
            : aim_at_triangles(bonding, def.triangles, tl_nearest_in_triangle, error));
    TRY(take_weights(bonding, def.barycentric, error));
    return take_lengths(bonding, &def, error);
}

static double height_of(const struct bonding *bonding, const struct model_bond *bond)
{
    const double *places = bonding->places[1];
    v3 first = v3_at(places, bond->corners[0]);
    v3 normal = v3_cross(v3_sub(v3_at(places, bond->corners[1]), first),
                         v3_sub(v3_at(places, bond->corners[2]), first));
    return v3_dot(offset_of(bonding, bond), v3_unit(normal));
}

static tulle_status make_locks(struct bonding *bonding, const tulle_part *part,
                               tulle_object collider, const uint32_t *triangles, tulle_error *error)
{
    TRY(take_part(bonding, part, error));
    TRY(tl_find_object(bonding->world, collider, &bonding->other, error));
    const char *label = bonding->other->label;
    if (is_body(&bonding->other->model))
        return REFUSE(error, "%s: a lock takes a collider; a stiff spring can hold to a body",
                      label);
    if (capsule_count_of(&bonding->other->model) > 0)
        return REFUSE(error, "%s: capsules take no lock; pin the vertices to a bone", label);
    TRY(read_places(bonding, error));
    bonding->made.model.locks = true;
    if (vertex_count_of(bonding->other) == 0) {
        aim_at_anchors(bonding);
        return triangles ? REFUSE(error, "%s: it has no triangles", label) : TULLE_OK;
    }
    TRY(aim_at_triangles(bonding, triangles, tl_nearest_in_plane, error));
    for (size_t i = 0; i < bonding->count; i++)
        bonding->bonds[i].length = height_of(bonding, &bonding->bonds[i]);
    return TULLE_OK;
}

static tulle_status make_soft_pins(struct bonding *bonding, const tulle_part *part,
                                   const tulle_motion *motion, tulle_error *error)
{
    TRY(take_part(bonding, part, error));
    TRY(tl_check_motion(bonding->body->label, "the pin's motion", motion, error));
    bonding->other = bonding->body;
    if (motion)
        bonding->made.model.motion = *motion;
    TRY(read_places(bonding, error));
    aim_at_anchors(bonding);
    return TULLE_OK;
}

/* Adds the constraint where `status` is TULLE_OK. */
static tulle_status finish(struct bonding *bonding, tulle_status status, tulle_constraint *handle,
                           tulle_error *error)
{
    if (handle)
        *handle = (tulle_constraint){0};
    if (status == TULLE_OK) {
        bonding->made.handles[0] = bonding->body->handle;
        bonding->made.handles[1] = bonding->other->handle;
        bonding->made.model.bonds = bonding->bonds;
        bonding->made.model.bond_count = (int)bonding->count;
        status = tl_add_constraint(bonding->world, &bonding->made, handle, error);
    }
    tl_pool_free(&bonding->pool);
    return status;
}

tulle_status tulle_add_springs(tulle_world *world, const tulle_spring_def *def,
                               tulle_constraint *constraint, tulle_error *error)
{
    struct bonding bonding = {.world = world};
    return finish(&bonding, make_springs(&bonding, def, error), constraint, error);
}

tulle_status tulle_lock(tulle_world *world, const tulle_part *part, tulle_object collider,
                        const uint32_t *triangles, tulle_constraint *constraint, tulle_error *error)
{
    struct bonding bonding = {.world = world};
    return finish(&bonding, make_locks(&bonding, part, collider, triangles, error), constraint,
                  error);
}

tulle_status tulle_pin_softly(tulle_world *world, const tulle_part *part,
                              const tulle_motion *motion, double stiffness, double damping,
                              tulle_constraint *constraint, tulle_error *error)
{
    struct bonding bonding = {.world = world};
    tulle_status status = make_soft_pins(&bonding, part, motion, error);
    if (status == TULLE_OK)
        status = take_strength(&bonding, stiffness, damping, error);
    return finish(&bonding, status, constraint, error);
}

static const struct constraint *frost_of(const tulle_world *world, const struct object *body)
{
    const struct constraints *constraints = &world->contents.constraints;
    for (size_t i = 0; i < constraints->count; i++)
        if (constraints->list[i].freezes &&
            constraints->list[i].handles[0].generation == body->handle.generation)
            return &constraints->list[i];
    return NULL;
}

void tl_thaw(tulle_world *world, const struct object *body)
{
    const struct constraint *frost = frost_of(world, body);
    if (frost)
        (void)tulle_remove_constraint(world, (tulle_constraint){frost->id}, NULL);
}

/* Pinned vertices are left to their pins. */
static tulle_status make_frost(struct bonding *bonding, const struct object *body,
                               tulle_error *error)
{
    TRY(make_soft_pins(bonding, &(tulle_part){body->handle, NULL, 0}, NULL, error));
    size_t kept = 0;
    for (size_t vertex = 0; vertex < bonding->count; vertex++)
        if (!pin_motion_of(body, vertex))
            bonding->bonds[kept++] = bonding->bonds[vertex];
    bonding->count = kept;
    bonding->made.model.locks = true;
    return TULLE_OK;
}

tulle_status tl_follow_activity(tulle_world *world, const struct object *object, tulle_error *error)
{
    if (object->settings[ATTRIBUTE_ACTIVE].key_count == 0)
        return TULLE_OK;
    uint64_t stamp = frost_stamp(&object->model);
    const struct constraint *frost = frost_of(world, object);
    bool freezes =
        tl_number_now(world, object, ATTRIBUTE_ACTIVE) == 0 && !is_rigged(&object->model);
    if (freezes && frost && frost->freezes == stamp)
        return TULLE_OK;
    tl_thaw(world, object);
    struct bonding bonding = {.world = world, .made.freezes = stamp};
    return freezes ? finish(&bonding, make_frost(&bonding, object, error), NULL, error) : TULLE_OK;
}

/* False where memory ran out. */
static bool drop_bonds(struct model_constraint *lock, const bool *freed, size_t vertex_count)
{
    struct model_bond *kept = tl_shared_new(lock->bond_count, sizeof *kept);
    if (!kept)
        return false;
    int count = 0;
    for (int i = 0; i < lock->bond_count; i++)
        if (lock->bonds[i].vertex >= vertex_count || !freed[lock->bonds[i].vertex])
            kept[count++] = lock->bonds[i];
    REPLACE_SHARED(lock->bonds, kept);
    lock->bond_count = count;
    return true;
}

static tulle_status unlock(struct bonding *bonding, const tulle_part *part, tulle_error *error)
{
    TRY(take_part(bonding, part, error));
    size_t vertex_count = vertex_count_of(bonding->body);
    bool *freed = TAKE(&bonding->pool, bool, vertex_count), done = true;
    if (!freed)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < bonding->count; i++)
        freed[bonding->bonds[i].vertex] = true;
    struct constraints *constraints = &bonding->world->contents.constraints, edited;
    TRY(tl_constraints_copy(constraints, &edited, error));
    for (struct constraint *each = edited.list; done && each < edited.list + edited.count; each++)
        if (each->model.locks && !each->freezes &&
            each->handles[0].generation == part->object.generation)
            done = drop_bonds(&each->model, freed, vertex_count);
    tl_constraints_free(done ? constraints : &edited);
    if (!done)
        return OUT_OF_MEMORY(error);
    *constraints = edited;
    constraints->stamp = new_stamp(bonding->world);
    return TULLE_OK;
}

tulle_status tulle_unlock(tulle_world *world, const tulle_part *part, tulle_error *error)
{
    struct bonding bonding = {.world = world};
    tulle_status status = unlock(&bonding, part, error);
    tl_pool_free(&bonding.pool);
    return status;
}
