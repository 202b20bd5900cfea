/* A first scene, for a garment on a body. */
#include "base/files/disk.h"
#include "cli/commands/commands.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/inspect.h>
#include <tulle/rig.h>
#include <tulle/scene.h>

struct part {
    const char *name, *type, *path;
    bool is_pattern;
    bool own_axes; /* the format prescribes them, and ignores the scene's */
    bool has_clip;
    tulle_inspection mesh; /* empty for a pattern */
};

static tulle_status examine(struct part *part, tulle_error *error)
{
    part->is_pattern = (has_extension(part->path, "json") || has_extension(part->path, "dxf")) &&
                       strcmp(part->type, "cloth") == 0;
    part->own_axes = part->is_pattern || has_extension(part->path, "glb") ||
                     has_extension(part->path, "gltf") || has_extension(part->path, "vrm");
    part->mesh.size = sizeof part->mesh;
    return part->is_pattern ? TULLE_OK : tulle_inspect(part->path, &part->mesh, error);
}

static tulle_status find_clip(struct part *body, tulle_error *error)
{
    tulle_rig *rig = NULL;
    if (!body->own_axes)
        return TULLE_OK;
    tulle_status status = tulle_rig_read(body->path, NULL, &rig, error);
    body->has_clip = status == TULLE_OK && tulle_rig_clip_at(rig, 0);
    tulle_rig_destroy(rig);
    return status;
}

static json_t *describe(const struct part *part, const char *folder, const char *scene_unit)
{
    char real[PATH_MAX], path[PATH_MAX];
    if (!realpath(part->path, real)) {
        tl_complain("%s: %s", part->path, strerror(errno));
        return NULL;
    }
    tl_relative_path(folder, real, path);
    const char *unit = part->mesh.unit;
    bool differs = unit && strcmp(unit, part->own_axes ? "m" : scene_unit) != 0;
    json_t *clip = part->has_clip ? json_pack("{s:i, s:b}", "clip", 0, "loop", true) : NULL;
    json_t *object = json_pack("{s:s, s:s, s:s, s:s*, s:o*}", "name", part->name, "type",
                               part->type, part->is_pattern ? "pattern" : "mesh", path, "units",
                               differs ? unit : NULL, "animation", clip);
    if (!object)
        tl_complain("%s: a scene can only name a path that is UTF-8", part->path);
    return object;
}

static double side_of(const struct part *part, int axis)
{
    return (part->mesh.max[axis] - part->mesh.min[axis]) * part->mesh.scale;
}

/* A figure is taken to stand along its longest side. */
static bool stands_along_z(const struct part *body)
{
    return !body->own_axes && side_of(body, 2) > 2 * side_of(body, 1);
}

/* In m, along an axis of the world. */
static double middle_of(const struct part *part, int axis, bool z_up, double *side)
{
    int own = z_up && !part->own_axes && axis > 0 ? 3 - axis : axis;
    double middle = (part->mesh.max[own] + part->mesh.min[own]) * part->mesh.scale / 2;
    *side = side_of(part, own);
    return own < axis ? -middle : middle;
}

/* The units are guesses, so the user is shown what follows from them. */
static void tell_sizes(const struct part *garment, const struct part *body, bool z_up)
{
    double sides[2][3];
    bool apart = false;
    for (int axis = 0; axis < 3; axis++) {
        double gap = middle_of(garment, axis, z_up, &sides[0][axis]) -
                     middle_of(body, axis, z_up, &sides[1][axis]);
        apart |= 2 * fabs(gap) > sides[0][axis] + sides[1][axis];
    }
    for (int i = garment->is_pattern; i < 2; i++) {
        const struct part *part = i ? body : garment;
        printf("In %s, the %s is %.2f m wide, %.2f m high and %.2f m deep.\n", part->mesh.unit,
               part->name, sides[i][0], sides[i][1], sides[i][2]);
    }
    if (apart && !garment->is_pattern)
        tl_complain(
            "the garment is not on the body; give it \"units\", \"scale\" or \"translate\"");
}

static int write_new(const char *path, const char *text)
{
    tulle_error error;
    tulle_status status = tulle_scene_check(path, text, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    FILE *file = fopen(path, "wx");
    if (!file) {
        int cause = errno;
        tl_complain("cannot make %s: %s; name another with -o", path, strerror(cause));
        return cause == EEXIST ? EXIT_BAD_INPUT : EXIT_FAILED;
    }
    bool written = fprintf(file, "%s\n", text) > 0;
    if (fclose(file) != 0 || !written) {
        tl_complain("cannot write %s: %s", path, strerror(errno));
        remove(path);
        return EXIT_FAILED;
    }
    return EXIT_DONE;
}

static int init(const char *garment_path, const char *body_path, const char *path)
{
    tulle_error error;
    struct part garment = {"garment", "cloth", .path = garment_path};
    struct part body = {"body", "collider", .path = body_path};
    tulle_status status = examine(&body, &error);
    if (status == TULLE_OK)
        status = find_clip(&body, &error);
    if (status == TULLE_OK)
        status = examine(&garment, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    char given[PATH_MAX], folder[PATH_MAX];
    snprintf(given, sizeof given, "%s", path);
    if (!realpath(dirname(given), folder)) {
        tl_complain("cannot make %s: %s", path, strerror(errno));
        return EXIT_BAD_INPUT;
    }
    /* At the top they are the output's too, which then fits the body's file. */
    bool z_up = stands_along_z(&body);
    const char *unit = body.own_axes ? "m" : body.mesh.unit;
    /* s: the garment is on the bind pose, and the clip starts in another. */
    json_t *blend = body.has_clip ? json_real(0.5) : NULL;
    json_t *scene =
        json_pack("{s:i, s:i, s:i, s:o*, s:s, s:s, s:[o, o]}", "tulle", 1, "fps", 60, "frames", 120,
                  "blend", blend, "units", unit, "up", z_up ? "z" : "y", "objects",
                  describe(&garment, folder, unit), describe(&body, folder, unit));
    char *text = scene ? json_dumps(scene, JSON_INDENT(2)) : NULL;
    int code = text ? write_new(path, text) : EXIT_BAD_INPUT;
    free(text);
    json_decref(scene);
    if (code != EXIT_DONE)
        return code;
    tell_sizes(&garment, &body, z_up);
    printf("Wrote %s. Next: tulle view %s, or tulle run %s -o frames\n", path, path, path);
    return code;
}

static const struct command_option options[] = {
    OUTPUT_OPTION("FILE", &tl_file_value, 0, "The scene to write. The default is scene.json.",
                  false),
    {0}};

static int init_main(int argc, char **argv)
{
    const char *path = "scene.json", *files[2] = {0};
    if (!tl_read_arguments(&tl_init_command, argc, argv, (void *)&path, files))
        return EXIT_BAD_INPUT;
    return init(files[0], files[1], path);
}

const struct subcommand tl_init_command = {
    .name = "init",
    .main = init_main,
    .summary = "write a first scene, for a garment on a body",
    .description =
        "Writes a scene for a garment on a body, and guesses their units and up axis. GARMENT is a "
        "mesh or a sewing pattern, and BODY is a mesh. A rigged figure plays its first clip. It "
        "never replaces a file.",
    .operands = {"GARMENT BODY", "a garment and a body", &tl_file_value, 2, 2},
    .options = options,
    .examples = "tulle init dress.obj body.obj\n"
                "tulle init shirt.pattern.json body.glb -o shirt.json\n"};
