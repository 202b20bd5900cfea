/* Makes a solid's new stars: their members, the members' shape gradients, and their moduli. */
#include "base/room.h"
#include "kernels/elastic/stress.h"
#include "mesh/buckets.h"
#include "solver/elastic/elastic.h"

#include <limits.h>

/* Of a tetrahedron at rest. */
struct tet_share {
    const uint32_t *corners;
    v3 gradients[4]; /* of its corners' shape functions, times its volume */
    double volume;
    struct moduli moduli;
};

struct star_maker {
    struct stars *stars;
    struct star *list;
    struct tet_share *shares; /* of the tetrahedra that are in a new star */
    struct buckets corners;   /* of those, at each new star's centre */
    int *member_of;           /* for each vertex: its place in the last star that has it */
};

static struct tet_share share_of(const struct model_object *solid, size_t t)
{
    struct tet_share share = {.corners = solid->tets + 4 * t, .moduli = tl_tet_moduli(solid, t)};
    v3 sides[3];
    tl_tet_sides(solid, solid->mesh.positions, t, sides);
    share.volume = tl_scale_tet_sides(solid, t, sides);
    v3 *g = share.gradients;
    g[1] = v3_scale(v3_cross(sides[1], sides[2]), 1.0 / 6);
    g[2] = v3_scale(v3_cross(sides[2], sides[0]), 1.0 / 6);
    g[3] = v3_scale(v3_cross(sides[0], sides[1]), 1.0 / 6);
    g[0] = v3_scale(v3_add(v3_add(g[1], g[2]), g[3]), -1);
    return share;
}

static bool find_shares(struct star_maker *maker, const struct model_object *solid,
                        struct pool *pool)
{
    int count = 0, *tets = TAKE_UNZEROED(pool, int, solid->tet_count);
    if (!tets)
        return false;
    for (int t = 0; t < solid->tet_count; t++) {
        bool is_known = true;
        for (size_t k = 0; k < 4; k++)
            is_known &= maker->list[solid->tets[4 * (size_t)t + k]].has_members;
        tets[count] = t;
        count += !is_known;
    }
    int *centres = TAKE(pool, int, 4 * (size_t)count);
    maker->shares = TAKE(pool, struct tet_share, count);
    if (!centres || !maker->shares)
        return false;
    for (size_t i = 0; i < (size_t)count; i++) {
        maker->shares[i] = share_of(solid, (size_t)tets[i]);
        for (size_t k = 0; k < 4; k++) {
            uint32_t v = maker->shares[i].corners[k];
            centres[4 * i + k] = maker->list[v].has_members ? -1 : (int)v;
        }
    }
    return tl_buckets_fill(pool, centres, 4 * count, solid->mesh.vertex_count, &maker->corners);
}

static bool list_members(const struct star_maker *maker, int centre)
{
    struct stars *stars = maker->stars;
    int first = stars->member_count, end = first + 1, size = bucket_size(&maker->corners, centre);
    size_t most = (size_t)end + 3 * (size_t)size;
    struct star_member *members =
        most > INT_MAX / 2
            ? NULL
            : with_room_for(stars->members, &stars->member_room, most, sizeof *members);
    if (!members)
        return false;
    stars->members = members;
    members[first] = (struct star_member){centre, first};
    for (int i = 0; i < size; i++) {
        int corner = bucket_items(&maker->corners, centre)[i];
        for (int k = 1; k < 4; k++) {
            int other = (int)maker->shares[corner / 4].corners[(corner + k) % 4], place = end;
            if (maker->member_of[other] >= first)
                continue;
            maker->member_of[other] = end++;
            for (; place > first + 1 && members[place - 1].vertex > other; place--)
                members[place] = members[place - 1];
            members[place] = (struct star_member){other, 0};
        }
    }
    for (int m = first; m < end; m++)
        maker->list[members[m].vertex].has_pairs = false;
    maker->list[centre].members = (struct item_range){first, end};
    maker->list[centre].has_members = true;
    stars->member_count = end;
    stars->star_count++;
    return true;
}

/* `shapes` are its members', and start as zeros. */
static void measure_star(const struct star_maker *maker, int centre, scalar4 *shapes)
{
    struct star *star = maker->list + centre;
    int size = star->members.end - star->members.first;
    for (int m = 0; m < size; m++)
        maker->member_of[maker->stars->members[star->members.first + m].vertex] = m;
    struct star_sums sums = empty_star();
    for (int i = 0; i < bucket_size(&maker->corners, centre); i++) {
        const struct tet_share *share =
            maker->shares + bucket_items(&maker->corners, centre)[i] / 4;
        add_star_moduli(&sums, share->moduli, share->volume);
        for (int k = 0; k < 4; k++) {
            scalar4 *shape = shapes + maker->member_of[share->corners[k]];
            shape->x += share->gradients[k].x;
            shape->y += share->gradients[k].y;
            shape->z += share->gradients[k].z;
        }
    }
    double scale = sums.volume > 0 ? 1 / sums.volume : 0;
    for (scalar4 *shape = shapes; shape < shapes + size; shape++)
        *shape = SCALAR4(shape->x * scale, shape->y * scale, shape->z * scale, 0);
    star->moduli = star_moduli(sums.least, sums.most_mu);
    star->volume = sums.volume;
}

tulle_status tl_add_star_members(struct stars *stars, const struct packing *packing,
                                 tulle_error *error)
{
    const struct model_object *solid = packing->object;
    const struct surface *surface = &packing->range->topology->surface;
    struct star_maker maker = {.stars = stars,
                               .list = stars->solids[packing->index].list,
                               .member_of = TAKE(packing->pool, int, solid->mesh.vertex_count)};
    if (!maker.member_of || !find_shares(&maker, solid, packing->pool))
        return OUT_OF_MEMORY(error);
    int first = stars->member_count;
    /* In the particles' order, in which the kernels will come to them. */
    for (int v = 0; v < surface->vertex_count; v++)
        if (!maker.list[surface->user_vertex[v]].has_members &&
            !list_members(&maker, surface->user_vertex[v]))
            return OUT_OF_MEMORY(error);
    scalar4 *shapes = TAKE(packing->pool, scalar4, stars->member_count - first);
    if (!shapes)
        return OUT_OF_MEMORY(error);
    for (int m = first; m < stars->member_count;) {
        int centre = stars->members[m].vertex;
        measure_star(&maker, centre, shapes + (m - first));
        m = maker.list[centre].members.end;
    }
    return tl_array_write(packing->solver->backend, ARRAY_star_shape, first,
                          stars->member_count - first, shapes, error);
}
