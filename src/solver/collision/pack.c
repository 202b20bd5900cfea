/* Packs what collision needs of an object: its clusters, its triangles' offsets and depths, and its
 * filters and settings. */
#include "solver/collision/collision.h"
#include "solver/sensors/sensors.h"

/* The radius, in edge lengths of the coarsest body, above which a round shape needs no proxy mesh.
 */
#define LARGE_RADIUS_EDGES 4

static int clamped(int index, int count)
{
    return index < count ? index : count - 1;
}

static uint64_t edge_key(int one, int other)
{
    return one < other ? (uint64_t)one << 32 | (uint32_t)other
                       : (uint64_t)other << 32 | (uint32_t)one;
}

/* Finds an edge's two opposite vertices. The cluster that owns the edge holds one of its triangles.
 */
static void find_opposites(const struct surface *surface, const struct cluster *cluster,
                           const uint64_t *sides, const int *edge, int *opposites)
{
    uint64_t key = edge_key(edge[0], edge[1]);
    int side = 0;
    while (side + 1 < 3 * cluster->triangle_count && sides[side] != key)
        side++;
    int t = cluster->first_triangle + side / 3, k = side % 3;
    opposites[0] = surface->triangles[t][k];
    opposites[1] =
        surface->opposite_vertices[t][k] >= 0 ? surface->opposite_vertices[t][k] : edge[0];
}

/* Padding lanes repeat particles of the cluster, so that they do not enlarge its box. */
static void fill_cluster(const struct surface *surface, const struct cluster *cluster, int first,
                         int *indices)
{
    uint64_t sides[3 * CLUSTER_TRIANGLES] = {0};
    for (int side = 0; side < 3 * cluster->triangle_count; side++) {
        const int *corners = surface->triangles[cluster->first_triangle + side / 3];
        sides[side] = edge_key(corners[(side + 1) % 3], corners[(side + 2) % 3]);
    }
    for (int lane = 0; lane < BLOCK; lane++) {
        const int *corners =
            surface->triangles[cluster->first_triangle + clamped(lane, cluster->triangle_count)];
        int fields[CLUSTER_FIELDS];
        for (int k = 0; k < CLUSTER_FIELDS; k++)
            fields[k] = corners[k >= CLUSTER_CORNER && k < CLUSTER_END ? k - CLUSTER_CORNER : 0];
        if (lane < cluster->vertex_count)
            fields[CLUSTER_VERTEX] = cluster->first_vertex + lane;
        for (int k = 0; k < 4 && k / 2 * BLOCK + lane < cluster->edge_count; k += 2) {
            const int *edge = surface->edges[cluster->first_edge + k / 2 * BLOCK + lane];
            fields[CLUSTER_END + k] = edge[0];
            fields[CLUSTER_END + k + 1] = edge[1];
            find_opposites(surface, cluster, sides, edge, fields + CLUSTER_OPPOSITE + k);
        }
        for (int k = 0; k < CLUSTER_FIELDS; k++)
            indices[k * BLOCK + lane] = first + fields[k];
    }
}

tulle_status tl_pack_clusters(const struct packing *packing, tulle_error *error)
{
    const struct surface *surface = &packing->range->topology->surface;
    index4 *clusters = tl_packing_take(packing, ARRAY_cluster);
    int *indices = tl_packing_take(packing, ARRAY_cluster_indices);
    if (!clusters || !indices)
        return OUT_OF_MEMORY(error);
    for (int c = 0; c < surface->cluster_count; c++) {
        const struct cluster *cluster = &surface->clusters[c];
        clusters[c] = INDEX4(cluster->vertex_count, cluster->triangle_count, cluster->edge_count,
                             packing->index);
        fill_cluster(surface, cluster, packing->range->first[DOMAIN_PARTICLES],
                     indices + (size_t)c * CLUSTER_FIELDS * BLOCK);
    }
    TRY(tl_packing_send(packing, ARRAY_cluster, clusters, error));
    return tl_packing_send(packing, ARRAY_cluster_indices, indices, error);
}

static double value_of(const struct model_object *object, enum attribute_id id, int component)
{
    return attribute_number(object->attributes[id], 0, component);
}

bool tl_is_large_round(const struct model_object *object, double edge)
{
    bool round = object->shape == TULLE_SHAPE_SPHERE || object->shape == TULLE_SHAPE_CAPSULE;
    return round && object->radius > LARGE_RADIUS_EDGES * edge;
}

/* A triangle's "offset". Where a round collider relies on its proxy mesh, which lies inside it, the
 * offset also makes up the rest of the radius. */
double tl_face_offset(const struct packing *packing, int triangle)
{
    const struct model_object *object = packing->object;
    bool round = object->shape == TULLE_SHAPE_SPHERE || object->shape == TULLE_SHAPE_CAPSULE;
    double lack = round && !tl_is_large_round(object, packing->solver->layout.coarse_edge)
                      ? (1 - PROXY_MESH_SHARE) * object->radius
                      : 0;
    return lack + attribute_number(object->attributes[ATTRIBUTE_OFFSET],
                                   packing->range->topology->surface.user_triangle[triangle], 0);
}

