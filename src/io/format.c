#include "io/format.h"

#include <string.h>
#include <strings.h>

/* Of one face. The time to cut a face into triangles grows with their square, or faster. */
enum { MOST_CORNERS = 4096 };

static const struct format formats[] = {
    {"obj", .read_mesh = tl_read_obj, .read_cache = tl_read_sequence, .writer = &tl_obj_writer},
    {"pc2", .read_cache = tl_read_pc2, .writer = &tl_pc2_writer},
    {"mdd", .read_cache = tl_read_mdd, .writer = &tl_mdd_writer},
    {"xml", .read_cache = tl_read_ncache},
    {"mc", .read_cache = tl_read_ncache, .writer = &tl_mc_writer},
    {"mcx", .read_cache = tl_read_ncache, .writer = &tl_mcx_writer},
    {"usd", .writer = &tl_usd_writer},
    {"gltf", .read_mesh = tl_read_gltf},
    {"glb", .read_mesh = tl_read_gltf, .writer = &tl_glb_writer},
    {"vrm", .read_mesh = tl_read_gltf},
    {"ply", .read_mesh = tl_read_ply, .read_cache = tl_read_sequence, .writer = &tl_ply_writer},
    {"stl", .read_mesh = tl_read_stl},
    {"msh", .read_volume = tl_read_gmsh},
    {"mesh", .read_volume = tl_read_medit},
    {"meshb", .read_volume = tl_read_medit},
    {"node", .read_volume = tl_read_tetgen},
    {"ele", .read_volume = tl_read_tetgen},
    {"vtk", .read_volume = tl_read_vtk, .writer = &tl_vtk_writer},
    {"vtu", .read_volume = tl_read_vtk},
};

const struct format *tl_format_at(size_t index)
{
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

static bool reads_meshes(const struct format *format)
{
    return format->read_mesh != NULL;
}

static bool reads_caches(const struct format *format)
{
    return format->read_cache != NULL;
}

static bool reads_volumes(const struct format *format)
{
    return format->read_volume != NULL;
}

static bool reads_solids(const struct format *format)
{
    return reads_meshes(format) || reads_volumes(format);
}

static const struct format *find_reader(const char *path, bool (*suits)(const struct format *),
                                        tulle_error *error)
{
    const char *dot = strrchr(path, '.');
    char known[192] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!suits(&formats[i]))
            continue;
        if (dot && strcasecmp(dot + 1, formats[i].name) == 0)
            return &formats[i];
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s.%s", used ? " or " : "", formats[i].name);
    }
    tl_describe(error, "%s: this kind of file is not supported in this version; use %s", path,
                known);
    return NULL;
}

tulle_status tl_read_mesh(const char *path, struct pool *pool, struct polygons *mesh,
                          tulle_error *error)
{
    if (tl_is_volume_path(path))
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s: this kind of file is read only as a soft body's volume cells; save a "
                    "surface as .obj, .ply, .stl or glTF",
                    path);
    const struct format *format = find_reader(path, reads_meshes, error);
    if (!format)
        return TULLE_BAD_INPUT;
    TRY(format->read_mesh(path, pool, mesh, error));
    for (size_t face = 0; face < mesh->face_count; face++)
        if (face_size(mesh, face) > MOST_CORNERS)
            return FAIL(error, TULLE_BAD_INPUT,
                        "%s: face %zu has %zu corners, and the limit is %d; triangulate it", path,
                        face, face_size(mesh, face), MOST_CORNERS);
    return TULLE_OK;
}

tulle_status tl_read_cache(const char *path, struct pool *pool, struct point_cache *cache,
                           tulle_error *error)
{
    const struct format *format = find_reader(path, reads_caches, error);
    return format ? format->read_cache(path, pool, cache, error) : TULLE_BAD_INPUT;
}

bool tl_is_volume_path(const char *path)
{
    return find_reader(path, reads_volumes, NULL) != NULL;
}

tulle_status tl_check_solid_path(const char *path, tulle_error *error)
{
    return find_reader(path, reads_solids, error) ? TULLE_OK : TULLE_BAD_INPUT;
}

tulle_status tl_volume_read(const char *path, struct pool *pool, struct volume_file *volume,
                            tulle_error *error)
{
    const struct format *format = find_reader(path, reads_volumes, error);
    if (!format)
        return TULLE_BAD_INPUT;
    TRY(format->read_volume(path, pool, volume, error));
    if (volume->tet_count == 0)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s: the file holds no tetrahedra or other volume cells; mesh the volume, or "
                    "give a closed surface as .obj to have it filled",
                    path);
    return TULLE_OK;
}
