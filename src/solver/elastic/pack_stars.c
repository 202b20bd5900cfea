/* Packs what kernels/elastic/nodal_strain.cl needs of the stars in the particles' numbering. */
#include "mesh/buckets.h"
#include "solver/elastic/elastic.h"
#include "solver/particles/particles.h"

/* A batch of stars takes as long as its largest, so they are sorted by size within runs. */
enum { SORTED_RUN = 256, SORTED_SIZES = 64 };

struct packed_stars {
    struct pool pool;
    int count, pair_count;
    struct item_range *stars, *pair_terms;
    int (*members)[2];
    scalar4 *materials; /* for each particle */
    scalar4 *gyrations; /* three for each object */
};

/* m²: the mean of r rᵀ by mass, with r from the middle of the pins, or else from that of all
 * vertices. */
static void find_gyration(const struct topology *topology, const double *masses, scalar4 *columns)
{
    const struct surface *surface = &topology->surface;
    v3 sums[2] = {{0, 0, 0}, {0, 0, 0}}, mean[3] = {{0, 0, 0}};
    double totals[2] = {0, 0};
    for (int v = 0; v < surface->vertex_count; v++) {
        bool is_pinned = topology->pinned_by[v] >= 0;
        sums[is_pinned] = v3_add(sums[is_pinned], v3_scale(surface->rest[v], masses[v]));
        totals[is_pinned] += masses[v];
    }
    bool has_pins = totals[1] > 0;
    for (int v = 0; v < surface->vertex_count; v++) {
        v3 r = v3_sub(surface->rest[v], v3_scale(sums[has_pins], 1 / totals[has_pins]));
        v3 weighted = v3_scale(r, masses[v] / (totals[0] + totals[1]));
        mean[0] = v3_add(mean[0], v3_scale(weighted, r.x));
        mean[1] = v3_add(mean[1], v3_scale(weighted, r.y));
        mean[2] = v3_add(mean[2], v3_scale(weighted, r.z));
    }
    for (int k = 0; k < 3; k++)
        columns[k] = SCALAR4(mean[k].x, mean[k].y, mean[k].z, 0);
}

static bool place_stars(const struct star *list, const struct surface *surface,
                        struct packed_stars *packed)
{
    int count = surface->vertex_count, *keys = TAKE(&packed->pool, int, count);
    for (int v = 0; keys && v < count; v++) {
        struct item_range members = list[surface->user_vertex[v]].members;
        int size = members.end - members.first;
        keys[v] = v / SORTED_RUN * SORTED_SIZES + (size < SORTED_SIZES ? size : 0);
    }
    struct buckets order;
    if (!keys || !tl_buckets_fill(&packed->pool, keys, count,
                                  (count / SORTED_RUN + 1) * SORTED_SIZES, &order))
        return false;
    for (int i = 0; i < count; i++)
        packed->stars[packed->count++] = list[surface->user_vertex[order.items[i]]].members;
    return true;
}

static bool pack_solid(const struct stars *stars, const struct packing *packing,
                       struct packed_stars *packed)
{
    const struct surface *surface = &packing->range->topology->surface;
    const struct star *list = stars->solids[packing->index].list;
    const double *masses = tl_vertex_masses(packing);
    if (!masses || !place_stars(list, surface, packed))
        return false;
    find_gyration(packing->range->topology, masses, packed->gyrations + 3 * (size_t)packing->index);
    int first = packing->range->first[DOMAIN_PARTICLES];
    struct item_range *terms = packed->pair_terms + packed->pair_count;
    for (int v = 0; v < surface->vertex_count; v++) {
        struct star star = list[surface->user_vertex[v]];
        for (int m = star.members.first; m < star.members.end; m++) {
            packed->members[m][0] = first + surface->vertex_of[stars->members[m].vertex];
            packed->members[m][1] = stars->members[m].mirror;
        }
        for (int pair = star.pairs.first; pair < star.pairs.end; pair++)
            *terms++ = (struct item_range){stars->pairs[pair].first_term,
                                           stars->pairs[pair + 1].first_term};
        if (star.volume > 0)
            packed->materials[first + v] = SCALAR4(star.moduli.mu, star.moduli.lambda,
                                                   4 * masses[v] / star.volume, star.volume / 4);
    }
    packed->pair_count = (int)(terms - packed->pair_terms);
    return true;
}

