/* The matrix's sparsity pattern. It is read from the elements' own index arrays, so a module need
 * only say which of an element's particles are coupled. Each cut needs a new one, so it is found by
 * a counting sort, with no search. */
#include "solver/linear/linear.h"

#include <limits.h>

enum { MOST_COUPLINGS = 6 * MODULE_COUNT };

/* One pair of one element, listed at its lower particle. */
struct use {
    int higher;
    int place; /* twice that in `search.edges`, and 1 more where the higher particle is first */
};

struct search {
    struct solver *solver;
    struct pool *pool, scratch;
    struct sparsity *sparsity;
    struct coupling couplings[MOST_COUPLINGS];
    const int *indices[MOST_COUPLINGS];
    int coupling_count;
    int *use_ends; /* of each particle's uses. The ground's are the pairs that couple nothing. */
    struct use *uses;
    int *edges; /* of all couplings' pairs, as they are uploaded */
};

static tulle_status read_couplings(struct search *search, tulle_error *error)
{
    FOR_MODULES_WITH (m, list_couplings)
        search->coupling_count += tl_modules[m]->list_couplings(
            search->solver, search->couplings + search->coupling_count);
    struct transfer list[MOST_COUPLINGS];
    int wanted = 0;
    for (int i = 0; i < search->coupling_count; i++) {
        const struct coupling *coupling = &search->couplings[i];
        size_t items = (size_t)coupling->first + coupling->count;
        if (coupling->count == 0)
            continue;
        void *data =
            tl_pool_take_unzeroed(&search->scratch, items, tl_arrays[coupling->indices].item_size);
        if (!data)
            return OUT_OF_MEMORY(error);
        search->indices[i] = data;
        list[wanted++] = (struct transfer){
            (int)coupling->indices, 0,
            tl_device_bytes(search->solver->backend, coupling->indices, items), data};
    }
    return tl_arrays_read(search->solver->backend, list, wanted, error);
}

/* Counts the uses of a block's pair, or places them once there is a list. */
static void visit_lanes(const struct search *search, const int *one, const int *other, int place)
{
    int ground = search->sparsity->count, *ends = search->use_ends;
    int lowers[BLOCK];
    struct use uses[BLOCK];
    for (int lane = 0; lane < BLOCK; lane++) {
        int a = one[lane] < ground ? one[lane] : ground;
        int b = other[lane] < ground ? other[lane] : ground;
        lowers[lane] = a == b ? ground : a < b ? a : b;
        uses[lane] = (struct use){a < b ? b : a, 2 * (place + lane) + (a > b)};
    }
    for (int lane = 0; !search->uses && lane < BLOCK; lane++)
        ends[lowers[lane]]++;
    for (int lane = 0; search->uses && lane < BLOCK; lane++)
        search->uses[ends[lowers[lane]]++] = uses[lane];
}

static void visit_uses(const struct search *search)
{
    int grounds[BLOCK], place = 0;
    for (int lane = 0; lane < BLOCK; lane++)
        grounds[lane] = search->sparsity->count;
    for (int i = 0; i < search->coupling_count; i++) {
        const struct coupling *coupling = &search->couplings[i];
        size_t fields = tl_arrays[coupling->indices].item_size / sizeof(int);
        for (int e = coupling->first; e < coupling->first + coupling->count; e += BLOCK) {
            const int *block = search->indices[i] + BLOCK_INDEX(e, 0, fields);
            for (int pair = 0; pair < coupling->pair_count; pair++, place += BLOCK) {
                const int *own = coupling->pairs[pair];
                visit_lanes(search, block + (size_t)own[0] * BLOCK,
                            own[1] == COUPLED_TO_GROUND ? grounds : block + (size_t)own[1] * BLOCK,
                            place);
            }
        }
    }
}

