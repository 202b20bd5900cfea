/* Grasps: closing the jaws on a body, and moving them. */
#include "base/check.h"
#include "world/world.h"

#define LABEL "the grasp"

enum vertex_flag { IS_NEAR = 1, IS_JOINED = 2 };

void tulle_init_grasp_def(tulle_grasp_def *def, size_t size)
{
    tulle_grasp_def defaults = {.radius = 0.005, .stiffness = 1e4};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

/* Marks the near vertices that share an element with a joined one, until there are no more. */
static void spread(const struct model_object *body, uint8_t *flags)
{
    const uint32_t *elements = body->is_softbody ? body->tets : body->mesh.triangles;
    size_t arity = body->is_softbody ? 4 : 3;
    size_t count = (size_t)(body->is_softbody ? body->tet_count : body->mesh.triangle_count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const uint32_t *own = elements; own < elements + count * arity; own += arity) {
            int all = 0;
            for (size_t k = 0; k < arity; k++)
                all |= flags[own[k]];
            for (size_t k = 0; all & IS_JOINED && k < arity; k++) {
                has_grown |= flags[own[k]] == IS_NEAR;
                flags[own[k]] |= flags[own[k]] & IS_NEAR ? IS_JOINED : 0;
            }
        }
    }
}

/* Holds the nearest point. Toward each corner of its element that is out of reach it holds another,
 * so that jaws which are smaller than the elements still turn what they hold. */
static void hold_element(const tulle_grasp_def *def, const struct located *found,
                         struct held_point *points, size_t *count)
{
    v3 centre = v3_at(def->point, 0);
    double reach = def->radius - v3_distance(found->place, centre);
    for (int k = -1; k < (found->material.weights[3] != 0 ? 4 : 3); k++) {
        struct material_point material = found->material;
        if (k >= 0) {
            v3 corner = v3_at(found->positions, material.corners[k]);
            if (reach <= 0 || v3_distance(corner, centre) <= def->radius)
                continue;
            double share = fmin(reach / v3_distance(corner, found->place), 0.9);
            for (int j = 0; j < 4; j++)
                material.weights[j] += share * ((j == k) - material.weights[j]);
        }
        points[(*count)++] = (struct held_point){
            .body = def->body,
            .material = material,
            .offset = v3_sub(tl_point_position(&material, found->positions), centre)};
    }
}

static tulle_status close_jaws(tulle_world *world, const tulle_grasp_def *def, struct pool *pool,
                               struct tool *tool, tulle_error *error)
{
    struct object *body = NULL;
    struct located found;
    v3 centre = tool->pose.point;
    TRY(tl_find_body(world, def->body, &body, error));
    TRY(tl_locate(world, body, centre, pool, &found, error));
    /* While fast-forwarding the body is not where it was. The checkpoint has the points. */
    if (v3_distance(found.place, centre) > def->radius && !world->fast_forwarding)
        return REFUSE(error, "%s: it is %g m from the grasp's centre, beyond the radius of %g m",
                      body->label, v3_distance(found.place, centre), def->radius);
    size_t count = vertex_count_of(body);
    uint8_t *flags = TAKE(pool, uint8_t, count);
    struct held_point *points = TAKE(pool, struct held_point, count + 5);
    if (!flags || !points)
        return OUT_OF_MEMORY(error);
    for (size_t v = 0; v < count; v++)
        flags[v] = v3_distance(v3_at(found.positions, v), centre) <= def->radius ? IS_NEAR : 0;
    for (int k = 0; k < 4; k++)
        flags[found.material.corners[k]] |= found.material.weights[k] != 0 ? IS_JOINED : 0;
    spread(&body->model, flags);
    tool->points = points;
    hold_element(def, &found, points, &tool->count);
    for (uint32_t v = 0; v < count; v++)
        if (flags[v] == (IS_NEAR | IS_JOINED))
            points[tool->count++] =
                (struct held_point){.body = def->body,
                                    .material = {.corners = {v, v, v}, .weights = {1}},
                                    .offset = v3_sub(v3_at(found.positions, v), centre)};
    tool->model.stiffness = def->stiffness / (double)tool->count;
    return TULLE_OK;
}

tulle_status tulle_add_grasp(tulle_world *world, const tulle_grasp_def *def, tulle_grasp *grasp,
                             tulle_error *error)
{
    REQUIRE(grasp, error);
    *grasp = (tulle_grasp){0};
    REQUIRE(def, error);
    tulle_grasp_def full = tulle_default_grasp_def();
    TRY(tl_take_def("grasp_def", def, &full, sizeof full, error));
    TRY(tl_check_point(LABEL, "the point", full.point, error));
    TRY(tl_check_number(LABEL, "the radius", full.radius, LEAST_METRES, MOST_METRES, error));
    TRY(tl_check_number(LABEL, "the stiffness", full.stiffness, 1e-6, 1e9, error));
    struct pool pool = {0};
    struct tool tool = {.pose = {.point = v3_at(full.point, 0)}};
    tulle_status status = close_jaws(world, &full, &pool, &tool, error);
    if (status == TULLE_OK)
        status = tl_add_tool(world, tool, &grasp->id, error);
    tl_pool_free(&pool);
    return status;
}

tulle_status tulle_move_grasp(tulle_world *world, tulle_grasp grasp, const double position[3],
                              const double rotation[4], tulle_error *error)
{
    struct tool *tool = NULL;
    TRY(tl_find_tool(world, grasp.id, false, &tool, error));
    REQUIRE(position, error);
    TRY(tl_check_point(LABEL, "the position", position, error));
    const double *q = rotation ? rotation : (const double[]){0, 0, 0, 1};
    double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    if (!(length > 0 && isfinite(length)))
        return REFUSE(error, LABEL ": the rotation (%g, %g, %g, %g) must be finite, and not 0",
                      q[0], q[1], q[2], q[3]);
    tool->target =
        (struct tool_pose){v3_at(position, 0), v3_scale(v3_at(q, 0), 1 / length), q[3] / length};
    new_revision(world);
    return TULLE_OK;
}

tulle_status tulle_get_grasp_wrench(const tulle_world *world, tulle_grasp grasp,
                                    tulle_wrench *wrench, tulle_error *error)
{
    return tl_get_tool_wrench(world, grasp.id, false, wrench, error);
}

tulle_status tulle_remove_grasp(tulle_world *world, tulle_grasp grasp, tulle_error *error)
{
    return tl_remove_tool(world, grasp.id, false, error);
}
