/* The stars of kernels/elastic/nodal_strain.cl on the host. They outlast layouts, so they go by the
 * user's numbering, which cuts only extend. A star whose tetrahedra change is appended anew, on the
 * host and the device, and so are its members' pairs. All else stays where it is.
 *
 * Only where things are stored depends on that history. The order of every sum follows from the
 * mesh as it is now, so a resumed run has the same bytes. */
#ifndef TL_SOLVER_ELASTIC_STARS_H
#define TL_SOLVER_ELASTIC_STARS_H

#include "kernels/elastic/tetrahedron_energy.h"
#include "solver/module.h"

struct item_range {
    int first, end;
};

struct star {
    uint64_t key;              /* a hash of its tetrahedra; 0 if it has none */
    struct item_range members; /* its centre, and then the others by rising vertex */
    struct item_range pairs;   /* those whose lower vertex is its centre */
    bool has_members, has_pairs;
    struct moduli moduli;
    double volume;
};

struct star_member {
    int vertex;
    int mirror; /* the star's centre, as a member of that vertex's star */
};

/* Two vertices that share a star. It has a term for each star that they share. */
struct star_pair {
    int higher;
    int first_term; /* its terms end where the next pair's start */
};

struct solid_stars {
    uint64_t id;
    int count;
    struct star *list; /* for each of the user's vertices; NULL for an object that has no stars */
};

/* Those of all neo-Hookean solids. All zeros is none. */
struct stars {
    struct pool pool;
    struct solid_stars *solids; /* for each object */
    int solid_count;
    struct star_member *members; /* the first is in no star, and has a gradient of 0 */
    struct star_pair *pairs;     /* with one more, which ends the last one's terms */
    size_t member_room, pair_room;
    int star_count, member_count, pair_count, term_count; /* with those that were replaced */
};

/* stars.c: brings them up to the model, with the arrays `star_shape` and `star_term`. After a
 * failure they must be freed. */
tulle_status tl_update_stars(struct stars *stars, struct solver *solver, const struct model *model,
                             tulle_error *error);
void tl_stars_free(struct stars *stars);

/* star_members.c: makes those of a solid's stars that have no members. */
tulle_status tl_add_star_members(struct stars *stars, const struct packing *packing,
                                 tulle_error *error);
/* star_pairs.c: then gives pairs to those that have none. */
tulle_status tl_add_star_pairs(struct stars *stars, const struct packing *packing,
                               tulle_error *error);

#endif
