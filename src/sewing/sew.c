/* Sewing is a short simulation in a world of its own, the studio, without weight or friction.
 * Springs draw the loose panels together, and contact keeps them outside the obstacles. The welded
 * cloth then takes their place, and settles. */
#include "base/check.h"
#include "mesh/buckets.h"
#include "sewing/detour.h"
#include "world/world.h"

#include <string.h>
#include <tulle/tulle.h>

#define FRAME (1.0 / 60)
#define DENSITY 0.15

/* The widest gap closes at about this many edges a frame. */
static const double closing_speed = 0.6;
enum { FEWEST_CLOSING_FRAMES = 20, MOST_CLOSING_FRAMES = 120, MOST_TIGHTENING_FRAMES = 60 };
/* In rad/s, of a stitch on one vertex. It is soft while the panels travel, and then tightens. */
static const double soft_frequency = 150, tight_frequency = 5000, tightening = 1.3;
/* Past this the fabric yields too. A taut garment would hold its seams ajar, and press so close to
 * the body that welding them would cut through it. */
static const double yielding_frequency = 1000, least_firmness = 0.02;
/* Leads draw stitches round obstacles, by this many edges a frame at most. Closing waits for them.
 */
static const double lead_frequency = 400, longest_lead = 1;
enum { MOST_WAITING_FRAMES = 30 };
/* Of a panel's radius. */
static const double dome_height = 0.03;
/* In edges: a gap that is shut, and the widest that may still be welded. */
static const double shut_gap = 0.03, widest_gap = 0.5;
/* Each exclusion makes a class of vertices, and contact has a table of every two classes. */
enum { MOST_EXCLUSIONS = 1024 };

struct sewing {
    const struct garment *garment;
    const tulle_sewing_def *def;
    struct pool pool;
    tulle_error *error;
    tulle_world *studio;
    tulle_object cloth;
    double *placed, *loose; /* positions: clear of the obstacles, and now */

    size_t stitch_count;
    uint32_t *ends[2];
    double *lengths;
    struct detours detours;
    struct model_bond *leads;
};

