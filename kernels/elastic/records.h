/* The layouts of the elements' arrays, for the host that packs them and the kernels. */
#ifndef TL_KERNELS_ELASTIC_RECORDS_H
#define TL_KERNELS_ELASTIC_RECORDS_H

enum element_kind {
    ELEMENT_MEMBRANE,
    ELEMENT_BENDING,
    ELEMENT_LONG_RANGE,
    ELEMENT_NEO_HOOKEAN,
    ELEMENT_EDGES_AND_VOLUME
};

enum membrane_field {
    MEMBRANE_U1, /* 1/m: Dm⁻¹, the shape function gradients of corners 1 and 2, in u and v */
    MEMBRANE_U2,
    MEMBRANE_V1,
    MEMBRANE_V2,
    MEMBRANE_COMPLIANCE_U, /* compliance: 1 / (stiffness * area) */
    MEMBRANE_COMPLIANCE_V,
    MEMBRANE_COMPLIANCE_SHEAR,
    MEMBRANE_FIELDS
};

/* The coefficients of a membrane's stress–strain curve, each for u, v and shear. */
enum curve_field { CURVE_QUADRATIC = 0, CURVE_CUBIC = 3, CURVE_FIELDS = 6 };

enum bending_field {
    BENDING_REST_COS = 0, /* of each hinge's rest angle */
    BENDING_REST_SIN = 3,
    BENDING_DIAGONAL = 6, /* N m: the diagonal of M in E = ½ θᵀ M θ */
    BENDING_COUPLING = 9, /* N m: entry k couples the two hinges other than k */
    BENDING_FIELDS = 12
};

/* The pairs that a bending element couples: its three sides, and then each opposite vertex with
 * each corner. */
enum { BENDING_PAIRS = 12 };

enum tet_field {
    TET_SHAPE_GRADIENTS = 0, /* neo-Hookean, 1/m: shape function gradients of corners 1 to 3 */
    TET_INVERSE_SQUARES = 0, /* edges and volume, 1/m²: 1 / rest length², for each edge */
    TET_INVERSE_VOLUME = 6,  /* edges and volume, 1/m³: 1 / (6 rest volume) */
    TET_MU = 9,              /* J: the Lamé parameters times the volume, or k_edge and k_volume */
    TET_LAMBDA,
    TET_FIELDS
};

enum long_range_field {
    LONG_RANGE_LENGTH,           /* m */
    LONG_RANGE_STIFFNESS,        /* N/m, if the membrane carried no load */
    LONG_RANGE_COMPLIANCE_RATIO, /* 1/s²: times dt², numerical over physical compliance */
    LONG_RANGE_FIELDS
};

/* One Gauss–Seidel pass acts as if this times dt² / mass were added to a membrane's compliance. The
 * figure was measured on hanging strips. */
#define NUMERICAL_COMPLIANCE 0.55f

/* The bits of COLOUR_FLAGS. The arrays of damping and of curves are filled only for a colour that
 * needs them. */
enum cloth_flag { DAMPS_MEMBRANE = 1, DAMPS_BENDING = 2, HAS_AERODYNAMICS = 4, HAS_CURVE = 8 };

enum damping_field {
    DAMPING_STRETCH, /* s: viscosity over stiffness */
    DAMPING_SHEAR,
    DAMPING_DRAG, /* kg/m³: half the air's density, times the coefficient */
    DAMPING_LIFT, /* as a multiple of a flat plate's lift */
    DAMPING_FIELDS
};

#endif
