/* The normal stencils of a solid's vertices on creases and corners. Self-contact takes a vertex to
 * face the triangles that its normal opposes. A normal that leans the wrong way at a wound's rim
 * would catch the vertex on the other lip's outer face. So each stencil is chosen to come near the
 * angle-weighted normal (Thürmer and Wüthrich 1998), which lies between those of the faces. */
#include "mesh/buckets.h"
#include "solver/buffer/topology.h"

/* The cosine to that normal with which a stencil is left as it is. */
static const double near_enough = 0.95;

enum { MOST_NEIGHBOURS = 12 };

static v3 difference(const struct surface *surface, const int *ends)
{
    return v3_sub(surface->rest[ends[0]], surface->rest[ends[1]]);
}

static v3 face_at(const struct surface *surface, int corner, v3 *sides)
{
    const int *triangle = surface->triangles[corner / 3];
    for (int k = 0; k < 2; k++)
        sides[k] = v3_sub(surface->rest[triangle[(corner + 1 + k) % 3]],
                          surface->rest[triangle[corner % 3]]);
    return v3_cross(sides[0], sides[1]);
}

static bool suits_all_faces(const struct surface *surface, const int *corners, int count,
                            const int *stencil)
{
    v3 own = v3_cross(difference(surface, stencil), difference(surface, stencil + 2)), sides[2];
    for (int i = 0; i < count; i++) {
        v3 face = face_at(surface, corners[i], sides);
        double along = v3_dot(own, face);
        if (along * fabs(along) <= near_enough * v3_dot(own, own) * v3_dot(face, face))
            return false;
    }
    return true;
}

static v3 weighted_normal(const struct surface *surface, const int *corners, int count)
{
    v3 sum = {0, 0, 0}, sides[2];
    for (int i = 0; i < count; i++) {
        v3 face = face_at(surface, corners[i], sides);
        sum = v3_add(sum,
                     v3_scale(v3_unit(face), atan2(v3_length(face), v3_dot(sides[0], sides[1]))));
    }
    return v3_unit(sum);
}

/* The first difference lies most nearly across the normal, and the second then best completes it.
 * One that is almost parallel to the first would turn wildly under strain, and counts for less. */
static void choose_stencil(const struct surface *surface, const int *ring, int count, v3 normal,
                           int *stencil)
{
    for (int second = 0; second < 2; second++) {
        v3 first = v3_unit(difference(surface, stencil));
        double best = -INFINITY;
        for (int i = 1; i < count; i++) {
            for (int k = 0; k < i; k++) {
                v3 apart = difference(surface, (int[]){ring[i], ring[k]});
                v3 tried = second ? v3_cross(first, apart) : apart;
                double along = v3_dot(tried, normal), size = v3_dot(apart, apart) + 1e-300;
                double score = second ? along * along / (v3_dot(tried, tried) + 0.05 * size)
                                      : -along * along / size;
                if (score <= best)
                    continue;
                best = score;
                stencil[2 * second + (along < 0)] = ring[i];
                stencil[2 * second + (along >= 0)] = ring[k];
            }
        }
    }
}

tulle_status tl_mend_crease_stencils(struct topology *topology, struct pool *scratch,
                                     tulle_error *error)
{
    const struct surface *surface = &topology->surface;
    struct buckets fans;
    if (!tl_buckets_fill(scratch, (const int *)surface->triangles, 3 * surface->triangle_count,
                         surface->vertex_count, &fans))
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < surface->vertex_count; v++) {
        const int *corners = bucket_items(&fans, v);
        int count = bucket_size(&fans, v), *stencil = topology->normal_stencil[v];
        if (suits_all_faces(surface, corners, count, stencil))
            continue;
        v3 normal = weighted_normal(surface, corners, count);
        v3 own = v3_cross(difference(surface, stencil), difference(surface, stencil + 2));
        if (v3_dot(v3_unit(own), normal) > near_enough)
            continue;
        int ring[MOST_NEIGHBOURS], size = count < MOST_NEIGHBOURS ? count : MOST_NEIGHBOURS;
        for (int i = 0; i < size; i++)
            ring[i] = surface->triangles[corners[i] / 3][(corners[i] + 1) % 3];
        choose_stencil(surface, ring, size, normal, stencil);
    }
    return TULLE_OK;
}
