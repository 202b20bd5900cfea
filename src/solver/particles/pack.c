/* Packs an object's particles in the solver's order: their attributes, lumped masses and poses. */
#include "kernels/collision/response/stiffness_scale.h"
#include "mesh/surface/lengths.h"
#include "solver/character/rig.h"
#include "solver/collision/collision.h"
#include "solver/damping/damping.h"
#include "solver/elastic/elastic.h"
#include "solver/particles/kinematics.h"
#include "solver/particles/particles.h"

/* m: a moving collider's margin is no wider, however large its triangles are beside the cloth's.
 * An acceleration like gravity's takes a frame to use it up. */
#define WIDEST_COLLIDER_MARGIN 0.002
/* The least area that gives a particle mass, in squared mean edges. Degenerate triangles have none.
 */
#define MIN_AREA 0.02

/* A corner's share of a degenerate triangle's length: half of the distance to its neighbours along
 * the line. */
static double line_share(const struct surface *surface, const int *corners, int corner)
{
    double sides[3];
    for (int k = 0; k < 3; k++)
        sides[k] = v3_distance(surface->rest[corners[(corner + k + 1) % 3]],
                               surface->rest[corners[(corner + k + 2) % 3]]);
    bool between = sides[0] >= fmax(sides[1], sides[2]);
    return fmax(between ? sides[0] : fmin(sides[1], sides[2]), MIN_AREA * surface->mean_edge) / 2;
}

static double *unscaled_masses(const struct packing *packing)
{
    const struct surface *surface = &packing->range->topology->surface;
    double *masses = TAKE(packing->pool, double, surface->vertex_count);
    if (masses && packing->object->is_softbody) {
        tl_add_tet_masses(packing, masses);
        return masses;
    }
    double line_density =
        attribute_number(packing->object->attributes[ATTRIBUTE_LINE_DENSITY], 0, 0);
    double least = MIN_AREA * surface->mean_edge * surface->mean_edge + 1e-18;
    for (int corner = 0; masses && corner < 3 * surface->triangle_count; corner++) {
        int t = corner / 3, v = surface->triangles[t][corner % 3];
        if (surface->flat[t] && line_density > 0) {
            masses[v] += line_density * line_share(surface, surface->triangles[t], corner % 3);
            continue;
        }
        double density = attribute_number(packing->object->attributes[ATTRIBUTE_DENSITY],
                                          surface->user_triangle[t], 0);
        masses[v] +=
            density *
            (surface->flat[t] && surface->vertex_area[v] < least ? least : surface->area[t] / 3);
    }
    return masses;
}

double *tl_vertex_masses(const struct packing *packing)
{
    double *masses = unscaled_masses(packing);
    for (int v = 0; masses && v < packing->range->topology->surface.vertex_count; v++)
        masses[v] *= vertex_field(packing, ATTRIBUTE_MASS_SCALE, v);
    return masses;
}

static tulle_status pack_particle_damping(const struct packing *packing, const double *masses,
                                          tulle_error *error)
{
    const struct topology *topology = packing->range->topology;
    scalar4 *damping = tl_packing_take(packing, ARRAY_particle_damping);
    if (!damping)
        return OUT_OF_MEMORY(error);
    bool drags =
        packing->object->is_cloth && !(tl_damping_flags(packing->object) & HAS_AERODYNAMICS);
    bool decays = !(tl_damping_role(packing->object) & DAMPED_BY_PIECE);
    for (int v = 0; v < topology->surface.vertex_count; v++) {
        double area = drags ? topology->surface.vertex_area[v] : 0;
        double drag =
            AIR_DENSITY / 2 * vertex_field(packing, ATTRIBUTE_AIR_DRAG, v) * area / masses[v];
        damping[v] = SCALAR4(decays ? vertex_field(packing, ATTRIBUTE_DAMPING, v) : 0, drag,
                             vertex_field(packing, ATTRIBUTE_GRAVITY_SCALE, v),
                             vertex_field(packing, ATTRIBUTE_WIND_SCALE, v));
    }
    return tl_packing_send(packing, ARRAY_particle_damping, damping, error);
}

tulle_status tl_pack_masses(const struct packing *packing, tulle_error *error)
{
    const struct topology *topology = packing->range->topology;
    struct solver *solver = packing->solver;
    if (!packing->range->is_body)
        return TULLE_OK;
    double *masses = tl_vertex_masses(packing);
    if (!masses)
        return OUT_OF_MEMORY(error);
    TRY(tl_host_copy_fetch(solver, ARRAY_position, error));
    int first = packing->range->first[DOMAIN_PARTICLES];
    scalar4 *position = (scalar4 *)solver->host_copies[ARRAY_position].items + first;
    for (int v = 0; v < topology->surface.vertex_count; v++)
        INVERSE_MASS(position[v]) = topology->pinned_by[v] >= 0 ? 0 : 1 / masses[v];
    tl_host_copy_edited(solver, ARRAY_position, first, topology->surface.vertex_count);
    return pack_particle_damping(packing, masses, error);
}

