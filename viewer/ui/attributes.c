/* The settings tab. Nothing here lists attributes: it is all made from their table. */
#include "viewer/files/text.h"
#include "viewer/ui/app.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char world_name[] = "World and solver", plugins[] = "plugins.";

void choose_object(struct app *app)
{
    const struct status *status = app->status;
    ui_width(-0.01F);
    if (!ui_begin_choice("##object", status->selected == WORLD
                                         ? world_name
                                         : status->objects[status->selected].name))
        return;
    if (ui_option(world_name, status->selected == WORLD))
        worker_post(app->worker, (struct command){VERB_SELECT, .object = WORLD});
    for (size_t i = 0; i < status->object_count; i++) {
        ui_push_id((int)i);
        if (ui_option(status->objects[i].name, status->selected == i))
            worker_post(app->worker, (struct command){VERB_SELECT, .object = i});
        ui_pop_id();
    }
    ui_end_choice();
}

static bool edit_choice(const tulle_attribute *row, double *number)
{
    char word[64] = "";
    bool changed = false;
    word_for(row, *number, word, sizeof word);
    if (!ui_begin_choice("##value", word))
        return false;
    for (int i = 0; word_for(row, i, word, sizeof word); i++) {
        if (ui_option(word, i == *number)) {
            *number = i;
            changed = true;
        }
    }
    ui_end_choice();
    return changed;
}

/* Values span many powers of ten, so a drag changes one by a share of itself. */
static double speed_of(const tulle_attribute *row, const double *numbers)
{
    double size = 0, usual = 0;
    for (int i = 0; i < row->components; i++) {
        size = fmax(size, fabs(numbers[i]));
        usual = fmax(usual, fabs(row->initial[i]));
    }
    if (row->type == TULLE_VALUE_INTEGER)
        return fmax(0.1, 0.01 * size);
    return 0.01 * fmax(size, size > 0 || usual > 0 ? 0.05 * fmin(usual, 1)
                                                   : fmin(1, row->maximum - row->minimum));
}

bool edit_value(const tulle_attribute *row, double numbers[3])
{
    if (row->type == TULLE_VALUE_SWITCH) {
        bool on = numbers[0] != 0, changed = ui_switch("##value", &on);
        numbers[0] = on;
        return changed;
    }
    if (row->type == TULLE_VALUE_CHOICE)
        return edit_choice(row, numbers);
    if (strcmp(row->unit, "sRGB") == 0)
        return ui_color("##value", numbers);
    char format[96], word[64]; /* what follows a ## shows only while it is typed in */
    bool has_unit = row->components == 1 && !strchr(row->unit, '%');
    if (row->components == 1 && word_for(row, numbers[0], word, sizeof word))
        snprintf(format, sizeof format, "%s##%%g", word);
    else if (is_unlimited(row, numbers[0]) && row->type == TULLE_VALUE_NUMBER)
        snprintf(format, sizeof format, "no limit##%%g");
    else
        snprintf(format, sizeof format, "%s %s",
                 row->type == TULLE_VALUE_INTEGER ? "%.0f"
                 : row->components > 1            ? "%.4g"
                                                  : "%.6g",
                 has_unit ? row->unit : "");
    return ui_numbers("##value", numbers, row->components, speed_of(row, numbers), format);
}

/* Whether the scene gives the attribute as more than a constant. */
static bool varies(const tulle_attribute *row, const char *value)
{
    const char *second = value && *value == '[' ? text_find(value, "0") : NULL;
    return (value && *value == '{') ||
           (second && (*second == '[' || row->components == 1 || text_find(value, "3")));
}

static void describe(const tulle_attribute *row)
{
    char text[1024];
    snprintf(text, sizeof text, "%s%s%s%s\n%s\nDrag, or double-click to type.", row->name,
             *row->unit ? " (" : "", row->unit, *row->unit ? ")" : "", row->description);
    ui_tip(text);
}

