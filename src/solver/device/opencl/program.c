/* Building a program, from a cached binary where there is one. */
#include "solver/device/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No fast maths: the kernels must see infinities and NaNs, and keep the order of their sums. */
#define OPTIONS                                                                                    \
    "-cl-std=CL1.2 -DLANES=%d -DTILE_SIZE=%d -cl-mad-enable -cl-denorms-are-zero "                 \
    "-cl-no-signed-zeros "                                                                         \
    "-cl-single-precision-constant%s%s%s"

tulle_status tl_cl_options(const struct opencl *cl, const char *text, char options[MOST_OPTIONS],
                           tulle_error *error)
{
    const char *own = cl->kernel_options;
    bool is_large = cl->device.has_large_register_file && strstr(text, "#define MANY_REGISTERS\n");
    if (snprintf(options, MOST_OPTIONS, OPTIONS, cl->lanes, cl->base.tile_size,
                 is_large ? " -cl-intel-256-GRF-per-thread" : "", *own ? " " : "",
                 own) >= MOST_OPTIONS)
        return FAIL(error, TULLE_BAD_INPUT, "kernel_options is too long, at %zu bytes",
                    strlen(own));
    return TULLE_OK;
}

static cl_program build_cached(const struct opencl *cl, struct cache_key key, const char *options)
{
    struct pool pool = {0};
    size_t size;
    const unsigned char *binary = tl_cache_load(&pool, key, &size);
    cl_program program = NULL;
    if (binary)
        program =
            clCreateProgramWithBinary(cl->context, 1, &cl->device.id, &size, &binary, NULL, NULL);
    if (program && clBuildProgram(program, 1, &cl->device.id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    tl_pool_free(&pool);
    return program;
}

static void describe_build_failure(const struct opencl *cl, cl_program program, tulle_error *error)
{
    size_t size = 0;
    (void)clGetProgramBuildInfo(program, cl->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        (void)clGetProgramBuildInfo(program, cl->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    tl_describe(error, "clBuildProgram failed on %s: CL_BUILD_PROGRAM_FAILURE\n%s",
                cl->device.info.name, log ? log : "");
    free(log);
}

/* The caller releases `*program`, after a failure too. */
static tulle_status compile(const struct opencl *cl, const char *text, const char *options,
                            cl_program *program, tulle_error *error)
{
    cl_int code;
    *program = clCreateProgramWithSource(cl->context, 1, &text, NULL, &code);
    TRY_CODE(code, "clCreateProgramWithSource", NULL);
    code = clBuildProgram(*program, 1, &cl->device.id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE) {
        describe_build_failure(cl, *program, error);
        return TULLE_DEVICE_FAILED;
    }
    if (code == CL_INVALID_BUILD_OPTIONS && *cl->kernel_options)
        return FAIL(error, TULLE_BAD_INPUT, "%s does not take the kernel options \"%s\"",
                    cl->device.info.name, cl->kernel_options);
    TRY_CODE(code, "clBuildProgram", NULL);
    return TULLE_OK;
}

static void cache_program(cl_program program, struct cache_key key)
{
    size_t size = 0;
    (void)clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size > 0 ? calloc(size, 1) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        tl_cache_store(key, binary, size);
    free(binary);
}

static tulle_status create_kernel(const struct opencl *cl, cl_program program,
                                  struct device_kernel *kernel, tulle_error *error)
{
    const char *name = kernel->info.name;
    cl_int code;
    kernel->handle = clCreateKernel(program, name, &code);
    TRY_CODE(code, "clCreateKernel", name);
    TRY(tl_cl_size_groups(cl, kernel, error));
    memset(kernel->bound_capacity, 0, sizeof kernel->bound_capacity);
    return tl_cl_warm_up(cl, kernel, error);
}

static tulle_status create_kernels(struct opencl *cl, cl_program program, struct kernel_run kernels,
                                   tulle_error *error)
{
    tulle_status status = TULLE_OK;
    for (int i = 0; status == TULLE_OK && i < kernels.count; i++) {
        if (strcmp(kernels.list[i].file, kernels.file) == 0)
            status = create_kernel(cl, program, &kernels.list[i], error);
    }
    for (int i = 0; status != TULLE_OK && i < kernels.count; i++) {
        if (kernels.list[i].handle && strcmp(kernels.list[i].file, kernels.file) == 0) {
            clReleaseKernel(kernels.list[i].handle);
            kernels.list[i].handle = NULL;
        }
    }
    return status;
}

static tulle_status build_new(struct opencl *cl, struct kernel_run kernels, const char *text,
                              const char *options, struct cache_key key, tulle_error *error)
{
    cl_program program = NULL;
    cl->compiled++;
    tulle_status status = compile(cl, text, options, &program, error);
    if (status == TULLE_OK)
        status = create_kernels(cl, program, kernels, error);
    /* Only after the warm-up does PoCL's binary hold the code that the launches use. */
    if (status == TULLE_OK)
        cache_program(program, key);
    if (program)
        clReleaseProgram(program); /* its kernels keep it alive */
    return status;
}

tulle_status tl_cl_build_text(struct opencl *cl, struct kernel_run kernels, const char *text,
                              enum build_mode mode, tulle_error *error)
{
    char options[MOST_OPTIONS];
    TRY(tl_cl_options(cl, text, options, error));
    struct cache_key key = tl_cache_key(&cl->device.info, options, text);
    tulle_status status = TULLE_OK;
    int claim = -1;
    tl_cl_lock();
    cl_program program = build_cached(cl, key, options);
    if (!program && mode != BUILD_IF_CACHED && tl_cache_claim(key, mode == BUILD_ALWAYS, &claim)) {
        program = build_cached(cl, key, options);
        if (!program)
            status = build_new(cl, kernels, text, options, key, error);
        tl_cache_release(claim);
    }
    if (program) {
        status = create_kernels(cl, program, kernels, error);
        clReleaseProgram(program);
    }
    tl_cl_unlock();
    return status;
}

tulle_status tl_cl_build(struct opencl *cl, const char *file, tulle_error *error)
{
    char *text;
    tulle_status status = tl_cl_program_text(cl, file, &text, error);
    if (status == TULLE_OK)
        status = tl_cl_build_text(cl, (struct kernel_run){cl->kernels, cl->kernel_count, file},
                                  text, BUILD_ALWAYS, error);
    free(text);
    return status;
}
