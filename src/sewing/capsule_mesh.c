/* Meshes tapered capsules, so that seams are routed round them as round any other body. */
#include "sewing/obstacles.h"

enum { SPOKES = 24, CAP_RINGS = 6, RINGS = 2 * CAP_RINGS };
enum { VERTICES = RINGS * SPOKES + 2, TRIANGLES = 2 * RINGS * SPOKES };

/* Each cap has rings of latitude up to the one where the cone touches both spheres. */
static void put_vertices(const tulle_capsule *capsule, double *positions)
{
    bool is_second_wider = capsule->ends[1].radius > capsule->ends[0].radius;
    const tulle_capsule_end *ends[2] = {&capsule->ends[is_second_wider],
                                        &capsule->ends[!is_second_wider]};
    v3 span = v3_sub(v3_at(ends[1]->point, 0), v3_at(ends[0]->point, 0));
    double taper = ends[0]->radius - ends[1]->radius;
    bool is_ball = v3_length(span) < taper + ends[0]->radius / 100;
    v3 axis = is_ball ? (v3){0, 1, 0} : v3_unit(span);
    v3 first = v3_unit(v3_cross(axis, fabs(axis.x) < 0.5 ? (v3){1, 0, 0} : (v3){0, 1, 0}));
    v3 second = v3_cross(axis, first);
    double touching = is_ball ? 0 : asin(taper / v3_length(span));
    double clearance = 1 / pow(cos(M_PI / SPOKES), 2); /* so that the faces lie outside too */
    for (int side = 0; side < 2; side++) {
        const tulle_capsule_end *end = ends[is_ball ? 0 : side];
        double radius = clearance * end->radius, pole = side ? M_PI / 2 : -M_PI / 2;
        double rim = is_ball ? pole / RINGS : touching;
        v3 centre = v3_at(end->point, 0);
        v3_put(positions, VERTICES - 2 + side, v3_add(centre, v3_scale(axis, sin(pole) * radius)));
        for (int step = 0; step < CAP_RINGS; step++) {
            double latitude = rim + (pole - rim) * step / CAP_RINGS;
            int ring = side ? CAP_RINGS + step : CAP_RINGS - 1 - step;
            for (int spoke = 0; spoke < SPOKES; spoke++) {
                double turn = 2 * M_PI * spoke / SPOKES;
                v3 way = v3_add(v3_scale(first, cos(turn)), v3_scale(second, sin(turn)));
                way = v3_add(v3_scale(way, cos(latitude)), v3_scale(axis, sin(latitude)));
                v3_put(positions, ring * SPOKES + spoke, v3_add(centre, v3_scale(way, radius)));
            }
        }
    }
}

static uint32_t *put_triangle(uint32_t *corners, uint32_t a, uint32_t b, uint32_t c)
{
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    return corners + 3;
}

static void put_triangles(uint32_t first, uint32_t *corners)
{
    const uint32_t last_ring = (RINGS - 1) * SPOKES, bottom = first + VERTICES - 2;
    for (uint32_t spoke = 0; spoke < SPOKES; spoke++) {
        uint32_t a = first + spoke, b = first + (spoke + 1) % SPOKES;
        corners = put_triangle(corners, bottom, b, a);
        corners = put_triangle(corners, bottom + 1, last_ring + a, last_ring + b);
        for (uint32_t ring = 0; ring < last_ring; ring += SPOKES) {
            corners = put_triangle(corners, ring + a, ring + b, ring + SPOKES + b);
            corners = put_triangle(corners, ring + a, ring + SPOKES + b, ring + SPOKES + a);
        }
    }
}

bool tl_mesh_capsules(struct pool *pool, const tulle_capsule *capsules, size_t count,
                      tulle_object_def *def)
{
    double *positions = TAKE(pool, double, 3 * count * VERTICES);
    uint32_t *triangles = TAKE(pool, uint32_t, 3 * count * TRIANGLES);
    if (!positions || !triangles)
        return false;
    for (size_t i = 0; i < count; i++) {
        put_vertices(&capsules[i], positions + 3 * i * VERTICES);
        put_triangles((uint32_t)(i * VERTICES), triangles + 3 * i * TRIANGLES);
    }
    def->shape = TULLE_SHAPE_MESH;
    def->vertex_count = count * VERTICES;
    def->positions = positions;
    def->triangle_count = count * TRIANGLES;
    def->triangles = triangles;
    return true;
}
