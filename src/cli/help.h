/* What is printed about the commands. Each list of them ends with NULL. */
#ifndef TL_HELP_H
#define TL_HELP_H

#include "cli/options.h"

#include <stdio.h>

#define TULLE_SUMMARY "simulate cloth and soft bodies"
#define EXIT_STATUSES "0 done; 1 failed while running; 2 bad input or usage."
#define FIRST_EXAMPLES                                                                             \
    "cp -R \"$(tulle examples)\" examples\n"                                                       \
    "tulle run examples/dress.json -o frames\n"                                                    \
    "tulle render frames -o dress.png\n"                                                           \
    "tulle init my-dress.obj my-body.obj\n"                                                        \
    "tulle view scene.json\n"

/* Such as "SCENE.json -o DIR [OPTION...]", with a space before each part. */
struct phrase tl_synopsis(const struct subcommand *command);

/* Such as "-o, --output DIR". */
struct phrase tl_option_heading(const struct command_option *option);

struct paragraph {
    char text[2 * sizeof(struct phrase)];
};

/* Each with the words that its operands or its value may be. */
struct paragraph tl_command_help(const struct subcommand *command);
struct paragraph tl_option_help(const struct command_option *option);

void tl_print_overview(FILE *file, const struct subcommand *const *commands);
void tl_print_help(const struct subcommand *command);

/* man_page.c: tulle(1), in roff. */
void tl_print_man_page(const struct subcommand *const *commands);

/* completion.c: what may stand for the last of the words that follow "tulle". */
void tl_print_completions(const struct subcommand *const *commands, int count, char **words);

/* NULL where there is none of that name. */
const struct subcommand *tl_find_command(const struct subcommand *const *commands,
                                         const char *name);

#endif
