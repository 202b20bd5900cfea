/* The state of the window, for the files that fill it. */
#ifndef VIEWER_APP_H
#define VIEWER_APP_H

#include "viewer/draw/camera.h"
#include "viewer/live/worker.h"
#include "viewer/ui/editor.h"
#include "viewer/ui/pattern.h"
#include "viewer/ui/ui.h"

enum tool { TOOL_DRAG, TOOL_PIN, TOOL_CUT, TOOL_BRUSH, TOOL_COUNT };
enum gesture {
    GESTURE_NONE,
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_TOOL,
    GESTURE_PATTERN,
    GESTURE_PANEL
};

struct brush {
    const tulle_attribute *attribute; /* NULL until one is chosen */
    double value[3];
    double size; /* its radius, in lines of text */
    double strength;
};

struct app {
    struct worker *worker;
    struct status *status; /* never NULL */
    struct overlays overlays;
    struct camera camera;
    struct box recent_bounds;
    struct area picture;
    double speed;

    struct spot mouse, pressed_at, dabbed_at;
    enum tool tool;
    enum gesture gesture;
    int gesture_button;
    enum map map_before_brush;
    bool is_shifted;     /* Shift was held as the button went down */
    bool has_moved;      /* since the button went down */
    struct command grip; /* held back until then, so that a click only selects */
    double grip_depth;
    struct brush brush;
    struct spot stroke[MOST_INCISION_POINTS]; /* of a cut, about evenly spaced */
    size_t stroke_count;
    double stroke_spacing; /* ems */

    char search[64];
    struct command held; /* the value under the hand, which the status lags behind */
    struct editor editor;
    struct pattern_view pattern;
    struct message message;
    double message_until;
    uint64_t quit_at_saves; /* quit once this many saves are done; 0 for no such wish */

    bool camera_taken; /* by the user; until then it is aimed as for `tulle render` */
    bool follows;      /* the camera moves along with the scene */
    bool removes;      /* a cut takes elements away, in place of parting them */
    bool holding, focus_search, message_shows, wants_picture, asking_to_quit, quitting;
};

static inline void order(struct app *app, enum verb verb)
{
    worker_post(app->worker, (struct command){.verb = verb});
}

static inline void show_overlays(struct app *app)
{
    worker_post(app->worker, (struct command){VERB_SHOW, .overlays = app->overlays});
}

/* tools.c */

void choose_tool(struct app *app, enum tool tool);
void choose_brush(struct app *app, const tulle_attribute *attribute);
void press_mouse(struct app *app, int button, bool shifted);
void move_mouse(struct app *app, struct spot to);
void release_mouse(struct app *app, int button);
void scroll_mouse(struct app *app, double amount);
void draw_tool(const struct app *app);
/* Makes the present view the scene's camera. */
void keep_view(struct app *app);
void shake_selected(struct app *app);
/* Where a point shows in the window. */
struct spot spot_of(const struct app *app, v3 point);

/* keys.c */

void press_key(struct app *app, int key, int scancode, int modifiers, bool repeated);
void draw_keys(void);
void ask_to_quit(struct app *app);
void answer_quit(struct app *app, bool save, bool quit);

/* bars.c */

/* Lays the whole window out, and notes where the picture goes. */
void draw_window(struct app *app, struct spot size);
void tell_user(struct app *app, bool is_error, const char *text);
/* False, with a message, the first time that saving would replace a file. */
bool may_save(struct app *app, const char *path);
void report_writing(struct app *app, const char *path, tulle_status status,
                    const tulle_error *error);
void frame_all(struct app *app);

/* The tabs of the side panel. */

void draw_attributes(struct app *app);
void draw_overlay_choices(struct app *app);
void draw_timings(const struct status *status);

/* attributes.c */

/* Offers the world and each object. */
void choose_object(struct app *app);
/* The first `length` letters of a name, as words. */
void spell_out(const char *name, size_t length, char words[NAME_SIZE]);
/* The widget that suits an attribute. */
bool edit_value(const tulle_attribute *row, double numbers[3]);

#endif
