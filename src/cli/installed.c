#include "cli/installed.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

bool tl_find_installed(const char *name, const char *folder, const char *configured,
                       char path[PATH_MAX])
{
    char program[PATH_MAX], guess[2 * PATH_MAX];
    if (realpath("/proc/self/exe", program)) {
        const char *own = dirname(program);
        snprintf(guess, sizeof guess, "%s/../%s/%s", own, folder, name);
        if (realpath(guess, path))
            return true;
        snprintf(guess, sizeof guess, "%s/%s", own, name);
        if (realpath(guess, path))
            return true;
    }
    snprintf(guess, sizeof guess, "%s/%s", configured, name);
    return *configured && realpath(guess, path);
}
