/* Layering is a short simulation in a sewing world, in three stages. Throughout, each garment
 * collides with itself and with the body, and is held where its top lies on the skin.
 *
 * 1. The garments pass through each other. Sewn ones hang under gravity, and meshes leave the body.
 * 2. Attachments draw inner cloth toward the skin, and outer cloth away from it, wherever they are
 *    out of order (layer_order.h).
 * 3. The garments collide and the attachments fade, so that the outer ones press the inner down. */
#include "sewing/layering.h"

#include "base/check.h"
#include "base/sorted.h"
#include "mesh/spatial/intersections.h"
#include "sewing/layer_order.h"
#include "sewing/sewing_world.h"
#include "world/add.h"
#include "world/shared.h"
#include "world/world.h"

#include <string.h>

enum { HANGING_FRAMES = 14, PRESSING_FRAMES = 10, MOST_FRAMES = 40 };
/* Frames that are spent on intersections without a fall in their number. */
enum { PATIENCE = 8 };
/* m/s²: above the true figure, so that a hem comes down in few frames. */
static const double hanging_gravity = 25;
/* N·m: soft enough to hang, and to fold under a waistband. */
static const double bend = 1e-5;
static const double friction = 0.3;
/* A garment's top is this share of its vertices, and of those the next share is held. It sags by
 * `sag` (m) from there. */
static const double upper_share = 0.25, held_share = 0.15, sag = 0.002;
/* In thicknesses: the gap that layers are ordered to, and how much more room the inner one is left
 * in each frame that it takes, for its folds. */
static const double gap = 2, room_per_frame = 0.25;
/* In rad/s, of an attachment on one vertex, and its factor from frame to frame of pressing. */
static const double ordering_frequency = 1000, fading = 0.5;
/* In edges: how far an attachment may be from its vertex. */
static const double longest_pull = 1;
/* While they are pressed, each layer is this many times as stiff as the one under it, up to the
 * second figure. So the inner one folds, and the outer one keeps its length. */
static const double firmness = 4, most_firmness = 16;

/* A garment's part in the simulation. */
struct worn {
    const tulle_layer *given;
    tulle_object copy;
    bool takes_part, is_in_body;
    v3 *holds, *targets; /* for each vertex; x is NaN where it has none */
    double holding_frequency;
    double *heights; /* room for each vertex */
    struct model_attachment *attachments;
    tulle_constraint constraint;
};

struct layering {
    tulle_world *world, *sewing_world;
    const tulle_sewing_def *def;
    struct pool pool;
    tulle_error *error;
    struct obstacles body;
    v3 down; /* zero without gravity */
    size_t count;
    struct layer *layers;
    struct worn *worn;
    uint32_t fewest_crossings; /* while pressing */
    int frames_since_fewest;
};

static const v3 nowhere = {NAN, 0, 0};

/* The copy shares the cloth's mesh, its rest shape and its creases. */
static tulle_status take_cloth(struct object *copy, const void *given, tulle_error *error)
{
    const struct object *cloth = given;
    struct object made = {.handle = copy->handle, .owner = copy->owner};
    (void)error;
    made.model = (struct model_object){.is_cloth = true,
                                       .mesh = cloth->model.mesh,
                                       .vertex_parents = cloth->model.vertex_parents,
                                       .original_count = cloth->model.original_count,
                                       .base = cloth->model.mesh.positions,
                                       .creases = cloth->model.creases};
    made.settings[ATTRIBUTE_REST_SCALE] = cloth->settings[ATTRIBUTE_REST_SCALE];
    tl_object_keep(&made);
    made.model.name = copy->model.name;
    memcpy(made.label, copy->label, sizeof made.label);
    *copy = made;
    return TULLE_OK;
}

static const struct object *original_of(const struct layering *job, size_t i)
{
    struct object *cloth = NULL;
    (void)tl_find_object(job->world, job->worn[i].given->cloth, &cloth, NULL);
    return cloth;
}

static tulle_status copy_cloth(struct layering *job, size_t i)
{
    struct worn *worn = &job->worn[i];
    const struct object *cloth = original_of(job, i);
    size_t count = vertex_count_of(cloth);
    struct object_builder builder = {TULLE_ON_CLOTH, cloth->model.name, take_cloth, cloth};
    worn->holds = TAKE(&job->pool, v3, count);
    worn->targets = TAKE(&job->pool, v3, count);
    worn->heights = TAKE(&job->pool, double, count);
    worn->attachments = TAKE(&job->pool, struct model_attachment, 2 * count);
    if (job->pool.failed)
        return OUT_OF_MEMORY(job->error);
    for (size_t v = 0; v < count; v++)
        worn->targets[v] = nowhere;
    TRY(tl_world_add(job->sewing_world, &builder, &worn->copy, job->error));
    TRY(tl_set_sewing_fabric(job->sewing_world, worn->copy, job->def->thickness, job->error));
    TRY(tulle_set_number(job->sewing_world, worn->copy, "material.bend", bend, job->error));
    TRY(tulle_set_number(job->sewing_world, worn->copy, "gravity_scale",
                         worn->given->garment != NULL, job->error));
    return tulle_set_positions(job->sewing_world, worn->copy, 0, count, job->layers[i].positions,
                               job->error);
}

