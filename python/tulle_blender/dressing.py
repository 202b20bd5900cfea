"""Puts patterns and meshes on a figure with `tulle dress`, and makes a cloth object of each."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import evaluation, files, patterns, playback
from .command import Task
from .failure import Failure
from .files import Triangles
from .geometry import Array, moved, to_blender
from .jobs import Job

_PRE_ROLL = 0.5  # s


@dataclass(frozen=True)
class _Garment:
    name: str  # of the object to make
    file: Path
    fabric: str
    source: str = ""  # the object of a mesh


def _joined(meshes: list[Triangles]) -> Triangles:
    firsts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    return Triangles(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.corners + first for mesh, first in zip(meshes, firsts, strict=False)]),
    )


def _write_garment(entry: Any, number: int, folder: Path) -> _Garment:
    if bool(entry.pattern) == bool(entry.mesh):
        raise Failure(f"Garment {number} needs either a pattern or a mesh.")
    if entry.pattern:
        path = Path(bpy.path.abspath(entry.pattern)).absolute()
        return _Garment(path.name.partition(".")[0], path, entry.fabric)
    path = folder / f"garment_{number}.obj"
    files.write_obj(path, evaluation.shape_of(entry.mesh).mesh)
    return _Garment(f"{entry.mesh.name} worn", path, entry.fabric, entry.mesh.name)


def _copy_of(name: str) -> Any:
    """The mesh that was written for it, with its materials, UVs and vertex groups."""
    source, graph = bpy.data.objects[name], bpy.context.evaluated_depsgraph_get()
    return bpy.data.meshes.new_from_object(
        source.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
    )


def _sewn_mesh(name: str, sewn: Triangles, into: Array) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(moved(into, sewn.positions).tolist(), [], sewn.corners.tolist())
    mesh.uv_layers.new(name="Pattern").uv.foreach_set("vector", np.ravel(sewn.uvs))  # type: ignore[arg-type]
    mesh.shade_smooth()
    return mesh


def _fitted_mesh(garment: _Garment, entry: dict[str, Any], folder: Path, into: Array) -> Any:
    source = bpy.data.objects.get(garment.source)
    if not source:
        raise Failure(f'"{garment.source}" was renamed or deleted while the figure was dressed.')
    with evaluation.as_input(bpy.context, [source]), evaluation.in_rest_pose([source]):
        mesh = _copy_of(garment.source)
    if source.matrix_world.is_negative:
        mesh.flip_normals()
    positions = files.read_obj(folder / entry["mesh"]).positions
    if len(positions) != len(mesh.vertices):
        raise Failure(f'"{garment.source}" was edited while the figure was dressed.')
    mesh.vertices.foreach_set("co", moved(into, positions).ravel())
    if stale := mesh.attributes.get(evaluation.REST_SHAPE):
        mesh.attributes.remove(stale)
    if "rest" in entry:
        rest = moved(into, files.read_obj(folder / entry["rest"]).positions)
        stored = mesh.attributes.new(evaluation.REST_SHAPE, "FLOAT_VECTOR", "POINT")
        stored.data.foreach_set("vector", rest.ravel())
    return mesh


def _make_object(garment: _Garment, entry: dict[str, Any], folder: Path, unit: float) -> Any:
    if garment.source:
        made = bpy.data.objects.new(
            garment.name, _fitted_mesh(garment, entry, folder, to_blender(unit))
        )
    else:
        sewn = files.read_obj(folder / "sewn" / f"{entry['name']}_0000.obj")
        made = bpy.data.objects.new(garment.name, _sewn_mesh(garment.name, sewn, to_blender(unit)))
        made.tulle.pattern = patterns.stored(folder / entry["pattern"], entry["sewing"], sewn, unit)
    made.tulle.kind, made.tulle.fabric = "cloth", garment.fabric
    made.tulle.worn = made.tulle.is_dressed = True
    return made


def _write_inputs(context: Any, parts: list[Any], folder: Path) -> tuple[list[_Garment], Any]:
    """Also returns the inverse of the figure's transform in the rest pose."""
    figure, settings = context.object, context.object.tulle
    others = [settings.made_for, *(entry.mesh for entry in settings.garments)]
    involved = list({*parts, *filter(None, others)})
    with evaluation.as_input(context, involved), evaluation.in_rest_pose(involved):
        body = _joined([evaluation.shape_of(part).mesh for part in parts])
        files.write_obj(folder / "figure.obj", body)
        if settings.made_for:
            files.write_obj(folder / "made_for.obj", evaluation.shape_of(settings.made_for).mesh)
        garments = [_write_garment(e, n, folder) for n, e in enumerate(settings.garments, 1)]
        return garments, Matrix(figure.matrix_world).inverted_safe()


