/* The vertices' stars of neo-Hookean solids, for kernels/elastic/nodal_strain.cl. */
#include "base/side_job.h"
#include "kernels/elastic/stress.h"
#include "mesh/buckets.h"
#include "solver/elastic/elastic.h"
#include "solver/elastic/stars.h"
#include "solver/particles/particles.h"

#include <limits.h>

/* A batch of stars takes as long as its largest, so they are sorted by size within runs. */
enum { SORTED_RUN = 256, SORTED_SIZES = 64 };
enum { MANY_TETS = 4096 }; /* which are worth a second thread */

/* The stars of one solid, while they are made. Its vertices are numbered as in its topology. */
struct solid_stars {
    struct stars *stars;
    const struct packing *packing;
    struct buckets corners; /* of the tetrahedra at each vertex */
    int *marks;             /* for each vertex */
};

/* Of a tetrahedron at rest. */
struct tet_share {
    v3 gradients[4]; /* of its corners' shape functions, times its volume */
    double volume;
    struct moduli moduli;
};

static bool has_stars(const struct model_object *object)
{
    return object->is_softbody && tl_tet_kind(object) == ELEMENT_NEO_HOOKEAN;
}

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

/* Lists each vertex's neighbours in `around`, in no order, and leaves its star's size in `sizes`.
 */
static void find_neighbours(const struct solid_stars *solid, int *around, int *sizes)
{
    const struct topology *topology = solid->packing->range->topology;
    const int *corners = (const int *)topology->tets;
    for (int v = 0; v < topology->surface.vertex_count; v++) {
        const int *own = bucket_items(&solid->corners, v);
        int count = 0;
        for (int i = 0; i < bucket_size(&solid->corners, v); i++) {
            for (int k = 1; k < 4; k++) {
                int other = around[count] = corners[own[i] ^ k];
                count += solid->marks[other] != v + 1;
                solid->marks[other] = v + 1;
            }
        }
        sizes[v] = 1 + count;
        around += count;
    }
}

static bool place_stars(const struct solid_stars *solid, const int *sizes)
{
    struct stars *stars = solid->stars;
    const struct object_range *range = solid->packing->range;
    int count = range->topology->surface.vertex_count, *keys = solid->marks;
    for (int v = 0; v < count; v++)
        keys[v] = v / SORTED_RUN * SORTED_SIZES + (sizes[v] < SORTED_SIZES ? sizes[v] : 0);
    struct buckets order;
    if (!tl_buckets_fill(solid->packing->pool, keys, count, (count / SORTED_RUN + 1) * SORTED_SIZES,
                         &order))
        return false;
    for (int i = 0; i < count; i++) {
        int v = order.items[i], first = stars->firsts[stars->count++] = stars->member_count;
        stars->member_count += sizes[v];
        stars->of_particle[range->first[DOMAIN_PARTICLES] + v] =
            (struct member_range){first, stars->member_count};
    }
    return true;
}

/* Each vertex in turn joins its neighbours' stars, which leaves them sorted. */
static void list_members(const struct solid_stars *solid, const int *around)
{
    const struct object_range *range = solid->packing->range;
    int first = range->first[DOMAIN_PARTICLES], count = range->topology->surface.vertex_count;
    const struct member_range *stars = solid->stars->of_particle + first;
    struct star_member *members = solid->stars->members;
    int *last = solid->marks;
    for (int v = 0; v < count; v++) {
        last[v] = stars[v].first;
        members[last[v]] = (struct star_member){first + v, last[v]};
    }
    for (int v = 0; v < count; v++)
        for (int m = stars[v].first + 1; m < stars[v].end; m++)
            members[++last[*around++]].particle = first + v;
    for (int v = 0; v < count; v++)
        last[v] = stars[v].first;
    for (int v = 0; v < count; v++)
        for (int m = stars[v].first + 1; m < stars[v].end; m++)
            members[m].mirror = ++last[members[m].particle - first];
}

