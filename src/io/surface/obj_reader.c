/* Wavefront OBJ in. A first pass counts, so the second can allocate once and check each index
 * where it stands, even one that points ahead. */
#include "base/error.h"
#include "io/format.h"
#include "io/stream/number.h"
#include "io/stream/words.h"
#include "io/surface/obj_appearance.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <strings.h>

enum { MOST_NUMBERS = 7 }; /* x, y, z and a colour with alpha */

/* The groups that one `g`, `o` or `usemtl` statement began. They last until the next of its kind.
 */
struct open_groups {
    size_t first, end;
};

struct obj_reader {
    const char *path;
    struct words words;
    struct pool *pool;
    struct polygons *mesh;                        /* its counts are the whole file's */
    size_t vertices, uvs, faces, corners, groups; /* read so far */
    struct open_groups by_g, by_o, by_material;
    struct obj_appearance *appearance;
    bool in_geometry; /* the last line was a vertex, a UV or a face */
    tulle_error *error;
};

static tulle_status refuse(const struct obj_reader *reader, const char *cause)
{
    return FAIL(reader->error, TULLE_BAD_INPUT, "%s:%zu: %s", reader->path, reader->words.line,
                cause);
}

static tulle_status refuse_word(const struct obj_reader *reader, const char *cause)
{
    const struct words *words = &reader->words;
    int length = words->end - words->start < 40 ? (int)(words->end - words->start) : 40;
    return FAIL(reader->error, TULLE_BAD_INPUT, "%s:%zu: \"%.*s\" %s", reader->path, words->line,
                length, words->start, cause);
}

/* The count of groups is an upper bound. */
static void count_statements(const char *text, struct polygons *mesh)
{
    struct words words = words_of(text);
    do {
        tl_next_word(&words);
        mesh->vertex_count += tl_word_is(&words, "v");
        mesh->uv_count += tl_word_is(&words, "vt");
        if (tl_word_is(&words, "f")) {
            mesh->face_count++;
            while (tl_next_word(&words))
                mesh->corner_count++;
        } else if (tl_word_is(&words, "g")) {
            for (mesh->group_count++; tl_next_word(&words);)
                mesh->group_count++;
        } else if (tl_word_is(&words, "o") || tl_word_is(&words, "usemtl")) {
            mesh->group_count += 2;
        }
    } while (tl_next_statement(&words));
}

/* Keeps up to `room` numbers. Those after the first `needed`, weights and colours, may be NaN, and
 * are then passed over. */
static tulle_status read_numbers(struct obj_reader *reader, double *numbers, size_t needed,
                                 size_t room, size_t *count)
{
    struct words *words = &reader->words;
    for (*count = 0; tl_next_word(words); ++*count) {
        double number = 0;
        if (*count >= needed && strncasecmp(words->start + (*words->start == '-'), "nan", 3) == 0)
            continue;
        if (!tl_parse_number(words->start, words->end, &number))
            return refuse_word(reader, "is not a finite decimal number such as -1.5");
        if (fabs(number) > FLT_MAX)
            return refuse_word(reader, "is too large for single precision");
        if (*count < room)
            numbers[*count] = number;
    }
    return TULLE_OK;
}

static tulle_status read_vertex(struct obj_reader *reader)
{
    size_t count = 0;
    size_t vertex = reader->vertices++;
    double numbers[MOST_NUMBERS] = {0, 0, 0, INFINITY, INFINITY, INFINITY};
    TRY(read_numbers(reader, numbers, 3, MOST_NUMBERS, &count));
    memcpy(reader->mesh->positions + 3 * vertex, numbers, sizeof(double[3]));
    if (count >= 6 && !tl_obj_add_color(reader->appearance, vertex, numbers + 3, reader->mesh))
        return OUT_OF_MEMORY(reader->error);
    if (count < 3 || count == 5 || count > MOST_NUMBERS)
        return refuse(reader, "a vertex needs x, y and z, and may add a weight or a colour");
    return TULLE_OK;
}

static tulle_status read_uv(struct obj_reader *reader)
{
    size_t count = 0;
    TRY(read_numbers(reader, reader->mesh->uvs + 2 * reader->uvs++, 2, 2, &count));
    if (count < 1 || count > 3)
        return refuse(reader, "a texture vertex needs 1 to 3 numbers");
    return TULLE_OK;
}

