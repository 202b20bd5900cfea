/* The layouts of the guides' arrays. A region is a small part of a guided cloth. Regions overlap,
 * and an entry joins one to a particle of it. */
#ifndef TL_KERNELS_GUIDE_RECORDS_H
#define TL_KERNELS_GUIDE_RECORDS_H

#include "kernels/simd/lanes.h"

struct guided_particle {
    int particle;
    int first, end; /* in `guide_entry_order` */
};

struct guide_target {
    scalar start[3], move[3]; /* m: at the frame's start, and through the frame */
    scalar pull;              /* 1/s */
};

struct guide_region {
    int first, end; /* in `guide_entry` */
};

struct guide_entry {
    int region, guided; /* the second is a place in `guided_particle` */
};

#endif
