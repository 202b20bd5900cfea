#include "viewer/files/recording.h"

#include "base/vector.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int is_frame_file(const struct dirent *file)
{
    const char *mark = strrchr(file->d_name, '_');
    size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    return digits >= 4 && digits <= 6 &&
           (!strcmp(mark + 1 + digits, ".obj") || !strcmp(mark + 1 + digits, ".ply"));
}

static size_t stem_length(const char *file)
{
    return (size_t)(strrchr(file, '_') - file);
}

static uint32_t number_in(const char *file)
{
    return (uint32_t)strtoul(file + stem_length(file) + 1, NULL, 10);
}

struct track *recording_track(const struct recording *recording, const char *name,
                              const char *suffix)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < recording->track_count; i++) {
        struct track *track = &recording->tracks[i];
        if (!strncmp(track->name, name, length) && !strcmp(track->name + length, suffix))
            return track;
    }
    return NULL;
}

static int is_cache_file(const struct dirent *file)
{
    const char *dot = strrchr(file->d_name, '.');
    return dot && (!strcmp(dot, ".pc2") || !strcmp(dot, ".mdd") || !strcmp(dot, ".xml"));
}

/* Numbered meshes come first, and then the first cache of that name. */
static tulle_status add_cache(struct recording *recording, const char *file, double fps,
                              tulle_error *error)
{
    struct track *track = &recording->tracks[recording->track_count];
    char path[PATH_MAX];
    snprintf(track->name, sizeof track->name, "%.*s", (int)(strrchr(file, '.') - file), file);
    if (recording_track(recording, track->name, ""))
        return TULLE_OK;
    snprintf(path, sizeof path, "%s/%s", recording->folder, file);
    TRY(tulle_cache_read(path, fps, &track->cache, error));
    recording->track_count++;
    recording->last_frame = (uint32_t)fmax(
        recording->last_frame, round(tulle_cache_channel_at(track->cache, 0)->last_frame));
    return TULLE_OK;
}

static tulle_status add_caches(struct recording *recording, double fps, tulle_error *error)
{
    struct dirent **files = NULL;
    int count = scandir(recording->folder, &files, is_cache_file, alphasort);
    struct track *tracks =
        count > 0 ? calloc(recording->track_count + (size_t)count, sizeof *tracks) : NULL;
    tulle_status status = tracks || count <= 0 ? TULLE_OK : OUT_OF_MEMORY(error);
    if (tracks) {
        memcpy(tracks, recording->tracks, recording->track_count * sizeof *tracks);
        free(recording->tracks);
        recording->tracks = tracks;
    }
    for (int i = 0; i < count; i++) {
        if (status == TULLE_OK)
            status = add_cache(recording, files[i]->d_name, fps, error);
        free(files[i]);
    }
    free(files);
    return status;
}

tulle_status recording_open(struct recording *recording, const char *folder, double fps,
                            tulle_error *error)
{
    *recording = (struct recording){.folder = folder, .scale = 1};
    recording->file_count = scandir(folder, &recording->files, is_frame_file, alphasort);
    if (recording->file_count < 0)
        return FAIL(error, TULLE_BAD_INPUT, "%s: %s", folder, strerror(errno));
    recording->tracks = calloc((size_t)recording->file_count + 1, sizeof *recording->tracks);
    if (!recording->tracks)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < recording->file_count; i++) {
        const char *file = recording->files[i]->d_name;
        struct track *next = &recording->tracks[recording->track_count];
        snprintf(next->name, sizeof next->name, "%.*s", (int)stem_length(file), file);
        recording->track_count += !recording_track(recording, next->name, "");
        if (number_in(file) > recording->last_frame)
            recording->last_frame = number_in(file);
    }
    return add_caches(recording, fps, error);
}

void recording_close(struct recording *recording)
{
    for (size_t i = 0; i < recording->track_count; i++) {
        tulle_mesh_destroy(recording->tracks[i].numbered);
        tulle_cache_destroy(recording->tracks[i].cache);
        free(recording->tracks[i].positions);
    }
    for (int i = 0; i < recording->file_count; i++)
        free(recording->files[i]);
    free(recording->files);
    free(recording->tracks);
    *recording = (struct recording){0};
}

static tulle_status read_numbered(const struct recording *recording, struct track *track,
                                  uint32_t frame, tulle_error *error)
{
    const char *best = NULL;
    size_t length = strlen(track->name);
    for (int i = 0; i < recording->file_count; i++) {
        const char *file = recording->files[i]->d_name;
        if (stem_length(file) == length && !strncmp(file, track->name, length) &&
            (!best || (number_in(file) <= frame && number_in(file) > number_in(best))))
            best = file;
    }
    if (!best || best == track->file)
        return TULLE_OK;
    char path[PATH_MAX];
    tulle_mesh *mesh = NULL;
    snprintf(path, sizeof path, "%s/%s", recording->folder, best);
    TRY(tulle_mesh_read(path, &mesh, error));
    tulle_mesh_destroy(track->numbered);
    track->numbered = mesh;
    track->mesh = *mesh;
    track->file = best;
    return TULLE_OK;
}

tulle_status recording_read(const struct recording *recording, struct track *track, uint32_t frame,
                            tulle_error *error)
{
    const tulle_cache_channel *channel =
        track->cache ? tulle_cache_channel_at(track->cache, 0) : NULL;
    if (!channel)
        TRY(read_numbered(recording, track, frame, error));
    else if (channel->count != track->mesh.vertex_count || channel->width != 3)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s: the cache of \"%s\" has %zu points, but its scene now has %zu",
                    recording->folder, track->name, channel->count, track->mesh.vertex_count);
    double *positions =
        realloc(track->positions, (3 * track->mesh.vertex_count + 1) * sizeof *positions);
    if (!positions)
        return OUT_OF_MEMORY(error);
    track->mesh.positions = track->positions = positions;
    if (channel)
        TRY(tulle_cache_get(track->cache, 0, frame, positions, error));
    for (size_t i = 0; i < track->mesh.vertex_count; i++) {
        v3 at =
            v3_scale(v3_at(channel ? positions : track->numbered->positions, i), recording->scale);
        v3_put(positions, i, recording->z_up ? (v3){at.x, at.z, -at.y} : at);
    }
    return TULLE_OK;
}

bool recording_has(const struct recording *recording, uint32_t frame)
{
    for (int i = 0; i < recording->file_count; i++)
        if (number_in(recording->files[i]->d_name) == frame)
            return true;
    return recording->file_count <= 0;
}
