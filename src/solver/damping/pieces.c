/* Finds the pieces that move as one, by union-find, and what holds each. */
#include "mesh/buckets.h"
#include "mesh/union_find.h"
#include "solver/constraints/constraints.h"
#include "solver/damping/damping.h"
#include "solver/tools/tools.h"

enum particle_flag {
    IS_WANTED = 1, /* by the kind of piece that is being found */
    IS_HELD = 2,   /* by something that is no part of a body */
    IS_SUPPORT = 4 /* kinematic, so that its velocity is that of what holds its piece */
};

/* A strip has at least this many particles, where its piece has. */
enum { SHORTEST_STRIP = 64 };

/* A collider's particle that holds a body's. It joins nothing, as it may hold several pieces. */
struct outer_support {
    int held, particle;
};

static const struct piece_arrays {
    enum array_id piece_of, pieces, strips, particles;
} arrays_of[] = {
    [PIECES_DAMPED] = {ARRAY_piece_of, ARRAY_damped_piece, ARRAY_fit_strip, ARRAY_fit_particle},
    [PIECES_FREE] = {ARRAY_free_piece_of, ARRAY_free_piece, ARRAY_free_strip, ARRAY_free_particle},
    [PIECES_SOLID] = {ARRAY_solid_of, ARRAY_solid_piece, ARRAY_solid_strip, ARRAY_solid_particle}};

struct builder {
    struct solver *solver;
    enum piece_kind kind;
    struct pool pool;
    int count;      /* of the bodies' particles */
    int *sets;      /* for each of them */
    uint8_t *flags; /* likewise */
    int *piece_of;  /* likewise; -1 where its set has no wanted particle */
    struct outer_support *outer;
    int outer_count;
    struct damped_piece *pieces;
    int piece_count;
};

static void add_body(struct builder *builder, const struct model_object *object,
                     const struct object_range *range)
{
    const struct topology *topology = range->topology;
    int first = range->first[DOMAIN_PARTICLES], role = tl_damping_role(object);
    bool is_wanted =
        builder->kind == PIECES_FREE || (builder->kind == PIECES_DAMPED && role & DAMPED_BY_PIECE);
    int unpinned = (is_wanted ? IS_WANTED : 0) | (role & HELD_BY_SKIN ? IS_HELD : 0);
    for (int v = 0; v < topology->surface.vertex_count; v++)
        builder->flags[first + v] =
            (uint8_t)(topology->pinned_by[v] >= 0 ? IS_HELD | IS_SUPPORT : unpinned);
    for (int t = 0; object->is_cloth && t < topology->surface.triangle_count; t++)
        for (int k = 1; k < 3; k++)
            join_sets(builder->sets, first + topology->surface.triangles[t][0],
                      first + topology->surface.triangles[t][k]);
    for (int v = 0; object->is_softbody && v < topology->surface.vertex_count; v++) {
        builder->sets[first + v] = first + topology->piece_of[v];
        if (builder->kind == PIECES_SOLID)
            builder->flags[first + v] |= IS_WANTED;
    }
}

/* Either particle may be a collider's. */
static void link_particles(struct builder *builder, int one, int other)
{
    int low = one < other ? one : other, high = one < other ? other : one;
    if (low < 0 || low >= builder->count)
        return;
    if (high < builder->count) {
        join_sets(builder->sets, low, high);
        if (builder->kind == PIECES_SOLID)
            builder->flags[low] |= IS_HELD;
        return;
    }
    builder->flags[low] |= IS_HELD;
    if (high < builder->solver->layout.moving_particles)
        builder->outer[builder->outer_count++] = (struct outer_support){low, high};
}

static void add_ties(struct builder *builder, const struct model *model)
{
    for (int i = 0; i < model->tie_count; i++) {
        int ends[2];
        for (int k = 0; k < 2; k++)
            ends[k] =
                particle_of(tl_layout_find(&builder->solver->layout, model->ties[i].objects[k]),
                            (size_t)model->ties[i].vertices[k]);
        link_particles(builder, ends[0], ends[1]);
    }
}

