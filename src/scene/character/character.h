/* Characters: objects that a skeleton moves by linear blend skinning and morph targets. */
#ifndef TL_SCENE_CHARACTER_CHARACTER_H
#define TL_SCENE_CHARACTER_CHARACTER_H

#include "rig/capsules.h"
#include "rig/pose.h"
#include "scene/spec.h"

/* The most poses that are given to the world at once: those within a frame, or those of the blend
 * into the first frame. */
enum { MOST_CHARACTER_POSES = 16 };

/* A skeleton with the clip that plays on it. An object with a rig has its own, or shares another's.
 */
struct animator {
    const struct object_spec *owner;
    struct clip_playback cue;
    struct posing posing;
    uint32_t root;
};

/* The morph targets of one node, which a channel of the clip drives. */
struct morph_run {
    const struct channel *channel;
    const double *baked; /* the weights that the mesh already holds */
    size_t first;
};

struct character {
    const struct animator *animator;
    const struct rig *rig;    /* whose joints these are, in the same order */
    struct rig_joint *joints; /* from the placed mesh to the animator's nodes */
    struct influences influences;
    bool transfers_weights;
    bool is_scaled; /* it is a cloth, and the clip scales a bone */
    struct morph_run *morph_runs;
    size_t morph_run_count, morph_count;
    double *morphs; /* as in tulle_skin_def */
    struct capsules capsules;
    double *pose_buffer;
};

/* The count of numbers in one pose: the bones' matrices, the root's, and the morph weights. */
static inline size_t pose_numbers(const struct character *character)
{
    return MATRIX_SIZE * (character->rig->joint_count + 1) + character->morph_count;
}

/* character.c */

/* The file that `mesh` names; of a glTF, only the `parts`. */
tulle_status tl_read_mesh_parts(const struct node *mesh, const struct node *parts,
                                struct object_spec *object);
/* The object whose `scale` and `translate` place this one: itself, or the owner of its skeleton. */
struct node tl_placement_node(const struct node *object);
/* Whether an `animation` is absent or a clip, and not a point cache. */
bool tl_is_clip(const struct node *animation, const struct object_spec *object);
/* Call once the spec has its objects. */
tulle_status tl_read_characters(const struct node *top, struct scene_spec *spec);

/* clips.c */
tulle_status tl_read_animator(const struct node *node, const struct object_spec *owner,
                              struct animator **animator);
/* The rig's node of this name, by preference the one at `likely`; or NO_NODE. */
uint32_t tl_node_named(const struct rig *rig, const char *name, uint32_t likely);

/* skin_binding.c */

/* Gives the object a character. A skinned mesh keeps its own weights; any other gets them by
 * transfer from the skeleton's owner, in tl_finish_skin_weights. */
tulle_status tl_bind_skin(const struct node *node, const struct animator *animator,
                          struct object_spec *object);
/* Transfers weights where needed, and applies the pins on bones. Call it once a garment is sewn. */
tulle_status tl_finish_skin_weights(const struct object_spec *object, tulle_error *error);

/* max_distance.c */

/* Multiplies each vertex's factor by what `submeshes` says of it. */
tulle_status tl_read_submeshes(const struct node *submeshes, const struct object_spec *object,
                               double *factors);
tulle_status tl_read_max_distance(const struct node *node, struct object_spec *cloth);

/* figure_scale.c */

double tl_scale_of_bone(const double *matrix);
/* Gives a cloth that `is_scaled` the rest shape for this pose. */
tulle_status tl_follow_scale(tulle_world *world, const struct object_spec *object,
                             const tulle_pose *pose, tulle_error *error);

/* posing.c */

struct pose_time {
    uint32_t frame; /* its teleports have not happened yet */
    double ahead;   /* s from there, within the same cycle of a loop */
};

/* The bones' matrices and the morph weights, without the object's keyframed transform. */
void tl_pose_character(const struct scene_spec *spec, const struct character *character,
                       struct pose_time when, struct affine *bones, double *morph_weights);

/* m/s: the root motion's velocity over the shot's first step. */
v3 tl_starting_velocity(const struct scene_spec *spec, const struct object_spec *object);

tulle_status tl_add_capsules(tulle_world *world, struct object_spec *object, tulle_error *error);
/* Sets the skin of an object that is in the world. */
tulle_status tl_apply_skin(tulle_world *world, const struct object_spec *object,
                           tulle_error *error);
/* Objects are added in their bind pose, since garments are sewn there. This teleports them to the
 * shot's first pose, unless there is a blend. */
tulle_status tl_set_first_poses(tulle_world *world, const struct scene_spec *spec,
                                tulle_error *error);
/* Gives the world the poses that blend from the bind pose to the shot's first. */
tulle_status tl_blend_in(tulle_world *world, const struct scene_spec *spec,
                         const struct object_spec *object, tulle_error *error);
/* Gives the world the poses of the step that starts at `frame`. */
tulle_status tl_pose_characters(tulle_world *world, const struct scene_spec *spec,
                                const struct object_spec *object, uint32_t frame,
                                tulle_error *error);

/* timeline/run_up.c */

/* The pre-roll: blends to the first pose, lets the cloth settle there, and gives it the character's
 * velocity. */
tulle_status tl_run_up(tulle_world *world, struct scene_spec *spec, tulle_error *error);

#endif
