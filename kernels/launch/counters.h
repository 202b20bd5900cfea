/* Counters that kernels keep for each other and for the host. Each island has its own. */
#ifndef TL_KERNELS_LAUNCH_COUNTERS_H
#define TL_KERNELS_LAUNCH_COUNTERS_H

#include "kernels/collision/records.h"

/* Counts of one step of contact. Each has its own, so that no kernel has to reset any. */
struct substep_counters {
    int ccd_iteration;       /* the CCD iteration that these count */
    int left_bounds;         /* not 0 if some particle left its swept bound */
    int levels[CLASS_COUNT]; /* a bit for each level of the hash that holds a cluster */
    int cluster_pairs, cached_contacts, intersections, edge_intersections;
    int active[PAIR_KINDS], candidates[PAIR_KINDS]; /* active contacts, and CCD candidates */
    int frozen;                                     /* projection's frozen contacts */
};

/* The strain histogram has bins of a quarter of an octave, from MIN_BINNED_STRAIN up. */
#define STRAIN_BINS 40
#define MIN_BINNED_STRAIN 0.00125f
#define SPEED_UNIT 0.001f /* m/s */
#define TURN_UNIT 0.001f  /* rad */

/* The implicit steps of a frame that met a flat or inverted tetrahedron. */
enum crushed_step { CRUSHED_FIRST = 1, CRUSHED_LAST = 2 };

/* Counts of one frame: all that the host reads back. */
struct frame_counters {
    int pairs[PAIR_KINDS]; /* candidate pairs since the last full rebuild, with retired ones */
    int most_pairs, most_cluster_pairs, most_intersections;
    int intersections; /* that untangling is working on now */
    int first_edge_intersections,
        edge_intersections;         /* at the frame's start, and at the latest search */
    int overflowed;                 /* a list ran out of room, so the frame will be replayed */
    int cached_contacts;            /* cached contacts that are left for the next frame */
    int searches;                   /* broad-phase updates */
    int initial_pairs, final_pairs; /* summed over the starts, and the ends, of rebuild intervals */
    int unresolved;                 /* substeps that needed the CCD fail-safe */
    int ccd_iterations_wanted; /* the most CCD iterations that a substep needed; 0 if one was enough
                                */
    int impact_stages;         /* of `resolve_impacts`, summed over the steps */
    int has_deep_hits;         /* not 0 if a trial move (response/trial_move.cl) had some */
    int has_touching_pairs;    /* not 0 if some pair touched, so that CCD could not keep it apart */
    int pinches; /* not 0 if some particle is pinched through a collider, or was at the start */
    int pinches_remain;    /* not 0 if one still is at the frame's end */
    int diverged_particle; /* 1 + a particle that is not finite, or 0 */
    int fastest[6];        /* along +x, +y, +z, -x, -y and -z, in SPEED_UNITs */
    int phase_step;        /* the largest (implicit/truncation_error.cl), in TURN_UNITs */
    int crushed_tets;      /* `enum crushed_step` bits */
    int strain[STRAIN_BINS];
};

#endif
