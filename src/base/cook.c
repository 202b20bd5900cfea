#include "base/cook.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { ALIGNMENT = 8 };

#define KEY_NAME "%016" PRIx64 "%016" PRIx64

const struct section_format tl_cooked_format = {"TULLECOO", "cooked file", .version = 2};

struct page {
    struct cook_key key;
    struct dish dish; /* it owns its bytes unless it was served */
    struct page *next;
};

static _Thread_local struct cookbook *open_book;

struct cookbook *tl_use_cookbook(struct cookbook *book)
{
    struct cookbook *before = open_book;
    open_book = book;
    return before;
}

bool tl_is_cooking(void)
{
    return open_book != NULL;
}

bool tl_cookbook_write(const struct cookbook *book, FILE *stream)
{
    struct section_writer writer = tl_sections_begin(stream, &tl_cooked_format);
    for (const struct page *page = book->first; page; page = page->next)
        tl_section_put(&writer, page->dish.bytes, page->dish.used, KEY_NAME, page->key.words[0],
                       page->key.words[1]);
    return tl_sections_end(&writer);
}

void tl_cookbook_free(struct cookbook *book)
{
    while (book->first) {
        struct page *page = book->first;
        book->first = page->next;
        if (!page->dish.serving)
            free(page->dish.bytes);
        free(page);
    }
    *book = (struct cookbook){0};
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
    if (!open_book)
        return;
    XXH128_hash_t part = XXH3_128bits(data, data ? count * size : 0);
    const uint64_t both[] = {key->words[0], key->words[1], part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(both, sizeof both);
    *key = (struct cook_key){{whole.high64, whole.low64}};
}

/* The dish's next `count` items, or NULL. */
static void *advance(struct dish *dish, size_t count, size_t size)
{
    dish->spoilt |= count > SIZE_MAX / 4 / size;
    if (dish->spoilt)
        return NULL;
    size_t start = dish->used, end = start + (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!dish->serving) {
        unsigned char *bytes = realloc(dish->bytes, end + 1);
        if (bytes) {
            memset(bytes + start, 0, end - start);
            dish->bytes = bytes;
            dish->size = end;
        }
        dish->spoilt = !bytes;
    }
    dish->spoilt |= end > dish->size;
    dish->used = end;
    return dish->spoilt ? NULL : dish->bytes + start;
}

void tl_dish_value(struct dish *dish, void *value, size_t size)
{
    void *stored = advance(dish, 1, size);
    if (stored)
        memcpy(dish->serving ? value : stored, dish->serving ? stored : value, size);
}

void tl_dish_array(struct dish *dish, void *pointer, size_t count, size_t size)
{
    void *stored = advance(dish, count, size), *items = NULL;
    if (!dish->serving) {
        memcpy((void *)&items, pointer, sizeof items);
        if (stored && count > 0)
            memcpy(stored, items, count * size);
        return;
    }
    items = stored && dish->copies ? tl_pool_take(dish->copies, count, size) : stored;
    if (items && items != stored)
        memcpy(items, stored, count * size);
    dish->spoilt |= !items;
    memcpy(pointer, (void *)&items, sizeof items);
}

void tl_dish_indices(struct dish *dish, void *pointer, size_t count, size_t size, long least,
                     long end)
{
    const int *indices = NULL;
    tl_dish_array(dish, pointer, count, size);
    memcpy((void *)&indices, pointer, sizeof indices);
    if (!dish->serving || dish->spoilt)
        return;
    bool stray = false;
    for (size_t i = 0; i < count * size / sizeof *indices; i++)
        stray |= indices[i] < least || indices[i] >= end;
    dish->spoilt = stray;
}

static bool serve(const struct cookbook *book, struct cook_key key, const struct cook_step *step,
                  void *work, struct dish *dish)
{
    struct section found = tl_section_find(&book->file, KEY_NAME, key.words[0], key.words[1]);
    if (!found.data)
        return false;
    *dish = (struct dish){.serving = true, .bytes = (void *)found.data, .size = found.size};
    step->list(dish, work);
    return !dish->spoilt && dish->used == dish->size;
}

tulle_status tl_cook(struct cook_key key, const struct cook_step *step, void *work,
                     tulle_error *error)
{
    struct cookbook *book = open_book;
    struct dish dish = {0};
    bool served = book && serve(book, key, step, work, &dish);
    if (!served) {
        /* What a step does on its way is of no use once its result is kept. */
        open_book = NULL;
        tulle_status status = step->make(work, error);
        open_book = book;
        if (status != TULLE_OK || !book)
            return status;
    }
    for (const struct page *page = book->first; page; page = page->next)
        if (memcmp(&page->key, &key, sizeof key) == 0)
            return TULLE_OK;
    struct page *page = calloc(1, sizeof *page);
    if (!page)
        return OUT_OF_MEMORY(error);
    *(book->last ? &book->last->next : &book->first) = page;
    book->last = page;
    page->key = key;
    if (served)
        page->dish = dish;
    else
        step->list(&page->dish, work);
    book->missed += !served;
    return page->dish.spoilt ? OUT_OF_MEMORY(error) : TULLE_OK;
}
