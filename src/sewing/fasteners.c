/* Finds a pattern's buttons and zips on its mesh. */
#include "io/stream/file.h"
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

/* A side is the facets that hold its places. Where one panel holds both, as a cuff does, each side
 * is the third that is nearest to it. */
static bool find_laps(const struct constructor *constructor, struct fastener *fastener)
{
    const struct garment *garment = constructor->garment;
    size_t total = garment->shown.triangle_count;
    const struct buckets *corners_at = &constructor->corners_at;
    int *facets = constructor->facets;
    uint32_t *found = TAKE(constructor->scratch, uint32_t, total);
    for (int side = 0; found && side < 2; side++) {
        bool *holds = TAKE(constructor->scratch, bool, total);
        if (!holds)
            return false;
        for (size_t i = 0; i < fastener->shown.count; i++)
            if (bucket_size(corners_at, (int)place_vertex(fastener, side, i)) > 0)
                holds[lowest_in_set(
                    facets, *bucket_items(corners_at, (int)place_vertex(fastener, side, i)) / 3)] =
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
    tulle_garment_button *buttons = TAKE(constructor->pool, tulle_garment_button, row->count);
    if (!buttons ||
        !start_fastener(constructor,
                        (tulle_garment_fastener){row->name, row->count, row->shut, buttons},
                        fastener))
        return false;
    for (size_t i = 0; i < row->count; i++) {
        struct cloth_point over;
        tl_locate_in_panel(garment, row->over[i].panel, garment->construction.points,
                           flat_at(row->over[i].point, 0), &over);
        for (int k = 0; k < 3; k++) {
            buttons[i].vertices[k] = garment->welded_of[over.corners[k]];
            buttons[i].weights[k] = (float)over.weights[k];
        }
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
    if (!start_fastener(
            constructor,
            (tulle_garment_fastener){zip->zip, list_size(zips, index) / 2, zip->shut, NULL},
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
