/* A seam has no bending stiffness until it is welded. So a collar may slip behind the panel that it
 * is drawn to, and its fall would then grow inside the garment. A *strut* prevents that: a spring
 * that only pushes, from a flap's fold to a vertex some way into the panel across the seam. */
#include "sewing/polyline.h"
#include "sewing/sewing_world.h"

/* In edges: how far into the other panel a strut ends. */
static const double strut_reach = 3;
/* The cosine of the sharpest turn that the struts allow at the seam, which is 70°. */
static const double sharpest_turn = 0.35;
/* rad/s, on one vertex */
static const double strut_frequency = 300;

struct strut_search {
    const struct garment *garment;
    v3 *inward;    /* for each border vertex: into its panel, in the plane of `flat` */
    double *depth; /* for each welded vertex of a fold: its flap's; -1 on a flap, and 0 elsewhere */
};

static void survey_panels(const struct strut_search *search)
{
    const struct garment *garment = search->garment;
    const struct construction *made = &garment->construction;
    for (size_t i = 0; i < 3 * garment->shown.triangle_count; i++) {
        uint32_t from = garment->loose_triangles[i],
                 to = garment->loose_triangles[i - i % 3 + (i + 1) % 3],
                 apex = garment->loose_triangles[i - i % 3 + (i + 2) % 3];
        v3 origin = flat_at(garment->flat, from), side = v3_sub(flat_at(garment->flat, to), origin);
        v3 normal = v3_unit((v3){-side.y, side.x, 0});
        normal = v3_scale(
            normal, copysign(1, v3_dot(normal, v3_sub(flat_at(garment->flat, apex), origin))));
        /* The two sides of an inner edge cancel. */
        search->inward[from] = v3_add(search->inward[from], normal);
        search->inward[to] = v3_add(search->inward[to], normal);
    }
    for (const struct flap_vertex *flap = made->flaps; flap < made->flaps + made->flap_count;
         flap++) {
        uint32_t foot = flap->ends[flap->share > 0.5];
        double *depth = &search->depth[garment->welded_of[foot]];
        search->depth[garment->welded_of[flap->vertex]] = -1;
        *depth = fmax(*depth, v3_distance(flat_at(garment->flat, foot),
                                          flat_at(garment->flat, flap->vertex)));
    }
}

/* False where no flap could reach this stitch, or either side is an inner line. */
static bool find_strut(const struct strut_search *search, uint32_t own, uint32_t other,
                       struct strut *strut)
{
    const struct garment *garment = search->garment;
    const uint32_t *panel_of = garment->construction.panel_of;
    if (v3_length(search->inward[own]) < 0.1 || v3_length(search->inward[other]) < 0.1)
        return false;
    v3 aim =
        v3_add(flat_at(garment->flat, other),
               v3_scale(v3_unit(search->inward[other]), strut_reach * garment->shown.edge_length));
    double to_fold = INFINITY, to_aim = INFINITY;
    for (uint32_t v = 0; v < garment->loose_count; v++) {
        double from_own = v3_distance(flat_at(garment->flat, v), flat_at(garment->flat, own)),
               from_aim = v3_distance(flat_at(garment->flat, v), aim);
        if (panel_of[v] == panel_of[own] &&
            from_own < fmin(to_fold, search->depth[garment->welded_of[v]])) {
            to_fold = from_own;
            strut->ends[0] = v;
        }
        if (panel_of[v] == panel_of[other] && from_aim < to_aim) {
            to_aim = from_aim;
            strut->ends[1] = v;
        }
    }
    if (isinf(to_fold) || search->depth[garment->welded_of[strut->ends[1]]] != 0)
        return false;
    double stand =
        v3_dot(v3_sub(flat_at(garment->flat, strut->ends[0]), flat_at(garment->flat, own)),
               v3_unit(search->inward[own]));
    double reach =
        v3_distance(flat_at(garment->flat, strut->ends[1]), flat_at(garment->flat, other));
    strut->length = sqrt(to_fold * to_fold + reach * reach + 2 * sharpest_turn * stand * reach);
    return stand > to_fold / 2;
}

tulle_status tl_list_struts(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    if (garment->construction.flap_count == 0)
        return TULLE_OK;
    struct strut_search search = {garment, TAKE(&sewing->pool, v3, garment->loose_count),
                                  TAKE(&sewing->pool, double, garment->loose_count)};
    sewing->struts = TAKE(&sewing->pool, struct strut, 2 * sewing->stitch_count);
    if (!search.inward || !search.depth || !sewing->struts)
        return OUT_OF_MEMORY(sewing->error);
    survey_panels(&search);
    for (size_t i = 0; i < 2 * sewing->stitch_count; i++)
        sewing->strut_count += find_strut(&search, sewing->stitches[i], sewing->stitches[i ^ 1],
                                          &sewing->struts[sewing->strut_count]);
    return TULLE_OK;
}

tulle_status tl_add_struts(struct sewing *sewing, tulle_constraint *struts)
{
    struct pool pool = {0};
    uint32_t *folds = TAKE(&pool, uint32_t, sewing->strut_count),
             *others = TAKE(&pool, uint32_t, sewing->strut_count);
    double *lengths = TAKE(&pool, double, sewing->strut_count);
    size_t count = 0;
    for (size_t i = 0; folds && others && lengths && i < sewing->strut_count; i++) {
        const struct strut *strut = &sewing->struts[i];
        folds[count] = strut->ends[0];
        others[count] = strut->ends[1];
        lengths[count] = strut->length;
        count += v3_distance(v3_at(sewing->loose, strut->ends[0]),
                             v3_at(sewing->loose, strut->ends[1])) < strut->length;
    }
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){sewing->cloth, folds, count};
    def.other = sewing->cloth;
    def.other_vertices = others;
    def.lengths = lengths;
    def.stiffness = sewing_stiffness(sewing->garment->shown.edge_length, strut_frequency);
    tulle_status status = pool.failed ? OUT_OF_MEMORY(sewing->error) : TULLE_OK;
    if (count > 0)
        status = tulle_add_springs(sewing->sewing_world, &def, struts, sewing->error);
    tl_pool_free(&pool);
    return status;
}
