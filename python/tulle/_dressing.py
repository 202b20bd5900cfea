"""Putting garments on a figure."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._errors import BadInputError
from ._native import StrPath, c_text, create, defaults, ffi, lib, record_of, rows, text_of


@dataclass(frozen=True)
class WornGarment:
    name: str  # of its object in the scene
    file: str  # the pattern or mesh that was written for it
    length_scale: float  # its new size over its old, along the trunk
    girth_scale: float  # and round it
    ease: float  # m: its girth less the figure's, where that is least
    ease_height: float  # m above the soles


@dataclass(frozen=True)
class Dressing:
    height: float  # m, of the figure
    unit: float  # m in a unit of the body's file
    up: tuple[float, ...]  # in the body's file
    forward: tuple[float, ...]
    garments: tuple[WornGarment, ...]
    left_out: tuple[str, ...]  # submeshes that were taken for loose sheets, such as a cape


def _listed(given: StrPath | Sequence[StrPath]) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def dress(
    garments: StrPath | Sequence[StrPath],
    body: StrPath,
    scene: StrPath,
    *,
    made_for: StrPath | None = None,
    fabrics: StrPath | Sequence[StrPath] = "cotton",
    colors: Sequence[tuple[float, float, float]] = (),
    parts: str | Sequence[str] = (),
    edge_length: float | None = None,
    height: float | None = None,
    keep_size: bool = False,
    overwrite: bool = False,
) -> Dressing:
    """Writes `scene`, in which the humanoid `body` wears the patterns or meshes, innermost first.

    `fabrics` are presets or files: one for all garments, or one for each. `colors` are each
    garment's red, green and blue, from 0 to 1. `made_for` is the body that the garments lie on,
    and is otherwise inferred. Lengths are in metres.
    """
    paths, materials = _listed(garments), _listed(fabrics)
    if len(materials) not in {1, len(paths)}:
        raise BadInputError(f"give one fabric, or one for each of the {len(paths)} garments")
    if colors and [len(color) for color in colors] != [3] * len(paths):
        raise BadInputError(f"give red, green and blue for each of the {len(paths)} garments")
    components = ffi.new("double[]", [component for color in colors for component in color])
    kept: list[Any] = []  # what the definition points to

    def text(given: StrPath) -> Any:
        kept.append(c_text(given))
        return kept[-1]

    def texts(given: list[StrPath]) -> Any:
        pointers = ffi.new("char *[]", [*map(text, given), ffi.NULL])
        kept.append(pointers)
        return pointers

    definition = defaults("dress_def")
    definition.scene, definition.body = text(scene), text(body)
    definition.garment_count, definition.garments = len(paths), texts(paths)
    definition.fabrics = texts(materials * len(paths) if len(materials) == 1 else materials)
    definition.colors = components if colors else ffi.NULL
    definition.parts = texts(_listed(parts)) if parts else ffi.NULL
    definition.made_for = ffi.NULL if made_for is None else text(made_for)
    definition.edge_length, definition.height = edge_length or 0, height or 0
    definition.keep_size, definition.overwrite = keep_size, overwrite
    done = create("dressing", lib.tulle_dress, definition)
    worn = tuple(record_of(WornGarment, row) for row in rows(lib.tulle_dressing_garment_at, done))
    left_out: list[str] = []
    while done.left_out and done.left_out[len(left_out)]:
        left_out.append(text_of(done.left_out[len(left_out)]))
    return Dressing(
        done.height, done.unit, tuple(done.up), tuple(done.forward), worn, tuple(left_out)
    )
