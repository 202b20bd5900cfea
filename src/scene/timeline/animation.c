#include "scene/timeline/animation.h"

#include "base/intake_rules.h"
#include "scene/keys/values.h"
#include "world/jumps/lookahead.h"

#include <stdlib.h>

tulle_status tl_load_cache(const struct node *node, const char **path, struct point_cache *channels)
{
    const struct document *document = node->document;
    TRY(tl_read_path(node, path));
    TRY(tl_blame(node, tl_read_cache(*path, document->pool, channels, document->error)));
    return tl_clock_cache(channels, tl_fps_of(node), document->pool, document->error);
}

/* Higher for a likelier channel of positions, and 0 for one that is something else. */
static int rank_of(const struct point_cache *channel, const struct object_spec *object)
{
    const char *name = channel->name ? channel->name : "", *own = object->shown.name;
    const char *suffix = strrchr(name, '_');
    if (channel->width != 3 || (suffix && tl_is_listed(suffix, KEYS("_velocities", "_velocity"))))
        return 0;
    if (suffix && strcmp(suffix, "_normals") == 0 && !tl_reads_as_1_0())
        return 0;
    bool is_own = own && strncmp(name, own, strlen(own)) == 0 &&
                  tl_is_listed(name + strlen(own), KEYS("", "_positions"));
    return is_own ? 3 : 1 + (channel->vertex_count == object->mesh.vertex_count);
}

static tulle_status refuse_channel(const struct node *node, const struct point_cache *channels,
                                   const char *why)
{
    char names[512] = "";
    for (const struct point_cache *at = channels; at && at->name; at = at->next)
        snprintf(names + strlen(names), sizeof names - strlen(names), " \"%s\"", at->name);
    if (!*names)
        return REFUSE_AT(node, "only an nCache has channels");
    return EXPECTED(node, "the name of %s (the cache has%s)", why, names);
}

tulle_status tl_choose_channel(const struct node *node, const struct point_cache *channels,
                               size_t width, const struct object_spec *object,
                               const struct point_cache **chosen)
{
    const char *name = json_string_value(node->json);
    int best = 0, ties = 0;
    for (const struct point_cache *at = channels; at; at = at->next) {
        bool is_named = name && at->name && strcmp(name, at->name) == 0 && at->width == width;
        int rank = node->json ? is_named : rank_of(at, object);
        ties = rank > best ? 0 : ties + (rank == best);
        if (rank > best) {
            best = rank;
            *chosen = at;
        }
    }
    if (best == 0 || ties > 0)
        return refuse_channel(node, channels,
                              width == 3 ? "a channel of positions" : "a channel of numbers");
    if ((*chosen)->vertex_count == object->mesh.vertex_count)
        return TULLE_OK;
    return REFUSE_AT(node->json ? node : node->parent, "%s has %zu vertices, but %s has %zu",
                     object->cache_path ? object->cache_path : object->animation_path,
                     (*chosen)->vertex_count, object->mesh_path, object->mesh.vertex_count);
}

/* A cache whose file tells where it starts. */
struct placed_cache {
    struct object_spec *object;
    double start, end; /* in its exporter's frames */
    double origin;     /* the exporter's frame that is the scene's 0, but for `start_frame` */
};

static int by_start(const void *first, const void *second)
{
    const struct placed_cache *a = first, *b = second;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->object > b->object) - (a->object < b->object);
}

/* Caches that overlap or adjoin in time belong to one shot, and keep their offsets. One that starts
 * at frame 1 is not delayed behind one that starts at 0: programs count from either, and tulle's
 * own caches always from 0. */
static void align_caches(struct placed_cache *caches, size_t count, double fps)
{
    const double longest_frame = 1 / 23.9; /* s, of the usual rates */
    qsort(caches, count, sizeof *caches, by_start);
    double origin = 0, end = -INFINITY;
    for (struct placed_cache *each = caches; each < caches + count; each++) {
        struct point_cache *cache = &each->object->animation;
        double frame = cache->seconds ? longest_frame * fps : 1;
        if (each->start > end + frame || (origin == 0 && each->start <= frame))
            origin = each->start;
        end = fmax(end, each->end);
        each->origin = origin;
        cache->delay = each->start - origin;
    }
}

/* A `start_frame` that would be past the end of every cache is taken as a frame in the exporter's
 * numbering, and converted. */
