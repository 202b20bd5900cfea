/* Copying each object's surface out of a simulation. */
#include "viewer/live/frame.h"

#include "viewer/files/text.h"

#include <string.h>

char *copy_text(struct pool *pool, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = TAKE(pool, char, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

v3 point_in(const char *text, const char *path)
{
    const char *list = text_find(text, path);
    v3 point = {0, 0, 0};
    text_number(list, "0", &point.x);
    text_number(list, "1", &point.y);
    text_number(list, "2", &point.z);
    return point;
}

static void default_color(size_t place, double color[3])
{
    static const double palette[][3] = {{0.80, 0.25, 0.33}, {0.20, 0.47, 0.70}, {0.93, 0.68, 0.22},
                                        {0.22, 0.60, 0.52}, {0.55, 0.38, 0.70}, {0.90, 0.47, 0.27}};
    memcpy(color, palette[place % COUNT_OF(palette)], sizeof *palette);
}

void color_of(const tulle_scene *scene, size_t object, double color[3])
{
    v3_put(color, 0, (v3){0, 0, 0});
    tulle_get(tulle_scene_world(scene), handle_of(scene, object), "color", 0, color, NULL);
    if (color[0] + color[1] + color[2] > 0)
        return;
    size_t bodies = 0;
    for (size_t i = 0; i < object; i++)
        bodies += owner_of(scene, i) != TULLE_ON_COLLIDER;
    size_t capsules = 0;
    tulle_get_capsules(tulle_scene_world(scene), handle_of(scene, object), NULL, 0, &capsules,
                       NULL);
    if (owner_of(scene, object) == TULLE_ON_COLLIDER)
        v3_put(color, 0, capsules ? (v3){0.25, 0.6, 0.85} : (v3){0.80, 0.78, 0.75});
    else
        default_color(bodies, color);
}

struct capture {
    struct frame *frame;
    tulle_scene *scene;
    tulle_world *world;
    const struct recording *recording;
    struct figure **last;
    struct pool scratch;
    tulle_error *error;
};

static tulle_status dress(struct capture *capture, struct figure *figure)
{
    const tulle_scene_object *object = tulle_scene_object_at(capture->scene, figure->object);
    color_of(capture->scene, figure->object, figure->color);
    if (object->is_softbody)
        TRY(tulle_get(capture->world, object->handle, "cut_color", 0, figure->cut_color,
                      capture->error));
    if (!object->texture || !capture->frame->overlays.layers[LAYER_TEXTURES])
        return TULLE_OK;
    figure->texture = copy_text(&capture->frame->pool, object->texture);
    figure->texture_repeat = number_of(capture->scene, figure->object, "texture_repeat");
    return TULLE_OK;
}

static tulle_status add_figure(struct capture *capture, size_t object, const tulle_mesh *mesh,
                               struct figure **added)
{
    struct frame *frame = capture->frame;
    struct figure *figure = *added = TAKE(&frame->pool, struct figure, 1);
    if (!figure)
        return OUT_OF_MEMORY(capture->error);
    figure->object = object;
    figure->owner = object == WORLD ? TULLE_ON_CLOTH : owner_of(capture->scene, object);
    *capture->last = figure;
    capture->last = &figure->next;
    if (object != WORLD)
        TRY(dress(capture, figure));
    return figure_shape(figure, mesh, &frame->pool, capture->error);
}

/* The scene's own `color` or `texture` takes the place of the file's materials. */
static bool takes_materials(const struct capture *capture, size_t object)
{
    double color[3] = {0, 0, 0};
    if (object == WORLD)
        return true;
    tulle_get(capture->world, handle_of(capture->scene, object), "color", 0, color, NULL);
    return color[0] + color[1] + color[2] == 0 &&
           !tulle_scene_object_at(capture->scene, object)->texture;
}

/* `file` is the recorded mesh that the figure shows, or NULL where it is the scene's. */
static tulle_status paint(struct capture *capture, struct figure *figure, tulle_mesh *file,
                          bool of_render)
{
    const tulle_appearance *appearance = NULL;
    if (!takes_materials(capture, figure->object))
        return TULLE_OK;
    TRY(file ? tulle_mesh_get_appearance(file, &appearance, capture->error)
             : tulle_scene_get_appearance(capture->scene, figure->object, of_render, &appearance,
                                          capture->error));
    return figure_paint(figure, appearance, capture->frame->overlays.layers[LAYER_TEXTURES],
                        &capture->frame->pool, capture->error);
}

static tulle_mesh mesh_of(const tulle_surface *surface)
{
    return (tulle_mesh){surface->vertex_count, surface->positions, surface->triangle_count,
                        surface->triangles,    surface->uvs,       surface->kinds};
}

/* They are a darker shade of their cloth. */
static tulle_status add_seams(struct capture *capture, const struct figure *of,
                              const tulle_mesh *cloth)
{
    if (!capture->frame->overlays.layers[LAYER_SEAMS] || of->owner != TULLE_ON_CLOTH)
        return TULLE_OK;
    tulle_mesh mesh;
    struct figure *figure = NULL;
    TRY(seams_mesh(cloth, &capture->scratch, &mesh, capture->error));
    TRY(add_figure(capture, of->object, &mesh, &figure));
    v3_put(figure->color, 0, v3_scale(v3_at(of->color, 0), 0.55));
    figure->texture = NULL;
    return TULLE_OK;
}

/* It stands in for the simulated mesh, unless something is to be shown on that. A rope has no width
 * without it. */
static tulle_status add_render_mesh(struct capture *capture, struct figure *simulated)
{
    const struct overlays *overlays = &capture->frame->overlays;
    bool is_rope = number_of(capture->scene, simulated->object, "material.line_density") > 0;
    bool wanted = overlays->layers[LAYER_RENDER] && overlays->map == MAP_NONE &&
                  !overlays->layers[LAYER_WIREFRAME];
    if (!tulle_scene_object_at(capture->scene, simulated->object)->has_render ||
        !(wanted || is_rope))
        return TULLE_OK;
    const tulle_surface *surface = NULL;
    TRY(tulle_scene_get_render(capture->scene, simulated->object, &surface, capture->error));
    tulle_mesh mesh = mesh_of(surface);
    simulated->hidden = wanted;
    struct figure *figure = NULL;
    TRY(add_figure(capture, simulated->object, &mesh, &figure));
    if (wanted && tulle_scene_object_at(capture->scene, simulated->object)->garment)
        TRY(add_seams(capture, figure, &mesh));
    return paint(capture, figure, NULL, true);
}

/* They are light on dark cloth, and dark on light. */
static tulle_status add_buttons(struct capture *capture, size_t object, const tulle_mesh *cloth)
{
    const tulle_garment *garment = tulle_scene_object_at(capture->scene, object)->garment;
    tulle_mesh mesh = {0};
    if (garment && cloth->vertex_count >= garment->vertex_count)
        TRY(buttons_mesh(garment, cloth, &capture->scratch, &mesh, capture->error));
    if (mesh.triangle_count == 0)
        return TULLE_OK;
    struct figure *figure = NULL;
    TRY(add_figure(capture, object, &mesh, &figure));
    bool is_on_light = v3_dot(v3_at(figure->color, 0), (v3){0.3, 0.6, 0.1}) > 0.5;
    v3_put(figure->color, 0, is_on_light ? (v3){0.2, 0.2, 0.24} : (v3){0.93, 0.91, 0.86});
    figure->texture = NULL;
    return TULLE_OK;
}

static tulle_status add_body(struct capture *capture, size_t object)
{
    const tulle_surface *surface = NULL;
    struct figure *figure = NULL;
    TRY(tulle_get_surface(capture->world, handle_of(capture->scene, object), TULLE_SURFACE_FLAT,
                          &surface, capture->error));
    tulle_mesh mesh = mesh_of(surface);
    TRY(add_figure(capture, object, &mesh, &figure));
    figure->particles = TAKE(&capture->frame->pool, uint32_t, mesh.vertex_count);
    if (!figure->particles)
        return OUT_OF_MEMORY(capture->error);
    memcpy(figure->particles, surface->body_vertices, mesh.vertex_count * sizeof(uint32_t));
    figure->simulated = true;
    TRY(paint(capture, figure, NULL, false));
    TRY(add_render_mesh(capture, figure));
    if (!figure->hidden)
        TRY(add_seams(capture, figure, &mesh));
    return add_buttons(capture, object, &mesh);
}

/* The highest level plane is the floor. */
static bool take_as_floor(struct frame *frame, const tulle_object_def *plane, const double rows[12])
{
    if (v3_dot(v3_at(rows + 4, 0), v3_at(plane->normal, 0)) < 1 - 1e-9)
        return false;
    double height = v3_dot(v3_at(rows + 4, 0), v3_at(plane->point, 0)) + rows[7];
    frame->floor = frame->has_floor ? fmax(frame->floor, height) : height;
    frame->has_floor = true;
    return true;
}

/* A figure each. */
static tulle_status add_capsules(struct capture *capture, size_t object)
{
    tulle_object handle = handle_of(capture->scene, object);
    size_t count = 0;
    TRY(tulle_get_capsules(capture->world, handle, NULL, 0, &count, capture->error));
    tulle_capsule *capsules = TAKE(&capture->scratch, tulle_capsule, count);
    if (!capsules)
        return OUT_OF_MEMORY(capture->error);
    TRY(tulle_get_capsules(capture->world, handle, capsules, count, &count, capture->error));
    for (size_t i = 0; i < count; i++) {
        tulle_mesh mesh;
        struct figure *figure = NULL;
        TRY(capsule_mesh(&capsules[i], &capture->scratch, &mesh, capture->error));
        TRY(add_figure(capture, object, &mesh, &figure));
        figure->capsule = i + 1;
    }
    return TULLE_OK;
}

/* Planes have no size of their own, so they come once all else is there. */
static tulle_status add_collider(struct capture *capture, size_t object, bool planes)
{
    tulle_object handle = handle_of(capture->scene, object);
    tulle_object_def shape = tulle_default_object_def();
    double rows[12];
    TRY(tulle_get_shape(capture->world, handle, &shape, capture->error));
    TRY(tulle_get_transform(capture->world, handle, rows, capture->error));
    if ((shape.shape == TULLE_SHAPE_PLANE) != planes ||
        (planes && take_as_floor(capture->frame, &shape, rows)) ||
        !capture->frame->overlays.layers[LAYER_COLLIDERS])
        return TULLE_OK;
    if (shape.shape == TULLE_SHAPE_MESH && shape.vertex_count == 0)
        return add_capsules(capture, object);
    double *positions = TAKE(&capture->scratch, double, 3 * shape.vertex_count);
    tulle_mesh mesh = {shape.vertex_count, positions, shape.triangle_count,
                       shape.triangles,    NULL,      NULL};
    if (!positions)
        return OUT_OF_MEMORY(capture->error);
    if (shape.shape == TULLE_SHAPE_MESH)
        TRY(tulle_get_positions(capture->world, handle, 0, shape.vertex_count, positions,
                                capture->error));
    else
        TRY(primitive_mesh(&shape, rows, capture->frame->box, &capture->scratch, &mesh,
                           capture->error));
    struct figure *figure = NULL;
    TRY(add_figure(capture, object, &mesh, &figure));
    figure->particles =
        shape.vertex_count ? TAKE(&capture->frame->pool, uint32_t, shape.vertex_count) : NULL;
    for (uint32_t i = 0; figure->particles && i < shape.vertex_count; i++)
        figure->particles[i] = i;
    return paint(capture, figure, NULL, false);
}

static bool is_shown(const struct capture *capture, size_t object)
{
    return capture->frame->overlays.layers[LAYER_HIDDEN] ||
           number_of(capture->scene, object, "visible") != 0;
}

static tulle_status add_objects(struct capture *capture, bool planes)
{
    for (size_t i = 0; tulle_scene_object_at(capture->scene, i); i++) {
        bool present = false;
        TRY(tulle_is_present(capture->world, handle_of(capture->scene, i), &present,
                             capture->error));
        if (!present || !is_shown(capture, i))
            continue;
        if (owner_of(capture->scene, i) == TULLE_ON_COLLIDER)
            TRY(add_collider(capture, i, planes));
        else if (!planes)
            TRY(add_body(capture, i));
    }
    return TULLE_OK;
}

static size_t object_of_track(const struct capture *capture, const struct track *track)
{
    const tulle_scene_object *object = NULL;
    for (size_t i = 0; (object = tulle_scene_object_at(capture->scene, i)) != NULL; i++)
        if (track == recording_track(capture->recording, object->name, "") ||
            track == recording_track(capture->recording, object->name, "_render"))
            return i;
    return WORLD;
}

/* A render mesh stands in for its cloth. A cache of one is of no use, for want of its faces. */
static bool is_outshone(const struct recording *recording, const struct track *track)
{
    const struct track *render = recording_track(recording, track->name, "_render");
    const char *suffix = strrchr(track->name, '_');
    return track->cache ? suffix && strcmp(suffix, "_render") == 0 : render && !render->cache;
}

static tulle_status add_tracks(struct capture *capture)
{
    const struct recording *recording = capture->recording;
    for (size_t i = 0; recording && i < recording->track_count; i++) {
        struct track *track = &recording->tracks[i];
        size_t object = object_of_track(capture, track);
        if (owner_of(capture->scene, object) == TULLE_ON_COLLIDER ||
            (object != WORLD && !is_shown(capture, object)) || is_outshone(recording, track))
            continue;
        struct figure *figure = NULL;
        if (track->cache && object == WORLD)
            continue;
        if (track->cache) {
            const tulle_surface *surface = NULL;
            TRY(tulle_get_surface(capture->world, handle_of(capture->scene, object),
                                  TULLE_SURFACE_FLAT, &surface, capture->error));
            track->mesh = mesh_of(surface);
        }
        TRY(recording_read(recording, track, capture->frame->number, capture->error));
        TRY(add_figure(capture, object, &track->mesh, &figure));
        if (object == WORLD) {
            default_color(i, figure->color);
            v3_put(figure->cut_color, 0,
                   v3_at(tulle_attribute_find("cut_color", TULLE_ON_SOFTBODY)->initial, 0));
        }
        TRY(paint(capture, figure, track->numbered, false));
        TRY(add_seams(capture, figure, &track->mesh));
    }
    return TULLE_OK;
}

struct box box_of(const struct figure *figures)
{
    struct box box = EMPTY_BOX;
    for (const struct figure *figure = figures; figure; figure = figure->next) {
        for (size_t i = 0; i < 3 * figure->triangle_count; i++) {
            v3 point = v3_at(figure->positions, figure->triangles[i]);
            box = box_with(box, (struct box){point, point});
        }
    }
    return box.low.x <= box.high.x ? box : (struct box){{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
}

static tulle_status add_all(struct capture *capture)
{
    struct frame *frame = capture->frame;
    double eye[3], target[3];
    TRY(tulle_get(capture->world, tulle_whole_world(), "camera.position", 0, eye, capture->error));
    TRY(tulle_get(capture->world, tulle_whole_world(), "camera.target", 0, target, capture->error));
    frame->eye = v3_at(eye, 0);
    frame->target = v3_at(target, 0);
    frame->fov = number_of(capture->scene, WORLD, "camera.fov");
    TRY(add_objects(capture, false));
    TRY(add_tracks(capture));
    frame->box = box_of(frame->figures);
    return add_objects(capture, true);
}

tulle_status frame_capture(struct frame *frame, const struct simulation *simulation,
                           const struct overlays *overlays, tulle_error *error)
{
    tulle_scene *scene = simulation->scenes[0];
    *frame = (struct frame){.number = frame_of(simulation), .overlays = *overlays};
    struct capture capture = {
        frame, scene, tulle_scene_world(scene), simulation->recording, &frame->figures, {0}, error};
    tulle_status status = add_all(&capture);
    tl_pool_free(&capture.scratch);
    TRY(status);
    TRY(frame_map(frame, simulation, error));
    return frame_mark(frame, scene, error);
}
