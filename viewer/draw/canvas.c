#include "viewer/draw/canvas.h"

#include "base/pool.h"
#include "viewer/files/disk.h"

#include <stdlib.h>

enum { SAMPLES = 4 };

static void attach_buffer(const struct canvas *canvas, GLuint buffer, int samples, GLenum format,
                          GLenum place)
{
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
}

static void attach_image(const struct canvas *canvas, GLuint image)
{
    glBindTexture(GL_TEXTURE_2D, image);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, canvas->width, canvas->height, 0, GL_RGBA, GL_FLOAT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image, 0);
}

/* It stays bound to its own texture unit. All beyond its edge is lit. */
static void attach_shadows(GLuint image)
{
    const GLenum kind = GL_TEXTURE_2D_ARRAY;
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOWS);
    glBindTexture(kind, image);
    glTexImage3D(kind, 0, GL_DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE, LAMP_COUNT, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(kind, GL_TEXTURE_BORDER_COLOR, (const float[]){1, 1, 1, 1});
    glActiveTexture(GL_TEXTURE0);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, image, 0, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static GLenum unit_of_map(int target)
{
    return GL_TEXTURE0 + (target == TARGET_EYE_MAP ? UNIT_EYE_MAP : UNIT_KEY_MAP);
}

static void size_of_map(const struct canvas *canvas, int target, int size[2])
{
    size[0] = target == TARGET_EYE_MAP ? (canvas->width + 1) / 2 : KEY_MAP_SIDE;
    size[1] = target == TARGET_EYE_MAP ? (canvas->height + 1) / 2 : KEY_MAP_SIDE;
}

/* It stays bound to its own texture unit. All beyond the edge of the key light's is empty. */
static void attach_map(const struct canvas *canvas, int target)
{
    GLuint image = canvas->images[target], depths = canvas->buffers[3 + target - TARGET_EYE_MAP];
    int size[2];
    size_of_map(canvas, target, size);
    glActiveTexture(unit_of_map(target));
    glBindTexture(GL_TEXTURE_2D, image);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, size[0], size[1], 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    target == TARGET_EYE_MAP ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    GLint wrap = target == TARGET_EYE_MAP ? GL_CLAMP_TO_EDGE : GL_CLAMP_TO_BORDER;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    canvas_end_map(target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image, 0);
    glBindRenderbuffer(GL_RENDERBUFFER, depths);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size[0], size[1]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depths);
}

static bool make_target(const struct canvas *canvas, int target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->targets[target]);
    if (target == TARGET_SAMPLES) {
        attach_buffer(canvas, canvas->buffers[0], SAMPLES, GL_RGBA16F, GL_COLOR_ATTACHMENT0);
        attach_buffer(canvas, canvas->buffers[1], SAMPLES, GL_DEPTH_COMPONENT24,
                      GL_DEPTH_ATTACHMENT);
    } else if (target == TARGET_FILE) {
        attach_buffer(canvas, canvas->buffers[2], 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    } else if (target == TARGET_SHADOWS) {
        attach_shadows(canvas->images[target]);
    } else if (target == TARGET_EYE_MAP || target == TARGET_KEY_MAP) {
        attach_map(canvas, target);
    } else {
        attach_image(canvas, canvas->images[target]);
    }
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
           glGetError() == GL_NO_ERROR;
}

tulle_status canvas_resize(struct canvas *canvas, int width, int height, tulle_error *error)
{
    if (canvas->width == width && canvas->height == height)
        return TULLE_OK;
    canvas_free(canvas);
    *canvas = (struct canvas){.width = width, .height = height};
    glGenFramebuffers(TARGET_COUNT, canvas->targets);
    glGenTextures(TARGET_COUNT, canvas->images);
    glGenRenderbuffers(COUNT_OF(canvas->buffers), canvas->buffers);
    for (int target = 0; target < TARGET_COUNT; target++) {
        if (!make_target(canvas, target)) {
            canvas_free(canvas);
            return FAIL(error, TULLE_NO_MEMORY, "OpenGL cannot make a picture of %d by %d pixels",
                        width, height);
        }
    }
    return TULLE_OK;
}

void canvas_free(struct canvas *canvas)
{
    if (canvas->width == 0)
        return;
    glDeleteFramebuffers(TARGET_COUNT, canvas->targets);
    glDeleteTextures(TARGET_COUNT, canvas->images);
    glDeleteRenderbuffers(COUNT_OF(canvas->buffers), canvas->buffers);
    *canvas = (struct canvas){0};
}

void canvas_begin_shadow(const struct canvas *canvas, int lamp)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->targets[TARGET_SHADOWS]);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, canvas->images[TARGET_SHADOWS],
                              0, lamp);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void canvas_begin_map(const struct canvas *canvas, int target)
{
    int size[2];
    size_of_map(canvas, target, size);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->targets[target]);
    glViewport(0, 0, size[0], size[1]);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void canvas_end_map(int target)
{
    glActiveTexture(unit_of_map(target));
    glGenerateMipmap(GL_TEXTURE_2D);
    glActiveTexture(GL_TEXTURE0);
}

void canvas_begin_pass(const struct canvas *canvas, v3 backdrop)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->targets[TARGET_SAMPLES]);
    glViewport(0, 0, canvas->width, canvas->height);
    glEnable(GL_DEPTH_TEST);
    glClearColor((float)backdrop.x, (float)backdrop.y, (float)backdrop.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void copy(GLuint program, GLuint image, double power, double opacity)
{
    glUseProgram(program);
    set_number(program, "power", power);
    set_number(program, "opacity", opacity);
    glBindTexture(GL_TEXTURE_2D, image);
    glDisable(GL_DEPTH_TEST);
    if (opacity < 1)
        glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
}

void canvas_end_pass(const struct canvas *canvas, GLuint copy_program, int pass)
{
    int width = canvas->width, height = canvas->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->targets[pass > 0 ? TARGET_PASS : TARGET_PLAIN]);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->targets[TARGET_BLEND]);
    if (pass > 0)
        copy(copy_program, canvas->images[TARGET_PASS], 1, 1.0 / pass);
}

void canvas_show(const struct canvas *canvas, GLuint copy_program, double refined)
{
    if (refined < 1)
        copy(copy_program, canvas->images[TARGET_PLAIN], 1 / 2.2, 1);
    if (refined > 0)
        copy(copy_program, canvas->images[TARGET_BLEND], 1 / 2.2, refined);
}

void read_pixels(uint8_t *pixels, int row, int width, int height)
{
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ROW_LENGTH, row);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

tulle_status write_pixels(const char *path, int width, int height, tulle_error *error)
{
    uint8_t *pixels = calloc((size_t)width * (size_t)height, 3);
    if (!pixels)
        return OUT_OF_MEMORY(error);
    read_pixels(pixels, width, width, height);
    tulle_status status = disk_write_png(path, pixels, width, height, error);
    free(pixels);
    return status;
}
