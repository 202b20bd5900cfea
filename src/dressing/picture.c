/* Draws the target and a refused garment, from the front and from the left, with flat shading. */
#include "dressing/clothing.h"
#include "dressing/depth_map.h"
#include "io/stream/file.h"
#include "mesh/spatial/bvh.h"

#include <stb_image_write.h>

enum { SIDE = 640, VIEWS = 2, CHANNELS = 3 };

struct png_file {
    struct temporary_file file;
    tulle_status status;
    tulle_error *error;
};

static void put_bytes(void *context, void *bytes, int size)
{
    struct png_file *png = context;
    if (png->status == TULLE_OK)
        png->status = tl_temporary_write(&png->file, bytes, (size_t)size, png->error);
}

/* The body, and then the cloth. */
struct view {
    struct raw_mesh meshes[2];
    struct depth_map maps[2];
};

/* The body shows through the cloth, and what is refused through all. */
static v3 colour_at(const struct view *view, const bool *refused, int column, int row)
{
    static const v3 paper = {245, 245, 245}, skin = {190, 185, 175}, cloth = {90, 130, 210},
                    red = {230, 30, 30};
    v3 colour = paper;
    for (int layer = 0; layer < 2; layer++) {
        const struct depth_pixel *pixel = pixel_at(&view->maps[layer], column, row);
        if (!pixel)
            continue;
        const struct raw_mesh *mesh = &view->meshes[layer];
        v3 a = triangle_corner(mesh, pixel->triangle, 0);
        v3 normal = v3_cross(v3_sub(triangle_corner(mesh, pixel->triangle, 1), a),
                             v3_sub(triangle_corner(mesh, pixel->triangle, 2), a));
        v3 own = layer == 0 ? skin : refused[pixel->triangle] ? red : cloth;
        colour = v3_between(colour, v3_scale(own, 0.5 + 0.5 * fabs(v3_unit(normal).z)),
                            layer == 0 ? 1 : 0.65);
    }
    return colour;
}

static bool draw_view(struct pool *pool, const struct clothing *clothing, int index,
                      uint8_t *pixels)
{
    struct affine turn = index == 0
                             ? AFFINE_IDENTITY
                             : (struct affine){{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}, {0, 0, 0}};
    struct affine trunk = tl_trunk_map(clothing), to_view = tl_affine_product(&turn, &trunk);
    struct view view;
    if (!tl_map_mesh(pool, &clothing->target->mesh, &turn, &view.meshes[0]) ||
        !tl_map_mesh(pool, &clothing->mesh, &to_view, &view.meshes[1]))
        return false;
    struct box box = box_with(tl_mesh_bounds(&view.meshes[0]), tl_mesh_bounds(&view.meshes[1]));
    double half = 0.53 * fmax(box.high.y - box.low.y, 2 * fmax(box.high.x, -box.low.x)),
           middle = (box.low.y + box.high.y) / 2;
    box = (struct box){{-half, middle - half, 0}, {half, middle + half, 0}};
    if (!tl_draw_depth_map(pool, &view.meshes[0], box, SIDE, &view.maps[0]) ||
        !tl_draw_depth_map(pool, &view.meshes[1], box, SIDE, &view.maps[1]))
        return false;
    for (int i = 0; i < SIDE * SIDE; i++) {
        v3 colour = colour_at(&view, clothing->refused, i % SIDE - SIDE / 2, SIDE - 1 - i / SIDE);
        uint8_t *pixel = pixels + CHANNELS * ((i / SIDE * VIEWS + index) * SIDE + i % SIDE);
        pixel[0] = (uint8_t)colour.x;
        pixel[1] = (uint8_t)colour.y;
        pixel[2] = (uint8_t)colour.z;
    }
    return true;
}

static tulle_status write_picture(struct pool *pool, const struct clothing *clothing,
                                  const char *path, tulle_error *error)
{
    uint8_t *pixels = TAKE(pool, uint8_t, CHANNELS * VIEWS * SIDE * SIDE);
    if (!pixels || !draw_view(pool, clothing, 0, pixels) || !draw_view(pool, clothing, 1, pixels))
        return OUT_OF_MEMORY(error);
    struct png_file png = {.error = error};
    TRY(tl_temporary_open(&png.file, path, error));
    if (!stbi_write_png_to_func(put_bytes, &png, VIEWS * SIDE, SIDE, CHANNELS, pixels,
                                CHANNELS * VIEWS * SIDE))
        png.status = OUT_OF_MEMORY(error);
    return tl_temporary_close(&png.file, png.status, error);
}

tulle_status tl_write_refusal(const struct clothing *clothing, const char *path, tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = write_picture(&pool, clothing, path, error);
    tl_pool_free(&pool);
    return status;
}
