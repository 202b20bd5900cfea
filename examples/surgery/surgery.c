/* An operation: incises an organ along a curve, retracts the lips, cuts out a lump and sews the
 * wound shut. A trainer would take the tools' poses from a haptic device, and give it their forces.
 *     cc surgery.c record.c $(pkg-config --cflags --libs tulle) -lm -o surgery
 *     ./surgery organ.json FOLDER */
#include "record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POINT(x, y, z) ((const double[]){x, y, z})

static const double bend = 0.06;            /* m: the radius of the incision */
static const double lump[] = {0, 0.019, 0}; /* m: its centre */

static const char *folder;
static tulle_error error;
static tulle_scene *scene;
static tulle_output *output;
static tulle_world *world;
static tulle_object organ;

enum { SCALPEL_POINTS = 4, LOOP_POINTS = 15 };
static const double scalpel_edge[] = {0.005, 0.03, 0, 0.005, 0.008, 0, 0.003, 0.003, 0, 0, 0, 0},
                    scalpel_back[] = {0, 0.03, 0, 0, 0.008, 0, 0, 0.003, 0, -0.0005, 0.0005, 0};
static double loop_edge[3 * LOOP_POINTS];
static tulle_blade scalpel, loop;
static tulle_grasp retractors[2], forceps;
static tulle_suture suture;

static void check(tulle_status status)
{
    if (status == TULLE_OK)
        return;
    fprintf(stderr, "surgery: %s\n", error.message);
    exit(1);
}

/* A tool that is not in use has no wrench. */
static void step(void)
{
    check(tulle_scene_step(scene, &error));
    check(tulle_output_write(output, &error));
    double time = tulle_world_time(world);
    tulle_wrench felt;
    begin_frame(folder, tulle_scene_frame(scene));
    if (tulle_get_blade_wrench(world, scalpel, &felt, NULL) == TULLE_OK) {
        note_force(SCALPEL, time, &felt);
        draw_blade(world, scalpel, scalpel_edge, SCALPEL_POINTS);
        draw_blade(world, scalpel, scalpel_back, SCALPEL_POINTS);
    }
    if (tulle_get_blade_wrench(world, loop, &felt, NULL) == TULLE_OK) {
        note_force(LOOP, time, &felt);
        draw_blade(world, loop, loop_edge, LOOP_POINTS);
    }
    for (int side = 0; side < 2; side++) {
        if (tulle_get_grasp_wrench(world, retractors[side], &felt, NULL) != TULLE_OK)
            continue;
        if (side == 0)
            note_force(RETRACTOR, time, &felt);
        draw_handle(felt.point, POINT(0, 0.015, side ? -0.03 : 0.03));
    }
    if (tulle_get_grasp_wrench(world, forceps, &felt, NULL) == TULLE_OK) {
        note_force(FORCEPS, time, &felt);
        draw_handle(felt.point, POINT(-0.01, 0.03, 0));
    }
    if (tulle_get_suture_wrench(world, suture, &felt, NULL) == TULLE_OK) {
        tulle_thread thread;
        check(tulle_get_thread(world, suture, &thread, &error));
        note_force(NEEDLE, time, &felt);
        draw_rod(thread.points, thread.point_count, 0.0004);
    }
    end_frame();
}

/* Runs a loop whose body aims the tools: it steps after each pass, and raises `t` from 0 to 1. */
static bool during(double seconds, double *t)
{
    if (*t > 0)
        step();
    *t += 1 / round(seconds * tulle_scene_fps(scene));
    return *t < 1 + 1e-9;
}

static tulle_blade add_blade(const double *edge, const double *back, size_t count)
{
    tulle_blade blade;
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = count;
    def.edge = edge;
    def.back = back;
    def.thickness = back ? 0.0005 : 0;
    check(tulle_add_blade(world, &def, &blade, &error));
    return blade;
}

static tulle_grasp add_grasp(const double point[3], double radius)
{
    tulle_grasp grasp;
    tulle_grasp_def def = tulle_default_grasp_def();
    def.body = organ;
    def.radius = radius;
    for (int k = 0; k < 3; k++)
        def.point[k] = point[k];
    check(tulle_add_grasp(world, &def, &grasp, &error));
    return grasp;
}

