#include "tests/viewer/session_support.h"

#include "bench/shapes/character.h"

struct session session;
struct player player;
static tulle_error error;

void open_path(const char *path, int device)
{
    tulle_world_def def = tulle_default_world_def();
    def.device = device;
    def.allow_plugins = true;
    ASSERT_OK(session_open(&session, path, &def, false, &error));
    ASSERT_OK(session_restart(&session, &error));
    player = (struct player){&session, default_overlays(), .speed = INFINITY};
}

void open_scene(const char *keys, const char *others)
{
    enter_scene(keys, others);
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
}

void close_scene(void)
{
    session_close(&session);
}

void go_to(uint32_t frame)
{
    OBEY(VERB_SEEK, .index = frame);
    while (is_moving(&player))
        player_tick(&player);
    ck_assert_msg(frame_of(&session.simulation) == frame, "%s", player.message.text.message);
}

tulle_scene *scene(void)
{
    return session.simulation.scenes[0];
}

v3 place_of(size_t vertex)
{
    double place[3];
    ASSERT_OK(tulle_get_positions(tulle_scene_world(scene()), handle_of(scene(), 0), vertex, 1,
                                  place, &error));
    return v3_at(place, 0);
}

double distance_to(size_t vertex, v3 place)
{
    return v3_distance(place_of(vertex), place);
}

size_t vertex_count(void)
{
    size_t count = 0;
    ASSERT_OK(tulle_count(tulle_scene_world(scene()), handle_of(scene(), 0), &count, NULL, &error));
    return count;
}

void cut_across(void)
{
    OBEY(VERB_CUT, .disc = {{0, 0.46, 0}, {0, 1, 0}, 1});
    OBEY(VERB_FINISH);
}

void open_runner(void)
{
    enter_scene("", "");
    ck_assert(tl_write_figure(&tl_runner, "."));
    open_path("runner.gltf", TULLE_DEVICE_REFERENCE);
}
