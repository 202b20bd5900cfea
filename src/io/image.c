/* Pictures, decoded by stb_image. */
#include "base/error.h"
#include "io/stream/file.h"
#include "io/stream/number.h"

#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <string.h>
#include <tulle/image.h>

enum { LONGEST_SIDE = 16384, CHANNELS = 4 };

/* Deflate unpacks a byte to at most 1032, and a PNG may have 8 pixels in each. No other format
 * packs as tightly. */
enum { MOST_PIXELS_A_BYTE = 8 * 1032 };

/* stb_image takes memory for the length that a chunk claims before it reads the chunk. */
static bool has_whole_chunks(struct bytes file)
{
    enum { SIGNATURE = 8, FRAME = 12 };
    if (file.size < 4 || memcmp(file.data, "\x89PNG", 4) != 0)
        return true;
    for (size_t at = SIGNATURE; at + SIGNATURE <= file.size;) {
        if (memcmp(file.data + at + 4, "IEND", 4) == 0)
            return true;
        at += FRAME + (size_t)get_word((const unsigned char *)file.data + at, HIGH_BYTE_FIRST);
    }
    return false;
}

static tulle_status decode(const char *path, struct bytes file, tulle_image *image,
                           tulle_error *error)
{
    const stbi_uc *data = (const stbi_uc *)file.data;
    int width = 0, height = 0, size = (int)file.size;
    if (file.size > INT_MAX || !stbi_info_from_memory(data, size, &width, &height, &(int){0}))
        return FAIL(error, TULLE_BAD_INPUT, "%s: is no PNG, JPEG, TGA or BMP image", path);
    /* A BMP that is stored top row first gives its height as negative. */
    if (width > LONGEST_SIDE || height > LONGEST_SIDE || height < -LONGEST_SIDE)
        return FAIL(error, TULLE_BAD_INPUT, "%s: is %d by %d pixels; a side may have up to %d",
                    path, width, height, LONGEST_SIDE);
    if (fabs((double)width * height) > (double)MOST_PIXELS_A_BYTE * size || !has_whole_chunks(file))
        return FAIL(error, TULLE_BAD_INPUT, "%s: the image is damaged (cut short)", path);
    uint16_t *pixels = stbi_load_16_from_memory(data, size, &width, &height, &(int){0}, CHANNELS);
    if (pixels && width > 0 && height > 0) {
        *image = (tulle_image){(uint32_t)width, (uint32_t)height, pixels};
        return TULLE_OK;
    }
    const char *reason = pixels ? "no pixels" : stbi_failure_reason();
    stbi_image_free(pixels);
    if (reason && strcmp(reason, "outofmem") == 0)
        return OUT_OF_MEMORY(error);
    return FAIL(error, TULLE_BAD_INPUT, "%s: the image is damaged (%s)", path,
                reason && *reason ? reason : "cut short");
}

tulle_status tulle_image_read(const char *path, tulle_image *image, tulle_error *error)
{
    if (!path || !image)
        return FAIL(error, TULLE_BAD_INPUT, "the argument `%s` is NULL", path ? "image" : "path");
    *image = (tulle_image){0};
    struct pool pool = {0};
    struct bytes file;
    tulle_status status = tl_read_file(path, &pool, &file, error);
    if (status == TULLE_OK)
        status = decode(path, file, image, error);
    tl_pool_free(&pool);
    return status;
}

tulle_status tulle_image_decode(const char *name, const void *bytes, size_t size,
                                tulle_image *image, tulle_error *error)
{
    if (!name || !bytes || !image)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_image_decode was given NULL");
    *image = (tulle_image){0};
    return decode(name, (struct bytes){(char *)bytes, size}, image, error);
}

void tulle_image_destroy(tulle_image *image)
{
    if (!image)
        return;
    stbi_image_free(image->pixels);
    *image = (tulle_image){0};
}
