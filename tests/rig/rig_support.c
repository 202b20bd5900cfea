#include "tests/rig/rig_support.h"

#include "io/stream/number.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
    ck_assert_uint_lt(used + (size_t)length, size);
}

void add_view(struct gltf_builder *draft, int component, const double *numbers, size_t count,
              const char *view_keys, const char *accessor_keys)
{
    size_t start = draft->size, size = component == FLOATS ? 4 : component < SHORTS ? 1 : 2;
    for (size_t i = 0; i < count; i++, draft->size += size) {
        if (component == FLOATS)
            put_float(draft->bytes + draft->size, (float)numbers[i], LOW_BYTE_FIRST);
        else
            put_word(draft->bytes + draft->size, (uint32_t)(int32_t)numbers[i], LOW_BYTE_FIRST);
    }
    draft->size = (draft->size + 3) / 4 * 4;
    const char *comma = draft->count > 0 ? "," : "";
    append(draft->views, sizeof draft->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
           comma, start, count * size, view_keys);
    append(draft->accessors, sizeof draft->accessors, "%s{'bufferView':%d,'componentType':%d,%s}",
           comma, draft->count++, component, accessor_keys);
}

void add_items(struct gltf_builder *draft, int component, size_t width, const double *numbers,
               size_t count)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    char keys[64];
    snprintf(keys, sizeof keys, "'count':%zu,'type':'%s'", count / width, types[width]);
    add_view(draft, component, numbers, count, "", keys);
}

static void append_base64(char *text, size_t size, const struct gltf_builder *draft)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t bit = 0; bit < 8 * draft->size; bit += 6) {
        unsigned pair = (unsigned)draft->bytes[bit / 8] << 8 | draft->bytes[bit / 8 + 1];
        append(text, size, "%c", digits[pair >> (10 - bit % 8) & 63]);
    }
    append(text, size, "%.*s", (int)((3 - draft->size % 3) % 3), "==");
}

static void put_chunk(FILE *file, const char *kind, const void *data, size_t size)
{
    unsigned char length[4];
    put_word(length, (uint32_t)size, LOW_BYTE_FIRST);
    fwrite(length, 4, 1, file);
    fwrite(kind, 4, 1, file);
    fwrite(data, size, 1, file);
}

