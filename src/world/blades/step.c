/* The blades' part of a step. Before it, each finds its contacts with its bodies. After it, each
 * takes their forces, and cuts along what it has swept. */
#include "world/shared.h"
#include "world/world.h"

static bool cuts(const struct blade *blade, const struct object *body)
{
    bool is_listed = !blade->bodies;
    for (size_t i = 0; !is_listed && i < blade->body_count; i++)
        is_listed = blade->bodies[i].generation == body->handle.generation;
    return is_listed && is_body(&body->model) && !body->model.is_rope && !body->is_away &&
           triangle_count_of(body) > 0;
}

static bool is_present(const struct blade *blade, const struct blade_step *step)
{
    const tulle_motion *motion = &blade->motion;
    double slack = 1e-6 * step->seconds;
    return !blade->is_disc || (motion->keys[0].time < step->began + step->seconds - slack &&
                               motion->keys[motion->key_count - 1].time > step->began + slack);
}

/* Gives the blade a stroke for each of its bodies, and no other. A blade whose keys have jumped
 * with the clock starts anew. */
static tulle_status match_strokes(tulle_world *world, const struct blade_step *step,
                                  struct blade *blade, tulle_error *error)
{
    const struct contents *contents = &world->contents;
    struct affine start = tl_blade_pose(blade, step, 0), last = tl_affine_of(&blade->pose);
    size_t kept = 0;
    for (size_t i = 0; i < blade->stroke_count; i++) {
        const struct stroke *stroke = blade->strokes + i;
        const struct object *body = tl_object_with_id(contents, stroke->body);
        double jump =
            v3_distance(affine_point(&start, blade->edge[0]), affine_point(&last, blade->edge[0]));
        if (body && cuts(blade, body) && is_present(blade, step) && jump < stroke->cell / 64)
            blade->strokes[kept++] = *stroke;
        else
            tl_stroke_drop(stroke);
    }
    blade->stroke_count = kept;
    if (blade->motion.key_count > 0)
        blade->pose = tl_stance_of(&start);
    for (size_t i = 0; is_present(blade, step) && i < contents->object_count; i++) {
        struct object *body = contents->objects + i;
        bool is_new = cuts(blade, body);
        for (size_t k = 0; is_new && k < kept; k++)
            is_new = blade->strokes[k].body != body->model.id;
        if (!is_new)
            continue;
        struct placement at;
        double cell = 0;
        TRY(tl_world_find(world, body, &at, error));
        TRY(tl_tissue_cell(
            &(struct tissue){.solver = at.solver, .model = at.model, .object = at.object}, &cell,
            error));
        struct stroke *stroke = tl_add_stroke(blade, body->model.id);
        if (!stroke)
            return OUT_OF_MEMORY(error);
        stroke->cell = cell;
    }
    return TULLE_OK;
}

static tulle_status read_all(tulle_world *world, const struct object *body, enum quantity quantity,
                             struct pool *pool, double **numbers, tulle_error *error)
{
    *numbers = TAKE(pool, double, 3 * vertex_count_of(body));
    if (!*numbers)
        return OUT_OF_MEMORY(error);
    return tl_world_read(world, body, quantity, 0, vertex_count_of(body), *numbers, error);
}

static tulle_status find_contacts(tulle_world *world, struct blade_step *step,
                                  struct encounter *encounter, tulle_error *error)
{
    const struct blade *blade = encounter->blade;
    const struct stroke *stroke = encounter->stroke;
    const struct model_object *body = &encounter->body->model;
    bool pushes = blade->back && !blade->is_disc;
    if (!pushes && !may_differ(body, toughness_attribute(body), 0))
        return TULLE_OK;
    struct pool *pool = &step->pool;
    double *ahead = NULL;
    struct placement at;
    TRY(read_all(world, encounter->body, QUANTITY_VELOCITY, pool, &ahead, error));
    for (size_t i = 0; i < 3 * encounter->start_count; i++)
        ahead[i] = encounter->start[i] + step->seconds * ahead[i];
    TRY(tl_world_find(world, encounter->body, &at, error));
    struct tissue tissue = {at.solver, at.model, at.object, encounter->start, ahead, stroke->cell};

    struct affine from = tl_blade_pose(blade, step, 0), to = tl_blade_pose(blade, step, 1);
    struct blade_travel travel = {blade->point_count,
                                  tl_place_points(blade, blade->edge, &from, pool),
                                  tl_place_points(blade, blade->edge, &to, pool),
                                  tl_place_points(blade, blade->back, &to, pool)};
    struct patch patch;
    struct pressing pressing = {
        .tissue = &tissue,
        .patch = &patch,
        .travel = &travel,
        .back_from = pushes ? tl_place_points(blade, blade->back, &from, pool) : NULL,
        .thickness = blade->thickness,
        .marks = stroke->marks,
        .mark_count = stroke->mark_count,
        .last = stroke->contacts,
        .last_count = stroke->contact_count,
        .seconds = step->seconds};
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    struct box box = tl_travel_box(&travel);
    if (pushes)
        box = box_with(box, tl_travel_box(&(struct blade_travel){travel.count, pressing.back_from,
                                                                 travel.back, NULL}));
    TRY(tl_find_patch(&tissue, box_widened(box, (stroke->cell + blade->thickness) / 2), pool,
                      &patch, error));
    if (patch.element_count == 0)
        return TULLE_OK;
    return tl_find_blade_contacts(&pressing, pool, &encounter->contacts, &encounter->contact_count,
                                  error);
}

