"""Triangles as arrays: from a file, or as a body stands now."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Indices, copy_of
from ._native import StrPath, c_text, create, lib


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: Floats  # (vertices, 3)
    triangles: Indices  # (triangles, 3)
    uvs: Floats | None  # (triangles, 3, 2)


@dataclass(frozen=True, eq=False)
class Surface(Mesh):
    """A soft body's is closed, faces outward, and holds only the vertices that it uses."""

    body_vertices: Indices  # the body's vertex that each one is
    normals: Floats  # (triangles, 3, 3)
    regions: NDArray[np.int32]  # a tag a triangle
    is_cut: NDArray[np.bool_]  # for each triangle, whether a cut or a tear laid it bare
    revision: int  # differs whenever anything but the positions and normals does


def _arrays_of(mesh: Any) -> tuple[Floats, Indices, Floats | None]:
    return (
        copy_of(mesh.positions, mesh.vertex_count, 3),
        copy_of(mesh.triangles, mesh.triangle_count, 3),
        copy_of(mesh.uvs, mesh.triangle_count, 3, 2) if mesh.uvs else None,
    )


def read_mesh(path: StrPath) -> Mesh:
    """An OBJ, PLY, STL or glTF file, in its own order and unit. Polygons become triangles."""
    return Mesh(*_arrays_of(create("mesh", lib.tulle_mesh_read, c_text(path))))


def surface_of(surface: Any) -> Surface:
    return Surface(
        *_arrays_of(surface),
        body_vertices=copy_of(surface.body_vertices, surface.vertex_count),
        normals=copy_of(surface.normals, surface.triangle_count, 3, 3),
        regions=copy_of(surface.regions, surface.triangle_count),
        is_cut=copy_of(surface.kinds, surface.triangle_count) == lib.TULLE_FACE_CUT,
        revision=surface.revision,
    )