struct path save_gltf(const struct gltf_builder *draft, enum gltf_form form, const char *folder,
                      const char *rest)
{
    static const char *const uris[] = {",'uri':'da%20ta.bin'", ",'uri':'data:;base64,", ""};
    char text[16384] = "";
    append(text, sizeof text, "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu%s",
           draft->size, uris[form]);
    if (form == FORM_EMBEDDED)
        append_base64(text, sizeof text, draft);
    append(text, sizeof text, "%s}],'bufferViews':[%s],'accessors':[%s],%s}",
           form == FORM_EMBEDDED ? "'" : "", draft->views, draft->accessors, rest);
    append(text, sizeof text, "%.*s", (int)(4 - strlen(text) % 4), "    ");
    for (char *at = text; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    struct path path = path_in(folder, form == FORM_GLB ? "model.glb" : "model.gltf");
    if (form != FORM_GLB)
        write_text(path.text, text);
    if (form == FORM_EMBEDDED)
        return path;
    FILE *file = fopen((form == FORM_GLB ? path : path_in(folder, "da ta.bin")).text, "wb");
    ck_assert_ptr_nonnull(file);
    if (form == FORM_GLB) {
        unsigned char header[12] = "glTF\2";
        put_word(header + 8, (uint32_t)(28 + strlen(text) + draft->size), LOW_BYTE_FIRST);
        fwrite(header, sizeof header, 1, file);
        put_chunk(file, "JSON", text, strlen(text));
        put_chunk(file, "BIN", draft->bytes, draft->size);
    } else {
        fwrite(draft->bytes, draft->size, 1, file);
    }
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

tulle_rig *load_rig(const struct gltf_builder *draft, enum gltf_form form, const char *rest)
{
    tulle_error error;
    tulle_rig *rig = NULL;
    ASSERT_OK(
        tulle_rig_read(save_gltf(draft, form, temp_folder().text, rest).text, NULL, &rig, &error));
    return rig;
}

v3 made_at(const tulle_rig *rig, size_t vertex)
{
    return v3_at(tulle_rig_mesh(rig)->positions, vertex);
}

v3 posed_at(tulle_rig *rig, double time, size_t vertex)
{
    tulle_error error;
    tulle_pose pose;
    ASSERT_OK(tulle_rig_pose(rig, 0, time, &pose, &error));
    const tulle_skin_def *skin = tulle_rig_skin(rig);
    double sum[3] = {0};
    for (size_t i = vertex * skin->influences; i < (vertex + 1) * skin->influences; i++) {
        for (size_t row = 0; row < 3; row++) {
            const double *numbers = pose.bones + 12 * (size_t)skin->joints[i] + 4 * row;
            sum[row] +=
                skin->weights[i] * (v3_dot(v3_at(numbers, 0), made_at(rig, vertex)) + numbers[3]);
        }
    }
    return v3_at(sum, 0);
}

#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define UNBIND(y) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1
#define CLIP(name, output, node, path)                                                             \
    "{'name':'" name "','samplers':[{'input':10,'output':" #output "}],"                           \
    "'channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}]}"

void save_puppet(const char *folder)
{
    struct gltf_builder draft = {0};
    add_items(&draft, FLOATS, 3, NUMBERS(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, 1, 2, 0));
    add_items(&draft, UBYTES, 1, NUMBERS(0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4));
    add_items(&draft, UBYTES, 4, NUMBERS(TWICE(TWICE(0, 0, 0, 0)), TWICE(1, 0, 0, 0)));
    add_items(&draft, FLOATS, 4, NUMBERS(TWICE(THRICE(1, 0, 0, 0))));
    add_items(&draft, FLOATS, 4,
              NUMBERS(TWICE(1, 1, 1, 0), TWICE(1, 1, 1, 0.1), TWICE(1, 1, 1, 0.5)));
    add_items(&draft, FLOATS, 3, NUMBERS(TWICE(THRICE(0, 0, 1))));
    add_items(&draft, FLOATS, 3, NUMBERS(0, 1, 1, 1, 1, 1, 0, 2, 1));
    add_items(&draft, UBYTES, 4, NUMBERS(THRICE(1, 0, 0, 0)));
    add_items(&draft, FLOATS, 4, NUMBERS(THRICE(1, 0, 0, 0)));
    add_items(&draft, FLOATS, 16, NUMBERS(UNBIND(0), UNBIND(-1)));
    add_items(&draft, FLOATS, 1, NUMBERS(0, 1));
    add_items(&draft, FLOATS, 4, NUMBERS(0, 0, 0, 1, M_SQRT1_2, 0, 0, M_SQRT1_2));
    add_items(&draft, FLOATS, 3, NUMBERS(0, 0, 0, 6, 0, 0));
    add_items(&draft, FLOATS, 3, NUMBERS(1.5, 1.5, 1.5, 2, 2, 2));
    /* clang-format off */
    save_gltf(&draft, FORM_SEPARATE, folder,
        "'nodes':[{'name':'Root','children':[1]},{'name':'Tip','translation':[0,1,0]},"
        "{'name':'Flag','mesh':0,'skin':0},{'name':'Badge','mesh':1,'skin':0}],"
        "'skins':[{'name':'Pole','joints':[0,1],'inverseBindMatrices':9}],"
        "'materials':[{'name':'Brass'}],"
        "'meshes':[{'primitives':[{'indices':1,'targets':[{'POSITION':5}],"
        "'attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':3,'COLOR_0':4}}]},"
        "{'primitives':[{'material':0,'attributes':{'POSITION':6,'JOINTS_0':7,'WEIGHTS_0':8}}]}],"
        "'animations':[" CLIP("Bend", 11, 1, "rotation") "," CLIP("Walk", 12, 0, "translation") ","
        CLIP("Puff", 10, 2, "weights") "," CLIP("Grow", 13, 0, "scale") "]");
    /* clang-format on */
}

struct stage stage_puppet(const char *json)
{
    struct stage stage = stage_scene(json);
    save_puppet(stage.folder.text);
    return stage;
}

void assert_at(v3 point, v3 wanted, const char *file, int line)
{
    ck_assert_msg(v3_distance(point, wanted) < 1e-5, "%s:%d: at (%g, %g, %g), not (%g, %g, %g)",
                  file, line, point.x, point.y, point.z, wanted.x, wanted.y, wanted.z);
}

v3 place_in(tulle_scene *scene, size_t object, size_t vertex)
{
    tulle_error error;
    double place[3];
    ASSERT_OK(tulle_get_positions(tulle_scene_world(scene),
                                  tulle_scene_object_at(scene, object)->handle, vertex, 1, place,
                                  &error));
    return v3_at(place, 0);
}
