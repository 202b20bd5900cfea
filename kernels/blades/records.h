/* The layouts of the blades module's arrays. A contact is between one particle and a blade. */
#ifndef TL_KERNELS_BLADES_RECORDS_H
#define TL_KERNELS_BLADES_RECORDS_H

#include "kernels/simd/lanes.h"

/* A particle's contacts form a list, so that one work-item applies them all. */
struct blade_link {
    int particle; /* -1 for none */
    int is_first;
    int next; /* -1 at the end */
};

struct blade_plane {
    scalar point[3];  /* m, at the frame's start */
    scalar normal[3]; /* the way that it pushes */
    scalar advance;   /* m along the normal, in the whole frame */
    scalar stiffness; /* N/m */
    scalar limit;     /* N */
};

struct blade_force {
    scalar secant; /* N/m: the force over the depth, in this substep */
    scalar mean;   /* N: over the frame */
};

#endif
