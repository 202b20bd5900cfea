/* What the operation leaves in its folder beside the organ: the tools as OBJ frames, and a plot of
 * their forces. A failure to write ends the program. */
#ifndef RECORD_H
#define RECORD_H

#include <tulle/tulle.h>

#define PI 3.14159265358979323846

enum tool { SCALPEL, RETRACTOR, LOOP, FORCEPS, NEEDLE, TOOLS };

void begin_frame(const char *folder, unsigned frame);
/* Draws a rod through `count` points, in the present frame. */
void draw_rod(const double *points, size_t count, double radius);
/* Draws a line of a blade's own frame, where the blade is now. */
void draw_blade(const tulle_world *world, tulle_blade blade, const double *points, size_t count);
void draw_handle(const double jaws[3], const double way[3]);
void end_frame(void);

void note_force(enum tool tool, double time, const tulle_wrench *wrench);
void plot_forces(const char *folder, double seconds);

#endif
