"""Writes a captured shot as a scene that the command runs, with every file that it names."""

from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import files, patterns, sewing, solids
from .capture import Item, Shot, Track
from .command import Steps, Task
from .failure import Failure
from .geometry import Array

SCENE = "scene.json"
INDEX = "blender.json"  # how the scene's frames map to Blender's objects

FULL_PIN = 0.999
# rad/s. Below a full weight, a pin's stiffness goes with the weight's fourth power, as in Blender.
SOFT_PIN_FREQUENCY = 100
# A soft body's vertices take weights from between the mesh's.
SOLID_PIN = 0.9

Entry: TypeAlias = dict[str, Any]


def _keyed(values: list[Any], fps: float, convert: Callable[[Any], Any] = lambda x: x) -> Any:
    """A constant, or keys at the frames on either side of each change."""
    changes = [frame for frame in range(1, len(values)) if values[frame] != values[frame - 1]]
    frames = sorted({*changes, *(frame - 1 for frame in changes)})
    keys = [{"time": frame / fps, "value": convert(values[frame])} for frame in frames]
    return {"keys": keys} if keys else convert(values[0])


def _put(entry: Entry, name: str, value: Any) -> None:
    *parents, last = name.split(".")
    for parent in parents:
        entry = entry.setdefault(parent, {})
    entry[last] = value


def _painted(track: Track, weights: Array) -> Callable[[Any], Any]:
    def convert(ends: Any) -> Any:
        values = np.multiply.outer(1 - weights, ends[0]) + np.multiply.outer(weights, ends[1])
        return values.clip(track.row.minimum, track.row.maximum).tolist()

    return convert


def _put_tracks(entry: Entry, tracks: list[Track], fps: float, weights: dict[str, Array]) -> None:
    """`weights` are by the name of the painted attribute."""
    for track in tracks:
        name = track.row.name
        if track.group:
            _put(entry, name, _keyed(track.values, fps, _painted(track, weights[name])))
        elif track.is_set:
            _put(entry, name, _keyed([value for value, _ in track.values], fps))


def _entry_of(item: Item, fps: float, of_vertices: Callable[[Array], Array], cells: Array) -> Entry:
    """`of_vertices` takes weights to the solver's vertices, and `cells` are its elements."""
    weights = {}
    for track in item.tracks:
        if track.group:
            own = of_vertices(item.shape.weights[track.group])
            by_vertex = track.row.list_over == "vertices"
            weights[track.row.name] = own if by_vertex else own[cells].mean(axis=1)
    entry: Entry = {"name": item.stem, "type": item.kind}
    _put_tracks(entry, item.tracks, fps, weights)
    return entry


def _put_mesh(entry: Entry, item: Item, folder: Path) -> None:
    entry["mesh"] = f"{item.stem}.obj"
    files.write_obj(folder / entry["mesh"], item.shape.mesh)
    if item.follows_animation:
        entry["animation"] = f"{item.stem}.pc2"


def _surface_entry(item: Item, fps: float, folder: Path) -> Entry:
    entry = _entry_of(item, fps, lambda weights: weights, item.shape.mesh.corners)
    _put_mesh(entry, item, folder)
    return entry


def _put_pins(entry: Entry, item: Item) -> None:
    weights = item.pin_weights
    if item.settings["pins"] and not weights.any():
        raise Failure(f'The pin group "{item.settings["pins"]}" of "{item.name}" is empty.')
    if (weights >= FULL_PIN).any():
        entry["pins"] = [{"vertices": np.flatnonzero(weights >= FULL_PIN).tolist()}]
    pull = np.where(weights < FULL_PIN, SOFT_PIN_FREQUENCY * weights**2, 0)
    if pull.any():
        own = entry.setdefault("target_pull", 0)
        for key in own["keys"] if isinstance(own, dict) else ():
            key["value"] = np.maximum(key["value"], pull).tolist()
        if not isinstance(own, dict):
            entry["target_pull"] = np.maximum(own, pull).tolist()