static tulle_status add_attachments(struct builder *builder, int count, tulle_error *error)
{
    if (count == 0)
        return TULLE_OK;
    int *indices = TAKE(&builder->pool, int, (size_t)count *ATTACHMENT_INDICES);
    if (!indices)
        return OUT_OF_MEMORY(error);
    TRY(tl_array_read(builder->solver->backend, ARRAY_attachment_indices, count, indices, error));
    int first_lock = count - whole_blocks(attachments_of(builder->solver)->lock_count);
    for (int e = 0; e < count; e++) {
        int held = indices[BLOCK_INDEX(e, ATTACHMENT_HELD, ATTACHMENT_INDICES)];
        if (indices[BLOCK_INDEX(e, ATTACHMENT_TARGET_TRANSFORM, ATTACHMENT_INDICES)] > 0)
            builder->flags[held] |= e >= first_lock ? IS_HELD | IS_SUPPORT : IS_HELD;
        for (int k = 0; k < ATTACHMENT_CORNERS; k++)
            link_particles(builder, held,
                           indices[BLOCK_INDEX(e, ATTACHMENT_CORNER + k, ATTACHMENT_INDICES)]);
    }
    return TULLE_OK;
}

/* A suture joins what it passes through. Jaws and a needle hold it. */
static void add_tool(struct builder *builder, const struct model_tool *tool)
{
    for (int i = 0, last = -1; i < 4 * tool->point_count; i++) {
        int particle = tl_tool_particle(&builder->solver->layout, &tool->points[i / 4], i % 4);
        if (particle < 0)
            continue;
        builder->flags[particle] |= !tool->is_suture || tool->has_needle ? IS_HELD : 0;
        link_particles(builder, particle, tool->is_suture ? last : -1);
        last = particle;
    }
}

static tulle_status join_particles(struct builder *builder, const struct model *model,
                                   tulle_error *error)
{
    const struct solver *solver = builder->solver;
    int attachments = model->constraints.count > 0 ? solver->extents[DOMAIN_ATTACHMENTS] : 0;
    builder->sets = take_sets(&builder->pool, builder->count);
    builder->flags = TAKE(&builder->pool, uint8_t, builder->count);
    builder->outer = TAKE(&builder->pool, struct outer_support,
                          ATTACHMENT_CORNERS * (size_t)attachments + model->tie_count);
    if (!builder->sets || !builder->flags || !builder->outer)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < model->object_count; i++)
        if (is_body(model->objects[i]))
            add_body(builder, model->objects[i], &solver->layout.ranges[i]);
    add_ties(builder, model);
    for (int i = 0; i < model->tools.count; i++)
        add_tool(builder, &model->tools.list[i]);
    return add_attachments(builder, attachments, error);
}

static void leave_out_held_sets(struct builder *builder)
{
    for (int i = 0; i < builder->count; i++)
        builder->flags[lowest_in_set(builder->sets, i)] |= builder->flags[i] & IS_HELD;
    for (int i = 0; i < builder->count; i++)
        if (builder->flags[lowest_in_set(builder->sets, i)] & IS_HELD)
            builder->flags[i] &= (uint8_t)~IS_WANTED;
}

static tulle_status number_pieces(struct builder *builder, tulle_error *error)
{
    int *piece_of = builder->piece_of = tl_take_unset(&builder->pool, builder->count);
    if (!piece_of)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < builder->count; i++)
        if (builder->flags[i] & IS_WANTED && piece_of[lowest_in_set(builder->sets, i)] < 0)
            piece_of[lowest_in_set(builder->sets, i)] = builder->piece_count++;
    builder->pieces = TAKE(&builder->pool, struct damped_piece, builder->piece_count);
    if (!builder->pieces)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < builder->count; i++) {
        piece_of[i] = piece_of[lowest_in_set(builder->sets, i)];
        if (piece_of[i] >= 0 && builder->flags[i] & IS_HELD)
            builder->pieces[piece_of[i]].is_held = 1;
    }
    return TULLE_OK;
}

