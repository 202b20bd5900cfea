/* Reading a render mesh, and binding it to its cloth. */
#include "base/check.h"
#include "base/intake_rules.h"
#include "mesh/intake.h"
#include "scene/character/character.h"
#include "scene/objects/control_cage.h"
#include "scene/objects/finish.h"
#include "scene/objects/objects.h"
#include "scene/objects/render.h"

#include <strings.h>

static tulle_status name_files(const struct node *node, const struct scene_spec *spec,
                               const struct object_spec *cloth)
{
    const char *name = tl_print(node->document->pool, "%s_render", cloth->shown.name);
    if (!name)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < spec->object_count; i++)
        if (strcasecmp(name, spec->objects[i].shown.name) == 0)
            return REFUSE_AT(node, "its files would be named \"%s\", as are those of objects[%zu]",
                             name, i);
    cloth->render->fine.shown = (tulle_scene_object){.name = name, .is_cloth = true};
    return TULLE_OK;
}

static tulle_status read_fine_mesh(const struct node *node, struct object_spec *fine)
{
    struct node mesh = *node, parts = member_of(node, "parts");
    if (json_is_object(node->json)) {
        TRY(tl_check_keys(node, KEYS("mesh", "parts", "submeshes"), NULL));
        mesh = member_of(json_object_get(node->json, "mesh") ? node : node->parent, "mesh");
    }
    fine->def = tulle_default_object_def();
    TRY(tl_read_mesh_parts(&mesh, &parts, fine));
    TRY(tl_read_placement(node->parent, fine));
    return tl_define_mesh(node->document, fine);
}

void tl_render_normals(const struct object_spec *fine, const double *positions, double *normals)
{
    for (size_t i = 0; i < 3 * fine->def.vertex_count; i++)
        normals[i] = 0;
    for (size_t i = 0; i < 3 * fine->def.triangle_count; i++) {
        const uint32_t *corners = fine->def.triangles + i / 3 * 3;
        v3 origin = v3_at(positions, corners[0]);
        v3 across = v3_cross(v3_sub(v3_at(positions, corners[1]), origin),
                             v3_sub(v3_at(positions, corners[2]), origin));
        v3_put(normals, corners[i % 3], v3_add(v3_at(normals, corners[i % 3]), across));
    }
    struct affine placement = tl_placement_of(fine);
    for (size_t v = 0; v < fine->def.vertex_count; v++) {
        v3 given = fine->rig ? v3_at(fine->rig->normals, v) : (v3){0, 0, 0};
        v3_put(normals, v,
               v3_length(given) > 0 ? tl_affine_normal(&placement, given)
                                    : v3_unit(v3_at(normals, v)));
    }
}

static tulle_status read_plain_vertices(const struct node *node, const struct object_spec *cloth)
{
    struct render_spec *render = cloth->render;
    struct object_spec *fine = &render->fine;
    struct node submeshes = member_of(node, "submeshes");
    struct pool *pool = node->document->pool;
    for (size_t v = 0; v < fine->def.vertex_count; v++)
        render->alphas[v] = fine->rig ? fine->rig->alphas[v] : 1;
    TRY(tl_read_submeshes(&submeshes, fine, render->alphas));
    bool any = false;
    for (size_t v = 0; v < fine->def.vertex_count; v++)
        any |= render->alphas[v] == 0;
    if (!any || !cloth->character)
        return TULLE_OK;
    TRY(tl_bind_skin(node, cloth->character->animator, fine));
    render->bones = TAKE(pool, struct affine, fine->character->rig->joint_count);
    render->morph_weights = TAKE(pool, double, fine->character->morph_count);
    return pool->failed ? OUT_OF_MEMORY(node->document->error) : TULLE_OK;
}

static tulle_status read_follower(const struct node *node, const struct scene_spec *spec,
                                  struct object_spec *cloth)
{
    struct pool *pool = node->document->pool;
    tulle_error *error = node->document->error;
    if (cloth->changes && cloth->control_cage)
        return REFUSE_AT(node->parent,
                         "\"%s\" is simulated through control points, so it cannot tear",
                         cloth->shown.name);
    if (cloth->changes)
        return REFUSE_AT(node, "cannot follow a cloth that can tear, as \"subdivide\" can");
    struct render_spec *render = cloth->render = TAKE(pool, struct render_spec, 1);
    if (!render)
        return OUT_OF_MEMORY(error);
    cloth->shown.has_render = true;
    render->follows_cage = !node->json;
    if (render->follows_cage)
        render->fine = cloth->control_cage->render_mesh;
    TRY(name_files(node, spec, cloth));
    if (!render->follows_cage)
        TRY(read_fine_mesh(node, &render->fine));
    const tulle_object_def *fine = &render->fine.def;
    render->rest_normals = TAKE(pool, double, 3 * fine->vertex_count);
    render->alphas = TAKE(pool, double, fine->vertex_count);
    render->points = TAKE(pool, double, 3 * fine->vertex_count);
    render->normals = TAKE(pool, double, 3 * fine->vertex_count);
    render->coarse = TAKE(pool, double, 3 * cloth->def.vertex_count);
    render->coarse_velocities = TAKE(pool, double, 3 * cloth->def.vertex_count);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    tl_render_normals(&render->fine, fine->positions, render->rest_normals);
    TRY(tl_blame(node, tl_check_vertices("the render mesh", "the position", fine->positions, 0,
                                         fine->vertex_count, error)));
    return read_plain_vertices(node, cloth);
}

