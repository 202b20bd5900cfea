/* The keyboard. One table serves both the keys and their help. */
#include "viewer/ui/app.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>

enum { CONTROL = GLFW_MOD_CONTROL, SHIFT = GLFW_MOD_SHIFT };

static void send(struct app *app, int verb)
{
    order(app, (enum verb)verb);
}

static void step(struct app *app, int frames)
{
    worker_post(app->worker, (struct command){VERB_STEP, .amount = frames});
}

static void go_to_end(struct app *app, int end)
{
    worker_post(app->worker, (struct command){VERB_SEEK, .index = end ? app->status->reached : 0});
}

static void take_tool(struct app *app, int tool)
{
    choose_tool(app, (enum tool)tool);
}

static void toggle(struct app *app, int layer)
{
    app->overlays.layers[layer] = !app->overlays.layers[layer];
    show_overlays(app);
}

static void colour_by(struct app *app, int map)
{
    app->overlays.map = (enum map)map;
    show_overlays(app);
}

enum action { ACTION_FRAME, ACTION_SEARCH, ACTION_PICTURE, ACTION_SHAKE, ACTION_QUIT };

static void grant(struct app *app, int action)
{
    app->focus_search |= action == ACTION_SEARCH;
    app->wants_picture |= action == ACTION_PICTURE;
    if (action == ACTION_FRAME)
        frame_all(app);
    if (action == ACTION_SHAKE)
        shake_selected(app);
    if (action == ACTION_QUIT)
        ask_to_quit(app);
}

enum pattern_action { PATTERN_SHOW, PATTERN_ARRANGE, PATTERN_PART, PATTERN_DROP };

static void work_on_pattern(struct app *app, int action)
{
    app->pattern.hidden ^= action == PATTERN_SHOW;
    if (action == PATTERN_ARRANGE)
        arrange_panels(app, app->status->sewing != SEWING_HELD);
    if (action == PATTERN_PART)
        part_seam(app);
    if (action == PATTERN_DROP)
        drop_choices(app);
}

static const struct binding {
    int key, modifiers;
    void (*act)(struct app *app, int argument);
    int argument;
    const char *keys, *help; /* NULL where another row's serve */
} bindings[] = {
    {GLFW_KEY_SPACE, 0, send, VERB_PLAY, "Space", "Play or pause"},
    {GLFW_KEY_RIGHT, 0, step, 1, "Left, Right", "Step"},
    {GLFW_KEY_LEFT, 0, step, -1, NULL, NULL},
    {GLFW_KEY_HOME, 0, go_to_end, 0, "Home, End", "First or latest frame"},
    {GLFW_KEY_END, 0, go_to_end, 1, NULL, NULL},
    {'R', 0, send, VERB_RESTART, "R", "Restart"},
    {'F', 0, grant, ACTION_FRAME, "F", "Frame all"},
    {'D', 0, take_tool, TOOL_DRAG, "D, P, C, B", "Drag, pin, cut, brush"},
    {'P', 0, take_tool, TOOL_PIN, NULL, NULL},
    {'C', 0, take_tool, TOOL_CUT, NULL, NULL},
    {'B', 0, take_tool, TOOL_BRUSH, NULL, NULL},
    {'K', 0, grant, ACTION_SHAKE, "K", "Shake the selected object"},
    {'T', 0, work_on_pattern, PATTERN_SHOW, "T", "Flat pattern"},
    {'A', 0, work_on_pattern, PATTERN_ARRANGE, "A", "Arrange the panels, or sew them"},
    {GLFW_KEY_DELETE, 0, work_on_pattern, PATTERN_PART, "Delete", "Part the chosen seam"},
    {GLFW_KEY_ESCAPE, 0, work_on_pattern, PATTERN_DROP, "Esc", "Drop the chosen edges"},
    {'W', 0, toggle, LAYER_WIREFRAME, "W", "Wireframe"},
    {'X', 0, toggle, LAYER_SEE_THROUGH, "X", "See through colliders"},
    {'0', 0, colour_by, MAP_NONE, "0 to 3", "Plain, strain, stress, pressure"},
    {'1', 0, colour_by, MAP_STRAIN, NULL, NULL},
    {'2', 0, colour_by, MAP_STRESS, NULL, NULL},
    {'3', 0, colour_by, MAP_PRESSURE, NULL, NULL},
    {'Z', CONTROL, send, VERB_UNDO, "Ctrl+Z, Ctrl+Y", "Undo, redo"},
    {'Y', CONTROL, send, VERB_REDO, NULL, NULL},
    {'Z', CONTROL | SHIFT, send, VERB_REDO, NULL, NULL},
    {'S', CONTROL, send, VERB_SAVE, "Ctrl+S", "Save"},
    {'F', CONTROL, grant, ACTION_SEARCH, "Ctrl+F", "Find a setting"},
    {GLFW_KEY_F12, 0, grant, ACTION_PICTURE, "F12", "Save a picture"},
    {'Q', CONTROL, grant, ACTION_QUIT, "Ctrl+Q", "Quit"},
};

void ask_to_quit(struct app *app)
{
    app->asking_to_quit = app->status->unsaved || app->holding || app->editor.changed ||
                          worker_has_edits(app->worker);
    app->quitting = !app->asking_to_quit;
}

void press_key(struct app *app, int key, int scancode, int modifiers, bool repeated)
{
    /* GLFW names keys by their places on an American keyboard. */
    const char *letter = glfwGetKeyName(key, scancode);
    if (letter && isalpha((unsigned char)letter[0]))
        key = toupper((unsigned char)letter[0]);
    if (app->asking_to_quit) {
        if (key == GLFW_KEY_ENTER || key == 'D' || key == GLFW_KEY_ESCAPE)
            answer_quit(app, key == GLFW_KEY_ENTER, key != GLFW_KEY_ESCAPE);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        const struct binding *binding = &bindings[i];
        bool is_typing = ui_wants_keys() && (!binding->modifiers || key == 'Z' || key == 'Y');
        if (binding->key == key && binding->modifiers == (modifiers & (CONTROL | SHIFT)) &&
            !is_typing && (!repeated || binding->act == step))
            binding->act(app, binding->argument);
    }
}

void answer_quit(struct app *app, bool save, bool quit)
{
    app->asking_to_quit = false;
    app->quitting = quit && !save;
    app->quit_at_saves = save ? app->status->saves + 1 : 0;
    if (save)
        order(app, VERB_SAVE);
}

static void draw_key(const char *keys, const char *help)
{
    ui_label(keys, true);
    ui_note(help);
}

void draw_keys(void)
{
    draw_key("Left button", "Use the tool; beside things, orbit");
    draw_key("Right button", "Orbit; a click selects");
    draw_key("Middle, or Shift", "Pan");
    draw_key("Wheel", "Zoom");
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (bindings[i].keys)
            draw_key(bindings[i].keys, bindings[i].help);
}
