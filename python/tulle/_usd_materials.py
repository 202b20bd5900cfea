"""A USD mesh as an OBJ, with its UVs and colours, and its preview surfaces as an MTL."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Ar, UsdGeom, UsdShade  # type: ignore[import-untyped]

from ._arrays import Floats, Indices

# UsdPreviewSurface's inputs: MTL's statement for the value, and for the texture.
_STATEMENTS = {
    "diffuseColor": ("Kd", "map_Kd"),
    "emissiveColor": ("Ke", "map_Ke"),
    "opacity": ("d", "map_d"),
    "roughness": ("Pr", "map_Pr"),
    "metallic": ("Pm", "map_Pm"),
    "normal": (None, "norm"),
}
_DEFAULTS = {"diffuseColor": (0.18, 0.18, 0.18), "roughness": 0.5}


def _numbers(values: Any) -> str:
    return " ".join(f"{value:.7g}" for value in np.ravel(values))


def _source(shader: Any, name: str) -> Any:
    """The attribute that gives an input its value, through any connections; or None."""
    given = shader.GetInput(name)
    return next(iter(given.GetValueProducingAttributes()), None) if given else None


def _value(shader: Any, name: str, default: Any = None) -> Any:
    source = _source(shader, name)
    value = source.Get() if source else None
    return default if value is None else value


def _upstream(shader: Any, name: str, kind: str) -> Any:
    source = _source(shader, name)
    other = UsdShade.Shader(source.GetPrim()) if source else None
    return other if other and other.GetShaderId() == kind else None


class _Library:
    def __init__(self, mesh: Path) -> None:
        self.path = mesh.with_name(re.sub(r"[\s#]", "_", mesh.stem) + ".materials.mtl")
        self.names: dict[str, str] = {}  # by the material's path
        self.uv_names: list[str] = []  # the primvars that its textures read
        self._copies: dict[str, str] = {}
        self._lines: list[str] = []

    def _copy(self, asset: Any) -> str | None:
        """Through the resolver, which also reaches into a .usdz."""
        path = asset.resolvedPath if asset else ""
        if path and path not in self._copies:
            opened = Ar.GetResolver().OpenAsset(Ar.ResolvedPath(path))
            extension = re.sub(r"\W", "", path.rpartition(".")[2])
            stem = self.path.name.removesuffix(".materials.mtl")
            self._copies[path] = f"{stem}.texture{len(self._copies)}.{extension}"
            self.path.with_name(self._copies[path]).write_bytes(opened.Read(opened.GetSize(), 0))
        return self._copies.get(path)

    def _add_texture(self, statement: str, texture: Any, output: str) -> None:
        options = f" -imfchan {output}" if output in ("g", "b") else ""
        if transform := _upstream(texture, "st", "UsdTransform2d"):
            options += f" -s {_numbers(_value(transform, 'scale', (1, 1)))} 1"
            options += f" -o {_numbers(_value(transform, 'translation', (0, 0)))} 0"
        start = (transform, "in") if transform else (texture, "st")
        if reader := _upstream(*start, "UsdPrimvarReader_float2"):
            self.uv_names.append(str(_value(reader, "varname", "st")))
        if name := self._copy(_value(texture, "file")):
            self._lines.append(f"{statement}{options} {name}")

    def add(self, material: Any) -> str:
        if not material:
            return "default"
        if (path := str(material.GetPath())) in self.names:
            return self.names[path]
        name = material.GetPrim().GetName()
        self.names[path] = name = path if name in self.names.values() else name
        self._lines.append(f"newmtl {name}")
        surface = material.ComputeSurfaceSource()[0]
        if not surface or surface.GetShaderId() != "UsdPreviewSurface":
            return str(name)
        for key, (of_value, of_texture) in _STATEMENTS.items():
            value = _value(surface, key, _DEFAULTS.get(key))
            if texture := _upstream(surface, key, "UsdUVTexture"):
                self._add_texture(of_texture, texture, _source(surface, key).GetBaseName())
                value = np.ravel(_value(texture, "scale", (1, 1, 1)))[: 3 if "Color" in key else 1]
            if of_value and value is not None:
                self._lines.append(f"{of_value} {_numbers(value)}")
        return str(name)

    def write(self) -> None:
        self.path.write_text("".join(f"{line}\n" for line in self._lines), encoding="utf-8")


def _at_corners(primvar: Any, time: Any, places: dict[str, Any]) -> Floats | None:
    """(triangles, 3, width), or None for a primvar that is absent or does not fit."""
    values = primvar.ComputeFlattened(time) if primvar and primvar.HasAuthoredValue() else None
    indices = places[primvar.GetInterpolation()] if values else None
    if not values or indices is None or indices.max() >= len(values):
        return None
    picked: Floats = np.array(values, float)[indices]
    return picked


def _places(prim: Any, time: Any, triangles: Indices) -> dict[str, Any]:
    """By interpolation: each corner's index into a primvar. The triangles are face after face."""
    mesh = UsdGeom.Mesh(prim)
    sizes = np.array(mesh.GetFaceVertexCountsAttr().Get(time))
    vertices = np.array(mesh.GetFaceVertexIndicesAttr().Get(time))
    counts = np.maximum(sizes - 2, 0)
    holes = np.array(mesh.GetHoleIndicesAttr().Get(time) or [], int)
    counts[np.isin(np.arange(len(sizes)), holes)] = 0
    faces = np.repeat(np.arange(len(sizes)), counts)[:, None].repeat(3, axis=1)
    corners = (np.cumsum(sizes) - sizes)[faces]
    while (behind := vertices[corners] != triangles).any():
        corners += behind
    by_vertex = {"vertex": triangles, "varying": triangles}
    return by_vertex | {"constant": 0 * faces, "uniform": faces, "faceVarying": corners}


