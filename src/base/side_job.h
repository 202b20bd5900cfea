/* A job that runs on a second thread while its caller does another. */
#ifndef TL_BASE_SIDE_JOB_H
#define TL_BASE_SIDE_JOB_H

#include <pthread.h>
#include <stdbool.h>

/* Set the first two members. The job shares no pool with its caller. */
struct side_job {
    void (*run)(void *context);
    void *context;
    pthread_t thread;
    bool has_thread;
};

/* Takes a thread only for a job that `is_long`, and only if there is one to be had. */
void tl_side_job_start(struct side_job *job, bool is_long);
/* Waits for the job, or else runs it now. */
void tl_side_job_finish(struct side_job *job);

#endif
