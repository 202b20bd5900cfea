/* The OpenCL back end's state, shared by the files of this folder. */
#ifndef TL_SOLVER_DEVICE_OPENCL_OPENCL_H
#define TL_SOLVER_DEVICE_OPENCL_OPENCL_H

#include "base/workspace.h"
#include "solver/device/backend.h"
#include "solver/device/opencl/cache.h"
#include "solver/device/opencl/devices.h"

struct device_array {
    cl_mem buffer;
    size_t capacity; /* only ever grows, so it also tells one buffer from the next */
};

struct device_kernel {
    struct kernel_info info;
    char file[128];   /* that holds its body */
    cl_kernel handle; /* NULL until it is first wanted */
    bool is_wanted;   /* by a dry run; the next wait builds it */
    size_t group_size;
    bool takes_rows;                           /* a plug-in's has no parameters for the table */
    size_t bound_table;                        /* as below */
    size_t bound_capacity[KERNEL_MOST_ARRAYS]; /* of the buffer that each argument was set to */
};

/* A plug-in's kernel. */
struct plugin_kernel {
    struct plugin_kernel *next;
    struct device_kernel kernel;
    char source[];
};

struct timed_launch {
    cl_event event;
    int kernel;
};

struct opencl {
    struct backend base;
    struct pool pool;
    struct device device;
    int device_index; /* as the world's def gave it */
    int lanes;
    char sizes_file[PATH_MAX];
    cl_context context;
    cl_command_queue queue;

    char *kernel_folder;
    char *kernel_options; /* the user's, or "" */
    int compiled;         /* programs that the cache did not have */

    struct device_kernel *kernels;
    int kernel_count;
    struct plugin_kernel *plugin_kernels;
    struct device_kernel copier;
    struct device_array *arrays;
    const struct array_name *array_names;
    int array_count;

    struct workspace staging; /* copies of what is queued to be written */
    size_t staged_bytes;

    struct timed_launch *timed; /* since the last wait */
    size_t timed_count, timed_capacity;
};

static inline struct opencl *opencl_of(struct backend *backend)
{
    return (struct opencl *)backend;
}

/* Both return from the caller on failure, and use its `cl` and `error`. */
#define TRY_CODE(code, call, subject)                                                              \
    TRY(cl_status(code, call, subject, cl->device.info.name, error))
#define TRY_CL(subject, call, ...) TRY_CODE(call(__VA_ARGS__), #call, subject)

/* opencl.c */
/* Held while a context or a program is made or released. Drivers share their compiler and its cache
 * among contexts, and a thread that waits here then finds the other's binary in the cache. */
void tl_cl_lock(void);
void tl_cl_unlock(void);
/* Enough of a back end to give its programs' texts, and no more. Where `auto` finds no
 * device it stands for a GPU. */
tulle_status tl_cl_create_unopened(const struct backend_def *def, struct backend **backend,
                                   tulle_error *error);

/* program_text.c */
#define MODULES_FILE "kernels/modules.def"
#define ENTRIES_FILE "kernels/launch/entries.cl"
#define PLUGIN_HEAD_FILE "kernels/plugins/interface.cl"
#define PLUGIN_TAIL_FILE "kernels/plugins/entry.cl"
tulle_status tl_cl_find_bodies(struct opencl *cl, tulle_error *error);
enum { PROGRAM_NAME_SIZE = 128 };
/* "FOLDER-FILE" for kernels/FOLDER/FILE.cl. */
void tl_cl_program_name(const char *file, char name[PROGRAM_NAME_SIZE]);
/* The caller frees `*text`, after a failure too. */
tulle_status tl_cl_program_text(const struct opencl *cl, const char *file, char **text,
                                tulle_error *error);
/* The same for a plug-in's source. */
tulle_status tl_cl_plugin_text(const struct opencl *cl, const char *source, char **text,
                               tulle_error *error);

/* program.c */
enum { MOST_OPTIONS = 4096 };
/* A program whose `text` defines MANY_REGISTERS would spill some on an Intel GPU. */
tulle_status tl_cl_options(const struct opencl *cl, const char *text, char options[MOST_OPTIONS],
                           tulle_error *error);
/* Readies every kernel of one file, or none. */
tulle_status tl_cl_build(struct opencl *cl, const char *file, tulle_error *error);

/* Those of some kernels whose bodies are in one file. */
struct kernel_run {
    struct device_kernel *list;
    int count;
    const char *file;
};

/* The first two may leave the kernels without handles: where the program is not in the cache, and
 * where another process is compiling it too. The last waits for that process. */
enum build_mode { BUILD_IF_CACHED, BUILD_IF_UNCLAIMED, BUILD_ALWAYS };

tulle_status tl_cl_build_text(struct opencl *cl, struct kernel_run kernels, const char *text,
                              enum build_mode mode, tulle_error *error);

/* build_ahead.c */
tulle_status tl_cl_build_wanted(struct opencl *cl, tulle_error *error);

/* kernel_folder.c: refuses a file in the user's folder that would change no program. */
tulle_status tl_cl_check_kernel_folder(const struct opencl *cl, tulle_error *error);

/* sizes.c */
int tl_cl_tile_size(cl_ulong local_bytes);
tulle_status tl_cl_choose_sizes(struct opencl *cl, const tulle_world_def *world,
                                tulle_error *error);
tulle_status tl_cl_size_groups(const struct opencl *cl, struct device_kernel *kernel,
                               tulle_error *error);

/* plugin_kernels.c */
tulle_status tl_cl_launch_source(struct backend *backend, const struct kernel_info *info,
                                 const char *source, size_t work, const struct launch *launch,
                                 tulle_error *error);

/* arrays.c */
tulle_status tl_cl_reserve(struct backend *backend, int array, size_t bytes, tulle_error *error);
tulle_status tl_cl_reserve_anew(struct backend *backend, int array, size_t bytes,
                                tulle_error *error);
tulle_status tl_cl_write(struct backend *backend, int array, size_t offset, size_t bytes,
                         const void *data, tulle_error *error);
tulle_status tl_cl_read(struct backend *backend, const struct transfer *list, int count,
                        tulle_error *error);
tulle_status tl_cl_copy(struct backend *backend, int from, int to, size_t bytes,
                        tulle_error *error);

/* copy_rows.c */
tulle_status tl_cl_copy_rows(struct backend *backend, int from, int to, struct rows rows,
                             tulle_error *error);

/* launches.c */
size_t tl_cl_group_count(const struct opencl *cl, const struct device_kernel *kernel, size_t work);
tulle_status tl_cl_count_groups(struct backend *backend, int kernel, size_t work, size_t *groups,
                                tulle_error *error);
tulle_status tl_cl_enqueue_rows(const struct opencl *cl, struct device_kernel *kernel,
                                struct rows rows, cl_event *event, tulle_error *error);
tulle_status tl_cl_launch_rows(struct backend *backend, int kernel, struct rows rows,
                               tulle_error *error);
tulle_status tl_cl_launch(struct backend *backend, int kernel, size_t work,
                          const struct launch *launch, tulle_error *error);
tulle_status tl_cl_launch_untimed(struct opencl *cl, struct device_kernel *kernel, size_t work,
                                  const struct launch *launch, tulle_error *error);
tulle_status tl_cl_finish(struct backend *backend, tulle_error *error);
tulle_status tl_cl_warm_up(const struct opencl *cl, struct device_kernel *kernel,
                           tulle_error *error);

#endif
