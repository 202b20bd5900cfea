/* Meshes of one shape at several resolutions. */
#ifndef TL_TESTS_SCENE_GRID_SUPPORT_H
#define TL_TESTS_SCENE_GRID_SUPPORT_H

#include "tests/scene/output/recording_support.h"

/* u and v run from 0 to 1. */
typedef v3 grid_shape(double u, double v);

/* 0.4 m across, about the origin, with u along x and v along z. It faces up. */
grid_shape level_square;

/* An OBJ of `cells` by `cells` quads with UVs, beside the scene. */
void write_grid(const struct stage *stage, const char *name, int cells, grid_shape *shape);

#endif
