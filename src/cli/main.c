#include "base/pool.h"
#include "base/spelling.h"
#include "cli/commands/commands.h"
#include "cli/help.h"
#include "cli/viewer_options.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct subcommand help_command;

static const struct subcommand *const commands[] = {
    &tl_examples_command, &tl_inspect_command,
    &tl_init_command,     &tl_dress_command,
    &tl_run_command,      &tl_view_command,
    &tl_render_command,   &tl_batch_command,
    &tl_cook_command,     &tl_rig_command,
    &tl_pattern_command,  &tl_tetrahedralise_command,
    &tl_uvs_command,      &tl_attributes_command,
    &tl_schema_command,   &tl_devices_command,
    &tl_validate_command, &tl_bench_command,
    &tl_kernels_command,  &tl_compile_command,
    &help_command,        NULL};

static const char *command_name_at(size_t index)
{
    return commands[index] ? commands[index]->name : NULL;
}

/* Prints the cause where there is none. */
static const struct subcommand *require_command(const char *name)
{
    const struct subcommand *command = tl_find_command(commands, name);
    if (command)
        return command;
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = command_name_at(i);
    tl_complain("there is no command \"%s\"; the nearest is %s, and `tulle --help` lists them all",
                name, tl_nearest_word(name, names, COUNT_OF(commands) - 1));
    return NULL;
}

static int show_help(const struct subcommand *command)
{
    if (command->has_own_help)
        return command->main(2, (char *[]){(char *)command->name, "--help", NULL});
    tl_print_help(command);
    return EXIT_DONE;
}

static int help_main(int argc, char **argv)
{
    const char *name = NULL;
    if (!tl_read_arguments(&help_command, argc, argv, NULL, &name))
        return EXIT_BAD_INPUT;
    if (!name) {
        tl_print_overview(stdout, commands);
        return EXIT_DONE;
    }
    const struct subcommand *command = require_command(name);
    return command ? show_help(command) : EXIT_BAD_INPUT;
}

static const struct subcommand help_command = {
    .name = "help",
    .main = help_main,
    .summary = "show a command's options and examples",
    .description = "Shows a command's options and examples, or lists the commands.",
    .operands = {"[COMMAND]", .kind = &(const struct value_kind){.word_at = command_name_at},
                 .most = 1},
    .examples = "tulle help run\n"};

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(int argc, char **argv)
{
    const struct subcommand *command = require_command(argv[0]);
    if (!command)
        return EXIT_BAD_INPUT;
    for (int at = 1; !command->has_own_help && at < argc && strcmp(argv[at], "--") != 0; at++)
        if (is_help(argv[at]))
            return show_help(command);
    return command->main(argc, argv);
}

static int dispatch(int argc, char **argv)
{
    if (is_help(argv[0]))
        return help_main(argc, argv);
    if (strcmp(argv[0], "--version") == 0)
        printf("tulle %s\n", tulle_version());
    else if (strcmp(argv[0], "_complete") == 0)
        tl_print_completions(commands, argc - 1, argv + 1);
    else if (strcmp(argv[0], "_man-page") == 0)
        tl_print_man_page(commands);
    else
        return run_command(argc, argv);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        tl_print_overview(stderr, commands);
        return EXIT_BAD_INPUT;
    }
    /* Otherwise PoCL compiles each kernel twice: for its work-group size, and for the binary that
     * is cached. The kernels gain nothing from the first. */
    (void)setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    char own[PATH_MAX];
    if (realpath("/proc/self/exe", own))
        (void)setenv("TULLE_COMPILER", own, 0);
    int code = dispatch(argc - 1, argv + 1);
    if (code == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        tl_complain("cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return code;
}
