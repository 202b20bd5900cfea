/* One primitive: its triangles, what its vertices carry, and its morph targets. */
#include "base/intake_rules.h"
#include "base/sorted.h"
#include "io/gltf/gltf.h"

#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };
enum { MOST_JOINT_SETS = 8 };

struct reading {
    struct gltf *gltf;
    const struct node *node;
    struct node attributes;
    struct draco draco;
    struct subset vertices;
    const struct primitive_use *use;
    struct primitive *primitive;
};

/* `holder` is the primitive's attributes, or a morph target. The numbers may not be finite. */
static tulle_status read_unchecked(const struct reading *reading, const struct node *holder,
                                   const char *name, size_t width, struct numbers *numbers)
{
    struct node reference = tl_gltf_optional(holder, name);
    if (reference.json && reading->draco.mesh && holder == &reading->attributes)
        TRY(tl_gltf_draco_attribute(reading->gltf, &reading->draco, &reference, width, numbers));
    if (!reference.json || numbers->values)
        return TULLE_OK;
    return tl_gltf_subset(reading->gltf, &reference, width, &reading->vertices, numbers);
}

static tulle_status read_attribute(const struct reading *reading, const struct node *holder,
                                   const char *name, size_t width, struct numbers *numbers)
{
    struct node reference = member_of(holder, name);
    TRY(read_unchecked(reading, holder, name, width, numbers));
    return tl_gltf_check_finite(&reference, numbers);
}

/* Exporters write NaN for the normal of a triangle without area. It counts as absent. */
static tulle_status read_normals(const struct reading *reading, struct numbers *normals)
{
    TRY(read_unchecked(reading, &reading->attributes, "NORMAL", 3, normals));
    for (size_t i = 0; i < normals->count; i++)
        if (!isfinite(v3_length(v3_at(normals->values, i))))
            v3_put(normals->values, i, (v3){0, 0, 0});
    return TULLE_OK;
}

/* Keeps only the vertices that the indices name, in their order, and renumbers the indices. */
static tulle_status drop_unused(struct reading *reading, const struct numbers *indices)
{
    double *used = TAKE(&reading->gltf->scratch, double, indices->count);
    if (!used)
        return OUT_OF_MEMORY(reading->gltf->document.error);
    memcpy(used, indices->values, indices->count * sizeof *used);
    tl_sort_numbers(used, indices->count);
    size_t count = 1;
    for (size_t i = 1; i < indices->count; i++)
        if (used[i] != used[count - 1])
            used[count++] = used[i];
    for (size_t i = 0; i < indices->count; i++)
        indices->values[i] = (double)tl_key_before(used, sizeof *used, count, indices->values[i]);
    reading->vertices.items = used;
    reading->vertices.count = count;
    return TULLE_OK;
}

/* Also says which vertices to read. A primitive without indices gets only their count. */
static tulle_status read_indices(struct reading *reading, struct numbers *indices)
{
    struct gltf *gltf = reading->gltf;
    if (reading->draco.mesh) {
        *indices = reading->draco.indices;
        reading->vertices.total = reading->draco.vertex_count;
        return TULLE_OK;
    }
    struct node positions = member_of(&reading->attributes, "POSITION");
    struct node reference = tl_gltf_optional(reading->node, "indices");
    struct accessor_form form;
    TRY(tl_gltf_form(gltf, &positions, 3, &form));
    indices->count = reading->vertices.total = form.count;
    if (!reference.json)
        return TULLE_OK;
    TRY(tl_gltf_numbers(gltf, &reference, 1, &gltf->scratch, indices));
    TRY(tl_gltf_check_indices(&reference, indices, form.count));
    return reading->use->shares_vertices ? drop_unused(reading, indices) : TULLE_OK;
}

