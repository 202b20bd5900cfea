/* Folds, interfacing and stiff seams, as creases. A crease scales the bending stiffness of whatever
 * fabric the cloth is given. */
#include "mesh/surface/edges.h"
#include "sewing/garment.h"
#include "sewing/pattern.h"

/* m: the strip that a stiff seam stands for. */
static const double seam_width = 0.01;

/* The edges at a seam's vertices fill two rows of triangles, whatever their size, so the strip's
 * stiffness is spread over that width. Fills one factor for each welded vertex. */
static void stiffen_seams(const struct constructor *constructor, double *factors)
{
    const struct garment *garment = constructor->garment;
    const struct construction *made = &garment->construction;
    double share = seam_width / (sqrt(3) * garment->shown.edge_length);
    for (size_t v = 0; v < garment->shown.vertex_count; v++)
        factors[v] = 1;
    for (size_t p = 0; p < garment->shown.panel_count; p++) {
        const struct panel *panel = &constructor->pattern->panels[p];
        for (int e = 0; e < panel->all_edge_count; e++) {
            if (panel->seam_of[e] < 0)
                continue;
            double factor =
                1 + (constructor->pattern->seams[panel->seam_of[e]].stiffening - 1) * share;
            size_t edge = made->first_edges[p] + e;
            for (size_t i = made->edges.starts[edge]; i < made->edges.starts[edge + 1]; i++)
                factors[made->welded_edges[i]] = fmax(factors[made->welded_edges[i]], factor);
        }
    }
}

static double interfacing_at(const struct panel *panel, const double *points,
                             const uint32_t *corners)
{
    v3 centre = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        centre = v3_add(centre, v3_scale(flat_at(points, corners[k]), 1.0 / 3));
    double factor = panel->def.interfacing;
    for (size_t i = 0; i < panel->line_count; i++) {
        const struct line *line = &panel->lines[i];
        if (line->def.interfacing > factor &&
            tl_polylines_enclose(panel->edges + line->first_edge, line->edge_count, centre))
            factor = line->def.interfacing;
    }
    return factor;
}

/* The angle and the strength of the fold along an edge, which is its line's or its seam's. */
static struct garment_crease fold_along(const tulle_pattern *pattern, const struct panel *panel,
                                        int edge)
{
    const struct line *line = line_of(panel, edge);
    if (line && line->def.fold != 0)
        return (struct garment_crease){.angle = line->def.fold,
                                       .strength = line->def.fold_strength};
    if (panel->seam_of[edge] < 0)
        return (struct garment_crease){0};
    const tulle_seam_def *seam = &pattern->seams[panel->seam_of[edge]];
    return (struct garment_crease){.angle = seam->fold, .strength = seam->fold_strength};
}

/* `creases` has one for each welded edge. A border's sides run only one way. */
static void mark_folds(const struct constructor *constructor, const struct edge_table *edges,
                       struct garment_crease *creases)
{
    const struct garment *garment = constructor->garment;
    const struct construction *made = &garment->construction;
    for (size_t p = 0; p < garment->shown.panel_count; p++) {
        const struct panel *panel = &constructor->pattern->panels[p];
        for (int e = 0; e < panel->all_edge_count; e++) {
            struct garment_crease fold = fold_along(constructor->pattern, panel, e);
            size_t edge = made->first_edges[p] + e;
            const uint32_t *along = list_items(&made->edges, edge);
            for (size_t i = 2; fold.angle != 0 && i < 2 * list_size(&made->edges, edge); i++) {
                fold.ends[i % 2] = along[i / 2];
                fold.ends[1 - i % 2] = along[i / 2 - 1];
                int side =
                    side_from((const int *)garment->loose_triangles, &constructor->corners_at,
                              (int)fold.ends[0], (int)fold.ends[1]);
                if (side < 0)
                    continue;
                fold.stiffening = creases[edges->of_side[side]].stiffening;
                creases[edges->of_side[side]] = fold;
            }
        }
    }
}

static bool is_plain(const struct garment_crease *crease)
{
    return crease->angle == 0 && crease->stiffening == 1;
}

bool tl_list_creases(const struct constructor *constructor)
{
    const struct garment *garment = constructor->garment;
    const tulle_garment *shown = &garment->shown;
    struct construction *made = &constructor->garment->construction;
    const int *loose = (const int *)garment->loose_triangles;
    struct faces faces = {(int)shown->triangle_count, (int)shown->vertex_count,
                          (int *)shown->triangles};
    struct edge_table edges;
    if (!tl_edges_find(constructor->scratch, &faces, &edges))
        return false;
    struct garment_crease *all = TAKE(constructor->scratch, struct garment_crease, edges.count);
    double *of_seams = TAKE(constructor->scratch, double, shown->vertex_count);
    if (!all || !of_seams)
        return false;
    stiffen_seams(constructor, of_seams);
    for (int side = 0; side < 3 * faces.count; side++) {
        struct garment_crease *crease = &all[edges.of_side[side]];
        const struct panel *panel = &constructor->pattern->panels[made->panel_of[loose[side]]];
        double factor =
            interfacing_at(panel, made->points, garment->loose_triangles + (side - side % 3)) - 1 +
            fmax(of_seams[side_end(faces.corners, side, 0)],
                 of_seams[side_end(faces.corners, side, 1)]);
        if (factor > crease->stiffening)
            *crease = (struct garment_crease){{side_end(loose, side, 0), side_end(loose, side, 1)},
                                              0,
                                              1,
                                              fmin(factor, MOST_STIFFENING)};
    }
    mark_folds(constructor, &edges, all);
    size_t count = 0;
    for (int e = 0; e < edges.count; e++)
        if (!is_plain(&all[e]))
            all[count++] = all[e];
    made->creases = tl_pattern_copy(constructor->pool, all, count, sizeof *all);
    made->crease_count = count;
    return made->creases;
}