tulle_status tl_read_render(const struct node *node, const struct scene_spec *spec,
                            struct object_spec *cloth)
{
    struct node render = member_of(node, "render"), solidify = member_of(node, "solidify");
    struct finish finish = {0};
    if (!json_is_boolean(solidify.json))
        TRY(tl_node_number(&solidify, 0, 10, &finish.thickness));
    finish.is_solid = json_is_true(solidify.json) || finish.thickness > 0;
    bool follows = render.json || cloth->control_cage;
    if (!finish.is_solid && cloth->subdivide == 0)
        return follows ? read_follower(&render, spec, cloth) : TULLE_OK;
    struct node key = finish.is_solid ? solidify : member_of(node, "subdivide");
    if (follows)
        return REFUSE_AT(&key, "makes a render mesh, but \"%s\" has one already",
                         cloth->shown.name);
    cloth->render = TAKE(node->document->pool, struct render_spec, 1);
    struct finish *kept = TAKE(node->document->pool, struct finish, 1);
    if (!cloth->render || !kept)
        return OUT_OF_MEMORY(node->document->error);
    *kept = finish;
    cloth->render->finish = kept;
    cloth->shown.has_render = cloth->shown.render_follows_cuts = true;
    return name_files(&key, spec, cloth);
}

/* A render mesh that is much finer than its cloth would show each of the cloth's flat triangles. So
 * it is bound to a smooth surface over them, about as fine as itself. */
static bool smooth_coarse_mesh(const struct object_spec *cloth, struct pool *pool)
{
    struct render_spec *render = cloth->render;
    struct raw_mesh *coarse = &render->mapping.coarse;
    struct raw_mesh fine = raw_mesh_of(&render->fine.def);
    double ratio = tl_mean_side(coarse) / tl_mean_side(&fine);
    int depth =
        ratio > 1.4 && !tl_reads_as_1_0() ? (int)fmin(ceil(log2(ratio / 1.4)), MOST_LEVELS) : 0;
    while (depth > 0 && coarse->triangle_count > MOST_ELEMENTS >> 2 * depth)
        depth--;
    if (depth == 0)
        return true;
    coarse->weldable = coarse->vertex_count;
    if (!tl_smooth_surface_open(pool, coarse, depth, &render->smooth))
        return false;
    const struct smooth_surface *smooth = &render->smooth;
    const struct level *level = finest_level(&smooth->subdivision);
    size_t count = (size_t)level->vertex_count;
    double *rest = TAKE(pool, double, 3 * count);
    render->smoothed = TAKE(pool, double, 3 * count);
    render->rest_heights = TAKE(pool, double, count);
    render->kept_shares = TAKE(pool, double, count);
    render->intervals = TAKE(pool, double, 2 * count);
    if (pool->failed)
        return false;
    tl_smooth_surface_shape(smooth, coarse->positions);
    for (size_t v = 0; v < count; v++) {
        render->rest_heights[v] = smooth->heights[v];
        v3_put(rest, v,
               v3_add(v3_at(smooth->bases, v),
                      v3_scale(v3_at(smooth->normals, v), smooth->heights[v])));
    }
    if (level->triangle_count == 0)
        render->smooth.subdivision.depth = 0;
    else
        *coarse = (struct raw_mesh){.vertex_count = level->vertex_count,
                                    .triangle_count = level->triangle_count,
                                    .positions = rest,
                                    .triangles = level->corners};
    return true;
}

tulle_status tl_bind_render(const struct scene_spec *spec, const struct object_spec *cloth,
                            tulle_error *error)
{
    struct render_spec *render = cloth->render;
    if (render->follows_cage || render->finish)
        return TULLE_OK;
    if (render->fine.character)
        TRY(tl_finish_skin_weights(&render->fine, error));
    render->mapping = (struct mapping){.points = render->fine.def.positions,
                                       .normals = render->rest_normals,
                                       .count = render->fine.def.vertex_count};
    TRY(tl_take_mesh("the cloth", &cloth->def, &render->mapping.coarse, error));
    render->mapping.coarse.positions = cloth->mesh.positions;
    if (!smooth_coarse_mesh(cloth, spec->pool))
        return OUT_OF_MEMORY(error);
    return tl_mapping_bind(&render->mapping, spec->pool, error);
}
