#include "cli/commands/commands.h"

#include <jansson.h>
#include <stdio.h>
#include <tulle/inspect.h>

static void print_fault(const tulle_fault *fault)
{
    long long first = fault->vertices[0], second = fault->vertices[1];
    printf("\n%s: %llu\n  First: ", fault->description, (unsigned long long)fault->count);
    if (second >= 0)
        printf("the edge from vertex %lld to %lld, at ", first, second);
    else if (first >= 0)
        printf("vertex %lld", first);
    if (fault->face >= 0)
        printf("face %lld", (long long)fault->face);
    printf(".\n  %s\n", fault->treatment);
}

static void print_text(const tulle_inspection *mesh)
{
    printf("Size      %.4g x %.4g x %.4g, likely in %s", mesh->max[0] - mesh->min[0],
           mesh->max[1] - mesh->min[1], mesh->max[2] - mesh->min[2], mesh->unit);
    if (mesh->scale != 1)
        printf(": use \"units\": \"%s\", or \"scale\": %g", mesh->unit, mesh->scale);
    printf("\nVertices  %zu, of which %zu are welded to another\n", mesh->vertices,
           mesh->welded_vertices);
    printf("Faces     %zu, as %zu triangles\n", mesh->faces, mesh->triangles);
    printf("Edges     %zu, from %.3g to %.3g long, with a median of %.3g\n", mesh->edges,
           mesh->shortest_edge, mesh->longest_edge, mesh->median_edge);
    printf("Pieces    %zu\nBorders   %zu, with %zu edges\n", mesh->pieces, mesh->borders,
           mesh->border_edges);
    bool sound = true;
    for (int kind = 0; kind < mesh->fault_kinds; kind++) {
        if (mesh->faults[kind].count > 0)
            print_fault(&mesh->faults[kind]);
        sound &= mesh->faults[kind].count == 0;
    }
    puts(sound ? "\nNo faults." : "\nVertices and faces count from 0, in file order.");
}

/* clang-format off */
static json_t *fault_json(const tulle_fault *fault)
{
    json_int_t first = fault->vertices[0], second = fault->vertices[1];
    return json_pack("{sI so so ss ss}",
        "count", (json_int_t)fault->count,
        "vertices", json_pack(second >= 0 ? "[II]" : first >= 0 ? "[I]" : "[]", first, second),
        "face", fault->face >= 0 ? json_integer(fault->face) : json_null(),
        "description", fault->description,
        "treatment", fault->treatment);
}

static json_t *inspection_json(const tulle_inspection *mesh)
{
    json_t *faults = json_object();
    for (int kind = 0; kind < mesh->fault_kinds; kind++) {
        const tulle_fault *fault = &mesh->faults[kind];
        if (json_object_set_new(faults, fault->name, fault_json(fault)) != 0) {
            json_decref(faults);
            return NULL;
        }
    }
    return json_pack("{s[fff] s[fff] ss sf sI sI sI sI sI s{sf sf sf} sI sI sI so}",
        "min", mesh->min[0], mesh->min[1], mesh->min[2],
        "max", mesh->max[0], mesh->max[1], mesh->max[2],
        "unit", mesh->unit,
        "scale", mesh->scale,
        "vertices", (json_int_t)mesh->vertices,
        "welded_vertices", (json_int_t)mesh->welded_vertices,
        "faces", (json_int_t)mesh->faces,
        "triangles", (json_int_t)mesh->triangles,
        "edges", (json_int_t)mesh->edges,
        "edge_length",
            "min", mesh->shortest_edge, "median", mesh->median_edge, "max", mesh->longest_edge,
        "pieces", (json_int_t)mesh->pieces,
        "borders", (json_int_t)mesh->borders,
        "border_edges", (json_int_t)mesh->border_edges,
        "faults", faults);
}
/* clang-format on */

static const struct command_option options[] = {{"--json", .help = "Print JSON in place of text."},
                                                {0}};

static int inspect_main(int argc, char **argv)
{
    bool as_json = false;
    const char *path = NULL;
    if (!tl_read_arguments(&tl_inspect_command, argc, argv, &as_json, &path))
        return EXIT_BAD_INPUT;
    tulle_error error;
    tulle_inspection mesh = {.size = sizeof mesh};
    tulle_status status = tulle_inspect(path, &mesh, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    if (as_json)
        return tl_print_json(inspection_json(&mesh));
    print_text(&mesh);
    return EXIT_DONE;
}

const struct subcommand tl_inspect_command = {
    .name = "inspect",
    .main = inspect_main,
    .summary = "give a mesh's size, likely unit and faults",
    .description = "Prints a mesh's size, likely unit and counts, and each of its faults with what "
                   "the solver does about it.",
    .operands = {"MESH", "a mesh file", &tl_file_value, 1, 1},
    .options = options,
    .examples = "tulle inspect dress.obj\n"};
