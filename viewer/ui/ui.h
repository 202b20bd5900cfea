/* The little of Dear ImGui that the viewer uses, for C. Sizes are in the window's units. */
#ifndef VIEWER_UI_H
#define VIEWER_UI_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct GLFWwindow;

struct spot {
    float x, y;
};

struct area {
    float x, y, width, height;
};

/* sRGB. */
struct ink {
    float red, green, blue, alpha;
};

/* `window` is NULL for pictures without one. `scale` enlarges everything, and `sharpness` is the
 * pixels in a unit. */
bool ui_open(struct GLFWwindow *window, float scale, float sharpness);
void ui_close(void);

/* The window's events are passed on one a frame, so that none is lost however slow a frame is. */
void ui_feed_key(struct GLFWwindow *window, int key, int scancode, int action, int modifiers);
void ui_feed_character(struct GLFWwindow *window, unsigned character);
void ui_feed_scroll(struct GLFWwindow *window, double amount);
void ui_begin_frame(struct spot size, struct spot mouse, const bool buttons[3]);
void ui_end_frame(void);
/* Draws the frame last ended. */
void ui_draw(void);

bool ui_wants_mouse(void);
bool ui_wants_keys(void);
/* Whether some widget is being dragged or typed in. */
bool ui_is_held(void);
/* The height of a line of text. */
float ui_em(void);
float ui_text_width(const char *text);

/* A height of 0 suits the content. */
void ui_begin_panel(const char *name, struct area area);
void ui_end_panel(void);
void ui_begin_scroll(const char *name);
void ui_end_scroll(void);
/* Where it gives true, end it. */
bool ui_begin_dialog(const char *title, bool open);
void ui_end_dialog(void);
void ui_begin_tabs(void);
bool ui_begin_tab(const char *label, bool choose);
void ui_end_tab(void);
void ui_end_tabs(void);
bool ui_begin_choice(const char *label, const char *chosen);
bool ui_option(const char *label, bool chosen);
void ui_end_choice(void);

/* Widgets of one label need different numbers around them. */
void ui_push_id(int number);
void ui_pop_id(void);
void ui_begin_disabled(bool disabled);
void ui_end_disabled(void);
void ui_same_line(void);
void ui_gap(void);
/* Of the next widget, in lines of text; a negative width leaves that much free on its right. */
void ui_width(float ems);
void ui_focus_next(void);
/* For the last widget. */
void ui_tip(const char *text);
bool ui_header(const char *label, bool open);
/* A label in a column of its own, with the next widget filling the rest of the line. */
void ui_label(const char *label, bool marked);
void ui_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* These two wrap. */
void ui_note(const char *text);
void ui_warning(const char *text);
void ui_bar(const char *label, double share, const char *figure);

/* Each gives true when the user has changed its value. */
bool ui_button(const char *label, bool lit);
bool ui_switch(const char *label, bool *on);
/* Up to 3. */
bool ui_numbers(const char *label, double *numbers, int count, double speed, const char *format);
bool ui_slider(const char *label, double *number, double least, double most, const char *format);
bool ui_color(const char *label, double color[3]);
/* `at_once` reports each letter typed; otherwise only the finished text. */
bool ui_input(const char *label, const char *hint, char *text, size_t size, bool at_once);
/* `reached` is how far the track is drawn as filled. */
bool ui_timeline(int *frame, int reached, int last);

/* Drawing over the scene, and under the panels. */
void ui_begin_clip(struct area area);
void ui_end_clip(void);
void ui_triangle(const struct spot corners[3], const struct ink inks[3]);
void ui_line(struct spot from, struct spot to, struct ink ink, float width);
void ui_circle(struct spot center, float radius, struct ink ink);
void ui_box(struct area area, struct ink left, struct ink right, float rounding);
/* `align` is 0 for text that starts at the spot, 0.5 for its middle, and 1 for its end. */
void ui_write(struct spot at, float align, struct ink ink, const char *text);

#ifdef __cplusplus
}
#endif

#endif
