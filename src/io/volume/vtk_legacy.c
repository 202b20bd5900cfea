/* Legacy VTK's unstructured grids, in text or binary. */
#include "io/volume/vtk.h"

struct vtk {
    struct vtk_grid grid;
    size_t tuples; /* in each array of the current CELL_DATA or POINT_DATA */
    bool of_cells; /* which of the two that is */
};

static struct encoding read_type(struct scanner *in)
{
    static const struct {
        const char *names[3];
        struct encoding encoding;
    } types[] = {
        {{"char", "signed_char", "vtktypeint8"}, {AS_SIGNED, 1}},
        {{"unsigned_char", "vtktypeuint8"}, {AS_UNSIGNED, 1}},
        {{"short", "vtktypeint16"}, {AS_SIGNED, 2}},
        {{"unsigned_short", "vtktypeuint16"}, {AS_UNSIGNED, 2}},
        {{"int", "vtkIdType", "vtktypeint32"}, {AS_SIGNED, 4}},
        {{"unsigned_int", "vtktypeuint32"}, {AS_UNSIGNED, 4}},
        {{"long", "vtktypeint64"}, {AS_SIGNED, 8}},
        {{"unsigned_long", "vtktypeuint64"}, {AS_UNSIGNED, 8}},
        {{"float"}, {AS_REAL, 4}},
        {{"double"}, {AS_REAL, 8}},
    };
    tl_scan_word(in);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (int k = 0; k < 3 && types[i].names[k]; k++)
            if (tl_scan_is(in, types[i].names[k]))
                return types[i].encoding;
    tl_scan_expected(in, "a type of number");
    return AS_INT32;
}

/* Binary numbers begin on the next line. Text may begin on this one. */
static void begin_numbers(struct scanner *in)
{
    if (in->binary)
        tl_scan_next_line(in);
}

static struct encoding begin_typed_numbers(struct scanner *in)
{
    struct encoding type = read_type(in);
    begin_numbers(in);
    return type;
}

/* Any array may be followed by notes, up to an empty line. The names of its components come first,
 * a line each, and that line is empty for one without a name. */
static void skip_metadata(struct scanner *in, size_t components)
{
    if (!tl_scan_accept(in, "METADATA"))
        return;
    if (tl_scan_accept(in, "COMPONENT_NAMES"))
        for (; components > 0 && in->at < in->end; components--)
            tl_scan_next_line(in);
    do
        tl_scan_next_line(in);
    while (!tl_scan_line_ends(in));
}

static void read_points(struct vtk *vtk)
{
    struct scanner *in = &vtk->grid.scan->in;
    size_t count = tl_scan_count(in, AS_TEXT, 3);
    struct encoding type = begin_typed_numbers(in);
    tl_volume_reserve_nodes(vtk->grid.scan, count);
    for (size_t i = 0; i < count && scan_ok(in); i++)
        tl_volume_scan_node(vtk->grid.scan, type);
    skip_metadata(in, 3);
}

/* Up to version 4.2, each cell is a count and that many nodes. */
static void read_counted_cells(struct vtk *vtk, size_t count, size_t numbers)
{
    struct scanner *in = &vtk->grid.scan->in;
    begin_numbers(in);
    vtk->grid.cell_count = count;
    size_t used = 0;
    for (size_t cell = 0; cell < count && scan_ok(in); cell++) {
        size_t size = tl_scan_count(in, AS_INT32, 1);
        if (used + size + count > numbers)
            tl_scan_fail(in, "the cells hold more than the %zu numbers declared", numbers);
        for (; size > 0 && scan_ok(in); size--)
            vtk->grid.nodes[used++] = tl_volume_scan_corner(vtk->grid.scan, AS_INT32, 0);
        vtk->grid.starts[cell + 1] = used;
    }
}

static void read_offset_cells(struct vtk *vtk, size_t offsets, size_t numbers)
{
    struct scanner *in = &vtk->grid.scan->in;
    struct encoding type = begin_typed_numbers(in);
    vtk->grid.cell_count = offsets > 0 ? offsets - 1 : 0;
    for (size_t i = 0; i < offsets && scan_ok(in); i++) {
        vtk->grid.starts[i] = tl_scan_count(in, type, 0);
        if (vtk->grid.starts[i] > numbers ||
            (i > 0 && vtk->grid.starts[i] < vtk->grid.starts[i - 1]))
            tl_scan_fail(in, "offsets must rise, up to the %zu nodes declared", numbers);
    }
    skip_metadata(in, 1);
    tl_scan_require(in, "CONNECTIVITY");
    type = begin_typed_numbers(in);
    for (size_t i = 0; i < numbers && scan_ok(in); i++)
        vtk->grid.nodes[i] = tl_volume_scan_corner(vtk->grid.scan, type, 0);
}

