#include "tests/world/blades/stroke_support.h"

static tulle_object add_solid_slab(tulle_world *world, int layers, uint32_t seed)
{
    tulle_error error;
    struct specimen cube = make_cube(SLAB_CELLS, 0);
    size_t row = SLAB_CELLS + 1, kept = 0;
    for (size_t v = 0; v < (size_t)cube.vertex_count; v++) {
        v3 place = v3_at(cube.rest, v),
           jitter = seed ? draw_vector(&seed, 0.2 * CELL) : (v3){0, 0, 0};
        const size_t at[] = {v % row, v / row % row, v / row / row};
        v3_put(cube.rest, v,
               (v3){place.y - SLAB_WIDTH / 2 + (at[1] % SLAB_CELLS ? jitter.x : 0),
                    place.z - layers * CELL + (at[2] % layers ? jitter.y : 0),
                    place.x - SLAB_WIDTH / 2 + (at[0] % SLAB_CELLS ? jitter.z : 0)});
        kept += at[2] <= (size_t)layers;
    }
    tulle_softbody_def def = tulle_default_softbody_def();
    def.vertex_count = kept;
    def.positions = cube.rest;
    def.tet_count = (size_t)6 * SLAB_CELLS * SLAB_CELLS * layers;
    def.tets = cube.elements;
    tulle_object body;
    ASSERT_OK(tulle_add_softbody(world, &def, &body, &error));
    tl_pool_free(&cube.pool);
    return body;
}

tulle_object add_slab(tulle_world *world, int layers, uint32_t seed)
{
    const struct sheet sheet = make_grid((struct grid){SLAB_CELLS + 1,
                                                       SLAB_CELLS + 1,
                                                       {-SLAB_WIDTH / 2, 0, -SLAB_WIDTH / 2},
                                                       {SLAB_WIDTH, 0, 0},
                                                       {0, 0, SLAB_WIDTH},
                                                       seed});
    tulle_object body =
        layers ? add_solid_slab(world, layers, seed) : add_sheet(world, &sheet, "slab");
    set_number(world, body, "active", 0);
    set_number(world, body, "self_collide", 0);
    return body;
}

struct stroke_path make_arc(v3 centre, double radius, double angle, double turns, int count)
{
    struct stroke_path path = {.count = count};
    for (int i = 0; i < count; i++) {
        double own = angle + 2 * M_PI * turns * i / (count - 1);
        path.points[i] = v3_add(centre, (v3){radius * cos(own), 0, radius * sin(own)});
    }
    return path;
}

double path_length(const struct stroke_path *path)
{
    double length = 0;
    for (int i = 1; i < path->count; i++)
        length += v3_distance(path->points[i - 1], path->points[i]);
    return length;
}

tulle_blade add_wire(tulle_world *world, const struct stroke_path *path, double depth, double speed)
{
    tulle_error error;
    tulle_key keys[MOST_PATH_POINTS] = {{.time = tulle_world_time(world)}};
    for (int i = 0; i < path->count; i++) {
        if (i > 0)
            keys[i].time =
                keys[i - 1].time + v3_distance(path->points[i - 1], path->points[i]) / speed;
        v3_put(keys[i].translate, 0, path->points[i]);
    }
    const double edge[] = {0, CELL, 0, 0, -depth, 0};
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = 2;
    def.edge = edge;
    def.motion = (tulle_motion){.keys = keys, .key_count = (size_t)path->count};
    tulle_blade blade;
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    return blade;
}

void cut_along(tulle_world *world, const struct stroke_path *path, double depth, double speed)
{
    tulle_error error;
    tulle_blade blade = add_wire(world, path, depth, speed);
    step_frames(world, (int)ceil(path_length(path) / speed / FRAME_SECONDS));
    ASSERT_OK(tulle_remove_blade(world, blade, &error));
}

struct specimen specimen_of(tulle_world *world, tulle_object body)
{
    tulle_error error;
    size_t vertices, triangles, tets = 0;
    ASSERT_OK(tulle_count(world, body, &vertices, &triangles, &error));
    (void)tulle_count_tets(world, body, &tets, NULL);
    struct specimen made = {.corners = tets ? 4 : 3,
                            .vertex_count = (int)vertices,
                            .element_count = (int)(tets ? tets : triangles)};
    made.rest = TAKE(&made.pool, double, 3 * vertices);
    made.elements = TAKE(&made.pool, uint32_t, 4 * (size_t)made.element_count);
    ck_assert(!made.pool.failed);
    ASSERT_OK(tulle_get_positions(world, body, 0, vertices, made.rest, &error));
    tulle_object_def shape = tulle_default_object_def();
    ASSERT_OK(tets ? tulle_get_tets(world, body, 0, tets, made.elements, NULL, &error)
                   : tulle_get_shape(world, body, &shape, &error));
    for (size_t i = 0; i < 3 * shape.triangle_count; i++)
        made.elements[i] = shape.triangles[i];
    return made;
}

struct wounds wounds_of(tulle_world *world, tulle_object body)
{
    struct specimen now = specimen_of(world, body);
    struct wounds wounds = {.measure = total_measure(&now),
                            .boundary = boundary_size(&now),
                            .least_height = least_height(&now)};
    wounds.pieces = count_pieces(&now, &wounds.smallest);
    if (now.corners == 4)
        assert_closed(&now);
    tl_pool_free(&now.pool);
    return wounds;
}
