/* Materials, textures, UV sets and colours, from a scene's meshes to what it writes. */
#include "io/appearance/mtl.h"
#include "io/format.h"
#include "mesh/tets/boundary.h"
#include "tests/scene/output/recording_support.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static tulle_error error;

#define COAT(keys) "{'name': 'coat', 'type': 'cloth', 'mesh': 'coat.obj'" keys "}"
#define CUT_AT(name, keys)                                                                         \
    "'events': [{'time': 0, 'cut': {'object': '" name                                              \
    "', 'center': [0.37, 0.5, 0.5], 'radius': 9" keys "}}]"

enum { SIDE = 4 };

/* The sheet spans x and z from 0 to 1, with UVs alike. It is "shell" where z < 0.5, and else "the
 * lining". Its vertices are red from x = 1, in a ramp that is linear. */
static struct stage stage_coat(const char *json)
{
    struct stage stage = stage_scene(json);
    ck_assert_int_eq(chdir(stage.folder.text), 0);
    FILE *file = fopen("coat.obj", "w");
    ck_assert_ptr_nonnull(file);
    fputs("mtllib my coat.mtl\n", file);
    for (int z = 0; z <= SIDE; z++)
        for (int x = 0; x <= SIDE; x++)
            fprintf(file, "v %g 0 %g %.9f 1 1\nvt %g %g\n", 1.0 * x / SIDE, 1.0 * z / SIDE,
                    srgb_of_linear(1.0 * x / SIDE), 1.0 * x / SIDE, 1.0 * z / SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int a = i + i / SIDE + 1, b = a + SIDE + 1;
        fprintf(file, "usemtl %s\nf %d/%d %d/%d %d/%d %d/%d\n",
                i < SIDE * SIDE / 2 ? "shell" : "the lining", a, a, b, b, b + 1, b + 1, a + 1,
                a + 1);
    }
    fclose(file);
    write_text("my coat.mtl",
               "newmtl unused\nmap_Kd absent.png\n"
               "newmtl the lining\nKd 0 0 0.5\nKs 0.25 0.25 0.25\nNs 250\n"
               "newmtl shell\nKd 0 0 0\nmap_Kd -s 2 3 -o 0.5 0.25 C:\\art\\print.tga\n"
               "map_d lace.png\n");
    ck_assert(stbi_write_tga("print.tga", 1, 2, 3, (uint8_t[]){255, 0, 0, 0, 255, 0}));
    ck_assert(stbi_write_png("lace.png", 2, 1, 1, (uint8_t[]){10, 200}, 0));
    return stage;
}

static void assert_file_has(const char *path, const char *part)
{
    char *text = read_text(path, NULL);
    ASSERT_CONTAINS(text, part);
    free(text);
}

/* Returns how many triangles it has. */
static size_t assert_is_the_coat(const tulle_mesh *mesh, const tulle_appearance *appearance)
{
    ck_assert(appearance->material_count == 2 &&
              appearance->triangle_count == mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const double *uvs = mesh->uvs + i / 3 * 6, *uv = mesh->uvs + 2 * i;
        const tulle_material *material =
            &appearance->materials[appearance->triangle_materials[i / 3]];
        bool is_shell = uvs[1] + uvs[3] + uvs[5] < 1.5;
        ASSERT_CONTAINS(material->name, is_shell ? "shell" : "lining");
        ASSERT_AT(v3_at(material->color, 0), is_shell, is_shell, is_shell ? 1 : 0.5, 0);
        ASSERT_AT(v3_at(appearance->colors, i), uv[0], 1, 1, 1e-4);
        ck_assert((material->image != NULL) == is_shell);
        if (is_shell)
            ASSERT_AT(((v3){appearance->uvs[2 * i], appearance->uvs[2 * i + 1], 0}),
                      2 * uv[0] + 0.5, 3 * uv[1] + 0.25, 0, 1e-6);
    }
    return mesh->triangle_count;
}

static size_t assert_holds_the_coat(const char *path)
{
    tulle_mesh *mesh = NULL;
    const tulle_appearance *appearance = NULL;
    ASSERT_OK(tulle_mesh_read(path, &mesh, &error));
    ASSERT_OK(tulle_mesh_get_appearance(mesh, &appearance, &error));
    size_t count = assert_is_the_coat(mesh, appearance);
    tulle_mesh_destroy(mesh);
    return count;
}

