/* Animated glTF out, as one GLB. Each sample after the first is a morph target, and a clip gives
 * one target at a time its full weight. The temporary file is the start of the buffer: the first
 * sample's points and normals, and then each later sample's differences from them. */
#include "base/error.h"
#include "io/format.h"
#include "io/gltf/material_writer.h"
#include "mesh/buckets.h"

enum { FLOAT = 5126, UNSIGNED_INT = 5125, ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { JSON_START = 20, JSON_A_SAMPLE = 512, JSON_A_TARGET = 40, MOST_SAMPLES = 1 << 15 };

/* The buffer's parts, in order. Those of the clip come last, since a still has none. The images
 * follow them. */
enum { SAMPLES, TRIANGLES, VALUES, TIMES, WEIGHT_PLACES, WEIGHTS, VIEWS };

/* glTF has one UV and one colour a vertex, so copies for the other sides of seams follow the mesh's
 * vertices. Each material in use has a primitive, and they share all vertices. */
struct layout {
    size_t vertex_count, index_count;
    uint32_t *sources; /* the mesh's vertex for each */
    uint32_t *indices; /* material after material */
    size_t width;      /* of a vertex's values: its UV, and then those of the appearance */
    float *values;
    struct buckets triangles; /* of each material */
    int material_count;
    struct gltf_materials materials;
    float *first, *sample; /* points, and then normals */
    v3 *normals;           /* of the mesh's vertices */
};

static uint64_t sample_size(const struct layout *layout)
{
    return 24 * (uint64_t)layout->vertex_count;
}

static uint64_t view_size(const struct recording *recording, int view, uint64_t samples)
{
    const struct layout *layout = recording->own;
    switch (view) {
    case SAMPLES:
        return samples * sample_size(layout);
    case TRIANGLES:
        return 4 * layout->index_count;
    case VALUES:
        return 4 * layout->width * layout->vertex_count;
    case TIMES:
        return samples > 1 ? 4 * samples : 0;
    default:
        return 4 * (samples - 1);
    }
}

static uint64_t view_start(const struct recording *recording, int view, uint64_t samples)
{
    uint64_t start = 0;
    while (view-- > 0)
        start += view_size(recording, view, samples);
    return start;
}

static uint64_t padded(uint64_t size)
{
    return (size + 3) / 4 * 4;
}

static uint64_t buffer_size(const struct recording *recording, uint64_t samples)
{
    const struct layout *layout = recording->own;
    uint64_t size = view_start(recording, VIEWS, samples);
    for (const struct picture *image = layout->materials.images; image; image = image->next)
        size += padded(image->bytes.size);
    return size;
}

/* glTF's v runs down the picture. */
static void values_at(const struct polygons *mesh, size_t corner, float *values)
{
    const struct appearance *appearance = &mesh->appearance;
    size_t place = mesh->corner_uvs[corner], width = values_a_corner(appearance);
    values[0] = place == NO_UV ? 0 : (float)mesh->uvs[2 * place];
    values[1] = place == NO_UV ? 1 : (float)(1 - mesh->uvs[2 * place + 1]);
    for (size_t i = 0; i < width; i++)
        values[2 + i] = appearance->corner_values[corner * width + i];
    for (size_t set = 1; set <= appearance->more_uv_sets; set++) {
        float *v = &values[3 + place_of_uv_set(appearance, set)];
        *v = 1 - *v;
    }
}

static bool are_equal(const float *one, const float *other, size_t count)
{
    while (count > 0 && one[count - 1] == other[count - 1])
        count--;
    return count == 0;
}

/* Turns corners into vertices. `next` chains the copies of a vertex, and is 1 past its last. */
static void split_seams(const struct polygons *mesh, struct layout *layout, uint32_t *next)
{
    size_t width = layout->width;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        layout->sources[layout->vertex_count++] = (uint32_t)i;
    for (size_t i = 0; i < layout->index_count; i++) {
        uint32_t source = mesh->corner_vertices[layout->indices[i]], vertex = source;
        float values[3 + 2 * MOST_UV_SETS] = {0};
        values_at(mesh, layout->indices[i], values);
        while (next[vertex] && !are_equal(layout->values + width * vertex, values, width)) {
            if (next[vertex] == 1)
                next[vertex] = (uint32_t)layout->vertex_count++;
            vertex = next[vertex];
        }
        next[vertex] += !next[vertex];
        layout->sources[vertex] = source;
        memcpy(layout->values + width * vertex, values, width * sizeof *values);
        layout->indices[i] = vertex;
    }
}

static bool sort_by_material(const struct polygons *mesh, struct pool *pool, struct layout *layout)
{
    size_t count = layout->index_count / 3;
    int *keys = TAKE(pool, int, count);
    uint32_t *sorted = TAKE(pool, uint32_t, 3 * count);
    if (!keys || !sorted)
        return false;
    for (size_t face = 0, triangle = 0; face < mesh->face_count; face++)
        for (size_t i = 2; i < face_size(mesh, face); i++)
            keys[triangle++] = (int)material_of(&mesh->appearance, face);
    layout->material_count =
        mesh->appearance.material_count > 0 ? (int)mesh->appearance.material_count : 1;
    if (!tl_buckets_fill(pool, keys, (int)count, layout->material_count, &layout->triangles))
        return false;
    for (size_t i = 0; i < 3 * count; i++)
        sorted[i] = layout->indices[3 * (size_t)layout->triangles.items[i / 3] + i % 3];
    layout->indices = sorted;
    return true;
}

static tulle_status plan(struct recording *recording, tulle_error *error)
{
    const struct polygons *mesh = &recording->model.mesh;
    struct pool *pool = &recording->pool;
    size_t most = mesh->vertex_count + mesh->corner_count;
    size_t samples = planned_samples(&recording->timeline);
    struct layout *layout = recording->own = TAKE(pool, struct layout, 1);
    uint32_t *next = TAKE(pool, uint32_t, most);
    if (!layout || !next)
        return OUT_OF_MEMORY(error);
    if (mesh->face_count == 0)
        return FAIL(error, TULLE_BAD_INPUT, "\"%s\" has no faces, which glb needs",
                    recording->name);
    layout->index_count = 3 * triangle_total(mesh);
    layout->indices = TAKE(pool, uint32_t, layout->index_count);
    layout->sources = TAKE(pool, uint32_t, most);
    layout->width = 2 + values_a_corner(&mesh->appearance);
    layout->values = TAKE(pool, float, layout->width *most);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    TRY(tl_cut_polygons(mesh, layout->indices, error));
    split_seams(mesh, layout, next);
    if (!sort_by_material(mesh, pool, layout))
        return OUT_OF_MEMORY(error);
    TRY(tl_gltf_compose_materials(mesh, pool, &layout->materials, error));
    uint64_t json_size =
        (JSON_A_SAMPLE + JSON_A_TARGET * (uint64_t)layout->material_count) * (samples + 8) +
        2 * strlen(layout->materials.json);
    if (samples > MOST_SAMPLES || buffer_size(recording, samples) + json_size > UINT32_MAX)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s would be over 4 GB or %d samples; write fewer frames, or use usd",
                    recording->path, MOST_SAMPLES);
    layout->first = TAKE(pool, float, 6 * layout->vertex_count);
    layout->sample = TAKE(pool, float, 6 * layout->vertex_count);
    layout->normals = TAKE(pool, v3, mesh->vertex_count);
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

static void sum_normals(struct layout *layout, const struct frame *frame)
{
    memset(layout->normals, 0, frame->mesh.vertex_count * sizeof *layout->normals);
    for (size_t i = 0; i < layout->index_count; i += 3) {
        v3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = v3_of_floats(frame->points, layout->sources[layout->indices[i + k]]);
        v3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
        for (size_t k = 0; k < 3; k++) {
            v3 *sum = &layout->normals[layout->sources[layout->indices[i + k]]];
            *sum = v3_add(*sum, normal);
        }
    }
}

static void add(struct recording *recording, const struct frame *frame, struct sink *sink)
{
    struct layout *layout = recording->own;
    size_t count = layout->vertex_count;
    float *sample = recording->written == 0 ? layout->first : layout->sample;
    sum_normals(layout, frame);
    for (size_t i = 0; i < count; i++) {
        v3 normal = layout->normals[layout->sources[i]];
        v3_put_floats(sample, i, v3_of_floats(frame->points, layout->sources[i]));
        v3_put_floats(sample, count + i, v3_length(normal) > 0 ? v3_unit(normal) : (v3){0, 1, 0});
    }
    for (size_t i = 0; recording->written > 0 && i < 6 * count; i++)
        sample[i] -= layout->first[i];
    tl_put_floats(sink, sample, 6 * count, LOW_BYTE_FIRST);
}

static bool read_sample(const struct layout *layout, FILE *source, uint64_t start, float *sample)
{
    if (fseeko(source, (off_t)start, SEEK_SET) != 0 ||
        fread(sample, sample_size(layout), 1, source) != 1)
        return false;
    for (size_t i = 0; i < 6 * layout->vertex_count; i++)
        sample[i] = get_float((const unsigned char *)&sample[i], LOW_BYTE_FIRST);
    return true;
}

static bool salvage(struct recording *recording, FILE *old, struct sink *sink)
{
    const struct layout *layout = recording->own;
    unsigned char header[JSON_START];
    if (fread(header, sizeof header, 1, old) != 1)
        return false;
    bool finished = memcmp(header, "glTF\2\0\0\0", 8) == 0;
    uint64_t start =
        finished ? JSON_START + (uint64_t)get_word(header + 12, LOW_BYTE_FIRST) + 8 : 0;
    return read_sample(layout, old, start, layout->first) &&
           tl_put_copy(sink, old, start, view_size(recording, SAMPLES, recording->written));
}

/* Before those of the images. */
static int view_count(const struct recording *recording)
{
    return recording->written > 1 ? VIEWS : TIMES;
}

static void put_views(const struct recording *recording, struct sink *sink)
{
    const struct layout *layout = recording->own;
    size_t samples = recording->written, start = (size_t)view_start(recording, VIEWS, samples);
    tl_put_format(sink, ",\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":[",
                  (size_t)buffer_size(recording, samples));
    for (int view = 0; view < view_count(recording); view++) {
        tl_put_format(sink, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu",
                      view > 0 ? "," : "", (size_t)view_start(recording, view, samples),
                      (size_t)view_size(recording, view, samples));
        if (view == SAMPLES || view == VALUES)
            tl_put_integer(sink,
                           ",\"byteStride\":", view == SAMPLES ? 12 : 4 * (uint32_t)layout->width);
        if (view < TIMES)
            tl_put_integer(sink,
                           ",\"target\":", view == TRIANGLES ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
        tl_put_text(sink, "}");
    }
    for (const struct picture *image = layout->materials.images; image; image = image->next) {
        tl_put_format(sink, ",{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}", start,
                      image->bytes.size);
        start += (size_t)padded(image->bytes.size);
    }
    for (const struct picture *image = layout->materials.images; image; image = image->next)
        tl_put_format(sink, "%s{\"bufferView\":%zu,\"mimeType\":\"image/%s\"}",
                      image->number > 0 ? "," : "],\"images\":[",
                      (size_t)view_count(recording) + image->number,
                      strcmp(image->extension, "png") == 0 ? "png" : "jpeg");
    tl_put_text(sink, "]");
}

/* Leaves the object open. */
static void open_accessor(struct sink *sink, const char *before, int view, uint64_t offset,
                          size_t count, const char *type)
{
    tl_put_format(sink,
                  "%s{\"bufferView\":%d,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%zu,"
                  "\"type\":\"%s\"",
                  before, view, (size_t)offset, view == TRIANGLES ? UNSIGNED_INT : FLOAT, count,
                  type);
}

static float time_of(const struct recording *recording, size_t sample)
{
    return (float)(frame_of_sample(&recording->timeline, sample) / recording->timeline.fps);
}

static void put_clip_accessors(const struct recording *recording, struct sink *sink)
{
    size_t samples = recording->written;
    open_accessor(sink, "},", TIMES, 0, samples, "SCALAR");
    tl_put_number(sink, ",\"min\":[0],\"max\":[", time_of(recording, samples - 1));
    tl_put_format(sink,
                  "]},{\"componentType\":%d,\"count\":%zu,\"type\":\"SCALAR\",\"sparse\":{"
                  "\"count\":%zu,\"indices\":{\"bufferView\":%d,\"componentType\":%d},"
                  "\"values\":{\"bufferView\":%d}}",
                  FLOAT, samples * (samples - 1), samples - 1, WEIGHT_PLACES, UNSIGNED_INT,
                  WEIGHTS);
}

static void open_triangles(const struct layout *layout, int material, const char *before,
                           struct sink *sink)
{
    open_accessor(sink, before, TRIANGLES, 12 * (uint64_t)layout->triangles.start[material],
                  3 * (size_t)bucket_size(&layout->triangles, material), "SCALAR");
}

/* The first material in use from this one on, or the count of all. */
static int next_used(const struct layout *layout, int material)
{
    while (material < layout->material_count && bucket_size(&layout->triangles, material) == 0)
        material++;
    return material;
}

static void put_appearance_accessors(const struct recording *recording, struct sink *sink)
{
    const struct layout *layout = recording->own;
    const struct appearance *appearance = &recording->model.mesh.appearance;
    if (appearance->has_colors)
        open_accessor(sink, "},", VALUES, 8, layout->vertex_count, "VEC3");
    for (size_t set = 1; set <= appearance->more_uv_sets; set++)
        open_accessor(sink, "},", VALUES, 8 + 4 * place_of_uv_set(appearance, set),
                      layout->vertex_count, "VEC2");
    for (int i = next_used(layout, 0); (i = next_used(layout, i + 1)) < layout->material_count;)
        open_triangles(layout, i, "},", sink);
}

/* The first primitive's triangles, the UVs, each sample's points and normals, the clip's times and
 * weights, the colours, the further UVs, and the other primitives' triangles. */
static bool put_accessors(const struct recording *recording, FILE *temporary, struct sink *sink)
{
    static const char *const before_bound[] = {",\"min\":[", ",", ",", "],\"max\":[", ",", ","};
    const struct layout *layout = recording->own;
    size_t count = layout->vertex_count;
    open_triangles(layout, next_used(layout, 0), ",\"accessors\":[", sink);
    open_accessor(sink, "},", VALUES, 0, count, "VEC2");
    for (size_t i = 0; i < recording->written; i++) {
        float bounds[6];
        if (!read_sample(layout, temporary, i * sample_size(layout), layout->sample))
            return false;
        tl_bound(layout->sample, count, bounds);
        open_accessor(sink, "},", SAMPLES, i * sample_size(layout), count, "VEC3");
        for (size_t k = 0; k < 6; k++)
            tl_put_number(sink, before_bound[k], bounds[k]);
        open_accessor(sink, "]},", SAMPLES, i * sample_size(layout) + 12 * count, count, "VEC3");
    }
    if (recording->written > 1)
        put_clip_accessors(recording, sink);
    put_appearance_accessors(recording, sink);
    tl_put_text(sink, "}]");
    return true;
}

/* `place` counts the primitives before it. */
static void put_primitive(const struct recording *recording, int material, size_t place,
                          struct sink *sink)
{
    const struct polygons *mesh = &recording->model.mesh;
    size_t samples = recording->written, accessor = 2 + 2 * samples + (samples > 1 ? 2 : 0);
    tl_put_format(sink, "%s{\"material\":%d,\"attributes\":{%s\"POSITION\":2,\"NORMAL\":3",
                  place > 0 ? "," : "", material,
                  mesh->uv_count > 0 || mesh->appearance.more_uv_sets > 0 ? "\"TEXCOORD_0\":1,"
                                                                          : "");
    if (mesh->appearance.has_colors)
        tl_put_format(sink, ",\"COLOR_0\":%zu", accessor++);
    for (size_t set = 1; set <= mesh->appearance.more_uv_sets; set++)
        tl_put_format(sink, ",\"TEXCOORD_%zu\":%zu", set, accessor++);
    tl_put_format(sink, "},\"indices\":%zu", place > 0 ? accessor + place - 1 : 0);
    for (size_t i = 1; i < samples; i++)
        tl_put_format(sink, "%s{\"POSITION\":%zu,\"NORMAL\":%zu}", i == 1 ? ",\"targets\":[" : ",",
                      2 + 2 * i, 3 + 2 * i);
    tl_put_text(sink, samples > 1 ? "]}" : "}");
}

static void put_scene(const struct recording *recording, struct sink *sink)
{
    const struct layout *layout = recording->own;
    size_t samples = recording->written;
    tl_put_text(sink, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"tulle\"},\"scene\":0,"
                      "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0,\"name\":");
    tl_put_quoted(sink, recording->name);
    tl_put_text(sink, "}],");
    tl_put_text(sink, layout->materials.json);
    tl_put_text(sink, ",\"meshes\":[{\"primitives\":[");
    size_t place = 0;
    for (int i = -1; (i = next_used(layout, i + 1)) < layout->material_count;)
        put_primitive(recording, i, place++, sink);
    tl_put_text(sink, "]}]");
    if (samples > 1)
        tl_put_format(sink,
                      ",\"animations\":[{\"name\":\"simulation\",\"samplers\":[{\"input\":%zu,"
                      "\"output\":%zu}],\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,"
                      "\"path\":\"weights\"}}]}]",
                      2 + 2 * samples, 3 + 2 * samples);
}

/* All of the buffer after the samples. */
static void put_rest(const struct recording *recording, struct sink *sink)
{
    const struct layout *layout = recording->own;
    size_t targets = recording->written - 1;
    for (size_t i = 0; i < layout->index_count; i++)
        tl_put_word(sink, layout->indices[i], LOW_BYTE_FIRST);
    tl_put_floats(sink, layout->values, layout->width * layout->vertex_count, LOW_BYTE_FIRST);
    for (size_t i = 0; targets > 0 && i <= targets; i++)
        tl_put_floats(sink, &(float){time_of(recording, i)}, 1, LOW_BYTE_FIRST);
    for (size_t i = 0; i < targets; i++)
        tl_put_word(sink, (uint32_t)((i + 1) * targets + i), LOW_BYTE_FIRST);
    for (size_t i = 0; i < targets; i++)
        tl_put_floats(sink, &(float){1}, 1, LOW_BYTE_FIRST);
    for (const struct picture *image = layout->materials.images; image; image = image->next) {
        tl_put(sink, image->bytes.data, image->bytes.size);
        tl_put(sink, "\0\0\0", (size_t)padded(image->bytes.size) - image->bytes.size);
    }
}

static bool assemble(struct recording *recording, FILE *temporary, struct sink *sink)
{
    uint64_t size = buffer_size(recording, recording->written);
    tl_sink_seek(sink, JSON_START);
    put_scene(recording, sink);
    put_views(recording, sink);
    if (!put_accessors(recording, temporary, sink))
        return false;
    tl_put_text(sink, "}");
    tl_put(sink, "   ", (4 - tl_sink_place(sink) % 4) % 4);
    uint64_t json_end = tl_sink_place(sink);
    tl_put_word(sink, (uint32_t)size, LOW_BYTE_FIRST);
    tl_put(sink, "BIN", 4);
    if (!tl_put_copy(sink, temporary, 0, view_size(recording, SAMPLES, recording->written)))
        return false;
    put_rest(recording, sink);
    tl_sink_seek(sink, 0);
    tl_put(sink, "glTF\2\0\0\0", 8);
    tl_put_word(sink, (uint32_t)(json_end + 8 + size), LOW_BYTE_FIRST);
    tl_put_word(sink, (uint32_t)(json_end - JSON_START), LOW_BYTE_FIRST);
    tl_put_text(sink, "JSON");
    return true;
}

const struct frame_writer tl_glb_writer = {
    .world_axes = true, .plan = plan, .add = add, .salvage = salvage, .assemble = assemble};
