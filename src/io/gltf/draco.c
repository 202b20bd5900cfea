/* KHR_draco_mesh_compression: a primitive's indices and attributes in one compressed stream. */
#include "io/gltf/draco_decoder.h"
#include "io/gltf/gltf.h"

#ifdef WITH_DRACO

static tulle_status explain(const struct node *node, tulle_status status, const char *cause)
{
    if (status == TULLE_NO_MEMORY)
        return OUT_OF_MEMORY(node->document->error);
    return status == TULLE_OK ? TULLE_OK : REFUSE_AT(node, "%s", cause);
}

static tulle_status decode(struct gltf *gltf, struct draco *draco)
{
    const struct node *node = &draco->extension;
    struct entry view;
    struct bytes stream;
    struct draco_counts counts = {0};
    TRY(tl_gltf_view(gltf, node, &view, &stream));
    TRY(explain(node, tl_draco_read_header(stream.data, stream.size, &counts),
                "the data is not a mesh in Draco's bitstream 2.2"));
    /* This covers the indices, and the tables of the decoder. */
    TRY(tl_gltf_spend(gltf, node, 3 * counts.vertices + 6 * counts.triangles));
    TRY(explain(node, tl_draco_decode(stream.data, stream.size, &draco->mesh, &counts),
                "the Draco data is damaged"));
    draco->vertex_count = counts.vertices;
    draco->indices = (struct numbers){.values = TAKE(&gltf->scratch, double, 3 * counts.triangles),
                                      .count = 3 * counts.triangles,
                                      .width = 1};
    if (!draco->indices.values)
        return OUT_OF_MEMORY(gltf->document.error);
    tl_draco_get_indices(draco->mesh, draco->indices.values);
    return tl_gltf_check_indices(node, &draco->indices, counts.vertices);
}

void tl_gltf_close_draco(struct draco *draco)
{
    tl_draco_destroy(draco->mesh);
}

tulle_status tl_gltf_draco_attribute(struct gltf *gltf, const struct draco *draco,
                                     const struct node *reference, size_t width,
                                     struct numbers *numbers)
{
    struct node ids = member_of(&draco->extension, "attributes");
    struct node id_node = member_of(&ids, reference->key);
    struct accessor_form form;
    uint32_t id = 0;
    if (!id_node.json)
        return TULLE_OK;
    TRY(tl_node_integer(&id_node, 0, UINT32_MAX, &id));
    TRY(tl_gltf_form(gltf, reference, width, &form));
    /* The stream's count holds, since some exporters leave the accessor's as it was before. */
    size_t total = draco->vertex_count * form.width;
    TRY(tl_gltf_spend(gltf, &id_node, total));
    double *values = TAKE(&gltf->scratch, double, total);
    bool is_integer = false;
    if (!values)
        return OUT_OF_MEMORY(gltf->document.error);
    if (!tl_draco_get_attribute(draco->mesh, id, form.width, values, &is_integer))
        return REFUSE_AT(&id_node, "the Draco data has no attribute %u of %zu numbers a vertex", id,
                         form.width);
    for (size_t i = 0; is_integer && form.unit > 1 && i < total; i++)
        values[i] = fmax(values[i] / form.unit, -1);
    *numbers = (struct numbers){values, draco->vertex_count, form.width, is_integer};
    return TULLE_OK;
}

#else

static tulle_status decode(struct gltf *gltf, struct draco *draco)
{
    (void)gltf;
    return REFUSE_AT(&draco->extension, "this build of tulle lacks the Draco library; use a full "
                                        "build, or export the file without compression");
}

void tl_gltf_close_draco(struct draco *draco)
{
    (void)draco;
}

tulle_status tl_gltf_draco_attribute(struct gltf *gltf, const struct draco *draco,
                                     const struct node *reference, size_t width,
                                     struct numbers *numbers)
{
    (void)gltf, (void)draco, (void)reference, (void)width, (void)numbers;
    return TULLE_OK;
}

#endif

tulle_status tl_gltf_open_draco(struct gltf *gltf, const struct node *primitive,
                                struct draco *draco)
{
    struct node positions = tl_descendant(primitive, "attributes.POSITION");
    struct entry accessor;
    draco->extension = tl_descendant(primitive, "extensions.KHR_draco_mesh_compression");
    if (!draco->extension.json)
        return TULLE_OK;
    TRY(tl_gltf_follow(gltf, &positions, "accessors", &accessor));
    bool has_fallback =
        !gltf->requires_draco && tl_gltf_optional(&accessor.node, "bufferView").json;
    return has_fallback ? TULLE_OK : decode(gltf, draco);
}
