#include "viewer/files/video.h"

#include "base/files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* ffmpeg's name for the path's container, or NULL. Each has its default codec. */
static const char *container_of(const char *path)
{
    static const char *const containers[][2] = {
        {"mp4", "mp4"}, {"mov", "mov"}, {"mkv", "matroska"}, {"webm", "webm"}};
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (has_extension(path, containers[i][0]))
            return containers[i][1];
    return NULL;
}

bool is_video_path(const char *path)
{
    return container_of(path) != NULL;
}

static tulle_status cannot_write(const struct video *video, int cause, tulle_error *error)
{
    return FAIL(error, TULLE_IO_FAILED, "cannot write %s: %s", video->path, strerror(cause));
}

/* Returns an errno, or 0. Players need even sides and 4:2:0. The prefix "file:" keeps ffmpeg from
 * taking a name for an option or a protocol. */
static int start_encoder(struct video *video, int input, const int size[2], double fps)
{
    char sides[32], rate[48], target[sizeof video->draft + 8];
    snprintf(sides, sizeof sides, "%dx%d", size[0], size[1]);
    snprintf(rate, sizeof rate, "%lld/1000000", llround(fmax(1, 1e6 * fps)));
    snprintf(target, sizeof target, "file:%s", video->draft);
    /* clang-format off */
    const char *words[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", sides, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", "vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
        "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709",
        "-color_trc", "iec61966-2-1", "-crf", "18",
        "-f", container_of(video->path), target, NULL};
    /* clang-format on */
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    pid_t encoder = 0;
    cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!cause)
        cause = posix_spawnp(&encoder, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    video->encoder = cause ? 0 : encoder;
    return cause;
}

/* So that a name which cannot be written is refused before any frame is simulated. */
static tulle_status make_draft(struct video *video, tulle_error *error)
{
    struct stat old;
    if (stat(video->path, &old) == 0 && (S_ISDIR(old.st_mode) || access(video->path, W_OK) != 0))
        return cannot_write(video, S_ISDIR(old.st_mode) ? EISDIR : errno, error);
    snprintf(video->draft, sizeof video->draft, "%s.%ld.part", video->path, (long)getpid());
    int file = open(video->draft, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0) {
        *video->draft = '\0';
        return cannot_write(video, errno, error);
    }
    close(file);
    return TULLE_OK;
}

tulle_status video_open(struct video *video, const char *path, const int size[2], double fps,
                        tulle_error *error)
{
    *video = (struct video){.path = path, .size = 3 * (size_t)size[0] * (size_t)size[1]};
    TRY(make_draft(video, error));
    int ends[2];
    if (pipe(ends) != 0)
        return cannot_write(video, errno, error);
    /* ffmpeg sees the end of its input only if it holds no copy of this end. */
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int cause = start_encoder(video, ends[0], size, fps);
    close(ends[0]);
    if (cause) {
        close(ends[1]);
        return FAIL(error, TULLE_IO_FAILED,
                    "cannot write %s: a video needs ffmpeg, which %s; install it, or give -o a "
                    "folder for numbered pictures",
                    path, cause == ENOENT ? "is not on the PATH" : "cannot be started");
    }
    video->pipe = ends[1];
    (void)signal(SIGPIPE, SIG_IGN); /* an encoder that has failed is told as an error */
    return TULLE_OK;
}

/* Whether it succeeded. */
static bool await_encoder(struct video *video)
{
    int outcome = 0;
    pid_t ended = 0;
    close(video->pipe);
    do
        ended = waitpid(video->encoder, &outcome, 0);
    while (ended < 0 && errno == EINTR);
    video->encoder = 0;
    return ended > 0 && WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0;
}

static tulle_status encoder_failed(const struct video *video, tulle_error *error)
{
    return FAIL(error, TULLE_IO_FAILED, "cannot write %s: ffmpeg failed", video->path);
}

tulle_status video_add(struct video *video, const uint8_t *pixels, tulle_error *error)
{
    for (size_t sent = 0; sent < video->size;) {
        ssize_t count = write(video->pipe, pixels + sent, video->size - sent);
        if (count < 0 && errno != EINTR)
            return encoder_failed(video, error);
        sent += count > 0 ? (size_t)count : 0;
    }
    return TULLE_OK;
}

tulle_status video_finish(struct video *video, tulle_error *error)
{
    if (!await_encoder(video))
        return encoder_failed(video, error);
    if (rename(video->draft, video->path) != 0)
        return cannot_write(video, errno, error);
    *video->draft = '\0';
    return TULLE_OK;
}

void video_close(struct video *video)
{
    if (video->encoder)
        (void)await_encoder(video);
    if (*video->draft)
        (void)remove(video->draft);
    *video = (struct video){0};
}
