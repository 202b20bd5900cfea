/* What every test file shares. Each defines `Suite *NAME_suite(void)`, NAME being its base name. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <tulle/status.h>

/* Both read a `tulle_error error` that is in scope, and that `call` writes to. */
#define ASSERT_OK(call) assert_status((call), TULLE_OK, &error, NULL, __FILE__, __LINE__)
#define ASSERT_FAILS(call, status, part)                                                           \
    assert_status((call), status, &error, part, __FILE__, __LINE__)

#define ASSERT_CONTAINS(text, part) assert_contains(text, part, __FILE__, __LINE__)

void assert_contains(const char *text, const char *part, const char *file, int line);
_Noreturn void fail_status(tulle_status got, tulle_status wanted, const tulle_error *error,
                           const char *file, int line);

/* Inline, so that the static analyser sees a test end at a wrong status. */
static inline void assert_status(tulle_status got, tulle_status wanted, const tulle_error *error,
                                 const char *part, const char *file, int line)
{
    if (got != wanted)
        fail_status(got, wanted, error, file, line);
    if (part)
        assert_contains(error->message, part, file, line);
}

/* Adds a case to a suite. `tags` is NULL, or words: "slow" keeps the case out of the quick subset,
 * and "oclgrind" marks one small enough to run on the simulator as well. */
TCase *add_case(Suite *suite, const char *name, const char *tags);

struct path {
    char text[1024];
};

/* A new, empty folder. The runner removes it. */
struct path temp_folder(void);
struct path path_in(const char *folder, const char *name);
void write_text(const char *path, const char *text);
/* The whole file with a NUL after it; the caller frees it. `size` may be NULL. */
char *read_text(const char *path, size_t *size);

/* The built `tulle`, or $TULLE_COMMAND. */
const char *command_path(void);
/* A file of the source tree, such as "examples/dress.json". */
struct path source_path(const char *name);

/* Counts the tests that are added to run on each back end. TULLE_TEST_OPENCL_ONLY leaves out the
 * suites that have none. */
extern int backend_tests_added;

struct test_suite {
    const char *name;
    Suite *(*make)(void);
};

/* Generated from the list of test files. Ends with a NULL name. */
extern const struct test_suite test_suites[];

#endif
