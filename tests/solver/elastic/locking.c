/* Coarse cloth and nearly incompressible solids do not lock. */
#include "tests/solver/physics_support.h"

#include <tulle/tulle.h>

static tulle_error error;

enum { SIDE = 9, LAST = SIDE * SIDE - 1 };

/* One held corner; the other is opposite. With no seed, the fold crosses the diagonals. */
static const struct napkin {
    uint32_t seed;
    int held;
} napkins[] = {{0, 0}, {1, 0}, {2, SIDE - 1}, {3, 0}};

/* The bending length is a tenth of a flap's, so the free corners all but meet. */
START_TEST(a_coarse_napkin_folds_between_two_corners_however_its_cells_are_split)
{
    const struct napkin *napkin = &napkins[ROW];
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet =
        make_grid((struct grid){SIDE, SIDE, {0, 0, 0}, {0.4, 0, 0}, {0, 0, 0.4}, napkin->seed});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    tulle_fabric cotton = tulle_default_fabric();
    ASSERT_OK(tulle_fabric_preset("cotton", &cotton, &error));
    ASSERT_OK(tulle_set_fabric(world, cloth, &cotton, NULL, 0, &error));
    set_number(world, cloth, "self_collide", 0);
    set_number(world, cloth, "damping", 7);
    pin_vertices(world, cloth, napkin->held, 2, LAST - 2 * napkin->held);
    step_frames(world, 90);
    int loose = SIDE - 1 - napkin->held;
    ASSERT_BELOW(
        v3_distance(position_of(world, cloth, loose), position_of(world, cloth, LAST - loose)),
        0.06);
    tulle_world_destroy(world);
}
END_TEST

/* One way shortens the cells' diagonals, which a fold across them would do too. */
START_TEST(flat_cloth_keeps_its_shear_stiffness_both_ways)
{
    const double height = 0.1, shear = 4, weight = DENSITY * GRAVITY;
    for (int way = -1; way <= 1; way += 2) {
        tulle_world *world = make_world(BACKEND);
        struct sheet sheet =
            make_grid((struct grid){25, 5, {0, 0, 0}, {1, 0, 0}, {0, height, 0}, ROW});
        tulle_object cloth = add_ideal_cloth(world, &sheet);
        set_number(world, cloth, "material.stretch", 4000);
        set_number(world, cloth, "material.shear", shear);
        set_number(world, cloth, "self_collide", 0);
        set_number(world, cloth, "damping", 100);
        set_world_vector(world, "gravity", (v3){way * GRAVITY, 0, 0});
        pin_vertices(world, cloth, 0, 25, 1);
        step_frames(world, 10);
        ASSERT_ABOUT(position_of(world, cloth, 4 * 25 + 12).x - 0.5,
                     way * weight * height * height / (2 * shear), 0.03);
        tulle_world_destroy(world);
    }
}
END_TEST

enum { MOST_ACROSS = 3, SLENDERNESS = 5 };
enum { MOST_CELLS = SLENDERNESS * MOST_ACROSS * MOST_ACROSS * MOST_ACROSS };
#define BAR_HEIGHT 0.02
#define BAR_LENGTH (SLENDERNESS * BAR_HEIGHT)

/* Along z, of cubes that are each six tetrahedra about a diagonal. It is clamped at z = 0. */
static tulle_object add_bar(tulle_world *world, uint32_t cells)
{
    const uint32_t across = cells + 1, slice = across * across, strides[] = {1, across, slice};
    static double positions[3 * 2 * MOST_CELLS];
    static uint32_t tets[4 * 6 * MOST_CELLS];
    tulle_softbody_def def = tulle_default_softbody_def();
    def.vertex_count = (size_t)slice * (SLENDERNESS * cells + 1);
    uint32_t *next = tets;
    for (uint32_t v = 0; v < def.vertex_count; v++) {
        uint32_t x = v % across, y = v / across % across, z = v / slice;
        v3_put(positions, v, v3_scale((v3){x, y, z}, BAR_HEIGHT / cells));
        for (int k = 0; x < cells && y < cells && z < SLENDERNESS * cells && k < 6; k++) {
            *next++ = v;
            *next++ = v + strides[k / 2];
            *next++ = v + strides[k / 2] + strides[(k / 2 + 1 + k % 2) % 3];
            *next++ = v + 1 + across + slice;
        }
    }
    def.positions = positions;
    def.tet_count = (size_t)(next - tets) / 4;
    def.tets = tets;
    tulle_object bar;
    ASSERT_OK(tulle_add_softbody(world, &def, &bar, &error));
    set_number(world, bar, "self_collide", 0);
    set_number(world, bar, "damping", 100);
    pin_vertices(world, bar, 0, (int)slice, 1);
    return bar;
}

