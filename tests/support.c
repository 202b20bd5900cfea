#include "tests/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail_at(const char *file, int line, const char *what, const char *detail)
{
    ck_abort_msg("%s:%d: %s: %.1500s", file, line, what, detail);
    abort();
}

void assert_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    char what[512];
    snprintf(what, sizeof what, "\"%s\" is not in", part);
    fail_at(file, line, what, text ? text : "NULL");
}

void fail_status(tulle_status got, tulle_status wanted, const tulle_error *error, const char *file,
                 int line)
{
    char what[64];
    snprintf(what, sizeof what, "status %d, not %d", (int)got, (int)wanted);
    fail_at(file, line, what, got == TULLE_OK ? "the call succeeded" : error->message);
}

int backend_tests_added;

TCase *add_case(Suite *suite, const char *name, const char *tags)
{
    TCase *added = tcase_create(name);
    if (tags)
        tcase_set_tags(added, tags);
    suite_add_tcase(suite, added);
    return added;
}

struct path path_in(const char *folder, const char *name)
{
    struct path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    ck_assert(length > 0 && (size_t)length < sizeof path.text);
    return path;
}

struct path temp_folder(void)
{
    struct path path = path_in(getenv("TULLE_TEST_FOLDER"), "XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(path.text));
    return path;
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

char *read_text(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
    long length = ftell(file);
    ck_assert(length >= 0 && fseek(file, 0, SEEK_SET) == 0);
    char *text = calloc((size_t)length + 1, 1);
    ck_assert(text && fread(text, 1, (size_t)length, file) == (size_t)length);
    fclose(file);
    if (size)
        *size = (size_t)length;
    return text;
}

const char *command_path(void)
{
    return getenv("TULLE_COMMAND");
}

struct path source_path(const char *name)
{
    return path_in(SOURCE_FOLDER, name);
}
