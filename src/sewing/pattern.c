/* A pattern and its panels. */
#include "sewing/pattern.h"

#include "base/check.h"
#include "io/stream/file.h"
#include "mesh/buckets.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

void tulle_init_panel_def(tulle_panel_def *def, size_t size)
{
    tulle_panel_def defaults = {.interfacing = 1};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

tulle_status tulle_pattern_create(tulle_pattern **pattern, tulle_error *error)
{
    REQUIRE(pattern, error);
    struct pool pool = {0};
    *pattern = TAKE(&pool, tulle_pattern, 1);
    if (!*pattern)
        return OUT_OF_MEMORY(error);
    **pattern = (tulle_pattern){.pool = pool, .unit = 1};
    return TULLE_OK;
}

void tulle_pattern_destroy(tulle_pattern *pattern)
{
    struct pool pool = pattern ? pattern->pool : (struct pool){0};
    tl_pool_free(&pool);
}

v3 tl_panel_place(const struct panel *panel, v3 point)
{
    if (fabs(panel->curl) > 1 / MOST_METRES) {
        double angle = point.x * panel->curl, radius = 1 / panel->curl + point.z;
        point = (v3){radius * sin(angle), point.y, radius * cos(angle) - 1 / panel->curl};
    }
    return affine_point(&panel->placement, point);
}

void *tl_pattern_copy(struct pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = items ? tl_pool_take(pool, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

void *tl_pattern_grow(struct pool *pool, void *items, size_t count, size_t *room, size_t size)
{
    if (count < *room)
        return items;
    void *grown = tl_pool_take(pool, 2 * count + 1, size);
    if (!grown)
        return NULL;
    *room = 2 * count + 1;
    return count > 0 ? memcpy(grown, items, count * size) : grown;
}

tulle_status tl_check_pattern_name(const char *owner, const char *name, tulle_error *error)
{
    bool plain = name && *name && strlen(name) <= LONGEST_NAME;
    for (const char *at = name; plain && *at; at++)
        plain = (unsigned char)*at >= ' ' && *at != '\x7F';
    return plain ? TULLE_OK
                 : REFUSE(error, "%s needs a name of 1 to %d bytes, without control characters",
                          owner, LONGEST_NAME);
}

tulle_status tl_check_flat_points(const char *label, const char *what, const double *points,
                                  size_t count, tulle_error *error)
{
    for (size_t i = 0; i < 2 * count; i++)
        if (!(fabs(points[i]) <= MOST_METRES))
            return REFUSE(error, "%s: %s %zu has %c = %g; it must be finite and within ±%g", label,
                          what, i / 2, i % 2 ? 'y' : 'x', points[i], MOST_METRES);
    return TULLE_OK;
}

tulle_status tl_check_panel(const tulle_pattern *pattern, const char *owner, size_t panel,
                            tulle_error *error)
{
    return panel < pattern->panel_count
               ? TULLE_OK
               : REFUSE(error, "%s names panel %zu, but the pattern has %zu panels", owner, panel,
                        pattern->panel_count);
}

static tulle_status take_name(tulle_pattern *pattern, const char *name, struct panel *panel,
                              tulle_error *error)
{
    char owner[32];
    (void)snprintf(owner, sizeof owner, "panel %zu", pattern->panel_count);
    TRY(tl_check_pattern_name(owner, name, error));
    for (size_t i = 0; i < pattern->panel_count; i++)
        if (strcmp(name, pattern->panels[i].name) == 0)
            return REFUSE(error, "panel \"%s\": panel %zu already has that name", name, i);
    panel->name = tl_print(&pattern->pool, "%s", name);
    panel->label = tl_print(&pattern->pool, "panel \"%s\"", name);
    return panel->name && panel->label ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status take_placement(const tulle_panel_def *def, struct panel *panel,
                                   tulle_error *error)
{
    TRY(tl_check_number(panel->label, "the grain", def->grain, -360, 360, error));
    TRY(tl_check_number(panel->label, "the curl", def->curl, -MOST_METRES, MOST_METRES, error));
    TRY(tl_check_point(panel->label, "the rotation", def->rotate, error));
    TRY(tl_check_point(panel->label, "the translation", def->translate, error));
    tulle_key key = {0};
    memcpy(key.rotate, def->rotate, sizeof key.rotate);
    memcpy(key.translate, def->translate, sizeof key.translate);
    panel->placement = tl_transform_at(&(tulle_motion){.keys = &key, .key_count = 1}, 0);
    panel->grain = def->grain * M_PI / 180;
    panel->curl = def->curl;
    return TULLE_OK;
}

static tulle_status take_shape(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                               tulle_error *error)
{
    TRY(tl_check_count(panel->label, "the number of points", def->point_count, 2,
                       def->triangle_count ? MOST_PANEL_POINTS : MOST_PANEL_EDGES, error));
    REQUIRE(def->points, error);
    TRY(tl_check_flat_points(panel->label, "point", def->points, def->point_count, error));
    TRY(def->triangle_count ? tl_take_flat_mesh(pool, def, panel, error)
                            : tl_take_outline(pool, def, panel, error));
    panel->all_edge_count = panel->edge_room = panel->edge_count;
    panel->seam_of = tl_take_unset(pool, panel->edge_count);
    return panel->seam_of ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status keep_def(struct pool *pool, tulle_panel_def def, struct panel *panel,
                             tulle_error *error)
{
    TRY(tl_check_number(panel->label, "the interfacing", def.interfacing, 1, MOST_STIFFENING,
                        error));
    TRY(tl_check_count(panel->label, "notch_count", def.notch_count, 0, MOST_PANEL_EDGES, error));
    REQUIRE(def.notches || def.notch_count == 0, error);
    TRY(tl_check_flat_points(panel->label, "notch", def.notches, def.notch_count, error));
    def.name = panel->name;
    def.points = tl_pattern_copy(pool, def.points, def.point_count, sizeof(double[2]));
    def.curves = tl_pattern_copy(pool, def.curves, def.point_count, sizeof *def.curves);
    def.triangles = tl_pattern_copy(pool, def.triangles, def.triangle_count, sizeof(uint32_t[3]));
    def.corners = tl_pattern_copy(pool, def.corners, def.corner_count, sizeof *def.corners);
    def.notches = tl_pattern_copy(pool, def.notches, def.notch_count, sizeof(double[2]));
    panel->def = def;
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

tulle_status tulle_pattern_add_panel(tulle_pattern *pattern, const tulle_panel_def *def,
                                     tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(def, error);
    tulle_panel_def full = tulle_default_panel_def();
    TRY(tl_take_def("panel_def", def, &full, sizeof full, error));
    TRY(tl_check_count("the pattern", "the number of panels", pattern->panel_count + 1, 1,
                       MOST_PANELS, error));
    struct panel panel = {0};
    TRY(take_name(pattern, full.name, &panel, error));
    TRY(take_placement(&full, &panel, error));
    TRY(take_shape(&pattern->pool, &full, &panel, error));
    TRY(keep_def(&pattern->pool, full, &panel, error));
    struct panel *panels = tl_pattern_grow(&pattern->pool, pattern->panels, pattern->panel_count,
                                           &pattern->panel_room, sizeof panel);
    if (!panels)
        return OUT_OF_MEMORY(error);
    pattern->panels = panels;
    panels[pattern->panel_count++] = panel;
    return TULLE_OK;
}

tulle_status tulle_pattern_move_panel(tulle_pattern *pattern, size_t panel, double curl,
                                      const double rotate[3], const double translate[3],
                                      tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(rotate, error);
    REQUIRE(translate, error);
    TRY(tl_check_panel(pattern, "the move", panel, error));
    struct panel moved = pattern->panels[panel];
    moved.def.curl = curl;
    memcpy(moved.def.rotate, rotate, sizeof moved.def.rotate);
    memcpy(moved.def.translate, translate, sizeof moved.def.translate);
    TRY(take_placement(&moved.def, &moved, error));
    pattern->panels[panel] = moved;
    return TULLE_OK;
}

tulle_status tulle_pattern_position(const tulle_pattern *pattern, const tulle_place *place,
                                    double position[3], tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(place, error);
    REQUIRE(position, error);
    TRY(tl_check_panel(pattern, "the place", place->panel, error));
    v3_put(position, 0, tl_panel_place(&pattern->panels[place->panel], flat_at(place->point, 0)));
    return TULLE_OK;
}

size_t tulle_pattern_panel_count(const tulle_pattern *pattern)
{
    return pattern ? pattern->panel_count : 0;
}

const tulle_panel_def *tulle_pattern_panel_at(const tulle_pattern *pattern, size_t index)
{
    return index < tulle_pattern_panel_count(pattern) ? &pattern->panels[index].def : NULL;
}

double tulle_pattern_unit(const tulle_pattern *pattern)
{
    return pattern ? pattern->unit : 1;
}

const double *tulle_pattern_edge_points(const tulle_pattern *pattern, size_t panel, size_t edge,
                                        size_t *count)
{
    bool exists = panel < tulle_pattern_panel_count(pattern) &&
                  edge < (size_t)pattern->panels[panel].all_edge_count;
    if (count)
        *count = exists ? (size_t)pattern->panels[panel].edges[edge].count : 0;
    return exists ? (const double *)pattern->panels[panel].edges[edge].points : NULL;
}