static tulle_status list_uses(struct search *search, tulle_error *error)
{
    size_t total = 0;
    for (int i = 0; i < search->coupling_count; i++)
        total += (size_t)search->couplings[i].count * search->couplings[i].pair_count;
    if (total > INT_MAX / 2)
        return FAIL(error, TULLE_NO_MEMORY,
                    "the world has more elements than the implicit step can index");
    search->use_ends = TAKE(&search->scratch, int, search->sparsity->count + 1);
    search->edges = TAKE(&search->scratch, int, total);
    struct use *uses = TAKE_UNZEROED(&search->scratch, struct use, total);
    if (!search->use_ends || !search->edges || !uses)
        return OUT_OF_MEMORY(error);
    visit_uses(search);
    for (int i = 0, first = 0; i <= search->sparsity->count; i++) {
        int count = search->use_ends[i];
        search->use_ends[i] = first;
        first += count;
    }
    search->uses = uses;
    visit_uses(search);
    return TULLE_OK;
}

/* Numbers the edges from 1, by their lower particle, whose last is left in `last_edge`. Edge e's
 * higher particle is left in use e - 1. */
static void number_edges(const struct search *search, int *edge_to, int *last_edge)
{
    struct use *uses = search->uses;
    int last = 0;
    for (int lower = 0, at = 0; lower < search->sparsity->count; lower++) {
        int before = last;
        for (int end = search->use_ends[lower]; at < end; at++) {
            struct use use = uses[at];
            int known = edge_to[use.higher], is_new = known <= before;
            uses[last].higher = use.higher;
            last += is_new;
            int edge = edge_to[use.higher] = known + is_new * (last - known);
            search->edges[use.place >> 1] = edge * (1 - 2 * (use.place & 1));
        }
        last_edge[lower] = last;
    }
    linear_of(search->solver)->edge_count = last + 1;
}

static bool list_neighbours(struct search *search)
{
    struct sparsity *sparsity = search->sparsity;
    int count = sparsity->count;
    int *next = TAKE(&search->scratch, int, count + 1), *last = TAKE(&search->scratch, int, count);
    int *first = sparsity->first = TAKE(search->pool, int, count + 2);
    sparsity->ground_edges = TAKE(search->pool, int, count);
    if (!next || !last || !first || !sparsity->ground_edges)
        return false;
    number_edges(search, next, last);
    for (int lower = 0, e = 0; lower < count; lower++) {
        for (; e < last[lower]; e++) {
            first[search->uses[e].higher + 1]++;
            first[lower + 1] += search->uses[e].higher < count;
        }
        next[lower] = first[lower];
        first[lower + 1] += first[lower];
    }
    struct neighbour *list = sparsity->neighbours =
        TAKE_UNZEROED(search->pool, struct neighbour, first[count]);
    for (int lower = 0, e = 0; list && lower < count; lower++) {
        for (int own = next[lower]; e < last[lower]; e++) {
            int higher = search->uses[e].higher;
            if (higher == count) {
                sparsity->ground_edges[lower] = e + 1;
                continue;
            }
            list[own++] = (struct neighbour){higher, e + 1};
            list[next[higher]++] = (struct neighbour){lower, -e - 1};
        }
    }
    return list != NULL;
}

static tulle_status find(struct search *search, tulle_error *error)
{
    TRY(read_couplings(search, error));
    TRY(list_uses(search, error));
    if (!list_neighbours(search))
        return OUT_OF_MEMORY(error);
    const int *edges = search->edges;
    for (int i = 0; i < search->coupling_count; i++) {
        const struct coupling *coupling = &search->couplings[i];
        TRY(tl_send_whole(search->solver, coupling->edges, coupling->count, edges, error));
        edges += (size_t)coupling->count * coupling->pair_count;
    }
    return TULLE_OK;
}

tulle_status tl_find_sparsity(struct solver *solver, struct pool *pool, struct sparsity *sparsity,
                              tulle_error *error)
{
    *sparsity = (struct sparsity){.count = solver->extents[DOMAIN_BODY_PARTICLES]};
    struct search search = {.solver = solver, .pool = pool, .sparsity = sparsity};
    tulle_status status = find(&search, error);
    tl_pool_free(&search.scratch);
    return status;
}
