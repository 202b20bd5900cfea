#include "tests/io/fuzz_support.h"

#include "io/format.h"
#include "io/surface/obj_splines.h"

#include <glob.h>
#include <tulle/tulle.h>
#include <xxhash.h>

static tulle_status write_file(const char *path, const void *bytes, size_t size, tulle_error *error)
{
    struct temporary_file draft;
    remove(path); /* a file system may flush a file that replaces another */
    TRY(tl_temporary_open(&draft, path, error));
    return tl_temporary_close(&draft, tl_temporary_write(&draft, bytes, size, error), error);
}

/* It also follows every index, as a scene would. */
static tulle_status parse_mesh(const char *path, struct pool *pool, tulle_error *error)
{
    struct polygons mesh;
    TRY(tl_read_mesh(path, pool, &mesh, error));
    uint32_t *corners = TAKE(pool, uint32_t, 3 * triangle_total(&mesh));
    if (!corners)
        return OUT_OF_MEMORY(error);
    TRY(tl_cut_polygons(&mesh, corners, error));
    for (size_t i = 0; i < 3 * triangle_total(&mesh); i++) {
        uint32_t uv = mesh.corner_uvs[corners[i]];
        if (mesh.corner_vertices[corners[i]] >= mesh.vertex_count ||
            (uv != NO_UV && uv >= mesh.uv_count))
            __builtin_trap();
    }
    return TULLE_OK;
}

static tulle_status parse_volume(const char *path, struct pool *pool, tulle_error *error)
{
    struct volume_file volume;
    TRY(tl_volume_read(path, pool, &volume, error));
    for (size_t i = 0; i < 4 * volume.tet_count; i++)
        if (volume.tets[i] >= volume.vertex_count)
            __builtin_trap();
    return TULLE_OK;
}

static tulle_status parse_cache(const char *path, struct pool *pool, tulle_error *error)
{
    tulle_cache *cache = NULL;
    tulle_status status = tulle_cache_read(path, 24, &cache, error);
    const tulle_cache_channel *channel = NULL;
    for (size_t i = 0; !status && (channel = tulle_cache_channel_at(cache, i)) != NULL; i++) {
        double *values = TAKE(pool, double, channel->count * channel->width);
        status = values ? tulle_cache_get(cache, i, 0.7 * channel->last_frame, values, error)
                        : OUT_OF_MEMORY(error);
    }
    tulle_cache_destroy(cache);
    return status;
}

static tulle_status parse_rig(const char *path, struct pool *pool, tulle_error *error)
{
    tulle_rig *rig = NULL;
    TRY(tulle_rig_read(path, NULL, &rig, error));
    tulle_rig_destroy(rig);
    return parse_mesh(path, pool, error);
}

static tulle_status parse_capsules(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_rig *rig = NULL;
    const tulle_capsules_def *body = NULL;
    TRY(tulle_rig_read("figure.gltf", NULL, &rig, error));
    tulle_status status = tulle_rig_read_capsules(rig, path, &body, error);
    tulle_rig_destroy(rig);
    return status;
}

/* Only its description is read. Nothing is compiled. */
static tulle_status parse_plugin(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_plugin *plugin = NULL;
    TRY(tulle_plugin_load(path, &plugin, error));
    tulle_plugin_destroy(plugin);
    return TULLE_OK;
}

/* It also takes the first and last samples of each spline, as a scene would. */
static tulle_status parse_splines(const char *path, struct pool *pool, tulle_error *error)
{
    for (int surfaces = 0; surfaces < 2; surfaces++) {
        struct polygons mesh;
        struct blend_term terms[(MOST_DEGREE + 1) * (MOST_DEGREE + 1)];
        TRY(tl_read_obj_splines(path, surfaces, pool, &mesh, error));
        for (const struct spline *spline = mesh.splines->first; spline; spline = spline->next) {
            size_t last[2] = {tl_spline_samples(&spline->axes[0]) - 1,
                              tl_spline_samples(&spline->axes[1]) - 1};
            tl_spline_sample(spline, mesh.splines->weights, (size_t[]){0, 0}, terms);
            tl_spline_sample(spline, mesh.splines->weights, last, terms);
            if (terms[0].vertex >= mesh.vertex_count)
                __builtin_trap();
        }
    }
    return TULLE_OK;
}

