/* The placed primitives, one after another, as one mesh in the world. */
#include "io/gltf/gltf.h"

#include <string.h>

static tulle_status make_room(struct gltf *gltf, struct placement *first, struct rig *rig)
{
    struct polygons *mesh = &rig->mesh;
    struct pool *pool = gltf->document.pool;
    size_t count = 0;
    bool has_uvs = false;
    rig->influences.each = 1;
    for (struct placement *at = first; at; at = at->next) {
        const struct primitive *primitive = at->primitive;
        if (!primitive)
            continue;
        count++;
        at->submesh.first_vertex = mesh->vertex_count;
        at->submesh.first_face = mesh->face_count;
        mesh->vertex_count += at->submesh.vertex_count = primitive->positions.count;
        mesh->face_count += at->submesh.face_count = primitive->triangle_count;
        at->submesh.painted = primitive->colours.width == 4;
        has_uvs |= primitive->uvs.values != NULL;
        if (primitive->influences.each > rig->influences.each)
            rig->influences.each = primitive->influences.each;
    }
    if (mesh->vertex_count > MOST_GLTF_VERTICES || mesh->face_count > MOST_GLTF_VERTICES)
        return REFUSE_AT(&gltf->top, "has more than %d vertices or triangles", MOST_GLTF_VERTICES);
    size_t vertices = mesh->vertex_count, influences = vertices * rig->influences.each;
    TRY(tl_gltf_spend(gltf, &gltf->top, influences));
    mesh->corner_count = 3 * mesh->face_count;
    mesh->uv_count = has_uvs ? vertices : 0;
    mesh->positions = TAKE(pool, double, 3 * vertices);
    mesh->uvs = TAKE(pool, double, 2 * mesh->uv_count);
    mesh->face_starts = TAKE(pool, uint32_t, mesh->face_count + 1);
    mesh->corner_vertices = TAKE(pool, uint32_t, mesh->corner_count);
    mesh->corner_uvs = TAKE(pool, uint32_t, mesh->corner_count);
    mesh->groups = TAKE(pool, struct face_group, SUBMESH_NAMES * count);
    rig->normals = TAKE(pool, double, 3 * vertices);
    rig->alphas = TAKE(pool, double, vertices);
    rig->influences.joints = TAKE(pool, uint32_t, influences);
    rig->influences.weights = TAKE(pool, double, influences);
    rig->submeshes = TAKE(pool, struct submesh, count);
    return pool->failed ? OUT_OF_MEMORY(gltf->document.error) : TULLE_OK;
}

/* A vertex without any weight follows the first joint. */
static void copy_influences(const struct placement *placement, size_t vertex,
                            const struct influences *to)
{
    const struct influences *from = &placement->primitive->influences;
    size_t first = (placement->submesh.first_vertex + vertex) * to->each;
    double sum = 0;
    for (size_t i = 0; i < from->each; i++)
        sum += from->weights[vertex * from->each + i];
    to->joints[first] = (uint32_t)placement->first_joint;
    to->weights[first] = 1;
    for (size_t i = 0; sum > 0 && i < from->each; i++) {
        to->joints[first + i] =
            (uint32_t)placement->first_joint + from->joints[vertex * from->each + i];
        to->weights[first + i] = from->weights[vertex * from->each + i] / sum;
    }
}

static void copy_vertices(const struct placement *placement, struct rig *rig)
{
    const struct primitive *primitive = placement->primitive;
    const struct affine *placing = &placement->placing;
    for (size_t i = 0; i < placement->submesh.vertex_count; i++) {
        size_t v = placement->submesh.first_vertex + i;
        v3_put(rig->mesh.positions, v,
               affine_point(placing, v3_at(primitive->positions.values, i)));
        if (primitive->normals.values)
            v3_put(rig->normals, v, tl_affine_normal(placing, v3_at(primitive->normals.values, i)));
        if (primitive->uvs.values) {
            /* glTF's v runs down the picture. */
            rig->mesh.uvs[2 * v] = primitive->uvs.values[2 * i];
            rig->mesh.uvs[2 * v + 1] = 1 - primitive->uvs.values[2 * i + 1];
        }
        rig->alphas[v] =
            placement->submesh.painted ? fmax(primitive->colours.values[4 * i + 3], 0) : 1;
        copy_influences(placement, i, &rig->influences);
    }
}

static void copy_faces(const struct placement *placement, struct polygons *mesh)
{
    const struct primitive *primitive = placement->primitive;
    const struct submesh *submesh = &placement->submesh;
    size_t end = submesh->first_face + submesh->face_count;
    bool mirrored = affine_determinant(&placement->placing) < 0;
    for (size_t i = 0; i < 3 * submesh->face_count; i++) {
        size_t corner = mirrored ? i / 3 * 3 + 2 - i % 3 : i;
        uint32_t vertex = (uint32_t)submesh->first_vertex + primitive->triangles[corner];
        mesh->corner_vertices[3 * submesh->first_face + i] = vertex;
        mesh->corner_uvs[3 * submesh->first_face + i] = primitive->uvs.values ? vertex : NO_UV;
    }
    for (size_t face = submesh->first_face; face <= end; face++)
        mesh->face_starts[face] = (uint32_t)(3 * face);
    const char *names[SUBMESH_NAMES] = {submesh->mesh, submesh->name, submesh->material};
    for (size_t i = 0; i < SUBMESH_NAMES; i++)
        if (*names[i] && (i == 0 || strcmp(names[i], names[0]) != 0))
            mesh->groups[mesh->group_count++] = (struct face_group){
                .name = names[i], .first_face = submesh->first_face, .end_face = end};
}

static tulle_status copy_morphs(const struct gltf *gltf, struct placement *placement)
{
    const struct primitive *primitive = placement->primitive;
    size_t count = primitive->morph_count * primitive->positions.count;
    if (count == 0)
        return TULLE_OK;
    double *morphs = TAKE(gltf->document.pool, double, 3 * count);
    if (!morphs)
        return OUT_OF_MEMORY(gltf->document.error);
    for (size_t i = 0; i < count; i++)
        v3_put(morphs, i, affine_direction(&placement->placing, v3_at(primitive->morphs, i)));
    placement->submesh.morph_count = primitive->morph_count;
    placement->submesh.morphs = morphs;
    placement->submesh.morph_weights = primitive->morph_weights;
    return TULLE_OK;
}

tulle_status tl_gltf_assemble(struct gltf *gltf, struct placement *first, struct rig *rig)
{
    TRY(make_room(gltf, first, rig));
    for (struct placement *at = first; at; at = at->next) {
        if (!at->primitive)
            continue;
        copy_vertices(at, rig);
        copy_faces(at, &rig->mesh);
        TRY(copy_morphs(gltf, at));
        rig->submeshes[rig->submesh_count++] = at->submesh;
    }
    return TULLE_OK;
}
