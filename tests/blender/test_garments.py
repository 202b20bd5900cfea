"""Sewing loose edges, and dressing a figure."""

import math
from typing import Any

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree
from staging import animate, evaluated, example, marked, paint, panels_of, points, rig

COLUMNS, ROWS = 11, 5


def panels_round_a_post(radius: float) -> Any:
    """Two flat panels of 0.4 by 0.16 m, whose sides are joined by loose edges."""
    bpy.ops.mesh.primitive_cylinder_add(vertices=24, radius=radius, depth=1)
    marked("collider", "post")
    index = np.arange(2 * ROWS * COLUMNS).reshape(2, ROWS, COLUMNS)
    across = np.linspace(-0.2, 0.2, COLUMNS)
    vertices = [
        (side * x, -side * (radius + 0.03), 0.04 * row)
        for side in (1, -1)
        for row in range(ROWS)
        for x in across
    ]
    quads = [index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]]
    seams = np.stack([index[:, :, 0].ravel(), index[::-1, :, -1].ravel()], axis=1)
    mesh = bpy.data.meshes.new("tube")
    mesh.from_pydata(vertices, seams.tolist(), np.stack(quads, axis=-1).reshape(-1, 4).tolist())
    tube = bpy.data.objects.new("tube", mesh)
    bpy.context.collection.objects.link(tube)
    tube.tulle.kind = "cloth"
    return tube


def test_loose_edges_are_sewn_and_the_pins_then_turn_with_a_bone() -> None:
    tube = panels_round_a_post(0.11)
    paint(tube, "waist", lambda at: at.z > 0.15)
    tube.tulle.pins = "waist"
    animate(rig(tube), "rotation_euler", {1: (0, 0, 0), 13: (0, 0, math.pi / 2)})
    bpy.ops.tulle.bake()
    first, last = points(tube, 1), points(tube, 13)
    assert len(last) == 2 * ROWS * (COLUMNS - 1)
    assert np.linalg.norm(last[:, :2], axis=1).min() > 0.109
    mesh = evaluated(tube, 13).data
    assert np.allclose([face.area for face in mesh.polygons], 0.04**2, rtol=0.05)
    assert len(mesh.edges) == len(mesh.vertices) + len(mesh.polygons)  # a tube, with no loose edge
    waist = first[:, 2] > 0.14
    assert np.allclose(last[waist], first[waist] @ [[0, 1, 0], [-1, 0, 0], [0, 0, 1]], atol=1e-4)


def test_a_seam_that_cannot_close_is_named() -> None:
    tube = panels_round_a_post(0.11)
    bpy.data.objects["post"].scale.x = 20
    bpy.data.objects["post"].scale.z = 4
    with pytest.raises(RuntimeError, match=r'A seam of "tube" stays .* m open, between vertices'):
        bpy.ops.tulle.bake()
    assert len(points(tube, 5)) == 2 * ROWS * COLUMNS


def mannequin() -> Any:
    bpy.ops.import_scene.gltf(filepath=example("mannequin.gltf"))
    figure = next(each for each in bpy.data.objects if each.type == "MESH" and each.find_armature())
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = figure
    figure.tulle.kind = "collider"
    return figure


def distances(garment: Any, figure: Any, frame: int) -> Any:
    faces = [face.vertices[:] for face in evaluated(figure, frame).data.polygons]
    skin = BVHTree.FromPolygons(points(figure, frame).tolist(), faces)
    return np.array([skin.find_nearest(point)[3] for point in points(garment, frame).tolist()])


def test_a_pattern_is_sewn_on_a_figure_that_then_moves_elsewhere(scene: Any) -> None:
    figure = mannequin()
    scene.frame_end, scene.tulle.device = 3, "auto"
    bpy.ops.tulle.add_garment()
    figure.tulle.garments[0].pattern = example("trousers.pattern.json")
    figure.tulle.garments[0].fabric, figure.tulle.edge_length = "denim", 0.05
    assert " tulle.dress " in panels_of(figure)
    bpy.ops.tulle.dress()
    trousers = bpy.data.objects["trousers"]
    assert (trousers.tulle.fabric, scene.tulle.blend) == ("denim", 0.5)
    assert " trousers: 100% of its length" in panels_of(figure)
    top = points(trousers, 1)[:, 2].max()
    assert 0.95 < top < 1.15

    armature = figure.find_armature()
    armature.rotation_mode = "XYZ"
    armature.rotation_euler.z += 1
    armature.location.x += 3
    for bone in armature.pose.bones:
        if not bone.parent:
            bone.constraints.new("LIMIT_LOCATION").use_min_y = True
            bone.constraints[0].min_y = 5
    scene.tulle.blend, scene.tulle.run_up = 0.25, 0
    bpy.ops.tulle.bake()
    assert np.allclose(points(trousers, 3).mean(axis=0)[:2], [3, 5], atol=0.15)
    assert points(trousers, 3)[:, 2].max() == pytest.approx(top, abs=0.08)
    assert 0 < distances(trousers, figure, 3).min() < distances(trousers, figure, 3).max() < 0.12


def test_a_mesh_is_fitted_as_a_copy_with_its_materials() -> None:
    bpy.ops.wm.obj_import(filepath=example("figure.obj"), use_split_objects=False)
    wearer = bpy.context.object
    bpy.ops.wm.obj_import(filepath=example("dress.obj"), use_split_objects=False)
    gown = bpy.context.object
    gown.data.materials.append(bpy.data.materials.new("satin"))
    before = points(gown, 1)
    figure = mannequin()
    figure.find_armature().location.x = 2
    figure.tulle.garments.add().mesh = gown
    figure.tulle.made_for = wearer
    bpy.ops.tulle.dress()
    worn = bpy.data.objects["dress worn"]
    assert np.array_equal(points(gown, 1), before)
    assert worn.data.materials[-1].name == "satin"
    assert np.allclose(np.ptp(points(worn, 1), axis=0), np.ptp(before, axis=0), rtol=0.2)
    assert points(worn, 1)[:, 0].mean() == pytest.approx(2, abs=0.02)
    figure.find_armature().data.pose_position = "REST"
    assert distances(worn, figure, 1).min() < 0.02


def test_a_giant_is_refused_with_the_cause() -> None:
    figure = mannequin()
    figure.find_armature().scale *= 100
    figure.tulle.garments.add().pattern = example("trousers.pattern.json")
    with pytest.raises(RuntimeError, match="Unit Scale"):
        bpy.ops.tulle.dress()
