/* Follows a mesh's sleeves from their cuffs. The level sets of the distance from a cuff are rings
 * round the sleeve up to the armpit, and their centres give the arm that it was made on. */
#include "dressing/clothing.h"

enum { MOST_RINGS = 48, FEWEST_RINGS = 8 };

/* Of the source's height, between two rings. */
static const double ring_spacing = 0.01;
/* A ring that is this much longer than the one two before it has reached the trunk. */
static const double sudden_growth = 1.2;

/* Shortest paths along the edges, by Bellman-Ford. */
static void spread_distances(const struct clothing *clothing, double *distances)
{
    const struct raw_mesh *mesh = &clothing->mesh;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 3 * mesh->triangle_count; i++) {
            uint32_t from = mesh->triangles[i], to = mesh->triangles[i - i % 3 + (i + 1) % 3];
            double *a = &distances[clothing->welded[from]], *b = &distances[clothing->welded[to]];
            double nearer = fmin(*a, *b), *further = *a < *b ? b : a;
            if (nearer > 0.6 * clothing->source.height)
                continue;
            double through =
                nearer + v3_distance(v3_at(mesh->positions, from), v3_at(mesh->positions, to));
            changed |= through < *further - 1e-3 * clothing->source.height;
            *further = fmin(*further, through);
        }
    }
}

double *tl_distances_from_cuffs(struct pool *pool, const struct clothing *clothing)
{
    const struct raw_mesh *mesh = &clothing->mesh;
    double *distances = TAKE(pool, double, mesh->vertex_count);
    if (!distances)
        return NULL;
    for (int v = 0; v < mesh->vertex_count; v++) {
        const struct opening *cuff = &clothing->cuffs[v3_at(mesh->positions, v).x < 0];
        distances[v] = cuff->length > 0 && clothing->opening_of[v] == cuff->number ? 0 : INFINITY;
    }
    spread_distances(clothing, distances);
    return distances;
}

struct ring {
    v3 centre;
    double length;
};

static struct ring ring_at(const struct clothing *clothing, const double *distances, int side,
                           double distance)
{
    const struct raw_mesh *mesh = &clothing->mesh;
    struct ring ring = {0};
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles + 3 * (size_t)t;
        v3 ends[2];
        int count = 0;
        for (int k = 0; k < 3 && count < 2; k++) {
            double from = distances[clothing->welded[corners[k]]],
                   to = distances[clothing->welded[corners[(k + 1) % 3]]];
            if ((from < distance) != (to < distance) && isfinite(from + to))
                ends[count++] =
                    v3_between(triangle_corner(mesh, t, k), triangle_corner(mesh, t, (k + 1) % 3),
                               (distance - from) / (to - from));
        }
        double length = count == 2 && (ends[0].x < 0) == side ? v3_distance(ends[0], ends[1]) : 0;
        ring.length += length;
        if (length > 0)
            ring.centre =
                v3_between(ring.centre, v3_between(ends[0], ends[1], 0.5), length / ring.length);
    }
    return ring;
}

static bool is_near_trunk(const struct figure *source, v3 centre)
{
    return fabs(centre.x) < tl_section_at(source, source->armpit).half_width;
}

/* The arm keeps its lengths. Its shoulder goes to the nearest point of the sleeve's axis. */
static void fit_arm(struct clothing *clothing, const double *distances, int side)
{
    struct figure *source = &clothing->source;
    v3 *joints = source->arms[side].joints;
    const double lengths[] = {v3_distance(joints[LIMB_ROOT], joints[LIMB_MIDDLE]),
                              v3_distance(joints[LIMB_MIDDLE], joints[LIMB_END])};
    struct ring rings[MOST_RINGS];
    int count = 0;
    for (; count < MOST_RINGS; count++) {
        struct ring ring = rings[count] =
            ring_at(clothing, distances, side, (count + 0.5) * ring_spacing * source->height);
        if (ring.length == 0 || is_near_trunk(source, ring.centre) ||
            v3_distance(ring.centre, joints[LIMB_ROOT]) < 0.45 * lengths[0] ||
            (count > 1 && ring.length > sudden_growth * rings[count - 2].length))
            break;
    }
    if (count < FEWEST_RINGS)
        return;
    v3 top = rings[count - 1].centre, cuff = rings[0].centre;
    v3 way = v3_unit(v3_sub(rings[count - FEWEST_RINGS].centre, top));
    joints[LIMB_ROOT] = v3_add(top, v3_scale(way, v3_dot(v3_sub(joints[LIMB_ROOT], top), way)));
    joints[LIMB_MIDDLE] = v3_add(joints[LIMB_ROOT], v3_scale(way, lengths[0]));
    if (v3_dot(v3_sub(cuff, joints[LIMB_MIDDLE]), way) > lengths[1] / 3)
        way = v3_unit(v3_sub(cuff, joints[LIMB_MIDDLE]));
    joints[LIMB_END] = v3_add(joints[LIMB_MIDDLE], v3_scale(way, lengths[1]));
}

bool tl_fit_arms_to_sleeves(struct clothing *clothing)
{
    struct pool pool = {0};
    const double *distances = tl_distances_from_cuffs(&pool, clothing);
    for (int side = 0; distances && side < SIDES; side++)
        if (tl_has_sleeve(clothing, side))
            fit_arm(clothing, distances, side);
    tl_pool_free(&pool);
    return distances != NULL;
}
