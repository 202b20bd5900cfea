/* Light is summed in linear units, and the copy program turns it into sRGB last. There are two
 * lamps, each with a layer of the shadow map: a key light, and one direction of the sky.
 *
 * Shadows are percentage-closer soft shadows (Fernando 2005), and folds darken by screen-space
 * ambient occlusion. Both read prefiltered position maps, so a few fixed samples give no noise.
 * Cloth's sheen is the "Charlie" distribution (Estevez and Kulla 2017). */
#include "viewer/draw/shaders.h"

#include "base/pool.h"

#define GLSL(...) #__VA_ARGS__

/* clang-format off */
static const char lighting[] = GLSL(
    uniform sampler2DArrayShadow shadows;
    uniform sampler2D eye_map, key_map;
    uniform mat4 view, lamp_views[2];
    uniform vec3 key, sky, eye, middle; /* the maps' positions are from `middle` */
    uniform float texel;                /* of the shadow map, m */
    uniform float spread;               /* the key light's angular radius, in this pass */
    uniform int lamps;                  /* how many cast shadows */

    vec3 linear(vec3 color) { return pow(color, vec3(2.2)); }

    /* Turns by the golden angle, which spreads any number of samples evenly. */
    const mat2 golden_turn = mat2(-0.737369, 0.675490, -0.675490, -0.737369);

    vec3 in_lamp(int lamp, vec3 place) {
        vec3 at = (lamp_views[lamp] * vec4(place, 1.0)).xyz * 0.5 + 0.5;
        return vec3(at.xy, min(at.z, 0.9999));
    }

    /* `radius` is the filter's, in texels. A wider one starts further off its own surface. */
    float lit(int lamp, vec3 place, vec3 normal, float radius) {
        vec3 at = in_lamp(lamp, place + normal * texel * (3.0 + 0.8 * radius));
        vec2 aside = vec2(radius / textureSize(shadows, 0).x, 0.0);
        int count = lamp >= lamps ? 0 : radius == 0.0 ? 1 : 9;
        float sum = 0.0;
        for (int i = 0; i < count; i++, aside = golden_turn * aside)
            sum += texture(shadows, vec4(at.xy + sqrt((i + 0.5) / 9.0) * aside, lamp, at.z));
        return count > 0 ? sum / count : 1.0;
    }

    /* How far toward the key light the things around its ray are, m. */
    float blocker_distance(vec3 place, float level) {
        vec4 around = textureLod(key_map, in_lamp(0, place).xy, level);
        return max(dot(around.xyz - around.w * (place - middle), key), 0.0) / max(around.w, 1e-4);
    }
);

static const char depth_vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    uniform mat4 view;
    out vec3 place;
    void main() {
        place = position;
        gl_Position = view * vec4(position, 1.0);
    }
);

static const char depth_fragment[] = GLSL(void main() {});

static const char positions_fragment[] = GLSL(
    in vec3 place;
    out vec4 result;
    void main() { result = vec4(place - middle, 1.0); }
);

static const char surface_vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 corner_normal;
    layout(location = 2) in vec2 corner_uv;
    layout(location = 3) in vec3 extras; /* value, thickness and cut */
    layout(location = 4) in vec3 corner_tint;
    uniform mat4 view;
    uniform float swell;
    centroid out vec3 place;
    centroid out vec3 smooth_normal;
    centroid out float value;
    centroid out vec3 tint;
    out vec3 weights;
    out vec2 uv;
    flat out float cut;
    void main() {
        place = position + swell * extras.y * corner_normal;
        smooth_normal = corner_normal;
        uv = corner_uv;
        tint = pow(corner_tint, vec3(1.0 / 2.2));
        value = extras.x;
        cut = extras.z;
        weights = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
        gl_Position = view * vec4(place, 1.0);
    }
);

