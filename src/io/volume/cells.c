#include "io/volume/cells.h"

#include "base/intake_rules.h"

#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

void tl_volume_begin(struct volume_scan *scan, const char *path, struct pool *pool,
                     struct volume_file *volume, tulle_error *error)
{
    *volume = (struct volume_file){0};
    *scan = (struct volume_scan){.pool = pool, .volume = volume};
    tl_scan_open(&scan->in, path, error);
}

void tl_volume_reserve_nodes(struct volume_scan *scan, size_t count)
{
    if (scan->volume->positions)
        tl_scan_fail(&scan->in, "a second list of nodes");
    scan->volume->positions = tl_scan_take(&scan->in, scan->pool, count, 3 * sizeof(double));
}

void tl_volume_scan_node(struct volume_scan *scan, struct encoding encoding)
{
    double position[3];
    for (int k = 0; k < 3; k++) {
        position[k] = tl_scan_number(&scan->in, encoding);
        if (!isfinite(position[k]))
            tl_scan_fail(&scan->in, "a coordinate is not a finite number");
    }
    struct volume_file *volume = scan->volume;
    if (scan_ok(&scan->in))
        memcpy(volume->positions + 3 * volume->vertex_count++, position, sizeof position);
}

void tl_volume_add_cell(struct volume_scan *scan, const struct cell *cell)
{
    if (scan->cell_count == scan->cell_room) {
        size_t room = 2 * scan->cell_room + 256;
        struct cell *cells = tl_scan_take(&scan->in, &scan->in.scratch, room, sizeof *cells);
        if (!cells)
            return;
        if (scan->cells)
            memcpy(cells, scan->cells, scan->cell_count * sizeof *cells);
        scan->cells = cells;
        scan->cell_room = room;
    }
    if (scan_ok(&scan->in))
        scan->cells[scan->cell_count++] = *cell;
}

void tl_volume_refuse_cells(struct volume_scan *scan, const char *kind)
{
    tl_scan_fail(&scan->in,
                 "%s cannot be read, only tetrahedra, pyramids, prisms and hexahedra; split them "
                 "first, as ParaView's Tetrahedralize filter does",
                 kind);
}

uint32_t tl_volume_scan_corner(struct volume_scan *scan, struct encoding encoding, int64_t base)
{
    int64_t number = tl_scan_integer(&scan->in, encoding);
    size_t count = scan->volume->vertex_count;
    if (number >= base && number - base < (int64_t)count)
        return (uint32_t)(number - base);
    if (!scan->volume->positions)
        tl_scan_fail(&scan->in, "the nodes must come before the elements");
    tl_scan_fail(&scan->in, "there is no node %" PRId64 "; there are %zu, numbered from %" PRId64,
                 number, count, base);
    return 0;
}

int32_t tl_volume_scan_tag(struct volume_scan *scan, struct encoding encoding)
{
    int64_t tag = tl_scan_integer(&scan->in, encoding);
    if (is_tag((double)tag))
        return (int32_t)tag;
    tl_scan_fail(&scan->in, "the tag %" PRId64 " does not fit 32 bits", tag);
    return 0;
}

static bool is_same_cell(const struct cell *a, const struct cell *b)
{
    return a->shape == b->shape &&
           memcmp(a->corners, b->corners, a->shape * sizeof *a->corners) == 0;
}

/* Partitions repeat their neighbours' cells, as ghost cells. The first of each is kept. */
static void drop_repeated_cells(struct volume_scan *scan)
{
    size_t count = scan->cell_count, slots = 2 * count + 1;
    size_t *table = tl_scan_take(&scan->in, &scan->in.scratch, slots, sizeof *table);
    scan->cell_count = 0;
    for (size_t i = 0; table && i < count; i++) {
        const struct cell cell = scan->cells[i];
        size_t slot = XXH3_64bits(cell.corners, cell.shape * sizeof *cell.corners) % slots;
        /* A slot holds a kept cell's number plus 1. */
        while (table[slot] > 0 && !is_same_cell(&scan->cells[table[slot] - 1], &cell))
            slot = (slot + 1) % slots;
        if (table[slot] == 0) {
            scan->cells[scan->cell_count++] = cell;
            table[slot] = scan->cell_count;
        }
    }
}

static bool uses_centre(const struct cell_split *split)
{
    return split->count > 0 && split->tets[0][3] == CELL_CENTRE;
}

static tulle_status reserve_tets(struct volume_scan *scan, const struct diagonal_rule *rule)
{
    struct volume_file *volume = scan->volume;
    size_t tets = 0, centres = 0;
    for (size_t i = 0; i < scan->cell_count; i++) {
        struct cell_split split;
        tl_split_cell(rule, &scan->cells[i], &split);
        if (split.tangled)
            return FAIL(scan->in.error, TULLE_BAD_INPUT,
                        "%s: the cell around (%g, %g, %g) passes through itself, or is more "
                        "warped than thick; check the order of its corners, or remesh",
                        scan->in.path, split.centre[0], split.centre[1], split.centre[2]);
        tets += split.count;
        centres += uses_centre(&split);
    }
    volume->tets = tl_scan_take(&scan->in, scan->pool, tets, 4 * sizeof(uint32_t));
    volume->regions = tl_scan_take(&scan->in, scan->pool, tets, sizeof(int32_t));
    if (centres > 0) {
        volume->positions =
            tl_scan_take(&scan->in, scan->pool, volume->vertex_count + centres, 3 * sizeof(double));
        if (volume->positions)
            memcpy(volume->positions, rule->positions, 3 * volume->vertex_count * sizeof(double));
    }
    return scan->in.status;
}

static tulle_status split_cells(struct volume_scan *scan)
{
    struct volume_file *volume = scan->volume;
    struct cell_mesh mesh = {volume->vertex_count, scan->cell_count, volume->positions,
                             scan->cells};
    struct diagonal_rule rule;
    if (!tl_make_diagonal_rule(&scan->in.scratch, &mesh, &rule))
        return OUT_OF_MEMORY(scan->in.error);
    TRY(reserve_tets(scan, &rule));
    for (size_t i = 0; i < scan->cell_count; i++) {
        struct cell_split split;
        tl_split_cell(&rule, &scan->cells[i], &split);
        if (uses_centre(&split)) {
            for (size_t t = 0; t < split.count; t++)
                split.tets[t][3] = (uint32_t)volume->vertex_count;
            memcpy(volume->positions + 3 * volume->vertex_count++, split.centre,
                   sizeof split.centre);
        }
        memcpy(volume->tets + 4 * volume->tet_count, split.tets, split.count * sizeof *split.tets);
        for (size_t t = 0; t < split.count; t++)
            volume->regions[volume->tet_count++] = scan->cells[i].region;
    }
    return TULLE_OK;
}

tulle_status tl_volume_finish(struct volume_scan *scan)
{
    if (!tl_reads_as_1_0())
        drop_repeated_cells(scan);
    if (scan_ok(&scan->in))
        scan->in.status = split_cells(scan);
    return tl_scan_close(&scan->in);
}
