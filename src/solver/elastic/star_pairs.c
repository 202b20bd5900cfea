/* Lists the terms of the stars' stiffness by their pair of particles, with a counting sort at each
 * lower particle. Each cut needs this anew, so the inner loops have no branch. */
#include "solver/elastic/stars.h"

#include <limits.h>

struct term {
    int own, other; /* two members of one star */
    int pair;       /* among those of the lower particle */
};

struct pair_finder {
    const struct stars *stars;
    struct star_pairs *pairs;
    int *pair_of; /* for each particle: 1 + its latest pair with a lower one */
    /* Of one lower particle: its terms, and for each of its pairs the other particle and a count.
     */
    struct term *terms;
    int *others, *counts;
};

/* Finds the terms whose lower particle this is. Returns their count, and counts its pairs. */
static int find_terms(const struct pair_finder *finder, int lower, int *pair_count)
{
    const struct star_member *members = finder->stars->members;
    struct member_range star = finder->stars->of_particle[lower];
    int first_pair = finder->pairs->count, count = 0, found = 0;
    for (int m = star.first; m < star.end; m++) {
        struct member_range shared = finder->stars->of_particle[members[m].particle];
        int own = members[m].mirror, n = own + 1;
        while (m == star.first && n < shared.end && members[n].particle < lower)
            n++;
        finder->terms[count] = (struct term){own, shared.first, 0};
        count += members[m].particle > lower;
        for (; n < shared.end; n++)
            finder->terms[count++] = (struct term){own, n, 0};
    }
    for (int i = 0; i < count; i++) {
        int other = finder->others[found] = members[finder->terms[i].other].particle;
        int known = finder->pair_of[other] - first_pair;
        found += known <= 0;
        int pair = finder->terms[i].pair = (known <= 0 ? found : known) - 1;
        finder->pair_of[other] = first_pair + pair + 1;
        finder->counts[pair]++;
    }
    *pair_count = found;
    return count;
}

static void add_pairs(const struct pair_finder *finder, int lower)
{
    struct star_pairs *pairs = finder->pairs;
    int found = 0, count = find_terms(finder, lower, &found), *next = finder->counts;
    for (int i = 0, pair = pairs->count, first = pairs->term_count; i < found; i++, pair++) {
        int size = next[i];
        pairs->indices[BLOCK_INDEX(pair, 0, 2)] = lower;
        pairs->indices[BLOCK_INDEX(pair, 1, 2)] = finder->others[i];
        pairs->first_term[pair] = next[i] = first;
        first += size;
    }
    for (int i = 0; i < count; i++) {
        int *term = pairs->terms[next[finder->terms[i].pair]++];
        term[0] = finder->terms[i].own;
        term[1] = finder->terms[i].other;
    }
    for (int i = 0; i < found; i++)
        next[i] = 0;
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
    struct pair_finder finder = {stars,
                                 pairs,
                                 TAKE(pool, int, particles),
                                 TAKE(pool, struct term, most),
                                 TAKE(pool, int, most),
                                 TAKE(pool, int, most)};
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
