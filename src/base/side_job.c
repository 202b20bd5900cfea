#include "base/side_job.h"

static void *run_job(void *argument)
{
    const struct side_job *job = argument;
    job->run(job->context);
    return NULL;
}

void tl_side_job_start(struct side_job *job, bool is_long)
{
    job->has_thread = is_long && pthread_create(&job->thread, NULL, run_job, job) == 0;
}

void tl_side_job_finish(struct side_job *job)
{
    if (job->has_thread)
        (void)pthread_join(job->thread, NULL);
    else
        job->run(job->context);
}
