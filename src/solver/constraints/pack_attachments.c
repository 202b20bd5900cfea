/* Packs the attachments, with particle indices: the springs in colours, and then the locks. */
#include "solver/constraints/constraints.h"

enum { PATCH_SPRINGS = 1024 };

struct record {
    int indices[ATTACHMENT_INDICES];
    double fields[ATTACHMENT_FIELDS];
};

struct builder {
    struct solver *solver;
    struct pool pool;
    struct record *springs, *locks;
    int spring_count, lock_count;
    int *lock_of; /* for each particle: 1 + its place among the locks, or 0 */
    struct schedule schedule;
};

/* Finds the particles of the target's corners. Where welding has merged two corners, the particle
 * takes both weights. Returns false if a corner has no particle, or is the held one. */
static bool place_corners(const struct object_range *other,
                          const struct model_attachment *attachment, struct record *record)
{
    int *corners = record->indices + ATTACHMENT_CORNER;
    for (int k = 0; k < ATTACHMENT_CORNERS; k++) {
        corners[k] =
            particle_of(other, attachment->corners[k < 3 || attachment->weights[k] != 0 ? k : 0]);
        if (corners[k] < 0 ||
            (corners[k] == record->indices[ATTACHMENT_HELD] && attachment->weights[k] != 0))
            return false;
        int first = 0;
        while (corners[first] != corners[k])
            first++;
        record->fields[ATTACHMENT_WEIGHT + first] += attachment->weights[k];
    }
    return true;
}

/* A particle has at most one lock, and a later one replaces an earlier. */
static void keep_record(struct builder *builder, const struct record *record, bool locks)
{
    if (!locks) {
        builder->springs[builder->spring_count++] = *record;
        return;
    }
    int *place = &builder->lock_of[record->indices[ATTACHMENT_HELD]];
    *place = *place ? *place : ++builder->lock_count;
    builder->locks[*place - 1] = *record;
}

static void list_constraint(struct builder *builder, const struct model_constraint *constraint,
                            int target_transform)
{
    const struct layout *layout = &builder->solver->layout;
    const struct object_range *own = tl_layout_find(layout, constraint->objects[0]),
                              *other = tl_layout_find(layout, constraint->objects[1]);
    for (int i = 0; i < constraint->attachment_count; i++) {
        const struct model_attachment *attachment = &constraint->attachments[i];
        if (attachment->is_lost)
            continue;
        int held = particle_of(own, attachment->vertex);
        struct record record = {
            {held, held, held, held, held, target_transform},
            {[ATTACHMENT_LENGTH] = attachment->length,
             [ATTACHMENT_STIFFNESS] = fmin(attachment->stiffness, RIGID_SPRING),
             [ATTACHMENT_DAMPING] = attachment->damping,
             [ATTACHMENT_FINE_STIFFNESS_RATIO] = attachment->fine_stiffness_ratio}};
        if (target_transform > 0)
            v3_put(record.fields + ATTACHMENT_TARGET, 0,
                   v3_sub(attachment->anchor, anchor_origin(layout, constraint)));
        if (held >= 0 && (target_transform > 0 || place_corners(other, attachment, &record)))
            keep_record(builder, &record, constraint->locks);
    }
}

static tulle_status list_records(struct builder *builder,
                                 const struct model_constraints *constraints, tulle_error *error)
{
    size_t most[2] = {0, 0};
    for (int i = 0; i < constraints->count; i++)
        most[constraints->list[i].locks] += constraints->list[i].attachment_count;
    builder->springs = TAKE(&builder->pool, struct record, most[0]);
    builder->locks = TAKE(&builder->pool, struct record, most[1]);
    builder->lock_of = TAKE(&builder->pool, int, builder->solver->extents[DOMAIN_BODY_PARTICLES]);
    if (!builder->springs || !builder->locks || !builder->lock_of)
        return OUT_OF_MEMORY(error);
    for (int i = 0, target_transforms = 0; i < constraints->count; i++)
        list_constraint(builder, &constraints->list[i],
                        constraints->list[i].anchored ? ++target_transforms : 0);
    return TULLE_OK;
}