/* The candidates for a fit are the bodies' particles, and then the outer supports. Returns the
 * piece whose fit takes a candidate, or -1. */
static int fitted_piece(const struct builder *builder, int candidate)
{
    if (candidate >= builder->count)
        return builder->piece_of[builder->outer[candidate - builder->count].held];
    int piece = builder->piece_of[candidate];
    int wanted = piece >= 0 && builder->pieces[piece].is_held ? IS_SUPPORT : IS_WANTED;
    return builder->flags[candidate] & wanted ? piece : -1;
}

/* Sorts the fits' particles by piece, and leaves where each piece's end in `ends`. */
static void sort_by_piece(const struct builder *builder, int *particles, int *ends)
{
    int candidates = builder->count + builder->outer_count;
    for (int c = 0; c < candidates; c++)
        if (fitted_piece(builder, c) >= 0)
            ends[fitted_piece(builder, c) + 1]++;
    for (int p = 0; p < builder->piece_count; p++)
        ends[p + 1] += ends[p];
    for (int c = 0; c < candidates; c++)
        if (fitted_piece(builder, c) >= 0)
            particles[ends[fitted_piece(builder, c)]++] =
                c < builder->count ? c : builder->outer[c - builder->count].particle;
}

/* A piece of n particles has about √n strips, so that neither of the two serial sums is long. */
static tulle_status send_fits(struct builder *builder, tulle_error *error)
{
    int candidates = builder->count + builder->outer_count;
    int *particles = TAKE(&builder->pool, int, candidates);
    int *ends = TAKE(&builder->pool, int, builder->piece_count + 1);
    struct fit_strip *strips =
        TAKE(&builder->pool, struct fit_strip, builder->piece_count + candidates / SHORTEST_STRIP);
    if (!particles || !ends || !strips)
        return OUT_OF_MEMORY(error);
    sort_by_piece(builder, particles, ends);
    int strip_count = 0, first = 0;
    for (int p = 0; p < builder->piece_count; p++) {
        struct damped_piece *piece = &builder->pieces[p];
        int length = (int)fmax(sqrt(ends[p] - first), SHORTEST_STRIP);
        piece->first_strip = strip_count;
        piece->origin = first < ends[p] ? particles[first] : 0;
        for (; first < ends[p]; first += strips[strip_count++].count)
            strips[strip_count] =
                (struct fit_strip){p, first, ends[p] - first < length ? ends[p] - first : length};
        piece->strip_count = strip_count - piece->first_strip;
    }
    const struct piece_arrays *ids = &arrays_of[builder->kind];
    TRY(tl_send_whole(builder->solver, ids->particles, first, particles, error));
    TRY(tl_send_whole(builder->solver, ids->strips, strip_count, strips, error));
    return tl_send_whole(builder->solver, ids->pieces, builder->piece_count, builder->pieces,
                         error);
}

static tulle_status build_pieces(struct builder *builder, const struct model *model,
                                 tulle_error *error)
{
    TRY(join_particles(builder, model, error));
    if (builder->kind != PIECES_DAMPED)
        leave_out_held_sets(builder);
    TRY(number_pieces(builder, error));
    TRY(send_fits(builder, error));
    for (int i = 0; i < builder->count; i++)
        if (!(builder->flags[i] & IS_WANTED))
            builder->piece_of[i] = -1;
    return tl_send_whole(builder->solver, arrays_of[builder->kind].piece_of,
                         builder->piece_count > 0 ? builder->count : 0, builder->piece_of, error);
}

tulle_status tl_pack_pieces(struct solver *solver, const struct model *model, enum piece_kind kind,
                            tulle_error *error)
{
    struct builder builder = {
        .solver = solver, .kind = kind, .count = solver->extents[DOMAIN_BODY_PARTICLES]};
    tulle_status status = build_pieces(&builder, model, error);
    tl_pool_free(&builder.pool);
    return status;
}
