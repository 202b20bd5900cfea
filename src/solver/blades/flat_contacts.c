/* The push of a blade's flat, which is a wedge from the edge to the back, without friction.
 *
 * A wound's two lips coincide when it is made, so their places cannot tell which side of the blade
 * each belongs on. The way that their faces turn does. */
#include "solver/blades/blades.h"

/* A contact's stiffness over that of the tissue at one vertex. */
#define RELATIVE_STIFFNESS 20
/* In cells: how far a wound's roughness reaches through the blade's middle plane. */
#define ROUGHNESS 0.35
/* In cells a second: how much deeper a contact may start than it ended the last step. So the flat
 * presses a rough lip down over some steps, and its force stays steady. */
#define MOST_DEEPENING 0.6
/* In cells a second: how much faster than its vertex a contact recedes once that is off the flat.
 */
#define RELEASE 1.8

/* Half of the flat behind one segment, at the step's start. */
struct wedge {
    v3 corners[3], moves[3];
    double widths[3]; /* 0 on the edge, and 1 on the back */
    v3 normal;
    v3 slope;    /* the gradient of the width */
    v3 duals[2]; /* give a point's second and third barycentric weights */
};

/* m: at a speed in cells a second. A long step goes no further than one of 1/60 s. */
static double in_step(const struct pressing *pressing, double speed)
{
    return speed * pressing->tissue->cell * fmin(pressing->seconds, 1.0 / 60);
}

static bool find_wedge(const struct pressing *pressing, size_t segment, int half,
                       struct wedge *wedge)
{
    static const int places[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    const struct blade_travel *travel = pressing->travel;
    for (int k = 0; k < 3; k++) {
        size_t point = segment + (size_t)places[half][k][0];
        bool is_back = places[half][k][1];
        wedge->corners[k] = is_back ? pressing->back_from[point] : travel->from[point];
        wedge->moves[k] =
            v3_sub(is_back ? travel->back[point] : travel->to[point], wedge->corners[k]);
        wedge->widths[k] = is_back;
    }
    v3 one = v3_sub(wedge->corners[1], wedge->corners[0]),
       other = v3_sub(wedge->corners[2], wedge->corners[0]);
    double area = v3_length(v3_cross(one, other));
    if (!(area > 1e-9 * v3_length(one) * v3_length(other)))
        return false;
    wedge->normal = v3_unit(v3_cross(one, other));
    wedge->duals[0] = v3_scale(v3_cross(other, wedge->normal), 1 / area);
    wedge->duals[1] = v3_scale(v3_cross(wedge->normal, one), 1 / area);
    wedge->slope = v3_add(v3_scale(wedge->duals[0], wedge->widths[1]),
                          v3_scale(wedge->duals[1], wedge->widths[2]));
    return true;
}

static double stiffness_at(const struct pressing *pressing, uint32_t element)
{
    const struct model_object *body = pressed_body(pressing);
    if (body->is_softbody)
        return RELATIVE_STIFFNESS *
               attribute_number(body->attributes[ATTRIBUTE_YOUNG], element, 0) *
               pressing->tissue->cell;
    return attribute_number(body->attributes[ATTRIBUTE_STRETCH], element, 0);
}

/* `side` is that of the wedge's normal on which the vertex belongs. */
static bool touch(const struct pressing *pressing, const struct wedge *wedge, int vertex,
                  double side, struct blade_contact *contact)
{
    v3 point = patch_point(pressing, vertex), apart = v3_sub(point, wedge->corners[0]);
    double second = v3_dot(apart, wedge->duals[0]), third = v3_dot(apart, wedge->duals[1]);
    if (second < 0 || third < 0 || second + third > 1)
        return false;
    double half = pressing->thickness / 2, cell = pressing->tissue->cell;
    v3 move = v3_add(v3_scale(wedge->moves[0], 1 - second - third),
                     v3_add(v3_scale(wedge->moves[1], second), v3_scale(wedge->moves[2], third)));
    v3 gradient = v3_sub(v3_scale(wedge->normal, side), v3_scale(wedge->slope, half));
    double height = side * v3_dot(apart, wedge->normal);
    contact->normal = v3_unit(gradient);
    contact->depth = (half * v3_dot(apart, wedge->slope) - height) / v3_length(gradient);
    contact->advance = v3_dot(move, contact->normal);
    v3 own = patch_motion(pressing, vertex);
    double closing = fmax(contact->advance - v3_dot(own, contact->normal), 0);
    return height > -ROUGHNESS * cell && contact->depth > -(2 * closing + cell / 4);
}

/* A vertex at the wound's front belongs to both lips, and is not pushed. It gets a share of -1. */
static void press_facet(const struct pressing *pressing, const struct wedge *wedge,
                        const struct facet *facet, struct blade_contact *contacts)
{
    double facing = v3_dot(facet->normal, wedge->normal);
    for (int k = 0; fabs(facing) > PARALLEL_FACET && k < pressing->patch->corners; k++) {
        struct blade_contact made = {.stiffness = stiffness_at(pressing, facet->source),
                                     .limit = 1e30},
                             *own = contacts + facet->corners[k];
        double side = facing > 0 ? -1 : 1;
        if (k == facet->apex || own->share < 0 ||
            !touch(pressing, wedge, facet->corners[k], side, &made))
            continue;
        bool is_front = side * v3_dot(own->normal, wedge->normal) < 0;
        *own = is_front ? (struct blade_contact){.share = -1} : made;
    }
}

/* A lip slides off the blade gradually. A vertex that was let go at once would jolt the blade, and
 * overshoot by enough to invert its smallest elements. */
static void release_facet(const struct pressing *pressing, const struct facet *facet,
                          const struct blade_contact *last, struct blade_contact *contacts)
{
    for (int k = 0; k < pressing->patch->corners; k++) {
        int v = facet->corners[k];
        if (contacts[v].stiffness > 0 || !(last[v].depth > 0))
            continue;
        double speed = fmin(v3_dot(patch_motion(pressing, v), last[v].normal), 0);
        contacts[v] = (struct blade_contact){.normal = last[v].normal,
                                             .depth = last[v].depth,
                                             .advance = speed - in_step(pressing, RELEASE),
                                             .stiffness = stiffness_at(pressing, facet->source),
                                             .limit = last[v].limit};
    }
}

void tl_press_with_flat(const struct pressing *pressing, struct facets facets,
                        const struct blade_contact *last, struct blade_contact *contacts)
{
    for (size_t i = 0; i < 2 * (pressing->travel->count - 1); i++) {
        struct wedge wedge;
        if (!find_wedge(pressing, i / 2, (int)(i % 2), &wedge))
            continue;
        for (int f = 0; f < facets.count; f++)
            press_facet(pressing, &wedge, facets.list + f, contacts);
    }
    for (int f = 0; f < facets.count; f++)
        release_facet(pressing, facets.list + f, last, contacts);
    for (int v = 0; v < pressing->patch->vertex_count; v++)
        contacts[v].depth =
            fmin(contacts[v].depth, fmax(last[v].depth, 0) + in_step(pressing, MOST_DEEPENING));
}
