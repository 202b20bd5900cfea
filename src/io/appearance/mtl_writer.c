/* MTL out, and copies of the textures beside it. */
#include "io/appearance/mtl.h"

static void put_numbers(struct sink *sink, const char *before, const double *numbers, size_t count)
{
    tl_put_text(sink, before);
    for (size_t i = 0; i < count; i++)
        tl_put_number(sink, " ", numbers[i]);
}

static void put_values(struct sink *sink, const struct material *material)
{
    if (material->has_color)
        put_numbers(sink, "\nKd", material->color, 3);
    put_numbers(sink, "\nKe", material->emission, 3);
    tl_put_number(sink, "\nd ", material->alpha_mode == ALPHA_OPAQUE ? 1 : material->opacity);
    tl_put_number(sink, "\nNs ", 1000 * pow(1 - material->roughness, 2));
    tl_put_number(sink, "\nPr ", material->roughness);
    tl_put_number(sink, "\nPm ", material->metallic);
    tl_put_text(sink, "\n");
}

/* OBJ has one set of UVs, and MTL cannot turn a texture. */
static void put_map(struct sink *sink, const char *stem, const struct map *map)
{
    static const char *const words[MAP_OF_GLTF] = {
        [MAP_COLOR] = "map_Kd",    [MAP_OPACITY] = "map_d",   [MAP_ROUGHNESS] = "map_Pr",
        [MAP_METALLIC] = "map_Pm", [MAP_EMISSION] = "map_Ke", [MAP_NORMAL] = "map_Bump"};
    const char *word = map->role == MAP_OF_GLTF ? NULL : map->key ? map->key : words[map->role];
    if (!word || map->uv_set > 0)
        return;
    tl_put_text(sink, word);
    if (map->scale[0] != 1 || map->scale[1] != 1)
        put_numbers(sink, " -s", (const double[]){map->scale[0], map->scale[1], 1}, 3);
    if (map->offset[0] != 0 || map->offset[1] != 0)
        put_numbers(sink, " -o", (const double[]){map->offset[0], map->offset[1], 0}, 3);
    if (map->strength != 1)
        tl_put_number(sink, " -bm ", map->strength);
    if (map->wraps[0] == WRAP_CLAMP && map->wraps[1] == WRAP_CLAMP)
        tl_put_text(sink, " -clamp on");
    if (map->channel == GREEN || map->channel == BLUE)
        tl_put_text(sink, map->channel == GREEN ? " -imfchan g" : " -imfchan b");
    tl_put_format(sink, " " PICTURE_NAME "\n", stem, map->picture->number, map->picture->extension);
}

static void put_library(struct sink *sink, const struct appearance *appearance)
{
    for (size_t i = 0; i < appearance->material_count; i++) {
        const struct material *material = &appearance->materials[i];
        tl_put_format(sink, "%snewmtl %s", i > 0 ? "\n" : "", material->word);
        if (material->mtl_statements) {
            tl_put_text(sink, "\n");
            tl_put_text(sink, material->mtl_statements);
        } else {
            put_values(sink, material);
        }
        for (const struct map *map = material->maps; map; map = map->next)
            put_map(sink, appearance->stem, map);
    }
}

static bool list_file(struct side_file file, struct pool *pool, struct side_file **files)
{
    struct side_file *listed = TAKE(pool, struct side_file, 1);
    if (!listed || !file.name)
        return false;
    *listed = file;
    listed->next = *files;
    *files = listed;
    return true;
}

bool tl_list_side_files(const struct appearance *appearance, bool with_library, struct pool *pool,
                        struct side_file **files)
{
    const char *stem = appearance->stem;
    if (!stem)
        return true;
    for (const struct picture *picture = appearance->pictures; picture; picture = picture->next) {
        const char *name = tl_print(pool, PICTURE_NAME, stem, picture->number, picture->extension);
        if (!list_file((struct side_file){name, appearance, picture, NULL}, pool, files))
            return false;
    }
    return !with_library ||
           list_file((struct side_file){tl_print(pool, LIBRARY_NAME, stem), appearance, NULL, NULL},
                     pool, files);
}

tulle_status tl_write_side_file(const struct side_file *file, const char *folder,
                                struct manifest *manifest, tulle_error *error)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, file->name) >= (int)sizeof path)
        return FAIL(error, TULLE_IO_FAILED, "cannot write %s: its path is too long", file->name);
    struct temporary_file temporary;
    TRY(tl_temporary_open_listed(&temporary, manifest, path, error));
    struct sink sink = {.stream = temporary.stream};
    if (file->picture)
        tl_put(&sink, file->picture->bytes.data, file->picture->bytes.size);
    else
        put_library(&sink, file->appearance);
    return tl_temporary_close(
        &temporary, tl_sink_flush(&sink) ? TULLE_OK : tl_temporary_failure(&temporary, error),
        error);
}
