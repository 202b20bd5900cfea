/* Runs every suite, as many at once as there are cores. Check's own variables select among them:
 * CK_RUN_SUITE, CK_RUN_CASE, CK_INCLUDE_TAGS and CK_EXCLUDE_TAGS. */
#include "tests/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The greatest among the suites is the whole run's. */
enum outcome { NONE_SELECTED, PASSED, FAILED };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static bool set_defaults(void)
{
    /* The limit only catches hangs: a first kernel build under sanitizers takes minutes.
     * PoCL would compile each kernel once for any size of group, and again for each size used. */
    return setenv("CK_DEFAULT_TIMEOUT", "600", 0) == 0 &&
           setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0) == 0 &&
           setenv("TULLE_COMMAND", BUILD_FOLDER "/tulle", 0) == 0 &&
           setenv("TULLE_CACHE", BUILD_FOLDER "/test-cache", 0) == 0;
}

static enum outcome run_suite(const struct test_suite *suite)
{
    time_t start = time(NULL);
    backend_tests_added = 0;
    SRunner *runner = srunner_create(suite->make());
    if (getenv("TULLE_TEST_OPENCL_ONLY") && backend_tests_added == 0) {
        srunner_free(runner);
        return NONE_SELECTED;
    }
    srunner_run_all(runner, getenv("CK_VERBOSITY") ? CK_ENV : CK_SILENT);
    int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    if (failed > 0)
        srunner_print(runner, CK_NORMAL);
    if (run > 0)
        printf("%s: %d of %d passed in %.0f s\n", suite->name, run - failed, run,
               difftime(time(NULL), start));
    srunner_free(runner);
    return failed > 0 ? FAILED : run > 0 ? PASSED : NONE_SELECTED;
}

static enum outcome worse(enum outcome a, enum outcome b)
{
    return a > b ? a : b;
}

/* A child's status is its outcome, moved clear of the statuses of crashes and sanitizers. */
enum { FIRST_STATUS = 40 };

static enum outcome await_suite(void)
{
    int status = 0;
    if (wait(&status) < 0 || !WIFEXITED(status))
        return FAILED;
    int outcome = WEXITSTATUS(status) - FIRST_STATUS;
    return outcome == NONE_SELECTED || outcome == PASSED ? (enum outcome)outcome : FAILED;
}

static enum outcome run_side_by_side(long places)
{
    enum outcome outcome = NONE_SELECTED;
    long running = 0;
    for (const struct test_suite *suite = test_suites; suite->name; suite++) {
        for (; running >= places; running--)
            outcome = worse(outcome, await_suite());
        pid_t child = fork();
        if (child == 0)
            exit(FIRST_STATUS + (int)run_suite(suite));
        if (child < 0)
            outcome = FAILED;
        else
            running++;
    }
    for (; running > 0; running--)
        outcome = worse(outcome, await_suite());
    return outcome;
}

static enum outcome run_in_turn(void)
{
    enum outcome outcome = NONE_SELECTED;
    for (const struct test_suite *suite = test_suites; suite->name; suite++)
        outcome = worse(outcome, run_suite(suite));
    return outcome;
}

int main(void)
{
    const char *base = getenv("TMPDIR");
    char folder[512];
    snprintf(folder, sizeof folder, "%s/tulle-tests-XXXXXX", base && *base ? base : "/tmp");
    if (!set_defaults() || !mkdtemp(folder) || setenv("TULLE_TEST_FOLDER", folder, 1) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    /* A chosen suite stays in this process, for a debugger. */
    long places = getenv("CK_RUN_SUITE") ? 1 : sysconf(_SC_NPROCESSORS_ONLN);
    enum outcome outcome = places > 1 ? run_side_by_side(places) : run_in_turn();
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (outcome != PASSED)
        fputs(outcome == FAILED ? "tests failed\n" : "no test was selected\n", stderr);
    return outcome == PASSED ? EXIT_SUCCESS : EXIT_FAILURE;
}