/* The place among the indices of one corner of a triangle. */
static size_t corner_place(uint32_t mode, size_t triangle, size_t corner)
{
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static tulle_status make_triangles(const struct reading *reading, uint32_t mode,
                                   const struct numbers *indices)
{
    struct primitive *primitive = reading->primitive;
    if (indices->count < 3 || (mode == MODE_TRIANGLES && indices->count % 3 != 0))
        return REFUSE_AT(reading->node, "its %zu corners do not make whole triangles",
                         indices->count);
    size_t count = mode == MODE_TRIANGLES ? indices->count / 3 : indices->count - 2;
    primitive->triangle_count = count;
    primitive->triangles = TAKE(&reading->gltf->scratch, uint32_t, 3 * count);
    if (!primitive->triangles)
        return OUT_OF_MEMORY(reading->gltf->document.error);
    for (size_t i = 0; i < 3 * count; i++) {
        size_t place = corner_place(mode, i / 3, i % 3);
        primitive->triangles[i] =
            indices->values ? (uint32_t)indices->values[place] : (uint32_t)place;
    }
    return TULLE_OK;
}

struct set_name {
    char text[32];
};

static struct set_name name_set(const char *kind, size_t set)
{
    struct set_name name;
    (void)snprintf(name.text, sizeof name.text, "%s_%zu", kind, set);
    return name;
}

static tulle_status read_joint_set(const struct reading *reading, size_t set)
{
    const struct node *attributes = &reading->attributes;
    struct set_name joint_name = name_set("JOINTS", set), weight_name = name_set("WEIGHTS", set);
    struct node reference = member_of(attributes, joint_name.text);
    struct numbers joints = {0}, weights = {0};
    TRY(read_attribute(reading, attributes, joint_name.text, 4, &joints));
    TRY(read_attribute(reading, attributes, weight_name.text, 4, &weights));
    if (!joints.values || !weights.values)
        return REFUSE_AT(&reference, "has no %s beside it", weight_name.text);
    /* Exporters leave any joint beside a weight of 0. */
    for (size_t i = 0; i < 4 * joints.count; i++)
        if (weights.values[i] <= 0)
            weights.values[i] = joints.values[i] = 0;
    TRY(tl_gltf_check_indices(&reference, &joints, reading->use->joint_count));
    const struct influences *influences = &reading->primitive->influences;
    for (size_t i = 0; i < 4 * joints.count; i++) {
        size_t place = i / 4 * influences->each + 4 * set + i % 4;
        influences->joints[place] = (uint32_t)joints.values[i];
        influences->weights[place] = weights.values[i];
    }
    return TULLE_OK;
}

static tulle_status read_influences(const struct reading *reading)
{
    struct gltf *gltf = reading->gltf;
    struct primitive *primitive = reading->primitive;
    const struct node *attributes = &reading->attributes;
    size_t sets = 0, count = primitive->positions.count;
    while (reading->use->joint_count > 0 &&
           tl_gltf_optional(attributes, name_set("JOINTS", sets).text).json)
        if (++sets > MOST_JOINT_SETS)
            return REFUSE_AT(attributes, "has more than %d joints a vertex", 4 * MOST_JOINT_SETS);
    struct influences *influences = &primitive->influences;
    influences->each = 4 * sets;
    TRY(tl_gltf_spend(gltf, attributes, count * influences->each));
    influences->joints = TAKE(&gltf->scratch, uint32_t, count * influences->each);
    influences->weights = TAKE(&gltf->scratch, double, count * influences->each);
    if (!influences->joints || !influences->weights)
        return OUT_OF_MEMORY(gltf->document.error);
    for (size_t set = 0; set < sets; set++)
        TRY(read_joint_set(reading, set));
    return TULLE_OK;
}

/* UniVRM has written lists of zeros whose length is not that of the morph targets. */
static bool is_all_zeros(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_number(json_array_get(list, i)) ||
            json_number_value(json_array_get(list, i)) != 0)
            return false;
    return json_is_array(list);
}

