"""Sews a cloth along its loose edges, in a short run of its own without gravity.

Springs draw the ends of each edge together, and grow stiffer until the gaps are shut. The ends are
then put in the same place, which makes them one vertex to the solver.
"""

import shutil
from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np

from . import files
from .capture import Item, Shot
from .command import Task
from .failure import Failure
from .geometry import Array, bind_at

_FPS, _FRAMES_A_STAGE = 60, 4
_FREQUENCIES = np.geomspace(20, 5000, 17)  # rad/s, of a stitch on one vertex, in each stage
_WIDEST_GAP = 0.5  # edges
_MOST_EXCLUSIONS = 512
_DENSITY = 0.15  # kg/m²
# A stand-in that wraps a body without crumpling. A taut one would hold its seams open.
_FABRIC = {
    "material": {"density": _DENSITY, "stretch": 300, "shear": 60, "bend": 4e-4},
    "friction": 0.1,
    "air_drag": 0,
    "damping": 15,
}


def _joins_of(item: Item) -> list[list[int]]:
    """The sets of faces' vertices that loose edges join."""
    sets: dict[int, set[int]] = {}
    for a, b in item.shape.loose_edges.tolist():
        joined = sets.get(a, {a}) | sets.get(b, {b})
        sets.update(dict.fromkeys(joined, joined))
    used = set(item.shape.mesh.corners.ravel().tolist()) if sets else set()
    joins = [sorted(joined & used) for vertex, joined in sets.items() if vertex == min(joined)]
    return [join for join in joins if len(join) > 1]


def has_seams(item: Item) -> bool:
    sews = item.kind == "cloth" and item.settings["sew"] and not item.settings["pattern"]
    return bool(sews and _joins_of(item))


def _springs(name: str, joins: list[list[int]], edge: float) -> list[dict[str, Any]]:
    stitches = {
        "type": "spring",
        "object": name,
        "vertices": [vertex for join in joins for vertex in join[1:]],
        "to": {"object": name, "vertices": [join[0] for join in joins for _ in join[1:]]},
        "length": 0,
    }
    return [
        stitches
        | {
            "stiffness": _DENSITY * (edge * frequency) ** 2,
            "start": stage * _FRAMES_A_STAGE / _FPS,
            "end": (stage + 1) * _FRAMES_A_STAGE / _FPS,
        }
        for stage, frequency in enumerate(_FREQUENCIES.tolist())
    ]


def _exclusions(name: str, joins: list[list[int]]) -> list[list[dict[str, Any]]]:
    """Vertices that will be one do not collide."""
    size = -(-len(joins) // _MOST_EXCLUSIONS)
    batches = (joins[first : first + size] for first in range(0, len(joins), size))
    return [
        [{"object": name, "vertices": [vertex for join in batch for vertex in join]}] * 2
        for batch in batches
    ]


def _at_start(value: Any) -> Any:
    return value["keys"][0]["value"] if isinstance(value, dict) else value


def _obstacles(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    kept = ("name", "type", "mesh", "thickness", "offset", "collide")
    return [
        {key: _at_start(entry[key]) for key in kept if key in entry}
        for entry in entries
        if entry["type"] == "collider"
    ]


def sew(
    task: Task, shot: Shot, item: Item, entries: list[dict[str, Any]], folder: Path
) -> Generator[None, None, Array]:
    """Returns the sewn positions. `entries` are the scene's objects, whose files are written."""
    task.stage = f"Sewing {item.name}"
    mesh, joins = item.shape.mesh, _joins_of(item)
    corners = mesh.positions[mesh.corners]
    edge = float(np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).mean())
    own = next(entry for entry in entries if entry["name"] == item.stem)
    cloth = {key: own[key] for key in ("name", "type", "mesh", "rest") if key in own} | _FABRIC
    cloth["thickness"] = max(0.003, float(np.max(_at_start(own.get("thickness", 0)))))
    # Pins on both sides of a seam would hold it open, so then they wait until it is sewn.
    pinned = {vertex for pin in own.get("pins", ()) for vertex in pin["vertices"]}
    if pinned and all(len(pinned.intersection(join)) < 2 for join in joins):
        cloth["pins"] = own["pins"]
    else:
        pinned = set()
    frames = len(_FREQUENCIES) * _FRAMES_A_STAGE
    scene = {
        "fps": _FPS,
        "frames": frames,
        "gravity": [0, 0, 0],
        "solver": {"method": "projection", "max_substeps": 48, "sleep": False},
        "objects": [cloth, *_obstacles(entries)],
        "constraints": _springs(item.stem, joins, edge),
        "exclusions": _exclusions(item.stem, joins),
    }
    files.write_json(folder / "sewing.json", scene)
    options = ["--format=ply", f"--every={frames}", f"--device={shot.device}"]
    notices = list(task.notices)
    yield from task.run(folder, "run", "sewing.json", "-o", "sewing", *options)
    task.notices = notices  # the stand-in's verdict says nothing of the cloth
    last = files.read_ply_vertices(folder / "sewing" / f"{item.stem}_{frames:04}.ply")
    shutil.rmtree(folder / "sewing")
    (folder / "sewing.json").unlink()

    sewn = files.columns(last, "x", "y", "z")
    for join in joins:
        gaps = np.linalg.norm(sewn[join] - sewn[join[0]], axis=1)
        if gaps.max() > _WIDEST_GAP * edge:
            raise Failure(
                f'A seam of "{item.name}" stays {gaps.max():.3g} m open, between vertices '
                f"{join[0]} and {join[gaps.argmax()]}. Something is in its way, or the garment "
                "is too small."
            )
        sewn[join] = sewn[list(pinned.intersection(join)) or join].mean(axis=0)
    return sewn


def move_targets(item: Item, sewn: Array, cache: Path) -> None:
    """Makes the animation of the loose panels carry the sewn cloth, with its seams shut."""
    mesh, count = item.shape.mesh, len(sewn)
    corners = np.repeat(np.arange(count), 3).reshape(-1, 3)
    for turn in range(3):
        corners[mesh.corners[:, turn]] = np.roll(mesh.corners, -turn, axis=1)
    binding = bind_at(sewn, mesh.positions, corners, np.tile([1.0, 0, 0], (count, 1)))
    leaders = np.arange(count)
    for join in _joins_of(item):
        leaders[join] = join[item.pin_weights[join].argmax()]
    for pose in files.map_pc2(cache):
        pose[:] = binding.carry(pose.astype(float))[leaders]
