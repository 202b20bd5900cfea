/* Checks of a caller's input. `label` names the object, and `what` the argument. */
#ifndef TL_CHECK_H
#define TL_CHECK_H

#include "base/error.h"
#include "base/vector.h"

#include <tulle/attribute.h>
#include <tulle/motion.h>
#include <tulle/tuning.h>

#define REFUSE(error, ...) FAIL(error, TULLE_BAD_INPUT, __VA_ARGS__)
#define REFUSE_NULL(error, name) REFUSE(error, "the argument `%s` is NULL", name)

#define REQUIRE(pointer, error)                                                                    \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return REFUSE_NULL(error, #pointer);                                                   \
    } while (0)

/* The largest coordinate or length (m), and velocity (m/s). At this distance float32's steps are
 * already 6 cm, and its fourth power is still finite there. */
#define MOST_METRES 1e6
#define LEAST_METRES 1e-9

/* s */
#define SHORTEST_STEP 1e-9
#define LONGEST_STEP 1e4
#define LATEST_TIME 1e9

/* The counts keep the solver's indices, and small multiples of them, within an int. */
enum { MOST_ELEMENTS = 1 << 26, MOST_KEYS = 1 << 24, MOST_POSES = 1 << 16 };

static inline bool is_whole_world(tulle_object handle)
{
    tulle_object world = tulle_whole_world();
    return handle.slot == world.slot && handle.generation == world.generation;
}

static inline bool tl_is_patch_size(long size)
{
    return size >= TULLE_MIN_PATCH_SIZE && size <= TULLE_MAX_PATCH_SIZE;
}

/* Copies a struct that begins with its size over `ours`, which holds the defaults. An older
 * caller's is shorter, and leaves the rest as it is. */
tulle_status tl_take_def(const char *type, const void *given, void *ours, size_t our_size,
                         tulle_error *error);
/* The other way: fills as much as the caller's struct holds, and stores its size in it. */
void tl_give_def(const void *ours, size_t our_size, void *given, size_t given_size);

tulle_status tl_check_count(const char *label, const char *what, size_t count, size_t least,
                            size_t most, tulle_error *error);
tulle_status tl_check_number(const char *label, const char *what, double number, double least,
                             double most, tulle_error *error);
tulle_status tl_check_point(const char *label, const char *what, const double *point,
                            tulle_error *error);
/* Scales a direction of any length but 0 to `unit`. */
tulle_status tl_take_normal(const char *label, const double *normal, v3 *unit, tulle_error *error);
/* Three numbers for each of `count` vertices, the first of which is called `first`. */
tulle_status tl_check_vertices(const char *label, const char *what, const double *numbers,
                               size_t first, size_t count, tulle_error *error);
tulle_status tl_check_indices(const char *label, const char *what, const uint32_t *indices,
                              size_t count, size_t vertex_count, tulle_error *error);
tulle_status tl_check_triangles(const char *label, const uint32_t *triangles, size_t count,
                                size_t vertex_count, tulle_error *error);
/* `previous` is the time of the key before, if there is one. */
tulle_status tl_check_key_time(const char *label, const char *what, size_t key, double time,
                               double previous, tulle_error *error);
/* Accepts NULL. */
tulle_status tl_check_motion(const char *label, const char *what, const tulle_motion *motion,
                             tulle_error *error);

#endif
