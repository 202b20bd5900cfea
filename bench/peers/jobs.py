"""The scenes that every solver is given, and what each gives back. Only the standard library."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

FPS = 60
GRAVITY = 9.81  # m/s², toward -y
DENSITY = 0.2  # kg/m²
STRETCH = 1e5  # N/m
EVERY = 5  # frames between those that are judged

# The skirt, in m. It starts level at y = 0, and its hips are a ball on the Y axis.
WAIST_RADIUS = 0.12
SKIRT_LENGTH = 0.5
HIPS_HEIGHT = -0.14
HIPS_RADIUS = 0.17
THICKNESS = 0.004

Points = list[list[float]]


@dataclass
class Job:
    """A level cloth in a vacuum, with its first row pinned.

    The "sheet" has 1 m and `size` vertices each way, and meets nothing. The "skirt" is a circle
    skirt, which drapes over the hips and folds against itself.
    """

    solver: str
    scene: str
    size: int
    frames: int
    substeps: int

    def is_skirt(self) -> bool:
        return self.scene == "skirt"

    def rows(self) -> int:
        return max(3 * self.size // 8, 2) if self.is_skirt() else self.size

    def columns(self) -> int:
        return 3 * self.size // 2 if self.is_skirt() else self.size

    def point(self, row: int, column: int) -> list[float]:
        along = row / (self.rows() - 1)
        if not self.is_skirt():
            return [column / (self.size - 1), 0.0, along]
        radius = WAIST_RADIUS * (1 + SKIRT_LENGTH / WAIST_RADIUS) ** along
        turn = 2 * math.pi * column / self.columns()
        # A slight wave decides where it folds.
        wave = 0.01 * along * math.sin(7 * turn)
        return [radius * math.cos(turn), wave, radius * math.sin(turn)]

    def points(self) -> Points:
        return [self.point(r, c) for r in range(self.rows()) for c in range(self.columns())]

    def triangles(self) -> list[list[int]]:
        """Diagonals alternate, so that the mesh leans neither way."""
        triangles, width = [], self.columns()
        for row in range(self.rows() - 1):
            for column in range(width if self.is_skirt() else width - 1):
                a, b = row * width + column, row * width + (column + 1) % width
                c, d = b + width, a + width
                triangles += (
                    [[a, b, d], [b, c, d]] if (row + column) % 2 else [[a, b, c], [a, c, d]]
                )
        return triangles

    def pinned(self) -> list[int]:
        return list(range(self.columns()))

    def edge(self) -> float:
        """The side of a square of a vertex's mean area, in m."""
        if not self.is_skirt():
            return 1 / (self.size - 1)
        area = math.pi * SKIRT_LENGTH * (SKIRT_LENGTH + 2 * WAIST_RADIUS)
        return math.sqrt(area / ((self.rows() - 1) * self.columns()))

    def vertex_mass(self) -> float:
        return DENSITY * self.edge() ** 2


@dataclass
class Outcome:
    version: str
    ms_per_frame: float
    poses: list[Points]  # at each multiple of EVERY, from the first


def save(path: Path, record: Job | Outcome) -> None:
    path.write_text(json.dumps(asdict(record)))


def read_job(folder: Path) -> Job:
    return Job(**json.loads((folder / "job.json").read_text()))


def time_frames(
    job: Job, version: str, step: Callable[[], object], pose: Callable[[], Points]
) -> Outcome:
    """Only `step` is on the clock."""
    seconds, poses = 0.0, []
    for frame in range(1, job.frames + 1):
        start = time.perf_counter()
        step()
        seconds += time.perf_counter() - start
        if frame % EVERY == 0:
            poses.append(pose())
    return Outcome(version, 1000 * seconds / job.frames, poses)
