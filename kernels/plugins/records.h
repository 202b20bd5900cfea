/* The layouts of the plug-ins' arrays. A job is one plug-in on one body. */
#ifndef TL_KERNELS_PLUGINS_RECORDS_H
#define TL_KERNELS_PLUGINS_RECORDS_H

struct plugin_job {
    int count;          /* of the body's vertices */
    int first_particle; /* in `plugin_particle` */
    int constrains;     /* 0 for a force */
};

enum plugin_value {
    PLUGIN_ORIGIN = 0, /* of the device's coordinates */
    PLUGIN_TIME = 3,   /* at the frame's start */
    PLUGIN_PARAMETERS,
    PLUGIN_VALUES = PLUGIN_PARAMETERS + 96
};

/* The most further solves that an implicit step takes for constraints: one for each direction in
 * which a vertex may be held. */
enum { PLUGIN_SOLVES = 3 };

/* The scalar4s of one vertex in `plugin_input`. The position's w is the mass. */
enum plugin_row { PLUGIN_POSITION, PLUGIN_NORMAL, PLUGIN_VELOCITY, PLUGIN_FORCE, PLUGIN_ROWS };

/* A vertex's entry in `plugin_particle` is its particle, or one of these. A welded vertex shares
 * another's particle: it has no mass in the input, and its output is ignored. */
#define PLUGIN_NO_PARTICLE (-1)
#define PLUGIN_WELDED(particle) (-2 - (particle)) /* its own inverse */

#endif
