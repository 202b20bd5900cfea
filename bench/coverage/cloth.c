/* Cloth without contact: its materials, attachments and plug-ins, and the forces on it. */
#include "bench/coverage/objects.h"

#define ALONE "collide=0 self_collide=0 "

static const v3 none = {0, 0, 0};

static bool push_along_normals(const tulle_particles *particles, const double *parameters)
{
    (void)parameters;
    for (size_t i = 0; i < 3 * particles->count; i++)
        particles->forces[i] +=
            0.1 * particles->forces[i] +
            particles->masses[i / 3] * (3 * particles->normals[i] - 2 * particles->velocities[i] +
                                        particles->positions[i]);
    return true;
}

static bool keep_above_zero(const tulle_particles *particles, const double *parameters)
{
    (void)parameters;
    for (size_t i = 0; i < particles->count; i++) {
        v3 normal = v3_unit((v3){0.02, 1, 0.03}), place = v3_at(particles->positions, i);
        v3_put(particles->positions, i,
               v3_sub(place, v3_scale(normal, fmin(v3_dot(place, normal), 0))));
    }
    return true;
}

static tulle_status attach(const struct stage *stage, const char *name, tulle_plugin_kind kind,
                           tulle_plugin_function *compute, tulle_error *error)
{
    tulle_plugin *plugin = NULL;
    TRY(tulle_plugin_create(
        &(tulle_plugin_def){.version = TULLE_PLUGIN_VERSION, .kind = kind, .compute = compute},
        &plugin, error));
    tulle_status status = tulle_attach_plugin(stage->world, stage->last, name, plugin, error);
    tulle_plugin_destroy(plugin);
    return status;
}

/* Holds the last cloth in every way that there is. */
static tulle_status hold(const struct stage *stage, tulle_object other, tulle_object collider,
                         tulle_error *error)
{
    static const uint32_t vertices[] = {0, 1, 5, 8, 14, 17, 23, 26, 30, 35};
    tulle_world *world = stage->world;
    TRY(tulle_lock(world, &(tulle_part){stage->last, vertices, 2}, collider, NULL, NULL, error));
    const tulle_key keys[] = {{.time = 0}, {1, {50, 20, 90}, {0.3, 0.2, -0.1}}};
    TRY(tulle_pin_softly(world, &(tulle_part){stage->last, vertices + 2, 2},
                         &(tulle_motion){keys, 2, {0.01, 0, 0.02}}, 5, 0.01, NULL, error));
    for (size_t i = 0; i < 3; i++) {
        tulle_spring_def springs = tulle_default_spring_def();
        springs.part = (tulle_part){stage->last, vertices + 4 + 2 * i, 2};
        springs.other = i == 2 ? collider : other;
        springs.length = i == 0 ? 0 : -1;
        springs.stiffness = i == 2 ? INFINITY : 0.5;
        springs.damping = 0.004;
        TRY(tulle_add_springs(world, &springs, NULL, error));
    }
    TRY(tulle_tie(world, stage->last, 20, other, 300, 0.02, error));
    return tulle_tie(world, stage->last, 33, stage->last, 3, 0.07, error);
}

