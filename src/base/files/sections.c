#include "base/files/sections.h"

#include <stdarg.h>
#include <string.h>
#include <xxhash.h>

enum { ALIGNMENT = 8, ORDER_MARK = 0x01020304 };

struct file_head {
    char magic[8];
    uint32_t version, order;
};

struct section_head {
    char name[SECTION_NAME_BYTES];
    uint64_t size;
};

static size_t padding_of(size_t size)
{
    return (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT;
}

/* Each piece's hash seeds the next, so the checksum is computed while streaming. */
static uint64_t summed(uint64_t checksum, const void *data, size_t size)
{
    return XXH64(data, size, checksum);
}

__attribute__((format(printf, 3, 0))) static void
spell(char name[SECTION_NAME_BYTES], const char *prefix, const char *format, va_list arguments)
{
    snprintf(name, SECTION_NAME_BYTES, "%s", prefix ? prefix : "");
    size_t length = strlen(name);
    vsnprintf(name + length, SECTION_NAME_BYTES - length, format, arguments);
}

static void put(struct section_writer *writer, const void *data, size_t size)
{
    writer->checksum = summed(writer->checksum, data, size);
    if (!writer->failed && size > 0)
        writer->failed = fwrite(data, size, 1, writer->stream) != 1;
}

struct section_writer tl_sections_begin(FILE *stream, const struct section_format *format)
{
    struct section_writer writer = {.stream = stream};
    struct file_head head = {.version = format->version, .order = ORDER_MARK};
    memcpy(head.magic, format->magic, sizeof head.magic);
    put(&writer, &head, sizeof head);
    return writer;
}

void tl_section_put(struct section_writer *writer, const void *data, size_t size, const char *name,
                    ...)
{
    static const char zeros[ALIGNMENT];
    struct section_head head = {.size = size};
    va_list arguments;
    va_start(arguments, name);
    spell(head.name, writer->prefix, name, arguments);
    va_end(arguments);
    put(writer, &head, sizeof head);
    put(writer, data, size);
    put(writer, zeros, padding_of(size));
}

bool tl_sections_end(struct section_writer *writer)
{
    uint64_t checksum = writer->checksum;
    put(writer, &checksum, sizeof checksum);
    return !writer->failed;
}

/* Returns what follows the section at `at`, or NULL where it does not fit. */
static const unsigned char *step_over(const struct sections *sections, const unsigned char *at,
                                      struct section_head *head)
{
    size_t room = (size_t)(sections->end - at);
    if (room < sizeof *head)
        return NULL;
    memcpy(head, at, sizeof *head);
    room -= sizeof *head;
    if (head->size > room || padding_of(head->size) > room - head->size)
        return NULL;
    return at + sizeof *head + head->size + padding_of(head->size);
}

static bool is_whole(const struct sections *sections, uint64_t checksum)
{
    struct section_head head;
    for (const unsigned char *at = sections->first, *next; at < sections->end; at = next) {
        next = step_over(sections, at, &head);
        if (!next)
            return false;
        checksum = summed(summed(checksum, at, sizeof head), at + sizeof head, head.size);
        checksum = summed(checksum, next - padding_of(head.size), padding_of(head.size));
    }
    return memcmp(&checksum, sections->end, sizeof checksum) == 0;
}

tulle_status tl_sections_open(const char *path, const void *bytes, size_t size,
                              const struct section_format *format, struct sections *sections,
                              tulle_error *error)
{
    struct file_head head;
    if (size < sizeof head + sizeof(uint64_t) ||
        memcmp(bytes, format->magic, sizeof head.magic) != 0)
        return FAIL(error, TULLE_BAD_INPUT, "%s: it is not a %s of tulle's", path, format->noun);
    memcpy(&head, bytes, sizeof head);
    if (head.order != ORDER_MARK)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s: it is damaged, or from a machine of the other byte order", path);
    if (head.version > format->version ||
        head.version < (format->oldest ? format->oldest : format->version))
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s: it is a %s of version %u, and this library reads up to version %u", path,
                    format->noun, head.version, format->version);
    const unsigned char *start = bytes;
    *sections = (struct sections){path, start + sizeof head, start + size - sizeof(uint64_t),
                                  head.version, NULL};
    if (!is_whole(sections, summed(0, &head, sizeof head)))
        return FAIL(error, TULLE_BAD_INPUT, "%s: its checksum is wrong; it is damaged or cut short",
                    path);
    return TULLE_OK;
}

struct section tl_section_find(const struct sections *sections, const char *name, ...)
{
    char wanted[SECTION_NAME_BYTES];
    va_list arguments;
    va_start(arguments, name);
    spell(wanted, sections->prefix, name, arguments);
    va_end(arguments);
    struct section_head head = {0};
    for (const unsigned char *at = sections->first, *next; at && at < sections->end; at = next) {
        next = step_over(sections, at, &head);
        if (strncmp(head.name, wanted, sizeof wanted) == 0)
            return (struct section){at + sizeof head, head.size};
    }
    return (struct section){NULL, 0};
}

bool tl_section_next(const struct sections *sections, const unsigned char **cursor,
                     char name[SECTION_NAME_BYTES], struct section *section)
{
    const unsigned char *at = *cursor ? *cursor : sections->first;
    struct section_head head;
    const unsigned char *next = at ? step_over(sections, at, &head) : NULL;
    if (!next)
        return false;
    memcpy(name, head.name, SECTION_NAME_BYTES);
    name[SECTION_NAME_BYTES - 1] = '\0';
    *section = (struct section){at + sizeof head, head.size};
    *cursor = next;
    return true;
}

tulle_status tl_section_copy(const struct sections *sections, const char *name, void *data,
                             size_t size, tulle_error *error)
{
    struct section found = tl_section_find(sections, "%s", name);
    if (!found.data || found.size != size)
        return REFUSE_SECTION(sections, name, SECTION_BAD_SIZE, error);
    memcpy(data, found.data, size);
    return TULLE_OK;
}

tulle_status tl_section_copy_optional(const struct sections *sections, const char *name, void *data,
                                      size_t size, tulle_error *error)
{
    return tl_section_find(sections, "%s", name).data
               ? tl_section_copy(sections, name, data, size, error)
               : TULLE_OK;
}
