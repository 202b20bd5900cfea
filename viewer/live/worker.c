#include "viewer/live/worker.h"

#include "viewer/live/player.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Between looks at the scene's file. */
static const double idle_seconds = 0.2;

struct worker {
    pthread_t thread;
    struct player player;
    void (*wake)(void);

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t posted;
    struct command *first, *last;
    struct status *status;
    uint64_t edits_posted, edits_published, edits_taken;
    double busy_since;
    bool stopping;
};

static void wait_for_work(struct worker *worker)
{
    double now = seconds_now(), until = now + idle_seconds;
    if (is_moving(&worker->player))
        until = fmin(until, worker->player.due);
    if (worker->first || worker->stopping || worker->player.seeking || until <= now)
        return;
    worker->busy_since = 0;
    struct timespec time = {(time_t)until, (long)(1e9 * (until - floor(until)))};
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con36-c,cert-con54-cpp): harmless
     */
    pthread_cond_timedwait(&worker->posted, &worker->lock, &time);
}

/* While it plays faster than the window draws, the frames between are not copied out. The answer to
 * a command always is. */
static void publish(struct worker *worker, uint64_t edits, bool answering)
{
    pthread_mutex_lock(&worker->lock);
    bool unread = worker->status != NULL;
    pthread_mutex_unlock(&worker->lock);
    if (!worker->player.changed || (unread && !answering && is_moving(&worker->player)))
        return;
    struct status *status = player_status(&worker->player);
    pthread_mutex_lock(&worker->lock);
    struct status *stale = worker->status;
    worker->status = status;
    worker->edits_published = edits;
    pthread_mutex_unlock(&worker->lock);
    status_destroy(stale);
    worker->wake();
}

/* Shows each frame of sewing that the window is ready for. A command that would load the scene
 * again need not wait for this load. */
static bool watch_sewing(void *watcher)
{
    struct worker *worker = watcher;
    pthread_mutex_lock(&worker->lock);
    bool is_wanted = !worker->stopping, unread = worker->status != NULL;
    for (const struct command *command = worker->first; command; command = command->next)
        is_wanted &= !is_rewrite(command->verb) && command->verb != VERB_RESTART &&
                     command->verb != VERB_ARRANGE && command->verb != VERB_UNDO;
    uint64_t edits = worker->edits_published;
    pthread_mutex_unlock(&worker->lock);
    worker->player.changed = true;
    if (is_wanted && !unread)
        publish(worker, edits, false);
    worker->player.changed = true;
    return is_wanted;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    uint64_t edits = 0;
    for (bool stopping = false, answering = false; !stopping;) {
        publish(worker, edits, answering);
        pthread_mutex_lock(&worker->lock);
        wait_for_work(worker);
        struct command *commands = worker->first;
        worker->first = worker->last = NULL;
        worker->busy_since = seconds_now();
        edits = worker->edits_posted;
        answering = commands != NULL;
        stopping = worker->stopping;
        pthread_mutex_unlock(&worker->lock);
        while (commands) {
            struct command *command = commands;
            commands = command->next;
            player_obey(&worker->player, command);
            free(command->text);
            free(command);
        }
        if (!stopping)
            player_tick(&worker->player);
    }
    return NULL;
}

static void destroy(struct worker *worker)
{
    worker->player.session->watch = NULL;
    status_destroy(worker->status);
    pthread_cond_destroy(&worker->posted);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

tulle_status worker_start(struct session *session, const struct overlays *overlays,
                          void (*wake)(void), struct worker **started, tulle_error *error)
{
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return OUT_OF_MEMORY(error);
    worker->player = (struct player){session, *overlays, .speed = 1, .changed = true};
    worker->wake = wake;
    session->watch = watch_sewing;
    session->watcher = worker;
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&worker->posted, &clock);
    pthread_condattr_destroy(&clock);
    pthread_mutex_init(&worker->lock, NULL);
    worker->status = player_status(&worker->player);
    if (!worker->status || pthread_create(&worker->thread, NULL, work, worker) != 0) {
        destroy(worker);
        return OUT_OF_MEMORY(error);
    }
    *started = worker;
    return TULLE_OK;
}

void worker_stop(struct worker *worker)
{
    if (!worker)
        return;
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->posted);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    destroy(worker);
}

/* Of a run of these, as a dragged slider sends, only the last matters. */
static bool outdates(const struct command *later, const struct command *earlier)
{
    if (earlier->verb == VERB_PREVIEW)
        return later->verb == VERB_PREVIEW || later->verb == VERB_REWRITE;
    if (earlier->verb == VERB_PLACE)
        return later->verb == VERB_PLACE && later->index == earlier->index;
    return (later->verb == VERB_SET || later->verb == VERB_PULL) && later->verb == earlier->verb &&
           later->object == earlier->object && strcmp(later->name, earlier->name) == 0;
}

void worker_post(struct worker *worker, struct command command)
{
    pthread_mutex_lock(&worker->lock);
    worker->edits_posted += command.verb == VERB_FINISH || is_rewrite(command.verb);
    struct command *last = worker->last;
    struct command *place = last && outdates(&command, last) ? last : malloc(sizeof *place);
    if (place) {
        free(place == last ? last->text : NULL);
        *place = command;
        if (place != last)
            *(last ? &last->next : &worker->first) = place;
        worker->last = place;
    } else {
        free(command.text);
    }
    pthread_cond_signal(&worker->posted);
    pthread_mutex_unlock(&worker->lock);
}

struct status *worker_take(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    struct status *status = worker->status;
    worker->status = NULL;
    worker->edits_taken = worker->edits_published;
    pthread_mutex_unlock(&worker->lock);
    return status;
}

bool worker_has_edits(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    bool behind = worker->edits_taken < worker->edits_posted;
    pthread_mutex_unlock(&worker->lock);
    return behind;
}

double worker_busy_seconds(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    double since = worker->busy_since;
    pthread_mutex_unlock(&worker->lock);
    return since > 0 ? seconds_now() - since : 0;
}