/* An index counts from 1, or back from the last of the `seen` elements above it. */
static tulle_status resolve(const struct obj_reader *reader, int64_t index, size_t seen,
                            size_t total, const char *kind, uint32_t *element)
{
    int64_t found = index < 0 ? (int64_t)seen + index : index - 1;
    if (found < 0 || found >= (int64_t)total)
        return FAIL(reader->error, TULLE_BAD_INPUT,
                    "%s:%zu: there is no %s %lld; the file has %zu%s, counted from 1", reader->path,
                    reader->words.line, kind, (long long)index, index < 0 ? seen : total,
                    index < 0 ? " before this line" : "");
    *element = (uint32_t)found;
    return TULLE_OK;
}

static const char *field_end(const char *at, const char *end)
{
    const char *slash = memchr(at, '/', (size_t)(end - at));
    return slash ? slash : end;
}

/* v, v/vt, v//vn or v/vt/vn. Normals are not kept, since they are stale once the mesh moves. */
static tulle_status read_corner(struct obj_reader *reader)
{
    struct polygons *mesh = reader->mesh;
    const char *end = reader->words.end;
    const char *vertex_end = field_end(reader->words.start, end);
    const char *uv_start = vertex_end + (vertex_end < end);
    const char *uv_end = field_end(uv_start, end);
    int64_t vertex = 0;
    int64_t uv = 0;
    int64_t normal = 0;
    if (!tl_parse_integer(reader->words.start, vertex_end, &vertex) ||
        (uv_start < uv_end && !tl_parse_integer(uv_start, uv_end, &uv)) ||
        (end - uv_end > 1 && !tl_parse_integer(uv_end + 1, end, &normal)))
        return refuse_word(reader, "is not a face's corner such as 7, 7/3, 7//2 or 7/3/2");
    size_t corner = reader->corners++;
    TRY(resolve(reader, vertex, reader->vertices, mesh->vertex_count, "vertex",
                &mesh->corner_vertices[corner]));
    mesh->corner_uvs[corner] = NO_UV;
    /* Programs that strip a file's UVs often leave their indices. */
    if (uv_start == uv_end || mesh->uv_count == 0)
        return TULLE_OK;
    return resolve(reader, uv, reader->uvs, mesh->uv_count, "texture vertex",
                   &mesh->corner_uvs[corner]);
}

static tulle_status read_face(struct obj_reader *reader)
{
    struct polygons *mesh = reader->mesh;
    size_t first = reader->corners;
    while (tl_next_word(&reader->words)) {
        TRY(read_corner(reader));
        if ((mesh->corner_uvs[reader->corners - 1] == NO_UV) != (mesh->corner_uvs[first] == NO_UV))
            return refuse(reader, "a face needs UVs at all of its corners or at none");
    }
    if (reader->corners - first < 3)
        return refuse(reader, "a face needs at least 3 corners");
    if (!tl_obj_add_face(reader->appearance, reader->faces, reader->pool, mesh))
        return OUT_OF_MEMORY(reader->error);
    mesh->face_starts[++reader->faces] = (uint32_t)reader->corners;
    return TULLE_OK;
}

static tulle_status add_group(struct obj_reader *reader, const char *start, const char *end)
{
    char *name = TAKE(reader->pool, char, (size_t)(end - start) + 1);
    if (!name)
        return OUT_OF_MEMORY(reader->error);
    memcpy(name, start, (size_t)(end - start));
    reader->mesh->groups[reader->groups++] =
        (struct face_group){name, reader->faces, reader->mesh->face_count};
    return TULLE_OK;
}

/* In "Material #25", as 3ds Max names them, the '#' may start no comment. So where a digit or a
 * letter follows it, the whole of the line from `start` is a name too. */
static tulle_status add_whole_name(struct obj_reader *reader, const char *start)
{
    const char *mark = reader->words.end, *end = start + strcspn(start, "\r\n");
    if (*mark != '#' || mark >= end || !isalnum((unsigned char)mark[1]))
        return TULLE_OK;
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    return add_group(reader, start + strspn(start, " \t"), end);
}

/* Each word after `g` names a group, but all the words after `o` or `usemtl` are one name. */
static tulle_status read_groups(struct obj_reader *reader, struct open_groups *open, bool one_name)
{
    struct words *words = &reader->words;
    struct polygons *mesh = reader->mesh;
    for (size_t i = open->first; i < open->end; i++)
        mesh->groups[i].end_face = reader->faces;
    open->first = reader->groups;
    const char *rest = words->end;
    for (bool more = tl_next_word(words); more;) {
        const char *start = words->start, *end = NULL;
        do {
            end = words->end;
            more = tl_next_word(words);
        } while (more && one_name);
        TRY(add_group(reader, start, end));
    }
    TRY(add_whole_name(reader, rest));
    open->end = reader->groups;
    return TULLE_OK;
}

