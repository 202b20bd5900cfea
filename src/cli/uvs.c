/* Writes a soft body's surface for its UVs to be edited. */
#include "base/error.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <stdio.h>
#include <string.h>
#include <tulle/scene.h>

static tulle_status export_named(const tulle_scene *scene, const char *name, const char *path,
                                 tulle_error *error)
{
    const tulle_scene_object *object = NULL;
    for (size_t i = 0; (object = tulle_scene_object_at(scene, i)) != NULL; i++)
        if (object->is_softbody && strcmp(object->name, name) == 0)
            return tulle_export_uvs(tulle_scene_world(scene), object->handle, path, error);
    return FAIL(error, TULLE_BAD_INPUT, "the scene has no soft body named \"%s\"", name);
}

int tl_uvs_main(int argc, char **argv)
{
    const char *file = NULL, *name = NULL, *path = NULL;
    const struct command_option options[] = {
        {"--object", tl_read_text, (void *)&name, "a soft body's name"},
        {"-o", tl_read_text, (void *)&path, "an OBJ file"},
        {0}};
    if (!tl_read_options(argc, argv, options, "a scene file", &file))
        return EXIT_BAD_INPUT;
    if (!name || !path) {
        tl_complain("uvs needs --object NAME and -o FILE.obj");
        return EXIT_BAD_INPUT;
    }
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    tulle_scene *scene = NULL;
    tulle_status status = tulle_scene_load(file, &def, &scene, &error);
    if (status == TULLE_OK)
        status = export_named(scene, name, path, &error);
    tulle_scene_destroy(scene);
    if (status == TULLE_OK)
        printf("Wrote %s and %s.uvmap. Edit the UVs, and give the file as \"corner_uvs\".\n", path,
               path);
    return tl_conclude(status, &error);
}
