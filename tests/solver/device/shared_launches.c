#include "solver/device/slices/slices.h"
#include "tests/solver/device/probe_support.h"

enum { SLICES = 7, MOST_NUMBERS = 900, ROUNDS = 6 };

static const int lane_counts[] = {1, 4};

static void open_slices(int lanes, struct backend **slices)
{
    tulle_error error;
    struct backend_def def = probe_def(NULL);
    ASSERT_OK(tl_first_slice(probe_open(lanes, false), &def, &slices[0], &error));
    for (int i = 1; i < SLICES; i++)
        ASSERT_OK(tl_further_slice(slices[0], &slices[i], &error));
}

static void close_slices(struct backend **slices)
{
    for (int i = 0; i < SLICES; i++)
        slices[i]->calls->destroy(slices[i]);
}

static void add(struct backend *slice, int amount, int count)
{
    tulle_error error;
    struct launch launch = {.first_patch = amount, .all_particles = count};
    ASSERT_OK(slice->calls->reserve(slice, PROBE_ARRAY, count * sizeof(int), &error));
    ASSERT_OK(slice->calls->launch(slice, PROBE_ADD, (size_t)count, &launch, &error));
}

static void assert_holds(struct backend *slice, int array, const int *wanted, int count)
{
    tulle_error error;
    int numbers[MOST_NUMBERS];
    struct transfer all = {array, 0, count * sizeof(int), numbers};
    ASSERT_OK(slice->calls->read(slice, &all, 1, &error));
    ck_assert_mem_eq(numbers, wanted, all.bytes);
}

/* Grows its array in each round, so that regions move and holes are used again. */
static void compute(void *slices, int index)
{
    struct backend *slice = ((struct backend **)slices)[index];
    tulle_error error;
    int wanted[MOST_NUMBERS] = {0};
    for (int round = 1; round <= ROUNDS; round++) {
        int count = round * round * (3 + 3 * index);
        add(slice, index + round, count);
        for (int i = 0; i < count; i++)
            wanted[i] += index + round;
        wanted[round] = -index;
        ASSERT_OK(slice->calls->write(slice, PROBE_ARRAY, round * sizeof(int), sizeof(int),
                                      &wanted[round], &error));
        ASSERT_OK(slice->calls->reserve(slice, PROBE_SPARE, count * sizeof(int), &error));
        ASSERT_OK(slice->calls->copy(slice, PROBE_ARRAY, PROBE_SPARE, count * sizeof(int), &error));
        assert_holds(slice, PROBE_SPARE, wanted, count);
    }
}

static void compute_half(void *slices, int half)
{
    struct backend **first = (struct backend **)slices + (half ? SLICES / 2 : 0);
    tl_run_together(*first, half ? SLICES - SLICES / 2 : SLICES / 2, compute, first);
}

START_TEST(slices_share_launches_and_waits_and_keep_their_own_numbers)
{
    struct backend *slices[SLICES];
    open_slices(lane_counts[_i], slices);
    tl_run_together(slices[0], 2, compute_half, slices);
    ck_assert_uint_eq(tl_slice_device(slices[0])->launches, ROUNDS);
    ck_assert_uint_eq(tl_slice_device(slices[0])->waits, ROUNDS);
    close_slices(slices);
}
END_TEST

START_TEST(a_slice_starts_from_zeros_where_another_was)
{
    tulle_error error;
    struct backend *slices[SLICES];
    open_slices(4, slices);
    for (int i = 0; i < SLICES; i++)
        compute(slices, i);
    for (int i = 1; i < SLICES; i += 2) {
        slices[i]->calls->destroy(slices[i]);
        ASSERT_OK(tl_further_slice(slices[0], &slices[i], &error));
        compute(slices, i);
    }
    close_slices(slices);
}
END_TEST

Suite *shared_launches_suite(void)
{
    Suite *suite = suite_create("shared_launches");
    TCase *small = add_case(suite, "small", "oclgrind");
    tcase_add_loop_test(small, slices_share_launches_and_waits_and_keep_their_own_numbers, 0, 2);
    tcase_add_test(small, a_slice_starts_from_zeros_where_another_was);
    return suite;
}
