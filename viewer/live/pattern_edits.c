/* Writing seams and placements into a pattern file's text. */
#include "viewer/files/disk.h"
#include "viewer/files/text.h"
#include "viewer/live/session.h"

#include <stdio.h>
#include <stdlib.h>

/* The file need not list a DXF's pieces, but one that lists any has only those. */
static bool list_panels(const tulle_pattern *pattern, char **text)
{
    bool written = true;
    for (size_t i = 0,
                count = text_find(*text, "pattern.panels") ? 0 : tulle_pattern_panel_count(pattern);
         i < count; i++) {
        char path[PATH_SIZE] = "pattern.panels";
        path_append(path, tulle_pattern_panel_at(pattern, i)->name);
        written &=
            (i > 0 || text_edit(text, "pattern.panels", "{}")) && text_edit(text, path, "{}");
    }
    return written;
}

/* One panel's edges that follow each other on a side, as an object. Returns how many. */
static size_t write_run(const tulle_pattern *pattern, const struct edge_choice *edges, size_t count,
                        char **run, bool *written)
{
    char number[16];
    size_t length = 1;
    while (!edges->is_line && length < count && !edges[length].is_line &&
           edges[length].panel == edges->panel)
        length++;
    *written &= text_edit_string(run, "panel", tulle_pattern_panel_at(pattern, edges->panel)->name);
    if (edges->is_line)
        *written &= text_edit_string(
            run, "line", tulle_pattern_line_at(pattern, edges->panel, edges->index, NULL)->name);
    for (size_t i = 0; !edges->is_line && i < length; i++) {
        snprintf(number, sizeof number, "%u", edges[i].index);
        *written &= text_edit(run, length > 1 ? "edges.+" : "edge", number);
    }
    return length;
}

static bool add_side(const tulle_pattern *pattern, const struct side *side, char **stitch)
{
    char *runs = strdup("[]");
    bool written = runs != NULL;
    for (size_t done = 0; written && done < side->count;) {
        char *run = strdup("{}");
        size_t length =
            run ? write_run(pattern, side->edges + done, side->count - done, &run, &written) : 0;
        done += length;
        written = written && run && text_edit(length == side->count ? stitch : &runs, "+", run);
        free(run);
    }
    written = written && (text_count(runs, "") == 0 || text_edit(stitch, "+", runs));
    free(runs);
    return written;
}

static bool join(const tulle_pattern *pattern, const struct side sides[2], char **text)
{
    char *stitch = strdup("[]");
    bool written = stitch && add_side(pattern, &sides[0], &stitch) &&
                   add_side(pattern, &sides[1], &stitch) &&
                   text_edit(text, "pattern.stitches.+", stitch);
    free(stitch);
    return written;
}

/* The stitches are the first of a pattern's seams, in their order. */
static bool part(const tulle_pattern *pattern, size_t seam, char **text)
{
    char path[PATH_SIZE] = "pattern.zips";
    const char *zip = tulle_pattern_seam_at(pattern, seam)->zip;
    if (zip)
        path_append(path, zip);
    else
        snprintf(path, sizeof path, "pattern.stitches.%zu", seam);
    return text_edit(text, path, NULL);
}

static bool set_key(char **text, const char *panel, const char *key, const char *value)
{
    char path[PATH_SIZE] = "pattern.panels";
    path_append(path, panel);
    path_append(path, key);
    return text_edit(text, path, value);
}

/* What has not changed keeps its spelling. */
static bool set_vector(char **text, const char *panel, const char *key, const double old[3],
                       const double new[3], double scale)
{
    char value[96];
    v3 at = v3_scale(v3_at(new, 0), scale);
    snprintf(value, sizeof value, "[%.6g, %.6g, %.6g]", at.x, at.y, at.z);
    return v3_distance(v3_at(old, 0), v3_at(new, 0)) == 0 || set_key(text, panel, key, value);
}

