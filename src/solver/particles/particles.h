/* The particles module: masses, normals, time integration and kinematic motion. */
#ifndef TL_SOLVER_PARTICLES_PARTICLES_H
#define TL_SOLVER_PARTICLES_PARTICLES_H

#include "solver/module.h"

/* kg/m³ */
#define AIR_DENSITY 1.2

/* In kg, or NULL where memory ran out. */
double *tl_vertex_masses(const struct packing *packing);

tulle_status tl_pack_particles(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_masses(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_normal_stencil(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_poses(const struct packing *packing, tulle_error *error);

#endif
