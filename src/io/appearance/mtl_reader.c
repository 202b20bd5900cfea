/* MTL in, with the statements for physically based shading that Blender and others add. Colours
 * are taken as linear, as Blender takes them. */
#include "io/appearance/mtl.h"
#include "io/inputs.h"
#include "io/stream/number.h"
#include "io/stream/words.h"

#include <jansson.h>
#include <tulle/image.h>
#include <unistd.h>

enum { MOST_NUMBERS = 3, MOST_STATEMENTS = 64 };

struct mtl_reader {
    const char *path;
    struct words words;
    struct appearance *appearance;
    json_t *indices;           /* of the materials that are yet to be defined, by name */
    struct material *material; /* NULL within one that the mesh does not use */
    int statements;            /* of that one */
    bool has_roughness;
    struct pool *pool, scratch;
    tulle_error *error;
};

static bool word_is(const struct words *words, const char *word)
{
    return (size_t)(words->end - words->start) == strlen(word) &&
           strncasecmp(words->start, word, strlen(word)) == 0;
}

/* From the current word to the end of its line, since a name may hold spaces and '#'. */
static char *rest_of_line(const struct words *words, struct pool *pool)
{
    size_t length = strcspn(words->start, "\r\n");
    while (length > 0 && strchr(" \t", words->start[length - 1]))
        length--;
    return tl_print(pool, "%.*s", (int)(length < PATH_MAX ? length : PATH_MAX), words->start);
}

/* Stops before any other word. Returns how many there were. */
static size_t read_numbers(struct words *words, double *numbers, size_t room)
{
    size_t count = 0;
    struct words next = *words;
    for (double number = 0; count < room && tl_next_word(&next) &&
                            tl_parse_number(next.start, next.end, &number) && fabs(number) < 1e30;
         *words = next)
        numbers[count++] = number;
    return count;
}

/* Files often name a place on their author's disk, so a file of that name beside them serves too.
 */
