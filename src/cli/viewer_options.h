/* `view` and `render`. The command describes them, and the viewer's program carries them out. */
#ifndef TL_VIEWER_OPTIONS_H
#define TL_VIEWER_OPTIONS_H

#include "cli/options.h"
#include "cli/overlays.h"

/* The request of both commands. */
struct settings {
    tulle_world_def world;
    struct overlays overlays;
    int size[2];     /* pixels */
    double orbit[2]; /* degrees around and up; the first is NAN where they were not given */

    bool paused;
    double scale; /* of the panels; 0 takes the screen's */

    const char *output;
    bool overwrite;
    int frames; /* -1 takes the scene's */
    int every, passes, views;
    double zoom;
};

struct settings tl_default_settings(void);

extern const struct subcommand tl_view_command, tl_render_command;

/* Each of the two programs has its own: one starts the other. */
int tl_viewer_main(int argc, char **argv);

#endif
