"""Small runs in every format, and their OBJ frames, which the other formats must agree with."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

FPS = 30
FRAMES = 6
CLOTH = "Größe & 'cape'"
SIDE = 5


@dataclass
class Mesh:
    points: list[list[float]]
    faces: list[list[int]]
    corner_uvs: list[list[float]]


def read_obj(path: Path) -> Mesh:
    rows = [line.split() for line in path.read_text().splitlines()]
    uvs = [[float(x) for x in row[1:]] for row in rows if row[0] == "vt"]
    faces = [[word.split("/") for word in row[1:]] for row in rows if row[0] == "f"]
    return Mesh(
        [[float(x) for x in row[1:]] for row in rows if row[0] == "v"],
        [[int(corner[0]) - 1 for corner in face] for face in faces],
        [uvs[int(corner[1]) - 1] for face in faces for corner in face if uvs],
    )


def sheet_text() -> str:
    """Quads 0.1 m wide, of which each has UVs of its own: every edge is a seam."""
    lines = [f"v {x / 10} 0 {z / 10}" for z in range(SIDE) for x in range(SIDE)]
    lines += ["vt 0 0", "vt 0 0.5", "vt 1 0.5", "vt 1 0"]
    for at in (SIDE * z + x + 1 for z in range(SIDE - 1) for x in range(SIDE - 1)):
        lines.append(f"f {at}/1 {at + SIDE}/2 {at + SIDE + 1}/3 {at + 1}/4")
    return "\n".join(lines) + "\n"


def run(tulle: str, folder: Path, scene: dict[str, object], *options: str) -> Path:
    folder.mkdir()
    (folder / "sheet.obj").write_text(sheet_text())
    (folder / "pair.mesh").write_text(
        "MeshVersionFormatted 2\nDimension 3\nVertices 5\n0 0 0 0\n.2 0 0 0\n0 .2 0 0\n"
        "0 0 .2 0\n.2 .2 .2 0\nTetrahedra 2\n1 2 3 4 1\n2 3 4 5 2\nEnd\n"
    )
    (folder / "scene.json").write_text(json.dumps({"fps": FPS, "frames": FRAMES} | scene))
    command = [
        tulle,
        "run",
        "scene.json",
        "-o",
        "out",
        "--device",
        "reference",
        *options,
    ]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "out"


def swinging(tulle: str, folder: Path, *options: str, **keys: object) -> Path:
    cloth = {
        "name": CLOTH,
        "type": "cloth",
        "mesh": "sheet.obj",
        "units": "m",
        "up": "y",
    }
    pins = {"pins": [{"vertices": list(range(SIDE))}]}
    return run(tulle, folder, {"objects": [cloth | pins]} | keys, *options)


def cut(tulle: str, folder: Path, *options: str) -> Path:
    jelly = {"name": "jelly", "type": "softbody", "mesh": "pair.mesh"}
    disc = {"object": "jelly", "center": [0.08, 0, 0], "normal": [1, 0, 0], "radius": 9}
    return run(
        tulle,
        folder,
        {"objects": [jelly], "events": [{"time": 0.1, "cut": disc}]},
        *options,
    )
