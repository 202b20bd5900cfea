#include "scene/output/capture.h"

#include "scene/output/local_space.h"

#include "scene/objects/appearance.h"
#include "scene/objects/finish.h"
#include "scene/objects/render.h"

tulle_status tl_list_written_meshes(const struct scene_spec *spec, struct pool *pool,
                                    struct written_mesh **meshes, size_t *count, tulle_error *error)
{
    *count = 0;
    *meshes = TAKE(pool, struct written_mesh, 2 * spec->object_count);
    for (size_t i = 0; *meshes && i < spec->object_count; i++) {
        const struct object_spec *object = &spec->objects[i];
        if (object->shown.output)
            (*meshes)[(*count)++] = (struct written_mesh){object, object->shown.name, false};
        if (object->render)
            (*meshes)[(*count)++] =
                (struct written_mesh){object, object->render->fine.shown.name, true};
    }
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

struct capture {
    tulle_world *world;
    const struct object_spec *object;
    struct pool *pool;
    struct frame *frame;
    size_t vertex_count;       /* of the object */
    const uint32_t *particles; /* the object's vertex for each of the frame's; NULL for the same */
    tulle_error *error;
};

/* Compacts `width` numbers for each of the object's vertices to those of the frame's vertices, and
 * returns their count. */
static size_t keep_written(const struct capture *capture, double *numbers, size_t width)
{
    size_t count = width * capture->frame->mesh.vertex_count;
    /* `particles` is increasing, so nothing is overwritten before it is read. */
    for (size_t i = 0; capture->particles && i < count; i++)
        numbers[i] = numbers[width * capture->particles[i / width] + i % width];
    return count;
}

static tulle_status pick(const struct capture *capture, double *numbers, size_t width,
                         float **picked)
{
    return tl_narrow(numbers, keep_written(capture, numbers, width), capture->pool, picked,
                     capture->error);
}

typedef tulle_status vector_getter(tulle_world *world, tulle_object object, size_t first,
                                   size_t count, double *vectors, tulle_error *error);

static tulle_status take_vectors(const struct capture *capture, vector_getter *get, float **vectors)
{
    struct pool scratch = {0};
    double *numbers = TAKE(&scratch, double, 3 * capture->vertex_count);
    if (!numbers)
        return OUT_OF_MEMORY(capture->error);
    tulle_status status = get(capture->world, capture->object->shown.handle, 0,
                              capture->vertex_count, numbers, capture->error);
    if (status == TULLE_OK)
        status = pick(capture, numbers, 3, vectors);
    tl_pool_free(&scratch);
    return status;
}

/* A solid, or a cloth that has lost its file's faces. */
static tulle_status take_surface(struct capture *capture)
{
    const struct object_spec *object = capture->object;
    unsigned options = (object->normals == NORMALS_FLAT ? TULLE_SURFACE_FLAT : 0) |
                       (object->faces_between_regions ? TULLE_SURFACE_BETWEEN_REGIONS : 0);
    const tulle_surface *surface = NULL;
    TRY(tulle_get_surface(capture->world, object->shown.handle, options, &surface, capture->error));
    struct surface_style style = {.normals =
                                      object->shown.is_softbody && object->normals != NORMALS_NONE,
                                  .sorted = object->shown.is_softbody};
    TRY(tl_appearance_of_surface(capture->world, object, surface, &style.appearance,
                                 capture->error));
    capture->particles = surface->body_vertices;
    return tl_frame_of_surface(surface, style, capture->pool, capture->frame, capture->error);
}

static tulle_status read_fit(const struct capture *capture, tulle_fit what, tulle_domain per,
                             size_t count, double **values)
{
    *values = TAKE(capture->pool, double, count);
    if (!*values)
        return OUT_OF_MEMORY(capture->error);
    return tulle_get_fit(capture->world, capture->object->shown.handle, what, per, *values, count,
                         capture->error);
}

/* A polygon has the largest value of its triangles. */
static tulle_status read_face_fit(const struct capture *capture, tulle_fit what, double **of_faces)
{
    const struct polygons *mesh = &capture->frame->mesh;
    double *values = NULL;
    size_t triangles = 0;
    TRY(tulle_count(capture->world, capture->object->shown.handle, NULL, &triangles,
                    capture->error));
    TRY(read_fit(capture, what, TULLE_PER_TRIANGLE, triangles, &values));
    for (size_t face = 0, triangle = 0; face < mesh->face_count; face++) {
        double largest = -INFINITY;
        for (size_t i = 2; i < face_size(mesh, face); i++)
            largest = fmax(largest, values[triangle++]);
        values[face] = largest;
    }
    *of_faces = values;
    return TULLE_OK;
}

/* Stores `values` as floats, once as they are and once scaled. It overwrites them. */
static tulle_status keep_fit(const struct capture *capture, double *values, size_t count,
                             float **raw, float **scaled)
{
    TRY(tl_narrow(values, count, capture->pool, raw, capture->error));
    tulle_scale_fit(values, count, 0);
    return tl_narrow(values, count, capture->pool, scaled, capture->error);
}

static tulle_status take_fit(const struct capture *capture)
{
    static const char *const names[][2] = {[TULLE_FIT_STRAIN] = {"strain", "strain_scaled"},
                                           [TULLE_FIT_STRESS] = {"stress", "stress_scaled"},
                                           [TULLE_FIT_PRESSURE] = {"pressure", "pressure_scaled"}};
    struct frame *frame = capture->frame;
    frame->scalar_count = 2 * COUNT_OF(names);
    for (size_t what = 0; what < COUNT_OF(names); what++) {
        struct scalars *raw = &frame->scalars[what], *scaled = raw + COUNT_OF(names);
        double *values = NULL;
        raw->name = names[what][0];
        scaled->name = names[what][1];
        TRY(read_fit(capture, (tulle_fit)what, TULLE_PER_VERTEX, capture->vertex_count, &values));
        TRY(keep_fit(capture, values, keep_written(capture, values, 1), &raw->of_vertices,
                     &scaled->of_vertices));
        if (!capture->object->shown.is_cloth || frame->mesh.face_count == 0)
            continue;
        TRY(read_face_fit(capture, (tulle_fit)what, &values));
        TRY(keep_fit(capture, values, frame->mesh.face_count, &raw->of_faces, &scaled->of_faces));
    }
    return TULLE_OK;
}

static tulle_status take_all(struct capture *capture, bool as_surface,
                             struct capture_options options)
{
    struct frame *frame = capture->frame;
    *frame = (struct frame){.mesh = capture->object->mesh};
    if (capture->object->sewing) {
        frame->labels = frame->mesh.groups;
        frame->label_count = frame->mesh.group_count;
    }
    TRY(tulle_count(capture->world, capture->object->shown.handle, &capture->vertex_count, NULL,
                    capture->error));
    TRY(as_surface ? take_surface(capture)
                   : take_vectors(capture, tulle_get_positions, &frame->points));
    if (options.velocities)
        TRY(take_vectors(capture, tulle_get_velocities, &frame->velocities));
    if (options.fit && is_body(capture->object))
        TRY(take_fit(capture));
    return TULLE_OK;
}

static tulle_status take_finish(const struct capture *capture, struct capture_options options)
{
    const struct finish *finish = capture->object->render->finish;
    double *velocities = NULL;
    TRY(tl_shape_finish(capture->world, capture->object, capture->pool,
                        options.velocities ? &velocities : NULL, capture->error));
    struct surface_style style = {.normals = true, .appearance = &finish->appearance};
    TRY(tl_frame_of_surface(&finish->surface, style, capture->pool, capture->frame,
                            capture->error));
    return velocities ? pick(capture, velocities, 3, &capture->frame->velocities) : TULLE_OK;
}

static tulle_status take_render(const tulle_scene *scene, const struct capture *capture,
                                struct capture_options options)
{
    const struct render_spec *render = capture->object->render;
    if (render->finish)
        return take_finish(capture, options);
    const struct polygons *mesh = &render->fine.mesh;
    struct frame *frame = capture->frame;
    *frame = (struct frame){
        .mesh = *mesh, .normal_count = mesh->vertex_count, .corner_normals = mesh->corner_vertices};
    double *velocities =
        options.velocities ? TAKE(capture->pool, double, 3 * mesh->vertex_count) : NULL;
    if (options.velocities && !velocities)
        return OUT_OF_MEMORY(capture->error);
    TRY(tl_shape_render(scene, capture->object, velocities, capture->error));
    TRY(pick(capture, render->points, 3, &frame->points));
    TRY(pick(capture, render->normals, 3, &frame->normals));
    return velocities ? pick(capture, velocities, 3, &frame->velocities) : TULLE_OK;
}

tulle_status tl_capture(const tulle_scene *scene, const struct written_mesh *source,
                        struct capture_options options, struct pool *pool, struct frame *frame,
                        tulle_error *error)
{
    const struct object_spec *object = source->object;
    tulle_error cause = {""};
    struct capture capture = {
        .world = scene->world, .object = object, .pool = pool, .frame = frame, .error = &cause};
    tulle_status status =
        source->is_render
            ? take_render(scene, &capture, options)
            : take_all(&capture, object->shown.is_softbody || tl_is_torn(scene, object), options);
    if (status == TULLE_OK && object->output_space == SPACE_LOCAL)
        tl_localise(&object->motion, tulle_world_time(scene->world), frame);
    if (status != TULLE_OK)
        tl_describe(error, "frame %u: \"%s\": %s", tulle_scene_frame(scene), source->name,
                    cause.message);
    return status;
}
