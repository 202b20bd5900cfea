/* One change to a running scene, kept so that it can be made again and written into its text. */
#ifndef VIEWER_CHANGE_H
#define VIEWER_CHANGE_H

#include "viewer/live/command.h"

enum change_kind { CHANGE_VALUE, CHANGE_PIN, CHANGE_UNPIN, CHANGE_CUT };

struct change {
    struct change *next;
    enum change_kind kind;
    size_t object;
    uint32_t frame; /* at which it was made */
    uint32_t vertex;
    tulle_cut_mode mode;
    tulle_disc disc;
    struct incision incision; /* in place of the disc, unless it is empty */
    /* Of a value. A plug-in's row does not outlast a restored state, so this is a copy. */
    tulle_attribute row;
    char name[NAME_SIZE];
    size_t count;
    double numbers[]; /* a constant, or a list over the vertices */
};

/* What a VERB_SET, VERB_PAINT, VERB_PIN or VERB_CUT does to the scene as it is now. The caller
 * frees the change. */
tulle_status change_from(const struct command *command, const tulle_scene *scene,
                         struct change **change, tulle_error *error);

tulle_status change_apply(const struct change *change, const struct simulation *simulation,
                          tulle_error *error);

enum { MOST_INCISION_KEYS = MOST_INCISION_POINTS + 2 };

/* The keys of an incision's wire, which all lie within the frame after the change. It slides in
 * along its own line from behind the eye, follows the stroke, and slides out again. */
tulle_motion incision_motion(const struct change *change, double fps,
                             tulle_key keys[MOST_INCISION_KEYS]);

/* Replaces `*text` with one that has the change. A failure leaves it as it was. */
tulle_status change_write(const struct change *change, const struct simulation *simulation,
                          char **text, tulle_error *error);

/* An attribute's or a key's path in a scene's text. */
void path_of(size_t object, const char *name, char *path);

/* The word that stands for a number in scenes. False where there is none. */
bool word_for(const tulle_attribute *row, double number, char *word, size_t size);

#endif
