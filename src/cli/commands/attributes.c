/* The library's table of attributes as JSON, or as the Markdown of docs/reference/attributes.md. */
#include "cli/commands/commands.h"

#include <stdio.h>
#include <string.h>
#include <tulle/attribute.h>
#include <tulle/fabric.h>

static const char *const lists[] = {[TULLE_PER_OBJECT] = "",
                                    [TULLE_PER_VERTEX] = "vertices",
                                    [TULLE_PER_TRIANGLE] = "faces",
                                    [TULLE_PER_TET] = "tetrahedra",
                                    [TULLE_PER_STOP] = "stops"};

/* Prints one of the words, and returns false where there is no such word. */
static bool print_word(const char *words, int index, const char *before)
{
    for (int i = 0; words && i < index; i++) {
        words = strchr(words, '|');
        words = words ? words + 1 : NULL;
    }
    if (words)
        printf("%s`\"%.*s\"`", before, (int)strcspn(words, "|"), words);
    return words != NULL;
}

static void print_default(const tulle_attribute *row)
{
    fputs(row->components > 1 ? "[" : "", stdout);
    for (int i = 0; i < row->components; i++) {
        double value = row->initial[i];
        const char *before = i ? ", " : "";
        bool may_be_word = row->words && value >= 0 && value == (int)value;
        if (row->type == TULLE_VALUE_SWITCH)
            printf("%s%s", before, value != 0 ? "true" : "false");
        else if (!may_be_word || !print_word(row->words, (int)value, before))
            printf("%s%.10g", before, value);
    }
    fputs(row->components > 1 ? "]" : "", stdout);
}

static void print_range(const tulle_attribute *row)
{
    bool numeric = row->type == TULLE_VALUE_NUMBER || row->type == TULLE_VALUE_INTEGER;
    if (row->type == TULLE_VALUE_SWITCH)
        printf("true, false");
    if (numeric)
        printf("%.10g to %.10g%s", row->minimum, row->maximum,
               row->type == TULLE_VALUE_INTEGER ? ", whole" : "");
    for (int i = 0; print_word(row->words, i, i > 0 || numeric ? ", " : "");)
        i++;
}

static void print_table(const char *title, unsigned owner)
{
    printf("\n## %s\n\n| Key | Default | Unit | Range | List over | Meaning |\n"
           "|---|---|---|---|---|---|\n",
           title);
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++) {
        if (!(row->owners & owner))
            continue;
        printf("| `%s` | ", row->name);
        print_default(row);
        printf(" | %s | ", row->unit);
        print_range(row);
        printf(" | %s | %s |\n", lists[row->domain], row->description);
    }
}

/* These two take both, and give NULL where either is NULL or memory ran out. */
static json_t *appended(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *with_member(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* clang-format off */
static json_t *row_json(const tulle_attribute *row)
{
    static const char *const types[] = {[TULLE_VALUE_NUMBER] = "number",
                                        [TULLE_VALUE_INTEGER] = "integer",
                                        [TULLE_VALUE_SWITCH] = "switch",
                                        [TULLE_VALUE_CHOICE] = "choice"};
    json_t *initial = json_array(), *words = json_array();
    for (int i = 0; i < row->components; i++)
        initial = appended(initial, json_real(row->initial[i]));
    for (const char *word = row->words; word && *word; word += *word == '|') {
        size_t length = strcspn(word, "|");
        words = appended(words, json_stringn(word, length));
        word += length;
    }
    return json_pack("{ss so sf sf so ss ss ss}",
        "type", types[row->type],
        "default", initial,
        "minimum", row->minimum,
        "maximum", row->maximum,
        "words", words,
        "unit", row->unit,
        "list_over", lists[row->domain],
        "description", row->description);
}

static json_t *preset_json(const char *name)
{
    tulle_fabric fabric = tulle_default_fabric();
    if (tulle_fabric_preset(name, &fabric, NULL) != TULLE_OK)
        return NULL;
    return json_pack("{s[f] s[ff] s[f] s[ff] s[ff] s[f] s[f] s[ff] s[f] s[f] s[f]}",
        "material.density", fabric.density,
        "material.stretch", fabric.stretch[0], fabric.stretch[1],
        "material.shear", fabric.shear,
        "material.stretch_quadratic", fabric.stretch_quadratic[0], fabric.stretch_quadratic[1],
        "material.stretch_cubic", fabric.stretch_cubic[0], fabric.stretch_cubic[1],
        "material.shear_quadratic", fabric.shear_quadratic,
        "material.shear_cubic", fabric.shear_cubic,
        "material.bend", fabric.bend[0], fabric.bend[1],
        "material.stretch_damping", fabric.stretch_damping,
        "material.shear_damping", fabric.shear_damping,
        "material.bend_damping", fabric.bend_damping);
}
/* clang-format on */

static json_t *table_json(unsigned owner)
{
    json_t *rows = json_object();
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++)
        if (row->owners & owner)
            rows = with_member(rows, row->name, row_json(row));
    return rows;
}

static json_t *tables_json(void)
{
    json_t *presets = json_object();
    const char *name = NULL;
    for (size_t i = 0; (name = tulle_fabric_preset_at(i)) != NULL; i++)
        presets = with_member(presets, name, preset_json(name));
    return json_pack("{so so so so so}", "world", table_json(TULLE_ON_WORLD), "cloth",
                     table_json(TULLE_ON_CLOTH), "softbody", table_json(TULLE_ON_SOFTBODY),
                     "collider", table_json(TULLE_ON_COLLIDER), "presets", presets);
}

/* The request is one bool. */
static const struct command_option options[] = {
    {"--json",
     .help = "Print JSON, with the values of the fabric presets, for a program's panels."},
    {0}};

static int attributes_main(int argc, char **argv)
{
    bool as_json = false;
    if (!tl_read_arguments(&tl_attributes_command, argc, argv, &as_json, NULL))
        return EXIT_BAD_INPUT;
    if (as_json)
        return tl_print_json(tables_json());
    printf("# Attributes\n\n"
           "The settings of a scene, and the names that `tulle_set` takes. A dotted name is a\n"
           "nested key. [Scenes](scenes.md#values) shows constants, lists and keys in time.\n\n"
           "`tulle attributes > docs/reference/attributes.md` writes this page from the library's "
           "table.\n");
    print_table("World", TULLE_ON_WORLD);
    print_table("Cloth", TULLE_ON_CLOTH);
    print_table("Soft body", TULLE_ON_SOFTBODY);
    print_table("Collider", TULLE_ON_COLLIDER);
    return EXIT_DONE;
}

const struct subcommand tl_attributes_command = {
    .name = "attributes",
    .main = attributes_main,
    .summary = "list a scene's settings, with units and defaults",
    .description = "Prints every setting of a scene as Markdown, with its default, unit and range.",
    .options = options,
    .examples = "tulle attributes | grep friction\n"};
