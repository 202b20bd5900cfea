#include "cli/outcome.h"

#include <stdarg.h>
#include <stdio.h>
#include <tulle/device.h>

void tl_print_name(const char *name)
{
    putchar('"');
    for (; *name; name++)
        putchar((unsigned char)*name < ' ' || *name == '\x7F' ? '?' : *name);
    putchar('"');
}

void tl_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("tulle: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void tl_tell_fallback(int device)
{
    const char *fallback = tulle_device_fallback(device);
    if (fallback)
        tl_complain("%s", fallback);
}

int tl_conclude(tulle_status status, const tulle_error *error)
{
    if (status == TULLE_OK)
        return EXIT_DONE;
    tl_complain("%s", error->message);
    return status == TULLE_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
}

int tl_print_json(json_t *json)
{
    bool printed = json && json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0 &&
                   putchar('\n') != EOF;
    if (!printed)
        tl_complain(json ? "cannot write to standard output" : "out of memory");
    json_decref(json);
    return printed ? EXIT_DONE : EXIT_FAILED;
}
