/* The text that follows a plug-in's own source: the kernel that calls `compute` for each vertex. */
__kernel void run_plugin(__global const struct plugin_job *jobs, __global const float *values,
                         __global const float4 *view, __global float4 *answers,
                         struct launch launch)
{
    if (launch.dry_run)
        return;
    jobs = TABLE_SHIFTED(struct plugin_job, jobs, launch.plugins.offsets[0]);
    values = TABLE_SHIFTED(float, values, launch.plugins.offsets[1]);
    view = TABLE_SHIFTED(float4, view, launch.plugins.offsets[2]);
    answers = TABLE_SHIFTED(float4, answers, launch.plugins.offsets[3]);
    struct plugin_job job = jobs[launch.plugins.job];
    values += (size_t)launch.plugins.job * PLUGIN_VALUES;
    int sees_end = job.constrains || launch.island.is_implicit;
    float time =
        values[PLUGIN_TIME] + (float)(launch.island.substep - 1 + sees_end) * launch.island.dt;
    tulle_particles particles = {job.count, time, launch.island.dt, view};
    tulle_parameters parameters = TULLE_PARAMETERS((values + PLUGIN_PARAMETERS));
    for (int i = (int)get_global_id(0); i < job.count; i += (int)get_global_size(0)) {
        float3 answer = compute(&particles, i, &parameters);
        if (job.constrains)
            answer -= view[(size_t)i * PLUGIN_ROWS + PLUGIN_POSITION].xyz;
        answers[i] = (float4)(answer, 0.0f);
    }
}
