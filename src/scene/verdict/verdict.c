/* The verdict: runs each check on each cloth, and compares the results with the scene's limits. */
#include "base/check.h"
#include "base/sorted.h"
#include "io/stream/json.h"
#include "scene/verdict/checks.h"
#include "world/queries/object_mesh.h"

#include <tulle/drawing.h>

#define STRAINED_SHARE 0.99
/* Relative to its longest side: a mesh that is no thicker than this is a floor or a wall. */
#define SLAB_THICKNESS 0.05

tulle_status tl_read_limits(const struct node *node, struct scene_spec *spec)
{
    struct node crossings = member_of(node, "crossings"), strain = member_of(node, "strain");
    struct node slip = member_of(node, "slip"), pieces = member_of(node, "dropped_pieces");
    struct node openings = member_of(node, "empty_openings");
    spec->limits = (struct limits){.binding = node->json != NULL, .strain = 0.5, .slip = 0.15};
    if (node->json)
        TRY(tl_check_keys(
            node, KEYS("crossings", "strain", "slip", "dropped_pieces", "empty_openings"), NULL));
    TRY(tl_node_integer(&crossings, 0, UINT32_MAX, &spec->limits.crossings));
    TRY(tl_node_integer(&pieces, 0, UINT32_MAX, &spec->limits.dropped_pieces));
    TRY(tl_node_integer(&openings, 0, UINT32_MAX, &spec->limits.empty_openings));
    TRY(tl_node_number(&strain, 0, LARGEST_NUMBER, &spec->limits.strain));
    return tl_node_number(&slip, 0, LARGEST_NUMBER, &spec->limits.slip);
}

tulle_status tl_record_poses(tulle_world *world, const struct scene_spec *spec, bool are_new,
                             struct pool *pool, struct pose **poses, tulle_error *error)
{
    struct pose *taken = TAKE(pool, struct pose, spec->object_count);
    if (!taken)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < spec->object_count; i++) {
        const tulle_scene_object *object = &spec->objects[i].shown;
        struct raw_mesh mesh = {0};
        if (!object->is_softbody)
            TRY(tl_take_object_mesh(world, object->handle, are_new, pool, &mesh, error));
        taken[i] = (struct pose){(size_t)mesh.vertex_count, (double *)mesh.positions};
    }
    *poses = taken;
    return TULLE_OK;
}

tulle_status tl_record_start(tulle_scene *scene, tulle_error *error)
{
    return scene->start ? TULLE_OK
                        : tl_record_poses(scene->world, &scene->spec, false, &scene->pool,
                                          &scene->start, error);
}

static struct box box_of(const struct pose *pose)
{
    struct box box = EMPTY_BOX;
    for (size_t v = 0; v < pose->count; v++)
        box = box_with(box, (struct box){v3_at(pose->positions, v), v3_at(pose->positions, v)});
    return box;
}

static bool is_slab(const struct pose *pose)
{
    struct box box = box_of(pose);
    v3 size = v3_sub(box.high, box.low);
    return fmin(size.x, fmin(size.y, size.z)) <=
           SLAB_THICKNESS * fmax(size.x, fmax(size.y, size.z));
}

static tulle_status find_colliders(struct evaluation *evaluation, struct pose *now,
                                   tulle_error *error)
{
    const tulle_scene *scene = evaluation->scene;
    for (size_t i = 0; i < scene->spec.object_count; i++) {
        const struct object_spec *object = &scene->spec.objects[i];
        struct raw_mesh mesh = {0};
        if (!object->shown.is_softbody)
            TRY(tl_take_object_mesh(scene->world, object->shown.handle, false, &evaluation->pool,
                                    &mesh, error));
        now[i] = (struct pose){(size_t)mesh.vertex_count, (double *)mesh.positions};
        bool is_primitive = object->def.shape != TULLE_SHAPE_MESH;
        bool is_avatar =
            is_primitive ? object->def.shape == TULLE_SHAPE_CAPSULE : !is_slab(&now[i]);
        if (!is_body(object) && mesh.triangle_count > 0)
            evaluation->colliders[evaluation->collider_count++] =
                (struct checked_collider){i, mesh, is_primitive, is_avatar, NULL};
    }
    return TULLE_OK;
}

