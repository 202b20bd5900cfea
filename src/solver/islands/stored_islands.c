/* The islands' part of a checkpoint; docs/internals/layouts.md gives the format. Where there are
 * several, each one's sections have a prefix. */
#include "solver/islands/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMBERS "state.islands"
#define CLOCK "cache.islands.clock"
#define REST "cache.rest"
#define SAMPLES "cache.rest.samples"

enum { PREFIX_BYTES = 24 };

struct stored_clock {
    double wait, interval, has_stepped;
};

struct stored_rest {
    uint64_t input_hash;
    double elapsed, own_stretch;
    uint32_t is_asleep, sample_count, substeps, passes, is_implicit, pairs;
};

static const char *prefix_of(int island, int count, char text[PREFIX_BYTES])
{
    snprintf(text, PREFIX_BYTES, "island.%d.", island);
    return count > 1 ? text : NULL;
}

static tulle_status store_members(const struct islands *islands, struct section_writer *writer,
                                  tulle_error *error)
{
    size_t count = 0;
    for (int k = 0; k < islands->count; k++)
        count += 1 + (size_t)islands->list[k].members.count;
    int32_t *words = calloc(count + 1, sizeof *words), *next = words;
    if (!words)
        return OUT_OF_MEMORY(error);
    for (int k = 0; k < islands->count; k++) {
        struct members members = islands->list[k].members;
        *next++ = members.count;
        for (int i = 0; i < members.count; i++)
            *next++ = members.objects[i];
    }
    tl_section_put(writer, words, count * sizeof *words, MEMBERS);
    free(words);
    return TULLE_OK;
}

static tulle_status store_island(struct islands *islands, struct host_island *island,
                                 const struct model *model, struct section_writer *writer,
                                 tulle_error *error)
{
    const struct model *view = NULL;
    TRY(tl_island_model(islands, island, model, &view, error));
    TRY(tl_solver_store(island->solver, view, writer, error));
    const struct rest *rest = &island->rest;
    const tulle_step_stats *stats = &island->solver->stats;
    if (!rest->is_asleep && rest->sample_count == 0)
        return TULLE_OK;
    struct stored_rest stored = {rest->input_hash, rest->elapsed,      stats->own_stretch,
                                 rest->is_asleep,  rest->sample_count, stats->substeps,
                                 stats->passes,    stats->is_implicit, stats->pairs};
    tl_section_put(writer, &stored, sizeof stored, REST);
    if (rest->sample_count > 0)
        tl_section_put(writer, rest->samples,
                       (size_t)rest->sample_count * rest->particles * sizeof(v3), SAMPLES);
    return TULLE_OK;
}

tulle_status tl_islands_store(struct islands *islands, const struct model *model,
                              struct section_writer *writer, tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    if (islands->count > 1)
        TRY(store_members(islands, writer, error));
    struct stored_clock clock = {islands->clock.wait, islands->clock.interval,
                                 islands->has_stepped};
    tl_section_put(writer, &clock, sizeof clock, CLOCK);
    for (int k = 0; k < islands->count; k++) {
        char prefix[PREFIX_BYTES];
        writer->prefix = prefix_of(k, islands->count, prefix);
        tulle_status status = store_island(islands, &islands->list[k], model, writer, error);
        writer->prefix = NULL;
        TRY(status);
    }
    return TULLE_OK;
}

/* Each body must be in one island, and each collider in at least one. */
static bool is_partition(const struct model *model, struct partition partition, int *uses)
{
    for (int k = 0; k < partition.count; k++) {
        struct members members = partition.list[k];
        for (int i = 0; i < members.count; i++) {
            int object = members.objects[i];
            if (object >= model->object_count || object <= (i > 0 ? members.objects[i - 1] : -1))
                return false;
            uses[object]++;
        }
    }
    for (int i = 0; i < model->object_count; i++)
        if (uses[i] == 0 || (uses[i] > 1 && is_body(model->objects[i])))
            return false;
    return true;
}

