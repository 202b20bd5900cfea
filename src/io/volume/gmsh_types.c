#include "io/volume/gmsh_types.h"

#include "base/intake_rules.h"

enum { GMSH_POLYHEDRON = 35 };

/* Runs of consecutive types that share a shape, with the nodes of each. */
static const struct {
    int first;
    enum cell_shape shape;
    unsigned short nodes[16];
} runs[] = {
    {1, NO_VOLUME, {2, 3, 4}},
    {4, TETRAHEDRON, {4}},
    {5, HEXAHEDRON, {8}},
    {6, PRISM, {6}},
    {7, PYRAMID, {5}},
    {8, NO_VOLUME, {3, 6, 9}},
    {11, TETRAHEDRON, {10}},
    {12, HEXAHEDRON, {27}},
    {13, PRISM, {18}},
    {14, PYRAMID, {14}},
    {15, NO_VOLUME, {1, 8}},
    {17, HEXAHEDRON, {20}},
    {18, PRISM, {15}},
    {19, PYRAMID, {13}},
    {20, NO_VOLUME, {9, 10, 12, 15, 15, 21, 4, 5, 6}},
    {29, TETRAHEDRON, {20, 35, 56, 22, 28}},
    {36, NO_VOLUME, {16, 25, 36, 12, 16, 20, 28, 36, 45, 55, 66, 49, 64, 81, 100, 121}},
    {52, NO_VOLUME, {18, 21, 24, 27, 30, 24, 28, 32, 36, 40, 7, 8, 9, 10, 11}},
    {71, TETRAHEDRON, {84, 120, 165, 220, 286}},
    {79, TETRAHEDRON, {34, 40, 46, 52, 58}},
    {90, PRISM, {40, 75}},
    {92, HEXAHEDRON, {64, 125, 216, 343, 512, 729, 1000, 32, 44, 56, 68, 80, 92, 104}},
    {106, PRISM, {126, 196, 288, 405, 550, 24, 33, 42, 51, 60, 69, 78}},
    {118, PYRAMID, {30, 55, 91, 140, 204, 285, 385, 21, 29, 37, 45, 53, 61, 69}},
    {137, TETRAHEDRON, {16}},
};

struct gmsh_type tl_gmsh_type(int64_t type)
{
    struct gmsh_type found = {.is_polyhedron = type == GMSH_POLYHEDRON};
    for (size_t i = 0; i < COUNT_OF(runs) && runs[i].first <= type; i++) {
        size_t place = (size_t)(type - runs[i].first);
        if (place < COUNT_OF(runs[i].nodes) && runs[i].nodes[place] > 0)
            found = (struct gmsh_type){.nodes = runs[i].nodes[place], .shape = runs[i].shape};
    }
    if (tl_reads_as_1_0() && (found.shape != TETRAHEDRON || type > 31))
        return (struct gmsh_type){.nodes = found.nodes};
    return found;
}
