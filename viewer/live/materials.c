/* A figure's base colours and textures, from its file's materials. */
#include "viewer/live/frame.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A frame may outlive its scene, and is too short-lived to have a copy of each image. So one copy
 * is kept of every image that is met. NULL where memory ran out. */
static const struct kept_image *keep_image(const tulle_material *material)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct kept_image *first;
    pthread_mutex_lock(&lock);
    struct kept_image *image = first;
    while (image && image->hash != material->image_hash)
        image = image->next;
    if (!image && (image = malloc(sizeof *image + material->image_size)) != NULL) {
        *image = (struct kept_image){first, material->image_hash, material->image_size};
        memcpy(image->bytes, material->image, material->image_size);
        first = image;
    }
    pthread_mutex_unlock(&lock);
    return image;
}

static const tulle_material *material_at(const tulle_appearance *appearance, size_t triangle)
{
    static const tulle_material none = {0};
    return appearance->material_count > 0
               ? &appearance->materials[appearance->triangle_materials[triangle]]
               : &none;
}

static void tint_corners(struct figure *figure, const tulle_appearance *appearance)
{
    double own[3];
    for (size_t k = 0; k < 3; k++)
        own[k] = appearance->colors ? 1 : pow(figure->color[k], 2.2);
    for (size_t i = 0; i < 3 * figure->triangle_count; i++) {
        const tulle_material *material = material_at(appearance, i / 3);
        const double *color = material->has_color ? material->color : own;
        struct corner *corner = &figure->corners[i];
        for (size_t k = 0; k < 3; k++)
            corner->tint[k] =
                (float)(color[k] * (appearance->colors ? appearance->colors[3 * i + k] : 1));
        for (size_t k = 0; material->image && k < 2; k++)
            corner->uv[k] = (float)appearance->uvs[2 * i + k];
    }
}

static bool begins_part(const tulle_appearance *appearance, size_t triangle)
{
    return triangle == 0 ||
           material_at(appearance, triangle)->image != material_at(appearance, triangle - 1)->image;
}

tulle_status figure_paint(struct figure *figure, const tulle_appearance *appearance,
                          bool with_textures, struct pool *pool, tulle_error *error)
{
    if (appearance->triangle_count != figure->triangle_count ||
        (appearance->material_count == 0 && !appearance->colors))
        return TULLE_OK;
    size_t count = 0;
    for (size_t i = 0; i < figure->triangle_count; i++)
        count += begins_part(appearance, i);
    figure->parts = TAKE(pool, struct figure_part, count);
    if (!figure->parts)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < figure->triangle_count; i++) {
        const tulle_material *material = material_at(appearance, i);
        bool begins = begins_part(appearance, i);
        figure->part_count += begins;
        struct figure_part *part = &figure->parts[figure->part_count - 1];
        part->end = i + 1;
        if (begins && material->image && with_textures && !(part->image = keep_image(material)))
            return OUT_OF_MEMORY(error);
    }
    tint_corners(figure, appearance);
    return TULLE_OK;
}
