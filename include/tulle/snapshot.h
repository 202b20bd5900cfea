/* A snapshot holds a soft body or a cloth at rest, with the topology that cuts have left it: its
 * vertices, elements, regions, UVs, cut faces, pins, and the attributes that are lists. It is
 * immutable and belongs to no world, so snapshots may be restored in any order, for undo. */
#ifndef TULLE_SNAPSHOT_H
#define TULLE_SNAPSHOT_H

#include <tulle/object.h>

typedef struct tulle_snapshot tulle_snapshot;

TULLE_API tulle_status tulle_snapshot_take(const tulle_world *world, tulle_object body,
                                           tulle_snapshot **snapshot, tulle_error *error);
TULLE_API void tulle_snapshot_destroy(tulle_snapshot *snapshot);

/* Makes a body of the same kind into the snapshot's. It starts anew, still, where its keyed
 * transform puts the rest shape. It keeps its handle, name, keyed transform, the attributes
 * that are no lists, and its skin if the snapshot is of the same mesh. Exclusions are kept for the
 * vertices that the two have in common. Ties and constraints follow the tissue if the snapshot is
 * of the same mesh, and otherwise end with their vertices. */
TULLE_API tulle_status tulle_snapshot_restore(tulle_world *world, tulle_object body,
                                              const tulle_snapshot *snapshot, tulle_error *error);

/* The snapshot in a versioned, checksummed format that is the same on every machine. The bytes
 * are the snapshot's own, and last as long as it does. */
TULLE_API const void *tulle_snapshot_bytes(const tulle_snapshot *snapshot, size_t *size);
TULLE_API tulle_status tulle_snapshot_from_bytes(const void *bytes, size_t size,
                                                 tulle_snapshot **snapshot, tulle_error *error);

/* The same bytes, in a file. */
TULLE_API tulle_status tulle_snapshot_write(const tulle_snapshot *snapshot, const char *path,
                                            tulle_error *error);
TULLE_API tulle_status tulle_snapshot_read(const char *path, tulle_snapshot **snapshot,
                                           tulle_error *error);

#endif
