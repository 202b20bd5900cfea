/* Medit's format: keywords, each followed by a count and that many records. In binary a keyword is
 * a code, and gives the place of the next. */
#include "base/intake_rules.h"
#include "io/volume/cells.h"

enum { DIMENSION_CODE = 3, VERTICES_CODE = 4, END_CODE = 54 };

/* Those without a shape are polyhedra. A code of 0 marks an older name. */
static const struct keyword {
    const char *name;
    int code;
    enum cell_shape shape;
    size_t nodes;
} keywords[] = {
    {"Tetrahedra", 8, TETRAHEDRON, 4},
    {"TetrahedraP2", 30, TETRAHEDRON, 10},
    {"TetrahedraP3", 96, TETRAHEDRON, 20},
    {"TetrahedraP4", 97, TETRAHEDRON, 35},
    {"Pyramids", 49, PYRAMID, 5},
    {"PyramidsP2", 87, PYRAMID, 14},
    {"PyramidsP3", 100, PYRAMID, 30},
    {"PyramidsP4", 101, PYRAMID, 55},
    {"Prisms", 9, PRISM, 6},
    {"Pentahedra", 0, PRISM, 6},
    {"PrismsP2", 86, PRISM, 18},
    {"PrismsP3", 102, PRISM, 40},
    {"PrismsP4", 103, PRISM, 75},
    {"Hexahedra", 10, HEXAHEDRON, 8},
    {"Hexaedra", 0, HEXAHEDRON, 8},
    {"HexahedraQ2", 33, HEXAHEDRON, 27},
    {"HexahedraQ3", 98, HEXAHEDRON, 64},
    {"HexahedraQ4", 99, HEXAHEDRON, 125},
    {"Polyhedra", 46, NO_VOLUME, 0},
    {"Prisms9", 200, NO_VOLUME, 0},
    {"Hexahedra12", 201, NO_VOLUME, 0},
    {"PolyhedraHeaders", 207, NO_VOLUME, 0},
};

struct medit {
    struct volume_scan scan;
    struct encoding integer, real;
};

static void read_dimension(struct scanner *in)
{
    int64_t dimension = tl_scan_integer(in, AS_INT32);
    if (dimension != 3)
        tl_scan_fail(in, "expected 3 dimensions, not %ld", (long)dimension);
}

static void read_vertices(struct medit *medit)
{
    struct volume_scan *scan = &medit->scan;
    size_t count = tl_scan_count(&scan->in, medit->integer, 4);
    tl_volume_reserve_nodes(scan, count);
    for (size_t i = 0; i < count && scan_ok(&scan->in); i++) {
        tl_volume_scan_node(scan, medit->real);
        tl_scan_integer(&scan->in, medit->integer);
    }
}

static void read_cells(struct medit *medit, const struct keyword *keyword)
{
    struct volume_scan *scan = &medit->scan;
    size_t count = tl_scan_count(&scan->in, medit->integer, keyword->nodes + 1);
    if (count > 0 && keyword->shape == NO_VOLUME)
        tl_volume_refuse_cells(scan, keyword->name);
    for (size_t i = 0; i < count && scan_ok(&scan->in); i++) {
        struct cell cell = {.shape = keyword->shape};
        for (unsigned k = 0; k < cell.shape; k++)
            cell.corners[k] = tl_volume_scan_corner(scan, medit->integer, 1);
        tl_scan_skip(&scan->in, medit->integer, keyword->nodes - cell.shape);
        cell.region = tl_volume_scan_tag(scan, medit->integer);
        tl_volume_add_cell(scan, &cell);
    }
}

static void read_text(struct medit *medit)
{
    struct scanner *in = &medit->scan.in;
    size_t known = tl_reads_as_1_0() ? 2 : COUNT_OF(keywords);
    in->comments = true;
    tl_scan_require(in, "MeshVersionFormatted");
    /* Other sections hold only numbers, which are no keywords. */
    while (tl_scan_word(in) && !tl_scan_is(in, "End")) {
        if (tl_scan_is(in, "Vertices"))
            read_vertices(medit);
        else if (tl_scan_is(in, "Dimension"))
            read_dimension(in);
        for (size_t i = 0; i < known; i++)
            if (tl_scan_is(in, keywords[i].name))
                read_cells(medit, &keywords[i]);
    }
}

/* False for a section that is of no use here. */
static bool read_coded_section(struct medit *medit, int64_t code)
{
    if (code == DIMENSION_CODE)
        read_dimension(&medit->scan.in);
    if (code == VERTICES_CODE)
        read_vertices(medit);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (code != 0 && code == keywords[i].code) {
            read_cells(medit, &keywords[i]);
            return true;
        }
    }
    return code == DIMENSION_CODE || code == VERTICES_CODE;
}

/* Each version widens one kind of number to 8 bytes: reals, then places, then integers. */
static void read_binary(struct medit *medit)
{
    struct scanner *in = &medit->scan.in;
    in->binary = true;
    in->order = *in->at ? LOW_BYTE_FIRST : HIGH_BYTE_FIRST;
    if (tl_scan_integer(in, AS_INT32) != 1)
        tl_scan_fail(in, "the mark of the byte order is damaged");
    int64_t version = tl_scan_integer(in, AS_INT32);
    if (version < 1 || version > 4)
        tl_scan_fail(in, "expected a version from 1 to 4, not %ld", (long)version);
    struct encoding place = {AS_UNSIGNED, version >= 3 ? 8 : 4};
    medit->real = (struct encoding){AS_REAL, version >= 2 ? 8 : 4};
    medit->integer = (struct encoding){AS_SIGNED, version >= 4 ? 8 : 4};
    for (int64_t code; (code = tl_scan_integer(in, AS_INT32)) != END_CODE && scan_ok(in);) {
        int64_t next = tl_scan_integer(in, place);
        bool read = read_coded_section(medit, code);
        if (next == 0 || (read && in->at == in->end))
            return;
        if (next >= in->at - in->first && next <= in->end - in->first)
            in->at = in->first + next;
        else if (!read)
            tl_scan_fail(in, "the next section's place is not in the rest of the file");
    }
}

tulle_status tl_read_medit(const char *path, struct pool *pool, struct volume_file *volume,
                           tulle_error *error)
{
    struct medit medit = {0};
    const struct scanner *in = &medit.scan.in;
    tl_volume_begin(&medit.scan, path, pool, volume, error);
    /* Binary begins with a 1 of four bytes. */
    if (in->at < in->end && (unsigned char)*in->at <= 1)
        read_binary(&medit);
    else
        read_text(&medit);
    return tl_volume_finish(&medit.scan);
}
