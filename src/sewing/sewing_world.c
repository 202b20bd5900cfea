/* Creates the sewing world, and adds cloth to it. */
#include "sewing/sewing_world.h"

#include "base/intake_rules.h"
#include "world/world.h"

#include <string.h>

/* Of a panel's radius. */
static const double dome_height = 0.03;
/* Of the placed garment's diagonal: how far its centre may slide down before it gets this friction.
 */
static const double most_sinking = 0.02, gripping_friction = 1;

tulle_status tl_add_with_panels(tulle_world *world, const struct garment *garment,
                                tulle_object_def def, tulle_object *cloth, tulle_error *error)
{
    def.triangle_count = garment->shown.triangle_count;
    def.uvs = garment->shown.uvs;
    TRY(tulle_add_cloth(world, &def, cloth, error));
    tulle_status status = tulle_set_rest_panels(world, *cloth, garment->rest, error);
    if (status != TULLE_OK)
        tulle_remove(world, *cloth, NULL);
    return status;
}

tulle_object_def tl_sewn_mesh_def(const char *name, size_t vertex_count, const double *positions,
                                  const uint32_t *triangles)
{
    tulle_object_def def = tulle_default_object_def();
    def.name = name;
    def.vertex_count = vertex_count;
    def.positions = positions;
    def.triangles = triangles;
    return def;
}

tulle_status tl_open_sewing_world(const tulle_world *world, tulle_world **sewing_world,
                                  tulle_error *error)
{
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_world_device(world, &device, error));
    tulle_world_def def = tulle_default_world_def();
    def.device = device.index;
    def.patch_size = TULLE_DEFAULT_PATCH_SIZE; /* tuning must not change what a resumed run sews */
    TRY(tulle_world_create(&def, sewing_world, error));
    TRY(tulle_set_number(*sewing_world, tulle_whole_world(), "gravity", 0, error));
    TRY(tulle_set_number(*sewing_world, tulle_whole_world(), "solver.max_substeps", 48, error));
    /* Its fabric is a stand-in, whose figures do not matter. A checkpoint of version 1 is sewn
     * again, and needs the shape that projection gave. */
    const double projection = 1; /* its place among the attribute's words */
    return tulle_set_number(*sewing_world, tulle_whole_world(), "solver.method", projection, error);
}

tulle_status tl_scale_fabric_stiffness(tulle_world *sewing_world, tulle_object cloth, double share,
                                       tulle_error *error)
{
    TRY(tulle_set_number(sewing_world, cloth, "material.stretch", 300 * share, error));
    return tulle_set_number(sewing_world, cloth, "material.shear", 60 * share, error);
}

