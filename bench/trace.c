#include "bench/trace.h"

#include <tulle/diagnostics.h>

enum thread { FRAMES, KERNELS };

void tl_trace_scene(struct trace *trace, const json_t *label)
{
    fputs(trace->scenes++ ? ",\n" : "{\"traceEvents\":[\n", trace->file);
    fprintf(trace->file, "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":",
            trace->scenes);
    json_dumpf(label, trace->file, JSON_ENCODE_ANY);
    fputs("}}", trace->file);
}

/* The format's times are in microseconds. The names are identifiers, so need no escapes. */
static void add_span(const struct trace *trace, enum thread thread, const char *name, double start,
                     double seconds)
{
    fprintf(trace->file,
            ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"name\":\"%s\",\"ts\":%.3f,\"dur\":%.3f}",
            trace->scenes, (int)thread, name, 1e6 * start, 1e6 * seconds);
}

void tl_trace_frame(const struct trace *trace, const tulle_world *world, int frame)
{
    const tulle_kernel_event *first = tulle_kernel_event_at(world, 0), *event = NULL;
    if (!first)
        return;
    double end = first->start;
    for (size_t row = 0; (event = tulle_kernel_event_at(world, row)) != NULL; row++) {
        add_span(trace, KERNELS, event->name, event->start, event->seconds);
        end = event->start + event->seconds;
    }
    char name[32];
    snprintf(name, sizeof name, "frame %d", frame);
    add_span(trace, FRAMES, name, first->start, end - first->start);
}

void tl_trace_end(const struct trace *trace)
{
    fputs(trace->scenes ? "\n]}\n" : "{\"traceEvents\":[]}\n", trace->file);
}
