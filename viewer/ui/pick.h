/* What lies under the mouse. Places are the camera's, from -1 to 1 across the picture. */
#ifndef VIEWER_PICK_H
#define VIEWER_PICK_H

#include "viewer/draw/camera.h"
#include "viewer/live/command.h"

struct hit {
    const struct figure *figure; /* NULL where the ray met nothing */
    v3 point;
    uint32_t vertex; /* the figure's nearest, in the triangle that was met */
};

/* The nearest of the figures that `wanted` takes, or of all where it is NULL. */
struct hit pick_surface(const struct frame *frame, const struct camera *camera, v3 place,
                        bool (*wanted)(const struct figure *));

/* The body's vertex that shows nearest to `place`, within `reach`. A pinned one comes first. */
struct hit pick_vertex(const struct frame *frame, const struct camera *camera, v3 place,
                       double reach);

/* A disc through all of the figure that lies behind a stroke. False where there is none. */
bool disc_behind(const struct figure *figure, const struct camera *camera, v3 from, v3 to,
                 tulle_disc *disc);

/* A wire through all of the figure that lies behind a curved stroke, of up to MOST_INCISION_POINTS.
 * False where there is none. */
bool incision_behind(const struct figure *figure, const struct camera *camera, const v3 *places,
                     size_t count, struct incision *incision);

#endif
