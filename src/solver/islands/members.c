/* Which island holds which object, as objects come and go. */
#include "solver/islands/internal.h"

#include <stdlib.h>
#include <string.h>

static int compare_ints(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

int tl_member_index(struct members members, int object)
{
    const int *found = members.count > 0 ? bsearch(&object, members.objects, members.count,
                                                   sizeof object, compare_ints)
                                         : NULL;
    return found ? (int)(found - members.objects) : -1;
}

bool tl_same_members(struct members one, struct members other)
{
    return one.count == other.count &&
           (one.count == 0 || memcmp(one.objects, other.objects, one.count * sizeof(int)) == 0);
}

int tl_object_index(const struct model *model, uint64_t id)
{
    int low = 0, high = model->object_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (model->objects[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < model->object_count && model->objects[low]->id == id ? low : -1;
}

struct tracked *tl_track_objects(const struct model *model)
{
    struct tracked *objects = calloc((size_t)model->object_count + 1, sizeof *objects);
    for (int i = 0; objects && i < model->object_count; i++)
        objects[i] = (struct tracked){.id = model->objects[i]->id, .home = -1};
    return objects;
}

void tl_find_homes(struct islands *islands)
{
    for (int k = islands->count - 1; k >= 0; k--)
        for (int i = 0; i < islands->list[k].members.count; i++)
            islands->objects[islands->list[k].members.objects[i]].home = k;
}

static bool has_same_objects(const struct islands *islands, const struct model *model)
{
    bool same = islands->object_count == model->object_count;
    for (int i = 0; same && i < model->object_count; i++)
        same = islands->objects[i].id == model->objects[i]->id;
    return same;
}

static void renumber_members(const struct islands *islands, const struct model *model,
                             struct members *members)
{
    int kept = 0;
    for (int i = 0; i < members->count; i++) {
        int now = tl_object_index(model, islands->objects[members->objects[i]].id);
        if (now >= 0)
            members->objects[kept++] = now;
    }
    members->count = kept;
}

tulle_status tl_follow_objects(struct islands *islands, const struct model *model,
                               tulle_error *error)
{
    if (has_same_objects(islands, model))
        return TULLE_OK;
    struct tracked *objects = tl_track_objects(model);
    struct members first = {calloc((size_t)model->object_count + 1, sizeof(int)), 0};
    if (!objects || !first.objects) {
        free(objects);
        free(first.objects);
        return OUT_OF_MEMORY(error);
    }
    for (int k = 0; k < islands->count; k++)
        renumber_members(islands, model, &islands->list[k].members);
    free(islands->objects);
    islands->objects = objects;
    islands->object_count = model->object_count;
    tl_find_homes(islands);
    for (int i = 0; i < model->object_count; i++) {
        objects[i].home = objects[i].home < 0 ? 0 : objects[i].home;
        if (objects[i].home == 0)
            first.objects[first.count++] = i;
    }
    free(islands->list[0].members.objects);
    islands->list[0].members = first;
    islands->clock = (struct parting_clock){0};
    return TULLE_OK;
}
