#include "viewer/draw/textures.h"

#include "viewer/files/disk.h"

#include <glad/gl.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/image.h>

struct texture {
    struct texture *next;
    GLuint name;
    bool whole;
    uint64_t version;
    const struct kept_image *kept; /* NULL for a file */
    char path[];
};

static tulle_status upload(struct texture *texture, tulle_error *error)
{
    tulle_image image;
    const struct kept_image *kept = texture->kept;
    TRY(kept ? tulle_image_decode(texture->path, kept->bytes, kept->size, &image, error)
             : tulle_image_read(texture->path, &image, error));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)image.width, (GLsizei)image.height, 0,
                 GL_RGBA, GL_UNSIGNED_SHORT, image.pixels);
    tulle_image_destroy(&image);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    texture->whole = glGetError() == GL_NO_ERROR;
    return texture->whole
               ? TULLE_OK
               : FAIL(error, TULLE_NO_MEMORY, "%s: is too large for OpenGL", texture->path);
}

static tulle_status bind(struct textures *textures, const char *path, const struct kept_image *kept,
                         bool *bound, tulle_error *error)
{
    struct texture *texture = textures->first;
    size_t size = strlen(path) + 1;
    *bound = false;
    while (texture && (texture->kept != kept || strcmp(texture->path, path) != 0))
        texture = texture->next;
    if (!texture) {
        texture = malloc(sizeof *texture + size);
        if (!texture)
            return OUT_OF_MEMORY(error);
        *texture = (struct texture){.next = textures->first, .version = UINT64_MAX, .kept = kept};
        memcpy(texture->path, path, size);
        glGenTextures(1, &texture->name);
        textures->first = texture;
    }
    glBindTexture(GL_TEXTURE_2D, texture->name);
    uint64_t version = kept ? 0 : disk_version(path);
    if (version != texture->version) {
        texture->version = version;
        texture->whole = false;
        TRY(upload(texture, error));
    }
    *bound = texture->whole;
    return TULLE_OK;
}

tulle_status textures_bind(struct textures *textures, const char *path, bool *bound,
                           tulle_error *error)
{
    return bind(textures, path, NULL, bound, error);
}

tulle_status textures_bind_kept(struct textures *textures, const struct kept_image *image,
                                bool *bound, tulle_error *error)
{
    return bind(textures, "a material's texture", image, bound, error);
}

void textures_free(struct textures *textures)
{
    while (textures->first) {
        struct texture *texture = textures->first;
        textures->first = texture->next;
        glDeleteTextures(1, &texture->name);
        free(texture);
    }
}
