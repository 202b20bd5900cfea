/* Adding, moving and removing blades. */
#include "base/check.h"
#include "world/blades/disc.h"
#include "world/shared.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BLADE_POINTS = 1 << 12, DISC_SEGMENTS = 64 };

static const char label[] = "the blade";

static void visit_stroke(const struct stroke *stroke, void (*visit)(const void *block))
{
    visit(stroke->moved);
    visit(stroke->marks);
    visit(stroke->normals);
    visit(stroke->contacts);
}

static void visit_blade(const struct blade *blade, void (*visit)(const void *block))
{
    visit(blade->edge);
    visit(blade->back);
    visit(blade->bodies);
    visit(blade->motion.keys);
    for (size_t i = 0; i < blade->stroke_count; i++)
        visit_stroke(blade->strokes + i, visit);
}

static void drop_blade(const struct blade *blade)
{
    visit_blade(blade, tl_shared_drop);
    free(blade->strokes);
}

void tl_stroke_drop(const struct stroke *stroke)
{
    visit_stroke(stroke, tl_shared_drop);
}

struct stroke *tl_add_stroke(struct blade *blade, uint64_t body)
{
    struct stroke *list =
        tl_make_room(blade->strokes, &blade->stroke_room, blade->stroke_count + 1, sizeof *list);
    if (!list)
        return NULL;
    blade->strokes = list;
    list[blade->stroke_count] = (struct stroke){.body = body, .pose = tl_affine_of(&blade->pose)};
    return list + blade->stroke_count++;
}

void tl_end_strokes(struct blade *blade)
{
    while (blade->stroke_count > 0)
        tl_stroke_drop(blade->strokes + --blade->stroke_count);
}

tulle_status tl_blades_copy(const struct blade_list *from, struct blade_list *to,
                            tulle_error *error)
{
    *to = (struct blade_list){0};
    to->list = tl_make_room(NULL, &to->room, from->count, sizeof *to->list);
    if (!to->list)
        return OUT_OF_MEMORY(error);
    while (to->count < from->count) {
        struct blade copy = from->list[to->count];
        copy.stroke_room = 0;
        copy.strokes =
            tl_make_room(NULL, &copy.stroke_room, copy.stroke_count, sizeof *copy.strokes);
        if (!copy.strokes)
            break;
        for (size_t i = 0; i < copy.stroke_count; i++)
            copy.strokes[i] = from->list[to->count].strokes[i];
        visit_blade(&copy, tl_shared_keep);
        to->list[to->count++] = copy;
    }
    if (to->count == from->count)
        return TULLE_OK;
    tl_blades_free(to);
    return OUT_OF_MEMORY(error);
}

void tl_blades_free(struct blade_list *blades)
{
    for (size_t i = 0; i < blades->count; i++)
        drop_blade(blades->list + i);
    free(blades->list);
    *blades = (struct blade_list){0};
}

struct affine tl_blade_pose(const struct blade *blade, const struct blade_step *step, double share)
{
    if (blade->motion.key_count > 0)
        return tl_transform_at(&blade->motion, step->began + share * step->seconds);
    struct stance between =
        share < 1 ? tl_stance_between(&blade->pose, &blade->target, share) : blade->target;
    return tl_affine_of(&between);
}

v3 *tl_place_points(const struct blade *blade, const v3 *points, const struct affine *pose,
                    struct pool *pool)
{
    v3 *placed = points ? TAKE(pool, v3, blade->point_count) : NULL;
    for (size_t i = 0; placed && i < blade->point_count; i++)
        placed[i] = affine_point(pose, points[i]);
    return placed;
}

