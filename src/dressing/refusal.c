/* What cannot be placed on the target, by panel. */
#include "base/check.h"
#include "dressing/clothing.h"
#include "dressing/depth_map.h"
#include "io/stream/file.h"

/* A garment that keeps its size is stretched shut, down to this share of the figure's girth. */
static const double least_tightness = 0.75;
enum { MOST_NAMED = 6 };

enum obstacle { NO_OBSTACLE, NOT_PLACED, NOT_JOINED, OFF_THE_FIGURE, NO_ARM, NO_LEG, TOO_SMALL };

/* Whether every panel still lies in the plane that it was drawn in, as a bare DXF's do. */
static bool lies_flat(const tulle_pattern *pattern)
{
    bool flat = true;
    for (size_t p = 0; p < pattern->panel_count; p++) {
        const tulle_panel_def *def = &pattern->panels[p].def;
        flat &=
            def->translate[2] == 0 && def->curl == 0 && def->rotate[0] == 0 && def->rotate[1] == 0;
    }
    return flat;
}

static bool is_joined(const tulle_pattern *pattern, size_t index)
{
    const struct panel *panel = &pattern->panels[index];
    bool joined = pattern->panel_count == 1;
    for (int e = 0; e < panel->all_edge_count; e++)
        joined |= panel->seam_of[e] >= 0;
    for (size_t r = 0; r < pattern->buttons_count; r++) {
        const tulle_buttons_def *row = &pattern->buttons[r];
        for (size_t i = 0; i < row->count; i++)
            joined |= row->over[i].panel == index || row->under[i].panel == index;
    }
    return joined;
}

static enum obstacle obstacle_to(const struct clothing *clothing, const struct box *whole,
                                 size_t first, size_t count, enum body_part part, double tightness)
{
    const struct figure *target = &clothing->target->figure;
    struct raw_mesh piece = clothing->mesh;
    piece.triangles += 3 * first;
    piece.triangle_count = (int)count;
    struct box box = tl_mesh_bounds(&piece);
    double height = clothing->source.height;
    struct box about = {{-0.5 * height, 0, -0.4 * height},
                        {0.5 * height, 1.1 * height, 0.4 * height}};
    /* A mesh is judged as a whole, since a train may reach anywhere. */
    if (!boxes_meet(clothing->pattern ? &box : whole, &about))
        return OFF_THE_FIGURE;
    if (part >= PART_LEG && !target->legs[part - PART_LEG].is_free)
        return NO_LEG;
    if (part >= PART_ARM && part < PART_LEG)
        return target->arms[part - PART_ARM].is_free ? NO_OBSTACLE : NO_ARM;
    double tightest = clothing->shown.ease_height, margin = 0.02 * height;
    bool is_there = tl_matching_height(clothing, box.low.y) - margin < tightest &&
                    tightest < tl_matching_height(clothing, box.high.y) + margin;
    return clothing->keeps_size && tightness < least_tightness && is_there ? TOO_SMALL
                                                                           : NO_OBSTACLE;
}

static const char *describe(struct pool *pool, const struct clothing *clothing,
                            enum obstacle obstacle)
{
    switch (obstacle) {
    case NOT_PLACED:
        return "the pattern lies flat, as it was drawn; place its panels round a figure and join "
               "them, in its pattern file or in the viewer";
    case NOT_JOINED:
        return "no seam, zip or button holds it; join it, or leave it out of the pattern file";
    case OFF_THE_FIGURE:
        return "it lies far from the figure that the garment was made for";
    case NO_ARM:
        return "the figure has no arm there that is clear of its trunk; pose it with its arms out";
    case NO_LEG:
        return "the figure's legs are not parted; pose it with its legs apart";
    default:
        return tl_print(pool,
                        "at its own size the garment is %ld cm short of going round the figure",
                        lround(-100 * clothing->shown.ease));
    }
}

tulle_status tl_check_placing(struct pool *pool, struct clothing *clothing,
                              const enum body_part *parts, double tightness, tulle_error *error)
{
    const struct garment *meshed = clothing->meshed;
    size_t runs = meshed ? meshed->shown.panel_count : (size_t)clothing->mesh.triangle_count,
           refused = 0;
    bool *flags = TAKE(pool, bool, clothing->mesh.triangle_count);
    struct box whole = tl_mesh_bounds(&clothing->mesh);
    const char *names = "";
    bool is_flat = meshed && lies_flat(clothing->pattern);
    enum obstacle first_obstacle = NO_OBSTACLE;
    for (size_t i = 0; flags && names && !clothing->is_worn && i < runs; i++) {
        size_t first = meshed ? meshed->panels[i].first_triangle : i;
        size_t count = meshed ? meshed->panels[i].triangle_count : 1;
        enum obstacle obstacle = is_flat ? NOT_PLACED : NO_OBSTACLE;
        if (!is_flat && count > 0)
            obstacle = meshed && !is_joined(clothing->pattern, i)
                           ? NOT_JOINED
                           : obstacle_to(clothing, &whole, first, count, parts[first], tightness);
        first_obstacle = first_obstacle == NO_OBSTACLE ? obstacle : first_obstacle;
        if (obstacle == NO_OBSTACLE || obstacle != first_obstacle)
            continue;
        for (size_t t = first; t < first + count; t++)
            flags[t] = true;
        if (meshed && refused++ < MOST_NAMED)
            names = tl_print(pool, "%s%s \"%s\"", names, *names ? "," : "", meshed->panels[i].name);
    }
    const char *reason = describe(pool, clothing, first_obstacle);
    if (!flags || !names || !reason)
        return OUT_OF_MEMORY(error);
    if (first_obstacle == NO_OBSTACLE)
        return TULLE_OK;
    clothing->refused = flags;
    if (!meshed)
        return REFUSE(error, "%s: cannot place %s: %s", clothing->path,
                      first_obstacle == NO_ARM   ? "a sleeve"
                      : first_obstacle == NO_LEG ? "the legs"
                                                 : "it",
                      reason);
    return REFUSE(error, "%s: cannot place panel%s%s%s: %s", clothing->path, refused > 1 ? "s" : "",
                  names, refused > MOST_NAMED ? " and more" : "", reason);
}
