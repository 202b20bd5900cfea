/* What cannot be placed on the target, by panel. */
#include "base/check.h"
#include "dressing/clearance.h"
#include "dressing/clothing.h"
#include "dressing/depth_map.h"
#include "io/stream/file.h"

/* A garment that keeps its size is stretched shut, down to this share of the figure's girth. */
static const double least_tightness = 0.75;
/* Of a mesh on the body that it was made for: the shares that are near the skin, and deep in it. */
static const double least_near = 0.02, most_deep = 0.1;
/* Of the figure's height, below the shoulder's joint. In an A pose it is about 0.07. */
static const double deepest_armpit = 0.135;
enum { MOST_NAMED = 6 };

enum obstacle {
    NO_OBSTACLE,
    NOT_PLACED,
    NOT_ITS_BODY,
    NOT_JOINED,
    OFF_THE_FIGURE,
    NO_ARM,
    NO_LEG,
    TOO_SMALL
};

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

static struct box bounds_of(const struct clothing *clothing, size_t first, size_t count)
{
    struct raw_mesh piece = clothing->mesh;
    piece.triangles += 3 * first;
    piece.triangle_count = (int)count;
    return tl_mesh_bounds(&piece);
}

/* A hood or a collar may be placed anywhere above the neck, but is not the largest panel. */
static bool is_placed_round_source(const struct clothing *clothing)
{
    const struct figure *source = &clothing->source;
    double largest = 0, top = 0, area = 0;
    for (size_t p = 0; p < clothing->pattern->panel_count; p++) {
        const tulle_garment_panel *panel = &clothing->meshed->panels[p];
        tl_centroid_of(&clothing->mesh, panel->first_triangle, panel->triangle_count, &area);
        if (area > largest)
            top = bounds_of(clothing, panel->first_triangle, panel->triangle_count).high.y;
        largest = fmax(largest, area);
    }
    return top < source->neck + 0.12 * source->height &&
           (!hangs_from_shoulders(clothing) ||
            tl_mesh_bounds(&clothing->mesh).high.y > source->armpit);
}

/* What keeps the garment as a whole from being placed. False where memory ran out. */
static bool find_common_obstacle(const struct clothing *clothing, enum obstacle *obstacle)
{
    struct wearing wearing;
    if (clothing->pattern && lies_flat(clothing->pattern)) {
        *obstacle = NOT_PLACED;
    } else if (clothing->made_for && clothing->pattern && clothing->meshed) {
        *obstacle = is_placed_round_source(clothing) ? NO_OBSTACLE : NOT_ITS_BODY;
    } else if (clothing->made_for) {
        if (!tl_survey_wearing(clothing->made_for, &clothing->mesh, &wearing))
            return false;
        if (wearing.near < least_near || wearing.deep > most_deep ||
            tl_mesh_bounds(&clothing->mesh).high.y > 1.3 * clothing->source.height)
            *obstacle = NOT_ITS_BODY;
    }
    return true;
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

/* An arm that lies against the ribs down to its elbow does not. */
static bool takes_a_sleeve(const struct figure *figure, const struct figure_limb *arm)
{
    return arm->is_free &&
           arm->joints[LIMB_ROOT].y - figure->armpit < deepest_armpit * figure->height;
}

static enum obstacle obstacle_to(const struct clothing *clothing, const struct box *whole,
                                 size_t first, size_t count, enum body_part part, double tightness)
{
    const struct figure *target = &clothing->target->figure;
    struct box box = bounds_of(clothing, first, count);
    double height = clothing->source.height;
    struct box about = {{-0.5 * height, 0, -0.4 * height},
                        {0.5 * height, 1.1 * height, 0.4 * height}};
    /* A mesh is judged as a whole, since a train may reach anywhere. */
    if (!boxes_meet(clothing->pattern ? &box : whole, &about))
        return OFF_THE_FIGURE;
    if (part >= PART_LEG && !target->legs[part - PART_LEG].is_free)
        return NO_LEG;
    if (part >= PART_ARM && part < PART_LEG)
        return takes_a_sleeve(target, &target->arms[part - PART_ARM]) ? NO_OBSTACLE : NO_ARM;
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
    case NOT_ITS_BODY: {
        struct box box = tl_mesh_bounds(&clothing->mesh);
        return tl_print(pool,
                        "it does not lie on the body that it is said to be made for, which is "
                        "%.3g m tall, but from %.3g to %.3g m above its soles; name the right "
                        "body, or none",
                        clothing->source.height, box.low.y, box.high.y);
    }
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
    enum obstacle common = NO_OBSTACLE, first_obstacle = NO_OBSTACLE;
    if (!find_common_obstacle(clothing, &common))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; flags && names && !clothing->is_worn && i < runs; i++) {
        size_t first = meshed ? meshed->panels[i].first_triangle : i;
        size_t count = meshed ? meshed->panels[i].triangle_count : 1;
        enum obstacle obstacle = common;
        if (common == NO_OBSTACLE && count > 0)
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
