#include "scene/keys/paint.h"

#include "mesh/intake.h"
#include "mesh/painting.h"
#include "mesh/spatial/nearest.h"
#include "scene/keys/values.h"

#include <string.h>

size_t tl_painted_count(const tulle_attribute *row, const struct object_spec *object)
{
    if (!object || row->domain == TULLE_PER_OBJECT || row->domain == TULLE_PER_STOP)
        return 0;
    if (row->domain == TULLE_PER_VERTEX)
        return object->mesh.vertex_count;
    return row->domain == TULLE_PER_TET ? object->solid.volume.tet_count
                                        : object->def.triangle_count;
}

/* Each vertex of a soft body takes the UVs of the closest point of its `uv_from`. */
static tulle_status transfer_uvs(const struct node *node, const struct object_spec *object,
                                 struct paint_target *canvas)
{
    struct raw_mesh textured = raw_mesh_of(&object->solid.texture);
    struct bvh tree;
    double *uvs = TAKE(node->document->pool, double, 2 * object->mesh.vertex_count);
    if (!uvs || !tl_bvh_build(node->document->pool, &textured, &tree))
        return OUT_OF_MEMORY(node->document->error);
    for (size_t v = 0; v < object->mesh.vertex_count; v++) {
        struct mesh_point found = tl_nearest_point(&tree, v3_at(object->mesh.positions, v));
        tl_uv_at(&textured, &found, uvs + 2 * v);
    }
    canvas->vertex_uvs = uvs;
    return TULLE_OK;
}

static tulle_status read_value_range(const struct node *node, const tulle_attribute *row,
                                     tulle_texture_def *texture)
{
    struct node channel = member_of(node, "channel");
    struct node black = member_of(node, "black");
    struct node white = member_of(node, "white");
    int choice = TULLE_CHANNEL_GRAY;
    TRY(tl_node_choice(&channel, KEYS("gray", "red", "green", "blue", "alpha"), &choice));
    texture->channel = (tulle_image_channel)choice;
    for (int k = 0; k < row->components; k++) {
        texture->black[k] = fmax(0, row->minimum);
        texture->white[k] = row->initial[k] != 0 ? row->initial[k] : fmin(1, row->maximum);
    }
    TRY(black.json ? tl_read_constant(&black, row, texture->black) : TULLE_OK);
    return white.json ? tl_read_constant(&white, row, texture->white) : TULLE_OK;
}

static tulle_status read_texture_map(const struct node *node, const tulle_attribute *row,
                                     const struct object_spec *object, struct paint_target *canvas)
{
    struct node file = member_of(node, "texture");
    tulle_image image;
    tulle_texture_def texture = {.image = &image};
    const char *path = NULL;
    TRY(tl_read_path(&file, &path));
    TRY(read_value_range(node, row, &texture));
    if (row->domain == TULLE_PER_TET)
        return REFUSE_AT(&file, "a texture cannot paint tetrahedra");
    if (object->solid.texture.triangle_count > 0)
        TRY(transfer_uvs(node, object, canvas));
    else if (object->shown.is_softbody || !canvas->mesh.uvs)
        return REFUSE_AT(&file, "\"%s\" has no UVs%s", object->shown.name,
                         object->shown.is_softbody ? " from a \"uv_from\"" : "");
    TRY(tl_blame(&file, tulle_image_read(path, &image, node->document->error)));
    bool painted = tl_paint_picture(canvas, &texture);
    tulle_image_destroy(&image);
    return painted ? TULLE_OK : OUT_OF_MEMORY(node->document->error);
}

static tulle_status read_base_value(const struct node *node, const tulle_attribute *row,
                                    const struct paint_target *canvas)
{
    struct node given = member_of(node, "value");
    double value[3];
    memcpy(value, row->initial, sizeof value);
    TRY(given.json ? tl_read_constant(&given, row, value) : TULLE_OK);
    for (size_t i = 0; i < canvas->element_count * row->components; i++)
        canvas->numbers[i] = value[i % row->components];
    return TULLE_OK;
}

static tulle_status read_stroke(const struct node *node, const tulle_attribute *row,
                                const struct object_spec *object, const struct paint_target *canvas)
{
    struct node given = member_of(node, "value");
    struct selection chosen = {0};
    double value[3];
    TRY(tl_check_keys(node, KEYS("vertices", "group", "within", "place", "value"), NULL));
    TRY(tl_read_selection(node, object, &chosen));
    TRY(tl_read_constant(&given, row, value));
    return tl_paint_chosen(canvas, chosen.vertices, chosen.count, value)
               ? TULLE_OK
               : OUT_OF_MEMORY(node->document->error);
}

tulle_status tl_read_painted(const struct node *node, const tulle_attribute *row,
                             const struct object_spec *object, double *numbers)
{
    struct paint_target canvas = {.mesh = raw_mesh_of(&object->def),
                                  .element_count = tl_painted_count(row, object),
                                  .components = row->components};
    canvas.numbers = numbers;
    if (object->shown.is_softbody)
        canvas.mesh.vertex_count = (int)object->mesh.vertex_count; /* a filled body has its own */
    tl_set_paint_domain(&canvas, row->domain, object->solid.volume.tets);
    bool has_texture = member_of(node, "texture").json;
    TRY(tl_check_keys(node,
                      has_texture ? KEYS("texture", "channel", "black", "white", "paint")
                                  : KEYS("value", "paint", "texture", "keys"),
                      NULL));
    TRY(has_texture ? read_texture_map(node, row, object, &canvas)
                    : read_base_value(node, row, &canvas));
    struct node strokes = member_of(node, "paint");
    size_t count = 0;
    TRY(tl_node_list(&strokes, &count));
    for (size_t i = 0; i < count; i++) {
        struct node stroke = item_of(&strokes, i);
        TRY(read_stroke(&stroke, row, object, &canvas));
    }
    return TULLE_OK;
}
