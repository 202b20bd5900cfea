#include "tests/dressing/figure_support.h"

#include "base/motion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static v3 turned(v3 point, v3 degrees)
{
    tulle_key key = {.rotate = {degrees.x, degrees.y, degrees.z}};
    struct affine turn = tl_transform_at(&(tulle_motion){.key_count = 1, .keys = &key}, 0);
    return affine_point(&turn, point);
}

v3 varied(struct variant variant, v3 point)
{
    uint8_t bones[4];
    float weights[4];
    double on_arm = 0, side = point.x < 0 ? -1 : 1;
    tl_figure_weights(&tl_mannequin, point, bones, weights);
    for (int k = 0; k < 4; k++)
        on_arm += strstr(tl_mannequin.bones[bones[k]].name, "rm.") ? weights[k] : 0;
    v3 shoulder = {side * 0.182, 1.4, 0};
    point = v3_add(shoulder,
                   turned(v3_sub(point, shoulder), (v3){0, 0, side * on_arm * variant.raised}));
    return v3_add(turned(v3_scale(point, variant.scale), variant.turn), variant.shift);
}

const struct shape *coarse_mannequin(void)
{
    static struct shape shape;
    if (!shape.positions)
        shape = tl_mannequin.body(0.03);
    ck_assert(!shape.failed);
    return &shape;
}

void write_variant(const char *path, struct variant variant, region *kept, double gap)
{
    const struct shape *shape = coarse_mannequin();
    v3 *normals = calloc(shape->vertex_count, sizeof *normals);
    FILE *file = fopen(path, "w");
    if (!normals || !file)
        abort();
    for (size_t i = 0; i < 3 * shape->triangle_count; i++) {
        const uint32_t *corners = shape->triangles + i - i % 3;
        v3 a = v3_at(shape->positions, corners[0]), *normal = &normals[shape->triangles[i]];
        *normal = v3_add(*normal, v3_cross(v3_sub(v3_at(shape->positions, corners[1]), a),
                                           v3_sub(v3_at(shape->positions, corners[2]), a)));
    }
    for (size_t v = 0; v < shape->vertex_count; v++) {
        v3 made = v3_at(shape->positions, v),
           at = varied(variant, v3_add(made, v3_scale(v3_unit(normals[v]), gap)));
        fprintf(file, "v %.7g %.7g %.7g\nvt %.4f %.4f\n", at.x, at.y, at.z, made.x, made.y);
    }
    for (size_t t = 0; t < shape->triangle_count; t++) {
        const uint32_t *c = shape->triangles + 3 * t;
        if (!kept || (kept(v3_at(shape->positions, c[0])) && kept(v3_at(shape->positions, c[1])) &&
                      kept(v3_at(shape->positions, c[2]))))
            fprintf(file, "f %u/%u %u/%u %u/%u\n", c[0] + 1, c[0] + 1, c[1] + 1, c[1] + 1, c[2] + 1,
                    c[2] + 1);
    }
    free(normals);
    ck_assert_int_eq(fclose(file), 0);
}

tulle_dress_def dress_in(const char *folder, const char *garment)
{
    static struct path scene, body, worn;
    static const char *garments[] = {worn.text};
    scene = path_in(folder, "scene.json");
    body = path_in(folder, "body.obj");
    snprintf(worn.text, sizeof worn.text, "%s", garment);
    tulle_dress_def def = tulle_default_dress_def();
    def.scene = scene.text;
    def.body = body.text;
    def.garment_count = 1;
    def.garments = garments;
    return def;
}
