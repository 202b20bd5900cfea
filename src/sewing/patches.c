/* A patch, such as a pocket, is a panel that is sewn flat onto lines of another. It starts on that
 * panel, wherever the two were placed, so that sewing never has to take it through.
 *
 * Its place there is the rigid motion that best takes its sewn points to theirs. A panel that fits
 * badly, such as a gathered frill, or that would lie mostly beside the other, stays as placed. */
#include "sewing/garment.h"
#include "sewing/pattern.h"

/* The greatest misfit, over the spread of the sewn points; both are root mean squares. */
static const double worst_fit = 0.2;

struct flat_fit {
    double count;
    v3 sums[2];
    double squares[2], dot, cross;
};

/* The side of a seam on which `patch` is sewn by its border to a line of another panel, or -1. */
static int patch_side(const tulle_pattern *pattern, const tulle_garment_seam *seam, size_t patch)
{
    for (int side = 0; side < 2; side++)
        if (seam->panels[side] == patch && seam->panels[!side] != patch &&
            is_border(&pattern->panels[patch], (int)seam->edges[side]) &&
            !is_border(&pattern->panels[seam->panels[!side]], (int)seam->edges[!side]))
            return side;
    return -1;
}

/* The first panel to whose lines it is sewn, or -1. */
static int base_of(const struct constructor *constructor, size_t patch)
{
    const struct garment *garment = constructor->garment;
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        int side = patch_side(constructor->pattern, &garment->seams[s], patch);
        if (side >= 0)
            return (int)garment->seams[s].panels[!side];
    }
    return -1;
}

static struct flat_fit sum_seams(const struct constructor *constructor, size_t patch, size_t base)
{
    const struct garment *garment = constructor->garment;
    struct flat_fit fit = {0};
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        const tulle_garment_seam *seam = &garment->seams[s];
        int side = patch_side(constructor->pattern, seam, patch);
        for (size_t i = 0; side >= 0 && seam->panels[!side] == base && i < seam->vertex_count;
             i++) {
            const v3 points[2] = {flat_at(garment->flat, garment->seam_sides[s][side][i]),
                                  flat_at(garment->flat, garment->seam_sides[s][!side][i])};
            for (int k = 0; k < 2; k++) {
                fit.sums[k] = v3_add(fit.sums[k], points[k]);
                fit.squares[k] += v3_dot(points[k], points[k]);
            }
            fit.dot += v3_dot(points[0], points[1]);
            fit.cross += v3_cross(points[0], points[1]).z;
            fit.count++;
        }
    }
    /* About the means. */
    for (int k = 0; k < 2; k++)
        fit.squares[k] -= v3_dot(fit.sums[k], fit.sums[k]) / fit.count;
    fit.dot -= v3_dot(fit.sums[0], fit.sums[1]) / fit.count;
    fit.cross -= v3_cross(fit.sums[0], fit.sums[1]).z / fit.count;
    return fit;
}

static void add_patch(const struct constructor *constructor, size_t patch, size_t base)
{
    const struct garment *garment = constructor->garment;
    struct construction *made = &constructor->garment->construction;
    struct flat_fit fit = sum_seams(constructor, patch, base);
    double misfit = fit.squares[0] + fit.squares[1] - 2 * hypot(fit.dot, fit.cross);
    if (misfit > worst_fit * worst_fit * fit.squares[1])
        return;
    size_t count = 0, beside = 0;
    for (uint32_t v = 0; v < garment->loose_count; v++) {
        if (made->panel_of[v] != patch)
            continue;
        v3 arm = v3_sub(flat_at(garment->flat, v), v3_scale(fit.sums[0], 1 / fit.count));
        v3 point = v3_add(flat_rotated(arm, atan2(fit.cross, fit.dot)),
                          v3_scale(fit.sums[1], 1 / fit.count));
        struct patch_vertex *laid = &made->patches[made->patch_count + count++];
        laid->vertex = v;
        laid->side = constructor->pattern->panels[patch].def.inside ? -1 : 1;
        beside += tl_locate_in_panel(garment, base, garment->flat, point, &laid->base) >
                  garment->shown.edge_length / 2;
    }
    if (8 * beside <= count)
        made->patch_count += count;
}

bool tl_find_patches(const struct constructor *constructor)
{
    const tulle_pattern *pattern = constructor->pattern;
    struct construction *made = &constructor->garment->construction;
    int *bases = TAKE(constructor->scratch, int, pattern->panel_count);
    bool *is_laid = TAKE(constructor->scratch, bool, pattern->panel_count);
    if (!bases || !is_laid)
        return false;
    for (size_t p = 0; p < pattern->panel_count; p++) {
        bases[p] = has_fold(&pattern->panels[p]) ? -1 : base_of(constructor, p);
        is_laid[p] = bases[p] < 0;
    }
    made->patches = TAKE(constructor->pool, struct patch_vertex, constructor->garment->loose_count);
    for (bool changed = made->patches; changed;) {
        changed = false;
        for (size_t p = 0; p < pattern->panel_count; p++) {
            if (is_laid[p] || !is_laid[bases[p]])
                continue;
            add_patch(constructor, p, (size_t)bases[p]);
            changed = is_laid[p] = true;
        }
    }
    return made->patches;
}

void tl_lay_patches(const struct garment *garment, double height, double *loose)
{
    const struct construction *made = &garment->construction;
    for (size_t i = 0; i < made->patch_count; i++) {
        const struct patch_vertex *laid = &made->patches[i];
        v3 lift =
            v3_scale(cloth_normal(laid->base.corners, loose), laid->side * (height + laid->rise));
        v3_put(loose, laid->vertex, v3_add(cloth_position(&laid->base, loose), lift));
    }
}
