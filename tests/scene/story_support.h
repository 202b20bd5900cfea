/* Small scenes in which much happens within eight frames. Together they use every feature whose
 * state evolves. */
#ifndef TESTS_STORY_SUPPORT_H
#define TESTS_STORY_SUPPORT_H

#include "tests/scene/scene_support.h"

enum {
    STORY_CONTACT,
    STORY_CUTS,
    STORY_TEARS,
    STORY_FORCES,
    STORY_CONSTRAINTS,
    STORY_FABRICS,
    STORY_PLAYBACK,
    STORY_CHARACTERS,
    STORY_SEWING,
    STORY_FASTENERS,
    STORY_TOOLS,
    STORY_BLADES,
    STORY_COUNT
};

struct stage stage_story(int story);
tulle_scene *load_on(const struct stage *stage, int backend);

#endif
