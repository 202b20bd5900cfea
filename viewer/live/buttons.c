/* The shapes that a garment's buttons are drawn as. They are not simulated. */
#include "viewer/live/frame.h"

#include <string.h>

enum { RIM = 12, BUTTON_VERTICES = 2 * RIM + 1, BUTTON_TRIANGLES = 3 * RIM };

/* m */
static const double button_radius = 0.006, button_height = 0.003;

/* A ring on the cloth, a ring above it, and the middle of the top. */
static void shape_button(const tulle_garment_button *button, const double *cloth, uint32_t first,
                         double *positions, uint32_t *triangles)
{
    v3 corners[3], centre = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        corners[k] = v3_at(cloth, button->vertices[k]);
        centre = v3_add(centre, v3_scale(corners[k], button->weights[k]));
    }
    v3 across = v3_unit(v3_sub(corners[1], corners[0]));
    v3 normal = v3_unit(v3_cross(across, v3_sub(corners[2], corners[0])));
    v3 along = v3_cross(normal, across), rise = v3_scale(normal, button_height);
    uint32_t top = first + 2 * RIM;
    v3_put(positions, top, v3_add(centre, rise));
    for (uint32_t i = 0; i < RIM; i++) {
        double angle = 2 * M_PI * i / RIM;
        v3 way = v3_add(v3_scale(across, cos(angle)), v3_scale(along, sin(angle)));
        v3 foot = v3_add(centre, v3_scale(way, button_radius));
        uint32_t at = first + i, next = first + (i + 1) % RIM;
        v3_put(positions, at, foot);
        v3_put(positions, at + RIM, v3_add(foot, rise));
        const uint32_t faces[] = {at,       next,     next + RIM, at, next + RIM,
                                  at + RIM, at + RIM, next + RIM, top};
        memcpy(triangles + COUNT_OF(faces) * i, faces, sizeof faces);
    }
}

tulle_status buttons_mesh(const tulle_garment *garment, const tulle_mesh *cloth, struct pool *pool,
                          tulle_mesh *mesh, tulle_error *error)
{
    const tulle_garment_fastener *row = NULL;
    size_t count = 0, done = 0;
    for (size_t i = 0; (row = tulle_garment_fastener_at(garment, i)) != NULL; i++)
        count += row->buttons ? row->count : 0;
    double *positions = TAKE(pool, double, 3 * count * BUTTON_VERTICES);
    uint32_t *triangles = TAKE(pool, uint32_t, 3 * count * BUTTON_TRIANGLES);
    if (!positions || !triangles)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; (row = tulle_garment_fastener_at(garment, i)) != NULL; i++)
        for (size_t k = 0; row->buttons && k < row->count; k++, done++)
            shape_button(&row->buttons[k], cloth->positions, (uint32_t)(done * BUTTON_VERTICES),
                         positions, triangles + 3 * done * BUTTON_TRIANGLES);
    *mesh = (tulle_mesh){
        count * BUTTON_VERTICES, positions, count * BUTTON_TRIANGLES, triangles, NULL, NULL};
    return TULLE_OK;
}
