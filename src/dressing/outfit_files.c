/* The scene of an outfit, and the garments' files beside it. */
#include "base/check.h"
#include "base/files/same_file.h"
#include "dressing/outfit.h"
#include "io/appearance/mtl.h"
#include "io/recording.h"
#include "io/rig.h"
#include "io/stream/file.h"
#include "io/stream/json.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <tulle/fabric.h>
#include <tulle/scene.h>

enum { FPS = 30 };

/* s */
static const double blend_seconds = 0.5, settling_seconds = 0.5, least_seconds = 2;
/* Of the figure's height. */
static const double usual_edge = 0.0115;

struct writing {
    struct outfit *outfit;
    const char *folder; /* the scene's, as a real path */
    const char **paths; /* of all that is to be written */
    size_t path_count;
    struct side_file *side_files; /* the meshes' materials */
    tulle_error *error;
};

json_t *tl_json_vector(v3 vector)
{
    return json_pack("[fff]", round(vector.x * 1e6) / 1e6 + 0.0, round(vector.y * 1e6) / 1e6 + 0.0,
                     round(vector.z * 1e6) / 1e6 + 0.0);
}

static bool is_input(const tulle_dress_def *def, const char *path)
{
    bool found = is_same_file(path, def->body) || is_same_file(path, def->made_for);
    for (size_t i = 0; !found && i < def->garment_count; i++)
        found = is_same_file(path, def->garments[i]) ||
                (def->fabrics && is_same_file(path, def->fabrics[i]));
    return found;
}

static tulle_status claim(struct writing *writing, const char *path)
{
    struct stat file;
    if (!path)
        return OUT_OF_MEMORY(writing->error);
    if (is_input(&writing->outfit->def, path))
        return REFUSE(writing->error, "%s is one of the inputs; choose another name for the scene",
                      path);
    if (lstat(path, &file) == 0 && !(writing->outfit->def.overwrite && S_ISREG(file.st_mode)))
        return REFUSE(writing->error, "%s exists; choose another name for the scene%s", path,
                      S_ISREG(file.st_mode) ? ", or ask to overwrite its files" : "");
    writing->paths[writing->path_count++] = path;
    return TULLE_OK;
}

static tulle_status list_materials(struct writing *writing, struct clothing *clothing)
{
    struct pool *pool = &writing->outfit->pool;
    struct appearance *appearance = &clothing->polygons.appearance;
    const char *name =
        tl_print(pool, "%s.%s", base_name(writing->outfit->stem), clothing->shown.name);
    TRY(tl_read_libraries(clothing->path, pool, appearance, writing->error));
    return name && tl_name_materials(appearance, name, pool) &&
                   tl_list_side_files(appearance, true, pool, &writing->side_files)
               ? TULLE_OK
               : OUT_OF_MEMORY(writing->error);
}

static tulle_status claim_paths(struct writing *writing)
{
    struct outfit *outfit = writing->outfit;
    struct pool *pool = &outfit->pool;
    char *scene = tl_print(pool, "%s", outfit->def.scene), *real = TAKE(pool, char, PATH_MAX);
    size_t room = 2 * outfit->def.garment_count + 1;
    for (size_t i = 0; i < outfit->def.garment_count; i++)
        TRY(list_materials(writing, &outfit->garments[i]));
    for (const struct side_file *side = writing->side_files; side; side = side->next)
        room++;
    writing->paths = TAKE(pool, const char *, room);
    if (!scene || !real || !writing->paths)
        return OUT_OF_MEMORY(writing->error);
    writing->folder = realpath(dirname(scene), real);
    if (!writing->folder)
        return REFUSE(writing->error, "cannot make %s: %s", outfit->def.scene, strerror(errno));
    TRY(claim(writing, outfit->def.scene));
    for (const struct side_file *side = writing->side_files; side; side = side->next)
        TRY(claim(writing, tl_print(pool, "%s/%s", writing->folder, side->name)));
    for (size_t i = 0; i < outfit->def.garment_count; i++) {
        struct clothing *clothing = &outfit->garments[i];
        const char *name = clothing->shown.name;
        clothing->shown.file =
            tl_print(pool, "%s.%s.%s", outfit->stem, name, clothing->pattern ? "json" : "obj");
        TRY(claim(writing, clothing->shown.file));
        if (clothing->rest) {
            clothing->rest_file = tl_print(pool, "%s.%s.rest.obj", outfit->stem, name);
            TRY(claim(writing, clothing->rest_file));
        }
    }
    return TULLE_OK;
}