static struct tet_share share_of(const struct packing *packing, int t)
{
    const struct topology *topology = packing->range->topology;
    const v3 *rest = topology->surface.rest;
    size_t user_tet = (size_t)topology->element_source[0][t];
    struct tet_share share = {.moduli = tl_tet_moduli(packing->object, user_tet)};
    v3 sides[3];
    for (int k = 0; k < 3; k++)
        sides[k] = v3_sub(rest[topology->tets[t][k + 1]], rest[topology->tets[t][0]]);
    share.volume = tl_scale_tet_sides(packing->object, user_tet, sides);
    v3 *g = share.gradients;
    g[1] = v3_scale(v3_cross(sides[1], sides[2]), 1.0 / 6);
    g[2] = v3_scale(v3_cross(sides[2], sides[0]), 1.0 / 6);
    g[3] = v3_scale(v3_cross(sides[0], sides[1]), 1.0 / 6);
    g[0] = v3_scale(v3_add(v3_add(g[1], g[2]), g[3]), -1);
    return share;
}

static void measure_star(const struct solid_stars *solid, const struct tet_share *shares, int v,
                         double mass)
{
    struct stars *stars = solid->stars;
    const struct object_range *range = solid->packing->range;
    int first = range->first[DOMAIN_PARTICLES];
    struct member_range star = stars->of_particle[first + v];
    for (int m = star.first; m < star.end; m++)
        solid->marks[stars->members[m].particle - first] = m;
    struct star_sums sums = empty_star();
    for (int i = 0; i < bucket_size(&solid->corners, v); i++) {
        int t = bucket_items(&solid->corners, v)[i] / 4;
        add_star_moduli(&sums, shares[t].moduli, shares[t].volume);
        for (int k = 0; k < 4; k++) {
            scalar4 *shape = stars->shapes + solid->marks[range->topology->tets[t][k]];
            shape->x += shares[t].gradients[k].x;
            shape->y += shares[t].gradients[k].y;
            shape->z += shares[t].gradients[k].z;
        }
    }
    double scale = sums.volume > 0 ? 1 / sums.volume : 0;
    for (scalar4 *shape = stars->shapes + star.first; shape < stars->shapes + star.end; shape++)
        *shape = SCALAR4(shape->x * scale, shape->y * scale, shape->z * scale, 0);
    struct moduli moduli = star_moduli(sums.least, sums.most_mu);
    if (sums.volume > 0)
        stars->materials[first + v] =
            SCALAR4(moduli.mu, moduli.lambda, 4 * mass * scale, sums.volume / 4);
}

static bool find_members(struct solid_stars *solid)
{
    const struct packing *packing = solid->packing;
    const struct topology *topology = packing->range->topology;
    int count = topology->surface.vertex_count, tets = packing->object->tet_count;
    int *around = TAKE_UNZEROED(packing->pool, int, 12 * (size_t)tets + 1);
    int *sizes = TAKE(packing->pool, int, count);
    solid->marks = TAKE(packing->pool, int, count);
    if (!around || !sizes || !solid->marks ||
        !tl_buckets_fill(packing->pool, (const int *)topology->tets, 4 * tets, count,
                         &solid->corners))
        return false;
    find_neighbours(solid, around, sizes);
    if (!place_stars(solid, sizes))
        return false;
    list_members(solid, around);
    return true;
}

static bool measure_stars(const struct solid_stars *solid)
{
    const struct packing *packing = solid->packing;
    const struct topology *topology = packing->range->topology;
    const double *masses = tl_vertex_masses(packing);
    struct tet_share *shares =
        TAKE_UNZEROED(packing->pool, struct tet_share, packing->object->tet_count);
    if (!masses || !shares)
        return false;
    for (int t = 0; t < packing->object->tet_count; t++)
        shares[t] = share_of(packing, t);
    find_gyration(topology, masses, solid->stars->gyrations + 3 * (size_t)packing->index);
    for (int v = 0; v < topology->surface.vertex_count; v++)
        measure_star(solid, shares, v, masses[v]);
    return true;
}

/* The pairs need only the members, so they are listed while the stars are measured. */
struct pairing {
    const struct stars *stars;
    int particles;
    struct star_pairs *pairs;
    struct pool pool;
    bool done;
};

static void list_pairs(void *context)
{
    struct pairing *job = context;
    job->done = tl_list_star_pairs(job->stars, job->particles, &job->pool, job->pairs);
}

