/* A camera that orbits a point, and the ground under what it looks at. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include "viewer/live/frame.h"

struct camera {
    v3 target;
    double yaw, pitch; /* radians: from +Z toward +X, and upward */
    double distance;
    double fov;    /* degrees, from bottom to top */
    double aspect; /* width over height */
};

/* Unit vectors. */
struct axes {
    v3 right, up, forward;
};

struct camera default_camera(double aspect);

v3 direction_of(double yaw, double pitch);
v3 camera_eye(const struct camera *camera);
struct axes camera_axes(const struct camera *camera);

/* Places on the picture run from -1 to 1, rightward and upward. The ray goes a unit forward. */
v3 camera_ray(const struct camera *camera, double x, double y);
/* A point's place on the picture, and as z its distance ahead. */
v3 camera_project(const struct camera *camera, v3 point);

/* Keeps its direction, and moves so that the box fills the picture. */
void camera_frame(struct camera *camera, struct box box);
/* False where the scene gives no more than a field of view. */
bool camera_from_scene(struct camera *camera, const struct frame *frame);

/* The box that a scene has lately kept to, which moves less than the scene does. Start it empty. */
struct box recent_bounds_after(struct box recent_bounds, const struct frame *frame);
/* Where the ground is drawn. */
double ground_under(struct box recent_bounds, const struct frame *frame);

#endif
