/* Judging a drape against the scene's limits. */
#include "base/check.h"
#include "base/sorted.h"
#include "io/json.h"
#include "mesh/nearest.h"
#include "scene/settling.h"

#include <stdlib.h>
#include <tulle/drawing.h>

/* m: cloth that starts this near a body is worn on it. */
#define WORN_WITHIN 0.05
/* A hem may swing far from where it started, and a hood may fall back, but some of a garment's
 * upper half must stay. The lower half proves nothing: fallen trousers are still at the ankles. */
#define HELD_SHARE 0.1
#define STRAINED_SHARE 0.99

enum { MOST_SAMPLES = 4096 };

tulle_status tl_read_limits(const struct node *node, struct scene_plan *plan)
{
    struct node crossings = member_of(node, "crossings"), strain = member_of(node, "strain");
    struct node slip = member_of(node, "slip");
    plan->limits = (struct limits){.binding = node->json != NULL, .strain = 0.5, .slip = 0.15};
    if (node->json)
        TRY(tl_check_keys(node, KEYS("crossings", "strain", "slip"), NULL));
    TRY(tl_node_integer(&crossings, 0, UINT32_MAX, &plan->limits.crossings));
    TRY(tl_node_number(&strain, 0, LARGEST_NUMBER, &plan->limits.strain));
    return tl_node_number(&slip, 0, LARGEST_NUMBER, &plan->limits.slip);
}

static bool is_wearer(const struct object_plan *object)
{
    return !is_body(object) && object->def.triangle_count > 0;
}

tulle_status tl_note_start(tulle_scene *scene, tulle_error *error)
{
    const struct scene_plan *plan = &scene->plan;
    bool worn = false;
    for (size_t i = 0; i < plan->object_count; i++)
        worn |= is_wearer(&plan->objects[i]);
    if (scene->start || !worn)
        return TULLE_OK;
    struct pose *start = TAKE(&scene->pool, struct pose, plan->object_count);
    if (!start)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < plan->object_count; i++)
        if (!plan->objects[i].shown.is_softbody)
            TRY(tl_take_pose(scene, i, &scene->pool, &start[i], error));
    scene->start = start;
    return TULLE_OK;
}

/* Sorts the values. 0 where there are none. */
static double value_at_share(double *values, size_t count, double share)
{
    tl_sort_numbers(values, count);
    return count > 0 ? values[(size_t)(share * (double)(count - 1))] : 0;
}

/* A mesh collider, as it started and as it is now. */
struct wearer {
    struct raw_mesh start;
    struct nearest_tree tree;
    struct pose now;
};

struct judging {
    struct pool pool;
    const tulle_scene *scene;
    struct wearer *wearers;
    size_t wearer_count;
    tulle_verdict verdict;
    const char *most_strained, *most_slipped;
};

static tulle_status find_wearers(struct judging *judging, tulle_error *error)
{
    const tulle_scene *scene = judging->scene;
    judging->wearers = TAKE(&judging->pool, struct wearer, scene->plan.object_count);
    if (!judging->wearers)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; scene->start && i < scene->plan.object_count; i++) {
        const struct object_plan *object = &scene->plan.objects[i];
        struct wearer *wearer = &judging->wearers[judging->wearer_count];
        if (!is_wearer(object))
            continue;
        TRY(tl_take_pose(scene, i, &judging->pool, &wearer->now, error));
        if (wearer->now.count == 0 || scene->start[i].count == 0)
            continue;
        wearer->start = (struct raw_mesh){.vertex_count = (int)scene->start[i].count,
                                          .triangle_count = (int)object->def.triangle_count,
                                          .positions = scene->start[i].positions,
                                          .triangles = object->def.triangles};
        if (!tl_nearest_prepare(&judging->pool, &wearer->start, &wearer->tree))
            return OUT_OF_MEMORY(error);
        judging->wearer_count++;
    }
    return TULLE_OK;
}

/* How much further a vertex is from the spot of the body that it started nearest to. NaN where it
 * started near none. */
static double slip_of_vertex(const struct judging *judging, v3 start, v3 now)
{
    double nearest = WORN_WITHIN, slip = NAN;
    for (size_t i = 0; i < judging->wearer_count; i++) {
        const struct wearer *wearer = &judging->wearers[i];
        struct mesh_point spot = tl_nearest_point(&wearer->tree, start);
        if (spot.distance > nearest)
            continue;
        const uint32_t *corners = wearer->start.triangles + 3 * (size_t)spot.triangle;
        v3 away = now;
        for (int k = 0; k < 3; k++)
            away =
                v3_sub(away, v3_scale(v3_at(wearer->now.positions, corners[k]), spot.weights[k]));
        nearest = spot.distance;
        slip = fmax(v3_length(away) - nearest, 0);
    }
    return slip;
}

struct sample {
    double depth; /* where it started, along gravity */
    double slip;
};

/* `values` is room for as many numbers as there are samples. */
static double slip_of_upper_half(const struct sample *samples, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = samples[i].depth;
    double middle = value_at_share(values, count, 0.5);
    size_t upper = 0;
    for (size_t i = 0; i < count; i++)
        if (samples[i].depth <= middle)
            values[upper++] = samples[i].slip;
    return value_at_share(values, upper, HELD_SHARE);
}