def _write_rest(entry: Entry, item: Item, rest: Array, folder: Path) -> None:
    entry["rest"] = f"{item.stem}.rest.obj"
    files.write_obj(folder / entry["rest"], files.Triangles(rest, item.shape.mesh.corners))


def _cloth_entry(item: Item, shot: Shot, folder: Path) -> Entry:
    entry = _surface_entry(item, shot.fps, folder)
    entry["worn"] = item.settings["worn"]
    if item.settings["fabric"] != "default":
        _put(entry, "material.preset", item.settings["fabric"])
    if item.settings["pattern"]:
        (folder / entry.pop("mesh")).unlink()
        entry |= patterns.write_placed(item, folder)
    elif item.shape.rest is not None:
        _write_rest(entry, item, item.shape.rest, folder)
    _put_pins(entry, item)
    return entry


def _hold_solid(scene: Entry, entry: Entry, item: Item, solid: solids.Solid, folder: Path) -> None:
    weights = solid.from_mesh.blend(item.pin_weights)
    held = solid.surface[weights[solid.surface] >= SOLID_PIN].tolist()
    if not held:
        raise Failure(
            f'The pin group "{item.settings["pins"]}" holds no vertex of the tetrahedra of '
            f'"{item.name}". Paint a wider patch, or lower its Spacing.'
        )
    if not item.moves:
        entry["pins"] = [{"vertices": held}]
        return
    # A soft body takes no animation, but can be locked to a collider that does.
    targets = {"name": f"{item.stem}.targets", "type": "collider", "collide": False}
    _put_mesh(targets, item, folder)
    scene["objects"].append(targets)
    scene.setdefault("constraints", []).append(
        {"type": "lock", "object": item.stem, "vertices": held, "to": targets["name"]}
    )


def _solid_entry(
    task: Task, scene: Entry, item: Item, folder: Path
) -> Generator[None, None, Entry]:
    solid = yield from solids.fill(task, item, folder)
    entry = _entry_of(item, scene["fps"], solid.from_mesh.blend, solid.tets)
    entry["mesh"] = solid.file
    if item.settings["pins"]:
        _hold_solid(scene, entry, item, solid, folder)
    return entry


def write(task: Task, shot: Shot, folder: Path) -> Steps:
    scene: Entry = {"tulle": 1, "fps": shot.fps, "frames": shot.frames, "blend": shot.blend}
    scene |= {"run_up": shot.run_up, "gravity": _keyed(shot.gravity, shot.fps), "objects": []}
    _put_tracks(scene, shot.tracks, shot.fps, {})
    entries = {}
    for item in shot.items:
        if item.kind == "softbody":
            entries[item.stem] = yield from _solid_entry(task, scene, item, folder)
        elif item.kind == "cloth":
            entries[item.stem] = _cloth_entry(item, shot, folder)
        else:
            entries[item.stem] = _surface_entry(item, shot.fps, folder)
        scene["objects"].append(entries[item.stem])

    to_sew = [item for item in shot.items if sewing.has_seams(item)]
    for item in to_sew:
        entry, mesh = entries[item.stem], item.shape.mesh
        sewn = yield from sewing.sew(task, shot, item, list(entries.values()), folder)
        files.write_obj(folder / entry["mesh"], replace(mesh, positions=sewn))
        if "rest" not in entry:
            _write_rest(entry, item, mesh.positions, folder)
        if "animation" in entry:
            sewing.move_targets(item, sewn, folder / entry["animation"])

    files.write_json(folder / SCENE, scene)
    played = [
        {
            "name": item.name,
            "stem": item.stem,
            "vertices": len(item.shape.mesh.positions),
            "is_solid": item.kind == "softbody",
            "is_sewn": sewing.has_seams(item),
        }
        for item in shot.items
        if item.kind != "collider"
    ]
    index = {"start": shot.start, "frames": shot.frames, "unit": shot.unit, "objects": played}
    files.write_json(folder / INDEX, {"tulle": 1, **index})
