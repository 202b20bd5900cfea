/* Sizes a garment from one figure to another, and gives the linear maps of the trunk and arms. */
#include "dressing/clothing.h"
#include "dressing/depth_map.h"
#include "mesh/spatial/bvh.h"
#include "mesh/union_find.h"

/* Where the source had more room than this, as a ratio of girths, the target needs only this. */
static const double needed_room = 1.06;
/* Of the figure's height: how far a pattern's crotch is kept below the figure's, and how far its
 * waistband may start above where it will rest. */
static const double slack = 0.02;

struct sectioning {
    const struct clothing *clothing;
    enum body_part *parts; /* NULL takes all triangles for the trunk's */
    /* For each welded vertex: its piece of the section, and whether that reaches the trunk. */
    int *pieces;
    bool *is_on_trunk;
    double near; /* to x = 0, for a piece of the trunk */
};

/* The length of a triangle's section; 0 for a sleeve's. */
static double cut_triangle(const struct sectioning *sectioning, int t, double y, v3 *ends)
{
    const struct raw_mesh *mesh = &sectioning->clothing->mesh;
    enum body_part part = sectioning->parts ? sectioning->parts[t] : PART_TRUNK;
    int count = 0;
    for (int k = 0; k < 3 && (part < PART_ARM || part >= PART_LEG); k++) {
        v3 a = triangle_corner(mesh, t, k), b = triangle_corner(mesh, t, (k + 1) % 3);
        if ((a.y < y) != (b.y < y) && count < 2)
            ends[count++] = v3_between(a, b, (y - a.y) / (b.y - a.y));
    }
    return count == 2 ? v3_distance(ends[0], ends[1]) : 0;
}

static int piece_of(const struct sectioning *sectioning, int t, int corner)
{
    const struct clothing *clothing = sectioning->clothing;
    return lowest_in_set(sectioning->pieces,
                         clothing->welded[clothing->mesh.triangles[3 * t + corner]]);
}

/* The length of the cloth's section at a height. A mesh's sleeve may hang close beside its trunk,
 * so only the pieces count that come near the middle. `*aside` gets the length of the others. */
