"""Cloths, soft bodies and colliders."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, Indices, copy_of, floats, integers, pointer, vector
from ._attributes import Kind, Settings
from ._errors import BadInputError
from ._meshes import Surface, surface_of
from ._motion import Key, c_motion
from ._native import Guard, StrPath, c_choice, c_text, call, create, defaults, ffi, lib, sized
from ._snapshots import Snapshot
from ._tools import Grasp, Suture, add_tool
from ._wrenches import Wrench, wrench_of

if TYPE_CHECKING:
    from ._worlds import World

_CUT_MODES = {"split": lib.TULLE_CUT_SPLIT, "remove": lib.TULLE_CUT_REMOVE}
_FITS = {
    "strain": lib.TULLE_FIT_STRAIN,
    "stress": lib.TULLE_FIT_STRESS,
    "pressure": lib.TULLE_FIT_PRESSURE,
}


@dataclass(frozen=True)
class Object(Settings):
    """A handle to something in a world. Its vertices and triangles keep the order given.

    The arrays that it returns are copies. Once it is removed, calls raise StaleHandleError.
    """

    world: World = field(repr=False)
    _handle: tuple[int, int] = field(repr=False)
    kind: Kind
    name: str

    def _owner(self) -> tuple[Guard, Any, tuple[int, int], str]:
        return self.world._guard, self.world._pointer, self._handle, self.kind

    def _call(self, function: Any, *arguments: Any) -> None:
        self.world._call(function, self._handle, *arguments)

    def _counts(self) -> list[int]:
        counts = ffi.new("size_t[2]")
        self._call(lib.tulle_count, counts, counts + 1)
        return list(counts)

    # The world stays locked from counting to the call, since a cut changes the count.
    def _get_vectors(self, function: Any, *others: Any) -> Floats:
        with self.world._guard:
            values = np.zeros((self.vertex_count, 3))
            self._call(function, 0, len(values), pointer(values), *others)
        return values

    def _set_vectors(self, function: Any, name: str, values: ArrayLike) -> None:
        with self.world._guard:
            array = floats(name, values, self.vertex_count, 3)
            self._call(function, 0, len(array), pointer(array))

    @property
    def vertex_count(self) -> int:
        """0 for a collider that is no mesh."""
        return self._counts()[0]

    @property
    def triangle_count(self) -> int:
        return self._counts()[1]

    def remove(self) -> None:
        with self.world._guard:
            self._call(lib.tulle_remove)
            del self.world._entries[self._handle]

    def positions(self) -> Floats:
        """(vertices, 3), in m."""
        return self._get_vectors(lib.tulle_get_positions)

    def velocities(self) -> Floats:
        """(vertices, 3), in m/s."""
        return self._get_vectors(lib.tulle_get_velocities)

    def contact_forces(self) -> Floats:
        """(vertices, 3), in N: the mean over the last step."""
        return self._get_vectors(lib.tulle_get_contacts, ffi.NULL, ffi.NULL)

    def wrench(self, about: ArrayLike | None = None) -> Wrench:
        """Of contact on a collider whose "force_sensor" is on; by default about its centre."""
        return wrench_of(self._call, lib.tulle_get_wrench, about)

    def set_positions(self, positions: ArrayLike) -> None:
        """A teleport, which adds no velocity. Pinned vertices stay at their new places."""
        self._set_vectors(lib.tulle_set_positions, "positions", positions)

    def set_velocities(self, velocities: ArrayLike) -> None:
        self._set_vectors(lib.tulle_set_velocities, "velocities", velocities)

    def triangles(self) -> Indices:
        """(triangles, 3), into `positions`. A soft body's are its boundary."""
        shape = sized("object_def")
        with self.world._guard:
            self._call(lib.tulle_get_shape, shape)
            return copy_of(shape.triangles, shape.triangle_count, 3)

    def tets(self) -> Indices:
        """(tets, 4) of a soft body, each of positive volume at rest."""
        count = ffi.new("size_t *")
        with self.world._guard:
            self._call(lib.tulle_count_tets, count)
            tets = np.zeros((count[0], 4), np.uint32)
            self._call(lib.tulle_get_tets, 0, len(tets), pointer(tets), ffi.NULL)
        return tets

    def surface(self) -> Surface:
        """What to draw of a cloth or a soft body."""
        surface = ffi.new("tulle_surface **")
        with self.world._guard:
            self._call(lib.tulle_get_surface, 0, surface)
            return surface_of(surface[0])

    def fit(self, what: Literal["strain", "stress", "pressure"] = "strain") -> Floats:
        """For each vertex: a ratio; N/m in cloth and Pa in a soft body; or Pa."""
        choice = c_choice("what", what, _FITS)
        with self.world._guard:
            fits = np.zeros(self.vertex_count)
            self._call(lib.tulle_get_fit, choice, lib.TULLE_PER_VERTEX, pointer(fits), len(fits))
        return fits

    def set_fabric(self, fabric: StrPath, triangles: ArrayLike | None = None) -> None:
        """Gives a preset, or a fabric's .json file, to some triangles of a cloth or to all."""
        is_file = os.fspath(fabric).lower().endswith(".json")
        struct = defaults("fabric")
        call(lib.tulle_fabric_read if is_file else lib.tulle_fabric_preset, c_text(fabric), struct)
        if triangles is None:
            self._call(lib.tulle_set_fabric, struct, ffi.NULL, 0)
        else:
            chosen = integers("triangles", triangles, None)
            self._call(lib.tulle_set_fabric, struct, pointer(chosen), len(chosen))

    def attach_plugin(self, name: str, path: StrPath) -> None:
        """Runs a .cl file or a shared object on this body. It gains "plugins.NAME." attributes."""
        plugin = create("plugin", lib.tulle_plugin_load, c_text(path))
        self._call(lib.tulle_attach_plugin, c_text(name), plugin)

    def pin(
        self, vertices: ArrayLike, keys: Sequence[Key] = (), pivot: ArrayLike = (0, 0, 0)
    ) -> None:
        """Holds vertices where they are now. They follow `keys`, and then the object's motion."""
        indices = integers("vertices", vertices, None)
        with c_motion(keys, pivot) as motion:
            self._call(lib.tulle_pin, pointer(indices), len(indices), motion)

    def unpin(self, vertices: ArrayLike) -> None:
        indices = integers("vertices", vertices, None)
        self._call(lib.tulle_unpin, pointer(indices), len(indices))

    def set_motion(self, keys: Sequence[Key], pivot: ArrayLike = (0, 0, 0)) -> None:
        """A keyed transform, which moves a collider whole and carries a body's pins."""
        with c_motion(keys, pivot) as motion:
            self._call(lib.tulle_set_motion, motion)

    def sweep(self, poses: ArrayLike) -> None:
        """Moves a mesh collider, or a body's pins, through (poses, vertices, 3) in the next step.

        The poses are evenly spaced in time, and the last is reached at the step's end.
        """
        with self.world._guard:
            array = floats("poses", poses, None, self.vertex_count, 3)
            self._call(lib.tulle_sweep, pointer(array), len(array))

    def guide(self, start: ArrayLike, end: ArrayLike) -> None:
        """Pulls a cloth's coarse shape toward a moving pose, (vertices, 3), in the next step."""
        with self.world._guard:
            first = floats("start", start, self.vertex_count, 3)
            last = floats("end", end, self.vertex_count, 3)
            self._call(lib.tulle_guide, pointer(first), pointer(last))

    def follow(self, pose_at: Callable[[float], ArrayLike] | None, rate: float = 60) -> None:
        """Sweeps it in each step through `pose_at(time)`, at least `rate` times a second.

        None ends that.
        """
        if not 0 < rate < math.inf:
            raise BadInputError(f"rate must be above 0, not {rate}")
        with self.world._guard:
            if self.vertex_count == 0:
                raise BadInputError(f"{self.name!r} is no mesh, so only set_motion moves it")
            follower = None if pose_at is None else (pose_at, rate)
            self.world._entries[self._handle].follower = follower

    def cut(
        self,
        center: ArrayLike,
        normal: ArrayLike,
        radius: float,
        mode: Literal["split", "remove"] = "split",
    ) -> None:
        """Parts a body on a disc, or deletes each element that it meets. Vertices are appended."""
        disc = ffi.new("tulle_disc *", (vector("center", center), vector("normal", normal), radius))
        self._call(lib.tulle_cut, c_choice("mode", mode, _CUT_MODES), disc)

    def grasp(self, point: ArrayLike, radius: float = 0.005, stiffness: float = 1e4) -> Grasp:
        """Closes jaws on the part of a body within `radius` m of a point. `stiffness` is in N/m."""
        return Grasp(self.world, add_tool("grasp", self, point, radius=radius, stiffness=stiffness))

    def suture(
        self,
        point: ArrayLike,
        *,
        length: float = 0,
        stiffness: float = 50,
        friction: float = 0.2,
        grip: float = 0.01,
        hold: float = math.inf,
    ) -> Suture:
        """Knots a thread of `length` m at the body's nearest point. The other forces are in N.

        `stiffness` is for a strain of 1, each bite clasps the thread with `grip`, and the needle's
        end pays thread out past a tension of `hold`.
        """
        fields = {"stiffness": stiffness, "friction": friction, "grip": grip, "hold": hold}
        return Suture(self.world, add_tool("suture", self, point, length=length, **fields))

    def snapshot(self) -> Snapshot:
        with self.world._guard:
            arguments = self.world._pointer, self._handle
            return Snapshot(create("snapshot", lib.tulle_snapshot_take, *arguments))

    def restore(self, snapshot: Snapshot) -> None:
        """Makes a body of the same kind into the snapshot's, at rest."""
        self._call(lib.tulle_snapshot_restore, snapshot._pointer)
