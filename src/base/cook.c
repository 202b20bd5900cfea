#include "base/cook.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { ALIGNMENT = 8 };

#define KEY_NAME "%016" PRIx64 "%016" PRIx64

const struct section_format tl_cooked_format = {"TULLECOO", "cooked file", .version = 4};

struct cook_entry {
    struct cook_key key;
    struct archive archive; /* owns its bytes, unless it was read from the file */
    struct cook_entry *next;
};

static _Thread_local struct cook_cache *cache_in_use;

struct cook_cache *tl_use_cook_cache(struct cook_cache *cache)
{
    struct cook_cache *before = cache_in_use;
    cache_in_use = cache;
    return before;
}

bool tl_is_cooking(void)
{
    return cache_in_use != NULL;
}

bool tl_cook_cache_write(const struct cook_cache *cache, FILE *stream)
{
    struct section_writer writer = tl_sections_begin(stream, &tl_cooked_format);
    for (const struct cook_entry *entry = cache->first; entry; entry = entry->next)
        tl_section_put(&writer, entry->archive.bytes, entry->archive.used, KEY_NAME,
                       entry->key.words[0], entry->key.words[1]);
    return tl_sections_end(&writer);
}

void tl_cook_cache_free(struct cook_cache *cache)
{
    while (cache->first) {
        struct cook_entry *entry = cache->first;
        cache->first = entry->next;
        if (!entry->archive.is_reading)
            free(entry->archive.bytes);
        free(entry);
    }
    *cache = (struct cook_cache){0};
}

struct cook_key tl_key_of(const char *step)
{
    struct cook_key key = {{0, 0}};
    tl_key_add(&key, tulle_version(), strlen(tulle_version()), 1);
    tl_key_add(&key, step, strlen(step), 1);
    return key;
}

void tl_key_add(struct cook_key *key, const void *data, size_t count, size_t size)
{
    if (!cache_in_use)
        return;
    XXH128_hash_t part = XXH3_128bits(data, data ? count * size : 0);
    const uint64_t both[] = {key->words[0], key->words[1], part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(both, sizeof both);
    *key = (struct cook_key){{whole.high64, whole.low64}};
}

/* The archive's next `count` items, or NULL. */
static void *advance(struct archive *archive, size_t count, size_t size)
{
    archive->failed |= count > SIZE_MAX / 4 / size;
    if (archive->failed)
        return NULL;
    size_t start = archive->used,
           end = start + (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!archive->is_reading) {
        unsigned char *bytes = realloc(archive->bytes, end + 1);
        if (bytes) {
            memset(bytes + start, 0, end - start);
            archive->bytes = bytes;
            archive->size = end;
        }
        archive->failed = !bytes;
    }
    archive->failed |= end > archive->size;
    archive->used = end;
    return archive->failed ? NULL : archive->bytes + start;
}

void tl_archive_value(struct archive *archive, void *value, size_t size)
{
    void *stored = advance(archive, 1, size);
    if (stored)
        memcpy(archive->is_reading ? value : stored, archive->is_reading ? stored : value, size);
}

void tl_archive_array(struct archive *archive, void *pointer, size_t count, size_t size)
{
    void *stored = advance(archive, count, size), *items = NULL;
    if (!archive->is_reading) {
        memcpy((void *)&items, pointer, sizeof items);
        if (stored && count > 0)
            memcpy(stored, items, count * size);
        return;
    }
    items = stored && archive->copies ? tl_pool_take(archive->copies, count, size) : stored;
    if (items && items != stored)
        memcpy(items, stored, count * size);
    archive->failed |= !items;
    memcpy(pointer, (void *)&items, sizeof items);
}

void tl_archive_indices(struct archive *archive, void *pointer, size_t count, size_t size,
                        long least, long end)
{
    const int *indices = NULL;
    tl_archive_array(archive, pointer, count, size);
    memcpy((void *)&indices, pointer, sizeof indices);
    if (!archive->is_reading || archive->failed)
        return;
    bool out_of_range = false;
    for (size_t i = 0; i < count * size / sizeof *indices; i++)
        out_of_range |= indices[i] < least || indices[i] >= end;
    archive->failed = out_of_range;
}

static bool read_entry(const struct cook_cache *cache, struct cook_key key,
                       const struct cook_step *step, void *work, struct archive *archive)
{
    struct section found = tl_section_find(&cache->file, KEY_NAME, key.words[0], key.words[1]);
    if (!found.data)
        return false;
    *archive =
        (struct archive){.is_reading = true, .bytes = (void *)found.data, .size = found.size};
    step->list(archive, work);
    return !archive->failed && archive->used == archive->size;
}

tulle_status tl_cook(struct cook_key key, const struct cook_step *step, void *work,
                     tulle_error *error)
{
    struct cook_cache *cache = cache_in_use;
    struct archive archive = {0};
    bool was_read = cache && read_entry(cache, key, step, work, &archive);
    if (!was_read) {
        /* Nested steps are not cached, since only the outer result will be asked for. */
        cache_in_use = NULL;
        tulle_status status = step->make(work, error);
        cache_in_use = cache;
        if (status != TULLE_OK || !cache)
            return status;
    }
    for (const struct cook_entry *entry = cache->first; entry; entry = entry->next)
        if (memcmp(&entry->key, &key, sizeof key) == 0)
            return TULLE_OK;
    struct cook_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return OUT_OF_MEMORY(error);
    *(cache->last ? &cache->last->next : &cache->first) = entry;
    cache->last = entry;
    entry->key = key;
    if (was_read)
        entry->archive = archive;
    else
        step->list(&entry->archive, work);
    cache->missed += !was_read;
    return entry->archive.failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}