/* The tip dips into the organ and out again, along an arc over the lump. */
static void incise(void)
{
    scalpel = add_blade(scalpel_edge, scalpel_back, SCALPEL_POINTS);
    check(tulle_place_blade(world, scalpel, POINT(-0.04, 0.035, -0.014), NULL, &error));
    for (double t = 0; during(2, &t);) {
        double s = 2 * t - 1, turn = 0.65 * s;
        const double tip[] = {bend * sin(turn), 0.02 + 0.013 * pow(s, 4), bend * (cos(turn) - 1)},
                     heading[] = {0, sin(turn / 2), 0, cos(turn / 2)};
        check(tulle_move_blade(world, scalpel, tip, heading, &error));
    }
    check(tulle_remove_blade(world, scalpel, &error));
}

static void retract(void)
{
    for (int side = 0; side < 2; side++)
        retractors[side] = add_grasp(POINT(0, 0.03, side ? -0.005 : 0.005), 0.005);
    for (double t = 0; during(0.8, &t);) {
        double aside = 0.005 + 0.009 * t, height = 0.03 + 0.002 * t;
        check(tulle_move_grasp(world, retractors[0], POINT(0, height, aside), NULL, &error));
        check(tulle_move_grasp(world, retractors[1], POINT(0, height, -aside), NULL, &error));
    }
}

/* A half ring of wire turns about its diameter, and so frees a ball. The forceps hold that through
 * the cut, and lift it out. */
static void excise(void)
{
    for (int k = 0; k < LOOP_POINTS; k++) {
        double angle = PI / 12 * (k - 1);
        loop_edge[3 * k] = 0.011 * cos(angle);
        loop_edge[3 * k + 1] = 0.008 * sin(angle);
    }
    forceps = add_grasp(lump, 0.004);
    loop = add_blade(loop_edge, NULL, LOOP_POINTS);
    check(tulle_place_blade(world, loop, lump, NULL, &error));
    for (double t = 0; during(2, &t);)
        check(tulle_move_blade(world, loop, lump,
                               (const double[]){sin(1.05 * PI * t), 0, 0, cos(1.05 * PI * t)},
                               &error));
    check(tulle_remove_blade(world, loop, &error));
    for (double t = 0; during(1.2, &t);)
        check(tulle_move_grasp(world, forceps, POINT(0, lump[1] + 0.035 * t, 0), NULL, &error));
    for (int side = 0; side < 2; side++)
        check(tulle_remove_grasp(world, retractors[side], &error));
    for (double t = 0; during(0.6, &t);)
        check(tulle_move_grasp(world, forceps,
                               POINT(-0.03 * t, lump[1] + 0.035 - 0.02 * t * t, -0.04 * t), NULL,
                               &error));
}

/* A running suture, which is drawn tight and tied. */
static void sew(void)
{
    tulle_suture_def def = tulle_default_suture_def();
    def.body = organ;
    def.hold = 1;
    def.friction = 0.02;
    def.grip = 0.002;
    double *bite = def.point;
    for (int k = 0; k < 14; k++) {
        double turn = 0.085 * (k - 6.5), radius = bend + (k % 2 ? 0.005 : -0.005);
        bite[0] = radius * sin(turn);
        bite[1] = 0.033 - 0.018 * turn * turn;
        bite[2] = radius * cos(turn) - bend;
        check(k == 0 ? tulle_add_suture(world, &def, &suture, &error)
                     : tulle_add_bite(world, suture, organ, bite, &error));
    }
    for (double t = 0; during(1.5, &t);)
        check(tulle_move_needle(world, suture,
                                POINT(bite[0] + 0.02 * t, bite[1] + 0.042 * t, bite[2]), &error));
    check(tulle_tie_suture(world, suture, &error));
    for (double t = 0; during(0.4, &t);)
        continue;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: surgery SCENE.json FOLDER\n", stderr);
        return 2;
    }
    tulle_output_def def = tulle_default_output_def();
    def.folder = folder = argv[2];
    def.last_frame = TULLE_MAX_FRAMES;
    check(tulle_scene_load(argv[1], NULL, &scene, &error));
    check(tulle_output_open(scene, &def, &output, &error));
    check(tulle_output_write(output, &error));
    world = tulle_scene_world(scene);
    organ = tulle_scene_object_at(scene, 0)->handle;

    incise();
    retract();
    excise();
    sew();

    plot_forces(folder, tulle_world_time(world));
    check(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    return 0;
}
