#include "cli/options.h"

#include "base/spelling.h"

#include <stdio.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

const struct command_option *tl_option_at(const struct subcommand *command, size_t index)
{
    return command->options && command->options[index].name ? &command->options[index] : NULL;
}

static bool is_named(const char *word, const char *name)
{
    size_t length = strcspn(word, "=");
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

const struct command_option *tl_find_option(const struct subcommand *command, const char *word)
{
    const struct command_option *option = NULL;
    for (size_t i = 0; (option = tl_option_at(command, i)) != NULL; i++)
        if (is_named(word, option->name) || is_named(word, option->short_name))
            break;
    return option;
}

static void refuse_option(const struct subcommand *command, const char *word)
{
    const char *known[MOST_OPTIONS] = {"--help"};
    size_t count = 1;
    for (; count < MOST_OPTIONS && tl_option_at(command, count - 1); count++)
        known[count] = command->options[count - 1].name;
    struct phrase name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(word, "="), word);
    tl_complain("%s has no option %s; the nearest is %s", command->name, name.text,
                tl_nearest_word(name.text, known, count));
}

/* Leaves `at` on the last argument that the option took. */
static bool read_option(const struct subcommand *command, int argc, char **argv, int *at,
                        char *request)
{
    const struct command_option *option = tl_find_option(command, argv[*at]);
    const char *equals = strchr(argv[*at], '=');
    if (!option) {
        refuse_option(command, argv[*at]);
        return false;
    }
    if (!option->kind) {
        if (equals)
            tl_complain("%s takes no value", option->name);
        *(bool *)(request + option->offset) = true;
        return !equals;
    }
    struct phrase expected = tl_describe_value(option->kind);
    if (!equals && *at + 1 == argc) {
        tl_complain("%s needs %s", option->name, expected.text);
        return false;
    }
    const char *text = equals ? equals + 1 : argv[++*at];
    if (!option->kind->read(text, request + option->offset)) {
        tl_complain("%s needs %s, not \"%s\"", option->name, expected.text, text);
        return false;
    }
    return true;
}

static bool has_required_options(const struct subcommand *command, const char *request)
{
    const struct command_option *option = NULL;
    for (size_t i = 0; (option = tl_option_at(command, i)) != NULL; i++) {
        if (option->required && !*(const char *const *)(request + option->offset)) {
            tl_complain("%s needs %s %s; see `tulle help %s`", command->name,
                        option->short_name ? option->short_name : option->name, option->placeholder,
                        command->name);
            return false;
        }
    }
    return true;
}

bool tl_read_arguments(const struct subcommand *command, int argc, char **argv, void *request,
                       const char **operands)
{
    const char *name = command->name;
    size_t found = 0;
    bool past_options = false;
    for (int at = 1; at < argc; at++) {
        if (!past_options && argv[at][0] == '-') {
            past_options = strcmp(argv[at], "--") == 0;
            if (!past_options && !read_option(command, argc, argv, &at, request))
                return false;
        } else if (found < command->operands.most) {
            operands[found++] = argv[at];
        } else {
            tl_complain("%s does not expect \"%s\"; see `tulle help %s`", name, argv[at], name);
            return false;
        }
    }
    if (found < command->operands.least) {
        tl_complain("%s needs %s; see `tulle help %s`", name, command->operands.expected, name);
        return false;
    }
    return has_required_options(command, request);
}
