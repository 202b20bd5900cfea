/* The verdict on garments that drop a piece, slide off, or are not on their limbs. */
#include "base/pool.h"
#include "scene/verdict/enclosure.h"
#include "tests/rig/rig_support.h"

#include <stdio.h>
#include <string.h>

static tulle_error error;

/* m */
static const double cell = 0.04;

static int cell_at(const char *const *rows, int row, int column)
{
    bool inside = row >= 0 && rows[row] && column >= 0 && column < (int)strlen(rows[row]);
    return inside ? rows[row][column] : '.';
}

/* Each quad has vertices of its own, which are welded as the scene is read. */
static void put_quad(FILE *file, v3 corner, v3 one, v3 other)
{
    const v3 corners[] = {corner, v3_add(corner, one), v3_add(corner, v3_add(one, other)),
                          v3_add(corner, other)};
    for (int k = 0; k < 4; k++)
        fprintf(file, "v %.4f %.4f %.4f\n", cell * corners[k].x, cell * corners[k].y + 0.0,
                cell * corners[k].z);
    fprintf(file, "f -4 -3 -2 -1\n");
}

/* The surface of a picture's cells, `depth` of them deep about z = 0, with the first row at y = 0.
 * A cell's letter is its group. No wall faces an 'o', and a 'x' has no front. */
static void write_blocks(const struct stage *stage, const char *name, const char *const *rows,
                         int depth)
{
    static const v3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    FILE *file = fopen(path_in(stage->folder.text, name).text, "w");
    ck_assert_ptr_nonnull(file);
    for (int row = 0; rows[row]; row++) {
        for (int column = 0; rows[row][column]; column++) {
            v3 low = {column, -row, -depth / 2.0};
            if (strchr(".o", rows[row][column]))
                continue;
            fprintf(file, "g %c\n", rows[row][column]);
            put_quad(file, low, y, x);
            if (rows[row][column] != 'x')
                put_quad(file, v3_add(low, v3_scale(z, depth)), x, y);
            for (int k = 0; k < depth; k++) {
                low.z = k - depth / 2.0;
                for (int side = 0; side < 2; side++) {
                    if (cell_at(rows, row, column - 1 + 2 * side) == '.')
                        put_quad(file, v3_add(low, v3_scale(x, side)), y, z);
                    if (cell_at(rows, row + 1 - 2 * side, column) == '.')
                        put_quad(file, v3_add(low, v3_scale(y, side)), z, x);
                }
            }
        }
    }
    ck_assert_int_eq(fclose(file), 0);
}

#define ROWS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NECK "..........#"
#define TRUNK ".........###"
#define ARMS "#####################"
#define FIGURE(arms) NECK, NECK, NECK, NECK, NECK, arms, TRUNK
#define LONG_FIGURE(arms) ROWS(FIGURE(arms), TRUNK, TRUNK, TRUNK, TRUNK, TRUNK, TRUNK, TRUNK, TRUNK)
#define SLEEVES "..olllllbbbbbrrrrro"
#define WAIST "........bbbbb"
#define SHIRT(waist)                                                                               \
    ROWS("", "", "", ".........ooo", SLEEVES, SLEEVES, SLEEVES, WAIST, WAIST, waist, WAIST, WAIST, \
         WAIST, "........ooooo")

#define FACE ".........xxx"
#define HOODED                                                                                     \
    ROWS(FACE, FACE, FACE, FACE, SLEEVES, SLEEVES, SLEEVES, WAIST, WAIST, "........ooooo")

#define GARMENT(keys) "{'name': 'top', 'type': 'cloth', 'mesh': 'top.obj'" keys "}"
#define BODY COLLIDER(", 'mesh': 'body.obj'")
#define FLOOR                                                                                      \
    "{'name': 'floor', 'type': 'collider', 'plane': {'point': [0, -0.9, 0], 'normal': [0, 1, 0]}}"
#define QUICK "'fps': 20, 'solver': {'substeps': 10}, "

