#include "cli/values.h"

#include "base/pool.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/scene.h>

bool tl_read_text(const char *text, void *value)
{
    if (*text)
        *(const char **)value = text;
    return *text != '\0';
}

static bool read_length(const char *text, void *value)
{
    char *end = NULL;
    double length = *(double *)value = strtod(text, &end);
    return !*end && length > 0 && isfinite(length);
}

const struct value_kind tl_length_value = {read_length, .expected = "a length in metres"};

bool tl_read_integer(const char *text, int least, int most, int *value)
{
    if (!*text || text[strspn(text, "0123456789")])
        return false;
    long long number = strtoll(text, NULL, 10);
    if (number < least || number > most)
        return false;
    *value = (int)number;
    return true;
}

int tl_find_word(const char *(*word_at)(size_t index), const char *text)
{
    for (size_t i = 0; word_at(i); i++)
        if (strcmp(text, word_at(i)) == 0)
            return (int)i;
    return -1;
}

bool tl_read_list(const char *text, bool (*read)(const char *part, void *value), void *value)
{
    do {
        char part[64];
        size_t length = strcspn(text, ",");
        snprintf(part, sizeof part, "%s", text);
        if (length >= sizeof part)
            return false;
        part[length] = '\0';
        if (!read(part, value))
            return false;
        text += length;
    } while (*text++);
    return true;
}

struct phrase tl_describe_value(const struct value_kind *kind)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s",
             kind->is_list ? "one or more, joined by commas, of " : "");
    size_t words = 0;
    while (kind->word_at && kind->word_at(words))
        words++;
    size_t count = words + (kind->expected != NULL);
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(phrase.text);
        const char *between = i + 1 < count ? ", " : " or ";
        snprintf(phrase.text + used, sizeof phrase.text - used, "%s%s", i > 0 ? between : "",
                 i < words ? kind->word_at(i) : kind->expected);
    }
    return phrase;
}

static const struct {
    const char *word;
    int choice;
} devices[] = {{"auto", TULLE_DEVICE_AUTO},
               {"gpu", TULLE_DEVICE_GPU},
               {"cpu", TULLE_DEVICE_CPU},
               {"reference", TULLE_DEVICE_REFERENCE}};

static const char *device_at(size_t index)
{
    return index < COUNT_OF(devices) ? devices[index].word : NULL;
}

static bool read_device(const char *text, void *value)
{
    int named = tl_find_word(device_at, text);
    if (named >= 0)
        *(int *)value = devices[named].choice;
    return named >= 0 || tl_read_integer(text, 0, INT_MAX, value);
}

static const char *lanes_at(size_t index)
{
    static const char *const lanes[] = {"1", "4", "8", "16"};
    return index < COUNT_OF(lanes) ? lanes[index] : NULL;
}

static bool read_lanes(const char *text, void *value)
{
    return tl_find_word(lanes_at, text) >= 0 && tl_read_integer(text, 1, INT_MAX, value);
}

static bool read_count(const char *text, void *value)
{
    return tl_read_integer(text, 1, INT_MAX, value);
}

static bool read_frame(const char *text, void *value)
{
    return tl_read_integer(text, 0, TULLE_MAX_FRAMES, value);
}

static bool read_frames(const char *text, void *value)
{
    return tl_read_integer(text, 1, TULLE_MAX_FRAMES, value);
}

const struct value_kind tl_text_value = {tl_read_text, .expected = "some text"};
const struct value_kind tl_file_value = {tl_read_text, "a file", .path = FILE_PATH};
const struct value_kind tl_folder_value = {tl_read_text, "a folder", .path = FOLDER_PATH};
const struct value_kind tl_device_value = {read_device, "an index from `tulle devices`",
                                           .word_at = device_at};
const struct value_kind tl_lanes_value = {read_lanes, .word_at = lanes_at};
const struct value_kind tl_count_value = {read_count, .expected = "a whole number from 1"};
const struct value_kind tl_frame_value = {read_frame,
                                          .expected = "a whole number from 0 to 999999"};
const struct value_kind tl_frames_value = {read_frames,
                                           .expected = "a whole number from 1 to 999999"};