static struct scene_pose pose_scene(struct evaluation *evaluation, const struct pose *objects)
{
    struct posed_collider *posed =
        TAKE(&evaluation->pool, struct posed_collider, evaluation->collider_count);
    for (size_t i = 0; posed && i < evaluation->collider_count; i++) {
        const struct checked_collider *collider = &evaluation->colliders[i];
        const struct pose *pose = &objects[collider->object];
        posed[i] = (struct posed_collider){.mesh = collider->now, .box = box_of(pose)};
        posed[i].mesh.positions = pose->positions;
        if (pose->count == 0)
            posed[i].mesh.triangle_count = 0;
    }
    return (struct scene_pose){objects, posed, objects == evaluation->scene->spec.as_sewn};
}

static tulle_status prepare(struct evaluation *evaluation, tulle_error *error)
{
    const tulle_scene *scene = evaluation->scene;
    double gravity[3];
    struct pose *now = TAKE(&evaluation->pool, struct pose, scene->spec.object_count);
    evaluation->colliders =
        TAKE(&evaluation->pool, struct checked_collider, scene->spec.object_count);
    if (!now || !evaluation->colliders)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get(scene->world, tulle_whole_world(), "gravity", 0, gravity, error));
    evaluation->down = v3_unit(v3_at(gravity, 0));
    TRY(find_colliders(evaluation, now, error));
    const struct pose *starts[MOST_STARTS] = {scene->spec.as_sewn, scene->spec.before_run_up,
                                              scene->start ? scene->start : now};
    for (size_t i = 0; i < MOST_STARTS; i++)
        if (starts[i])
            evaluation->starts[evaluation->start_count++] = pose_scene(evaluation, starts[i]);
    evaluation->now = pose_scene(evaluation, now);
    return evaluation->pool.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

static tulle_status check_strain(struct evaluation *evaluation, const tulle_scene_object *cloth,
                                 tulle_error *error)
{
    tulle_world *world = evaluation->scene->world;
    size_t count = 0;
    if (tulle_count(world, cloth->handle, NULL, &count, NULL) != TULLE_OK)
        return TULLE_OK;
    struct pool pool = {0};
    double *strains = TAKE(&pool, double, count);
    if (!strains)
        return OUT_OF_MEMORY(error);
    tulle_status status = tulle_get_fit(world, cloth->handle, TULLE_FIT_STRAIN, TULLE_PER_TRIANGLE,
                                        strains, count, error);
    double strain = status == TULLE_OK ? tl_value_at_share(strains, count, STRAINED_SHARE) : 0;
    tl_pool_free(&pool);
    TRY(status);
    if (strain > evaluation->verdict.strain) {
        evaluation->verdict.strain = strain;
        evaluation->most_strained = cloth->name;
    }
    return TULLE_OK;
}

static tulle_status check_cloth(struct evaluation *evaluation, size_t index, tulle_error *error)
{
    const struct object_spec *spec = &evaluation->scene->spec.objects[index];
    bool present = false;
    TRY(check_strain(evaluation, &spec->shown, error));
    if (tulle_is_present(evaluation->scene->world, spec->shown.handle, &present, NULL) !=
            TULLE_OK ||
        !present)
        return TULLE_OK;
    size_t first = evaluation->starts->is_sewing && !spec->sewing;
    struct drape drape = {.index = index,
                          .spec = spec,
                          .now = &evaluation->now.objects[index],
                          .starts = evaluation->starts + first,
                          .start_count = evaluation->start_count - first};
    TRY(tl_find_pieces(evaluation->scene->world, spec->shown.handle, &spec->def, &evaluation->pool,
                       &drape.pieces, error));
    /* The caller may have restored a state from before the start was noted, or of another mesh. */
    for (size_t i = 0; i < drape.start_count; i++) {
        size_t count = drape.starts[i].objects[index].count;
        if (count < drape.pieces.original_count || count > drape.now->count)
            return TULLE_OK;
    }
    TRY(tl_check_limbs(evaluation, &drape, error));
    TRY(tl_check_slip(evaluation, &drape, error));
    return tl_check_pieces(evaluation, &drape, error);
}

