/* Colours one patch by iterated greedy colouring (Culberson 1992, "Iterated Greedy Graph Coloring
 * and the Difficulty Landscape"): each pass visits the previous pass's colours in reverse order.
 * Constraints then move between colours, so that fewer SIMD batches have idle lanes. */
#include "mesh/schedule/patches.h"

#include <string.h>

enum { MASK_COLOURS = 64, RECOLOURINGS = 3 };

struct colouring {
    struct colour_workspace *workspace;
    const struct constraint_set *set;
    const int *members;
    int count, colour_count, vertex_count;
};

bool tl_colour_workspace_prepare(struct pool *pool, int vertex_count, int most_members,
                                 struct colour_workspace *workspace)
{
    workspace->colours_at = TAKE(pool, uint64_t, vertex_count);
    workspace->overflow_at = TAKE(pool, int, vertex_count);
    workspace->vertices = TAKE(pool, int, (size_t)vertex_count + 1);
    workspace->colour_of = TAKE(pool, int, most_members);
    workspace->order = TAKE(pool, int, most_members);
    workspace->sizes = TAKE(pool, int, most_members);
    return !pool->failed;
}

static uint64_t bit(int colour)
{
    return (uint64_t)1 << (unsigned)colour;
}

static uint64_t colours_around(const struct colouring *colouring, int member)
{
    const int *vertices = constraint_vertices(colouring->set, colouring->members[member]);
    uint64_t colours = 0;
    for (int k = 0; k < colouring->set->arity; k++)
        if (vertices[k] >= 0)
            colours |= colouring->workspace->colours_at[vertices[k]];
    return colours;
}

static void update_masks(const struct colouring *colouring, int member, uint64_t removed,
                         uint64_t added)
{
    const int *vertices = constraint_vertices(colouring->set, colouring->members[member]);
    uint64_t *colours_at = colouring->workspace->colours_at;
    for (int k = 0; k < colouring->set->arity; k++)
        if (vertices[k] >= 0)
            colours_at[vertices[k]] = (colours_at[vertices[k]] & ~removed) | added;
}

/* For a constraint whose vertices already have all of the first 64 colours, as at a vertex of high
 * valence. It takes a colour above all that its vertices have. */
static int overflow_colour(const struct colouring *colouring, int member)
{
    const int *vertices = constraint_vertices(colouring->set, colouring->members[member]);
    int *overflow_at = colouring->workspace->overflow_at, level = 0;
    for (int k = 0; k < colouring->set->arity; k++)
        if (vertices[k] >= 0 && overflow_at[vertices[k]] > level)
            level = overflow_at[vertices[k]];
    for (int k = 0; k < colouring->set->arity; k++)
        if (vertices[k] >= 0)
            overflow_at[vertices[k]] = level + 1;
    return MASK_COLOURS + level;
}

static void clear_masks(const struct colouring *colouring)
{
    struct colour_workspace *workspace = colouring->workspace;
    for (int i = 0; i < colouring->vertex_count; i++) {
        workspace->colours_at[workspace->vertices[i]] = 0;
        workspace->overflow_at[workspace->vertices[i]] = 0;
    }
}

/* Lists each of the members' vertices once. Their masks must be clear, and are not afterwards. */
static int list_vertices(const struct colouring *colouring)
{
    struct colour_workspace *workspace = colouring->workspace;
    int count = 0, arity = colouring->set->arity;
    for (int member = 0; member < colouring->count; member++) {
        const int *vertices = constraint_vertices(colouring->set, colouring->members[member]);
        for (int k = 0; k < arity; k++) {
            int vertex = vertices[k];
            if (vertex < 0)
                continue;
            workspace->vertices[count] = vertex;
            count += workspace->colours_at[vertex] == 0;
            workspace->colours_at[vertex] = 1;
        }
    }
    return count;
}

/* Lists the members by colour in `order`, and counts each colour. */
static void sort_by_colour(const struct colouring *colouring)
{
    struct colour_workspace *workspace = colouring->workspace;
    int *next = workspace->sizes;
    memset(next, 0, colouring->colour_count * sizeof *next);
    for (int member = 0; member < colouring->count; member++)
        next[workspace->colour_of[member]]++;
    for (int colour = 0, first = 0; colour < colouring->colour_count; colour++) {
        int size = next[colour];
        next[colour] = first;
        first += size;
    }
    for (int member = 0; member < colouring->count; member++)
        workspace->order[next[workspace->colour_of[member]]++] = member;
    for (int colour = colouring->colour_count - 1; colour > 0; colour--)
        workspace->sizes[colour] = next[colour] - next[colour - 1];
}

