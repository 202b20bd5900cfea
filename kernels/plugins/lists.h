/* The arrays and kernels that serve plug-ins, for the two main lists. */
#ifndef TL_PLUGIN_LISTS_H
#define TL_PLUGIN_LISTS_H

#include "kernels/plugins/records.h"

/* clang-format off */
#define PLUGIN_ARRAYS(X) \
    X(plugin_job, struct plugin_job, INT, PLUGINS, 1, MODEL) \
    X(plugin_value, scalar, SCALAR, PLUGINS, PLUGIN_VALUES, MODEL) \
    X(plugin_particle, int, INT, PLUGIN_VERTICES, 1, MODEL) \
    X(plugin_view, scalar4, SCALAR, PLUGIN_VERTICES, PLUGIN_ROWS, WORK) /* of the running job */ \
    X(plugin_answer, scalar4, SCALAR, PLUGIN_VERTICES, 1, WORK)         /* a force, or a shift */

#define PLUGIN_KERNELS(X) \
    X(show_to_plugin, ITEMS) \
    X(obey_plugin, ITEMS)

#define show_to_plugin_USES(X) X(position) X(carry) X(velocity) X(move) X(normal) X(plugin_job) \
    X(plugin_value) X(plugin_particle) X(plugin_view)
#define obey_plugin_USES(X) X(position) X(move) X(plugin_job) X(plugin_particle) X(plugin_answer)
/* clang-format on */

#endif
