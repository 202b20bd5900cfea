"""A bake's life: cancelling, resuming, failing, the farm, and playing without the extension."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import pytest
from staging import COMMAND, marked, paint, panels_of, part, points, pump, sheet

WITHOUT_EXTENSION = """
import sys, bpy, numpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
assert not hasattr(bpy.types.Object, "tulle")
scene = bpy.context.scene
for frame in (1, 13):
    scene.frame_set(frame)
    scene.render.filepath = f"{sys.argv[2]}/{frame}.png"
    bpy.ops.render.render(write_still=True)
mesh = bpy.data.objects["sheet"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
numpy.save(sys.argv[2] + "/points.npy", [vertex.co for vertex in mesh.vertices])
"""


def flag() -> Any:
    """It starts level, and swings down from one edge."""
    cloth = sheet()
    paint(cloth, "edge", lambda at: at.y > 0.29)
    cloth.tulle.pins = "edge"
    return cloth


def test_a_cancelled_bake_plays_and_resumes_after_reopening(scene: Any) -> None:
    scene.frame_end = 150
    cloth = flag()
    bpy.ops.tulle.bake()
    unbroken, early = points(cloth, 150), points(cloth, 3)
    bpy.ops.tulle.bake(wait=False)
    state = part("jobs").state
    pump(until=lambda: state.task.share > 0.02)
    assert " tulle.cancel " in panels_of(cloth)
    assert np.array_equal(points(cloth, 3), early)
    bpy.ops.tulle.cancel()
    pump()
    assert state.outcome.startswith("Cancelled.")
    assert not np.array_equal(points(cloth, 150), unbroken)
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    cloth = bpy.data.objects["sheet"]
    assert " tulle.resume " in panels_of(cloth)
    bpy.ops.tulle.resume()
    assert np.array_equal(points(cloth, 150), unbroken)
    assert " tulle.resume " not in panels_of(cloth)


def test_an_error_shows_its_cause_and_keeps_the_last_bake(scene: Any) -> None:
    cloth = flag()
    bpy.ops.tulle.bake()
    baked = points(cloth, 13)
    cloth.tulle.pins = "hem"
    with pytest.raises(RuntimeError):
        bpy.ops.tulle.bake()
    assert '"sheet" has no vertex group "hem"' in panels_of(cloth)
    cloth.tulle.pins = "edge"
    bpy.ops.mesh.primitive_plane_add()
    plane = marked("softbody", "plane")
    bpy.ops.tulle.bake(wait=False)
    pump()
    assert "closed" in panels_of(cloth)
    plane.tulle.kind = "collider"
    plane.location.x = 1e7
    with pytest.raises(RuntimeError, match="plane"):
        bpy.ops.tulle.bake()
    assert np.array_equal(points(cloth, 13), baked)


def test_a_bake_that_a_saved_file_plays_is_deleted_only_on_request(tmp_path: Path) -> None:
    def kept() -> list[str]:
        return sorted(os.listdir(tmp_path / "shot_tulle"))

    cloth = flag()
    bpy.ops.tulle.bake()
    bpy.ops.wm.save_mainfile()
    bpy.ops.tulle.bake()
    bpy.ops.tulle.bake()
    assert kept() == ["bake_001", "bake_003"]
    assert len(bpy.data.objects) == 2  # the cloth, and one carrier
    bpy.ops.tulle.delete_unused()
    assert kept() == ["bake_003"]
    bpy.ops.tulle.clear()
    assert np.allclose(points(cloth, 13)[:, 2], 0)
    cloth.tulle.kind = "none"
    assert not cloth.modifiers
    assert not bpy.data.node_groups


def test_a_file_that_was_never_saved_needs_a_folder(tmp_path: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, cloth = bpy.context.scene, flag()
    with pytest.raises(RuntimeError, match="Save the file first"):
        bpy.ops.tulle.bake()
    scene.tulle.folder, scene.tulle.device, scene.frame_end = str(tmp_path), "reference", 4
    bpy.ops.tulle.bake()
    assert points(cloth, 4)[:, 2].min() < -0.05


def test_a_written_scene_runs_elsewhere_and_comes_back(tmp_path: Path) -> None:
    cloth = flag()
    bpy.ops.tulle.bake()
    baked = points(cloth, 13)
    bpy.ops.tulle.clear()
    bpy.ops.tulle.write_scene()
    told = shlex.split(part("jobs").state.outcome.splitlines()[1])
    farm = shutil.move(tmp_path / "shot_tulle/scene_001", tmp_path / "farm")
    subprocess.run([COMMAND, *told[1:], "--device=reference"], cwd=farm, check=True)
    bpy.ops.tulle.load(directory=str(farm))
    assert np.array_equal(points(cloth, 13), baked)


def test_without_a_driver_it_says_what_to_install_and_still_bakes(
    scene: Any, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    cloth, scene.tulle.device = flag(), "auto"
    (tmp_path / "none").mkdir()
    with monkeypatch.context() as patch:
        patch.setenv("OCL_ICD_VENDORS", str(tmp_path / "none"))
        bpy.ops.tulle.find_drivers()
        assert "No OpenCL driver was found" in panels_of(cloth)
        assert "pocl-opencl-icd" in panels_of(cloth)
        bpy.ops.tulle.bake()
        assert points(cloth, 13)[:, 2].min() < -0.3
    bpy.ops.tulle.find_drivers()
    assert "No OpenCL driver was found" not in panels_of(cloth)


def test_the_panels_have_the_table_and_a_preset_fills_them() -> None:
    cloth, table = flag(), part("table")
    cloth.tulle.fabric, cloth.tulle.cloth.friction_painted = "leather", True
    density = table.PRESETS["leather"]["material.density"][0]
    assert cloth.tulle.cloth.material_density == pytest.approx(density)
    for kind in ("cloth", "softbody", "collider"):
        cloth.tulle.kind = kind
        shown = panels_of(cloth).split()
        assert {row.key for row in table.ATTRIBUTES[kind] + table.ATTRIBUTES["world"]} < set(shown)


def test_the_zip_holds_the_libraries_that_a_desktop_lacks() -> None:
    found = subprocess.check_output(["ldd", part("command").program()], text=True).splitlines()
    for name in ("libOpenCL", "libjansson", "libdraco"):
        assert [line for line in found if name in line and "/tulle.libs/" in line]


def set_up_render(scene: Any, cloth: Any) -> None:
    """Seen from the front, the cloth glows where it is under stress."""
    material = bpy.data.materials.new("fit")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    stress = nodes.new("ShaderNodeAttribute")
    stress.attribute_name = "tulle_stress"
    material.node_tree.links.new(stress.outputs["Color"], nodes["Material Output"].inputs[0])
    cloth.data.materials.append(material)
    bpy.ops.object.camera_add(location=(0, -3, -0.3), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.render.resolution_x = scene.render.resolution_y = 100
    scene.cycles.samples, scene.cycles.use_denoising = 4, False


def test_a_moved_project_renders_without_the_extension(scene: Any, tmp_path: Path) -> None:
    cloth, scene.tulle.device = flag(), "auto"
    set_up_render(scene, cloth)
    bpy.ops.tulle.bake()
    baked = points(cloth, 13)
    bpy.ops.wm.save_mainfile()
    moved = tmp_path / "moved"
    moved.mkdir()
    for name in ("shot.blend", "shot_tulle"):
        shutil.move(tmp_path / name, moved)
    subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTENSION, moved / "shot.blend", tmp_path],
        env=os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "bare")},
        check=True,
    )
    assert np.array_equal(np.load(tmp_path / "points.npy"), baked)
    level, hanging = (
        np.reshape(bpy.data.images.load(str(tmp_path / f"{frame}.png")).pixels, (100, 100, 4))
        for frame in (1, 13)
    )
    assert level[..., 3].mean() < 0.02
    assert hanging[..., 3].mean() == pytest.approx(0.6 * np.ptp(baked[:, 2]), rel=0.1)
    assert hanging[74, 50, 0] > hanging[35, 50, 0] > 0  # the top bears more