static double cut_pieces(const struct sectioning *sectioning, double y, double *aside)
{
    const struct clothing *clothing = sectioning->clothing;
    const struct raw_mesh *mesh = &clothing->mesh;
    double length = 0, near = sectioning->near;
    v3 ends[2] = {0};
    for (int v = 0; v < mesh->vertex_count; v++) {
        sectioning->pieces[v] = v;
        sectioning->is_on_trunk[v] = clothing->pattern || has_legs(clothing);
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        for (int k = 1; k < 3 && cut_triangle(sectioning, t, y, ends) > 0; k++)
            join_sets(sectioning->pieces, piece_of(sectioning, t, 0), piece_of(sectioning, t, k));
    for (int t = 0; t < mesh->triangle_count; t++)
        if (cut_triangle(sectioning, t, y, ends) > 0 &&
            (fabs(ends[0].x) < near || ends[0].x * ends[1].x < 0))
            sectioning->is_on_trunk[piece_of(sectioning, t, 0)] = true;
    *aside = 0;
    for (int t = 0; t < mesh->triangle_count; t++)
        *(sectioning->is_on_trunk[piece_of(sectioning, t, 0)] ? &length : aside) +=
            cut_triangle(sectioning, t, y, ends);
    return length;
}

/* Below the armholes the sleeves are pieces of their own, which is surer than the parts' labels. */
static double section_length(const struct sectioning *sectioning, double y)
{
    struct sectioning unlabelled = *sectioning;
    unlabelled.parts = NULL;
    double aside = 0, length = cut_pieces(&unlabelled, y, &aside);
    return aside > length / 3 || !sectioning->parts ? length : cut_pieces(sectioning, y, &aside);
}

/* Panels are placed with gaps between them, and hems are curved. So a girth is the
 * longest of a few sections, and counts only where the cloth reaches well below it. */
static double girth_at(const struct sectioning *sectioning, double y)
{
    double step = 0.012 * sectioning->clothing->source.height, lower = 0, girth = 0;
    const int reach = 2;
    for (int i = -reach; i <= reach; i++)
        girth = fmax(girth, section_length(sectioning, y + i * step));
    for (int i = -2 - reach; i <= -2; i++)
        lower = fmax(lower, section_length(sectioning, y + i * step));
    return lower > 0.7 * girth ? girth : 0;
}

/* All triangles start as the trunk's. */
static bool prepare_sectioning(struct pool *pool, const struct clothing *clothing,
                               struct sectioning *sectioning)
{
    const struct raw_mesh *mesh = &clothing->mesh;
    struct box box = tl_mesh_bounds(mesh);
    *sectioning =
        (struct sectioning){clothing, TAKE(pool, enum body_part, mesh->triangle_count),
                            TAKE(pool, int, mesh->vertex_count),
                            TAKE(pool, bool, mesh->vertex_count), 0.05 * (box.high.x - box.low.x)};
    return sectioning->parts && sectioning->pieces && sectioning->is_on_trunk;
}

bool tl_measure_chest(const struct clothing *clothing, double *girth)
{
    /* Of the chest's girth: the way from the shoulders down to just below the armholes. */
    const double depth = 0.25;
    enum { STEPS = 40 };
    struct pool pool = {0};
    struct sectioning sectioning;
    struct box box = tl_mesh_bounds(&clothing->mesh);
    bool measured = prepare_sectioning(&pool, clothing, &sectioning);
    double height = box.high.y - box.low.y, neckline = box.high.y - clothing->top.lowest.y;
    *girth = 0;
    for (int step = 2; measured && step < STEPS - 2; step++) {
        double drop = height * step / STEPS, above = *girth;
        *girth = section_length(&sectioning, box.high.y - drop);
        /* Above the neckline's bottom there may be only straps, or the back. An open front has no
         * such bottom. A section that grows fast is not yet whole. */
        bool is_whole = (drop > neckline || 2 * neckline > height) && *girth < 1.25 * above;
        if (is_whole && *girth > 2 * drop && depth * *girth < drop)
            break;
    }
    tl_pool_free(&pool);
    return measured;
}

bool tl_measure_clothing(const struct clothing *clothing, double girths[GIRTH_KINDS])
{
    const struct figure *source = &clothing->source;
    struct pool pool = {0};
    struct sectioning sectioning;
    bool measured = prepare_sectioning(&pool, clothing, &sectioning);
    if (measured) {
        tl_label_parts(clothing, sectioning.parts);
        girths[GIRTH_HIP] = girth_at(&sectioning, source->girth_heights[GIRTH_HIP]);
        girths[GIRTH_WAIST] = girth_at(&sectioning, source->girth_heights[GIRTH_WAIST]);
        /* Below the armholes. */
        girths[GIRTH_CHEST] =
            girth_at(&sectioning, source->girth_heights[GIRTH_CHEST] - 0.036 * source->height);
        if (!hangs_from_shoulders(clothing) && girths[GIRTH_CHEST] == 0)
            girths[GIRTH_WAIST] = clothing->top.length;
    }
    tl_pool_free(&pool);
    return measured;
}

static double height_between(const struct figure *from, const struct figure *to, double y)
{
    return y < from->crotch ? y * to->crotch / from->crotch
                            : to->crotch + (y - from->crotch) * (to->neck - to->crotch) /
                                               (from->neck - from->crotch);
}

double tl_matching_height(const struct clothing *clothing, double y)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    return clothing->keeps_size
               ? height_between(source, target, clothing->anchor) + y - clothing->anchor
               : height_between(source, target, y);
}

