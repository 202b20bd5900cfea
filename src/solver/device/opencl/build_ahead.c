/* Builds the programs that a dry run has asked for. PoCL compiles on one core within a process, so
 * further processes of $TULLE_COMPILER fill the cache beside this one. Each claims the longest
 * program that is left. They only save time, so their failures are ignored. */
#include "solver/device/opencl/opencl.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPILER_VARIABLE "TULLE_COMPILER"

extern char **environ;

enum { MOST_HELPERS = 7, PROGRAMS_A_PROCESS = 3, HELPER_WORDS = 6 };

struct wanted {
    struct kernel_run kernels;
    const struct device_kernel *first;
    char name[PROGRAM_NAME_SIZE], *text;
};

struct build {
    struct pool pool;
    struct wanted *programs;
    int count;
    pid_t helpers[MOST_HELPERS];
    int helper_count;
};

/* Loads those that are cached, and lists the others. */
static tulle_status list_missing(struct opencl *cl, struct build *build, tulle_error *error)
{
    for (struct device_kernel *kernel = cl->kernels; kernel < cl->kernels + cl->kernel_count;
         kernel++) {
        bool is_new = kernel->is_wanted && !kernel->handle;
        kernel->is_wanted = false;
        for (int i = 0; i < build->count; i++)
            is_new &= strcmp(build->programs[i].kernels.file, kernel->file) != 0;
        if (!is_new)
            continue;
        if (!build->programs)
            build->programs = TAKE(&build->pool, struct wanted, cl->kernel_count);
        if (!build->programs)
            return OUT_OF_MEMORY(error);
        struct wanted *program = &build->programs[build->count++];
        *program = (struct wanted){{cl->kernels, cl->kernel_count, kernel->file}, .first = kernel};
        tl_cl_program_name(kernel->file, program->name);
        TRY(tl_cl_program_text(cl, kernel->file, &program->text, error));
        TRY(tl_cl_build_text(cl, program->kernels, program->text, BUILD_IF_CACHED, error));
        if (kernel->handle)
            free(build->programs[--build->count].text);
    }
    return TULLE_OK;
}

static int longest_first(const void *one, const void *other)
{
    size_t a = strlen(((const struct wanted *)one)->text),
           b = strlen(((const struct wanted *)other)->text);
    return (a < b) - (a > b);
}

/* A helper starts no helpers of its own. */
static char **helper_environment(struct pool *pool)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **copy = TAKE(pool, char *, count + 1);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = strncmp(environ[i], COMPILER_VARIABLE "=", sizeof COMPILER_VARIABLE) == 0
                      ? (char *)COMPILER_VARIABLE "="
                      : environ[i];
    return copy;
}

static int helpers_for(const struct opencl *cl, int programs)
{
    char path[PATH_MAX];
    if (cl->device.info.kind != TULLE_DEVICE_KIND_CPU || cl->kernel_folder || *cl->kernel_options ||
        !tl_cache_path((struct cache_key){0}, "", path))
        return 0;
    int most = programs / PROGRAMS_A_PROCESS, cores = (int)cl->device.info.compute_units;
    most = (most < cores ? most : cores) - 1;
    return most < MOST_HELPERS ? most : MOST_HELPERS;
}

static void start_helpers(const struct opencl *cl, struct build *build)
{
    char *command = getenv(COMPILER_VARIABLE), device[16] = "auto", lanes[16];
    int count = command && *command ? helpers_for(cl, build->count) : 0;
    if (count <= 0)
        return;
    char **words = TAKE(&build->pool, char *, HELPER_WORDS + (size_t)build->count + 1),
         **environment = helper_environment(&build->pool);
    posix_spawn_file_actions_t files;
    if (!words || !environment || posix_spawn_file_actions_init(&files) != 0)
        return;
    if (cl->device_index != TULLE_DEVICE_AUTO)
        snprintf(device, sizeof device, "%d", cl->device_index);
    snprintf(lanes, sizeof lanes, "%d", cl->lanes);
    const char *const head[HELPER_WORDS] = {command, "compile", "--device",
                                            device,  "--lanes", lanes};
    memcpy(words, head, sizeof head);
    for (int i = 0; i < build->count; i++)
        words[HELPER_WORDS + i] = build->programs[i].name;
    bool goes_on =
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO) == 0;
    while (goes_on && build->helper_count < count) {
        goes_on = posix_spawnp(&build->helpers[build->helper_count], command, &files, NULL, words,
                               environment) == 0;
        build->helper_count += goes_on;
    }
    posix_spawn_file_actions_destroy(&files);
}

static tulle_status build_missing(struct opencl *cl, struct build *build, tulle_error *error)
{
    TRY(list_missing(cl, build, error));
    if (build->count == 0)
        return TULLE_OK;
    qsort(build->programs, build->count, sizeof *build->programs, longest_first);
    start_helpers(cl, build);
    for (enum build_mode mode = BUILD_IF_UNCLAIMED; mode <= BUILD_ALWAYS; mode++)
        for (const struct wanted *p = build->programs; p < build->programs + build->count; p++)
            TRY(p->first->handle ? TULLE_OK
                                 : tl_cl_build_text(cl, p->kernels, p->text, mode, error));
    return TULLE_OK;
}

tulle_status tl_cl_build_wanted(struct opencl *cl, tulle_error *error)
{
    struct build build = {0};
    tulle_status status = build_missing(cl, &build, error);
    for (int i = 0; i < build.helper_count; i++)
        while (waitpid(build.helpers[i], NULL, 0) < 0 && errno == EINTR)
            continue;
    for (int i = 0; i < build.count; i++)
        free(build.programs[i].text);
    tl_pool_free(&build.pool);
    return status;
}

static tulle_status want_named(struct opencl *cl, const char *name, tulle_error *error)
{
    bool is_known = false;
    for (int i = 0; i < cl->kernel_count; i++) {
        char own[PROGRAM_NAME_SIZE];
        tl_cl_program_name(cl->kernels[i].file, own);
        if (strcmp(name, own) == 0)
            is_known = cl->kernels[i].is_wanted = true;
    }
    return is_known ? TULLE_OK : FAIL(error, TULLE_BAD_INPUT, "no program is named \"%s\"", name);
}

static tulle_status build_named(struct opencl *cl, const char *const *names, tulle_error *error)
{
    for (int i = 0; !names && i < cl->kernel_count; i++)
        cl->kernels[i].is_wanted = true;
    for (; names && *names; names++)
        TRY(want_named(cl, *names, error));
    return tl_cl_build_wanted(cl, error);
}

tulle_status tl_opencl_compile(const struct backend_def *def, const char *const *names,
                               tulle_error *error)
{
    struct backend *backend = NULL;
    TRY(tl_opencl_create(def, &backend, error));
    tulle_status status = build_named(opencl_of(backend), names, error);
    backend->calls->destroy(backend);
    return status;
}
