#include "tests/world/flag_support.h"

tulle_world *world;
struct sheet sheet;
tulle_object cloth;

void make_flag_world(void)
{
    world = make_world(ON_REFERENCE);
    sheet = make_sheet(3, 1, (v3){0, 1, 0});
    cloth = add_sheet(world, &sheet, "flag");
}

void destroy_flag_world(void)
{
    tulle_world_destroy(world);
}
