/* Lifts cloth out of the obstacles: each vertex along the normals of the faces that its edges
 * cross, until they are clear. The two sides of a taut seam need it, since their mean may lie in a
 * ridge. */
#include "sewing/sewing_world.h"

enum { MOST_LIFTS = 20 };
/* In edges: each lift. */
static const double lift = 0.04;

/* Of the first face on the way, or zero. */
static v3 crossed_normal(const struct obstacles *body, v3 from, v3 to)
{
    struct mesh_point hit =
        tl_first_hit(&body->tree, from, v3_sub(to, from), &(struct nearest_limits){.distance = 1});
    return hit.triangle < 0 ? (v3){0, 0, 0} : tl_face_normal(body, hit.triangle);
}

/* Returns whether any vertex has a way to go. */
static bool find_ways(const struct obstacles *body, const struct raw_mesh *cloth,
                      const bool *may_move, v3 *ways)
{
    bool found = false;
    for (int v = 0; v < cloth->vertex_count; v++)
        ways[v] = (v3){0, 0, 0};
    for (size_t i = 0; i < 3 * (size_t)cloth->triangle_count; i++) {
        uint32_t v = cloth->triangles[i];
        for (size_t k = 1; (!may_move || may_move[v]) && k < 3; k++) {
            v3 from = v3_at(cloth->positions, v);
            v3 to = v3_at(cloth->positions, cloth->triangles[i - i % 3 + (i + k) % 3]);
            ways[v] = v3_add(
                ways[v], v3_add(crossed_normal(body, from, to), crossed_normal(body, to, from)));
        }
        found |= v3_length(ways[v]) > 0;
    }
    return found;
}

bool tl_lift_cloth(struct pool *pool, const struct obstacles *body, struct raw_mesh cloth,
                   double edge_length, const bool *may_move, double *positions)
{
    v3 *ways = TAKE(pool, v3, cloth.vertex_count), *starts = TAKE(pool, v3, cloth.vertex_count);
    if (!ways || !starts)
        return false;
    cloth.positions = positions;
    for (int v = 0; v < cloth.vertex_count; v++)
        starts[v] = v3_at(positions, v);
    /* One that no lift clears is tangled, and goes back. */
    for (int round = 0; round <= MOST_LIFTS && find_ways(body, &cloth, may_move, ways); round++) {
        for (int v = 0; v < cloth.vertex_count; v++) {
            v3 step = v3_scale(v3_unit(ways[v]), lift * edge_length);
            if (v3_length(step) > 0)
                v3_put(positions, v,
                       round < MOST_LIFTS ? v3_add(v3_at(positions, v), step) : starts[v]);
        }
    }
    return true;
}

tulle_status tl_weld_seams(struct sewing *sewing, double *positions)
{
    const struct garment *garment = sewing->garment;
    struct raw_mesh cloth = {.vertex_count = (int)garment->shown.vertex_count,
                             .triangle_count = (int)garment->shown.triangle_count,
                             .triangles = garment->shown.triangles};
    bool *is_met = TAKE(&sewing->pool, bool, cloth.vertex_count);
    bool *is_weld = TAKE(&sewing->pool, bool, cloth.vertex_count);
    if (!is_met || !is_weld || !tl_garment_weld(garment, sewing->loose, positions))
        return OUT_OF_MEMORY(sewing->error);
    for (size_t v = 0; v < garment->loose_count; v++) {
        is_weld[garment->welded_of[v]] = is_met[garment->welded_of[v]];
        is_met[garment->welded_of[v]] = true;
    }
    if (sewing->obstacles.mesh.triangle_count > 0 &&
        !tl_lift_cloth(&sewing->pool, &sewing->obstacles, cloth, garment->shown.edge_length,
                       is_weld, positions))
        return OUT_OF_MEMORY(sewing->error);
    return TULLE_OK;
}
