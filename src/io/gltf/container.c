/* The file's JSON and its buffers with their views: a GLB's chunk, data URIs, files beside it. */
#include "io/gltf/gltf.h"
#include "io/stream/base64.h"
#include "io/stream/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static uint32_t word_at(const struct bytes *file, size_t at)
{
    return get_word((const unsigned char *)file->data + at, LOW_BYTE_FIRST);
}

static tulle_status split_glb(struct gltf *gltf, const struct bytes *file, struct bytes *text)
{
    const struct node *top = &gltf->top;
    if (file->size < GLB_HEADER || word_at(file, 8) > file->size)
        return REFUSE_AT(top, "the file is cut short, at %zu bytes", file->size);
    if (word_at(file, 4) != 2)
        return REFUSE_AT(top, "this is GLB version %u; only 2 is read", word_at(file, 4));
    *text = (struct bytes){0};
    size_t end = word_at(file, 8);
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        struct bytes chunk = {file->data + at + CHUNK_HEADER, word_at(file, at)};
        if (chunk.size > end - at - CHUNK_HEADER)
            return REFUSE_AT(top, "the chunk at byte %zu claims %zu bytes, past the file's end", at,
                             chunk.size);
        if (!text->data && memcmp(file->data + at + 4, "JSON", 4) == 0)
            *text = chunk;
        else if (!gltf->chunk.data && memcmp(file->data + at + 4, "BIN", 4) == 0)
            gltf->chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return text->data ? TULLE_OK : REFUSE_AT(top, "the file has no JSON chunk");
}