def _bind(prim: Any, time: Any, faces: Any, library: _Library) -> list[str]:
    """Each triangle's material."""
    binding = UsdShade.MaterialBindingAPI(prim)
    names = np.full(len(faces), library.add(binding.ComputeBoundMaterial()[0]), object)
    for subset in binding.GetMaterialBindSubsets():
        material = UsdShade.MaterialBindingAPI(subset.GetPrim()).ComputeBoundMaterial()[0]
        names[np.isin(faces, subset.GetIndicesAttr().Get(time) or [])] = library.add(material)
    return list(names)


def write_obj(path: Path, prim: Any, time: Any, positions: Floats, triangles: Indices) -> None:
    places, library = _places(prim, time, triangles), _Library(path)
    names = _bind(prim, time, places["uniform"][:, 0], library)
    primvars = UsdGeom.PrimvarsAPI(prim)
    sets = [primvars.GetPrimvar(name) for name in (*library.uv_names, "st")]
    sets += [each for each in primvars.GetPrimvars() if each.GetTypeName() == "texCoord2f[]"]
    uvs = _at_corners(next((each for each in sets if each), None), time, places)
    # USD shows displayColor only on a mesh without materials, so it must not tint one.
    colors = (
        None if library.names else _at_corners(primvars.GetPrimvar("displayColor"), time, places)
    )
    if colors is not None:
        linear = np.ones_like(positions)
        linear[triangles] = colors.clip(0, 1)
        srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        positions = np.hstack([positions, srgb])
    corners = (triangles + 1).astype(str)
    with open(path, "w", encoding="utf-8") as file:
        if library.names:
            library.write()
            file.write(f"mtllib {library.path.name}\n")
        np.savetxt(file, positions, "v" + " %.9g" * positions.shape[1])
        if uvs is not None:
            distinct, indices = np.unique(uvs[..., :2].reshape(-1, 2), axis=0, return_inverse=True)
            np.savetxt(file, distinct, "vt %.9g %.9g")
            corners = np.char.add(
                np.char.add(corners, "/"), (indices.reshape(-1, 3) + 1).astype(str)
            )
        for i, words in enumerate(corners):
            if library.names and (i == 0 or names[i] != names[i - 1]):
                file.write(f"usemtl {names[i]}\n")
            file.write(f"f {' '.join(words)}\n")