static tulle_status parse_scene(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    return tulle_scene_check(path, NULL, error);
}

static tulle_status parse_pattern(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_pattern *pattern = NULL;
    TRY(tulle_pattern_read(path, &pattern, error));
    tulle_pattern_destroy(pattern);
    return TULLE_OK;
}

static tulle_status parse_fabric(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_fabric fabric = tulle_default_fabric();
    return tulle_fabric_read(path, &fabric, error);
}

static tulle_status parse_image(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_image image;
    TRY(tulle_image_read(path, &image, error));
    tulle_image_destroy(&image);
    return TULLE_OK;
}

static tulle_status parse_snapshot(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_snapshot *snapshot = NULL;
    TRY(tulle_snapshot_read(path, &snapshot, error));
    tulle_snapshot_destroy(snapshot);
    return TULLE_OK;
}

static tulle_world_def on_reference(void)
{
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    return def;
}

static tulle_status load_fixed(tulle_scene **scene, tulle_error *error)
{
    tulle_world_def def = on_reference();
    return tulle_scene_load("fixed.json", &def, scene, error);
}

/* Takes the run up, or else makes it. */
static tulle_status run_fixed(bool resume, tulle_error *error)
{
    tulle_scene *scene = NULL;
    tulle_output *output = NULL;
    tulle_output_def def = tulle_default_output_def();
    def.folder = ".";
    def.last_frame = def.checkpoint_every = 2;
    def.resume = resume;
    TRY(load_fixed(&scene, error));
    tulle_status status = tulle_output_open(scene, &def, &output, error);
    while (!status && !resume && !(status = tulle_output_write(output, error)) &&
           tulle_scene_frame(scene) < def.last_frame)
        status = tulle_scene_step(scene, error);
    tulle_output_close(output, NULL, NULL);
    tulle_scene_destroy(scene);
    return status;
}

static tulle_status parse_checkpoint(const char *path, struct pool *pool, tulle_error *error)
{
    (void)path;
    (void)pool;
    return run_fixed(true, error);
}

static tulle_status parse_cooked(const char *path, struct pool *pool, tulle_error *error)
{
    (void)pool;
    tulle_scene *scene = NULL;
    tulle_status status = load_fixed(&scene, error);
    if (status == TULLE_OK && tulle_scene_notice_at(scene, 0))
        status = FAIL(error, TULLE_BAD_INPUT, "%s", tulle_scene_notice_at(scene, 0));
    tulle_scene_destroy(scene);
    remove(path);
    return status;
}

static void seal_snapshot(unsigned char *bytes, size_t size)
{
    if (size < 8)
        return;
    uint64_t sum = XXH64(bytes, size - 8, 0);
    put_word(bytes + size - 8, (uint32_t)sum, LOW_BYTE_FIRST);
    put_word(bytes + size - 4, (uint32_t)(sum >> 32U), LOW_BYTE_FIRST);
}

/* By the layout in docs/internals/layouts.md. */
static void seal_sections(unsigned char *bytes, size_t size)
{
    enum { FILE_HEAD = 16, NAME = 56, HEAD = 64 };
    if (size < FILE_HEAD + 8)
        return;
    uint64_t sum = XXH64(bytes, FILE_HEAD, 0), length = 0;
    for (size_t at = FILE_HEAD; at + HEAD + 8 <= size; at += HEAD + (length + 7) / 8 * 8) {
        memcpy(&length, bytes + at + NAME, sizeof length);
        if (length > size - 8 - at - HEAD)
            return;
        sum = XXH64(bytes + at + HEAD, length, XXH64(bytes + at, HEAD, sum));
        sum = XXH64(bytes + at + HEAD + length, (8 - length % 8) % 8, sum);
    }
    memcpy(bytes + size - 8, &sum, sizeof sum);
}

