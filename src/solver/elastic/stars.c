/* Finds which stars a change to the model has touched, and has those made anew. */
#include "solver/elastic/elastic.h"

#include <stdlib.h>
#include <xxhash.h>

/* All are made anew once those that were replaced come to this share, which bounds the waste. */
#define MOST_REPLACED 0.25

static bool has_stars(const struct model_object *object)
{
    return object->is_softbody && tl_tet_kind(object) == ELEMENT_NEO_HOOKEAN;
}

/* A key covers all that its star is made from, and the order of its tetrahedra. */
static bool find_keys(const struct model_object *solid, struct pool *pool, struct star *list)
{
    const struct attribute_value *attributes = solid->attributes;
    uint64_t *places = TAKE(pool, uint64_t, solid->mesh.vertex_count);
    if (!places)
        return false;
    for (size_t v = 0; v < (size_t)solid->mesh.vertex_count; v++)
        places[v] = XXH3_64bits_withSeed(solid->mesh.positions + 3 * v, sizeof(v3), v);
    for (size_t t = 0; t < (size_t)solid->tet_count; t++) {
        const uint32_t *corners = solid->tets + 4 * t;
        const struct {
            uint64_t corners[4];
            double young, poisson;
            v3 scale;
        } tet = {{places[corners[0]], places[corners[1]], places[corners[2]], places[corners[3]]},
                 attribute_number(attributes[ATTRIBUTE_YOUNG], t, 0),
                 attribute_number(attributes[ATTRIBUTE_POISSON], t, 0),
                 v3_at(attributes[ATTRIBUTE_SOLID_REST_SCALE].numbers +
                           t * attributes[ATTRIBUTE_SOLID_REST_SCALE].stride,
                       0)};
        uint64_t key = XXH3_64bits(&tet, sizeof tet);
        for (int k = 0; k < 4; k++)
            list[corners[k]].key = (list[corners[k]].key * 0x9E3779B97F4A7C15U + key) | 1;
    }
    return true;
}

/* Lists the objects as they are now. A star whose key is the same is carried over. */
static tulle_status list_solids(struct stars *stars, const struct model *model, struct pool *old,
                                tulle_error *error)
{
    const struct solid_stars *before = stars->solids;
    int before_count = stars->solid_count, at = 0;
    tl_pool_adopt(old, &stars->pool);
    stars->solids = TAKE(&stars->pool, struct solid_stars, model->object_count);
    stars->solid_count = model->object_count;
    if (!stars->solids)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        struct solid_stars *now = stars->solids + i;
        now->id = object->id;
        if (!has_stars(object))
            continue;
        now->count = object->mesh.vertex_count;
        now->list = TAKE(&stars->pool, struct star, now->count);
        if (!now->list || !find_keys(object, old, now->list))
            return OUT_OF_MEMORY(error);
        while (at < before_count && before[at].id < now->id)
            at++;
        int kept = at < before_count && before[at].id == now->id ? before[at].count : 0;
        for (int v = 0; v < kept && v < now->count; v++)
            if (before[at].list[v].key == now->list[v].key)
                now->list[v] = before[at].list[v];
    }
    return TULLE_OK;
}

static bool has_much_waste(const struct stars *stars)
{
    int kept = 0, all = 0;
    for (int i = 0; i < stars->solid_count; i++) {
        for (int v = 0; v < stars->solids[i].count; v++) {
            kept += stars->solids[i].list[v].has_members;
            all += stars->solids[i].list[v].key != 0;
        }
    }
    return stars->star_count - kept > MOST_REPLACED * all;
}

static void start_afresh(struct stars *stars)
{
    for (int i = 0; i < stars->solid_count; i++)
        for (int v = 0; v < stars->solids[i].count; v++)
            stars->solids[i].list[v] = (struct star){.key = stars->solids[i].list[v].key};
    stars->star_count = stars->pair_count = stars->term_count = 0;
    stars->member_count = 1;
}

tulle_status tl_update_stars(struct stars *stars, struct solver *solver, const struct model *model,
                             tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = list_solids(stars, model, &pool, error);
    if (status == TULLE_OK && (stars->star_count == 0 || has_much_waste(stars)))
        start_afresh(stars);
    for (int i = 0; status == TULLE_OK && i < model->object_count; i++) {
        struct packing packing = {solver, model->objects[i], &solver->layout.ranges[i], i, &pool};
        if (!stars->solids[i].list)
            continue;
        status = tl_add_star_members(stars, &packing, error);
        if (status == TULLE_OK)
            status = tl_add_star_pairs(stars, &packing, error);
    }
    tl_pool_free(&pool);
    return status;
}

void tl_stars_free(struct stars *stars)
{
    tl_pool_free(&stars->pool);
    free(stars->members);
    free(stars->pairs);
    *stars = (struct stars){0};
}
