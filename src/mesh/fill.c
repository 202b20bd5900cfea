#include "mesh/fill.h"

#include "mesh/fill_stages.h"
#include "mesh/scatter.h"

/* Cuts at the boundary add to these counts. */
static const double USUAL_TETS = 12e3, THIN_TETS = 60e3, MOST_TETS = 8e6;
static const double USUAL_POINTS = 4e6, MOST_POINTS = 32e6;
static const double MOST_OPEN_SHARE = 0.25;

/* By sampling, since the sum over triangles is wrong for parts that overlap or face both ways. */
static double estimate_volume(const struct shell *shell)
{
    v3 extent = shell->extent;
    int tries = 0, hits = 0;
    for (; hits < 1000 && tries < 200000; tries++)
        hits +=
            tl_shell_holds(shell, (v3){extent.x * scatter(tries, 0), extent.y * scatter(tries, 1),
                                       extent.z * scatter(tries, 2)});
    return extent.x * extent.y * extent.z * hits / tries;
}

static double usual_spacing(const struct shell *shell, double volume)
{
    double thickness = 2 * volume / shell->area;
    double spacing = fmin(cbrt(CELL_TETS * volume / USUAL_TETS),
                          fmax(thickness, cbrt(CELL_TETS * volume / THIN_TETS)));
    while (tl_lattice_size(shell, spacing) > USUAL_POINTS)
        spacing *= 1.1;
    return spacing;
}

static tulle_status choose_spacing(const struct shell *shell, double wanted, double *spacing,
                                   tulle_error *error)
{
    double volume = estimate_volume(shell);
    if (!(volume > 1e-9))
        return FAIL(error, TULLE_BAD_INPUT,
                    "the surface holds no volume; a soft body needs a closed surface");
    *spacing = wanted > 0 ? fmin(wanted / shell->scale, 1) : usual_spacing(shell, volume);
    if (CELL_TETS * volume / pow(*spacing, 3) > MOST_TETS ||
        tl_lattice_size(shell, *spacing) > MOST_POINTS)
        return FAIL(error, TULLE_BAD_INPUT,
                    "a spacing of %g m is too fine for a body %g m long; %.3g m suits it", wanted,
                    shell->scale, usual_spacing(shell, volume) * shell->scale);
    return TULLE_OK;
}

static tulle_status stuff_shell(struct pool *scratch, const struct shell *shell,
                                struct stuffing *stuffing, tulle_error *error)
{
    if (!tl_stuff_lattice(scratch, shell, stuffing) || !tl_drop_crumbs(scratch, stuffing))
        return OUT_OF_MEMORY(error);
    if (stuffing->open_share > MOST_OPEN_SHARE)
        return FAIL(error, TULLE_BAD_INPUT,
                    "the surface is not closed: holes would be %.0f%% of the soft body's boundary",
                    100 * stuffing->open_share);
    if (stuffing->tet_count == 0)
        return FAIL(error, TULLE_BAD_INPUT,
                    "the surface holds no volume as thick as the spacing of %.3g m",
                    stuffing->spacing * shell->scale);
    return tl_relax_stuffing(scratch, shell, stuffing) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status fill(struct pool *scratch, const struct raw_mesh *surface, double spacing,
                         struct pool *pool, struct filling *filling, tulle_error *error)
{
    struct shell shell;
    struct stuffing stuffing = {0};
    if (!tl_shell_gather(scratch, surface, &shell))
        return OUT_OF_MEMORY(error);
    if (shell.count == 0)
        return FAIL(error, TULLE_BAD_INPUT, "the surface holds no volume; no triangle has an area");
    if (!tl_shell_index(scratch, &shell))
        return OUT_OF_MEMORY(error);
    TRY(choose_spacing(&shell, spacing, &stuffing.spacing, error));
    TRY(stuff_shell(scratch, &shell, &stuffing, error));

    double *positions = TAKE(pool, double, 3 * stuffing.vertex_count);
    uint32_t *tets = TAKE(pool, uint32_t, 4 * stuffing.tet_count);
    if (!positions || !tets)
        return OUT_OF_MEMORY(error);
    for (int vertex = 0; vertex < stuffing.vertex_count; vertex++)
        v3_put(positions, vertex, tl_shell_to_user(&shell, stuffing.positions[vertex]));
    for (int i = 0; i < 4 * stuffing.tet_count; i++)
        tets[i] = (uint32_t)stuffing.tets[i / 4][i % 4];
    *filling = (struct filling){stuffing.vertex_count, stuffing.tet_count, positions, tets};
    return TULLE_OK;
}

tulle_status tl_fill_surface(const struct raw_mesh *surface, double spacing, struct pool *pool,
                             struct filling *filling, tulle_error *error)
{
    if (!(spacing >= 0) || isinf(spacing))
        return FAIL(error, TULLE_BAD_INPUT, "the spacing must be a length, or 0, and not %g",
                    spacing);
    struct pool scratch = {0};
    tulle_status status = fill(&scratch, surface, spacing, pool, filling, error);
    tl_pool_free(&scratch);
    return status;
}
