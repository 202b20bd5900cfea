#include "base/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double most_seconds = 1e9;
static const double most_degrees = 1e9;

/* The first of three numbers that is NaN or beyond the bound, or -1. */
static int wild_axis(const double *numbers, double bound)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(numbers[axis]) <= bound))
            return axis;
    return -1;
}

static tulle_status check_three(const char *label, const char *what, const double *numbers,
                                double bound, tulle_error *error)
{
    int axis = wild_axis(numbers, bound);
    if (axis < 0)
        return TULLE_OK;
    return REFUSE(error, "%s: %s has %c = %.9g; it must be finite and within ±%g", label, what,
                  "xyz"[axis], numbers[axis], bound);
}

/* As check_three, for one of a list. It words nothing unless the check fails. */
static tulle_status check_one_of(const char *label, const char *what, const char *kind,
                                 size_t index, const double *numbers, double bound,
                                 tulle_error *error)
{
    if (wild_axis(numbers, bound) < 0)
        return TULLE_OK;
    char which[128];
    (void)snprintf(which, sizeof which, "%s %s %zu", what, kind, index);
    return check_three(label, which, numbers, bound, error);
}

tulle_status tl_take_def(const char *type, const void *given, void *ours, size_t our_size,
                         tulle_error *error)
{
    size_t size = *(const size_t *)given;
    if (size == 0 || size % sizeof size != 0)
        return REFUSE(error, "tulle_%s has a size of %zu; start from tulle_default_%s()", type,
                      size, type);
    if (size > our_size)
        return REFUSE(error,
                      "tulle_%s has a size of %zu, and this library knows %zu; start from "
                      "tulle_default_%s(), with a library no older than the headers",
                      type, size, our_size, type);
    memcpy(ours, given, size);
    *(size_t *)ours = our_size;
    return TULLE_OK;
}

void tl_give_def(const void *ours, size_t our_size, void *given, size_t given_size)
{
    if (!given || given_size < sizeof given_size)
        return;
    memset(given, 0, given_size);
    memcpy(given, ours, given_size < our_size ? given_size : our_size);
    *(size_t *)given = given_size;
}

tulle_status tl_check_count(const char *label, const char *what, size_t count, size_t least,
                            size_t most, tulle_error *error)
{
    if (count >= least && count <= most)
        return TULLE_OK;
    return REFUSE(error, "%s: %s is %zu; it must be from %zu to %zu", label, what, count, least,
                  most);
}

tulle_status tl_check_number(const char *label, const char *what, double number, double least,
                             double most, tulle_error *error)
{
    if (number >= least && number <= most)
        return TULLE_OK;
    return REFUSE(error, "%s: %s is %.9g; it must be from %g to %g", label, what, number, least,
                  most);
}

tulle_status tl_check_point(const char *label, const char *what, const double *point,
                            tulle_error *error)
{
    return check_three(label, what, point, MOST_METRES, error);
}

tulle_status tl_take_normal(const char *label, const double *normal, v3 *unit, tulle_error *error)
{
    /* Divided by its largest part first, so that no length overflows or vanishes when squared. */
    double largest = fmax(fabs(normal[0]), fmax(fabs(normal[1]), fabs(normal[2])));
    v3 scaled = {normal[0] / largest, normal[1] / largest, normal[2] / largest};
    if (!isfinite(v3_length(scaled)))
        return REFUSE(error, "%s: the normal is (%g, %g, %g); it must be finite and not zero",
                      label, normal[0], normal[1], normal[2]);
    *unit = v3_unit(scaled);
    return TULLE_OK;
}

tulle_status tl_check_vertices(const char *label, const char *what, const double *numbers,
                               size_t first, size_t count, tulle_error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(check_one_of(label, what, "of vertex", first + i, numbers + 3 * i, MOST_METRES, error));
    return TULLE_OK;
}

tulle_status tl_check_indices(const char *label, const char *what, const uint32_t *indices,
                              size_t count, size_t vertex_count, tulle_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (indices[i] >= vertex_count)
            return REFUSE(error, "%s: %s[%zu] is %u, but there are only %zu vertices", label, what,
                          i, indices[i], vertex_count);
    return TULLE_OK;
}

tulle_status tl_check_triangles(const char *label, const uint32_t *triangles, size_t count,
                                size_t vertex_count, tulle_error *error)
{
    for (size_t i = 0; i < 3 * count; i++)
        if (triangles[i] >= vertex_count)
            return REFUSE(error, "%s: triangle %zu uses vertex %u, but there are only %zu vertices",
                          label, i / 3, triangles[i], vertex_count);
    return TULLE_OK;
}

tulle_status tl_check_key_time(const char *label, const char *what, size_t key, double time,
                               double previous, tulle_error *error)
{
    if (!(fabs(time) <= most_seconds))
        return REFUSE(error, "%s: key %zu of %s has time %.9g; it must be finite and within ±%g",
                      label, key, what, time, most_seconds);
    if (key > 0 && time <= previous)
        return REFUSE(error, "%s: key %zu of %s has time %.9g, after one at %.9g; times must rise",
                      label, key, what, time, previous);
    return TULLE_OK;
}

tulle_status tl_check_motion(const char *label, const char *what, const tulle_motion *motion,
                             tulle_error *error)
{
    if (!motion || motion->key_count == 0)
        return TULLE_OK;
    TRY(tl_check_count(label, "key_count", motion->key_count, 0, MOST_KEYS, error));
    REQUIRE(motion->keys, error);
    TRY(tl_check_point(label, "the pivot", motion->pivot, error));
    for (size_t i = 0; i < motion->key_count; i++) {
        const tulle_key *key = &motion->keys[i];
        TRY(tl_check_key_time(label, what, i, key->time, i > 0 ? key[-1].time : 0, error));
        TRY(check_one_of(label, "rotate", "of key", i, key->rotate, most_degrees, error));
        TRY(check_one_of(label, "translate", "of key", i, key->translate, MOST_METRES, error));
    }
    return TULLE_OK;
}