static tulle_status judge_slip(struct judging *judging, size_t cloth, tulle_error *error)
{
    const struct pose *start = &judging->scene->start[cloth];
    struct pose now;
    double gravity[3];
    TRY(tl_take_pose(judging->scene, cloth, &judging->pool, &now, error));
    TRY(tulle_get(judging->scene->world, tulle_whole_world(), "gravity", 0, gravity, error));
    struct sample *samples = TAKE(&judging->pool, struct sample, MOST_SAMPLES);
    double *values = TAKE(&judging->pool, double, MOST_SAMPLES);
    if (!samples || !values)
        return OUT_OF_MEMORY(error);
    size_t count = 0, stride = start->count / MOST_SAMPLES + 1;
    for (size_t v = 0; v < start->count && v < now.count; v += stride) {
        v3 place = v3_at(start->positions, v);
        samples[count] = (struct sample){v3_dot(place, v3_at(gravity, 0)),
                                         slip_of_vertex(judging, place, v3_at(now.positions, v))};
        count += !isnan(samples[count].slip);
    }
    double slip = slip_of_upper_half(samples, count, values);
    if (slip > judging->verdict.slip) {
        judging->verdict.slip = slip;
        judging->most_slipped = judging->scene->plan.objects[cloth].shown.name;
    }
    return TULLE_OK;
}

static tulle_status judge_strain(struct judging *judging, const tulle_scene_object *cloth,
                                 tulle_error *error)
{
    tulle_world *world = judging->scene->world;
    size_t count = 0;
    if (tulle_count(world, cloth->handle, NULL, &count, NULL) != TULLE_OK)
        return TULLE_OK;
    double *strains = TAKE(&judging->pool, double, count);
    if (!strains)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_fit(world, cloth->handle, TULLE_FIT_STRAIN, TULLE_PER_TRIANGLE, strains, count,
                      error));
    double strain = value_at_share(strains, count, STRAINED_SHARE);
    if (strain > judging->verdict.strain) {
        judging->verdict.strain = strain;
        judging->most_strained = cloth->name;
    }
    return TULLE_OK;
}

static void conclude(struct judging *judging)
{
    const struct scene_plan *plan = &judging->scene->plan;
    const struct limits *limits = &plan->limits;
    tulle_verdict *verdict = &judging->verdict;
    char *reason = verdict->reason;
    size_t room = sizeof verdict->reason;
    if (verdict->slip > limits->slip)
        snprintf(reason, room, "\"%s\" has slipped %.3g m on the body; the limit is %g",
                 judging->most_slipped, verdict->slip, limits->slip);
    else if (verdict->strain > limits->strain)
        snprintf(reason, room, "\"%s\" has a strain of %.3g; the limit is %g",
                 judging->most_strained, verdict->strain, limits->strain);
    else if (verdict->crossings > limits->crossings)
        snprintf(reason, room, "the count of crossings is %u; the limit is %u", verdict->crossings,
                 limits->crossings);
    else if (plan->stop.wanted && !tulle_scene_is_at_rest(judging->scene))
        snprintf(reason, room, "it has not come to rest");
    verdict->passed = !*reason;
    verdict->binding = limits->binding;
}

static tulle_status judge(struct judging *judging, tulle_error *error)
{
    const struct scene_plan *plan = &judging->scene->plan;
    TRY(find_wearers(judging, error));
    for (size_t i = 0; i < plan->object_count; i++) {
        if (!plan->objects[i].shown.is_cloth)
            continue;
        TRY(judge_strain(judging, &plan->objects[i].shown, error));
        if (judging->wearer_count > 0)
            TRY(judge_slip(judging, i, error));
    }
    size_t crossings = judging->scene->totals.last_crossings;
    if (tulle_scene_frame(judging->scene) == 0)
        TRY(tulle_world_find_crossings(judging->scene->world, NULL, 0, &crossings, error));
    judging->verdict.crossings = (uint32_t)crossings;
    conclude(judging);
    return TULLE_OK;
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
    struct judging judging = {.scene = scene};
    tulle_status status = judge(&judging, error);
    tl_pool_free(&judging.pool);
    if (status == TULLE_OK)
        tl_give_def(&judging.verdict, sizeof judging.verdict, verdict, verdict->size);
    return status;
}

static json_t *figure(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

/* A run that failed may have lost its device, and still gets a report. */
json_t *tl_describe_verdict(const tulle_scene *scene, const char *failure)
{
    const struct limits *limits = &scene->plan.limits;
    tulle_verdict verdict = {.size = sizeof verdict};
    tulle_error cause = {"the run did not finish"};
    if (failure || tulle_scene_judge(scene, &verdict, &cause) != TULLE_OK)
        return json_pack("{sb so}", "passed", false, "reason", tl_json_text(cause.message));
    return json_pack("{sb so sb sI so so s{sI sf sf}}", "passed", verdict.passed, "reason",
                     verdict.passed ? json_null() : tl_json_text(verdict.reason), "stopped_at_rest",
                     tulle_scene_is_at_rest(scene), "crossings", (json_int_t)verdict.crossings,
                     "strain", figure(verdict.strain), "slip", figure(verdict.slip), "limits",
                     "crossings", (json_int_t)limits->crossings, "strain", limits->strain, "slip",
                     limits->slip);
}
