/* The matrix's sparsity pattern. Its first edges are the stars' pairs, which are known to differ.
 * The others are read from the elements' own index arrays, so a module need only say which of an
 * element's particles are coupled. They are found by a counting sort, with no search. */
#include "solver/elastic/elastic.h"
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
    struct workspace *workspace;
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
    size_t most_edges = total + (size_t)elastic_of(search->solver)->star_pair_count;
    if (most_edges > INT_MAX / 2)
        return FAIL(error, TULLE_NO_MEMORY,
                    "the world has more elements than the implicit step can index");
    search->use_ends = TAKE(&search->scratch, int, search->sparsity->count + 1);
    search->edges = TAKE(&search->scratch, int, total);
    struct use *uses = TAKE_UNZEROED(&search->scratch, struct use, total);
    search->sparsity->ends = tl_workspace_take(search->workspace, most_edges + 1, sizeof(int[2]));
    if (!search->use_ends || !search->edges || !uses || !search->sparsity->ends)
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

static bool list_neighbours(const struct search *search)
{
    struct sparsity *sparsity = search->sparsity;
    int count = sparsity->count, edge_count = sparsity->edge_count, (*ends)[2] = sparsity->ends;
    /* Counts are kept two places up, so that filling moves each start to where it belongs. */
    int *first = sparsity->first = TAKE(search->pool, int, count + 3);
    struct neighbour *list = sparsity->neighbours =
        BORROW(search->workspace, struct neighbour, 2 * (size_t)edge_count);
    if (!first || !list)
        return false;
    for (int e = 0; e < edge_count; e++) {
        first[ends[e][0] + 2] += ends[e][1] < count;
        first[ends[e][1] + 2]++;
    }
    for (int i = 0; i < count; i++)
        first[i + 2] += first[i + 1];
    for (int e = 0; e < edge_count; e++) {
        int one = ends[e][0], other = ends[e][1];
        if (other == count)
            continue;
        list[first[one + 1]++] = (struct neighbour){other, e + 1};
        list[first[other + 1]++] = (struct neighbour){one, -e - 1};
    }
    return true;
}

/* Gives each use its edge, and appends those that the lists of neighbours lack. Returns how many
 * of those join two particles, or -1 where memory ran out. */
static int number_edges(struct search *search)
{
    struct sparsity *sparsity = search->sparsity;
    /* For each particle: the last lower one that is coupled to it, plus 1, and their edge. */
    struct neighbour *known = TAKE(&search->scratch, struct neighbour, sparsity->count + 1);
    sparsity->ground_edges = TAKE(search->pool, int, sparsity->count);
    if (!known || !sparsity->ground_edges)
        return -1;
    int last = sparsity->edge_count, grounded = 0;
    for (int lower = 0, at = 0; lower < sparsity->count; lower++) {
        for (int k = sparsity->first[lower], end = sparsity->first[lower + 1]; k < end; k++)
            known[sparsity->neighbours[k].particle] =
                (struct neighbour){lower + 1, sparsity->neighbours[k].edge};
        for (int end = search->use_ends[lower]; at < end; at++) {
            struct use use = search->uses[at];
            int edge = known[use.higher].edge, is_new = known[use.higher].particle != lower + 1;
            sparsity->ends[last][0] = lower;
            sparsity->ends[last][1] = use.higher;
            last += is_new;
            edge += is_new * (last - edge);
            known[use.higher] = (struct neighbour){lower + 1, edge};
            search->edges[use.place >> 1] = edge * (1 - 2 * (use.place & 1));
        }
        if (known[sparsity->count].particle == lower + 1) {
            sparsity->ground_edges[lower] = known[sparsity->count].edge;
            grounded++;
        }
    }
    int added = last - sparsity->edge_count - grounded;
    sparsity->edge_count = last;
    return added;
}

static bool find_edges(struct search *search)
{
    struct sparsity *sparsity = search->sparsity;
    sparsity->edge_count = elastic_of(search->solver)->star_pair_count;
    tl_list_star_pairs(search->solver, sparsity->ends);
    int added = list_neighbours(search) ? number_edges(search) : -1;
    return added == 0 || (added > 0 && list_neighbours(search));
}

static tulle_status find(struct search *search, tulle_error *error)
{
    TRY(read_couplings(search, error));
    TRY(list_uses(search, error));
    if (!find_edges(search))
        return OUT_OF_MEMORY(error);
    linear_of(search->solver)->edge_count = search->sparsity->edge_count + 1;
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
    struct search search = {.solver = solver,
                            .pool = pool,
                            .workspace = &linear_of(solver)->workspace,
                            .sparsity = sparsity};
    tulle_status status = find(&search, error);
    tl_pool_free(&search.scratch);
    return status;
}
