/* Sewing is a short simulation in a world of its own, without gravity. Springs pull the
 * loose panels together, and contact keeps them outside the obstacles. The welded cloth then takes
 * their place, and relaxes. */
#ifndef TL_SEWING_SEWING_WORLD_H
#define TL_SEWING_SEWING_WORLD_H

#include "sewing/seam_routing.h"

#include <tulle/tulle.h>

#define SEWING_WORLD_FRAME (1.0 / 60)
#define SEWING_WORLD_DENSITY 0.15

/* N/m: of a spring on one vertex that swings at `frequency` (rad/s). */
static inline double sewing_stiffness(double edge_length, double frequency)
{
    return SEWING_WORLD_DENSITY * pow(edge_length * frequency, 2);
}

struct strut {
    uint32_t ends[2];
    double length; /* m, below which it pushes */
};

struct sewing {
    const struct garment *garment;
    const tulle_sewing_def *def;
    struct pool pool;
    tulle_error *error;
    const tulle_world *world; /* that it is sewn for */
    tulle_world *sewing_world;
    struct obstacles obstacles;
    tulle_object cloth;
    double least_sinking;      /* m from its placement, since it could be taut */
    bool grips;                /* it has begun to slide down, and has been given friction */
    struct garment_cloth made; /* the same, with its garment */
    double *placed, *loose;    /* positions: clear of the obstacles, and now */

    size_t stitch_count;
    uint32_t *ends[2];
    uint32_t *stitches, *stitch_seams; /* as in tulle_sewing_frame */
    double *lengths;
    struct seam_routes routes;
    struct model_attachment *routing;
    struct strut *struts;
    size_t strut_count;
};

/* sewing_world.c */

tulle_status tl_add_with_panels(tulle_world *world, const struct garment *garment,
                                tulle_object_def def, tulle_object *cloth, tulle_error *error);
/* An empty one, on the world's device. */
tulle_status tl_open_sewing_world(const tulle_world *world, tulle_world **sewing_world,
                                  tulle_error *error);
/* Every garment is sewn in one fabric, firm enough to wrap a body without crumpling. */
tulle_status tl_set_sewing_fabric(tulle_world *sewing_world, tulle_object cloth, double thickness,
                                  tulle_error *error);
tulle_status tl_scale_fabric_stiffness(tulle_world *sewing_world, tulle_object cloth, double share,
                                       tulle_error *error);
tulle_status tl_add_to_sewing_world(struct sewing *sewing, tulle_object_def def);
tulle_object_def tl_sewn_mesh_def(const char *name, size_t vertex_count, const double *positions,
                                  const uint32_t *triangles);
tulle_status tl_add_panels(struct sewing *sewing);
/* The direction of its gravity, or zero. */
v3 tl_down_in(const tulle_world *world);
/* Gives the cloth friction once it has slid down since an earlier call. `count` vertices are given.
 */
tulle_status tl_stop_sliding(struct sewing *sewing, const double *placed, const double *now,
                             size_t count);
/* These give the world's `on_sewing` a frame. */
tulle_status tl_show_frame(const tulle_world *world, const struct obstacles *body,
                           tulle_sewing_frame frame, tulle_error *error);
tulle_status tl_show_sewing(const struct sewing *sewing, tulle_sewing_stage stage,
                            const double *positions);

/* seam_closing.c */

tulle_status tl_list_stitches(struct sewing *sewing);
tulle_status tl_close_seams(struct sewing *sewing);

/* seam_struts.c */

tulle_status tl_list_struts(struct sewing *sewing);
/* Adds those that are too short now. Where there are none, `struts` stays as it is. */
tulle_status tl_add_struts(struct sewing *sewing, tulle_constraint *struts);

/* lifting.c */

/* Moves `positions`, the cloth's, where `may_move` is true or NULL. False where memory ran out. */
bool tl_lift_cloth(struct pool *pool, const struct obstacles *body, struct raw_mesh cloth,
                   double edge_length, const bool *may_move, double *positions);
/* Writes the welded vertices' positions. */
tulle_status tl_weld_seams(struct sewing *sewing, double *positions);

#endif