static tulle_status hand_to_body(struct encounter *encounter, struct pool *pool, tulle_error *error)
{
    struct model_object *body = &encounter->body->model;
    size_t first = (size_t)body->blade_contact_count, count = first + encounter->contact_count;
    struct blade_contact *all = TAKE(pool, struct blade_contact, count);
    if (!all)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        all[i] = i < first ? body->blade_contacts[i] : encounter->contacts[i - first];
    encounter->first_contact = first;
    body->blade_contacts = all;
    body->blade_contact_count = (int)count;
    return TULLE_OK;
}

static tulle_status meet(tulle_world *world, struct blade_step *step, struct blade *blade,
                         struct stroke *stroke, tulle_error *error)
{
    struct encounter *encounter = step->encounters + step->count++;
    struct object *body = tl_object_with_id(&world->contents, stroke->body);
    double *start = NULL;
    *encounter = (struct encounter){
        .blade = blade, .stroke = stroke, .body = body, .start_count = vertex_count_of(body)};
    TRY(read_all(world, body, QUANTITY_POSITION, &step->pool, &start, error));
    encounter->start = start;
    TRY(find_contacts(world, step, encounter, error));
    return hand_to_body(encounter, &step->pool, error);
}

tulle_status tl_blades_begin_step(tulle_world *world, struct blade_step *step, tulle_error *error)
{
    const struct blade_list *blades = &world->contents.blades;
    if (world->fast_forwarding || blades->count == 0)
        return TULLE_OK;
    size_t count = 0;
    for (size_t i = 0; i < blades->count; i++) {
        TRY(match_strokes(world, step, blades->list + i, error));
        count += blades->list[i].stroke_count;
    }
    step->encounters = TAKE(&step->pool, struct encounter, count);
    if (!step->encounters)
        return OUT_OF_MEMORY(error);
    for (struct blade *blade = blades->list; blade < blades->list + blades->count; blade++)
        for (size_t k = 0; k < blade->stroke_count; k++)
            TRY(meet(world, step, blade, blade->strokes + k, error));
    return TULLE_OK;
}

/* Adds the contacts' reactions to the blade, and keeps their depths and the edge's slip. */
static tulle_status take_forces(tulle_world *world, struct blade_step *step,
                                struct encounter *encounter, tulle_error *error)
{
    struct stroke *stroke = encounter->stroke;
    REPLACE_SHARED(stroke->contacts, NULL);
    stroke->contact_count = 0;
    if (encounter->contact_count == 0)
        return TULLE_OK;
    struct placement at;
    double *now = NULL,
           *forces = TAKE(&step->pool, double, encounter->body->model.blade_contact_count);
    if (!forces)
        return OUT_OF_MEMORY(error);
    TRY(tl_world_find(world, encounter->body, &at, error));
    TRY(tl_read_blade_forces(at.solver, at.model, at.object, &step->pool, forces, error));
    TRY(read_all(world, encounter->body, QUANTITY_POSITION, &step->pool, &now, error));
    for (size_t i = 0; i < encounter->contact_count; i++) {
        struct blade_contact *contact = encounter->contacts + i;
        v3 end = v3_at(now, contact->vertex);
        v3 force = v3_scale(contact->normal, -forces[encounter->first_contact + i]);
        encounter->blade->wrench = reaction_sum(
            encounter->blade->wrench, reaction_at(v3_between(contact->point, end, 0.5), force));
        contact->depth += contact->advance - v3_dot(contact->normal, v3_sub(end, contact->point));
        if (contact->is_flat)
            continue;
        stroke->slip +=
            contact->share * fmax(contact->depth - contact->limit / contact->stiffness, 0);
        encounter->is_resisted = true;
    }
    stroke->contacts =
        tl_shared_copy(encounter->contacts, encounter->contact_count, sizeof *stroke->contacts);
    stroke->contact_count = stroke->contacts ? encounter->contact_count : 0;
    return stroke->contacts ? TULLE_OK : OUT_OF_MEMORY(error);
}

static void release_bodies(struct blade_step *step)
{
    for (size_t i = 0; i < step->count; i++) {
        step->encounters[i].body->model.blade_contacts = NULL;
        step->encounters[i].body->model.blade_contact_count = 0;
    }
}

static tulle_status cut_bodies(tulle_world *world, struct blade_step *step, tulle_error *error)
{
    for (size_t i = 0; i < step->count; i++)
        TRY(take_forces(world, step, step->encounters + i, error));
    release_bodies(step);
    /* A body that has jumped did not pass through what lies between. */
    bool has_jumps = tl_islands_stats(world->islands)->jumps > 0;
    for (struct encounter *own = step->encounters; own < step->encounters + step->count; own++) {
        double *now = NULL;
        TRY(read_all(world, own->body, QUANTITY_POSITION, &step->pool, &now, error));
        own->start = has_jumps ? now : own->start;
        TRY(tl_cut_along_step(world, step, own, now, error));
    }
    return TULLE_OK;
}

tulle_status tl_blades_end_step(tulle_world *world, struct blade_step *step, tulle_error *error)
{
    const struct blade_list *blades = &world->contents.blades;
    for (size_t i = 0; i < blades->count; i++)
        blades->list[i].wrench = (struct reaction){{0, 0, 0}, {0, 0, 0}};
    tulle_status status = step->count > 0 ? cut_bodies(world, step, error) : TULLE_OK;
    for (size_t i = 0; i < blades->count; i++) {
        struct blade *blade = blades->list + i;
        struct affine end = tl_blade_pose(blade, step, 1);
        blade->was_moving = tl_blade_moves(blade, step);
        blade->has_started = is_present(blade, step);
        if (blade->motion.key_count > 0)
            blade->target = tl_stance_of(&end);
        blade->pose = blade->target;
    }
    return status;
}

void tl_blades_close_step(struct blade_step *step)
{
    release_bodies(step);
    tl_pool_free(&step->pool);
}
