/* Shows a seam that stays open: the body, the loose panels and that seam, in one OBJ file. */
#ifndef TL_CLI_OPEN_SEAM_H
#define TL_CLI_OPEN_SEAM_H

#include <tulle/world.h>

/* All zeros until a seam is left open. */
struct open_seam {
    char *obj;
};

/* Has the worlds that are made from `def` record into `seam`. */
void tl_watch_for_open_seam(tulle_world_def *def, struct open_seam *seam);

/* Writes what was recorded into the folder, says so, and frees it. Where nothing was, this removes
 * the file of an earlier call. */
void tl_show_open_seam(struct open_seam *seam, const char *folder);

#endif
