#include "viewer/draw/painter.h"

#include <cglm/cglm.h>
#include <stddef.h>

enum { OF_CORNERS, OF_MARKS };

static const v3 backdrop = {0.83, 0.84, 0.86};
static const double golden_angle = 2.399963229728653;
/* In radii of the scene. */
static const double ground_reach = 7;
/* The key light's angular radius, rad. */
static const double key_radius = 0.13;

struct pass {
    struct painter *painter;
    const struct frame *frame;
    const struct shot *shot;
    const bool *layers;
    v3 lamps[LAMP_COUNT]; /* the way to each */
    int lamp_count;       /* of those that cast shadows */
    mat4 view, lamp_views[LAMP_COUNT];
};

static void describe(GLuint index, int size, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(index);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
    glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, (GLsizei)stride, (const void *)offset);
}

static void bind(const struct painter *painter, int which)
{
    glBindVertexArray(painter->arrays[which]);
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffers[which]);
}

tulle_status painter_open(struct painter *painter, GLADloadfunc loader, tulle_error *error)
{
    *painter = (struct painter){0};
    if (!gladLoadGL(loader) || !GLAD_GL_VERSION_3_3)
        return FAIL(error, TULLE_NO_DEVICE, "the graphics driver lacks OpenGL 3.3");
    glGenVertexArrays(2, painter->arrays);
    glGenBuffers(2, painter->buffers);
    bind(painter, OF_MARKS);
    describe(0, 3, 0, 0);
    bind(painter, OF_CORNERS);
    describe(0, 3, sizeof(struct corner), offsetof(struct corner, position));
    describe(1, 3, sizeof(struct corner), offsetof(struct corner, normal));
    describe(2, 2, sizeof(struct corner), offsetof(struct corner, uv));
    describe(3, 3, sizeof(struct corner), offsetof(struct corner, value));
    describe(4, 3, sizeof(struct corner), offsetof(struct corner, tint));
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    return build_programs(painter->programs, error);
}

void painter_close(struct painter *painter)
{
    if (!painter->arrays[0])
        return;
    textures_free(&painter->textures);
    canvas_free(&painter->canvas);
    glDeleteVertexArrays(2, painter->arrays);
    glDeleteBuffers(2, painter->buffers);
    for (int i = 0; i < PROGRAM_COUNT; i++)
        glDeleteProgram(painter->programs[i]);
}

static GLsizeiptr bytes_of(const struct figure *figure)
{
    return (GLsizeiptr)(3 * figure->triangle_count * sizeof(struct corner));
}

tulle_status painter_load(struct painter *painter, const struct frame *frame, tulle_error *error)
{
    GLsizeiptr size = 0, used = 0;
    for (const struct figure *figure = frame->figures; figure; figure = figure->next)
        size += bytes_of(figure);
    bind(painter, OF_CORNERS);
    glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STREAM_DRAW);
    if (glGetError() != GL_NO_ERROR)
        return FAIL(error, TULLE_NO_MEMORY, "the scene is too large for OpenGL");
    for (const struct figure *figure = frame->figures; figure; figure = figure->next) {
        glBufferSubData(GL_ARRAY_BUFFER, used, bytes_of(figure), figure->corners);
        used += bytes_of(figure);
    }
    for (const struct figure *figure = frame->figures; figure; figure = figure->next)
        if (figure->texture)
            TRY(textures_bind(&painter->textures, figure->texture, &(bool){false}, error));
    return TULLE_OK;
}

static void look(v3 eye, v3 forward, v3 up, mat4 projection, mat4 view)
{
    mat4 turn;
    glm_look((vec3){(float)eye.x, (float)eye.y, (float)eye.z},
             (vec3){(float)forward.x, (float)forward.y, (float)forward.z},
             (vec3){(float)up.x, (float)up.y, (float)up.z}, turn);
    glm_mat4_mul(projection, turn, view);
}

static void place_camera(struct pass *pass)
{
    const struct camera *camera = &pass->shot->camera;
    struct axes axes = camera_axes(camera);
    double radius = box_radius(pass->frame->box);
    double apart = v3_distance(box_center(pass->frame->box), camera_eye(camera));
    mat4 projection;
    glm_perspective(glm_rad((float)camera->fov), (float)camera->aspect,
                    (float)(0.03 * fmin(camera->distance, apart + radius)),
                    (float)(2 * (apart + ground_reach * radius)), projection);
    /* Each later pass is shifted by part of a pixel. */
    projection[2][0] = (float)(sin(golden_angle * pass->shot->pass) / pass->painter->canvas.width);
    projection[2][1] = (float)(sin(pass->shot->pass) / pass->painter->canvas.height);
    look(camera_eye(camera), axes.forward, axes.up, projection, pass->view);
}

