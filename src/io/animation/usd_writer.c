/* USD out, as text. An attribute's time samples must stand together, so the temporary file holds
 * each sample as a line under its attribute's opening line, and the finished file gathers them. */
#include "io/animation/usd_materials.h"
#include "io/format.h"

#define SAMPLE_INDENT "        "
#define BINDS " (prepend apiSchemas = [\"MaterialBindingAPI\"])"

/* The faces and what they carry come first, and are time samples only where they may change. Each
 * material's list of faces follows the mesh's own attributes. */
enum { COUNTS, INDICES, UVS, UV_INDICES, COLORS, FIRST_MORE_UVS };
enum { EXTENT = FIRST_MORE_UVS + MOST_UV_SETS - 1, POINTS, VELOCITIES, NORMALS, FIRST_SCALARS };
enum { FIRST_SUBSET = FIRST_SCALARS + MOST_SCALARS, LINE_PIECE = 4096 };

static const struct {
    const char *declaration, *interpolation;
} attributes[] = {
    [COUNTS] = {"int[] faceVertexCounts", NULL},
    [INDICES] = {"int[] faceVertexIndices", NULL},
    [UVS] = {"texCoord2f[] primvars:st", "faceVarying"},
    [UV_INDICES] = {"int[] primvars:st:indices", NULL},
    [COLORS] = {"color3f[] primvars:displayColor", "faceVarying"},
    [FIRST_MORE_UVS] = {"texCoord2f[] primvars:st", "faceVarying"},
    [EXTENT] = {"float3[] extent", NULL},
    [POINTS] = {"point3f[] points", NULL},
    [VELOCITIES] = {"vector3f[] velocities", NULL},
    [NORMALS] = {"normal3f[] normals", "faceVarying"},
    [FIRST_SCALARS] = {"float[] primvars:", "vertex"},
    [FIRST_SUBSET] = {"int[] indices", NULL},
};

/* Its row of the table. */
static int kind_of(int attribute)
{
    return attribute >= FIRST_SUBSET                           ? FIRST_SUBSET
           : attribute >= FIRST_SCALARS                        ? FIRST_SCALARS
           : attribute >= FIRST_MORE_UVS && attribute < EXTENT ? FIRST_MORE_UVS
                                                               : attribute;
}

/* A single material is bound to the mesh itself. */
static int attribute_count(const struct recording *recording)
{
    size_t materials = recording->model.mesh.appearance.material_count;
    return FIRST_SUBSET + (materials > 1 ? (int)materials : 0);
}

static bool uses_material(const struct polygons *mesh, int material)
{
    for (size_t face = 0; face < mesh->face_count; face++)
        if (material_of(&mesh->appearance, face) == (uint32_t)material)
            return true;
    return false;
}

static bool is_present(const struct recording *recording, int attribute)
{
    const struct frame *model = &recording->model;
    if (attribute == UVS || attribute == UV_INDICES)
        return model->mesh.uv_count > 0;
    if (attribute == COLORS)
        return model->mesh.appearance.has_colors;
    if (kind_of(attribute) == FIRST_MORE_UVS)
        return attribute - FIRST_MORE_UVS < (int)model->mesh.appearance.more_uv_sets;
    if (attribute >= FIRST_SUBSET)
        return recording->changes || uses_material(&model->mesh, attribute - FIRST_SUBSET);
    if (attribute == VELOCITIES)
        return model->velocities != NULL;
    if (attribute == NORMALS)
        return model->corner_normals != NULL;
    return attribute < FIRST_SCALARS + (int)model->scalar_count;
}

static bool is_sampled(const struct recording *recording, int attribute)
{
    return (recording->changes || (attribute >= EXTENT && attribute < FIRST_SUBSET)) &&
           is_present(recording, attribute);
}

struct line {
    char text[128];
};

static struct line declare(const struct recording *recording, int attribute, const char *end)
{
    struct line line;
    int kind = kind_of(attribute);
    const char set[] = {(char)(kind == FIRST_MORE_UVS ? '1' + attribute - kind : 0), '\0'};
    snprintf(line.text, sizeof line.text, "    %s%s%s", attributes[kind].declaration,
             kind == FIRST_SCALARS ? recording->model.scalars[attribute - kind].name : set, end);
    return line;
}

/* A comment tells the materials' lists apart. */
static struct line opening_of(const struct recording *recording, int attribute)
{
    char end[48] = ".timeSamples = {\n";
    if (attribute >= FIRST_SUBSET)
        snprintf(end, sizeof end, ".timeSamples = { # %d\n", attribute - FIRST_SUBSET);
    return declare(recording, attribute, end);
}

static const char *separator(size_t index)
{
    return index > 0 ? "," : "";
}

