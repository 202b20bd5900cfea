/* A figure of two bones, with capsules, a skinned mesh and skinned cloth. */
#include "bench/coverage/objects.h"

enum { BONES = 2, INFLUENCES = 2, MATRIX = 12, SKINNED = 5 };

static const tulle_capsule limbs[] = {
    {{{{-0.05, -0.024, 0.01}, 0.022, {0}, {1}}, {{0.02, -0.016, 0}, 0.015, {0, 1}, {0.6, 0.4}}}},
    {{{{0.02, -0.016, 0}, 0.015, {0, 1}, {0.6, 0.4}}, {{0.05, -0.009, -0.04}, 0.007, {1}, {1}}}},
    {{{{0, -0.008, 0.04}, 0.006, {1}, {1}}, {{0.004, -0.04, 0.045}, 0.008, {0}, {1}}}},
};

static void fill_bone(double *matrix, double turn, double lift, v3 shift)
{
    double c = cos(turn), s = sin(turn), a = cos(lift), b = sin(lift);
    const double rows[MATRIX] = {a * c, -b,      a * s, shift.x, b * c, a,
                                 b * s, shift.y, -s,    0,       c,     shift.z};
    for (int i = 0; i < MATRIX; i++)
        matrix[i] = rows[i];
}

static tulle_status move_bones(const struct stage *stage, tulle_error *error)
{
    double time = tulle_world_time(stage->world) + 1.0 / BENCH_FPS, bones[BONES][MATRIX],
           morph = 9 * time;
    fill_bone(bones[0], 2 * time, 0.5 * time, v3_scale((v3){0.2, 0.15, -0.1}, time));
    fill_bone(bones[1], -time, 4 * time, v3_scale((v3){0.1, 0.3, 0.2}, time));
    tulle_pose pose = {(const double *)bones, &morph, bones[0]};
    for (int i = 0; i < SKINNED; i++)
        TRY(tulle_animate(stage->world, stage->figures[i], &pose, 1, error));
    return TULLE_OK;
}

/* Skins the last object, as the `index`th of the figure. */
static tulle_status skin(struct stage *stage, int index, tulle_error *error)
{
    uint32_t joints[INFLUENCES * MOST_VERTICES];
    double weights[INFLUENCES * MOST_VERTICES], morphs[3 * MOST_VERTICES];
    size_t count = 0;
    TRY(tulle_count(stage->world, stage->last, &count, NULL, error));
    for (size_t v = 0; v < count; v++) {
        v3_put(morphs, v, v3_scale(tl_random_vector(v), 0.002));
        for (size_t k = 0; k < INFLUENCES; k++) {
            joints[INFLUENCES * v + k] = (uint32_t)k;
            weights[INFLUENCES * v + k] = k ? (double)(v + 1) / (double)count : 0.7;
        }
    }
    tulle_skin_def def = tulle_default_skin_def();
    def.bone_count = BONES;
    def.influences = INFLUENCES;
    def.joints = joints;
    def.weights = weights;
    def.morph_count = 1;
    def.morphs = morphs;
    stage->figures[index] = stage->last;
    return tulle_set_skin(stage->world, stage->last, &def, NULL, error);
}

tulle_status tl_build_character(struct stage *stage, tulle_error *error)
{
    static const char *const garments[] = {
        "thickness=0.009 anchor_stiffness=0.8 linear_inertia=0.6 angular_inertia=0.3 friction=0.6",
        "target_pull=15 backstop=0.001 anchor_stiffness=1 max_distance_scale=0.8",
        "backstop=0.0005 backstop_radius=0.02 damping=2 linear_inertia=0.2"};
    tulle_capsules_def body = tulle_default_capsules_def();
    body.bone_count = BONES;
    body.capsule_count = COUNT_OF(limbs);
    body.capsules = limbs;
    TRY(tulle_add_capsules(stage->world, &body, &stage->figures[0], error));
    TRY(tl_add_ball(stage, AS_COLLIDER,
                    (struct ball){{-0.04, -0.017, -0.045}, {0.02, 0.014, 0.02}, 2}, "", error));
    TRY(skin(stage, 1, error));
    for (int i = 0; i < (int)COUNT_OF(garments); i++) {
        TRY(tl_add_sheet(
            stage, AS_CLOTH,
            (struct sheet){
                {0, 0.002 + 0.03 * i, 0}, {0.14, 0.003, 0.01}, {0.01, 0, -0.13}, i ? 5 : 7, 0.001},
            garments[i], error));
        TRY(tl_stage_set(stage, stage->last, "material.stretch=10,15 material.shear=5", error));
        TRY(skin(stage, 2 + i, error));
        TRY(tl_pin_first(stage, 2, error));
        TRY(tl_vary(stage, "max_distance", i ? 0.001 : 0.006, i ? 0.01 : 0.04, error));
        TRY(tl_throw(stage, (v3){0.2, -0.3, -0.3}, (v3){0, 1, 0}, 0.2, error));
    }
    stage->before_step = move_bones;
    return TULLE_OK;
}