/* The key light keeps over the camera's left shoulder. Passes spread it over a disc, and cover the
 * sky along a spiral. */
static void place_lamps(struct pass *pass)
{
    const struct shot *shot = pass->shot;
    double share = shot->pass > 0 ? (shot->pass - 0.5) / shot->passes : 0,
           turn = golden_angle * shot->pass;
    double spread = key_radius * sqrt(share), radius = box_radius(pass->frame->box);
    pass->lamps[0] =
        direction_of(shot->camera.yaw - 0.8 + spread * cos(turn), 0.8 + spread * sin(turn));
    pass->lamps[1] = direction_of(turn, asin(share));
    pass->lamp_count = !pass->layers[LAYER_SHADOWS] ? 0 : shot->pass > 0 ? 2 : 1;
    mat4 projection;
    float side = (float)(1.02 * radius);
    glm_ortho(-side, side, -side, side, -side, side, projection);
    for (int i = 0; i < LAMP_COUNT; i++)
        look(box_center(pass->frame->box), v3_scale(pass->lamps[i], -1), (v3){0, 1, 0}, projection,
             pass->lamp_views[i]);
}

static GLuint use(const struct pass *pass, enum program which)
{
    GLuint program = pass->painter->programs[which];
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE,
                       (const float *)pass->view);
    glUniformMatrix4fv(glGetUniformLocation(program, "lamp_views"), LAMP_COUNT, GL_FALSE,
                       (const float *)pass->lamp_views);
    set_vector(program, "eye", camera_eye(&pass->shot->camera));
    set_vector(program, "key", pass->lamps[0]);
    set_vector(program, "sky", pass->lamps[1]);
    set_integer(program, "lamps", pass->lamp_count);
    set_number(program, "texel", 2 * box_radius(pass->frame->box) / SHADOW_SIDE);
    set_vector(program, "middle", box_center(pass->frame->box));
    set_number(program, "spread", pass->shot->pass > 0 ? 0 : key_radius);
    set_number(program, "span", 2 * tan(pass->shot->camera.fov * M_PI / 360));
    return program;
}

static bool is_ghost(const struct pass *pass, const struct figure *figure)
{
    return figure->owner == TULLE_ON_COLLIDER && pass->layers[LAYER_SEE_THROUGH];
}

static void dress(const struct pass *pass, const struct figure *figure, GLuint program,
                  bool own_color)
{
    bool textured = false;
    if (figure->texture)
        textures_bind(&pass->painter->textures, figure->texture, &textured, NULL);
    enum finish mapped =
        pass->frame->overlays.map == MAP_CONSTRAINTS ? FINISH_CLASSES : FINISH_RAMP;
    enum finish finish = own_color        ? FINISH_PLAIN
                         : figure->mapped ? mapped
                         : textured       ? FINISH_TEXTURE
                                          : FINISH_PLAIN;
    set_integer(program, "finish", (int)finish);
    set_vector(program, "color", v3_at(figure->color, 0));
    set_vector(program, "cut_color", v3_at(figure->cut_color, 0));
    set_number(program, "repeat", figure->texture_repeat);
    set_number(program, "nap", figure->owner == TULLE_ON_CLOTH);
    set_number(program, "wire",
               pass->layers[LAYER_WIREFRAME] && !own_color && figure->owner != TULLE_ON_COLLIDER
                   ? pass->shot->density
                   : 0);
}

enum drawing { DRAW_DEPTH, DRAW_SOLID, DRAW_GHOSTS, DRAW_SHELLS };

static bool is_drawn(const struct pass *pass, const struct figure *figure, enum drawing drawing)
{
    if (drawing == DRAW_SHELLS)
        return figure->owner != TULLE_ON_COLLIDER ||
               (figure->triangle_count > 0 && figure->corners[0].thickness > 0);
    return !figure->hidden && is_ghost(pass, figure) == (drawing == DRAW_GHOSTS);
}

/* A texture that is damaged is left out. */
static void draw_parts(const struct pass *pass, const struct figure *figure, GLuint program,
                       GLint first)
{
    set_number(program, "repeat", 1);
    for (size_t i = 0, start = 0; i < figure->part_count; start = figure->parts[i++].end) {
        const struct figure_part *part = &figure->parts[i];
        bool textured = false;
        if (part->image)
            textures_bind_kept(&pass->painter->textures, part->image, &textured, NULL);
        set_integer(program, "finish", textured ? FINISH_TINTED_TEXTURE : FINISH_TINT);
        glDrawArrays(GL_TRIANGLES, first + (GLint)(3 * start), (GLsizei)(3 * (part->end - start)));
    }
}

