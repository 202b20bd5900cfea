/* The sensors module's hooks and stage. */
#include "solver/sensors/sensors.h"

#include "solver/module.h"

#include <stdlib.h>

int tl_count_sensors(const struct model *model)
{
    int count = 0;
    for (int i = 0; i < model->object_count; i++)
        count += is_sensor(model->objects[i]);
    return count;
}

static tulle_status configure(struct run *run)
{
    run->launch.sensors.count = tl_count_sensors(run->model);
    return TULLE_OK;
}

static tulle_status begin_frame(struct run *run)
{
    int count = run->launch.sensors.count > 0 ? run->model->object_count : 0;
    run->solver->extents[DOMAIN_SENSED_OBJECTS] = count;
    if (count == 0)
        return TULLE_OK;
    int *zeros = calloc(count, WRENCH_WORDS * sizeof *zeros);
    tulle_status status =
        zeros ? tl_array_write(run->solver->backend, ARRAY_wrench_sum, 0, count, zeros, run->error)
              : OUT_OF_MEMORY(run->error);
    free(zeros);
    return status;
}

const struct module tl_sensors_module = {.configure = configure, .begin_frame = begin_frame};

tulle_status tl_stage_sensors(struct run *run)
{
    bool senses = run->launch.sensors.count > 0 && run->launch.linear.has_terms;
    return tl_launch(run, KERNEL_sense_terms, senses ? run->launch.body_particles : 0);
}

static struct reaction wrench_of(const int *words, v3 origin)
{
    double numbers[WRENCH_NUMBERS];
    for (size_t k = 0; k < WRENCH_NUMBERS; k++)
        numbers[k] = (ldexp(words[2 * k + 1], 32) + (uint32_t)words[2 * k]) / WRENCH_SCALE;
    v3 force = v3_at(numbers, 0);
    return (struct reaction){force, v3_add(v3_at(numbers, 1), v3_cross(origin, force))};
}

tulle_status tl_add_sensed_wrenches(struct solver *solver, const int *places, struct reaction *sums,
                                    tulle_error *error)
{
    size_t count = (size_t)solver->extents[DOMAIN_SENSED_OBJECTS];
    if (count == 0)
        return TULLE_OK;
    int *words = calloc(count, WRENCH_WORDS * sizeof *words);
    tulle_status status =
        words ? tl_array_read(solver->backend, ARRAY_wrench_sum, count, words, error)
              : OUT_OF_MEMORY(error);
    for (size_t i = 0; status == TULLE_OK && i < count; i++)
        sums[places[i]] = reaction_sum(sums[places[i]],
                                       wrench_of(words + i * WRENCH_WORDS, solver->layout.origin));
    free(words);
    return status;
}
