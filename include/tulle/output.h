/* The files that a run of a scene writes: frames, checkpoints and the report. */
#ifndef TULLE_OUTPUT_H
#define TULLE_OUTPUT_H

#include <tulle/scene.h>

enum { TULLE_MAX_SAMPLES = 100 };

typedef struct tulle_output tulle_output;

typedef struct tulle_output_def {
    size_t size;        /* set by tulle_default_output_def */
    const char *folder; /* made, with its parents, if it is missing */
    const char *format; /* names from tulle_output_format_at, such as "obj,pc2"; "obj" by default */
    uint32_t every;     /* frames between those written; 1 by default */
    uint32_t last_frame; /* written too, whatever `every` is */
    bool measure;     /* report the intersections (`crossings`) and strain of each frame written */
    bool velocities;  /* write them too, in the formats that can hold them */
    bool fit;         /* likewise strain, stress and pressure, which vtk always has */
    uint32_t samples; /* a frame, for motion blur; 1 by default. The others are interpolated. */
    /* Go on from the folder's checkpoint, or from the start if it has none. A scene that is past
     * its start goes on from where it is. The files keep the frames up to there, and lose later
     * ones. The scene and this definition must be as they were, but for `last_frame`. */
    bool resume;
    uint32_t checkpoint_every; /* frames, and the last too; 0 for never, or as in the resumed run */
    bool keep_checkpoints;     /* each also stays, under its frame's number */
    /* Resume from the kept checkpoint of this frame, unless it is 0. The scene may have been
     * edited, as long as it has the same objects. */
    uint32_t resume_from;
    /* Unless it is 0, also replace files that this scene's earlier run did not write, or that have
     * been changed since. It is this wide so that the struct ends without padding. */
    uint64_t overwrite;
} tulle_output_def;

TULLE_API void tulle_init_output_def(tulle_output_def *def, size_t size);

static inline tulle_output_def tulle_default_output_def(void)
{
    tulle_output_def def;
    tulle_init_output_def(&def, sizeof def);
    return def;
}

/* tulle_scene_load_text, for a scene that `output` will record. Where that resumes a run, the scene
 * takes its generated meshes from the checkpoint, and its files are read as that run's release read
 * them. tulle_output_open would otherwise load them a second time where that makes a difference. */
TULLE_API tulle_status tulle_scene_load_for(const char *path, const char *text,
                                            const tulle_world_def *def,
                                            const tulle_output_def *output, tulle_scene **scene,
                                            tulle_error *error);

/* The formats' names, from 0; NULL past the last. */
TULLE_API const char *tulle_output_format_at(size_t index);

/* Whether the file is the scene's own, one that was read for it, or one of its materials' files. */
TULLE_API bool tulle_scene_has_input(const tulle_scene *scene, const char *path);

/* Removes what this scene's earlier run wrote in the folder. It refuses, and touches nothing, if
 * any other file is in the way, or if another run has the folder. The scene must outlive the
 * output. */
TULLE_API tulle_status tulle_output_open(tulle_scene *scene, const tulle_output_def *def,
                                         tulle_output **output, tulle_error *error);

/* Writes the scene's current frame if it is due. Call it at the start and after each step. A
 * thread does the writing, so a failure to write is reported by the next call on this output. */
TULLE_API tulle_status tulle_output_write(tulle_output *output, tulle_error *error);

/* Returns once all frames so far are on the disk, where they outlast a kill or a power cut. */
TULLE_API tulle_status tulle_output_sync(tulle_output *output, tulle_error *error);

/* Syncs, and then stores the whole state in the folder, for `resume`. Call it after
 * tulle_output_write. It is refused once the caller has edited the world's objects or settings. */
TULLE_API tulle_status tulle_output_checkpoint(tulle_output *output, tulle_error *error);

/* Completes the files with the frames so far, writes report.json, and frees the output whatever
 * the status. `failure` says why the run stopped early, or is NULL. */
TULLE_API tulle_status tulle_output_close(tulle_output *output, const char *failure,
                                          tulle_error *error);

#endif
