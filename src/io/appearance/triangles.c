#include "io/appearance/triangles.h"

static bool make_room(const struct appearance *source, size_t count, struct pool *pool,
                      struct appearance *made)
{
    *made = *source;
    made->face_materials = TAKE(pool, uint32_t, count);
    made->corner_values = TAKE(pool, float, 3 * count * values_a_corner(source));
    return made->face_materials && made->corner_values;
}

bool tl_appearance_of_triangles(const struct polygons *mesh, const uint32_t *triangles,
                                struct pool *pool, struct appearance *made)
{
    const struct appearance *source = &mesh->appearance;
    size_t width = values_a_corner(source), triangle = 0;
    if (!make_room(source, triangle_total(mesh), pool, made))
        return false;
    for (size_t face = 0; face < mesh->face_count; face++) {
        for (size_t i = 2; i < face_size(mesh, face); i++, triangle++) {
            made->face_materials[triangle] = material_of(source, face);
            for (size_t k = 3 * triangle; width > 0 && k < 3 * triangle + 3; k++) {
                size_t corner = mesh->face_starts[face];
                while (corner + 1 < mesh->face_starts[face + 1] &&
                       mesh->corner_vertices[corner] != triangles[k])
                    corner++;
                memcpy(made->corner_values + width * k, source->corner_values + width * corner,
                       width * sizeof(float));
            }
        }
    }
    return true;
}

bool tl_appearance_at(const struct appearance *source, const struct origin *origins, size_t count,
                      struct pool *pool, struct appearance *made)
{
    size_t width = values_a_corner(source);
    if (!make_room(source, count, pool, made))
        return false;
    float *out = made->corner_values;
    for (size_t i = 0; i < count; i++) {
        made->face_materials[i] = material_of(source, origins[i].triangle);
        for (size_t k = 0; k < 3 * width; k++) {
            const float *weights = origins[i].weights[k / width];
            const float *from = source->corner_values + 3 * width * origins[i].triangle + k % width;
            *out++ = weights[0] * from[0] + weights[1] * from[width] + weights[2] * from[2 * width];
        }
    }
    return true;
}

static tulle_material show_material(const struct material *material)
{
    tulle_material shown = {.name = material->name, .has_color = material->has_color};
    const struct map *map = tl_find_map(material, MAP_COLOR);
    memcpy(shown.color, material->color, sizeof shown.color);
    if (map && map->picture->channels > 0) {
        shown.image = map->picture->bytes.data;
        shown.image_size = map->picture->bytes.size;
        shown.image_hash = map->picture->hash;
    }
    return shown;
}

static void place_corner(const struct appearance *source, const double *uvs, size_t corner,
                         double *placed)
{
    const struct map *map =
        tl_find_map(&source->materials[material_of(source, corner / 3)], MAP_COLOR);
    double uv[2] = {0, 0};
    if (!map)
        return;
    for (size_t i = 0; i < 2; i++) {
        if (map->uv_set == 0 && uvs)
            uv[i] = uvs[2 * corner + i];
        else if (map->uv_set > 0 && map->uv_set <= source->more_uv_sets)
            uv[i] = source->corner_values[corner * values_a_corner(source) +
                                          place_of_uv_set(source, map->uv_set) + i];
        uv[i] *= map->scale[i];
    }
    placed[0] = map->offset[0] + cos(map->rotation) * uv[0] - sin(map->rotation) * uv[1];
    placed[1] = map->offset[1] + sin(map->rotation) * uv[0] + cos(map->rotation) * uv[1];
}

bool tl_show_appearance(const struct appearance *source, const double *uvs, size_t count,
                        struct pool *pool, tulle_appearance *shown)
{
    tulle_material *materials = TAKE(pool, tulle_material, source->material_count);
    uint32_t *indices = source->material_count > 0 ? TAKE(pool, uint32_t, count) : NULL;
    double *placed = indices && source->pictures ? TAKE(pool, double, 6 * count) : NULL;
    double *colors = source->has_colors ? TAKE(pool, double, 9 * count) : NULL;
    if (!materials || pool->failed)
        return false;
    for (size_t i = 0; i < source->material_count; i++)
        materials[i] = show_material(&source->materials[i]);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = material_of(source, i);
    for (size_t i = 0; placed && i < 3 * count; i++)
        place_corner(source, uvs, i, placed + 2 * i);
    for (size_t i = 0; colors && i < 9 * count; i++)
        colors[i] = source->corner_values[i / 3 * values_a_corner(source) + i % 3];
    *shown = (tulle_appearance){source->material_count, materials, count, indices, placed, colors};
    return true;
}
