/* Samples clips, and gives the world each character's poses. A pose depends on the frame alone, so
 * a restored state meets the same poses again. */
#include "base/intake_rules.h"
#include "base/motion.h"
#include "scene/character/character.h"
#include "scene/objects/objects.h"
#include "scene/timeline/animation.h"
#include "scene/timeline/events.h"
#include "world/jumps/lookahead.h"

/* Hz: the least rate at which a clip is sampled. */
#define SAMPLE_RATE 60
/* A loop that ends this near its start, in m and in radians, needs no teleport. */
#define SEAMLESS 1e-5
/* Nor does one whose root ends nearer to its start than this share of its path. */
#define ROOT_MOTION_SHARE 0.2

enum { PATH_SAMPLES = 32, SCALE_SAMPLES = 256 };

struct clip_sample {
    double time;             /* s of the clip */
    double blend;            /* from the bind pose (0) to the clip's (1) */
    struct affine placement; /* from the rig's own space to the world */
};

static double seconds_at(const struct scene_spec *spec, double frame)
{
    return (spec->start_frame + frame) / spec->fps;
}

/* The clip's time `seconds` after `time`, within the same cycle of a loop. */
static double time_ahead(const struct clip_playback *cue, double time, double seconds)
{
    return fmin(fmax(time + seconds * cue->speed, cue->from), cue->to);
}

/* The last teleport of the skeleton before the frame, or NULL. */
static const struct event *teleport_before(const struct scene_spec *spec,
                                           const struct animator *animator, uint32_t frame)
{
    const struct event *last = NULL;
    for (const struct event *at = spec->events; at < spec->events + spec->event_count; at++)
        if (at->kind == EVENT_TELEPORT && tl_frame_of_event(spec, at->time) < frame &&
            spec->objects[at->targets[0]].character->animator == animator)
            last = at;
    return last;
}

static struct affine placement_at(const struct scene_spec *spec, const struct animator *animator,
                                  uint32_t frame)
{
    const struct event *teleport = teleport_before(spec, animator, frame);
    struct affine placement = tl_placement_of(animator->owner);
    if (!teleport)
        return placement;
    struct affine jump = tl_transform_at(&teleport->motion, 0);
    return tl_affine_product(&jump, &placement);
}

static struct clip_sample sample_at(const struct scene_spec *spec, const struct animator *animator,
                                    uint32_t frame)
{
    return (struct clip_sample){tl_playback_time(&animator->cue, seconds_at(spec, frame)), 1,
                                placement_at(spec, animator, frame)};
}

static void sample_morph_weights(const struct character *character, struct clip_sample sample,
                                 double *weights)
{
    for (size_t i = 0; i < character->morph_run_count; i++) {
        const struct morph_run *run = &character->morph_runs[i];
        double *own = weights + run->first;
        tl_channel_sample(run->channel, sample.time, own);
        for (size_t k = 0; k < run->channel->width; k++)
            own[k] = sample.blend * (own[k] - run->baked[k]);
    }
}

/* A joint's skinning matrix. Call it after tl_pose_nodes. */
static struct affine bone_at(const struct character *character, size_t index,
                             const struct affine *placement)
{
    const struct rig_joint *joint = &character->joints[index];
    if (joint->node == NO_NODE)
        return AFFINE_IDENTITY;
    struct affine own =
        tl_affine_product(&character->animator->posing.worlds[joint->node], &joint->unbind);
    return tl_affine_product(placement, &own);
}

static tulle_pose pose_of(const struct character *character, struct clip_sample sample, size_t slot)
{
    const struct animator *animator = character->animator;
    size_t count = character->rig->joint_count;
    double *numbers = character->pose_buffer + slot * pose_numbers(character);
    double *weights = numbers + MATRIX_SIZE * (count + 1);
    tl_pose_nodes(&animator->posing, animator->cue.clip, sample.time, sample.blend);
    for (size_t i = 0; i <= count; i++) {
        struct affine matrix =
            i < count ? bone_at(character, i, &sample.placement)
                      : tl_frame_at(&animator->posing, animator->root, &sample.placement);
        tl_affine_write(&matrix, numbers + MATRIX_SIZE * i);
    }
    sample_morph_weights(character, sample, weights);
    return (tulle_pose){numbers, weights, numbers + MATRIX_SIZE * count};
}

