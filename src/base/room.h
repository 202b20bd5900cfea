/* Lists that grow. */
#ifndef TL_BASE_ROOM_H
#define TL_BASE_ROOM_H

#include <stdlib.h>

/* Returns the list with room for `count` items, or NULL where memory ran out. */
static inline void *with_room_for(void *list, size_t *room, size_t count, size_t size)
{
    if (list && count <= *room)
        return list;
    size_t wanted = count + count / 2 + 16;
    void *grown = realloc(list, wanted * size);
    *room = grown ? wanted : *room;
    return grown;
}

#endif
