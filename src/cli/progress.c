#include "cli/progress.h"

#include "base/stopwatch.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 72 };
#define REDRAW_SECONDS 0.1

struct progress tl_progress_begin(uint32_t total)
{
    struct progress progress = {
        .visible = total > 0 && isatty(STDERR_FILENO), .total = total, .began = seconds_now()};
    tl_progress_show(&progress, 0);
    return progress;
}

static void format_time_left(char *text, size_t size, double seconds)
{
    long whole = lround(ceil(seconds));
    if (whole >= 3600)
        snprintf(text, size, ", %ld:%02ld:%02ld left", whole / 3600, whole / 60 % 60, whole % 60);
    else
        snprintf(text, size, ", %ld:%02ld left", whole / 60, whole % 60);
}

void tl_progress_show(struct progress *progress, uint32_t done)
{
    double time = seconds_now();
    if (!progress->visible || (done > 1 && time - progress->drawn < REDRAW_SECONDS))
        return;
    progress->drawn = time;
    char bar[BAR_WIDTH + 1] = "";
    for (uint64_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = (i + 1) * progress->total <= (uint64_t)done * BAR_WIDTH ? '#' : '.';
    char left[48] = "";
    if (done > 0)
        format_time_left(left, sizeof left,
                         (time - progress->began) / done * (progress->total - done));
    char line[128];
    snprintf(line, sizeof line, "[%s] frame %u/%u%s", bar, done, progress->total, left);
    fprintf(stderr, "\r%-*s", LINE_WIDTH, line);
}

void tl_progress_end(const struct progress *progress)
{
    if (progress->visible)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
