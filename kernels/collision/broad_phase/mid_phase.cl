/* Broad phase, step 3 (the mid phase): from cluster pairs to candidate pairs, the vertex-triangle
 * and edge-edge pairs that may touch before the next full rebuild.
 *
 * Three tests cull them: overlap of the primitives' swept boxes; a separating plane between their
 * swept bounds; and the same plane with the pair's own thickness, which may be less. With n the
 * normal between the bounds' axes now, and s the separation along it, a pair is kept if
 *
 *     min(s(now), s(end of the interval)) - margins < thickness
 *
 * Few SIMD lanes pass each test, so those that do are queued until they fill the lanes of the next.
 */
#ifndef TL_KERNELS_COLLISION_BROAD_PHASE_MID_PHASE_CL
#define TL_KERNELS_COLLISION_BROAD_PHASE_MID_PHASE_CL

#define MANY_REGISTERS

#include "kernels/collision/broad_phase/leaf_boxes.h"
#include "kernels/collision/response/friction.h"

/* Within one cloth, a pair's thickness is at most this share of its distance at rest, so that
 * seams, pleats and fine meshes do not push themselves apart. */
#define REST_SHARE_FACING 0.95f
#define REST_SHARE_BESIDE 0.35f

/* In edge lengths. Sides of one cloth that are closer than this at rest make no pair. */
#define TOUCHING_AT_REST 1e-4f
/* A bound on the rounding error of a separation, as a share of the pair's size. */
#define SEPARATION_ERROR 5e-7f

/* The least thickness of any pair, even one limited as above or of cloth without thickness. CCD
 * needs a gap to keep. */
INLINE real least_thickness(real edge)
{
    return real_min(real_max((real)1.5e-4f, 0.002f * edge), 0.02f * edge);
}

enum { LIP_FACE = -2 }; /* in a queue, marks a lip pair */

/* Pairs that wait for the next test. */
struct queue {
    int count;
    lane_index indices[4];
    int face[LANES];     /* the triangle's index in `face_offset`, or else negative */
    scalar width[LANES]; /* the least gap between the swept bounds, the particles' radii included */
    scalar separation[LANES]; /* the least gap between the bounds' axes */
};

INLINE void pad_queue(struct queue *queue)
{
    for (int lane = queue->count; lane < LANES; lane++) {
        FOR_UNROLLED (k, 4)
            queue->indices[k].lane[lane] = queue->indices[k].lane[0];
        queue->width[lane] = queue->separation[lane] = 0.0f;
        queue->face[lane] = -1;
    }
}

INLINE index4 queued_indices(const struct queue *queue, unsigned lane)
{
    return INDEX4((int)queue->indices[0].lane[lane], (int)queue->indices[1].lane[lane],
                  (int)queue->indices[2].lane[lane], (int)queue->indices[3].lane[lane]);
}

/* Returns whether that filled the queue. */
INLINE bool enqueue(struct queue *queue, index4 indices, int face)
{
    int lane = queue->count++;
    queue->indices[0].lane[lane] = (unsigned)indices.x;
    queue->indices[1].lane[lane] = (unsigned)indices.y;
    queue->indices[2].lane[lane] = (unsigned)indices.z;
    queue->indices[3].lane[lane] = (unsigned)indices.w;
    queue->face[lane] = face;
    return queue->count == LANES;
}

/* Pairs that have passed all tests. A CPU's core lists many at once, or two would contend for the
 * counter and for the lists' cache lines. */
enum { MOST_FOUND = LANES > 1 ? 16 * LANES : 1 };

struct found {
    int count;
    index4 indices[MOST_FOUND];
    scalar4 material[MOST_FOUND];
    scalar separation[MOST_FOUND], gap[MOST_FOUND];
};

/* The pairs of one kind, after each of the three tests. */
struct queues {
    struct queue overlapping, near;
    struct found found;
};

/* Appends them to the pair arrays. Past the capacity they are only counted, and the host repeats
 * the frame with more room. */
OUTLINE void list_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                        struct found *found)
{
    int place = atomic_add(&FRAME_COUNTERS->pairs[kind], found->count);
    int count = min(found->count, launch->collision.pair_capacity - place);
    for (int i = 0; i < MOST_FOUND && i < count; i++) {
        int pair = kind * launch->collision.pair_capacity + place + i;
        arrays->pair_indices[pair] = found->indices[i];
        arrays->pair_material[pair] = found->material[i];
        arrays->pair_separation[pair] =
            layer_bias_of_pair(arrays, pair) >= SIGNED_PAIR ? 0.0f : found->separation[i];
        restore_contact(arrays, launch, kind, pair, SCALAR4(0.0f, 0.0f, 0.0f, found->gap[i]));
    }
    found->count = 0;
}