/* An input's path, as the scene names it. */
static tulle_status name_input(const struct writing *writing, const char *path, json_t **name)
{
    char real[PATH_MAX], relative[PATH_MAX];
    if (!realpath(path, real))
        return REFUSE(writing->error, "%s: %s", path, strerror(errno));
    tl_relative_path(writing->folder, real, relative);
    *name = json_string(relative);
    return *name ? TULLE_OK
                 : REFUSE(writing->error, "%s: a scene can only name a path that is UTF-8", path);
}

static tulle_status describe_body(const struct writing *writing, json_t **json)
{
    const struct body *body = &writing->outfit->body;
    const char *const *parts = body->parts.taken;
    json_t *mesh = NULL;
    TRY(name_input(writing, writing->outfit->def.body, &mesh));
    json_t *object = json_pack("{ss ss so}", "name", "body", "type", "collider", "mesh", mesh);
    if (parts) {
        json_t *names = json_array();
        for (; *parts; parts++)
            names = tl_json_append(names, tl_json_text(*parts));
        object = tl_json_set(object, "parts", names);
    }
    if (body->unit != 1)
        object = body->unit_name ? tl_json_set(object, "units", json_string(body->unit_name))
                                 : tl_json_set(object, "scale", json_real(body->unit));
    if (body->upright.x == -90 && !tl_is_rig_path(writing->outfit->def.body))
        object = tl_json_set(object, "up", json_string("z"));
    else if (v3_length(body->upright) > 0)
        object =
            tl_json_set(object, "keys",
                        json_pack("[{si so}]", "time", 0, "rotate", tl_json_vector(body->upright)));
    if (body->clip_seconds > 0)
        object = tl_json_set(object, "animation", json_pack("{si sb}", "clip", 0, "loop", true));
    *json = tl_json_set(object, "output", json_true());
    return TULLE_OK;
}

static tulle_status name_fabric(const struct writing *writing, const char *fabric, json_t **name)
{
    tulle_fabric read = tulle_default_fabric();
    if (has_extension(fabric, "json")) {
        TRY(tulle_fabric_read(fabric, &read, writing->error));
        return name_input(writing, fabric, name);
    }
    TRY(tulle_fabric_preset(fabric, &read, writing->error));
    *name = json_string(fabric);
    return TULLE_OK;
}

/* A collar that does not go round the neck is worn open. */
static json_t *open_tight_collars(const struct clothing *clothing, json_t *object)
{
    json_t *open = json_object();
    for (size_t i = 0; i < clothing->pattern->buttons_count; i++)
        if (tl_is_tight_collar(clothing, &clothing->pattern->buttons[i]))
            open = tl_json_set(open, clothing->pattern->buttons[i].name, json_string("open"));
    if (!open || json_object_size(open) > 0)
        return tl_json_set(object, "fasteners", open);
    json_decref(open);
    return object;
}

static tulle_status describe_garment(const struct writing *writing, const struct clothing *clothing,
                                     json_t **json)
{
    const struct outfit *outfit = writing->outfit;
    json_t *fabric = NULL;
    TRY(name_fabric(writing, clothing->fabric ? clothing->fabric : "cotton", &fabric));
    json_t *object = json_pack("{ss ss so}", "name", clothing->shown.name, "type", "cloth",
                               clothing->pattern ? "pattern" : "mesh",
                               tl_json_text(base_name(clothing->shown.file)));
    if (clothing->rest_file)
        object = tl_json_set(object, "rest", tl_json_text(base_name(clothing->rest_file)));
    double edge = outfit->def.edge_length > 0
                      ? outfit->def.edge_length
                      : round(1e3 * usual_edge * outfit->shown.height) / 1e3;
    if (clothing->pattern)
        object = open_tight_collars(
            clothing, tl_json_set(object, "sewing", json_pack("{sf}", "edge_length", edge)));
    else if (outfit->def.garment_count > 1)
        object = tl_json_set(object, "worn", json_true());
    *json = tl_json_set(object, "material", fabric);
    if (outfit->def.colors)
        *json = tl_json_set(
            *json, "color",
            tl_json_vector(v3_at(outfit->def.colors, (size_t)(clothing - outfit->garments))));
    return TULLE_OK;
}