static const char *locate(const char *beside, char *name, struct pool *pool)
{
    for (char *at = name; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    size_t length = strlen(name);
    if (length > 2 && name[0] == '"' && name[length - 1] == '"') {
        name[length - 1] = '\0';
        name++;
    }
    int folder = (int)(base_name(beside) - beside);
    const char *given = tl_print(pool, "%.*s%s", *name == '/' ? 0 : folder, beside, name);
    const char *near = tl_print(pool, "%.*s%s", folder, beside, base_name(name));
    if (!given || !near)
        return NULL;
    return access(given, F_OK) != 0 && access(near, F_OK) == 0 ? near : given;
}

/* Leaves the words at the file's name. False where there is none. */
static bool read_options(struct words *words, struct map *map)
{
    while (tl_next_word(words) && *words->start == '-') {
        double numbers[MOST_NUMBERS] = {0};
        if (word_is(words, "-s") || word_is(words, "-o")) {
            double *pair = word_is(words, "-s") ? map->scale : map->offset;
            read_numbers(words, pair, 2);
            read_numbers(words, numbers, 1);
        } else if (word_is(words, "-bm")) {
            read_numbers(words, &map->strength, 1);
        } else if (word_is(words, "-clamp")) {
            tl_next_word(words);
            map->wraps[0] = map->wraps[1] = word_is(words, "on") ? WRAP_CLAMP : WRAP_REPEAT;
        } else if (word_is(words, "-imfchan")) {
            tl_next_word(words);
            map->channel = word_is(words, "g")   ? GREEN
                           : word_is(words, "b") ? BLUE
                           : word_is(words, "m") ? ALPHA
                                                 : RED;
        } else if (read_numbers(words, numbers, MOST_NUMBERS) == 0) {
            tl_next_word(words);
        }
    }
    return words->end > words->start;
}

/* Blender writes a normal map as a bump map, and other programs a map of heights, which is grey. */
static bool holds_normals(const struct picture *picture)
{
    tulle_image image;
    if (picture->channels < 3 ||
        tulle_image_decode("", picture->bytes.data, picture->bytes.size, &image, NULL) != TULLE_OK)
        return false;
    double excess = 0; /* of blue, which is along the surface's own normal */
    size_t count = (size_t)image.width * image.height;
    for (size_t i = 0; i < count; i++)
        excess += image.pixels[4 * i + BLUE] - image.pixels[4 * i + GREEN];
    tulle_image_destroy(&image);
    return excess > 0.2 * UINT16_MAX * (double)count;
}

static tulle_status read_map(struct mtl_reader *reader, struct map map)
{
    bool is_bump = map.role == MAP_NORMAL && strcmp(map.key, "norm") != 0;
    struct picture *picture = NULL;
    if (!read_options(&reader->words, &map))
        return TULLE_OK;
    char *name = rest_of_line(&reader->words, &reader->scratch);
    const char *path = name ? locate(reader->path, name, &reader->scratch) : NULL;
    if (!path)
        return OUT_OF_MEMORY(reader->error);
    TRY(tl_read_picture(reader->appearance, path, reader->pool, &picture, reader->error));
    map.picture = picture;
    if (map.role == MAP_OPACITY && map.channel == RED && picture->channels % 2 == 0)
        map.channel = ALPHA;
    if (is_bump && !holds_normals(picture))
        map.role = MAP_OF_MTL;
    return tl_add_map(reader->material, map, reader->pool) ? TULLE_OK
                                                           : OUT_OF_MEMORY(reader->error);
}

static double share(double number)
{
    return fmin(fmax(number, 0), 1);
}

/* `Ns` is turned into roughness as Blender does it. */
static void take_numbers(struct mtl_reader *reader, const char *word, const double *numbers,
                         size_t count)
{
    struct material *material = reader->material;
    for (size_t i = 0; i < 3; i++) {
        if (!strcmp(word, "Kd"))
            material->color[i] = share(numbers[i < count ? i : 0]);
        else if (!strcmp(word, "Ke"))
            material->emission[i] = share(numbers[i < count ? i : 0]);
    }
    material->has_color |= !strcmp(word, "Kd");
    if (!strcmp(word, "d"))
        material->opacity = share(numbers[0]);
    else if (!strcmp(word, "Pm"))
        material->metallic = share(numbers[0]);
    else if (!strcmp(word, "Pr"))
        material->roughness = share(numbers[0]);
    else if (!strcmp(word, "Ns") && !reader->has_roughness)
        material->roughness = 1 - sqrt(share(numbers[0] / 1000));
    reader->has_roughness |= !strcmp(word, "Pr");
}

/* Statements of numbers are kept, for the libraries that are written. */
static tulle_status read_values(struct mtl_reader *reader, const char *word)
{
    struct material *material = reader->material;
    const char *start = reader->words.end;
    double numbers[MOST_NUMBERS];
    size_t count = read_numbers(&reader->words, numbers, MOST_NUMBERS);
    if (count == 0 || reader->words.end - start > PATH_MAX)
        return TULLE_OK;
    take_numbers(reader, word, numbers, count);
    material->mtl_statements = tl_print(reader->pool, "%s%s%.*s\n", material->mtl_statements, word,
                                        (int)(reader->words.end - start), start);
    return material->mtl_statements ? TULLE_OK : OUT_OF_MEMORY(reader->error);
}

/* Beside a texture, exporters leave any grey for the number that should multiply it. */
static void finish_material(struct material *material)
{
    if (!material)
        return;
    double *color = material->color, *emission = material->emission;
    if (tl_find_map(material, MAP_COLOR) && color[0] == color[1] && color[1] == color[2])
        color[0] = color[1] = color[2] = 1;
    material->has_color |= tl_find_map(material, MAP_COLOR) != NULL;
    if (tl_find_map(material, MAP_EMISSION) && emission[0] + emission[1] + emission[2] == 0)
        emission[0] = emission[1] = emission[2] = 1;
    if (tl_find_map(material, MAP_ROUGHNESS))
        material->roughness = 1;
    if (tl_find_map(material, MAP_METALLIC))
        material->metallic = 1;
    if (material->opacity < 1 || tl_find_map(material, MAP_OPACITY))
        material->alpha_mode = ALPHA_BLEND;
}

static tulle_status begin_material(struct mtl_reader *reader)
{
    finish_material(reader->material);
    reader->material = NULL;
    tl_next_word(&reader->words);
    const char *name = rest_of_line(&reader->words, &reader->scratch);
    if (!name)
        return OUT_OF_MEMORY(reader->error);
    const json_t *index = json_object_get(reader->indices, name);
    if (!index)
        return TULLE_OK;
    reader->material = &reader->appearance->materials[json_integer_value(index)];
    reader->material->mtl_statements = "";
    reader->statements = 0;
    reader->has_roughness = false;
    json_object_del(reader->indices, name);
    return TULLE_OK;
}

static tulle_status read_statement(struct mtl_reader *reader)
{
    static const char *const values[] = {"Ka", "Kd",  "Ks",    "Ke",     "Tf",   "Ns",
                                         "Ni", "d",   "Tr",    "Pr",     "Pm",   "Ps",
                                         "Pc", "Pcr", "aniso", "anisor", "illum"};
    static const struct {
        const char *word;
        enum map_role role;
    } maps[] = {{"map_Kd", MAP_COLOR},    {"map_d", MAP_OPACITY},   {"map_Pr", MAP_ROUGHNESS},
                {"map_Pm", MAP_METALLIC}, {"map_Ke", MAP_EMISSION}, {"norm", MAP_NORMAL},
                {"map_Bump", MAP_NORMAL}, {"bump", MAP_NORMAL},     {"map_Ka", MAP_OF_MTL},
                {"map_Ks", MAP_OF_MTL},   {"map_Ns", MAP_OF_MTL},   {"map_Ps", MAP_OF_MTL},
                {"map_refl", MAP_OF_MTL}, {"disp", MAP_OF_MTL}};
    struct words *words = &reader->words;
    if (!tl_next_word(words))
        return TULLE_OK;
    if (word_is(words, "newmtl"))
        return begin_material(reader);
    if (!reader->material || ++reader->statements > MOST_STATEMENTS)
        return TULLE_OK;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (word_is(words, values[i]))
            return read_values(reader, values[i]);
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        struct map map = plain_map(maps[i].role);
        map.key = maps[i].word;
        if (word_is(words, map.key))
            return tl_excuse(reader->appearance, read_map(reader, map), reader->pool,
                             reader->error);
    }
    return TULLE_OK;
}

