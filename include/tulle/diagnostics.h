/* What a step cost, and whether a device agrees with the reference.
 * The library owns what these calls return. It stays valid until the world's next step, and its
 * structs may gain fields at the end. */
#ifndef TULLE_DIAGNOSTICS_H
#define TULLE_DIAGNOSTICS_H

#include <tulle/plugin.h>
#include <tulle/world.h>

typedef struct tulle_step_stats {
    uint32_t substeps;
    uint32_t passes; /* solver iterations: Gauss–Seidel sweeps over the membranes in each substep */
    uint32_t replays;    /* step rejections: times that the frame was discarded and run again */
    uint64_t launches;   /* kernels enqueued, replays included */
    uint64_t host_waits; /* times that the host waited on the device */
    uint32_t searches;   /* broad-phase updates: substeps that looked for new candidate pairs */
    uint32_t pairs;      /* candidate pairs (vertex–triangle and edge–edge) cached at the end */
    double own_stretch;  /* residual strain, which incomplete convergence leaves, at the 99th
                            percentile; a fraction */
    uint32_t forced;     /* unresolved substeps: those that needed the CCD fail-safe */
    uint32_t crossings;  /* intersections: edges through triangles at the end, among objects that
                            collide */
    bool is_implicit;    /* the frame took implicit steps, and not substeps of projection */
    uint32_t iterations; /* of conjugate gradients, in all its implicit steps */
    double residual; /* the largest that a solve left, as a share of its first; 0 in projection */
    bool missed_tolerance; /* its method's tolerance was not reached, for want of substeps */
    uint32_t jumps;        /* objects whose move was taken as a cut between shots */
    uint32_t islands;      /* sets of bodies that cannot touch one another, and are stepped apart */
    uint32_t sleeping_islands; /* those of them that were at rest, and not stepped */
} tulle_step_stats;

/* Of the last step. Where islands differ, `pairs` and `crossings` are their sums, `is_implicit` is
 * true of all that were awake, and the rest are the largest. Where all slept, the method and the
 * substeps are those that they last took. */
TULLE_API const tulle_step_stats *tulle_world_last_step(const tulle_world *world);

typedef struct tulle_kernel_time {
    const char *name;
    uint64_t launches;
    double seconds; /* s, from the device's profiling events */
    /* The memory footprint in bytes, which is not a count of traffic. For each launch of a step it
     * is the size in use of every array that the kernel takes, counted once, and shared among the
     * launches of a pass. */
    uint64_t bytes;
    bool is_sparse; /* it follows a list or may return at once, and so can touch far fewer bytes */
    /* Of all its launches. A launch over items counts one for each 128, as on a GPU, even where a
     * CPU device gives each core one long work-group. */
    uint64_t work_groups;
} tulle_kernel_time;

/* Totals since the world was made with `profile`, a kernel a row, from 0; NULL past the last. */
TULLE_API const tulle_kernel_time *tulle_kernel_time_at(const tulle_world *world, size_t index);

typedef struct tulle_kernel_event {
    const char *name;
    double start;   /* s since the world's first launch, by the device's clock */
    double seconds; /* s: the launch's duration */
    /* 0 for the step's own launch; from 1 for those of tulle_world_repeat_kernel. */
    uint32_t repeat;
} tulle_kernel_event;

/* With `profile`: the launches since the last step began, in order, from 0; NULL past the last. */
TULLE_API const tulle_kernel_event *tulle_kernel_event_at(const tulle_world *world, size_t index);

/* Needs `profile`. From now on a step or a cut captures the arrays of each launch of this kernel,
 * and first runs it `repeats` more times from them; 0 ends that. The repeats appear only among the
 * events, and the world's motion is unchanged. */
TULLE_API tulle_status tulle_world_repeat_kernel(tulle_world *world, const char *name,
                                                 uint32_t repeats, tulle_error *error);

/* Times the driver's copy between two buffers of `bytes` on a device, an index or a TULLE_DEVICE_
 * value. Stores the best of a few tries, in bytes read plus bytes written a second. */
TULLE_API tulle_status tulle_device_time_copy(int device, size_t bytes, double *rate,
                                              tulle_error *error);

/* An OpenCL program, exactly as a device's compiler gets it. */
typedef struct tulle_program {
    const char *name; /* "FOLDER-FILE" for kernels/FOLDER/FILE.cl, or "plugin" */
    const char *source;
    const char *options; /* the same for all programs of one def */
} tulle_program;

/* `program` lasts until it returns. Returning false ends the visit with TULLE_STOPPED. */
typedef bool tulle_program_visitor(const tulle_program *program, void *context);

/* Calls `visit` with each built-in program that a world of `def` could build, or with the one
 * program of `plugin` where that is not NULL. `def` may be NULL. It compiles nothing, and needs no
 * device: where `auto` finds none, it gives the programs of a GPU. */
TULLE_API tulle_status tulle_visit_programs(const tulle_world_def *def, const tulle_plugin *plugin,
                                            tulle_program_visitor *visit, void *context,
                                            tulle_error *error);

/* Compiles built-in programs into the cache, for worlds of `def`, which may be NULL. `names` are
 * those of tulle_program and end with a NULL. Where `names` itself is NULL, all are compiled. */
TULLE_API tulle_status tulle_compile_programs(const tulle_world_def *def, const char *const *names,
                                              tulle_error *error);

/* The differences between the device and the reference, in all that a stage or a kernel wrote.
 * Each number has its own tolerance, which is what float32's rounding can do to it. The device is
 * wrong where `largest` is over `tolerance`. */
typedef struct tulle_stage_error {
    const char *name;
    const char *unit; /* of the four numbers below */
    double largest;   /* the largest difference that is past its tolerance, or else of all */
    double rms;       /* root mean square of the differences */
    double tolerance; /* on `largest` */
    double rms_tolerance;
    uint64_t comparisons; /* launches; 0 where the scene never ran this stage */
    const char *array;    /* that has `largest`; "" where nothing differs */
    uint64_t outliers;    /* launches in which one vector or so was off, as it is after a tie */
} tulle_stage_error;

/* While this is on, the launches of each cut, and of each step's first and last substep, also run
 * on the reference, each from the device's own state. The world's motion is unchanged. */
TULLE_API tulle_status tulle_world_set_validation(tulle_world *world, bool on, tulle_error *error);

/* Limits validation, which must be on, to the kernels that such calls name, and those that read
 * the lists that they fill. */
TULLE_API tulle_status tulle_world_validate_only(tulle_world *world, const char *name,
                                                 tulle_error *error);

/* Totals since validation was switched on, a stage of the step a row, from 0; NULL past the last.
 */
TULLE_API const tulle_stage_error *tulle_stage_error_at(const tulle_world *world, size_t index);

/* The same, a kernel a row, the cutter's too. A launch that wrote nothing is no comparison. */
TULLE_API const tulle_stage_error *tulle_kernel_error_at(const tulle_world *world, size_t index);

#endif
