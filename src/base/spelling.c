#include "base/spelling.h"

#include <stdint.h>
#include <string.h>

/* Longer words are judged by their beginnings, which bounds the time and needs no allocation. */
enum { MOST_LETTERS = 48 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Not tolower, which follows the locale of the program that embeds the library. */
static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int same(char a, char b)
{
    return lower(a) == lower(b);
}

/* An edit adds, drops or changes a letter, or swaps two neighbours. */
static size_t edits_between(const char *a, const char *b)
{
    size_t rows = strnlen(a, MOST_LETTERS);
    size_t columns = strnlen(b, MOST_LETTERS);
    size_t edits[MOST_LETTERS + 1][MOST_LETTERS + 1] = {{0}};
    for (size_t j = 0; j <= columns; j++)
        edits[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        edits[i][0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t best = least(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = least(best, edits[i - 1][j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

/* Leaving out a name's dotted prefix counts as one edit. */
static size_t distance(const char *word, const char *known)
{
    size_t whole = edits_between(word, known);
    const char *dot = strrchr(known, '.');
    return dot ? least(whole, edits_between(word, dot + 1) + 1) : whole;
}

const char *tl_nearest_word(const char *word, const char *const *known, size_t count)
{
    const char *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t edits = distance(word, known[i]);
        if (edits < fewest) {
            fewest = edits;
            nearest = known[i];
        }
    }
    return nearest;
}

bool tl_is_misspelling(const char *word, const char *known)
{
    return strcmp(word, known) != 0 && edits_between(word, known) <= 1;
}
