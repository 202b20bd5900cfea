/* Runs the built command as a user does. */
#ifndef TESTS_COMMAND_SUPPORT_H
#define TESTS_COMMAND_SUPPORT_H

#include "tests/scene/scene_support.h"

#include <sys/types.h>

#define WORDS(...) ((const char *[]){"tulle", __VA_ARGS__, NULL})
#define RUN(...) WORDS("run", "scene.json", "-o", "out", __VA_ARGS__)
#define ON_REFERENCE "--device", "reference"

struct surroundings {
    bool without_opencl;
    const char *terminal; /* takes standard error, if not NULL */
};

static const struct surroundings plain = {0};
static const struct surroundings without_opencl = {.without_opencl = true};

/* Starts the command in the stage's folder, with its streams in the files stdout and stderr there.
 */
pid_t start_command(const struct stage *stage, const char **words, struct surroundings around);

/* The exit status, or minus the signal that ended it. */
int finish_command(pid_t child);

void assert_says(const struct stage *stage, const char *stream, const char *part);

/* `complaint` is part of standard error, or NULL where that must be empty. */
void assert_ends(const struct stage *stage, const char **words, struct surroundings around,
                 int code, const char *complaint);

#endif
