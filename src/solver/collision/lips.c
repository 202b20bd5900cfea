/* Twins are found from the vertices' parents, with no search in space: copies of one vertex are
 * twins, and so are vertices at about the same place on twin edges. */
#include "solver/collision/lips.h"

#include "mesh/buckets.h"
#include "mesh/tets/boundary.h"

/* As a share of their edges: how far apart twins may be. A cut across a wound whose lips have
 * slipped meets them in different places. */
static const double twin_slack = 0.15;
/* Cosines: of faces that lie on each other; of the ways to their middles from a common corner; and
 * of faces that one contact serves. */
static const double opposite = -0.999, overlapping = 0.5, alike = 0.7;

enum { MOST_CONTACTS = 3 }; /* of two twins */

struct finder {
    const struct raw_mesh *mesh;
    struct pool scratch;
    struct lips *lips;
    struct buckets twins; /* by their lowest */
    struct buckets fans;  /* the corners at each vertex that has twins */
    v3 *normals;          /* of those corners' triangles */
    double *areas;
};

struct place_on_edge {
    int from, to; /* the ends' lowest twins, in rising order */
    double weight;
    int vertex, next; /* `next` is the last earlier place with the same `from`, or -1 */
};

static int *find_lowest_twins(const struct model_object *solid, struct pool *pool)
{
    int count = solid->mesh.vertex_count, first = solid->original_count, place_count = 0;
    int *lowest = TAKE(pool, int, count), *latest = tl_take_unset(pool, count);
    struct place_on_edge *places = TAKE(pool, struct place_on_edge, count - first);
    if (!lowest || !latest || !places)
        return NULL;
    for (int v = 0; v < first; v++)
        lowest[v] = v;
    for (int v = first; v < count; v++) {
        struct vertex_parents parents = solid->vertex_parents[v - first];
        int a = lowest[parents.ends[0]], b = lowest[parents.ends[1]];
        struct place_on_edge own = {a < b ? a : b, a < b ? b : a,
                                    a < b ? parents.weight : 1 - parents.weight, v, 0};
        lowest[v] = a == b ? a : v;
        for (int i = own.next = latest[own.from]; a != b && i >= 0; i = places[i].next)
            if (places[i].to == own.to && fabs(places[i].weight - own.weight) < twin_slack)
                lowest[v] = places[i].vertex;
        if (lowest[v] == v) {
            latest[own.from] = place_count;
            places[place_count++] = own;
        }
    }
    return lowest;
}

static bool prepare(struct finder *finder, const struct model_object *solid)
{
    const struct raw_mesh *mesh = finder->mesh;
    struct pool *pool = &finder->scratch;
    const int *lowest = find_lowest_twins(solid, pool);
    int *keys = TAKE(pool, int, 3 * (size_t)mesh->triangle_count);
    finder->normals = TAKE(pool, v3, mesh->triangle_count);
    finder->areas = TAKE(pool, double, mesh->triangle_count);
    if (!lowest || !keys || !finder->normals || !finder->areas ||
        !tl_buckets_fill(pool, lowest, mesh->vertex_count, mesh->vertex_count, &finder->twins))
        return false;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        int v = (int)mesh->triangles[corner];
        keys[corner] = bucket_size(&finder->twins, lowest[v]) > 1 ? v : -1;
        if (keys[corner] < 0 || finder->areas[corner / 3] > 0)
            continue;
        v3 normal = face_normal(mesh->positions, mesh->triangles + corner / 3 * 3);
        finder->areas[corner / 3] = v3_length(normal);
        finder->normals[corner / 3] = v3_unit(normal);
    }
    return tl_buckets_fill(pool, keys, 3 * mesh->triangle_count, mesh->vertex_count, &finder->fans);
}

static v3 way_to_middle(const struct raw_mesh *mesh, int corner)
{
    const uint32_t *triangle = mesh->triangles + (size_t)(corner - corner % 3);
    v3 from = v3_at(mesh->positions, mesh->triangles[corner]), sum = {0, 0, 0};
    for (int k = 1; k < 3; k++)
        sum =
            v3_add(sum, v3_unit(v3_sub(v3_at(mesh->positions, triangle[(corner + k) % 3]), from)));
    return v3_unit(sum);
}

/* Whether a corner's triangle lies on one of the vertex's. Both are then marked. */
static bool is_covered(const struct finder *finder, int corner, int vertex)
{
    const int *fan = bucket_items(&finder->fans, vertex);
    bool covered = false;
    for (int i = 0; i < bucket_size(&finder->fans, vertex); i++) {
        if (v3_dot(finder->normals[corner / 3], finder->normals[fan[i] / 3]) > opposite ||
            v3_dot(way_to_middle(finder->mesh, corner), way_to_middle(finder->mesh, fan[i])) <
                overlapping)
            continue;
        covered = true;
        finder->lips->is_lip[corner / 3] = finder->lips->is_lip[fan[i] / 3] = 1;
    }
    return covered;
}

/* Takes the largest triangle of each direction that the wound has there. */
static void add_contacts(const struct finder *finder, int vertex, int twin)
{
    struct lip_contact *contacts = finder->lips->contacts + finder->lips->count;
    const int *fan = bucket_items(&finder->fans, twin);
    int count = 0;
    for (int i = 0; i < bucket_size(&finder->fans, twin); i++) {
        int triangle = fan[i] / 3, place = 0;
        if (!is_covered(finder, fan[i], vertex))
            continue;
        while (place < count &&
               v3_dot(finder->normals[triangle], finder->normals[contacts[place].triangle]) < alike)
            place++;
        if (place < count ? finder->areas[triangle] > finder->areas[contacts[place].triangle]
                          : place < MOST_CONTACTS) {
            contacts[place] = (struct lip_contact){vertex, twin, triangle};
            count += place == count;
        }
    }
    finder->lips->count += count;
}

static bool find(struct finder *finder, const struct model_object *solid, struct pool *pool)
{
    if (!prepare(finder, solid))
        return false;
    size_t most = 0;
    for (int v = 0; v < solid->mesh.vertex_count; v++) {
        size_t size = (size_t)bucket_size(&finder->twins, v);
        most += size > 1 ? MOST_CONTACTS * size * (size - 1) / 2 : 0;
    }
    finder->lips->contacts = TAKE(pool, struct lip_contact, most);
    finder->lips->is_lip = TAKE(pool, uint8_t, solid->mesh.triangle_count);
    if (!finder->lips->contacts || !finder->lips->is_lip)
        return false;
    for (int v = 0; v < solid->mesh.vertex_count; v++) {
        const int *twins = bucket_items(&finder->twins, v);
        for (int i = 1; i < bucket_size(&finder->twins, v); i++)
            for (int k = 0; k < i; k++)
                add_contacts(finder, twins[i], twins[k]);
    }
    return true;
}

bool tl_find_lips(const struct model_object *solid, struct pool *pool, struct lips *lips)
{
    *lips = (struct lips){0};
    struct finder finder = {.mesh = &solid->mesh, .lips = lips};
    bool done = solid->mesh.vertex_count == solid->original_count || find(&finder, solid, pool);
    tl_pool_free(&finder.scratch);
    return done;
}
