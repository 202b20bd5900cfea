/* Contact: at rest and sliding, at speed, and with restitution and adhesion. */
#include "bench/coverage/objects.h"

#define SOFT "material.stretch=40,60 material.shear=15 "

static const v3 none = {0, 0, 0};

static struct sheet level_sheet(v3 centre, double width, double turn, uint32_t side,
                                double roughness)
{
    double c = width * cos(turn), s = width * sin(turn);
    return (struct sheet){centre, {c, 0, s}, {s, 0, -c}, side, roughness};
}

/* One of each, with its top at about `height`. */
static tulle_status add_primitives(struct stage *stage, double x, double height,
                                   const char *settings, tulle_error *error)
{
    const tulle_object_def shapes[] = {
        {.shape = TULLE_SHAPE_SPHERE, .point = {x - 0.03, height - 0.06, 0.03}, .radius = 0.06},
        {.shape = TULLE_SHAPE_CAPSULE,
         .point = {x - 0.04, height - 0.02, -0.035},
         .end = {x + 0.01, height - 0.021, -0.025},
         .radius = 0.02},
        {.shape = TULLE_SHAPE_BOX,
         .point = {x + 0.035, height - 0.02, 0.01},
         .half_size = {0.015, 0.02, 0.03}},
        {.shape = TULLE_SHAPE_PLANE, .point = {0, height - 0.006, 0}, .normal = {0.01, 1, 0.02}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        TRY(tl_add_primitive(stage, shapes[i], settings, error));
        TRY(tl_drive(stage, (v3){0.05, 0.01 * (double)i, -0.03}, (v3){0, 30, 0}, (v3){x, 0, 0},
                     error));
    }
    return TULLE_OK;
}

/* A pile on a mesh, in which some layers stick and others slide; and cloth on each primitive. */
tulle_status tl_build_contact(struct stage *stage, tulle_error *error)
{
    static const char *const layers[] = {SOFT "friction=0.9", SOFT "friction=0.5 layer=0.4",
                                         SOFT "friction=0.1"};
    TRY(tl_stage_set(stage, tulle_whole_world(), "gravity=2,-9,1 solver.recoil.width=2", error));
    TRY(tl_add_sheet(stage, AS_COLLIDER, level_sheet((v3){-0.07, 0, 0}, 0.14, 0.1, 4, 0.0003),
                     "friction=0.7 offset=0.001 force_sensor=1", error));
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        double up = (double)i;
        TRY(tl_add_sheet(stage, AS_CLOTH,
                         level_sheet((v3){-0.07, 0.0028 + 0.0042 * up, 0.003 * up}, 0.09,
                                     0.5 * up + 0.3, 6, 0.0003),
                         layers[i], error));
        TRY(tl_vary(stage, "thickness", 0.0035, 0.0045, error));
        TRY(tl_throw(stage, (v3){0.04 * up * up, -0.05 * up, 0}, (v3){0, 0.4 * up, 0}, 0.01,
                     error));
    }
    TRY(tl_vary(stage, "friction", 0.05, 0.4, error));
    TRY(tl_add_rope(stage, (v3){-0.1, 0.019, -0.03}, (v3){-0.04, 0.019, 0.04}, "thickness=0.006",
                    error));
    TRY(tl_throw(stage, (v3){0, -0.2, 0}, none, 0.02, error));

    TRY(add_primitives(stage, 0.08, -0.004, "friction=0.6 thickness=0.001 force_sensor=1", error));
    TRY(tl_add_sheet(stage, AS_CLOTH, level_sheet((v3){0.08, 0, 0}, 0.12, 0.2, 9, 0.0005),
                     SOFT "thickness=0.004", error));
    TRY(tl_throw(stage, (v3){0.05, -0.3, 0.1}, none, 0.05, error));
    for (int mode = 1; mode <= 2; mode++) {
        TRY(tl_add_sheet(stage, AS_CLOTH,
                         level_sheet((v3){0.08, 0.005 * mode, 0}, 0.06, mode, 4, 0.0005),
                         SOFT "thickness=0.005", error));
        TRY(tulle_set_number(stage->world, stage->last, "collide_mode", mode, error));
        TRY(tl_throw(stage, (v3){0, -0.35, 0}, none, 0.05, error));
    }
    return TULLE_OK;
}

