/* Carries commands out on a session, and keeps it playing. It knows nothing of threads. */
#ifndef VIEWER_PLAYER_H
#define VIEWER_PLAYER_H

#include "base/stopwatch.h"
#include "viewer/live/status.h"

struct player {
    struct session *session;
    struct overlays overlays;
    size_t selected;

    bool playing, seeking, pulling;
    bool ran_out;  /* it paused by itself at the last frame, and plays again when it is poked */
    uint32_t goal; /* the frame being sought */
    v3 pull;
    double speed;
    double due; /* when the next frame is, by seconds_now */

    double step_seconds;
    uint64_t saves;
    struct message message;
    bool changed; /* since the last status */
};

void player_obey(struct player *player, const struct command *command);

/* Looks at the scene's file, and moves on by a frame if one is due. */
void player_tick(struct player *player);

static inline bool is_moving(const struct player *player)
{
    return player->playing || player->seeking || player->pulling;
}

/* NULL where memory ran out. */
struct status *player_status(struct player *player);

#endif
