/* The images that a picture is drawn into. Passes are antialiased, and blended into one. */
#ifndef VIEWER_CANVAS_H
#define VIEWER_CANVAS_H

#include "viewer/draw/shaders.h"

enum { SHADOW_SIDE = 2048, KEY_MAP_SIDE = 256, LAMP_COUNT = 2 };
enum {
    TARGET_SAMPLES,
    TARGET_PASS,
    TARGET_PLAIN,
    TARGET_BLEND,
    TARGET_SHADOWS,
    /* Position maps: what the camera and the key light see, with mipmaps. A texel is a position and
     * 1, or zeros, so a coarser one gives the share that is covered and its mean position. */
    TARGET_EYE_MAP,
    TARGET_KEY_MAP,
    TARGET_FILE,
    TARGET_COUNT
};

/* All zeros is an empty canvas. */
struct canvas {
    int width, height;
    GLuint targets[TARGET_COUNT];
    GLuint images[TARGET_COUNT]; /* textures, of the targets that are read */
    GLuint buffers[5]; /* the samples' colour and depth, the file's colour, and the maps' depths */
};

/* Does nothing where the size is the same. */
tulle_status canvas_resize(struct canvas *canvas, int width, int height, tulle_error *error);
void canvas_free(struct canvas *canvas);

/* Each makes its target the one drawn to, cleared. */
void canvas_begin_shadow(const struct canvas *canvas, int lamp);
void canvas_begin_map(const struct canvas *canvas, int target);
void canvas_begin_pass(const struct canvas *canvas, v3 backdrop);

/* Makes the position map's mipmaps. */
void canvas_end_map(int target);

/* Pass 0 becomes the plain picture, and the mean of the later ones the refined picture. */
void canvas_end_pass(const struct canvas *canvas, GLuint copy_program, int pass);

/* Draws the picture, with a share of the refined one, into the viewport. */
void canvas_show(const struct canvas *canvas, GLuint copy_program, double refined);

/* Both take the lower left of the framebuffer that is being drawn to. `pixels` is RGB, with `row`
 * of them to a row. */
void read_pixels(uint8_t *pixels, int row, int width, int height);
tulle_status write_pixels(const char *path, int width, int height, tulle_error *error);

#endif
