"""The scene that every solver is given, and what each gives back. Only the standard library."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

FPS = 60
GRAVITY = 9.81  # m/s², toward -y
DENSITY = 0.2  # kg/m²
STRETCH = 1e5  # N/m
EVERY = 5  # frames between those that are judged

Points = list[list[float]]


@dataclass
class Job:
    """A level sheet of 1 m and `size` by `size` vertices, in a vacuum, with its first row pinned."""

    solver: str
    size: int
    frames: int
    substeps: int

    def points(self) -> Points:
        places = [i / (self.size - 1) for i in range(self.size)]
        return [[x, 0.0, z] for z in places for x in places]

    def triangles(self) -> list[list[int]]:
        """Diagonals alternate, so that the mesh leans neither way."""
        triangles = []
        for row in range(self.size - 1):
            for column in range(self.size - 1):
                a = row * self.size + column
                b, c, d = a + 1, a + self.size + 1, a + self.size
                triangles += (
                    [[a, b, d], [b, c, d]] if (row + column) % 2 else [[a, b, c], [a, c, d]]
                )
        return triangles

    def pinned(self) -> list[int]:
        return list(range(self.size))

    def vertex_mass(self) -> float:
        return DENSITY / (self.size - 1) ** 2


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
