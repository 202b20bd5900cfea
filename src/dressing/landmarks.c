/* Finds a humanoid's landmarks in its depth map, from the front. Parts that touch are told apart by
 * the crease between them, where the figure is thin. Lengths below are shares of its height. */
#include "dressing/depth_map.h"
#include "dressing/figure.h"

#include <stdlib.h>

enum { ROWS = 400, TAPE_DIRECTIONS = 16 };

/* A crease is thinner than this share of the parts to both sides. */
static const double crease_share = 0.6;
/* Intersection over union of the silhouette and its mirror image. */
static const double least_symmetry = 0.6;

struct survey {
    struct depth_map map;
    struct figure *figure;
    int edges[SIDES][ROWS]; /* columns from the middle to the side of the trunk, or of a leg */
    int crotch, neck, armpits[SIDES]; /* rows; an armpit is 0 where there is none */
};

static int rows_in(double share)
{
    return (int)lround(share * ROWS);
}

static int column_of(int side, int out)
{
    return side == 0 ? out : -out;
}

static double symmetry_of(const struct depth_map *map)
{
    double both = 0, either = 1;
    for (int row = 0; row < ROWS; row++) {
        for (int out = 0; out <= map->reach; out++) {
            bool left = pixel_at(map, out, row) != NULL, right = pixel_at(map, -out, row) != NULL;
            both += left && right;
            either += left || right;
        }
    }
    return both / either;
}

/* Walks outward over the first part that it meets, to its end or to a crease. */
static int find_edge(const struct depth_map *map, int side, int row)
{
    int out = 0, thinnest_at = 0;
    while (out < rows_in(0.25) && !pixel_at(map, column_of(side, out), row))
        out++;
    if (!pixel_at(map, column_of(side, out), row))
        return 0;
    double thickest = 0, thinnest = INFINITY;
    for (; pixel_at(map, column_of(side, out), row); out++) {
        double thickness = thickness_at(map, column_of(side, out), row);
        if (thinnest < crease_share * fmin(thickest, thickness) &&
            thickest > 0.04 * ROWS * map->pixel)
            return thinnest_at;
        if (thickness > thickest || thickness < thinnest) {
            thinnest = thickness;
            thinnest_at = out;
        }
        thickest = fmax(thickest, thickness);
    }
    return out - 1;
}

static int width_at(const struct survey *survey, int row)
{
    return survey->edges[0][row] + survey->edges[1][row];
}

static int find_neck(const struct survey *survey)
{
    int neck = rows_in(0.92);
    for (int row = neck; row > rows_in(0.6); row--)
        if (width_at(survey, row) <= width_at(survey, neck) && pixel_at(&survey->map, 0, row))
            neck = row;
    return neck;
}

static bool is_parted(const struct survey *survey, int row)
{
    double middle = INFINITY, thickest = 0;
    for (int column = -survey->edges[1][row]; column <= survey->edges[0][row]; column++) {
        double thickness = thickness_at(&survey->map, column, row);
        thickest = fmax(thickest, thickness);
        middle = abs(column) <= rows_in(0.01) ? fmin(middle, thickness) : middle;
    }
    return survey->edges[0][row] > 0 && survey->edges[1][row] > 0 && middle < 0.45 * thickest;
}

/* The top of the highest long run of rows that are parted in the middle, or 0. */
static int find_crotch(const struct survey *survey)
{
    for (int row = 3 * survey->neck / 4, run = 0; row > rows_in(0.1); row--) {
        run = is_parted(survey, row) ? run + 1 : 0;
        if (run == rows_in(0.04))
            return row + run;
    }
    return 0;
}

/* Going up the side, the edge leaps outward where the arm joins. */
static int find_armpit(const struct survey *survey, int side)
{
    const int *edges = survey->edges[side];
    for (int row = (3 * survey->crotch + 2 * survey->neck) / 5; row < survey->neck; row++)
        if (edges[row] > edges[row - rows_in(0.015)] + rows_in(0.035))
            return row - rows_in(0.015);
    return 0;
}

