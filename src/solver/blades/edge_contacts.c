/* The tissue's resistance to a blade's edge.
 *
 * Toughness G is the work of cutting for each area of wound, and so also the force on each length
 * of an edge that advances. Each short span of the edge that lies in uncut tissue, or is about to
 * enter it, loads the tissue around it with G · length. A cloth resists with its toughness where
 * the edge pierces it. */
#include "solver/blades/spread.h"
#include "solver/blades/touch.h"

enum { SPAN_PARTS = 8 };

/* Adds to the contacts' sums, each weighted by its limit. */
static void press(struct spread *spread, const struct touch *touch, struct blade_contact *contacts)
{
    if (touch->strength == 0)
        return;
    const struct model_object *body = pressed_body(spread->pressing);
    const struct hit *hit = &touch->hit;
    double toughness = attribute_number(body->attributes[toughness_attribute(body)],
                                        spread->pressing->patch->sources[hit->element], 0);
    tl_spread_load(spread, v3_add(touch->point, v3_scale(touch->normal, touch->distance)),
                   hit->element, hit->weights);
    for (int k = 0; k < spread->count; k++) {
        struct blade_contact *contact = contacts + spread->vertices[k];
        double share = spread->shares[spread->vertices[k]] * hit->limit;
        double limit = share * toughness * touch->strength;
        contact->normal = v3_add(contact->normal, v3_scale(touch->normal, limit));
        contact->depth -= limit * touch->distance;
        contact->advance += limit * touch->advance;
        contact->limit += limit;
        contact->share += limit > 0 ? share : 0;
    }
}

/* Where the edge enters a solid, the force must not grow by a whole span at once. */
static void press_in_parts(struct search *search, struct spread *spread,
                           const struct edge_span *span, v3 load, struct blade_contact *contacts)
{
    for (int i = 0; i < SPAN_PARTS; i++) {
        struct edge_span part = *span;
        for (int k = 0; k < 2; k++) {
            part.from[k] = v3_between(span->from[0], span->from[1], (double)(i + k) / SPAN_PARTS);
            part.to[k] = v3_between(span->to[0], span->to[1], (double)(i + k) / SPAN_PARTS);
        }
        struct touch touch = tl_find_touch(search, &part, load);
        press(spread, &touch, contacts);
    }
}

/* A vertex keeps its depth from the last step. A new one that the edge has reached takes the mean,
 * so that the force does not dip as the edge passes from vertex to vertex. */
static void finish_contacts(const struct pressing *pressing, const struct blade_contact *last,
                            struct blade_contact *contacts)
{
    double slack = SLACK * pressing->tissue->cell, depths = 0, limits = 0, shares = 0;
    for (int v = 0; v < pressing->patch->vertex_count; v++) {
        depths += last[v].limit * fmin(fmax(last[v].depth, 0), slack);
        limits += last[v].limit;
        shares += contacts[v].share;
    }
    for (int v = 0; v < pressing->patch->vertex_count; v++) {
        struct blade_contact *own = contacts + v;
        double limit = v3_length(own->normal);
        if (limit == 0)
            continue;
        own->normal = v3_unit(own->normal);
        own->advance /= limit;
        own->depth /= limit;
        own->share /= shares;
        own->limit = limit;
        own->stiffness = limit / slack;
        if (last[v].depth > 0 && v3_dot(last[v].normal, own->normal) > 0)
            own->depth = fmin(last[v].depth, slack);
        else if (last[v].limit == 0 && limits > 0)
            own->depth += depths / limits;
    }
}

tulle_status tl_press_with_edge(const struct pressing *pressing, struct facets facets,
                                const struct blade_contact *last, struct pool *pool,
                                struct blade_contact *contacts, tulle_error *error)
{
    const struct patch *patch = pressing->patch;
    struct search search;
    struct spread spread;
    TRY(tl_prepare_search(pressing, facets, pool, &search, error));
    TRY(tl_prepare_spread(pressing, pool, &spread, error));
    v3 load = {0, 0, 0};
    for (int v = 0; v < patch->vertex_count; v++)
        load = v3_add(load, v3_scale(last[v].normal, last[v].depth > 0 ? last[v].limit : 0));
    struct edge_span *spans = NULL;
    int count = 0;
    double cell = pressing->tissue->cell;
    TRY(tl_divide_edge(pressing->travel, box_widened(patch->core, cell), SPAN_LENGTH * cell, pool,
                       &spans, &count, error));
    struct touch *touches = TAKE(pool, struct touch, count);
    if (!touches)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < count; i++)
        touches[i] = tl_find_touch(&search, spans + i, load);
    for (int i = 0; i < count; i++) {
        bool is_in = touches[i].strength > 0;
        bool is_at_end = is_in != (i > 0 && touches[i - 1].strength > 0) ||
                         is_in != (i + 1 < count && touches[i + 1].strength > 0);
        if (is_at_end && patch->corners == 4)
            press_in_parts(&search, &spread, spans + i, load, contacts);
        else
            press(&spread, touches + i, contacts);
    }
    finish_contacts(pressing, last, contacts);
    return TULLE_OK;
}