static tulle_status evaluate(struct evaluation *evaluation, struct faults *faults,
                             tulle_error *error)
{
    const struct scene_spec *spec = &evaluation->scene->spec;
    TRY(prepare(evaluation, error));
    for (size_t i = 0; i < spec->object_count; i++)
        if (spec->objects[i].shown.is_cloth)
            TRY(check_cloth(evaluation, i, error));
    TRY(tl_check_crossings(evaluation, error));
    if (!evaluation->pool.failed)
        tl_conclude_verdict(evaluation, faults);
    return evaluation->pool.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

tulle_status tulle_scene_judge(const tulle_scene *scene, tulle_verdict *verdict, tulle_error *error)
{
    REQUIRE(scene, error);
    REQUIRE(verdict, error);
    tulle_verdict given;
    if (tl_take_def("verdict", verdict, &given, sizeof given, NULL) != TULLE_OK)
        return REFUSE(error,
                      "tulle_verdict has a size of %zu; set it to sizeof(tulle_verdict), with a "
                      "library no older than the headers",
                      verdict->size);
    struct evaluation evaluation = {.scene = scene};
    tulle_status status = evaluate(&evaluation, &(struct faults){0}, error);
    tl_pool_free(&evaluation.pool);
    if (status == TULLE_OK)
        tl_give_def(&evaluation.verdict, sizeof evaluation.verdict, verdict, verdict->size);
    return status;
}

static json_t *finite_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *describe(const struct evaluation *evaluation, const struct faults *faults)
{
    const struct limits *limits = &evaluation->scene->spec.limits;
    const tulle_verdict *verdict = &evaluation->verdict;
    json_t *reasons = json_array();
    for (size_t i = 0; i < faults->count; i++)
        reasons = tl_json_append(reasons, tl_json_text(faults->texts[i]));
    json_t *bounds = json_pack("{sI sf sf sI sI}", "crossings", (json_int_t)limits->crossings,
                               "strain", limits->strain, "slip", limits->slip, "dropped_pieces",
                               (json_int_t)limits->dropped_pieces, "empty_openings",
                               (json_int_t)limits->empty_openings);
    return json_pack("{sb so so sb sI sI so so sI sI so}", "passed", verdict->passed, "reason",
                     verdict->passed ? json_null() : tl_json_text(verdict->reason), "reasons",
                     reasons, "stopped_at_rest", tulle_scene_is_at_rest(evaluation->scene),
                     "crossings", (json_int_t)verdict->crossings, "overlap_crossings",
                     (json_int_t)verdict->overlap_crossings, "strain",
                     finite_or_null(verdict->strain), "slip", finite_or_null(verdict->slip),
                     "dropped_pieces", (json_int_t)verdict->dropped_pieces, "empty_openings",
                     (json_int_t)verdict->empty_openings, "limits", bounds);
}

/* A run that failed may have lost its device, and still gets a report. */
json_t *tl_describe_verdict(const tulle_scene *scene, const char *failure)
{
    struct evaluation evaluation = {.scene = scene};
    struct faults faults = {0};
    tulle_error cause = {"the run did not finish"};
    json_t *described =
        failure || evaluate(&evaluation, &faults, &cause) != TULLE_OK
            ? json_pack("{sb so s[o]}", "passed", false, "reason", tl_json_text(cause.message),
                        "reasons", tl_json_text(cause.message))
            : describe(&evaluation, &faults);
    tl_pool_free(&evaluation.pool);
    return described;
}
