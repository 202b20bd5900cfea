/* Cooperative tasks. A frame's host code waits for the device in mid-step, so each task needs a
 * stack of its own, and gets a thread for that. The thread that holds the lock runs, until it hands
 * over to one that it names. */
#include "solver/device/slices/shared_device.h"

#include <pthread.h>
#include <string.h>

/* Further tasks start as earlier ones end. */
enum { MOST_THREADS = 512 };

struct worker {
    struct scheduler *scheduler;
    pthread_t thread;
    pthread_cond_t turn;
    struct worker *next; /* in a queue */

    const struct transfer *transfers; /* that it waits for */
    int transfer_count;
    tulle_status status;
    tulle_error *error;
};

struct queue {
    struct worker *first, *last;
};

/* The tasks of one call. */
struct task_set {
    task_function *run;
    void *context;
    int count, started, ended;
    struct worker *caller; /* once it has none left to start, and waits for the others' end */
    struct task_set *next;
};

struct scheduler {
    struct shared_device *shared;
    pthread_mutex_t lock;
    struct worker *running;
    struct queue ready, waiting, idle;
    struct task_set *unstarted; /* the sets that have tasks to start, the latest first */
    int threads;
    bool is_over;
};

static void push(struct queue *queue, struct worker *worker)
{
    worker->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = worker;
    queue->last = worker;
}

static struct worker *pop(struct queue *queue)
{
    struct worker *first = queue->first;
    queue->first = first ? first->next : NULL;
    return first;
}

static tulle_status fetch_gathered(struct scheduler *scheduler, tulle_error *error)
{
    struct shared_device *shared = scheduler->shared;
    struct backend *device = shared->device;
    TRY(tl_submit_commands(shared, error));
    if (shared->gathered_bytes == 0)
        return device->calls->finish(device, error);
    char *bytes = malloc(shared->gathered_bytes);
    struct transfer all = {gathered_of(device), 0, shared->gathered_bytes, bytes};
    tulle_status status =
        bytes ? device->calls->read(device, &all, 1, error) : OUT_OF_MEMORY(error);
    for (struct worker *worker = scheduler->waiting.first; worker; worker = worker->next) {
        const struct transfer *list = worker->transfers;
        for (int i = 0; status == TULLE_OK && i < worker->transfer_count; i++)
            memcpy(list[i].data, bytes + list[i].offset, list[i].bytes);
    }
    free(bytes);
    return status;
}

static void serve_waiting(struct scheduler *scheduler)
{
    tulle_error error;
    tulle_status status = fetch_gathered(scheduler, &error);
    tl_share_timeline(scheduler->shared);
    scheduler->shared->gathered_bytes = 0;
    for (struct worker *worker; (worker = pop(&scheduler->waiting));) {
        worker->status = status;
        if (status != TULLE_OK)
            tl_describe(worker->error, "%s", error.message);
        push(&scheduler->ready, worker);
    }
}

static void *work(void *worker);

/* NULL where there can be no more threads. */
static struct worker *free_worker(struct scheduler *scheduler)
{
    if (scheduler->idle.first || scheduler->threads == MOST_THREADS)
        return pop(&scheduler->idle);
    struct worker *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (struct worker){.scheduler = scheduler, .turn = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&made->thread, NULL, work, made) != 0) {
        free(made);
        return NULL;
    }
    scheduler->threads++;
    return made;
}

static void await_turn(struct worker *self)
{
    struct scheduler *scheduler = self->scheduler;
    while (scheduler->running != self && !scheduler->is_over)
        pthread_cond_wait(&self->turn, &scheduler->lock);
}

/* The caller has noted the running worker somewhere, so that it gets another turn. */
static void hand_over(struct scheduler *scheduler)
{
    struct worker *self = scheduler->running, *next = pop(&scheduler->ready);
    if (!next && scheduler->unstarted)
        next = free_worker(scheduler);
    if (!next) {
        serve_waiting(scheduler);
        next = pop(&scheduler->ready);
    }
    scheduler->running = next;
    pthread_cond_signal(&next->turn);
    await_turn(self);
}

static void run_next(struct scheduler *scheduler, struct task_set *set)
{
    int index = set->started++;
    struct task_set **link = &scheduler->unstarted;
    while (*link != set)
        link = &(*link)->next;
    if (set->started == set->count)
        *link = set->next;
    set->run(set->context, index);
    if (++set->ended == set->count && set->caller)
        push(&scheduler->ready, set->caller);
}

static void *work(void *worker)
{
    struct scheduler *scheduler = ((struct worker *)worker)->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    await_turn(worker);
    while (!scheduler->is_over) {
        while (scheduler->unstarted)
            run_next(scheduler, scheduler->unstarted);
        push(&scheduler->idle, worker);
        hand_over(scheduler);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

static void run_set(struct scheduler *scheduler, struct task_set *set)
{
    set->next = scheduler->unstarted;
    scheduler->unstarted = set;
    while (set->started < set->count)
        run_next(scheduler, set);
    if (set->ended == set->count)
        return;
    set->caller = scheduler->running;
    hand_over(scheduler);
}

static void run_outermost_set(struct shared_device *shared, struct task_set *set)
{
    struct scheduler scheduler = {.shared = shared, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct worker self = {.scheduler = &scheduler, .turn = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&scheduler.lock);
    scheduler.running = &self;
    shared->scheduler = &scheduler;
    run_set(&scheduler, set);
    shared->scheduler = NULL;
    scheduler.is_over = true;
    pthread_mutex_unlock(&scheduler.lock);
    for (struct worker *worker = scheduler.idle.first; worker; worker = worker->next)
        pthread_cond_signal(&worker->turn);
    for (struct worker *worker; (worker = pop(&scheduler.idle));) {
        pthread_join(worker->thread, NULL);
        pthread_cond_destroy(&worker->turn);
        free(worker);
    }
    pthread_cond_destroy(&self.turn);
    pthread_mutex_destroy(&scheduler.lock);
}

void tl_run_together(struct backend *slice, int count, task_function *run, void *context)
{
    struct shared_device *shared = slice_of(slice)->shared;
    struct task_set set = {.run = run, .context = context, .count = count};
    if (count == 1)
        run(context, 0);
    else if (count > 1 && shared->scheduler)
        run_set(shared->scheduler, &set);
    else if (count > 1)
        run_outermost_set(shared, &set);
}

tulle_status tl_wait_with_others(struct shared_device *shared, const struct transfer *list,
                                 int count, tulle_error *error)
{
    struct worker *self = shared->scheduler->running;
    self->transfers = list;
    self->transfer_count = count;
    self->error = error;
    push(&shared->scheduler->waiting, self);
    hand_over(shared->scheduler);
    return self->status;
}
