/* Small scenes that together reach every kernel, and most of their branches. `tulle validate` runs
 * them all. They are askew and in disorder, so that no term is 0 by symmetry, and soft and near
 * the origin, so that rounding hides no small term. */
#ifndef BENCH_COVERAGE_H
#define BENCH_COVERAGE_H

#include "bench/stage.h"

/* Each scene by both methods, from 0; NULL past the last. */
const struct bench_scene *tl_coverage_scene_at(size_t index);
/* NULL where there is none of that name. */
const struct bench_scene *tl_find_coverage_scene(const char *name);

typedef tulle_status scene_builder(struct stage *stage, tulle_error *error);

scene_builder tl_build_fabrics, tl_build_both_methods, tl_build_forces; /* cloth.c */
scene_builder tl_build_contact, tl_build_impacts, tl_build_bounce;      /* contact.c */
scene_builder tl_build_tangles, tl_build_pinch;                         /* pinch.c */
scene_builder tl_build_character;                                       /* character.c */
scene_builder tl_build_guide;                                           /* guide.c */
scene_builder tl_build_tools;                                           /* tools.c */
scene_builder tl_build_blades;                                          /* blades.c */
scene_builder tl_build_cuts;                                            /* cuts.c */

#endif
