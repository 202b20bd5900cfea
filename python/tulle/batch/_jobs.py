"""What a batch runs: scenes, and variations of them."""

import collections
import hashlib
import itertools
import json
import math
import os
import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from .._errors import BadInputError
from .._native import StrPath

Scenes: TypeAlias = StrPath | Iterable[StrPath]

_MOST_JOBS = 1_000_000


def plain(value: Any) -> Any:
    """As JSON holds it, so that NumPy's numbers and paths serve too."""

    def convert(other: Any) -> Any:
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)

    try:
        return json.loads(json.dumps(value, default=convert, allow_nan=False))
    except (TypeError, ValueError):
        raise BadInputError(f"a scene cannot hold {value!r:.200}") from None


@dataclass(frozen=True)
class Job:
    """A scene, with some of its keys replaced: {"objects.dress.material": "silk"}."""

    name: str  # of its folder
    scene: StrPath
    values: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w-]*", self.name) or len(os.fsencode(self.name)) > 255:
            raise BadInputError(f"a job's name is letters, digits, _ and -, not {self.name!r:.300}")
        object.__setattr__(self, "scene", os.path.abspath(self.scene))
        object.__setattr__(self, "values", plain(dict(self.values)))


@dataclass(frozen=True)
class Uniform:
    """Any number from `low` to `high`."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not -math.inf < self.low <= self.high < math.inf:
            raise BadInputError(f"a range must rise, and {self.low} to {self.high} does not")

    def _at(self, share: float) -> float:
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class LogUniform(Uniform):
    """The same, with every factor of ten as likely as any other. It suits a stiffness."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low <= 0:
            raise BadInputError(f"a logarithmic range must start above 0, not at {self.low}")

    def _at(self, share: float) -> float:
        return self.low * math.pow(self.high / self.low, share)


def _name_of(path: Path) -> str:
    name = re.sub(r"^-|[^\w-]", "_", os.path.splitext(path)[0].replace(os.sep, "-"))
    return name.encode()[-200:].decode(errors="ignore")


def scenes(paths: Scenes) -> list[Job]:
    """A job for each file, named by it. Files of the same name take their folders' names too."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = list(dict.fromkeys(Path(os.path.abspath(path)) for path in given))
    namesakes = collections.defaultdict(list)
    for file in files:
        namesakes[_name_of(Path(file.name)).casefold()].append(file)
    names: dict[Path, str] = {}
    for group in namesakes.values():
        above = os.path.commonpath([file.parent for file in group])
        names |= {file: _name_of(file.relative_to(above)) for file in group}
    return [Job(names[file], file) for file in files]


def _choices(key: str, values: Any) -> list[Any]:
    if isinstance(values, Uniform):
        raise BadInputError(f"{key}: a grid takes a list of values; a range needs random draws")
    is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping | set)
    if not (choices := list(values) if is_list else []):
        raise BadInputError(f"{key} needs a list of values, not {values!r:.200}")
    return choices


def _vary(paths: Scenes, variations: Iterable[dict[str, Any]], count: int) -> list[Job]:
    """Names follow from the values, so a batch that grows keeps what it has."""
    bases = scenes(paths)
    if count * len(bases) > _MOST_JOBS:
        raise BadInputError(f"a batch has at most {_MOST_JOBS} scenes, not {count * len(bases)}")
    named = {}
    for values in map(plain, variations):
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
        named[f"-{digest[:12]}" if values else ""] = values
    return [
        Job(job.name + tag, job.scene, values) for job in bases for tag, values in named.items()
    ]


def grid(paths: Scenes, values: Mapping[str, Iterable[Any]]) -> list[Job]:
    """Each scene with every combination of the values."""
    axes = [_choices(key, choices) for key, choices in values.items()]
    rows = (dict(zip(values, row)) for row in itertools.product(*axes))
    return _vary(paths, rows, math.prod(map(len, axes)))


def sample(
    paths: Scenes, values: Mapping[str, Uniform | Iterable[Any]], count: int, seed: int = 0
) -> list[Job]:
    """Each scene with `count` draws, from ranges or lists. Draws that are equal run once.

    A larger count begins with the same draws, and another key leaves these keys' draws alone.
    """
    if count < 1:
        raise BadInputError(f"a sample needs a count from 1, not {count}")
    spaces = {
        key: space if isinstance(space, Uniform) else _choices(key, space)
        for key, space in values.items()
    }

    def draw(index: int, key: str) -> Any:
        # Of all Python's and NumPy's draws, only random() is promised never to change.
        share, space = random.Random(f"{seed}/{index}/{key}").random(), spaces[key]
        if isinstance(space, Uniform):
            return float(f"{space._at(share):.12g}")  # without the last bits, which vary by libm
        return space[int(share * len(space))]

    return _vary(paths, ({key: draw(i, key) for key in spaces} for i in range(count)), count)