/* The height of the shoulder's top, at a column. */
static double shoulder_top(const struct survey *survey, int side, int out)
{
    int row = (survey->crotch + 3 * survey->neck) / 4;
    if (survey->armpits[side] > 0)
        row = survey->armpits[side];
    while (row < survey->neck && !pixel_at(&survey->map, column_of(side, out), row))
        row++;
    while (row < survey->neck && pixel_at(&survey->map, column_of(side, out), row))
        row++;
    return height_of_row(&survey->map, row);
}

static struct figure_section measure_section(const struct survey *survey, int row)
{
    const struct depth_map *map = &survey->map;
    struct figure_section section = {width_at(survey, row) * map->pixel / 2, -INFINITY, INFINITY,
                                     0};
    /* Cauchy's formula: a convex perimeter is π times the mean width. */
    for (int i = 0; i < TAPE_DIRECTIONS; i++) {
        double x = cos(M_PI * i / TAPE_DIRECTIONS) * map->pixel,
               z = sin(M_PI * i / TAPE_DIRECTIONS);
        double least = INFINITY, most = -INFINITY;
        for (int column = -survey->edges[1][row]; column <= survey->edges[0][row]; column++) {
            const struct depth_pixel *pixel = pixel_at(map, column, row);
            if (!pixel)
                continue;
            least = fmin(least, x * column + z * pixel->back);
            most = fmax(most, x * column + z * pixel->front);
            section.front = fmax(section.front, pixel->front);
            section.back = fmin(section.back, pixel->back);
        }
        section.girth += fmax(most - least, 0) * M_PI / TAPE_DIRECTIONS;
    }
    return section.girth > 0 ? section : (struct figure_section){0};
}

struct figure_section tl_section_at(const struct figure *figure, double y)
{
    double at =
        clamp_between(y / figure->height * FIGURE_SECTIONS - 0.5, 0, FIGURE_SECTIONS - 1.001);
    const struct figure_section *low = &figure->sections[(int)at], *high = low + 1;
    double share = at - floor(at), rest = 1 - share;
    return (struct figure_section){
        rest * low->half_width + share * high->half_width, rest * low->front + share * high->front,
        rest * low->back + share * high->back, rest * low->girth + share * high->girth};
}

/* The greatest girth between two shares of the way from the crotch to the armpit, or with a `sign`
 * of -1 the least. */
static void find_girth(struct figure *figure, enum girth_kind kind, double from, double to,
                       double sign)
{
    for (int step = 0; step <= 10; step++) {
        double share = from + (to - from) * step / 10;
        double y = figure->crotch + share * (figure->armpit - figure->crotch);
        double girth = tl_section_at(figure, y).girth;
        if (step == 0 || sign * girth > sign * figure->girths[kind]) {
            figure->girths[kind] = girth;
            figure->girth_heights[kind] = y;
        }
    }
}

/* The centroid and volume of some pixels. */
struct slab {
    v3 moment;
    double volume;
};

static v3 middle_of_pixel(const struct depth_map *map, int column, int row)
{
    const struct depth_pixel *pixel = pixel_at(map, column, row);
    return (v3){column * map->pixel, height_of_row(map, row), (pixel->front + pixel->back) / 2};
}

static void add_pixel(struct slab *slab, const struct depth_map *map, int column, int row)
{
    double volume = fmax(thickness_at(map, column, row), map->pixel / 8) * map->pixel * map->pixel;
    slab->moment = v3_add(slab->moment, v3_scale(middle_of_pixel(map, column, row), volume));
    slab->volume += volume;
}

static v3 centroid_of(struct slab slab)
{
    return v3_scale(slab.moment, slab.volume > 0 ? 1 / slab.volume : 0);
}