void tulle_init_sewing_def(tulle_sewing_def *def, size_t size)
{
    tulle_sewing_def defaults = {.thickness = 0.003, .settle = 0.25};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static tulle_status add_with_panels(tulle_world *world, const struct garment *garment,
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

static tulle_object_def mesh_def(const char *name, size_t vertex_count, const double *positions,
                                 const uint32_t *triangles)
{
    tulle_object_def def = tulle_default_object_def();
    def.name = name;
    def.vertex_count = vertex_count;
    def.positions = positions;
    def.triangles = triangles;
    return def;
}

static tulle_status set_firmness(struct sewing *sewing, double share)
{
    TRY(tulle_set_number(sewing->studio, sewing->cloth, "material.stretch", 300 * share,
                         sewing->error));
    return tulle_set_number(sewing->studio, sewing->cloth, "material.shear", 60 * share,
                            sewing->error);
}

/* Every garment is sewn in one fabric, firm enough to wrap a body without crumpling. */
static tulle_status add_to_studio(struct sewing *sewing, tulle_object_def def)
{
    const struct {
        const char *name;
        double value;
    } settings[] = {{"material.density", DENSITY},
                    {"material.bend", 4e-4},
                    {"thickness", sewing->def->thickness},
                    {"friction", 0},
                    {"air_drag", 0},
                    {"damping", 15}};
    TRY(add_with_panels(sewing->studio, sewing->garment, def, &sewing->cloth, sewing->error));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        TRY(tulle_set_number(sewing->studio, sewing->cloth, settings[i].name, settings[i].value,
                             sewing->error));
    return set_firmness(sewing, 1);
}

/* Backs a panel away from what it cuts through, and domes it. One that is quite flat would crumple
 * within its plane, where a dart should raise it. */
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
    v3 shift = tl_clear_panel(&sewing->detours, panel, v3_unit(front), radius);
    for (size_t i = 0; i < count; i++) {
        v3 place = v3_at(garment->placed, corners[i]);
        double height = dome_height * radius * (1 - pow(v3_distance(place, centre) / radius, 2));
        place = v3_add(place, shift);
        v3_put(sewing->placed, corners[i], place);
        v3_put(sewing->loose, corners[i], v3_add(place, v3_scale(v3_unit(front), height)));
    }
}

/* They are added lying apart, since borders that start in one place would be welded. */
static tulle_status add_panels(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    size_t count = garment->loose_count;
    for (size_t v = 0; v < count; v++)
        v3_put(sewing->loose, v,
               v3_add(v3_at(garment->placed, 0),
                      (v3){garment->flat[2 * v], garment->flat[2 * v + 1], 0}));
    TRY(add_to_studio(sewing,
                      mesh_def(sewing->def->name, count, sewing->loose, garment->loose_triangles)));
    memcpy(sewing->loose, garment->placed, 3 * count * sizeof *sewing->loose);
    memcpy(sewing->placed, garment->placed, 3 * count * sizeof *sewing->placed);
    for (size_t p = 0; p < garment->shown.panel_count; p++)
        place_panel(sewing, &garment->panels[p]);
    return tulle_set_positions(sewing->studio, sewing->cloth, 0, count, sewing->loose,
                               sewing->error);
}

/* Vertices that will be one do not collide, just as if they were one already. */
static tulle_status exclude_twins(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    struct buckets twins;
    uint32_t *batch = TAKE(&sewing->pool, uint32_t, garment->loose_count);
    if (!batch ||
        !tl_buckets_fill(&sewing->pool, (const int *)garment->welded_of, (int)garment->loose_count,
                         (int)garment->shown.vertex_count, &twins))
        return OUT_OF_MEMORY(sewing->error);
    tulle_part part = {sewing->cloth, batch, 0};
    for (int v = 0, last = (int)garment->shown.vertex_count - 1; v <= last; v++) {
        for (int i = 0; bucket_size(&twins, v) > 1 && i < bucket_size(&twins, v); i++)
            batch[part.vertex_count++] = (uint32_t)bucket_items(&twins, v)[i];
        if (part.vertex_count > (v < last ? 2 * sewing->stitch_count / MOST_EXCLUSIONS : 0)) {
            TRY(tulle_exclude(sewing->studio, &part, &part, sewing->error));
            part.vertex_count = 0;
        }
    }
    return TULLE_OK;
}

/* The two edges of a dart already share its tip. */
static tulle_status list_stitches(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    size_t room = 0;
    for (size_t s = 0; s < garment->shown.seam_count; s++)
        room += garment->seams[s].vertex_count;
    sewing->ends[0] = TAKE(&sewing->pool, uint32_t, room);
    sewing->ends[1] = TAKE(&sewing->pool, uint32_t, room);
    sewing->lengths = TAKE(&sewing->pool, double, room);
    if (!sewing->ends[0] || !sewing->ends[1] || !sewing->lengths)
        return OUT_OF_MEMORY(sewing->error);
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        uint32_t *const *sides = garment->seam_sides[s];
        for (size_t i = 0; i < garment->seams[s].vertex_count; i++) {
            sewing->ends[0][sewing->stitch_count] = sides[0][i];
            sewing->ends[1][sewing->stitch_count] = sides[1][i];
            sewing->stitch_count += sides[0][i] != sides[1][i];
        }
    }
    return TULLE_OK;
}

static double stiffness_at(const struct sewing *sewing, double frequency)
{
    return DENSITY * pow(sewing->garment->shown.edge_length * frequency, 2);
}

/* Draws the ends of each blocked stitch toward the way round. */
static tulle_status add_leads(struct sewing *sewing, tulle_constraint *leads)
{
    struct constraint made = {.handles = {sewing->cloth, sewing->cloth},
                              .model = {.anchored = true, .bonds = sewing->leads}};
    for (uint32_t v = 0; v < sewing->garment->loose_count; v++) {
        v3 shift = sewing->detours.shifts[v];
        double length = fmin(v3_length(shift), longest_lead * sewing->garment->shown.edge_length);
        if (length > 0)
            sewing->leads[made.model.bond_count++] = (struct model_bond){
                .vertex = v,
                .anchor = v3_add(v3_at(sewing->loose, v), v3_scale(v3_unit(shift), length)),
                .stiffness = stiffness_at(sewing, lead_frequency)};
    }
    return made.model.bond_count ? tl_add_constraint(sewing->studio, &made, leads, sewing->error)
                                 : TULLE_OK;
}