static tulle_verdict evaluate(const tulle_scene *scene)
{
    tulle_verdict verdict = {.size = sizeof verdict};
    ASSERT_OK(tulle_scene_judge(scene, &verdict, &error));
    ck_assert(verdict.passed == !*verdict.reasons);
    return verdict;
}

static tulle_verdict judge_after(const struct stage *stage, int frames)
{
    tulle_scene *scene = load_on_reference(stage);
    step_scene(scene, frames);
    tulle_verdict verdict = evaluate(scene);
    tulle_scene_destroy(scene);
    return verdict;
}

static const struct {
    const char *const *body, *const *shirt;
    uint32_t empty;
} fits[] = {
    {LONG_FIGURE(ARMS), SHIRT(WAIST), 0},
    {LONG_FIGURE("....#############"), SHIRT(WAIST), 0}, /* sleeves past the hands */
    {ROWS(FIGURE(ARMS)), SHIRT(WAIST), 0},               /* a hem past the body */
    {LONG_FIGURE(ARMS), SHIRT("........bxxxb"), 0},      /* a slit */
    {ROWS("", NECK, NECK, NECK, NECK, ARMS, TRUNK, TRUNK, TRUNK, TRUNK, TRUNK, TRUNK), HOODED, 0},
    {LONG_FIGURE(".........############"), SHIRT(WAIST), 1},
    {LONG_FIGURE(TRUNK), SHIRT(WAIST), 2},
};

START_TEST(only_a_sleeve_without_an_arm_counts_as_empty)
{
    struct stage stage = stage_scene(SCENE(GARMENT("") "," BODY));
    write_blocks(&stage, "body.obj", fits[_i].body, 1);
    write_blocks(&stage, "top.obj", fits[_i].shirt, 3);
    tulle_verdict verdict = judge_after(&stage, 0);
    ck_assert_uint_eq(verdict.empty_openings, fits[_i].empty);
    ck_assert_msg(verdict.passed == (fits[_i].empty == 0), "%s", verdict.reasons);
    if (fits[_i].empty > 0)
        ASSERT_CONTAINS(verdict.reason,
                        "\"top\" has a sleeve or leg with no limb in it (group \"l\"");
    if (fits[_i].empty > 1)
        ASSERT_CONTAINS(verdict.reasons,
                        "\n\"top\" has a sleeve or leg with no limb in it (group \"r\"");
}
END_TEST

/* A frill all round the left sleeve makes a ring of edges with three faces each. */
START_TEST(a_seam_all_round_a_sleeve_does_not_hide_that_it_is_empty)
{
    static const v3 y = {0, 1, 0}, z = {0, 0, 1};
    struct stage stage = stage_scene(SCENE(GARMENT("") "," BODY));
    write_blocks(&stage, "body.obj", fits[_i].body, 1);
    write_blocks(&stage, "top.obj", fits[_i].shirt, 3);
    FILE *file = fopen(path_in(stage.folder.text, "top.obj").text, "a");
    ck_assert_ptr_nonnull(file);
    for (int row = -1; row < 4; row++)
        for (int k = -1; k < 4; k++)
            if (row < 0 || row == 3 || k < 0 || k == 3)
                put_quad(file, (v3){6, row - 6, k - 1.5}, y, z);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_uint_eq(judge_after(&stage, 0).empty_openings, fits[_i].empty);
}
END_TEST

#define NICK(x, y, z)                                                                              \
    "'events': [{'time': 0, 'cut': {'object': 'top', 'center': [" x ", " y ", " z "], "            \
    "'normal': [1, 0.3, 0], 'radius': 0.07}}], "

