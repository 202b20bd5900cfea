"""Base colours and their textures, for drawing a surface as its file has it."""

from dataclasses import dataclass
from typing import Any

from ._arrays import Floats, Indices, copy_of
from ._native import StrPath, c_text, call, create, ffi, lib, text_of


@dataclass(frozen=True)
class Material:
    name: str
    color: tuple[float, ...] | None  # linear; None where the file gives only a name
    image: bytes | None  # the base colour's texture, as a file's bytes


@dataclass(frozen=True, eq=False)
class Appearance:
    materials: list[Material]
    triangle_materials: Indices | None  # (triangles,)
    uvs: Floats | None  # (triangles, 3, 2): in each triangle's image
    colors: Floats | None  # (triangles, 3, 3): linear


def _material_of(row: Any) -> Material:
    image = bytes(ffi.buffer(ffi.cast("char *", row.image), row.image_size)) if row.image else None
    return Material(text_of(row.name), tuple(row.color) if row.has_color else None, image)


def get_appearance(function: Any, *arguments: Any) -> Appearance:
    found = ffi.new("tulle_appearance **")
    call(function, *arguments, found)
    given, count = found[0], found[0].triangle_count
    return Appearance(
        [_material_of(given.materials[i]) for i in range(given.material_count)],
        copy_of(given.triangle_materials, count) if given.triangle_materials else None,
        copy_of(given.uvs, count, 3, 2) if given.uvs else None,
        copy_of(given.colors, count, 3, 3) if given.colors else None,
    )


def read_appearance(path: StrPath) -> Appearance:
    """For the triangles that `read_mesh` gives."""
    mesh = create("mesh", lib.tulle_mesh_read, c_text(path))
    return get_appearance(lib.tulle_mesh_get_appearance, mesh)