/* One frame, with each stitch at a share of its first length. */
static tulle_status pull(struct sewing *sewing, double share, double frequency)
{
    const struct garment *garment = sewing->garment;
    for (size_t i = 0; i < sewing->stitch_count; i++)
        sewing->lengths[i] = share * v3_distance(v3_at(sewing->placed, sewing->ends[0][i]),
                                                 v3_at(sewing->placed, sewing->ends[1][i]));
    tulle_spring_def def = tulle_default_spring_def();
    def.part = (tulle_part){sewing->cloth, sewing->ends[0], sewing->stitch_count};
    def.other = sewing->cloth;
    def.other_vertices = sewing->ends[1];
    def.lengths = sewing->lengths;
    def.stiffness = stiffness_at(sewing, frequency);
    tulle_constraint stitches, leads = {0};
    TRY(add_leads(sewing, &leads));
    TRY(tulle_add_springs(sewing->studio, &def, &stitches, sewing->error));
    TRY(tulle_world_step(sewing->studio, FRAME, sewing->error));
    TRY(tulle_remove_constraint(sewing->studio, stitches, sewing->error));
    if (leads.id)
        TRY(tulle_remove_constraint(sewing->studio, leads, sewing->error));
    return tulle_get_positions(sewing->studio, sewing->cloth, 0, garment->loose_count,
                               sewing->loose, sewing->error);
}

struct gap {
    double edges;
    const tulle_garment_seam *seam;
};

static struct gap widest_gap_in(const struct garment *garment, const double *loose)
{
    struct gap widest = {0, garment->seams};
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        uint32_t *const *sides = garment->seam_sides[s];
        for (size_t i = 0; i < garment->seams[s].vertex_count; i++) {
            double edges = v3_distance(v3_at(loose, sides[0][i]), v3_at(loose, sides[1][i])) /
                           garment->shown.edge_length;
            if (edges > widest.edges)
                widest = (struct gap){edges, &garment->seams[s]};
        }
    }
    return widest;
}

static tulle_status refuse_gap(const struct garment *garment, struct gap gap, tulle_error *error)
{
    const tulle_garment_seam *seam = gap.seam;
    return REFUSE(error,
                  "panel \"%s\", edge %u: it stays %.3g m from panel \"%s\", edge %u; something is "
                  "in the seam's way, or the garment is too small for what it is sewn around",
                  garment->panels[seam->panels[0]].name, seam->edges[0],
                  gap.edges * garment->shown.edge_length, garment->panels[seam->panels[1]].name,
                  seam->edges[1]);
}

static tulle_status draw_together(struct sewing *sewing)
{
    double edges = widest_gap_in(sewing->garment, sewing->placed).edges;
    int frames = (int)fmin(fmax(edges / closing_speed, FEWEST_CLOSING_FRAMES), MOST_CLOSING_FRAMES);
    for (int frame = 0, waited = 0; frame < frames;) {
        double detour = tl_detours_find(&sewing->detours, sewing->loose);
        if (detour > longest_lead && waited < MOST_WAITING_FRAMES)
            waited++;
        else
            frame++;
        TRY(pull(sewing, (1 + cos(M_PI * frame / frames)) / 2, soft_frequency));
    }
    return TULLE_OK;
}

static tulle_status tighten(struct sewing *sewing)
{
    for (int frame = 1;; frame++) {
        double frequency = soft_frequency * pow(tightening, frame);
        double firmness = yielding_frequency / frequency;
        struct gap gap = widest_gap_in(sewing->garment, sewing->loose);
        tl_detours_find(&sewing->detours, sewing->loose);
        if (gap.edges < (firmness > least_firmness ? shut_gap : widest_gap))
            return TULLE_OK;
        if (frame > MOST_TIGHTENING_FRAMES)
            return refuse_gap(sewing->garment, gap, sewing->error);
        if (firmness < 1)
            TRY(set_firmness(sewing, fmax(firmness, least_firmness)));
        TRY(pull(sewing, 0, fmin(frequency, tight_frequency)));
    }
}

