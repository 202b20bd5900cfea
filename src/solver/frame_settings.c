/* What the model fixes or limits of a frame: its method, and its count of substeps. */
#include "solver/frame.h"

#include "solver/character/character.h"
#include "solver/character/rig.h"
#include "solver/forces/forces.h"
#include "solver/implicit/implicit.h"

enum { FAST_RATE = 240 };
/* Implicit steps a second with a plug-in's force, which is explicit. A spring and damper that are
 * stable in projection's 960 substeps a second are stable in this many. */
enum { PLUGIN_RATE = 1200 };
/* m/s: the speed of sound past which longer steps slow a swing or a spin, in a way that the phase
 * step misses. Cotton has about 150. */
#define STIFF_WAVE_SPEED 300.0

static int cap_of(const struct model_object *object)
{
    return (int)object_number(object, ATTRIBUTE_SUBSTEP_CAP);
}

/* Applies "solver.substep_size", and the bodies' caps where each has one. */
static void limit_substeps(const struct model *model, struct frame_settings *settings)
{
    double step = world_number(model, ATTRIBUTE_SUBSTEP_SIZE);
    if (settings->fixed_substeps == 0 && step > 0)
        settings->fixed_substeps =
            (int)fmin(fmax(1, ceil(settings->seconds / step - 1e-6)), MOST_SUBSTEPS);
    int asked = 0;
    for (int i = 0; i < model->object_count; i++) {
        int cap = cap_of(model->objects[i]) ? cap_of(model->objects[i]) : MOST_SUBSTEPS;
        asked = is_body(model->objects[i]) && cap > asked ? cap : asked;
    }
    if (asked > 0 && asked < settings->most_substeps)
        settings->most_substeps = asked;
}

double tl_asked_rate(const struct model_object *object)
{
    double rate = object_number(object, ATTRIBUTE_SUBSTEP_RATE);
    return rate == 0 && is_fast(object) ? FAST_RATE : rate;
}

bool tl_chooses_method(const struct model *model)
{
    return (enum method)world_number(model, ATTRIBUTE_METHOD) == METHOD_AUTO &&
           world_number(model, ATTRIBUTE_SUBSTEPS) == 0 &&
           world_number(model, ATTRIBUTE_SUBSTEP_SIZE) == 0;
}

/* All objects share one rate, the highest that any asks for. It adapts only where some body leaves
 * that to "auto". */
static void apply_frequencies(const struct model *model, struct frame_settings *settings)
{
    double highest = 0;
    bool adapts = false;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        double frequency = settings->fixed_substeps == 0
                               ? tl_asked_rate(object)
                               : object_number(object, ATTRIBUTE_SUBSTEP_RATE);
        adapts |= is_body(object) && frequency == 0;
        highest = fmax(highest, frequency);
    }
    if (highest == 0)
        return;
    settings->least_substeps =
        (int)fmin(fmax(ceil(highest * settings->seconds - 1e-6), 1), MOST_SUBSTEPS);
    if (!adapts && settings->fixed_substeps == 0)
        settings->fixed_substeps = settings->least_substeps;
}

static bool has_force_plugin(const struct model *model)
{
    for (int i = 0; i < model->plugins.count; i++)
        if (!model->plugins.list[i].constrains)
            return true;
    return false;
}

static bool is_stiff(const struct model_object *body)
{
    struct attribute_value modulus =
        body->attributes[body->is_softbody ? ATTRIBUTE_YOUNG : ATTRIBUTE_STRETCH];
    struct attribute_value density =
        body->attributes[body->is_softbody ? ATTRIBUTE_SOLID_DENSITY : ATTRIBUTE_DENSITY];
    int elements = body->is_softbody ? body->tet_count : body->mesh.triangle_count;
    for (int e = 0; e < (modulus.stride > 0 || density.stride > 0 ? elements : 1); e++)
        if (attribute_number(modulus, e, 0) >
            STIFF_WAVE_SPEED * STIFF_WAVE_SPEED * attribute_number(density, e, 0))
            return true;
    return false;
}

/* Fields, relative damping and root motion are explicit. */
static bool needs_short_steps(const struct solver *solver, const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        if (is_body(object) && (may_differ(object, ATTRIBUTE_RELATIVE_DAMPING, 0) ||
                                tl_rig_flags(object) & RIG_ROOT_MOTION || is_stiff(object)))
            return true;
    }
    return forces_of(solver)->uses.fields;
}

static bool needs_projection(const struct solver *solver, const struct frame_settings *settings)
{
    return settings->fixed_substeps > 0 || settings->least_substeps > 0 ||
           !allows_implicit(&solver->layout);
}

struct frame_settings tl_first_settings(const struct solver *solver, const struct model *model,
                                        double seconds)
{
    struct frame_settings settings = {
        .seconds = seconds,
        .fixed_substeps = (int)world_number(model, ATTRIBUTE_SUBSTEPS),
        .most_substeps = (int)world_number(model, ATTRIBUTE_MAX_SUBSTEPS),
        .needs_short_steps = needs_short_steps(solver, model),
        .edge = solver->layout.edge,
        .particles = solver->extents[DOMAIN_BODY_PARTICLES],
    };
    limit_substeps(model, &settings);
    apply_frequencies(model, &settings);
    settings.method = (enum method)world_number(model, ATTRIBUTE_METHOD);
    if (solver->extents[DOMAIN_BODY_PARTICLES] == 0 ||
        (settings.method == METHOD_AUTO && needs_projection(solver, &settings)))
        settings.method = METHOD_PROJECTION;
    if (settings.method != METHOD_PROJECTION && has_force_plugin(model) &&
        settings.fixed_substeps == 0)
        settings.least_substeps =
            (int)fmax(settings.least_substeps,
                      fmin(ceil(PLUGIN_RATE * seconds - 1e-6), settings.most_substeps));
    return settings;
}