/* Appends the JSON on one line, and releases it. */
static const char *append_line(struct pool *pool, const char *text, json_t *json, const char *after)
{
    char *line = json ? json_dumps(json, JSON_EMBED | JSON_REAL_PRECISION(9)) : NULL;
    text = text && line ? tl_print(pool, "%s%s%s", text, line, after) : NULL;
    free(line);
    json_decref(json);
    return text;
}

static tulle_status compose_scene(const struct writing *writing, const char **text)
{
    struct outfit *outfit = writing->outfit;
    double clip = outfit->body.clip_seconds,
           seconds = clip > 0 ? clip * ceil(least_seconds / clip) : least_seconds;
    json_t *json = json_pack("{si si si}", "tulle", 1, "fps", FPS, "frames",
                             (int)fmin(round(FPS * seconds), TULLE_MAX_FRAMES));
    if (clip > 0)
        json = tl_json_set(json, "blend", json_real(blend_seconds));
    json = tl_json_set(json, "run_up", json_real(settling_seconds));
    *text = append_line(&outfit->pool, "{\n  ", json, ",\n  \"objects\": [\n    {");
    TRY(describe_body(writing, &json));
    for (size_t i = 0; i < outfit->def.garment_count; i++) {
        *text = append_line(&outfit->pool, *text, json, "},\n    {");
        TRY(describe_garment(writing, &outfit->garments[i], &json));
    }
    *text = append_line(&outfit->pool, *text, json, "}\n  ]\n}\n");
    return *text ? TULLE_OK : OUT_OF_MEMORY(writing->error);
}

/* With the file's faces, UVs and groups. Where groups overlap, a face keeps the first. */
static tulle_status write_mesh(struct pool *pool, const struct polygons *mesh,
                               const double *positions, const char *path, tulle_error *error)
{
    struct face_group *labels = TAKE(pool, struct face_group, mesh->group_count);
    struct frame frame = {.mesh = *mesh, .labels = labels};
    if (!labels)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0, done = 0; i < mesh->group_count; i++) {
        if (mesh->groups[i].first_face >= done &&
            mesh->groups[i].end_face > mesh->groups[i].first_face) {
            labels[frame.label_count++] = mesh->groups[i];
            done = mesh->groups[i].end_face;
        }
    }
    TRY(tl_narrow(positions, 3 * mesh->vertex_count, pool, &frame.points, error));
    return tl_write_obj(path, &frame, error);
}

static tulle_status write_files(const struct writing *writing, const char *text)
{
    struct outfit *outfit = writing->outfit;
    tulle_error *error = writing->error;
    for (size_t i = 0; i < outfit->def.garment_count; i++) {
        const struct clothing *clothing = &outfit->garments[i];
        TRY(clothing->pattern ? tl_write_graded_pattern(clothing, error)
                              : write_mesh(&outfit->pool, &clothing->polygons, clothing->start,
                                           clothing->shown.file, error));
        if (clothing->rest_file)
            TRY(write_mesh(&outfit->pool, &clothing->polygons, clothing->rest, clothing->rest_file,
                           error));
    }
    for (const struct side_file *side = writing->side_files; side; side = side->next)
        TRY(tl_write_side_file(side, writing->folder, NULL, error));
    TRY(tulle_scene_check(outfit->def.scene, text, error));
    struct temporary_file file;
    TRY(tl_temporary_open(&file, outfit->def.scene, error));
    return tl_temporary_close(&file, tl_temporary_write(&file, text, strlen(text), error), error);
}

tulle_status tl_write_outfit(struct outfit *outfit, tulle_error *error)
{
    struct writing writing = {.outfit = outfit, .error = error};
    const char *text = NULL;
    TRY(claim_paths(&writing));
    TRY(compose_scene(&writing, &text));
    tulle_status status = write_files(&writing, text);
    for (size_t i = 0; status != TULLE_OK && !outfit->def.overwrite && i < writing.path_count; i++)
        remove(writing.paths[i]);
    return status;
}
