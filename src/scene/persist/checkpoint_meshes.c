#include "scene/persist/checkpoint_meshes.h"

#include "base/check.h"

#include <string.h>
#include <xxhash.h>

enum section_content { CONTENT_SOURCE, CONTENT_NUMBERS, CONTENT_OTHER };

/* Each mesh's source comes before its arrays. */
struct mesh_section {
    char name[SECTION_NAME_BYTES];
    enum section_content content;
    bool is_optional;
    struct section bytes;
    struct mesh_section *next;
};

static _Thread_local struct generated_meshes *in_use;

struct generated_meshes *tl_use_generated_meshes(struct generated_meshes *meshes)
{
    struct generated_meshes *before = in_use;
    in_use = meshes;
    return before;
}

void tl_store_generated_meshes(const struct generated_meshes *meshes, struct section_writer *writer)
{
    for (const struct mesh_section *at = meshes->first; at; at = at->next)
        tl_section_put(writer, at->bytes.data, at->bytes.size, "%s", at->name);
}

void tl_key_add_generated_meshes(struct cook_key *key)
{
    for (const struct mesh_section *at = in_use ? in_use->first : NULL; at; at = at->next)
        tl_key_add(key, at->bytes.data, at->bytes.size, 1);
}

static bool are_equal(struct section one, struct section other)
{
    return one.data && one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
}

enum mesh_difference tl_compare_generated_meshes(const struct generated_meshes *meshes,
                                                 const struct sections *checkpoint)
{
    enum mesh_difference difference = MESHES_SAME;
    bool has_same_source = false;
    for (const struct mesh_section *at = meshes->first; at; at = at->next) {
        struct section stored = tl_section_find(checkpoint, "%s", at->name);
        if (at->content == CONTENT_SOURCE)
            has_same_source = are_equal(stored, at->bytes);
        if (!has_same_source || (at->is_optional && !stored.data) || are_equal(stored, at->bytes))
            continue;
        if (at->content != CONTENT_NUMBERS || stored.size != at->bytes.size)
            return MESHES_RECONNECTED;
        difference = MESHES_MOVED;
    }
    return difference;
}

static const struct inputs *watched_inputs(void)
{
    struct inputs *inputs = tl_watch_inputs(NULL);
    tl_watch_inputs(inputs);
    return inputs;
}

const struct input *tl_last_input(void)
{
    const struct inputs *inputs = watched_inputs();
    return inputs ? inputs->last : NULL;
}

uint64_t tl_source_add(uint64_t source, const void *data, size_t size)
{
    return XXH64(data, size, source);
}

uint64_t tl_source_of_files(const struct input *last, const struct object_spec *object)
{
    const struct inputs *inputs = watched_inputs();
    const struct input *input = inputs ? inputs->first : NULL;
    uint64_t source = 0;
    for (input = last ? last->next : input; input; input = input->next)
        source = tl_source_add(source, input->hash, strlen(input->hash));
    source = tl_source_add(source, object->scale, sizeof(double[3]));
    source = tl_source_add(source, object->translate, sizeof(double[3]));
    return tl_source_add(source, &(uint32_t){object->z_up}, sizeof(uint32_t));
}

static void name_section(const struct mesh_archive *archive, const char *array,
                         char name[SECTION_NAME_BYTES])
{
    snprintf(name, SECTION_NAME_BYTES, "mesh.%zu.%s.%s", archive->object, archive->kind, array);
}

static struct section find_stored(const struct mesh_archive *archive, const char *array)
{
    char name[SECTION_NAME_BYTES];
    name_section(archive, array, name);
    return tl_section_find(archive->meshes->checkpoint, "%s", name);
}

static bool require(struct mesh_archive *archive, const char *array, bool holds, const char *fault)
{
    if (archive->status == TULLE_OK && archive->is_reading && !holds) {
        char name[SECTION_NAME_BYTES];
        name_section(archive, array, name);
        archive->status = REFUSE_SECTION(archive->meshes->checkpoint, name, fault, archive->error);
    }
    return archive->status == TULLE_OK;
}

bool tl_mesh_check(struct mesh_archive *archive, const char *array, bool is_valid)
{
    return require(archive, array, is_valid, SECTION_BAD_VALUE);
}

