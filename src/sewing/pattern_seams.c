/* What joins and gathers a pattern's panels: seams, zips, elastic and buttons. */
#include "base/check.h"
#include "io/stream/file.h"
#include "sewing/pattern.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SIDES = 16, MOST_BUTTONS = 1024 };

void tulle_init_seam_def(tulle_seam_def *def, size_t size)
{
    tulle_seam_def defaults = {.direction = TULLE_SEAM_UNTWISTED,
                               .stiffening = 1,
                               .shut = 1,
                               .fold_strength = tulle_default_line_def().fold_strength};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

void tulle_init_elastic_def(tulle_elastic_def *def, size_t size)
{
    tulle_elastic_def defaults = {.ratio = 0.75, .stiffness = 20};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

void tulle_init_buttons_def(tulle_buttons_def *def, size_t size)
{
    tulle_buttons_def defaults = {.shut = 1};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static tulle_status check_edge(const tulle_pattern *pattern, const char *owner, uint32_t index,
                               uint32_t edge, tulle_error *error)
{
    TRY(tl_check_panel(pattern, owner, index, error));
    const struct panel *panel = &pattern->panels[index];
    if (edge >= (uint32_t)panel->all_edge_count)
        return REFUSE(error, "%s, edge %u: there is no such edge; the panel has %d", panel->label,
                      edge, panel->all_edge_count);
    if (!is_meshed(panel, (int)edge))
        return REFUSE(error, "%s: it is a mark, which the mesh does not follow",
                      line_of(panel, (int)edge)->label);
    return TULLE_OK;
}

static tulle_status take_fastener_name(tulle_pattern *pattern, const char *owner, const char **name,
                                       tulle_error *error)
{
    TRY(tl_check_pattern_name(owner, *name, error));
    bool taken = false;
    size_t count = pattern->buttons_count + 1;
    for (size_t i = 0; i < pattern->seam_count; i++) {
        count += pattern->seams[i].zip != NULL;
        taken |= pattern->seams[i].zip && strcmp(pattern->seams[i].zip, *name) == 0;
    }
    TRY(tl_check_count("the pattern", "the number of fasteners", count, 1, MOST_FASTENERS, error));
    for (size_t i = 0; i < pattern->buttons_count; i++)
        taken |= strcmp(pattern->buttons[i].name, *name) == 0;
    if (taken)
        return REFUSE(error, "a zip or a row of buttons is already named \"%s\"", *name);
    *name = tl_print(&pattern->pool, "%s", *name);
    return *name ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status copy_sides(tulle_pattern *pattern, const char *owner, tulle_seam_def *seam,
                               tulle_error *error)
{
    const tulle_pattern_edge pair[2] = {{.panel = seam->panels[0], .edge = seam->edges[0]},
                                        {.panel = seam->panels[1], .edge = seam->edges[1]}};
    const tulle_seam_side plain[2] = {{1, &pair[0]}, {1, &pair[1]}};
    const tulle_seam_side *given = seam->side_count ? seam->sides : plain;
    seam->side_count = seam->side_count ? seam->side_count : 2;
    TRY(tl_check_count(owner, "the number of sides", seam->side_count, 2,
                       seam->zip ? 2 : MOST_SIDES, error));
    if (!given)
        return REFUSE_NULL(error, "def->sides");
    tulle_seam_side *sides = TAKE(&pattern->pool, tulle_seam_side, seam->side_count);
    seam->sides = sides;
    for (size_t s = 0; sides && s < seam->side_count; s++) {
        size_t count = given[s].edge_count;
        TRY(tl_check_count(owner, "the number of a side's edges", count, 1, MOST_PANEL_EDGES,
                           error));
        if (!given[s].edges)
            return REFUSE_NULL(error, "def->sides[].edges");
        sides[s] = (tulle_seam_side){
            count, tl_pattern_copy(&pattern->pool, given[s].edges, count, sizeof *pair)};
    }
    return pattern->pool.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

static tulle_status claim_edge(tulle_pattern *pattern, const char *owner, tulle_pattern_edge edge,
                               tulle_error *error)
{
    TRY(check_edge(pattern, owner, edge.panel, edge.edge, error));
    struct panel *panel = &pattern->panels[edge.panel];
    struct edge_label label = tl_edge_label(panel, (int)edge.edge);
    int *seam = &panel->seam_of[edge.edge];
    if ((unsigned)edge.direction > TULLE_EDGE_BACKWARD)
        return REFUSE(error, "%s: direction is %d, which is no TULLE_EDGE_ value", label.text,
                      (int)edge.direction);
    if (*seam == (int)pattern->seam_count)
        return REFUSE(error, "%s: cannot be sewn to itself; split it in two", label.text);
    if (*seam >= 0)
        return REFUSE(error, "%s: is already sewn, in seam %d", label.text, *seam);
    *seam = (int)pattern->seam_count;
    return TULLE_OK;
}

static tulle_status check_fold(const tulle_pattern *pattern, const char *owner,
                               const tulle_seam_def *seam, tulle_error *error)
{
    TRY(tl_check_number(owner, "the fold", seam->fold, -180, 180, error));
    TRY(tl_check_number(owner, "the fold's strength", seam->fold_strength, 0, 100, error));
    bool is_hinge = seam->side_count == 2 && !seam->zip;
    for (size_t s = 0; s < seam->side_count; s++)
        for (const tulle_pattern_edge *edge = seam->sides[s].edges;
             edge < seam->sides[s].edges + seam->sides[s].edge_count; edge++)
            is_hinge &= is_border(&pattern->panels[edge->panel], (int)edge->edge);
    if (seam->fold != 0 && !is_hinge)
        return REFUSE(error,
                      "%s: a fold needs a seam of two borders; this is a zip, has more layers, or "
                      "is on a line",
                      owner);
    return TULLE_OK;
}

static tulle_status add_seam(tulle_pattern *pattern, tulle_seam_def seam, tulle_error *error)
{
    char owner[32];
    (void)snprintf(owner, sizeof owner, "seam %zu", pattern->seam_count);
    TRY(copy_sides(pattern, owner, &seam, error));
    for (size_t s = 0; s < seam.side_count; s++)
        for (size_t i = 0; i < seam.sides[s].edge_count; i++)
            TRY(claim_edge(pattern, owner, seam.sides[s].edges[i], error));
    for (size_t s = 0; s < 2; s++) {
        seam.panels[s] = seam.sides[s].edges[0].panel;
        seam.edges[s] = seam.sides[s].edges[0].edge;
    }
    if ((unsigned)seam.direction > TULLE_SEAM_START_TO_START)
        return REFUSE(error, "%s: direction is %d, which is no TULLE_SEAM_ value", owner,
                      (int)seam.direction);
    TRY(tl_check_number(owner, "the stiffening", seam.stiffening, 1, MOST_STIFFENING, error));
    TRY(tl_check_number(owner, "the share that is shut", seam.shut, 0, 1, error));
    TRY(check_fold(pattern, owner, &seam, error));
    if (seam.zip)
        TRY(take_fastener_name(pattern, "a zip", &seam.zip, error));
    tulle_seam_def *seams = tl_pattern_grow(&pattern->pool, pattern->seams, pattern->seam_count,
                                            &pattern->seam_room, sizeof seam);
    if (!seams)
        return OUT_OF_MEMORY(error);
    pattern->seams = seams;
    seams[pattern->seam_count++] = seam;
    return TULLE_OK;
}

tulle_status tulle_pattern_add_seam(tulle_pattern *pattern, const tulle_seam_def *def,
                                    tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(def, error);
    tulle_seam_def seam = tulle_default_seam_def();
    TRY(tl_take_def("seam_def", def, &seam, sizeof seam, error));
    tulle_status status = add_seam(pattern, seam, error);
    /* A seam that is refused leaves its edges free. */
    for (size_t p = 0; status != TULLE_OK && p < pattern->panel_count; p++)
        for (int e = 0; e < pattern->panels[p].all_edge_count; e++)
            if (pattern->panels[p].seam_of[e] == (int)pattern->seam_count)
                pattern->panels[p].seam_of[e] = -1;
    return status;
}

tulle_status tulle_pattern_add_elastic(tulle_pattern *pattern, const tulle_elastic_def *def,
                                       tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(def, error);
    tulle_elastic_def elastic = tulle_default_elastic_def();
    TRY(tl_take_def("elastic_def", def, &elastic, sizeof elastic, error));
    TRY(check_edge(pattern, "the elastic", elastic.panel, elastic.edge, error));
    struct edge_label label = tl_edge_label(&pattern->panels[elastic.panel], (int)elastic.edge);
    TRY(tl_check_number(label.text, "the elastic's ratio", elastic.ratio, 0.2, 1, error));
    TRY(tl_check_number(label.text, "the elastic's stiffness", elastic.stiffness, 0, 1e6, error));
    for (size_t i = 0; i < pattern->elastic_count; i++)
        if (pattern->elastics[i].panel == elastic.panel &&
            pattern->elastics[i].edge == elastic.edge)
            return REFUSE(error, "%s: it already has elastic", label.text);
    tulle_elastic_def *elastics =
        tl_pattern_grow(&pattern->pool, pattern->elastics, pattern->elastic_count,
                        &pattern->elastic_room, sizeof elastic);
    if (!elastics)
        return OUT_OF_MEMORY(error);
    pattern->elastics = elastics;
    elastics[pattern->elastic_count++] = elastic;
    return TULLE_OK;
}

static tulle_status check_button(const tulle_pattern *pattern, const char *owner, size_t index,
                                 const tulle_place *place, tulle_error *error)
{
    TRY(tl_check_panel(pattern, owner, place->panel, error));
    const struct panel *panel = &pattern->panels[place->panel];
    if (!tl_panel_holds(panel, flat_at(place->point, 0)))
        return REFUSE(error, "%s: button %zu, at (%g, %g), is not on %s", owner, index,
                      place->point[0] / pattern->unit, place->point[1] / pattern->unit,
                      panel->label);
    return TULLE_OK;
}

tulle_status tulle_pattern_add_buttons(tulle_pattern *pattern, const tulle_buttons_def *def,
                                       tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(def, error);
    tulle_buttons_def row = tulle_default_buttons_def();
    TRY(tl_take_def("buttons_def", def, &row, sizeof row, error));
    TRY(take_fastener_name(pattern, "a row of buttons", &row.name, error));
    char owner[224];
    (void)snprintf(owner, sizeof owner, "buttons \"%s\"", row.name);
    TRY(tl_check_count(owner, "their number", row.count, 1, MOST_BUTTONS, error));
    TRY(tl_check_number(owner, "the share that is shut", row.shut, 0, 1, error));
    REQUIRE(row.over && row.under, error);
    for (size_t i = 0; i < row.count; i++) {
        TRY(check_button(pattern, owner, i, &row.over[i], error));
        TRY(check_button(pattern, owner, i, &row.under[i], error));
    }
    row.over = tl_pattern_copy(&pattern->pool, row.over, row.count, sizeof *row.over);
    row.under = tl_pattern_copy(&pattern->pool, row.under, row.count, sizeof *row.under);
    tulle_buttons_def *rows =
        row.over && row.under
            ? tl_pattern_grow(&pattern->pool, pattern->buttons, pattern->buttons_count,
                              &pattern->buttons_room, sizeof row)
            : NULL;
    if (!rows)
        return OUT_OF_MEMORY(error);
    pattern->buttons = rows;
    rows[pattern->buttons_count++] = row;
    return TULLE_OK;
}

const tulle_seam_def *tulle_pattern_seam_at(const tulle_pattern *pattern, size_t index)
{
    return pattern && index < pattern->seam_count ? &pattern->seams[index] : NULL;
}

const tulle_elastic_def *tulle_pattern_elastic_at(const tulle_pattern *pattern, size_t index)
{
    return pattern && index < pattern->elastic_count ? &pattern->elastics[index] : NULL;
}

const tulle_buttons_def *tulle_pattern_buttons_at(const tulle_pattern *pattern, size_t index)
{
    return pattern && index < pattern->buttons_count ? &pattern->buttons[index] : NULL;
}
