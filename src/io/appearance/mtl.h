/* Wavefront's material libraries, and the files that stand beside written OBJ and USD. */
#ifndef TL_IO_APPEARANCE_MTL_H
#define TL_IO_APPEARANCE_MTL_H

#include "io/appearance/appearance.h"
#include "io/stream/file.h"
#include "io/stream/sink.h"

#define LIBRARY_NAME "%s.materials.mtl" /* of the stem */
#define PICTURE_NAME "%s.texture%zu.%s" /* of the stem, the number and the extension */

/* Fills the materials that an OBJ at `path` names from its libraries, once. What cannot be read
 * becomes the appearance's notice. */
tulle_status tl_read_libraries(const char *path, struct pool *pool, struct appearance *appearance,
                               tulle_error *error);

/* A file beside the frames. */
struct side_file {
    const char *name;
    const struct appearance *appearance;
    const struct picture *picture; /* NULL for the library */
    struct side_file *next;
};

/* Puts the pictures, and the library if it is wanted, before `*files`. False where memory ran out.
 */
bool tl_list_side_files(const struct appearance *appearance, bool with_library, struct pool *pool,
                        struct side_file **files);

/* `manifest` is the folder's, or NULL. */
tulle_status tl_write_side_file(const struct side_file *file, const char *folder,
                                struct manifest *manifest, tulle_error *error);

#endif
