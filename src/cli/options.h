/* A subcommand's declaration. Parsing, help, the man page and completion all follow from it. */
#ifndef TL_OPTIONS_H
#define TL_OPTIONS_H

#include "cli/outcome.h"
#include "cli/values.h"

#include <tulle/world.h>

struct command_option {
    const char *name;              /* with its dashes; NULL ends a list */
    const char *placeholder;       /* for its value, such as "N" */
    const struct value_kind *kind; /* NULL for a flag, which sets a bool */
    size_t offset;                 /* of its value in the command's request */
    const char *help;
    const char *short_name;
    bool required; /* only for a kind that stores a const char * */
};

/* The arguments that are no options. */
struct operands {
    const char *placeholder; /* such as "GARMENT BODY" */
    const char *expected;    /* such as "a garment and a body" */
    const struct value_kind *kind;
    size_t least, most;
};

struct subcommand {
    const char *name;
    int (*main)(int argc, char **argv); /* argv[0] is the name; returns the exit status */
    const char *summary;                /* a line for lists of commands */
    const char *description;
    struct operands operands;
    const struct command_option *options; /* may be NULL */
    const char *examples;                 /* a line each */
    bool has_own_help;
};

/* clang-format off */
#define SCENE_OPERAND {"SCENE.json", "a scene file", &tl_file_value, 1, 1}

#define OUTPUT_OPTION(placeholder, kind, offset, help, is_required) \
    {"--output", placeholder, kind, offset, help, "-o", is_required}

/* `world` is the offset of a tulle_world_def in the request. */
#define DEVICE_OPTION(world) \
    {"--device", "D", &tl_device_value, (world) + offsetof(tulle_world_def, device), \
     .help = "Where to simulate. The default, auto, takes the best OpenCL device, or the " \
             "reference where there is none."}
#define PLUGINS_OPTION(world) \
    {"--allow-plugins", .offset = (world) + offsetof(tulle_world_def, allow_plugins), \
     .help = "Load the plug-ins that the scene names. They are code, and run with your rights."}
#define WORLD_OPTIONS(world) \
    DEVICE_OPTION(world), \
    {"--lanes", "N", &tl_lanes_value, (world) + offsetof(tulle_world_def, lanes), \
     .help = "Vector lanes of a work-item. The default suits the device; GPUs run 1."}, \
    PLUGINS_OPTION(world)
#define KERNEL_OPTIONS(world) \
    {"--kernels", "DIR", &tl_folder_value, (world) + offsetof(tulle_world_def, kernel_folder), \
     .help = "Files that replace the built-in kernel sources of the same paths."}, \
    {"--kernel-options", "TEXT", &tl_text_value, \
     (world) + offsetof(tulle_world_def, kernel_options), \
     .help = "More options for the OpenCL compiler."}
/* clang-format on */

/* NULL past the last. */
const struct command_option *tl_option_at(const struct subcommand *command, size_t index);

/* By either name, and up to any "="; NULL where there is none. */
const struct command_option *tl_find_option(const struct subcommand *command, const char *word);

/* Reads argv[1] onward. Options, as `--name value` or `--name=value`, go to `request`. The rest,
 * and all after `--`, go to `operands`, which has room for the most that the command takes.
 * Prints the cause of a refusal. */
bool tl_read_arguments(const struct subcommand *command, int argc, char **argv, void *request,
                       const char **operands);

#endif
