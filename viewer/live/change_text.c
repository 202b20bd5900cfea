/* Writing a change into a scene's text. */
#include "viewer/files/text.h"
#include "viewer/live/change.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With a panel's longest name, all escaped. */
enum { CHOICE_SIZE = 2 * PATH_SIZE };

void path_of(size_t object, const char *name, char *path)
{
    if (object == WORLD)
        snprintf(path, PATH_SIZE, "%s", name);
    else
        snprintf(path, PATH_SIZE, "objects.%zu.%s", object, name);
}

static tulle_status replace(char **text, const char *path, const char *value, tulle_error *error)
{
    return text_edit(text, path, value)
               ? TULLE_OK
               : FAIL(error, TULLE_BAD_INPUT, "%s cannot be written", path);
}

static void write_number(FILE *out, const tulle_attribute *row, double number)
{
    char word[64];
    if (row->type == TULLE_VALUE_SWITCH)
        fputs(number != 0 ? "true" : "false", out);
    else if (word_for(row, number, word, sizeof word))
        fprintf(out, "\"%s\"", word);
    else
        fprintf(out, row->type == TULLE_VALUE_NUMBER ? "%.7g" : "%.0f", number);
}

/* A list leaves out the vertices that cuts have appended, which take after their parents. */
static void write_values(FILE *out, const struct change *change,
                         const struct simulation *simulation)
{
    size_t components = (size_t)change->row.components;
    bool listed = change->count > components;
    size_t count = components * (listed ? simulation->first_counts[change->object] : 1);
    fputs(listed ? "[" : "", out);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", out);
        fputs(components > 1 && i % components == 0 ? "[" : "", out);
        write_number(out, &change->row, change->numbers[i]);
        fputs(components > 1 && (i + 1) % components == 0 ? "]" : "", out);
    }
    fputs(listed ? "]" : "", out);
}

static void write_cut(FILE *out, const struct change *change, const tulle_scene *scene)
{
    const double *center = change->disc.center, *normal = change->disc.normal;
    /* A name holds nothing that JSON would escape. */
    fprintf(out, "{\"time\": %.12g, \"cut\": {\"object\": \"%s\", \"mode\": \"%s\", ",
            change->frame / tulle_scene_fps(scene),
            tulle_scene_object_at(scene, change->object)->name,
            change->mode == TULLE_CUT_REMOVE ? "remove" : "split");
    fprintf(out, "\"center\": [%g, %g, %g], \"normal\": [%g, %g, %g], \"radius\": %g}}", center[0],
            center[1], center[2], normal[0], normal[1], normal[2], change->disc.radius);
}

static void write_triple(FILE *out, const char *before, const double *numbers)
{
    fprintf(out, "%s[%.17g, %.17g, %.17g]", before, numbers[0], numbers[1], numbers[2]);
}

static void write_incision(FILE *out, const struct change *change, const tulle_scene *scene)
{
    tulle_key keys[MOST_INCISION_KEYS];
    tulle_motion motion = incision_motion(change, tulle_scene_fps(scene), keys);
    fprintf(out, "{\"blade\": {\"objects\": [\"%s\"]",
            tulle_scene_object_at(scene, change->object)->name);
    write_triple(out, ", \"edge\": [", change->incision.edge);
    write_triple(out, ", ", change->incision.edge + 3);
    write_triple(out, "], \"pivot\": ", motion.pivot);
    for (size_t i = 0; i < motion.key_count; i++) {
        fprintf(out, "%s{\"time\": %.17g", i ? "}, " : ", \"keys\": [", keys[i].time);
        write_triple(out, ", \"rotate\": ", keys[i].rotate);
        if (i == 0 || i + 1 == motion.key_count)
            write_triple(out, ", \"translate\": ", keys[i].translate);
    }
    fputs("}]}}", out);
}

/* Where the pin lists the vertex, or else the count of its vertices. */
static size_t place_in_pin(const char *vertices, uint32_t vertex)
{
    size_t place = 0;
    for (size_t count = text_count(vertices, ""); place < count; place++) {
        char index[32];
        double number = -1;
        snprintf(index, sizeof index, "%zu", place);
        if (text_number(vertices, index, &number) && number == vertex)
            break;
    }
    return place;
}

/* A filled body's vertices have no numbers in a scene, so one is chosen by a speck of a ball. */
static const double speck = 1e-5;

