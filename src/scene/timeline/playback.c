/* While a cache plays, the cloth's free vertices are pinned and moved kinematically, so other
 * objects still collide with it. The scene's own pins follow their keyframes throughout, and are
 * not affected when the solver takes over. */
#include "scene/timeline/playback.h"

#include "base/motion.h"
#include "scene/keys/values.h"
#include "scene/timeline/animation.h"
#include "world/jumps/lookahead.h"

#define FOREVER UINT32_MAX

struct playback {
    const struct point_cache *positions, *velocities; /* the second may be NULL */
    double from;                                      /* the cache's frame at the scene's 0 */
    uint32_t frames;                                  /* played before the solver takes over */
    double fps;
    struct axes axes; /* a cache is in world space, as a run writes it */
    uint32_t *free_vertices;
    size_t free_count;
    double *poses, *scratch;
};

/* Maya and tulle name an object's channels NAME_positions and NAME_velocities. */
static const struct point_cache *velocities_of(const struct point_cache *channels,
                                               const struct point_cache *positions)
{
    const char *suffix = positions->name ? strrchr(positions->name, '_') : NULL;
    size_t length = suffix ? (size_t)(suffix - positions->name) : 0;
    for (const struct point_cache *at = channels; suffix && at; at = at->next)
        if (strncmp(at->name, positions->name, length) == 0 &&
            strcmp(at->name + length, "_velocities") == 0 && at->width == 3 &&
            at->vertex_count == positions->vertex_count)
            return at;
    return NULL;
}

static bool list_free_vertices(const struct object_spec *cloth, struct pool *pool,
                               struct playback *playback)
{
    size_t count = cloth->mesh.vertex_count;
    bool *pinned = TAKE(pool, bool, count);
    playback->free_vertices = TAKE(pool, uint32_t, count);
    playback->poses = TAKE(pool, double, 3 * count * tl_poses_a_frame(playback->positions));
    playback->scratch = TAKE(pool, double, 3 * count);
    if (pool->failed)
        return false;
    for (size_t i = 0; i < cloth->pin_count; i++)
        for (size_t k = 0; k < cloth->pins[i].selection.count; k++)
            pinned[cloth->pins[i].selection.vertices[k]] = !cloth->pins[i].frees;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (!pinned[vertex])
            playback->free_vertices[playback->free_count++] = vertex;
    return true;
}

/* Makes a channel's samples the keys of an attribute. */
static tulle_status key_attribute(const struct node *node, const struct point_cache *channels,
                                  struct object_spec *cloth)
{
    struct pool *pool = node->document->pool;
    const struct playback *playback = cloth->playback;
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++)
        if (strcmp(row->name, node->key) == 0 && (row->owners & TULLE_ON_CLOTH))
            break;
    if (!row || row->domain != TULLE_PER_VERTEX)
        return REFUSE_AT(node, "is no attribute of a cloth's vertices; see `tulle attributes`");
    const struct point_cache *channel = NULL;
    TRY(tl_choose_channel(node, channels, 1, cloth, &channel));
    size_t keys = channel->sample_count, count = channel->vertex_count;
    struct attribute_spec **last = &cloth->settings;
    while (*last)
        last = &(*last)->next;
    double *times = TAKE(pool, double, keys), *numbers = TAKE(pool, double, keys *count);
    *last = TAKE(pool, struct attribute_spec, 1);
    if (!*last || !times || !numbers)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t key = 0; key < keys; key++)
        times[key] = (channel->frames[key] - playback->from) / playback->fps;
    for (size_t i = 0; i < keys * count; i++)
        numbers[i] = channel->points[i];
    **last = (struct attribute_spec){
        .attribute = row, .times = times, .key_count = keys, .numbers = numbers, .count = count};
    return TULLE_OK;
}

static tulle_status key_attributes(const struct node *list, const struct point_cache *channels,
                                   struct object_spec *cloth)
{
    if (list->json && !json_is_object(list->json))
        return EXPECTED(list, "an object that gives a channel's name for each attribute");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (list->json, key, value) {
        struct node member = member_of(list, key);
        TRY(key_attribute(&member, channels, cloth));
    }
    return TULLE_OK;
}

tulle_status tl_read_playback(const struct node *node, struct object_spec *cloth)
{
    if (!node->json)
        return TULLE_OK;
    struct pool *pool = node->document->pool;
    struct node file = json_is_object(node->json) ? member_of(node, "file") : *node;
    struct node channel = member_of(node, "channel");
    struct node from = member_of(node, "from");
    struct node frames = member_of(node, "frames");
    struct node attributes = member_of(node, "attributes");
    if (json_is_object(node->json))
        TRY(tl_check_keys(
            node, KEYS("file", "channel", "from", "frames", "attributes", "units", "up"), NULL));
    struct playback *playback = cloth->playback = TAKE(pool, struct playback, 1);
    struct point_cache *channels = TAKE(pool, struct point_cache, 1);
    if (!playback || !channels)
        return OUT_OF_MEMORY(node->document->error);
    *playback = (struct playback){.frames = FOREVER, .fps = tl_fps_of(node)};
    struct node top = top_of(node);
    TRY(tl_read_axes(&top, &playback->axes));
    TRY(tl_read_axes(node, &playback->axes));
    TRY(tl_load_cache(&file, &cloth->cache_path, channels));
    TRY(tl_choose_channel(&channel, channels, 3, cloth, &playback->positions));
    playback->velocities = velocities_of(channels, playback->positions);
    TRY(tl_node_number(&from, 0, tl_last_cached_frame(playback->positions), &playback->from));
    TRY(tl_node_integer(&frames, 0, TULLE_MAX_FRAMES, &playback->frames));
    if (!list_free_vertices(cloth, pool, playback))
        return OUT_OF_MEMORY(node->document->error);
    return key_attributes(&attributes, channels, cloth);
}

