/* From places on the pattern to a garment's vertices, and back. */
#include "base/check.h"
#include "sewing/garment.h"
#include "sewing/polyline.h"

#include <string.h>

/* m: a vertex this near a region's border is in it. */
static const double region_slack = 1e-6;

double tl_locate_in_panel(const struct garment *garment, size_t panel, const double *flat, v3 point,
                          struct cloth_point *found)
{
    const tulle_garment_panel *in = &garment->panels[panel];
    double least = INFINITY;
    for (size_t t = in->first_triangle; t < in->first_triangle + in->triangle_count && least > 0;
         t++) {
        const uint32_t *corners = garment->loose_triangles + 3 * t;
        struct cloth_point here = {{corners[0], corners[1], corners[2]}, {0}};
        double area = flat_turn(flat_at(flat, corners[0]), flat_at(flat, corners[1]),
                                flat_at(flat, corners[2]));
        double distance = INFINITY;
        for (int k = 0; k < 3; k++) {
            v3 a = flat_at(flat, corners[(k + 1) % 3]), b = flat_at(flat, corners[(k + 2) % 3]);
            here.weights[k] = flat_turn(point, a, b) / area;
            distance =
                fmin(distance, v3_distance(point, v3_between(a, b, v3_share_along(a, b, point))));
        }
        if (here.weights[0] >= 0 && here.weights[1] >= 0 && here.weights[2] >= 0)
            distance = 0;
        if (distance < least)
            *found = here;
        least = fmin(least, distance);
    }
    return least;
}

uint32_t tl_nearest_loose_vertex(const struct garment *garment, const tulle_place *place)
{
    const struct construction *made = &garment->construction;
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t v = 0; v < garment->loose_count; v++) {
        double distance = v3_distance(flat_at(made->points, v), flat_at(place->point, 0));
        if (made->panel_of[v] == place->panel && distance < least) {
            least = distance;
            nearest = v;
        }
    }
    return nearest;
}

static tulle_status check_places(const tulle_garment *garment, size_t panel, tulle_error *error)
{
    REQUIRE(garment, error);
    if (!inside_of(garment)->construction.points)
        return REFUSE(error,
                      "the garment's mesh has no places on a pattern; if it is from an older "
                      "checkpoint, start a new run");
    return tl_check_count("the garment", "the panel", panel, 0, garment->panel_count - 1, error);
}

tulle_status tulle_garment_vertex_at(const tulle_garment *garment, const tulle_place *place,
                                     uint32_t *vertex, tulle_error *error)
{
    REQUIRE(place, error);
    REQUIRE(vertex, error);
    TRY(check_places(garment, place->panel, error));
    const struct garment *inside = inside_of(garment);
    struct cloth_point found;
    /* The mesh cuts across a curved edge, by less than this. */
    if (!(tl_locate_in_panel(inside, place->panel, inside->construction.points,
                             flat_at(place->point, 0), &found) <= garment->edge_length / 2))
        return REFUSE(error, "panel \"%s\": the point (%g, %g) is not on it",
                      inside->panels[place->panel].name, place->point[0] / garment->unit,
                      place->point[1] / garment->unit);
    *vertex = inside->welded_of[tl_nearest_loose_vertex(inside, place)];
    return TULLE_OK;
}

tulle_status tulle_garment_get_corner_places(const tulle_garment *garment, double *points,
                                             tulle_error *error)
{
    REQUIRE(points, error);
    TRY(check_places(garment, 0, error));
    const struct garment *inside = inside_of(garment);
    for (size_t i = 0; i < 3 * garment->triangle_count; i++)
        memcpy(points + 2 * i, inside->construction.points + 2 * (size_t)inside->loose_triangles[i],
               sizeof(double[2]));
    return TULLE_OK;
}

tulle_status tulle_garment_place_of(const tulle_garment *garment, uint32_t vertex,
                                    tulle_place *place, tulle_error *error)
{
    REQUIRE(place, error);
    TRY(check_places(garment, 0, error));
    const struct garment *inside = inside_of(garment);
    for (size_t v = vertex; v < inside->loose_count; v++) {
        if (inside->welded_of[v] != vertex)
            continue;
        v3 point = flat_at(inside->construction.points, v);
        *place = (tulle_place){inside->construction.panel_of[v], {point.x, point.y}};
        return TULLE_OK;
    }
    return REFUSE(error, "the garment has %zu vertices, so no vertex %u", garment->vertex_count,
                  vertex);
}

const uint32_t *tulle_garment_edge_vertices(const tulle_garment *garment, size_t panel, size_t edge,
                                            size_t *count)
{
    const struct construction *made =
        check_places(garment, panel, NULL) == TULLE_OK ? &inside_of(garment)->construction : NULL;
    bool exists = made && edge < made->first_edges[panel + 1] - made->first_edges[panel];
    if (count)
        *count = exists ? list_size(&made->edges, made->first_edges[panel] + edge) : 0;
    return exists ? made->welded_edges + made->edges.starts[made->first_edges[panel] + edge] : NULL;
}

static bool is_in_region(const tulle_region *region, v3 point)
{
    bool inside = false;
    for (size_t i = 0; i < region->point_count; i++) {
        size_t next = i + 1 < region->point_count ? i + 1 : region->closed ? 0 : i;
        v3 a = flat_at(region->points, i), b = flat_at(region->points, next);
        if (v3_distance(point, v3_between(a, b, v3_share_along(a, b, point))) <=
            region->radius + region_slack)
            return true;
        inside ^= ray_meets(point, a, b);
    }
    return inside && region->closed;
}

tulle_status tulle_garment_select(const tulle_garment *garment, const tulle_region *region,
                                  uint32_t *vertices, size_t *count, tulle_error *error)
{
    REQUIRE(region, error);
    REQUIRE(region->points, error);
    REQUIRE(vertices, error);
    REQUIRE(count, error);
    TRY(check_places(garment, region->panel, error));
    TRY(tl_check_number("the region", "the radius", region->radius, 0, MOST_METRES, error));
    const struct garment *inside = inside_of(garment);
    const struct construction *made = &inside->construction;
    memset(vertices, 0, garment->vertex_count * sizeof *vertices);
    for (size_t v = 0; v < inside->loose_count; v++)
        if (made->panel_of[v] == region->panel && is_in_region(region, flat_at(made->points, v)))
            vertices[inside->welded_of[v]] = 1;
    *count = 0;
    for (uint32_t v = 0; v < garment->vertex_count; v++)
        if (vertices[v])
            vertices[(*count)++] = v;
    return TULLE_OK;
}