tulle_status tl_build_fabrics(struct stage *stage, tulle_error *error)
{

    TRY(tl_stage_set(stage, tulle_whole_world(),
                     "gravity=1,-9,2 wind=1,0.5,-2 solver.cutoff.min=0.15 solver.cutoff.max=1.2",
                     error));
    /* It has several patches, and several groups of the matrix's rows. */
    TRY(tl_add_sheet(
        stage, AS_CLOTH,
        (struct sheet){{0, 0.02, 0}, {0.4, 0.05, 0.03}, {-0.03, 0.04, 0.4}, 28, 0.001},
        ALONE "material.stretch=30,50 material.shear=9 material.bend=2e-5,5e-5 grain=20", error));
    tulle_object large = stage->last;
    TRY(tl_pin_first(stage, 28, error));
    TRY(tl_drive(stage, (v3){0.1, 0.2, -0.6}, (v3){20, 40, 10}, none, error));
    TRY(tl_throw(stage, (v3){0, 0, 0.3}, none, 0.1, error));

    TRY(tl_add_sheet(
        stage, AS_CLOTH, (struct sheet){{0.01, 0, 0}, {0.1, 0.03, 0}, {0, 0.05, 0.1}, 6, 0.003},
        ALONE "material.stretch=8,5 material.shear=3 material.bend=1e-4,3e-4 rest_scale=0.9,1.05 "
              "material.stretch_quadratic=3,5 material.stretch_cubic=40,20 "
              "material.shear_quadratic=4 material.shear_cubic=30 material.stretch_damping=0.004 "
              "material.shear_damping=0.007 material.bend_damping=0.01 air_lift=0.6",
        error));
    TRY(tl_crumple(stage, 0.003, error));
    TRY(tl_throw(stage, (v3){0.2, 0.1, 0}, (v3){3, -5, 2}, 0.3, error));

    TRY(tl_add_sheet(
        stage, AS_CLOTH, (struct sheet){{0, 0.002, 0.01}, {0.1, 0.01, 0}, {0, 0.01, 0.1}, 5, 0.002},
        ALONE "material.stretch=20,20 damping=30 gravity_scale=0.7 air_drag=2", error));
    TRY(tl_vary(stage, "mass_scale", 0.5, 2, error));
    TRY(tl_throw(stage, (v3){0.1, -0.3, 0}, (v3){1, 2, 3}, 0.2, error));
    TRY(attach(stage, "push", TULLE_PLUGIN_FORCE, push_along_normals, error));
    TRY(attach(stage, "floor", TULLE_PLUGIN_CONSTRAINT, keep_above_zero, error));

    TRY(tl_add_sheet(stage, AS_COLLIDER,
                     (struct sheet){{0, 0.07, 0}, {0.2, 0.02, 0}, {0, 0.03, 0.2}, 3, 0.004},
                     "collide=0", error));
    tulle_object collider = stage->last;
    TRY(tl_drive(stage, (v3){0.2, 0.1, 0.3}, (v3){30, 60, -40}, none, error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, 0.045, 0}, {0.1, 0, 0.01}, {0, 0.02, 0.1}, 6, 0.002},
                     ALONE "material.stretch=20,30", error));
    TRY(tl_throw(stage, none, none, 0.3, error));
    TRY(hold(stage, large, collider, error));

    TRY(tl_add_rope(stage, (v3){0, 0.01, 0}, (v3){0.15, -0.05, 0.04}, ALONE "thickness=0.01",
                    error));
    TRY(tl_pin_first(stage, 1, error));
    return tl_throw(stage, (v3){0.5, -0.2, 0.1}, none, 0.3, error);
}

/* A fixed count of substeps gives projection, between two implicit frames. */
tulle_status tl_build_both_methods(struct stage *stage, tulle_error *error)
{
    const double times[] = {0, 0.5 / BENCH_FPS, 1.5 / BENCH_FPS}, substeps[] = {0, 4, 0};
    TRY(tulle_set_keys(stage->world, tulle_whole_world(), "solver.substeps", times, COUNT_OF(times),
                       substeps, 1, error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, 0, 0}, {0.1, 0.03, 0}, {0, 0.05, 0.1}, 5, 0.003},
                     ALONE "material.stretch=8,5", error));
    return tl_throw(stage, none, (v3){3, -5, 2}, 0.3, error);
}

