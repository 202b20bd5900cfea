/* Reads a body, and finds its unit, its up axis and the way it faces. */
#include "base/check.h"
#include "base/motion.h"
#include "dressing/depth_map.h"
#include "dressing/figure.h"
#include "io/format.h"
#include "io/rig.h"
#include "mesh/spatial/bvh.h"

#include <string.h>

/* m */
static const double usual_height = 1.75;
/* A figure that faces within this many radians of an axis is taken to face along it. */
static const double facing_tolerance = 0.1;

static tulle_status check_mesh(const char *path, const tulle_object_def *def, struct raw_mesh *mesh,
                               tulle_error *error)
{
    TRY(tl_check_count(path, "the number of vertices", def->vertex_count, 1, MOST_ELEMENTS, error));
    TRY(tl_check_count(path, "the number of triangles", def->triangle_count, 1, MOST_ELEMENTS,
                       error));
    *mesh = (struct raw_mesh){.vertex_count = (int)def->vertex_count,
                              .triangle_count = (int)def->triangle_count,
                              .positions = def->positions,
                              .triangles = def->triangles};
    return tl_check_vertices(path, "the position", def->positions, 0, def->vertex_count, error);
}

tulle_status tl_read_triangles(const char *path, struct pool *pool, struct polygons *file,
                               struct raw_mesh *mesh, tulle_error *error)
{
    TRY(tl_read_mesh(path, pool, file, error));
    size_t count = triangle_total(file);
    uint32_t *triangles = TAKE(pool, uint32_t, 3 * count);
    if (!triangles)
        return OUT_OF_MEMORY(error);
    TRY(tl_cut_polygons(file, triangles, error));
    for (size_t i = 0; i < 3 * count; i++)
        triangles[i] = file->corner_vertices[triangles[i]];
    tulle_object_def def = {.vertex_count = file->vertex_count,
                            .positions = file->positions,
                            .triangle_count = count,
                            .triangles = triangles};
    return check_mesh(path, &def, mesh, error);
}

bool tl_map_mesh(struct pool *pool, const struct raw_mesh *mesh, const struct affine *map,
                 struct raw_mesh *mapped)
{
    double *positions = TAKE(pool, double, 3 * (size_t)mesh->vertex_count);
    for (int v = 0; positions && v < mesh->vertex_count; v++)
        v3_put(positions, v, affine_point(map, v3_at(mesh->positions, v)));
    *mapped = *mesh;
    mapped->positions = positions;
    return positions != NULL;
}

static struct affine turn_by(v3 degrees)
{
    tulle_key key = {.rotate = {degrees.x, degrees.y, degrees.z}};
    return tl_transform_at(&(tulle_motion){.key_count = 1, .keys = &key}, 0);
}

/* The centroid of the surface between two heights, and its second moments about the Y axis. */
struct moments {
    v3 centroid;
    double xx, xz, zz;
};

static struct moments moments_of(const struct raw_mesh *mesh, double low, double high)
{
    struct moments sum = {0};
    double total = 0;
    for (int t = 0; t < mesh->triangle_count; t++) {
        v3 a = triangle_corner(mesh, t, 0), b = triangle_corner(mesh, t, 1),
           c = triangle_corner(mesh, t, 2);
        v3 at = v3_scale(v3_add(v3_add(a, b), c), 1.0 / 3);
        double area = v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a)));
        if (at.y < low || at.y > high || area == 0)
            continue;
        total += area;
        v3 before = v3_sub(at, sum.centroid);
        sum.centroid = v3_between(sum.centroid, at, area / total);
        v3 after = v3_sub(at, sum.centroid);
        sum.xx += area * before.x * after.x;
        sum.xz += area * before.x * after.z;
        sum.zz += area * before.z * after.z;
    }
    return sum;
}