static void measure_leg(const struct survey *survey, int side)
{
    static const double shares[LIMB_JOINTS] = {0.92, 0.58, 0.16}; /* of the crotch's height */
    struct figure_limb *leg = &survey->figure->legs[side];
    for (int joint = 0; joint < LIMB_JOINTS; joint++) {
        int row = (int)(shares[joint] * survey->crotch);
        struct slab slab = {0};
        for (int out = 0; out <= survey->edges[side][row]; out++)
            if (pixel_at(&survey->map, column_of(side, out), row))
                add_pixel(&slab, &survey->map, column_of(side, out), row);
        leg->joints[joint] = centroid_of(slab);
        leg->joints[joint].y = height_of_row(&survey->map, row);
        if (joint == LIMB_ROOT)
            leg->radius = sqrt(slab.volume / survey->map.pixel / M_PI);
    }
}

struct place {
    int column, row;
};

/* A flood fill from the armpit, beyond the trunk's edge. Returns the number of pixels. */
static size_t fill_arm(const struct survey *survey, int side, struct place *arm, bool *seen)
{
    const struct depth_map *map = &survey->map;
    int armpit = survey->armpits[side], row = armpit + rows_in(0.015);
    size_t count = 1;
    arm[0] = (struct place){column_of(side, survey->edges[side][armpit] + rows_in(0.03)), row};
    if (!pixel_at(map, arm[0].column, row))
        return 0;
    seen[pixel_index(map, arm[0].column, row)] = true;
    for (size_t i = 0; i < count; i++) {
        for (int way = 0; way < 4; way++) {
            struct place next = {arm[i].column + (way == 0) - (way == 1),
                                 arm[i].row + (way == 2) - (way == 3)};
            if (!pixel_at(map, next.column, next.row) ||
                seen[pixel_index(map, next.column, next.row)] ||
                column_of(side, next.column) <= survey->edges[side][next.row] ||
                abs(next.column) <= (next.row > armpit ? survey->edges[side][armpit] : 0))
                continue;
            seen[pixel_index(map, next.column, next.row)] = true;
            arm[count++] = next;
        }
    }
    return count;
}

/* The arm's axis runs through the centroids of shells round the shoulder. */
static void trace_arm(const struct depth_map *map, const struct place *pixels, size_t count,
                      struct figure_limb *arm)
{
    static const double shares[LIMB_JOINTS] = {0.25, 0.44, 0.74}, half_shell = 0.05;
    v3 shoulder = arm->joints[LIMB_ROOT];
    double length = 0;
    struct slab shells[LIMB_JOINTS] = {0};
    for (size_t i = 0; i < count; i++)
        length = fmax(length,
                      v3_distance(middle_of_pixel(map, pixels[i].column, pixels[i].row), shoulder));
    for (size_t i = 0; i < count; i++) {
        double share =
            v3_distance(middle_of_pixel(map, pixels[i].column, pixels[i].row), shoulder) / length;
        for (int k = 0; k < LIMB_JOINTS; k++)
            if (fabs(share - shares[k]) < half_shell)
                add_pixel(&shells[k], map, pixels[i].column, pixels[i].row);
    }
    if (length < 0.15 * ROWS * map->pixel ||
        !(shells[0].volume * shells[1].volume * shells[2].volume > 0))
        return;
    v3 elbow = centroid_of(shells[LIMB_MIDDLE]),
       up = v3_unit(v3_sub(centroid_of(shells[0]), elbow));
    v3 on_axis = v3_add(elbow, v3_scale(up, v3_dot(v3_sub(shoulder, elbow), up)));
    *arm = (struct figure_limb){
        {v3_between(shoulder, on_axis, 0.5), elbow, centroid_of(shells[LIMB_END])},
        sqrt(shells[0].volume / (2 * half_shell * length * M_PI)),
        true};
}

