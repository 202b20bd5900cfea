/* A run's output. Frames are captured between steps, and a thread writes them during the next. */
#ifndef TL_SCENE_OUTPUT_OUTPUT_H
#define TL_SCENE_OUTPUT_OUTPUT_H

#include "base/files/takeover.h"
#include "io/appearance/mtl.h"
#include "scene/output/capture.h"

#include <pthread.h>

struct held_frame {
    struct pool pool;
    struct frame frame;
};

/* The captured frames of one written mesh. */
struct track {
    const struct written_mesh *source;
    struct held_frame first, before, now; /* at opening, and the last two captured */
};

#define MANIFEST_NAME ".tulle-run"
#define REPORT_NAME "report.json"
#define REPORT_TEMPORARY_NAME REPORT_NAME TEMPORARY_SUFFIX
#define CHECKPOINT_NAME "checkpoint.tulle"
#define CHECKPOINT_MAGIC "TULLECKP"
#define KEPT_CHECKPOINT_NAME "checkpoint_%04u.tulle"

enum { MOST_FORMATS = 16 };

struct tulle_output {
    struct pool pool;
    tulle_scene *scene;
    const char *folder, *report_path, *report_temporary_path, *checkpoint_path;
    struct takeover takeover;
    struct sampling_times timeline;
    struct capture_options options;
    const struct format *formats[MOST_FORMATS];
    size_t format_count;
    struct side_file *side_files; /* material libraries and textures */
    json_t *measures; /* a row for each frame written; NULL unless they were asked for */
    json_t *forces;   /* the report's */
    json_t *choices;  /* what a resumed run must have in common with the one before */
    bool resumed, keep_checkpoints, overwrite;
    uint32_t resume_from; /* 0 for the latest checkpoint */
    uint32_t first_frame, checkpoint_every;

    /* While `busy`, only the thread touches these. */
    struct manifest manifest;
    struct track *tracks;
    size_t track_count;
    struct recording *recordings; /* for each track, one for each format */
    size_t recording_count;
    size_t written;       /* samples */
    tulle_status failure; /* the first; nothing is written after it */
    tulle_error cause;

    pthread_t thread;
    bool busy;
};

/* Checks the definition, and sets up the recordings. It touches no file. */
tulle_status tl_configure_output(tulle_output *output, const tulle_output_def *def,
                                 tulle_error *error);

/* Brings the scene from its start to the folder's checkpoint, if there is one. */
tulle_status tl_restore_checkpoint(tulle_output *output, tulle_error *error);

/* Decides which of the folder's files a run from `first_frame` must remove, or refuses. It touches
 * none. `restored` says that the folder's checkpoint has been found to be this scene's. */
tulle_status tl_select_stale_files(tulle_output *output, bool restored, tulle_error *error);

/* Removes those files, and writes the manifest, the materials and the labels. */
tulle_status tl_begin_files(tulle_output *output, tulle_error *error);

/* Lists the kept checkpoint of the scene's present frame, before it is written. */
tulle_status tl_claim_kept_checkpoint(tulle_output *output, tulle_error *error);

/* Fills the manifest and its owner from the folder's report, or else, where the run is resumed from
 * a checkpoint, from this run's settings. */
tulle_status tl_adopt_unlisted_run(tulle_output *output, bool has_checkpoint, tulle_error *error);

/* One hash for a report's `inputs`. */
void tl_hash_inputs(const json_t *inputs, char hash[HASH_TEXT_SIZE]);

/* Appends the current frame's rows to the report's `forces`, unless it has them. */
tulle_status tl_record_forces(const tulle_scene *scene, json_t *rows, tulle_error *error);

/* The report's `written`. */
json_t *tl_list_written(const tulle_output *output);
tulle_status tl_write_report(tulle_output *output, const char *failure, tulle_error *error);

#endif