static void choose_unit(double file_height, double height, struct body *body)
{
    /* In the order in which they are preferred. */
    static const struct {
        const char *name;
        double metres, least, most; /* the last two are the heights that it is taken for */
    } units[] = {{"m", 1, 0.3, 3},         {"cm", 0.01, 0.85, 3}, {"mm", 0.001, 0.5, 3},
                 {"in", 0.0254, 1.2, 2.2}, {"dm", 0.1, 1.2, 2.2}, {"ft", 0.3048, 1.2, 2.2}};
    body->unit = (height > 0 ? height : usual_height) / file_height;
    for (size_t i = 0; height == 0 && !body->unit_name && i < COUNT_OF(units); i++) {
        double metres = file_height * units[i].metres;
        if (metres >= units[i].least && metres <= units[i].most) {
            body->unit = units[i].metres;
            body->unit_name = units[i].name;
        }
    }
}

/* `upright` is the mesh in the scene, where it faces `yaw` degrees from +Z. */
static bool enter_figure_space(struct pool *pool, const struct raw_mesh *upright, double yaw,
                               v3 origin, struct body *body)
{
    struct affine from_scene;
    body->to_scene = turn_by((v3){0, yaw, 0});
    body->to_scene.shift = origin;
    (void)tl_affine_invert(&body->to_scene, &from_scene);
    return tl_map_mesh(pool, upright, &from_scene, &body->mesh);
}

/* Tries one up axis. The figure is widest from side to side, and its feet point forward. `*balance`
 * is the height of its centroid as a share of its own, which is over a half unless it is upside
 * down. */
static bool stand(struct pool *pool, const struct raw_mesh *file, double height, struct body *body,
                  double *balance, const char **lack)
{
    struct affine to_scene = turn_by(body->upright), from_scene;
    struct box box = tl_mesh_bounds(file);
    double file_height = fabs(affine_direction(&to_scene, v3_sub(box.high, box.low)).y);
    *lack = "it is flat";
    if (file_height <= 1e-6 * v3_distance(box.high, box.low))
        return true;
    choose_unit(file_height, height, body);
    for (int k = 0; k < 3; k++)
        to_scene.axes[k] = v3_scale(to_scene.axes[k], body->unit);
    struct raw_mesh upright;
    if (!tl_map_mesh(pool, file, &to_scene, &upright))
        return false;
    struct moments all = moments_of(&upright, -INFINITY, INFINITY);
    double yaw = -atan2(2 * all.xz, all.xx - all.zz) / 2, square = M_PI_2 * round(yaw / M_PI_2);
    yaw = (fabs(yaw - square) < facing_tolerance ? square : yaw) * 180 / M_PI;
    v3 origin = {all.centroid.x, tl_mesh_bounds(&upright).low.y, all.centroid.z};
    height = file_height * body->unit;
    *balance = (all.centroid.y - origin.y) / height;
    /* From side to side it is centred on its legs, since its arms may differ. */
    v3 left = turn_by((v3){0, yaw, 0}).axes[0],
       legs = moments_of(&upright, origin.y, origin.y + 0.4 * height).centroid;
    origin = v3_add(origin, v3_scale(left, v3_dot(v3_sub(legs, origin), left)));
    if (!enter_figure_space(pool, &upright, yaw, origin, body))
        return false;
    double toes = moments_of(&body->mesh, 0, 0.035 * height).centroid.z -
                  moments_of(&body->mesh, 0.06 * height, 0.16 * height).centroid.z;
    if (toes < -0.003 * height && !enter_figure_space(pool, &upright, yaw + 180, origin, body))
        return false;
    (void)tl_affine_invert(&body->to_scene, &from_scene);
    body->from_file = tl_affine_product(&from_scene, &to_scene);
    return tl_measure_figure(&body->mesh, &body->figure, lack);
}

