/* One object's frames on their way to disk, in one format.
 *
 * A format of one file grows as STEM.EXTENSION.part, to which samples are only ever appended. So
 * whatever ends a run, the samples that were synced can be taken up again. */
#ifndef TL_RECORDING_H
#define TL_RECORDING_H

#include "io/frame.h"
#include "io/stream/file.h"
#include "io/stream/sink.h"

/* Which instants a run writes: frame 0, each multiple of `every`, and the last. */
struct sampling_times {
    double fps;
    uint32_t every, last_frame;
    uint32_t samples; /* a frame; above 1 only where `every` is 1 */
};

static inline size_t planned_samples(const struct sampling_times *timeline)
{
    size_t spans = ((size_t)timeline->last_frame + timeline->every - 1) / timeline->every;
    return 1 + spans * timeline->samples;
}

static inline double frame_of_sample(const struct sampling_times *timeline, size_t sample)
{
    return fmin((double)sample * timeline->every / timeline->samples, timeline->last_frame);
}

/* The caller fills the first part and zeroes the rest. */
struct recording {
    const char *extension;
    const struct frame_writer *writer;
    struct manifest *manifest; /* of the folder */
    const char *folder, *name;
    struct sampling_times timeline;
    struct axes axes;
    struct frame model; /* the object now; it tells which channels are written */
    bool changes;       /* later frames may have other faces */

    struct pool pool;
    size_t written, synced; /* samples */
    void *own;              /* the writer's */
    const char *path, *temporary_path, *spare_path;
    FILE *temporary;
    size_t headed;           /* the samples that the temporary file's head counts */
    uint64_t temporary_size; /* up to the end of the last whole sample */
};

enum { SIDE_PICTURES = 1, SIDE_LIBRARY = 2 };

/* Only `add` is required. A call that returns false has met a file that is cut short. */
struct frame_writer {
    bool numbered;       /* a file a sample, STEM_0000.EXTENSION */
    bool any_faces;      /* they may change from sample to sample */
    bool channels;       /* it holds velocities and scalars */
    bool always_fit;     /* it holds strain and stress unasked */
    bool world_axes;     /* the format prescribes metres and Y up */
    const char *beside;  /* the extension of a second file, which `describe` writes */
    unsigned side_files; /* the SIDE_ files that its materials need beside it */

    /* Refuses what the format cannot hold, and sets up `own`. It touches no file. */
    tulle_status (*plan)(struct recording *recording, tulle_error *error);
    /* What a file of `count` samples begins with. */
    void (*head)(const struct recording *recording, size_t count, struct sink *sink);
    /* Writes sample number `recording->written`. */
    void (*add)(struct recording *recording, const struct frame *frame, struct sink *sink);
    /* Copies the first `recording->written` samples of an old temporary file or finished file. */
    bool (*salvage)(struct recording *recording, FILE *old, struct sink *sink);
    /* Writes the finished file from the temporary file, where a new head in the old one's place
     * won't do. */
    bool (*assemble)(struct recording *recording, FILE *temporary, struct sink *sink);
    void (*describe)(const struct recording *recording, struct sink *sink);
};

/* Checks what can be checked before the run. It touches no file. */
tulle_status tl_recording_plan(struct recording *recording, tulle_error *error);

/* Goes on after the first `kept` samples that an earlier run left, if that is above 0. */
tulle_status tl_recording_open(struct recording *recording, size_t kept, tulle_error *error);

/* Adds the next sample of the timeline. The frame is in the world's axes. */
tulle_status tl_recording_add(struct recording *recording, const struct frame *frame,
                              tulle_error *error);

/* Returns once the samples so far would outlast a power cut. */
tulle_status tl_recording_sync(struct recording *recording, tulle_error *error);

/* Publishes the samples so far, if there are any, and frees the recording in any state. */
tulle_status tl_recording_end(struct recording *recording, tulle_error *error);

/* A sample's own file; NULL where memory ran out. One between frames has thousandths after its
 * frame: cape_0012.250.obj. */
const char *tl_numbered_path(const struct recording *recording, size_t sample, struct pool *pool);

/* Whether the recording could have made a file of this name. `frame` is that of a finished,
 * numbered file; -1 for one that tl_recording_open reads; and infinite for any other. */
bool tl_recording_owns(const struct recording *recording, const char *file, double *frame);

/* One frame as an OBJ file. Materials are left out unless tl_name_materials has named them. */
tulle_status tl_write_obj(const char *path, const struct frame *frame, tulle_error *error);

#endif
