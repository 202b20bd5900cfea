"""Takes tulle's output into Blender, and Blender's meshes and caches back. See check-blender."""

import sys
import tempfile
from pathlib import Path

import addon_utils  # type: ignore
import bpy  # type: ignore

sys.path.insert(0, str(Path(__file__).parent))
import runs
from runs import CLOTH, FPS, FRAMES, Mesh, read_obj

Points = list[list[float]]


def start_afresh() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS


def points_at(frame: int) -> Points:
    """Of the active object, turned from Blender's Z up to tulle's Y up."""
    bpy.context.scene.frame_set(frame)
    shown = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [shown.matrix_world @ vertex.co for vertex in shown.data.vertices]
    return [[point.x, point.z, -point.y] for point in points]


def assert_near(what: str, frames: list[Points], right: list[Points]) -> None:
    gap = max(
        abs(x - y)
        for points, others in zip(frames, right, strict=True)
        for point, other in zip(points, others, strict=True)
        for x, y in zip(point, other, strict=True)
    )
    assert gap < 1e-5, f"{what} is off by {gap} m"
    print(f"ok: {what}, within {gap:.1e} m")


def play_cache(out: Path, kind: str, right: list[Mesh]) -> None:
    start_afresh()
    bpy.ops.wm.obj_import(filepath=str(out / f"{CLOTH}_0000.obj"))
    cache = bpy.context.object.modifiers.new("tulle", "MESH_CACHE")
    cache.cache_format = kind.upper()
    cache.filepath = str(out / f"{CLOTH}.{kind}")
    assert_near(kind, [points_at(f) for f in range(FRAMES + 1)], [m.points for m in right])


def play_gltf(out: Path, right: list[Mesh]) -> None:
    """glTF repeats vertices at seams, so each is matched to its place at the start."""
    start_afresh()
    # Debian 12's Blender fails to import any normals with the NumPy that comes with it.
    bpy.ops.import_scene.gltf(filepath=str(out / f"{CLOTH}.glb"), import_shading="FLAT")
    assert bpy.context.object.name == CLOTH and len(bpy.context.object.data.uv_layers) == 1
    frames = [points_at(f) for f in range(FRAMES + 1)]
    sources = [round(10 * z) * runs.SIDE + round(10 * x) for x, _, z in frames[0]]
    assert len(set(sources)) == len(right[0].points)
    assert_near("glb", frames, [[mesh.points[i] for i in sources] for mesh in right])


def export_motion(tulle: str, folder: Path) -> None:
    """A waving grid goes out by each of Blender's exporters, and moves a collider."""
    start_afresh()
    folder.mkdir()
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=6, y_subdivisions=6)
    bpy.context.object.modifiers.new("wave", "WAVE")
    right = [points_at(f + 1) for f in range(FRAMES + 1)]
    for addon in ("io_export_pc2", "io_shape_mdd"):
        addon_utils.enable(addon)
    span = {"frame_start": 1, "frame_end": FRAMES + 1}
    bpy.ops.export_shape.mdd(filepath=str(folder / "grid.mdd"), fps=FPS, **span)
    bpy.ops.export_shape.pc2(
        filepath=str(folder / "grid.pc2"),
        range_start=1,
        range_end=FRAMES + 1,
        rot_x90=False,
    )
    bpy.ops.wm.obj_export(
        filepath=str(folder / "grid.obj"),
        export_animation=True,
        start_frame=1,
        end_frame=FRAMES + 1,
        forward_axis="Y",
        up_axis="Z",
    )
    for name in ("grid.mdd", "grid.pc2", "grid####.obj"):
        files = {
            "mesh": str(min(folder.glob("grid*.obj"))),
            "animation": str(folder / name),
        }
        grid = {"name": "grid", "type": "collider", "up": "z", "output": True}
        out = runs.run(tulle, folder / f"run of {name}", {"objects": [grid | files]})
        frames = [read_obj(out / f"grid_{f:04}.obj").points for f in range(FRAMES + 1)]
        assert_near(f"Blender's {name}", frames, right)


def main() -> None:
    tulle = str(Path(sys.argv[-1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        out = runs.swinging(tulle, Path(folder) / "swing", "--format", "obj,pc2,mdd,glb")
        right = [read_obj(out / f"{CLOTH}_{f:04}.obj") for f in range(FRAMES + 1)]
        play_cache(out, "pc2", right)
        play_cache(out, "mdd", right)
        play_gltf(out, right)
        export_motion(tulle, Path(folder) / "export")


if __name__ == "__main__":
    main()
