#include "viewer/live/player.h"

#include "viewer/files/disk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(struct player *player, tulle_status status, const tulle_error *error)
{
    if (status == TULLE_OK)
        return;
    player->message = (struct message){player->message.number + 1, true, *error};
    player->changed = true;
}

static void announce(struct player *player, const char *deed)
{
    player->message = (struct message){.number = player->message.number + 1};
    tl_describe(&player->message.text, "%s %s", deed, base_name(player->session->source.path));
    player->changed = true;
}

static void pass_on_notices(struct player *player)
{
    tulle_error all = {0};
    const char *text = NULL;
    for (size_t i = 0; (text = tulle_scene_notice_at(player->session->simulation.scenes[0], i));
         i++) {
        size_t used = strlen(all.message);
        snprintf(all.message + used, sizeof all.message - used, "%s%s", i ? "\n" : "", text);
    }
    report(player, *all.message ? TULLE_BAD_INPUT : TULLE_OK, &all);
}

static void seek(struct player *player, double frame)
{
    player->playing = false;
    player->seeking = true;
    player->goal = (uint32_t)fmin(fmax(frame, 0), TULLE_MAX_FRAMES);
}

/* The reference can only be compared with from the start. */
static tulle_status show(struct player *player, const struct overlays *overlays, tulle_error *error)
{
    struct session *session = player->session;
    bool compare = overlays->map == MAP_REFERENCE;
    player->overlays = *overlays;
    if (compare == session->compares)
        return TULLE_OK;
    session->compares = compare;
    if (compare)
        return session_restart(session, error);
    simulation_stop_comparing(&session->simulation);
    return TULLE_OK;
}

static tulle_status arrange(struct session *session, bool arranges, tulle_error *error)
{
    if (session->arranges == arranges)
        return TULLE_OK;
    session->arranges = arranges;
    return session_restart(session, error);
}

static tulle_status steer(struct player *player, const struct command *command, tulle_error *error)
{
    uint32_t now = frame_of(&player->session->simulation);
    switch (command->verb) {
    case VERB_PLAY:
        player->playing = !player->playing;
        player->seeking = false;
        TRY(player->playing ? arrange(player->session, false, error) : TULLE_OK);
        if (player->playing && player->session->simulation.recording &&
            now >= last_frame_of(&player->session->simulation))
            return session_approach(player->session, 0, error);
        return TULLE_OK;
    case VERB_SEEK:
        seek(player, command->index);
        return TULLE_OK;
    case VERB_STEP:
        seek(player, (player->seeking ? player->goal : now) + command->amount);
        return TULLE_OK;
    case VERB_RESTART:
        player->seeking = false;
        TRY(session_restart(player->session, error));
        pass_on_notices(player);
        return TULLE_OK;
    case VERB_SPEED:
        player->speed = command->amount;
        return TULLE_OK;
    case VERB_SHOW:
        return show(player, &command->overlays, error);
    case VERB_ARRANGE:
        return arrange(player->session, command->index == 1, error);
    default:
        player->selected = command->object;
        return session_choose_garment(player->session, command->object, error);
    }
}

static tulle_status edit(struct player *player, const struct command *command, tulle_error *error)
{
    struct session *session = player->session;
    switch (command->verb) {
    case VERB_UNDO:
    case VERB_REDO:
        player->playing = player->seeking = false;
        return session_undo(session, command->verb == VERB_REDO, error);
    case VERB_SAVE:
        TRY(session_save(session, error));
        player->saves++;
        announce(player, "Saved");
        return TULLE_OK;
    case VERB_PREVIEW:
        session_preview(session, command->text);
        return TULLE_OK;
    case VERB_REWRITE:
        return session_rewrite(session, command->text, error);
    case VERB_JOIN:
    case VERB_PART:
    case VERB_PLACE:
        return session_edit_pattern(session, command, error);
    case VERB_DRESS:
        return session_dress(session, command->text, command->index == 1, error);
    case VERB_GRIP:
    case VERB_PULL:
        if (command->verb == VERB_GRIP)
            TRY(session_edit(session, command, error));
        player->pulling = session->editing && session->simulation.grip.holds;
        player->pull = v3_at(command->numbers, 0);
        return TULLE_OK;
    case VERB_FINISH:
        return TULLE_OK;
    default:
        player->playing |= command->verb == VERB_SHAKE;
        return session_edit(session, command, error);
    }
}

