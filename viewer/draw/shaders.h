/* The programs that the graphics card runs, and setting their inputs by name. */
#ifndef VIEWER_SHADERS_H
#define VIEWER_SHADERS_H

#include "base/error.h"
#include "base/vector.h"

#include <glad/gl.h>

enum program {
    PROGRAM_DEPTH,
    PROGRAM_POSITIONS,
    PROGRAM_SURFACE,
    PROGRAM_GROUND,
    PROGRAM_MARKS,
    PROGRAM_COPY,
    PROGRAM_COUNT
};

/* Texture units. */
enum { UNIT_IMAGE, UNIT_SHADOWS, UNIT_EYE_MAP, UNIT_KEY_MAP };

/* How the surface program colours a figure. */
enum finish {
    FINISH_PLAIN,
    FINISH_TEXTURE,
    FINISH_RAMP,
    FINISH_CLASSES,
    FINISH_TINT,
    FINISH_TINTED_TEXTURE
};

tulle_status build_programs(GLuint programs[PROGRAM_COUNT], tulle_error *error);

/* The legends' colours, in sRGB: from 0 to 1 along the ramp, and for a whole number. */
v3 ramp_color(double share);
v3 class_color(int number);

static inline void set_number(GLuint program, const char *name, double number)
{
    glUniform1f(glGetUniformLocation(program, name), (float)number);
}

static inline void set_integer(GLuint program, const char *name, int integer)
{
    glUniform1i(glGetUniformLocation(program, name), integer);
}

static inline void set_vector(GLuint program, const char *name, v3 vector)
{
    glUniform3f(glGetUniformLocation(program, name), (float)vector.x, (float)vector.y,
                (float)vector.z);
}

#endif