START_TEST(a_cut_neither_hides_an_empty_sleeve_nor_makes_an_opening)
{
    struct stage stage = stage_scene("{" QUICK NICK(
        "0.41", "-0.35", "0.06") "'gravity': [0, 0, 0], 'objects': [" GARMENT("") "," BODY "]}");
    write_blocks(&stage, "body.obj", fits[_i].body, 1);
    write_blocks(&stage, "top.obj", fits[_i].shirt, 3);
    tulle_scene *scene = load_on_reference(&stage);
    tulle_object top = tulle_scene_object_at(scene, 0)->handle;
    size_t before = 0, after = 0;
    ASSERT_OK(tulle_count(tulle_scene_world(scene), top, &before, NULL, &error));
    step_scene(scene, 1);
    ASSERT_OK(tulle_count(tulle_scene_world(scene), top, &after, NULL, &error));
    ck_assert_uint_gt(after, before);
    ck_assert_uint_eq(evaluate(scene).empty_openings, fits[_i].empty);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(an_arm_that_leaves_its_sleeve_fails_unless_the_limits_allow_it)
{
    struct stage stage = stage_scene(
        _i ? "{" QUICK
             "'gravity': [0, 0, 0], 'limits': {'empty_openings': 1}, 'objects': [" GARMENT(
                 "") "," BODY "]}"
           : "{" QUICK "'gravity': [0, 0, 0], 'objects': [" GARMENT("") "," BODY "]}");
    write_blocks(&stage, "body.obj", LONG_FIGURE(ARMS), 1);
    write_blocks(&stage, "top.obj", SHIRT(WAIST), 3);
    tulle_scene *scene = load_on_reference(&stage);
    step_scene(scene, 1);
    ck_assert(evaluate(scene).passed);
    tulle_world *world = tulle_scene_world(scene);
    tulle_object body = tulle_scene_object_at(scene, 1)->handle;
    double positions[3 * 1024];
    size_t count = 0;
    ASSERT_OK(tulle_count(world, body, &count, NULL, &error));
    ck_assert_uint_le(3 * count, COUNT_OF(positions));
    ASSERT_OK(tulle_get_positions(world, body, 0, count, positions, &error));
    for (size_t v = 0; v < count; v++)
        positions[3 * v] = fmin(positions[3 * v], 12 * cell);
    ASSERT_OK(tulle_set_positions(world, body, 0, count, positions, &error));
    tulle_verdict verdict = evaluate(scene);
    ck_assert_uint_eq(verdict.empty_openings, 1);
    ck_assert(verdict.passed == _i);
    if (!_i)
        ASSERT_CONTAINS(verdict.reason, "an opening that has come off the body (group \"r\"");
    tulle_scene_destroy(scene);
}
END_TEST

/* The shirt's front is sunk in a post, as coarse cloth may be where it lies on a prop. */
START_TEST(a_prop_that_only_cuts_into_a_shirt_does_not_wear_it)
{
    struct stage stage = stage_scene(SCENE(GARMENT("") "," COLLIDER(
        ", 'capsule': {'from': [0.42, -0.4, 0.04], 'to': [0.42, -0.9, 0.04], 'radius': 0.05}")));
    write_blocks(&stage, "top.obj", SHIRT(WAIST), 3);
    ck_assert_uint_eq(judge_after(&stage, 0).empty_openings, 0);
}
END_TEST

/* Rings lie round the top of a dome, crumpled in many ways, and some are sunk in it. */
START_TEST(a_ring_that_is_sunk_in_a_bulge_proves_no_limb)
{
    enum { SIDES = 12, SIDE = 21, CORNERS = 6 * (SIDE - 1) * (SIDE - 1) };
    double body[3 * SIDE * SIDE];
    uint32_t corners[CORNERS], *next = corners;
    for (uint32_t v = 0; v < SIDE * SIDE; v++) {
        uint32_t column = v % SIDE, row = v / SIDE;
        double x = 0.1 * column - 1, z = 0.1 * row - 1;
        v3_put(body, v, (v3){x, 0.09 - x * x - z * z, z});
        const uint32_t quad[] = {v, v + 1, v + SIDE, v + 1, v + SIDE + 1, v + SIDE};
        for (size_t k = 0; column + 1 < SIDE && row + 1 < SIDE && k < COUNT_OF(quad); k++)
            *next++ = quad[k];
    }
    struct raw_mesh mesh = {.vertex_count = SIDE * SIDE,
                            .triangle_count = CORNERS / 3,
                            .positions = body,
                            .triangles = corners};
    struct pool pool = {0};
    struct enclosure_mesh *enclosure = tl_prepare_enclosure(&pool, &mesh);
    ck_assert_ptr_nonnull(enclosure);
    double cloth[3 * SIDES];
    int edges[SIDES][2];
    for (int turn = 0; turn < 10000; turn++) {
        for (int i = 0; i < SIDES; i++) {
            double angle = 2 * M_PI * i / SIDES + 0.1 * turn,
                   radius = 0.4 + 0.1 * sin(7 * turn + 3 * i * i);
            v3_put(
                cloth, (size_t)i,
                (v3){radius * cos(angle), 0.25 * sin(11 * turn + 5 * i * i), radius * sin(angle)});
            edges[i][0] = i;
            edges[i][1] = (i + 1) % SIDES;
        }
        struct passage passage =
            tl_passage_through(enclosure, body, &(struct ring){SIDES, edges}, cloth);
        ck_assert_msg(passage.best_closed < ENCLOSED, "turn %d", turn);
    }
    tl_pool_free(&pool);
}
END_TEST

/* The tubes stand about x = 0.06. */
#define NARROW ROWS("ooo", "bbb", "bbb", "ooo")
#define WIDE ROWS("ooooooo", "bbbbbbb", "bbbbbbb", "ooooooo")
#define POLE COLLIDER(", 'capsule': {'from': [0.06, 1, 0], 'to': [0.06, -1, 0], 'radius': 0.03}")
#define LIMB                                                                                       \
    "{'name': 'hero', 'type': 'collider', 'mesh': 'model.gltf', 'collide': false, 'translate': "   \
    "[3, 0, 0]}," COLLIDER(                                                                        \
        ", 'skeleton': 'hero', 'capsules': [{'from': {'bones': 'Root', 'point': [-2.94, 1, 0], "   \
        "'radius': 0.03}, 'to': {'bones': 'Root', 'point': [-2.94, -1, 0], 'radius': 0.02}}]")
#define FALLING(world, objects) "{" QUICK world "'objects': [" objects "," FLOOR "]}"
#define FREE(keys) GARMENT(", 'air_drag': 0" keys)

static const struct {
    const char *json;
    const char *const *cloth;
    int depth, frames;
    const char *reason; /* NULL where it passes */
} falls[] = {
    {FALLING("", FREE("") "," POLE), NARROW, 3, 6, "has slipped"},
    {FALLING("", FREE("") "," POLE), NARROW, 3, 2, NULL},
    {FALLING(NICK("0.05", "-0.11", "0.06"), FREE("") "," POLE), NARROW, 3, 6, "has slipped"},
    {FALLING("", FREE(", 'translate': [-0.08, 0, 0]") "," POLE), WIDE, 7, 6, "has slipped"},
    {FALLING("'run_up': 0.6, ", FREE("") "," POLE), NARROW, 3, 1, "since before the run-up"},
    {FALLING("", FREE("") "," LIMB), NARROW, 3, 6, "has slipped"},
    {FALLING("", FREE("") "," BODY), NARROW, 3, 12, "and is on no body"},
    {FALLING("'limits': {'slip': 1}, ", FREE("") "," BODY), NARROW, 3, 6, NULL},
    {FALLING("", FREE("")), NARROW, 3, 6, NULL},
    {FALLING("", CLOTH(", 'scale': 0.1, 'translate': [-1, 0, 0]") "," BODY), NARROW, 3, 6, NULL},
    {FALLING("", CLOTH(", 'scale': 0.2, 'air_drag': 0") "," COLLIDER(
                     ", 'sphere': {'center': [-0.02, -0.06, 0], 'radius': 0.04}")),
     NARROW, 3, 8, NULL},
};

START_TEST(a_garment_that_slides_off_fails_and_a_sheet_that_is_dropped_passes)
{
    struct stage stage = stage_puppet(falls[_i].json);
    write_blocks(&stage, "body.obj", LONG_FIGURE(TRUNK), 1);
    write_blocks(&stage, "top.obj", falls[_i].cloth, falls[_i].depth);
    tulle_verdict verdict = judge_after(&stage, falls[_i].frames);
    if (falls[_i].reason)
        ASSERT_CONTAINS(verdict.reason, falls[_i].reason);
    else
        ck_assert_msg(verdict.slip < 1 && !strstr(verdict.reasons, "top") &&
                          !strstr(verdict.reasons, "cape"),
                      "%s", verdict.reasons);
}
END_TEST

/* A panel with a scrap 0.1 m before it, whose vertices are 4 to 6. */
static struct stage stage_scrap(const char *json)
{
    struct stage stage = stage_scene(json);
    write_text(path_in(stage.folder.text, "top.obj").text,
               "v 0 0 0\nv 0.3 0 0\nv 0.3 -0.3 0\nv 0 -0.3 0\nv 0 0 0.1\nv 0.05 0 0.1\n"
               "v 0 -0.05 0.1\nv 9 9 9\ng front\nf 1 2 3 4\ng pocket\nf 5 6 7\n");
    return stage;
}

#define HUNG(world, pinned)                                                                        \
    "{" QUICK world "'objects': [" FREE(", 'pins': [{'vertices': [" pinned "]}]") "]}"

static const struct {
    const char *json;
    uint32_t dropped;
    const char *reason;
} scraps[] = {
    {HUNG("", "0, 1"), 1, "(group \"pocket\", vertex 4)"},
    {HUNG("", "4, 5"), 1, "(group \"front\", vertex 0)"},
    {HUNG("'run_up': 0.4, ", "0, 1"), 1, "has dropped a piece"},
    {HUNG("'limits': {'dropped_pieces': 1}, ", "0, 1"), 1, NULL},
    {HUNG("", "0, 1, 4"), 0, NULL},
    {"{" QUICK "'objects': [" FREE("") "]}", 0, NULL},
    {HUNG("'constraints': [{'type': 'pin', 'object': 'top', 'vertices': [4], 'stiffness': 50, "
          "'keys': [{'time': 0}, {'time': 0.3, 'translate': [0, 0, 0.5]}]}], ",
          "0, 1"),
     0, NULL},
    {HUNG("'events': [{'time': 0, 'cut': {'object': 'top', 'center': [0.15, -0.1, 0], "
          "'normal': [0, 1, 0], 'radius': 0.3}}], ",
          "0, 1, 4"),
     0, NULL},
};

START_TEST(a_piece_that_nothing_holds_is_dropped_and_named)
{
    struct stage stage = stage_scrap(scraps[_i].json);
    tulle_verdict verdict = judge_after(&stage, 8);
    ck_assert_uint_eq(verdict.dropped_pieces, scraps[_i].dropped);
    ck_assert_msg(verdict.passed == !scraps[_i].reason, "%s", verdict.reasons);
    if (scraps[_i].reason)
        ASSERT_CONTAINS(verdict.reason, scraps[_i].reason);
}
END_TEST

#define SQUARE_AT_REST "v 0 0 0\nv 0.3 0 0\nv 0.3 0 0.3\nv 0 0 0.3\nf 1 2 3 4\n"

/* The first piece lands on a box, and the second falls past it. */
START_TEST(loose_sheets_may_part_but_a_scrap_is_dropped)
{
    static const char *const meshes[] = {
        SQUARE_AT_REST "v 0.6 0 0\nv 0.8 0 0\nv 0.8 0 0.2\nv 0.6 0 0.2\nf 5 6 7 8\n",
        SQUARE_AT_REST "v 0.6 0 0\nv 0.7 0 0\nv 0.7 0 0.1\nv 0.6 0 0.1\nf 5 6 7 8\n",
        SQUARE_AT_REST "v 0.6 0 0\nv 0.8 0 0\nv 0.8 0.2 0.2\nv 0.6 0 0.2\nf 5 6 7\nf 5 7 8\n"};
    struct stage stage = stage_scene(FALLING(
        "", FREE("") "," COLLIDER(", 'box': {'center': [0, -0.2, 0], 'size': [0.8, 0.3, 0.8]}")));
    write_text(path_in(stage.folder.text, "top.obj").text, meshes[_i]);
    ck_assert_uint_eq(judge_after(&stage, 10).dropped_pieces, _i > 0);
}
END_TEST

#define RISING "'keys': [{'time': 0}, {'time': 0.5, 'translate': [0, 0.5, 0]}]"
#define SINKING "'keys': [{'time': 0}, {'time': 0.5, 'translate': [0, -0.5, 0]}]"

/* A flag hangs before a wall. It is hoisted in two ways, or the wall leaves it. */
START_TEST(the_travel_of_keyed_pins_is_no_slip)
{
    static const char *const scenes[] = {
        "{" QUICK "'objects': [" FREE(", 'pins': [{'vertices': [0, 1], " RISING "}]") "," BODY "]}",
        "{" QUICK "'objects': [" FREE(", 'pins': [{'vertices': [0, 1]}], " RISING) "," BODY "]}",
        "{" QUICK "'objects': [" FREE(", 'pins': [{'vertices': [0, 1]}]") "," COLLIDER(
            ", 'mesh': 'body.obj', " SINKING) "]}"};
    struct stage stage = stage_scene(scenes[_i]);
    write_text(path_in(stage.folder.text, "top.obj").text,
               "v 0 0 0\nv 0.3 0 0\nv 0.3 -0.3 0\nv 0 -0.3 0\nf 1 2 3 4\n");
    write_text(path_in(stage.folder.text, "body.obj").text,
               "v -1 1 0.03\nv 1 1 0.03\nv 1 -1 0.03\nv -1 -1 0.03\nf 1 2 3 4\n");
    tulle_verdict verdict = judge_after(&stage, 10);
    ck_assert_msg(verdict.passed == (_i < 2), "%s", verdict.reasons);
    ck_assert_double_eq_tol(verdict.slip, _i < 2 ? 0 : 0.47, 0.01);
}
END_TEST

/* A strip of three squares hangs from its top, and loses the middle one. */
START_TEST(what_a_cut_takes_off_by_deleting_triangles_is_not_dropped)
{
    struct stage stage =
        stage_scene(HUNG("'events': [{'time': 0, 'cut': {'object': 'top', 'mode': 'remove', "
                         "'center': [0, -0.15, 0], 'normal': [0, 1, 0], 'radius': 0.3}}], ",
                         "0, 1"));
    write_text(path_in(stage.folder.text, "top.obj").text,
               "v 0 0 0\nv 0.1 0 0\nv 0 -0.1 0\nv 0.1 -0.1 0\nv 0 -0.2 0\nv 0.1 -0.2 0\n"
               "v 0 -0.3 0\nv 0.1 -0.3 0\nf 1 2 4 3\nf 3 4 6 5\nf 5 6 8 7\n");
    tulle_scene *scene = load_on_reference(&stage);
    step_scene(scene, 8);
    double corner[3];
    ASSERT_OK(tulle_get_positions(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle,
                                  7, 1, corner, &error));
    ck_assert_double_lt(corner[1], -0.8);
    ck_assert(evaluate(scene).passed);
    tulle_scene_destroy(scene);
}
END_TEST

/* The two halves lie 0.2 mm apart, and only the first is pinned. */
START_TEST(stitched_panels_are_one_piece_and_a_loose_strand_is_its_own)
{
    static const char *const scenes[] = {
        "{" QUICK
        "'objects': [" FREE(", 'stitch_within': 0.001, 'pins': [{'vertices': [0, 1]}]") "]}",
        HUNG("", "0, 1"),
        "{" QUICK "'objects': [{'name': 'fringe', 'type': 'cloth', 'curves': 'lines.obj', 'pins': "
        "[{'vertices': [0]}]}]}"};
    struct stage stage = stage_scene(scenes[_i]);
    write_text(path_in(stage.folder.text, "top.obj").text,
               "v 0 0 0\nv 0.3 0 0\nv 0.3 0 0.1\nv 0 0 0.1\nv 0 0 0.1002\nv 0.3 0 0.1002\n"
               "v 0.3 0 0.4\nv 0 0 0.4\nf 1 2 3 4\nf 5 6 7 8\n");
    write_text(path_in(stage.folder.text, "lines.obj").text,
               "v 0 0 0\nv 0 -0.1 0\nv 0.1 0 0\nv 0.1 -0.1 0\nl 1 2\nl 3 4\n");
    ck_assert_uint_eq(judge_after(&stage, 12).dropped_pieces, _i > 0);
}
END_TEST

/* A band is placed high on a funnel, and slides a little way down before friction stops it. */
static struct stage stage_band(void)
{
    struct stage stage =
        stage_scene("{" QUICK "'run_up': 0.05, 'limits': {'slip': 0.01, 'strain': 10}, 'objects': "
                    "[{'name': 'band', 'type': 'cloth', 'pattern': "
                    "'band.json', 'sewing': {'edge_length': 0.05}}," BODY "]}");
#define PANEL(name, z)                                                                             \
    "\"" name "\": {\"translation\": [0, 0, " z "], \"vertices\": [[-12, 0], [12, 0], [12, 10], "  \
    "[-12, 10]], \"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]}, {\"endpoints\": "   \
    "[2, 3]}, {\"endpoints\": [3, 0]}]}"
#define SEAM(edge)                                                                                 \
    "[{\"panel\": \"front\", \"edge\": " edge "}, {\"panel\": \"back\", \"edge\": " edge "}]"
    write_text(path_in(stage.folder.text, "band.json").text,
               "{\"pattern\": {\"panels\": {" PANEL("front", "20") ", " PANEL(
                   "back", "-20") "}, \"stitches\": [" SEAM("1") ", " SEAM("3") "]}}");
    write_text(path_in(stage.folder.text, "body.obj").text,
               "v 0 -0.5 0\nv 0.09 0.15 0.18\nv 0.09 0.15 -0.18\nv -0.09 0.15 -0.18\n"
               "v -0.09 0.15 0.18\nf 1 3 2\nf 1 4 3\nf 1 5 4\nf 1 2 5\nf 2 3 4 5\n");
    return stage;
}

/* A vest of two squares, which are left unsewn at the top of their sides. The body's arms hang
 * inside it, or it has none. */
START_TEST(an_empty_armhole_fails_where_the_arms_were_sewn_in)
{
    struct stage stage = stage_scene(SCENE("{'name': 'vest', 'type': 'cloth', 'pattern': "
                                           "'vest.json', 'sewing': {'edge_length': 0.05}}," BODY));
#define EDGE(from, to) "{\"endpoints\": [" #from ", " #to "]}"
#define HALF(name, z)                                                                              \
    "\"" name "\": {\"translation\": [14, -54, " z                                                 \
    "], \"vertices\": [[-22, 0], [22, 0], [22, 26], [22, 42], [10, 42], [-10, 42], [-22, 42], "    \
    "[-22, 26]], \"edges\": [" EDGE(0, 1) "," EDGE(1, 2) "," EDGE(2, 3) "," EDGE(3, 4) "," EDGE(   \
        4, 5) "," EDGE(5, 6) "," EDGE(6, 7) "," EDGE(7, 0) "]}"
    write_text(
        path_in(stage.folder.text, "vest.json").text,
        "{\"pattern\": {\"panels\": {" HALF("front", "8") ", " HALF(
            "back",
            "-8") "}, \"stitches\": [" SEAM("1") "," SEAM("3") "," SEAM("5") "," SEAM("7") "]}}");
    const char *row = _i ? ".#.#.#" : "...#";
    write_blocks(&stage, "body.obj",
                 ROWS("...#", "...#", "...#", "...#", "...#", ".#####", row, row, row, row, row,
                      row, row, row, row, row),
                 1);
    tulle_verdict verdict = judge_after(&stage, 0);
    ck_assert_uint_eq(verdict.empty_openings, _i ? 2 : 0);
    if (_i)
        ASSERT_CONTAINS(verdict.reason, "an arm sewn in (panels \"front\", \"back\"");
}
END_TEST

static void resume_until(const struct stage *stage, uint32_t frame)
{
    tulle_scene *scene = load_on_reference(stage);
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage->out.text;
    def.last_frame = frame;
    def.checkpoint_every = 1;
    def.resume = true;
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    step_scene(scene, 1);
    ASSERT_OK(tulle_output_write(output, &error));
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
}

START_TEST(a_garment_that_sinks_while_it_is_sewn_fails_alike_when_cooked_and_resumed)
{
    struct stage stage = stage_band();
    tulle_verdict unbroken = judge_after(&stage, 2);
    ASSERT_CONTAINS(unbroken.reason, "from where its pattern placed it");

    tulle_world_def reference = tulle_default_world_def();
    reference.device = TULLE_DEVICE_REFERENCE;
    ASSERT_OK(tulle_scene_cook(stage.scene.text, &reference, &error));
    resume_until(&stage, 1);
    resume_until(&stage, 2);
    json_t *report = read_report(&stage);
    const json_t *verdict = json_object_get(report, "verdict");
    ck_assert_double_eq(number_in(report, "resumed_from"), 1);
    ck_assert_double_eq_tol(number_in(verdict, "slip"), unbroken.slip, 1e-8);
    ck_assert_str_eq(json_string_value(json_array_get(json_object_get(verdict, "reasons"), 0)),
                     unbroken.reason);
    json_decref(report);
}
END_TEST

START_TEST(a_likely_wrong_unit_fails_and_every_failed_check_is_told)
{
    struct stage stage = stage_scene("{'stop_at_rest': true, 'objects': [" GARMENT("") "]}");
    write_text(path_in(stage.folder.text, "top.obj").text,
               "v 0 0 0\nv 60 0 0\nv 0 0 70\nf 1 2 3\n");
    tulle_verdict verdict = judge_after(&stage, 0);
    ASSERT_CONTAINS(verdict.reason, "\"top\" is 70 m across");
    ASSERT_CONTAINS(verdict.reasons, "\nit has not come to rest");
}
END_TEST

Suite *garment_verdicts_suite(void)
{
    Suite *suite = suite_create("garment_verdicts");
    TCase *tests = add_case(suite, "quick", NULL);
    tcase_add_loop_test(tests, a_seam_all_round_a_sleeve_does_not_hide_that_it_is_empty, 0,
                        COUNT_OF(fits));
    tcase_add_loop_test(tests, only_a_sleeve_without_an_arm_counts_as_empty, 0, COUNT_OF(fits));
    tcase_add_loop_test(tests, a_cut_neither_hides_an_empty_sleeve_nor_makes_an_opening, 0,
                        COUNT_OF(fits));
    tcase_add_loop_test(tests, an_arm_that_leaves_its_sleeve_fails_unless_the_limits_allow_it, 0,
                        2);
    tcase_add_loop_test(tests, a_garment_that_slides_off_fails_and_a_sheet_that_is_dropped_passes,
                        0, COUNT_OF(falls));
    tcase_add_loop_test(tests, a_piece_that_nothing_holds_is_dropped_and_named, 0,
                        COUNT_OF(scraps));
    tcase_add_loop_test(tests, loose_sheets_may_part_but_a_scrap_is_dropped, 0, 3);
    tcase_add_loop_test(tests, the_travel_of_keyed_pins_is_no_slip, 0, 3);
    tcase_add_test(tests, what_a_cut_takes_off_by_deleting_triangles_is_not_dropped);
    tcase_add_test(tests, a_prop_that_only_cuts_into_a_shirt_does_not_wear_it);
    tcase_add_test(tests, a_ring_that_is_sunk_in_a_bulge_proves_no_limb);
    tcase_add_loop_test(tests, stitched_panels_are_one_piece_and_a_loose_strand_is_its_own, 0, 3);
    tcase_add_test(tests,
                   a_garment_that_sinks_while_it_is_sewn_fails_alike_when_cooked_and_resumed);
    tcase_add_loop_test(tests, an_empty_armhole_fails_where_the_arms_were_sewn_in, 0, 2);
    tcase_add_test(tests, a_likely_wrong_unit_fails_and_every_failed_check_is_told);
    return suite;
}
