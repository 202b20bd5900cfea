/* Finds the pieces and arrays in VTK's XML. Appended data need not be XML, so parsing ends there.
 */
#include "io/volume/vtk.h"
#include "io/volume/vtu.h"

#ifdef WITH_VTK_XML

#include <expat.h>
#include <strings.h>

/* VTKFile, UnstructuredGrid, Piece, a section such as Points, and DataArray nest in this order. */
enum { FILE_DEPTH = 1, GRID_DEPTH, PIECE_DEPTH, SECTION_DEPTH, ARRAY_DEPTH };

enum section { OTHER_SECTION, POINTS, CELLS, CELL_DATA };

struct markup {
    struct vtu *vtu;
    XML_Parser parser;
    const char *start;
    int depth;
    enum section section;
    struct vtu_piece *piece, **next_piece;
    struct vtu_array *array, **next_data;
    char *text; /* of all the arrays */
    size_t used, room;
};

/* Empty where there is none. */
static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

/* The place of its value among the choices. */
static unsigned choice(struct scanner *in, const char **attributes, const char *name,
                       const char *const *choices)
{
    const char *value = attribute(attributes, name);
    for (unsigned i = 0; choices[i]; i++)
        if (strcasecmp(value, choices[i]) == 0)
            return i;
    if (*value)
        tl_scan_fail(in, "the %s \"%.40s\" is not known", name, value);
    return 0;
}

static size_t size_attribute(struct scanner *in, const char **attributes, const char *name)
{
    const char *value = attribute(attributes, name);
    value += strspn(value, " ");
    int64_t size = 0;
    if (tl_parse_integer(value, value + strcspn(value, " "), &size) && size >= 0)
        return (size_t)size;
    tl_scan_fail(in, "expected a whole number as %s, not \"%.40s\"", name, value);
    return 0;
}

static void begin_file(struct vtu *vtu, const char *element, const char **attributes)
{
    static const char *const orders[] = {"LittleEndian", "BigEndian", NULL};
    static const char *const headers[] = {"UInt32", "UInt64", NULL};
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor", NULL};
    struct scanner *in = vtu->in;
    const char *type = attribute(attributes, "type");
    if (strcmp(element, "VTKFile") != 0)
        tl_scan_fail(in, "expected <VTKFile>, not <%.40s>", element);
    if (strcmp(type, "UnstructuredGrid") != 0)
        tl_scan_fail(in, "expected an UnstructuredGrid (" VTK_OTHER_DATA_ADVICE "), not \"%.40s\"",
                     type);
    vtu->order = choice(in, attributes, "byte_order", orders) ? HIGH_BYTE_FIRST : LOW_BYTE_FIRST;
    vtu->header =
        (struct encoding){AS_UNSIGNED, 4U << choice(in, attributes, "header_type", headers)};
    vtu->compression = choice(in, attributes, "compressor", compressors);
}

static void begin_appended(struct markup *markup, const char **attributes)
{
    static const char *const encodings[] = {"base64", "raw", NULL};
    struct vtu *vtu = markup->vtu;
    const char *at = vtu->in->item + XML_GetCurrentByteCount(markup->parser);
    vtu->appended_raw = choice(vtu->in, attributes, "encoding", encodings);
    at += strspn(at, " \t\r\n");
    vtu->appended = at + (*at == '_');
}

static void begin_piece(struct markup *markup, const char **attributes)
{
    struct scanner *in = markup->vtu->in;
    size_t points = size_attribute(in, attributes, "NumberOfPoints");
    size_t cells = size_attribute(in, attributes, "NumberOfCells");
    struct vtu_piece *piece = points > 0 ? tl_scan_take(in, &in->scratch, 1, sizeof *piece) : NULL;
    if (!piece)
        return;
    *piece = (struct vtu_piece){.tag = in->item, .point_count = points, .cell_count = cells};
    markup->piece = *markup->next_piece = piece;
    markup->next_piece = &piece->next;
    markup->next_data = &piece->cell_data;
}

