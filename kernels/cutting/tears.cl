/* Finds where a body tears, by the maximum principal stress (Rankine) criterion: an element fails
 * when σ₁ exceeds its limit, and the crack's plane is normal to σ₁'s direction.
 *
 * The crack passes through a vertex, as in O'Brien and Hodgins 1999, "Graphical Modeling and
 * Animation of Brittle Fracture". Unlike the source, this tests each element's stress and not a
 * separation tensor at each vertex, and the crack follows existing faces. Each failed element is
 * listed with a disc that covers the ring of the corner which the plane divides most evenly. */
#ifndef TL_KERNELS_CUTTING_TEARS_CL
#define TL_KERNELS_CUTTING_TEARS_CL

#include "kernels/cutting/stress.h"

INLINE scalar3 cut_position(const struct arrays *arrays, int v)
{
    scalar4 position = arrays->position[arrays->cut_particle[v]];
    scalar3 made = {position.x, position.y, position.z};
    return made;
}

/* How evenly a plane through a vertex divides its ring: the number of centroids that are clearly on
 * the side with fewer. It also writes the ring's radius. */
INLINE int cut_balance(const struct arrays *arrays, int v, scalar3 direction, scalar *ring_radius)
{
    scalar3 centre = cut_position(arrays, v);
    scalar clear = 16 * CUT_PLANE_TOLERANCE / arrays->cut_job->scale, furthest = 0;
    int above = 0, below = 0;
    FOR_RING (entry, v) {
        scalar height = 0;
        FOR_CORNERS (k) {
            int other = cut_corners(arrays, arrays->cut_ring[entry])[k];
            scalar3 edge = scalar3_mix(cut_position(arrays, other), 1, centre, -1);
            height += scalar3_dot(edge, direction);
            furthest = fmax(furthest, scalar3_dot(edge, edge));
        }
        above += height > clear;
        below += height < -clear;
    }
    *ring_radius = sqrt(furthest);
    return min(above, below);
}

INLINE void cut_list_tear(const struct arrays *arrays, int element, scalar ratio, scalar3 direction)
{
    int best = 0, vertex = -1;
    scalar radius = 0;
    FOR_CORNERS (k) {
        scalar ring_radius;
        int v = cut_corners(arrays, element)[k],
            balance = cut_balance(arrays, v, direction, &ring_radius);
        if (balance > best) {
            best = balance;
            vertex = v;
            radius = 1.02f * ring_radius + CUT_PLANE_TOLERANCE / arrays->cut_job->scale;
        }
    }
    if (vertex < 0)
        return;
    int entry = atomic_add(&arrays->cut_counters[CUT_COUNT_TEARS], 1);
    scalar3 centre = cut_position(arrays, vertex);
    scalar fields[CUT_TEAR_FIELDS] = {ratio,    radius,      centre.x,    centre.y,
                                      centre.z, direction.x, direction.y, direction.z};
    for (int k = 0; k < CUT_TEAR_FIELDS; k++)
        arrays->cut_tear[(size_t)entry * CUT_TEAR_FIELDS + k] = fields[k];
    arrays->cut_torn[entry] = element;
}

/* With the positions' compensation, since a stiff material's strain may be near their rounding. */
INLINE vec3 cut_offset_between(const struct arrays *arrays, int from, int to)
{
    int one = arrays->cut_particle[from], other = arrays->cut_particle[to];
    scalar4 a = arrays->position[one], b = arrays->position[other];
    scalar4 da = arrays->compensation[one], db = arrays->compensation[other];
    return vec3_splat((b.x - a.x) + (db.x - da.x), (b.y - a.y) + (db.y - da.y),
                      (b.z - a.z) + (db.z - da.z));
}

