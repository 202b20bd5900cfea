/* TetGen's pair of files, STEM.node and STEM.ele: a header line, and then a line a record. */
#include "io/volume/cells.h"

#include <inttypes.h>

/* Returns the number of the first node. */
static int64_t read_nodes(struct volume_scan *scan)
{
    struct scanner *in = &scan->in;
    size_t count = tl_scan_count(in, AS_TEXT, 4);
    if (!tl_scan_line_ends(in) && tl_scan_integer(in, AS_TEXT) != 3)
        tl_scan_expected(in, "3 dimensions");
    tl_volume_reserve_nodes(scan, count);
    int64_t base = 0;
    for (size_t i = 0; i < count && scan_ok(in); i++) {
        tl_scan_next_line(in);
        int64_t number = tl_scan_integer(in, AS_TEXT);
        if (i == 0)
            base = number;
        if (number != base + (int64_t)i)
            tl_scan_fail(in, "expected node %" PRId64 ", not %" PRId64, base + (int64_t)i, number);
        tl_volume_scan_node(scan, AS_TEXT);
    }
    return base;
}

static void read_elements(struct volume_scan *scan, int64_t base)
{
    struct scanner *in = &scan->in;
    size_t count = tl_scan_count(in, AS_TEXT, 5);
    size_t nodes = tl_scan_line_ends(in) ? 4 : tl_scan_count(in, AS_TEXT, 0);
    if (nodes != 4 && nodes != 10)
        tl_scan_expected(in, "tetrahedra of 4 or 10 nodes");
    size_t attributes = tl_scan_line_ends(in) ? 0 : tl_scan_count(in, AS_TEXT, 0);
    bool tagged = true;
    for (size_t i = 0; i < count && scan_ok(in); i++) {
        tl_scan_next_line(in);
        tl_scan_integer(in, AS_TEXT);
        struct cell cell = {.shape = TETRAHEDRON};
        for (int k = 0; k < 4; k++) {
            if (tl_scan_line_ends(in))
                tl_scan_fail(in, "a tetrahedron needs 4 corners, not %d", k);
            cell.corners[k] = tl_volume_scan_corner(scan, AS_TEXT, base);
        }
        tl_scan_skip(in, AS_TEXT, nodes - 4);
        /* TetGen appends the region to the other attributes. */
        double region = 0;
        for (size_t k = 0; k < attributes && !tl_scan_line_ends(in); k++)
            region = tl_scan_number(in, AS_TEXT);
        tagged = tagged && is_tag(region);
        cell.region = tagged ? (int32_t)region : 0;
        tl_volume_add_cell(scan, &cell);
    }
    for (size_t i = 0; !tagged && i < scan->cell_count; i++)
        scan->cells[i].region = 0;
}

tulle_status tl_read_tetgen(const char *path, struct pool *pool, struct volume_file *volume,
                            tulle_error *error)
{
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot - path);
    bool capitals = dot[2] == 'O' || dot[2] == 'L';
    const char *node_path = tl_print(pool, "%.*s.%s", stem, path, capitals ? "NODE" : "node");
    const char *element_path = tl_print(pool, "%.*s.%s", stem, path, capitals ? "ELE" : "ele");
    if (!node_path || !element_path)
        return OUT_OF_MEMORY(error);

    struct volume_scan scan;
    tl_volume_begin(&scan, node_path, pool, volume, error);
    scan.in.comments = true;
    int64_t base = read_nodes(&scan);
    TRY(tl_scan_close(&scan.in));

    tl_scan_open(&scan.in, element_path, error);
    scan.in.comments = true;
    read_elements(&scan, base);
    return tl_volume_finish(&scan);
}
