/* Lets a membrane fold across its edges, so that coarse cloth does not lock.
 *
 * An edge is a chord of the cloth, and is shorter than the cloth where that is curved along it. A
 * triangle that took this for compression could fold only along edges, and would stand like card.
 * So an edge's length in the cloth may be anything from its chord up to the path over the hinge
 * between its two opposite vertices, and the membrane takes the lengths of least energy. With w the
 * excess of the squared lengths, and z = w − (rest² − chord²):
 *
 *     minimise ½ zᵀ H z   for 0 <= w <= slack
 *
 * H is the membrane's stiffness in those terms. Flat cloth has no slack, so it keeps its stiffness
 * in compression and in shear. The method is the project's own. */
#ifndef TL_KERNELS_ELASTIC_CURVED_EDGES_H
#define TL_KERNELS_ELASTIC_CURVED_EDGES_H

#include "kernels/elastic/membrane_energy.h"

/* A fold across an edge uses exactly its slack, and needs some to spare in order to grow. */
#define SLACK_FACTOR 1.1f
/* Of an edge's squared rest length, so that no triangle collapses. A right angle takes half. */
#define MOST_SLACK 0.6f
/* Likewise: w stays as it is while it is this near its best, or a drape would creep for ever. */
#define EXCESS_BAND 1e-4f

/* The square of the path from a to b over the hinge from c to d, less that of the chord. */
INLINE real edge_slack(vec3 a, vec3 b, vec3 c, vec3 d)
{
    vec3 hinge = vec3_normalize(vec3_sub(d, c));
    vec3 one = vec3_tangential(vec3_sub(a, c), hinge),
         other = vec3_tangential(vec3_sub(b, c), hinge);
    vec3 bend = vec3_add(vec3_normalize(one), vec3_normalize(other));
    return vec3_length(one) * vec3_length(other) * vec3_dot(bend, bend);
}

/* What a unit of side k's squared length adds to the Green strains along u and v, and to the shear.
 */
INLINE vec3 strain_of_side(const struct membrane *m, int k)
{
    int i = (k + 1) % 3, j = (k + 2) % 3;
    return vec3_scale(
        vec(m->u[i] * m->u[j], m->v[i] * m->v[j], m->u[i] * m->v[j] + m->u[j] * m->v[i]),
        (real)-0.5f);
}

/* The minimum lies on a face of the box that the free minimum is beyond. On a face, clamping one
 * unknown, then the other and then the first again is exact. */
INLINE void find_least_energy(const struct membrane *m, const real *shortfall, const real *slack,
                              vec3 stiffness, real *excess)
{
    real scale = 1.0f / (stiffness.x + stiffness.y),
         area = 1.0f / real_abs(m->u[1] * m->v[2] - m->u[2] * m->v[1]);
    vec3 weight =
        vec(stiffness.x * scale, stiffness.y * scale, real_max(stiffness.z * scale, (real)1e-4f));
    vec3 side[3], weighed[3];
    FOR_UNROLLED (k, 3) {
        side[k] = vec3_scale(strain_of_side(m, k), area);
        weighed[k] = vec(side[k].x * weight.x, side[k].y * weight.y, side[k].z * weight.z);
    }
    real least = (real)HUGE_LENGTH;
    FOR_UNROLLED (k, 3) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        real ii = vec3_dot(side[i], weighed[i]), jj = vec3_dot(side[j], weighed[j]),
             ij = vec3_dot(side[i], weighed[j]);
        real z[3];
#define CLAMPED(n, value) real_min(real_max(value, -shortfall[n]), slack[n] - shortfall[n])
        z[k] = CLAMPED(k, (real)0.0f);
        real ik = vec3_dot(side[i], weighed[k]) * z[k], jk = vec3_dot(side[j], weighed[k]) * z[k];
        z[i] = CLAMPED(i, (ij * jk - jj * ik) / real_max(ii * jj - ij * ij, 1e-6f * ii * jj));
        z[j] = CLAMPED(j, -(jk + ij * z[i]) / jj);
        z[i] = CLAMPED(i, -(ik + ij * z[j]) / ii);
#undef CLAMPED
        vec3 strain = vec3_splat(0, 0, 0);
        FOR_UNROLLED (n, 3)
            strain = vec3_madd(strain, side[n], z[n]);
        real energy =
            vec3_dot(weight, vec(strain.x * strain.x, strain.y * strain.y, strain.z * strain.z));
        FOR_UNROLLED (n, 3)
            excess[n] = energy < least ? z[n] + shortfall[n] : excess[n];
        least = real_min(energy, least);
    }
}

/* The strains that the cloth over a measured membrane's chords adds to it. `point` has the corners,
 * and then the opposite vertex across the side that faces each. `rest_slack` is what the rest shape
 * has, or HUGE_LENGTH for a side that has no hinge. `excess` comes in as the least slack of each
 * side, and goes out as w. */
INLINE vec3 curved_strain(const struct membrane *m, const vec3 *point, const real *rest_slack,
                          vec3 stiffness, real *excess)
{
    real slack[3], shortfall[3], rest[3], best[3] = {excess[0], excess[1], excess[2]};
    real double_area = 1.0f / (m->u[1] * m->v[2] - m->u[2] * m->v[1]);
    FOR_UNROLLED (k, 3) {
        vec3 a = point[(k + 1) % 3], b = point[(k + 2) % 3], chord = vec3_sub(b, a);
        slack[k] = SLACK_FACTOR *
                   real_max(edge_slack(a, b, point[k], point[3 + k]) - rest_slack[k], (real)0.0f);
        rest[k] = (m->u[k] * m->u[k] + m->v[k] * m->v[k]) * double_area * double_area;
        slack[k] = real_min(real_max(slack[k], excess[k]), MOST_SLACK * rest[k]);
        shortfall[k] = rest[k] - vec3_dot(chord, chord);
    }
    find_least_energy(m, shortfall, slack, stiffness, best);
    vec3 added = vec3_splat(0, 0, 0);
    FOR_UNROLLED (k, 3) {
        real band = EXCESS_BAND * rest[k];
        excess[k] = real_min(real_max(excess[k], best[k] - band), best[k] + band);
        added = vec3_madd(added, strain_of_side(m, k), excess[k]);
    }
    return added;
}

/* Warp and weft become the stretches' gradients with respect to du and dv, which are shorter
 * than 1. */
INLINE void membrane_add_strain(struct membrane *m, vec3 added)
{
    real uu = m->stretch_u * m->stretch_u + 2.0f * added.x,
         vv = m->stretch_v * m->stretch_v + 2.0f * added.y;
    real inverse_u = real_rsqrt(real_max(uu, (real)1e-4f)),
         inverse_v = real_rsqrt(real_max(vv, (real)1e-4f));
    m->warp = vec3_scale(m->warp, m->stretch_u * inverse_u);
    m->weft = vec3_scale(m->weft, m->stretch_v * inverse_v);
    m->shear = real_clamp(
        (m->shear * m->stretch_u * m->stretch_v + added.z) * inverse_u * inverse_v, -1, 1);
    m->stretch_u = uu * inverse_u;
    m->stretch_v = vv * inverse_v;
}

/* Changes a measured membrane to that of the cloth over its chords. */
INLINE void membrane_unfold(struct membrane *m, const vec3 *point, const real *rest_slack,
                            vec3 stiffness, real *excess)
{
    membrane_add_strain(m, curved_strain(m, point, rest_slack, stiffness, excess));
}

#endif