static tulle_status add_sources(struct stage *stage, tulle_error *error)
{
    static const char *const fields[] = {
        "field.kind=1 field.magnitude=6 field.ramp=1,0.3,0.7,0 field.interpolation=3 "
        "wind_shadow.distance=0.3 wind_shadow.diffusion=0.3",
        "field.kind=2 field.magnitude=-5 field.ramp=1,0.4,0.1 field.stops=0,0.3,1 "
        "field.interpolation=1 air_push.distance=0.12 air_push.vorticity=0.6",
        "field.magnitude=4 point_field.magnitude=3 point_field.ramp=1,0.5,0 "
        "point_field.interpolation=2 wind_shadow.distance=0.2"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        v3 centre = v3_scale(tl_random_vector(i), 0.04);
        TRY(i == 1 ? tl_add_ball(stage, AS_COLLIDER, (struct ball){centre, {0.04, 0.03, 0.05}, 4},
                                 fields[i], error)
                   : tl_add_sheet(stage, AS_COLLIDER,
                                  (struct sheet){
                                      centre, {0.02, 0.07, 0}, {0.02, 0, 0.08}, i ? 3 : 10, 0.001},
                                  fields[i], error));
        TRY(tl_drive(stage, (v3){0.4, 0.2, -0.3}, (v3){40, 90, 20}, centre, error));
        TRY(tl_stage_set(stage, stage->last, "collide=0", error));
    }
    const tulle_object_def shapes[] = {
        {.shape = TULLE_SHAPE_SPHERE, .point = {-0.05, 0.03, 0.04}, .radius = 0.02},
        {.shape = TULLE_SHAPE_CAPSULE,
         .point = {-0.04, 0, -0.06},
         .end = {-0.05, 0.04, -0.02},
         .radius = 0.015},
        {.shape = TULLE_SHAPE_BOX, .point = {0.03, -0.03, 0.04}, .half_size = {0.02, 0.01, 0.03}},
        {.shape = TULLE_SHAPE_PLANE, .point = {0, -0.09, 0}, .normal = {0.1, 1, 0.2}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        TRY(tl_add_primitive(
            stage, shapes[i],
            "collide=0 field.magnitude=3 wind_shadow.distance=0.25 wind_shadow.diffusion=0.2 "
            "air_push.distance=0.07 air_push.vorticity=0.3",
            error));
        TRY(tl_drive(stage, v3_scale(tl_random_vector(i), 0.5), (v3){30, 50, 70}, none, error));
    }
    return TULLE_OK;
}

tulle_status tl_build_forces(struct stage *stage, tulle_error *error)
{
    TRY(tl_stage_set(stage, tulle_whole_world(),
                     "wind=3,0.4,0.3 gusts.speed=1 gusts.period=0.2 gusts.size=0.3", error));
    TRY(add_sources(stage, error));
    TRY(tl_add_sheet(
        stage, AS_CLOTH, (struct sheet){{0.08, 0.01, 0}, {0.08, 0.2, 0}, {0.03, 0, 0.2}, 9, 0.004},
        ALONE "material.stretch=20,20 relative_damping=20 local_gravity=1,2,-3 local_wind=0.5,1,0 "
              "pressure=2 wind_scale=0.8 point_field.self_attract=1 point_field.kind=2 "
              "point_field.distance=25 thickness=0.003",
        error));
    TRY(tl_throw(stage, none, (v3){1, 2, 0}, 0.3, error));
    TRY(tl_add_sheet(stage, AS_CLOTH,
                     (struct sheet){{0, 0.02, 0}, {0.2, 0.03, 0}, {0, 0.04, 0.2}, 6, 0.004},
                     ALONE "air_model=1 air_push.distance=0.05 field.magnitude=2", error));
    TRY(tl_throw(stage, (v3){0, 0.4, 0}, none, 0.2, error));
    /* Two sealed balloons touch, which couples their pressures. */
    static const char *const gases[] = {"pressure=30 sealed=1",
                                        "pressure=50 sealed=1 sealed_volume=1.2e-4", "pressure=20"};
    for (size_t i = 0; i < COUNT_OF(gases); i++) {
        TRY(tl_add_ball(
            stage, AS_CLOTH,
            (struct ball){{0.0615 * (double)i, 0.15, 0.002 * (double)i}, {0.03, 0.028, 0.033}, 2},
            gases[i], error));
        TRY(tl_stage_set(stage, stage->last, "material.stretch=60,60", error));
        TRY(tl_throw(stage, (v3){-0.2 * (double)i, 0, 0}, none, 0.05, error));
    }
    return TULLE_OK;
}
