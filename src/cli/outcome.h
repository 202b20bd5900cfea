/* Turns failure into a message and an exit status. */
#ifndef TL_OUTCOME_H
#define TL_OUTCOME_H

#include <jansson.h>
#include <tulle/status.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* In quotes, to standard output. A name from a file must not steer the terminal. */
void tl_print_name(const char *name);

/* Prints "tulle: " and a line to standard error. */
void tl_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error, unless the status is TULLE_OK, and returns the status's exit code. */
int tl_conclude(tulle_status status, const tulle_error *error);

/* Prints and releases it, and returns the exit code. NULL stands for a lack of memory. */
int tl_print_json(json_t *json);

/* Says so, with the cause, where this choice of a device falls back to the reference. It is for
 * commands that print no scene's notices. */
void tl_tell_fallback(int device);

#endif
