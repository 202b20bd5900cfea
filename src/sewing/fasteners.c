/* Finds a pattern's buttons and zips on its mesh. */
#include "io/stream/file.h"
#include "mesh/surface/edges.h"
#include "mesh/union_find.h"
#include "sewing/garment.h"
#include "sewing/pattern.h"

static bool start_fastener(const struct constructor *constructor, tulle_garment_fastener shown,
                           struct fastener *fastener)
{
    fastener->shown = shown;
    fastener->shown.name = tl_print(constructor->pool, "%s", shown.name);
    fastener->vertices = TAKE(constructor->pool, uint32_t, shown.count);
    fastener->targets = TAKE(constructor->pool, struct cloth_point, shown.count);
    return fastener->shown.name && fastener->vertices && fastener->targets;
}

/* The vertex at one of a side's places, or the nearest corner of its triangle. */
static uint32_t place_vertex(const struct fastener *fastener, int side, size_t index)
{
    return side ? nearest_corner(&fastener->targets[index]) : fastener->vertices[index];
}

double tl_distance_to_fastener(const struct construction *made, const struct fastener *fastener,
                               int side, uint32_t vertex)
{
    double least = INFINITY;
    for (size_t i = 0; i < fastener->shown.count; i++) {
        uint32_t at = place_vertex(fastener, side, i);
        if (made->panel_of[at] == made->panel_of[vertex])
            least =
                fmin(least, v3_distance(flat_at(made->points, at), flat_at(made->points, vertex)));
    }
    return least;
}

/* Sets of triangles that no fold and no seam divides. NULL where memory ran out. */
static int *find_facets(const struct constructor *constructor, const struct buckets *corners_at)
{
    const struct garment *garment = constructor->garment;
    const struct construction *made = &garment->construction;
    const int *corners = (const int *)garment->loose_triangles;
    int count = (int)garment->shown.triangle_count,
        *facets = take_sets(constructor->scratch, count);
    bool *is_folded = TAKE(constructor->scratch, bool, 3 * (size_t)count);
    if (!facets || !is_folded)
        return NULL;
    for (size_t i = 0; i < made->crease_count; i++) {
        const struct garment_crease *crease = &made->creases[i];
        if (crease->angle != 0)
            is_folded[side_from(corners, corners_at, (int)crease->ends[0], (int)crease->ends[1])] =
                true;
    }
    for (int side = 0; side < 3 * count; side++) {
        int twin =
            side_from(corners, corners_at, side_end(corners, side, 1), side_end(corners, side, 0));
        if (twin >= 0 && !is_folded[side] && !is_folded[twin])
            join_sets(facets, side / 3, twin / 3);
    }
    return facets;
}

/* A side is the facets that hold its places. Where one panel holds both, as a cuff does, each side
 * is the third that is nearest to it. */
static bool find_laps(const struct constructor *constructor, struct fastener *fastener)
{
    const struct garment *garment = constructor->garment;
    size_t total = garment->shown.triangle_count;
    struct buckets corners_at;
    if (!tl_buckets_fill(constructor->scratch, (const int *)garment->loose_triangles,
                         3 * (int)total, (int)garment->loose_count, &corners_at))
        return false;
    int *facets = find_facets(constructor, &corners_at);
    uint32_t *found = TAKE(constructor->scratch, uint32_t, total);
    for (int side = 0; facets && found && side < 2; side++) {
        bool *holds = TAKE(constructor->scratch, bool, total);
        if (!holds)
            return false;
        for (size_t i = 0; i < fastener->shown.count; i++)
            if (bucket_size(&corners_at, (int)place_vertex(fastener, side, i)) > 0)
                holds[lowest_in_set(
                    facets, *bucket_items(&corners_at, (int)place_vertex(fastener, side, i)) / 3)] =
                    true;
        size_t count = 0;
        for (uint32_t t = 0; t < total; t++) {
            uint32_t vertex = garment->loose_triangles[3 * (size_t)t];
            if (holds[lowest_in_set(facets, (int)t)] &&
                2 * tl_distance_to_fastener(&garment->construction, fastener, side, vertex) <
                    tl_distance_to_fastener(&garment->construction, fastener, !side, vertex))
                found[count++] = t;
        }
        fastener->laps[side] = tl_pattern_copy(constructor->pool, found, count, sizeof *found);
        fastener->lap_counts[side] = count;
    }
    return fastener->laps[0] && fastener->laps[1];
}

static bool find_buttons(const struct constructor *constructor, const tulle_buttons_def *row,
                         struct fastener *fastener)
{
    const struct garment *garment = constructor->garment;
    if (!start_fastener(constructor, (tulle_garment_fastener){row->name, row->count, row->shut},
                        fastener))
        return false;
    for (size_t i = 0; i < row->count; i++) {
        fastener->vertices[i] = tl_nearest_loose_vertex(garment, &row->over[i]);
        tl_locate_in_panel(garment, row->under[i].panel, garment->construction.points,
                           flat_at(row->under[i].point, 0), &fastener->targets[i]);
    }
    return find_laps(constructor, fastener);
}

static bool find_zip(const struct constructor *constructor, const tulle_seam_def *zip, size_t index,
                     struct fastener *fastener)
{
    const struct vertex_lists *zips = &constructor->garment->construction.zips;
    const uint32_t *pairs = list_items(zips, index);
    if (!start_fastener(constructor,
                        (tulle_garment_fastener){zip->zip, list_size(zips, index) / 2, zip->shut},
                        fastener))
        return false;
    for (size_t i = 0; i < fastener->shown.count; i++) {
        uint32_t other = pairs[2 * i + 1];
        fastener->vertices[i] = pairs[2 * i];
        fastener->targets[i] = (struct cloth_point){{other, other, other}, {1, 0, 0}};
    }
    bool meets = true;
    for (int side = 0; side < 2; side++)
        meets &= is_border(&constructor->pattern->panels[zip->panels[side]], (int)zip->edges[side]);
    return meets || find_laps(constructor, fastener);
}

bool tl_list_fasteners(const struct constructor *constructor)
{
    const tulle_pattern *pattern = constructor->pattern;
    struct construction *made = &constructor->garment->construction;
    made->fasteners =
        TAKE(constructor->pool, struct fastener, pattern->buttons_count + made->zips.count);
    bool done = made->fasteners;
    for (size_t i = 0; done && i < pattern->buttons_count; i++)
        done = find_buttons(constructor, &pattern->buttons[i],
                            &made->fasteners[made->fastener_count++]);
    for (size_t s = 0, zip = 0; done && s < pattern->seam_count; s++)
        if (pattern->seams[s].zip)
            done = find_zip(constructor, &pattern->seams[s], zip++,
                            &made->fasteners[made->fastener_count++]);
    return done;
}

const tulle_garment_fastener *tulle_garment_fastener_at(const tulle_garment *garment, size_t index)
{
    const struct construction *made = garment ? &inside_of(garment)->construction : NULL;
    return made && index < made->fastener_count ? &made->fasteners[index].shown : NULL;
}