void spell_out(const char *name, size_t length, char words[NAME_SIZE])
{
    snprintf(words, NAME_SIZE, "%.*s", (int)length, name);
    for (char *gap = words; (gap = strchr(gap, '_')) != NULL;)
        *gap = ' ';
}

static void draw_row(struct app *app, size_t index, const char *object_text, const char *label)
{
    const struct status *status = app->status;
    const tulle_attribute *row = &status->attributes[index].row;
    const char *given = text_find(object_text, row->name);
    struct command command = {VERB_SET, .object = status->selected};
    snprintf(command.name, sizeof command.name, "%s", row->name);
    const double *now = status->attributes[index].numbers;
    if (app->holding && app->held.object == command.object && !strcmp(app->held.name, row->name))
        now = app->held.numbers;
    else if (strcmp(row->name, "color") == 0)
        now = status->objects[status->selected].color;
    memcpy(command.numbers, now, sizeof command.numbers);

    char words[NAME_SIZE];
    spell_out(label, strlen(label), words);
    ui_push_id((int)index);
    ui_label(words, given != NULL);
    bool changed = status->attributes[index].varies || varies(row, given)
                       ? ui_button("Varies: make constant", false)
                       : edit_value(row, command.numbers);
    describe(row);
    ui_pop_id();
    if (!changed)
        return;
    worker_post(app->worker, command);
    app->held = command;
    app->holding = true;
}

static bool matches(const char *name, const char *search)
{
    for (; *name; name++) {
        size_t same = 0;
        while (search[same] &&
               name[same] == (search[same] == ' ' ? '_' : tolower((unsigned char)search[same])))
            same++;
        if (!search[same])
            return true;
    }
    return false;
}

/* With its last dot. */
static size_t group_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot + 1 - name) : 0;
}

static const char *name_at(const struct app *app, size_t index)
{
    return app->status->attributes[index].row.name;
}

static bool is_listed_with(const struct app *app, size_t index, const char *lead)
{
    const char *name = name_at(app, index);
    size_t length = group_length(name);
    return length == group_length(lead) && !strncmp(name, lead, length) &&
           matches(name, app->search);
}

static bool is_of_plugin(const char *name)
{
    return strncmp(name, plugins, strlen(plugins)) == 0;
}

/* Does nothing unless the row is its group's first. */
static void draw_group(struct app *app, size_t first, const char *object_text)
{
    const char *lead = name_at(app, first);
    for (size_t i = 0; i <= first; i++)
        if (is_listed_with(app, i, lead) != (i == first))
            return;
    size_t length = group_length(lead);
    char title[NAME_SIZE] = "General";
    if (is_of_plugin(lead)) {
        snprintf(title, sizeof title, "Plug-in: %.*s", (int)(length - sizeof plugins),
                 lead + strlen(plugins));
    } else if (length > 1) {
        spell_out(lead, length - 1, title);
        title[0] = (char)toupper((unsigned char)title[0]);
    }
    if (!*app->search && !ui_header(title, true))
        return;
    for (size_t i = first; i < app->status->attribute_count; i++)
        if (is_listed_with(app, i, lead))
            draw_row(app, i, object_text, name_at(app, i) + (*app->search ? 0 : length));
}

void draw_attributes(struct app *app)
{
    char path[PATH_SIZE];
    choose_object(app);
    ui_width(-0.01F);
    if (app->focus_search)
        ui_focus_next();
    app->focus_search = false;
    ui_input("##search", "Find a setting", app->search, sizeof app->search, true);
    path_of(app->status->selected, "", path);
    const char *object_text = text_find(app->status->text, path);
    ui_begin_scroll("settings");
    ui_begin_disabled(app->status->read_only);
    /* A plug-in is there because the user wants it, so its parameters come first. */
    for (int of_plugins = 1; of_plugins >= 0; of_plugins--)
        for (size_t i = 0; i < app->status->attribute_count; i++)
            if (is_of_plugin(name_at(app, i)) == of_plugins)
                draw_group(app, i, object_text);
    ui_end_disabled();
    ui_end_scroll();
}
