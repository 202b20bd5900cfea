#include "record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDES = 6, MOST_SAMPLES = 10000 };
enum { LEFT = 50, WIDTH = 640, TOP = 30, HEIGHT = 200 }; /* of the plot's axes */

static char path[4096];
static FILE *file;

static struct {
    int count;
    double times[MOST_SAMPLES], forces[MOST_SAMPLES];
} series[TOOLS];

static void fail(void)
{
    perror(path);
    exit(1);
}

static void open_file(const char *folder, const char *name)
{
    snprintf(path, sizeof path, "%s/%s", folder, name);
    file = fopen(path, "w");
    if (!file)
        fail();
}

static void close_file(void)
{
    if (ferror(file) || fclose(file) != 0)
        fail();
}

void begin_frame(const char *folder, unsigned frame)
{
    char name[32];
    snprintf(name, sizeof name, "tools_%04u.obj", frame);
    open_file(folder, name);
}

void end_frame(void)
{
    close_file();
}

/* A prism, whose faces count back from its last vertex. */
static void draw_segment(const double *from, const double *to, double radius)
{
    double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
    double azimuth = atan2(z, x), pitch = atan2(y, hypot(x, z));
    for (int i = 0; i < 2 * SIDES; i++) {
        const double *end = i < SIDES ? from : to;
        double up = radius * cos(2 * PI * i / SIDES), aside = radius * sin(2 * PI * i / SIDES);
        fprintf(file, "v %.6f %.6f %.6f\n",
                end[0] - up * sin(pitch) * cos(azimuth) - aside * sin(azimuth),
                end[1] + up * cos(pitch),
                end[2] - up * sin(pitch) * sin(azimuth) + aside * cos(azimuth));
    }
    for (int i = 0; i < SIDES; i++) {
        int next = (i + 1) % SIDES;
        fprintf(file, "f %d %d %d %d\n", i - 2 * SIDES, next - 2 * SIDES, next - SIDES, i - SIDES);
    }
}

void draw_rod(const double *points, size_t count, double radius)
{
    for (size_t i = 1; i < count; i++)
        draw_segment(points + 3 * (i - 1), points + 3 * i, radius);
}

/* By a unit quaternion q: p + 2 q × (q × p + w p). */
static void place(const double *point, const double *position, const double *q, double *placed)
{
    double inner[3];
    for (int k = 0; k < 3; k++)
        inner[k] = q[(k + 1) % 3] * point[(k + 2) % 3] - q[(k + 2) % 3] * point[(k + 1) % 3] +
                   q[3] * point[k];
    for (int k = 0; k < 3; k++)
        placed[k] = position[k] + point[k] +
                    2 * (q[(k + 1) % 3] * inner[(k + 2) % 3] - q[(k + 2) % 3] * inner[(k + 1) % 3]);
}

void draw_blade(const tulle_world *world, tulle_blade blade, const double *points, size_t count)
{
    double position[3], rotation[4], from[3], to[3];
    if (tulle_get_blade_pose(world, blade, position, rotation, NULL) != TULLE_OK)
        return;
    for (size_t i = 1; i < count; i++) {
        place(points + 3 * (i - 1), position, rotation, from);
        place(points + 3 * i, position, rotation, to);
        draw_segment(from, to, 0.0004);
    }
}

void draw_handle(const double jaws[3], const double way[3])
{
    draw_segment(jaws, (double[]){jaws[0] + way[0], jaws[1] + way[1], jaws[2] + way[2]}, 0.001);
}

void note_force(enum tool tool, double time, const tulle_wrench *wrench)
{
    if (series[tool].count == MOST_SAMPLES)
        return;
    const double *force = wrench->force;
    series[tool].times[series[tool].count] = time;
    series[tool].forces[series[tool].count++] = hypot(hypot(force[0], force[1]), force[2]);
}

static void plot_axes(double seconds, double most)
{
    for (int second = 0; second <= seconds; second++)
        fprintf(file, "<text x='%.0f' y='%d' text-anchor='middle'>%d s</text>\n",
                LEFT + WIDTH * second / seconds, TOP + HEIGHT + 18, second);
    for (int tick = 0; tick <= 4; tick++) {
        int y = TOP + HEIGHT - HEIGHT * tick / 4;
        fprintf(file, "<path d='M%d %dh%d' stroke='#ddd'/>\n", LEFT, y, WIDTH);
        fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%g N</text>\n", LEFT - 6, y + 4,
                most * tick / 4);
    }
}

void plot_forces(const char *folder, double seconds)
{
    static const char *const names[] = {"scalpel", "retractor", "loop", "forceps", "needle"};
    static const char *const colours[] = {"#c8551b", "#1f5fa8", "#8a4fa8", "#26855f", "#222"};
    double most = 0.4;
    for (int tool = 0; tool < TOOLS; tool++)
        for (int i = 0; i < series[tool].count; i++)
            most = fmax(most, 0.4 * ceil(series[tool].forces[i] / 0.4));
    open_file(folder, "forces.svg");
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='13' "
            "font-family='sans-serif'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
            LEFT + WIDTH + 20, TOP + HEIGHT + 30);
    plot_axes(seconds, most);
    for (int tool = 0; tool < TOOLS; tool++) {
        fprintf(file, "<text x='%d' y='18' fill='%s'>%s</text>\n", LEFT + 90 * tool, colours[tool],
                names[tool]);
        fprintf(file, "<polyline fill='none' stroke-width='1.5' stroke='%s' points='",
                colours[tool]);
        for (int i = 0; i < series[tool].count; i++)
            fprintf(file, "%.1f,%.1f ", LEFT + WIDTH * series[tool].times[i] / seconds,
                    TOP + HEIGHT * (1 - series[tool].forces[i] / most));
        fputs("'/>\n", file);
    }
    fputs("</svg>\n", file);
    close_file();
}
