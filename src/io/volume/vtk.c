#include "io/volume/vtk.h"

#include "base/intake_rules.h"

#include <ctype.h>
#include <inttypes.h>

enum { VTK_VOXEL = 11, VTK_CONVEX_POINT_SET = 41, VTK_POLYHEDRON = 42, LAST_TYPE = 81 };

/* Higher orders list their corners first. */
static enum cell_shape shape_of(int64_t type)
{
    if (tl_reads_as_1_0())
        return type == 10 || type == 24 || type == 71 ? TETRAHEDRON : NO_VOLUME;
    static const struct {
        enum cell_shape shape;
        unsigned char types[8];
    } kinds[] = {
        {TETRAHEDRON, {10, 24, 64, 71, 78}},
        {PYRAMID, {14, 27, 37, 66, 74, 81}},
        {PRISM, {13, 26, 31, 32, 65, 73, 80}},
        {HEXAHEDRON, {VTK_VOXEL, 12, 25, 29, 33, 67, 72, 79}},
    };
    for (size_t i = 0; i < COUNT_OF(kinds) && type > 0 && type <= LAST_TYPE; i++)
        if (memchr(kinds[i].types, (int)type, sizeof kinds[i].types))
            return kinds[i].shape;
    return NO_VOLUME;
}

/* Points, lines and faces. */
static bool is_flat(int64_t type)
{
    static const unsigned char curved[] = {21, 22, 23, 28, 30, 34, 35, 36, 51, 52, 53,
                                           54, 60, 61, 62, 63, 68, 69, 70, 75, 76, 77};
    return type >= 0 && type <= LAST_TYPE &&
           (type <= 9 || memchr(curved, (int)type, sizeof curved));
}

static void refuse_type(struct volume_scan *scan, int64_t type)
{
    char kind[48];
    bool polyhedra = type == VTK_POLYHEDRON || type == VTK_CONVEX_POINT_SET;
    snprintf(kind, sizeof kind, "%s of type %" PRId64, polyhedra ? "polyhedra" : "cells", type);
    tl_volume_refuse_cells(scan, kind);
}

void tl_vtk_add_cell(struct vtk_grid *grid, size_t index, int64_t type)
{
    static const char *const names[] = {[TETRAHEDRON] = "tetrahedron",
                                        [PYRAMID] = "pyramid",
                                        [PRISM] = "prism",
                                        [HEXAHEDRON] = "hexahedron"};
    static const unsigned char round_voxel[] = {0, 1, 3, 2, 4, 5, 7, 6};
    struct cell cell = {.shape = shape_of(type)};
    if (cell.shape == NO_VOLUME) {
        if (!is_flat(type) && !tl_reads_as_1_0())
            refuse_type(grid->scan, type);
        return;
    }
    size_t size = grid->starts[index + 1] - grid->starts[index];
    if (size < cell.shape) {
        tl_scan_fail(&grid->scan->in, "cell %zu is a %s of %zu nodes", index, names[cell.shape],
                     size);
        return;
    }
    for (unsigned k = 0; k < cell.shape; k++)
        cell.corners[k] =
            grid->nodes[grid->starts[index] + (type == VTK_VOXEL ? round_voxel[k] : k)];
    grid->is_volume[index] = true;
    tl_volume_add_cell(grid->scan, &cell);
}

enum array_rank tl_vtk_rank_array(const char *name, size_t length)
{
    static const char *const hints[] = {"region", "material", "physical", "ref"};
    char lower[64] = "";
    for (size_t i = 0; i + 1 < sizeof lower && i < length; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(lower, hints[i]))
            return NAMED_ARRAY;
    /* VTK's own arrays, such as vtkOriginalCellIds, are bookkeeping. */
    return strncmp(lower, "vtk", 3) == 0 ? UNFIT_ARRAY : FIT_ARRAY;
}

void tl_vtk_offer_regions(struct vtk_grid *grid, enum array_rank rank, const double *numbers)
{
    if (!scan_ok(&grid->scan->in))
        return;
    for (size_t i = 0; i < grid->cell_count; i++)
        if (grid->is_volume[i] && !is_tag(numbers[i]))
            return;
    for (size_t i = 0, kept = 0; i < grid->cell_count; i++)
        if (grid->is_volume[i])
            grid->scan->cells[kept++].region = (int32_t)numbers[i];
    grid->regions = rank;
}

/* Either form may have either extension. */
tulle_status tl_read_vtk(const char *path, struct pool *pool, struct volume_file *volume,
                         tulle_error *error)
{
    struct volume_scan scan;
    tl_volume_begin(&scan, path, pool, volume, error);
    scan.in.at += strspn(scan.in.at, " \t\r\n");
    if (*scan.in.at != '<')
        tl_scan_legacy_vtk(&scan);
    else
#ifdef WITH_VTK_XML
        tl_scan_xml_vtk(&scan);
#else
        tl_scan_fail(&scan.in, "this build has no libraries for VTK's XML; save the file in the "
                               "legacy format, or build tulle with ./configure");
#endif
    return tl_volume_finish(&scan);
}