void tl_pose_character(const struct scene_spec *spec, const struct character *character,
                       struct pose_time when, struct affine *bones, double *morph_weights)
{
    const struct animator *animator = character->animator;
    const struct clip_playback *cue = &animator->cue;
    struct clip_sample sample = sample_at(spec, animator, when.frame);
    sample.time = time_ahead(cue, sample.time, when.ahead);
    tl_pose_nodes(&animator->posing, cue->clip, sample.time, 1);
    for (size_t i = 0; i < character->rig->joint_count; i++)
        bones[i] = bone_at(character, i, &sample.placement);
    sample_morph_weights(character, sample, morph_weights);
}

v3 tl_starting_velocity(const struct scene_spec *spec, const struct object_spec *object)
{
    const struct animator *animator = object->character->animator;
    const struct clip_playback *cue = &animator->cue;
    struct clip_sample sample = sample_at(spec, animator, 0);
    v3 places[2];
    for (int frame = 0; frame < 2; frame++) {
        double seconds = frame / spec->fps;
        tl_pose_nodes(&animator->posing, cue->clip, time_ahead(cue, sample.time, seconds), 1);
        struct affine keys = tl_transform_at(&object->motion, seconds);
        places[frame] = affine_point(
            &keys, tl_frame_at(&animator->posing, animator->root, &sample.placement).shift);
    }
    return v3_scale(v3_sub(places[1], places[0]), spec->fps);
}

tulle_status tl_add_capsules(tulle_world *world, struct object_spec *object, tulle_error *error)
{
    const struct character *character = object->character;
    tulle_capsules_def def = tulle_default_capsules_def();
    def.name = object->shown.name;
    def.bone_count = character->rig->joint_count;
    def.capsule_count = character->capsules.count;
    def.capsules = character->capsules.list;
    return tulle_add_capsules(world, &def, &object->shown.handle, error);
}

static bool scales_a_bone(const struct character *character)
{
    const struct clip_playback *cue = &character->animator->cue;
    struct clip_sample sample = {0, 1, tl_placement_of(character->animator->owner)};
    for (int i = 0; cue->clip && i <= SCALE_SAMPLES; i++) {
        sample.time = cue->from + (cue->to - cue->from) * i / SCALE_SAMPLES;
        tulle_pose pose = pose_of(character, sample, 0);
        for (size_t bone = 0; bone < character->rig->joint_count; bone++)
            if (tl_scale_of_bone(pose.bones + MATRIX_SIZE * bone) != 1)
                return true;
    }
    return false;
}

tulle_status tl_apply_skin(tulle_world *world, const struct object_spec *object, tulle_error *error)
{
    struct character *character = object->character;
    TRY(tl_finish_skin_weights(object, error));
    character->is_scaled = object->shown.is_cloth && !tl_reads_as_1_0() && scales_a_bone(character);
    tulle_skin_def def = tulle_default_skin_def();
    def.bone_count = character->rig->joint_count;
    def.influences = character->influences.each;
    def.joints = character->influences.joints;
    def.weights = character->influences.weights;
    def.morph_count = character->morph_count;
    def.morphs = character->morphs;
    return tulle_set_skin(world, object->shown.handle, &def, NULL, error);
}

tulle_status tl_set_first_poses(tulle_world *world, const struct scene_spec *spec,
                                tulle_error *error)
{
    for (size_t i = 0; i < spec->object_count; i++) {
        const struct character *character = spec->objects[i].character;
        if (!character)
            continue;
        struct clip_sample sample = sample_at(spec, character->animator, 0);
        sample.blend = spec->blend > 0 ? 0 : 1;
        tulle_pose pose = pose_of(character, sample, 0);
        TRY(tulle_teleport(world, spec->objects[i].shown.handle, &pose, error));
        TRY(tl_follow_scale(world, &spec->objects[i], &pose, error));
    }
    return TULLE_OK;
}

tulle_status tl_blend_in(tulle_world *world, const struct scene_spec *spec,
                         const struct object_spec *object, tulle_error *error)
{
    if (object->animation.points) {
        tl_pose_at(object, spec->start_frame, object->poses);
        return tulle_sweep(world, object->shown.handle, object->poses, 1, error);
    }
    if (!object->character)
        return TULLE_OK;
    tulle_pose poses[MOST_CHARACTER_POSES];
    struct clip_sample sample = sample_at(spec, object->character->animator, 0);
    for (size_t i = 0; i < MOST_CHARACTER_POSES; i++) {
        sample.blend = (double)(i + 1) / MOST_CHARACTER_POSES;
        poses[i] = pose_of(object->character, sample, i);
    }
    TRY(tl_follow_scale(world, object, &poses[MOST_CHARACTER_POSES - 1], error));
    return tulle_animate(world, object->shown.handle, poses, MOST_CHARACTER_POSES, error);
}

