"""Keyed transforms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from ._arrays import vector
from ._native import ffi


@dataclass(frozen=True)
class Key:
    """The start shape is turned about the pivot by X, then Y, then Z, and then translated."""

    time: float  # s, by the world's clock
    rotate: ArrayLike = (0, 0, 0)  # degrees
    translate: ArrayLike = (0, 0, 0)  # m


@contextmanager
def c_motion(keys: Sequence[Key], pivot: ArrayLike) -> Iterator[Any]:
    rows = [
        (key.time, vector("rotate", key.rotate), vector("translate", key.translate)) for key in keys
    ]
    c_keys = ffi.new("tulle_key[]", rows)
    yield ffi.new("tulle_motion *", (c_keys, len(rows), vector("pivot", pivot)))