/* Of the free end's middle. */
static v3 tip_displacement(tulle_world *world, tulle_object bar, uint32_t cells)
{
    size_t slice = (size_t)(cells + 1) * (cells + 1);
    v3 sum = {0, 0, 0};
    for (size_t v = 0; v < slice; v++)
        sum = v3_add(sum, position_of(world, bar, slice * SLENDERNESS * cells + v));
    return v3_sub(v3_scale(sum, 1.0 / (double)slice),
                  (v3){BAR_HEIGHT / 2, BAR_HEIGHT / 2, BAR_LENGTH});
}

/* The beam formula has no Poisson's ratio in it, but a clamp stiffens an incompressible bar. */
static const struct {
    uint32_t cells;
    double poisson, within;
} bars[] = {{2, 0.3, 0.05}, {3, 0.3, 0.05}, {3, 0.499, 0.12}};

START_TEST(a_coarse_bar_droops_as_beam_theory_says_up_to_a_poissons_ratio_of_0_499)
{
    const double young = 1e6;
    tulle_world *world = make_world(BACKEND);
    tulle_object bar = add_bar(world, bars[ROW].cells);
    set_number(world, bar, "material.young", young);
    set_number(world, bar, "material.poisson", bars[ROW].poisson);
    step_frames(world, 10);
    ASSERT_ABOUT(-tip_displacement(world, bar, bars[ROW].cells).y,
                 1.5 * 1000 * GRAVITY * pow(BAR_LENGTH, 4) / (young * BAR_HEIGHT * BAR_HEIGHT),
                 bars[ROW].within);
    tulle_world_destroy(world);
}
END_TEST

/* The bar hangs, and the two layers of cells about its middle are soft. */
START_TEST(a_thin_soft_layer_between_stiff_parts_stretches_by_its_own_modulus)
{
    const double soft = 1e5, thickness = BAR_HEIGHT;
    tulle_world *world = make_world(_i);
    set_world_vector(world, "gravity", (v3){0, 0, GRAVITY});
    tulle_object bar = add_bar(world, 2);
    double young[6 * 4 * 2 * SLENDERNESS];
    for (size_t t = 0; t < COUNT_OF(young); t++)
        young[t] = t / 24 == SLENDERNESS || t / 24 == SLENDERNESS - 1 ? soft : 1e4 * soft;
    ASSERT_OK(tulle_set(world, bar, "material.young", young, COUNT_OF(young), &error));
    set_number(world, bar, "material.poisson", 0);
    step_frames(world, 10);
    ASSERT_ABOUT(tip_displacement(world, bar, 2).z,
                 1000 * GRAVITY * BAR_LENGTH / 2 * thickness / soft, 0.03);
    tulle_world_destroy(world);
}
END_TEST

Suite *locking_suite(void)
{
    Suite *suite = suite_create("locking");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, a_coarse_napkin_folds_between_two_corners_however_its_cells_are_split,
                 COUNT_OF(napkins));
    ADD_FOR_ROWS(quick, flat_cloth_keeps_its_shear_stiffness_both_ways, 2);
    ADD_FOR_ROWS(quick, a_coarse_bar_droops_as_beam_theory_says_up_to_a_poissons_ratio_of_0_499,
                 COUNT_OF(bars));
    ADD_ON_BACKENDS(quick, a_thin_soft_layer_between_stiff_parts_stretches_by_its_own_modulus);
    return suite;
}
