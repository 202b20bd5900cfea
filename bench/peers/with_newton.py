"""Runs the job in a folder with Newton, on Warp's CPU device."""

import sys
from pathlib import Path
from typing import Any

import jobs
import newton  # type: ignore
import warp as wp  # type: ignore

# The XPBD solver sums its springs' corrections, and blows up past about this stiffness times the
# substep squared over a vertex's mass.
STABLE_SPRING = 0.3
# For the same work, more iterations stretch more, and a stiffer fabric (N/m) bends the swing's path.
VBD_ITERATIONS = 1
VBD_STRETCH = 2000.0


def build(job: jobs.Job, substep: float) -> tuple[Any, Any]:
    builder = newton.ModelBuilder(up_axis=newton.Axis.Y)
    builder.add_cloth_mesh(
        pos=wp.vec3(),
        rot=wp.quat_identity(),
        scale=1.0,
        vel=wp.vec3(),
        vertices=job.points(),
        indices=[corner for triangle in job.triangles() for corner in triangle],
        density=jobs.DENSITY,
        tri_ke=VBD_STRETCH / 2,
        tri_ka=0.0,
        tri_kd=0.0,
        edge_ke=0.0,
        edge_kd=0.0,
        particle_radius=jobs.THICKNESS / 2 if job.is_skirt() else 0.0,
    )
    if job.is_skirt():
        place = wp.transform((0.0, jobs.HIPS_HEIGHT, 0.0), wp.quat_identity())
        builder.add_shape_sphere(-1, xform=place, radius=jobs.HIPS_RADIUS)
    if job.solver == "newton-xpbd":
        for _, _, one, other in builder.edge_indices:
            mass = min(builder.particle_mass[one], builder.particle_mass[other])
            stiffness = min(jobs.STRETCH, STABLE_SPRING * mass / substep**2)
            builder.add_spring(one, other, stiffness, 0.0, 0.0)
    else:
        builder.color()
    for vertex in job.pinned():
        builder.particle_mass[vertex] = 0.0
    model = builder.finalize()
    # Nothing resists bending, and the sheet does not collide, so neither should cost anything.
    if not job.is_skirt():
        model.particle_grid = None
    if job.solver == "newton-xpbd":
        model.edge_count = 0
        return model, newton.solvers.SolverXPBD(model, iterations=1)
    return model, newton.solvers.SolverVBD(
        model,
        iterations=VBD_ITERATIONS,
        particle_enable_self_contact=job.is_skirt(),
        particle_self_contact_margin=jobs.THICKNESS,
        particle_self_contact_gap=jobs.THICKNESS / 2,
        particle_collision_detection_interval=-1,
    )


def run(job: jobs.Job) -> jobs.Outcome:
    substep = 1 / (jobs.FPS * job.substeps)
    model, solver = build(job, substep)
    states, control = [model.state(), model.state()], model.control()
    pipeline = newton.CollisionPipeline(model) if job.is_skirt() else None
    contacts = pipeline.contacts() if pipeline else None
    # A captured graph keeps Python, and compiling, off the clock.
    with wp.ScopedCapture() as capture:
        for i in range(job.substeps):
            if pipeline:
                pipeline.collide(states[i % 2], contacts)
            solver.step(states[i % 2], states[1 - i % 2], control, contacts, substep)
        if job.substeps % 2:
            states[0].assign(states[1])
    return jobs.time_frames(
        job,
        f"Newton {newton.__version__}, Warp {wp.__version__}",
        lambda: wp.capture_launch(capture.graph),
        lambda: states[0].particle_q.numpy().tolist(),
    )


if __name__ == "__main__":
    wp.config.enable_backward = False
    wp.set_device("cpu")
    folder = Path(sys.argv[-1])
    jobs.save(folder / "outcome.json", run(jobs.read_job(folder)))
