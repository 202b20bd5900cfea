#include "bench/coverage/objects.h"

v3 tl_random_vector(uint64_t seed)
{
    double parts[3];
    for (int k = 0; k < 3; k++) {
        seed = (seed + 1) * 0x9e3779b97f4a7c15U;
        seed = (seed ^ seed >> 31) * 0xbf58476d1ce4e5b9U;
        parts[k] = (double)(seed >> 11) * 0x1p-52 - 1;
    }
    return v3_at(parts, 0);
}

static v3 noise_at(const struct stage *stage, size_t vertex, unsigned use, double size)
{
    return v3_scale(tl_random_vector((stage->body_count * 8 + use) * MOST_VERTICES + vertex), size);
}

static tulle_status note_body(struct stage *stage, const char *settings, tulle_error *error)
{
    size_t vertices = 0, triangles = 0;
    TRY(tulle_count(stage->world, stage->last, &vertices, &triangles, error));
    stage->bodies[stage->body_count++] = stage->last;
    stage->vertices += vertices;
    stage->triangles += triangles;
    return tl_stage_set(stage, stage->last, settings, error);
}

/* Frees the shape. */
static tulle_status add_mesh(struct stage *stage, enum role role, struct shape *shape,
                             const char *settings, tulle_error *error)
{
    tulle_object_def def = tulle_default_object_def();
    def.vertex_count = shape->vertex_count;
    def.positions = shape->positions;
    def.triangle_count = shape->triangle_count;
    def.triangles = shape->triangles;
    tulle_status status = shape->failed ? OUT_OF_MEMORY(error)
                                        : (role == AS_CLOTH ? tulle_add_cloth : tulle_add_collider)(
                                              stage->world, &def, &stage->last, error);
    tl_shape_free(shape);
    TRY(status);
    return role == AS_CLOTH ? note_body(stage, settings, error)
                            : tl_stage_set(stage, stage->last, settings, error);
}

tulle_status tl_add_sheet(struct stage *stage, enum role role, struct sheet sheet,
                          const char *settings, tulle_error *error)
{
    v3 corner = v3_sub(sheet.centre, v3_scale(v3_add(sheet.across, sheet.along), 0.5));
    struct shape shape = tl_sheet_shape(corner, sheet.across, sheet.along, sheet.side);
    for (size_t i = 0; i < shape.vertex_count; i++)
        v3_put(shape.positions, i,
               v3_add(v3_at(shape.positions, i), noise_at(stage, i, 0, sheet.roughness)));
    return add_mesh(stage, role, &shape, settings, error);
}

/* A cube's lattice point, carried out to the ball, and added unless another face has it. */
static uint32_t ball_vertex(struct shape *shape, struct ball ball, const double lattice[3])
{
    v3 way = v3_unit(v3_sub(v3_scale(v3_at(lattice, 0), 2.0 / ball.side), (v3){1, 1, 1}));
    v3 point =
        v3_add(ball.centre, (v3){way.x * ball.radii.x, way.y * ball.radii.y, way.z * ball.radii.z});
    uint32_t vertex = 0;
    while (vertex < shape->vertex_count && v3_distance(v3_at(shape->positions, vertex), point) > 0)
        vertex++;
    if (vertex == shape->vertex_count)
        tl_shape_add_vertex(shape, point);
    return vertex;
}

tulle_status tl_add_ball(struct stage *stage, enum role role, struct ball ball,
                         const char *settings, tulle_error *error)
{
    struct shape shape = {0};
    for (uint32_t cell = 0; cell < 6 * ball.side * ball.side; cell++) {
        uint32_t axis = cell % 3, is_high = cell / 3 % 2, u = cell / 6 % ball.side,
                 v = cell / 6 / ball.side, corners[4];
        for (uint32_t k = 0; k < 4; k++) {
            double lattice[3];
            lattice[axis] = is_high * ball.side;
            lattice[(axis + 2 - is_high) % 3] = u + (k == 1 || k == 2);
            lattice[(axis + 1 + is_high) % 3] = v + (k >= 2);
            corners[k] = ball_vertex(&shape, ball, lattice);
        }
        tl_shape_add_triangle(&shape, corners[0], corners[1], corners[2]);
        tl_shape_add_triangle(&shape, corners[0], corners[2], corners[3]);
    }
    return add_mesh(stage, role, &shape, settings, error);
}

