#include "mesh/subdivision/subdivision.h"

#include "mesh/surface/weld.h"
#include "mesh/union_find.h"

#include <string.h>

/* From the edge table's numbering of sides, by the corner opposite. */
static int side_of(int opposite)
{
    return next_side(opposite);
}

/* Pairs the sides, and joins the corners of each fan. `is_seam` is of the welded vertices. */
static void find_twins(const struct faces *faces, const struct edge_table *edges, int *twins,
                       int *fans, bool *is_seam)
{
    for (int edge = 0; edge < edges->count; edge++) {
        const int *sides = bucket_items(&edges->sides, edge);
        int count = bucket_size(&edges->sides, edge), one = side_of(sides[0]);
        int other = count == 2 ? side_of(sides[1]) : one;
        if (faces->corners[one] == faces->corners[next_side(other)]) {
            twins[one] = other;
            twins[other] = one;
            join_sets(fans, one, next_side(other));
            join_sets(fans, other, next_side(one));
        } else if (count > 1) {
            is_seam[faces->corners[one]] = is_seam[faces->corners[next_side(one)]] = true;
        }
    }
}

static bool make_first_level(struct pool *pool, struct pool *scratch, const struct raw_mesh *raw,
                             struct subdivision *made)
{
    struct welded welded;
    struct edge_table edges;
    if (!tl_weld(scratch, raw, &welded) || !tl_edges_find(scratch, &welded.faces, &edges))
        return false;
    const int count = 3 * welded.faces.count, *corners = welded.faces.corners;
    struct level *level = made->levels;
    *level = (struct level){.triangle_count = welded.faces.count,
                            .corners = TAKE(pool, uint32_t, count),
                            .twins = tl_take_unset(pool, count)};
    made->user_vertex = TAKE(pool, int, count);
    made->user_triangle = TAKE(pool, int, welded.faces.count);
    made->is_joint = TAKE(pool, bool, count);
    int *fans = take_sets(scratch, count), *fan_counts = TAKE(scratch, int, raw->vertex_count);
    bool *is_seam = TAKE(scratch, bool, raw->vertex_count);
    if (pool->failed || scratch->failed)
        return false;
    memcpy(made->user_triangle, welded.user_triangle, (size_t)welded.faces.count * sizeof(int));
    find_twins(&welded.faces, &edges, level->twins, fans, is_seam);
    for (int corner = 0; corner < count; corner++) {
        int first = lowest_in_set(fans, corner);
        level->corners[corner] =
            first < corner ? level->corners[first] : (uint32_t)level->vertex_count++;
        made->user_vertex[level->corners[corner]] = corners[corner];
        fan_counts[corners[corner]] += first == corner;
    }
    for (int v = 0; v < level->vertex_count; v++)
        made->is_joint[v] = is_seam[made->user_vertex[v]] || fan_counts[made->user_vertex[v]] > 1;
    return true;
}

/* The halves of a side, in the next level. Child k has corner k first, and child 3 is the middle.
 */
static int first_half(int side)
{
    return 3 * (side / 3 * 4 + side % 3);
}

static int second_half(int side)
{
    return first_half(next_side(side)) + 2;
}

static bool split(struct pool *pool, struct level *coarse, struct level *fine)
{
    int sides = 3 * coarse->triangle_count;
    *fine = (struct level){coarse->vertex_count, 4 * coarse->triangle_count,
                           TAKE(pool, uint32_t, 4 * (size_t)sides),
                           TAKE(pool, int, 4 * (size_t)sides), NULL};
    coarse->middles = TAKE(pool, int, sides);
    if (pool->failed)
        return false;
    for (int side = 0; side < sides; side++) {
        int twin = coarse->twins[side];
        coarse->middles[side] =
            twin >= 0 && twin < side ? coarse->middles[twin] : fine->vertex_count++;
    }
    for (int side = 0; side < sides; side++) {
        int twin = coarse->twins[side], before = next_side(next_side(side));
        int child = first_half(side), middle = 3 * (side / 3 * 4 + 3);
        fine->corners[child] = coarse->corners[side];
        fine->corners[child + 1] = fine->corners[middle + side % 3] =
            (uint32_t)coarse->middles[side];
        fine->corners[child + 2] = (uint32_t)coarse->middles[before];
        fine->twins[child] = twin < 0 ? -1 : second_half(twin);
        fine->twins[second_half(side)] = twin < 0 ? -1 : first_half(twin);
        fine->twins[child + 1] = middle + before % 3;
        fine->twins[middle + before % 3] = child + 1;
    }
    return true;
}

bool tl_subdivide(struct pool *pool, const struct raw_mesh *raw, int depth,
                  struct subdivision *subdivision)
{
    struct pool scratch = {0};
    *subdivision = (struct subdivision){.depth = depth};
    bool done = make_first_level(pool, &scratch, raw, subdivision);
    tl_pool_free(&scratch);
    for (int i = 0; done && i < depth; i++)
        done = split(pool, &subdivision->levels[i], &subdivision->levels[i + 1]);
    return done;
}

void tl_interpolate(const struct subdivision *subdivision, size_t width, double *values)
{
    for (int i = 0; i < subdivision->depth; i++) {
        const struct level *level = &subdivision->levels[i];
        for (int side = 0; side < 3 * level->triangle_count; side++)
            for (size_t k = 0; level->twins[side] < side && k < width; k++)
                values[width * (size_t)level->middles[side] + k] =
                    (values[width * level->corners[side] + k] +
                     values[width * level->corners[next_side(side)] + k]) /
                    2;
    }
}

int tl_place_triangle(const struct subdivision *subdivision, int triangle, float weights[3][3])
{
    for (int i = 0; i < 9; i++)
        weights[i / 3][i % 3] = i % 4 == 0 ? 1.0F : 0.0F;
    for (int level = subdivision->depth - 1; level >= 0; level--) {
        int child = triangle >> 2 * level & 3;
        float outer[3][3];
        memcpy(outer, weights, sizeof outer);
        for (int k = 0; k < 3; k++) {
            int from = child < 3 ? child : k, to = child < 3 ? (child + k) % 3 : (k + 1) % 3;
            for (int i = 0; i < 3; i++)
                weights[k][i] = (outer[from][i] + outer[to][i]) / 2;
        }
    }
    return triangle >> 2 * subdivision->depth;
}
