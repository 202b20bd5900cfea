"""The force and torque on a tool."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, vector
from ._native import ffi, lib


@dataclass(frozen=True)
class Wrench:
    """Means over the last step, along the world's axes."""

    force: Floats  # N
    torque: Floats  # N·m, about `point`
    point: Floats  # m


def wrench_of(call: Callable[..., None], function: Any, about: ArrayLike | None) -> Wrench:
    """`call` gives a C function its world and its tool."""
    wrench = ffi.new("tulle_wrench *")
    call(function, wrench)
    if about is not None:
        lib.tulle_move_wrench(wrench, vector("about", about))
    return Wrench(*(np.array(list(part)) for part in (wrench.force, wrench.torque, wrench.point)))
