/* Suggestions for misspelt names. */
#ifndef TL_SPELLING_H
#define TL_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* The known word that takes the fewest edits to reach, or the first of several; NULL only where
 * `count` is 0. Case is ignored, and "bend" is near to "material.bend". */
const char *tl_nearest_word(const char *word, const char *const *known, size_t count);

/* Whether the word is not the known one, but is within one edit of it. */
bool tl_is_misspelling(const char *word, const char *known);

#endif