static struct encoding type_named(const char *name)
{
    static const struct {
        const char *name;
        struct encoding encoding;
    } types[] = {
        {"Int8", {AS_SIGNED, 1}},     {"UInt8", {AS_UNSIGNED, 1}},  {"Int16", {AS_SIGNED, 2}},
        {"UInt16", {AS_UNSIGNED, 2}}, {"Int32", {AS_SIGNED, 4}},    {"UInt32", {AS_UNSIGNED, 4}},
        {"Int64", {AS_SIGNED, 8}},    {"UInt64", {AS_UNSIGNED, 8}}, {"Float32", {AS_REAL, 4}},
        {"Float64", {AS_REAL, 8}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcasecmp(name, types[i].name) == 0)
            return types[i].encoding;
    return AS_TEXT;
}

/* Where the piece keeps an array of the current section; NULL if it has no use for it. */
static struct vtu_array **place_for(struct markup *markup, const char *name)
{
    struct vtu_piece *piece = markup->piece;
    if (markup->section == POINTS)
        return &piece->points;
    if (markup->section == CELL_DATA)
        return markup->next_data;
    if (markup->section != CELLS)
        return NULL;
    if (strcmp(name, "connectivity") == 0)
        return &piece->connectivity;
    if (strcmp(name, "offsets") == 0)
        return &piece->offsets;
    return strcmp(name, "types") == 0 ? &piece->types : NULL;
}

static void begin_array(struct markup *markup, const char **attributes)
{
    static const char *const forms[] = {"ascii", "binary", "appended", NULL};
    struct scanner *in = markup->vtu->in;
    const char *name = markup->section == POINTS ? "Points" : attribute(attributes, "Name");
    struct vtu_array **place = place_for(markup, name);
    if (!place || *place)
        return;
    struct vtu_array *array = tl_scan_take(in, &in->scratch, 1, sizeof *array);
    char *copy = tl_scan_take(in, &in->scratch, strlen(name) + 1, 1);
    if (!array || !copy)
        return;
    *array = (struct vtu_array){.tag = in->item,
                                .name = memcpy(copy, name, strlen(name) + 1),
                                .form = choice(in, attributes, "format", forms),
                                .type = type_named(attribute(attributes, "type")),
                                .components = 1,
                                .text = markup->text + markup->used};
    if (*attribute(attributes, "NumberOfComponents"))
        array->components = size_attribute(in, attributes, "NumberOfComponents");
    if (array->form == APPENDED)
        array->offset = size_attribute(in, attributes, "offset");
    markup->array = *place = array;
    if (markup->section == CELL_DATA)
        markup->next_data = &array->next;
}

static enum section section_named(const char *name)
{
    static const char *const names[] = {
        [POINTS] = "Points", [CELLS] = "Cells", [CELL_DATA] = "CellData"};
    for (unsigned i = POINTS; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return OTHER_SECTION;
}

static void note_place(const struct markup *markup)
{
    XML_Index index = XML_GetCurrentByteIndex(markup->parser);
    markup->vtu->in->item = markup->start + (index > 0 ? index : 0);
}

static void begin_element(void *data, const char *name, const char **attributes)
{
    struct markup *markup = data;
    struct vtu *vtu = markup->vtu;
    note_place(markup);
    int depth = ++markup->depth;
    if (depth == FILE_DEPTH)
        begin_file(vtu, name, attributes);
    else if (depth == GRID_DEPTH && strcmp(name, "AppendedData") == 0)
        begin_appended(markup, attributes);
    else if (depth == PIECE_DEPTH && strcmp(name, "Piece") == 0)
        begin_piece(markup, attributes);
    else if (depth == SECTION_DEPTH)
        markup->section = section_named(name);
    else if (depth == ARRAY_DEPTH && markup->piece)
        begin_array(markup, attributes);
    if (vtu->appended || !scan_ok(vtu->in))
        XML_StopParser(markup->parser, XML_FALSE);
}

static void end_element(void *data, const char *name)
{
    struct markup *markup = data;
    (void)name;
    if (markup->depth == ARRAY_DEPTH)
        markup->array = NULL;
    if (markup->depth == PIECE_DEPTH)
        markup->piece = NULL;
    markup->depth--;
}

static void add_text(void *data, const char *text, int length)
{
    struct markup *markup = data;
    if (!markup->array || markup->depth != ARRAY_DEPTH)
        return;
    /* Only characters beyond ASCII can take more room here than in the file. */
    if ((size_t)length > markup->room - markup->used) {
        tl_scan_fail(markup->vtu->in, "an array holds text that is neither numbers nor base64");
        return;
    }
    memcpy(markup->text + markup->used, text, (size_t)length);
    markup->used += (size_t)length;
    markup->array->length += (size_t)length;
}

/* Its entities could expand without bound. */
static void refuse_doctype(void *data, const char *name, const char *system, const char *public,
                           int has_subset)
{
    struct markup *markup = data;
    (void)name, (void)system, (void)public;
    if (!has_subset)
        return;
    note_place(markup);
    tl_scan_fail(markup->vtu->in, "a DOCTYPE with declarations is not read; remove it");
    XML_StopParser(markup->parser, XML_FALSE);
}

static bool feed(XML_Parser parser, const char *at, const char *end)
{
    enum { STEP = 1 << 20 };
    for (; end - at > STEP; at += STEP)
        if (XML_Parse(parser, at, STEP, XML_FALSE) != XML_STATUS_OK)
            return false;
    return XML_Parse(parser, at, (int)(end - at), XML_TRUE) == XML_STATUS_OK;
}

void tl_vtu_parse(struct scanner *in, struct vtu *vtu)
{
    *vtu = (struct vtu){.in = in};
    struct markup markup = {.vtu = vtu,
                            .start = in->at,
                            .next_piece = &vtu->pieces,
                            .room = (size_t)(in->end - in->at)};
    markup.text = tl_scan_take(in, &in->scratch, markup.room + 1, 1);
    markup.parser = markup.text ? XML_ParserCreate(NULL) : NULL;
    if (!markup.parser) {
        in->status = OUT_OF_MEMORY(in->error);
        return;
    }
    XML_SetUserData(markup.parser, &markup);
    XML_SetElementHandler(markup.parser, begin_element, end_element);
    XML_SetCharacterDataHandler(markup.parser, add_text);
    XML_SetStartDoctypeDeclHandler(markup.parser, refuse_doctype);
    if (!feed(markup.parser, in->at, in->end) && !vtu->appended) {
        enum XML_Error cause = XML_GetErrorCode(markup.parser);
        note_place(&markup);
        if (cause == XML_ERROR_NO_MEMORY)
            in->status = OUT_OF_MEMORY(in->error);
        tl_scan_fail(in, "the XML is damaged or cut short: %s", XML_ErrorString(cause));
    }
    XML_ParserFree(markup.parser);
}

#endif
