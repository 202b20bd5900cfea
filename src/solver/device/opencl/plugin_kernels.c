/* Kernels made from a plug-in's source. Each is built once, and found again by its text. */
#include "solver/device/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static tulle_status build_plugin_kernel(struct opencl *cl, struct plugin_kernel *plugin_kernel,
                                        tulle_error *error)
{
    char *text;
    tulle_status status = tl_cl_plugin_text(cl, plugin_kernel->source, &text, error);
    if (status == TULLE_OK)
        status = tl_cl_build_text(cl, (struct kernel_run){&plugin_kernel->kernel, 1, ""}, text,
                                  BUILD_ALWAYS, error);
    free(text);
    return status;
}

static struct plugin_kernel *find_plugin_kernel(struct opencl *cl, const char *source)
{
    struct plugin_kernel *plugin_kernel = cl->plugin_kernels;
    while (plugin_kernel && strcmp(plugin_kernel->source, source) != 0)
        plugin_kernel = plugin_kernel->next;
    if (plugin_kernel)
        return plugin_kernel;
    size_t size = strlen(source) + 1;
    plugin_kernel = tl_pool_take(&cl->pool, 1, sizeof *plugin_kernel + size);
    if (!plugin_kernel)
        return NULL;
    memcpy(plugin_kernel->source, source, size);
    plugin_kernel->next = cl->plugin_kernels;
    return cl->plugin_kernels = plugin_kernel;
}

tulle_status tl_cl_launch_source(struct backend *backend, const struct kernel_info *info,
                                 const char *source, size_t work, const struct launch *launch,
                                 tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    struct plugin_kernel *plugin_kernel = find_plugin_kernel(cl, source);
    if (!plugin_kernel)
        return OUT_OF_MEMORY(error);
    if (!plugin_kernel->kernel.handle) {
        plugin_kernel->kernel.info = *info;
        TRY(build_plugin_kernel(cl, plugin_kernel, error));
    }
    return !launch->dry_run ? tl_cl_launch_untimed(cl, &plugin_kernel->kernel, work, launch, error)
                            : TULLE_OK;
}
