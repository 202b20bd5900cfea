/* glTF 2.0 in. */
#include "io/format.h"
#include "io/gltf/gltf.h"

#include <string.h>
#include <strings.h>

bool tl_is_rig_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".gltf") == 0 || strcasecmp(dot, ".glb") == 0 ||
                   strcasecmp(dot, ".vrm") == 0);
}

static tulle_status read_all(struct gltf *gltf, struct rig *rig)
{
    TRY(tl_gltf_open(gltf));
    TRY(tl_gltf_read_nodes(gltf, rig));
    TRY(tl_gltf_read_skins(gltf, rig));
    TRY(tl_gltf_read_meshes(gltf, rig));
    return tl_gltf_read_clips(gltf, rig);
}

tulle_status tl_read_rig(const char *path, const char *const *parts, struct pool *pool,
                         struct rig *rig, tulle_error *error)
{
    struct gltf gltf = {.document = {.path = path, .pool = pool, .error = error}, .parts = parts};
    gltf.top.document = &gltf.document;
    *rig = (struct rig){0};
    tulle_status status = read_all(&gltf, rig);
    json_decref(gltf.top.json);
    tl_pool_free(&gltf.scratch);
    return status;
}

tulle_status tl_read_gltf(const char *path, struct pool *pool, struct polygons *mesh,
                          tulle_error *error)
{
    struct rig rig;
    TRY(tl_read_rig(path, NULL, pool, &rig, error));
    *mesh = rig.mesh;
    return mesh->face_count > 0
               ? TULLE_OK
               : FAIL(error, TULLE_BAD_INPUT, "%s: the file's scene has no triangles", path);
}
