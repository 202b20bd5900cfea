#include "viewer/ui/pick.h"

static v3 corner_of(const struct figure *figure, size_t triangle, size_t corner)
{
    return v3_at(figure->positions, figure->triangles[3 * triangle + corner % 3]);
}

/* How far along the ray the triangle lies, or INFINITY. `nearest` becomes its nearest corner. */
static double meet(const struct figure *figure, size_t triangle, v3 eye, v3 ray, size_t *nearest)
{
    double weights[3], sum = 0;
    v3 point = {0, 0, 0};
    *nearest = 0;
    for (size_t i = 0; i < 3; i++) {
        weights[i] = v3_dot(ray, v3_cross(v3_sub(corner_of(figure, triangle, i + 1), eye),
                                          v3_sub(corner_of(figure, triangle, i + 2), eye)));
        sum += weights[i];
    }
    for (size_t i = 0; i < 3; i++) {
        if (!(weights[i] / sum >= 0))
            return INFINITY;
        point = v3_add(point, v3_scale(corner_of(figure, triangle, i), weights[i] / sum));
        *nearest = fabs(weights[i]) > fabs(weights[*nearest]) ? i : *nearest;
    }
    double along = v3_dot(v3_sub(point, eye), ray) / v3_dot(ray, ray);
    return along > 0 ? along : INFINITY;
}

struct hit pick_surface(const struct frame *frame, const struct camera *camera, v3 place,
                        bool (*wanted)(const struct figure *))
{
    v3 eye = camera_eye(camera), ray = camera_ray(camera, place.x, place.y);
    struct hit hit = {0};
    double least = INFINITY;
    for (const struct figure *figure = frame->figures; figure; figure = figure->next) {
        for (size_t i = 0, corner = 0; (!wanted || wanted(figure)) && i < figure->triangle_count;
             i++) {
            double along = meet(figure, i, eye, ray, &corner);
            if (along < least) {
                least = along;
                hit = (struct hit){figure, v3_add(eye, v3_scale(ray, along)),
                                   figure->triangles[3 * i + corner]};
            }
        }
    }
    return hit;
}

static bool is_simulated(const struct figure *figure)
{
    return figure->simulated;
}

static bool is_collider(const struct figure *figure)
{
    return figure->owner == TULLE_ON_COLLIDER;
}

static struct hit nearest_vertex(const struct frame *frame, const struct camera *camera, v3 place,
                                 double reach, bool pinned)
{
    struct hit hit = {0};
    for (const struct figure *figure = frame->figures; figure; figure = figure->next) {
        for (uint32_t i = 0; figure->pinned && i < figure->vertex_count; i++) {
            if (pinned && !figure->pinned[figure->particles[i]])
                continue;
            v3 shown = camera_project(camera, v3_at(figure->positions, i));
            double apart = hypot((shown.x - place.x) * camera->aspect, shown.y - place.y);
            if (shown.z > 0 && apart < reach) {
                reach = apart;
                hit = (struct hit){figure, v3_at(figure->positions, i), i};
            }
        }
    }
    return hit;
}

/* Whether a collider stands in front of the hit, by more than cloth that lies on it would. */
static bool is_covered(const struct frame *frame, const struct camera *camera, struct hit hit)
{
    v3 place = camera_project(camera, hit.point);
    struct hit cover = pick_surface(frame, camera, place, is_collider);
    return cover.figure && !frame->overlays.layers[LAYER_SEE_THROUGH] &&
           camera_project(camera, cover.point).z < place.z - 0.01 * box_radius(frame->box);
}

struct hit pick_vertex(const struct frame *frame, const struct camera *camera, v3 place,
                       double reach)
{
    const struct hit hits[] = {nearest_vertex(frame, camera, place, reach, true),
                               pick_surface(frame, camera, place, is_simulated),
                               nearest_vertex(frame, camera, place, reach, false)};
    for (const struct hit *hit = hits; hit < hits + COUNT_OF(hits); hit++)
        if (hit->figure && !is_covered(frame, camera, *hit))
            return (struct hit){hit->figure, v3_at(hit->figure->positions, hit->vertex),
                                hit->vertex};
    return (struct hit){0};
}

