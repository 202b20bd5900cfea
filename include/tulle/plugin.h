/* Users' own forces and constraints, in C or in OpenCL C. docs/guide/plugins.md has both forms. */
#ifndef TULLE_PLUGIN_H
#define TULLE_PLUGIN_H

#include <tulle/attribute.h>

enum { TULLE_PLUGIN_VERSION = 1, TULLE_MAX_PARAMETERS = 32 };

typedef enum tulle_plugin_kind {
    TULLE_PLUGIN_FORCE = 0,     /* runs before the elastic solve, and adds to `forces` */
    TULLE_PLUGIN_CONSTRAINT = 1 /* runs after it and before contact, and changes `positions` */
} tulle_plugin_kind;

typedef struct tulle_parameter {
    const char *name;               /* a C identifier; not "mute" or "file" */
    const char *unit, *description; /* either may be NULL */
    tulle_value_type type;          /* any but TULLE_VALUE_CHOICE */
    int components;                 /* 1 to 3 */
    double minimum, maximum;        /* in `unit`, for each component */
    double initial[3];              /* the default, in `unit` */
} tulle_parameter;

/* One body in one substep, in world space and the caller's order; a vector is 3 numbers. A force
 * sees the substep's start, which the implicit step advances by dt times the velocity. A constraint
 * sees its end as solved so far, and may run more than once in it. The library may add fields
 * at the end. */
typedef struct tulle_particles {
    size_t count;
    double time, dt;          /* s: of these positions; the substep's length */
    double *positions;        /* m */
    const double *normals;    /* of unit length, and at most 4 substeps old */
    const double *velocities; /* m/s */
    double *forces;           /* N: the sum of all that has acted in this substep */
    const double *masses;     /* kg; 0 for a vertex that is kinematic, or welded to a lower one */
} tulle_particles;

/* `parameters` has each one's components in turn. A frame may be rejected and run again, so the
 * result must follow from the arguments alone. Returning false fails the step. */
typedef bool tulle_plugin_function(const tulle_particles *particles, const double *parameters);

typedef struct tulle_plugin_def {
    uint32_t version; /* TULLE_PLUGIN_VERSION, which fixes the layout of all these structs */
    tulle_plugin_kind kind;
    const tulle_parameter *parameters;
    size_t parameter_count;
    /* One or both. A device prefers the source, since the function costs a wait every substep. */
    tulle_plugin_function *compute;
    const char *source; /* OpenCL C */
} tulle_plugin_def;

/* The one function that a shared object defines. It need not link to the library. */
TULLE_API const tulle_plugin_def *tulle_plugin_entry(void);

/* Immutable, and of no world. A body that has it keeps it alive, so it may be destroyed at once. */
typedef struct tulle_plugin tulle_plugin;

TULLE_API tulle_status tulle_plugin_create(const tulle_plugin_def *def, tulle_plugin **plugin,
                                           tulle_error *error);
/* OpenCL source where the path ends in ".cl", and otherwise a shared object, whose code runs with
 * all the rights of the program. Source is compiled when a world first needs it. */
TULLE_API tulle_status tulle_plugin_load(const char *path, tulle_plugin **plugin,
                                         tulle_error *error);
TULLE_API void tulle_plugin_destroy(tulle_plugin *plugin);

/* Makes a plug-in act on a cloth or a soft body, after those attached earlier. The body gains the
 * attributes "plugins.NAME.mute" and "plugins.NAME.PARAMETER", which tulle_set, tulle_set_keys and
 * tulle_get take. `name` is a C identifier. */
TULLE_API tulle_status tulle_attach_plugin(tulle_world *world, tulle_object body, const char *name,
                                           tulle_plugin *plugin, tulle_error *error);
TULLE_API tulle_status tulle_detach_plugin(tulle_world *world, tulle_object body, const char *name,
                                           tulle_error *error);

/* The attributes that plug-ins have given an object, from 0; NULL past the last. A row lasts until
 * its plug-in is detached, its object removed, or a state restored. */
TULLE_API const tulle_attribute *tulle_plugin_attribute_at(const tulle_world *world,
                                                           tulle_object object, size_t index);

#endif
