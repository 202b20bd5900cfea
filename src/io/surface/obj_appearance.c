#include "io/surface/obj_appearance.h"

#include "io/stream/file.h"

enum { MOST_LIBRARIES = 64 };

bool tl_obj_add_library(struct obj_appearance *gathered, const char *rest, struct pool *pool,
                        struct polygons *mesh)
{
    const char **libraries = &mesh->appearance.libraries;
    rest += strspn(rest, " \t");
    size_t length = strcspn(rest, "\r\n");
    while (length > 0 && strchr(" \t", rest[length - 1]))
        length--;
    if (length == 0 || length > PATH_MAX || gathered->library_count++ >= MOST_LIBRARIES)
        return true;
    *libraries = tl_print(pool, "%s%.*s\n", *libraries ? *libraries : "", (int)length, rest);
    return *libraries != NULL;
}

static bool choose_material(struct obj_appearance *gathered, const char *name)
{
    const json_t *known = json_object_get(gathered->indices, name);
    size_t count = json_object_size(gathered->indices);
    gathered->material = (uint32_t)(known ? (size_t)json_integer_value(known) : count);
    return known || json_object_set_new_nocheck(gathered->indices, name,
                                                json_integer((json_int_t)count)) == 0;
}

bool tl_obj_add_face(struct obj_appearance *gathered, size_t face, struct pool *pool,
                     struct polygons *mesh)
{
    uint32_t **materials = &mesh->appearance.face_materials;
    if (gathered->name && !*materials) {
        *materials = TAKE(pool, uint32_t, mesh->face_count);
        gathered->indices = json_object();
        /* The faces before the first `usemtl` need a material too. */
        if (!*materials || !gathered->indices ||
            (face > 0 && !choose_material(gathered, "default")))
            return false;
    }
    if (gathered->name && !choose_material(gathered, gathered->name))
        return false;
    gathered->name = NULL;
    if (*materials)
        (*materials)[face] = gathered->material;
    return true;
}

bool tl_obj_add_color(struct obj_appearance *gathered, size_t vertex, const double color[3],
                      const struct polygons *mesh)
{
    if (!gathered->colors) {
        gathered->colors = TAKE(&gathered->scratch, float, 3 * mesh->vertex_count);
        if (!gathered->colors)
            return false;
        for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
            gathered->colors[i] = INFINITY; /* white, at any scale */
    }
    for (size_t i = 0; i < 3; i++)
        gathered->colors[3 * vertex + i] = (float)color[i];
    return true;
}

/* Some programs count colours to 255. */
static bool spread_colors(const float *colors, struct pool *pool, struct polygons *mesh)
{
    float *values = mesh->appearance.corner_values = TAKE(pool, float, 3 * mesh->corner_count);
    double full = 1;
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
        full = isfinite(colors[i]) && colors[i] > 2 ? 255 : full;
    for (size_t i = 0; values && i < 3 * mesh->corner_count; i++) {
        double given = colors[3 * (size_t)mesh->corner_vertices[i / 3] + i % 3] / full;
        values[i] = (float)linear_of_srgb(fmin(fmax(given, 0), 1));
        mesh->appearance.has_colors |= given < 1; /* all white is none */
    }
    return values != NULL;
}

bool tl_obj_finish_appearance(const struct obj_appearance *gathered, struct pool *pool,
                              struct polygons *mesh)
{
    struct appearance *appearance = &mesh->appearance;
    appearance->material_count = json_object_size(gathered->indices);
    appearance->materials = TAKE(pool, struct material, appearance->material_count);
    if (!appearance->materials)
        return false;
    const char *name = NULL;
    json_t *index = NULL;
    json_object_foreach (gathered->indices, name, index)
        appearance->materials[json_integer_value(index)] =
            plain_material(tl_print(pool, "%s", name));
    return !pool->failed && (!gathered->colors || spread_colors(gathered->colors, pool, mesh));
}
