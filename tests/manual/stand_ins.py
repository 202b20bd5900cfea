"""Tiny files for those that the manual's examples name, and scenes around its JSON fragments."""

import json
import re
import struct
from pathlib import Path
from typing import Any

from pages import SOURCE

SIDE = 5  # vertices along the sheet
CORNERS = [(x, y, z) for x in (-0.04, 0.04) for y in (0.06, 0.14) for z in (-0.04, 0.04)]
BOX_FACES = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
BOX_TETRAHEDRA = ["1 2 4 8", "1 2 6 8", "1 3 4 8", "1 3 7 8", "1 5 6 8", "1 5 7 8"]


def faces_with_uvs(faces: list[str]) -> list[str]:
    return ["f " + re.sub(r"\d+", r"\g<0>/\g<0>", face) for face in faces]


def sheet() -> str:
    """It lies over the box, and each row of faces is a group."""
    grid = [(u / (SIDE - 1), v / (SIDE - 1)) for v in range(SIDE) for u in range(SIDE)]
    lines = [f"v {0.2 * u - 0.1} 0.15 {0.1 - 0.2 * v}\nvt {u} {v}" for u, v in grid]
    for row, group in enumerate(["hem", "lining", "collar", "cuffs"]):
        firsts = range(row * SIDE + 1, (row + 1) * SIDE)
        quads = [f"{i} {i + 1} {i + SIDE + 1} {i + SIDE}" for i in firsts]
        lines += [f"g {group}", *faces_with_uvs(quads)]
    return "\n".join(lines) + "\n"


def box() -> str:
    lines = [f"v {x} {y} {z}\nvt {x + 0.5} {y + z}" for x, y, z in CORNERS]
    return "\n".join([*lines, "g hands", *faces_with_uvs(BOX_FACES)]) + "\n"


def solid_box() -> str:
    nodes = [f"{i + 1} {x} {y} {z}" for i, (x, y, z) in enumerate(CORNERS)]
    cells = [f"{i + 1} 4 1 {1 + i % 2} {ends}" for i, ends in enumerate(BOX_TETRAHEDRA)]
    head = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", "8"]
    return "\n".join([*head, *nodes, "$EndNodes", "$Elements", "6", *cells, "$EndElements", ""])


def still_box_cache() -> bytes:
    head = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(CORNERS), 0, 1, 1)
    return head + b"".join(struct.pack("<3f", *corner) for corner in CORNERS)


def cloth(name: str, height: float = 0) -> dict[str, Any]:
    return {
        "name": name,
        "type": "cloth",
        "mesh": "dress.obj",
        "translate": [0, height, 0],
    }


BODY = {"name": "body", "type": "collider", "mesh": "body.obj"}
LIVER = {"name": "liver", "type": "softbody", "mesh": "liver.msh"}
CLOTH_NAMES = ["cape", "coat", "drape", "flag", "hair", "lining", "skirt"]
CAST = [BODY, LIVER, *(cloth(name, 0.02 * i) for i, name in enumerate(CLOTH_NAMES))]
HUNG = [cloth("dress") | {"pins": [{"group": "hem"}], "damping": 5}, BODY]
HAT = "vertex 0 300 0\nvertex 0 300 99\nvertex 99 300 0"

FILES: dict[str, str | bytes] = {
    "scene.json": json.dumps({"objects": HUNG}),
    "surgery.json": json.dumps({"objects": [LIVER]}),
    "dress.obj": sheet(),
    "dress_fine.obj": sheet(),
    "coat.obj": sheet(),
    "body.obj": box(),
    "liver.obj": box(),
    "liver.msh": solid_box(),
    "body.pc2": still_box_cache(),
    "hat.stl": f"solid\nfacet normal 0 1 0\nouter loop\n{HAT}\nendloop\nendfacet\nendsolid\n",
    "glue.png": (SOURCE / "examples/forces/dabs.png").read_bytes(),
}


def provide(text: str, folder: Path) -> None:
    """Makes each file that the text names and the folder lacks, and those that they name."""
    for name, content in FILES.items():
        if re.search(rf"(?<![\w/.-]){re.escape(name)}", text) and not (folder / name).exists():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
            provide(str(content), folder)


def scene_around(fragment: str, top_keys: set[str]) -> dict[str, Any]:
    """A fragment is a scene, an object, or some keys of a scene or of a cloth."""
    keys: dict[str, Any] = json.loads(fragment if fragment[0] == "{" else f"{{{fragment}}}")
    if "objects" in keys:
        return keys
    if "type" in keys:
        return {"objects": [keys]}
    if keys.keys() <= top_keys:
        named = [one for one in CAST if f'"{one["name"]}"' in fragment]
        return keys | {"objects": named or HUNG}
    return {"objects": [cloth("dress") | keys]}


def frames_for(fragment: str) -> int:
    """Enough, at 60 a second, to pass each time that it gives, or to come to rest."""
    if "stop_at_rest" in fragment:
        return 600
    times = re.findall(r'"(?:time|start|end)": ([\d.]+)', fragment)
    return 3 + int(60 * max(map(float, times), default=0))
