/* Cloth that is sewn from a pattern. */
#ifndef TL_SCENE_OBJECTS_PATTERN_H
#define TL_SCENE_OBJECTS_PATTERN_H

#include "scene/persist/checkpoint_meshes.h"
#include "scene/spec.h"
#include "sewing/garment.h"

struct sewing_spec {
    const tulle_pattern *pattern;
    struct garment *garment;
    struct attribute_spec *fasteners; /* NULL, or for each: how much of it is shut */
    tulle_sewing_def def;
    size_t *around; /* places among the objects; NULL for all that collide */
    tulle_object *obstacles;
};

/* Gives the object the garment's mesh, still as its panels are placed. */
tulle_status tl_read_pattern(const struct node *node, struct object_spec *object);
/* Call it once the spec has its objects. */
tulle_status tl_read_obstacles(const struct node *objects, const struct scene_spec *spec);

/* Moves the object's mesh to where sewing leaves it. */
tulle_status tl_sew_from_spec(tulle_world *world, const struct scene_spec *spec,
                              const struct object_spec *object, tulle_error *error);

/* persist/checkpoint_garment.c: lists a garment's arrays. Reading allocates the garment. */
void tl_list_garment(struct mesh_archive *archive, struct garment **garment);

#define LABELS_SUFFIX ".labels.json"

/* For each garment that is written, NAME.labels.json: each panel's faces and each seam's vertices.
 */
tulle_status tl_write_labels(const struct scene_spec *spec, const char *folder, tulle_error *error);

#endif