/* An arm that is not found is taken to hang from the shoulder. */
static bool measure_arm(struct pool *pool, const struct survey *survey, int side)
{
    const struct depth_map *map = &survey->map;
    struct figure *figure = survey->figure;
    struct figure_limb *arm = &figure->arms[side];
    int out = (int)(tl_section_at(figure, figure->armpit).half_width / map->pixel);
    double y = shoulder_top(survey, side, out) - 0.028 * figure->height;
    struct figure_section section = tl_section_at(figure, y);
    for (int joint = 0; joint < LIMB_JOINTS; joint++)
        arm->joints[joint] =
            (v3){column_of(side, out) * map->pixel * (1 + 0.2 * joint),
                 y - 0.16 * joint * figure->height, (section.front + section.back) / 2};
    arm->radius = 0.026 * figure->height;
    if (survey->armpits[side] == 0)
        return true;
    size_t room = pixel_index(map, map->reach, ROWS);
    struct place *pixels = TAKE(pool, struct place, room);
    bool *seen = TAKE(pool, bool, room);
    if (!pixels || !seen)
        return false;
    int row = (int)(y / map->pixel);
    if (pixel_at(map, column_of(side, out), row))
        arm->joints[LIMB_ROOT] = middle_of_pixel(map, column_of(side, out), row);
    trace_arm(map, pixels, fill_arm(survey, side, pixels, seen), arm);
    return true;
}

static void measure_trunk(struct survey *survey)
{
    struct figure *figure = survey->figure;
    for (int side = 0; side < SIDES; side++) {
        int *edges = survey->edges[side];
        int armpit = survey->armpits[side] = find_armpit(survey, side);
        armpit = armpit > 0 ? armpit : (survey->crotch + 2 * survey->neck) / 3;
        for (int row = armpit; row < survey->neck; row++)
            edges[row] = edges[row] < edges[armpit] ? edges[row] : edges[armpit];
        figure->armpit += height_of_row(&survey->map, armpit) / SIDES;
        figure->neck +=
            shoulder_top(survey, side, (edges[survey->neck] + edges[armpit]) / 2) / SIDES;
    }
    figure->crotch = height_of_row(&survey->map, survey->crotch);
    for (int i = 0; i < FIGURE_SECTIONS; i++)
        figure->sections[i] = measure_section(survey, (2 * i + 1) * ROWS / (2 * FIGURE_SECTIONS));
    find_girth(figure, GIRTH_HIP, 0, 0.35, 1);
    find_girth(figure, GIRTH_WAIST, 0.35, 0.7, -1);
    find_girth(figure, GIRTH_CHEST, 0.75, 0.97, 1);
}

static bool measure(struct pool *pool, const struct raw_mesh *mesh, struct survey *survey,
                    const char **lack)
{
    struct figure *figure = survey->figure;
    struct box box = tl_mesh_bounds(mesh);
    *figure = (struct figure){.height = box.high.y - box.low.y};
    *lack = "it is not tall and upright";
    if (!(box.high.z - box.low.z < 0.6 * figure->height &&
          box.high.x - box.low.x < 2 * figure->height))
        return true;
    if (!tl_draw_depth_map(pool, mesh, box, ROWS, &survey->map))
        return false;
    *lack = "its left and right are not alike";
    if (symmetry_of(&survey->map) < least_symmetry)
        return true;
    for (int i = 0; i < SIDES * ROWS; i++)
        survey->edges[i / ROWS][i % ROWS] = find_edge(&survey->map, i / ROWS, i % ROWS);
    survey->neck = find_neck(survey);
    *lack = "it has no head above a trunk";
    if (!pixel_at(&survey->map, 0, survey->neck) ||
        !pixel_at(&survey->map, 0, 4 * survey->neck / 5))
        return true;
    int crotch = find_crotch(survey);
    survey->crotch = crotch > 0 ? crotch : 11 * survey->neck / 20;
    measure_trunk(survey);
    for (int side = 0; side < SIDES; side++) {
        measure_leg(survey, side);
        figure->legs[side].is_free = crotch > 0;
        if (!measure_arm(pool, survey, side))
            return false;
    }
    bool has_limbs = crotch > 0 || (figure->arms[0].is_free && figure->arms[1].is_free);
    *lack = has_limbs && figure->girths[GIRTH_WAIST] > 0 ? NULL
                                                         : "it has neither two legs nor two arms";
    return true;
}

bool tl_measure_figure(const struct raw_mesh *mesh, struct figure *figure, const char **lack)
{
    struct pool pool = {0};
    struct survey survey = {.figure = figure};
    bool measured = measure(&pool, mesh, &survey, lack);
    tl_pool_free(&pool);
    return measured;
}
