/* A garment on its way from the figure that it was made for, the *source*, to the *target*. */
#ifndef TL_DRESSING_CLOTHING_H
#define TL_DRESSING_CLOTHING_H

#include "dressing/figure.h"
#include "io/polygons.h"
#include "mesh/spatial/bvh.h"
#include "sewing/garment.h"
#include "sewing/pattern.h"

#include <tulle/dress.h>

/* A limb's part is followed by that of its other side. */
enum body_part { PART_TRUNK, PART_ARM, PART_LEG = PART_ARM + SIDES, BODY_PARTS = PART_LEG + SIDES };

/* A border loop. Its length is 0 where there is none. */
struct opening {
    v3 centre, lowest;
    double length;
    int number;
};

struct panel_placement {
    double scale[2];
    /* After scaling, widths grow with the distance from an origin in the direction of `flare`, by
     * its length (1/m). */
    v3 flare, flare_origin;
    double curl;        /* 1/m */
    struct affine pose; /* rigid */
};

struct clothing {
    tulle_worn_garment shown;
    const char *path, *fabric;
    const char *rest_file; /* NULL where it rests as it starts */

    /* A pattern, with its coarse mesh; or else a mesh file. */
    tulle_pattern *pattern;
    struct garment *meshed;
    struct polygons polygons;

    struct raw_mesh mesh;    /* in the source's figure space; a pattern's has loose panels */
    struct affine from_file; /* to there */
    const int *welded;       /* for each vertex, a number that is shared by those that are one */
    struct opening top;      /* a neck or a waist */
    struct opening cuffs[SIDES], ankles[SIDES]; /* a cuff may be an armhole */
    int *opening_of; /* for each welded vertex on a border: its opening's number */

    struct figure source;
    const struct body *target, *made_for; /* the second is NULL where the source is inferred */
    bool keeps_size;
    bool is_worn;  /* a mesh that lies on the target already */
    double anchor; /* the height on the source that it hangs from */
    double lift;   /* m on the target, which takes a pattern's hems off the feet */

    struct panel_placement *placements; /* of a pattern's panels, in the target's space */
    double *start, *rest;               /* of a mesh's vertices, in the scene */
    bool *refused;                      /* NULL, or a flag for each triangle */
};

static inline bool hangs_from_shoulders(const struct clothing *clothing)
{
    return clothing->cuffs[0].length > 0 || clothing->cuffs[1].length > 0;
}

static inline bool has_legs(const struct clothing *clothing)
{
    return clothing->ankles[0].length > 0 && clothing->ankles[1].length > 0;
}

/* Each function that returns bool is false where memory ran out. */

/* openings.c. Finds the top, the cuffs and the ankles of a mesh that is centred on x = 0. */
bool tl_classify_openings(struct pool *pool, struct clothing *clothing);

/* parts.c */

/* How far a point is from the trunk's side and from an arm's, seen from the front. */
double tl_distance_from_trunk(const struct figure *figure, v3 point);
double tl_distance_from_arm(const struct figure *figure, int side, v3 point);
/* Whether the cuff is out along the source's arm, and no armhole. */
bool tl_has_sleeve(const struct clothing *clothing, int side);
/* The part of the source that each triangle covers. All of a panel has the same. */
void tl_label_parts(const struct clothing *clothing, enum body_part *parts);
/* The mean of some triangles' corners, by area. */
v3 tl_centroid_of(const struct raw_mesh *mesh, size_t first, size_t count, double *area);

/* sleeve_tracing.c */

/* For each welded vertex: along the cloth from the nearest cuff; infinite where it is far. NULL
 * where memory ran out. */
double *tl_distances_from_cuffs(struct pool *pool, const struct clothing *clothing);
/* Lays the source's arms along a mesh's sleeves, where those are long enough to have an axis. */
bool tl_fit_arms_to_sleeves(struct clothing *clothing);

/* source.c. Gives the clothing its source, and takes its mesh there. */
bool tl_find_source(struct pool *pool, struct clothing *clothing);

/* sizing.c */

/* The girth of a mesh that hangs from the shoulders, where its source is not known yet. */
bool tl_measure_chest(const struct clothing *clothing, double *girth);
/* The cloth's length round the source's hip, waist and chest; 0 where it does not cover them. */
bool tl_measure_clothing(const struct clothing *clothing, double girths[GIRTH_KINDS]);
/* Sets the anchor, and the scales and the ease that are shown. `*tightness` is the least of the
 * garment's girths over the target's. */
bool tl_size_clothing(struct clothing *clothing, double *tightness);
/* The lowest height at which the left leg is sewn to the right; infinite where there is none. */
double tl_crotch_of_pattern(const struct clothing *clothing);
/* The height on the target that corresponds to one on the source. */
double tl_matching_height(const struct clothing *clothing, double y);
/* One linear map for all of the trunk, from the source's space to the target's. */
struct affine tl_trunk_map(const struct clothing *clothing);
/* Takes the source's arm, from its shoulder to a joint, to the target's. */
struct affine tl_arm_map(const struct clothing *clothing, int side, enum limb_joint joint);
/* The shortest rotation from one direction to another, after a scale along the first and one round
 * it. It takes `from` to `to`. */
struct affine tl_limb_map(v3 from, v3 from_way, v3 to, v3 to_way, double along, double around);

/* panels.c */

/* Fills `placements`. */
bool tl_place_panels(struct pool *pool, struct clothing *clothing, const enum body_part *parts);
/* A point of a panel in the sized panel. z, its height above the panel, stays. */
v3 tl_sized_point(const struct panel_placement *placement, v3 point);
/* With a radius that is `by` longer, about the same axis. */
struct panel_placement tl_open_curl(struct panel_placement placement, double by);
/* Whether a panel is a collar, or anything else round the source's neck. */
bool tl_is_on_neck(const struct clothing *clothing, size_t panel);
/* Whether the buttons would shut a placed collar that is shorter than the target's neck. */
bool tl_is_tight_collar(const struct clothing *clothing, const tulle_buttons_def *row);

/* sleeve_widening.c. Gives the placed sleeves the flare that the target's forearms need. */
bool tl_widen_sleeves(struct clothing *clothing, const enum body_part *parts,
                      const struct bvh *body);

/* curling.c. Curls the placed panels so that their seams can pass the target's arms. */
bool tl_curl_panels(struct clothing *clothing, const enum body_part *parts, const struct bvh *body);

/* warp.c. Fills `start`, and `rest` where that differs. */
bool tl_warp_mesh(struct pool *pool, struct clothing *clothing);

/* refusal.c. Refuses what cannot be placed, and marks it as `refused`. */
tulle_status tl_check_placing(struct pool *pool, struct clothing *clothing,
                              const enum body_part *parts, double tightness, tulle_error *error);

/* picture.c. A PNG of the target from the front and the side, with the refused part in red. */
tulle_status tl_write_refusal(const struct clothing *clothing, const char *path,
                              tulle_error *error);

#endif
