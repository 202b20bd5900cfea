/* Tells a rig's figure from the capes and skirts that its file may also hold. Each
 * piece of a figure has the figure's inside on one side of it. A loose sheet has open air on both.
 */
#include "dressing/depth_map.h"
#include "dressing/figure.h"
#include "io/stream/file.h"
#include "mesh/spatial/nearest.h"

enum { SAMPLES = 200 };

/* Of the mesh's diagonal: how far to each side of a triangle the air is looked for. A sheet may
 * have two sides, or lie on another. */
static const double side_step = 0.012;
/* Of that diagonal squared. Fingers are as thin as a sheet, but two hands have half this area. */
static const double least_area = 0.04;

static bool is_loose_sheet(const struct bvh *tree, const tulle_submesh *part, double diagonal)
{
    double area = 0, excess = 0; /* of the sampled area that is in the open, over the rest */
    for (size_t i = 0; i < part->triangle_count; i++) {
        v3 normal =
            v3_scale(triangle_area_normal(tree->mesh, (int)(part->first_triangle + i)), 0.5);
        area += v3_length(normal);
        if (i % (part->triangle_count / SAMPLES + 1) != 0)
            continue;
        v3 point = {0, 0, 0};
        for (int k = 0; k < 3; k++)
            point = v3_add(
                point,
                v3_scale(triangle_corner(tree->mesh, (int)(part->first_triangle + i), k), 1.0 / 3));
        v3 aside = v3_scale(v3_unit(normal), side_step * diagonal);
        bool is_open = !tl_is_enclosed(tree, v3_add(point, aside)) &&
                       !tl_is_enclosed(tree, v3_sub(point, aside));
        excess += is_open ? v3_length(normal) : -v3_length(normal);
    }
    return excess > 0 && area > least_area * diagonal * diagonal;
}

bool tl_sort_parts(struct pool *pool, const tulle_rig *rig, const struct raw_mesh *mesh,
                   struct body_parts *parts)
{
    size_t count = 0, kept = 0, left = 0;
    while (tulle_rig_submesh_at(rig, count))
        count++;
    *parts = (struct body_parts){0};
    if (count < 2)
        return true;
    struct pool scratch = {0};
    struct bvh tree;
    struct box box = tl_mesh_bounds(mesh);
    const char **taken = TAKE(pool, const char *, count + 1),
               **left_out = TAKE(pool, const char *, count + 1);
    bool sorted = taken && left_out && tl_bvh_build(&scratch, mesh, &tree);
    for (size_t i = 0; sorted && i < count; i++) {
        const tulle_submesh *part = tulle_rig_submesh_at(rig, i);
        const char **name = is_loose_sheet(&tree, part, v3_distance(box.low, box.high))
                                ? &left_out[left++]
                                : &taken[kept++];
        *name = tl_print(pool, "%s", part->name);
        sorted = *name != NULL;
    }
    if (kept > 0 && left > 0)
        *parts = (struct body_parts){taken, left_out};
    tl_pool_free(&scratch);
    return sorted;
}
