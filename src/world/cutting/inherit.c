/* Data for the vertices and elements that a cut makes: a vertex interpolates its two parents, and
 * an element copies its parent. */
#include "world/cutting/cutting.h"
#include "world/cutting/descendants.h"
#include "world/shared.h"

#include <string.h>

struct growth {
    const struct vertex_parents *vertex_parents;
    size_t old_count, added;
    bool failed; /* an allocation failed */
};

/* Rounding must not carry a number past an end, and so out of an attribute's range. */
static double between(double from, double to, double weight)
{
    return fmin(fmax(from + weight * (to - from), fmin(from, to)), fmax(from, to));
}

/* Extends a block of `layers` lists, each of `width` numbers a vertex, to the new vertices. NULL
 * stays NULL. */
static void extend(struct growth *growth, const double **block, size_t layers, size_t width)
{
    if (!*block)
        return;
    size_t old_length = growth->old_count * width, length = old_length + growth->added * width;
    double *grown = tl_shared_new(layers, length * sizeof *grown);
    for (size_t layer = 0; grown && layer < layers; layer++) {
        double *list = grown + layer * length, *next = list + old_length;
        memcpy(list, *block + layer * old_length, old_length * sizeof *list);
        for (size_t i = 0; i < growth->added; i++) {
            const struct vertex_parents *from = &growth->vertex_parents[i];
            for (size_t part = 0; part < width; part++)
                *next++ = between(list[from->ends[0] * width + part],
                                  list[from->ends[1] * width + part], from->weight);
        }
    }
    growth->failed |= !grown;
    REPLACE_SHARED(*block, grown);
}

static void extend_settings(struct growth *growth, struct object *body)
{
    for (size_t id = 0; id < ATTRIBUTE_COUNT; id++) {
        const tulle_attribute *row = tulle_attribute_at(id);
        struct attribute_setting *setting = &body->settings[id];
        if (row->domain != TULLE_PER_VERTEX || !setting_is_list(setting, row))
            continue;
        extend(growth, &setting->values, setting->key_count, (size_t)row->components);
        extend(growth, &setting->now, 1, (size_t)row->components);
        setting->count += growth->added * (size_t)row->components;
    }
}

/* A vertex between two pinned ones follows the later pin. */
static void extend_pins(struct growth *growth, struct model_object *model)
{
    if (!model->pin_of)
        return;
    int *pin_of = tl_shared_new(growth->old_count + growth->added, sizeof *pin_of);
    if (pin_of)
        memcpy(pin_of, model->pin_of, growth->old_count * sizeof *pin_of);
    for (size_t i = 0; pin_of && i < growth->added; i++) {
        int one = pin_of[growth->vertex_parents[i].ends[0]],
            other = pin_of[growth->vertex_parents[i].ends[1]];
        int later = one > other ? one : other;
        pin_of[growth->old_count + i] = one < 0 || other < 0 ? -1 : later;
    }
    growth->failed |= !pin_of;
    REPLACE_SHARED(model->pin_of, pin_of);
}

tulle_status tl_body_add_vertices(struct object *body, const struct vertex_parents *vertex_parents,
                                  size_t added, tulle_error *error)
{
    if (added == 0)
        return TULLE_OK;
    struct model_object *model = &body->model;
    struct growth growth = {vertex_parents, vertex_count_of(body), added, false};
    size_t earlier = growth.old_count - (size_t)model->original_count;
    struct vertex_parents *whole = tl_shared_new(earlier + added, sizeof *whole);
    if (!whole)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < earlier + added; i++)
        whole[i] = i < earlier ? model->vertex_parents[i] : vertex_parents[i - earlier];
    REPLACE_SHARED(model->vertex_parents, whole);
    model->mesh.vertex_count += (int)added;
    extend(&growth, &model->mesh.positions, 1, 3);
    extend(&growth, &model->base, 1, 3);
    extend(&growth, &model->sweep, (size_t)model->sweep_count, 3);
    extend(&growth, &body->sweep_end, 1, 3);
    extend(&growth, &model->guide, 2, 3);
    extend(&growth, &body->vertex_uvs, 1, 2);
    extend_settings(&growth, body);
    extend_pins(&growth, model);
    return growth.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

tulle_status tl_add_descendants(const tulle_world *world, struct pool *pool, tulle_part *part,
                                tulle_error *error)
{
    struct object *body = NULL;
    TRY(tl_find_body(world, part->object, &body, error));
    size_t count = vertex_count_of(body), first = (size_t)body->model.original_count;
    bool *is_in = TAKE(pool, bool, count);
    uint32_t *vertices = TAKE(pool, uint32_t, part->vertex_count + count - first);
    if (!is_in || !vertices)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < part->vertex_count; i++) {
        vertices[i] = part->vertices[i];
        if (vertices[i] < first)
            is_in[vertices[i]] = true;
    }
    for (size_t v = first; v < count; v++) {
        const uint32_t *ends = body->model.vertex_parents[v - first].ends;
        is_in[v] = is_in[ends[0]] && is_in[ends[1]];
        if (is_in[v])
            vertices[part->vertex_count++] = (uint32_t)v;
    }
    part->vertices = vertices;
    return TULLE_OK;
}

void *tl_gather(const void *block, size_t old_count, const uint32_t *parents, size_t count,
                size_t layers, size_t size)
{
    char *gathered = tl_shared_new(layers, count * size);
    for (size_t layer = 0; gathered && layer < layers; layer++) {
        const char *from = (const char *)block + layer * old_count * size;
        char *to = gathered + layer * count * size;
        /* Most consecutive elements have consecutive parents, and are copied in runs. */
        for (size_t first = 0, end = 1; first < count; first = end++) {
            while (end < count && parents[end] == parents[end - 1] + 1)
                end++;
            memcpy(to + first * size, from + parents[first] * size, (end - first) * size);
        }
    }
    return gathered;
}

tulle_status tl_body_inherit_lists(struct object *body, const uint32_t *parents, size_t count,
                                   tulle_error *error)
{
    for (size_t id = 0; id < ATTRIBUTE_COUNT; id++) {
        const tulle_attribute *row = tulle_attribute_at(id);
        struct attribute_setting *setting = &body->settings[id];
        if (row->domain == TULLE_PER_VERTEX || !setting_is_list(setting, row))
            continue;
        if (count == 0) {
            tl_setting_drop(setting);
            *setting = (struct attribute_setting){0};
            continue;
        }
        size_t width = (size_t)row->components, size = width * sizeof(double);
        size_t old_count = setting->count / width;
        REPLACE_SHARED(setting->values, tl_gather(setting->values, old_count, parents, count,
                                                  setting->key_count, size));
        REPLACE_SHARED(setting->now, tl_gather(setting->now, old_count, parents, count, 1, size));
        setting->count = count * width;
        if (!setting->values || !setting->now)
            return OUT_OF_MEMORY(error);
    }
    return TULLE_OK;
}
