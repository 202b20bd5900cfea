/* Closes the seams in the sewing world. A stitch is a spring between two vertices that will be
 * welded. The springs' lengths shrink to zero, and then their stiffness rises until the gaps are
 * shut. */
#include "base/check.h"
#include "mesh/buckets.h"
#include "sewing/sewing_world.h"
#include "world/world.h"

/* The widest gap closes at about this many edges a frame. */
static const double closing_speed = 0.6;
enum { FEWEST_CLOSING_FRAMES = 20, MOST_CLOSING_FRAMES = 120, MOST_TIGHTENING_FRAMES = 60 };
/* In rad/s, of a stitch on one vertex. It is soft while the panels travel, and then tightens. */
static const double soft_frequency = 150, tight_frequency = 5000, tightening = 1.3;
/* Above this frequency the fabric is softened too. A taut garment would hold its seams open, and
 * press so close to the body that welding them would cut through it. */
static const double yielding_frequency = 1000, least_stiffness_scale = 0.02;
/* Attachments pull blocked stitches round obstacles, by this many edges a frame at most. Closing
 * waits for them. */
static const double routing_frequency = 400, longest_routing_step = 1;
enum { MOST_WAITING_FRAMES = 30 };
/* Below this share of the stitches' first lengths the garment may be taut, and so may slide. */
static const double taut_share = 0.3;
/* In edges: a gap that is shut, and the widest that may still be welded. */
static const double shut_gap = 0.03, widest_gap = 0.5;
/* Each exclusion makes a class of vertices, and contact has a table of every two classes. */
enum { MOST_EXCLUSIONS = 1024 };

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
            TRY(tulle_exclude(sewing->sewing_world, &part, &part, sewing->error));
            part.vertex_count = 0;
        }
    }
    return TULLE_OK;
}

/* The two edges of a dart already share its tip. */
tulle_status tl_list_stitches(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    size_t room = 0;
    for (size_t s = 0; s < garment->shown.seam_count; s++)
        room += garment->seams[s].vertex_count;
    sewing->ends[0] = TAKE(&sewing->pool, uint32_t, room);
    sewing->ends[1] = TAKE(&sewing->pool, uint32_t, room);
    sewing->lengths = TAKE(&sewing->pool, double, room);
    sewing->stitches = TAKE(&sewing->pool, uint32_t, 2 * room);
    sewing->stitch_seams = TAKE(&sewing->pool, uint32_t, room);
    if (sewing->pool.failed)
        return OUT_OF_MEMORY(sewing->error);
    for (size_t s = 0; s < garment->shown.seam_count; s++) {
        uint32_t *const *sides = garment->seam_sides[s];
        for (size_t i = 0; i < garment->seams[s].vertex_count; i++) {
            size_t at = sewing->stitch_count;
            sewing->stitches[2 * at] = sewing->ends[0][at] = sides[0][i];
            sewing->stitches[2 * at + 1] = sewing->ends[1][at] = sides[1][i];
            sewing->stitch_seams[at] = (uint32_t)s;
            sewing->stitch_count += sides[0][i] != sides[1][i];
        }
    }
    return TULLE_OK;
}

static double stiffness_at(const struct sewing *sewing, double frequency)
{
    return sewing_stiffness(sewing->garment->shown.edge_length, frequency);
}

/* Pulls the ends of each blocked stitch along its route round the obstacle. */
static tulle_status add_routing_attachments(struct sewing *sewing, tulle_constraint *routing)
{
    struct constraint made = {.handles = {sewing->cloth, sewing->cloth},
                              .model = {.anchored = true, .attachments = sewing->routing}};
    for (uint32_t v = 0; v < sewing->garment->loose_count; v++) {
        v3 shift = sewing->routes.shifts[v];
        double length =
            fmin(v3_length(shift), longest_routing_step * sewing->garment->shown.edge_length);
        if (length > 0)
            sewing->routing[made.model.attachment_count++] = (struct model_attachment){
                .vertex = v,
                .anchor = v3_add(v3_at(sewing->loose, v), v3_scale(v3_unit(shift), length)),
                .stiffness = stiffness_at(sewing, routing_frequency)};
    }
    return made.model.attachment_count
               ? tl_add_constraint(sewing->sewing_world, &made, routing, sewing->error)
               : TULLE_OK;
}

static bool is_parted_by_obstacle(const struct sewing *sewing, const struct fastener *fastener)
{
    bool parted = false;
    for (size_t i = 0; sewing->obstacles.mesh.triangle_count > 0 && i < fastener->shown.count; i++)
        parted |=
            tl_segment_meets(&sewing->obstacles.tree, v3_at(sewing->loose, fastener->vertices[i]),
                             cloth_position(&fastener->targets[i], sewing->loose));
    return parted;
}

/* A button would clamp a collar's ends to the sides of the neck. So while the panels travel, a
 * fastener waits until the seams have brought it round. */
static tulle_status pull_fasteners(const struct sewing *sewing, bool may_wait)
{
    const struct construction *made = &sewing->garment->construction;
    for (size_t i = 0; i < made->fastener_count; i++) {
        bool waits = may_wait && is_parted_by_obstacle(sewing, &made->fasteners[i]);
        TRY(tl_fasten(&sewing->made, i, waits ? 0 : made->fasteners[i].shown.shut,
                      SEWING_WORLD_FRAME, NULL, sewing->error));
    }
    return TULLE_OK;
}