void *tl_mesh_take(struct mesh_archive *archive, size_t count, size_t size)
{
    if (archive->status != TULLE_OK)
        return NULL;
    void *items = tl_pool_take(archive->pool, count, size);
    if (!items)
        archive->status = OUT_OF_MEMORY(archive->error);
    return items;
}

static void *copy_of(struct mesh_archive *archive, const void *data, size_t size)
{
    void *copy = tl_mesh_take(archive, size, 1);
    if (copy && size > 0)
        memcpy(copy, data, size);
    return copy;
}

/* The list holds a copy, since the scene may go on to change its own. */
static void note(struct mesh_archive *archive, const char *array, enum section_content content,
                 const void *data, size_t size)
{
    struct generated_meshes *meshes = archive->meshes;
    const void *copy = copy_of(archive, data, size);
    struct mesh_section *section = tl_mesh_take(archive, 1, sizeof *section);
    if (!section)
        return;
    name_section(archive, array, section->name);
    section->content = content;
    section->is_optional = archive->is_optional;
    section->bytes = (struct section){copy, size};
    *(meshes->last ? &meshes->last->next : &meshes->first) = section;
    meshes->last = section;
}

/* Notes an array, and returns it: `own`, or when reading a copy of the stored one, or NULL. */
static void *transfer(struct mesh_archive *archive, const char *array, enum section_content content,
                      void *own, size_t size)
{
    if (archive->is_reading) {
        struct section stored = find_stored(archive, array);
        require(archive, array, stored.data && stored.size == size, SECTION_BAD_SIZE);
        own = stored.data ? copy_of(archive, stored.data, size) : NULL;
        if (!own)
            return NULL;
    }
    note(archive, array, content, own, size);
    return own;
}

bool tl_mesh_has(const struct mesh_archive *archive, const char *array)
{
    return find_stored(archive, array).data;
}

void tl_mesh_count(struct mesh_archive *archive, const char *array, size_t record_size,
                   size_t *count)
{
    if (!archive->is_reading)
        return;
    size_t stored = find_stored(archive, array).size / record_size;
    *count =
        require(archive, array, stored <= 4 * (size_t)MOST_ELEMENTS, SECTION_BAD_SIZE) ? stored : 0;
}

void tl_mesh_numbers(struct mesh_archive *archive, const char *array, double **numbers,
                     size_t count)
{
    *numbers = transfer(archive, array, CONTENT_NUMBERS, *numbers, count * sizeof **numbers);
    bool are_finite = true;
    for (size_t i = 0; archive->is_reading && *numbers && i < count; i++)
        are_finite &= isfinite((*numbers)[i]) != 0;
    tl_mesh_check(archive, array, are_finite);
}

void tl_mesh_indices(struct mesh_archive *archive, const char *array, uint32_t **indices,
                     size_t count, size_t end)
{
    *indices = transfer(archive, array, CONTENT_OTHER, *indices, count * sizeof **indices);
    bool are_in_range = true;
    for (size_t i = 0; archive->is_reading && *indices && i < count; i++)
        are_in_range &= (*indices)[i] < end;
    tl_mesh_check(archive, array, are_in_range);
}

void tl_mesh_bytes(struct mesh_archive *archive, const char *array, void **bytes, size_t size)
{
    *bytes = transfer(archive, array, CONTENT_OTHER, *bytes, size);
}

tulle_status tl_generate_mesh(const struct mesher *mesher, size_t object, uint64_t source,
                              void *work, tulle_error *error)
{
    struct mesh_archive archive = {
        .error = error, .meshes = in_use, .object = object, .kind = mesher->kind};
    archive.is_reading =
        in_use && in_use->checkpoint &&
        are_equal(find_stored(&archive, "source"), (struct section){&source, sizeof source});
    if (!archive.is_reading && mesher->generate)
        TRY(mesher->generate(work, error));
    if (!archive.meshes)
        return TULLE_OK;
    archive.pool = archive.meshes->pool;
    note(&archive, "source", CONTENT_SOURCE, &source, sizeof source);
    mesher->list(&archive, work);
    return archive.status;
}
