/* Lists the terms of the stars' stiffness by their pair of particles, with a counting sort at each
 * lower particle. Each cut needs this anew, so the inner loops have no branch. */
#include "solver/elastic/stars.h"

#include <limits.h>

struct term {
    int own, other; /* two members of one star */
    int particle;   /* the other's */
};

struct pair_finder {
    const struct stars *stars;
    struct star_pairs *pairs;
    /* Of one lower particle: its terms, the other particle of each of its pairs, and for each
     * particle a count of terms. */
    struct term *terms;
    int *others, *counts;
};

/* Finds the terms whose lower particle this is. Returns their count, and counts its pairs. */
static int find_terms(const struct pair_finder *finder, int lower, int *pair_count)
{
    const struct star_member *members = finder->stars->members;
    struct member_range star = finder->stars->of_particle[lower];
    struct term *terms = finder->terms;
    int count = 0, found = 0;
    for (int m = star.first; m < star.end; m++) {
        int centre = members[m].particle, own = members[m].mirror, n = own + 1;
        struct member_range shared = finder->stars->of_particle[centre];
        while (m == star.first && n < shared.end && members[n].particle < lower)
            n++;
        terms[count] = (struct term){own, shared.first, centre};
        count += centre > lower;
        for (; n < shared.end; n++)
            terms[count++] = (struct term){own, n, members[n].particle};
    }
    for (int i = 0; i < count; i++) {
        int other = terms[i].particle;
        finder->others[found] = other;
        found += finder->counts[other]++ == 0;
    }
    *pair_count = found;
    return count;
}

static void add_pairs(const struct pair_finder *finder, int lower)
{
    struct star_pairs *pairs = finder->pairs;
    int found = 0, count = find_terms(finder, lower, &found), *next = finder->counts;
    for (int i = 0, pair = pairs->count, first = pairs->term_count; i < found; i++, pair++) {
        int other = finder->others[i], size = next[other];
        pairs->indices[BLOCK_INDEX(pair, 0, 2)] = lower;
        pairs->indices[BLOCK_INDEX(pair, 1, 2)] = other;
        pairs->first_term[pair] = next[other] = first;
        first += size;
    }
    for (int i = 0; i < count; i++) {
        struct term found_term = finder->terms[i];
        int *term = pairs->terms[next[found_term.particle]++];
        term[0] = found_term.own;
        term[1] = found_term.other;
    }
    for (int i = 0; i < found; i++)
        next[finder->others[i]] = 0;
    pairs->count += found;
    pairs->term_count += count;
}

/* Of all stars; and a bound on those of one lower particle. */
static size_t count_terms(const struct stars *stars, int particles, size_t *most)
{
    size_t total = 0;
    for (int particle = 0; particle < particles; particle++) {
        struct member_range star = stars->of_particle[particle];
        size_t size = (size_t)(star.end - star.first), own = 1;
        for (int m = star.first; m < star.end; m++) {
            struct member_range shared = stars->of_particle[stars->members[m].particle];
            own += (size_t)(shared.end - shared.first);
        }
        total += size > 0 ? size * (size - 1) / 2 : 0;
        *most = own > *most ? own : *most;
    }
    return total;
}

bool tl_list_star_pairs(const struct stars *stars, int particles, struct pool *pool,
                        struct star_pairs *pairs)
{
    size_t most = 0, room = count_terms(stars, particles, &most) + 2 * (size_t)BLOCK;
    if (room > INT_MAX)
        return false;
    *pairs = (struct star_pairs){.indices = TAKE_UNZEROED(pool, int, 2 * room),
                                 .first_term = TAKE_UNZEROED(pool, int, room),
                                 .terms = tl_pool_take_unzeroed(pool, room, sizeof *pairs->terms)};
    struct pair_finder finder = {stars, pairs, TAKE(pool, struct term, most), TAKE(pool, int, most),
                                 TAKE(pool, int, particles)};
    if (pool->failed)
        return false;
    for (int lower = 0; lower < particles; lower++)
        add_pairs(&finder, lower);
    for (int pair = pairs->count; pair < whole_blocks(pairs->count + 1); pair++) {
        pairs->indices[BLOCK_INDEX(pair, 0, 2)] = pairs->indices[BLOCK_INDEX(pair, 1, 2)] = 0;
        pairs->first_term[pair] = pairs->term_count;
    }
    return true;
}
