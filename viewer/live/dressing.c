/* Dressing a figure in garments that lie beside the scene. */
#include "viewer/files/disk.h"
#include "viewer/live/frame.h"
#include "viewer/live/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <tulle/dress.h>

static tulle_status write_scene(const struct session *session, const char *files, bool keep_size,
                                const char *scene, struct pool *pool, tulle_error *error)
{
    const char **paths = TAKE(pool, const char *, strlen(files) + 1);
    char *names = copy_text(pool, files), *rest = NULL, path[PATH_MAX];
    size_t count = 0;
    for (const char *name = paths && names ? strtok_r(names, "\n", &rest) : NULL; name;
         name = strtok_r(NULL, "\n", &rest)) {
        path_beside(session->source.path, name, path);
        paths[count++] = copy_text(pool, path);
    }
    if (!paths || pool->failed)
        return OUT_OF_MEMORY(error);
    tulle_dress_def def = tulle_default_dress_def();
    def.scene = scene;
    def.body = paths[0];
    def.garments = paths + 1;
    def.garment_count = count > 0 ? count - 1 : 0;
    def.keep_size = keep_size;
    return tulle_dress(&def, NULL, error);
}

tulle_status session_dress(struct session *session, const char *files, bool keep_size,
                           tulle_error *error)
{
    if (!pattern_files_are_saved(session->pattern_files))
        return FAIL(error, TULLE_BAD_INPUT, "Save first: dressing reads the patterns' files.");
    char stem[PATH_MAX], scene[PATH_MAX], *text = NULL;
    struct pool pool = {0};
    path_beside(session->source.path, "dressed.json", stem);
    disk_unused_path(stem, "json", scene, sizeof scene);
    tulle_status status = write_scene(session, files, keep_size, scene, &pool, error);
    tl_pool_free(&pool);
    TRY(status);
    TRY(disk_read(scene, &text, error));
    bool arranged = session->arranges;
    session->arranges = false;
    status = session_rewrite(session, text, error);
    session->arranges = status != TULLE_OK && arranged;
    free(text);
    return status;
}