/* Those that join a cloth to itself, as buttons and topstitching do. */
static tulle_status copy_springs(struct layering *job, const struct worn *worn)
{
    const struct constraint_list *all = &job->world->contents.constraints;
    for (const struct constraint *at = all->list; at && at < all->list + all->count; at++) {
        struct constraint copy = {.handles = {worn->copy, worn->copy}, .model = at->model};
        if (!at->model.anchored && !at->model.locks && at->model.attachment_count > 0 &&
            at->handles[0].generation == worn->given->cloth.generation &&
            at->handles[1].generation == worn->given->cloth.generation)
            TRY(tl_add_constraint(job->sewing_world, &copy, NULL, job->error));
    }
    return TULLE_OK;
}

/* Holds the pins, and the part of the top that is nearest to the skin. */
static void choose_holds(struct layering *job, size_t i)
{
    const struct layer *layer = &job->layers[i];
    const struct object *cloth = original_of(job, i);
    struct worn *worn = &job->worn[i];
    size_t count = vertex_count_of(cloth), upper = 0, held = 0;
    for (size_t v = 0; v < count; v++)
        worn->heights[v] = v3_dot(v3_at(layer->positions, v), job->down);
    double lowest = tl_value_at_share(worn->heights, count, upper_share);
    for (size_t v = 0; v < count; v++)
        if (v3_dot(v3_at(layer->positions, v), job->down) <= lowest)
            worn->heights[upper++] = height_of(layer, v);
    double highest = tl_value_at_share(worn->heights, upper, held_share);
    for (size_t v = 0; v < count; v++) {
        v3 place = v3_at(layer->positions, v);
        bool holds = pin_motion_of(cloth, v) ||
                     (v3_dot(place, job->down) <= lowest && height_of(layer, v) <= highest);
        worn->holds[v] = holds ? place : nowhere;
        held += holds;
    }
    worn->holding_frequency = sqrt(hanging_gravity * (double)count / ((double)held * sag));
}

static tulle_status attach(struct layering *job, size_t i, double frequency, bool holds)
{
    const struct layer *layer = &job->layers[i];
    struct worn *worn = &job->worn[i];
    struct constraint made = {.handles = {worn->copy, worn->copy},
                              .model = {.anchored = true, .attachments = worn->attachments}};
    const v3 *const anchors[] = {worn->holds, worn->targets};
    const double frequencies[] = {worn->holding_frequency, frequency};
    for (int kind = !holds; kind < 2; kind++)
        for (uint32_t v = 0; v < (uint32_t)layer->mesh.vertex_count; v++)
            if (!isnan(anchors[kind][v].x) && v3_length(layer->away[v]) > 0)
                worn->attachments[made.model.attachment_count++] = (struct model_attachment){
                    .vertex = v,
                    .anchor = anchors[kind][v],
                    .stiffness = sewing_stiffness(layer->edge_length, frequencies[kind])};
    if (worn->constraint.id)
        TRY(tulle_remove_constraint(job->sewing_world, worn->constraint, job->error));
    worn->constraint.id = 0;
    return made.model.attachment_count
               ? tl_add_constraint(job->sewing_world, &made, &worn->constraint, job->error)
               : TULLE_OK;
}

static tulle_status step(struct layering *job)
{
    TRY(tulle_world_step(job->sewing_world, SEWING_WORLD_FRAME, job->error));
    for (size_t i = 0; i < job->count; i++) {
        const struct raw_mesh *mesh = &job->layers[i].mesh;
        tulle_sewing_frame frame = {.stage = TULLE_SEWING_LAYERING,
                                    .name = original_of(job, i)->model.name,
                                    .garment = job->worn[i].given->garment,
                                    .vertex_count = (size_t)mesh->vertex_count,
                                    .triangle_count = (size_t)mesh->triangle_count,
                                    .positions = mesh->positions,
                                    .triangles = mesh->triangles};
        TRY(tulle_get_positions(job->sewing_world, job->worn[i].copy, 0, frame.vertex_count,
                                job->layers[i].positions, job->error));
        TRY(tl_show_frame(job->world, &job->body, frame, job->error));
    }
    return TULLE_OK;
}

