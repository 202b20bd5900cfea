/* An island is a set of objects that are stepped together. Kernels read their time step, their
 * surroundings and their scale only from this record. */
#ifndef TL_KERNELS_LAUNCH_ISLAND_H
#define TL_KERNELS_LAUNCH_ISLAND_H

struct island {
    int substeps; /* in this frame */
    int substep;  /* 0 before the first, and then each one's number from 1 */
    int is_last_substep;
    int is_implicit;       /* the substeps are implicit steps, and not of projection */
    float dt;              /* s: of a substep */
    float gravity[3];      /* m/s² */
    float wind[3];         /* m/s */
    float edge;            /* m: the finest body's mean edge, which sets the scale of contact */
    float correction_unit; /* m: the resolution of corrections that are summed in fixed point */
    float drift[3];        /* m a substep: the spatial hash's grid travels with the island */
};

#endif