static int transform_of(const struct packing *packing, int v)
{
    const struct object_range *range = packing->range;
    int pinned_by = range->topology->pinned_by[v];
    if (range->transform_count == 0 || pinned_by < 0 || !packing->object->pin_of)
        return range->first_transform;
    return range->first_transform + 1 + packing->object->pin_of[pinned_by];
}

/* Each vertex takes the largest offset of its triangles, so that the broad phase reaches far
 * enough. */
static void add_offsets(const struct packing *packing, scalar4 *material)
{
    const struct surface *surface = &packing->range->topology->surface;
    for (int corner = 0; corner < 3 * surface->triangle_count; corner++) {
        scalar4 *own = &material[surface->triangles[corner / 3][corner % 3]];
        own->z = fmax(own->z, tl_face_offset(packing, corner / 3));
    }
    for (int v = 0; v < surface->vertex_count; v++)
        material[v].x += material[v].z;
}

tulle_status tl_pack_particles(const struct packing *packing, tulle_error *error)
{
    const struct object_range *range = packing->range;
    const struct surface *surface = &range->topology->surface;
    scalar4 *rest = tl_packing_take(packing, ARRAY_rest),
            *material = tl_packing_take(packing, ARRAY_contact_material);
    index4 *info = tl_packing_take(packing, ARRAY_particle_info);
    const double *edges = range->topology->local_edges ? range->topology->local_edges
                                                       : tl_local_edges(packing->pool, surface);
    if (!rest || !material || !info || !edges)
        return OUT_OF_MEMORY(error);
    double widest = range->is_body ? INFINITY : range->moves ? WIDEST_COLLIDER_MARGIN : 0;
    enum attribute_id thickness = thickness_attribute(packing->object);
    for (int v = 0; v < surface->vertex_count; v++) {
        v3 place = v3_sub(surface->rest[v], surface->rest[0]);
        rest[v] = SCALAR4(place.x, place.y, place.z, 0);
        MIN_BOUND_RADIUS(rest[v]) = fmin(BOUND_EDGES * edges[v], widest);
        material[v] = SCALAR4(vertex_field(packing, thickness, v) / 2,
                              vertex_field(packing, ATTRIBUTE_FRICTION, v), 0, packing->index);
        int stiffness_loss = (int)lround(
            FULL_STIFFNESS_LOSS * (1 - vertex_field(packing, ATTRIBUTE_COLLIDE_STRENGTH, v)));
        PARTICLE_OBJECT(info[v]) = packing->index;
        PARTICLE_TRANSFORM(info[v]) = transform_of(packing, v);
        PARTICLE_BORDER_HOPS(info[v]) = range->topology->border_hops[v];
        PARTICLE_STIFFNESS_LOSS(info[v]) = stiffness_loss;
    }
    add_offsets(packing, material);
    TRY(tl_packing_send(packing, ARRAY_rest, rest, error));
    TRY(tl_packing_send(packing, ARRAY_contact_material, material, error));
    return tl_packing_send(packing, ARRAY_particle_info, info, error);
}

tulle_status tl_pack_normal_stencil(const struct packing *packing, tulle_error *error)
{
    const struct topology *topology = packing->range->topology;
    index4 *normal_stencil = tl_packing_take(packing, ARRAY_normal_stencil);
    if (!normal_stencil)
        return OUT_OF_MEMORY(error);
    int first = packing->range->first[DOMAIN_PARTICLES];
    for (int v = 0; v < topology->surface.vertex_count; v++) {
        const int *around = topology->normal_stencil[v];
        normal_stencil[v] =
            INDEX4(first + around[0], first + around[1], first + around[2], first + around[3]);
    }
    return tl_packing_send(packing, ARRAY_normal_stencil, normal_stencil, error);
}

tulle_status tl_pack_poses(const struct packing *packing, tulle_error *error)
{
    scalar4 *poses = tl_packing_take(packing, ARRAY_pose);
    if (!poses)
        return OUT_OF_MEMORY(error);
    tl_order_pose(packing->range->topology, packing->object->base, packing->range->pose_origin,
                  poses);
    return tl_packing_send(packing, ARRAY_pose, poses, error);
}
