/* A program as it was written against 1.0. It runs in the folder project/, and exits with 0 if each
 * result is the one that mechanics or geometry gives. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/tulle.h>

static tulle_error error;

static void expect(bool holds, int line)
{
    if (holds)
        return;
    fprintf(stderr, "program.c:%d failed; the last message was: %s\n", line, error.message);
    exit(1);
}

#define EXPECT(condition) expect(condition, __LINE__)
#define MUST(call) expect((call) == TULLE_OK, __LINE__)

static const double square[] = {0, 0, 0, 0, 0, 0.1, 0.1, 0, 0.1, 0.1, 0, 0};
static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};

static tulle_object add_square(tulle_world *world)
{
    tulle_object_def def = tulle_default_object_def();
    def.vertex_count = 4;
    def.positions = square;
    def.triangle_count = 2;
    def.triangles = halves;
    tulle_object cloth;
    MUST(tulle_add_cloth(world, &def, &cloth, &error));
    return cloth;
}

static double height_of(tulle_world *world, tulle_object object, size_t vertex)
{
    double position[3];
    MUST(tulle_get_positions(world, object, vertex, 1, position, &error));
    return position[1];
}

static void cloth_lands_and_a_ray_finds_it(tulle_world *world)
{
    tulle_object_def plane = tulle_default_object_def();
    plane.shape = TULLE_SHAPE_PLANE;
    plane.point[1] = -0.05;
    plane.normal[1] = 1;
    tulle_object cloth = add_square(world), ground;
    MUST(tulle_add_collider(world, &plane, &ground, &error));
    tulle_fabric denim = tulle_default_fabric();
    MUST(tulle_fabric_preset("denim", &denim, &error));
    MUST(tulle_set_fabric(world, cloth, &denim, NULL, 0, &error));
    MUST(tulle_set_number(world, cloth, "thickness", 0.01, &error));
    MUST(tulle_world_advance(world, 0.5, &error));
    EXPECT(tulle_world_last_step(world)->crossings == 0);

    tulle_query_def def = tulle_default_query_def();
    tulle_query *query = NULL;
    tulle_probe probes[2] = {{.point = {0.03, 1, 0.06}, .direction = {0, -1, 0}},
                             {.point = {5, 1, 0}, .direction = {0, -1, 0}}};
    tulle_hit hits[2];
    MUST(tulle_query_create(world, &def, &query, &error));
    MUST(tulle_query_rays(query, probes, 2, hits, &error));
    EXPECT(fabs(hits[0].distance - 1.045) < 1e-3 && hits[0].object.slot == cloth.slot);
    EXPECT(fabs(hits[1].distance - 1.05) < 1e-6 && hits[1].triangle == TULLE_NO_TRIANGLE);
    tulle_query_destroy(query);
}

static void pins_follow_keys_and_a_state_comes_back(tulle_world *world)
{
    const tulle_key keys[] = {{.time = 0}, {.time = 0.1, .translate = {0, 0.02, 0}}};
    const tulle_motion motion = {.keys = keys, .key_count = 2};
    tulle_object cloth = add_square(world);
    tulle_state *state = NULL;
    MUST(tulle_pin(world, cloth, halves, 2, &motion, &error));
    MUST(tulle_state_save(world, &state, &error));
    MUST(tulle_world_step(world, 0.1, &error));
    EXPECT(fabs(height_of(world, cloth, 0) - 0.02) < 1e-6 && height_of(world, cloth, 2) < 0);
    MUST(tulle_remove(world, cloth, &error));
    EXPECT(tulle_count(world, cloth, NULL, NULL, &error) == TULLE_STALE_HANDLE);
    MUST(tulle_state_restore(world, state, &error));
    EXPECT(height_of(world, cloth, 2) == 0);
    tulle_state_destroy(state);
}

static void a_stored_snapshot_has_its_cut_and_its_volume(tulle_world *world)
{
    const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const uint32_t tet[] = {0, 1, 2, 3};
    tulle_softbody_def def = tulle_default_softbody_def();
    def.vertex_count = 4;
    def.positions = corners;
    def.tet_count = 1;
    def.tets = tet;
    tulle_object body;
    tulle_snapshot *snapshot = NULL;
    const tulle_surface *surface = NULL;
    MUST(tulle_add_softbody(world, &def, &body, &error));
    MUST(tulle_snapshot_read("block.snapshot", &snapshot, &error));
    MUST(tulle_snapshot_restore(world, body, snapshot, &error));
    MUST(tulle_get_surface(world, body, TULLE_SURFACE_FLAT, &surface, &error));
    EXPECT(memchr(surface->kinds, TULLE_FACE_CUT, surface->triangle_count) != NULL);
    double volume = 0;
    for (size_t i = 0; i < 3 * surface->triangle_count; i += 3) {
        const double *at[3];
        for (size_t k = 0; k < 3; k++)
            at[k] = surface->positions + 3 * (size_t)surface->triangles[i + k];
        for (int k = 0; k < 3; k++) {
            int next = (k + 1) % 3, last = (k + 2) % 3;
            volume += at[0][k] * (at[1][next] * at[2][last] - at[1][last] * at[2][next]) / 6;
        }
    }
    EXPECT(fabs(volume - 1e-3) < 1e-6);
    tulle_snapshot_destroy(snapshot);
}

static void a_scene_is_run_and_judged(const tulle_world_def *world)
{
    tulle_scene *scene = NULL;
    tulle_output *output = NULL;
    tulle_output_def def = tulle_default_output_def();
    def.folder = "from-c";
    def.last_frame = 2;
    MUST(tulle_scene_load("scene.json", world, &scene, &error));
    EXPECT(strcmp(tulle_scene_object_at(scene, 1)->name, "block") == 0);
    EXPECT(tulle_scene_object_at(scene, 1)->is_softbody);
    MUST(tulle_output_open(scene, &def, &output, &error));
    MUST(tulle_output_write(output, &error));
    while (tulle_scene_frame(scene) < def.last_frame) {
        MUST(tulle_scene_step(scene, &error));
        MUST(tulle_output_write(output, &error));
    }
    MUST(tulle_output_close(output, NULL, &error));
    tulle_verdict verdict = {.size = sizeof verdict};
    MUST(tulle_scene_judge(scene, &verdict, &error));
    EXPECT(verdict.passed);
    tulle_scene_destroy(scene);

    tulle_inspection found = {.size = sizeof found};
    MUST(tulle_inspect("from-c/flag_0002.obj", &found, &error));
    EXPECT(found.vertices == 25 && found.faults[TULLE_FAULT_CROSSING].count == 0);
}

int main(void)
{
    void (*const parts[])(tulle_world *) = {cloth_lands_and_a_ray_finds_it,
                                            pins_follow_keys_and_a_state_comes_back,
                                            a_stored_snapshot_has_its_cut_and_its_volume};
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        tulle_world *world = NULL;
        MUST(tulle_world_create(&def, &world, &error));
        parts[i](world);
        tulle_world_destroy(world);
    }
    a_scene_is_run_and_judged(&def);
    return 0;
}
