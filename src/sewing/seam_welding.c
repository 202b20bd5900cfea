/* Welds the closed seams outside the obstacles. The two sides of a taut seam may lie on either side
 * of a ridge, so that their mean is inside it, or has an edge through it. Such a vertex is lifted
 * along the normals of the faces that its edges cross, until they are clear. */
#include "sewing/sewing_world.h"

enum { MOST_LIFTS = 20 };
/* In edges: each lift. */
static const double lift = 0.04;

struct weld {
    int sides; /* its loose vertices */
    v3 mean, way;
};

/* Of the first face on the way, or zero. */
static v3 crossed_normal(const struct obstacles *body, v3 from, v3 to)
{
    struct mesh_point hit =
        tl_first_hit(&body->tree, from, v3_sub(to, from), &(struct nearest_limits){.distance = 1});
    return hit.triangle < 0 ? (v3){0, 0, 0} : tl_face_normal(body, hit.triangle);
}

/* Returns whether any weld has a way to go. */
static bool find_ways(const struct sewing *sewing, const double *positions, struct weld *welds)
{
    const tulle_garment *shown = &sewing->garment->shown;
    bool found = false;
    for (size_t v = 0; v < shown->vertex_count; v++)
        welds[v].way = (v3){0, 0, 0};
    for (size_t i = 0; i < 3 * shown->triangle_count; i++) {
        struct weld *weld = &welds[shown->triangles[i]];
        for (size_t k = 1; weld->sides > 1 && k < 3; k++) {
            v3 from = v3_at(positions, shown->triangles[i]);
            v3 to = v3_at(positions, shown->triangles[i - i % 3 + (i + k) % 3]);
            weld->way = v3_add(weld->way, v3_add(crossed_normal(&sewing->obstacles, from, to),
                                                 crossed_normal(&sewing->obstacles, to, from)));
        }
        found |= v3_length(weld->way) > 0;
    }
    return found;
}

tulle_status tl_weld_seams(struct sewing *sewing, double *positions)
{
    const struct garment *garment = sewing->garment;
    size_t count = garment->shown.vertex_count;
    struct weld *welds = TAKE(&sewing->pool, struct weld, count);
    if (!welds || !tl_garment_weld(garment, sewing->loose, positions))
        return OUT_OF_MEMORY(sewing->error);
    if (sewing->obstacles.mesh.triangle_count == 0)
        return TULLE_OK;
    for (size_t v = 0; v < garment->loose_count; v++) {
        welds[garment->welded_of[v]].sides++;
        welds[garment->welded_of[v]].mean = v3_at(positions, garment->welded_of[v]);
    }
    /* One that no lift clears was tangled before the weld, and goes back. */
    for (int round = 0; round <= MOST_LIFTS && find_ways(sewing, positions, welds); round++) {
        for (size_t v = 0; v < count; v++) {
            v3 step = v3_scale(v3_unit(welds[v].way), lift * garment->shown.edge_length);
            if (v3_length(step) > 0)
                v3_put(positions, v,
                       round < MOST_LIFTS ? v3_add(v3_at(positions, v), step) : welds[v].mean);
        }
    }
    return TULLE_OK;
}
