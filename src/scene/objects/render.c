/* Evaluates a render mesh at the current frame, from its mapping to the cloth or its control cage.
 */
#include "scene/objects/render.h"

#include "base/check.h"
#include "base/motion.h"
#include "scene/character/character.h"
#include "scene/objects/clearance.h"
#include "scene/objects/control_cage.h"
#include "scene/objects/finish.h"
#include "scene/scene.h"

/* s: the step of the finite difference that gives velocities. */
#define INSTANT 1e-5

/* Applies the morph targets, and then linear blend skinning, to a point and its normal. */
static void skin_vertex(const struct render_spec *render, size_t vertex, v3 *point, v3 *normal)
{
    const struct character *character = render->fine.character;
    const struct influences *influences = &character->influences;
    for (size_t i = 0; i < character->morph_count; i++) {
        v3 move = v3_at(character->morphs, i * render->fine.def.vertex_count + vertex);
        *point = v3_add(*point, v3_scale(move, render->morph_weights[i]));
    }
    struct affine blend = {0};
    for (size_t i = vertex * influences->each; i < (vertex + 1) * influences->each; i++)
        tl_affine_add(&blend, &render->bones[influences->joints[i]], influences->weights[i]);
    *point = affine_point(&blend, *point);
    *normal = tl_affine_normal(&blend, *normal);
}

static void reshape_bases(const struct render_spec *render)
{
    if (render->smooth.subdivision.depth > 0)
        tl_smooth_surface_shape(&render->smooth, render->coarse);
}

/* What the mapping is bound to. Its heights are those last found. */
static const double *mapped_positions(const struct render_spec *render)
{
    const struct smooth_surface *smooth = &render->smooth;
    if (smooth->subdivision.depth == 0)
        return render->coarse;
    for (size_t v = 0; v < (size_t)render->mapping.coarse.vertex_count; v++)
        v3_put(render->smoothed, v,
               v3_add(v3_at(smooth->bases, v),
                      v3_scale(v3_at(smooth->normals, v), render->intervals[2 * v])));
    return render->smoothed;
}

static tulle_status clear_heights(const struct surroundings *around,
                                  const struct render_spec *render, tulle_error *error)
{
    const struct smooth_surface *smooth = &render->smooth;
    const struct raw_mesh *mapped = &render->mapping.coarse;
    size_t count = (size_t)mapped->vertex_count;
    tl_smooth_surface_shape(smooth, render->coarse);
    for (size_t i = 0; i < 2 * count; i++)
        render->intervals[i] = smooth->heights[i / 2];
    TRY(tl_keep_clear(around, smooth, render->rest_heights, render->intervals, error));
    mapped_positions(render);
    struct displaced_mesh mesh = {.base_count = mapped->vertex_count,
                                  .vertex_count = mapped->vertex_count,
                                  .triangle_count = mapped->triangle_count,
                                  .first_rim = mapped->triangle_count,
                                  .bases = smooth->bases,
                                  .positions = render->smoothed,
                                  .triangles = mapped->triangles};
    TRY(tl_retract_among(around, &mesh, render->kept_shares, error));
    for (size_t v = 0; v < count; v++)
        render->intervals[2 * v] *= render->kept_shares[v];
    return TULLE_OK;
}

/* The heights of the smooth surface under the mapping, for `render->coarse`. */
static tulle_status find_heights(tulle_world *world, const struct object_spec *cloth,
                                 tulle_error *error)
{
    if (cloth->render->smooth.subdivision.depth == 0)
        return TULLE_OK;
    struct surroundings around = {world, cloth->shown.handle, NULL};
    TRY(tulle_query_create(world, NULL, &around.query, error));
    tulle_status status = clear_heights(&around, cloth->render, error);
    tulle_query_destroy(around.query);
    return status;
}

/* Computes points and normals from `render->coarse`, with bones and keyframes `ahead` seconds on.
 */
static void shape(const tulle_scene *scene, const struct object_spec *cloth, double ahead,
                  double *points)
{
    const struct render_spec *render = cloth->render;
    const struct character *character = render->fine.character;
    if (render->follows_cage) {
        tl_evaluate_cage(cloth, scene->world, render->coarse, points);
        tl_render_normals(&render->fine, points, render->normals);
        return;
    }
    tl_mapping_apply(&render->mapping, mapped_positions(render), points, render->normals);
    if (character)
        tl_pose_character(&scene->spec, character,
                          (struct pose_time){tulle_scene_frame(scene), ahead}, render->bones,
                          render->morph_weights);
    struct affine keyed = tl_transform_at(&cloth->motion, tulle_world_time(scene->world) + ahead);
    for (size_t v = 0; v < render->fine.def.vertex_count; v++) {
        if (render->alphas[v] > 0)
            continue;
        v3 point = v3_at(render->fine.def.positions, v), normal = v3_at(render->rest_normals, v);
        if (character)
            skin_vertex(render, v, &point, &normal);
        v3_put(points, v, affine_point(&keyed, point));
        v3_put(render->normals, v, affine_direction(&keyed, normal));
    }
}

