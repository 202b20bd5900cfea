#include "cli/help.h"

#include <string.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 26 };

static void append_word(struct phrase *phrase, const char *word)
{
    size_t used = strlen(phrase->text);
    if (word)
        snprintf(phrase->text + used, sizeof phrase->text - used, " %s", word);
}

const struct subcommand *tl_find_command(const struct subcommand *const *commands, const char *name)
{
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}

struct phrase tl_synopsis(const struct subcommand *command)
{
    struct phrase synopsis = {""};
    append_word(&synopsis, command->operands.placeholder);
    bool has_more = false;
    const struct command_option *option = NULL;
    for (size_t i = 0; (option = tl_option_at(command, i)) != NULL; i++) {
        has_more |= !option->required;
        if (option->required) {
            append_word(&synopsis, option->short_name ? option->short_name : option->name);
            append_word(&synopsis, option->placeholder);
        }
    }
    append_word(&synopsis, has_more ? "[OPTION...]" : NULL);
    return synopsis;
}

struct phrase tl_option_heading(const struct command_option *option)
{
    struct phrase heading;
    snprintf(heading.text, sizeof heading.text, "%s%s%s",
             option->short_name ? option->short_name : "", option->short_name ? ", " : "",
             option->name);
    append_word(&heading, option->placeholder);
    return heading;
}

static struct paragraph with_words(const char *text, const struct value_kind *kind)
{
    struct paragraph help;
    if (kind && kind->word_at)
        snprintf(help.text, sizeof help.text, "%s It takes %s.", text,
                 tl_describe_value(kind).text);
    else
        snprintf(help.text, sizeof help.text, "%s", text);
    return help;
}

struct paragraph tl_command_help(const struct subcommand *command)
{
    return with_words(command->description, command->operands.kind);
}

struct paragraph tl_option_help(const struct command_option *option)
{
    return with_words(option->help, option->kind);
}

/* The cursor is at `indent` already. */
static void print_wrapped(const char *text, int indent)
{
    for (int column = indent; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_examples(FILE *file, const char *lines)
{
    fputs("\nExamples:\n", file);
    for (; *lines; lines += strcspn(lines, "\n") + 1)
        fprintf(file, "  %.*s\n", (int)strcspn(lines, "\n"), lines);
}

void tl_print_overview(FILE *file, const struct subcommand *const *commands)
{
    fputs("tulle: " TULLE_SUMMARY "\n\nUsage: tulle COMMAND [ARGUMENT...]\n"
          "       tulle --help | --version\n\nCommands:\n",
          file);
    for (; *commands; commands++)
        fprintf(file, "  %-16s%s\n", (*commands)->name, (*commands)->summary);
    print_examples(file, FIRST_EXAMPLES);
    fputs("\nExit status: " EXIT_STATUSES "\n", file);
}

void tl_print_help(const struct subcommand *command)
{
    printf("Usage: tulle %s%s\n\n", command->name, tl_synopsis(command).text);
    print_wrapped(tl_command_help(command).text, 0);
    const struct command_option *option = NULL;
    for (size_t i = 0; (option = tl_option_at(command, i)) != NULL; i++) {
        printf("%s  %-*s", i == 0 ? "\nOptions:\n" : "", HELP_COLUMN - 2,
               tl_option_heading(option).text);
        print_wrapped(tl_option_help(option).text, HELP_COLUMN);
    }
    print_examples(stdout, command->examples);
}
