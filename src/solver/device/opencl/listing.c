/* Hands out the programs' texts and options, for compilers other than a device's. */
#include "solver/device/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

struct visit {
    tulle_program_visitor *call;
    void *context;
    char options[MOST_OPTIONS];
};

/* The program of `plugin`, or of `file` where that is NULL. */
static tulle_status show(const struct opencl *cl, const struct visit *visit, const char *file,
                         const char *plugin, tulle_error *error)
{
    char name[PROGRAM_NAME_SIZE] = "plugin", *text;
    if (!plugin)
        tl_cl_program_name(file, name);
    tulle_status status = !plugin ? tl_cl_program_text(cl, file, &text, error)
                                  : tl_cl_plugin_text(cl, plugin, &text, error);
    if (status == TULLE_OK &&
        !visit->call(&(tulle_program){name, text, visit->options}, visit->context))
        status = FAIL(error, TULLE_STOPPED, "the visitor returned false at %s", name);
    free(text);
    return status;
}

static bool is_first_of_its_file(const struct opencl *cl, int kernel)
{
    for (int earlier = 0; earlier < kernel; earlier++)
        if (strcmp(cl->kernels[earlier].file, cl->kernels[kernel].file) == 0)
            return false;
    return true;
}

static tulle_status show_all(const struct opencl *cl, struct visit *visit, const char *plugin,
                             tulle_error *error)
{
    TRY(tl_cl_options(cl, "", visit->options, error));
    if (plugin)
        return show(cl, visit, NULL, plugin, error);
    for (int i = 0; i < cl->kernel_count; i++)
        if (is_first_of_its_file(cl, i))
            TRY(show(cl, visit, cl->kernels[i].file, NULL, error));
    return TULLE_OK;
}

tulle_status tl_opencl_visit(const struct backend_def *def, const char *plugin,
                             tulle_program_visitor *visit, void *context, tulle_error *error)
{
    struct backend *backend = NULL;
    TRY(tl_cl_create_unopened(def, &backend, error));
    tulle_status status = show_all(
        opencl_of(backend), &(struct visit){.call = visit, .context = context}, plugin, error);
    backend->calls->destroy(backend);
    return status;
}
