/* Draco's C++ decoder, for C. No exception leaves these functions. */
#ifndef TL_DRACO_DECODER_H
#define TL_DRACO_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tulle/status.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh;

struct draco_counts {
    size_t vertices, triangles;
};

/* What the stream's header claims, with nothing allocated for it. The decoded mesh may have more
 * vertices, where attributes have seams. Fails for anything but a mesh in bitstream 2.2. */
tulle_status tl_draco_read_header(const char *data, size_t size, struct draco_counts *counts);

tulle_status tl_draco_decode(const char *data, size_t size, struct draco_mesh **mesh,
                             struct draco_counts *counts);
void tl_draco_destroy(struct draco_mesh *mesh);

/* Writes 3 indices a triangle. */
void tl_draco_get_indices(const struct draco_mesh *mesh, double *indices);
/* Writes `width` numbers a vertex; integers are not normalised. False where the mesh has no such
 * attribute of that width. */
bool tl_draco_get_attribute(struct draco_mesh *mesh, uint32_t id, size_t width, double *values,
                            bool *is_integer);

#ifdef __cplusplus
}
#endif

#endif