static tulle_status read_morphs(const struct reading *reading)
{
    struct gltf *gltf = reading->gltf;
    struct primitive *primitive = reading->primitive;
    struct node targets = member_of(reading->node, "targets");
    size_t count = 0, vertices = primitive->positions.count;
    TRY(tl_node_list(&targets, &count));
    if (count == 0)
        return TULLE_OK;
    TRY(tl_gltf_spend(gltf, &targets, 3 * vertices * count));
    double *morphs = TAKE(&gltf->scratch, double, 3 * vertices * count);
    double *weights = TAKE(gltf->document.pool, double, count);
    if (!morphs || !weights)
        return OUT_OF_MEMORY(gltf->document.error);
    if (!is_all_zeros(reading->use->morph_weights.json))
        TRY(tl_gltf_list(&reading->use->morph_weights, count, weights));
    for (size_t i = 0; i < count; i++) {
        struct node target = item_of(&targets, i);
        struct numbers moves = {0};
        TRY(read_attribute(reading, &target, "POSITION", 3, &moves));
        for (size_t v = 0; v < moves.count; v++) {
            v3 move = v3_at(moves.values, v), from = v3_at(primitive->positions.values, v);
            v3_put(primitive->positions.values, v, v3_add(from, v3_scale(move, weights[i])));
            v3_put(morphs, i * vertices + v, move);
        }
    }
    primitive->morph_count = count;
    primitive->morphs = morphs;
    primitive->morph_weights = weights;
    return TULLE_OK;
}

/* They move nothing, so a set that cannot be read only ends the list. */
static tulle_status read_more_uvs(const struct reading *reading)
{
    struct primitive *primitive = reading->primitive;
    for (size_t set = 1; set < MOST_UV_SETS; set++) {
        struct numbers *uvs = &primitive->more_uvs[set - 1];
        tulle_status status =
            read_attribute(reading, &reading->attributes, name_set("TEXCOORD", set).text, 2, uvs);
        if (status != TULLE_OK || !uvs->values)
            return status == TULLE_BAD_INPUT ? TULLE_OK : status;
        primitive->more_uv_sets = set;
    }
    return TULLE_OK;
}

static tulle_status read_all(struct reading *reading, uint32_t mode)
{
    struct primitive *primitive = reading->primitive;
    const struct node *attributes = &reading->attributes;
    struct numbers indices = {0};
    TRY(tl_gltf_open_draco(reading->gltf, reading->node, &reading->draco));
    TRY(read_indices(reading, &indices));
    TRY(read_attribute(reading, attributes, "POSITION", 3, &primitive->positions));
    TRY(read_normals(reading, &primitive->normals));
    TRY(read_attribute(reading, attributes, "TEXCOORD_0", 2, &primitive->uvs));
    if (primitive->uvs.quantised && !tl_reads_as_1_0())
        TRY(tl_gltf_dequantise_uvs(reading->gltf, reading->node, &primitive->uvs));
    TRY(read_attribute(reading, attributes, "COLOR_0", 0, &primitive->colours));
    /* Draco decodes strips to separate triangles. */
    TRY(make_triangles(reading, reading->draco.mesh ? MODE_TRIANGLES : mode, &indices));
    TRY(read_influences(reading));
    TRY(read_more_uvs(reading));
    return read_morphs(reading);
}

tulle_status tl_gltf_read_primitive(struct gltf *gltf, const struct node *node,
                                    const struct primitive_use *use, struct primitive *primitive)
{
    struct reading reading = {.gltf = gltf,
                              .node = node,
                              .attributes = member_of(node, "attributes"),
                              .use = use,
                              .primitive = primitive};
    struct node mode_node = member_of(node, "mode");
    uint32_t mode = MODE_TRIANGLES;
    TRY(tl_node_integer(&mode_node, 0, MODE_FAN, &mode));
    if (mode < MODE_TRIANGLES || !tl_gltf_optional(&reading.attributes, "POSITION").json)
        return TULLE_OK;
    tulle_status status = read_all(&reading, mode);
    tl_gltf_close_draco(&reading.draco);
    return status;
}
