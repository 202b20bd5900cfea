/* The one table of attributes. The API, the scene reader and the manual all follow from it.
 *
 * X(id, name, owners, domain, type, components, minimum, maximum, (initial), words, unit, text)
 *
 * Owners, domains and types are spelt without their TULLE_ prefixes. */
#ifndef TL_ATTRIBUTE_LIST_H
#define TL_ATTRIBUTE_LIST_H

#define DEFAULT_DAMPING 0.5 /* 1/s */

/* clang-format off */
#define ATTRIBUTES(X) \
    X(GRAVITY, "gravity", WORLD, OBJECT, NUMBER, 3, -1e30, 1e30, (0, -9.81, 0), NULL, "m/s²", \
      "Gravitational acceleration of all cloth and soft bodies.") \
    X(WIND, "wind", WORLD, OBJECT, NUMBER, 3, -1e4, 1e4, (0, 0, 0), NULL, "m/s", \
      "Velocity of the air.") \
    X(GUST_SPEED, "gusts.speed", WORLD, OBJECT, NUMBER, 1, 0, 1e3, (0), NULL, "m/s", \
      "Turbulence: the root mean square of the air velocity's deviation from the wind.") \
    X(GUST_PERIOD, "gusts.period", WORLD, OBJECT, NUMBER, 1, 0.01, 1e6, (2), NULL, "s", \
      "The typical time from one gust to the next.") \
    X(GUST_SIZE, "gusts.size", WORLD, OBJECT, NUMBER, 1, 0.001, 1e6, (2), NULL, "m", \
      "The typical distance from one gust to the next.") \
    X(GUST_SEED, "gusts.seed", WORLD, OBJECT, INTEGER, 1, 0, 4294967295, (0), NULL, "", \
      "The random seed of the gusts.") \
    X(METHOD, "solver.method", WORLD, OBJECT, CHOICE, 1, 0, 2, (0), "auto|projection|implicit", "", \
      "The implicit step holds the materials' figures. Graph-coloured projection leaves stiff materials softer. \"auto\" takes the implicit step, but projection for fixed substeps, pinches and crushed solids.") \
    X(SUBSTEPS, "solver.substeps", WORLD, OBJECT, INTEGER, 1, 0, 100000, (0), "auto", "", \
      "Substeps of projection, or implicit steps, per frame. \"auto\" (0) takes as many as the method's tolerance needs. A fixed count makes solver.method \"auto\" use projection.") \
    X(MAX_SUBSTEPS, "solver.max_substeps", WORLD, OBJECT, INTEGER, 1, 1, 100000, (400), NULL, "", \
      "The most substeps or implicit steps per frame that solver.substeps \"auto\" may take.") \
    X(SUBSTEP_SIZE, "solver.substep_size", WORLD, OBJECT, NUMBER, 1, 0, 1e4, (0), "auto", "s", \
      "The longest substep or implicit step. While solver.substeps is \"auto\", this fixes their count.") \
    X(ISLANDS, "solver.islands", WORLD, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether bodies that cannot touch are stepped apart, each island with its own method and substeps.") \
    X(SLEEP, "solver.sleep", WORLD, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether an island whose motion has ended is left out of the step, until a touch, a force or an edit wakes it.") \
    X(CUTOFF_MIN, "solver.cutoff.min", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (0), NULL, "m/s", \
      "Vertices slower than this are damped, so that they come to rest.") \
    X(CUTOFF_DAMPING, "solver.cutoff.damping", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (50), NULL, "1/s", \
      "The velocity decay rate of vertices slower than solver.cutoff.min.") \
    X(CUTOFF_MAX, "solver.cutoff.max", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (0), "none", "m/s", \
      "Speed limit: faster vertices are clamped to it.") \
    X(RECOIL_WIDTH, "solver.recoil.width", WORLD, OBJECT, INTEGER, 1, 0, 100, (0), NULL, "", \
      "Impact damping: the rings of vertices around an impact that move with it, so that it does not ripple.") \
    X(RECOIL_DURATION, "solver.recoil.duration", WORLD, OBJECT, NUMBER, 1, 1e-6, 1e3, (0.1), NULL, "s", \
      "The time over which impact damping fades.") \
    X(CLOTH_AGAINST_CLOTH, "solver.cloth_against_cloth", WORLD, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether separate cloths and soft bodies collide with each other.") \
    X(LAYER_RANGE, "solver.layer_range", WORLD, OBJECT, NUMBER, 1, 0, 1e6, (1e6), NULL, "", \
      "Objects whose layers differ by more than this do not collide.") \
    X(SELF_PASSES, "solver.self_passes", WORLD, OBJECT, INTEGER, 1, 0, 1000, (28), NULL, "", \
      "The most iterations of continuous collision detection (CCD) in a substep. Too few let cloth pass through cloth.") \
    X(PINCH, "solver.pinch", WORLD, OBJECT, CHOICE, 1, 0, 1, (0), "closest|first", "", \
      "Which collider wins where several pinch cloth: the closest, or the first touched.") \
    X(JUMP_DISTANCE, "solver.jump_distance", WORLD, OBJECT, NUMBER, 1, 1e-3, 1e30, (1), NULL, "m", \
      "A collider or pin that moves further in one frame, and ten times as far as in those on either side, is taken to jump at a cut between shots.") \
    X(DENSITY, "material.density", CLOTH, TRIANGLE, NUMBER, 1, 1e-6, 1e4, (0.15), NULL, "kg/m²", \
      "Mass per area.") \
    X(LINE_DENSITY, "material.line_density", CLOTH, OBJECT, NUMBER, 1, 0, 1e4, (0), NULL, "kg/m", \
      "Mass per length of rope. Above 0, it gives the mass of each triangle of zero width.") \
    X(STRETCH, "material.stretch", CLOTH, TRIANGLE, NUMBER, 2, 1e-3, 1e12, (500, 500), NULL, "N/m", \
      "Stretch stiffness: tension per unit of strain, along u and along v.") \
    X(SHEAR, "material.shear", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e12, (60), NULL, "N/m", \
      "Shear stiffness: force per length for each radian of shear between u and v.") \
    X(STRETCH_QUADRATIC, "material.stretch_quadratic", CLOTH, TRIANGLE, NUMBER, 2, 0, 1e4, (0, 0), NULL, "", \
      "Strain stiffening along u and along v: a in tension = stretch·(ε + a·ε² + b·ε³), for a strain ε above 0.") \
    X(STRETCH_CUBIC, "material.stretch_cubic", CLOTH, TRIANGLE, NUMBER, 2, 0, 1e6, (0, 0), NULL, "", \
      "Strain stiffening along u and along v: b in tension = stretch·(ε + a·ε² + b·ε³), for a strain ε above 0.") \
    X(SHEAR_QUADRATIC, "material.shear_quadratic", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e4, (0), NULL, "", \
      "Stiffening in shear, either way: a in stress = shear·(γ + a·γ² + b·γ³), where γ is the sine of the shear angle.") \
    X(SHEAR_CUBIC, "material.shear_cubic", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e6, (0), NULL, "", \
      "Stiffening in shear, either way: b in stress = shear·(γ + a·γ² + b·γ³), where γ is the sine of the shear angle.") \
    X(BEND, "material.bend", CLOTH, TRIANGLE, NUMBER, 2, 0, 1e6, (5e-6, 5e-6), NULL, "N·m", \
      "Bending stiffness of a strip along u and along v, for an energy of ½·bend·κ² per area.") \
    X(STRETCH_DAMPING, "material.stretch_damping", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e3, (0), NULL, "s", \
      "Stretch viscosity divided by stiffness. It does not damp rigid motion.") \
    X(SHEAR_DAMPING, "material.shear_damping", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e3, (0), NULL, "s", \
      "Shear viscosity divided by stiffness.") \
    X(BEND_DAMPING, "material.bend_damping", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e3, (0), NULL, "s", \
      "Bending viscosity divided by stiffness.") \
    X(GRAIN, "grain", CLOTH, TRIANGLE, NUMBER, 1, -360, 360, (0), NULL, "°", \
      "Rotates the material axes u and v anticlockwise, seen from the front. 45 cuts the cloth on the bias.") \
    X(REST_SCALE, "rest_scale", CLOTH, VERTEX, NUMBER, 2, 0.05, 20, (1, 1), NULL, "", \
      "Scales the rest lengths along u and along v, for shrinkage and elastic bands. Masses do not change.") \
    X(TEAR_TENSION, "material.tear", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e12, (0), "never", "N/m", \
      "The tension above which cloth tears.") \
    X(CLOTH_TOUGHNESS, "material.toughness", CLOTH, TRIANGLE, NUMBER, 1, 0, 1e9, (0), "cut at a touch", "N", \
      "The work of cutting a metre of cloth, and so the force on a blade that cuts it.") \
    X(SOLID_DENSITY, "material.density", SOFTBODY, TET, NUMBER, 1, 1e-3, 1e6, (1000), NULL, "kg/m³", \
      "Mass per volume.") \
    X(SOLID_REST_SCALE, "rest_scale", SOFTBODY, TET, NUMBER, 3, 0.05, 20, (1, 1, 1), NULL, "", \
      "Scales the rest shape along x, y and z. Tissue that is held is then under stress, and gapes when it is cut. Masses do not change.") \
    X(YOUNG, "material.young", SOFTBODY, TET, NUMBER, 1, 1e-1, 1e13, (1e5), NULL, "Pa", \
      "Young's modulus.") \
    X(POISSON, "material.poisson", SOFTBODY, TET, NUMBER, 1, 0, 0.499, (0.4), NULL, "", \
      "Poisson's ratio.") \
    X(TEAR_STRESS, "material.tear", SOFTBODY, TET, NUMBER, 1, 0, 1e15, (0), "never", "Pa", \
      "The largest principal stress above which a soft body tears.") \
    X(SOLID_TOUGHNESS, "material.toughness", SOFTBODY, TET, NUMBER, 1, 0, 1e9, (0), "cut at a touch", "J/m²", \
      "The work of cutting a square metre of wound, and so the force on each metre of a blade's edge that cuts it.") \
    X(SOLID_MODEL, "model", SOFTBODY, OBJECT, CHOICE, 1, 0, 1, (0), "neo_hookean|edges_and_volume", "", \
      "The material model of the tetrahedra. Edge and volume constraints do not give a true Poisson's ratio.") \
    X(MIN_NEIGHBORS, "min_neighbors", SOFTBODY, OBJECT, INTEGER, 1, 0, 4, (0), NULL, "", \
      "After each cut or tear, tetrahedra that share fewer faces than this are removed.") \
    X(ACTIVE, "active", BODY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "When off, the body is not simulated: it keeps its shape, follows its keyed transform, and still collides.") \
    X(SUBSTEP_CAP, "max_substeps", BODY, OBJECT, INTEGER, 1, 0, 100000, (0), "none", "", \
      "The most substeps per frame that \"auto\" takes for this body. Other bodies of its island may need more.") \
    X(PINS_FOLLOW, "pins_follow", BODY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the object's keyed transform moves its pins. When off, they stay where they are.") \
    X(SOLID_THICKNESS, "thickness", SOFTBODY, VERTEX, NUMBER, 1, 0, 10, (0.002), NULL, "m", \
      "Two surfaces rest apart by the mean of their thicknesses. A soft body's own faces touch with no gap.") \
    X(THICKNESS, "thickness", CLOTH, VERTEX, NUMBER, 1, 0, 10, (0.002), NULL, "m", \
      "Two surfaces rest apart by the mean of their thicknesses.") \
    X(COLLIDER_THICKNESS, "thickness", COLLIDER, VERTEX, NUMBER, 1, 0, 10, (0), NULL, "m", \
      "Two surfaces rest apart by the mean of their thicknesses.") \
    X(FRICTION, "friction", ANY, VERTEX, NUMBER, 1, 0, 100, (0.4), NULL, "", \
      "Coulomb friction coefficient. A contact uses the geometric mean of its two sides.") \
    X(DAMPING, "damping", BODY, VERTEX, NUMBER, 1, 0, 1e6, (DEFAULT_DAMPING), NULL, "1/s", \
      "The decay rate of velocity. Until it is set, it spares a free piece's fall and spin, and is relative to what holds any other.") \
    X(AIR_DRAG, "air_drag", CLOTH, VERTEX, NUMBER, 1, 0, 1e3, (1), NULL, "", \
      "Drag coefficient of a flat plate, or of a rope in cross-flow, in air of 1.2 kg/m³.") \
    X(GRAVITY_SCALE, "gravity_scale", BODY, VERTEX, NUMBER, 1, -1e3, 1e3, (1), NULL, "", \
      "Multiplies the world's gravity.") \
    X(WIND_SCALE, "wind_scale", CLOTH, VERTEX, NUMBER, 1, 0, 1e3, (1), NULL, "", \
      "Multiplies the wind, including gusts and local wind.") \
    X(AIR_LIFT, "air_lift", CLOTH, TRIANGLE, NUMBER, 1, 0, 10, (1), NULL, "", \
      "Aerodynamic lift, the force across the flow, as a multiple of a flat plate's.") \
    X(AIR_MODEL, "air_model", CLOTH, OBJECT, CHOICE, 1, 0, 1, (0), "auto|triangles", "", \
      "Where aerodynamic forces are computed. \"auto\" uses vertices, which is faster, while air_lift is 1.") \
    X(MAX_DISTANCE, "max_distance", CLOTH, VERTEX, NUMBER, 1, 0, 1e6, (1e6), NULL, "m", \
      "How far a vertex may move from its target, such as its skinned position. 0 fixes it there; 1e6 is no limit.") \
    X(MAX_DISTANCE_SCALE, "max_distance_scale", CLOTH, OBJECT, NUMBER, 1, 0, 1e6, (1), NULL, "", \
      "Multiplies each max_distance that sets a limit.") \
    X(BACKSTOP, "backstop", CLOTH, VERTEX, NUMBER, 1, -10, 1e6, (1e6), NULL, "m", \
      "How far a vertex may move behind the surface that the targets form; 1e6 is no limit.") \
    X(BACKSTOP_RADIUS, "backstop_radius", CLOTH, VERTEX, NUMBER, 1, 0, 1e3, (0), "flat", "m", \
      "Makes the backstop a sphere of this radius, which cloth can pass around.") \
    X(TARGET_PULL, "target_pull", CLOTH, VERTEX, NUMBER, 1, 0, 1e6, (0), NULL, "1/s", \
      "The angular frequency of a critically damped spring to the vertex's target.") \
    X(GUIDE_PULL, "guide.pull", CLOTH, VERTEX, NUMBER, 1, 0, 1e4, (40), NULL, "1/s", \
      "The angular frequency of the critically damped spring that holds the cloth's coarse shape to its guide.") \
    X(GUIDE_SIZE, "guide.size", CLOTH, OBJECT, NUMBER, 1, 0, 1e4, (0), "auto", "m", \
      "The radius over which the cloth is averaged for its guide. Wrinkles of a shorter wavelength are free.") \
    X(ANCHOR_STIFFNESS, "anchor_stiffness", CLOTH, VERTEX, NUMBER, 1, 0, 1, (0), NULL, "", \
      "Stiffness of the tether (long-range attachment) that limits a vertex's distance from the nearest fixed one. 1 is rigid.") \
    X(LINEAR_INERTIA, "linear_inertia", CLOTH, OBJECT, NUMBER, 1, 0, 1, (1), NULL, "", \
      "The fraction of its character's translation that acts on the cloth as inertia.") \
    X(ANGULAR_INERTIA, "angular_inertia", CLOTH, OBJECT, NUMBER, 1, 0, 1, (1), NULL, "", \
      "The fraction of its character's rotation that acts on the cloth as inertia.") \
    X(SUBSTEP_RATE, "substep_rate", CLOTH, OBJECT, NUMBER, 1, 0, 1e6, (0), "auto", "Hz", \
      "Substeps per second, at any frame rate. An island uses the highest rate that any of its objects needs.") \
    X(QUALITY, "quality", CLOTH, OBJECT, CHOICE, 1, 0, 1, (0), "precise|fast", "", \
      "Fast cloth has no self-collision, and its \"auto\" substep rate is 240 Hz, whatever the residual strain.") \
    X(SELF_COLLIDE, "self_collide", BODY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the body collides with itself.") \
    X(COLLIDE, "collide", ANY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the object collides with others. Turn it off to disable a collider.") \
    X(COLLIDE_MODE, "collide_mode", ANY, OBJECT, CHOICE, 1, 0, 2, (0), "face|edge|vertex", "", \
      "Which elements of a mesh collide with other objects. Only faces prevent intersections.") \
    X(SELF_COLLIDE_MODE, "self_collide_mode", BODY, OBJECT, CHOICE, 1, 0, 2, (0), "face|edge|vertex", "", \
      "Which elements take part in self-collision. Only faces prevent intersections.") \
    X(LAYER, "layer", ANY, OBJECT, NUMBER, 1, -1e5, 1e5, (0), NULL, "", \
      "Collision priority. In untangling, in CCD and under projection, the body of the lower layer acts as heavier, and from a difference of 1 it is not pushed.") \
    X(COLLISION_GROUP, "collision_group", ANY, OBJECT, INTEGER, 1, 0, 4294967295, (1), NULL, "", \
      "Bit mask of the groups that the object is in.") \
    X(COLLISION_MASK, "collision_mask", ANY, OBJECT, INTEGER, 1, 0, 4294967295, (4294967295), NULL, "", \
      "Bit mask of the groups that it collides with. Each of two objects must be in a group of the other's mask.") \
    X(OFFSET, "offset", COLLIDER, TRIANGLE, NUMBER, 1, 0, 10, (0), NULL, "m", \
      "Contact offset: the gap that a triangle keeps from cloth in addition to their thicknesses.") \
    X(OFFSET_SPEED, "offset_speed", ANY, OBJECT, NUMBER, 3, 0, 1e3, (0.04, 0.06, 0.08), NULL, "m/s", \
      "How fast cloth within the contact gap is pushed out: at the gap's outer edge, halfway, and at the surface.") \
    X(DEPTH, "depth", COLLIDER, TRIANGLE, NUMBER, 1, 0, 10, (0), NULL, "m", \
      "Depenetration depth: a particle up to this far behind its nearest triangle is moved to the front.") \
    X(DEPTH_SPEED, "depth_speed", COLLIDER, OBJECT, NUMBER, 3, 0, 1e3, (0.2, 0.5, 1), NULL, "m/s", \
      "Depenetration speed: at the surface, halfway, and at the full depth.") \
    X(PUSH_OUT, "push_out", ANY, OBJECT, NUMBER, 1, -1, 1, (0), NULL, "", \
      "The fraction of the way to this mesh's front that other objects' particles move in a frame; to its back if negative.") \
    X(PUSH_OUT_RADIUS, "push_out_radius", ANY, OBJECT, NUMBER, 1, 0, 10, (0.02), NULL, "m", \
      "Particles further than this from the mesh are not pushed out.") \
    X(CROSSOVER_PUSH, "crossover_push", ANY, OBJECT, NUMBER, 1, 0, 10, (1), NULL, "", \
      "Untangling strength: how hard cloth that intersects this mesh is pushed to shorten the intersection contour.") \
    X(TRAPPED_CHECK, "trapped_check", ANY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether contact is suppressed for cloth on the wrong side of this mesh, so that it can return.") \
    X(FORCE_SENSOR, "force_sensor", COLLIDER, OBJECT, SWITCH, 1, 0, 1, (0), NULL, "", \
      "Whether the force and torque of contact on this collider are measured in each step.") \
    X(MASS_SCALE, "mass_scale", BODY, VERTEX, NUMBER, 1, 1e-3, 1e3, (1), NULL, "", \
      "Multiplies the mass that follows from the density.") \
    X(RELATIVE_DAMPING, "relative_damping", BODY, VERTEX, NUMBER, 1, 0, 1e6, (0), NULL, "1/s", \
      "The rate at which a vertex's velocity approaches the mean of its neighbours'. It conserves momentum.") \
    X(BOUNCE, "bounce", ANY, VERTEX, NUMBER, 1, 0, 1, (0), NULL, "", \
      "Coefficient of restitution. A contact uses the larger of its two sides.") \
    X(STICKINESS, "stickiness", ANY, VERTEX, NUMBER, 1, 0, 2, (0), NULL, "", \
      "Adhesion, which resists sliding and separation. A contact's two sides add: 1 holds cloth's own weight, and 2 stays stuck.") \
    X(COLLIDE_STRENGTH, "collide_strength", ANY, VERTEX, NUMBER, 1, 0, 1, (1), NULL, "", \
      "Scales contact stiffness. At 0 a vertex, with its edges and triangles, collides with nothing.") \
    X(LOCAL_GRAVITY, "local_gravity", BODY, OBJECT, NUMBER, 3, -1e6, 1e6, (0, 0, 0), NULL, "m/s²", \
      "Added to gravity, for this object alone.") \
    X(LOCAL_WIND, "local_wind", CLOTH, OBJECT, NUMBER, 3, -1e4, 1e4, (0, 0, 0), NULL, "m/s", \
      "Added to the wind, for this cloth alone.") \
    X(SHADOW_DISTANCE, "wind_shadow.distance", ANY, OBJECT, NUMBER, 1, 0, 1e4, (0), NULL, "m", \
      "The wind is zero just behind the object, and recovers fully at this distance downwind.") \
    X(SHADOW_DIFFUSION, "wind_shadow.diffusion", ANY, OBJECT, NUMBER, 1, 0, 10, (0), NULL, "", \
      "How far the wind shadow's edge blurs to each side, per metre downwind.") \
    X(AIR_PUSH_DISTANCE, "air_push.distance", ANY, OBJECT, NUMBER, 1, 0, 1e4, (0), NULL, "m", \
      "The object's wake: air moves with its surface, fading to nothing at this distance. It acts on other cloth.") \
    X(AIR_PUSH_VORTICITY, "air_push.vorticity", ANY, OBJECT, NUMBER, 1, 0, 10, (0), NULL, "", \
      "The share of the surface's tangential speed that flows backward, as an eddy, at half of air_push.distance.") \
    X(PRESSURE, "pressure", CLOTH, OBJECT, NUMBER, 1, -1e5, 1e7, (0), NULL, "Pa", \
      "Gauge pressure inside a closed cloth. It pushes an open cloth toward its front.") \
    X(SEALED, "sealed", CLOTH, OBJECT, SWITCH, 1, 0, 1, (0), NULL, "", \
      "Whether the amount of gas is fixed, so that its pressure rises under compression. A hole lets it out.") \
    X(SEALED_VOLUME, "sealed_volume", CLOTH, OBJECT, NUMBER, 1, 0, 1e9, (0), "start", "m³", \
      "The volume at which sealed gas has the given pressure. \"start\" (0) is that of the mesh as given.") \
    X(FIELD_KIND, "field.kind", ANY, OBJECT, CHOICE, 1, 0, 3, (3), "none|along_normal|single_sided|double_sided", "", \
      "Direction of the surface's force field on other objects: against its normal, the same but only in front, or toward the surface.") \
    X(FIELD_MAGNITUDE, "field.magnitude", ANY, VERTEX, NUMBER, 1, -1e6, 1e6, (0), NULL, "m/s²", \
      "Acceleration due to the nearest point of the surface. Positive attracts.") \
    X(FIELD_DISTANCE, "field.distance", ANY, OBJECT, NUMBER, 1, 1e-6, 1e6, (0.1), NULL, "m", \
      "The distance from the surface that the falloff ramp spans.") \
    X(FIELD_RAMP, "field.ramp", ANY, STOP, NUMBER, 1, -1e3, 1e3, (0), NULL, "", \
      "Falloff: multiplies the magnitude at each stop, and the last value holds beyond. One number x means [1, x].") \
    X(FIELD_STOPS, "field.stops", ANY, STOP, NUMBER, 1, 0, 1, (1), NULL, "", \
      "Positions of the ramp's stops, as rising fractions of the distance. One number spaces them evenly up to it.") \
    X(FIELD_EASING, "field.interpolation", ANY, STOP, CHOICE, 1, 0, 3, (0), "linear|smooth|step|spline", "", \
      "How the ramp is interpolated from each stop to the next.") \
    X(POINT_FIELD_KIND, "point_field.kind", ANY, OBJECT, CHOICE, 1, 0, 2, (1), "none|world|thickness", "", \
      "Whether each vertex of a mesh has a force field, and whether its distance is in metres or in the vertex's thickness.") \
    X(POINT_FIELD_MAGNITUDE, "point_field.magnitude", ANY, OBJECT, NUMBER, 1, -1e6, 1e6, (0), NULL, "m/s²", \
      "Acceleration that each vertex gives other objects' vertices. Positive attracts.") \
    X(SELF_ATTRACT, "point_field.self_attract", BODY, OBJECT, NUMBER, 1, -1e6, 1e6, (0), NULL, "m/s²", \
      "Acceleration that each vertex gives the rest of its own object. Positive attracts.") \
    X(POINT_FIELD_DISTANCE, "point_field.distance", ANY, OBJECT, NUMBER, 1, 1e-6, 1e6, (0.1), NULL, "", \
      "The distance from a vertex that the falloff ramp spans, in metres or in thicknesses.") \
    X(POINT_FIELD_RAMP, "point_field.ramp", ANY, STOP, NUMBER, 1, -1e3, 1e3, (0), NULL, "", \
      "Falloff: multiplies the magnitude at each stop, and the last value holds beyond. One number x means [1, x].") \
    X(POINT_FIELD_STOPS, "point_field.stops", ANY, STOP, NUMBER, 1, 0, 1, (1), NULL, "", \
      "Positions of the ramp's stops, as rising fractions of the distance. One number spaces them evenly up to it.") \
    X(POINT_FIELD_EASING, "point_field.interpolation", ANY, STOP, CHOICE, 1, 0, 3, (0), "linear|smooth|step|spline", "", \
      "How the ramp is interpolated from each stop to the next.") \
    X(COLOR, "color", ANY, OBJECT, NUMBER, 3, 0, 1, (0, 0, 0), NULL, "sRGB", \
      "The object's colour in the viewer and in pictures. All zeros leaves the choice to the viewer.") \
    X(CUT_COLOR, "cut_color", SOFTBODY, OBJECT, NUMBER, 3, 0, 1, (1, 0.85, 0.55), NULL, "sRGB", \
      "The colour of faces that a cut or a tear exposes.") \
    X(TEXTURE_REPEAT, "texture_repeat", BODY, OBJECT, NUMBER, 1, 1e-6, 1e6, (1), NULL, "", \
      "How many times the texture repeats per unit of UV.") \
    X(VISIBLE, "visible", ANY, OBJECT, SWITCH, 1, 0, 1, (1), NULL, "", \
      "Whether the viewer and pictures show the object.") \
    X(CAMERA_POSITION, "camera.position", WORLD, OBJECT, NUMBER, 3, -1e6, 1e6, (0, 0, 0), NULL, "m", \
      "The camera's position. While it equals the target, the camera frames the scene.") \
    X(CAMERA_TARGET, "camera.target", WORLD, OBJECT, NUMBER, 3, -1e6, 1e6, (0, 0, 0), NULL, "m", \
      "The point that the camera looks at.") \
    X(CAMERA_FOV, "camera.fov", WORLD, OBJECT, NUMBER, 1, 1, 150, (30), NULL, "°", \
      "The camera's vertical field of view.")
/* clang-format on */

enum attribute_id {
#define X(id, ...) ATTRIBUTE_##id,
    ATTRIBUTES(X)
#undef X
        ATTRIBUTE_COUNT
};

#endif
