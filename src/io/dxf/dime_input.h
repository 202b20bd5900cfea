/* Dime's C++ reader of DXF's groups, for C. No exception leaves these functions.
 *
 * Dime's entity classes are not used: they print their errors, keep floats, and read numbers in the
 * caller's locale. */
#ifndef TL_IO_DXF_DIME_INPUT_H
#define TL_IO_DXF_DIME_INPUT_H

#include <stdbool.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Dime overruns its buffers on a longer line, or on more digits at the start of one. */
enum { DIME_LONGEST_LINE = 4000, DIME_MOST_DIGITS = 500 };

struct dime_input;

/* The stream must be a text DXF within those limits, as Dime asserts on a damaged binary one. NULL
 * where memory ran out. */
struct dime_input *tl_dime_open(FILE *stream);
void tl_dime_close(struct dime_input *input);

/* False at the end, or where the line is no group code. `value` lasts until the next call. `line`
 * is the last one read, from 1. */
bool tl_dime_next(struct dime_input *input, int *code, const char **value, int *line);

#ifdef __cplusplus
}
#endif

#endif
