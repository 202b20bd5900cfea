#include "sewing/layer_order.h"

#include "mesh/spatial/nearest.h"

#include <string.h>

/* In edges: how far over an outer vertex an inner triangle is looked for. Cloth that is further out
 * is found from its own vertices. */
static const double outer_reach = 1.5;
/* A vertex looks for its own limb up to this many times as far as the nearest skin, or in edges. */
static const double limb_reach = 10;

static void measure(struct layer *layer)
{
    layer->box = EMPTY_BOX;
    for (int v = 0; v < layer->mesh.vertex_count; v++) {
        v3 place = v3_at(layer->positions, v);
        layer->box = box_with(layer->box, (struct box){place, place});
    }
}

bool tl_prepare_layer(struct pool *pool, struct layer *layer)
{
    const struct raw_mesh *mesh = &layer->mesh;
    layer->skin = TAKE(pool, v3, mesh->vertex_count);
    layer->away = TAKE(pool, v3, mesh->vertex_count);
    layer->inward = TAKE(pool, v3, mesh->vertex_count);
    layer->outward = TAKE(pool, v3, mesh->vertex_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            layer->edge_length +=
                v3_distance(triangle_corner(mesh, t, k), triangle_corner(mesh, t, (k + 1) % 3)) /
                (3.0 * mesh->triangle_count);
    measure(layer);
    return !pool->failed;
}

static v3 place_on(const struct raw_mesh *mesh, const struct mesh_point *point)
{
    v3 place = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        place =
            v3_add(place, v3_scale(triangle_corner(mesh, point->triangle, k), point->weights[k]));
    return place;
}

static void sum_normals(const struct raw_mesh *mesh, v3 *normals)
{
    memset(normals, 0, (size_t)mesh->vertex_count * sizeof *normals);
    for (int t = 0; t < mesh->triangle_count; t++) {
        v3 a = triangle_corner(mesh, t, 0);
        v3 normal = v3_cross(v3_sub(triangle_corner(mesh, t, 1), a),
                             v3_sub(triangle_corner(mesh, t, 2), a));
        for (const uint32_t *corner = mesh->triangles + 3 * (size_t)t;
             corner < mesh->triangles + 3 * (size_t)(t + 1); corner++)
            normals[*corner] = v3_add(normals[*corner], normal);
    }
}

/* The skin beneath a vertex is the nearest, unless the cloth's outside faces that: the underside of
 * a wide sleeve may be nearer to the ribs than to its arm. */
void tl_find_skin(const struct obstacles *body, struct layer *layer)
{
    v3 *normals = layer->away;
    double facing = 0;
    layer->buried_count = 0;
    sum_normals(&layer->mesh, normals);
    for (int v = 0; v < layer->mesh.vertex_count; v++) {
        v3 place = v3_at(layer->positions, v);
        struct mesh_point nearest = tl_nearest_point(&body->tree, place);
        layer->skin[v] = place_on(&body->mesh, &nearest);
        layer->buried_count +=
            nearest.distance < DEEPEST_START * layer->edge_length &&
            v3_dot(tl_face_normal(body, nearest.triangle), v3_sub(place, layer->skin[v])) < 0;
        facing += v3_dot(normals[v], v3_unit(v3_sub(place, layer->skin[v])));
    }
    for (int v = 0; v < layer->mesh.vertex_count; v++) {
        v3 place = v3_at(layer->positions, v), offset = v3_sub(place, layer->skin[v]);
        v3 inside = v3_scale(v3_unit(normals[v]), facing < 0 ? 1 : -1);
        if (v3_length(inside) == 0)
            continue;
        struct nearest_limits limits = {.distance = limb_reach *
                                                    fmax(v3_length(offset), layer->edge_length)};
        struct mesh_point behind = {.triangle = -1};
        if (v3_dot(inside, offset) > 0)
            behind = tl_first_hit(&body->tree, place, inside, &limits);
        if (behind.triangle >= 0)
            layer->skin[v] = place_on(&body->mesh, &behind);
        layer->away[v] = v3_unit(v3_sub(place, layer->skin[v]));
    }
}

void tl_raise_to_skin(const struct obstacles *body, struct layer *layer, double clearance)
{
    double deepest = DEEPEST_START * layer->edge_length;
    for (int v = 0; v < layer->mesh.vertex_count; v++) {
        v3 place = v3_at(layer->positions, v);
        struct mesh_point nearest = tl_nearest_point(&body->tree, place);
        v3 skin = place_on(&body->mesh, &nearest), normal = tl_face_normal(body, nearest.triangle);
        double height = copysign(nearest.distance, v3_dot(normal, v3_sub(place, skin)));
        if (height >= clearance || height <= -deepest)
            continue;
        double share = (height + deepest) / (clearance + deepest);
        v3_put(layer->positions, v, v3_add(skin, v3_scale(normal, clearance * (1 + share) / 2)));
    }
}

struct layer_pair {
    struct layer *inner, *outer;
    struct bvh inner_tree, outer_tree;
    double gap, least_height;
    enum disorder disorder;
};

/* The corners of the layer's first triangle along the ray that lies over the same side of the
 * body, or NULL. Others belong to another limb. */
static const uint32_t *find_layer(const struct layer *layer, const struct bvh *tree, v3 from,
                                  v3 away, double reach, double *distance)
{
    const double past = 1e-6 * layer->edge_length;
    for (double start = 0; start < reach;) {
        struct mesh_point hit = tl_first_hit(tree, v3_add(from, v3_scale(away, start)), away,
                                             &(struct nearest_limits){.distance = reach - start});
        if (hit.triangle < 0)
            break;
        double agreement = 0;
        const uint32_t *corners = layer->mesh.triangles + 3 * (size_t)hit.triangle;
        for (int k = 0; k < 3; k++)
            agreement += hit.weights[k] * v3_dot(layer->away[corners[k]], away);
        *distance = start + hit.distance;
        if (agreement > 0)
            return corners;
        start += hit.distance + past;
    }
    return NULL;
}

static void ask(v3 *moves, const uint32_t *vertices, int count, v3 move)
{
    for (int k = 0; k < count; k++)
        if (v3_length(move) > v3_length(moves[vertices[k]]))
            moves[vertices[k]] = move;
}

/* A vertex and a triangle, one of each layer, at these heights along `away`. */
struct overlap {
    const uint32_t *inner, *outer;
    int inner_count, outer_count;
    double inner_height, outer_height;
    v3 away;
};

static void share_move(struct layer_pair *pair, struct overlap overlap)
{
    double depth = overlap.inner_height + pair->gap - overlap.outer_height;
    double inward = fmin(depth, fmax(overlap.inner_height - pair->least_height, 0));
    ask(pair->inner->inward, overlap.inner, overlap.inner_count, v3_scale(overlap.away, -inward));
    ask(pair->outer->outward, overlap.outer, overlap.outer_count,
        v3_scale(overlap.away, depth - inward));
    if (overlap.inner_height > overlap.outer_height)
        pair->disorder = VERTICES_OUT_OF_ORDER;
}

/* Edges may cross where every vertex is in order, as a fold does at a waistband's border. */
static void part_crossings(struct layer_pair *pair, bool of_inner)
{
    const struct layer *layer = of_inner ? pair->inner : pair->outer;
    const struct bvh *tree = of_inner ? &pair->outer_tree : &pair->inner_tree;
    for (size_t i = 0; i < 3 * (size_t)layer->mesh.triangle_count; i++) {
        const uint32_t ends[] = {layer->mesh.triangles[i],
                                 layer->mesh.triangles[i - i % 3 + (i + 1) % 3]};
        v3 from = v3_at(layer->positions, ends[0]);
        struct mesh_point hit =
            tl_first_hit(tree, from, v3_sub(v3_at(layer->positions, ends[1]), from),
                         &(struct nearest_limits){.distance = 1});
        if (hit.triangle < 0)
            continue;
        const uint32_t *corners = tree->mesh->triangles + 3 * (size_t)hit.triangle;
        double height = (1 - hit.distance) * height_of(layer, ends[0]) +
                        hit.distance * height_of(layer, ends[1]);
        v3 away = v3_unit(v3_between(layer->away[ends[0]], layer->away[ends[1]], hit.distance));
        share_move(pair, of_inner ? (struct overlap){ends, corners, 2, 3, height, height, away}
                                  : (struct overlap){corners, ends, 3, 2, height, height, away});
        pair->disorder = pair->disorder == IN_ORDER ? EDGES_CROSS : pair->disorder;
    }
}

static void order_vertices(struct layer_pair *pair)
{
    const struct layer *inner = pair->inner, *outer = pair->outer;
    for (uint32_t v = 0; v < (uint32_t)inner->mesh.vertex_count; v++) {
        double height = height_of(inner, v);
        v3 away = inner->away[v], foot = v3_sub(v3_at(inner->positions, v), v3_scale(away, height));
        double other = 0;
        const uint32_t *corners =
            find_layer(outer, &pair->outer_tree, foot, away, height + pair->gap, &other);
        if (corners)
            share_move(pair, (struct overlap){&v, corners, 1, 3, height, other, away});
    }
    for (uint32_t v = 0; v < (uint32_t)outer->mesh.vertex_count; v++) {
        double height = height_of(outer, v), reach = pair->gap + outer_reach * inner->edge_length;
        v3 away = outer->away[v];
        v3 under = v3_sub(v3_at(outer->positions, v), v3_scale(away, pair->gap));
        double over = 0;
        const uint32_t *corners = find_layer(inner, &pair->inner_tree, under, away, reach, &over);
        if (corners)
            share_move(
                pair, (struct overlap){corners, &v, 3, 1, height - pair->gap + over, height, away});
    }
}

static bool compare(struct layer_pair *pair)
{
    struct pool pool = {0};
    bool built = tl_bvh_build(&pool, &pair->inner->mesh, &pair->inner_tree) &&
                 tl_bvh_build(&pool, &pair->outer->mesh, &pair->outer_tree);
    if (built) {
        order_vertices(pair);
        part_crossings(pair, true);
        part_crossings(pair, false);
    }
    tl_pool_free(&pool);
    return built;
}

bool tl_order_layers(struct layer *layers, size_t count, double gap, double least_height)
{
    for (struct layer *layer = layers; layer < layers + count; layer++) {
        memset(layer->inward, 0, (size_t)layer->mesh.vertex_count * sizeof *layer->inward);
        memset(layer->outward, 0, (size_t)layer->mesh.vertex_count * sizeof *layer->outward);
        layer->disorder = IN_ORDER;
        measure(layer);
    }
    for (struct layer *outer = layers; outer < layers + count; outer++) {
        for (struct layer *inner = layers; inner < outer; inner++) {
            struct layer_pair pair = {inner, outer, .gap = gap, .least_height = least_height};
            if (boxes_meet(&inner->box, &outer->box) && !compare(&pair))
                return false;
            inner->disorder = worse_of(inner->disorder, pair.disorder);
            outer->disorder = worse_of(outer->disorder, pair.disorder);
        }
    }
    return true;
}
