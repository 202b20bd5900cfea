/* The flat pattern beside the picture, its tab, and the arranging of panels. */
#ifndef VIEWER_PATTERN_H
#define VIEWER_PATTERN_H

#include "viewer/live/flat_pattern.h"
#include "viewer/ui/ui.h"

struct app;

#define OPEN_SEAM_INK ((struct ink){0.92F, 0.05F, 0.05F, 1})

/* All zeros shows the whole pattern, with nothing chosen. */
struct pattern_view {
    bool hidden;
    struct area area; /* of no width while it is not shown */
    double zoom;      /* the logarithm of its enlargement */
    v3 pan;           /* m */

    uint64_t loads;       /* the choices below are of this load's pattern, */
    size_t garment;       /* and this object's */
    struct side sides[2]; /* of the seam being made */
    int side;             /* the one being chosen */
    size_t seam, panel;   /* those that are chosen, from 1; 0 for none */

    bool is_moving;             /* that panel, */
    struct placement placement; /* to here */
    double depth;               /* at which the mouse holds it */
    bool has_shifted;           /* its figure, which is to be drawn again */
    bool opens_tab;
};

/* pattern_pane.c */

void draw_pattern(struct app *app);
bool is_over_pattern(const struct app *app);
void click_pattern(struct app *app, bool shifted);
void pan_pattern(struct app *app, struct spot to);
void zoom_pattern(struct app *app, double amount);
struct ink seam_ink(size_t seam);

/* pattern_tab.c */

void draw_pattern_tab(struct app *app);
void arrange_panels(struct app *app, bool arranges);
void part_seam(struct app *app);
void drop_choices(struct app *app);

/* arranging.c */

/* Chooses the loose panel under the mouse, whose place in the picture is given. */
bool grab_panel(struct app *app, v3 place);
/* Shows the chosen panel at another placement, which finish_moving then makes an edit. */
void show_placement(struct app *app, struct placement placement);
void shift_panel(struct app *app, v3 by);
void finish_moving(struct app *app);
void draw_stitches(const struct app *app);

#endif
