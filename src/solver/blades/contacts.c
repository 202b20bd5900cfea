/* Lists a blade's contacts with a body for the coming step. */
#include "solver/blades/blades.h"

#include <stdlib.h>

/* One face of one element. */
struct side {
    int vertices[3]; /* rising; a cloth's last is -1 */
    int corner;      /* 4 times the element, plus the corner that the side lacks */
};

static int compare_sides(const void *one, const void *other)
{
    const int *a = ((const struct side *)one)->vertices,
              *b = ((const struct side *)other)->vertices;
    return a[0] != b[0] ? a[0] - b[0] : a[1] != b[1] ? a[1] - b[1] : a[2] - b[2];
}

/* False where the side has no vertex in the core, and so may have a neighbour outside the patch. */
static bool find_side(const struct patch *patch, int corner, struct side *side)
{
    const int *corners = patch->elements + (corner - corner % 4);
    bool is_in_core = false;
    *side = (struct side){{-1, -1, -1}, corner};
    for (int k = 0, count = 0; corner % 4 < patch->corners && k < patch->corners; k++) {
        if (k == corner % 4)
            continue;
        int place = count++;
        for (; place > 0 && side->vertices[place - 1] > corners[k]; place--)
            side->vertices[place] = side->vertices[place - 1];
        side->vertices[place] = corners[k];
        is_in_core |= patch->depths[corners[k]] == PATCH_CORE;
    }
    return is_in_core;
}

static struct facet facet_of(const struct pressing *pressing, const struct side *side)
{
    const struct patch *patch = pressing->patch;
    struct facet facet = {.corners = patch->elements + (side->corner - side->corner % 4),
                          .apex = side->corner % 4,
                          .source = patch->sources[side->corner / 4]};
    v3 base = patch_point(pressing, side->vertices[0]);
    v3 along = v3_sub(patch_point(pressing, side->vertices[1]), base),
       inward = v3_sub(patch_point(pressing, facet.corners[facet.apex]), base);
    v3 normal =
        v3_cross(along, patch->corners == 4 ? v3_sub(patch_point(pressing, side->vertices[2]), base)
                                            : v3_cross(along, inward));
    facet.normal = v3_unit(v3_scale(normal, v3_dot(normal, inward) > 0 ? -1 : 1));
    return facet;
}

static tulle_status find_facets(const struct pressing *pressing, struct pool *pool,
                                struct facets *facets, tulle_error *error)
{
    int corners = 4 * pressing->patch->element_count, count = 0;
    struct side *sides = TAKE(pool, struct side, corners + 1);
    *facets = (struct facets){.list = TAKE(pool, struct facet, corners)};
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (int corner = 0; corner < corners; corner++)
        count += find_side(pressing->patch, corner, sides + count);
    qsort(sides, count, sizeof *sides, compare_sides);
    for (int i = 0; i < count; i++)
        if ((i == 0 || compare_sides(sides + i, sides + i - 1) != 0) &&
            (i + 1 == count || compare_sides(sides + i, sides + i + 1) != 0))
            facets->list[facets->count++] = facet_of(pressing, sides + i);
    return TULLE_OK;
}

static int compare_vertices(const void *one, const void *other)
{
    uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

tulle_status tl_find_blade_contacts(const struct pressing *pressing, struct pool *pool,
                                    struct blade_contact **contacts, size_t *count,
                                    tulle_error *error)
{
    const struct patch *patch = pressing->patch;
    const struct model_object *body = pressed_body(pressing);
    size_t vertices = (size_t)patch->vertex_count;
    struct facets facets;
    TRY(find_facets(pressing, pool, &facets, error));
    /* Each has the edge's contacts, and then the flat's. */
    struct blade_contact *last = TAKE(pool, struct blade_contact, 2 * vertices),
                         *all = TAKE(pool, struct blade_contact, 2 * vertices);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < pressing->last_count; i++) {
        const struct blade_contact *own = pressing->last + i;
        const uint32_t *found =
            bsearch(&own->vertex, patch->vertices, vertices, sizeof *found, compare_vertices);
        if (found)
            last[(own->is_flat ? vertices : 0) + (size_t)(found - patch->vertices)] = *own;
    }
    if (may_differ(body, toughness_attribute(body), 0))
        TRY(tl_press_with_edge(pressing, facets, last, pool, all, error));
    if (pressing->back_from)
        tl_press_with_flat(pressing, facets, last + vertices, all + vertices);

    *contacts = all;
    *count = 0;
    for (size_t i = 0; i < 2 * vertices; i++) {
        all[i].vertex = patch->vertices[i % vertices];
        all[i].is_flat = i >= vertices;
        all[i].point = v3_at(pressing->tissue->before, all[i].vertex);
        if (all[i].stiffness > 0)
            all[(*count)++] = all[i];
    }
    return TULLE_OK;
}
