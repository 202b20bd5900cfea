/* The tab that sets a scene up: its objects, their meshes, skeletons, clips, capsules and fabrics.
 * Its widgets edit a draft of the scene's text, which becomes an edit once the mouse lets go. */
#ifndef VIEWER_EDITOR_H
#define VIEWER_EDITOR_H

#include "viewer/files/text.h"

#include <limits.h>
#include <tulle/fabric.h>
#include <tulle/rig.h>

struct app;

/* Files, as the scene would name them. */
struct outfit {
    char figure[PATH_MAX], garments[8][PATH_MAX];
    size_t count;
    bool keeps_size, is_chosen;
};

/* All zeros is a closed one. */
struct editor {
    char *draft;
    bool changed; /* the draft has edits that have not been posted */
    char *shown;  /* the draft as it was last previewed, or NULL */
    struct known_rig *rigs;

    size_t capsule; /* the one being shaped */

    tulle_fabric fabric; /* the preset being edited; of size 0 until there is one */

    struct outfit outfit;

    char replaceable[PATH_MAX]; /* the file that was last saved, or last asked about */
};

void draw_editor(struct app *app);
void draw_dressing(struct app *app);
/* Posts the draft if it has changed: as a preview while a widget is held. */
void editor_commit(struct app *app);
void editor_close(struct editor *editor);

/* For the editor's own files. A key is a path within the selected object. */

struct key {
    char path[PATH_SIZE];
};

struct key key_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* `name` may be any text. */
struct key key_named(const char *key, const char *name, const char *inner);

/* The value's text in the draft, or NULL. */
const char *draft_get(const struct app *app, const char *key);
/* Each takes NULL to remove the key. */
void draft_set(struct app *app, const char *key, const char *json);
void draft_set_string(struct app *app, const char *key, const char *string);
void draft_set_numbers(struct app *app, const char *key, const double *numbers, int count);
/* See text_nest. */
void draft_nest(struct app *app, const char *key, const char *inner);

/* A widget for the key's number. `number` holds what to show where it is absent, and takes the new
 * one, which is for the caller to write. */
bool draft_number(struct app *app, const char *label, const char *key, double *number, double least,
                  double most, const char *format);

/* The file that a scene means by `name`. */
void resolve(const struct app *app, const char *name, char path[PATH_MAX]);

/* Offers the files beside the scene that have one of `endings`, split by spaces, as options of an
 * open choice. True once one has been written into `name`. */
bool offer_files(const struct app *app, const char *endings, char *name, size_t size);

/* The glTF file that the string at `value` names, with all its parts; NULL for any other. */
tulle_rig *rig_named(struct app *app, const char *value);
/* The rig whose bones the selected object follows, or NULL. */
tulle_rig *skeleton_of(struct app *app);

/* The same with only the parts that its object keeps, for the caller to destroy. */
tulle_status load_skeleton(struct app *app, tulle_rig **rig, tulle_error *error);

/* Whether a list of parts, or NULL for all, names the submesh. */
bool is_among(const char *parts, const tulle_submesh *submesh);
void draw_motion(struct app *app);
void draw_reach(struct app *app);
void draw_capsules(struct app *app);
void draw_fabrics(struct app *app);

/* Offers the presets and the fabric files beside the scene, as offer_files does. */
bool offer_fabrics(const struct app *app, char *name, size_t size);

void draft_set_fabric(struct app *app, const char *key, const char *name);

#endif
