#include "io/appearance/appearance.h"

#include "base/files/same_file.h"
#include "io/stream/file.h"

#include <jansson.h>
#include <stb_image.h>
#include <xxhash.h>

const struct map *tl_find_map(const struct material *material, enum map_role role)
{
    const struct map *map = material->maps;
    while (map && map->role != role)
        map = map->next;
    return map;
}

bool tl_add_map(struct material *material, struct map map, struct pool *pool)
{
    struct map **last = &material->maps;
    while (*last)
        last = &(*last)->next;
    *last = TAKE(pool, struct map, 1);
    map.next = NULL;
    if (*last)
        **last = map;
    return *last != NULL;
}

/* NULL for what is no image. TGA has no signature. */
static const char *extension_of(struct bytes bytes, bool can_decode)
{
    static const struct {
        const char *extension, *signature;
        size_t start;
    } kinds[] = {{"png", "\x89PNG", 0},  {"jpg", "\xFF\xD8\xFF", 0}, {"tif", "II*", 0},
                 {"tif", "MM", 0},       {"exr", "v/1\x01", 0},      {"webp", "WEBPVP8", 8},
                 {"ktx2", "\xABKTX", 0}, {"dds", "DDS |", 0},        {"psd", "8BPS", 0},
                 {"gif", "GIF8", 0},     {"hdr", "#?RADIANCE", 0}};
    enum { SHORTEST = 16 };
    for (size_t i = 0; bytes.size >= SHORTEST && i < COUNT_OF(kinds); i++) {
        const char *signature = kinds[i].signature;
        bool is_tiff = *signature == 'M'; /* whose next two bytes are 0 and 42 */
        if (memcmp(bytes.data + kinds[i].start, signature, strlen(signature)) == 0 &&
            (!is_tiff || (bytes.data[2] == 0 && bytes.data[3] == '*')))
            return kinds[i].extension;
    }
    return !can_decode ? NULL : *bytes.data == 'B' ? "bmp" : *bytes.data == 'P' ? "pnm" : "tga";
}

tulle_status tl_add_picture(struct appearance *appearance, const char *name, struct bytes bytes,
                            struct pool *pool, struct picture **picture, tulle_error *error)
{
    struct picture made = {.bytes.size = bytes.size, .hash = XXH3_64bits(bytes.data, bytes.size)};
    struct picture **last = &appearance->pictures;
    for (; *last; last = &(*last)->next, made.number++) {
        *picture = *last;
        if ((*last)->hash == made.hash && (*last)->bytes.size == bytes.size)
            return TULLE_OK;
    }
    if (bytes.size > INT_MAX || !stbi_info_from_memory((const stbi_uc *)bytes.data, (int)bytes.size,
                                                       &(int){0}, &(int){0}, &made.channels))
        made.channels = 0;
    made.extension = extension_of(bytes, made.channels > 0);
    if (!made.extension)
        return FAIL(error, TULLE_BAD_INPUT, "%s is no image", name);
    made.bytes.data = TAKE(pool, char, bytes.size + 1);
    *picture = TAKE(pool, struct picture, 1);
    if (!made.bytes.data || !*picture)
        return OUT_OF_MEMORY(error);
    memcpy(made.bytes.data, bytes.data, bytes.size);
    **picture = made;
    *last = *picture;
    return TULLE_OK;
}

bool tl_note_side_file(struct appearance *appearance, const char *path, struct pool *pool)
{
    struct side_input *file = TAKE(pool, struct side_input, 1);
    const char *copy = tl_print(pool, "%s", path);
    if (file && copy) {
        *file = (struct side_input){copy, appearance->inputs};
        appearance->inputs = file;
    }
    return file && copy;
}

tulle_status tl_read_picture(struct appearance *appearance, const char *path, struct pool *pool,
                             struct picture **picture, tulle_error *error)
{
    struct pool scratch = {0};
    struct bytes bytes;
    tulle_status status = tl_read_bytes(path, &scratch, &bytes, error);
    if (status == TULLE_OK)
        status = tl_add_picture(appearance, path, bytes, pool, picture, error);
    tl_pool_free(&scratch);
    TRY(status);
    return tl_note_side_file(appearance, path, pool) ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status tl_excuse(struct appearance *appearance, tulle_status status, struct pool *pool,
                       tulle_error *error)
{
    if (status != TULLE_BAD_INPUT && status != TULLE_IO_FAILED)
        return status;
    if (!appearance->notice)
        appearance->notice = tl_print(pool, "%s", error ? error->message : "a file is unreadable");
    return appearance->notice ? TULLE_OK : OUT_OF_MEMORY(error);
}

static bool suits_obj(char letter)
{
    return (unsigned char)letter > ' ' && letter != '#' && letter != '\\';
}

static bool suits_usd(char letter)
{
    return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/* `taken` has the names so far as its keys. NULL where memory ran out. */
static const char *unique_name(const char *name, bool (*suits)(char), size_t index, json_t *taken,
                               struct pool *pool)
{
    bool needs_prefix = !*name || (suits == suits_usd && *name >= '0' && *name <= '9');
    char *made = tl_print(pool, "%s%.200s", needs_prefix ? "_" : "", name);
    for (char *at = made; at && *at; at++)
        if (!suits(*at))
            *at = '_';
    while (made && json_object_get(taken, made))
        made = tl_print(pool, "%s_%zu", made, index);
    return made && json_object_set_new_nocheck(taken, made, json_true()) == 0 ? made : NULL;
}

/* What OBJ or USD could misread in a file's name becomes a tilde and its code. */
static const char *stem_of(const char *name, struct pool *pool)
{
    char *stem = TAKE(pool, char, 3 * strlen(name) + 1), *out = stem;
    for (const char *at = name; stem && *at; at++) {
        if (!suits_obj(*at) || strchr("~@%[]`", *at))
            out += snprintf(out, 4, "~%02X", (unsigned char)*at);
        else
            *out++ = *at;
    }
    return stem;
}

bool tl_name_materials(struct appearance *appearance, const char *name, struct pool *pool)
{
    json_t *words = json_object(), *identifiers = json_object();
    bool done = words && identifiers;
    for (size_t i = 0; done && i < appearance->material_count; i++) {
        struct material *material = &appearance->materials[i];
        material->word = unique_name(material->name, suits_obj, i, words, pool);
        material->identifier = unique_name(material->name, suits_usd, i, identifiers, pool);
        done = material->word && material->identifier;
    }
    json_decref(words);
    json_decref(identifiers);
    appearance->stem = appearance->material_count > 0 ? stem_of(name, pool) : NULL;
    return done && !pool->failed;
}

bool tl_appearance_has_input(const struct appearance *appearance, const char *path)
{
    for (const struct side_input *file = appearance->inputs; file; file = file->next)
        if (is_same_file(file->path, path))
            return true;
    return false;
}