tulle_status tl_set_sewing_fabric(tulle_world *sewing_world, tulle_object cloth, double thickness,
                                  tulle_error *error)
{
    const struct {
        const char *name;
        double value;
    } settings[] = {{"material.density", SEWING_WORLD_DENSITY},
                    {"material.bend", 4e-4},
                    {"thickness", thickness},
                    {"friction", 0},
                    {"air_drag", 0},
                    {"damping", 15}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        TRY(tulle_set_number(sewing_world, cloth, settings[i].name, settings[i].value, error));
    return tl_scale_fabric_stiffness(sewing_world, cloth, 1, error);
}

tulle_status tl_add_to_sewing_world(struct sewing *sewing, tulle_object_def def)
{
    TRY(tl_add_with_panels(sewing->sewing_world, sewing->garment, def, &sewing->cloth,
                           sewing->error));
    TRY(tl_set_sewing_fabric(sewing->sewing_world, sewing->cloth, sewing->def->thickness,
                             sewing->error));
    sewing->made = welded_cloth(sewing->sewing_world, sewing->cloth, sewing->garment);
    if (def.triangles == sewing->garment->loose_triangles)
        sewing->made.vertex_of = NULL;
    TRY(tl_grow_flaps(&sewing->made, 0, sewing->error));
    return tl_apply_construction(&sewing->made, false, sewing->error);
}

/* Moves a panel clear of what it intersects, and gives it a slight dome. One that is quite flat
 * would crumple within its plane, where a dart should raise it. */
static void place_panel(struct sewing *sewing, const tulle_garment_panel *panel)
{
    const struct garment *garment = sewing->garment;
    const uint32_t *corners = garment->loose_triangles + 3 * panel->first_triangle;
    size_t count = 3 * panel->triangle_count;
    v3 centre = {0, 0, 0}, front = {0, 0, 0};
    for (size_t i = 0; i < count; i += 3) {
        v3 a = v3_at(garment->placed, corners[i]), b = v3_at(garment->placed, corners[i + 1]);
        front = v3_add(front,
                       v3_cross(v3_sub(b, a), v3_sub(v3_at(garment->placed, corners[i + 2]), a)));
        centre = v3_add(centre, v3_scale(a, 3 / (double)count));
    }
    double radius = 0;
    for (size_t i = 0; i < count; i++)
        radius = fmax(radius, v3_distance(v3_at(garment->placed, corners[i]), centre));
    v3 shift = tl_clear_panel(&sewing->routes, panel, v3_unit(front), radius);
    for (size_t i = 0; i < count; i++) {
        v3 place = v3_at(garment->placed, corners[i]);
        double height = dome_height * radius * (1 - pow(v3_distance(place, centre) / radius, 2));
        place = v3_add(place, shift);
        v3_put(sewing->placed, corners[i], place);
        v3_put(sewing->loose, corners[i], v3_add(place, v3_scale(v3_unit(front), height)));
    }
}

/* They are added lying apart, since borders that start in one place would be welded. */
tulle_status tl_add_panels(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    size_t count = garment->loose_count;
    for (size_t v = 0; v < count; v++)
        v3_put(sewing->loose, v,
               v3_add(v3_at(garment->placed, 0),
                      (v3){garment->flat[2 * v], garment->flat[2 * v + 1], 0}));
    TRY(tl_add_to_sewing_world(sewing, tl_sewn_mesh_def(sewing->def->name, count, sewing->loose,
                                                        garment->loose_triangles)));
    memcpy(sewing->loose, garment->placed, 3 * count * sizeof *sewing->loose);
    memcpy(sewing->placed, garment->placed, 3 * count * sizeof *sewing->placed);
    for (size_t p = 0; p < garment->shown.panel_count; p++)
        place_panel(sewing, &garment->panels[p]);
    double clearance = lap_clearance(garment, sewing->def->thickness);
    if (!tl_order_laps(&sewing->pool, garment, clearance, sewing->loose))
        return OUT_OF_MEMORY(sewing->error);
    tl_lay_patches(garment, clearance / 2, sewing->loose);
    tl_lay_patches(garment, clearance / 2, sewing->placed);
    tl_shorten_flaps(garment, 0, sewing->loose);
    return tulle_set_positions(sewing->sewing_world, sewing->cloth, 0, count, sewing->loose,
                               sewing->error);
}

v3 tl_down_in(const tulle_world *world)
{
    double gravity[3] = {0};
    (void)tulle_get(world, tulle_whole_world(), "gravity", 0, gravity, NULL);
    return v3_unit(v3_at(gravity, 0));
}

/* Friction from the start would keep the panels from wrapping the body evenly, and a waistband from
 * finding the waist. Without any, a taut garment slides down whatever narrows below it. */
tulle_status tl_stop_sliding(struct sewing *sewing, const double *placed, const double *now,
                             size_t count)
{
    v3 down = tl_down_in(sewing->world);
    struct box box = EMPTY_BOX;
    double sinking = 0;
    for (size_t v = 0; v < count; v++) {
        box = box_with(box, (struct box){v3_at(placed, v), v3_at(placed, v)});
        sinking += v3_dot(v3_sub(v3_at(now, v), v3_at(placed, v)), down) / (double)count;
    }
    sewing->least_sinking = fmin(sewing->least_sinking, sinking);
    sewing->grips |=
        sinking - sewing->least_sinking > most_sinking * v3_distance(box.low, box.high) &&
        !tl_reads_as_1_0();
    return sewing->grips ? tulle_set_number(sewing->sewing_world, sewing->cloth, "friction",
                                            gripping_friction, sewing->error)
                         : TULLE_OK;
}

tulle_status tl_show_frame(const tulle_world *world, const struct obstacles *body,
                           tulle_sewing_frame frame, tulle_error *error)
{
    frame.body_vertex_count = (size_t)body->mesh.vertex_count;
    frame.body_triangle_count = (size_t)body->mesh.triangle_count;
    frame.body_positions = body->mesh.positions;
    frame.body_triangles = body->mesh.triangles;
    if (world->on_sewing && !world->on_sewing(&frame, world->sewing_context))
        return FAIL(error, TULLE_STOPPED, "the sewing was cancelled");
    return TULLE_OK;
}

tulle_status tl_show_sewing(const struct sewing *sewing, tulle_sewing_stage stage,
                            const double *positions)
{
    const struct garment *garment = sewing->garment;
    bool is_welded = stage == TULLE_SEWING_RELAXING;
    tulle_sewing_frame frame = {
        .stage = stage,
        .name = sewing->def->name,
        .garment = &garment->shown,
        .vertex_count = is_welded ? garment->shown.vertex_count : garment->loose_count,
        .triangle_count = garment->shown.triangle_count,
        .positions = positions,
        .triangles = is_welded ? garment->shown.triangles : garment->loose_triangles,
        .stitch_count = is_welded ? 0 : sewing->stitch_count,
        .stitches = sewing->stitches,
        .stitch_seams = sewing->stitch_seams};
    return tl_show_frame(sewing->world, &sewing->obstacles, frame, sewing->error);
}