/* Call it before each frame of pressing, which goes on after the first `least` while untangling
 * makes headway. */
static bool goes_on(struct layering *job, int frame, int least)
{
    uint32_t crossings = tulle_world_last_step(job->sewing_world)->crossings;
    job->frames_since_fewest++;
    if (frame <= 1 || crossings < job->fewest_crossings) {
        job->fewest_crossings = crossings;
        job->frames_since_fewest = 0;
    }
    return frame < least ||
           (frame < MOST_FRAMES && crossings > 0 && job->frames_since_fewest < PATIENCE);
}

/* The solver's own depenetration loses to a tight garment's tension, which draws it further in. */
static tulle_status leave_body(struct layering *job, size_t i)
{
    struct layer *layer = &job->layers[i];
    tl_raise_to_skin(&job->body, layer, job->def->thickness);
    if (!tl_lift_cloth(&job->pool, &job->body, layer->mesh, layer->edge_length, NULL,
                       layer->positions))
        return OUT_OF_MEMORY(job->error);
    return TULLE_OK;
}

static tulle_status hang(struct layering *job)
{
    bool hangs = false;
    for (size_t i = 0; i < job->count; i++) {
        const struct worn *worn = &job->worn[i];
        hangs |= worn->given->garment && v3_length(job->down) > 0;
        choose_holds(job, i);
        TRY(attach(job, i, 0, worn->given->garment != NULL));
    }
    for (int frame = 0; hangs && frame < HANGING_FRAMES; frame++)
        TRY(step(job));
    for (size_t i = 0; i < job->count; i++) {
        tl_find_skin(&job->body, &job->layers[i]);
        if (!job->worn[i].given->garment)
            choose_holds(job, i);
    }
    return TULLE_OK;
}

/* The moves add up from frame to frame, until they overcome the cloth's resistance. */
static void move_targets(const struct layer *layer, v3 *targets)
{
    for (size_t v = 0; v < (size_t)layer->mesh.vertex_count; v++) {
        v3 place = v3_at(layer->positions, v), move = v3_add(layer->inward[v], layer->outward[v]);
        if (v3_length(move) == 0)
            continue;
        v3 pull = isnan(targets[v].x) ? move : v3_add(move, v3_sub(targets[v], place));
        double length = fmin(v3_length(pull), longest_pull * layer->edge_length);
        targets[v] = v3_add(place, v3_scale(v3_unit(pull), length));
    }
}

static tulle_status find_disorder(struct layering *job, int frame, enum disorder *found)
{
    double thickness = job->def->thickness;
    if (!tl_order_layers(job->layers, job->count, gap * thickness,
                         (1 + room_per_frame * frame) * thickness))
        return OUT_OF_MEMORY(job->error);
    *found = IN_ORDER;
    for (size_t i = 0; i < job->count; i++)
        *found = worse_of(*found, job->layers[i].disorder);
    return TULLE_OK;
}

/* Edges that cannot be parted along the skin's normal are left to untangling. */
static tulle_status order(struct layering *job)
{
    for (int frame = 0, spent = 0; frame < MOST_FRAMES && spent < PATIENCE; frame++) {
        enum disorder found = IN_ORDER;
        TRY(find_disorder(job, frame, &found));
        if (found == IN_ORDER)
            break;
        spent += found == EDGES_CROSS;
        for (size_t i = 0; i < job->count; i++) {
            move_targets(&job->layers[i], job->worn[i].targets);
            TRY(attach(job, i, ordering_frequency, true));
        }
        TRY(step(job));
    }
    return TULLE_OK;
}

static tulle_status press(struct layering *job)
{
    TRY(tulle_set_number(job->sewing_world, tulle_whole_world(), "solver.cloth_against_cloth", 1,
                         job->error));
    for (size_t i = 0; i < job->count; i++) {
        tulle_object copy = job->worn[i].copy;
        double share = fmin(pow(firmness, (double)i), most_firmness);
        TRY(tulle_set_number(job->sewing_world, copy, "friction", friction, job->error));
        TRY(tl_scale_fabric_stiffness(job->sewing_world, copy, share, job->error));
    }
    for (int frame = 0; goes_on(job, frame, PRESSING_FRAMES); frame++) {
        for (size_t i = 0; frame < PRESSING_FRAMES && i < job->count; i++)
            TRY(attach(job, i, ordering_frequency * pow(fading, frame + 1), true));
        TRY(step(job));
    }
    return TULLE_OK;
}

