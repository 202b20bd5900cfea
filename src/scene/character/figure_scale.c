/* A clip that scales the figure scales the rest shape of the cloth on its skeleton too. A bone's
 * scale is the cube root of its matrix's determinant, and a vertex blends its bones' by weight. */
#include "base/sorted.h"
#include "scene/character/character.h"

/* Scales are rounded to this, since exporters key a scale of 1 with their rounding errors. */
static const double resolution = 1e-3;

double tl_scale_of_bone(const double *matrix)
{
    v3 rows[3] = {v3_at(matrix, 0), v3_at(matrix + 4, 0), v3_at(matrix + 8, 0)};
    double scale = cbrt(fabs(v3_dot(rows[0], v3_cross(rows[1], rows[2]))));
    return 1 + resolution * round((scale - 1) / resolution);
}

/* The scene's own `rest_scale` at a vertex, along u and v. */
static void own_rest_scale(const struct attribute_spec *own, double time, size_t vertex,
                           double *scales)
{
    scales[0] = scales[1] = 1;
    if (!own)
        return;
    size_t key = own->times ? tl_key_before(own->times, sizeof(double), own->key_count, time) : 0;
    bool is_held = !own->times || key + 1 == own->key_count || time <= own->times[key];
    double share = is_held ? 0 : (time - own->times[key]) / (own->times[key + 1] - own->times[key]);
    const double *before = own->numbers + key * own->count + (own->count > 2 ? 2 * vertex : 0);
    for (size_t k = 0; k < 2; k++)
        scales[k] = is_held ? before[k] : before[k] + share * (before[own->count + k] - before[k]);
}

static tulle_status set_scales(tulle_world *world, const struct object_spec *cloth,
                               const double *bones, size_t count, double *scales,
                               tulle_error *error)
{
    const tulle_attribute *row = tulle_attribute_find("rest_scale", TULLE_ON_CLOTH);
    const struct influences *skin = &cloth->character->influences;
    const struct attribute_spec *own = cloth->settings;
    while (own && own->attribute != row)
        own = own->next;
    bool differs = false;
    for (size_t v = 0; v < count; v++) {
        double now[2], *wanted = scales + 2 * v, sum = 0, weight = 0;
        TRY(tulle_get(world, cloth->shown.handle, row->name, v, now, error));
        /* A vertex that a cut added has no weights here, and takes the last one's. */
        size_t vertex = v < cloth->def.vertex_count ? v : cloth->def.vertex_count - 1;
        for (size_t i = vertex * skin->each; i < (vertex + 1) * skin->each; i++) {
            sum +=
                skin->weights[i] * tl_scale_of_bone(bones + MATRIX_SIZE * (size_t)skin->joints[i]);
            weight += skin->weights[i];
        }
        own_rest_scale(own, tulle_world_time(world), vertex, wanted);
        for (int k = 0; k < 2; k++) {
            wanted[k] *= weight > 0 ? sum / weight : 1;
            wanted[k] = fmin(fmax(wanted[k], row->minimum), row->maximum);
            differs |= wanted[k] != now[k];
        }
    }
    return differs ? tulle_set(world, cloth->shown.handle, row->name, scales, 2 * count, error)
                   : TULLE_OK;
}

tulle_status tl_follow_scale(tulle_world *world, const struct object_spec *object,
                             const tulle_pose *pose, tulle_error *error)
{
    size_t count = 0;
    if (!object->character->is_scaled)
        return TULLE_OK;
    TRY(tulle_count(world, object->shown.handle, &count, NULL, error));
    struct pool pool = {0};
    double *scales = TAKE(&pool, double, 2 * count);
    tulle_status status = scales ? set_scales(world, object, pose->bones, count, scales, error)
                                 : OUT_OF_MEMORY(error);
    tl_pool_free(&pool);
    return status;
}
