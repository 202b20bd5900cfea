/* Opens and shuts fasteners. A button or a tooth that is shut is a stiff spring, just longer than
 * the cloth is thick. One that is shutting is the same spring, shortened step by step. Meanwhile
 * soft attachments guide the upper side in front of the lower.
 *
 * Each fastener keeps two constraints in the world, even while they are empty. The springs' lengths
 * are all of its state, so states and checkpoints hold it. */
#include "base/check.h"
#include "sewing/garment.h"
#include "sewing/pattern.h"
#include "world/constraints/tags.h"
#include "world/world.h"

#include <string.h>
#include <tulle/tulle.h>

/* m/s */
static const double shutting_speed = 0.5;
/* N/m of a button, and of a zip's tooth. */
static const double spring_stiffness = 2000;
/* m: the most that a spring is shortened below its gap, which bounds its pull. */
static const double longest_lead = 0.01;
/* Of the cloth's thickness: the gap of what is shut. Contact then need not fight the spring. */
static const double shut_gap = 1.25;
/* N/m of a guide, for each m² of an edge's length squared. */
static const double guide_stiffness = 2e4;

enum { SPRINGS, GUIDES };

struct fastening {
    const struct garment_cloth *on;
    const struct fastener *fastener;
    size_t tags[2];
    size_t count; /* that are shut, or shutting */
    double seconds;
    struct model_attachment *springs;
    double *shut_lengths;
    size_t spring_count;
    struct pool pool;
};

static size_t cloth_vertex_count(const struct garment_cloth *on)
{
    return on->vertex_of ? on->garment->shown.vertex_count : on->garment->loose_count;
}

static size_t tag_of(const struct garment_cloth *on, size_t index, int which)
{
    return FIRST_FASTENER_TAG + 2 * ((size_t)on->cloth.slot * MOST_FASTENERS + index) + which;
}

static double shut_length(const struct garment_cloth *on, uint32_t vertex)
{
    double thickness = 0;
    (void)tulle_get(on->world, on->cloth, "thickness", vertex, &thickness, NULL);
    return shut_gap * thickness;
}

/* Some teeth of a zip may be one vertex, where it ends in a seam or a slit. */
static bool leads_to_itself(const struct model_attachment *spring)
{
    bool same = false;
    for (int k = 0; k < 3; k++)
        same |= spring->corners[k] == spring->vertex;
    return same;
}

/* Takes each spring's length from the world. A new one's is infinite. */
static tulle_status list_springs(struct fastening *work, tulle_error *error)
{
    const struct garment_cloth *on = work->on;
    const struct model_constraint *before = tl_find_tagged(on->world, work->tags[SPRINGS]);
    work->springs = TAKE(&work->pool, struct model_attachment, work->count);
    work->shut_lengths = TAKE(&work->pool, double, work->count);
    if (!work->springs || !work->shut_lengths)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < work->count; i++) {
        struct model_attachment spring = {.vertex = cloth_vertex(on, work->fastener->vertices[i]),
                                          .length = INFINITY,
                                          .stiffness = spring_stiffness};
        for (int k = 0; k < 3; k++) {
            spring.corners[k] = cloth_vertex(on, work->fastener->targets[i].corners[k]);
            spring.weights[k] = work->fastener->targets[i].weights[k];
        }
        size_t at = work->spring_count;
        if (leads_to_itself(&spring))
            continue;
        if (before && at < (size_t)before->attachment_count)
            spring.length = before->attachments[at].length;
        /* A cut may have moved its target to another triangle. */
        if (before && at < (size_t)before->attachment_count &&
            before->attachments[at].vertex == spring.vertex)
            spring = before->attachments[at];
        work->shut_lengths[at] = shut_length(on, spring.vertex);
        work->springs[work->spring_count++] = spring;
    }
    return TULLE_OK;
}

static double widest_gap(const struct fastening *work)
{
    double gap = 0;
    for (size_t i = 0; i < work->spring_count; i++)
        gap = fmax(gap, work->springs[i].length - work->shut_lengths[i]);
    return gap;
}

static tulle_status set_attachments(const struct fastening *work, int which,
                                    const struct model_attachment *attachments, size_t count,
                                    tulle_error *error)
{
    struct constraint made = {.tag = work->tags[which],
                              .handles = {work->on->cloth, work->on->cloth},
                              .model = {.anchored = which == GUIDES,
                                        .attachments = attachments,
                                        .attachment_count = (int)count}};
    return tl_set_tagged(work->on->world, &made, error);
}

/* The mean velocity of both sides. */
static v3 drift_of(const struct fastening *work, const double *velocities)
{
    const struct fastener *fastener = work->fastener;
    double count = (double)(fastener->lap_counts[0] + fastener->lap_counts[1]);
    v3 drift = {0, 0, 0};
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < fastener->lap_counts[side]; i++) {
            uint32_t loose =
                work->on->garment->loose_triangles[3 * (size_t)fastener->laps[side][i]];
            drift = v3_add(drift,
                           v3_scale(v3_at(velocities, cloth_vertex(work->on, loose)), 1 / count));
        }
    }
    return drift;
}

