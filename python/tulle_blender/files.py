"""The formats that pass between the extension and the command. It reads only what tulle wrote."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .geometry import Array

_PC2_HEADER = struct.Struct("<12siiffi")


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, allow_nan=False), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


@dataclass(frozen=True)
class Triangles:
    positions: Array
    corners: Array  # 3 vertices a triangle
    uvs: Array | None = None  # 3 by 2 a triangle


def write_obj(path: Path, mesh: Triangles) -> None:
    with path.open("w") as file:
        np.savetxt(file, mesh.positions, "v %.9g %.9g %.9g")
        if mesh.uvs is None:
            np.savetxt(file, mesh.corners + 1, "f %d %d %d")
            return
        uvs, chosen = np.unique(mesh.uvs.reshape(-1, 2), axis=0, return_inverse=True)
        np.savetxt(file, uvs, "vt %.9g %.9g")
        faces = np.stack([mesh.corners, chosen.reshape(-1, 3)], axis=2).reshape(-1, 6)
        np.savetxt(file, faces + 1, "f %d/%d %d/%d %d/%d")


def read_obj(path: Path) -> Triangles:
    rows: dict[bytes, list[list[bytes]]] = {b"v": [], b"vt": [], b"f": []}
    for words in map(bytes.split, path.read_bytes().splitlines()):
        if words and words[0] in rows:
            rows[words[0]].append(words[1:4])
    faces = np.array([[corner.split(b"/")[:2] for corner in face] for face in rows[b"f"]])
    uvs = np.array(rows[b"vt"], float)[faces[:, :, 1].astype(int) - 1] if rows[b"vt"] else None
    return Triangles(np.array(rows[b"v"], float), faces[:, :, 0].astype(int) - 1, uvs)


def read_ply_vertices(path: Path) -> Array:
    """A record of floats for each, by the properties' names."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    count = next(int(words[2]) for words in lines if words[:2] == ["element", "vertex"])
    fields = [(words[2], "<f4") for words in lines if words[:2] == ["property", "float"]]
    return np.frombuffer(body, np.dtype(fields), count)


def columns(records: Array, *names: str) -> Array:
    return np.stack([records[name] for name in names], axis=1).astype(float)


def read_medit(path: Path) -> tuple[Array, Array]:
    """The positions, and 4 vertices a tetrahedron."""
    vertices, _, tets = path.read_text().partition("Vertices")[2].partition("Tetrahedra")
    return (
        np.array(vertices.split()[1:], float).reshape(-1, 4)[:, :3],
        np.array(tets.split()[1:-1], int).reshape(-1, 5)[:, :4] - 1,
    )


def write_pc2_sample(path: Path, index: int, points: Array, frames_apart: float = 1) -> None:
    """Makes it the last sample. The file can be played before and after each call."""
    with path.open("r+b" if index > 0 else "wb") as file:
        file.seek(_PC2_HEADER.size + 12 * len(points) * index)
        file.write(points.astype("<f4").tobytes())
        file.seek(0)
        file.write(_PC2_HEADER.pack(b"POINTCACHE2", 1, len(points), 0, frames_apart, index + 1))


def count_pc2_samples(path: Path) -> int:
    with path.open("rb") as file:
        return int(_PC2_HEADER.unpack(file.read(_PC2_HEADER.size))[5])


def map_pc2(path: Path) -> Array:
    """Its samples, which can be edited in place."""
    numbers = np.memmap(path, "<f4", "r+", _PC2_HEADER.size)
    return numbers.reshape(count_pc2_samples(path), -1, 3)
