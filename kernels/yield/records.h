/* The layouts of the yield module's arrays, for the host that packs them and the kernels. */
#ifndef TL_KERNELS_YIELD_RECORDS_H
#define TL_KERNELS_YIELD_RECORDS_H

/* The w of an offset or a point: the fraction of the way from the skin to the interior point. */
#define YIELDED(point) ((point).w)

/* The w of `far_weights` and `yield_inward`: 1 on a collider that deforms, and 0 on a rigid one. */
#define DEFORMS(inward) ((inward).w)

/* The w of `yield_normal`: see OPPOSED_SUM in demands.h. */
#define NORMAL_SPREAD(normal) ((normal).w)

/* The w of `yield_start`: how far from the particle its half of the search extends, in m. */
#define REACH(start) ((start).w)

/* The layers of cloth that a loose gap holds. */
#define LOOSE_LAYERS 4.0f

/* An item of `body_room`, in m. See gaps.h. */
#define ROOM_THICKNESS(room) ((room).x)
#define ROOM_LOOSE_GAP(room) ((room).y)
#define ROOM_FACETS(room) ((room).z) /* how far its flat faces may cut into a curve */

/* A vertex's rows of `skin_plane`. A plane is its normal n, and in w n · x on it. */
enum skin_plane_row {
    PLANE_NEAREST,
    PLANE_OPPOSED,
    PLANES_MOTION, /* x and y: the planes' speeds along their normals; w: SOFTNESS */
    SKIN_PLANE_ROWS
};
/* m: L in soft_skin.cl, or 0 for a vertex without planes. */
#define SOFTNESS(motion) ((motion).w)

#define DEMAND_UNIT (1.0f / 1048576)

enum { YIELD_BVH_SHIFT = 3, YIELD_BVH_LEVELS = 6 };

/* The first node of a level of the BVH. Each level has half the room of the one below. */
#define YIELD_FIRST_NODE(leaves, level) (2 * ((leaves) + 64) - ((2 * ((leaves) + 64)) >> (level)))

#endif
