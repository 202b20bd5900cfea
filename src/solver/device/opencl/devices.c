#include "solver/device/opencl/devices.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 1024 };

struct device_list {
    struct platforms platforms;
    struct device items[MOST_DEVICES];
    int count;
};

/* A failed query leaves the value as it was: zero. */
#define QUERY(id, name, value) (void)clGetDeviceInfo(id, name, sizeof(value), &(value), NULL)

/* Some drivers pad their names with spaces. */
static void copy_trimmed(char *to, size_t size, const char *from)
{
    from += strspn(from, " ");
    size_t length = strnlen(from, size - 1);
    while (length > 0 && from[length - 1] == ' ')
        length--;
    memcpy(to, from, length);
    to[length] = '\0';
}

static void query_text(cl_device_id id, cl_device_info name, char *to, size_t size)
{
    char text[LONGEST_TEXT] = "";
    QUERY(id, name, text);
    copy_trimmed(to, size, text);
}

const char *tl_cl_device_fault(cl_device_id id)
{
    cl_bool available = CL_FALSE, compiles = CL_FALSE;
    QUERY(id, CL_DEVICE_AVAILABLE, available);
    QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    char language[sizeof "OpenCL C 1.2"];
    query_text(id, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language);
    if (!available)
        return "is not available";
    if (!compiles)
        return "has no compiler";
    return strcmp(language, "OpenCL C 1.2") < 0 ? "lacks OpenCL C 1.2" : NULL;
}

static bool has_extension(cl_device_id id, const char *name)
{
    size_t size = 0;
    (void)clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    bool has = names &&
               clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, size, names, NULL) == CL_SUCCESS &&
               strstr(names, name);
    free(names);
    return has;
}

static tulle_device_kind kind_of(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return TULLE_DEVICE_KIND_GPU;
    return (type & CL_DEVICE_TYPE_CPU) ? TULLE_DEVICE_KIND_CPU : TULLE_DEVICE_KIND_OTHER;
}

static void inspect(cl_platform_id platform, cl_device_id id, int index, struct device *device)
{
    *device = (struct device){.platform = platform, .id = id};
    cl_bool unified = CL_FALSE;
    QUERY(id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    device->shares_host_memory = unified;
    /* Intel's GPUs got that mode together with their matrix units. */
    device->has_large_register_file =
        has_extension(id, "cl_intel_subgroup_matrix_multiply_accumulate");
    QUERY(id, CL_DEVICE_TYPE, device->type);
    QUERY(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, device->float_width);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_allocation);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, device->local_bytes);

    tulle_device_info *info = &device->info;
    info->size = sizeof *info;
    info->index = index;
    info->kind = kind_of(device->type);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory);
    query_text(id, CL_DEVICE_NAME, info->name, sizeof info->name);
    query_text(id, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    char name[LONGEST_TEXT] = "";
    (void)clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    copy_trimmed(info->platform, sizeof info->platform, name);
}

static void add_platform(struct device_list *list, cl_uint index)
{
    cl_platform_id platform = list->platforms.index4[index];
    cl_device_id index4[MOST_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, index4, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES && list->count < MOST_DEVICES; i++)
        if (!tl_cl_device_fault(index4[i])) {
            inspect(platform, index4[i], list->count, &list->items[list->count]);
            list->items[list->count++].is_registered = index < list->platforms.registered;
        }
}

static struct device_list found;

/* A missing or broken driver counts as having no devices, so that it cannot hide the others. */
static void find_devices(void)
{
    tl_cl_list_platforms(&found.platforms);
    for (cl_uint i = 0; i < found.platforms.count; i++)
        add_platform(&found, i);
}

/* Drivers start up in their first query, and PoCL shows a second thread no devices, or half-made
 * ones, until that is over. So they are asked once, and other threads wait. */
static const struct device_list *all_devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    return &found;
}

const struct platforms *tl_cl_platforms(void)
{
    return &all_devices()->platforms;
}

/* Higher is better, and 0 rules the device out. */
static int merit(const struct device *device, int choice)
{
    bool gpu = device->type & CL_DEVICE_TYPE_GPU, cpu = device->type & CL_DEVICE_TYPE_CPU;
    if ((choice == TULLE_DEVICE_GPU && !gpu) || (choice == TULLE_DEVICE_CPU && !cpu))
        return 0;
    if (gpu)
        return device->shares_host_memory ? 3 : 4;
    return cpu ? 2 : 1;
}

int tl_pick_device(const struct device *devices, int count, int choice)
{
    if (choice >= 0)
        return choice < count ? choice : -1;
    int best = -1, best_merit = 0;
    for (int i = 0; i < count; i++)
        if (merit(&devices[i], choice) > best_merit) {
            best = i;
            best_merit = merit(&devices[i], choice);
        }
    return best;
}

static void describe_absence(int choice, int count, tulle_error *error)
{
    if (count == 0)
        tl_describe(error, "no OpenCL device was found: %s", tl_cl_cause_of_no_device());
    else if (choice >= 0)
        tl_describe(error, "there is no OpenCL device %d; the last is %d", choice, count - 1);
    else
        tl_describe(error, "no OpenCL device here is a %s; `tulle devices --search` says why",
                    choice == TULLE_DEVICE_GPU ? "GPU" : "CPU");
}

tulle_status tl_find_device(int choice, struct device *device, tulle_error *error)
{
    if (choice <= TULLE_DEVICE_REFERENCE)
        return FAIL(error, TULLE_BAD_INPUT, "device %d is no choice of an OpenCL device", choice);
    const struct device_list *list = all_devices();
    int index = tl_pick_device(list->items, list->count, choice);
    if (index < 0) {
        describe_absence(choice, list->count, error);
        return TULLE_NO_DEVICE;
    }
    *device = list->items[index];
    return TULLE_OK;
}

int tulle_device_count(void)
{
    return all_devices()->count;
}

static const tulle_device_info reference = {.index = TULLE_DEVICE_REFERENCE,
                                            .kind = TULLE_DEVICE_KIND_REFERENCE,
                                            .name = "reference",
                                            .platform = "C, double precision",
                                            .driver = PACKAGE_STRING,
                                            .compute_units = 1};

tulle_status tulle_device_describe(int choice, tulle_device_info *info, tulle_error *error)
{
    if (!info || info->size < sizeof *info)
        return FAIL(error, TULLE_BAD_INPUT,
                    "info must point to a tulle_device_info with its size field set");
    struct device device = {.info = reference};
    bool falls_back = choice == TULLE_DEVICE_AUTO && tulle_device_count() == 0;
    if (choice != TULLE_DEVICE_REFERENCE && !falls_back)
        TRY(tl_find_device(choice, &device, error));
    device.info.size = info->size;
    *info = device.info;
    return TULLE_OK;
}