static tulle_status read_library(struct mtl_reader *reader, const char *path)
{
    struct bytes text;
    struct inputs *watching = tl_watch_inputs(NULL); /* it changes no motion */
    tulle_status status = tl_read_text_file(path, &reader->scratch, &text, reader->error);
    tl_watch_inputs(watching);
    TRY(status);
    if (!tl_note_side_file(reader->appearance, path, reader->pool))
        return OUT_OF_MEMORY(reader->error);
    reader->path = path;
    reader->words = words_of(text.data);
    reader->material = NULL;
    do
        TRY(read_statement(reader));
    while (tl_next_statement(&reader->words));
    finish_material(reader->material);
    return TULLE_OK;
}

/* A statement names one file, with spaces in its name, or else several. */
static tulle_status read_named(struct mtl_reader *reader, const char *mesh_path, char *line)
{
    const char *whole = locate(mesh_path, line, &reader->scratch);
    if (!whole)
        return OUT_OF_MEMORY(reader->error);
    if (access(whole, F_OK) == 0 || !strstr(line, ".mtl "))
        return read_library(reader, whole);
    for (char *next = NULL, *name = strtok_r(line, " \t", &next); name;
         name = strtok_r(NULL, " \t", &next)) {
        const char *path = locate(mesh_path, name, &reader->scratch);
        TRY(path ? tl_excuse(reader->appearance, read_library(reader, path), reader->pool,
                             reader->error)
                 : OUT_OF_MEMORY(reader->error));
    }
    return TULLE_OK;
}

static tulle_status read_all(struct mtl_reader *reader, const char *mesh_path)
{
    struct appearance *appearance = reader->appearance;
    char *lines = tl_print(&reader->scratch, "%s", appearance->libraries), *next = NULL;
    if (!lines || !reader->indices)
        return OUT_OF_MEMORY(reader->error);
    for (size_t i = 0; i < appearance->material_count; i++)
        if (json_object_set_new_nocheck(reader->indices, appearance->materials[i].name,
                                        json_integer((json_int_t)i)) != 0)
            return OUT_OF_MEMORY(reader->error);
    for (char *line = strtok_r(lines, "\n", &next); line; line = strtok_r(NULL, "\n", &next))
        TRY(tl_excuse(appearance, read_named(reader, mesh_path, line), reader->pool,
                      reader->error));
    return TULLE_OK;
}

tulle_status tl_read_libraries(const char *path, struct pool *pool, struct appearance *appearance,
                               tulle_error *error)
{
    if (!appearance->libraries || appearance->material_count == 0)
        return TULLE_OK;
    struct mtl_reader reader = {
        .appearance = appearance, .indices = json_object(), .pool = pool, .error = error};
    tulle_status status = read_all(&reader, path);
    appearance->libraries = NULL;
    json_decref(reader.indices);
    tl_pool_free(&reader.scratch);
    return status;
}
