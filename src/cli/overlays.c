#include "cli/overlays.h"

#include "cli/values.h"

#include <stdio.h>
#include <string.h>

const struct overlay_name map_names[MAP_COUNT] = {
    [MAP_NONE] = {"plain", "Own colours", {0}},
    [MAP_STRAIN] = {"strain", "Strain", {0}},
    [MAP_STRESS] = {"stress", "Stress", {0}},
    [MAP_PRESSURE] = {"pressure", "Pressure", {0}},
    [MAP_CONSTRAINTS] = {"constraints", "Constraint colours", {0}},
    [MAP_REFERENCE] = {"reference", "Distance to the reference", {0}},
    [MAP_ATTRIBUTE] = {"", "Painted attribute", {0}},
};

const struct overlay_name layer_names[LAYER_COUNT] = {
    [LAYER_WIREFRAME] = {"wireframe", "Wireframe", {0}},
    [LAYER_SEAMS] = {"seams", "Seams and hems", {0}},
    [LAYER_PINS] = {"pins", "Pins", {1, 0.75F, 0.1F}},
    [LAYER_CONTACTS] = {"contacts", "Contacts", {0.1F, 0.85F, 0.55F}},
    [LAYER_CROSSINGS] = {"crossings", "Crossings", {1, 0.1F, 0.75F}},
    [LAYER_THICKNESS] = {"thickness", "Thickness", {0}},
    [LAYER_COLLIDERS] = {"colliders", "Colliders", {0}},
    [LAYER_SEE_THROUGH] = {"see-through", "See through colliders", {0}},
    [LAYER_HIDDEN] = {"hidden", "Objects that are not visible", {0}},
    [LAYER_RENDER] = {"render", "Render meshes", {0}},
    [LAYER_TEXTURES] = {"textures", "Textures", {0}},
    [LAYER_SHADOWS] = {"shadows", "Shadows", {0}},
    [LAYER_GRID] = {"grid", "Ground grid", {0}},
    [LAYER_LEGEND] = {"legend", "Legend", {0}},
};

struct overlays default_overlays(void)
{
    return (struct overlays){.layers = {[LAYER_COLLIDERS] = true,
                                        [LAYER_RENDER] = true,
                                        [LAYER_TEXTURES] = true,
                                        [LAYER_SHADOWS] = true,
                                        [LAYER_GRID] = true,
                                        [LAYER_LEGEND] = true}};
}

const char *overlay_word_at(size_t index)
{
    static char word[32];
    if (index + MAP_STRAIN < MAP_ATTRIBUTE)
        return map_names[index + MAP_STRAIN].word;
    size_t layer = index + MAP_STRAIN - MAP_ATTRIBUTE;
    if (layer >= LAYER_COUNT)
        return NULL;
    snprintf(word, sizeof word, "%s%s", default_overlays().layers[layer] ? "no-" : "",
             layer_names[layer].word);
    return word;
}

static bool read_word(const char *word, void *value)
{
    struct overlays *overlays = value;
    bool off = strncmp(word, "no-", 3) == 0;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (strcmp(word + (off ? 3 : 0), layer_names[layer].word) == 0) {
            overlays->layers[layer] = !off;
            return true;
        }
    }
    for (int map = 0; map < MAP_ATTRIBUTE; map++) {
        if (strcmp(word, map_names[map].word) == 0) {
            overlays->map = (enum map)map;
            return true;
        }
    }
    overlays->map = MAP_ATTRIBUTE;
    snprintf(overlays->attribute, sizeof overlays->attribute, "%s", word);
    return tulle_attribute_find(word, TULLE_ON_CLOTH) ||
           tulle_attribute_find(word, TULLE_ON_SOFTBODY);
}

bool read_overlays(const char *text, void *value)
{
    return tl_read_list(text, read_word, value);
}