static const char surface_fragment[] = GLSL(
    centroid in vec3 place;
    centroid in vec3 smooth_normal;
    centroid in float value;
    centroid in vec3 tint;
    in vec3 weights;
    in vec2 uv;
    flat in float cut;
    uniform vec3 color, cut_color, ramp[9], classes[12];
    uniform sampler2D image;
    uniform int finish;
    uniform float repeat, wire, opacity, nap; /* nap is 1 for cloth, and 0 for a smooth thing */
    uniform float span;                       /* the picture's height at a distance of 1 */
    out vec4 result;

    vec3 albedo() {
        float along = clamp(value, 0.0, 1.0) * 7.999;
        if (finish == 2)
            return mix(ramp[int(along)], ramp[int(along) + 1], fract(along));
        if (finish == 3)
            return value < -0.5 ? vec3(0.5) : classes[int(value + 0.5) % 12];
        vec3 outer = finish == 0 ? color : finish == 1 ? vec3(1.0) : tint;
        if (finish == 1 || finish == 5)
            outer *= texture(image, vec2(uv.x, -uv.y) * repeat).rgb;
        return mix(outer, cut_color, cut);
    }

    /* The share of the hemisphere that nearby surfaces leave open. The samples spiral inward, and
     * each reads the level of the map that is about as coarse as it is far. */
    float openness(vec3 normal) {
        vec4 clip = view * vec4(place, 1.0);
        vec2 at = clip.xy / clip.w * 0.5 + 0.5, size = vec2(textureSize(eye_map, 0));
        float widest = 0.045 * min(size.x, size.y), reach = 2.5 * widest / size.y * span * clip.w;
        float hidden = 0.0, level = log2(widest) - 0.3;
        vec2 aside = vec2(0.0, widest);
        for (int i = 0; i < 9; i++, aside = 0.794 * golden_turn * aside, level -= 1.0 / 3.0) {
            vec4 around = textureLod(eye_map, at + aside / size, level);
            vec3 way = around.xyz / max(around.w, 1e-4) - (place - middle);
            float apart = length(way) + 0.02 * reach;
            hidden += around.w * max(dot(normal, way) / apart - 0.04, 0.0) * inversesqrt(1.0 + apart / reach);
        }
        return max(1.0 - 0.24 * hidden, 0.25);
    }

    /* Fibres stand off the surface, so they scatter most where light and view graze it. */
    float sheen(vec3 normal, vec3 toward, vec3 lamp) {
        float half_way = dot(normal, normalize(lamp + toward));
        float seen = max(dot(normal, toward), 0.0), shone = max(dot(normal, lamp), 0.0);
        float fibres = 0.75 * pow(max(1.0 - half_way * half_way, 0.0), 1.25);
        return fibres * shone / (shone + seen - shone * seen + 0.05);
    }

    void main() {
        vec3 normal = normalize(smooth_normal + 1e-9) * (gl_FrontFacing ? 1.0 : -1.0);
        vec3 toward = normalize(eye - place);
        vec3 base = linear(albedo());
        float facing = clamp(dot(normal, toward), 0.0, 1.0), open = 1.0;
        if (lamps > 0 && opacity == 1.0)
            open = openness(normal);
        float dome = lamps < 2 ? open * (0.5 + 0.5 * normal.y)
                               : 2.0 * max(dot(normal, sky), 0.0) * lit(1, place, normal, 0.0);
        float blur = spread > 0.0 ? clamp(2.0 * spread * blocker_distance(place, 2.0) / texel, 2.5, 14.0) : 0.0;
        float unshadowed = lit(0, place, normal, blur), sun = max(dot(normal, key), 0.0) * unshadowed;
        /* A weak light from the other side and behind parts the folds that the key light misses. */
        vec3 back = normalize(vec3(-key.x, 0.35, -key.z));
        vec3 ambient = vec3(0.36, 0.38, 0.43) * dome +
                       open * (0.06 * (1.0 - normal.y) + 0.15 * facing * facing + 0.2 * max(dot(normal, back), 0.0));
        vec3 light = ambient + vec3(0.86, 0.81, 0.73) * sun * (0.5 + 0.5 * open);
        light = mix(light, vec3(0.9), 0.45 * cut); /* a cut is mostly in its own shade */
        float fibres = 0.5 * sheen(normal, toward, key) * unshadowed +
                       open * (0.25 * sheen(normal, toward, back) + 0.3 * pow(1.0 - facing, 3.0));
        float gloss = pow(max(dot(normal, normalize(key + toward)), 0.0), mix(48.0, 14.0, nap));
        vec3 shade = base * light + mix(base, vec3(1.0), 0.2) * fibres * (0.25 + 0.75 * nap) +
                     mix(0.12, 0.03, nap) * gloss * sun;
        vec3 apart = weights / (fwidth(weights) + 1e-9);
        float line = wire > 0.0 ? 1.0 - smoothstep(0.0, wire, min(apart.x, min(apart.y, apart.z))) : 0.0;
        result = vec4(shade * (1.0 - 0.8 * line), opacity);
    }
);

