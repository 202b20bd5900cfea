/* The kinds of value that options and operands take. */
#ifndef TL_VALUES_H
#define TL_VALUES_H

#include <stdbool.h>
#include <stddef.h>

enum path_kind { NO_PATH, FILE_PATH, FOLDER_PATH };

struct value_kind {
    bool (*read)(const char *text, void *value); /* false refuses the text */
    const char *expected;                 /* what it takes beside its words; NULL for nothing */
    const char *(*word_at)(size_t index); /* NULL past the last; itself NULL where it has none */
    bool is_list;                         /* several may be joined by commas */
    enum path_kind path;
};

/* These store a const char *. */
extern const struct value_kind tl_text_value, tl_file_value, tl_folder_value;

/* These store an int. */
extern const struct value_kind tl_device_value, tl_lanes_value, tl_count_value;
extern const struct value_kind tl_frame_value;  /* 0 to TULLE_MAX_FRAMES */
extern const struct value_kind tl_frames_value; /* 1 to TULLE_MAX_FRAMES */

/* Stores a double above 0. */
extern const struct value_kind tl_length_value;

/* Refuses the empty string. */
bool tl_read_text(const char *text, void *value);
bool tl_read_integer(const char *text, int least, int most, int *value);

/* The index of `text` among the words, or -1. */
int tl_find_word(const char *(*word_at)(size_t index), const char *text);

/* Calls `read` with each of the parts between commas, until it refuses one. */
bool tl_read_list(const char *text, bool (*read)(const char *part, void *value), void *value);

struct phrase {
    char text[512];
};

/* All that it takes, such as "1, 4, 8 or 16". */
struct phrase tl_describe_value(const struct value_kind *kind);

#endif
