/* Wavefront OBJ out: a file a frame. */
#include "base/error.h"
#include "io/appearance/mtl.h"
#include "io/format.h"
#include "io/surface/obj_splines.h"

#include <errno.h>
#include <stdlib.h>

static void put_vectors(struct sink *sink, const char *word, const float *vectors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tl_put_number(sink, word, vectors[3 * i]);
        tl_put_number(sink, " ", vectors[3 * i + 1]);
        tl_put_number(sink, " ", vectors[3 * i + 2]);
        tl_put(sink, "\n", 1);
    }
}

/* A vertex has the colour of its last corner, in sRGB. */
static void put_colored_points(struct sink *sink, const struct frame *frame)
{
    const struct polygons *mesh = &frame->mesh;
    const float **colors = (const float **)calloc(mesh->vertex_count + 1, sizeof *colors);
    if (!colors) {
        sink->failure = ENOMEM;
        return;
    }
    for (size_t i = 0; i < mesh->corner_count; i++)
        colors[mesh->corner_vertices[i]] =
            mesh->appearance.corner_values + i * values_a_corner(&mesh->appearance);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        for (size_t k = 0; k < 3; k++)
            tl_put_number(sink, k > 0 ? " " : "v ", frame->points[3 * i + k]);
        for (size_t k = 0; k < 3; k++)
            tl_put_number(sink, " ",
                          colors[i] ? round(1e5 * srgb_of_linear(colors[i][k])) / 1e5 : 1);
        tl_put(sink, "\n", 1);
    }
    free((void *)colors);
}

/* OBJ has no quoting, so whatever would end a name or its line becomes an underscore. */
static void put_label(struct sink *sink, const char *word, const char *name)
{
    tl_put_format(sink, "%s ", word);
    for (const char *at = name; *at; at++)
        tl_put(sink, (unsigned char)*at <= ' ' || *at == '#' || *at == '\\' ? "_" : at, 1);
    tl_put(sink, "\n", 1);
}

static void put_face(struct sink *sink, const struct frame *frame, size_t face)
{
    const struct polygons *mesh = &frame->mesh;
    tl_put(sink, "f", 1);
    for (size_t i = mesh->face_starts[face]; i < mesh->face_starts[face + 1]; i++) {
        bool has_uv = mesh->corner_uvs[i] != NO_UV;
        tl_put_integer(sink, " ", mesh->corner_vertices[i] + 1);
        if (has_uv)
            tl_put_integer(sink, "/", mesh->corner_uvs[i] + 1);
        if (frame->corner_normals)
            tl_put_integer(sink, has_uv ? "/" : "//", frame->corner_normals[i] + 1);
    }
    tl_put(sink, "\n", 1);
}

static void add(struct recording *recording, const struct frame *frame, struct sink *sink)
{
    (void)recording;
    const struct polygons *mesh = &frame->mesh;
    if (mesh->splines) {
        tl_put_obj_splines(sink, mesh, frame->points);
        return;
    }
    const struct appearance *appearance = &mesh->appearance;
    if (appearance->stem)
        tl_put_format(sink, "mtllib " LIBRARY_NAME "\n", appearance->stem);
    if (appearance->has_colors)
        put_colored_points(sink, frame);
    else
        put_vectors(sink, "v ", frame->points, mesh->vertex_count);
    for (size_t uv = 0; uv < mesh->uv_count; uv++) {
        tl_put_number(sink, "vt ", mesh->uvs[2 * uv]);
        tl_put_number(sink, " ", mesh->uvs[2 * uv + 1]);
        tl_put(sink, "\n", 1);
    }
    put_vectors(sink, "vn ", frame->normals, frame->normal_count);
    for (size_t face = 0, label = 0; face < mesh->face_count; face++) {
        for (; label < frame->label_count && frame->labels[label].first_face == face; label++)
            put_label(sink, "g", frame->labels[label].name);
        uint32_t material = material_of(appearance, face);
        if (appearance->material_count > 0 && appearance->materials[material].word &&
            (face == 0 || material != material_of(appearance, face - 1)))
            put_label(sink, "usemtl", appearance->materials[material].word);
        put_face(sink, frame, face);
    }
}

tulle_status tl_write_obj(const char *path, const struct frame *frame, tulle_error *error)
{
    struct temporary_file temporary;
    TRY(tl_temporary_open(&temporary, path, error));
    struct sink sink = {.stream = temporary.stream};
    add(NULL, frame, &sink);
    return tl_temporary_close(
        &temporary, tl_sink_flush(&sink) ? TULLE_OK : tl_temporary_failure(&temporary, error),
        error);
}

const struct frame_writer tl_obj_writer = {
    .numbered = true, .any_faces = true, .side_files = SIDE_PICTURES | SIDE_LIBRARY, .add = add};