static void draw_figures(const struct pass *pass, GLuint program, enum drawing drawing)
{
    GLint first = 0;
    for (const struct figure *figure = pass->frame->figures; figure; figure = figure->next) {
        GLsizei count = (GLsizei)(3 * figure->triangle_count);
        if (is_drawn(pass, figure, drawing)) {
            if (drawing != DRAW_DEPTH)
                dress(pass, figure, program, drawing == DRAW_SHELLS);
            if (figure->parts && !figure->mapped &&
                (drawing == DRAW_SOLID || drawing == DRAW_GHOSTS))
                draw_parts(pass, figure, program, first);
            else
                glDrawArrays(GL_TRIANGLES, first, count);
        }
        first += count;
    }
}

static void cast_shadows(const struct pass *pass)
{
    GLuint program = use(pass, PROGRAM_DEPTH);
    for (int lamp = 0; lamp < pass->lamp_count; lamp++) {
        canvas_begin_shadow(&pass->painter->canvas, lamp);
        glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE,
                           (const float *)pass->lamp_views[lamp]);
        draw_figures(pass, program, DRAW_DEPTH);
    }
}

static void map_positions(const struct pass *pass)
{
    GLuint program = use(pass, PROGRAM_POSITIONS);
    for (int target = TARGET_EYE_MAP; target <= TARGET_KEY_MAP; target++) {
        canvas_begin_map(&pass->painter->canvas, target);
        if (target == TARGET_KEY_MAP)
            glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE,
                               (const float *)pass->lamp_views[0]);
        draw_figures(pass, program, DRAW_DEPTH);
        canvas_end_map(target);
    }
}

/* It hides nothing, so that cloth which lies on it or falls past it stays in sight. */
static void draw_ground(const struct pass *pass)
{
    GLuint program = use(pass, PROGRAM_GROUND);
    v3 center = box_center(pass->frame->box);
    double radius = box_radius(pass->frame->box);
    set_vector(program, "center", (v3){center.x, pass->shot->ground, center.z});
    set_vector(program, "backdrop", backdrop);
    set_number(program, "reach", ground_reach * radius);
    set_number(program, "cell", pow(10, round(log10(pass->shot->camera.distance / 30))));
    set_number(program, "wire", pass->layers[LAYER_GRID] ? pass->shot->density : 0);
    if (camera_eye(&pass->shot->camera).y < pass->shot->ground)
        set_integer(program, "lamps", 0);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glEnable(GL_DEPTH_TEST);
}

static void draw_surfaces(const struct pass *pass)
{
    GLuint program = use(pass, PROGRAM_SURFACE);
    set_number(program, "swell", 0);
    set_number(program, "opacity", 1);
    draw_figures(pass, program, DRAW_SOLID);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    set_number(program, "opacity", 0.3);
    draw_figures(pass, program, DRAW_GHOSTS);
    set_number(program, "opacity", 0.45);
    for (int side = -1; pass->layers[LAYER_THICKNESS] && side <= 1; side += 2) {
        set_number(program, "swell", 0.5 * side);
        draw_figures(pass, program, DRAW_SHELLS);
    }
}

static void draw_marks(const struct pass *pass, enum layer layer, double size)
{
    const struct marks *marks = &pass->frame->marks[layer];
    const float *color = layer_names[layer].color;
    if (marks->count == 0)
        return;
    GLuint program = use(pass, PROGRAM_MARKS);
    set_vector(program, "color", (v3){color[0], color[1], color[2]});
    set_number(program, "size", size * pass->shot->density);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(3 * marks->count * sizeof(float)), marks->points,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_POINTS, 0, (GLsizei)marks->count);
}

void painter_paint(struct painter *painter, const struct frame *frame, const struct shot *shot)
{
    struct pass pass = {
        .painter = painter, .frame = frame, .shot = shot, .layers = frame->overlays.layers};
    place_camera(&pass);
    place_lamps(&pass);
    bind(painter, OF_CORNERS);
    cast_shadows(&pass);
    if (pass.lamp_count > 0)
        map_positions(&pass);
    canvas_begin_pass(&painter->canvas, backdrop);
    draw_ground(&pass);
    draw_surfaces(&pass);
    bind(painter, OF_MARKS);
    draw_marks(&pass, LAYER_CONTACTS, 5);
    draw_marks(&pass, LAYER_PINS, 11);
    glDisable(GL_DEPTH_TEST); /* a crossing is mostly out of sight */
    draw_marks(&pass, LAYER_CROSSINGS, 8);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    bind(painter, OF_CORNERS);
    canvas_end_pass(&painter->canvas, painter->programs[PROGRAM_COPY], shot->pass);
}