START_TEST(an_objs_materials_reach_obj_and_gltf_and_go_on_from_there)
{
    struct stage stage = stage_coat(SCENE(COAT("")));
    tulle_world_def reference = tulle_default_world_def();
    reference.device = TULLE_DEVICE_REFERENCE;
    if (_i)
        ASSERT_OK(tulle_scene_cook(stage.scene.text, &reference, &error));
    record_run(&stage, output_to("out", "obj,glb", 1));
    assert_holds_the_coat("out/coat_0001.obj");
    assert_holds_the_coat("out/coat.glb");
    assert_file_has("out/coat.materials.mtl", "Ks 0.25 0.25 0.25\n");
    write_text(
        stage.scene.text,
        "{\"objects\": [{\"name\": \"a #1\", \"type\": \"cloth\", \"mesh\": \"out/coat.glb\"}]}");
    record_run(&stage, output_to("again", "obj,glb", 0));
    assert_holds_the_coat("again/a #1_0000.obj");
    assert_holds_the_coat("again/a #1.glb");
    assert_file_has("again/a~20~231.materials.mtl", "Pr 0.5\n");
}
END_TEST

START_TEST(gltf_gets_a_tga_and_its_opacity_as_one_png)
{
    struct stage stage = stage_coat(SCENE(COAT("")));
    record_run(&stage, output_to("out", "glb", 0));
    ck_assert_str_eq(list_folder("out").text, "coat.glb report.json ");
    struct pool pool = {0};
    struct polygons mesh;
    tulle_image image;
    ASSERT_OK(tl_read_mesh("out/coat.glb", &pool, &mesh, &error));
    const struct picture *picture = tl_find_map(mesh.appearance.materials, MAP_OPACITY)->picture;
    ck_assert_str_eq(picture->extension, "png");
    ASSERT_OK(tulle_image_decode("", picture->bytes.data, picture->bytes.size, &image, &error));
    const uint8_t right[] = {255, 0, 0, 10, 255, 0, 0, 200, 0, 255, 0, 10, 0, 255, 0, 200};
    ck_assert(image.width == 2 && image.height == 2);
    for (size_t i = 0; i < sizeof right; i++)
        ck_assert_int_eq(image.pixels[i] >> 8, right[i]);
    tulle_image_destroy(&image);
    tl_pool_free(&pool);
}
END_TEST

START_TEST(a_second_uv_set_a_turned_texture_and_an_extension_pass_through_gltf)
{
    struct stage stage = stage_coat(SCENE("{'name': 'a', 'type': 'cloth', 'mesh': 'a.gltf'}"));
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0.5F, 0.25F};
    FILE *file = fopen("a.bin", "wb");
    ck_assert(file && fwrite(numbers, sizeof numbers, 1, file) == 1 && fclose(file) == 0);
    write_text(
        "a.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{"
        "\"material\":0,\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1,\"TEXCOORD_1\":2}}]}],"
        "\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":68}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":68}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":3,\"type\":\"VEC2\"},"
        "{\"bufferView\":0,\"byteOffset\":44,\"componentType\":5126,\"count\":3,\"type\":\"VEC2\"}]"
        ","
        "\"images\":[{\"uri\":\"lace.png\"}],\"textures\":[{\"source\":0}],\"materials\":[{"
        "\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0,\"texCoord\":1,\"extensions\":"
        "{"
        "\"KHR_texture_transform\":{\"rotation\":1.5707963268,\"scale\":[2,4],\"offset\":[3,5]}}}},"
        "\"extensions\":{\"KHR_materials_sheen\":{\"sheenRoughnessFactor\":0.75,"
        "\"sheenColorTexture\":{\"index\":0}}}}]}");
    record_run(&stage, output_to("out", "glb,usd", 0));
    tulle_mesh *mesh = NULL;
    const tulle_appearance *appearance = NULL;
    ASSERT_OK(tulle_mesh_read("out/a.glb", &mesh, &error));
    ASSERT_OK(tulle_mesh_get_appearance(mesh, &appearance, &error));
    /* In glTF's terms (0.5, 0.25) is scaled to (1, 1), turned to (1, -1), and offset to (4, 4). */
    ASSERT_AT(((v3){appearance->uvs[4], 1 - appearance->uvs[5], 0}), 4, 4, 0, 1e-6);
    tulle_mesh_destroy(mesh);
    char *text = read_text("out/a.glb", NULL);
    ASSERT_CONTAINS(text + 20, "\"sheenRoughnessFactor\":0.75,\"sheenColorTexture\":{\"index\":1");
    free(text);
    assert_file_has("out/a.usd", "primvars:st1 = [(1,1),(0,0),(0.5,0.75)]");
    assert_file_has("out/a.usd", "varname = \"st1\"");
}
END_TEST