static const struct fuzz_target targets[] = {
    {"obj", "input.obj", parse_mesh, NULL},
    {"splines", "input.obj", parse_splines, NULL},
    {"ply", "input.ply", parse_mesh, NULL},
    {"stl", "input.stl", parse_mesh, NULL},
    {"gltf", "input.gltf", parse_rig, NULL},
    {"glb", "input.glb", parse_rig, NULL},
    {"pc2", "input.pc2", parse_cache, NULL},
    {"mdd", "input.mdd", parse_cache, NULL},
    {"ncache", "input.mc", parse_cache, NULL},
    {"ncache-xml", "maya.xml", parse_cache, NULL},
    {"gmsh", "input.msh", parse_volume, NULL},
    {"medit", "input.mesh", parse_volume, NULL},
    {"meshb", "input.meshb", parse_volume, NULL},
    {"vtu", "input.vtu", parse_volume, NULL},
    {"vtk", "input.vtk", parse_volume, NULL},
    {"node", "nodes.node", parse_volume, NULL},
    {"ele", "elements.ele", parse_volume, NULL},
    {"scene", "input.json", parse_scene, NULL},
    {"pattern", "input.json", parse_pattern, NULL},
    {"dxf", "input.dxf", parse_pattern, NULL},
    {"fabric", "input.json", parse_fabric, NULL},
    {"capsules", "input.json", parse_capsules, NULL},
    {"plugin", "input.cl", parse_plugin, NULL},
    {"image", "input.png", parse_image, NULL},
    {"snapshot", "input.snapshot", parse_snapshot, seal_snapshot},
    {"checkpoint", "checkpoint.tulle", parse_checkpoint, seal_sections},
    {"cooked", "fixed.cooked", parse_cooked, seal_sections},
};

const struct fuzz_target *fuzz_target_at(size_t index)
{
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}

static tulle_status copy_here(const char *path, tulle_error *error)
{
    struct pool pool = {0};
    struct bytes file;
    tulle_status status = tl_read_file(path, &pool, &file, error);
    if (status == TULLE_OK)
        status = write_file(strrchr(path, '/') + 1, file.data, file.size, error);
    tl_pool_free(&pool);
    return status;
}

tulle_status fuzz_prepare(const char *beside, tulle_error *error)
{
    glob_t files = {0};
    tulle_status status = TULLE_OK;
    if (glob(beside, 0, NULL, &files) != 0)
        status = FAIL(error, TULLE_BAD_INPUT, "there is no %s", beside);
    for (size_t i = 0; status == TULLE_OK && i < files.gl_pathc; i++)
        status = copy_here(files.gl_pathv[i], error);
    globfree(&files);
    TRY(status);
    TRY(run_fixed(false, error));
    tulle_world_def def = on_reference();
    TRY(tulle_scene_cook("fixed.json", &def, error));
    if (rename("checkpoint.tulle", "checkpoint.seed") || rename("fixed.cooked", "cooked.seed"))
        return FAIL(error, TULLE_IO_FAILED, "the fixed scene left no seeds");
    return TULLE_OK;
}

tulle_status fuzz_feed(const struct fuzz_target *target, const void *bytes, size_t size,
                       tulle_error *error)
{
    struct pool pool = {0};
    unsigned char *copy = TAKE(&pool, unsigned char, size);
    if (!copy)
        return OUT_OF_MEMORY(error);
    memcpy(copy, bytes, size);
    if (target->seal)
        target->seal(copy, size);
    tulle_status status = write_file(target->file, copy, size, error);
    if (status == TULLE_OK)
        status = target->parse(target->file, &pool, error);
    tl_pool_free(&pool);
    return status;
}