/* The part of the stroke's plane that lies between its two rays. */
struct wedge {
    v3 eye, normal;
    v3 sides[2]; /* normals of the two rays within the plane, pointing inward */
};

/* Writes the ends of the part of the triangle that lies in the wedge, if there is one. */
static bool slice(const struct figure *figure, size_t triangle, const struct wedge *wedge,
                  v3 ends[2])
{
    int count = 0;
    for (size_t i = 0; i < 3 && count < 2; i++) {
        v3 from = corner_of(figure, triangle, i), to = corner_of(figure, triangle, i + 1);
        double a = v3_dot(wedge->normal, v3_sub(from, wedge->eye)),
               b = v3_dot(wedge->normal, v3_sub(to, wedge->eye));
        if ((a < 0) != (b < 0))
            ends[count++] = v3_add(from, v3_scale(v3_sub(to, from), a / (a - b)));
    }
    for (int side = 0; count == 2 && side < 2; side++) {
        double a = v3_dot(wedge->sides[side], v3_sub(ends[0], wedge->eye)),
               b = v3_dot(wedge->sides[side], v3_sub(ends[1], wedge->eye));
        if (a < 0 && b < 0)
            return false;
        if (a < 0 || b < 0)
            ends[b < 0] = v3_add(ends[0], v3_scale(v3_sub(ends[1], ends[0]), a / (a - b)));
    }
    return count == 2;
}

bool disc_behind(const struct figure *figure, const struct camera *camera, v3 from, v3 to,
                 tulle_disc *disc)
{
    v3 first = camera_ray(camera, from.x, from.y), last = camera_ray(camera, to.x, to.y), ends[2];
    v3 normal = v3_unit(v3_cross(first, last));
    struct wedge wedge = {
        camera_eye(camera), normal, {v3_cross(normal, first), v3_cross(last, normal)}};
    struct box box = EMPTY_BOX;
    for (size_t i = 0; i < figure->triangle_count; i++)
        if (slice(figure, i, &wedge, ends))
            box = box_with(box_with(box, (struct box){ends[0], ends[0]}),
                           (struct box){ends[1], ends[1]});
    if (box.low.x > box.high.x)
        return false;
    v3 center = box_center(box);
    center = v3_sub(center, v3_scale(normal, v3_dot(normal, v3_sub(center, wedge.eye))));
    v3_put(disc->center, 0, center);
    v3_put(disc->normal, 0, normal);
    disc->radius = 1.05 * box_radius(box);
    return true;
}

/* A key's angles for the least rotation from one unit vector to another. */
static void find_turn(v3 from, v3 to, double *degrees)
{
    v3 axis = v3_cross(from, to), columns[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int k = 0; k < 3; k++) {
        v3 across = v3_cross(axis, columns[k]);
        columns[k] = v3_add(v3_add(columns[k], across),
                            v3_scale(v3_cross(axis, across), 1 / (1 + v3_dot(from, to))));
    }
    v3 radians = {atan2(columns[1].z, columns[2].z),
                  atan2(-columns[0].z, hypot(columns[0].x, columns[0].y)),
                  atan2(columns[0].y, columns[0].x)};
    v3_put(degrees, 0, v3_scale(radians, 180 / M_PI));
}

bool incision_behind(const struct figure *figure, const struct camera *camera, const v3 *places,
                     size_t count, struct incision *incision)
{
    bool is_met = false;
    tulle_disc disc;
    for (size_t i = 1; !is_met && i < count; i++)
        is_met = disc_behind(figure, camera, places[i - 1], places[i], &disc);
    if (!is_met)
        return false;
    v3 eye = camera_eye(camera), sight = v3_unit(camera_ray(camera, places[0].x, places[0].y));
    double farthest = 0;
    for (size_t i = 0; i < figure->vertex_count; i++)
        farthest = fmax(farthest, v3_distance(v3_at(figure->positions, i), eye));
    *incision = (struct incision){.count = count};
    v3_put(incision->eye, 0, eye);
    v3_put(incision->edge, 0, eye);
    v3_put(incision->edge, 1, v3_add(eye, v3_scale(sight, 1.25 * farthest)));
    for (size_t i = 1; i < count; i++)
        find_turn(sight, v3_unit(camera_ray(camera, places[i].x, places[i].y)), incision->turns[i]);
    return true;
}
