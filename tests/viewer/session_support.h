/* A session and its player. Each test has a process of its own, and so its own of both. */
#ifndef TESTS_SESSION_SUPPORT_H
#define TESTS_SESSION_SUPPORT_H

#include "tests/viewer/viewer_support.h"
#include "viewer/live/player.h"

enum { CORNER = SHEET_VERTICES - 1, MIDDLE = SHEET_VERTICES / 2 };

extern struct session session;
extern struct player player;

#define OBEY(...) player_obey(&player, &(struct command){.verb = __VA_ARGS__})

void open_path(const char *path, int device);
void open_scene(const char *keys, const char *others);
void close_scene(void);
void go_to(uint32_t frame);
tulle_scene *scene(void);
v3 place_of(size_t vertex);
double distance_to(size_t vertex, v3 place);
size_t vertex_count(void);
void cut_across(void);
void open_runner(void);

#endif