/* Of its two names, a material goes by the whole line's. */
static tulle_status read_material(struct obj_reader *reader)
{
    const struct open_groups *open = &reader->by_material;
    TRY(read_groups(reader, &reader->by_material, true));
    reader->appearance->name =
        open->end > open->first ? reader->mesh->groups[open->end - 1].name : "default";
    return TULLE_OK;
}

/* "V 0 1 0", "v0 1 0", or a "v" behind an invisible character. */
static bool resembles_geometry(const char *word)
{
    while ((unsigned char)*word > '~')
        word++;
    if (*word == '\0' || !strchr("vVfF", *word))
        return false;
    const char *rest = word + 1 + (word[1] == 't' || word[1] == 'T');
    return !(*rest >= 'a' && *rest <= 'z') && !(*rest >= 'A' && *rest <= 'Z') && *rest != '_';
}

/* Exporters add statements of their own, and real files hold stray text, so most of what is not
 * understood passes. What may be a piece of the mesh does not: it would shift or drop indices. */
static tulle_status pass_over(const struct obj_reader *reader, bool follows_geometry)
{
    const char *word = reader->words.start;
    if (resembles_geometry(word))
        return refuse_word(reader, "is not an OBJ statement");
    if (follows_geometry && strchr("0123456789+-.", *word))
        return refuse_word(reader, "starts a line; to continue one, end it with a backslash");
    return TULLE_OK;
}

static tulle_status read_statement(struct obj_reader *reader)
{
    struct words *words = &reader->words;
    bool follows_geometry = reader->in_geometry;
    reader->in_geometry = tl_next_word(words);
    if (!reader->in_geometry)
        return TULLE_OK;
    if (tl_word_is(words, "v"))
        return read_vertex(reader);
    if (tl_word_is(words, "vt"))
        return read_uv(reader);
    if (tl_word_is(words, "f"))
        return read_face(reader);
    reader->in_geometry = false;
    if (tl_word_is(words, "g"))
        return read_groups(reader, &reader->by_g, false);
    if (tl_word_is(words, "o"))
        return read_groups(reader, &reader->by_o, true);
    if (tl_word_is(words, "usemtl"))
        return read_material(reader);
    if (tl_word_is(words, "mtllib") &&
        !tl_obj_add_library(reader->appearance, words->end, reader->pool, reader->mesh))
        return OUT_OF_MEMORY(reader->error);
    return pass_over(reader, follows_geometry);
}

static tulle_status read_text(const char *path, const char *text, struct pool *pool,
                              struct obj_appearance *appearance, struct polygons *mesh,
                              tulle_error *error)
{
    *mesh = (struct polygons){0};
    count_statements(text, mesh);
    if (mesh->vertex_count >= NO_UV || mesh->uv_count >= NO_UV || mesh->corner_count >= NO_UV)
        return FAIL(error, TULLE_BAD_INPUT, "%s: too many elements for 32-bit indices", path);
    mesh->positions = TAKE(pool, double, 3 * mesh->vertex_count);
    mesh->uvs = TAKE(pool, double, 2 * mesh->uv_count);
    mesh->face_starts = TAKE(pool, uint32_t, mesh->face_count + 1);
    mesh->corner_vertices = TAKE(pool, uint32_t, mesh->corner_count);
    mesh->corner_uvs = TAKE(pool, uint32_t, mesh->corner_count);
    mesh->groups = TAKE(pool, struct face_group, mesh->group_count);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    struct obj_reader reader = {.path = path,
                                .words = words_of(text),
                                .pool = pool,
                                .mesh = mesh,
                                .appearance = appearance,
                                .error = error};
    do
        TRY(read_statement(&reader));
    while (tl_next_statement(&reader.words));
    mesh->group_count = reader.groups;
    if (mesh->face_count == 0)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s: the file holds no faces; a scene takes lines and NURBS as \"curves\" or "
                    "\"surfaces\"",
                    path);
    return tl_obj_finish_appearance(appearance, pool, mesh) ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status tl_read_obj(const char *path, struct pool *pool, struct polygons *mesh,
                         tulle_error *error)
{
    struct obj_appearance appearance = {0};
    struct bytes text;
    tulle_status status = tl_read_text_file(path, &appearance.scratch, &text, error);
    if (status == TULLE_OK)
        status = read_text(path, text.data, pool, &appearance, mesh, error);
    json_decref(appearance.indices);
    tl_pool_free(&appearance.scratch);
    return status;
}
