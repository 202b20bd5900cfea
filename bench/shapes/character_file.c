/* A rigged figure as glTF. Each accessor has a buffer view of its own, with the same index. */
#include "bench/shapes/character.h"

#include <limits.h>
#include <stdio.h>

enum { MOST_MESHES = 3, MOST_ACCESSORS = 40, COLUMNS = 13, ROWS = 19, FINER = 5 };
enum { UNSIGNED_BYTE = 5121, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { POSITIONS, INDICES, JOINTS, WEIGHTS, COLOURS, MESH_ACCESSORS };
/* After the meshes'. */
enum { BINDS, TIMES, HIP_PLACES /* and then each bone's rotations */ };

struct accessor {
    long start, end;
    size_t count;
    int component;
    const char *type;
    v3 low, high; /* of those that put_vector fills */
};

struct file {
    const struct rigged_figure *figure;
    int meshes;
    FILE *binary;
    struct accessor accessors[MOST_ACCESSORS];
    int count;
};

static double nearness(const struct rigged_figure *figure, const struct figure_bone *bone, v3 point)
{
    bool is_leg_across =
        bone->tip.y < figure->crotch && bone->joint.x * point.x < 0 && point.y < figure->crotch;
    v3 axis = v3_sub(bone->tip, bone->joint), offset = v3_sub(point, bone->joint);
    double along = fmin(fmax(v3_dot(offset, axis) / v3_dot(axis, axis), 0), 1);
    double distance = v3_distance(offset, v3_scale(axis, along)) - bone->radius;
    return is_leg_across ? 0 : exp(-distance / figure->softness);
}

void tl_figure_weights(const struct rigged_figure *figure, v3 point, uint8_t bones[4],
                       float weights[4])
{
    double all[MOST_FIGURE_BONES] = {0}, kept[4], sum = 0;
    for (int i = 0; i < figure->bone_count; i++)
        all[i] = nearness(figure, &figure->bones[i], point);
    for (int slot = 0; slot < 4; slot++) {
        int best = 0;
        for (int i = 1; i < figure->bone_count; i++)
            best = all[i] > all[best] ? i : best;
        bones[slot] = (uint8_t)best;
        sum += kept[slot] = all[best];
        all[best] = -1;
    }
    for (int slot = 0; slot < 4; slot++)
        weights[slot] = (float)(kept[slot] / sum);
}

static void turn_of(v3 degrees, float quaternion[4])
{
    v3 half = v3_scale(degrees, M_PI / 360);
    v3 s = {sin(half.x), sin(half.y), sin(half.z)}, c = {cos(half.x), cos(half.y), cos(half.z)};
    quaternion[0] = (float)(s.x * c.y * c.z + c.x * s.y * s.z);
    quaternion[1] = (float)(c.x * s.y * c.z - s.x * c.y * s.z);
    quaternion[2] = (float)(c.x * c.y * s.z + s.x * s.y * c.z);
    quaternion[3] = (float)(c.x * c.y * c.z - s.x * s.y * s.z);
}

static void begin(struct file *file, int component, const char *type)
{
    long here = ftell(file->binary);
    file->accessors[file->count++] = (struct accessor){here,
                                                       here,
                                                       0,
                                                       component,
                                                       type,
                                                       {HUGE_VAL, HUGE_VAL, HUGE_VAL},
                                                       {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static void put(struct file *file, const void *item, size_t size)
{
    struct accessor *accessor = &file->accessors[file->count - 1];
    fwrite(item, size, 1, file->binary);
    accessor->end += (long)size;
    accessor->count++;
}

static void put_vector(struct file *file, v3 a)
{
    struct accessor *accessor = &file->accessors[file->count - 1];
    const float f[3] = {(float)a.x, (float)a.y, (float)a.z};
    v3 low = accessor->low, high = accessor->high;
    accessor->low = (v3){fmin(low.x, f[0]), fmin(low.y, f[1]), fmin(low.z, f[2])};
    accessor->high = (v3){fmax(high.x, f[0]), fmax(high.y, f[1]), fmax(high.z, f[2])};
    put(file, f, sizeof f);
}

/* A fine one has two sides, a little apart, and pleats. Its vertices run row after row. */
static struct shape cape_shape(uint32_t columns, uint32_t rows, bool fine)
{
    struct shape shape = {0};
    uint32_t sides = fine ? 2 : 1, width = sides * columns;
    for (uint32_t i = 0; i < rows * width; i++) {
        uint32_t row = i / width, column = i % columns, side = i % width / columns;
        double across = 2.0 * column / (columns - 1) - 1, down = (double)row / (rows - 1);
        double pleat = (0.002 + 0.01 * down) * (1 + cos(9 * M_PI * across));
        tl_shape_add_vertex(&shape, tl_cape_point(across, down, fine ? pleat + 0.003 * !side : 0));
        if (row == 0 || column == 0)
            continue;
        uint32_t left = side ? i - width : i - 1, above = side ? i - 1 : i - width;
        tl_shape_add_triangle(&shape, i, left, i - width - 1);
        tl_shape_add_triangle(&shape, i, i - width - 1, above);
    }
    return shape;
}

/* `rows` is 0 for the body. Frees the shape. */
static bool put_mesh(struct file *file, struct shape shape, size_t rows)
{
    bool whole = !shape.failed;
    size_t count = whole ? shape.vertex_count : 0;
    begin(file, FLOAT, "VEC3");
    for (size_t v = 0; v < count; v++)
        put_vector(file, v3_at(shape.positions, v));
    begin(file, UNSIGNED_INT, "SCALAR");
    for (size_t i = 0; whole && i < 3 * shape.triangle_count; i++)
        put(file, shape.triangles + i, sizeof *shape.triangles);
    for (int part = JOINTS; part <= COLOURS; part++) {
        begin(file, part == JOINTS ? UNSIGNED_BYTE : FLOAT, "VEC4");
        for (size_t v = 0; v < count; v++) {
            uint8_t bones[4] = {RUNNER_CHEST};
            float weights[4] = {1}, colour[4] = {1, 1, 1, 1};
            size_t row = v * rows / count;
            if (rows > 0)
                colour[3] = (float)tl_cape_reach((double)row / (double)(rows - 1));
            else
                tl_figure_weights(file->figure, v3_at(shape.positions, v), bones, weights);
            if (part == JOINTS)
                put(file, bones, sizeof bones);
            else
                put(file, part == WEIGHTS ? weights : colour, sizeof weights);
        }
    }
    tl_shape_free(&shape);
    return whole;
}

static void put_skeleton(struct file *file)
{
    const struct rigged_figure *figure = file->figure;
    begin(file, FLOAT, "MAT4");
    for (int bone = 0; bone < figure->bone_count; bone++) {
        v3 at = figure->bones[bone].joint;
        const float unbind[16] = {
            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, (float)-at.x, (float)-at.y, (float)-at.z, 1};
        put(file, unbind, sizeof unbind);
    }
    begin(file, FLOAT, "SCALAR");
    for (int key = 0; key < figure->key_count; key++)
        put(file, &(float){(float)(figure->cycle * key / (figure->key_count - 1))}, sizeof(float));
    begin(file, FLOAT, "VEC3");
    for (int key = 0; key < figure->key_count; key++)
        put_vector(file, v3_add(figure->bones[0].joint,
                                figure->sway((double)key / (figure->key_count - 1))));
    for (int bone = 0; bone < figure->bone_count; bone++) {
        begin(file, FLOAT, "VEC4");
        for (int key = 0; key < figure->key_count; key++) {
            float turn[4];
            turn_of(figure->angles(bone, (double)key / (figure->key_count - 1)), turn);
            put(file, turn, sizeof turn);
        }
    }
}

static const char *comma(int index)
{
    return index > 0 ? "," : "";
}

static void print_accessors(FILE *out, const struct file *file)
{
    const struct rigged_figure *figure = file->figure;
    fprintf(out, "\"buffers\":[{\"uri\":\"%s.bin\",\"byteLength\":%ld}],\n\"bufferViews\":[",
            figure->file, file->accessors[file->count - 1].end);
    for (int i = 0; i < file->count; i++)
        fprintf(out, "%s{\"buffer\":0,\"byteOffset\":%ld,\"byteLength\":%ld}", comma(i),
                file->accessors[i].start, file->accessors[i].end - file->accessors[i].start);
    fputs("],\n\"accessors\":[", out);
    for (int i = 0; i < file->count; i++) {
        const struct accessor *at = &file->accessors[i];
        fprintf(out, "%s{\"bufferView\":%d,\"count\":%zu,\"componentType\":%d,\"type\":\"%s\"",
                comma(i), i, at->count, at->component, at->type);
        if (at->low.x <= at->high.x)
            fprintf(out, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]", at->low.x, at->low.y,
                    at->low.z, at->high.x, at->high.y, at->high.z);
        if (i == file->meshes * MESH_ACCESSORS + TIMES)
            fprintf(out, ",\"min\":[0],\"max\":[%.9g]", (float)figure->cycle);
        fputc('}', out);
    }
    fputs("],\n", out);
}

static void print_bone(FILE *out, const struct rigged_figure *figure, int index)
{
    const struct figure_bone *bone = &figure->bones[index];
    v3 at = bone->parent < 0 ? bone->joint : v3_sub(bone->joint, figure->bones[bone->parent].joint);
    fprintf(out, "%s{\"name\":\"%s\",\"translation\":[%g,%g,%g]", comma(index), bone->name, at.x,
            at.y, at.z);
    int children = 0;
    for (int child = 0; child < figure->bone_count; child++)
        if (figure->bones[child].parent == index)
            fprintf(out, "%s%d", children++ ? "," : ",\"children\":[", child);
    fputs(children ? "]}" : "}", out);
}

static void print_scene(FILE *out, const struct file *file)
{
    const struct rigged_figure *figure = file->figure;
    static const char *const names[MOST_MESHES] = {"Body", "Cape", "Pleats"};
    fputs("\"nodes\":[", out);
    for (int bone = 0; bone < figure->bone_count; bone++)
        print_bone(out, figure, bone);
    for (int i = 0; i < file->meshes && i < MOST_MESHES; i++)
        fprintf(out, ",{\"name\":\"%s\",\"mesh\":%d,\"skin\":0}", names[i], i);
    fputs("],\n\"scene\":0,\"scenes\":[{\"nodes\":[0", out);
    for (int i = 0; i < file->meshes && i < MOST_MESHES; i++)
        fprintf(out, ",%d", figure->bone_count + i);
    fputs("]}],\n\"meshes\":[", out);
    for (int i = 0, first = 0; i < file->meshes; i++, first += MESH_ACCESSORS)
        fprintf(out,
                "%s{\"primitives\":[{\"indices\":%d,\"attributes\":{\"POSITION\":%d,"
                "\"JOINTS_0\":%d,\"WEIGHTS_0\":%d,\"COLOR_0\":%d}}]}",
                comma(i), first + INDICES, first + POSITIONS, first + JOINTS, first + WEIGHTS,
                first + COLOURS);
    fprintf(out, "],\n\"skins\":[{\"name\":\"%s\",\"inverseBindMatrices\":%d,\"joints\":[",
            figure->skeleton, file->meshes * MESH_ACCESSORS + BINDS);
    for (int bone = 0; bone < figure->bone_count; bone++)
        fprintf(out, "%s%d", comma(bone), bone);
    fputs("]}],\n", out);
}

static void print_clip(FILE *out, const struct file *file)
{
    const struct rigged_figure *figure = file->figure;
    int first = file->meshes * MESH_ACCESSORS;
    fprintf(out, "\"animations\":[{\"name\":\"%s\",\"samplers\":[", figure->clip);
    for (int i = 0; i <= figure->bone_count; i++)
        fprintf(out, "%s{\"input\":%d,\"output\":%d}", comma(i), first + TIMES,
                first + HIP_PLACES + i);
    fputs("],\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}", out);
    for (int bone = 0; bone < figure->bone_count; bone++)
        fprintf(out, ",{\"sampler\":%d,\"target\":{\"node\":%d,\"path\":\"rotation\"}}", bone + 1,
                bone);
    fputs("]}]}\n", out);
}

static FILE *open_in(const char *folder, const char *name, const char *extension)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    return fopen(path, "wb");
}

static bool close_well(FILE *stream)
{
    bool failed = ferror(stream);
    return fclose(stream) == 0 && !failed;
}

bool tl_write_figure(const struct rigged_figure *figure, const char *folder)
{
    enum { FINE_COLUMNS = FINER * (COLUMNS - 1) + 1, FINE_ROWS = FINER * (ROWS - 1) + 1 };
    struct file file = {.figure = figure,
                        .meshes = figure->has_cape ? MOST_MESHES : 1,
                        .binary = open_in(folder, figure->file, "bin")};
    if (!file.binary)
        return false;
    bool whole = put_mesh(&file, figure->body(figure->edge), 0);
    if (figure->has_cape)
        whole = whole && put_mesh(&file, cape_shape(COLUMNS, ROWS, false), ROWS) &&
                put_mesh(&file, cape_shape(FINE_COLUMNS, FINE_ROWS, true), FINE_ROWS);
    put_skeleton(&file);
    FILE *out = close_well(file.binary) && whole ? open_in(folder, figure->file, "gltf") : NULL;
    if (!out)
        return false;
    fputs("{\"asset\":{\"version\":\"2.0\"},\n", out);
    print_accessors(out, &file);
    print_scene(out, &file);
    print_clip(out, &file);
    return close_well(out);
}
