/* What the window is told of a session: a copy that it owns. */
#ifndef VIEWER_STATUS_H
#define VIEWER_STATUS_H

#include "viewer/live/flat_pattern.h"
#include "viewer/live/frame.h"
#include "viewer/live/session.h"

struct object_entry {
    const char *name;
    unsigned owner;
    double color[3];
};

struct attribute_entry {
    tulle_attribute row;
    double numbers[3];
    bool varies; /* from element to element */
};

struct message {
    uint64_t number; /* rises with each */
    bool is_error;
    tulle_error text;
};

struct status {
    struct frame frame; /* its pool holds the rest */
    const char *path, *text;
    bool read_only, unsaved, can_undo, can_redo, playing;
    uint64_t loads, saves;
    uint32_t reached, last_frame;
    double fps;
    struct message message;

    struct object_entry *objects;
    size_t object_count, selected;
    struct attribute_entry *attributes; /* of the selected object */
    size_t attribute_count;

    enum sewing_state sewing;
    bool is_sewing_shown;        /* the frame is of the garment whose pattern is shown */
    const char *sewing_note;     /* what is being done, or why it stopped; "" once it is done */
    struct flat_pattern pattern; /* it has no panels where the scene has no pattern */

    tulle_device_info device;
    tulle_step_stats step;
    double step_seconds;
    tulle_kernel_time *kernels; /* the dearest first */
    size_t kernel_count;
    uint64_t steps; /* that the kernels' times are the sum of */
};

/* Fills what the session knows. Where that fails, the status holds as much as could be had. */
tulle_status status_capture(struct status *status, const struct session *session,
                            const struct overlays *overlays, size_t selected, tulle_error *error);

/* Frees the status itself too. Accepts NULL. */
void status_destroy(struct status *status);

#endif
