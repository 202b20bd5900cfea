/* `tulle view` and `tulle render` run this program, so that the command itself needs no OpenGL. */
#include "viewer/commands.h"

#include <string.h>

int tl_viewer_main(int argc, char **argv)
{
    bool renders = strcmp(argv[0], tl_render_command.name) == 0;
    struct settings settings = tl_default_settings();
    settings.overlays.layers[LAYER_PINS] = !renders;
    const char *source = NULL;
    if (!tl_read_arguments(renders ? &tl_render_command : &tl_view_command, argc, argv, &settings,
                           &source))
        return EXIT_BAD_INPUT;
    return renders ? render_source(source, &settings) : view_source(source, &settings);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return tl_viewer_main(argc - 1, argv + 1);
    tl_complain("`tulle view` and `tulle render` start this program");
    return EXIT_BAD_INPUT;
}
