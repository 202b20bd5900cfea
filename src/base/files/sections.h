/* A stored file as named sections of bytes, between a header and a checksum. A reader asks by name,
 * so sections may be added and dropped. docs/internals/layouts.md has the layout. */
#ifndef TL_BASE_FILES_SECTIONS_H
#define TL_BASE_FILES_SECTIONS_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

enum { SECTION_NAME_BYTES = 56 }; /* with the terminating zero */

struct section_format {
    const char *magic; /* 8 characters */
    const char *noun;  /* for messages, such as "checkpoint" */
    uint32_t version;
    uint32_t oldest; /* the oldest version that is still read; 0 for only `version` */
};

/* A failure to write shows at the end. */
struct section_writer {
    FILE *stream;
    uint64_t checksum;
    bool failed;
    const char *prefix; /* of each name that is put, or NULL */
};

struct section_writer tl_sections_begin(FILE *stream, const struct section_format *format);
void tl_section_put(struct section_writer *writer, const void *data, size_t size, const char *name,
                    ...) __attribute__((format(printf, 4, 5)));
/* Returns whether all was written. Otherwise errno says why. */
bool tl_sections_end(struct section_writer *writer);

/* The data is aligned to 8 bytes if the file's bytes are. */
struct section {
    const void *data; /* NULL where there is none */
    size_t size;
};

struct sections {
    const char *path;
    const unsigned char *first, *end;
    uint32_t version;
    const char *prefix; /* of each name that is looked for, or NULL */
};

/* Checks the header, the framing and the checksum. The bytes must outlive `sections`. */
tulle_status tl_sections_open(const char *path, const void *bytes, size_t size,
                              const struct section_format *format, struct sections *sections,
                              tulle_error *error);
struct section tl_section_find(const struct sections *sections, const char *name, ...)
    __attribute__((format(printf, 2, 3)));
/* Iterates over the sections; `*cursor` starts as NULL. Returns false after the last. */
bool tl_section_next(const struct sections *sections, const unsigned char **cursor,
                     char name[SECTION_NAME_BYTES], struct section *section);
/* Copies a section that must have this size. */
tulle_status tl_section_copy(const struct sections *sections, const char *name, void *data,
                             size_t size, tulle_error *error);
/* The same, but leaves `data` as it is if there is no such section. */
tulle_status tl_section_copy_optional(const struct sections *sections, const char *name, void *data,
                                      size_t size, tulle_error *error);

#define REFUSE_SECTION(sections, name, fault, error)                                               \
    FAIL(error, TULLE_BAD_INPUT, "%s: its \"%s\" %s", (sections)->path, name, fault)
#define SECTION_BAD_SIZE "is missing or of the wrong size"
#define SECTION_BAD_VALUE "has a value out of range"

#endif
