/* The scene that is made up for a mesh or a pattern that comes without one. */
#include "viewer/files/disk.h"
#include "viewer/files/source.h"
#include "viewer/files/text.h"

#include <math.h>
#include <stdio.h>
#include <tulle/tulle.h>

bool holds_tetrahedra(const char *path)
{
    return has_extension(path, "msh") || has_extension(path, "mesh") ||
           has_extension(path, "node") || has_extension(path, "vtk") ||
           has_extension(path, "vtu") || has_extension(path, "meshb");
}

/* Its lowest and highest points. Its unit is taken to be the metre. */
static tulle_status measure_solid(const struct source *source, tulle_inspection *size,
                                  tulle_error *error)
{
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    tulle_scene *scene = NULL;
    TRY(tulle_scene_load_text(source->path, source->text, &def, &scene, error));
    tulle_object_def shape = tulle_default_object_def();
    tulle_status status = tulle_get_shape(tulle_scene_world(scene),
                                          tulle_scene_object_at(scene, 0)->handle, &shape, error);
    size->scale = 1;
    for (size_t i = 0; status == TULLE_OK && i < shape.vertex_count; i++) {
        double height = shape.positions[3 * i + 1];
        size->min[1] = i == 0 || height < size->min[1] ? height : size->min[1];
        size->max[1] = i == 0 || height > size->max[1] ? height : size->max[1];
    }
    tulle_scene_destroy(scene);
    return status;
}

/* Whether its alphas give any maximum distance. */
static bool is_painted(const tulle_rig *rig, const tulle_submesh *submesh)
{
    const double *alphas = tulle_rig_alphas(rig) + submesh->first_vertex;
    double least = 1, most = 0;
    for (size_t i = 0; i < submesh->vertex_count; i++) {
        least = fmin(least, alphas[i]);
        most = fmax(most, alphas[i]);
    }
    return least < most;
}

/* A figure that plays its first clip. Its first painted submesh is cloth, which meets capsules. */
static tulle_status dress_figure(struct source *source, const tulle_rig *rig, const char *file,
                                 tulle_error *error)
{
    const tulle_submesh *submesh = NULL, *cloth = NULL;
    bool written =
        text_edit(&source->text, "objects.0", "{\"name\": \"figure\", \"type\": \"collider\"}") &&
        text_edit_string(&source->text, "objects.0.mesh", file);
    for (size_t i = 0; (submesh = tulle_rig_submesh_at(rig, i)) != NULL; i++) {
        if (!is_painted(rig, submesh))
            written &= text_edit_string(&source->text, "objects.0.parts.+", submesh->name);
        else if (!cloth)
            cloth = submesh;
    }
    if (tulle_rig_clip_at(rig, 0))
        TRY(source_edit(source, "objects.0.animation", "{\"clip\": 0, \"loop\": true}", error));
    if (!text_find(source->text, "objects.0.parts")) {
        TRY(source_edit(source, "objects.0.name", "\"cloth\"", error));
        TRY(source_edit(source, "objects.0.type", "\"cloth\"", error));
    } else if (cloth) {
        TRY(source_edit(source, "objects.0.collide", "false", error));
        TRY(source_edit(source, "objects.+",
                        "{\"name\": \"cloth\", \"type\": \"cloth\", \"skeleton\": \"figure\"}",
                        error));
        written &= text_edit_string(&source->text, "objects.1.mesh", file) &&
                   text_edit_string(&source->text, "objects.1.parts.+", cloth->name);
        TRY(source_edit(
            source, "objects.+",
            "{\"name\": \"capsules\", \"type\": \"collider\", \"skeleton\": \"figure\", "
            "\"capsules\": \"fit\", \"visible\": false}",
            error));
    }
    return written ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status open_figure(struct source *source, const char *path, bool *is_figure,
                                tulle_error *error)
{
    tulle_rig *rig = NULL;
    if (has_extension(path, "gltf") || has_extension(path, "glb") || has_extension(path, "vrm"))
        TRY(tulle_rig_read(path, NULL, &rig, error));
    *is_figure = rig && tulle_rig_skeleton_at(rig, 0);
    tulle_status status = *is_figure ? dress_figure(source, rig, base_name(path), error) : TULLE_OK;
    tulle_rig_destroy(rig);
    return status;
}

/* The mesh, in the unit that its size suggests, over a floor. */
tulle_status source_from_mesh(struct source *source, const char *path, tulle_error *error)
{
    bool is_softbody = holds_tetrahedra(path);
    tulle_inspection size = {.size = sizeof size};
    if (!is_softbody)
        TRY(tulle_inspect(path, &size, error));
    disk_unused_path(path, "json", source->path, sizeof source->path);
    const char *type = is_softbody ? "softbody" : "cloth";
    char text[256];
    snprintf(
        text, sizeof text,
        "{\n  \"tulle\": 1,\n  \"objects\": [\n    {\"name\": \"%s\", \"type\": \"%s\"}\n  ]\n}\n",
        type, type);
    TRY(source_take(source, text, error));
    if (!text_edit_string(&source->text, "objects.0.mesh", base_name(path)))
        return FAIL(error, TULLE_BAD_INPUT, "%s: a scene can only name files in UTF-8", path);
    bool is_figure = false;
    TRY(is_softbody ? measure_solid(source, &size, error)
                    : open_figure(source, path, &is_figure, error));
    snprintf(text, sizeof text, "%g", size.scale);
    if (size.scale != 1)
        TRY(source_edit(source, "objects.0.scale", text, error));
    if (is_figure)
        return TULLE_OK;
    double height = size.max[1] - size.min[1], width = size.max[0] - size.min[0];
    snprintf(text, sizeof text,
             "{\"name\": \"floor\", \"type\": \"collider\", "
             "\"plane\": {\"point\": [0, %.4g, 0], \"normal\": [0, 1, 0]}}",
             size.scale * (size.min[1] - (width > 2 * height ? width : height / 4)));
    return source_edit(source, "objects.+", text, error);
}

/* NAME.pattern.json and NAME.dxf both give NAME.json. */
tulle_status source_from_pattern(struct source *source, const char *path, tulle_error *error)
{
    char stem[PATH_MAX];
    const char *ending = strstr(base_name(path), ".pattern.");
    snprintf(stem, sizeof stem, "%.*s", ending ? (int)(ending + 1 - path) : PATH_MAX - 1, path);
    disk_unused_path(stem, "json", source->path, sizeof source->path);
    source->is_pattern = true;
    TRY(source_take(source,
                    "{\n  \"tulle\": 1,\n  \"objects\": [\n"
                    "    {\"name\": \"garment\", \"type\": \"cloth\"}\n  ]\n}\n",
                    error));
    return text_edit_string(&source->text, "objects.0.pattern", base_name(path))
               ? TULLE_OK
               : FAIL(error, TULLE_BAD_INPUT, "%s: a scene can only name files in UTF-8", path);
}
