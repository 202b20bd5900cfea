/* What the window asks of the thread that simulates. */
#ifndef VIEWER_COMMAND_H
#define VIEWER_COMMAND_H

#include "cli/overlays.h"
#include "viewer/live/simulation.h"

enum { NAME_SIZE = 160 };

/* An edge of a panel's outline, or one of its lines. */
struct edge_choice {
    uint32_t panel, index;
    bool is_line;
};

/* Of a seam. */
struct side {
    struct edge_choice edges[32];
    size_t count;
};

struct placement {
    double translate[3], rotate[3], curl; /* m, degrees, 1/m */
};

enum { MOST_INCISION_POINTS = 64 };

/* A wire along a line of sight, and its turns about the eye that follow a stroke. */
struct incision {
    double eye[3], edge[6];                /* m */
    double turns[MOST_INCISION_POINTS][3]; /* degrees, as in a key */
    size_t count;
};

enum verb {
    VERB_PLAY, /* or pause */
    VERB_SEEK, /* to the frame `index` */
    VERB_STEP, /* by `amount` frames */
    VERB_RESTART,
    VERB_SPEED,   /* `amount` of real time */
    VERB_SHOW,    /* `overlays` */
    VERB_SELECT,  /* `object`, whose attributes are then reported */
    VERB_ARRANGE, /* hold the sewing back if `index` is 1, and otherwise sew */
    VERB_UNDO,
    VERB_REDO,
    VERB_SAVE,
    VERB_PREVIEW, /* show `text`, which a VERB_REWRITE will follow */
    VERB_JOIN,    /* the `sides` of the pattern that is shown */
    VERB_PART,    /* its seam `index` */
    VERB_PLACE,   /* its panel `index`, at `placement` */
    VERB_DRESS,   /* with the files in `text`, keeping the garments' size if `index` is 1 */
    VERB_REWRITE, /* load `text` in place of the scene's */

    /* All of these up to a VERB_FINISH are one step to undo. */
    VERB_SET,   /* the attribute `name` to `numbers` */
    VERB_PAINT, /* `amount` of the way to that, within `disc`'s radius of its centre */
    VERB_PIN,   /* the vertex `index`, or unpin it */
    VERB_CUT,   /* along `incision`, or if that is empty with `disc` in the mode `index` */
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
    struct incision incision;
    struct side sides[2];
    struct placement placement;
    struct overlays overlays;
    char *text; /* goes with the command, and is freed after it */
    struct command *next;
};

/* These always load the scene again. */
static inline bool is_rewrite(enum verb verb)
{
    return verb >= VERB_JOIN && verb <= VERB_REWRITE;
}

#endif
