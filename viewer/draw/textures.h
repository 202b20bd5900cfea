/* The images that figures are drawn with, read once and again when their files change. */
#ifndef VIEWER_TEXTURES_H
#define VIEWER_TEXTURES_H

#include "viewer/live/frame.h"

/* All zeros is an empty set. */
struct textures {
    struct texture *first;
};

/* Binds the image. One that cannot be read fails once, and from then on gives `*bound` false. */
tulle_status textures_bind(struct textures *textures, const char *path, bool *bound,
                           tulle_error *error);
/* The same for a material's image. */
tulle_status textures_bind_kept(struct textures *textures, const struct kept_image *image,
                                bool *bound, tulle_error *error);
void textures_free(struct textures *textures);

#endif
