/* Reads an object's `pins`. */
#include "scene/constraints/constraints.h"
#include "scene/keys/values.h"
#include "scene/timeline/keyframes.h"

static tulle_status read_pin(const struct node *node, const struct object_spec *cloth,
                             struct pin_spec *pin)
{
    struct node frees = member_of(node, "free");
    TRY(tl_node_switch(&frees, &pin->frees));
    TRY(tl_check_keys(
        node,
        pin->frees ? KEYS("vertices", "group", "within", "place", "free")
                   : KEYS("vertices", "group", "within", "place", "free", "keys", "pivot", "bone"),
        NULL));
    TRY(tl_read_selection(node, cloth, &pin->selection));
    return tl_read_motion(node, &pin->motion);
}

tulle_status tl_read_pins(const struct node *pins, struct object_spec *cloth)
{
    TRY(tl_node_list(pins, &cloth->pin_count));
    cloth->pins = TAKE(pins->document->pool, struct pin_spec, cloth->pin_count);
    if (!cloth->pins)
        return OUT_OF_MEMORY(pins->document->error);
    for (size_t i = 0; i < cloth->pin_count; i++) {
        struct node pin = item_of(pins, i);
        TRY(read_pin(&pin, cloth, &cloth->pins[i]));
    }
    return TULLE_OK;
}
