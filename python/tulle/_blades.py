"""Blades, which cut the surface that their edge sweeps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, floats, pointer, vector
from ._errors import BadInputError
from ._motion import Key, c_motion
from ._native import defaults, ffi, lib
from ._objects import Object
from ._wrenches import Wrench, wrench_of

if TYPE_CHECKING:
    from ._worlds import World


@dataclass(frozen=True)
class Blade:
    """A handle from `World.add_blade`. Once it is removed, calls raise StaleHandleError."""

    world: World = field(repr=False)
    _id: int

    def _call(self, function: Any, *arguments: Any) -> None:
        self.world._call(function, (self._id,), *arguments)

    def _aim(self, function: Any, position: ArrayLike, rotation: ArrayLike) -> None:
        self._call(function, vector("position", position), list(floats("rotation", rotation, 4)))

    def move(self, position: ArrayLike, rotation: ArrayLike = (0, 0, 0, 1)) -> None:
        """Takes its frame to this pose during the next step. The rotation is x, y, z, w."""
        self._aim(lib.tulle_move_blade, position, rotation)

    def place(self, position: ArrayLike, rotation: ArrayLike = (0, 0, 0, 1)) -> None:
        """As `move`, at once and without cutting on the way."""
        self._aim(lib.tulle_place_blade, position, rotation)

    def pose(self) -> tuple[Floats, Floats]:
        """The position and rotation of its frame."""
        position, rotation = np.zeros(3), np.zeros(4)
        self._call(lib.tulle_get_blade_pose, pointer(position), pointer(rotation))
        return position, rotation

    def wrench(self, about: ArrayLike | None = None) -> Wrench:
        """Of the bodies on its edge and its flat; by default about its pivot."""
        return wrench_of(self._call, lib.tulle_get_blade_wrench, about)

    def remove(self) -> None:
        self._call(lib.tulle_remove_blade)


def add_blade(
    world: World,
    edge: ArrayLike,
    back: ArrayLike | None,
    thickness: float,
    bodies: Iterable[Object] | None,
    keys: Sequence[Key],
    pivot: ArrayLike,
) -> Blade:
    definition, handle = defaults("blade_def"), ffi.new("tulle_blade *")
    points = floats("edge", edge, None, 3)
    lists = {"edge": pointer(points)}
    if back is not None:
        lists["back"] = pointer(floats("back", back, len(points), 3))
    if bodies is not None:
        chosen = list(bodies)
        for body in chosen:
            if body.world._guard is not world._guard:
                raise BadInputError(f"{body} is of another world")
        lists["bodies"] = ffi.new("tulle_object[]", [body._handle for body in chosen])
        definition.body_count = len(chosen)
    for name, numbers in lists.items():
        setattr(definition, name, numbers)
    definition.point_count, definition.thickness = len(points), thickness
    with c_motion(keys, pivot) as motion:
        definition.motion = motion[0]
        world._call(lib.tulle_add_blade, definition, handle)
    return Blade(world, handle.id)