static struct affine root_at(const struct animator *animator, double share)
{
    const struct clip_playback *cue = &animator->cue;
    double time = cue->from + (cue->speed > 0 ? share : 1 - share) * (cue->to - cue->from);
    tl_pose_nodes(&animator->posing, cue->clip, time, 1);
    return tl_frame_at(&animator->posing, animator->root, &AFFINE_IDENTITY);
}

/* Adds how far the root moves, and about how far it turns. */
static void add_travel(struct affine from, const struct affine *to, double *travel)
{
    tl_affine_add(&from, to, -1);
    travel[0] += v3_length(from.shift);
    travel[1] += v3_length(from.axes[0]) + v3_length(from.axes[1]);
}

/* The transform that takes the root at a loop's end to the root at its start. False for a cycle on
 * the spot, whose ends nearly meet. That is played through, since a teleport would take the body
 * through any cloth that has no skeleton. */
static bool find_loop_offset(const struct animator *animator, struct affine *loop_offset)
{
    struct affine start = root_at(animator, 0), end = start, back;
    double path[2] = {0, 0}, net[2] = {0, 0};
    for (int i = 1; i <= PATH_SAMPLES; i++) {
        struct affine next = root_at(animator, (double)i / PATH_SAMPLES);
        add_travel(end, &next, path);
        end = next;
    }
    add_travel(start, &end, net);
    if (net[0] <= SEAMLESS + ROOT_MOTION_SHARE * path[0] &&
        net[1] <= SEAMLESS + ROOT_MOTION_SHARE * path[1])
        return false;
    (void)tl_affine_invert(&end, &back);
    *loop_offset = tl_affine_product(&start, &back);
    return true;
}

tulle_status tl_pose_characters(tulle_world *world, const struct scene_spec *spec,
                                const struct object_spec *object, uint32_t frame,
                                tulle_error *error)
{
    const struct character *character = object->character;
    const struct animator *animator = character->animator;
    const struct clip_playback *cue = &animator->cue;
    double last_lap = tl_playback_loops(cue, seconds_at(spec, frame + 1));
    struct affine placement = placement_at(spec, animator, frame + 1),
                  loop_offset = AFFINE_IDENTITY;
    /* A clip with root motion jumps back as it loops. The jump is made at the frame's start. */
    bool jumps = tl_playback_loops(cue, seconds_at(spec, frame)) < last_lap &&
                 find_loop_offset(animator, &loop_offset);
    struct affine earlier_placement = tl_affine_product(&placement, &loop_offset);
    struct clip_sample sample = {tl_playback_time(cue, seconds_at(spec, frame)), 1,
                                 earlier_placement};
    if (jumps ||
        teleport_before(spec, animator, frame) != teleport_before(spec, animator, frame + 1)) {
        tulle_pose pose = pose_of(character, sample, 0);
        TRY(tulle_teleport(world, object->shown.handle, &pose, error));
    }
    if (!cue->loops && tl_playback_time(cue, seconds_at(spec, frame + 1)) == sample.time)
        return TULLE_OK;
    tulle_pose poses[MOST_CHARACTER_POSES];
    size_t count = (size_t)fmin(ceil(SAMPLE_RATE * fmax(fabs(cue->speed), 1) / spec->fps),
                                MOST_CHARACTER_POSES);
    for (size_t i = 0; i < count; i++) {
        double seconds = seconds_at(spec, frame + (double)(i + 1) / (double)count);
        sample.time = tl_playback_time(cue, seconds);
        sample.placement =
            tl_playback_loops(cue, seconds) < last_lap ? earlier_placement : placement;
        poses[i] = pose_of(character, sample, i);
    }
    TRY(tulle_animate(world, object->shown.handle, poses, count, error));
    TRY(tl_follow_scale(world, object, &poses[count - 1], error));
    if (!tl_may_jump(world, object->shown.handle, 1 / spec->fps))
        return TULLE_OK;
    sample.time = time_ahead(cue, sample.time, 1 / spec->fps);
    poses[0] = pose_of(character, sample, 0);
    return tl_foresee(world, object->shown.handle, 1 / spec->fps, NULL, poses, error);
}