KERNEL(cut_measure_stars)
{
    (void)launch;
    FOR_EACH (v, arrays->cut_job->vertices) {
        struct star_sums star = empty_star();
        FOR_RING (entry, v) {
            int e = arrays->cut_ring[entry];
            GLOBAL const scalar *material = arrays->cut_material + (size_t)e * CUT_MATERIAL_FIELDS;
            GLOBAL const int *corners = cut_corners(arrays, e);
            vec3 side[3];
            FOR_UNROLLED (k, 3)
                side[k] = cut_offset_between(arrays, corners[0], corners[k + 1]);
            real field[TET_FIELDS];
            FOR_UNROLLED (k, TET_FIELDS)
                field[k] = (real)material[CUT_TET + k];
            add_to_star(&star, side, field, material[CUT_VOLUME]);
        }
        struct nodal_stress nodal = star_stress(&star);
        real beside[3] = {nodal.moduli.mu, nodal.moduli.lambda, (real)0.0f};
        FOR_UNROLLED (k, 3) {
            scalar3 column = scalar3_of(nodal.column[k]);
            arrays->cut_star_stress[3 * (size_t)v + k] =
                SCALAR4(column.x, column.y, column.z, min_over_lanes(beside[k]));
        }
    }
}

INLINE void cut_add_corner(const struct arrays *arrays, int v, struct nodal_stress *mean)
{
    GLOBAL const scalar4 *columns = arrays->cut_star_stress + 3 * (size_t)v;
    struct nodal_stress corner;
    corner.moduli.mu = (real)columns[0].w;
    corner.moduli.lambda = (real)columns[1].w;
    FOR_UNROLLED (k, 3)
        corner.column[k] = vec3_splat(columns[k].x, columns[k].y, columns[k].z);
    add_corner_stress(mean, &corner);
}

INLINE struct cut_deformation cut_deformation_of(const struct arrays *arrays, int e)
{
    GLOBAL const struct cut_job *job = arrays->cut_job;
    GLOBAL const int *corners = cut_corners(arrays, e);
    struct cut_deformation made;
    made.dt2 = (scalar)job->dt * job->dt;
    made.nodal = no_nodal_stress();
    FOR_UNROLLED (k, 6) {
        int v = k < job->corners    ? corners[k]
                : job->corners == 3 ? arrays->cut_stencil[4 * (size_t)e + k - 3]
                                    : corners[0];
        made.point[k] = cut_offset_between(arrays, corners[0], v);
    }
    FOR_UNROLLED (k, 4) {
        int v = corners[k % job->corners];
        made.inverse_mass[k] = (real)arrays->position[arrays->cut_particle[v]].w;
        if (job->has_stars)
            cut_add_corner(arrays, v, &made.nodal);
    }
    int membrane = job->corners == 3 && job->first_membrane >= 0
                       ? job->first_membrane + arrays->cut_stencil[4 * (size_t)e + 3]
                       : -1;
    FOR_UNROLLED (k, 3)
        made.excess[k] =
            (real)(membrane < 0 ? 0.0f : arrays->membrane_excess[BLOCK_INDEX(membrane, k, 3)]);
    return made;
}

KERNEL(cut_find_tears)
{
    (void)launch;
    FOR_EACH (e, arrays->cut_job->elements) {
        GLOBAL const scalar *material = arrays->cut_material + (size_t)e * CUT_MATERIAL_FIELDS;
        GLOBAL const int *corners = cut_corners(arrays, e);
        if (material[CUT_LIMIT] <= 0 || corners[0] < 0)
            continue;
        struct cut_deformation element = cut_deformation_of(arrays, e);
        scalar3 direction = {0, 0, 0};
        scalar stress =
            arrays->cut_job->corners == 4
                ? cut_solid_stress(&element, arrays->cut_job->tet_kind, material, &direction)
                : cut_cloth_tension(&element, material, &direction);
        if (stress > material[CUT_LIMIT] && stress < HUGE_LENGTH)
            cut_list_tear(arrays, e, stress / material[CUT_LIMIT], direction);
    }
}

#endif