void tulle_init_blade_def(tulle_blade_def *def, size_t size)
{
    const tulle_blade_def defaults = {0};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static tulle_status check_shape(const tulle_blade_def *def, tulle_error *error)
{
    TRY(tl_check_count(label, "point_count", def->point_count, 2, MOST_BLADE_POINTS, error));
    REQUIRE(def->edge, error);
    TRY(tl_check_vertices(label, "edge", def->edge, 0, def->point_count, error));
    TRY(tl_check_number(label, "thickness", def->thickness, 0, MOST_METRES, error));
    if (def->back)
        TRY(tl_check_vertices(label, "back", def->back, 0, def->point_count, error));
    else if (def->thickness > 0)
        return REFUSE(error, "%s: it has a thickness, but no back to have it at", label);
    for (size_t i = 0; i + 1 < def->point_count; i++) {
        v3 from = v3_at(def->edge, i), side = v3_sub(v3_at(def->edge, i + 1), from);
        if (v3_length(side) < LEAST_METRES)
            return REFUSE(error, "%s: points %zu and %zu of its edge coincide", label, i, i + 1);
        v3 back = def->back ? v3_between(v3_at(def->back, i), v3_at(def->back, i + 1), 0.5) : from;
        if (def->back && v3_length(v3_cross(v3_unit(side), v3_sub(back, from))) < LEAST_METRES / 2)
            return REFUSE(error, "%s: its back is in line with its edge from point %zu to %zu",
                          label, i, i + 1);
    }
    return TULLE_OK;
}

static tulle_status check_def(const tulle_world *world, const tulle_blade_def *def,
                              tulle_error *error)
{
    TRY(check_shape(def, error));
    TRY(tl_check_motion(label, "motion", &def->motion, error));
    if (def->bodies || def->body_count > 0) {
        REQUIRE(def->bodies, error);
        TRY(tl_check_count(label, "body_count", def->body_count, 1, MOST_ELEMENTS, error));
    }
    for (size_t i = 0; i < def->body_count; i++) {
        struct object *body = NULL;
        TRY(tl_find_body(world, def->bodies[i], &body, error));
        if (body->model.is_rope)
            return REFUSE(error, "%s: a rope cannot be cut", body->label);
    }
    return TULLE_OK;
}

static const void *copy_unless_empty(const void *data, size_t count, size_t size, bool *failed)
{
    const void *copy = data && count > 0 ? tl_shared_copy(data, count, size) : NULL;
    *failed |= data && count > 0 && !copy;
    return copy;
}

tulle_status tulle_add_blade(tulle_world *world, const tulle_blade_def *def, tulle_blade *blade,
                             tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(def, error);
    REQUIRE(blade, error);
    tulle_blade_def full = tulle_default_blade_def();
    TRY(tl_take_def("blade_def", def, &full, sizeof full, error));
    TRY(check_def(world, &full, error));
    struct blade_list *blades = &world->contents.blades;
    struct blade *list = tl_make_room(blades->list, &blades->room, blades->count + 1, sizeof *list);
    if (!list)
        return OUT_OF_MEMORY(error);
    blades->list = list;

    bool failed = false;
    struct affine start = tl_transform_at(&full.motion, world->contents.time);
    struct blade made = {
        .point_count = full.point_count,
        .edge = copy_unless_empty(full.edge, full.point_count, sizeof(v3), &failed),
        .back = copy_unless_empty(full.back, full.point_count, sizeof(v3), &failed),
        .thickness = full.thickness,
        .bodies = copy_unless_empty(full.bodies, full.body_count, sizeof *full.bodies, &failed),
        .body_count = full.body_count,
        .motion = full.motion,
        .pose = tl_stance_of(&start),
        .target = tl_stance_of(&start)};
    made.motion.keys =
        copy_unless_empty(full.motion.keys, full.motion.key_count, sizeof(tulle_key), &failed);
    if (failed) {
        drop_blade(&made);
        return OUT_OF_MEMORY(error);
    }
    blade->id = made.id = new_revision(world);
    list[blades->count++] = made;
    return TULLE_OK;
}

tulle_status tl_add_disc_blade(tulle_world *world, const tulle_disc *disc, tulle_blade_def def,
                               tulle_blade *blade, tulle_error *error)
{
    double edge[3 * (DISC_SEGMENTS + 1)], back[3 * (DISC_SEGMENTS + 1)];
    v3 centre = v3_at(disc->center, 0), normal;
    TRY(tl_take_normal(label, disc->normal, &normal, error));
    v3 one = v3_unit(v3_cross(normal, fabs(normal.x) < 0.6 ? (v3){1, 0, 0} : (v3){0, 1, 0})),
       other = v3_cross(normal, one);
    /* The smallest discs are widened until their segments have a length. */
    double radius = fmax(disc->radius, 1e-6);
    for (size_t i = 0; i <= DISC_SEGMENTS; i++) {
        double angle = 2 * M_PI * (double)(i % DISC_SEGMENTS) / DISC_SEGMENTS;
        v3_put(edge, i,
               v3_add(centre, v3_add(v3_scale(one, radius * cos(angle)),
                                     v3_scale(other, radius * sin(angle)))));
        v3_put(back, i, centre);
    }
    def.point_count = DISC_SEGMENTS + 1;
    def.edge = edge;
    def.back = back;
    TRY(tulle_add_blade(world, &def, blade, error));
    world->contents.blades.list[world->contents.blades.count - 1].is_disc = true;
    return TULLE_OK;
}

static tulle_status find_blade(const tulle_world *world, tulle_blade handle, struct blade **blade,
                               tulle_error *error)
{
    REQUIRE(world, error);
    for (size_t i = 0; i < world->contents.blades.count; i++) {
        *blade = world->contents.blades.list + i;
        if ((*blade)->id == handle.id)
            return TULLE_OK;
    }
    return FAIL(error, TULLE_STALE_HANDLE,
                "no blade has the handle {%llu}: it was removed, or never existed",
                (unsigned long long)handle.id);
}

tulle_status tulle_remove_blade(tulle_world *world, tulle_blade blade, tulle_error *error)
{
    struct blade *found = NULL;
    TRY(find_blade(world, blade, &found, error));
    struct blade_list *blades = &world->contents.blades;
    drop_blade(found);
    memmove(found, found + 1, (--blades->count - (size_t)(found - blades->list)) * sizeof *found);
    new_revision(world);
    return TULLE_OK;
}

static tulle_status aim(tulle_world *world, tulle_blade blade, const double *position,
                        const double *rotation, struct blade **found, tulle_error *error)
{
    TRY(find_blade(world, blade, found, error));
    REQUIRE(position, error);
    TRY(tl_check_point(label, "position", position, error));
    struct stance target = {{position[0], position[1], position[2]}, {0, 0, 0, 1}, {1, 1, 1}};
    double size = rotation ? 0 : 1;
    for (int k = 0; rotation && k < 4; k++) {
        TRY(tl_check_number(label, "rotation", rotation[k], -1e30, 1e30, error));
        target.rotation[k] = rotation[k];
        size += rotation[k] * rotation[k];
    }
    if (size == 0)
        return REFUSE(error, "%s: rotation is all zeros, which is no quaternion", label);
    tl_quaternion_normalise(target.rotation);
    (*found)->target = target;
    REPLACE_SHARED((*found)->motion.keys, NULL);
    (*found)->motion.key_count = 0;
    (*found)->is_disc = false;
    new_revision(world);
    return TULLE_OK;
}

tulle_status tulle_move_blade(tulle_world *world, tulle_blade blade, const double position[3],
                              const double rotation[4], tulle_error *error)
{
    struct blade *found = NULL;
    return aim(world, blade, position, rotation, &found, error);
}

tulle_status tulle_place_blade(tulle_world *world, tulle_blade blade, const double position[3],
                               const double rotation[4], tulle_error *error)
{
    struct blade *found = NULL;
    TRY(aim(world, blade, position, rotation, &found, error));
    found->pose = found->target;
    tl_end_strokes(found);
    return TULLE_OK;
}

tulle_status tulle_get_blade_pose(const tulle_world *world, tulle_blade blade, double position[3],
                                  double rotation[4], tulle_error *error)
{
    struct blade *found = NULL;
    TRY(find_blade(world, blade, &found, error));
    if (position)
        memcpy(position, found->pose.translation, sizeof found->pose.translation);
    if (rotation)
        memcpy(rotation, found->pose.rotation, sizeof found->pose.rotation);
    return TULLE_OK;
}

tulle_status tulle_get_blade_wrench(const tulle_world *world, tulle_blade blade,
                                    tulle_wrench *wrench, tulle_error *error)
{
    struct blade *found = NULL;
    TRY(find_blade(world, blade, &found, error));
    REQUIRE(wrench, error);
    struct affine pose = tl_affine_of(&found->pose);
    *wrench = wrench_about(found->wrench, affine_point(&pose, v3_at(found->motion.pivot, 0)));
    return TULLE_OK;
}
