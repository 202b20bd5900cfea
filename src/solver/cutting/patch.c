#include "solver/cutting/patch.h"

#include "solver/cutting/mesh.h"

tulle_status tl_tissue_cell(const struct tissue *tissue, double *cell, tulle_error *error)
{
    struct cutting cutting;
    TRY(tl_cutting_find(tissue->solver, tissue->model, tissue->object, &cutting, error));
    return tl_cutting_cell(&cutting, cell);
}

/* A bit for each side of the box that the point lies beyond, as in Cohen-Sutherland clipping. */
static unsigned outcode(const struct box *box, v3 point)
{
    return (unsigned)((point.x < box->low.x) | (point.y < box->low.y) << 1 |
                      (point.z < box->low.z) << 2 | (point.x > box->high.x) << 3 |
                      (point.y > box->high.y) << 4 | (point.z > box->high.z) << 5);
}

/* Returns whether there is a core. */
static bool mark_core(const struct cutting *cutting, const uint8_t *codes, uint8_t *depths)
{
    bool found = false;
    for (size_t e = 0; e < (size_t)cutting->job.elements; e++) {
        int corners[4];
        tl_cutting_element(cutting, e, corners);
        unsigned beyond = ~0U;
        for (int k = 0; k < 4 && corners[k] >= 0; k++)
            beyond &= codes[corners[k]];
        for (int k = 0; beyond == 0 && k < cutting->job.corners; k++)
            depths[corners[k]] = PATCH_CORE;
        found |= beyond == 0;
    }
    return found;
}

/* Adds the neighbours of the vertices that lie deeper than `depth`, and lists their elements. */
static int widen(const struct cutting *cutting, uint8_t depth, uint8_t *depths, uint32_t *sources)
{
    int count = 0;
    for (size_t e = 0; e < (size_t)cutting->job.elements; e++) {
        int corners[4];
        tl_cutting_element(cutting, e, corners);
        bool touches = false;
        for (int k = 0; k < 4 && corners[k] >= 0; k++)
            touches |= depths[corners[k]] > depth;
        for (int k = 0; touches && k < cutting->job.corners; k++)
            depths[corners[k]] = depths[corners[k]] ? depths[corners[k]] : depth;
        if (touches)
            sources[count++] = (uint32_t)e;
    }
    return count;
}

static tulle_status renumber(const struct cutting *cutting, const struct tissue *tissue,
                             struct pool *pool, struct patch *patch)
{
    int *place = TAKE(pool, int, cutting->job.vertices);
    patch->vertices = TAKE(pool, uint32_t, cutting->job.vertices);
    patch->elements = TAKE(pool, int, 4 * (size_t)patch->element_count);
    if (pool->failed)
        return OUT_OF_MEMORY(cutting->error);
    for (int v = 0; v < cutting->job.vertices; v++) {
        if (patch->depths[v] == PATCH_CORE)
            patch->core = box_with_point(box_with_point(patch->core, v3_at(tissue->before, v)),
                                         v3_at(tissue->now, v));
        if (patch->depths[v] == 0)
            continue;
        place[v] = patch->vertex_count++;
        patch->vertices[place[v]] = (uint32_t)v;
        patch->depths[place[v]] = patch->depths[v];
    }
    for (size_t e = 0; e < (size_t)patch->element_count; e++) {
        int *corners = patch->elements + 4 * e;
        tl_cutting_element(cutting, patch->sources[e], corners);
        for (int k = 0; k < patch->corners; k++)
            corners[k] = place[corners[k]];
    }
    return TULLE_OK;
}

tulle_status tl_find_patch(const struct tissue *tissue, struct box box, struct pool *pool,
                           struct patch *patch, tulle_error *error)
{
    struct cutting cutting;
    TRY(tl_cutting_find(tissue->solver, tissue->model, tissue->object, &cutting, error));
    *patch = (struct patch){.corners = cutting.job.corners, .core = EMPTY_BOX};
    uint8_t *codes = TAKE(pool, uint8_t, cutting.job.vertices);
    patch->depths = TAKE(pool, uint8_t, cutting.job.vertices);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    unsigned beyond = ~0U;
    for (int v = 0; v < cutting.job.vertices; v++) {
        codes[v] = (uint8_t)(outcode(&box, v3_at(tissue->before, v)) &
                             outcode(&box, v3_at(tissue->now, v)));
        beyond &= codes[v];
    }
    if (beyond || !mark_core(&cutting, codes, patch->depths))
        return TULLE_OK;
    patch->sources = TAKE(pool, uint32_t, cutting.job.elements);
    if (!patch->sources)
        return OUT_OF_MEMORY(error);
    widen(&cutting, PATCH_INNER, patch->depths, patch->sources);
    patch->element_count = widen(&cutting, PATCH_BORDER, patch->depths, patch->sources);
    return renumber(&cutting, tissue, pool, patch);
}