/* Thin sheets that move several edges in a step, so that CCD runs to impact zones and beyond. */
tulle_status tl_build_impacts(struct stage *stage, tulle_error *error)
{
    TRY(tl_stage_set(stage, tulle_whole_world(), "solver.self_passes=16", error));
    /* Its triangles are so large that pairs are swept in windows. */
    TRY(tl_add_sheet(stage, AS_COLLIDER, level_sheet((v3){0.1, -0.004, 0.2}, 3, 0.3, 2, 0.001), "",
                     error));
    TRY(tl_add_primitive(stage,
                         (tulle_object_def){.shape = TULLE_SHAPE_SPHERE,
                                            .point = {0.02, -0.02, 0.01},
                                            .radius = 0.023},
                         "", error));
    for (int i = 0; i < 4; i++) {
        TRY(tl_add_sheet(
            stage, AS_CLOTH,
            level_sheet((v3){0.004 * i, 0.006 + 0.006 * i, 0}, 0.08, 0.7 * i, 4, 0.002),
            SOFT "thickness=0.0003", error));
        TRY(i == 2 ? tl_pin_first(stage, 2, error) : TULLE_OK);
        TRY(tl_throw(stage, (v3){0.5 * (i % 2), -0.8 * i, 0.2}, (v3){4, 30.0 * (i % 2), -6}, 0.6,
                     error));
    }
    /* A spinning sheet skims a still one, which conservative advancement does not decide. */
    for (int i = 0; i < 2; i++) {
        TRY(tl_add_sheet(
            stage, AS_CLOTH,
            level_sheet((v3){-0.15, 0.05 + 0.0005 * i, 0}, 0.08, 0.4 * i, 3, 0.0001),
            "material.stretch=0.01,0.01 material.shear=0.01 material.bend=0,0 thickness=0.0001",
            error));
        TRY(tl_throw(stage, none, (v3){25, 70.0 * i, 15}, 0, error));
    }
    return TULLE_OK;
}

tulle_status tl_build_bounce(struct stage *stage, tulle_error *error)
{
    static const char *const surfaces[] = {SOFT "bounce=0.6", SOFT "stickiness=1.4",
                                           SOFT "stickiness=0.5 bounce=0.2"};
    TRY(tl_add_sheet(stage, AS_COLLIDER, level_sheet((v3){-0.07, 0, 0}, 0.16, 0, 4, 0.0005),
                     "stickiness=0.3 push_out=0.3 push_out_radius=0.01", error));
    TRY(tl_drive(stage, (v3){0.03, -0.02, 0}, (v3){0, 20, 5}, none, error));
    TRY(add_primitives(stage, 0.08, -0.002, "bounce=0.4 stickiness=0.6", error));
    for (size_t i = 0; i < 2 * COUNT_OF(surfaces); i++) {
        size_t kind = i / 2;
        v3 centre = {i % 2 ? 0.08 : -0.07, 0.004 + 0.004 * (double)kind, 0.03 * ((double)kind - 1)};
        TRY(tl_add_sheet(stage, AS_CLOTH, level_sheet(centre, 0.06, (double)i, 4, 0.0007),
                         surfaces[kind], error));
        TRY(i == 4 ? tl_vary(stage, "collide_strength", 0.2, 0.9, error) : TULLE_OK);
        TRY(tl_throw(stage, (v3){0.1, -0.5, 0.05}, none, 0.1, error));
    }
    /* One solid lands on the floor, and two meet in the air. */
    const char *rubber = "material.young=3e4 bounce=0.7";
    TRY(tl_add_block(stage, (v3){0, 0.018, 0.14}, (v3){0.04, 0.04, 0.04}, 2, 0.05, rubber, error));
    TRY(tl_throw(stage, (v3){0.2, -0.9, 0.1}, (v3){1, 2, -1}, 0, error));
    for (int i = -1; i <= 1; i += 2) {
        TRY(tl_add_block(stage, (v3){0.026 * i, 0.08, 0.004 * i}, (v3){0.04, 0.04, 0.04}, 2,
                         0.1 * i, rubber, error));
        TRY(tl_throw(stage, (v3){-0.5 * i, 0.1, 0}, (v3){0, 1, 2}, 0, error));
    }
    return TULLE_OK;
}