static bool is_filled(const char *object)
{
    char type[16] = "", mesh[PATH_MAX] = "";
    text_string(object, "type", type, sizeof type);
    text_string(object, "mesh", mesh, sizeof mesh);
    return !strcmp(type, "softbody") && !holds_tetrahedra(mesh) && !text_find(object, "lattice");
}

/* A garment's vertex is chosen by its place on the pattern, which outlasts a new edge length. */
static tulle_status write_place(const tulle_garment *garment, uint32_t vertex,
                                char choice[CHOICE_SIZE], tulle_error *error)
{
    tulle_place place;
    TRY(tulle_garment_place_of(garment, vertex, &place, error));
    char *name = strdup("[]");
    bool written =
        name && text_edit_string(&name, "+", tulle_garment_panel_at(garment, place.panel)->name);
    if (written)
        snprintf(choice, CHOICE_SIZE, "\"place\": {\"panel\": %.*s, \"point\": [%.6g, %.6g]}",
                 (int)strlen(name) - 2, name + 1, place.point[0] / garment->unit,
                 place.point[1] / garment->unit);
    free(name);
    return written ? TULLE_OK : OUT_OF_MEMORY(error);
}

/* Whether the pin chooses one vertex by a place, and which. */
static bool is_at_place(const char *pin, const tulle_garment *garment, uint32_t *vertex)
{
    char name[PATH_SIZE];
    tulle_place place = {0};
    if (!garment || text_count(pin, "place") != 2 ||
        !text_string(pin, "place.panel", name, sizeof name) ||
        !text_number(pin, "place.point.0", &place.point[0]) ||
        !text_number(pin, "place.point.1", &place.point[1]))
        return false;
    while (place.panel < garment->panel_count &&
           strcmp(tulle_garment_panel_at(garment, place.panel)->name, name) != 0)
        place.panel++;
    place.point[0] *= garment->unit;
    place.point[1] *= garment->unit;
    return tulle_garment_vertex_at(garment, &place, vertex, NULL) == TULLE_OK;
}

static tulle_status write_choice(const struct change *change, const tulle_scene *scene,
                                 const char *text, char choice[CHOICE_SIZE], tulle_error *error)
{
    const tulle_garment *garment = tulle_scene_object_at(scene, change->object)->garment;
    if (garment)
        return write_place(garment, change->vertex, choice, error);
    char object[PATH_SIZE];
    tulle_object_def rest = tulle_default_object_def();
    path_of(change->object, "", object);
    snprintf(choice, CHOICE_SIZE, "\"vertices\": [%u]", change->vertex);
    if (!is_filled(text_find(text, object)))
        return TULLE_OK;
    TRY(tulle_get_shape(tulle_scene_world(scene), handle_of(scene, change->object), &rest, error));
    v3 at = v3_at(rest.positions, change->vertex);
    snprintf(choice, CHOICE_SIZE, "\"within\": {\"center\": [%.9g, %.9g, %.9g], \"radius\": %g}",
             at.x, at.y, at.z, speck);
    return TULLE_OK;
}

/* Takes the vertex out of each entry that names it. `may_hold` says whether one that is left might
 * choose it too, by a group or a place. */
static tulle_status unlist(char **text, const char *pins, const tulle_garment *garment,
                           uint32_t vertex, const char *choice, bool *may_hold, tulle_error *error)
{
    char path[2 * PATH_SIZE];
    for (size_t pin = text_count(*text, pins); pin-- > 0;) {
        snprintf(path, sizeof path, "%s.%zu", pins, pin);
        const char *entry = text_find(*text, path), *vertices = text_find(entry, "vertices");
        size_t count = text_count(vertices, ""), place = place_in_pin(vertices, vertex);
        double radius = 0;
        text_number(entry, "within.radius", &radius);
        uint32_t placed = UINT32_MAX;
        *may_hold |= !vertices && radius != speck && !is_at_place(entry, garment, &placed);
        if (place < count && count > 1)
            snprintf(path, sizeof path, "%s.%zu.vertices.%zu", pins, pin, place);
        if (place < count || placed == vertex || strncmp(entry + 1, choice, strlen(choice)) == 0)
            TRY(replace(text, path, NULL, error));
    }
    return TULLE_OK;
}