static void read_cells(struct vtk *vtk)
{
    struct scanner *in = &vtk->grid.scan->in;
    size_t count = tl_scan_count(in, AS_TEXT, 1), numbers = tl_scan_count(in, AS_TEXT, 1);
    if (vtk->grid.starts)
        tl_scan_fail(in, "a second list of cells");
    vtk->grid.starts = tl_scan_take(in, &in->scratch, count + 1, sizeof(size_t));
    vtk->grid.nodes = tl_scan_take(in, &in->scratch, numbers, sizeof(uint32_t));
    if (tl_scan_accept(in, "OFFSETS"))
        read_offset_cells(vtk, count, numbers);
    else
        read_counted_cells(vtk, count, numbers);
}

static void read_cell_types(struct vtk *vtk)
{
    struct scanner *in = &vtk->grid.scan->in;
    if (vtk->grid.is_volume || !vtk->grid.starts)
        tl_scan_fail(in, "CELL_TYPES must come once, after CELLS");
    if (tl_scan_count(in, AS_TEXT, 1) != vtk->grid.cell_count)
        tl_scan_fail(in, "expected a type for each of the %zu cells", vtk->grid.cell_count);
    begin_numbers(in);
    vtk->grid.is_volume = tl_scan_take(in, &in->scratch, vtk->grid.cell_count, sizeof(bool));
    for (size_t cell = 0; cell < vtk->grid.cell_count && scan_ok(in); cell++)
        tl_vtk_add_cell(&vtk->grid, cell, tl_scan_integer(in, AS_INT32));
}

static enum array_rank read_name(struct scanner *in)
{
    tl_scan_word(in);
    return tl_vtk_rank_array(in->item, (size_t)(in->at - in->item));
}

/* Text has a line for each. In binary, a length comes first, whose top two bits give its width. */
static void skip_strings(struct scanner *in, size_t count)
{
    const struct encoding byte = {AS_UNSIGNED, 1};
    tl_scan_next_line(in);
    for (; count > 0 && scan_ok(in); count--) {
        if (in->at == in->end)
            tl_scan_fail(in, "the file ends too soon; expected more strings");
        if (!in->binary) {
            tl_scan_next_line(in);
            continue;
        }
        size_t first = (size_t)tl_scan_integer(in, byte), length = first % 64;
        for (unsigned width = 8U >> first / 64; width > 1; width--)
            length = length << 8U | (size_t)tl_scan_integer(in, byte);
        tl_scan_skip(in, byte, length);
    }
}

/* An array's type, which unlike that of points and cells may be no number. */
struct array_type {
    enum { OF_NUMBERS, OF_BITS, OF_STRINGS } kind;
    struct encoding encoding;
};

static struct array_type read_array_type(struct scanner *in)
{
    if (tl_scan_accept(in, "bit"))
        return (struct array_type){OF_BITS, {AS_UNSIGNED, 1}};
    if (tl_scan_accept(in, "string") || tl_scan_accept(in, "utf8_string"))
        return (struct array_type){.kind = OF_STRINGS};
    return (struct array_type){OF_NUMBERS, read_type(in)};
}

static void skip_array(struct scanner *in, struct array_type type, size_t count)
{
    if (type.kind == OF_STRINGS) {
        skip_strings(in, count);
        return;
    }
    begin_numbers(in);
    tl_scan_skip(in, type.encoding, type.kind == OF_BITS && in->binary ? (count + 7) / 8 : count);
}

static void read_array(struct vtk *vtk, enum array_rank rank, struct array_type type,
                       size_t components, size_t tuples)
{
    struct vtk_grid *grid = &vtk->grid;
    struct scanner *in = &grid->scan->in;
    if (!vtk->of_cells || !grid->is_volume || type.kind != OF_NUMBERS || components != 1 ||
        tuples != grid->cell_count || rank <= grid->regions) {
        skip_array(in, type, components * tuples);
        return;
    }
    begin_numbers(in);
    struct pool scratch = {0};
    double *numbers = tl_scan_take(in, &scratch, tuples, sizeof *numbers);
    for (size_t cell = 0; cell < tuples && scan_ok(in); cell++)
        numbers[cell] = tl_scan_number(in, type.encoding);
    tl_vtk_offer_regions(grid, rank, numbers);
    tl_pool_free(&scratch);
}

