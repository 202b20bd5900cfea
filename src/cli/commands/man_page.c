#include "cli/help.h"

#include <string.h>

/* As text, whatever it holds: each line starts with a character of no width. */
static void print_line(const char *text, size_t length)
{
    fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        static const char special[] = "\\-'`~";
        static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ti"};
        const char *found = strchr(special, text[i]);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(text[i]);
    }
    putchar('\n');
}

static void print_after(const char *request, const char *text)
{
    puts(request);
    print_line(text, strlen(text));
}

static void print_examples(const char *lines)
{
    puts(".PP\n.RS 4\n.nf");
    for (; *lines; lines += strcspn(lines, "\n") + 1)
        print_line(lines, strcspn(lines, "\n"));
    puts(".fi\n.RE");
}

static void print_entry(const char *heading, const char *text)
{
    print_after(".TP\n.B", heading);
    print_line(text, strlen(text));
}

static void print_command(const struct subcommand *command)
{
    printf(".SS tulle %s", command->name);
    struct phrase synopsis = tl_synopsis(command);
    print_line(synopsis.text, strlen(synopsis.text));
    print_after(".PP", tl_command_help(command).text);
    const struct command_option *option = NULL;
    for (size_t i = 0; (option = tl_option_at(command, i)) != NULL; i++)
        print_entry(tl_option_heading(option).text, tl_option_help(option).text);
    print_examples(command->examples);
}

void tl_print_man_page(const struct subcommand *const *commands)
{
    printf(".TH TULLE 1 \"\" \"tulle %s\" \"User Commands\"\n.nh\n.ad l\n", tulle_version());
    puts(".SH NAME\ntulle \\- " TULLE_SUMMARY);
    print_after(".SH SYNOPSIS", "tulle COMMAND [ARGUMENT...]");
    print_after(".br", "tulle --help | --version");
    print_after(".SH DESCRIPTION",
                "tulle drapes cloth, and moves and cuts soft bodies, on any OpenCL device. A scene "
                "is a JSON file that names meshes. Its units are SI, and Y is up.");
    print_after(".PP", "An option's value follows a space or an equals sign, and -- ends the "
                       "options. Every command takes -h and --help. Commands that start with an "
                       "underscore serve the build and the shells, and may change in any release.");
    puts(".SH EXAMPLES");
    print_examples(FIRST_EXAMPLES);
    puts(".SH COMMANDS");
    for (; *commands; commands++)
        print_command(*commands);
    print_after(".SH EXIT STATUS", EXIT_STATUSES);
    puts(".SH ENVIRONMENT");
    print_entry("TULLE_CACHE",
                "The folder for compiled kernels and tuned sizes, which is safe to delete. By "
                "default it is $XDG_CACHE_HOME/tulle, or else ~/.cache/tulle.");
    print_entry("TULLE_COMPILER",
                "The tulle command that compiles kernels on a CPU's other cores. By default it is "
                "this one. An empty value keeps to one process.");
    print_after(".SH SEE ALSO", "The manual, in share/doc/tulle under the installation's prefix. "
                                "Start with README.md.");
}