static tulle_status schedule_springs(struct builder *builder, tulle_error *error)
{
    int count = builder->spring_count, bodies = builder->solver->extents[DOMAIN_BODY_PARTICLES];
    int *written = TAKE(&builder->pool, int, (size_t)count *ATTACHMENT_PARTICLES);
    int *order = TAKE(&builder->pool, int, count);
    if (!written || !order)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < count; i++) {
        const int *indices = builder->springs[i].indices;
        order[i] = i;
        for (int k = 0; k < ATTACHMENT_PARTICLES; k++) {
            int first = 0;
            while (indices[first] != indices[k])
                first++;
            written[ATTACHMENT_PARTICLES * i + k] =
                first == k && indices[k] < bodies ? indices[k] : -1;
        }
    }
    struct constraint_set set = {count, ATTACHMENT_PARTICLES, written, order};
    return tl_schedule_patches(&set, 1, bodies, PATCH_SPRINGS, &builder->schedule, error);
}

static tulle_status send_records(struct builder *builder, const struct places *springs,
                                 tulle_error *error)
{
    int count = springs->count + whole_blocks(builder->lock_count);
    int *indices = TAKE(&builder->pool, int, (size_t)count *ATTACHMENT_INDICES);
    double *fields = TAKE(&builder->pool, double, (size_t)count *ATTACHMENT_FIELDS);
    if (!indices || !fields)
        return OUT_OF_MEMORY(error);
    for (int e = 0; e < count; e++) {
        int lock = e - springs->count;
        const struct record *record =
            lock < 0 ? &builder->springs[springs->member[e]]
                     : &builder->locks[lock < builder->lock_count ? lock : builder->lock_count - 1];
        for (int k = 0; k < ATTACHMENT_INDICES; k++)
            indices[BLOCK_INDEX(e, k, ATTACHMENT_INDICES)] = record->indices[k];
        for (int k = 0; k < ATTACHMENT_FIELDS; k++)
            fields[BLOCK_INDEX(e, k, ATTACHMENT_FIELDS)] = record->fields[k];
    }
    builder->solver->extents[DOMAIN_ATTACHMENTS] = count;
    TRY(tl_array_write(builder->solver->backend, ARRAY_attachment_indices, 0, count, indices,
                       error));
    return tl_array_write(builder->solver->backend, ARRAY_attachment, 0, count, fields, error);
}

static tulle_status send_attachments(struct builder *builder, tulle_error *error)
{
    struct solver *solver = builder->solver;
    const struct schedule *schedule = &builder->schedule;
    int first_colour = ATTACHMENT_RUN_PATCHES + schedule->patch_count,
        run_count = first_colour + schedule->colour_count;
    index4 *runs = TAKE(&builder->pool, index4, run_count);
    struct phase *phases = TAKE(&attachments_of(solver)->pool, struct phase, schedule->phase_count);
    if (!runs || !phases)
        return OUT_OF_MEMORY(error);
    struct places springs;
    TRY(tl_schedule_places(schedule, 0, 0, 0, runs + first_colour, &builder->pool, &springs,
                           error));
    TRY(send_records(builder, &springs, error));
    runs[ATTACHMENT_RUN_LOCKS] = INDEX4(0, springs.count, builder->lock_count, 0);
    for (int p = 0; p < schedule->patch_count; p++)
        runs[ATTACHMENT_RUN_PATCHES + p] =
            INDEX4(first_colour + schedule->patch_colours[p],
                   first_colour + schedule->patch_colours[p + 1], 0, 0);
    for (int p = 0; p < schedule->phase_count; p++)
        phases[p] = (struct phase){ATTACHMENT_RUN_PATCHES + schedule->phase_patches[p],
                                   schedule->phase_patches[p + 1] - schedule->phase_patches[p]};
    solver->extents[DOMAIN_ATTACHMENT_RUNS] = run_count;
    attachments_of(solver)->springs = (struct phases){phases, schedule->phase_count};
    attachments_of(solver)->lock_count = builder->lock_count;
    return tl_array_write(solver->backend, ARRAY_attachment_run, 0, run_count, runs, error);
}

static tulle_status build_attachments(struct builder *builder, const struct model *model,
                                      tulle_error *error)
{
    TRY(list_records(builder, &model->constraints, error));
    TRY(schedule_springs(builder, error));
    return send_attachments(builder, error);
}

tulle_status tl_pack_attachments(struct solver *solver, const struct model *model,
                                 tulle_error *error)
{
    tl_pool_free(&attachments_of(solver)->pool);
    *attachments_of(solver) = (struct attachments){.revision = model->constraints.revision};
    if (model->constraints.count == 0)
        return TULLE_OK;
    struct builder builder = {.solver = solver};
    tulle_status status = build_attachments(&builder, model, error);
    tl_schedule_free(&builder.schedule);
    tl_pool_free(&builder.pool);
    return status;
}