static void convert_start_frame(const struct placed_cache *caches, size_t count,
                                struct scene_spec *spec)
{
    for (size_t i = 0; i < spec->object_count; i++)
        if (spec->objects[i].animation.points &&
            spec->start_frame <= tl_last_cached_frame(&spec->objects[i].animation))
            return;
    for (size_t i = 0; i < count; i++) {
        if (spec->start_frame >= caches[i].origin && spec->start_frame < caches[i].end &&
            caches[i].origin > 0) {
            spec->start_frame = (uint32_t)round(spec->start_frame - caches[i].origin);
            return;
        }
    }
}

static bool warn_of_start(const struct placed_cache *cache, struct scene_spec *spec)
{
    const char *name = cache->object->shown.name;
    double wait = cache->start - cache->origin - spec->start_frame;
    if (cache->start == 0 && wait <= 0)
        return true;
    const char *text =
        wait > 0 ? tl_print(spec->pool,
                            "the cache of \"%s\" starts at its frame %.7g, after another's, so it "
                            "holds its first pose until frame %.7g; \"animation_start\" moves it",
                            name, cache->start, wait)
                 : tl_print(spec->pool, "frame 0 shows frame %.7g of the cache of \"%s\"",
                            cache->start - wait, name);
    return tl_add_notice(spec, spec->pool, text);
}

static bool warn_of_rate(const struct node *top, struct scene_spec *spec)
{
    for (size_t i = 0; !member_of(top, "fps").json && i < spec->object_count; i++) {
        const struct point_cache *cache = &spec->objects[i].animation;
        if (cache->sample_count > 1 && !cache->seconds)
            return tl_add_notice(
                spec, spec->pool,
                tl_print(spec->pool,
                         "the cache of \"%s\" tells no frame rate, so it plays at %g frames a "
                         "second; give the scene the \"fps\" that it was exported at",
                         spec->objects[i].shown.name, spec->fps));
    }
    return true;
}

tulle_status tl_time_animations(const struct node *top, struct scene_spec *spec)
{
    struct node list = member_of(top, "objects");
    struct placed_cache *caches = TAKE(spec->pool, struct placed_cache, spec->object_count);
    if (!caches)
        return OUT_OF_MEMORY(top->document->error);
    size_t count = 0;
    for (size_t i = 0; i < spec->object_count; i++) {
        struct node node = item_of(&list, i), start = member_of(&node, "animation_start");
        struct point_cache *cache = &spec->objects[i].animation;
        if (start.json && !cache->points)
            return REFUSE_AT(&start, "needs an \"animation\" that is a point cache");
        if (start.json)
            cache->delay = spec->objects[i].animation_start;
        if (!start.json && cache->has_start && !tl_reads_as_1_0())
            caches[count++] = (struct placed_cache){&spec->objects[i], cache->start,
                                                    cache->start + tl_last_cached_frame(cache), 0};
    }
    align_caches(caches, count, spec->fps);
    convert_start_frame(caches, count, spec);
    bool added = warn_of_rate(top, spec);
    for (size_t i = 0; added && i < count; i++)
        added = warn_of_start(&caches[i], spec);
    return added ? TULLE_OK : OUT_OF_MEMORY(top->document->error);
}

void tl_pose_at(const struct object_spec *object, double frame, double *positions)
{
    tl_cache_at(&object->animation, frame, positions);
    for (size_t i = 0; i < object->animation.vertex_count; i++) {
        v3 point = v3_at(positions, i);
        v3_put(positions, i,
               object->sewing ? to_world(object->sewn_axes, point) : placed_by(object, point));
    }
}

tulle_status tl_feed_animation(tulle_world *world, const struct object_spec *object, uint32_t frame,
                               double seconds, tulle_error *error)
{
    const struct point_cache *animation = &object->animation;
    if (!animation->points || frame >= tl_last_cached_frame(animation))
        return TULLE_OK; /* the world holds the last pose that it was given */
    size_t count = tl_poses_a_frame(animation);
    for (size_t pose = 0; pose < count; pose++)
        tl_pose_at(object, frame + (double)(pose + 1) / (double)count,
                   object->poses + pose * 3 * animation->vertex_count);
    tulle_object handle = object->shown.handle;
    TRY(tulle_sweep(world, handle, object->poses, count, error));
    if (!tl_may_jump(world, handle, seconds))
        return TULLE_OK;
    tl_pose_at(object, frame + 2.0, object->poses);
    return tl_foresee(world, handle, seconds, object->poses, NULL, error);
}
