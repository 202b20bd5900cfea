"""Small scenes whose results mechanics gives in closed form. Units are SI."""

import itertools
import json
import math
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

GRAVITY = 9.81
FPS = 60
PC2_HEADER_BYTES = 32


@dataclass
class Runner:
    """Runs scenes of one body with the command, and keeps their reports."""

    command: str
    device: str
    solver: dict[str, str]
    reports: list[dict[str, Any]] = field(default_factory=list)

    def run(self, body: dict[str, Any], mesh: str, seconds: float, **settings: Any) -> Floats:
        """The positions, as (frames, vertices, 3). `mesh` is the text of the body's file."""
        scene = {
            "tulle": 1,
            "frames": round(seconds * settings.get("fps", FPS)),
            **settings,
            "solver": self.solver,
            "objects": [{"name": "body", **body}],
        }
        with tempfile.TemporaryDirectory(prefix="tulle-accuracy-") as name:
            folder = Path(name)
            (folder / (body.get("mesh") or body["curves"])).write_text(mesh)
            (folder / "scene.json").write_text(json.dumps(scene))
            flags = ["-o", str(folder / "out"), "--format", "pc2", "--device", self.device]
            words = [self.command, "run", str(folder / "scene.json"), *flags]
            done = subprocess.run(words, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise SystemExit(done.stderr)
            self.reports.append(json.loads((folder / "out/report.json").read_text()))
            points = np.fromfile(folder / "out/body.pc2", "<f4", offset=PC2_HEADER_BYTES)
        return points.astype(np.float64).reshape(self.reports[-1]["frames"] + 1, -1, 3)


@dataclass(frozen=True)
class Series:
    label: str
    measure: Callable[[Runner, int], float]  # of a count of cells, in the case's unit


@dataclass(frozen=True)
class Case:
    name: str  # of its plot's file
    title: str
    text: str
    quantity: str
    unit: str
    exact: float
    cells_label: str
    cells: tuple[int, ...]
    series: tuple[Series, ...]


def bisect(rising: Callable[[float], float], low: float, high: float) -> float:
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return low


def strip_obj(length: float, cells: int, clamped_cells: int) -> str:
    """Square cells along x and three across z. The clamped ones lie before x = 0."""
    side, rows, row = length / cells, cells + clamped_cells + 1, 4
    lines = [
        f"v {(i - clamped_cells) * side} 0 {k * side}" for i in range(rows) for k in range(row)
    ]
    for i, k in itertools.product(range(rows - 1), range(row - 1)):
        a = i * row + k + 1
        lines += [f"f {a} {a + 1} {a + row + 1}", f"f {a} {a + row + 1} {a + row}"]
    return "\n".join(lines) + "\n"


def block_medit(side: float, cells: tuple[int, int, int]) -> str:
    """Cubes of `side`, each split into the six tetrahedra about its diagonal."""
    numbers = np.arange(math.prod(n + 1 for n in cells)).reshape([n + 1 for n in cells]) + 1
    points = [f"{i * side} {j * side} {k * side} 0" for i, j, k in np.ndindex(numbers.shape)]
    tets = []
    for corner, axes in itertools.product(np.ndindex(cells), itertools.permutations(range(3))):
        path = np.cumsum([corner, *np.eye(3, dtype=int)[list(axes)]], axis=0)
        tets.append(" ".join(str(numbers[tuple(place)]) for place in path) + " 0")
    header = ["MeshVersionFormatted 2", "Dimension 3"]
    body = ["Vertices", str(len(points)), *points, "Tetrahedra", str(len(tets)), *tets]
    return "\n".join([*header, *body, "End\n"])


CLAMP = [{"within": {"min": [-1, -1, -1], "max": [1e-6, 1, 1]}}]


def tip_motion(frames: Floats) -> Floats:
    """The mean displacement, in each frame, of the vertices that start at the largest x."""
    tip = frames[0, :, 0] > frames[0, :, 0].max() - 1e-6
    motion: Floats = (frames - frames[0])[:, tip].mean(axis=1)
    return motion


CARD_LENGTH, CARD_DENSITY, CARD_BEND = 0.12, 0.25, 2e-3


def elastica_droop() -> float:
    """Integrates θ″ = −load·(1 − s)·cos θ from the free end, and finds the angle that levels it."""
    load, steps = CARD_DENSITY * GRAVITY * CARD_LENGTH**3 / CARD_BEND, 2000

    def shoot(angle: float) -> tuple[float, float]:
        curvature = drop = 0.0
        for i in range(steps):
            curvature += load * i / steps * math.cos(angle) / steps
            drop += math.sin(angle - curvature / (2 * steps)) / steps
            angle -= curvature / steps
        return angle, drop

    return CARD_LENGTH * shoot(bisect(lambda angle: shoot(angle)[0], 0, math.pi / 2))[1]


def card_droop(runner: Runner, cells: int) -> float:
    material = {"density": CARD_DENSITY, "stretch": 2e4, "shear": 5e3, "bend": CARD_BEND}
    body = {"type": "cloth", "mesh": "card.obj", "material": material, "pins": CLAMP}
    frames = runner.run(body | {"damping": 40}, strip_obj(CARD_LENGTH, cells, 1), 0.5)
    return -1000 * float(tip_motion(frames)[-1, 1])


BAR_SIDE, BAR_SLENDERNESS, BAR_YOUNG, BAR_DENSITY = 0.02, 8, 5e6, 1000
BAR_LENGTH = BAR_SLENDERNESS * BAR_SIDE
BAR_DROOP = 1.5 * BAR_DENSITY * GRAVITY * BAR_LENGTH**4 / (BAR_YOUNG * BAR_SIDE**2)
BAR_PERIOD = (
    math.tau * BAR_LENGTH**2 / (1.8751**2 * BAR_SIDE) * math.sqrt(12 * BAR_DENSITY / BAR_YOUNG)
)


def bar(cells: int, poisson: float) -> tuple[dict[str, Any], str]:
    material = {"young": BAR_YOUNG, "poisson": poisson, "density": BAR_DENSITY}
    body = {"type": "softbody", "mesh": "bar.mesh", "material": material, "pins": CLAMP}
    return body, block_medit(BAR_SIDE / cells, (BAR_SLENDERNESS * cells, cells, cells))


def bar_droop(runner: Runner, cells: int, poisson: float) -> float:
    body, mesh = bar(cells, poisson)
    return -1000 * float(tip_motion(runner.run(body | {"damping": 80}, mesh, 0.3))[-1, 1])


def bar_period(runner: Runner, cells: int) -> float:
    """The time between the tip's first two descents through its mean depth."""
    fps = 4 * FPS
    depths = -tip_motion(runner.run(*bar(cells, 0.3), 0.25, fps=fps))[:, 1]
    below = depths - depths.mean()
    before = np.flatnonzero((below[:-1] <= 0) & (below[1:] > 0))[:2]
    if len(before) < 2:
        return math.nan
    first, second = before + below[before] / (below[before] - below[before + 1])
    return float(1000 * (second - first) / fps)


STRIP_LENGTH, STRIP_DENSITY, STRIP_STRETCH = 0.8, 0.2, 1000


def strip_extension(runner: Runner, cells: int) -> float:
    material = {"density": STRIP_DENSITY, "stretch": STRIP_STRETCH}
    body = {"type": "cloth", "mesh": "strip.obj", "material": material, "pins": CLAMP}
    mesh = strip_obj(STRIP_LENGTH, cells, 0)
    frames = runner.run(body | {"damping": 80}, mesh, 0.25, gravity=(GRAVITY, 0, 0))
    return 1000 * float(tip_motion(frames)[-1, 0])


ROPE_LENGTH, ROPE_SPAN = 2.0, 1.96


def catenary_sag() -> float:
    """y = a·cosh(x / a) has the length 2a·sinh(span / 2a)."""
    half = bisect(lambda z: math.sinh(z) / z - ROPE_LENGTH / ROPE_SPAN, 1e-6, 10)
    return ROPE_SPAN / (2 * half) * (math.cosh(half) - 1)


def rope_sag(runner: Runner, cells: int) -> float:
    depth = math.sqrt(ROPE_LENGTH**2 - ROPE_SPAN**2) / 2
    lines = [
        f"v {ROPE_SPAN * t / 2} {depth * (abs(t) - 1)} 0" for t in np.linspace(-1, 1, cells + 1)
    ]
    lines.append("l " + " ".join(str(i + 1) for i in range(cells + 1)))
    body = {"type": "cloth", "curves": "rope.obj", "pins": [{"vertices": [0, cells]}]}
    frames = runner.run(body | {"damping": 30}, "\n".join(lines) + "\n", 1)
    return -1000 * float(frames[-1, cells // 2, 1])


FALL_SIDE, FALL_SECONDS = 0.08, 1.5


def fall(runner: Runner, cells: int) -> float:
    mesh = block_medit(FALL_SIDE / cells, (cells, cells, cells))
    frames = runner.run({"type": "softbody", "mesh": "cube.mesh"}, mesh, FALL_SECONDS)
    return float((frames[0] - frames[-1])[:, 1].mean())


CASES = (
    Case(
        "card",
        "A strip of card",
        f"A level strip of {CARD_LENGTH} m is clamped at one end. Its `density` is {CARD_DENSITY} "
        f"kg/m² and its `bend` {CARD_BEND} N·m. The closed form is the elastica, "
        "bend·θ″ = −w·(L − s)·cos θ, for a weight w per area. The clamp is two pinned rows of "
        "vertices, and L counts from the second. The strip bends as if from midway between them, so "
        "the error halves with the cell.",
        "Droop",
        "mm",
        1000 * elastica_droop(),
        "Cells along it",
        (6, 12, 24, 48),
        (Series("", card_droop),),
    ),
    Case(
        "bar",
        "A clamped bar",
        f"A square bar of length L = {BAR_LENGTH} m and side a = {BAR_SIDE} m has a Young's "
        f"modulus E of {BAR_YOUNG / 1e6:g} MPa and a density ρ of {BAR_DENSITY} kg/m³. "
        "Euler–Bernoulli theory gives a droop of 3ρ·g·L⁴ / (2E·a²) at any Poisson's ratio ν. It "
        "leaves out shear, and that the clamp keeps the cross-section from contracting. A slender "
        "part needs two cells across it, or three where it is nearly incompressible.",
        "Droop",
        "mm",
        1000 * BAR_DROOP,
        "Cells across it",
        (2, 3, 4, 5),
        tuple(Series(f"ν = {ratio}", partial(bar_droop, poisson=ratio)) for ratio in (0.3, 0.499)),
    ),
    Case(
        "ringing",
        "The bar's vibration",
        "The same bar, with ν = 0.3, is let go under its weight. Its first mode has a period of "
        "2π·L² / (1.8751²·a) · √(12ρ / E). The tip's first cycle is timed, at 240 frames a second.",
        "Period",
        "ms",
        1000 * BAR_PERIOD,
        "Cells across it",
        (2, 3, 4, 5),
        (Series("", bar_period),),
    ),
    Case(
        "strip",
        "A hanging strip",
        f"A strip of length L = {STRIP_LENGTH} m hangs from one end. Its `density` is "
        f"{STRIP_DENSITY} kg/m² and its `stretch` {STRIP_STRETCH} N/m. By Hooke's law it "
        "lengthens by w·L² / (2·stretch).",
        "Extension",
        "mm",
        1000 * STRIP_DENSITY * GRAVITY * STRIP_LENGTH**2 / (2 * STRIP_STRETCH),
        "Cells along it",
        (8, 16, 32, 64),
        (Series("", strip_extension),),
    ),
    Case(
        "rope",
        "A rope",
        f"A rope of {ROPE_LENGTH:g} m hangs between level pins {ROPE_SPAN} m apart, and starts as "
        "a V. The closed form is the catenary. So shallow a sag magnifies any stretch.",
        "Sag",
        "mm",
        1000 * catenary_sag(),
        "Segments",
        (8, 16, 32, 64),
        (Series("", rope_sag),),
    ),
    Case(
        "fall",
        "A free fall",
        f"A soft cube of {FALL_SIDE} m, with every default, falls for t = {FALL_SECONDS} s. The "
        "closed form is g·t² / 2.",
        "Fall",
        "m",
        GRAVITY * FALL_SECONDS**2 / 2,
        "Cells across it",
        (1, 2, 4),
        (Series("", fall),),
    ),
)
