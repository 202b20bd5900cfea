"""What is set in Blender reaches the solver, and comes back in the right place."""

import json
import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import pytest
from staging import animate, fit_map, marked, paint, part, points, rig, sheet, without_air


@pytest.mark.parametrize(("unit", "fps", "base", "start"), [(1, 24, 1, 1), (0.01, 30, 1.5, 1001)])
def test_a_fall_follows_units_axes_rate_and_range(
    scene: Any, unit: float, fps: int, base: float, start: int
) -> None:
    scene.unit_settings.scale_length = unit
    scene.render.fps, scene.render.fps_base = fps, base
    scene.frame_end, scene.frame_start = start + 10, start
    cloth = sheet(size=0.6 / unit, location=np.array([1, 2, 3]) / unit, rotation=(0.3, 0.2, 1))
    without_air(cloth).scale = (-1, 2, 1)
    cloth.tulle.cloth.local_gravity = (1, 2, 0)
    first = points(cloth, start)
    bpy.ops.tulle.bake()
    expected = np.array([1, 2, -9.81]) / 2 * (10 * base / fps) ** 2
    assert np.allclose(points(cloth, start) * unit, first * unit, atol=1e-5)
    assert np.allclose((points(cloth, start + 10) - first) * unit, expected, rtol=0.02)
    assert np.allclose(points(cloth, start + 50), points(cloth, start + 10))
    between = (points(cloth, start + 4) + points(cloth, start + 5)) / 2
    assert np.allclose(points(cloth, start + 4.5) * unit, between * unit, atol=1e-5)


def test_keyframes_and_the_scenes_gravity_act(scene: Any) -> None:
    scene.gravity = (0, 2, 0)
    cloth = without_air(sheet())
    animate(cloth.tulle.cloth, "gravity_scale", {5: 0, 6: 1})
    first = points(cloth, 1)
    bpy.ops.tulle.bake()
    assert np.allclose(points(cloth, 5), first, atol=1e-6)
    assert np.allclose(points(cloth, 13) - points(cloth, 12), [0, 2 * 7 / 24**2, 0], atol=0.002)


def test_a_hidden_collider_has_its_armature_and_modifiers(scene: Any) -> None:
    bpy.ops.mesh.primitive_plane_add(size=2)
    floor = marked("collider", "sheet?")  # its file's name must differ from the cloth's
    floor.modifiers.new("Solidify", "SOLIDIFY").thickness = -0.1
    animate(rig(floor), "location", {1: (0, 0, 0), 13: (0, 0, 0.2)})
    floor.hide_viewport = True
    cloth = sheet("Sheet!", location=(0, 0, 0.11))
    scene.frame_set(7)
    bpy.ops.tulle.bake()
    assert floor.hide_viewport
    assert scene.frame_current == 7
    assert np.allclose(points(cloth, 13)[:, 2], 0.301, atol=0.002)


def test_pins_follow_the_object_and_the_fit_map_bears_the_weight(scene: Any) -> None:
    scene.frame_end = 30
    cloth = sheet(rotation=(math.pi / 2, 0, 0))
    pinned = paint(cloth, "top", lambda at: at.y > 0.29)
    cloth.tulle.pins, cloth.tulle.fabric = "top", "denim"
    cloth.tulle.cloth.damping = 8
    animate(cloth, "location", {1: (0, 0, 0), 4: (0.05, 0, 0)})
    targets = points(cloth, 30)
    bpy.ops.tulle.bake()
    assert np.allclose(points(cloth, 30)[pinned], targets[pinned], atol=1e-5)
    assert np.allclose(points(cloth, 30), targets, atol=0.003)
    # Halfway down, the tension is the weight of what hangs below.
    weight = part("table").PRESETS["denim"]["material.density"][0] * 9.81 * 0.3
    assert fit_map(cloth, 30, "tulle_stress")[24] == pytest.approx(weight, rel=0.15)


def test_a_partial_pin_is_a_spring() -> None:
    cloth = sheet()
    paint(cloth, "soft", lambda _: 0.5)
    cloth.tulle.pins = "soft"
    bpy.ops.tulle.bake()
    assert np.allclose(points(cloth, 13)[:, 2], -9.81 / 25**2, rtol=0.05)


def test_vertex_groups_paint_vertices_and_faces(tmp_path: Path) -> None:
    cloth = without_air(sheet())
    paint(cloth, "all", lambda _: 0.25)
    paint(cloth, "left", lambda at: at.x < 0.01)
    values = cloth.tulle.cloth
    values.gravity_scale_painted, values.gravity_scale_group = True, "all"
    values.gravity_scale_full = -1
    values.material_bend_painted, values.material_bend_group = True, "left"
    values.material_bend_full = (20, 40)
    bpy.ops.tulle.bake()
    assert np.allclose(points(cloth, 13)[:, 2], -0.5 * 9.81 / 2 * 0.5**2, rtol=0.02)
    written = json.loads((tmp_path / "shot_tulle/bake_001/scene.json").read_bytes())
    bend = np.array(written["objects"][0]["material"]["bend"])
    assert np.isclose(bend, [2e-5, 4e-5], atol=0).all(axis=1).sum() == 36
    assert np.isclose(bend, 5e-6, atol=0).all(axis=1).sum() == 24


def test_modifiers_above_are_simulated_and_those_below_are_not(scene: Any) -> None:
    bpy.ops.mesh.primitive_plane_add(size=0.5)
    levels = bpy.context.object.modifiers.new("Subdivision", "SUBSURF")
    levels.levels = levels.render_levels = 2
    bpy.context.object.modifiers.new("Solidify", "SOLIDIFY")
    cloth = marked("cloth", "sheet")
    assert [each.name for each in cloth.modifiers] == ["Subdivision", "tulle", "Solidify"]
    bpy.ops.tulle.bake()
    assert len(points(cloth, 13)) == 50
    assert points(cloth, 13)[:, 2].max() < -0.3
    levels.levels = 1
    assert points(cloth, 13)[:, 2].min() > -0.1
    with pytest.raises(RuntimeError, match="differs between viewport and render"):
        bpy.ops.tulle.bake()


def block(scene: Any) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=0.2, location=(0, 0, 1))
    solid = marked("softbody", "block")
    solid.tulle.spacing, solid.tulle.pins = 0.05, "top"
    paint(solid, "top", lambda at: at.z > 0)
    paint(solid, "all", lambda _: 1)
    values = solid.tulle.softbody
    values.material_young_painted, values.material_young_group = True, "all"
    values.material_young_full, values.material_poisson, values.damping = 4e4, 0, 40
    scene.frame_end = 10
    return solid


@pytest.mark.parametrize("travel", [0, 0.03])
def test_a_soft_body_keeps_its_mesh_and_hangs_from_its_pins(scene: Any, travel: float) -> None:
    solid = block(scene)
    animate(rig(solid), "location", {1: (0, 0, 0), 3: (0, 0, travel)})
    first, targets = points(solid, 1), points(solid, 10)
    bpy.ops.tulle.bake()
    assert np.allclose(points(solid, 1), first, atol=1e-5)
    sag, is_top = (targets - points(solid, 10))[:, 2], first[:, 2] > 1
    assert np.allclose(sag[is_top], 0, atol=2e-4)
    assert np.allclose(sag[~is_top], 1000 * 9.81 * 0.2**2 / (2 * 4e4), rtol=0.2)
