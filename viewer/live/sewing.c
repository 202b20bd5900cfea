/* Keeping a frame of sewing, and making a picture of it. */
#include "viewer/files/text.h"
#include "viewer/live/frame.h"

#include <string.h>

static void *copy_of(struct pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = tl_pool_take(pool, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

void panel_triangles_copy(struct panel_triangles *mesh, const tulle_garment *garment,
                          struct pool *pool)
{
    *mesh = (struct panel_triangles){garment->panel_count, TAKE(pool, size_t, garment->panel_count),
                                     TAKE(pool, double, 6 * garment->triangle_count)};
    if (mesh->places)
        tulle_garment_get_corner_places(garment, mesh->places, NULL);
    for (size_t i = 0; mesh->ends && i < garment->panel_count; i++) {
        const tulle_garment_panel *panel = tulle_garment_panel_at(garment, i);
        mesh->ends[i] = panel->first_triangle + panel->triangle_count;
    }
}

int seam_of(const tulle_pattern *pattern, size_t panel, size_t first, size_t count)
{
    const tulle_seam_def *seam = NULL;
    for (size_t s = 0; (seam = tulle_pattern_seam_at(pattern, s)) != NULL; s++) {
        for (const tulle_seam_side *side = seam->sides; side < seam->sides + seam->side_count;
             side++)
            for (size_t i = 0; i < side->edge_count; i++)
                if (side->edges[i].panel == panel && side->edges[i].edge - first < count)
                    return (int)s;
    }
    return -1;
}

/* A garment lists a seam in pieces, one for each two edges that meet. */
static uint32_t *number_seams(const tulle_sewing_frame *frame, const tulle_pattern *pattern,
                              struct pool *pool)
{
    uint32_t *seams = copy_of(pool, frame->stitch_seams, frame->stitch_count, sizeof *seams);
    for (size_t i = 0; seams && pattern && i < frame->stitch_count; i++) {
        const tulle_garment_seam *piece = tulle_garment_seam_at(frame->garment, seams[i]);
        bool is_same = i > 0 && frame->stitch_seams[i - 1] == seams[i];
        if (piece)
            seams[i] = is_same ? seams[i - 1]
                               : (uint32_t)seam_of(pattern, piece->panels[0], piece->edges[0], 1);
    }
    return seams;
}

bool sewing_copy(struct sewing *sewing, const tulle_sewing_frame *frame, const tulle_pattern *shown)
{
    struct pool pool = {0};
    tulle_sewing_frame copy = *frame;
    struct panel_triangles mesh = {0};
    if (frame->garment)
        panel_triangles_copy(&mesh, frame->garment, &pool);
    copy.name = copy_text(&pool, frame->name ? frame->name : "");
    copy.garment = NULL;
    copy.positions = copy_of(&pool, frame->positions, frame->vertex_count, sizeof(double[3]));
    copy.triangles = copy_of(&pool, frame->triangles, frame->triangle_count, sizeof(uint32_t[3]));
    copy.stitches = copy_of(&pool, frame->stitches, frame->stitch_count, sizeof(uint32_t[2]));
    copy.stitch_seams = number_seams(frame, shown, &pool);
    copy.body_positions =
        copy_of(&pool, frame->body_positions, frame->body_vertex_count, sizeof(double[3]));
    copy.body_triangles =
        copy_of(&pool, frame->body_triangles, frame->body_triangle_count, sizeof(uint32_t[3]));
    if (pool.failed) {
        tl_pool_free(&pool);
        return false;
    }
    tl_pool_free(&sewing->pool);
    *sewing = (struct sewing){.pool = pool,
                              .state = SEWING_UNDER_WAY,
                              .frame = copy,
                              .mesh = mesh,
                              .is_shown = shown != NULL};
    return true;
}

v3 panel_color(size_t panel)
{
    static const v3 palette[] = {{0.55, 0.72, 0.88}, {0.95, 0.78, 0.45}, {0.56, 0.79, 0.66},
                                 {0.76, 0.64, 0.86}, {0.80, 0.82, 0.52}, {0.52, 0.79, 0.81},
                                 {0.87, 0.70, 0.60}};
    return palette[panel % COUNT_OF(palette)];
}

static tulle_status add_figure(struct frame *frame, struct figure figure, const tulle_mesh *mesh,
                               tulle_error *error)
{
    figure.object = WORLD;
    figure.next = frame->figures;
    struct figure *added = TAKE(&frame->pool, struct figure, 1);
    if (!added)
        return OUT_OF_MEMORY(error);
    *added = figure;
    frame->figures = added;
    return figure_shape(added, mesh, &frame->pool, error);
}

static tulle_status add_stitches(struct frame *frame, const tulle_sewing_frame *sewn,
                                 tulle_error *error)
{
    frame->stitches = TAKE(&frame->pool, struct stitch, sewn->stitch_count);
    if (!frame->stitches)
        return OUT_OF_MEMORY(error);
    frame->stitch_count = sewn->stitch_count;
    for (size_t i = 0; i < sewn->stitch_count; i++)
        frame->stitches[i] = (struct stitch){{v3_at(sewn->positions, sewn->stitches[2 * i]),
                                              v3_at(sewn->positions, sewn->stitches[2 * i + 1])},
                                             sewn->stitch_seams[i]};
    return TULLE_OK;
}

tulle_status frame_of_sewing(struct frame *frame, const struct sewing *sewing, const char *text,
                             const struct overlays *overlays, tulle_error *error)
{
    const tulle_sewing_frame *sewn = &sewing->frame;
    *frame = (struct frame){.overlays = *overlays,
                            .eye = point_in(text, "camera.position"),
                            .target = point_in(text, "camera.target"),
                            .fov = tulle_attribute_find("camera.fov", TULLE_ON_WORLD)->initial[0]};
    text_number(text, "camera.fov", &frame->fov);
    if (!text_number(text, "camera.position.0", &(double){0}))
        frame->eye = frame->target;
    tulle_mesh body = {sewn->body_vertex_count,
                       sewn->body_positions,
                       sewn->body_triangle_count,
                       sewn->body_triangles,
                       NULL,
                       NULL};
    if (overlays->layers[LAYER_COLLIDERS])
        TRY(add_figure(frame,
                       (struct figure){.owner = TULLE_ON_COLLIDER, .color = {0.8, 0.78, 0.75}},
                       &body, error));
    for (size_t i = 0, first = 0; first < sewn->triangle_count; i++) {
        size_t end = i < sewing->mesh.panel_count ? sewing->mesh.ends[i] : sewn->triangle_count;
        tulle_mesh mesh = {sewn->vertex_count,
                           sewn->positions,
                           end - first,
                           sewn->triangles + 3 * first,
                           NULL,
                           NULL};
        struct figure panel = {.owner = TULLE_ON_CLOTH, .panel = i + 1};
        v3_put(panel.color, 0, panel_color(i));
        TRY(add_figure(frame, panel, &mesh, error));
        first = end;
    }
    frame->box = box_of(frame->figures);
    return add_stitches(frame, sewn, error);
}