static bool list_stars(struct solver *solver, const struct model *model, struct stars *stars,
                       struct star_pairs *pairs)
{
    size_t tets = 0, vertices = solver->extents[DOMAIN_BODY_PARTICLES];
    for (int i = 0; i < model->object_count; i++)
        tets += has_stars(model->objects[i]) ? model->objects[i]->tet_count : 0;
    if (tets == 0 || tets > INT_MAX / 64)
        return tets == 0;
    struct pool *pool = &stars->pool;
    stars->firsts = TAKE(pool, int, vertices + 1);
    stars->of_particle = TAKE(pool, struct member_range, vertices);
    stars->members = TAKE_UNZEROED(pool, struct star_member, vertices + 12 * tets + 1);
    stars->gyrations = TAKE(pool, scalar4, 3 * (size_t)model->object_count);
    stars->materials = TAKE(pool, scalar4, vertices);
    struct solid_stars *solids = TAKE(pool, struct solid_stars, model->object_count);
    struct packing *packings = TAKE(pool, struct packing, model->object_count);
    if (pool->failed)
        return false;
    for (int i = 0; i < model->object_count; i++) {
        packings[i] =
            (struct packing){solver, model->objects[i], &solver->layout.ranges[i], i, pool};
        solids[i] = (struct solid_stars){.stars = stars, .packing = &packings[i]};
        if (has_stars(model->objects[i]) && !find_members(&solids[i]))
            return false;
    }
    for (int s = stars->count; s <= whole_blocks(stars->count); s++)
        stars->firsts[s] = stars->member_count;
    stars->members[stars->member_count] = (struct star_member){0, 0};
    stars->shapes = TAKE(pool, scalar4, stars->member_count + 1);
    struct pairing job = {.stars = stars, .particles = (int)vertices, .pairs = pairs};
    struct side_job side = {.run = list_pairs, .context = &job};
    tl_side_job_start(&side, tets > MANY_TETS);
    bool done = stars->shapes != NULL;
    for (int i = 0; done && i < model->object_count; i++)
        done = !solids[i].marks || measure_stars(&solids[i]);
    tl_side_job_finish(&side);
    tl_pool_adopt(pool, &job.pool);
    return done && job.done;
}

static tulle_status send_stars(struct solver *solver, const struct model *model,
                               struct stars *stars, tulle_error *error)
{
    struct elastic *elastic = elastic_of(solver);
    int particles = solver->extents[DOMAIN_BODY_PARTICLES];
    struct star_pairs pairs = {0};
    if (!list_stars(solver, model, stars, &pairs))
        return OUT_OF_MEMORY(error);
    /* Within one layout, the stars differ only where a solid gains or loses all of its own. */
    uint64_t signature = 0;
    for (int s = 0; s < stars->count; s++)
        signature = 31 * signature + 1 + (uint64_t)stars->members[stars->firsts[s]].particle;
    solver->couplings_changed |= signature != elastic->star_signature;
    elastic->star_signature = signature;
    elastic->star_count = stars->count;
    elastic->star_pair_count = pairs.count;
    if (stars->count == 0)
        return TULLE_OK;
    TRY(tl_send_whole(solver, ARRAY_star, whole_blocks(stars->count) + 1, stars->firsts, error));
    TRY(tl_send_whole(solver, ARRAY_nodal_material, particles, stars->materials, error));
    TRY(tl_send_whole(solver, ARRAY_gyration, model->object_count, stars->gyrations, error));
    TRY(tl_send_whole(solver, ARRAY_star_member, stars->member_count + 1, stars->members, error));
    TRY(tl_send_whole(solver, ARRAY_star_shape, stars->member_count + 1, stars->shapes, error));
    TRY(tl_send_whole(solver, ARRAY_star_term, pairs.term_count, pairs.terms, error));
    TRY(tl_send_whole(solver, ARRAY_star_pair_indices, whole_blocks(pairs.count + 1), pairs.indices,
                      error));
    return tl_send_whole(solver, ARRAY_star_pair_terms, whole_blocks(pairs.count + 1),
                         pairs.first_term, error);
}

tulle_status tl_pack_stars(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct stars stars = {0};
    tulle_status status = send_stars(solver, model, &stars, error);
    tl_pool_free(&stars.pool);
    return status;
}