INLINE void keep_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                       struct queues *queues, unsigned chosen, struct pair_material material,
                       real gap)
{
    struct found *found = &queues->found;
    scalar4 materials[LANES];
    scalar gaps[LANES];
    out_of_lanes(pack_pair_material(material), materials);
    STORE(gaps, gap);
    FOR_EACH_BIT (lane, chosen) {
        int i = found->count++ % MOST_FOUND;
        found->indices[i] = queued_indices(&queues->near, lane);
        found->material[i] = materials[lane];
        found->separation[i] = queues->near.separation[lane];
        found->gap[i] = gaps[lane];
        fetch_soon(cache_list(arrays, launch, contact_key(kind, found->indices[i])), 1);
    }
    if (found->count + LANES > MOST_FOUND)
        list_pairs(arrays, launch, kind, found);
}

/* The sum of the two sides' offsets. A particle holds the largest offset of its triangles, so an
 * edge takes the least of its particles', and a triangle its own. */
INLINE real pair_offset(const struct arrays *arrays, int kind, const struct queue *queue,
                        const vec4 *material)
{
    real first = material_offset(material[0]),
         second = real_min(material_offset(material[2]), material_offset(material[3]));
    if (kind == PAIR_EDGE_EDGE)
        return real_min(first, material_offset(material[1])) + second;
    second = real_min(second, material_offset(material[1]));
    if (!bits_of(second > 0.0f))
        return first;
    lane_int face = LOAD(queue->face);
    lane_index faces = lane_index_from(face < 0 ? (lane_int)0 : face);
    return first + (face < 0 ? second : gather_reals(arrays->face_offset, &faces));
}

/* The pair's thickness, or 0 where its sides touch at rest. Within one solid it is the depth to
 * which the pair acts. */
INLINE real pair_thickness(const struct arrays *arrays, const struct launch *launch, int kind,
                           const struct queue *queue, const vec4 *material, mask same_solid)
{
    real half_thickness[4], edge = finer_edge(arrays, launch, queue->indices, queue->indices + 3);
    FOR_UNROLLED (k, 4)
        half_thickness[k] = material_radius(material[k]) - material_offset(material[k]);
    real thickness =
        real_max(sum_of_sides(kind, half_thickness) + pair_offset(arrays, kind, queue, material),
                 least_thickness(edge));
    mask same_object = material_object(material[0]) == material_object(material[3]);
    if (!bits_of(same_object))
        return thickness;
    vec3 point[4];
    FOR_UNROLLED (k, 4)
        point[k] = gather(arrays->rest, &queue->indices[k]).v;
    struct proximity rest = proximity_of(kind, point);
    real allowed =
        rest.distance * (rest.facing ? (real)REST_SHARE_FACING : (real)REST_SHARE_BESIDE);
    mask touching = same_object & !same_solid & (rest.distance <= TOUCHING_AT_REST * edge);
    if (bits_of(touching))
        atomic_or(&FRAME_COUNTERS->has_touching_pairs, 1);
    allowed = touching ? (real)0.0f : real_max(allowed, least_thickness(edge));
    thickness = same_object ? real_min(thickness, allowed) : thickness;
    if (!bits_of(same_solid))
        return thickness;
    return same_solid
               ? signed_pair_depth(point, &rest,
                                   MIN_BOUND_RADIUS(gather(arrays->rest, &queue->indices[0])))
               : thickness;
}

