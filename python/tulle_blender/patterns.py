"""A garment that Dress made from a pattern keeps the pattern, and each bake sews it again.

So it has its folds, interfacing and buttons. Its mesh in Blender has the same vertices and faces.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from mathutils import Euler, Matrix

from . import files
from .capture import Item
from .failure import Failure
from .geometry import moved, to_blender


def stored(path: Path, sewing: dict[str, Any], mesh: files.Triangles, unit: float) -> str:
    """For an object whose own space is Blender's world as it is now."""
    counts = [len(mesh.positions), len(mesh.corners)]
    return json.dumps(
        {"file": files.read_json(path), "sewing": sewing, "counts": counts, "unit": unit}
    )


def write_placed(item: Item, folder: Path) -> dict[str, Any]:
    """Writes the pattern where the object now stands, and returns its keys in the scene."""
    kept, mesh = json.loads(item.settings["pattern"]), item.shape.mesh
    if kept["counts"] != [len(mesh.positions), len(mesh.corners)]:
        raise Failure(
            f'"{item.name}" is sewn from a pattern, but its vertices or faces have changed. '
            "Move any modifier that adds some below tulle's, or delete it and dress the figure again."
        )
    motion = item.shape.placement @ to_blender(kept["unit"])
    turn = motion[:3, :3]
    if not np.allclose(turn @ turn.T, np.identity(3), atol=1e-3) or np.linalg.det(turn) < 0:
        raise Failure(
            f'"{item.name}" was scaled since it was sewn. Delete it, and dress the figure again.'
        )
    in_metre = kept["file"].get("properties", {}).get("units_in_meter", 100)
    for panel in kept["file"]["pattern"]["panels"].values():
        place = np.array(panel.get("translation", [0, 0, 0])) / in_metre
        panel["translation"] = (moved(motion, place) * in_metre).tolist()
        if not np.allclose(turn, np.identity(3), atol=1e-6):
            own = Euler(np.radians(panel.get("rotation", [0, 0, 0]))).to_matrix()
            panel["rotation"] = np.degrees((Matrix(turn.tolist()) @ own).to_euler()).tolist()
    name = f"{item.stem}.pattern.json"
    files.write_json(folder / name, kept["file"])
    return {"pattern": name, "sewing": kept["sewing"]}
