/* Lists what a glTF file holds, and fits capsules to it. */
#include "base/files/same_file.h"
#include "cli/commands/commands.h"

#include <stdio.h>
#include <tulle/rig.h>

static void print_submeshes(const tulle_rig *rig)
{
    const tulle_submesh *part = NULL;
    for (size_t i = 0; (part = tulle_rig_submesh_at(rig, i)) != NULL; i++) {
        fputs("Submesh ", stdout);
        tl_print_name(part->name);
        printf(": %zu vertices, %zu triangles%s%s", part->vertex_count, part->triangle_count,
               part->skinned ? ", skinned" : "", part->painted ? ", painted" : "");
        if (*part->material) {
            fputs(", material ", stdout);
            tl_print_name(part->material);
        }
        putchar('\n');
    }
}

static void print_skeleton(const tulle_rig *rig, const tulle_skeleton *skeleton)
{
    fputs("Skeleton ", stdout);
    tl_print_name(skeleton->name);
    printf(": %zu bones\n", skeleton->bone_count);
    for (size_t i = 0; i < skeleton->bone_count; i++) {
        const tulle_bone *bone = tulle_rig_bone_at(rig, skeleton->first_bone + i);
        fputs("  ", stdout);
        tl_print_name(bone->name);
        if (bone->parent >= 0) {
            fputs(" under ", stdout);
            tl_print_name(tulle_rig_bone_at(rig, (size_t)bone->parent)->name);
        }
        putchar('\n');
    }
}

static void print_rig(const tulle_rig *rig)
{
    print_submeshes(rig);
    for (size_t i = 0; tulle_rig_skeleton_at(rig, i); i++)
        print_skeleton(rig, tulle_rig_skeleton_at(rig, i));
    for (size_t i = 0; tulle_rig_clip_at(rig, i); i++) {
        printf("Clip %zu ", i);
        tl_print_name(tulle_rig_clip_at(rig, i)->name);
        printf(": %.4g s\n", tulle_rig_clip_at(rig, i)->duration);
    }
}

static tulle_status write_fit(tulle_rig *rig, const char *path, tulle_error *error)
{
    const tulle_capsules_def *body = NULL;
    tulle_status status = tulle_rig_fit_capsules(rig, &body, error);
    if (status == TULLE_OK)
        status = tulle_rig_write_capsules(rig, path, body, error);
    if (status == TULLE_OK)
        printf("Wrote %zu capsules to %s\n", body->capsule_count, path);
    return status;
}

struct rig_request {
    const char *parts[2]; /* the second stays NULL */
    const char *capsules;
};

static const struct command_option options[] = {
    {"--part", "NAME", &tl_text_value, offsetof(struct rig_request, parts),
     .help = "Only this mesh or material."},
    {"--fit-capsules", "FILE", &tl_file_value, offsetof(struct rig_request, capsules),
     .help = "Fit capsules to the figure in place of listing it, and write them as JSON."},
    {0}};

static int rig_main(int argc, char **argv)
{
    struct rig_request request = {0};
    const char *file = NULL;
    if (!tl_read_arguments(&tl_rig_command, argc, argv, &request, &file))
        return EXIT_BAD_INPUT;
    if (is_same_file(file, request.capsules)) {
        tl_complain("%s is the figure itself; choose another name for its capsules", file);
        return EXIT_BAD_INPUT;
    }
    tulle_error error;
    tulle_rig *rig = NULL;
    tulle_status status =
        tulle_rig_read(file, request.parts[0] ? request.parts : NULL, &rig, &error);
    if (status == TULLE_OK && request.capsules)
        status = write_fit(rig, request.capsules, &error);
    else if (status == TULLE_OK)
        print_rig(rig);
    tulle_rig_destroy(rig);
    return tl_conclude(status, &error);
}

const struct subcommand tl_rig_command = {
    .name = "rig",
    .main = rig_main,
    .summary = "list a glTF file's submeshes, bones and clips",
    .description =
        "Lists the submeshes, bones and clips of a glTF file, by the names that a scene uses.",
    .operands = {"FILE.glb", "a glTF or VRM file", &tl_file_value, 1, 1},
    .options = options,
    .examples = "tulle rig hero.glb\n"
                "tulle rig hero.glb --part Body --fit-capsules body.json\n"};
