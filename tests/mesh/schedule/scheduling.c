#include "mesh/buckets.h"
#include "mesh/scatter.h"
#include "mesh/schedule/schedule.h"
#include "tests/mesh/mesh_support.h"
#include "tests/support.h"

/* What a schedule has touched so far. */
struct audit {
    const struct constraint_set *sets;
    int *patch_at, *colour_at; /* the latest, for each vertex */
    int *runs[SCHEDULE_KINDS]; /* for each constraint */
};

static void audit_colour(struct audit *audit, const struct schedule *schedule, int first_patch,
                         int patch, int index)
{
    struct colour colour = schedule->colours[index];
    const struct constraint_set *set = &audit->sets[colour.kind];
    const int *members = schedule->members[colour.kind] + colour.first;
    bool sound = colour.count > 0;
    for (int i = 0; i < colour.count; i++) {
        const int *vertices = set->vertices + (size_t)set->arity * members[i];
        audit->runs[colour.kind][members[i]]++;
        sound &= i == 0 || members[i] > members[i - 1];
        for (int k = 0; k < set->arity; k++) {
            int v = vertices[k];
            sound &= v < 0 || (audit->colour_at[v] != index &&
                               (audit->patch_at[v] < first_patch || audit->patch_at[v] == patch));
        }
        for (int k = 0; k < set->arity; k++) {
            if (vertices[k] >= 0) {
                audit->colour_at[vertices[k]] = index;
                audit->patch_at[vertices[k]] = patch;
            }
        }
    }
    ck_assert_msg(sound, "colour %d of patch %d races", index, patch);
}

static struct schedule audited(const struct constraint_set *sets, int vertex_count, int patch_size)
{
    struct schedule schedule;
    tulle_error error;
    ASSERT_OK(tl_schedule_patches(sets, 2, vertex_count, patch_size, &schedule, &error));
    ck_assert_int_le(schedule.phase_count, 4);

    struct pool pool = {0};
    struct audit audit = {sets,
                          tl_take_unset(&pool, vertex_count),
                          tl_take_unset(&pool, vertex_count),
                          {TAKE(&pool, int, sets[0].count), TAKE(&pool, int, sets[1].count)}};
    ck_assert(!pool.failed);
    for (int phase = 0; phase < schedule.phase_count; phase++) {
        int first = schedule.phase_patches[phase];
        for (int patch = first; patch < schedule.phase_patches[phase + 1]; patch++) {
            int from = schedule.patch_colours[patch], to = schedule.patch_colours[patch + 1];
            ck_assert(from < to && schedule.colours[from].kind <= schedule.colours[to - 1].kind);
            for (int colour = from; colour < to; colour++)
                audit_colour(&audit, &schedule, first, patch, colour);
        }
    }
    bool each_once = true;
    for (int kind = 0; kind < SCHEDULE_KINDS; kind++)
        for (int i = 0; i < sets[kind].count; i++)
            each_once &= audit.runs[kind][i] == 1;
    ck_assert(each_once);
    tl_pool_free(&pool);
    return schedule;
}

/* Membrane and bending. Frees the surface. */
static struct schedule cloth_schedule(struct surface surface, int patch_size)
{
    int count = surface.triangle_count;
    int *stencils = TAKE(&surface.pool, int, 6 * (size_t)count);
    int *places = TAKE(&surface.pool, int, count);
    ck_assert(stencils && places);
    for (int t = 0; t < count; t++) {
        places[t] = t;
        for (int k = 0; k < 3; k++) {
            stencils[6 * t + k] = surface.triangles[t][k];
            stencils[6 * t + 3 + k] = surface.opposite_vertices[t][k];
        }
    }
    const struct constraint_set sets[] = {{count, 3, (const int *)surface.triangles, places},
                                          {count, 6, stencils, places}};
    struct schedule schedule = audited(sets, surface.vertex_count, patch_size);
    tl_surface_free(&surface);
    return schedule;
}

START_TEST(a_sheet_takes_three_phases_of_full_colours)
{
    struct schedule schedule = cloth_schedule(sheet_surface(90, 70, _i), 1024);
    ck_assert_int_le(schedule.phase_count, 3);
    ck_assert_int_eq(schedule.phase_patches[1], 14);
    int used = 0, lanes = 0;
    for (int c = 0; c < schedule.colour_count; c++) {
        used += schedule.colours[c].count;
        lanes += (schedule.colours[c].count + 15) / 16 * 16;
    }
    ck_assert_double_gt(used, 0.93 * lanes);
    tl_schedule_free(&schedule);
}

START_TEST(a_small_sheet_is_one_patch)
{
    struct schedule schedule = cloth_schedule(sheet_surface(10, 10, WEAVE_RISING), 1024);
    ck_assert_int_eq(schedule.patch_count, 1);
    tl_schedule_free(&schedule);
}