tulle_status tl_shape_render(const tulle_scene *scene, const struct object_spec *cloth,
                             double *velocities, tulle_error *error)
{
    const struct render_spec *render = cloth->render;
    tulle_object handle = cloth->shown.handle;
    size_t count = cloth->def.vertex_count;
    TRY(tulle_get_positions(scene->world, handle, 0, count, render->coarse, error));
    TRY(find_heights(scene->world, cloth, error));
    if (velocities) {
        TRY(tulle_get_velocities(scene->world, handle, 0, count, render->coarse_velocities, error));
        for (size_t i = 0; i < 3 * count; i++)
            render->coarse[i] += INSTANT * render->coarse_velocities[i];
        reshape_bases(render);
        shape(scene, cloth, INSTANT, velocities);
        TRY(tulle_get_positions(scene->world, handle, 0, count, render->coarse, error));
        reshape_bases(render);
    }
    shape(scene, cloth, 0, render->points);
    for (size_t i = 0; velocities && i < 3 * render->fine.def.vertex_count; i++)
        velocities[i] = (velocities[i] - render->points[i]) / INSTANT;
    return TULLE_OK;
}

/* A vertex of the smooth surface counts as the cloth's that is nearest in its triangle. */
static uint32_t *list_owners(const struct subdivision *subdivision, struct pool *pool)
{
    const struct level *level = finest_level(subdivision);
    uint32_t *owners = TAKE(pool, uint32_t, level->vertex_count);
    for (int t = 0; owners && t < level->triangle_count; t++) {
        float weights[3][3];
        const uint32_t *outer =
            subdivision->levels->corners + 3 * (size_t)tl_place_triangle(subdivision, t, weights);
        for (int k = 0; k < 3; k++) {
            int best = weights[k][1] > weights[k][0];
            best = weights[k][2] > weights[k][best] ? 2 : best;
            owners[level->corners[3 * t + k]] = (uint32_t)subdivision->user_vertex[outer[best]];
        }
    }
    return owners;
}

static tulle_status open_surface(struct pool *pool, const struct object_spec *body,
                                 tulle_error *error)
{
    struct render_spec *render = body->render;
    const tulle_object_def *def = &render->fine.def;
    uint32_t *particles = TAKE(pool, uint32_t, def->vertex_count);
    tulle_surface surface = {.vertex_count = def->vertex_count,
                             .body_vertices = particles,
                             .positions = render->points,
                             .triangle_count = def->triangle_count,
                             .triangles = def->triangles,
                             .normals = TAKE(pool, double, 9 * def->triangle_count),
                             .uvs = def->uvs,
                             .regions = TAKE(pool, int32_t, def->triangle_count),
                             .kinds = TAKE(pool, uint8_t, def->triangle_count)};
    if (!particles || !surface.normals || !surface.regions || !surface.kinds)
        return OUT_OF_MEMORY(error);
    for (size_t v = 0; v < def->vertex_count; v++)
        particles[v] = render->follows_cage ? tl_cage_owner(body->control_cage, v)
                                            : tl_mapping_nearest(&render->mapping, v);
    if (render->smooth.subdivision.depth > 0) {
        const uint32_t *owners = list_owners(&render->smooth.subdivision, pool);
        if (!owners)
            return OUT_OF_MEMORY(error);
        for (size_t v = 0; v < def->vertex_count; v++)
            particles[v] = owners[particles[v]];
    }
    render->surface = surface;
    return TULLE_OK;
}

tulle_status tulle_scene_get_render(tulle_scene *scene, size_t index, const tulle_surface **surface,
                                    tulle_error *error)
{
    REQUIRE(scene, error);
    REQUIRE(surface, error);
    if (index >= scene->spec.object_count || !scene->spec.objects[index].render)
        return REFUSE(error, "objects[%zu] has no render mesh", index);
    struct render_spec *render = scene->spec.objects[index].render;
    if (render->finish) {
        *surface = &render->finish->surface;
        return tl_shape_finish(scene->world, &scene->spec.objects[index], NULL, NULL, error);
    }
    if (!render->surface.positions)
        TRY(open_surface(&scene->pool, &scene->spec.objects[index], error));
    TRY(tl_shape_render(scene, &scene->spec.objects[index], NULL, error));
    for (size_t i = 0; i < 3 * render->surface.triangle_count; i++)
        v3_put((double *)render->surface.normals, i,
               v3_at(render->normals, render->surface.triangles[i]));
    *surface = &render->surface;
    return TULLE_OK;
}