/* `places` chooses among the vectors, unless it is NULL. */
static void put_vectors(struct sink *sink, const float *vectors, const uint32_t *places,
                        size_t count)
{
    for (size_t i = 0; vectors && i < count; i++) {
        const float *vector = vectors + 3 * (places ? places[i] : i);
        tl_put_number(sink, i > 0 ? ",(" : "(", vector[0]);
        tl_put_number(sink, ",", vector[1]);
        tl_put_number(sink, ",", vector[2]);
        tl_put(sink, ")", 1);
    }
}

/* Corners without UVs share one more, of zeros. */
static void put_uvs(struct sink *sink, const struct polygons *mesh)
{
    for (size_t i = 0; i < mesh->uv_count; i++) {
        tl_put_number(sink, "(", mesh->uvs[2 * i]);
        tl_put_number(sink, ",", mesh->uvs[2 * i + 1]);
        tl_put_text(sink, "),");
    }
    tl_put_text(sink, "(0,0)");
}

static void put_corner_values(struct sink *sink, const struct polygons *mesh, size_t place,
                              size_t count)
{
    const struct appearance *appearance = &mesh->appearance;
    for (size_t i = 0; i < mesh->corner_count; i++) {
        const float *values = appearance->corner_values + i * values_a_corner(appearance) + place;
        for (size_t k = 0; k < count; k++)
            tl_put_number(sink, k > 0 ? "," : i > 0 ? ",(" : "(", values[k]);
        tl_put(sink, ")", 1);
    }
}

static void put_values(struct sink *sink, const struct frame *frame, int attribute)
{
    const struct polygons *mesh = &frame->mesh;
    float bounds[6];
    tl_put(sink, "[", 1);
    switch (kind_of(attribute)) {
    case COUNTS:
        for (size_t i = 0; i < mesh->face_count; i++)
            tl_put_integer(sink, separator(i), (uint32_t)face_size(mesh, i));
        break;
    case INDICES:
        for (size_t i = 0; i < mesh->corner_count; i++)
            tl_put_integer(sink, separator(i), mesh->corner_vertices[i]);
        break;
    case UVS:
        put_uvs(sink, mesh);
        break;
    case UV_INDICES:
        for (size_t i = 0; i < mesh->corner_count; i++) {
            uint32_t uv = mesh->corner_uvs[i];
            tl_put_integer(sink, separator(i), uv == NO_UV ? (uint32_t)mesh->uv_count : uv);
        }
        break;
    case COLORS:
        put_corner_values(sink, mesh, 0, 3);
        break;
    case FIRST_MORE_UVS:
        put_corner_values(
            sink, mesh, place_of_uv_set(&mesh->appearance, (size_t)attribute - FIRST_MORE_UVS + 1),
            2);
        break;
    case FIRST_SUBSET:
        for (size_t face = 0, count = 0; face < mesh->face_count; face++)
            if (material_of(&mesh->appearance, face) == (uint32_t)(attribute - FIRST_SUBSET))
                tl_put_integer(sink, separator(count++), (uint32_t)face);
        break;
    case EXTENT:
        tl_bound(frame->points, mesh->vertex_count, bounds);
        put_vectors(sink, bounds, NULL, 2);
        break;
    case POINTS:
    case VELOCITIES:
        put_vectors(sink, attribute == POINTS ? frame->points : frame->velocities, NULL,
                    mesh->vertex_count);
        break;
    case NORMALS:
        put_vectors(sink, frame->normals, frame->corner_normals, mesh->corner_count);
        break;
    default:
        for (size_t i = 0; i < mesh->vertex_count; i++)
            tl_put_number(sink, separator(i),
                          frame->scalars[attribute - FIRST_SCALARS].of_vertices[i]);
    }
    tl_put(sink, "]", 1);
}

static void add(struct recording *recording, const struct frame *frame, struct sink *sink)
{
    for (int attribute = 0; attribute < attribute_count(recording); attribute++) {
        if (!is_sampled(recording, attribute))
            continue;
        tl_put_text(sink, opening_of(recording, attribute).text);
        tl_put_number(sink, SAMPLE_INDENT,
                      frame_of_sample(&recording->timeline, recording->written));
        tl_put_text(sink, ": ");
        put_values(sink, frame, attribute);
        tl_put_text(sink, ",\n");
    }
}

/* Copies an attribute's opening line and its first samples, from a temporary file or a finished
 * file. */
static bool gather(const struct recording *recording, int attribute, FILE *source,
                   struct sink *sink)
{
    struct line opening = opening_of(recording, attribute);
    tl_put_text(sink, opening.text);
    if (fseeko(source, 0, SEEK_SET) != 0)
        return false;
    size_t copied = 0;
    bool at_start = true, inside = false, is_sample = false;
    char piece[LINE_PIECE];
    while (copied < recording->written && fgets(piece, sizeof piece, source)) {
        if (at_start)
            is_sample = strncmp(piece, SAMPLE_INDENT, strlen(SAMPLE_INDENT)) == 0;
        if (at_start && !is_sample)
            inside = strcmp(piece, opening.text) == 0;
        at_start = strchr(piece, '\n') != NULL;
        if (inside && is_sample) {
            tl_put_text(sink, piece);
            copied += at_start;
        }
    }
    return copied == recording->written;
}