INLINE void add_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                      struct queues *queues, const vec4 *material, real thickness, mask same_solid,
                      mask kept)
{
    const struct queue *queue = &queues->near;
    vec3 point[4];
    real total_inverse_mass = (real)0.0f;
    FOR_UNROLLED (k, 4) {
        vec4 position = gather(arrays->position, &queue->indices[k]);
        point[k] = position.v;
        total_inverse_mass += INVERSE_MASS(position);
    }
    /* Within one solid, a vertex does not collide with a triangle that faces the same way. */
    mask is_lip = LOAD(queue->face) == (lane_int)LIP_FACE;
    if (bits_of(same_solid & !is_lip))
        kept = kept & !(same_solid & !is_lip &
                        (facing_cosine(arrays, &queue->indices[0], triangle_normal(point),
                                       same_solid) < -0.3f));
    int first_side = kind == PAIR_VERTEX_TRIANGLE ? 1 : 2;
    kept = kept & (total_inverse_mass > 0.0f) &
           !sides_excluded(arrays, launch, queue->indices, first_side, 4);
    /* Colliders' particles come after the simulated ones, so a collider is the later side. */
    lane_int first = LOAD((const int *)queue->indices[0].lane),
             second = LOAD((const int *)queue->indices[3].lane);
    mask both_cloth = (first < launch->body_particles) & (second < launch->body_particles);
    real bias = both_cloth
                    ? layer_bias(arrays, material_object(material[0]), material_object(material[3]))
                    : (real)0.0f;
    struct pair_material combined;
    combined.thickness = thickness;
    combined.friction = friction_coefficient(kind, material);
    combined.layer_bias = is_lip ? (real)LIP_PAIR : same_solid ? (real)SIGNED_PAIR : bias;
    combined.object = first > second ? material_object(material[0]) : material_object(material[3]);
    /* A pair that starts within its thickness keeps that gap at first, so it is not thrown apart.
     */
    keep_pairs(arrays, launch, kind, queues, bits_of(kept), combined,
               same_solid ? -thickness : real_min(thickness, proximity_of(kind, point).distance));
}

OUTLINE void cull_by_thickness(const struct arrays *arrays, const struct launch *launch, int kind,
                               struct queues *queues)
{
    struct queue *queue = &queues->near;
    pad_queue(queue);
    vec4 material[4];
    real radius[4];
    FOR_UNROLLED (k, 4) {
        material[k] = gather(arrays->contact_material, &queue->indices[k]);
        radius[k] = material_radius(material[k]);
    }
    lane_index objects = lane_index_from(TO_INT(material_object(material[0])));
    mask is_solid = (gather_object_flags(arrays, &objects) & OBJECT_SOLID) != 0;
    mask same_solid = (material_object(material[0]) == material_object(material[3])) & is_solid;
    real thickness = pair_thickness(arrays, launch, kind, queue, material, same_solid);
    mask kept = first_lanes(queue->count) & (thickness > 0.0f) &
                (LOAD(queue->width) + sum_of_sides(kind, radius) < thickness);
    if (bits_of(kept))
        add_pairs(arrays, launch, kind, queues, material, thickness, same_solid, kept);
    queue->count = 0;
}

OUTLINE void cull_by_separation(const struct arrays *arrays, const struct launch *launch, int kind,
                                struct queues *queues)
{
    struct queue *queue = &queues->overlapping, *near = &queues->near;
    pad_queue(queue);
    vec3 now[4], last[4];
    real radius[4];
    FOR_UNROLLED (k, 4) {
        vec4 bound = gather(arrays->bound, &queue->indices[k]),
             slope = gather(arrays->bound_slope, &queue->indices[k]);
        now[k] = bound_axis(bound, slope, launch->collision.since_rebuild);
        last[k] = bound_axis(bound, slope, launch->collision.rebuild_interval);
        radius[k] = bound_radius(bound);
    }
    vec3 normal = proximity_of(kind, now).normal;
    real separation =
        real_min(separation_along(kind, normal, now), separation_along(kind, normal, last)) -
        SEPARATION_ERROR * sqrt(squared_span(now));
    real width = separation - sum_of_sides(kind, radius);
    scalar widths[LANES], separations[LANES];
    STORE(separations, separation);
    STORE(widths, width);
    FOR_EACH_BIT (lane, bits_of(first_lanes(queue->count) & (width < 0.0f))) {
        near->width[near->count] = widths[lane];
        near->separation[near->count] = separations[lane];
        if (enqueue(near, queued_indices(queue, lane), queue->face[lane]))
            cull_by_thickness(arrays, launch, kind, queues);
    }
    queue->count = 0;
}

INLINE void search_blocks(const struct arrays *arrays, const struct launch *launch, int kind,
                          struct block_test test, struct queues *queues)
{
    LOCAL const struct leaf *rows = test.rows, *columns = test.columns;
    bool is_face = test.first_column == LEAF_TRIANGLES * BLOCK;
    FOR_EACH_MEMBER (row, test.row_set) {
        int r = test.first_row + (int)row;
        FOR_EACH_MEMBER (column, overlapping_columns(&test, (int)row)) {
            int c = test.first_column + (int)column;
            index4 indices = kind == PAIR_VERTEX_TRIANGLE
                                 ? INDEX4(rows->indices[0][r], columns->indices[0][c],
                                          columns->indices[1][c], columns->indices[2][c])
                                 : INDEX4(rows->indices[0][r], rows->indices[1][r],
                                          columns->indices[0][c], columns->indices[1][c]);
            if (enqueue(&queues->overlapping, indices,
                        is_face ? test.column_cluster * BLOCK + (int)column : -1))
                cull_by_separation(arrays, launch, kind, queues);
        }
    }
}

