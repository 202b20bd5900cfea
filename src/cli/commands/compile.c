/* Fills the cache of compiled kernels. */
#include "cli/commands/commands.h"

#include <tulle/diagnostics.h>

enum { MOST_PROGRAMS = 256 };

static const struct command_option options[] = {
    {"--device", "D", &tl_device_value, offsetof(tulle_world_def, device),
     .help = "Whose programs to compile. The default, auto, takes the best OpenCL device."},
    {"--lanes", "N", &tl_lanes_value, offsetof(tulle_world_def, lanes),
     .help = "Vector lanes of a work-item. The default suits the device; GPUs run 1."},
    {0}};

static int compile_main(int argc, char **argv)
{
    tulle_world_def world = tulle_default_world_def();
    const char *names[MOST_PROGRAMS + 1] = {0};
    if (!tl_read_arguments(&tl_compile_command, argc, argv, &world, names))
        return EXIT_BAD_INPUT;
    tulle_error error;
    return tl_conclude(tulle_compile_programs(&world, *names ? names : NULL, &error), &error);
}

const struct subcommand tl_compile_command = {
    .name = "compile",
    .main = compile_main,
    .summary = "compile the kernels ahead of their first use",
    .description = "Compiles the OpenCL programs into the cache, so that no later run waits for "
                   "them. It takes all, or those that are named as `tulle kernels` names them.",
    .operands = {"[PROGRAM...]", .kind = &tl_text_value, .most = MOST_PROGRAMS},
    .options = options,
    .examples = "tulle compile particles-integrate\n"};
