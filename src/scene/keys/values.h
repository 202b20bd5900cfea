/* Readers for the kinds of value that many keys share. */
#ifndef TL_SCENE_KEYS_VALUES_H
#define TL_SCENE_KEYS_VALUES_H

#include "scene/spec.h"

/* values.c */

/* A relative path starts from the scene file's folder. */
tulle_status tl_read_path(const struct node *node, const char **path);
/* These two refuse a key that is absent. */
tulle_status tl_require_vector(const struct node *parent, const char *key, double vector[3]);
tulle_status tl_require_length(const struct node *node, double *length);

/* m: the least that a length in a scene may be. */
#define SMALLEST_LENGTH 1e-9

/* attributes.c */

/* Reads every attribute of `owner` that the node gives. `object` is NULL for the world. */
tulle_status tl_read_attributes(const struct node *node, unsigned owner,
                                const struct object_spec *object, struct attribute_spec **settings);
/* A constant or keyframes, for an attribute that cannot vary over a mesh. */
tulle_status tl_read_attribute(const struct node *node, const tulle_attribute *row,
                               struct attribute_spec *setting);
tulle_status tl_read_constant(const struct node *node, const tulle_attribute *row, double *numbers);

/* A constant, or a list of scalars, as a scene file would spell it. NULL if memory ran out. */
json_t *tl_json_constant(const tulle_attribute *row, const double *numbers);
json_t *tl_json_scalars(const tulle_attribute *row, const double *numbers, size_t count);

/* units.c */

/* Overrides `axes` with the node's `units` and `up`, where it has them. */
tulle_status tl_read_axes(const struct node *node, struct axes *axes);
/* The object's own `units` and `up`, or else the scene's. Call it once the object has its scale. */
tulle_status tl_read_object_axes(const struct node *node, struct object_spec *object);
/* Adds a notice, and sets `unit_warning`, if the object's size suggests the wrong unit. */
tulle_status tl_warn_of_units(const struct node *node, struct scene_spec *spec,
                              const struct object_spec *object);

/* selection.c */

/* The node's `vertices`, those of its `group` or `place`, or those `within` a box or a ball. */
tulle_status tl_read_selection(const struct node *node, const struct object_spec *object,
                               struct selection *selection);
/* The vertices of a group of faces. If there is no such group, the error is located at `node`. */
tulle_status tl_select_group(const struct node *node, const char *name,
                             const struct object_spec *object, struct selection *selection);
/* Says that there is no such group, and suggests the nearest name. */
tulle_status tl_refuse_group(const struct node *node, const char *name,
                             const struct object_spec *object);

/* places.c */

/* The vertices of a place on the object's pattern, or of a list of places. */
tulle_status tl_select_place(const struct node *node, const struct object_spec *object,
                             struct selection *selection);
/* The two ends of each edge of the mesh along the pattern's edges or lines. */
tulle_status tl_select_segments(const struct node *node, const struct object_spec *object,
                                struct selection *ends);

#endif