START_TEST(materials_and_colours_stay_in_place_through_a_cut_and_a_resume)
{
    struct stage stage =
        stage_coat("{'objects': [" COAT("") "], " CUT_AT("coat", ", 'normal': [1, 0, 0.3]") "}");
    tulle_output_def def = output_to("out", "obj,usd", 1);
    def.checkpoint_every = 1;
    record_run(&stage, def);
    def.resume = true;
    def.last_frame = 2;
    write_text("my coat.mtl", "newmtl the lining\nKd 0 0 0.5\nnewmtl shell\n"
                              "map_Kd -s 2 3 -o 0.5 0.25 lace.png\n");
    record_run(&stage, def);
    ck_assert_uint_gt(assert_holds_the_coat("out/coat_0002.obj"), (size_t)2 * SIDE * SIDE);
    record_run(&stage, output_to("whole", "usd", 2));
    char *resumed = read_text("out/coat.usd", NULL), *whole = read_text("whole/coat.usd", NULL);
    ck_assert(strcmp(resumed, whole) == 0);
    free(resumed);
    free(whole);
}
END_TEST

START_TEST(a_back_that_lies_on_its_front_keeps_its_own_material)
{
    struct stage stage =
        stage_coat("{'objects': [" COAT("") "], " CUT_AT("coat", ", 'normal': [1, 0, 0]") "}");
    write_text("coat.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 1e-4 0\nv 0 1e-4 1\nv 1 1e-4 0\n"
                           "usemtl down\nf 3 2 1\nusemtl up\nf 4 5 6\n");
    tulle_scene *scene = load_on_reference(&stage);
    const tulle_appearance *appearance = NULL;
    tulle_object_def shape = tulle_default_object_def();
    step_scene(scene, 1);
    ASSERT_OK(tulle_scene_get_appearance(scene, 0, false, &appearance, &error));
    ASSERT_OK(tulle_get_shape(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle,
                              &shape, &error));
    ck_assert_uint_gt(shape.triangle_count, 2);
    for (size_t i = 0; i < shape.triangle_count; i++)
        ck_assert_uint_eq(appearance->triangle_materials[i],
                          face_normal(shape.positions, shape.triangles + 3 * i).y > 0);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_filled_surface_keeps_its_materials_and_a_cut_face_has_its_own)
{
    struct stage stage = stage_coat(
        "{'gravity': [0, 0, 0], 'objects': [{'name': 'box', 'type': 'softbody', 'mesh': 'box.obj', "
        "'spacing': 0.3, 'cut_color': [1, 0, 0]}], " CUT_AT("box", ", 'normal': [1, 0, 0]") "}");
    write_text("box.obj",
               "mtllib my coat.mtl\nv 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1 0\nv 1 1 0\n"
               "v 1 1 1\nv 0 1 1\nvt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\nusemtl shell\n"
               "f 5/1 8/2 7/3 6/4\nusemtl the lining\nf 1 2 3 4\nf 1 5 6 2\nf 2 6 7 3\n"
               "f 3 7 8 4\nf 4 8 5 1\n");
    record_run(&stage, output_to("out", "obj", 1));
    tulle_mesh *mesh = NULL;
    const tulle_appearance *appearance = NULL;
    ASSERT_OK(tulle_mesh_read("out/box_0001.obj", &mesh, &error));
    ASSERT_OK(tulle_mesh_get_appearance(mesh, &appearance, &error));
    double areas[3] = {0}; /* textured, blue and red */
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const tulle_material *material = &appearance->materials[appearance->triangle_materials[i]];
        v3 normal = face_normal(mesh->positions, mesh->triangles + 3 * i);
        areas[material->image ? 0 : material->color[2] > 0 ? 1 : 2] += v3_length(normal) / 2;
        ck_assert((mesh->kinds[i] == TULLE_FACE_CUT) == (strcmp(material->name, "cut_0") == 0));
        if (material->image && v3_unit(normal).y > 0.999)
            ck_assert_double_eq_tol(mesh->uvs[6 * i],
                                    v3_at(mesh->positions, mesh->triangles[3 * i]).x, 0.02);
    }
    ASSERT_AT(v3_at(areas, 0), 1, 5, 2, 0.6);
    ck_assert_double_eq_tol(areas[0], 1, 0.2);
    tulle_mesh_destroy(mesh);
}
END_TEST

