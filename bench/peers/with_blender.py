"""Runs the job in a folder with Blender's cloth, from inside Blender."""

import sys
from pathlib import Path
from typing import Any

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import jobs

# Blender's cloth ignores the frame rate, and scales gravity by 0.001, so this is its unit of time.
TIME_UNIT = 0.001**0.5  # s
# N/m. On a stiffer fabric it converges more slowly, damps the swing more, and stretches no less.
STRETCH = 600.0
VERTEX_MASS = 0.001  # kg; only its ratio to the stiffness matters


def add_sheet(job: jobs.Job) -> Any:
    mesh = bpy.data.meshes.new("sheet")
    mesh.from_pydata(job.points(), [], job.triangles())
    sheet = bpy.data.objects.new("sheet", mesh)
    bpy.context.scene.collection.objects.link(sheet)
    sheet.vertex_groups.new(name="pins").add(job.pinned(), 1.0, "REPLACE")
    return sheet


def add_cloth(job: jobs.Job, sheet: Any) -> None:
    cloth = sheet.modifiers.new("cloth", "CLOTH")
    contact = cloth.collision_settings
    contact.use_collision = contact.use_self_collision = job.is_skirt()
    contact.distance_min = contact.self_distance_min = jobs.THICKNESS / 2
    cloth.point_cache.frame_end = job.frames + 1
    settings = cloth.settings
    settings.quality = job.substeps
    settings.time_scale = 1 / (jobs.FPS * TIME_UNIT)
    settings.vertex_group_mass = "pins"
    settings.mass = VERTEX_MASS
    # It divides a spring's stiffness by the mean length of the edges.
    spring = STRETCH * VERTEX_MASS / job.vertex_mass() * TIME_UNIT**2
    settings.tension_stiffness = settings.compression_stiffness = spring * job.edge()
    settings.bending_stiffness = settings.air_damping = 0
    for kind in ("tension", "compression", "shear", "bending"):
        setattr(settings, f"{kind}_damping", 0)


def add_hips() -> None:
    place = (0, jobs.HIPS_HEIGHT, 0)
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=jobs.HIPS_RADIUS, location=place)
    hips = bpy.context.object
    hips.modifiers.new("collision", "COLLISION")
    hips.collision.thickness_outer = jobs.THICKNESS / 2


def run(job: jobs.Job) -> jobs.Outcome:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.gravity = (0, -jobs.GRAVITY, 0)
    sheet = add_sheet(job)
    add_cloth(job, sheet)
    if job.is_skirt():
        add_hips()
    scene.frame_set(1)

    def pose() -> jobs.Points:
        shown = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return [list(vertex.co) for vertex in shown.data.vertices]

    version = f"Blender {bpy.app.version_string}"
    return jobs.time_frames(job, version, lambda: scene.frame_set(scene.frame_current + 1), pose)


if __name__ == "__main__":
    folder = Path(sys.argv[-1])
    jobs.save(folder / "outcome.json", run(jobs.read_job(folder)))