static bool place(const tulle_pattern *pattern, size_t index, const struct placement *to,
                  char **text)
{
    const tulle_panel_def *panel = tulle_pattern_panel_at(pattern, index);
    double scale = 1 / tulle_pattern_unit(pattern);
    char radius[32];
    snprintf(radius, sizeof radius, "%.6g", to->curl != 0 ? scale / to->curl : 0);
    return list_panels(pattern, text) &&
           set_vector(text, panel->name, "translation", panel->translate, to->translate, scale) &&
           set_vector(text, panel->name, "rotation", panel->rotate, to->rotate, 1) &&
           (to->curl == panel->curl ||
            set_key(text, panel->name, "curl_radius", to->curl != 0 ? radius : NULL));
}

/* The window may have chosen from a pattern that has since been replaced. */
static bool fits(const tulle_pattern *pattern, const struct command *command)
{
    if (command->verb == VERB_PART)
        return tulle_pattern_seam_at(pattern, command->index) != NULL;
    if (command->verb == VERB_PLACE)
        return tulle_pattern_panel_at(pattern, command->index) != NULL;
    for (const struct side *side = command->sides; side < command->sides + 2; side++)
        for (const struct edge_choice *edge = side->edges; edge < side->edges + side->count; edge++)
            if (edge->is_line ? !tulle_pattern_line_at(pattern, edge->panel, edge->index, NULL)
                              : !tulle_pattern_panel_at(pattern, edge->panel))
                return false;
    return true;
}

/* A DXF holds no seams. A new pattern file beside it does, and takes its place in the scene. */
static tulle_status start_file(struct session *session, char path[PATH_MAX], char **scene,
                               char **text, tulle_error *error)
{
    char dxf[PATH_MAX], key[PATH_SIZE], name[PATH_MAX], new_name[2 * PATH_MAX];
    path_of(session->garment, "pattern", key);
    text_string(*scene, key, name, sizeof name);
    memcpy(dxf, path, PATH_MAX);
    disk_unused_path(dxf, "pattern.json", path, PATH_MAX);
    snprintf(new_name, sizeof new_name, "%.*s%s", (int)(base_name(name) - name), name,
             base_name(path));
    *text = strdup("{\n  \"pieces\": \"\",\n  \"pattern\": {\n    \"stitches\": []\n  }\n}\n");
    return *text && text_edit_string(text, "pieces", base_name(dxf)) &&
                   text_edit_string(scene, key, new_name)
               ? TULLE_OK
               : OUT_OF_MEMORY(error);
}

static tulle_status edit_texts(struct session *session, const struct command *command, char **scene,
                               char **text, tulle_error *error)
{
    const tulle_pattern *pattern = session->pattern;
    char path[PATH_MAX];
    struct pattern_file *file = NULL;
    if (!pattern || !fits(pattern, command) ||
        !pattern_path_of(session->source.path, *scene, session->garment, path))
        return FAIL(error, TULLE_BAD_INPUT, "The pattern has changed; choose again.");
    /* Seams are chosen by number, so the file must be the one that is shown. */
    if (disk_version(path) != session->pattern_version &&
        pattern_files_are_saved(session->pattern_files)) {
        TRY(session_restart(session, error));
        return FAIL(error, TULLE_BAD_INPUT, "%s was changed elsewhere; choose again.", path);
    }
    if (has_extension(path, "dxf"))
        TRY(start_file(session, path, scene, text, error));
    TRY(pattern_file_open(&session->pattern_files, path, &file, error));
    *text = *text || !file->text ? *text : strdup(file->text);
    if (!*text ||
        !(command->verb == VERB_JOIN   ? join(pattern, command->sides, text)
          : command->verb == VERB_PART ? part(pattern, command->index, text)
                                       : place(pattern, command->index, &command->placement, text)))
        return FAIL(error, TULLE_BAD_INPUT, "That cannot be written into %s.", path);
    return session_rewrite_pattern(session, *scene, file, *text, error);
}

tulle_status session_edit_pattern(struct session *session, const struct command *command,
                                  tulle_error *error)
{
    char *scene = strdup(session->text), *text = NULL;
    bool arranged = session->arranges;
    session->arranges = true;
    tulle_status status =
        scene ? edit_texts(session, command, &scene, &text, error) : OUT_OF_MEMORY(error);
    session->arranges = arranged || session->sewing.state == SEWING_HELD ||
                        session->sewing.state == SEWING_INTERRUPTED;
    free(scene);
    free(text);
    return status;
}
