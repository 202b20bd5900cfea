/* The one table of attributes. The API, the scene reader and the manual all follow from it.
 *
 * X(id, name, owners, domain, type, components, minimum, maximum, (initial), words, unit, text)
 *
 * Owners, domains and types are spelt without their TULLE_ prefixes. */
#ifndef TL_ATTRIBUTE_LIST_H
#define TL_ATTRIBUTE_LIST_H

/* clang-format off */
#define ATTRIBUTES(X) \
    X(GRAVITY, "gravity", WORLD, OBJECT, NUMBER, 3, -1e30, 1e30, (0, -9.81, 0), NULL, "m/s²", \
      "Acceleration of all cloth and soft bodies.") \
    X(WIND, "wind", WORLD, OBJECT, NUMBER, 3, -1e4, 1e4, (0, 0, 0), NULL, "m/s", \
      "Velocity of the air.") \
    X(GUST_SPEED, "gusts.speed", WORLD, OBJECT, NUMBER, 1, 0, 1e3, (0), NULL, "m/s", \
      "How far the air's velocity strays from the wind, as a root mean square.") \
    X(GUST_PERIOD, "gusts.period", WORLD, OBJECT, NUMBER, 1, 0.01, 1e6, (2), NULL, "s", \
      "The typical time from one gust to the next.") \
    X(GUST_SIZE, "gusts.size", WORLD, OBJECT, NUMBER, 1, 0.001, 1e6, (2), NULL, "m", \
      "The typical distance from one gust to the next.") \
    X(GUST_SEED, "gusts.seed", WORLD, OBJECT, INTEGER, 1, 0, 4294967295, (0), NULL, "", \
      "Chooses among patterns of gusts.") \
    X(SUBSTEPS, "solver.substeps", WORLD, OBJECT, INTEGER, 1, 0, 100000, (0), "auto", "", \
      "Substeps a frame. \"auto\" (0) keeps the solver's own stretch within 2% for 99% of edges.") \
    X(MAX_SUBSTEPS, "solver.max_substeps", WORLD, OBJECT, INTEGER, 1, 1, 100000, (400), NULL, "", \
      "The most substeps a frame that \"auto\" may take.") \
    X(SUBSTEP_SIZE, "solver.substep_size", WORLD, OBJECT, NUMBER, 1, 0, 1e4, (0), "auto", "s", \
      "The longest substep. While solver.substeps is \"auto\", this sets their count.") \
    X(CUTOFF_MIN, "solver.cutoff.min", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (0), NULL, "m/s", \
      "Vertices slower than this are damped, so that they come to rest.") \
    X(CUTOFF_DAMPING, "solver.cutoff.damping", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (50), NULL, "1/s", \
      "The rate of decay of those vertices' velocities.") \
    X(CUTOFF_MAX, "solver.cutoff.max", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (0), "none", "m/s", \
      "Vertices faster than this are slowed to it.") \
    X(RECOIL_WIDTH, "solver.recoil.width", WORLD, OBJECT, INTEGER, 1, 0, 100, (0), NULL, "", \
      "Rows of cloth around a struck vertex that move with it, so that a hit does not ripple.") \
    X(RECOIL_DURATION, "solver.recoil.duration", WORLD, OBJECT, NUMBER, 1, 1e-6, 1e3, (0.1), NULL, "s", \
      "The time in which those rows come free again.") \
    X(CLOTH_AGAINST_CLOTH, "solver.cloth_against_cloth", WORLD, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether separate cloths and soft bodies collide with each other.") \
    X(LAYER_RANGE, "solver.layer_range", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (1e6), NULL, "", \
      "Objects whose layers differ by more than this do not collide.") \
    X(SELF_PASSES, "solver.self_passes", WORLD, OBJECT, INTEGER, 1, 0, 1000, (28), NULL, "", \
      "The most passes a substep spends keeping cloth from crossing cloth. Too few let it cross.") \
    X(PINCH, "solver.pinch", WORLD, OBJECT, CHOICE, 1, 0, 1, (0), "closest|first", "", \
      "Which surface cloth keeps to where colliders pinch it: the closest, or the first touched.") \
    X(DENSITY, "material.density", CLOTH, TRIANGLE, NUMBER, 1, 1e-6, 1e4, (0.15), NULL, "kg/m²", \
      "Mass of an area.") \
    X(LINE_DENSITY, "material.line_density", CLOTH, OBJECT, NUMBER, 1, 0, 1e4, (0), NULL, "kg/m", \
      "Mass of a length of rope. Above 0, it weighs each triangle that has no width.") \
    X(STRETCH, "material.stretch", CLOTH, TRIANGLE, NUMBER, 2, 1e-3, 1e12, (500, 500), NULL, "N/m", \
      "Tension for a unit of strain, along u and along v.") \
    X(SHEAR, "material.shear", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e12, (60), NULL, "N/m", \
      "Shear force for a radian between the threads.") \
    X(BEND, "material.bend", CLOTH, TRIANGLE, NUMBER, 2, 0, 1e6, (5e-6, 5e-6), NULL, "N·m", \
      "Bending stiffness of a strip along u and along v, for an energy of ½·bend·κ² an area.") \
    X(STRETCH_DAMPING, "material.stretch_damping", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e3, (0), NULL, "s", \
      "Viscosity of stretching, over its stiffness. It leaves rigid motion alone.") \
    X(SHEAR_DAMPING, "material.shear_damping", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e3, (0), NULL, "s", \
      "Viscosity of shearing, over its stiffness.") \
    X(BEND_DAMPING, "material.bend_damping", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e3, (0), NULL, "s", \
      "Viscosity of bending, over its stiffness.") \
    X(GRAIN, "grain", CLOTH, TRIANGLE, NUMBER, 1, -360, 360, (0), NULL, "°", \
      "Turns u and v anticlockwise, seen from the front. 45 cuts the cloth on the bias.") \
    X(REST_SCALE, "rest_scale", CLOTH, VERTEX, NUMBER, 2, 0.05, 20, (1, 1), NULL, "", \
      "Times the rest lengths along u and along v, for shrinking and elastic. Masses stay.") \
    X(TEAR_TENSION, "material.tear", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e12, (0), "never", "N/m", \
      "The tension past which cloth tears.") \
    X(SOLID_DENSITY, "material.density", SOFTBODY, TET, NUMBER, 1, 1e-3, 1e6, (1000), NULL, "kg/m³", \
      "Mass of a volume.") \
    X(YOUNG, "material.young", SOFTBODY, TET, NUMBER, 1, 1e-1, 1e13, (1e5), NULL, "Pa", \
      "Young's modulus.") \
    X(POISSON, "material.poisson", SOFTBODY, TET, NUMBER, 1, 0, 0.49, (0.4), NULL, "", \
      "Poisson's ratio.") \
    X(TEAR_STRESS, "material.tear", SOFTBODY, TET, NUMBER, 1, 0, 1e15, (0), "never", "Pa", \
      "The largest principal stress past which a soft body tears.") \
    X(SOLID_MODEL, "model", SOFTBODY, OBJECT, CHOICE, 1, 0, 1, (0), "neo_hookean|edges_and_volume", "", \
      "How tetrahedra resist. Edges and volume keep no true Poisson's ratio.") \
    X(MIN_NEIGHBORS, "min_neighbors", SOFTBODY, OBJECT, INTEGER, 1, 0, 4, (0), NULL, "", \
      "After each cut or tear, tetrahedra that share fewer faces than this are removed.") \
    X(ACTIVE, "active", BODY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Off, it is not simulated: it keeps its shape, goes with its keys, and is still collided with.") \
    X(SUBSTEP_CAP, "max_substeps", BODY, OBJECT, INTEGER, 1, 0, 100000, (0), "none", "", \
      "The most substeps a frame that \"auto\" takes for its sake. Others may ask for more.") \
    X(PINS_FOLLOW, "pins_follow", BODY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the object's keyed transform carries its pins. Off, it leaves them where they are.") \
    X(SOLID_THICKNESS, "thickness", SOFTBODY, VERTEX, NUMBER, 1, 0, 10, (0.002), NULL, "m", \
      "Two things rest apart by half of each one's thickness. A soft body's own faces touch.") \
    X(THICKNESS, "thickness", CLOTH, VERTEX, NUMBER, 1, 0, 10, (0.002), NULL, "m", \
      "Two things rest apart by half of each one's thickness.") \
    X(COLLIDER_THICKNESS, "thickness", COLLIDER, VERTEX, NUMBER, 1, 0, 10, (0), NULL, "m", \
      "Two things rest apart by half of each one's thickness.") \
    X(FRICTION, "friction", ANY, VERTEX, NUMBER, 1, 0, 100, (0.4), NULL, "", \
      "Coulomb's coefficient. Two combine to their geometric mean.") \
    X(DAMPING, "damping", BODY, VERTEX, NUMBER, 1, 0, 1e6, (0.5), NULL, "1/s", \
      "Velocity's rate of decay.") \
    X(AIR_DRAG, "air_drag", CLOTH, VERTEX, NUMBER, 1, 0, 1e3, (1), NULL, "", \
      "A flat plate's drag coefficient, or a rope's across itself, in air of 1.2 kg/m³.") \
    X(GRAVITY_SCALE, "gravity_scale", BODY, VERTEX, NUMBER, 1, -1e3, 1e3, (1), NULL, "", \
      "Multiplies the world's gravity.") \
    X(WIND_SCALE, "wind_scale", CLOTH, VERTEX, NUMBER, 1, 0, 1e3, (1), NULL, "", \
      "Multiplies the wind, with its gusts and local parts.") \
    X(AIR_LIFT, "air_lift", CLOTH, TRIANGLE, NUMBER, 1, 0, 10, (1), NULL, "", \
      "The air's force across the flow, as a multiple of a flat plate's.") \
    X(AIR_MODEL, "air_model", CLOTH, OBJECT, CHOICE, 1, 0, 1, (0), "auto|triangles", "", \
      "\"auto\" takes the air's force at each vertex, which is faster, while air_lift is 1.") \
    X(MAX_DISTANCE, "max_distance", CLOTH, VERTEX, NUMBER, 1, 0, 1e6, (1e6), NULL, "m", \
      "A vertex's reach from its target, such as its skinned place. 0 fixes it there; 1e6 is no limit.") \
    X(MAX_DISTANCE_SCALE, "max_distance_scale", CLOTH, OBJECT, NUMBER, 1, 0, 1e6, (1), NULL, "", \
      "Multiplies each reach that has a limit.") \
    X(BACKSTOP, "backstop", CLOTH, VERTEX, NUMBER, 1, -10, 1e6, (1e6), NULL, "m", \
      "How far a vertex may go behind the surface of the targets; 1e6 is no limit.") \
    X(BACKSTOP_RADIUS, "backstop_radius", CLOTH, VERTEX, NUMBER, 1, 0, 1e3, (0), "flat", "m", \
      "Makes the backstop a ball, which cloth can pass around.") \
    X(TARGET_PULL, "target_pull", CLOTH, VERTEX, NUMBER, 1, 0, 1e6, (0), NULL, "1/s", \
      "The rate of a critically damped spring to the vertex's target.") \
    X(ANCHOR_STIFFNESS, "anchor_stiffness", CLOTH, VERTEX, NUMBER, 1, 0, 1, (0), NULL, "", \
      "How firmly a vertex is kept from getting further from the nearest fixed one. 1 is rigid.") \
    X(LINEAR_INERTIA, "linear_inertia", CLOTH, OBJECT, NUMBER, 1, 0, 1, (1), NULL, "", \
      "The share of its character's travel that the cloth feels.") \
    X(ANGULAR_INERTIA, "angular_inertia", CLOTH, OBJECT, NUMBER, 1, 0, 1, (1), NULL, "", \
      "The share of its character's turning that the cloth feels.") \
    X(SUBSTEP_RATE, "substep_rate", CLOTH, OBJECT, NUMBER, 1, 0, 1e6, (0), "auto", "Hz", \
      "Substeps a second, at any frame rate. A world takes the most that anything in it asks for.") \
    X(QUALITY, "quality", CLOTH, OBJECT, CHOICE, 1, 0, 1, (0), "precise|fast", "", \
      "Fast cloth does not meet itself, and its \"auto\" rate is 240 Hz, whatever the stretch.") \
    X(SELF_COLLIDE, "self_collide", BODY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether it collides with itself.") \
    X(COLLIDE, "collide", ANY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the object collides with others. Off, it disables a collider.") \
    X(COLLIDE_MODE, "collide_mode", ANY, OBJECT, CHOICE, 1, 0, 2, (0), "face|edge|vertex", "", \
      "What of a mesh meets other objects. Only faces forbid crossing.") \
    X(SELF_COLLIDE_MODE, "self_collide_mode", BODY, OBJECT, CHOICE, 1, 0, 2, (0), "face|edge|vertex", "", \
      "What of it meets itself. Only faces forbid crossing.") \
    X(LAYER, "layer", ANY, OBJECT, NUMBER, 1, -1e5, 1e5, (0), NULL, "", \
      "The body of the lower layer acts as heavier, and from a difference of 1 is not pushed.") \
    X(COLLISION_GROUP, "collision_group", ANY, OBJECT, INTEGER, 1, 0, 4294967295, (1), NULL, "", \
      "Bits for the groups that the object is in.") \
    X(COLLISION_MASK, "collision_mask", ANY, OBJECT, INTEGER, 1, 0, 4294967295, (4294967295), NULL, "", \
      "Bits for the groups that it meets. Two objects collide where each meets the other.") \
    X(OFFSET, "offset", COLLIDER, TRIANGLE, NUMBER, 1, 0, 10, (0), NULL, "m", \
      "How much further off than the thicknesses ask a triangle holds cloth.") \
    X(OFFSET_SPEED, "offset_speed", ANY, OBJECT, NUMBER, 3, 0, 1e3, (0.04, 0.06, 0.08), NULL, "m/s", \
      "How fast cloth that is too near is eased off: at the zone's outer edge, halfway, and at the surface.") \
    X(DEPTH, "depth", COLLIDER, TRIANGLE, NUMBER, 1, 0, 10, (0), NULL, "m", \
      "A particle this near behind its nearest triangle is brought back out to the front.") \
    X(DEPTH_SPEED, "depth_speed", COLLIDER, OBJECT, NUMBER, 3, 0, 1e3, (0.2, 0.5, 1), NULL, "m/s", \
      "How fast it is brought out: at the surface, halfway, and at the full depth.") \
    X(PUSH_OUT, "push_out", ANY, OBJECT, NUMBER, 1, -1, 1, (0), NULL, "", \
      "The share of the way that others' particles are pushed to this mesh's front in a frame; to its back if negative.") \
    X(PUSH_OUT_RADIUS, "push_out_radius", ANY, OBJECT, NUMBER, 1, 0, 10, (0.02), NULL, "m", \
      "Particles further than this from the mesh are not pushed out.") \
    X(CROSSOVER_PUSH, "crossover_push", ANY, OBJECT, NUMBER, 1, 0, 10, (1), NULL, "", \
      "How hard cloth that crosses this mesh is pushed so as to shorten the crossing.") \
    X(TRAPPED_CHECK, "trapped_check", ANY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether contact lets go of cloth that is on the wrong side of this mesh, so that it can return.") \
    X(MASS_SCALE, "mass_scale", BODY, VERTEX, NUMBER, 1, 1e-3, 1e3, (1), NULL, "", \
      "Multiplies the mass that follows from the density.") \
    X(RELATIVE_DAMPING, "relative_damping", BODY, VERTEX, NUMBER, 1, 0, 1e6, (0), NULL, "1/s", \
      "How fast a vertex's velocity nears the mean of its neighbours'. It keeps momentum.") \
    X(BOUNCE, "bounce", ANY, VERTEX, NUMBER, 1, 0, 1, (0), NULL, "", \
      "The share of its speed with which a landing comes back. Of two, the larger counts.") \
    X(STICKINESS, "stickiness", ANY, VERTEX, NUMBER, 1, 0, 2, (0), NULL, "", \
      "Resists sliding and parting. Two add up: a sum of 1 holds cloth's own weight, and 2 stays stuck.") \
    X(COLLIDE_STRENGTH, "collide_strength", ANY, VERTEX, NUMBER, 1, 0, 1, (1), NULL, "", \
      "Multiplies the push of contact. At 0 a vertex, with its edges and triangles, meets nothing.") \
    X(LOCAL_GRAVITY, "local_gravity", BODY, OBJECT, NUMBER, 3, -1e6, 1e6, (0, 0, 0), NULL, "m/s²", \
      "Added to gravity, for this object alone.") \
    X(LOCAL_WIND, "local_wind", CLOTH, OBJECT, NUMBER, 3, -1e4, 1e4, (0, 0, 0), NULL, "m/s", \
      "Added to the wind, for this cloth alone.") \
    X(SHADOW_DISTANCE, "wind_shadow.distance", ANY, OBJECT, NUMBER, 1, 0, 1e4, (0), NULL, "m", \
      "The wind is stopped just behind the object, and is whole again this far behind.") \
    X(SHADOW_DIFFUSION, "wind_shadow.diffusion", ANY, OBJECT, NUMBER, 1, 0, 10, (0), NULL, "", \
      "How far the shadow's edge blurs to each side, for each metre behind the object.") \
    X(AIR_PUSH_DISTANCE, "air_push.distance", ANY, OBJECT, NUMBER, 1, 0, 1e4, (0), NULL, "m", \
      "Air moves with the object's surface, and ever less up to this distance. Other cloth feels it.") \
    X(AIR_PUSH_VORTICITY, "air_push.vorticity", ANY, OBJECT, NUMBER, 1, 0, 10, (0), NULL, "", \
      "How much of the surface's sliding speed flows back at half that distance, as an eddy.") \
    X(PRESSURE, "pressure", CLOTH, OBJECT, NUMBER, 1, -1e5, 1e7, (0), NULL, "Pa", \
      "Above the air's, inside a closed cloth. It pushes an open one toward its front.") \
    X(SEALED, "sealed", CLOTH, OBJECT, SWITCH, 1, 0, 1, (0), NULL, "", \
      "Whether the gas is shut in, so that its pressure rises when squeezed. A hole lets it out.") \
    X(SEALED_VOLUME, "sealed_volume", CLOTH, OBJECT, NUMBER, 1, 0, 1e9, (0), "start", "m³", \
      "The volume at which sealed gas has the pressure set. \"start\" (0) is that of the mesh as given.") \
    X(FIELD_KIND, "field.kind", ANY, OBJECT, CHOICE, 1, 0, 3, (3), "none|along_normal|single_sided|double_sided", "", \
      "How the surface pulls other objects: against its normal, likewise but only in front, or toward itself.") \
    X(FIELD_MAGNITUDE, "field.magnitude", ANY, VERTEX, NUMBER, 1, -1e6, 1e6, (0), NULL, "m/s²", \
      "The pull of the surface's nearest point. Positive attracts.") \
    X(FIELD_DISTANCE, "field.distance", ANY, OBJECT, NUMBER, 1, 1e-6, 1e6, (0.1), NULL, "m", \
      "How far from the surface the ramp reaches.") \
    X(FIELD_RAMP, "field.ramp", ANY, STOP, NUMBER, 1, -1e3, 1e3, (0), NULL, "", \
      "Multiplies the magnitude at each stop, and the last holds beyond. One number x stands for [1, x].") \
    X(FIELD_STOPS, "field.stops", ANY, STOP, NUMBER, 1, 0, 1, (1), NULL, "", \
      "Where the stops lie, as rising shares of the distance. One number spaces them evenly up to it.") \
    X(FIELD_EASING, "field.interpolation", ANY, STOP, CHOICE, 1, 0, 3, (0), "linear|smooth|step|spline", "", \
      "How the ramp goes from a stop to the next.") \
    X(POINT_FIELD_KIND, "point_field.kind", ANY, OBJECT, CHOICE, 1, 0, 2, (1), "none|world|thickness", "", \
      "Whether a mesh's vertices pull, and whether the distance is in metres or in their thicknesses.") \
    X(POINT_FIELD_MAGNITUDE, "point_field.magnitude", ANY, OBJECT, NUMBER, 1, -1e6, 1e6, (0), NULL, "m/s²", \
      "The pull of each vertex on other objects' vertices. Positive attracts.") \
    X(SELF_ATTRACT, "point_field.self_attract", BODY, OBJECT, NUMBER, 1, -1e6, 1e6, (0), NULL, "m/s²", \
      "The pull of each vertex on the rest of its own object. Positive attracts.") \
    X(POINT_FIELD_DISTANCE, "point_field.distance", ANY, OBJECT, NUMBER, 1, 1e-6, 1e6, (0.1), NULL, "", \
      "How far from a vertex the ramp reaches, in metres or in thicknesses.") \
    X(POINT_FIELD_RAMP, "point_field.ramp", ANY, STOP, NUMBER, 1, -1e3, 1e3, (0), NULL, "", \
      "Multiplies the pull at each stop, and the last holds beyond. One number x stands for [1, x].") \
    X(POINT_FIELD_STOPS, "point_field.stops", ANY, STOP, NUMBER, 1, 0, 1, (1), NULL, "", \
      "Where the stops lie, as rising shares of the distance. One number spaces them evenly up to it.") \
    X(POINT_FIELD_EASING, "point_field.interpolation", ANY, STOP, CHOICE, 1, 0, 3, (0), "linear|smooth|step|spline", "", \
      "How the ramp goes from a stop to the next.") \
    X(COLOR, "color", ANY, OBJECT, NUMBER, 3, 0, 1, (0, 0, 0), NULL, "sRGB", \
      "Its colour in the viewer and in pictures. All zeros leaves the choice to the viewer.") \
    X(CUT_COLOR, "cut_color", SOFTBODY, OBJECT, NUMBER, 3, 0, 1, (1, 0.85, 0.55), NULL, "sRGB", \
      "The colour of faces that a cut or a tear lays bare.") \
    X(TEXTURE_REPEAT, "texture_repeat", BODY, OBJECT, NUMBER, 1, 1e-6, 1e6, (1), NULL, "", \
      "How often its texture repeats in a unit of its UVs.") \
    X(VISIBLE, "visible", ANY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the viewer and pictures show it.") \
    X(CAMERA_POSITION, "camera.position", WORLD, OBJECT, NUMBER, 3, -1e6, 1e6, (0, 0, 0), NULL, "m", \
      "Where pictures are taken from. While it equals the target, the camera frames the scene.") \
    X(CAMERA_TARGET, "camera.target", WORLD, OBJECT, NUMBER, 3, -1e6, 1e6, (0, 0, 0), NULL, "m", \
      "The point that the camera looks at.") \
    X(CAMERA_FOV, "camera.fov", WORLD, OBJECT, NUMBER, 1, 1, 150, (30), NULL, "°", \
      "The camera's field of view, from the picture's bottom to its top.")
/* clang-format on */

enum attribute_id {
#define X(id, ...) ATTRIBUTE_##id,
    ATTRIBUTES(X)
#undef X
        ATTRIBUTE_COUNT
};

#endif
