/* Divides each of the device's arrays among the slices, by first fit. */
#include "solver/device/slices/shared_device.h"

#include <string.h>

/* SIMD lanes may read a little past an array's end. */
enum { LEAST_SPARE_BYTES = 64 };

static size_t room_for(size_t bytes)
{
    size_t roomy = bytes + bytes / SPARE_DIVISOR + LEAST_SPARE_BYTES;
    return (roomy + TABLE_OFFSET_UNIT - 1) / TABLE_OFFSET_UNIT * TABLE_OFFSET_UNIT;
}

static void remove_hole(struct regions *holes, size_t index)
{
    holes->count--;
    memmove(holes->list + index, holes->list + index + 1,
            (holes->count - index) * sizeof *holes->list);
}

/* Joins it with the holes on either side. */
static void add_hole(struct arena *arena, struct region hole)
{
    struct regions *holes = &arena->holes;
    size_t at = 0;
    while (at < holes->count && holes->list[at].offset < hole.offset)
        at++;
    if (at < holes->count && holes->list[at].offset == hole.offset + hole.room) {
        hole.room += holes->list[at].room;
        remove_hole(holes, at);
    }
    if (at > 0 && holes->list[at - 1].offset + holes->list[at - 1].room == hole.offset) {
        hole.offset = holes->list[--at].offset;
        hole.room += holes->list[at].room;
        remove_hole(holes, at);
    }
    if (hole.offset + hole.room == arena->end) {
        arena->end = hole.offset;
        return;
    }
    struct region *list = with_room_for(holes->list, &holes->room, holes->count + 1, sizeof *list);
    if (!list)
        return;
    holes->list = list;
    memmove(list + at + 1, list + at, (holes->count++ - at) * sizeof *list);
    list[at] = hole;
}

void tl_release_region(struct shared_device *shared, struct region region)
{
    struct backend *device = shared->device;
    void *zeros = region.size > 0 ? calloc(region.size, 1) : NULL;
    if (zeros && device->calls->write(device, region.array, region.offset, region.size, zeros,
                                      NULL) == TULLE_OK)
        add_hole(&shared->arenas[region.array], region);
    free(zeros);
}

/* Returns the offset. */
static size_t take_room(struct arena *arena, size_t room)
{
    for (size_t at = 0; at < arena->holes.count; at++) {
        struct region *hole = &arena->holes.list[at];
        if (hole->room < room)
            continue;
        size_t offset = hole->offset;
        hole->offset += room;
        hole->room -= room;
        if (hole->room == 0)
            remove_hole(&arena->holes, at);
        return offset;
    }
    arena->end += room;
    return arena->end - room;
}

static tulle_status move_contents(struct slice *slice, struct region old, size_t offset,
                                  tulle_error *error)
{
    struct regions *left = &slice->left;
    struct region *list = with_room_for(left->list, &left->room, left->count + 1, sizeof *list);
    if (!list)
        return OUT_OF_MEMORY(error);
    left->list = list;
    TRY(tl_record_copy(slice, old.array, old.offset, old.array, offset, old.size, error));
    list[left->count++] = old;
    return TULLE_OK;
}

static tulle_status place_anew(struct slice *slice, int array, size_t bytes, tulle_error *error)
{
    struct backend *device = slice->shared->device;
    struct arena *arena = &slice->shared->arenas[array];
    struct region *own = &slice->regions[array];
    struct region placed = {array, take_room(arena, room_for(bytes)), bytes, room_for(bytes)};
    tulle_status status = device->calls->reserve(device, array, placed.offset + bytes, error);
    if (status == TULLE_OK && own->size > 0)
        status = move_contents(slice, *own, placed.offset, error);
    if (status != TULLE_OK) {
        add_hole(arena, placed);
        return status;
    }
    *own = placed;
    slice->has_offsets |= placed.offset > 0;
    tl_forget_table(slice);
    return TULLE_OK;
}

tulle_status tl_slice_reserve(struct backend *backend, int array, size_t bytes, tulle_error *error)
{
    struct slice *slice = slice_of(backend);
    struct region *own = &slice->regions[array];
    if (bytes <= own->size)
        return TULLE_OK;
    struct backend *device = slice->shared->device;
    struct arena *arena = &slice->shared->arenas[array];
    bool is_last = own->size > 0 && own->offset + own->room == arena->end;
    if (!is_last && bytes + LEAST_SPARE_BYTES > own->room)
        return place_anew(slice, array, bytes, error);
    TRY(device->calls->reserve(device, array, own->offset + bytes, error));
    own->size = bytes;
    if (is_last && bytes + LEAST_SPARE_BYTES > own->room) {
        own->room = room_for(bytes);
        arena->end = own->offset + own->room;
    }
    return TULLE_OK;
}

/* Only a slice that has the whole of the device's array may let its contents go. */
tulle_status tl_slice_reserve_anew(struct backend *backend, int array, size_t bytes,
                                   tulle_error *error)
{
    struct slice *slice = slice_of(backend);
    struct backend *device = slice->shared->device;
    struct region own = slice->regions[array];
    if (own.size > 0 && own.room == slice->shared->arenas[array].end)
        TRY(device->calls->reserve_anew(device, array, bytes, error));
    return tl_slice_reserve(backend, array, bytes, error);
}
