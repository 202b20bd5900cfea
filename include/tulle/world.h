/* A world holds objects and steps them together. SI units, Y up, angles in degrees.
 * One thread at a time may use a world; separate worlds share nothing, unless one was made
 * `beside` another. */
#ifndef TULLE_WORLD_H
#define TULLE_WORLD_H

#include <tulle/device.h>

typedef struct tulle_world tulle_world;

typedef struct tulle_sewing_frame tulle_sewing_frame; /* see tulle/sewing.h */
/* Returns false to cancel the sewing, which then fails with TULLE_STOPPED. It must not use the
 * world. */
typedef bool tulle_sewing_callback(const tulle_sewing_frame *frame, void *context);

typedef struct tulle_world_def {
    size_t size;  /* set by tulle_default_world_def */
    int device;   /* an index or a TULLE_DEVICE_ value */
    bool profile; /* time each kernel, at a small cost; see tulle_kernel_time_at */
    /* The SIMD width of a work-item: 1 (the form that GPUs run), 4, 8 or 16; 0 suits the device. */
    int lanes;
    /* A folder whose files replace the built-in kernel sources of the same names, or NULL. */
    const char *kernel_folder;
    bool allow_plugins; /* lets a scene load the native code and kernels that it names */
    /* Added to the OpenCL compiler's options, such as "-DNAME=1", or NULL. */
    const char *kernel_options;
    int group_size, patch_size; /* 0 for the tuned ones, or the device's; see tulle/tuning.h */
    /* A world whose device this one is to share, or NULL: see tulle/ensemble.h. Of the fields above
     * only `allow_plugins` then counts. One thread at a time may use all the worlds of a device,
     * and they may be destroyed in any order. */
    tulle_world *beside;
    /* Called at each frame of each garment that is sewn for this world, or NULL. */
    tulle_sewing_callback *on_sewing;
    void *sewing_context;
} tulle_world_def;

TULLE_API void tulle_init_world_def(tulle_world_def *def, size_t size);

static inline tulle_world_def tulle_default_world_def(void)
{
    tulle_world_def def;
    tulle_init_world_def(&def, sizeof def);
    return def;
}

/* `def` may be NULL, for the defaults. */
TULLE_API tulle_status tulle_world_create(const tulle_world_def *def, tulle_world **world,
                                          tulle_error *error);
TULLE_API void tulle_world_destroy(tulle_world *world);

/* The device that the world runs on. */
TULLE_API tulle_status tulle_world_device(const tulle_world *world, tulle_device_info *info,
                                          tulle_error *error);

/* Where the world was to choose its device and fell back to the reference, a line that says so and
 * gives the cause. Otherwise NULL. */
TULLE_API const char *tulle_world_fallback(const tulle_world *world);

/* Packs and uploads whatever changed, and builds the kernels that it needs. The next step would do
 * so itself: call this to keep set-up out of a step's time. */
TULLE_API tulle_status tulle_world_prepare(tulle_world *world, tulle_error *error);

/* Advances by one frame of `seconds`, and returns with the device finished. The tools' forces are
 * then read, blades cut, and bodies tear where they are past their limits; if any of that fails,
 * the frame is still kept. */
TULLE_API tulle_status tulle_world_step(tulle_world *world, double seconds, tulle_error *error);

/* Seconds simulated so far. */
TULLE_API double tulle_world_time(const tulle_world *world);

/* Everything about a world at one instant: objects, attributes, motion, contacts and the substep
 * controller. Stepping from a restored state repeats the same bits. A state is immutable, belongs
 * to the world that saved it, and may be restored any number of times. Restoring revives the
 * handles that were valid then, and makes later ones stale. */
typedef struct tulle_state tulle_state;

TULLE_API tulle_status tulle_state_save(tulle_world *world, tulle_state **state,
                                        tulle_error *error);
TULLE_API tulle_status tulle_state_restore(tulle_world *world, const tulle_state *state,
                                           tulle_error *error);
TULLE_API void tulle_state_destroy(tulle_state *state);

#endif
