/* Packs each object's force parameters and field sources, and lays out the sources' BVHs. */
#include "solver/forces/forces.h"

static bool is_zero(const struct model_object *object, enum attribute_id id)
{
    return v3_length(v3_at(object->attributes[id].numbers, 0)) == 0;
}

static bool has_surface_field(const struct model_object *object)
{
    return object_number(object, ATTRIBUTE_FIELD_KIND) != FIELD_NONE &&
           may_differ(object, ATTRIBUTE_FIELD_MAGNITUDE, 0);
}

static bool has_point_field(const struct model_object *object)
{
    return object->shape == TULLE_SHAPE_MESH &&
           object_number(object, ATTRIBUTE_POINT_FIELD_KIND) != POINTS_NONE &&
           (may_differ(object, ATTRIBUTE_POINT_FIELD_MAGNITUDE, 0) ||
            may_differ(object, ATTRIBUTE_SELF_ATTRACT, 0));
}

static bool disturbs_wind(const struct model_object *object)
{
    return may_differ(object, ATTRIBUTE_SHADOW_DISTANCE, 0) ||
           may_differ(object, ATTRIBUTE_AIR_PUSH_DISTANCE, 0);
}

static bool has_one_rings(const struct model_object *object)
{
    return may_differ(object, ATTRIBUTE_RELATIVE_DAMPING, 0) ||
           may_differ(object, ATTRIBUTE_PRESSURE, 0) || may_differ(object, ATTRIBUTE_SEALED, 0);
}

static bool has_rope_drag(const struct model_object *object)
{
    return may_differ(object, ATTRIBUTE_LINE_DENSITY, 0) &&
           may_differ(object, ATTRIBUTE_AIR_DRAG, 0);
}

void tl_note_force_uses(const struct model_object *object, struct force_uses *uses)
{
    uses->local_gravity |= !is_zero(object, ATTRIBUTE_LOCAL_GRAVITY);
    uses->local_wind |= !is_zero(object, ATTRIBUTE_LOCAL_WIND);
    uses->one_rings |= has_one_rings(object) || has_rope_drag(object);
    uses->fields |= has_surface_field(object) || has_point_field(object);
    uses->wind_obstacles |= disturbs_wind(object);
    uses->stickiness |= may_differ(object, ATTRIBUTE_STICKINESS, 0);
    uses->restitution |= may_differ(object, ATTRIBUTE_BOUNCE, 0) || uses->stickiness;
}

/* m: the longest that a unit of the point field's distance is at any vertex. */
static double point_distance_unit(const struct model_object *object)
{
    if (object_number(object, ATTRIBUTE_POINT_FIELD_KIND) != POINTS_THICKNESS)
        return 1;
    struct attribute_value thickness = object->attributes[thickness_attribute(object)];
    double most = 0;
    for (int v = 0; v < (thickness.stride ? object->mesh.vertex_count : 1); v++)
        most = fmax(most, attribute_number(thickness, v, 0));
    return most;
}

/* The enclosed volume at rest: negative where the faces point inward, and 0 for a flat cloth. */
static double start_volume(const struct surface *surface)
{
    double volume = 0, area = 0;
    for (int t = 0; t < surface->triangle_count; t++) {
        v3 corner[3];
        for (int k = 0; k < 3; k++)
            corner[k] = v3_sub(surface->rest[surface->triangles[t][k]], surface->rest[0]);
        volume += v3_dot(corner[0], v3_cross(corner[1], corner[2])) / 6;
        area += surface->area[t];
    }
    return fabs(volume) > 1e-6 * area * sqrt(area) ? volume : 0;
}

/* A sealed cloth with an open border, as after a tear, has no pressure. */
static void fill_gas(const struct model_object *object, const struct surface *surface,
                     struct force_parameters *parameters)
{
    bool is_closed = 2 * surface->edge_count == 3 * surface->triangle_count;
    bool is_sealed = object_number(object, ATTRIBUTE_SEALED) != 0;
    double volume = is_closed ? start_volume(surface) : 0;
    double given = object_number(object, ATTRIBUTE_SEALED_VOLUME);
    parameters->has_one_rings = 1;
    parameters->orientation = volume < 0 ? -1 : 1;
    if (is_sealed && is_closed)
        parameters->sealed_volume = given > 0 ? given : fabs(volume);
    if (!is_sealed || parameters->sealed_volume > 0)
        parameters->pressure = object_number(object, ATTRIBUTE_PRESSURE);
}

