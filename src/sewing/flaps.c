/* A flap is a facet that is turned back along one fold and is not sewn, as the fall of a collar is.
 * It would hang across the seam beside it, and be caught inside what is drawn up to that seam. So
 * it is sewn short, drawn in toward its fold, and then grows out over the closed garment. */
#include "mesh/union_find.h"
#include "sewing/garment.h"
#include "sewing/pattern.h"

#include <string.h>
#include <tulle/rest.h>

/* Degrees: a flap is turned back by more than this. */
static const double least_turn = 90;
/* A flap is sewn no deeper than this share of the way from its fold to the nearest seam, but is not
 * made less than the least share of itself. */
static const double deepest_share = 0.5, least_scale = 0.2;

struct flap_search {
    const struct constructor *constructor;
    size_t panel;
    const uint32_t *fold; /* its vertices, in order */
    size_t fold_count;
    double degrees;
    bool *is_on_fold, *is_sewn, *is_held; /* for each vertex; held by a seam or any fold */
};

double tl_flap_scale(double fold, double depth, double to_seams)
{
    return fabs(fold) > least_turn ? fmax(deepest_share * to_seams / depth, least_scale) : 1;
}

/* Returns the distance to the fold. */
static double find_foot(const struct flap_search *search, uint32_t vertex,
                        struct flap_vertex *found)
{
    const double *flat = search->constructor->garment->flat;
    double least = INFINITY;
    for (size_t i = 1; i < search->fold_count; i++) {
        v3 a = flat_at(flat, search->fold[i - 1]), b = flat_at(flat, search->fold[i]);
        double share = v3_share_along(a, b, flat_at(flat, vertex));
        double distance = v3_distance(flat_at(flat, vertex), v3_between(a, b, share));
        if (distance < least)
            *found = (struct flap_vertex){vertex, {search->fold[i - 1], search->fold[i]}, share, 1};
        least = fmin(least, distance);
    }
    return least;
}

static double distance_to_seams(const struct flap_search *search)
{
    const struct garment *garment = search->constructor->garment;
    double least = INFINITY;
    for (uint32_t v = 0; v < garment->loose_count; v++)
        if (search->is_sewn[v] && garment->construction.panel_of[v] == search->panel)
            least = fmin(least, find_foot(search, v, &(struct flap_vertex){0}));
    return least;
}

/* `is_listed` has a flag for each vertex. */
static void add_flap(const struct flap_search *search, int facet, bool *is_listed)
{
    const struct garment *garment = search->constructor->garment;
    const tulle_garment_panel *panel = &garment->panels[search->panel];
    struct construction *made = &search->constructor->garment->construction;
    struct flap_vertex *added = made->flaps + made->flap_count;
    size_t count = 0;
    double depth = 0;
    bool is_free = true;
    for (size_t i = 3 * panel->first_triangle;
         i < 3 * (panel->first_triangle + panel->triangle_count); i++) {
        uint32_t vertex = garment->loose_triangles[i];
        if (lowest_in_set(search->constructor->facets, (int)(i / 3)) != facet ||
            search->is_on_fold[vertex] || is_listed[vertex])
            continue;
        is_listed[vertex] = true;
        is_free &= !search->is_held[vertex];
        depth = fmax(depth, find_foot(search, vertex, &added[count++]));
    }
    double scale = tl_flap_scale(search->degrees, depth, distance_to_seams(search));
    for (size_t i = 0; i < count; i++) {
        added[i].scale = scale;
        is_listed[added[i].vertex] = is_free;
    }
    made->flap_count += is_free && scale < 1 ? count : 0;
}

static void search_fold(struct flap_search *search, const struct line *line, bool *is_listed)
{
    const struct garment *garment = search->constructor->garment;
    const struct construction *made = &garment->construction;
    const tulle_garment_panel *panel = &garment->panels[search->panel];
    size_t edge = made->first_edges[search->panel] + line->first_edge;
    search->degrees = line->def.fold;
    search->fold = list_items(&made->edges, edge);
    search->fold_count = made->edges.starts[edge + line->edge_count] - made->edges.starts[edge];
    memset(search->is_on_fold, 0, garment->loose_count * sizeof *search->is_on_fold);
    for (size_t i = 0; i < search->fold_count; i++)
        search->is_on_fold[search->fold[i]] = true;
    int tried[2] = {-1, -1};
    for (size_t t = panel->first_triangle; t < panel->first_triangle + panel->triangle_count; t++) {
        const uint32_t *at = garment->loose_triangles + 3 * t;
        int facet = lowest_in_set(search->constructor->facets, (int)t);
        if (search->is_on_fold[at[0]] + search->is_on_fold[at[1]] + search->is_on_fold[at[2]] < 2 ||
            facet == tried[0] || tried[1] >= 0)
            continue;
        tried[tried[0] >= 0] = facet;
        add_flap(search, facet, is_listed);
    }
}

