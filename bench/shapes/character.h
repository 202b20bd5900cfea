/* A figure with a skeleton and one looping clip, and its glTF file. */
#ifndef BENCH_CHARACTER_H
#define BENCH_CHARACTER_H

#include "bench/shapes/shape.h"

enum { MOST_FIGURE_BONES = 20 };

struct figure_bone {
    const char *name;
    int parent;
    v3 joint, tip;
    double radius;
};

struct rigged_figure {
    const char *file, *skeleton, *clip; /* names; the file's has no extension */
    /* Parents come first. All bones lie along the world's axes in the pose that it is made in. */
    const struct figure_bone *bones;
    int bone_count;
    double softness; /* m over which one bone's weight gives way to the next's */
    double crotch;   /* m: below this height a leg's bones move only their own side */
    double cycle;    /* s */
    int key_count;
    /* At a phase from 0 to 1: a bone's rotation in its parent, in degrees about z, then y, then x,
     * and how far the first bone has moved. A turn about +x swings a hanging limb back. */
    v3 (*angles)(int bone, double phase);
    v3 (*sway)(double phase);
    struct shape (*body)(double edge);
    double edge; /* m */
    bool has_cape;
};

/* The four heaviest bones at a point of the figure. */
void tl_figure_weights(const struct rigged_figure *figure, v3 point, uint8_t bones[4],
                       float weights[4]);

/* Writes FILE.gltf and FILE.bin, with the mesh "Body". A cape adds a coarse "Cape" with its reach
 * as alpha, and a fine, double-sided "Pleats" to map onto it. */
bool tl_write_figure(const struct rigged_figure *figure, const char *folder);

/* The figure of shape.h with a cape, and the clip "Run", on the spot. */
extern const struct rigged_figure tl_runner;
enum { RUNNER_CHEST = 2 };

/* A point of the cape, from -1 to 1 `across` and from 0 to 1 `down`, and its reach there in m. */
v3 tl_cape_point(double across, double down, double lift);
double tl_cape_reach(double down);

/* A man 1.75 m tall in an A pose, who faces +Z, and the clip "Walk", on the spot. */
extern const struct rigged_figure tl_mannequin;

#endif
