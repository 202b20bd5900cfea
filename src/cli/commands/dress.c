/* Puts garments on a figure, and says what was found and done. */
#include "cli/commands/commands.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/dress.h>

enum { MOST_GARMENTS = 16 };

/* The values of an option that may be repeated. NULL follows the last. */
struct words {
    const char *list[MOST_GARMENTS + 1];
    size_t count;
};

struct colors {
    double list[3 * MOST_GARMENTS];
    size_t count;
};

struct dress_request {
    tulle_dress_def def;
    struct words fabrics, parts;
    struct colors colors;
};

static bool read_another(const char *text, void *value)
{
    struct words *words = value;
    return words->count < MOST_GARMENTS && tl_read_text(text, (void *)&words->list[words->count++]);
}

static bool read_color(const char *text, void *value)
{
    struct colors *colors = value;
    if (colors->count == MOST_GARMENTS || strlen(text) != 6 ||
        strspn(text, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long bits = strtoul(text, NULL, 16);
    double *color = colors->list + 3 * colors->count++;
    for (int k = 2; k >= 0; k--, bits >>= 8)
        color[k] = round((double)(bits & 255) / 0.255) / 1000;
    return true;
}

static const struct value_kind color_value = {read_color,
                                              .expected = "six hexadecimal digits, such as 2f4466"};
static const struct value_kind repeated_value = {read_another, .expected = "a name"};

#define AT(member) offsetof(struct dress_request, member)
static const struct command_option options[] = {
    OUTPUT_OPTION("FILE", &tl_file_value, AT(def.scene),
                  "The scene to write. The default is scene.json.", false),
    {"--made-for", "OTHER", &tl_file_value, AT(def.made_for),
     .help = "The body that the garments were made for. By default each one's is inferred."},
    {"--keep-size", .offset = AT(def.keep_size),
     .help = "Pose the garments, but do not size them to the figure."},
    {"--fabric", "NAME", &repeated_value, AT(fabrics),
     .help = "A preset or a fabric's file: once for all garments, or once for each. The default is "
             "cotton."},
    {"--color", "RRGGBB", &color_value, AT(colors),
     .help = "The colour that a garment is drawn in: once for each."},
    {"--edge-length", "M", &tl_length_value, AT(def.edge_length),
     .help = "Of the patterns' triangles. The default is 0.02 for a figure of 1.75 m."},
    {"--height", "M", &tl_length_value, AT(def.height),
     .help = "Scale the figure to this height. By default its file's unit is guessed."},
    {"--part", "NAME", &repeated_value, AT(parts),
     .help = "Take only this mesh or material of a glTF body. May be repeated. By default all but "
             "loose sheets, such as a cape."},
    {"--overwrite", .offset = AT(def.overwrite),
     .help = "Replace the scene and its garments' files, where they exist."},
    {0}};

static void print_axis(const char *label, const double *way)
{
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(way[axis]) > 0.999) {
            printf("%s %c%c", label, way[axis] > 0 ? '+' : '-', "XYZ"[axis]);
            return;
        }
    }
    printf("%s (%.2f, %.2f, %.2f)", label, way[0], way[1], way[2]);
}

static void print_dressing(const tulle_dressing *dressing, const tulle_dress_def *def)
{
    printf("The figure is %.2f m tall, at %g m to its file's unit", dressing->height,
           dressing->unit);
    print_axis(". Up is", dressing->up);
    print_axis(", and it faces", dressing->forward);
    puts(".");
    for (const char *const *name = dressing->left_out; name && *name; name++) {
        tl_print_name(*name);
        puts(" is a loose sheet, so it is left out; --part chooses otherwise.");
    }
    const tulle_worn_garment *worn = NULL;
    for (size_t i = 0; (worn = tulle_dressing_garment_at(dressing, i)) != NULL; i++) {
        printf("%s: %.0f%% of its length and %.0f%% of its girth", worn->name,
               100 * worn->length_scale, 100 * worn->girth_scale);
        if (worn->ease_height > 0)
            printf("; its least ease is %+.0f cm, %.2f m above the soles", 100 * worn->ease,
                   worn->ease_height);
        puts(".");
    }
    printf("Wrote %s. Next: tulle view %s, or tulle run %s -o frames%s\n", def->scene, def->scene,
           def->scene, def->keep_size ? " --fit" : "");
}

static int dress_main(int argc, char **argv)
{
    struct dress_request request = {.def = tulle_default_dress_def()};
    tulle_dress_def *def = &request.def;
    const char *files[MOST_GARMENTS + 2] = {0};
    def->scene = "scene.json";
    if (!tl_read_arguments(&tl_dress_command, argc, argv, &request, files))
        return EXIT_BAD_INPUT;
    while (files[def->garment_count + 1])
        def->garment_count++;
    if (request.fabrics.count > 1 && request.fabrics.count != def->garment_count) {
        tl_complain("give --fabric once, or once for each of the %zu garments", def->garment_count);
        return EXIT_BAD_INPUT;
    }
    if (request.colors.count > 0 && request.colors.count != def->garment_count) {
        tl_complain("give --color once for each of the %zu garments", def->garment_count);
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 1; request.fabrics.count == 1 && i < def->garment_count; i++)
        request.fabrics.list[i] = request.fabrics.list[0];
    def->garments = files;
    def->body = files[def->garment_count];
    def->fabrics = request.fabrics.list;
    def->colors = request.colors.count > 0 ? request.colors.list : NULL;
    def->parts = request.parts.count > 0 ? request.parts.list : NULL;
    tulle_error error;
    tulle_dressing *dressing = NULL;
    tulle_status status = tulle_dress(def, &dressing, &error);
    if (status == TULLE_OK)
        print_dressing(dressing, def);
    tulle_dressing_destroy(dressing);
    return tl_conclude(status, &error);
}

const struct subcommand tl_dress_command = {
    .name = "dress",
    .main = dress_main,
    .summary = "put garments on any humanoid figure, and write the scene",
    .description = "Sizes and poses each GARMENT, a sewing pattern or a mesh, to fit BODY, and "
                   "writes a scene in which BODY wears them and plays its first clip. "
                   "List the innermost garment first. BODY is a humanoid in an A or a T pose, "
                   "rigged or not, in any unit and with any axis up.",
    .operands = {"GARMENT... BODY", "a garment and a body", &tl_file_value, 2, MOST_GARMENTS + 1},
    .options = options,
    .examples = "tulle dress shirt.json hero.glb -o hero.json\n"
                "tulle dress shirt.json jeans.json hero.glb --fabric cotton --fabric denim\n"
                "tulle dress gown.obj hero.glb --made-for model.obj --keep-size\n"};
