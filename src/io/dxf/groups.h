/* A DXF file as its list of groups: pairs of a code and a value. */
#ifndef TL_IO_DXF_GROUPS_H
#define TL_IO_DXF_GROUPS_H

#include "base/error.h"
#include "base/pool.h"

struct dxf_group {
    int code, line;
    const char *value; /* UTF-8, without spaces around it */
};

/* The list ends with the group that says EOF, whose code is 0. */
tulle_status tl_read_dxf_groups(const char *path, struct pool *pool, struct dxf_group **groups,
                                tulle_error *error);

#endif