static void mark_held(const struct flap_search *search)
{
    const tulle_pattern *pattern = search->constructor->pattern;
    const struct construction *made = &search->constructor->garment->construction;
    for (size_t p = 0; p < pattern->panel_count; p++) {
        for (int e = 0; e < pattern->panels[p].all_edge_count; e++) {
            const struct line *line = line_of(&pattern->panels[p], e);
            size_t edge = made->first_edges[p] + e;
            for (size_t i = 0; i < list_size(&made->edges, edge); i++) {
                uint32_t vertex = list_items(&made->edges, edge)[i];
                search->is_sewn[vertex] |= pattern->panels[p].seam_of[e] >= 0;
                search->is_held[vertex] |= search->is_sewn[vertex] || (line && line->def.fold != 0);
            }
        }
    }
    for (size_t i = 0; i < made->elastic_count; i++)
        search->is_held[made->elastic[i].ends[0]] = true;
}

bool tl_find_flaps(const struct constructor *constructor)
{
    const tulle_pattern *pattern = constructor->pattern;
    struct construction *made = &constructor->garment->construction;
    size_t count = constructor->garment->loose_count;
    bool *flags = TAKE(constructor->scratch, bool, 4 * count);
    made->flaps = TAKE(constructor->scratch, struct flap_vertex, count);
    if (!flags || !made->flaps)
        return false;
    struct flap_search search = {.constructor = constructor,
                                 .is_on_fold = flags,
                                 .is_sewn = flags + count,
                                 .is_held = flags + 2 * count};
    mark_held(&search);
    for (; search.panel < pattern->panel_count; search.panel++) {
        const struct panel *panel = &pattern->panels[search.panel];
        for (size_t i = 0; i < panel->line_count; i++)
            if (fabs(panel->lines[i].def.fold) > least_turn && !panel->lines[i].def.closed)
                search_fold(&search, &panel->lines[i], flags + 3 * count);
    }
    tl_turn_panels(constructor);
    made->flaps =
        tl_pattern_copy(constructor->pool, made->flaps, made->flap_count, sizeof *made->flaps);
    return made->flaps;
}

void tl_shorten_flaps(const struct garment *garment, double growth, double *loose)
{
    const struct construction *made = &garment->construction;
    for (size_t i = 0; i < made->flap_count; i++) {
        const struct flap_vertex *flap = &made->flaps[i];
        v3 foot = v3_between(v3_at(loose, flap->ends[0]), v3_at(loose, flap->ends[1]), flap->share);
        v3_put(loose, flap->vertex,
               v3_between(foot, v3_at(loose, flap->vertex), pow(flap->scale, 1 - growth)));
    }
}

tulle_status tl_grow_flaps(const struct garment_cloth *on, double growth, tulle_error *error)
{
    const struct garment *garment = on->garment;
    size_t corners = 3 * garment->shown.triangle_count;
    if (garment->construction.flap_count == 0)
        return TULLE_OK;
    struct pool pool = {0};
    double *shortened = TAKE(&pool, double, 3 * garment->loose_count);
    double *rest = TAKE(&pool, double, 2 * corners);
    tulle_status status = shortened && rest ? TULLE_OK : OUT_OF_MEMORY(error);
    if (status == TULLE_OK) {
        for (size_t v = 0; v < garment->loose_count; v++)
            v3_put(shortened, v, flat_at(garment->flat, v));
        tl_shorten_flaps(garment, growth, shortened);
        for (size_t i = 0; i < 2 * corners; i++) {
            size_t vertex = garment->loose_triangles[i / 2];
            rest[i] = garment->rest[i] +
                      (shortened[3 * vertex + i % 2] - garment->flat[2 * vertex + i % 2]);
        }
        status = tulle_set_rest_panels(on->world, on->cloth, rest, error);
    }
    tl_pool_free(&pool);
    return status;
}
