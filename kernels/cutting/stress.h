/* An element's largest principal stress σ₁, and its direction, from kernels/elastic/stress.h.
 *
 * It is the stress that the last step applied. After projection, the modulus times the whole strain
 * would be too large, as it would include the residual strain that numerical compliance leaves.
 * Every lane computes the same element. */
#ifndef TL_KERNELS_CUTTING_STRESS_H
#define TL_KERNELS_CUTTING_STRESS_H

#include "kernels/cutting/mesh.h"
#include "kernels/elastic/stress.h"

/* A single vector, whatever the SIMD width. */
typedef struct {
    scalar x, y, z;
} scalar3;

INLINE scalar3 scalar3_of(vec3 a)
{
    scalar3 made = {min_over_lanes(a.x), min_over_lanes(a.y), min_over_lanes(a.z)};
    return made;
}

INLINE vec3 vec3_at(GLOBAL const scalar *parts)
{
    return vec3_splat(parts[0], parts[1], parts[2]);
}

/* a * p + b * q */
INLINE scalar3 scalar3_mix(scalar3 a, scalar p, scalar3 b, scalar q)
{
    scalar3 made = {a.x * p + b.x * q, a.y * p + b.y * q, a.z * p + b.z * q};
    return made;
}

INLINE scalar scalar3_dot(scalar3 a, scalar3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE scalar3 scalar3_unit(scalar3 a)
{
    return scalar3_mix(a, 1.0f / sqrt(scalar3_dot(a, a) + TINY), a, 0);
}

/* A matrix, by its columns, times a vector. */
INLINE scalar3 scalar3_apply(const scalar3 *columns, scalar3 a)
{
    return scalar3_mix(scalar3_mix(columns[0], a.x, columns[1], a.y), 1, columns[2], a.z);
}

/* The eigenvector of a symmetric matrix's largest eigenvalue, by power iteration with repeated
 * squaring. `lowest` is a lower bound on the eigenvalues, by which the matrix is shifted. */
INLINE scalar3 cut_principal_axis(const scalar3 *matrix, scalar lowest)
{
    scalar3 m[3] = {matrix[0], matrix[1], matrix[2]};
    m[0].x -= lowest;
    m[1].y -= lowest;
    m[2].z -= lowest;
    for (int pass = 0; pass < 8; pass++) {
        scalar shrink = 1.0f / (m[0].x + m[1].y + m[2].z);
        scalar3 normalised[3];
        for (int k = 0; k < 3; k++)
            normalised[k] = scalar3_mix(m[k], shrink, m[k], 0);
        for (int k = 0; k < 3; k++)
            m[k] = scalar3_apply(normalised, normalised[k]);
    }
    return scalar3_unit(m[m[0].x >= m[1].y && m[0].x >= m[2].z ? 0 : m[1].y >= m[2].z ? 1 : 2]);
}

struct cut_deformation {
    vec3 point[6]; /* from the first corner; a triangle's opposite vertices follow its corners */
    real inverse_mass[4];
    real excess[3];            /* of a triangle's sides, as in `membrane_excess` */
    scalar dt2;                /* of projection's last substep; 0 after an implicit step */
    struct nodal_stress nodal; /* the mean of a tetrahedron's corners */
};

INLINE scalar cut_volume(const vec3 *side)
{
    return min_over_lanes(vec3_dot(side[0], vec3_cross(side[1], side[2]))) / 6;
}

/* Pa. Returns 0 early if the stress cannot reach the limit, or the tetrahedron is crushed. */
INLINE scalar cut_solid_stress(const struct cut_deformation *tet, int kind,
                               GLOBAL const scalar *material, scalar3 *direction)
{
    scalar volume = cut_volume(tet->point + 1);
    if (volume / material[CUT_VOLUME] <= MIN_VOLUME_RATIO)
        return 0;
    real field[TET_FIELDS];
    FOR_UNROLLED (k, TET_FIELDS)
        field[k] = (real)material[CUT_TET + k];
    vec3 columns[3];
    if (tet->dt2 > 0)
        projected_tet_stress(kind, tet->point + 1, field, tet->inverse_mass, tet->dt2, volume,
                             columns);
    else
        tet_stress(kind, tet->point + 1, field, material[CUT_VOLUME], volume, &tet->nodal, columns);
    scalar3 stress[3] = {scalar3_of(columns[0]), scalar3_of(columns[1]), scalar3_of(columns[2])};
    /* The principal stresses lie within `off` of their mean. */
    scalar mean = (stress[0].x + stress[1].y + stress[2].z) / 3;
    scalar3 diagonal = {stress[0].x - mean, stress[1].y - mean, stress[2].z - mean};
    scalar3 off_diagonal = {stress[0].y, stress[0].z, stress[1].z};
    scalar off =
        sqrt(scalar3_dot(diagonal, diagonal) + 2 * scalar3_dot(off_diagonal, off_diagonal)) +
        1e-5f * fabs(mean);
    if (mean + off <= material[CUT_LIMIT])
        return 0;
    *direction = cut_principal_axis(stress, mean - off);
    return scalar3_dot(*direction, scalar3_apply(stress, *direction));
}

/* N/m: the secant moduli, in series with the numerical compliance of one pass of projection. */
INLINE vec3 cut_effective_moduli(const struct membrane *m, vec3 moduli, scalar dt2)
{
    real per_area = NUMERICAL_COMPLIANCE * dt2 / (2.0f * (m->u[1] * m->v[2] - m->u[2] * m->v[1]));
    vec3 compliance = vec3_scale(vec(m->uu, m->vv, m->uu + m->vv), per_area);
    return vec3_div(moduli, vec3_add(vec3_splat(1, 1, 1), vec3_mul(moduli, compliance)));
}

/* N/m: a triangle's largest principal tension. */
INLINE scalar cut_cloth_tension(struct cut_deformation *triangle, GLOBAL const scalar *material,
                                scalar3 *direction)
{
    struct membrane m;
    real slack[3];
    FOR_UNROLLED (k, 2) {
        m.u[1 + k] = (real)material[CUT_WEIGHTS + k];
        m.v[1 + k] = (real)material[CUT_WEIGHTS + 2 + k];
    }
    FOR_UNROLLED (k, 3)
        slack[k] = (real)material[CUT_SLACK + k];
    vec3 stiffness = vec3_at(material + CUT_MODULI);
    struct membrane_curve curve = {vec3_at(material + CUT_CURVE + CURVE_QUADRATIC),
                                   vec3_at(material + CUT_CURVE + CURVE_CUBIC)};
    membrane_measure(&m, triangle->point[1], triangle->point[2], triangle->inverse_mass);
    scalar3 warp = scalar3_of(m.warp), weft = scalar3_of(m.weft);
    if (triangle->dt2 == 0)
        membrane_unfold(&m, triangle->point, slack, stiffness, triangle->excess);
    vec3 strain = membrane_strain(&m);
    vec3 stress = vec3_mul(
        cut_effective_moduli(&m, membrane_secant(strain, stiffness, &curve), triangle->dt2),
        strain);
    scalar3 parts = scalar3_of(stress);
    scalar tension = min_over_lanes(major_principal_value(stress));
    scalar major = tension - fmin(parts.x, parts.y) + 1e-9f;
    bool is_warp = parts.x >= parts.y;
    *direction =
        scalar3_unit(scalar3_mix(warp, is_warp ? major : parts.z, weft, is_warp ? parts.z : major));
    return tension;
}

#endif