/* Keeps the garments that have to move, and those that are near enough to be touched by them. */
static tulle_status choose_layers(struct layering *job)
{
    enum disorder found = IN_ORDER;
    TRY(find_disorder(job, 0, &found));
    for (size_t i = 0; i < job->count; i++) {
        const struct layer *layer = &job->layers[i];
        struct intersection_count through = {0};
        if (job->worn[i].given->garment)
            continue;
        if (!tl_count_intersections(&layer->mesh, &job->body.mesh, &through))
            return OUT_OF_MEMORY(job->error);
        job->worn[i].is_in_body =
            through.count > 0 || 2 * layer->buried_count > layer->mesh.vertex_count;
    }
    for (size_t i = 0; i < job->count; i++)
        for (size_t k = 0; k < job->count; k++)
            job->worn[i].takes_part |=
                (job->layers[k].disorder != IN_ORDER || job->worn[k].is_in_body) &&
                boxes_meet(&job->layers[i].box, &job->layers[k].box);
    size_t kept = 0;
    for (size_t i = 0; i < job->count; i++) {
        job->layers[kept] = job->layers[i];
        job->worn[kept] = job->worn[i];
        kept += job->worn[i].takes_part;
    }
    job->count = kept;
    return TULLE_OK;
}

static tulle_status read_layers(struct layering *job, const tulle_layer *given,
                                double *const *positions)
{
    job->layers = TAKE(&job->pool, struct layer, job->count);
    job->worn = TAKE(&job->pool, struct worn, job->count);
    if (!job->layers || !job->worn)
        return OUT_OF_MEMORY(job->error);
    for (size_t i = 0; i < job->count; i++) {
        struct object *cloth = NULL;
        TRY(tl_find_cloth(job->world, given[i].cloth, &cloth, job->error));
        TRY(tl_check_present(cloth, job->error));
        const struct raw_mesh *mesh = &cloth->model.mesh;
        if (cloth->model.is_rope)
            return REFUSE(job->error, "%s: a rope is no garment", cloth->label);
        job->worn[i].given = &given[i];
        job->layers[i] = (struct layer){.mesh = {.vertex_count = mesh->vertex_count,
                                                 .triangle_count = mesh->triangle_count,
                                                 .positions = positions[i],
                                                 .triangles = mesh->triangles},
                                        .positions = positions[i]};
        TRY(tulle_get_positions(job->world, given[i].cloth, 0, vertex_count_of(cloth), positions[i],
                                job->error));
        if (!tl_prepare_layer(&job->pool, &job->layers[i]))
            return OUT_OF_MEMORY(job->error);
    }
    return TULLE_OK;
}

static tulle_status simulate(struct layering *job)
{
    double gravity[3];
    job->down = tl_down_in(job->world);
    v3_put(gravity, 0, v3_scale(job->down, hanging_gravity));
    TRY(tulle_set(job->sewing_world, tulle_whole_world(), "gravity", gravity, 3, job->error));
    TRY(tulle_set_number(job->sewing_world, tulle_whole_world(), "solver.cloth_against_cloth", 0,
                         job->error));
    for (size_t i = 0; i < job->count; i++) {
        if (job->worn[i].is_in_body)
            TRY(leave_body(job, i));
        TRY(copy_cloth(job, i));
        TRY(copy_springs(job, &job->worn[i]));
    }
    TRY(hang(job));
    TRY(order(job));
    return press(job);
}

static tulle_status layer(struct layering *job, const tulle_layer *given, double *const *positions)
{
    TRY(read_layers(job, given, positions));
    TRY(tl_open_sewing_world(job->world, &job->sewing_world, job->error));
    TRY(tl_copy_obstacles(job->world, job->def, job->sewing_world, &job->pool, &job->body,
                          job->error));
    if (job->body.mesh.triangle_count == 0)
        return REFUSE(job->error, "there is no body to wear the garments on");
    for (size_t i = 0; i < job->count; i++)
        tl_find_skin(&job->body, &job->layers[i]);
    TRY(choose_layers(job));
    return job->count > 0 ? simulate(job) : TULLE_OK;
}

tulle_status tl_find_layered_positions(tulle_world *world, const tulle_layer *layers, size_t count,
                                       const tulle_sewing_def *def, double *const *positions,
                                       tulle_error *error)
{
    struct layering job = {.world = world, .def = def, .error = error, .count = count};
    tulle_status status = layer(&job, layers, positions);
    tulle_world_destroy(job.sewing_world);
    tl_pool_free(&job.pool);
    return status;
}
