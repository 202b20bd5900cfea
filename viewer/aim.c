#include "viewer/commands.h"

void aim_camera(struct camera *camera, const struct settings *settings, const struct frame *frame,
                struct box recent_bounds)
{
    if (camera_from_scene(camera, frame) && isnan(settings->orbit[0]))
        return;
    if (!isnan(settings->orbit[0])) {
        camera->yaw = settings->orbit[0] * M_PI / 180;
        camera->pitch = settings->orbit[1] * M_PI / 180;
    }
    camera_frame(camera, recent_bounds);
}