static tulle_status close_seams(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    sewing->leads = TAKE(&sewing->pool, struct model_bond, 2 * sewing->stitch_count);
    sewing->placed = TAKE(&sewing->pool, double, 3 * garment->loose_count);
    if (!sewing->leads || !sewing->placed ||
        !tl_detours_prepare(&sewing->pool, sewing->studio, garment, &sewing->detours))
        return OUT_OF_MEMORY(sewing->error);
    TRY(add_panels(sewing));
    TRY(exclude_twins(sewing));
    TRY(draw_together(sewing));
    TRY(tighten(sewing));
    /* A stitch that still straddles a ridge is lifted off, or its weld would lie inside. */
    for (size_t v = 0; v < garment->loose_count; v++)
        v3_put(sewing->loose, v, v3_add(v3_at(sewing->loose, v), sewing->detours.shifts[v]));
    return tulle_remove(sewing->studio, sewing->cloth, sewing->error);
}

static tulle_status settle(struct sewing *sewing, double *positions)
{
    const tulle_garment *shown = &sewing->garment->shown;
    TRY(add_to_studio(
        sewing, mesh_def(sewing->def->name, shown->vertex_count, positions, shown->triangles)));
    for (long frame = lround(sewing->def->settle / FRAME); frame > 0; frame--)
        TRY(tulle_world_step(sewing->studio, FRAME, sewing->error));
    return tulle_get_positions(sewing->studio, sewing->cloth, 0, shown->vertex_count, positions,
                               sewing->error);
}

static tulle_status open_studio(tulle_world *world, struct sewing *sewing)
{
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_world_device(world, &device, sewing->error));
    tulle_world_def def = tulle_default_world_def();
    def.device = device.index;
    def.patch_size = TULLE_DEFAULT_PATCH_SIZE; /* tuning must not change what a resumed run sews */
    TRY(tulle_world_create(&def, &sewing->studio, sewing->error));
    TRY(tulle_set_number(sewing->studio, tulle_whole_world(), "gravity", 0, sewing->error));
    TRY(tulle_set_number(sewing->studio, tulle_whole_world(), "solver.max_substeps", 48,
                         sewing->error));
    return tl_copy_obstacles(world, sewing->def, sewing->studio, sewing->error);
}

static tulle_status sew(tulle_world *world, struct sewing *sewing, double *positions)
{
    const struct garment *garment = sewing->garment;
    sewing->loose = TAKE(&sewing->pool, double, 3 * garment->loose_count);
    if (!sewing->loose)
        return OUT_OF_MEMORY(sewing->error);
    TRY(list_stitches(sewing));
    TRY(open_studio(world, sewing));
    if (sewing->stitch_count > 0)
        TRY(close_seams(sewing));
    if (!tl_garment_weld(garment, sewing->stitch_count ? sewing->loose : garment->placed,
                         positions))
        return OUT_OF_MEMORY(sewing->error);
    return settle(sewing, positions);
}

tulle_status tl_sew(tulle_world *world, const struct garment *garment, const tulle_sewing_def *def,
                    double *positions, tulle_error *error)
{
    TRY(tl_check_number("sewing", "the thickness", def->thickness, 0, 10, error));
    TRY(tl_check_number("sewing", "the time to settle", def->settle, 0, MOST_SETTLING, error));
    struct sewing sewing = {.garment = garment, .def = def, .error = error};
    tulle_status status = sew(world, &sewing, positions);
    tulle_world_destroy(sewing.studio);
    tl_pool_free(&sewing.pool);
    return status;
}

tulle_status tulle_sew(tulle_world *world, const tulle_garment *garment,
                       const tulle_sewing_def *def, tulle_object *cloth, tulle_error *error)
{
    REQUIRE(cloth, error);
    *cloth = (tulle_object){0, 0};
    REQUIRE(world, error);
    REQUIRE(garment, error);
    tulle_sewing_def full = tulle_default_sewing_def();
    if (def)
        TRY(tl_take_def("sewing_def", def, &full, sizeof full, error));
    struct pool pool = {0};
    double *positions = TAKE(&pool, double, 3 * garment->vertex_count);
    tulle_status status = positions ? tl_sew(world, inside_of(garment), &full, positions, error)
                                    : OUT_OF_MEMORY(error);
    if (status == TULLE_OK)
        status = add_with_panels(
            world, inside_of(garment),
            mesh_def(full.name, garment->vertex_count, positions, garment->triangles), cloth,
            error);
    tl_pool_free(&pool);
    return status;
}