START_TEST(a_hub_gets_a_colour_for_each_constraint)
{
    struct sample sample = sample_fan(300);
    struct schedule schedule = cloth_schedule(sample_surface(&sample, 0), _i ? 16 : 1024);
    ck_assert_int_eq(schedule.colour_count, 600);
    tl_schedule_free(&schedule);
    tl_pool_free(&sample.pool);
}

START_TEST(random_constraints_with_gaps_and_repeats_never_race)
{
    enum { MOST = 300 };
    int vertices[6 * MOST], places[MOST];
    for (int seed = 0; seed < 60; seed++) {
        int vertex_count = 1 + seed * seed / 4;
        for (int i = 0; i < 6 * MOST; i++)
            vertices[i] = (int)((vertex_count + 1) * scatter(i, seed)) - 1;
        for (int i = 0; i < MOST; i++)
            places[i] = i / (1 + seed % 3) * 7;
        const struct constraint_set sets[] = {{seed % 4 * MOST / 3, 1 + seed % 6, vertices, places},
                                              {seed % 5 * MOST / 4, 2, vertices + 5, places}};
        struct schedule schedule = audited(sets, vertex_count, 1 + seed % 7 * 9);
        ck_assert_int_eq(schedule.phase_count == 0, sets[0].count + sets[1].count == 0);
        tl_schedule_free(&schedule);
    }
}

START_TEST(a_patch_has_whole_chains_of_one_direction)
{
    enum { SIDE = 12, EACH = SIDE * (SIDE - 1) };
    int colour_of[2 * EACH], ends[2 * EACH][2], patch_at[2][SIDE] = {{0}}, seen = 0;
    for (int i = 0; i < 2 * EACH; i++) {
        int direction = i / EACH, chain = i % SIDE, place = i % EACH / SIDE;
        colour_of[i] = 2 * direction + place % 2;
        for (int k = 0; k < 2; k++)
            ends[i][k] = direction ? chain * SIDE + place + k : (place + k) * SIDE + chain;
    }
    struct schedule schedule;
    tulle_error error;
    ASSERT_OK(tl_schedule_chains(&(struct constraint_set){2 * EACH, 2, ends[0], NULL}, colour_of,
                                 SIDE * SIDE, 1 + 13 * _i, &schedule, &error));
    ck_assert_int_eq(schedule.phase_count, 2);
    ck_assert_int_eq(schedule.colour_count, 2 * (intmax_t)schedule.patch_count);
    for (int c = 0; c < schedule.colour_count; c++) {
        int patch = c / 2, direction = patch >= schedule.phase_patches[1];
        for (int i = 0; i < schedule.colours[c].count; i++) {
            int link = schedule.members[0][seen++], *own = &patch_at[direction][link % SIDE];
            ck_assert_int_eq(colour_of[link], 2 * direction + c % 2);
            ck_assert(*own == 0 || *own == patch + 1);
            *own = patch + 1;
        }
    }
    ck_assert_int_eq(seen, 2 * (intmax_t)EACH);
    tl_schedule_free(&schedule);
}

START_TEST(bad_arguments_are_refused_by_name)
{
    const int numbers[] = {0, 9, -1};
    const struct constraint_set beyond = {1, 2, numbers, numbers}, wide = {1, 7, numbers, numbers};
    struct schedule schedule;
    tulle_error error;
    ASSERT_FAILS(tl_schedule_patches(&beyond, 1, 9, 8, &schedule, &error), TULLE_BAD_INPUT,
                 "vertex 9");
    ASSERT_FAILS(tl_schedule_patches(&wide, 1, 10, 8, &schedule, &error), TULLE_BAD_INPUT, "arity");
    ASSERT_FAILS(tl_schedule_chains(&beyond, numbers, 10, 0, &schedule, &error), TULLE_BAD_INPUT,
                 "patch size");
    ASSERT_FAILS(tl_schedule_chains(&beyond, numbers + 2, 10, 8, &schedule, &error),
                 TULLE_BAD_INPUT, "colour -1");
}

Suite *scheduling_suite(void)
{
    Suite *suite = suite_create("scheduling");
    TCase *tests = add_case(suite, "scheduling", NULL);
    tcase_add_loop_test(tests, a_sheet_takes_three_phases_of_full_colours, 0, WEAVE_COUNT);
    tcase_add_test(tests, a_small_sheet_is_one_patch);
    tcase_add_loop_test(tests, a_hub_gets_a_colour_for_each_constraint, 0, 2);
    tcase_add_test(tests, random_constraints_with_gaps_and_repeats_never_race);
    tcase_add_loop_test(tests, a_patch_has_whole_chains_of_one_direction, 0, 5);
    tcase_add_test(tests, bad_arguments_are_refused_by_name);
    return suite;
}
