/* A plug-in that holds a step, or ends its process, from a given time on. It signs in with its
 * process's id in BUILD_FOLDER/arrived, and waits for a file BUILD_FOLDER/open. */
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <tulle/tulle.h>
#include <unistd.h>

enum { PATIENCE = 6000 }; /* naps */

static bool wait_at_gate(const tulle_particles *particles, const double *parameters)
{
    if (particles->time < parameters[0] || access(BUILD_FOLDER "/open", F_OK) == 0)
        return true;
    if (parameters[1] != 0)
        raise(SIGKILL);
    FILE *sign = fopen(BUILD_FOLDER "/arriving", "w");
    if (!sign)
        return false;
    fprintf(sign, "%ld", (long)getpid());
    fclose(sign);
    rename(BUILD_FOLDER "/arriving", BUILD_FOLDER "/arrived");
    for (int naps = 0; naps < PATIENCE; naps++) {
        if (access(BUILD_FOLDER "/open", F_OK) == 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return false;
}

const tulle_plugin_def *tulle_plugin_entry(void)
{
    static const tulle_parameter parameters[] = {
        {"time", "s", NULL, TULLE_VALUE_NUMBER, 1, 0, 100, {100}},
        {"deadly", NULL, NULL, TULLE_VALUE_SWITCH, 1, 0, 1, {0}}};
    static const tulle_plugin_def def = {
        TULLE_PLUGIN_VERSION, TULLE_PLUGIN_FORCE, parameters, 2, wait_at_gate, NULL};
    return &def;
}