/* Each anchor is where the cloth is taking its vertex, and a step further. */
static tulle_status set_guides(struct fastening *work, const double *positions,
                               const struct lap *lap, tulle_error *error)
{
    const struct garment_cloth *on = work->on;
    struct model_attachment *guides =
        TAKE(&work->pool, struct model_attachment, on->garment->loose_count);
    double *velocities = TAKE(&work->pool, double, 3 * cloth_vertex_count(on));
    if (!guides || !velocities)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_velocities(on->world, on->cloth, 0, cloth_vertex_count(on), velocities, error));
    v3 drift = v3_scale(drift_of(work, velocities), work->seconds);
    size_t count = 0;
    for (uint32_t v = 0; v < on->garment->loose_count; v++) {
        double length = fmin(v3_length(lap->shifts[v]), shutting_speed * work->seconds / 2);
        v3 step = v3_add(drift, v3_scale(v3_unit(lap->shifts[v]), length));
        if (length > 0)
            guides[count++] = (struct model_attachment){
                .vertex = cloth_vertex(on, v),
                .anchor = v3_add(v3_at(positions, cloth_vertex(on, v)), step),
                .stiffness = guide_stiffness * pow(on->garment->shown.edge_length, 2)};
    }
    return set_attachments(work, GUIDES, guides, widest_gap(work) > 0 ? count : 0, error);
}

static void shorten(struct fastening *work, const double *positions, const struct lap *lap)
{
    for (size_t i = 0; i < work->spring_count; i++) {
        struct model_attachment *spring = &work->springs[i];
        if (spring->length <= work->shut_lengths[i])
            continue;
        struct cloth_point target;
        memcpy(target.corners, spring->corners, sizeof target.corners);
        memcpy(target.weights, spring->weights, sizeof target.weights);
        double gap =
            v3_distance(v3_at(positions, spring->vertex), cloth_position(&target, positions));
        double travel = shutting_speed * work->seconds;
        double length = lap->is_behind ? gap + travel
                                       : fmin(spring->length, gap) - (lap->is_blocked ? 0 : travel);
        spring->length = fmax(fmax(length, gap - longest_lead), work->shut_lengths[i]);
    }
}

static tulle_status draw_together(struct fastening *work, tulle_error *error)
{
    const struct garment_cloth *on = work->on;
    const struct garment *garment = on->garment;
    double *positions = TAKE(&work->pool, double, 3 * garment->loose_count);
    double *loose = TAKE(&work->pool, double, 3 * garment->loose_count);
    if (!positions || !loose)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_positions(on->world, on->cloth, 0, cloth_vertex_count(on), positions, error));
    for (uint32_t v = 0; v < garment->loose_count; v++)
        v3_put(loose, v, v3_at(positions, cloth_vertex(on, v)));
    struct lap lap;
    if (!tl_measure_lap(&work->pool, garment, work->fastener, loose,
                        lap_clearance(garment, work->shut_lengths[0]), &lap))
        return OUT_OF_MEMORY(error);
    shorten(work, positions, &lap);
    return set_guides(work, positions, &lap, error);
}

static tulle_status fasten(struct fastening *work, double *gap, tulle_error *error)
{
    TRY(list_springs(work, error));
    if (widest_gap(work) > 0 && isfinite(work->seconds)) {
        TRY(draw_together(work, error));
    } else {
        for (size_t i = 0; i < work->spring_count; i++)
            work->springs[i].length = work->shut_lengths[i];
        TRY(set_attachments(work, GUIDES, work->springs, 0, error));
    }
    if (gap)
        *gap = widest_gap(work);
    return set_attachments(work, SPRINGS, work->springs, work->spring_count, error);
}

tulle_status tl_fasten(const struct garment_cloth *on, size_t index, double shut, double seconds,
                       double *gap, tulle_error *error)
{
    const struct fastener *fastener = &on->garment->construction.fasteners[index];
    struct fastening work = {.on = on,
                             .fastener = fastener,
                             .tags = {tag_of(on, index, SPRINGS), tag_of(on, index, GUIDES)},
                             .count = (size_t)lround(shut * (double)fastener->shown.count),
                             .seconds = seconds};
    tulle_status status = fasten(&work, gap, error);
    tl_pool_free(&work.pool);
    return status;
}

tulle_status tl_fasten_as_at_start(const struct garment_cloth *on, tulle_error *error)
{
    const struct construction *made = &on->garment->construction;
    for (size_t i = 0; i < made->fastener_count; i++)
        TRY(tl_fasten(on, i, made->fasteners[i].shown.shut, INFINITY, NULL, error));
    return TULLE_OK;
}

double tl_widest_fastener(const struct garment_cloth *on, const char **name)
{
    const struct construction *made = &on->garment->construction;
    double widest = 0;
    for (size_t i = 0; i < made->fastener_count; i++) {
        const struct model_constraint *springs = tl_find_tagged(on->world, tag_of(on, i, SPRINGS));
        for (int k = 0; springs && k < springs->attachment_count; k++) {
            double gap =
                springs->attachments[k].length - shut_length(on, springs->attachments[k].vertex);
            *name = gap > widest ? made->fasteners[i].shown.name : *name;
            widest = fmax(widest, gap);
        }
    }
    return widest;
}

tulle_status tulle_fasten(tulle_world *world, tulle_object cloth, const tulle_garment *garment,
                          const char *name, double shut, double seconds, double *gap,
                          tulle_error *error)
{
    REQUIRE(garment, error);
    REQUIRE(name, error);
    struct object *found = NULL;
    TRY(tl_find_cloth(world, cloth, &found, error));
    TRY(tl_check_number(found->label, "the share that is shut", shut, 0, 1, error));
    TRY(tl_check_number(found->label, "the step", seconds, SHORTEST_STEP, LONGEST_STEP, error));
    if (vertex_count_of(found) < garment->vertex_count)
        return REFUSE(error,
                      "%s: it has fewer vertices than the garment, so it was not sewn from that",
                      found->label);
    const struct garment *inside = inside_of(garment);
    const struct garment_cloth on = welded_cloth(world, cloth, inside);
    for (size_t i = 0; i < inside->construction.fastener_count; i++)
        if (strcmp(name, inside->construction.fasteners[i].shown.name) == 0)
            return tl_fasten(&on, i, shut, seconds, gap, error);
    return REFUSE(error, "%s: its pattern has no zip or buttons named \"%s\"", found->label, name);
}
