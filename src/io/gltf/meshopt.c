/* EXT_meshopt_compression and KHR_meshopt_compression: a compressed buffer view. */
#include "io/gltf/gltf.h"

#ifdef WITH_MESHOPT

#include <meshoptimizer.h>

enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL, FILTER_COLOUR };
enum { ATTRIBUTES_VERSION_1 = 0xA1 };

struct coding {
    int mode, filter;
    size_t count, stride;
};

/* The library asserts these conditions. */
static bool is_valid(const struct coding *coding)
{
    size_t stride = coding->stride;
    if (coding->mode != MODE_ATTRIBUTES)
        return coding->filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (coding->mode == MODE_INDICES || coding->count % 3 == 0);
    if (coding->filter == FILTER_NONE || coding->filter == FILTER_EXPONENTIAL)
        return stride % 4 == 0 && stride <= 256;
    return stride == 8 || (stride == 4 && coding->filter != FILTER_QUATERNION);
}

static tulle_status read_coding(const struct node *node, struct coding *coding)
{
    struct node mode = member_of(node, "mode"), filter = member_of(node, "filter");
    if (!mode.json)
        return EXPECTED(&mode, "the kind of compression");
    TRY(tl_node_choice(&mode, KEYS("ATTRIBUTES", "TRIANGLES", "INDICES"), &coding->mode));
    TRY(tl_node_choice(&filter, KEYS("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"),
                       &coding->filter));
    TRY(tl_gltf_size(node, "count", true, &coding->count));
    TRY(tl_gltf_size(node, "byteStride", true, &coding->stride));
    return is_valid(coding)
               ? TULLE_OK
               : REFUSE_AT(node, "its mode and filter do not suit %zu items of %zu bytes",
                           coding->count, coding->stride);
}

static bool decode(const struct coding *coding, struct bytes stream, unsigned char *items)
{
    const unsigned char *data = (const unsigned char *)stream.data;
    size_t count = coding->count, stride = coding->stride;
    if (coding->mode == MODE_TRIANGLES)
        return meshopt_decodeIndexBuffer(items, count, stride, data, stream.size) == 0;
    if (coding->mode == MODE_INDICES)
        return meshopt_decodeIndexSequence(items, count, stride, data, stream.size) == 0;
    if (data[0] == ATTRIBUTES_VERSION_1)
        return tl_meshopt_decode_version_1(stream, count, stride, items);
    return meshopt_decodeVertexBuffer(items, count, stride, data, stream.size) == 0;
}

/* Of a colour only the alpha is ever read, so the other three components stay in YCoCg. A stored
 * alpha of n bits has bit n set as a mark, and its lowest bit is repeated to make n + 1. */
static void decode_alphas(unsigned char *items, size_t count, size_t stride)
{
    bool is_wide = stride == 8;
    for (size_t i = 0; i < count; i++) {
        unsigned char *alpha = items + i * stride + 3 * stride / 4;
        unsigned stored = is_wide ? alpha[0] + 256U * alpha[1] : alpha[0], largest = 1;
        while (largest < stored)
            largest = 2 * largest + 1;
        double share = (double)((2 * stored + stored % 2) & largest) / largest;
        long value = lround(share * (is_wide ? UINT16_MAX : UINT8_MAX));
        alpha[0] = (unsigned char)(value % 256);
        if (is_wide)
            alpha[1] = (unsigned char)(value / 256);
    }
}

tulle_status tl_gltf_decode_meshopt(struct gltf *gltf, const struct node *node, struct bytes *bytes)
{
    static void (*const filters[])(void *, size_t,
                                   size_t) = {[FILTER_OCTAHEDRAL] = meshopt_decodeFilterOct,
                                              [FILTER_QUATERNION] = meshopt_decodeFilterQuat,
                                              [FILTER_EXPONENTIAL] = meshopt_decodeFilterExp};
    struct coding coding = {0};
    struct bytes stream;
    TRY(read_coding(node, &coding));
    TRY(tl_gltf_slice(gltf, node, &stream));
    size_t size = coding.count * coding.stride;
    TRY(tl_gltf_spend(gltf, node, size / sizeof(double)));
    unsigned char *items = TAKE(&gltf->scratch, unsigned char, size);
    if (!items)
        return OUT_OF_MEMORY(gltf->document.error);
    if (!decode(&coding, stream, items))
        return REFUSE_AT(node, "the meshopt data is damaged");
    if (coding.filter == FILTER_COLOUR)
        decode_alphas(items, coding.count, coding.stride);
    else if (coding.filter != FILTER_NONE)
        filters[coding.filter](items, coding.count, coding.stride);
    *bytes = (struct bytes){(char *)items, size};
    return TULLE_OK;
}

#else

tulle_status tl_gltf_decode_meshopt(struct gltf *gltf, const struct node *node, struct bytes *bytes)
{
    (void)gltf, (void)bytes;
    return REFUSE_AT(node, "this build of tulle lacks the meshoptimizer library; use a full build, "
                           "or export the file without compression");
}

#endif