tulle_status tl_add_block(struct stage *stage, v3 centre, v3 size, uint32_t cells, double tilt,
                          const char *settings, tulle_error *error)
{
    struct pool pool = {0};
    tulle_softbody_def def = tl_cube_def(cells, &pool);
    double positions[3 * MOST_VERTICES], c = cos(tilt), s = sin(tilt);
    for (size_t i = 0; i < def.vertex_count; i++) {
        v3 p = v3_add(v3_sub(v3_at(def.positions, i), (v3){0.5, 0.5, 0.5}),
                      noise_at(stage, i, 0, 0.05 / cells));
        p = (v3){size.x * p.x, size.y * p.y, size.z * p.z};
        p = (v3){c * p.x - s * p.y, s * p.x + c * p.y, p.z};
        p = (v3){p.x, c * p.y - s * p.z, s * p.y + c * p.z};
        v3_put(positions, i, v3_add(centre, p));
    }
    def.positions = positions;
    tulle_status status = pool.failed ? OUT_OF_MEMORY(error)
                                      : tulle_add_softbody(stage->world, &def, &stage->last, error);
    tl_pool_free(&pool);
    TRY(status);
    return note_body(stage, settings, error);
}

tulle_status tl_add_primitive(struct stage *stage, tulle_object_def shape, const char *settings,
                              tulle_error *error)
{
    shape.size = sizeof shape;
    TRY(tulle_add_collider(stage->world, &shape, &stage->last, error));
    return tl_stage_set(stage, stage->last, settings, error);
}

tulle_status tl_add_rope(struct stage *stage, v3 from, v3 to, const char *settings,
                         tulle_error *error)
{
    enum { POINTS = 7 };
    double positions[3 * POINTS];
    uint32_t order[POINTS], size = POINTS;
    for (uint32_t i = 0; i < POINTS; i++) {
        order[i] = i;
        v3_put(positions, i,
               v3_add(v3_between(from, to, i / (POINTS - 1.0)), noise_at(stage, i, 0, 0.002)));
    }
    tulle_rope_def def = tulle_default_rope_def();
    def.vertex_count = POINTS;
    def.positions = positions;
    def.curve_count = 1;
    def.curve_sizes = &size;
    def.curve_vertices = order;
    TRY(tulle_add_rope(stage->world, &def, &stage->last, error));
    return note_body(stage, settings, error);
}

static tulle_status get_positions(const struct stage *stage, double *positions, size_t *count,
                                  tulle_error *error)
{
    TRY(tulle_count(stage->world, stage->last, count, NULL, error));
    return tulle_get_positions(stage->world, stage->last, 0, *count, positions, error);
}

tulle_status tl_throw(const struct stage *stage, v3 mean, v3 spin, double noise, tulle_error *error)
{
    double positions[3 * MOST_VERTICES], velocities[3 * MOST_VERTICES];
    size_t count = 0;
    TRY(get_positions(stage, positions, &count, error));
    for (size_t i = 0; i < count; i++) {
        v3 turning = v3_cross(spin, v3_sub(v3_at(positions, i), v3_at(positions, 0)));
        v3_put(velocities, i, v3_add(v3_add(mean, turning), noise_at(stage, i, 1, noise)));
    }
    return tulle_set_velocities(stage->world, stage->last, 0, count, velocities, error);
}

tulle_status tl_crumple(const struct stage *stage, double noise, tulle_error *error)
{
    double positions[3 * MOST_VERTICES];
    size_t count = 0;
    TRY(get_positions(stage, positions, &count, error));
    for (size_t i = 0; i < count; i++)
        v3_put(positions, i, v3_add(v3_at(positions, i), noise_at(stage, i, 2, noise)));
    return tulle_set_positions(stage->world, stage->last, 0, count, positions, error);
}

tulle_status tl_drive(const struct stage *stage, v3 velocity, v3 turn, v3 pivot, tulle_error *error)
{
    tulle_key keys[2] = {{.time = 0}, {.time = 1}};
    tulle_motion motion = {keys, 2, {pivot.x, pivot.y, pivot.z}};
    v3_put(keys[1].translate, 0, velocity);
    v3_put(keys[1].rotate, 0, turn);
    return tulle_set_motion(stage->world, stage->last, &motion, error);
}

tulle_status tl_vary(const struct stage *stage, const char *name, double least, double most,
                     tulle_error *error)
{
    double values[MOST_VERTICES];
    size_t count = 0;
    TRY(tulle_count(stage->world, stage->last, &count, NULL, error));
    for (size_t i = 0; i < count; i++)
        values[i] =
            least + (most - least) * (0.5 + noise_at(stage, i + (unsigned char)name[0], 3, 0.5).x);
    return tulle_set(stage->world, stage->last, name, values, count, error);
}

tulle_status tl_pin_first(const struct stage *stage, uint32_t count, tulle_error *error)
{
    for (uint32_t vertex = 0; vertex < count; vertex++)
        TRY(tulle_pin(stage->world, stage->last, &vertex, 1, NULL, error));
    return TULLE_OK;
}