START_TEST(the_scenes_colour_and_texture_become_a_material)
{
    struct stage stage = stage_coat(SCENE(
        CLOTH(", 'color': [1, 0.5, 0]") ", {'name': 'b', 'type': 'cloth', 'mesh': 'flag.obj', "
                                        "'translate': [0, 1, 0], 'texture': 'lace.png', "
                                        "'texture_repeat': 4}"));
    record_run(&stage, output_to("out", "obj", 0));
    assert_file_has("out/cape.materials.mtl", "newmtl cape\nKd 1 0.21404114 0\n");
    assert_file_has("out/b.materials.mtl", "map_Kd -s 4 4 1 b.texture0.png\n");
}
END_TEST

START_TEST(what_cannot_be_read_is_a_notice_and_only_images_are_copied)
{
    struct stage stage = stage_coat(SCENE(COAT("")));
    write_text("my coat.mtl", "newmtl shell\nmap_Kd scene.json\nKd 1 0 0\n");
    for (int i = 0; i < 2; i++) {
        tulle_scene *scene = load_on_reference(&stage);
        ASSERT_CONTAINS(tulle_scene_notice_at(scene, 0),
                        i ? "my coat.mtl" : "scene.json is no image");
        tulle_scene_destroy(scene);
        record_run(&stage, output_to("out", "obj", 0));
        ck_assert_str_eq(list_folder("out").text, "coat.materials.mtl coat_0000.obj report.json ");
        assert_file_has("out/coat.materials.mtl", i ? "newmtl the_lining" : "Kd 1 0 0");
        remove("my coat.mtl");
    }
}
END_TEST

START_TEST(a_run_never_replaces_its_own_texture)
{
    struct stage stage = stage_coat(SCENE(COAT("")));
    ck_assert_int_eq(rename("lace.png", "coat.texture0.png"), 0);
    write_text("my coat.mtl", "newmtl shell\nmap_Kd coat.texture0.png\n");
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output_def def = output_to(".", "obj", 0);
    tulle_output *output = NULL;
    def.overwrite = true;
    ASSERT_FAILS(tulle_output_open(scene, &def, &output, &error), TULLE_BAD_INPUT, "is an input");
    tulle_scene_destroy(scene);
}
END_TEST

Suite *scene_materials_suite(void)
{
    Suite *suite = suite_create("scene_materials");
    TCase *tests = add_case(suite, "materials", NULL);
    tcase_add_loop_test(tests, an_objs_materials_reach_obj_and_gltf_and_go_on_from_there, 0, 2);
    tcase_add_test(tests, gltf_gets_a_tga_and_its_opacity_as_one_png);
    tcase_add_test(tests, a_second_uv_set_a_turned_texture_and_an_extension_pass_through_gltf);
    tcase_add_test(tests, materials_and_colours_stay_in_place_through_a_cut_and_a_resume);
    tcase_add_test(tests, a_back_that_lies_on_its_front_keeps_its_own_material);
    tcase_add_test(tests, a_filled_surface_keeps_its_materials_and_a_cut_face_has_its_own);
    tcase_add_test(tests, the_scenes_colour_and_texture_become_a_material);
    tcase_add_test(tests, what_cannot_be_read_is_a_notice_and_only_images_are_copied);
    tcase_add_test(tests, a_run_never_replaces_its_own_texture);
    return suite;
}
