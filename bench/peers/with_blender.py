"""Runs the job in a folder with Blender's cloth, from inside Blender."""

import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore

sys.path.insert(0, str(Path(__file__).parent))
import swing

# Blender's cloth ignores the frame rate, and scales gravity by 0.001, so this is its unit of time.
TIME_UNIT = 0.001**0.5  # s
# N/m. On a stiffer fabric it converges more slowly, damps the swing more, and stretches no less.
STRETCH = 600.0
VERTEX_MASS = 0.001  # kg; only its ratio to the stiffness matters


def add_sheet(job: swing.Job) -> Any:
    mesh = bpy.data.meshes.new("sheet")
    mesh.from_pydata(job.points(), [], job.triangles())
    sheet = bpy.data.objects.new("sheet", mesh)
    bpy.context.scene.collection.objects.link(sheet)
    sheet.vertex_groups.new(name="pins").add(job.pinned(), 1.0, "REPLACE")
    return sheet


def add_cloth(job: swing.Job, sheet: Any) -> None:
    cloth = sheet.modifiers.new("cloth", "CLOTH")
    cloth.collision_settings.use_collision = False
    cloth.point_cache.frame_end = job.frames + 1
    settings = cloth.settings
    settings.quality = job.substeps
    settings.time_scale = 1 / (swing.FPS * TIME_UNIT)
    settings.vertex_group_mass = "pins"
    settings.mass = VERTEX_MASS
    # It divides a spring's stiffness by the mean length of the edges.
    spring = STRETCH * VERTEX_MASS / job.vertex_mass() * TIME_UNIT**2
    settings.tension_stiffness = settings.compression_stiffness = spring / (job.size - 1)
    settings.bending_stiffness = settings.air_damping = 0
    for kind in ("tension", "compression", "shear", "bending"):
        setattr(settings, f"{kind}_damping", 0)


def run(job: swing.Job) -> swing.Outcome:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.gravity = (0, -swing.GRAVITY, 0)
    sheet = add_sheet(job)
    add_cloth(job, sheet)
    scene.frame_set(1)

    def pose() -> swing.Points:
        shown = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return [list(vertex.co) for vertex in shown.data.vertices]

    version = f"Blender {bpy.app.version_string}"
    return swing.time_frames(job, version, lambda: scene.frame_set(scene.frame_current + 1), pose)


if __name__ == "__main__":
    folder = Path(sys.argv[-1])
    swing.save(folder / "outcome.json", run(swing.read_job(folder)))