static tulle_status load_members(const struct model *model, const struct sections *sections,
                                 struct pool *pool, struct partition *partition, tulle_error *error)
{
    struct section section = tl_section_find(sections, MEMBERS);
    size_t count = section.size / sizeof(int32_t);
    int *words = TAKE(pool, int, count), *uses = TAKE(pool, int, model->object_count);
    *partition = (struct partition){TAKE(pool, struct members, count), 0};
    if (!words || !uses || !partition->list)
        return OUT_OF_MEMORY(error);
    memcpy(words, section.data, count * sizeof *words);
    for (size_t at = 0; at < count; at += 1 + (size_t)words[at]) {
        if (words[at] < 0 || (size_t)words[at] >= count - at)
            return REFUSE_SECTION(sections, MEMBERS, SECTION_BAD_SIZE, error);
        partition->list[partition->count++] = (struct members){words + at + 1, words[at]};
    }
    if (partition->count < 2 || !is_partition(model, *partition, uses))
        return REFUSE_SECTION(sections, MEMBERS,
                              "is of other objects than the scene has at that frame", error);
    return TULLE_OK;
}

/* Samples of another count of particles are dropped. */
static tulle_status load_samples(struct host_island *island, const struct sections *sections,
                                 int count, tulle_error *error)
{
    struct rest *rest = &island->rest;
    struct section section = tl_section_find(sections, SAMPLES);
    int particles = island->solver->extents[DOMAIN_BODY_PARTICLES];
    if (!section.data || section.size != (size_t)count * particles * sizeof(v3))
        return TULLE_OK;
    rest->samples = calloc((size_t)REST_SAMPLES * particles + 1, sizeof(v3));
    if (!rest->samples)
        return OUT_OF_MEMORY(error);
    memcpy(rest->samples, section.data, section.size);
    rest->sample_count = count;
    rest->particles = particles;
    return TULLE_OK;
}

static tulle_status load_rest(struct host_island *island, const struct sections *sections,
                              tulle_error *error)
{
    struct stored_rest stored = {.substeps = 1};
    TRY(tl_section_copy_optional(sections, REST, &stored, sizeof stored, error));
    if (stored.sample_count > (stored.is_asleep ? 0 : REST_SAMPLES) || stored.substeps == 0 ||
        stored.substeps > MOST_SUBSTEPS || !isfinite(stored.elapsed + stored.own_stretch))
        return REFUSE_SECTION(sections, REST, SECTION_BAD_VALUE, error);
    island->rest = (struct rest){
        .is_asleep = stored.is_asleep, .input_hash = stored.input_hash, .elapsed = stored.elapsed};
    island->solver->stats = (tulle_step_stats){.substeps = stored.substeps,
                                               .passes = stored.passes,
                                               .is_implicit = stored.is_implicit,
                                               .pairs = stored.pairs,
                                               .own_stretch = stored.own_stretch};
    return load_samples(island, sections, (int)stored.sample_count, error);
}

static tulle_status load(const struct islands *islands, const struct model *model,
                         const struct sections *sections, struct pool *pool,
                         struct regrouping *regrouping, tulle_error *error)
{
    struct partition partition;
    TRY(tl_section_find(sections, MEMBERS).data
            ? load_members(model, sections, pool, &partition, error)
            : tl_partition(islands, model, NULL, false, pool, &partition, error));
    TRY(tl_begin_afresh(islands, model, partition, regrouping, error));
    for (int k = 0; k < partition.count; k++) {
        struct host_island *island = &regrouping->list[k];
        char prefix[PREFIX_BYTES];
        struct sections own = *sections;
        own.prefix = prefix_of(k, partition.count, prefix);
        const struct model *view = NULL;
        TRY(tl_island_model(islands, island, model, &view, error));
        TRY(tl_solver_load(island->solver, view, &own, error));
        TRY(load_rest(island, &own, error));
    }
    return TULLE_OK;
}

tulle_status tl_islands_load(struct islands *islands, const struct model *model,
                             const struct sections *sections, tulle_error *error)
{
    struct stored_clock clock = {.has_stepped = true};
    TRY(tl_section_copy_optional(sections, CLOCK, &clock, sizeof clock, error));
    if (!(clock.wait >= 0 && clock.wait <= clock.interval && clock.interval <= PARTING_INTERVAL))
        return REFUSE_SECTION(sections, CLOCK, SECTION_BAD_VALUE, error);
    struct pool pool = {0};
    struct regrouping regrouping = {0};
    tulle_status status = load(islands, model, sections, &pool, &regrouping, error);
    tl_pool_free(&pool);
    TRY(tl_end_regrouping(islands, &regrouping, status));
    islands->clock = (struct parting_clock){clock.wait, clock.interval};
    islands->has_stepped = clock.has_stepped != 0;
    return TULLE_OK;
}
