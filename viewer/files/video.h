/* A video, which a process of ffmpeg encodes from raw pictures. */
#ifndef VIEWER_VIDEO_H
#define VIEWER_VIDEO_H

#include "base/error.h"

#include <limits.h>
#include <sys/types.h>

/* All zeros is a video that is not open. */
struct video {
    const char *path;
    char draft[PATH_MAX + 32]; /* the file that ffmpeg writes */
    pid_t encoder;
    int pipe;
    size_t size; /* of a picture, in bytes */
};

/* By its extension. */
bool is_video_path(const char *path);

/* `path` must outlive the video, which is to be closed even if this fails. */
tulle_status video_open(struct video *video, const char *path, const int size[2], double fps,
                        tulle_error *error);

/* `pixels` are red, green and blue bytes, bottom row first. */
tulle_status video_add(struct video *video, const uint8_t *pixels, tulle_error *error);

/* Waits for ffmpeg, and only then puts the video in the place of any file of its name. */
tulle_status video_finish(struct video *video, tulle_error *error);

/* Leaves nothing of a video that was not finished. */
void video_close(struct video *video);

#endif