static tulle_status write_pin(const struct change *change, const tulle_scene *scene, char **text,
                              tulle_error *error)
{
    char path[PATH_SIZE], choice[CHOICE_SIZE], entry[2 * CHOICE_SIZE];
    bool frees = change->kind == CHANGE_UNPIN, may_hold = false;
    TRY(write_choice(change, scene, *text, choice, error));
    path_of(change->object, "pins", path);
    TRY(unlist(text, path, tulle_scene_object_at(scene, change->object)->garment, change->vertex,
               choice, &may_hold, error));
    path_of(change->object, "pins.+", path);
    snprintf(entry, sizeof entry, "{%s%s}", choice, frees ? ", \"free\": true" : "");
    return frees && !may_hold ? TULLE_OK : replace(text, path, entry, error);
}

/* The max_distance that the world holds already has its submeshes' multipliers in it. */
static tulle_status drop_multipliers(char **text, size_t object, tulle_error *error)
{
    char submeshes[PATH_SIZE], name[PATH_SIZE], path[PATH_SIZE];
    path_of(object, "submeshes", submeshes);
    for (size_t i = 0; text_key(*text, submeshes, i, name, sizeof name); i++) {
        memcpy(path, submeshes, PATH_SIZE);
        path_append(path, name);
        path_append(path, "max_distance_scale");
        TRY(replace(text, path, NULL, error));
    }
    return TULLE_OK;
}

/* The whole object has been given the value, so the materials of its parts must say so too. */
static tulle_status write_into_parts(const struct change *change, const char *key,
                                     const char *value, char **text, tulle_error *error)
{
    char parts[PATH_SIZE], name[PATH_SIZE], path[PATH_SIZE];
    path_of(change->object, key, parts);
    for (size_t i = 0; text_key(*text, parts, i, name, sizeof name); i++) {
        memcpy(path, parts, PATH_SIZE);
        path_append(path, name);
        if (!text_nest(text, path, "preset"))
            return OUT_OF_MEMORY(error);
        bool has_preset = text_find(text_find(*text, path), "preset") != NULL;
        path_append(path, strchr(change->name, '.') + 1);
        TRY(replace(text, path, has_preset ? value : NULL, error));
    }
    return TULLE_OK;
}

static tulle_status write_setting(const struct change *change, const char *value, char **text,
                                  tulle_error *error)
{
    char path[PATH_SIZE];
    bool of_material = strncmp(change->name, "material.", 9) == 0;
    if (strcmp(change->name, "max_distance") == 0)
        TRY(drop_multipliers(text, change->object, error));
    path_of(change->object, "material", path);
    if (of_material && !text_nest(text, path, "preset"))
        return OUT_OF_MEMORY(error);
    if (of_material && change->row.domain != TULLE_PER_OBJECT)
        TRY(write_into_parts(change, change->row.domain == TULLE_PER_TET ? "regions" : "materials",
                             value, text, error));
    path_of(change->object, change->name, path);
    return replace(text, path, value, error);
}

tulle_status change_write(const struct change *change, const struct simulation *simulation,
                          char **text, tulle_error *error)
{
    if (change->kind == CHANGE_PIN || change->kind == CHANGE_UNPIN)
        return write_pin(change, simulation->scenes[0], text, error);
    char *value = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&value, &size);
    if (!out)
        return OUT_OF_MEMORY(error);
    if (change->kind == CHANGE_CUT && change->incision.count > 0)
        write_incision(out, change, simulation->scenes[0]);
    else if (change->kind == CHANGE_CUT)
        write_cut(out, change, simulation->scenes[0]);
    else
        write_values(out, change, simulation);
    bool whole = !ferror(out);
    tulle_status status = fclose(out) != 0 || !whole   ? OUT_OF_MEMORY(error)
                          : change->kind == CHANGE_CUT ? replace(text, "events.+", value, error)
                                                       : write_setting(change, value, text, error);
    free(value);
    return status;
}

bool word_for(const tulle_attribute *row, double number, char *word, size_t size)
{
    const char *words = row->words;
    for (int index = 0; words && *words; index++) {
        size_t length = strcspn(words, "|");
        if (index == number)
            return snprintf(word, size, "%.*s", (int)length, words) > 0;
        words += length + (words[length] == '|');
    }
    return false;
}