static const char ground_vertex[] = GLSL(
    uniform mat4 view;
    uniform vec3 center;
    uniform float reach;
    out vec3 place;
    void main() {
        place = center + reach * vec3((gl_VertexID & 2) - 1, 0.0, (gl_VertexID & 1) * 2 - 1);
        gl_Position = view * vec4(place, 1.0);
    }
);

static const char ground_fragment[] = GLSL(
    in vec3 place;
    uniform vec3 center, backdrop;
    uniform float reach, cell, wire;
    out vec4 result;

    float grid(float size) {
        vec2 cells = place.xz / size, rate = fwidth(cells);
        vec2 apart = abs(fract(cells - 0.5) - 0.5) / (rate * wire);
        return (1.0 - min(min(apart.x, apart.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(rate.x, rate.y)));
    }

    /* All things are above the ground, so its shadow is the blurred cover of the key light's map. */
    float shadow() {
        float side = float(textureSize(key_map, 0).x), width = texel * textureSize(shadows, 0).x;
        float radius = clamp(0.07 * blocker_distance(place, 4.0) / width * side, 1.0, 12.0), cover = 0.0;
        vec2 at = in_lamp(0, place).xy, aside = vec2(0.61, 0.34) * radius / side;
        int count = lamps > 0 && all(lessThan(abs(at - 0.5), vec2(0.6))) ? 4 : 0;
        for (int i = 0; i < count; i++, aside = vec2(-aside.y, aside.x))
            cover += textureLod(key_map, at + aside, log2(radius)).w;
        return cover / 4.0;
    }

    void main() {
        float aside = length(place - center) / reach;
        /* Further out, the few directions of the sky would show as blotches. */
        float under = 1.0 - smoothstep(0.03, 0.2, aside);
        float dark = 0.38 * shadow();
        if (lamps > 1 && under > 0.0)
            dark += 1.3 * under * sky.y * (1.0 - lit(1, place, vec3(0.0), 10.0 + 700.0 * aside));
        float lines = wire > 0.0 ? 0.13 * grid(cell) + 0.17 * grid(10.0 * cell) : 0.0;
        float near = 1.0 - smoothstep(0.12, 1.0, aside);
        result = vec4(backdrop * (1.0 - dark * near) * (1.0 - lines * near * near), 1.0);
    }
);

static const char marks_vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    uniform mat4 view;
    uniform vec3 eye;
    uniform float size;
    void main() {
        gl_Position = view * vec4(mix(position, eye, 0.004), 1.0); /* clear of its own surface */
        gl_PointSize = size;
    }
);

static const char marks_fragment[] = GLSL(
    uniform vec3 color;
    out vec4 result;
    void main() {
        float aside = 2.0 * length(gl_PointCoord - 0.5);
        result = vec4(linear(color) * (1.0 - 0.85 * smoothstep(0.55, 0.8, aside)), 1.0 - smoothstep(0.8, 1.0, aside));
    }
);

static const char copy_vertex[] = GLSL(
    out vec2 uv;
    void main() {
        uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
        gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
    }
);

static const char copy_fragment[] = GLSL(
    in vec2 uv;
    uniform sampler2D image;
    uniform float power, opacity;
    out vec4 result;
    void main() {
        vec3 light = texture(image, uv).rgb;
        result = vec4(power == 1.0 ? light : pow(max(light, 0.0), vec3(power)), opacity);
    }
);
/* clang-format on */