static tulle_status find_figure(const char *path, const struct raw_mesh *file, double height,
                                struct pool *pool, struct body *body, tulle_error *error)
{
    static const v3 turns[] = {{0, 0, 0},   {-90, 0, 0}, {90, 0, 0},
                               {180, 0, 0}, {0, 0, 90},  {0, 0, -90}};
    const char *first_lack = NULL;
    double best = 0;
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        struct pool scratch = {0};
        struct body tried = {.upright = turns[i]};
        const char *lack = NULL;
        double balance = 0;
        bool stood = stand(&scratch, file, height, &tried, &balance, &lack);
        tl_pool_free(&scratch);
        if (!stood)
            return OUT_OF_MEMORY(error);
        first_lack = i == 0 ? lack : first_lack;
        if (!lack && balance > best) {
            best = balance;
            *body = tried;
        }
    }
    if (best == 0)
        return REFUSE(error,
                      "%s: is no humanoid in an A or a T pose, whichever axis is up; with Y up, "
                      "%s. If the file "
                      "holds more than the figure, name the figure's part",
                      path, first_lack);
    return tl_map_mesh(pool, file, &body->from_file, &body->mesh) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status read_rigged(const char *path, const tulle_rig *rig, double height,
                                struct pool *pool, struct body *body, tulle_error *error)
{
    const tulle_object_def *def = tulle_rig_mesh(rig);
    const tulle_clip *clip = tulle_rig_clip_at(rig, 0);
    struct raw_mesh file;
    TRY(check_mesh(path, def, &file, error));
    uint32_t *triangles = TAKE(pool, uint32_t, 3 * def->triangle_count);
    if (!triangles)
        return OUT_OF_MEMORY(error);
    file.triangles = memcpy(triangles, def->triangles, 3 * def->triangle_count * sizeof *triangles);
    TRY(find_figure(path, &file, height, pool, body, error));
    tl_take_arms_from_rig(rig, &body->from_file, &body->figure);
    body->clip_seconds = clip ? clip->duration : -1;
    return TULLE_OK;
}

static tulle_status read_parts(const char *path, struct body_parts parts, double height,
                               struct pool *pool, struct body *body, tulle_error *error)
{
    tulle_rig *rig = NULL;
    TRY(tulle_rig_read(path, parts.taken, &rig, error));
    tulle_status status = read_rigged(path, rig, height, pool, body, error);
    tulle_rig_destroy(rig);
    body->parts = parts;
    return status;
}

/* Takes the file without its loose sheets, unless what is left is no humanoid. */
static tulle_status choose_parts(const char *path, const tulle_rig *rig, double height,
                                 struct pool *pool, struct body *body, tulle_error *error)
{
    struct raw_mesh file;
    struct body_parts parts;
    TRY(check_mesh(path, tulle_rig_mesh(rig), &file, error));
    if (!tl_sort_parts(pool, rig, &file, &parts))
        return OUT_OF_MEMORY(error);
    tulle_status status =
        parts.taken ? read_parts(path, parts, height, pool, body, error) : TULLE_BAD_INPUT;
    return status == TULLE_BAD_INPUT ? read_rigged(path, rig, height, pool, body, error) : status;
}

tulle_status tl_read_body(const char *path, const char *const *parts, double height,
                          struct pool *pool, struct body *body, tulle_error *error)
{
    if (tl_is_rig_path(path) && parts)
        return read_parts(path, (struct body_parts){parts, NULL}, height, pool, body, error);
    if (tl_is_rig_path(path)) {
        tulle_rig *rig = NULL;
        TRY(tulle_rig_read(path, NULL, &rig, error));
        tulle_status status = choose_parts(path, rig, height, pool, body, error);
        tulle_rig_destroy(rig);
        return status;
    }
    if (parts)
        return REFUSE(error, "%s: only a glTF file has parts to choose from", path);
    struct raw_mesh file;
    TRY(tl_read_triangles(path, pool, &(struct polygons){0}, &file, error));
    TRY(find_figure(path, &file, height, pool, body, error));
    body->clip_seconds = -1;
    return TULLE_OK;
}
