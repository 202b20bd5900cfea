/* Carries a preview's poses over to the fine cloth, frame by frame. */
#include "scene/timeline/guide.h"

#include "scene/verdict/settling.h"
#include "world/motion/guide.h"

/* s: sewing and the pre-roll leave the two cloths a little apart. That fades over this time. */
static const double joining_time = 0.5;
/* The preview jumps, as at a cut between shots, where it moves this many times as far as in the
 * frames on either side. */
static const double jump_ratio = 10;

double tl_end_of_guide(const struct scene_spec *spec, const struct object_spec *object)
{
    return object->guide ? tl_last_cached_frame(object->guide->cache) / spec->fps : 0;
}

static bool jumps(const struct guide_spec *guide, double frame)
{
    size_t count = guide->cache->vertex_count;
    double *const *poses = guide->cached, ways[3] = {0};
    tl_cache_at(guide->cache, fmax(frame - 1, 0), poses[0]);
    for (int i = 0; i < 3; i++) {
        tl_cache_at(guide->cache, frame + i, poses[1 - i % 2]);
        for (size_t v = 0; v < count; v++)
            ways[i] += v3_distance(v3_at(poses[0], v), v3_at(poses[1], v));
    }
    /* The millimetre is for rounding, where it stands still. */
    return ways[1] > jump_ratio * fmax(ways[0], ways[2]) + 1e-3 * (double)count;
}

static void pose_at(const struct guide_spec *guide, double frame, double *points)
{
    tl_cache_at(guide->cache, frame, guide->cached[0]);
    for (int v = 0; v < guide->mapping.coarse.vertex_count; v++)
        v3_put(guide->coarse, v,
               to_world(guide->axes, v3_at(guide->cached[0], guide->cached_vertex[v])));
    tl_mapping_apply(&guide->mapping, guide->coarse, points, NULL);
}

static void find_targets(const tulle_scene *scene, size_t object, double frame, double *targets)
{
    const struct guide_spec *guide = scene->spec.objects[object].guide;
    const struct pose *start = &scene->start[object];
    double time = frame / scene->spec.fps / joining_time;
    pose_at(guide, frame, targets);
    if (time >= 1 || start->count < guide->mapping.count)
        return;
    pose_at(guide, 0, guide->first);
    for (size_t i = 0; i < 3 * guide->mapping.count; i++)
        targets[i] += (1 - time * time * (3 - 2 * time)) * (start->positions[i] - guide->first[i]);
}

tulle_status tl_feed_guide(const tulle_scene *scene, size_t object, uint32_t frame,
                           tulle_error *error)
{
    const struct object_spec *cloth = &scene->spec.objects[object];
    const struct guide_spec *guide = cloth->guide;
    if (!guide || frame + 0.5 > tl_last_cached_frame(guide->cache) || jumps(guide, frame))
        return TULLE_OK;
    for (int end = 0; end < 2; end++)
        find_targets(scene, object, (double)frame + end, guide->targets[end]);
    return tl_guide_first_vertices(scene->world, cloth->shown.handle, guide->targets[0],
                                   guide->targets[1], guide->mapping.count, error);
}
