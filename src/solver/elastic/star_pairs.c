/* Lists the terms of the stars' stiffness by their pair of vertices, with a counting sort at each
 * lower vertex. */
#include "base/room.h"
#include "solver/elastic/stars.h"

#include <limits.h>

struct term {
    int own, other; /* two members of one star */
    int vertex;     /* the other's */
};

struct pair_finder {
    struct stars *stars;
    struct star *list;
    int first_term;  /* of the new ones */
    int (*terms)[2]; /* those */
    /* Of one lower vertex: its terms, and for each vertex a count of them. */
    struct term *own_terms;
    int *counts;
};

/* Returns a bound on the terms whose lower vertex this is. */
static size_t find_mirrors(const struct pair_finder *finder, int lower)
{
    struct star_member *members = finder->stars->members;
    struct item_range own = finder->list[lower].members;
    size_t most = (size_t)(own.end - own.first);
    for (int m = own.first + 1; m < own.end; m++) {
        struct item_range shared = finder->list[members[m].vertex].members;
        int mirror = shared.first + 1;
        while (members[mirror].vertex < lower)
            mirror++;
        members[m].mirror = mirror;
        most += (size_t)(shared.end - mirror);
    }
    return most;
}

/* Finds the terms whose lower vertex this is, and returns their count. */
static int find_terms(const struct pair_finder *finder, int lower)
{
    const struct star_member *members = finder->stars->members;
    struct item_range star = finder->list[lower].members;
    struct term *terms = finder->own_terms;
    int count = 0;
    for (int m = star.first; m < star.end; m++) {
        int centre = members[m].vertex, own = members[m].mirror, n = own + 1;
        struct item_range shared = finder->list[centre].members;
        while (m == star.first && n < shared.end && members[n].vertex < lower)
            n++;
        terms[count] = (struct term){own, shared.first, centre};
        count += centre > lower;
        for (; n < shared.end; n++)
            terms[count++] = (struct term){own, n, members[n].vertex};
    }
    return count;
}

static bool add_pairs(const struct pair_finder *finder, int lower)
{
    struct stars *stars = finder->stars;
    int count = find_terms(finder, lower), *next = finder->counts;
    int first = stars->pair_count, end = first;
    struct star_pair *pairs = with_room_for(stars->pairs, &stars->pair_room,
                                            (size_t)first + (size_t)count + 1, sizeof *pairs);
    if (!pairs)
        return false;
    stars->pairs = pairs;
    for (int i = 0; i < count; i++) {
        pairs[end].higher = finder->own_terms[i].vertex;
        end += next[pairs[end].higher]++ == 0;
    }
    for (int pair = first; pair < end; pair++) {
        int size = next[pairs[pair].higher];
        pairs[pair].first_term = next[pairs[pair].higher] = stars->term_count;
        stars->term_count += size;
    }
    pairs[end].first_term = stars->term_count;
    for (int i = 0; i < count; i++) {
        struct term found = finder->own_terms[i];
        int *term = finder->terms[next[found.vertex]++ - finder->first_term];
        term[0] = found.own;
        term[1] = found.other;
    }
    for (int pair = first; pair < end; pair++)
        next[pairs[pair].higher] = 0;
    finder->list[lower].pairs = (struct item_range){first, end};
    finder->list[lower].has_pairs = true;
    stars->pair_count = end;
    return true;
}

tulle_status tl_add_star_pairs(struct stars *stars, const struct packing *packing,
                               tulle_error *error)
{
    const struct surface *surface = &packing->range->topology->surface;
    struct pair_finder finder = {stars, stars->solids[packing->index].list,
                                 .first_term = stars->term_count};
    size_t total = 0, most = 0;
    for (int v = 0; v < surface->vertex_count; v++) {
        int lower = surface->user_vertex[v];
        size_t own = finder.list[lower].has_pairs ? 0 : find_mirrors(&finder, lower);
        total += own;
        most = own > most ? own : most;
    }
    if (total > (size_t)(INT_MAX - stars->term_count))
        return OUT_OF_MEMORY(error);
    finder.terms = tl_pool_take_unzeroed(packing->pool, total, sizeof *finder.terms);
    finder.own_terms = TAKE(packing->pool, struct term, most + 1);
    finder.counts = TAKE(packing->pool, int, packing->object->mesh.vertex_count);
    if (packing->pool->failed)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < surface->vertex_count; v++)
        if (!finder.list[surface->user_vertex[v]].has_pairs &&
            !add_pairs(&finder, surface->user_vertex[v]))
            return OUT_OF_MEMORY(error);
    return tl_array_write(packing->solver->backend, ARRAY_star_term, finder.first_term,
                          stars->term_count - finder.first_term, finder.terms, error);
}
