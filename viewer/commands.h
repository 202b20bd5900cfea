/* The viewer's two commands. */
#ifndef VIEWER_COMMANDS_H
#define VIEWER_COMMANDS_H

#include "cli/viewer_options.h"
#include "viewer/draw/camera.h"

/* From the options' angles, else the scene's camera, else a corner. */
void aim_camera(struct camera *camera, const struct settings *settings, const struct frame *frame,
                struct box recent_bounds);

/* Both return the exit status. */
int render_source(const char *path, const struct settings *settings);
int view_source(const char *path, const struct settings *settings);

#endif