tulle_status tl_pack_faces(const struct packing *packing, tulle_error *error)
{
    const struct model_object *object = packing->object;
    const struct surface *surface = &packing->range->topology->surface;
    double *offsets = tl_packing_take(packing, ARRAY_face_offset),
           *depths = tl_packing_take(packing, ARRAY_face_depth);
    if (!offsets || !depths)
        return OUT_OF_MEMORY(error);
    bool collides = value_of(object, ATTRIBUTE_COLLIDE, 0) != 0;
    for (int c = 0; c < surface->cluster_count; c++) {
        for (int lane = 0; lane < surface->clusters[c].triangle_count; lane++) {
            int t = surface->clusters[c].first_triangle + lane;
            offsets[(size_t)c * BLOCK + lane] = tl_face_offset(packing, t);
            depths[(size_t)c * BLOCK + lane] =
                collides ? attribute_number(object->attributes[ATTRIBUTE_DEPTH],
                                            surface->user_triangle[t], 0)
                         : 0;
        }
    }
    TRY(tl_packing_send(packing, ARRAY_face_offset, offsets, error));
    return tl_packing_send(packing, ARRAY_face_depth, depths, error);
}

/* An analytic shape needs no search, since its signed distance says what is inside. */
double tl_depenetration_range(const struct model_object *object)
{
    if (object->shape != TULLE_SHAPE_MESH)
        return 0;
    double reach = value_of(object, ATTRIBUTE_PUSH_OUT, 0) != 0
                       ? value_of(object, ATTRIBUTE_PUSH_OUT_RADIUS, 0)
                       : 0;
    struct attribute_value depth = object->attributes[ATTRIBUTE_DEPTH];
    for (int t = 0; t < (depth.stride ? object->mesh.triangle_count : 1); t++)
        reach = fmax(reach, attribute_number(depth, t, 0));
    return reach;
}

static int flags_of(const struct model_object *object)
{
    int flags = (int)value_of(object, ATTRIBUTE_COLLIDE_MODE, 0) << OBJECT_MODE_SHIFT |
                (int)value_of(object, ATTRIBUTE_SELF_COLLIDE_MODE, 0) << OBJECT_SELF_MODE_SHIFT;
    flags |= object->shape != TULLE_SHAPE_MESH ? OBJECT_SHAPE : 0;
    flags |= object->is_softbody ? OBJECT_SOLID : 0;
    flags |= is_sensor(object) ? OBJECT_SENSOR : 0;
    if (is_body(object))
        flags |= OBJECT_BODY | (meets_itself(object) ? OBJECT_SELF_COLLIDES : 0);
    flags |= value_of(object, ATTRIBUTE_COLLIDE, 0) != 0 ? OBJECT_COLLIDES : 0;
    return flags | (value_of(object, ATTRIBUTE_TRAPPED_CHECK, 0) != 0 ? OBJECT_TRAPPED_CHECK : 0);
}

static scalar4 ramp_of(const struct model_object *object, enum attribute_id id, double fourth)
{
    return SCALAR4(value_of(object, id, 0), value_of(object, id, 1), value_of(object, id, 2),
                   fourth);
}

tulle_status tl_pack_object(const struct packing *packing, tulle_error *error)
{
    const struct model_object *object = packing->object;
    index4 record =
        INDEX4(flags_of(object) | (packing->range->moves ? OBJECT_MOVES : 0),
               (int)(uint32_t)value_of(object, ATTRIBUTE_COLLISION_GROUP, 0),
               (int)(uint32_t)value_of(object, ATTRIBUTE_COLLISION_MASK, 0), (int)object->id);
    scalar4 rows[OBJECT_ROWS] = {
        [OBJECT_SETTINGS] = SCALAR4(value_of(object, ATTRIBUTE_LAYER, 0),
                                    value_of(object, ATTRIBUTE_CROSSOVER_PUSH, 0),
                                    value_of(object, ATTRIBUTE_PUSH_OUT, 0),
                                    value_of(object, ATTRIBUTE_PUSH_OUT_RADIUS, 0)),
        [OBJECT_OFFSET_SPEED] = ramp_of(object, ATTRIBUTE_OFFSET_SPEED,
                                        value_of(object, ATTRIBUTE_COLLIDE_STRENGTH, 0)),
        [OBJECT_DEPTH_SPEED] =
            ramp_of(object, ATTRIBUTE_DEPTH_SPEED, tl_depenetration_range(object)),
    };
    TRY(tl_array_write(packing->solver->backend, ARRAY_object, packing->index, 1, &record, error));
    return tl_array_write(packing->solver->backend, ARRAY_object_values, packing->index, 1, rows,
                          error);
}