static tulle_status parse(struct gltf *gltf, struct bytes text)
{
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (struct bytes){text.data + 3, text.size - 3};
    /* Some exporters pad the chunk with zeros. strchr finds those too. */
    while (text.size > 0 && strchr(" \r\n", text.data[text.size - 1]))
        text.size--;
    json_error_t fault;
    gltf->top.json =
        json_loadb(text.data, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (gltf->top.json)
        return TULLE_OK;
    if (json_error_code(&fault) == json_error_out_of_memory)
        return OUT_OF_MEMORY(gltf->document.error);
    return FAIL(gltf->document.error, TULLE_BAD_INPUT, "%s:%d: %s", gltf->document.path, fault.line,
                fault.text);
}

tulle_status tl_gltf_open(struct gltf *gltf)
{
    struct bytes file;
    TRY(tl_read_file(gltf->document.path, &gltf->scratch, &file, gltf->document.error));
    gltf->bytes_read = file.size;
    struct bytes text = file;
    if (strncmp(file.data, "glTF", 4) == 0)
        TRY(split_glb(gltf, &file, &text));
    TRY(parse(gltf, text));
    struct node version = tl_descendant(&gltf->top, "asset.version");
    if (!json_is_string(version.json) || strncmp(json_string_value(version.json), "2.", 2) != 0)
        return EXPECTED(&version, "\"2.0\"");
    TRY(tl_gltf_check_extensions(gltf));
    struct node buffers = member_of(&gltf->top, "buffers");
    struct node views = member_of(&gltf->top, "bufferViews");
    if (json_array_size(buffers.json) > MOST_GLTF_BUFFERS)
        return EXPECTED(&buffers, "a list of at most %d", MOST_GLTF_BUFFERS);
    gltf->buffers = TAKE(&gltf->scratch, struct bytes, json_array_size(buffers.json));
    gltf->views = TAKE(&gltf->scratch, struct bytes, json_array_size(views.json));
    return gltf->buffers && gltf->views ? TULLE_OK : OUT_OF_MEMORY(gltf->document.error);
}

static tulle_status decode_data(struct gltf *gltf, const struct node *uri, struct bytes *bytes)
{
    const char *text = strstr(json_string_value(uri->json), ";base64,");
    if (!text)
        return EXPECTED(uri, "data in base64");
    text += strlen(";base64,");
    char *data = TAKE(&gltf->scratch, char, strlen(text) / 4 * 3 + 3);
    if (!data)
        return OUT_OF_MEMORY(gltf->document.error);
    struct base64 code = {.at = text, .end = text + strcspn(text, "=")};
    size_t size = tl_decode_base64(&code, data, SIZE_MAX);
    if (code.at < code.end)
        return REFUSE_AT(uri, "the base64 is damaged after %zu bytes", size);
    *bytes = (struct bytes){data, size};
    return TULLE_OK;
}

/* Undoes percent signs in place, and turns backslashes. */
static void unescape(char *text)
{
    char *out = text;
    for (const char *at = text; *at; at++) {
        char letter = *at;
        if (letter == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            letter = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        *out++ = (char)(letter == '\\' ? '/' : letter);
    }
    *out = '\0';
}

struct buffer_file {
    dev_t device;
    ino_t inode;
    struct bytes bytes;
    struct buffer_file *next;
};

/* Many buffers may name one file, in many spellings. */
static tulle_status load_once(struct gltf *gltf, const char *path, struct bytes *bytes)
{
    struct stat facts = {0};
    bool exists = stat(path, &facts) == 0;
    for (const struct buffer_file *at = gltf->files; exists && at; at = at->next) {
        if (at->device == facts.st_dev && at->inode == facts.st_ino) {
            *bytes = at->bytes;
            return TULLE_OK;
        }
    }
    struct buffer_file *file = TAKE(&gltf->scratch, struct buffer_file, 1);
    if (!file)
        return OUT_OF_MEMORY(gltf->document.error);
    TRY(tl_read_file(path, &gltf->scratch, bytes, gltf->document.error));
    *file = (struct buffer_file){facts.st_dev, facts.st_ino, *bytes, gltf->files};
    gltf->files = file;
    gltf->bytes_read += bytes->size;
    return TULLE_OK;
}

static tulle_status path_beside(struct gltf *gltf, const struct node *uri, const char **path)
{
    char *name = tl_print(&gltf->scratch, "%s", json_string_value(uri->json));
    if (!name)
        return OUT_OF_MEMORY(gltf->document.error);
    bool has_scheme = name[strcspn(name, ":/")] == ':';
    unescape(name);
    if (has_scheme || *name == '/')
        return EXPECTED(uri, "a relative path or a data URI, since nothing is fetched");
    const char *own = gltf->document.path, *slash = strrchr(own, '/');
    *path = tl_print(&gltf->scratch, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, name);
    return *path ? TULLE_OK : OUT_OF_MEMORY(gltf->document.error);
}

static bool is_data(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

static tulle_status load_buffer(struct gltf *gltf, const struct node *buffer, struct bytes *bytes)
{
    struct node uri = member_of(buffer, "uri");
    const char *text = json_string_value(uri.json);
    if (!uri.json && buffer->index == 0 && gltf->chunk.data) {
        *bytes = gltf->chunk;
        return TULLE_OK;
    }
    if (!text)
        return EXPECTED(&uri, "a relative path or a data URI");
    if (is_data(text))
        return decode_data(gltf, &uri, bytes);
    const char *path = NULL;
    TRY(path_beside(gltf, &uri, &path));
    return tl_blame(&uri, load_once(gltf, path, bytes));
}

tulle_status tl_gltf_slice(struct gltf *gltf, const struct node *node, struct bytes *bytes)
{
    struct node reference = member_of(node, "buffer");
    struct entry buffer;
    size_t start = 0, length = 0;
    TRY(tl_gltf_follow(gltf, &reference, "buffers", &buffer));
    struct bytes *whole = &gltf->buffers[buffer.node.index];
    if (!whole->data)
        TRY(load_buffer(gltf, &buffer.node, whole));
    TRY(tl_gltf_size(node, "byteOffset", false, &start));
    TRY(tl_gltf_size(node, "byteLength", true, &length));
    if ((uint64_t)start + length > whole->size)
        return REFUSE_AT(node, "takes %zu bytes from byte %zu, but its buffer has %zu", length,
                         start, whole->size);
    *bytes = (struct bytes){whole->data + start, length};
    return TULLE_OK;
}

/* A compressed view's own buffer is a fallback, which is used wherever it holds the data. */
static tulle_status load_view(struct gltf *gltf, const struct node *view, struct bytes *bytes)
{
    struct node extensions = member_of(view, "extensions");
    struct node meshopt = member_of(&extensions, "EXT_meshopt_compression");
    if (!meshopt.json)
        meshopt = member_of(&extensions, "KHR_meshopt_compression");
    if (!meshopt.json || !gltf->requires_meshopt) {
        tulle_status status = tl_gltf_slice(gltf, view, bytes);
        if (!meshopt.json || status != TULLE_BAD_INPUT)
            return status;
    }
    return tl_gltf_decode_meshopt(gltf, &meshopt, bytes);
}

tulle_status tl_gltf_view(struct gltf *gltf, const struct node *user, struct entry *view,
                          struct bytes *bytes)
{
    struct node reference = member_of(user, "bufferView");
    TRY(tl_gltf_follow(gltf, &reference, "bufferViews", view));
    struct bytes *loaded = &gltf->views[view->node.index];
    if (!loaded->data)
        TRY(load_view(gltf, &view->node, loaded));
    *bytes = *loaded;
    return TULLE_OK;
}

tulle_status tl_gltf_image(struct gltf *gltf, const struct node *image,
                           struct appearance *appearance, struct picture **picture)
{
    const struct document *document = &gltf->document;
    struct node uri = member_of(image, "uri");
    const char *text = json_string_value(uri.json), *path = NULL;
    struct bytes bytes = {0};
    struct entry view;
    if (text && !is_data(text)) {
        TRY(path_beside(gltf, &uri, &path));
        return tl_blame(
            &uri, tl_read_picture(appearance, path, document->pool, picture, document->error));
    }
    TRY(text ? decode_data(gltf, &uri, &bytes) : tl_gltf_view(gltf, image, &view, &bytes));
    TRY(tl_gltf_spend(gltf, image, bytes.size));
    return tl_blame(
        image, tl_add_picture(appearance, "it", bytes, document->pool, picture, document->error));
}
