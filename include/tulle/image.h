/* Images, for textures and for painting attributes. */
#ifndef TULLE_IMAGE_H
#define TULLE_IMAGE_H

#include <tulle/status.h>

typedef struct tulle_image {
    uint32_t width, height; /* pixels */
    /* Red, green, blue and alpha of each pixel, from 0 to 65535, top row first. They are the file's
     * own numbers: no colour space is applied. */
    uint16_t *pixels;
} tulle_image;

/* Reads PNG (8 or 16 bits), JPEG, TGA or BMP, of up to 16384 pixels a side. */
TULLE_API tulle_status tulle_image_read(const char *path, tulle_image *image, tulle_error *error);

/* The same for such a file's bytes. `name` stands for it in messages. */
TULLE_API tulle_status tulle_image_decode(const char *name, const void *bytes, size_t size,
                                          tulle_image *image, tulle_error *error);

/* For an image that one of those made. Leaves it all zeros, and accepts that, or NULL. */
TULLE_API void tulle_image_destroy(tulle_image *image);

#endif