/* Gives each member the lowest colour that it can have, from the back of `order`. Where that is
 * sorted by an earlier colouring, this needs no more colours than it did, and often fewer. */
static void colour_greedily(struct colouring *colouring)
{
    clear_masks(colouring);
    colouring->colour_count = 0;
    for (int i = colouring->count - 1; i >= 0; i--) {
        int member = colouring->workspace->order[i];
        uint64_t allowed = ~colours_around(colouring, member);
        int colour = allowed ? __builtin_ctzll(allowed) : overflow_colour(colouring, member);
        if (allowed)
            update_masks(colouring, member, 0, bit(colour));
        colouring->workspace->colour_of[member] = colour;
        if (colour >= colouring->colour_count)
            colouring->colour_count = colour + 1;
    }
    sort_by_colour(colouring);
}

static void move(const struct colouring *colouring, int member, int colour)
{
    struct colour_workspace *workspace = colouring->workspace;
    update_masks(colouring, member, bit(workspace->colour_of[member]), bit(colour));
    workspace->sizes[workspace->colour_of[member]]--;
    workspace->sizes[colour]++;
    workspace->colour_of[member] = colour;
}

/* The colours, of the first 64, whose last batch has idle lanes. */
static uint64_t open_colours(const struct colouring *colouring)
{
    uint64_t open = 0;
    for (int colour = 0; colour < colouring->colour_count && colour < MASK_COLOURS; colour++)
        if (colouring->workspace->sizes[colour] % BATCH_LANES)
            open |= bit(colour);
    return open;
}

/* Moves the members of a colour's partial batch into other colours' idle lanes: all or none. */
static void eliminate_batch(const struct colouring *colouring, int colour)
{
    struct colour_workspace *workspace = colouring->workspace;
    int odd = workspace->sizes[colour] % BATCH_LANES, moved[BATCH_LANES], moved_count = 0;
    uint64_t open = open_colours(colouring);
    for (int member = 0; member < colouring->count && moved_count < odd; member++) {
        if (workspace->colour_of[member] != colour)
            continue;
        uint64_t allowed = open & ~bit(colour) & ~colours_around(colouring, member);
        if (!allowed)
            continue;
        int target = __builtin_ctzll(allowed);
        move(colouring, member, target);
        moved[moved_count++] = member;
        if (workspace->sizes[target] % BATCH_LANES == 0)
            open &= ~bit(target);
    }
    for (int i = 0; i < moved_count && moved_count < odd; i++)
        move(colouring, moved[i], colour);
}

/* The emptiest batches are the easiest to eliminate, so they go first. */
static void pack_batches(const struct colouring *colouring)
{
    for (int odd = 1; odd < BATCH_LANES; odd++)
        for (int colour = 0; colour < colouring->colour_count && colour < MASK_COLOURS; colour++)
            if (colouring->workspace->sizes[colour] % BATCH_LANES == odd)
                eliminate_batch(colouring, colour);
    sort_by_colour(colouring);
}

int tl_colour_members(struct colour_workspace *workspace, const struct constraint_set *set,
                      int *members, int count)
{
    struct colouring colouring = {workspace, set, members, count, 0, 0};
    colouring.vertex_count = list_vertices(&colouring);
    for (int i = 0; i < count; i++)
        workspace->order[i] = count - 1 - i;
    for (int round = 0; round <= RECOLOURINGS; round++)
        colour_greedily(&colouring);
    pack_batches(&colouring);
    clear_masks(&colouring);

    for (int i = 0; i < count; i++)
        workspace->order[i] = members[workspace->order[i]];
    memcpy(members, workspace->order, count * sizeof *members);
    int used = 0;
    for (int colour = 0; colour < colouring.colour_count; colour++)
        if (workspace->sizes[colour] > 0)
            workspace->sizes[used++] = workspace->sizes[colour];
    return used;
}
