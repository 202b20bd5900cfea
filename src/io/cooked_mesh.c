#include "io/cooked_mesh.h"

#include "base/cook.h"
#include "io/inputs.h"

#include <string.h>

struct reading {
    const char *path;
    struct pool *pool;
    struct polygons *mesh;
};

static tulle_status parse(void *work, tulle_error *error)
{
    const struct reading *reading = work;
    /* It was noted when it was read for the key. */
    struct inputs *watching = tl_watch_inputs(NULL);
    tulle_status status = tl_read_mesh(reading->path, reading->pool, reading->mesh, error);
    tl_watch_inputs(watching);
    return status;
}

static void list_text(struct archive *archive, const char **text)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    ARCHIVE_VALUE(archive, size);
    ARCHIVE_ARRAY(archive, *text, size);
    archive->failed = archive->failed || size == 0 || (*text)[size - 1] != '\0';
}

/* As the mesh's own file has it: the names of materials and of their libraries, and colours. */
static void list_appearance(struct archive *archive, struct pool *pool, struct polygons *mesh)
{
    struct appearance *appearance = &mesh->appearance;
    size_t has_libraries = appearance->libraries != NULL, has_colors = appearance->has_colors;
    ARCHIVE_VALUE(archive, has_libraries);
    ARCHIVE_VALUE(archive, has_colors);
    ARCHIVE_VALUE(archive, appearance->material_count);
    size_t count = appearance->material_count;
    if (archive->is_reading) {
        bool backed = !archive->failed && count < archive->size;
        appearance->materials = backed ? TAKE(pool, struct material, count) : NULL;
        appearance->has_colors = has_colors != 0;
        archive->failed = !appearance->materials;
    }
    for (size_t i = 0; !archive->failed && i < count; i++) {
        const char *name = appearance->materials[i].name;
        list_text(archive, &name);
        appearance->materials[i] = plain_material(name);
    }
    if (has_libraries)
        list_text(archive, &appearance->libraries);
    if (count > 0)
        ARCHIVE_INDICES(archive, appearance->face_materials, mesh->face_count, 0, (long)count);
    if (has_colors)
        ARCHIVE_ARRAY(archive, appearance->corner_values, 3 * mesh->corner_count);
}

static void list_groups(struct archive *archive, struct pool *pool, struct polygons *mesh)
{
    ARCHIVE_VALUE(archive, mesh->group_count);
    if (archive->is_reading) {
        bool backed = !archive->failed && mesh->group_count < archive->size;
        mesh->groups = backed ? TAKE(pool, struct face_group, mesh->group_count) : NULL;
        archive->failed = !mesh->groups;
    }
    for (size_t i = 0; !archive->failed && i < mesh->group_count; i++) {
        struct face_group *group = &mesh->groups[i];
        ARCHIVE_VALUE(archive, group->first_face);
        ARCHIVE_VALUE(archive, group->end_face);
        list_text(archive, &group->name);
        archive->failed = archive->failed || group->first_face > group->end_face ||
                          group->end_face > mesh->face_count;
    }
}

static void list(struct archive *archive, void *work)
{
    const struct reading *reading = work;
    struct polygons *mesh = reading->mesh;
    archive->copies = reading->pool;
    ARCHIVE_VALUE(archive, mesh->vertex_count);
    ARCHIVE_VALUE(archive, mesh->uv_count);
    ARCHIVE_VALUE(archive, mesh->face_count);
    ARCHIVE_VALUE(archive, mesh->corner_count);
    archive->failed |= (mesh->vertex_count | mesh->uv_count | mesh->face_count) > INT32_MAX;
    ARCHIVE_ARRAY(archive, mesh->positions, 3 * mesh->vertex_count);
    ARCHIVE_ARRAY(archive, mesh->uvs, 2 * mesh->uv_count);
    ARCHIVE_INDICES(archive, mesh->face_starts, mesh->face_count + 1, 0,
                    (long)mesh->corner_count + 1);
    ARCHIVE_INDICES(archive, mesh->corner_vertices, mesh->corner_count, 0,
                    (long)mesh->vertex_count);
    ARCHIVE_INDICES(archive, mesh->corner_uvs, mesh->corner_count, -1, (long)mesh->uv_count);
    for (size_t face = 0; !archive->failed && face < mesh->face_count; face++)
        archive->failed = mesh->face_starts[face] + 3 > mesh->face_starts[face + 1];
    archive->failed = archive->failed || mesh->face_starts[0] != 0 ||
                      mesh->face_starts[mesh->face_count] != mesh->corner_count;
    list_groups(archive, reading->pool, mesh);
    list_appearance(archive, reading->pool, mesh);
}

tulle_status tl_read_cooked_mesh(const char *path, struct pool *pool, struct polygons *mesh,
                                 tulle_error *error)
{
    static const struct cook_step step = {parse, list};
    if (!tl_is_cooking())
        return tl_read_mesh(path, pool, mesh, error);
    struct pool scratch = {0};
    struct bytes file = {0};
    struct cook_key key = tl_key_of("mesh and materials");
    tulle_status status = tl_read_file(path, &scratch, &file, error);
    tl_key_add(&key, file.data, file.size, 1);
    tl_pool_free(&scratch);
    TRY(status);
    *mesh = (struct polygons){0};
    return tl_cook(key, &step, &(struct reading){path, pool, mesh}, error);
}