static tulle_status send_stars(struct solver *solver, const struct model *model,
                               struct packed_stars *packed, tulle_error *error)
{
    const struct stars *stars = &elastic_of(solver)->stars;
    int particles = solver->extents[DOMAIN_BODY_PARTICLES];
    struct pool *pool = &packed->pool;
    packed->stars = TAKE(pool, struct item_range, particles);
    packed->pair_terms = TAKE_UNZEROED(pool, struct item_range, stars->pair_count);
    packed->members = tl_pool_take(pool, stars->member_count, sizeof *packed->members);
    packed->materials = TAKE(pool, scalar4, particles);
    packed->gyrations = TAKE(pool, scalar4, 3 * (size_t)model->object_count);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < model->object_count; i++) {
        struct packing packing = {solver, model->objects[i], &solver->layout.ranges[i], i, pool};
        if (stars->solids[i].list && !pack_solid(stars, &packing, packed))
            return OUT_OF_MEMORY(error);
    }
    solver->extents[DOMAIN_STAR_TERMS] = stars->term_count;
    TRY(tl_array_write(solver->backend, ARRAY_star_shape, 0, 1, &(scalar4){0}, error));
    TRY(tl_send_whole(solver, ARRAY_star, whole_blocks(packed->count), packed->stars, error));
    TRY(tl_send_whole(solver, ARRAY_nodal_material, particles, packed->materials, error));
    TRY(tl_send_whole(solver, ARRAY_gyration, model->object_count, packed->gyrations, error));
    TRY(tl_send_whole(solver, ARRAY_star_member, stars->member_count, packed->members, error));
    return tl_send_whole(solver, ARRAY_star_pair_terms, packed->pair_count, packed->pair_terms,
                         error);
}

tulle_status tl_pack_stars(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct elastic *elastic = elastic_of(solver);
    struct packed_stars packed = {0};
    tulle_status status = tl_update_stars(&elastic->stars, solver, model, error);
    if (status == TULLE_OK && elastic->stars.star_count > 0)
        status = send_stars(solver, model, &packed, error);
    tl_pool_free(&packed.pool);
    if (status != TULLE_OK) {
        tl_stars_free(&elastic->stars);
        return status;
    }
    /* Within one layout, the pairs differ only where a solid gains or loses all of its own. */
    uint64_t signature = 0;
    for (int i = 0; i < model->object_count; i++)
        signature = elastic->stars.solids[i].list
                        ? 0x9E3779B97F4A7C15U * signature + 1 + (uint64_t)i
                        : signature;
    solver->couplings_changed |= signature != elastic->star_signature;
    elastic->star_signature = signature;
    elastic->star_count = packed.count;
    elastic->star_pair_count = packed.pair_count;
    return TULLE_OK;
}

void tl_list_star_pairs(const struct solver *solver, int (*ends)[2])
{
    const struct stars *stars = &elastic_of(solver)->stars;
    for (int i = 0; i < stars->solid_count; i++) {
        const struct object_range *range = &solver->layout.ranges[i];
        const struct surface *surface = &range->topology->surface;
        int first = range->first[DOMAIN_PARTICLES];
        for (int v = 0; stars->solids[i].list && v < surface->vertex_count; v++) {
            struct item_range pairs = stars->solids[i].list[surface->user_vertex[v]].pairs;
            for (int pair = pairs.first; pair < pairs.end; pair++, ends++) {
                (*ends)[0] = first + v;
                (*ends)[1] = first + surface->vertex_of[stars->pairs[pair].higher];
            }
        }
    }
}
