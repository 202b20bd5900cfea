/* What VTK's legacy and XML formats share: the types of cell, and the choice of regions. */
#ifndef TL_VOLUME_VTK_H
#define TL_VOLUME_VTK_H

#include "io/volume/cells.h"

#define VTK_OTHER_DATA_ADVICE "tetrahedralize a grid in ParaView, or save a surface as .ply"

/* How likely an array is to hold the regions. */
enum array_rank { UNFIT_ARRAY, FIT_ARRAY, NAMED_ARRAY };

struct vtk_grid {
    struct volume_scan *scan;
    size_t cell_count; /* of any dimension */
    size_t *starts;    /* of each cell in `nodes`, and then their count */
    uint32_t *nodes;
    bool *is_volume;
    enum array_rank regions; /* of the array that the regions came from */
};

/* Adds the cell to the scan's if it has a volume. */
void tl_vtk_add_cell(struct vtk_grid *grid, size_t index, int64_t type);

enum array_rank tl_vtk_rank_array(const char *name, size_t length);
/* Takes a number a cell as the regions, if those of the volume cells are all whole. */
void tl_vtk_offer_regions(struct vtk_grid *grid, enum array_rank rank, const double *numbers);

void tl_scan_legacy_vtk(struct volume_scan *scan);
void tl_scan_xml_vtk(struct volume_scan *scan);

#endif
