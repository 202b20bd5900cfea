/* What the window asks of the thread that simulates. */
#ifndef VIEWER_COMMAND_H
#define VIEWER_COMMAND_H

#include "cli/overlays.h"
#include "viewer/live/simulation.h"

enum { NAME_SIZE = 160 };

enum verb {
    VERB_PLAY, /* or pause */
    VERB_SEEK, /* to the frame `index` */
    VERB_STEP, /* by `amount` frames */
    VERB_RESTART,
    VERB_SPEED,  /* `amount` of real time */
    VERB_SHOW,   /* `overlays` */
    VERB_SELECT, /* `object`, whose attributes are then reported */
    VERB_UNDO,
    VERB_REDO,
    VERB_SAVE,
    VERB_PREVIEW, /* show `text`, which a VERB_REWRITE will follow */
    VERB_REWRITE, /* load `text` in place of the scene's */

    /* All of these up to a VERB_FINISH are one step to undo. */
    VERB_SET,   /* the attribute `name` to `numbers` */
    VERB_PAINT, /* `amount` of the way to that, within `disc`'s radius of its centre */
    VERB_PIN,   /* the vertex `index`, or unpin it */
    VERB_CUT,   /* with `disc` in the mode `index` */
    VERB_GRIP,  /* the vertex `index`, to pull it to `numbers` */
    VERB_PULL,  /* it to `numbers` */
    VERB_SHAKE, /* along `numbers` */
    VERB_FINISH
};

struct command {
    enum verb verb;
    size_t object;
    uint32_t index;
    double amount, numbers[3];
    char name[NAME_SIZE];
    tulle_disc disc;
    struct overlays overlays;
    char *text; /* goes with the command, and is freed after it */
    struct command *next;
};

#endif
