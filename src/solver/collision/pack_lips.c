/* Packs the lips of a solid's wounds, for kernels/collision/broad_phase/lips.h. */
#include "solver/collision/collision.h"

struct lip_packer {
    const struct packing *packing;
    int *cluster_of_triangle, *cluster_of_vertex; /* by the user's triangle, and by our vertex */
    int *twins, *is_lip;
};

static void describe_clusters(const struct lip_packer *packer)
{
    const struct object_range *range = packer->packing->range;
    const struct surface *surface = &range->topology->surface;
    for (int c = 0; c < surface->cluster_count; c++) {
        const struct cluster *cluster = &surface->clusters[c];
        const int *triangles = surface->user_triangle + cluster->first_triangle;
        packer->is_lip[c] = range->topology->lips.is_lip[triangles[0]];
        for (int i = 0; i < cluster->triangle_count; i++)
            packer->cluster_of_triangle[triangles[i]] = range->first[DOMAIN_CLUSTERS] + c;
        for (int i = 0; i < cluster->vertex_count; i++)
            packer->cluster_of_vertex[cluster->first_vertex + i] =
                range->first[DOMAIN_CLUSTERS] + c;
    }
}

static void add_twin(const struct lip_packer *packer, int particle, int twin)
{
    int *list = packer->twins +
                LIP_TWINS * (size_t)(particle - packer->packing->range->first[DOMAIN_PARTICLES]);
    int place = 0;
    while (place + 1 < LIP_TWINS && list[place] != 0 && list[place] != 1 + twin)
        place++;
    list[place] = 1 + twin;
}

static struct lip_pair pair_of(const struct lip_packer *packer, struct lip_contact contact)
{
    const struct object_range *range = packer->packing->range;
    const uint32_t *corners =
        packer->packing->object->mesh.triangles + 3 * (size_t)contact.triangle;
    struct lip_pair pair = {
        .particles = {particle_of(range, (size_t)contact.vertex), particle_of(range, corners[0]),
                      particle_of(range, corners[1]), particle_of(range, corners[2])},
        .twin = particle_of(range, (size_t)contact.twin),
        .clusters = {packer->cluster_of_vertex[range->topology->surface.vertex_of[contact.vertex]],
                     packer->cluster_of_triangle[contact.triangle]}};
    add_twin(packer, pair.particles[0], pair.twin);
    add_twin(packer, pair.twin, pair.particles[0]);
    return pair;
}

tulle_status tl_pack_lips(const struct packing *packing, tulle_error *error)
{
    const struct topology *topology = packing->range->topology;
    struct lip_packer packer = {packing, .is_lip = tl_packing_take(packing, ARRAY_cluster_is_lip)};
    if (!packer.is_lip)
        return OUT_OF_MEMORY(error);
    if (topology->lips.count == 0)
        return tl_packing_send(packing, ARRAY_cluster_is_lip, packer.is_lip, error);
    struct lip_pair *pairs = tl_packing_take(packing, ARRAY_lip_pair);
    packer.twins = tl_packing_take(packing, ARRAY_lip_twins);
    packer.cluster_of_triangle = TAKE(packing->pool, int, packing->object->mesh.triangle_count);
    packer.cluster_of_vertex = TAKE(packing->pool, int, topology->surface.vertex_count);
    if (!pairs || !packer.twins || !packer.cluster_of_triangle || !packer.cluster_of_vertex)
        return OUT_OF_MEMORY(error);
    describe_clusters(&packer);
    for (int i = 0; i < topology->lips.count; i++)
        pairs[i] = pair_of(&packer, topology->lips.contacts[i]);
    TRY(tl_packing_send(packing, ARRAY_cluster_is_lip, packer.is_lip, error));
    TRY(tl_packing_send(packing, ARRAY_lip_twins, packer.twins, error));
    return tl_packing_send(packing, ARRAY_lip_pair, pairs, error);
}