static bool salvage(struct recording *recording, FILE *old, struct sink *sink)
{
    for (int attribute = 0; attribute < attribute_count(recording); attribute++)
        if (is_sampled(recording, attribute) && !gather(recording, attribute, old, sink))
            return false;
    return true;
}

/* A prim's name is an identifier. The object's own name goes into the custom data. */
static tulle_status plan(struct recording *recording, tulle_error *error)
{
    const char *name = recording->name;
    char *prim = recording->own =
        tl_print(&recording->pool, "%s%s", *name >= '0' && *name <= '9' ? "_" : "", name);
    for (char *at = prim; at && *at; at++)
        if ((*at < '0' || *at > '9') && (*at < 'a' || *at > 'z') && (*at < 'A' || *at > 'Z'))
            *at = '_';
    return prim ? TULLE_OK : OUT_OF_MEMORY(error);
}

static void put_preamble(const struct recording *recording, struct sink *sink)
{
    const struct sampling_times *timeline = &recording->timeline;
    const struct appearance *appearance = &recording->model.mesh.appearance;
    tl_put_text(sink, "#usda 1.0\n(\n    defaultPrim = ");
    tl_put_quoted(sink, recording->own);
    tl_put_format(sink, "\n    upAxis = \"%s\"", recording->axes.z_up ? "Z" : "Y");
    tl_put_number(sink, "\n    metersPerUnit = ", metres_of(recording->axes));
    tl_put_number(sink, "\n    timeCodesPerSecond = ", timeline->fps);
    tl_put_number(sink, "\n    framesPerSecond = ", timeline->fps);
    tl_put_number(sink, "\n    startTimeCode = 0\n    endTimeCode = ",
                  frame_of_sample(timeline, recording->written - 1));
    /* A referencing prim keeps its own type, so the mesh must be a child of the default prim. It
     * is not indented, since `gather` finds the lines of any earlier file by their indent. */
    tl_put_text(sink, "\n)\n\ndef Xform ");
    tl_put_quoted(sink, recording->own);
    tl_put_text(sink, " (kind = \"component\"; customData = {string name = ");
    tl_put_quoted(sink, recording->name);
    tl_put_text(sink, "})\n{\ndef Mesh ");
    tl_put_quoted(sink, recording->own);
    if (appearance->material_count == 1)
        tl_put_text(sink, BINDS);
    tl_put_text(sink, "\n{\n    uniform bool doubleSided = 1\n"
                      "    uniform token subdivisionScheme = \"none\"\n");
    if (appearance->material_count == 1)
        tl_put_usd_binding(sink, recording->own, appearance->materials);
    else if (appearance->material_count > 1)
        tl_put_text(sink,
                    "    uniform token subsetFamily:materialBind:familyType = \"partition\"\n");
}

static bool put_attribute(const struct recording *recording, int attribute, FILE *temporary,
                          struct sink *sink)
{
    bool sampled = is_sampled(recording, attribute);
    const char *interpolation = attributes[kind_of(attribute)].interpolation;
    tl_put_text(sink, declare(recording, attribute, sampled ? "" : " = ").text);
    if (!sampled)
        put_values(sink, &recording->model, attribute);
    if (interpolation)
        tl_put_format(sink, " (interpolation = \"%s\")", interpolation);
    tl_put_text(sink, "\n");
    if (sampled && !gather(recording, attribute, temporary, sink))
        return false;
    tl_put_text(sink, sampled ? "    }\n" : "");
    return true;
}

static void open_subset(const struct recording *recording, const struct material *material,
                        struct sink *sink)
{
    tl_put_format(sink,
                  "def GeomSubset \"%s\"" BINDS "\n{\n    uniform token elementType = \"face\"\n"
                  "    uniform token familyName = \"materialBind\"\n",
                  material->identifier);
    tl_put_usd_binding(sink, recording->own, material);
}

static bool assemble(struct recording *recording, FILE *temporary, struct sink *sink)
{
    const struct appearance *appearance = &recording->model.mesh.appearance;
    put_preamble(recording, sink);
    for (int attribute = 0; attribute < attribute_count(recording); attribute++) {
        if (!is_present(recording, attribute))
            continue;
        if (attribute >= FIRST_SUBSET)
            open_subset(recording, &appearance->materials[attribute - FIRST_SUBSET], sink);
        if (!put_attribute(recording, attribute, temporary, sink))
            return false;
        tl_put_text(sink, attribute >= FIRST_SUBSET ? "}\n" : "");
    }
    tl_put_text(sink, "}\n");
    tl_put_usd_materials(sink, recording->own, appearance);
    tl_put_text(sink, "}\n");
    return true;
}

const struct frame_writer tl_usd_writer = {.any_faces = true,
                                           .channels = true,
                                           .side_files = SIDE_PICTURES,
                                           .plan = plan,
                                           .add = add,
                                           .salvage = salvage,
                                           .assemble = assemble};