/* One frame, with each stitch at a share of its first length. */
static tulle_status step_stitches(struct sewing *sewing, double share, double frequency)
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
    tulle_constraint stitches, routing = {0}, struts = {0};
    TRY(pull_fasteners(sewing, share > 0));
    TRY(add_routing_attachments(sewing, &routing));
    TRY(tl_add_struts(sewing, &struts));
    TRY(tulle_add_springs(sewing->sewing_world, &def, &stitches, sewing->error));
    TRY(tulle_world_step(sewing->sewing_world, SEWING_WORLD_FRAME, sewing->error));
    TRY(tulle_remove_constraint(sewing->sewing_world, stitches, sewing->error));
    if (routing.id)
        TRY(tulle_remove_constraint(sewing->sewing_world, routing, sewing->error));
    if (struts.id)
        TRY(tulle_remove_constraint(sewing->sewing_world, struts, sewing->error));
    TRY(tulle_get_positions(sewing->sewing_world, sewing->cloth, 0, garment->loose_count,
                            sewing->loose, sewing->error));
    if (share < taut_share)
        TRY(tl_stop_sliding(sewing, garment->placed, sewing->loose, garment->loose_count));
    return tl_show_sewing(sewing, TULLE_SEWING_CLOSING, sewing->loose);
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

/* Of the stitches, it keeps only those that are too wide to weld. */
static tulle_status show_open_stitches(struct sewing *sewing)
{
    size_t open = 0;
    for (size_t i = 0; i < sewing->stitch_count; i++) {
        uint32_t from = sewing->ends[0][i], to = sewing->ends[1][i];
        sewing->stitches[2 * open] = from;
        sewing->stitches[2 * open + 1] = to;
        sewing->stitch_seams[open] = sewing->stitch_seams[i];
        open += v3_distance(v3_at(sewing->loose, from), v3_at(sewing->loose, to)) >=
                widest_gap * sewing->garment->shown.edge_length;
    }
    sewing->stitch_count = open;
    return tl_show_sewing(sewing, TULLE_SEWING_LEFT_OPEN, sewing->loose);
}

static tulle_status draw_together(struct sewing *sewing)
{
    double edges = widest_gap_in(sewing->garment, sewing->placed).edges;
    int frames = (int)fmin(fmax(edges / closing_speed, FEWEST_CLOSING_FRAMES), MOST_CLOSING_FRAMES);
    for (int frame = 0, waited = 0; frame < frames;) {
        double longest_shift = tl_route_seams(&sewing->routes, sewing->loose);
        if (longest_shift > longest_routing_step && waited < MOST_WAITING_FRAMES)
            waited++;
        else
            frame++;
        TRY(step_stitches(sewing, (1 + cos(M_PI * frame / frames)) / 2, soft_frequency));
    }
    return TULLE_OK;
}

/* Waits for the zips and buttons that start shut. */
static tulle_status fasten(struct sewing *sewing)
{
    for (int frame = 0;; frame++) {
        const char *name = NULL;
        double gap = tl_widest_fastener(&sewing->made, &name);
        if (gap <= 0 ||
            (frame == MOST_CLOSING_FRAMES && gap < widest_gap * sewing->garment->shown.edge_length))
            return TULLE_OK;
        if (frame == MOST_CLOSING_FRAMES) {
            TRY(show_open_stitches(sewing));
            return REFUSE(
                sewing->error,
                "the zip or buttons \"%s\" stay %.3g m open; something is in their way, or "
                "the garment is too small there; give the cloth \"fasteners\" that start open",
                name, gap);
        }
        tl_route_seams(&sewing->routes, sewing->loose);
        TRY(step_stitches(sewing, 0, soft_frequency));
    }
}

static tulle_status tighten(struct sewing *sewing)
{
    for (int frame = 1;; frame++) {
        double frequency = soft_frequency * pow(tightening, frame);
        double stiffness_scale = yielding_frequency / frequency;
        struct gap gap = widest_gap_in(sewing->garment, sewing->loose);
        tl_route_seams(&sewing->routes, sewing->loose);
        if (gap.edges < (stiffness_scale > least_stiffness_scale ? shut_gap : widest_gap))
            return TULLE_OK;
        if (frame > MOST_TIGHTENING_FRAMES) {
            TRY(show_open_stitches(sewing));
            return refuse_gap(sewing->garment, gap, sewing->error);
        }
        if (stiffness_scale < 1)
            TRY(tl_scale_fabric_stiffness(sewing->sewing_world, sewing->cloth,
                                          fmax(stiffness_scale, least_stiffness_scale),
                                          sewing->error));
        TRY(step_stitches(sewing, 0, fmin(frequency, tight_frequency)));
    }
}

tulle_status tl_close_seams(struct sewing *sewing)
{
    const struct garment *garment = sewing->garment;
    sewing->routing = TAKE(&sewing->pool, struct model_attachment, 2 * sewing->stitch_count);
    sewing->placed = TAKE(&sewing->pool, double, 3 * garment->loose_count);
    if (!sewing->routing || !sewing->placed)
        return OUT_OF_MEMORY(sewing->error);
    TRY(tl_add_panels(sewing));
    TRY(tl_show_sewing(sewing, TULLE_SEWING_CLOSING, sewing->loose));
    TRY(exclude_twins(sewing));
    TRY(tl_list_struts(sewing));
    TRY(draw_together(sewing));
    TRY(fasten(sewing));
    TRY(tighten(sewing));
    return tulle_remove(sewing->sewing_world, sewing->cloth, sewing->error);
}
