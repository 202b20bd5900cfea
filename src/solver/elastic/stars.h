/* The stars of kernels/elastic/nodal_strain.cl on the host, while they are packed. */
#ifndef TL_SOLVER_ELASTIC_STARS_H
#define TL_SOLVER_ELASTIC_STARS_H

#include "solver/module.h"

struct star_member {
    int particle;
    int mirror; /* the star's centre, as a member of that particle's star */
};

struct member_range {
    int first, end;
};

/* Those of all neo-Hookean solids. A star's centre is its first member, and the others rise. */
struct stars {
    struct pool pool;
    int count, member_count;
    int *firsts;                      /* of each star's members */
    struct member_range *of_particle; /* empty where it has no star */
    struct star_member *members;
    scalar4 *shapes;    /* for each member */
    scalar4 *gyrations; /* three for each object */
    scalar4 *materials; /* for each particle */
};

/* The pairs of particles that share a star, and for each the members that it is in those stars. */
struct star_pairs {
    int *indices, *first_term;
    int (*terms)[2];
    int count, term_count;
};

/* star_pairs.c: false where memory ran out. */
bool tl_list_star_pairs(const struct stars *stars, int particles, struct pool *pool,
                        struct star_pairs *pairs);

#endif