/* Arms that hang low hide the chest, so two chests are compared at a height that both show. */
static double girth_ratio(const struct figure *source, const struct figure *target,
                          enum girth_kind kind)
{
    double y = fmin(source->girth_heights[kind], height_between(target, source, target->armpit));
    double on_target = fmin(height_between(source, target, y), target->girth_heights[kind]);
    return kind == GIRTH_CHEST
               ? tl_section_at(target, on_target).girth / tl_section_at(source, y).girth
               : target->girths[kind] / source->girths[kind];
}

/* The garment follows the highest girth that it covers, unless it would then be tighter at another
 * than it was. */
static double girth_scale(const struct clothing *clothing, const double *girths)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    double scale = target->girths[GIRTH_WAIST] / source->girths[GIRTH_WAIST], least = 0;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        if (girths[kind] == 0)
            continue;
        scale = girth_ratio(source, target, kind);
        least = fmax(least, fmin(scale, needed_room * target->girths[kind] / girths[kind]));
    }
    return fmax(scale, least);
}

/* Where the foot, which is long from heel to toe, narrows to the leg. */
static double ankle_height(const struct figure *figure)
{
    double longest = 0;
    int section = 0;
    for (; section < 0.2 * FIGURE_SECTIONS * figure->crotch / figure->height; section++) {
        double length = figure->sections[section].front - figure->sections[section].back;
        if (length < 0.6 * longest)
            break;
        longest = fmax(longest, length);
    }
    return figure->height * section / FIGURE_SECTIONS;
}

double tl_crotch_of_pattern(const struct clothing *clothing)
{
    const struct garment *meshed = clothing->meshed;
    double lowest = INFINITY;
    for (size_t s = 0; s < meshed->shown.seam_count; s++) {
        double sides = 1;
        for (int k = 0; k < 2; k++) {
            const tulle_garment_panel *panel = &meshed->panels[meshed->seams[s].panels[k]];
            sides *= tl_centroid_of(&clothing->mesh, panel->first_triangle, panel->triangle_count,
                                    &(double){0})
                         .x;
        }
        for (size_t i = 0; sides < 0 && i < meshed->seams[s].vertex_count; i++)
            lowest = fmin(lowest, v3_at(clothing->mesh.positions, meshed->seam_sides[s][0][i]).y);
    }
    return lowest;
}

/* A waistband sinks from the waist until the figure fills it. */
static double resting_height(const struct figure *figure, double girth)
{
    double y = figure->girth_heights[GIRTH_WAIST];
    while (y > figure->girth_heights[GIRTH_HIP] && tl_section_at(figure, y).girth < girth)
        y -= figure->height / FIGURE_SECTIONS;
    return y;
}

/* Trousers that are placed down to the soles would be sewn round the feet. They are lifted as far
 * as the crotch and the waistband allow, and shortened by the rest. */
static void clear_feet(struct clothing *clothing, double bottom)
{
    const struct figure *target = &clothing->target->figure;
    struct affine map = tl_trunk_map(clothing);
    double own_crotch = tl_crotch_of_pattern(clothing), ankle = ankle_height(target);
    double hem = affine_point(&map, (v3){0, bottom, 0}).y,
           crotch = affine_point(&map, (v3){0, own_crotch, 0}).y;
    if (hem > 0.75 * ankle || !(own_crotch < INFINITY) || crotch < 3 * ankle)
        return;
    double band = resting_height(target, clothing->top.length * clothing->shown.girth_scale);
    double room = target->crotch - slack * target->height - crotch;
    if (!clothing->keeps_size)
        room =
            fmin(room, band + slack * target->height - affine_point(&map, clothing->top.centre).y);
    double rise = clamp_between(room, 0, ankle - hem);
    if (!clothing->keeps_size)
        clothing->shown.length_scale *= (crotch + rise - ankle) / (crotch - hem);
    map = tl_trunk_map(clothing);
    clothing->lift = crotch + rise - affine_point(&map, (v3){0, own_crotch, 0}).y;
}

