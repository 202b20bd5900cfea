/* The subcommands. main.c lists them. */
#ifndef TL_CLI_COMMANDS_COMMANDS_H
#define TL_CLI_COMMANDS_COMMANDS_H

#include "cli/options.h"

extern const struct subcommand tl_attributes_command, tl_batch_command, tl_bench_command,
    tl_cook_command, tl_devices_command, tl_dress_command, tl_examples_command, tl_init_command,
    tl_inspect_command, tl_kernels_command, tl_compile_command, tl_pattern_command, tl_rig_command,
    tl_run_command, tl_schema_command, tl_tetrahedralise_command, tl_uvs_command,
    tl_validate_command;

#endif
