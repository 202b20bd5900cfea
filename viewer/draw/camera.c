#include "viewer/draw/camera.h"

static const double margin = 1.08;

struct camera default_camera(double aspect)
{
    return (struct camera){.yaw = 0.5, .pitch = 0.3, .distance = 3, .fov = 30, .aspect = aspect};
}

v3 direction_of(double yaw, double pitch)
{
    return (v3){sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
}

v3 camera_eye(const struct camera *camera)
{
    return v3_add(camera->target,
                  v3_scale(direction_of(camera->yaw, camera->pitch), camera->distance));
}

struct axes camera_axes(const struct camera *camera)
{
    v3 back = direction_of(camera->yaw, camera->pitch),
       right = direction_of(camera->yaw + M_PI / 2, 0);
    return (struct axes){right, v3_cross(back, right), v3_scale(back, -1)};
}

static double half_height(const struct camera *camera)
{
    return tan(camera->fov * M_PI / 360);
}

v3 camera_ray(const struct camera *camera, double x, double y)
{
    struct axes axes = camera_axes(camera);
    v3 aside = v3_add(v3_scale(axes.right, x * camera->aspect), v3_scale(axes.up, y));
    return v3_add(axes.forward, v3_scale(aside, half_height(camera)));
}

v3 camera_project(const struct camera *camera, v3 point)
{
    struct axes axes = camera_axes(camera);
    v3 way = v3_sub(point, camera_eye(camera));
    double ahead = v3_dot(way, axes.forward), scale = 1 / (ahead * half_height(camera));
    return (v3){v3_dot(way, axes.right) * scale / camera->aspect, v3_dot(way, axes.up) * scale,
                ahead};
}

void camera_frame(struct camera *camera, struct box box)
{
    struct axes axes = camera_axes(camera);
    camera->target = box_center(box);
    camera->distance = box_radius(box);
    for (int i = 0; i < 8; i++) {
        v3 corner = {i & 1 ? box.low.x : box.high.x, i & 2 ? box.low.y : box.high.y,
                     i & 4 ? box.low.z : box.high.z};
        v3 way = v3_sub(corner, camera->target);
        double aside =
            fmax(fabs(v3_dot(way, axes.right)) / camera->aspect, fabs(v3_dot(way, axes.up)));
        camera->distance = fmax(camera->distance,
                                margin * aside / half_height(camera) - v3_dot(way, axes.forward));
    }
}

bool camera_from_scene(struct camera *camera, const struct frame *frame)
{
    v3 back = v3_sub(frame->eye, frame->target);
    camera->fov = frame->fov;
    if (v3_length(back) == 0)
        return false;
    camera->target = frame->target;
    camera->distance = v3_length(back);
    camera->yaw = atan2(back.x, back.z);
    camera->pitch = atan2(back.y, hypot(back.x, back.z));
    return true;
}

struct box recent_bounds_after(struct box recent_bounds, const struct frame *frame)
{
    struct box now = frame->box;
    double slack = 1.2 * box_radius(now);
    if (frame->has_floor && now.low.y - frame->floor < 3 * slack)
        now.low.y = fmin(now.low.y, frame->floor);
    recent_bounds = box_with(recent_bounds, now);
    v3 room = {slack, slack, slack};
    return (struct box){v3_highest(v3_sub(now.low, room), recent_bounds.low),
                        v3_lowest(v3_add(now.high, room), recent_bounds.high)};
}

double ground_under(struct box recent_bounds, const struct frame *frame)
{
    double size = box_radius(recent_bounds);
    if (frame->has_floor)
        return frame->floor;
    return recent_bounds.low.y > 0 && recent_bounds.low.y < 4 * size
               ? 0
               : recent_bounds.low.y - 0.002 * size;
}
