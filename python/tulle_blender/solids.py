"""A soft body's tetrahedra, and the artist's mesh that they carry."""

from collections.abc import Generator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from . import files
from .capture import Item
from .command import Task
from .geometry import Array, Binding, bind_to_nearest


@dataclass(frozen=True)
class Solid:
    file: str
    tets: Array
    surface: Array  # the vertices that a run writes, in its order
    from_mesh: Binding  # of every vertex, to the artist's mesh


def _boundary_of(tets: Array) -> Array:
    faces = np.sort(tets[:, [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]].reshape(-1, 3), axis=1)
    distinct, uses = np.unique(faces, axis=0, return_counts=True)
    return np.asarray(distinct[uses == 1])


def _binding_path(folder: Path, stem: str) -> Path:
    return folder / f"{stem}.binding.npz"


def fill(task: Task, item: Item, folder: Path) -> Generator[None, None, Solid]:
    task.stage = f"Filling {item.name}"
    mesh, surface_file, file = item.shape.mesh, f"{item.stem}.obj", f"{item.stem}.mesh"
    files.write_obj(folder / surface_file, mesh)
    spacing = [f"--spacing={item.settings['spacing']:.6g}"] if item.settings["spacing"] else []
    yield from task.run(folder, "tetrahedralise", surface_file, *spacing, output=folder / file)
    positions, tets = files.read_medit(folder / file)
    surface, triangles = np.unique(_boundary_of(tets), return_inverse=True)
    carried = bind_to_nearest(mesh.positions, positions[surface], triangles.reshape(-1, 3))
    np.savez(_binding_path(folder, item.stem), **asdict(carried))
    return Solid(file, tets, surface, bind_to_nearest(positions, mesh.positions, mesh.corners))


def read_binding(folder: Path, stem: str) -> Binding:
    """Of the artist's mesh, to the vertices that a run writes."""
    with np.load(_binding_path(folder, stem)) as arrays:
        return Binding(**arrays)
