"""Grasps and sutures."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, floats, pointer, vector
from ._errors import BadInputError
from ._native import defaults, ffi, lib
from ._wrenches import Wrench, wrench_of

if TYPE_CHECKING:
    from ._objects import Object
    from ._worlds import World


@dataclass(frozen=True)
class _Tool:
    world: World = field(repr=False)
    _id: int = field(repr=False)

    def _call(self, function: Any, *arguments: Any) -> None:
        self.world._call(function, (self._id,), *arguments)


def add_tool(kind: str, body: Object, point: ArrayLike, **fields: float) -> int:
    """Returns the id in its handle."""
    definition, handle = defaults(f"{kind}_def"), ffi.new(f"tulle_{kind} *")
    definition.body, definition.point = body._handle, vector("point", point)
    for key, value in fields.items():
        setattr(definition, key, value)
    body.world._call(getattr(lib, f"tulle_add_{kind}"), definition, handle)
    return int(handle.id)


@dataclass(frozen=True)
class Grasp(_Tool):
    """Jaws that hold a part of a body, through cuts too. See `Object.grasp`."""

    def move(self, position: ArrayLike, rotation: ArrayLike | None = None) -> None:
        """During the next step. `rotation` is a quaternion (x, y, z, w), from how it closed."""
        turn = ffi.NULL if rotation is None else pointer(floats("rotation", rotation, 4))
        self._call(lib.tulle_move_grasp, vector("position", position), turn)

    def wrench(self, about: ArrayLike | None = None) -> Wrench:
        """The tissue's pull; by default about the jaws' centre."""
        return wrench_of(self._call, lib.tulle_get_grasp_wrench, about)

    def remove(self) -> None:
        self._call(lib.tulle_remove_grasp)


@dataclass(frozen=True)
class Thread:
    """The bites in order, and then the needle unless the suture is tied. Span i follows point i."""

    points: Floats  # (points, 3), in m
    lengths: Floats  # m of thread in each span, unstretched
    tensions: Floats  # N in each span


@dataclass(frozen=True)
class Suture(_Tool):
    """A thread that slides through its bites with friction. See `Object.suture`."""

    def bite(self, body: Object, point: ArrayLike) -> None:
        """Passes the needle through the body's nearest point, and leaves it at `point`."""
        if body.world._guard is not self.world._guard:
            raise BadInputError(f"{body} is of another world")
        self._call(lib.tulle_add_bite, body._handle, vector("point", point))

    def move(self, point: ArrayLike) -> None:
        """Takes the needle there during the next step."""
        self._call(lib.tulle_move_needle, vector("point", point))

    def tie(self) -> None:
        """Knots the thread at its last bite, and cuts off the rest."""
        self._call(lib.tulle_tie_suture)

    def wrench(self, about: ArrayLike | None = None) -> Wrench:
        """The thread's pull on the needle."""
        return wrench_of(self._call, lib.tulle_get_suture_wrench, about)

    def thread(self) -> Thread:
        thread = ffi.new("tulle_thread *")
        self._call(lib.tulle_get_thread, thread)
        count, spans = thread.point_count, max(thread.point_count - 1, 0)
        return Thread(
            np.array(list(thread.points)[: 3 * count]).reshape(count, 3),
            np.array(list(thread.lengths)[:spans]),
            np.array(list(thread.tensions)[:spans]),
        )

    def remove(self) -> None:
        self._call(lib.tulle_remove_suture)
