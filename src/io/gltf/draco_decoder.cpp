#include "io/gltf/draco_decoder.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct draco_mesh {
    draco::Mesh decoded;
};

template <typename Call> static tulle_status guard(const char *data, size_t size, Call call)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(data, size);
        return call(&buffer) ? TULLE_OK : TULLE_BAD_INPUT;
    } catch (const std::bad_alloc &) {
        return TULLE_NO_MEMORY;
    } catch (...) {
        return TULLE_BAD_INPUT;
    }
}

tulle_status tl_draco_read_header(const char *data, size_t size, draco_counts *counts)
{
    return guard(data, size, [&](draco::DecoderBuffer *buffer) {
        draco::DracoHeader header;
        draco::GeometryMetadata metadata;
        if (!draco::PointCloudDecoder::DecodeHeader(buffer, &header).ok() ||
            header.version_major != 2 || header.version_minor != 2 ||
            header.encoder_type != draco::TRIANGULAR_MESH)
            return false;
        if ((header.flags & METADATA_FLAG_MASK) &&
            !draco::MetadataDecoder().DecodeGeometryMetadata(buffer, &metadata))
            return false;
        /* Edgebreaker has a byte for its traversal, and then the counts in the other order. */
        bool sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
        uint8_t traversal = 0;
        uint32_t first = 0, second = 0;
        bool whole = (sequential || buffer->Decode(&traversal)) &&
                     draco::DecodeVarint(&first, buffer) && draco::DecodeVarint(&second, buffer);
        *counts = sequential ? draco_counts{second, first} : draco_counts{first, second};
        return whole;
    });
}

tulle_status tl_draco_decode(const char *data, size_t size, draco_mesh **mesh, draco_counts *counts)
{
    return guard(data, size, [&](draco::DecoderBuffer *buffer) {
        auto made = std::make_unique<draco_mesh>();
        if (!draco::Decoder().DecodeBufferToGeometry(buffer, &made->decoded).ok())
            return false;
        *counts = {made->decoded.num_points(), made->decoded.num_faces()};
        *mesh = made.release();
        return true;
    });
}

void tl_draco_destroy(draco_mesh *mesh)
{
    delete mesh;
}

void tl_draco_get_indices(const draco_mesh *mesh, double *indices)
{
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face)
        for (draco::PointIndex corner : mesh->decoded.face(face))
            *indices++ = corner.value();
}

bool tl_draco_get_attribute(draco_mesh *mesh, uint32_t id, size_t width, double *values,
                            bool *is_integer)
{
    int32_t index = mesh->decoded.GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : mesh->decoded.attribute(index);
    uint32_t count = mesh->decoded.num_points();
    if (!attribute || attribute->num_components() != width ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < count))
        return false;
    attribute->set_normalized(false);
    *is_integer = draco::IsDataTypeIntegral(attribute->data_type());
    for (draco::PointIndex vertex(0); vertex < count; ++vertex, values += width) {
        draco::AttributeValueIndex item = attribute->mapped_index(vertex);
        if (item.value() >= attribute->size() || !attribute->ConvertValue(item, values))
            return false;
    }
    return true;
}
