/* A small scene whose picture can be worked out by hand, and running programs beside it. */
#ifndef TESTS_VIEWER_SUPPORT_H
#define TESTS_VIEWER_SUPPORT_H

#include "tests/support.h"

#include <sys/types.h>

enum { SHEET_SIDE = 9, SHEET_VERTICES = SHEET_SIDE * SHEET_SIDE, SCENE_FRAMES = 6 };

/* Moves to a new folder, which holds sheet.obj and scene.json. The sheet is red, hangs from its
 * top row, and spans x from -0.3 to 0.3 and y from 0.2 to 0.8, at z = 0. The camera looks straight
 * at its middle from 3 m. `keys` are more of the sheet's, each with a comma before it, and `others`
 * likewise more objects. */
void enter_scene(const char *keys, const char *others);

/* Likewise, with tube.json in place of the sheet: the squares "front" and "back", of 0.2 m, which
 * face each other at z = ±0.03 about y = 0.5. */
void enter_tube(const char *stitches, const char *others);

#define TUBE_STITCHES                                                                              \
    "[{\"panel\": \"front\", \"edge\": 1}, {\"panel\": \"back\", \"edge\": 3}], "                  \
    "[{\"panel\": \"front\", \"edge\": 3}, {\"panel\": \"back\", \"edge\": 1}]"
/* It stands between the two, and is too wide to sew them around. */
#define TUBE_WALL                                                                                  \
    ", {\"name\": \"wall\", \"type\": \"collider\", \"box\": {\"center\": [0, 0.5, 0], \"size\": " \
    "[9, 9, 0.04]}}"

/* The sheet's picture has this many pixels a metre for each pixel of its height: 1 / (6 tan 15°).
 */
#define SHEET_SCALE 0.6220

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

/* Both of its streams go to the file `log`. It ends with the test, if not before. */
pid_t start_program(const char **words, const char *log);
/* The exit status. */
int await_program(pid_t program);

static inline int run_program(const char **words)
{
    return await_program(start_program(words, "log"));
}

bool file_has(const char *path, const char *part);

struct color {
    int red, green, blue;
};

static inline bool is_red(struct color color)
{
    return color.red > 110 && color.red > 2 * color.green && color.red > 2 * color.blue;
}

static inline bool is_blue(struct color color)
{
    return color.blue > 110 && color.blue > 2 * color.red;
}

/* As the ground is, in or out of shadow. */
static inline bool is_pale(struct color color)
{
    return color.red > 150 && color.green > 150 && color.blue > 150;
}

#endif
