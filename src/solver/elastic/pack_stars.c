/* The vertices' stars of neo-Hookean solids, for kernels/elastic/nodal_strain.cl. */
#include "kernels/elastic/stress.h"
#include "mesh/buckets.h"
#include "solver/elastic/elastic.h"
#include "solver/particles/particles.h"

#include <limits.h>

struct star {
    int first_member; /* its members end where the next star's begin */
};

/* The stars of all such solids. An object's vertices each have one, in order. */
struct stars {
    struct pool pool;
    struct star *list;
    int (*members)[2];  /* a particle, and the star's centre as a member of that particle's star */
    scalar4 *shapes;    /* for each member */
    scalar4 *gyrations; /* three for each object */
    scalar4 *materials;
    int *star_of; /* for each particle, as the materials are */
    int count, member_count;
};

static bool has_stars(const struct model_object *object)
{
    return object->is_softbody && tl_tet_kind(object) == ELEMENT_NEO_HOOKEAN;
}

static int member_of(const struct stars *stars, int first, int end, int particle)
{
    while (first < end && stars->members[first][0] != particle)
        first++;
    return first;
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

static void add_member(struct stars *stars, int particle, v3 weighted_gradient)
{
    int member =
        member_of(stars, stars->list[stars->count].first_member, stars->member_count, particle);
    stars->member_count += member == stars->member_count;
    stars->members[member][0] = particle;
    stars->shapes[member].x += weighted_gradient.x;
    stars->shapes[member].y += weighted_gradient.y;
    stars->shapes[member].z += weighted_gradient.z;
}

static void add_star(struct stars *stars, const struct packing *packing,
                     const struct buckets *corners, int v, double mass)
{
    const struct topology *topology = packing->range->topology;
    int first = packing->range->first[DOMAIN_PARTICLES];
    struct star star = stars->list[stars->count] = (struct star){stars->member_count};
    struct star_sums sums = empty_star();
    add_member(stars, first + v, (v3){0, 0, 0});
    for (int i = 0; i < bucket_size(corners, v); i++) {
        int t = bucket_items(corners, v)[i] / 4;
        const int *tet = topology->tets[t];
        double fields[TET_FIELDS];
        double volume = tl_packed_tet_fields(packing, t, fields);
        add_star_material(&sums, fields, volume);
        for (int k = 0; k < 3; k++) {
            v3 gradient = v3_scale(v3_at(fields + TET_SHAPE_GRADIENTS, k), volume);
            add_member(stars, first + tet[k + 1], gradient);
            add_member(stars, first + tet[0], v3_scale(gradient, -1));
        }
    }
    double scale = sums.volume > 0 ? 1 / sums.volume : 0;
    for (scalar4 *shape = stars->shapes + star.first_member;
         shape < stars->shapes + stars->member_count; shape++)
        *shape = SCALAR4(shape->x * scale, shape->y * scale, shape->z * scale, 0);
    struct moduli moduli = star_moduli(sums.least, sums.most_mu);
    if (sums.volume > 0)
        stars->materials[first + v] =
            SCALAR4(moduli.mu, moduli.lambda, 4 * mass * scale, sums.volume / 4);
    stars->star_of[first + v] = stars->count++;
}

static bool add_stars(struct stars *stars, const struct packing *solid)
{
    const struct topology *topology = solid->range->topology;
    const double *masses = tl_vertex_masses(solid);
    struct buckets corners;
    if (stars->pool.failed ||
        !tl_buckets_fill(&stars->pool, (const int *)topology->tets, 4 * solid->object->tet_count,
                         topology->surface.vertex_count, &corners))
        return false;
    find_gyration(topology, masses, stars->gyrations + 3 * (size_t)solid->index);
    for (int v = 0; v < topology->surface.vertex_count; v++)
        add_star(stars, solid, &corners, v, masses[v]);
    return true;
}

static bool list_stars(struct solver *solver, const struct model *model, struct stars *stars)
{
    size_t tets = 0, vertices = solver->extents[DOMAIN_BODY_PARTICLES];
    for (int i = 0; i < model->object_count; i++)
        tets += has_stars(model->objects[i]) ? model->objects[i]->tet_count : 0;
    if (tets == 0 || tets > INT_MAX / 64)
        return tets == 0;
    stars->list = TAKE(&stars->pool, struct star, vertices + 1);
    stars->members = tl_pool_take(&stars->pool, vertices + 12 * tets + 1, sizeof *stars->members);
    stars->shapes = TAKE(&stars->pool, scalar4, vertices + 12 * tets + 1);
    stars->gyrations = TAKE(&stars->pool, scalar4, 3 * (size_t)model->object_count);
    stars->materials = TAKE(&stars->pool, scalar4, vertices);
    stars->star_of = TAKE(&stars->pool, int, vertices);
    for (int i = 0; i < model->object_count; i++) {
        struct packing solid = {solver, model->objects[i], &solver->layout.ranges[i], i,
                                &stars->pool};
        if (stars->pool.failed || (has_stars(solid.object) && !add_stars(stars, &solid)))
            return false;
    }
    for (int s = stars->count; s <= whole_blocks(stars->count); s++)
        stars->list[s] = (struct star){stars->member_count};
    for (const struct star *star = stars->list; star < stars->list + stars->count; star++) {
        for (int m = star->first_member; m < star[1].first_member; m++) {
            const struct star *other = &stars->list[stars->star_of[stars->members[m][0]]];
            stars->members[m][1] = member_of(stars, other->first_member, other[1].first_member,
                                             stars->members[star->first_member][0]);
        }
    }
    return true;
}

/* The pairs of particles that share a star, and for each the members that it is in those stars. */
struct star_pairs {
    int *indices, *first_term;
    int (*terms)[2];
    int count, term_count;
    int *pair_of; /* for each particle: 1 + its latest pair with a lower one */
};

/* Visits each term whose lower particle is the star's centre. It counts them, or else places them.
 */
static void visit_terms(const struct stars *stars, const struct star *star,
                        struct star_pairs *pairs, bool places)
{
    int centre = stars->members[star->first_member][0], first_pair = pairs->count;
    for (int m = star->first_member; m < star[1].first_member; m++) {
        const struct star *shared = &stars->list[stars->star_of[stars->members[m][0]]];
        for (int n = shared->first_member; n < shared[1].first_member; n++) {
            int other = stars->members[n][0];
            if (other <= centre)
                continue;
            if (!places && pairs->pair_of[other] <= first_pair) {
                pairs->indices[BLOCK_INDEX(pairs->count, 0, 2)] = centre;
                pairs->indices[BLOCK_INDEX(pairs->count, 1, 2)] = other;
                pairs->pair_of[other] = ++pairs->count;
            }
            int *next = &pairs->first_term[pairs->pair_of[other]];
            if (places) {
                pairs->terms[*next][0] = stars->members[m][1];
                pairs->terms[*next][1] = n;
            }
            ++*next;
        }
    }
}

static bool list_pairs(struct stars *stars, int particles, struct star_pairs *pairs)
{
    size_t most = BLOCK;
    for (const struct star *star = stars->list; star < stars->list + stars->count; star++) {
        size_t size = star[1].first_member - star->first_member;
        most += size * (size - 1) / 2;
    }
    if (most > INT_MAX)
        return false;
    pairs->indices = TAKE(&stars->pool, int, 2 * most);
    pairs->first_term = TAKE(&stars->pool, int, most + BLOCK);
    pairs->terms = tl_pool_take(&stars->pool, most, sizeof *pairs->terms);
    pairs->pair_of = TAKE(&stars->pool, int, particles);
    for (const struct star *star = stars->list;
         !stars->pool.failed && star < stars->list + stars->count; star++) {
        int first = pairs->count;
        visit_terms(stars, star, pairs, false);
        for (int pair = first; pair < pairs->count; pair++) {
            int count = pairs->first_term[pair + 1];
            pairs->first_term[pair + 1] = pairs->term_count;
            pairs->term_count += count;
        }
        visit_terms(stars, star, pairs, true);
    }
    return !stars->pool.failed;
}

static tulle_status send_stars(struct solver *solver, const struct model *model,
                               struct stars *stars, tulle_error *error)
{
    struct elastic *elastic = elastic_of(solver);
    struct star_pairs pairs = {0};
    if (!list_stars(solver, model, stars) ||
        (stars->count > 0 && !list_pairs(stars, solver->extents[DOMAIN_BODY_PARTICLES], &pairs)))
        return OUT_OF_MEMORY(error);
    /* Within one layout, the stars differ only where a solid gains or loses all of its own. */
    uint64_t signature = 0;
    for (int s = 0; s < stars->count; s++)
        signature = 31 * signature + 1 + (uint64_t)stars->members[stars->list[s].first_member][0];
    solver->couplings_changed |= signature != elastic->star_signature;
    elastic->star_signature = signature;
    elastic->star_count = stars->count;
    elastic->star_pair_count = pairs.count;
    if (stars->count == 0)
        return TULLE_OK;
    TRY(tl_send_whole(solver, ARRAY_star, whole_blocks(stars->count) + 1, stars->list, error));
    TRY(tl_send_whole(solver, ARRAY_nodal_material, solver->extents[DOMAIN_BODY_PARTICLES],
                      stars->materials, error));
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