def dress(task: Task, context: Any) -> Job:
    """The figure is the active mesh, with the other selected ones that are not garments."""
    figure, settings, unit = context.object, context.object.tulle, evaluation.unit_of(context.scene)
    if not settings.garments:
        raise Failure("Add a garment first.")
    others = {settings.made_for, *(entry.mesh for entry in settings.garments)}
    parts = [figure] + [
        each
        for each in context.selected_objects
        if each.type == "MESH" and each not in {figure, *others} and not playback.modifier_of(each)
    ]
    names, scene_name = [part.name for part in parts], context.scene.name
    device = context.scene.tulle.device
    options = [f"--edge-length={settings.edge_length:.6g}"] if settings.edge_length else []
    options += ["--made-for=made_for.obj"] if settings.made_for else []

    with tempfile.TemporaryDirectory(prefix="tulle-") as scratch:
        folder = Path(scratch)
        garments, from_figure = _write_inputs(context, parts, folder)
        task.stage = "Sizing the garments"
        paths = [garment.file for garment in garments]
        yield from task.run(
            folder,
            "dress",
            *paths,
            "figure.obj",
            "-o",
            "outfit.json",
            *options,
            output=folder / "sizes",
        )
        sizes = (folder / "sizes").read_text(errors="replace").splitlines()
        outfit = files.read_json(folder / "outfit.json")
        body, *entries = outfit["objects"]
        if body.keys() & {"units", "up", "scale"}:
            raise Failure(
                f'"{names[0]}" must stand along +Z, and be 0.3 to 3 m tall. '
                "Check its scale, and the scene's Unit Scale."
            )
        if not all(garment.source for garment in garments):
            task.stage = "Sewing the garments"
            files.write_json(
                folder / "outfit.json", outfit | {"frames": 0, "blend": 0, "run_up": 0}
            )
            yield from task.run(folder, "run", "outfit.json", "-o", "sewn", f"--device={device}")

        parts = [bpy.data.objects.get(name) for name in names]
        if not all(parts):
            raise Failure("The figure was renamed or deleted while it was dressed.")
        scene = bpy.data.scenes[scene_name]
        worn = [each.tulle.order for each in scene.objects if each.tulle.worn]
        for order, (garment, entry) in enumerate(
            zip(garments, entries, strict=True), max(worn, default=0) + 1
        ):
            made = _make_object(garment, entry, folder, unit)
            made.tulle.order = order
            label = f"{entry['name']}:"
            task.notices += [
                made.name + ":" + line.removeprefix(label)
                for line in sizes
                if line.startswith(label)
            ]
            made.parent, made.matrix_parent_inverse = parts[0], from_figure
            parts[0].users_collection[0].objects.link(made)
    for part in parts:
        part.tulle.kind = "collider"
    if evaluation.armature_of(parts[0]) and scene.tulle.blend == 0:
        scene.tulle.blend = _PRE_ROLL
        scene.tulle.run_up = scene.tulle.run_up or _PRE_ROLL
    return f'Dressed "{names[0]}", in its rest pose.'