static const char *const sources[PROGRAM_COUNT][2] = {
    [PROGRAM_DEPTH] = {depth_vertex, depth_fragment},
    [PROGRAM_POSITIONS] = {depth_vertex, positions_fragment},
    [PROGRAM_SURFACE] = {surface_vertex, surface_fragment},
    [PROGRAM_GROUND] = {ground_vertex, ground_fragment},
    [PROGRAM_MARKS] = {marks_vertex, marks_fragment},
    [PROGRAM_COPY] = {copy_vertex, copy_fragment},
};

/* Cool and slack to hot and tight, as fit maps are read. */
static const double ramp[][3] = {{0.17, 0.29, 0.66}, {0.18, 0.50, 0.80}, {0.22, 0.70, 0.80},
                                 {0.38, 0.80, 0.58}, {0.72, 0.86, 0.36}, {0.97, 0.84, 0.27},
                                 {0.97, 0.60, 0.20}, {0.90, 0.34, 0.17}, {0.72, 0.10, 0.16}};

v3 ramp_color(double share)
{
    size_t last = COUNT_OF(ramp) - 1;
    double along = fmin(fmax(share, 0), 1 - 1e-9) * (double)last;
    v3 from = v3_at(ramp[(size_t)along], 0), to = v3_at(ramp[(size_t)along + 1], 0);
    return v3_add(from, v3_scale(v3_sub(to, from), along - floor(along)));
}

enum { CLASS_COUNT = 12 };

/* Hues five twelfths of a turn apart, so that neighbouring numbers differ. */
v3 class_color(int number)
{
    double hue = 2 * M_PI * (5 * number % CLASS_COUNT) / CLASS_COUNT,
           middle = number % 2 ? 0.68 : 0.55;
    return (v3){middle + 0.3 * cos(hue), middle + 0.3 * cos(hue - 2.094),
                middle + 0.3 * cos(hue + 2.094)};
}

static void set_colors(GLuint program)
{
    float colors[CLASS_COUNT + COUNT_OF(ramp)][3];
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        v3 color = i < CLASS_COUNT ? class_color((int)i) : v3_at(ramp[i - CLASS_COUNT], 0);
        colors[i][0] = (float)color.x;
        colors[i][1] = (float)color.y;
        colors[i][2] = (float)color.z;
    }
    glUniform3fv(glGetUniformLocation(program, "classes"), CLASS_COUNT, colors[0]);
    glUniform3fv(glGetUniformLocation(program, "ramp"), COUNT_OF(ramp), colors[CLASS_COUNT]);
}

static tulle_status attach(GLuint program, GLenum stage, const char *source, tulle_error *error)
{
    const char *parts[] = {"#version 330 core\n", stage == GL_FRAGMENT_SHADER ? lighting : "",
                           source};
    GLuint shader = glCreateShader(stage);
    GLint compiled = 0;
    char log[1024] = "";
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? TULLE_OK
                    : FAIL(error, TULLE_DEVICE_FAILED, "OpenGL refused a shader: %s", log);
}

tulle_status build_programs(GLuint programs[PROGRAM_COUNT], tulle_error *error)
{
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        GLint linked = 0;
        char log[1024] = "";
        programs[i] = glCreateProgram();
        TRY(attach(programs[i], GL_VERTEX_SHADER, sources[i][0], error));
        TRY(attach(programs[i], GL_FRAGMENT_SHADER, sources[i][1], error));
        glLinkProgram(programs[i]);
        glGetProgramiv(programs[i], GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(programs[i], sizeof log, NULL, log);
        if (!linked)
            return FAIL(error, TULLE_DEVICE_FAILED, "OpenGL refused a program: %s", log);
        glUseProgram(programs[i]);
        set_integer(programs[i], "shadows", UNIT_SHADOWS);
        set_integer(programs[i], "eye_map", UNIT_EYE_MAP);
        set_integer(programs[i], "key_map", UNIT_KEY_MAP);
        set_colors(programs[i]);
    }
    return TULLE_OK;
}
