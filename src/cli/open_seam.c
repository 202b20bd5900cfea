#include "cli/open_seam.h"

#include "cli/outcome.h"
#include "cli/owned_files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/sewing.h>
#include <unistd.h>

static const char file_name[] = "open_seam.obj", list_name[] = ".tulle-open-seam";

static void put_vertices(FILE *obj, const double *positions, size_t count)
{
    for (const double *at = positions; at < positions + 3 * count; at += 3)
        fprintf(obj, "v %.7g %.7g %.7g\n", at[0], at[1], at[2]);
}

static void put_faces(FILE *obj, const uint32_t *triangles, size_t count, size_t first_vertex)
{
    for (const uint32_t *at = triangles; at < triangles + 3 * count; at += 3)
        fprintf(obj, "f %zu %zu %zu\n", first_vertex + at[0], first_vertex + at[1],
                first_vertex + at[2]);
}

/* As in a run's frames: a space would start another name, and the others a comment or an escape. */
static void put_group(FILE *obj, const char *name)
{
    fputs("g ", obj);
    for (; *name; name++)
        fputc(strchr(" #\\", *name) ? '_' : *name, obj);
    fputc('\n', obj);
}

/* Each stitch is a line. Faces span the gap too, since many viewers draw no lines. */
static void put_stitches(FILE *obj, const tulle_sewing_frame *frame)
{
    for (size_t i = 0; i < frame->stitch_count; i++) {
        const uint32_t *ends = frame->stitches + 2 * i;
        if (i == 0 || frame->stitch_seams[i] != frame->stitch_seams[i - 1])
            fprintf(obj, "g open_seam_%u\n", frame->stitch_seams[i]);
        else
            fprintf(obj, "f %u %u %u %u\n", ends[-2] + 1, ends[-1] + 1, ends[1] + 1, ends[0] + 1);
        fprintf(obj, "l %u %u\n", ends[0] + 1, ends[1] + 1);
    }
}

static void put_frame(FILE *obj, const tulle_sewing_frame *frame)
{
    put_vertices(obj, frame->positions, frame->vertex_count);
    put_vertices(obj, frame->body_positions, frame->body_vertex_count);
    fputs("o body\ng body\n", obj);
    put_faces(obj, frame->body_triangles, frame->body_triangle_count, frame->vertex_count + 1);
    fputs("o panels\n", obj);
    for (size_t p = 0; p < frame->garment->panel_count; p++) {
        const tulle_garment_panel *panel = tulle_garment_panel_at(frame->garment, p);
        put_group(obj, panel->name);
        put_faces(obj, frame->triangles + 3 * panel->first_triangle, panel->triangle_count, 1);
    }
    fputs("o open_seams\n", obj);
    put_stitches(obj, frame);
}

static bool record(const tulle_sewing_frame *frame, void *context)
{
    struct open_seam *seam = context;
    size_t size = 0;
    if (frame->stage != TULLE_SEWING_LEFT_OPEN || seam->obj)
        return true;
    FILE *obj = open_memstream(&seam->obj, &size);
    if (!obj)
        return true;
    put_frame(obj, frame);
    bool failed = ferror(obj) != 0;
    if (fclose(obj) != 0 || failed) {
        free(seam->obj);
        seam->obj = NULL;
    }
    return true;
}

void tl_watch_for_open_seam(tulle_world_def *def, struct open_seam *seam)
{
    def->on_sewing = record;
    def->sewing_context = seam;
}

void tl_show_open_seam(struct open_seam *seam, const char *folder)
{
    tulle_error error;
    char list[PATH_MAX];
    snprintf(list, sizeof list, "%s/%s", folder, list_name);
    if (!seam->obj && access(list, F_OK) != 0)
        return;
    struct owned_file file = {.name = file_name, .text = seam->obj};
    if (tl_write_owned_files(folder, list_name, seam->obj ? &file : NULL, &error) != TULLE_OK)
        tl_complain("%s", error.message);
    else if (seam->obj)
        tl_complain("%s/%s shows the body, the panels and the open seam", folder, file_name);
    else
        (void)unlink(list);
    free(seam->obj);
    seam->obj = NULL;
}
