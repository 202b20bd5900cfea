#include "mesh/intake.h"

#include "base/check.h"

static bool has_proper_triangle(const tulle_object_def *def)
{
    for (size_t i = 0; i < def->triangle_count; i++) {
        const uint32_t *corners = def->triangles + 3 * i;
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            return true;
    }
    return false;
}

static tulle_status check_uvs(const char *label, const tulle_object_def *def, tulle_error *error)
{
    for (size_t i = 0; def->uvs && i < 6 * def->triangle_count; i++)
        if (!isfinite(def->uvs[i]))
            return REFUSE(error, "%s: corner %zu of triangle %zu has %c = %g; it must be finite",
                          label, i % 6 / 2, i / 6, "uv"[i % 2], def -> uvs[i]);
    return TULLE_OK;
}

static tulle_status check_mesh(const char *label, const tulle_object_def *def, tulle_error *error)
{
    if (def->triangle_count == 0)
        return REFUSE(error, "%s: the mesh has no triangle", label);
    TRY(tl_check_count(label, "triangle_count", def->triangle_count, 1, MOST_ELEMENTS, error));
    TRY(tl_check_count(label, "vertex_count", def->vertex_count, 1, MOST_ELEMENTS, error));
    REQUIRE(def->positions, error);
    REQUIRE(def->triangles, error);
    TRY(tl_check_vertices(label, "the position", def->positions, 0, def->vertex_count, error));
    TRY(tl_check_triangles(label, def->triangles, def->triangle_count, def->vertex_count, error));
    if (!has_proper_triangle(def))
        return REFUSE(error, "%s: the mesh has no triangle with three different vertices", label);
    return check_uvs(label, def, error);
}

tulle_status tl_take_mesh(const char *label, const tulle_object_def *def, struct raw_mesh *mesh,
                          tulle_error *error)
{
    TRY(check_mesh(label, def, error));
    *mesh = raw_mesh_of(def);
    return TULLE_OK;
}

double tl_mean_side(const struct raw_mesh *mesh)
{
    size_t count = 3 * (size_t)mesh->triangle_count;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += v3_distance(v3_at(mesh->positions, mesh->triangles[i]),
                           v3_at(mesh->positions, mesh->triangles[i - i % 3 + (i + 1) % 3]));
    return count > 0 ? sum / (double)count : 0;
}