bool tl_size_clothing(struct clothing *clothing, double *tightness)
{
    const struct figure *source = &clothing->source, *target = &clothing->target->figure;
    tulle_worn_garment *shown = &clothing->shown;
    struct box box = tl_mesh_bounds(&clothing->mesh);
    double girths[GIRTH_KINDS], top = fmin(box.high.y, source->neck);
    double bottom = fmin(box.low.y, top - 0.01 * source->height);
    if (!tl_measure_clothing(clothing, girths))
        return false;
    clothing->anchor = hangs_from_shoulders(clothing) ? source->neck : top;
    if (has_legs(clothing) && !hangs_from_shoulders(clothing))
        clothing->anchor = source->crotch;
    shown->length_scale =
        (tl_matching_height(clothing, top) - tl_matching_height(clothing, bottom)) / (top - bottom);
    shown->girth_scale = clothing->keeps_size ? 1 : girth_scale(clothing, girths);
    if (clothing->pattern && has_legs(clothing) && !hangs_from_shoulders(clothing))
        clear_feet(clothing, bottom);
    *tightness = INFINITY;
    for (int kind = 0; kind < GIRTH_KINDS; kind++) {
        double girth = girths[kind] * shown->girth_scale;
        if (girth > 0 && girth / target->girths[kind] < *tightness) {
            *tightness = girth / target->girths[kind];
            shown->ease = girth - target->girths[kind];
            shown->ease_height = target->girth_heights[kind];
        }
    }
    return true;
}

static double trunk_depth(const struct figure *figure, enum girth_kind kind)
{
    struct figure_section section = tl_section_at(figure, figure->girth_heights[kind]);
    return (section.front + section.back) / 2;
}

struct affine tl_trunk_map(const struct clothing *clothing)
{
    double along = clothing->shown.length_scale, around = clothing->shown.girth_scale;
    enum girth_kind kind = hangs_from_shoulders(clothing) ? GIRTH_CHEST : GIRTH_HIP;
    return (struct affine){
        {{around, 0, 0}, {0, along, 0}, {0, 0, around}},
        {0,
         tl_matching_height(clothing, clothing->anchor) - along * clothing->anchor + clothing->lift,
         trunk_depth(&clothing->target->figure, kind) -
             around * trunk_depth(&clothing->source, kind)}};
}

struct affine tl_limb_map(v3 from, v3 from_way, v3 to, v3 to_way, double along, double around)
{
    v3 old = v3_unit(from_way), halfway = v3_unit(v3_add(old, v3_unit(to_way)));
    struct affine map = AFFINE_IDENTITY;
    for (int k = 0; k < 3; k++) {
        /* Two reflections make the rotation; the first is merged with the scale. */
        v3 axis = v3_sub(v3_scale(map.axes[k], around),
                         v3_scale(old, (along + around) * v3_dot(old, map.axes[k])));
        map.axes[k] = v3_sub(axis, v3_scale(halfway, 2 * v3_dot(halfway, axis)));
    }
    map.shift = v3_sub(to, affine_direction(&map, from));
    return map;
}

struct affine tl_arm_map(const struct clothing *clothing, int side, enum limb_joint joint)
{
    const struct figure_limb *from = &clothing->source.arms[side],
                             *to = &clothing->target->figure.arms[side];
    v3 from_way = v3_sub(from->joints[joint], from->joints[LIMB_ROOT]),
       shoulder = to->joints[LIMB_ROOT];
    double along = v3_distance(to->joints[joint], shoulder) / v3_length(from_way);
    double around = to->radius / from->radius;
    if (clothing->keeps_size) {
        struct affine trunk = tl_trunk_map(clothing);
        shoulder = affine_point(&trunk, from->joints[LIMB_ROOT]);
        along = around = 1;
    } else if (clothing->pattern) {
        /* A sleeve's head must still match its armhole, which is sized with the trunk. */
        double length = clothing->shown.length_scale;
        around =
            clamp_between(around, 0.95 * length, 1.1 * fmax(length, clothing->shown.girth_scale));
    }
    return tl_limb_map(from->joints[LIMB_ROOT], from_way, shoulder,
                       v3_sub(to->joints[joint], shoulder), along, around);
}