/* What the vertices of `side` are tested against: the other side's triangles or, by its mode, its
 * edges or vertices as degenerate triangles. Returns -1 where another test already covers those. */
INLINE int vertex_targets(const int *modes, int side)
{
    if (modes[1 - side] == MODE_FACE)
        return LEAF_TRIANGLES;
    if (modes[side] != MODE_VERTEX)
        return -1;
    return modes[1 - side] == MODE_EDGE ? LEAF_EDGES : side == 0 ? LEAF_VERTICES : -1;
}

/* Lists the lip pairs that stand in for the search of a buried cluster. */
INLINE void add_lip_pairs(const struct arrays *arrays, const struct launch *launch,
                          struct queues *queues)
{
    FOR_EACH (i, launch->collision.colliders_only ? 0 : launch->collision.lip_pair_count) {
        struct lip_pair lip = arrays->lip_pair[i];
        index4 indices =
            INDEX4(lip.particles[0], lip.particles[1], lip.particles[2], lip.particles[3]);
        if (!(arrays->cluster_is_buried[lip.clusters[0]] |
              arrays->cluster_is_buried[lip.clusters[1]]) ||
            !(object_flags(arrays, cluster_object(arrays, lip.clusters[0])) &
              OBJECT_SELF_COLLIDES) ||
            !(launch->collision.full_rebuild || has_new_bound(arrays, launch, indices)) ||
            !stay_near(arrays, launch, indices.x, lip.twin))
            continue;
        queues->near.width[queues->near.count] = -HUGE_LENGTH;
        queues->near.separation[queues->near.count] = 0.0f;
        if (enqueue(&queues->near, indices, LIP_FACE))
            cull_by_thickness(arrays, launch, PAIR_VERTEX_TRIANGLE, queues);
    }
}

KERNEL(find_pairs)
{
    if (!search_is_due(arrays, launch))
        return;
    struct queues queues[PAIR_KINDS];
    for (int kind = 0; kind < PAIR_KINDS; kind++)
        queues[kind].overlapping.count = queues[kind].near.count = queues[kind].found.count = 0;

    int count = min(SUBSTEP_COUNTERS(launch->island.substep)->cluster_pairs,
                    launch->collision.cluster_pair_capacity);
    struct loaded_pair loaded;
    loaded.held = -1;
    for (int cluster_pair = next_cluster_pair(arrays, -1); cluster_pair < count;
         cluster_pair = next_cluster_pair(arrays, cluster_pair)) {
        const int *clusters = loaded.clusters;
        int modes[2];
        bool meet = load_cluster_pair(arrays, launch, cluster_pair, &loaded);
        collide_modes(arrays, clusters, modes);
        FOR_ROLLED (side, !meet ? 0 : clusters[0] == clusters[1] ? 1 : 2) {
            int targets = vertex_targets(modes, side);
            if (targets >= 0)
                search_blocks(arrays, launch, PAIR_VERTEX_TRIANGLE,
                              block_test_of(arrays, &loaded, side, LEAF_VERTICES, targets),
                              queues + PAIR_VERTEX_TRIANGLE);
        }
        if (meet && modes[0] != MODE_VERTEX && modes[1] != MODE_VERTEX &&
            !is_same_solid(arrays, cluster_object(arrays, clusters[0]),
                           cluster_object(arrays, clusters[1])))
            search_blocks(arrays, launch, PAIR_EDGE_EDGE,
                          block_test_of(arrays, &loaded, 0, LEAF_EDGES, LEAF_EDGES),
                          queues + PAIR_EDGE_EDGE);
    }
    add_lip_pairs(arrays, launch, queues + PAIR_VERTEX_TRIANGLE);
    for (int kind = 0; LANES > 1 ? kind < PAIR_KINDS : false; kind++) {
        if (queues[kind].overlapping.count)
            cull_by_separation(arrays, launch, kind, queues + kind);
        if (queues[kind].near.count)
            cull_by_thickness(arrays, launch, kind, queues + kind);
        if (queues[kind].found.count)
            list_pairs(arrays, launch, kind, &queues[kind].found);
    }
    empty_buckets(arrays, launch);
}

#endif