static bool ends_an_edit(enum verb verb)
{
    return verb == VERB_FINISH || verb == VERB_RESTART || verb == VERB_ARRANGE ||
           (verb >= VERB_UNDO && verb <= VERB_REWRITE);
}

/* Not for a setting or for paint: the last frame may be the very one that is being looked at. */
static void wake_for(struct player *player, enum verb verb)
{
    bool wakes = verb == VERB_RESTART || verb == VERB_REWRITE || verb == VERB_PIN ||
                 verb == VERB_CUT || verb == VERB_GRIP;
    player->playing |= player->ran_out && wakes;
    player->ran_out &= !wakes && verb > VERB_STEP && verb != VERB_UNDO && verb != VERB_REDO;
}

/* There is nothing to play until the sewing is done. */
static void wait_for_sewing(struct player *player)
{
    enum sewing_state state = player->session->sewing.state;
    if (state == SEWING_HELD || state == SEWING_LEFT_OPEN)
        player->playing = player->seeking = player->pulling = false;
}

void player_obey(struct player *player, const struct command *command)
{
    tulle_error error;
    player->changed |= command->verb != VERB_PULL;
    wake_for(player, command->verb);
    if (ends_an_edit(command->verb)) {
        player->pulling = false;
        report(player, session_finish(player->session, &error), &error);
    }
    if (command->verb < VERB_UNDO)
        report(player, steer(player, command, &error), &error);
    else if (!is_finished_run(&player->session->source))
        report(player, edit(player, command, &error), &error);
    wait_for_sewing(player);
}

/* Playing pauses at the scene's last frame, and may be taken up again to go past it. */
static void advance(struct player *player)
{
    struct session *session = player->session;
    const struct simulation *simulation = &session->simulation;
    uint64_t steps = session->steps;
    double began = seconds_now();
    tulle_error error;
    tulle_status status =
        player->pulling
            ? session_step(session, &player->pull, &error)
            : session_approach(session, player->seeking ? player->goal : frame_of(simulation) + 1,
                               &error);
    report(player, status, &error);
    if (session->steps > steps)
        player->step_seconds = seconds_now() - began;
    player->due =
        player->seeking ? 0 : began + 1 / (player->speed * tulle_scene_fps(simulation->scenes[0]));
    player->pulling &= status == TULLE_OK;
    player->seeking &=
        status == TULLE_OK && !player->pulling && frame_of(simulation) != player->goal;
    player->ran_out =
        player->playing && !player->pulling && frame_of(simulation) == last_frame_of(simulation);
    player->playing &= status == TULLE_OK && !player->ran_out;
    player->changed = true;
}

void player_tick(struct player *player)
{
    bool reloaded = false;
    tulle_error error;
    report(player, session_follow_disk(player->session, &reloaded, &error), &error);
    if (reloaded) {
        announce(player, "Reloaded");
        wake_for(player, VERB_REWRITE);
    }
    if (player->session->sewing.state == SEWING_INTERRUPTED) {
        report(player, session_restart(player->session, &error), &error);
        player->changed = true;
    }
    wait_for_sewing(player);
    if (player->session->sewing.state != SEWING_DONE)
        return;
    if (player->seeking || (is_moving(player) && seconds_now() >= player->due))
        advance(player);
}

struct status *player_status(struct player *player)
{
    struct status *status = malloc(sizeof *status);
    if (!status)
        return NULL;
    tulle_error error;
    report(player,
           status_capture(status, player->session, &player->overlays, player->selected, &error),
           &error);
    status->playing = player->playing;
    status->step_seconds = player->step_seconds;
    status->saves = player->saves;
    status->message = player->message;
    player->changed = false;
    if (!status->frame.pool.failed)
        return status;
    status_destroy(status);
    return NULL;
}