static struct force_parameters force_parameters_of(const struct model_object *object,
                                                   const struct surface *surface)
{
    struct force_parameters parameters = {
        .shadow_distance = object_number(object, ATTRIBUTE_SHADOW_DISTANCE),
        .shadow_diffusion = object_number(object, ATTRIBUTE_SHADOW_DIFFUSION),
        .push_distance = object_number(object, ATTRIBUTE_AIR_PUSH_DISTANCE),
        .push_vorticity = object_number(object, ATTRIBUTE_AIR_PUSH_VORTICITY),
        .point_magnitude = object_number(object, ATTRIBUTE_POINT_FIELD_MAGNITUDE),
        .self_attract = object_number(object, ATTRIBUTE_SELF_ATTRACT),
        .has_rope_drag = has_rope_drag(object),
        .bounce = object_number(object, ATTRIBUTE_BOUNCE),
        .stickiness = object_number(object, ATTRIBUTE_STICKINESS),
        .magnitude = object_number(object, ATTRIBUTE_FIELD_MAGNITUDE),
    };
    v3_put(parameters.local_gravity, 0,
           v3_at(object->attributes[ATTRIBUTE_LOCAL_GRAVITY].numbers, 0));
    v3_put(parameters.wind, 0, v3_at(object->attributes[ATTRIBUTE_LOCAL_WIND].numbers, 0));
    if (has_one_rings(object))
        fill_gas(object, surface, &parameters);
    return parameters;
}

static tulle_status add_ramps(const struct model_object *object,
                              struct force_parameters *parameters, tulle_error *error)
{
    static const struct ramp_ids surface = {ATTRIBUTE_FIELD_KIND, ATTRIBUTE_FIELD_DISTANCE,
                                            ATTRIBUTE_FIELD_RAMP, ATTRIBUTE_FIELD_STOPS,
                                            ATTRIBUTE_FIELD_EASING};
    static const struct ramp_ids points = {
        ATTRIBUTE_POINT_FIELD_KIND, ATTRIBUTE_POINT_FIELD_DISTANCE, ATTRIBUTE_POINT_FIELD_RAMP,
        ATTRIBUTE_POINT_FIELD_STOPS, ATTRIBUTE_POINT_FIELD_EASING};
    if (has_surface_field(object))
        TRY(tl_make_falloff(object, &surface, 1, &parameters->surface, error));
    if (has_point_field(object))
        TRY(tl_make_falloff(object, &points, point_distance_unit(object), &parameters->points,
                            error));
    return TULLE_OK;
}

static void add_field_source(struct solver *solver, struct field_source source,
                             struct field_source *list)
{
    int *boxes = &solver->extents[DOMAIN_FIELD_SOURCE_BOXES];
    source.leaves = source.is_points ? whole_blocks(source.count) / BLOCK : source.count;
    for (int level = 0; level < BVH_LEVELS; level++) {
        source.first_box[level] = *boxes;
        *boxes += bvh_nodes_at_level(source.leaves, level);
    }
    list[forces_of(solver)->field_sources++] = source;
}

static void add_field_sources(struct solver *solver, const struct model_object *object, int index,
                              struct field_source *list)
{
    const struct object_range *range = &solver->layout.ranges[index];
    bool is_mesh = object->shape == TULLE_SHAPE_MESH;
    if (is_mesh && range->count[DOMAIN_CLUSTERS] == 0)
        return;
    if (has_surface_field(object) || disturbs_wind(object))
        add_field_source(
            solver,
            (struct field_source){.object = index,
                                  .first = range->first[DOMAIN_CLUSTERS],
                                  .count = is_mesh ? range->count[DOMAIN_CLUSTERS] : 0},
            list);
    if (has_point_field(object))
        add_field_source(solver,
                         (struct field_source){.object = index,
                                               .is_points = 1,
                                               .first = range->first[DOMAIN_PARTICLES],
                                               .count = range->topology->surface.vertex_count},
                         list);
}

tulle_status tl_pack_force_parameters(struct solver *solver, const struct model *model,
                                      struct pool *pool, tulle_error *error)
{
    size_t count = model->object_count;
    struct force_parameters *parameters = TAKE(pool, struct force_parameters, count);
    struct field_source *sources = TAKE(pool, struct field_source, 2 * count);
    int(*ranges)[2] = tl_pool_take(pool, count, sizeof *ranges);
    if (!parameters || !sources || !ranges)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < model->object_count; i++) {
        const struct object_range *range = &solver->layout.ranges[i];
        parameters[i] = force_parameters_of(model->objects[i], &range->topology->surface);
        TRY(add_ramps(model->objects[i], &parameters[i], error));
        ranges[i][0] = range->first[DOMAIN_PARTICLES];
        ranges[i][1] = range->topology->surface.vertex_count;
        add_field_sources(solver, model->objects[i], i, sources);
    }
    TRY(tl_array_write(solver->backend, ARRAY_force_parameters, 0, count, parameters, error));
    TRY(tl_array_write(solver->backend, ARRAY_force_range, 0, count, ranges, error));
    return tl_array_write(solver->backend, ARRAY_field_source, 0, count, sources, error);
}