double tl_end_of_playback(const struct object_spec *cloth)
{
    const struct playback *playback = cloth->playback;
    if (!playback)
        return 0;
    double frames = playback->frames == FOREVER
                        ? tl_last_cached_frame(playback->positions) - playback->from
                        : playback->frames;
    return frames / playback->fps;
}

/* The cache's pose with the cloth's keyframed transform undone, since the world will apply that. */
static void pose_at(const struct object_spec *cloth, double frame, double *pose)
{
    const struct playback *playback = cloth->playback;
    struct affine keyed = tl_transform_at(&cloth->motion, frame / playback->fps);
    memcpy(pose, cloth->mesh.positions, 3 * cloth->mesh.vertex_count * sizeof *pose);
    tl_cache_at(playback->positions, playback->from + frame, playback->scratch);
    for (size_t i = 0; i < playback->free_count; i++) {
        uint32_t vertex = playback->free_vertices[i];
        v3_put(pose, vertex,
               affine_undo(&keyed, to_world(playback->axes, v3_at(playback->scratch, vertex))));
    }
}

/* Gives the cloth the cache's own velocities, or else central differences of its positions. */
static tulle_status set_cached_velocities(tulle_world *world, const struct object_spec *cloth,
                                          tulle_error *error)
{
    const struct playback *playback = cloth->playback;
    const struct point_cache *positions = playback->positions;
    size_t count = cloth->mesh.vertex_count;
    double frame = playback->from + playback->frames, *velocities = playback->poses;
    if (playback->velocities) {
        tl_cache_at(playback->velocities, frame, velocities);
    } else {
        double half_span = fmin(1, positions->frames_a_sample), early = fmax(0, frame - half_span);
        double late = fmax(frame, fmin(frame + half_span, tl_last_cached_frame(positions)));
        tl_cache_at(positions, early, playback->scratch);
        tl_cache_at(positions, late, velocities);
        double rate = late > early ? playback->fps / (late - early) : 0;
        for (size_t i = 0; i < 3 * count; i++)
            velocities[i] = rate * (velocities[i] - playback->scratch[i]);
    }
    for (size_t i = 0; i < count; i++)
        v3_put(velocities, i, to_world(playback->axes, v3_at(velocities, i)));
    return tulle_set_velocities(world, cloth->shown.handle, 0, count, velocities, error);
}

tulle_status tl_start_playback(tulle_world *world, const struct object_spec *cloth,
                               tulle_error *error)
{
    const struct playback *playback = cloth->playback;
    if (!playback)
        return TULLE_OK;
    tulle_object handle = cloth->shown.handle;
    size_t count = cloth->mesh.vertex_count;
    TRY(tulle_get_positions(world, handle, 0, count, playback->poses, error));
    tl_cache_at(playback->positions, playback->from, playback->scratch);
    for (size_t i = 0; i < playback->free_count; i++) {
        uint32_t vertex = playback->free_vertices[i];
        v3_put(playback->poses, vertex, to_world(playback->axes, v3_at(playback->scratch, vertex)));
    }
    TRY(tulle_set_positions(world, handle, 0, count, playback->poses, error));
    if (playback->frames == 0)
        return set_cached_velocities(world, cloth, error);
    return tulle_pin(world, handle, playback->free_vertices, playback->free_count, NULL, error);
}

tulle_status tl_feed_playback(tulle_world *world, const struct object_spec *cloth, uint32_t frame,
                              tulle_error *error)
{
    const struct playback *playback = cloth->playback;
    if (!playback || playback->frames == 0 || frame > playback->frames)
        return TULLE_OK;
    tulle_object handle = cloth->shown.handle;
    size_t count = 0, poses = tl_poses_a_frame(playback->positions);
    TRY(tulle_count(world, handle, &count, NULL, error));
    if (count != cloth->mesh.vertex_count)
        return FAIL(error, TULLE_BAD_INPUT, "\"%s\" was cut or torn while its cache played",
                    cloth->shown.name);
    if (frame == playback->frames) {
        TRY(tulle_unpin(world, handle, playback->free_vertices, playback->free_count, error));
        return set_cached_velocities(world, cloth, error);
    }
    for (size_t i = 0; i < poses; i++)
        pose_at(cloth, frame + (double)(i + 1) / (double)poses, playback->poses + 3 * count * i);
    TRY(tulle_sweep(world, handle, playback->poses, poses, error));
    if (!tl_may_jump(world, handle, 1 / playback->fps))
        return TULLE_OK;
    pose_at(cloth, frame + 2.0, playback->poses);
    return tl_foresee(world, handle, 1 / playback->fps, playback->poses, NULL, error);
}