static void read_scalars(struct vtk *vtk)
{
    struct scanner *in = &vtk->grid.scan->in;
    enum array_rank rank = read_name(in);
    struct array_type type = read_array_type(in);
    size_t components = tl_scan_line_ends(in) ? 1 : tl_scan_count(in, AS_TEXT, 0);
    if (tl_scan_accept(in, "LOOKUP_TABLE"))
        tl_scan_word(in);
    read_array(vtk, rank, type, components, vtk->tuples);
    skip_metadata(in, components);
}

static void read_field(struct vtk *vtk)
{
    struct scanner *in = &vtk->grid.scan->in;
    tl_scan_word(in);
    for (size_t left = tl_scan_count(in, AS_TEXT, 1); left > 0 && scan_ok(in); left--) {
        if (tl_scan_accept(in, "NULL_ARRAY"))
            continue;
        enum array_rank rank = read_name(in);
        size_t components = tl_scan_count(in, AS_TEXT, 0);
        size_t tuples = tl_scan_count(in, AS_TEXT, 0);
        read_array(vtk, rank, read_array_type(in), components, tuples);
        skip_metadata(in, components);
    }
}

static void skip_attribute(struct vtk *vtk)
{
    static const struct {
        const char *keyword;
        size_t components; /* 0 where the file says */
        bool typed;        /* or else bytes */
    } kinds[] = {
        {"VECTORS", 3, true},        {"NORMALS", 3, true},
        {"TENSORS", 9, true},        {"TENSORS6", 6, true},
        {"GLOBAL_IDS", 1, true},     {"PEDIGREE_IDS", 1, true},
        {"EDGE_FLAGS", 1, true},     {"TEXTURE_COORDINATES", 0, true},
        {"COLOR_SCALARS", 0, false}, {"LOOKUP_TABLE", 0, false},
    };
    struct scanner *in = &vtk->grid.scan->in;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!tl_scan_is(in, kinds[i].keyword))
            continue;
        size_t tuples = tl_scan_is(in, "LOOKUP_TABLE") ? 4 : vtk->tuples;
        tl_scan_word(in);
        size_t size = kinds[i].components ? kinds[i].components : tl_scan_count(in, AS_TEXT, 0);
        struct array_type bytes = {OF_NUMBERS, {AS_UNSIGNED, 1}};
        skip_array(in, kinds[i].typed ? read_array_type(in) : bytes, size * tuples);
        skip_metadata(in, size);
        return;
    }
    tl_scan_expected(in, "a section");
}

static void read_header(struct scanner *in)
{
    if (!tl_scan_accept(in, "#") || !tl_scan_accept(in, "vtk"))
        tl_scan_fail(in, "expected \"# vtk DataFile\", or VTK's XML");
    tl_scan_next_line(in);
    tl_scan_next_line(in);
    bool binary = tl_scan_accept(in, "BINARY");
    if (!binary)
        tl_scan_require(in, "ASCII");
    tl_scan_require(in, "DATASET");
    if (!tl_scan_word(in) || !tl_scan_is(in, "UNSTRUCTURED_GRID"))
        tl_scan_expected(in, "an UNSTRUCTURED_GRID (" VTK_OTHER_DATA_ADVICE ")");
    in->binary = binary;
    in->order = HIGH_BYTE_FIRST;
}

void tl_scan_legacy_vtk(struct volume_scan *scan)
{
    struct vtk vtk = {.grid.scan = scan};
    struct scanner *in = &scan->in;
    read_header(in);
    for (; tl_scan_word(in); skip_metadata(in, 1)) {
        if (tl_scan_is(in, "POINTS")) {
            read_points(&vtk);
        } else if (tl_scan_is(in, "CELLS")) {
            read_cells(&vtk);
        } else if (tl_scan_is(in, "CELL_TYPES")) {
            read_cell_types(&vtk);
        } else if (tl_scan_is(in, "CELL_DATA") || tl_scan_is(in, "POINT_DATA")) {
            vtk.of_cells = tl_scan_is(in, "CELL_DATA");
            vtk.tuples = tl_scan_count(in, AS_TEXT, 0);
        } else if (tl_scan_is(in, "SCALARS")) {
            read_scalars(&vtk);
        } else if (tl_scan_is(in, "FIELD")) {
            read_field(&vtk);
        } else {
            skip_attribute(&vtk);
        }
    }
    if (vtk.grid.cell_count > 0 && !vtk.grid.is_volume)
        tl_scan_expected(in, "CELL_TYPES");
}
