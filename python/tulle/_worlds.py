"""A world holds objects and steps them together."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import floats, integers, pointer, vector
from ._attributes import Kind, Settings
from ._blades import Blade, add_blade
from ._devices import Device, DeviceChoice, describe, world_def
from ._errors import BadInputError
from ._motion import Key
from ._native import Closable, Guard, c_text, call, create, defaults, ffi, lib, record_of
from ._objects import Object
from ._queries import Query

_WHOLE_WORLD = (2**32 - 1, 2**32 - 1)
_MOST_POSES = 1000  # in a step, for an object that follows a function
_ADDERS = {
    "cloth": (lib.tulle_add_cloth, "object_def"),
    "collider": (lib.tulle_add_collider, "object_def"),
    "softbody": (lib.tulle_add_softbody, "softbody_def"),
}


@dataclass(frozen=True)
class StepStats:
    substeps: int
    replays: int  # times that the frame was thrown away and run again
    own_stretch: float  # the solver's own strain at the 99th percentile
    forced: int  # substeps in which contact could not meet every demand
    crossings: int  # edges through triangles at the end, among things that collide
    is_implicit: bool  # the frame took implicit steps, and not substeps of projection
    iterations: int  # of conjugate gradients, in all its implicit steps
    residual: float  # the largest that a solve left, as a share of its first; 0 in projection
    missed_tolerance: bool  # its method's tolerance was not reached
    jumps: int  # objects whose move was taken as a cut between shots
    islands: int  # sets of bodies that cannot touch one another, and are stepped apart
    sleeping_islands: int  # those of them that were at rest, and not stepped


@dataclass
class _Entry:
    """What Python alone knows of an object. The states that can revive it share this."""

    kind: Kind
    name: str
    follower: tuple[Callable[[float], ArrayLike], float] | None = None  # a function and its rate


class State:
    """Everything about a world at one instant, from `World.save`."""

    def __init__(self, pointer: Any, entries: dict[tuple[int, int], _Entry]) -> None:
        self._pointer, self._entries = pointer, entries


def _counted(counter: str, field: str, array: Any) -> dict[str, Any]:
    return {counter: len(array), field: pointer(array)}


def _points(positions: ArrayLike) -> dict[str, Any]:
    return _counted("vertex_count", "positions", floats("positions", positions, None, 3))


def _triangles(triangles: ArrayLike) -> dict[str, Any]:
    return _counted("triangle_count", "triangles", integers("triangles", triangles, None, 3))


class World(Settings, Closable):
    """Calls from several threads take turns, and each frees the GIL."""

    def __init__(self, device: DeviceChoice = "auto") -> None:
        world = create("world", lib.tulle_world_create, world_def(device))
        self._adopt(Guard(world), world)

    def _adopt(self, guard: Guard, world: Any) -> None:
        self._guard, self._pointer = guard, world
        self._entries: dict[tuple[int, int], _Entry] = {}

    def _owner(self) -> tuple[Guard, Any, tuple[int, int], str]:
        return self._guard, self._pointer, _WHOLE_WORLD, "world"

    def _call(self, function: Any, *arguments: Any) -> None:
        with self._guard:
            call(function, self._pointer, *arguments)

    def _note(self, handle: Any, kind: Kind, name: str) -> Object:
        self._entries[handle.slot, handle.generation] = _Entry(kind, name)
        return Object(self, (handle.slot, handle.generation), kind, name)

    def _add(self, kind: Kind, name: str, **fields: Any) -> Object:
        function, def_kind = _ADDERS[kind]
        fields["name"] = c_text(name) if name else ffi.NULL
        definition, handle = defaults(def_kind), ffi.new("tulle_object *")
        for key, value in fields.items():
            setattr(definition, key, value)
        with self._guard:
            self._call(function, definition, handle)
            return self._note(handle, kind, name)

    @property
    def device(self) -> Device:
        with self._guard:
            return describe(lib.tulle_world_device, self._pointer)

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        with self._guard:
            return float(lib.tulle_world_time(self._pointer))

    @property
    def last_step(self) -> StepStats:
        with self._guard:
            return record_of(StepStats, lib.tulle_world_last_step(self._pointer))

    @property
    def objects(self) -> list[Object]:
        """In the order of their adding."""
        with self._guard:
            return [Object(self, key, each.kind, each.name) for key, each in self._entries.items()]

    def add_cloth(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        uvs: ArrayLike | None = None,
        *,
        name: str = "",
    ) -> Object:
        """From (vertices, 3) in m, (triangles, 3), and UVs of (triangles, 3, 2)."""
        fields = _points(positions) | _triangles(triangles)
        if uvs is not None:
            fields["uvs"] = pointer(floats("uvs", uvs, fields["triangle_count"], 3, 2))
        return self._add("cloth", name, **fields)

    def add_softbody(
        self,
        positions: ArrayLike,
        *,
        tets: ArrayLike | None = None,
        regions: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        spacing: float = 0,
        name: str = "",
    ) -> Object:
        """From (tets, 4), each with a region's tag; or from the triangles of a closed surface.

        A surface is filled with tetrahedra of about `spacing` m; 0 suits the shape.
        """
        fields = _points(positions)
        if (tets is None) == (triangles is None):
            raise BadInputError("a soft body takes either tets or triangles")
        if triangles is not None:
            fields |= _triangles(triangles)
        if tets is not None:
            fields |= _counted("tet_count", "tets", integers("tets", tets, None, 4))
        if regions is not None:
            tags = integers("regions", regions, fields.get("tet_count", 0), dtype=np.int32)
            fields["regions"] = pointer(tags)
        return self._add("softbody", name, spacing=spacing, **fields)

    def add_collider(self, positions: ArrayLike, triangles: ArrayLike, *, name: str = "") -> Object:
        return self._add("collider", name, **_points(positions), **_triangles(triangles))

    def add_plane(
        self, point: ArrayLike = (0, 0, 0), normal: ArrayLike = (0, 1, 0), *, name: str = ""
    ) -> Object:
        """The normal points to the free side."""
        fields = {"point": vector("point", point), "normal": vector("normal", normal)}
        return self._add("collider", name, shape=lib.TULLE_SHAPE_PLANE, **fields)

    def add_sphere(self, center: ArrayLike, radius: float, *, name: str = "") -> Object:
        fields = {"point": vector("center", center), "radius": radius}
        return self._add("collider", name, shape=lib.TULLE_SHAPE_SPHERE, **fields)

    def add_capsule(
        self, start: ArrayLike, end: ArrayLike, radius: float, *, name: str = ""
    ) -> Object:
        fields = {"point": vector("start", start), "end": vector("end", end), "radius": radius}
        return self._add("collider", name, shape=lib.TULLE_SHAPE_CAPSULE, **fields)

    def add_box(self, center: ArrayLike, size: ArrayLike, *, name: str = "") -> Object:
        """`size` has its whole sides along x, y and z."""
        half_size = [side / 2 for side in vector("size", size)]
        fields = {"point": vector("center", center), "half_size": half_size}
        return self._add("collider", name, shape=lib.TULLE_SHAPE_BOX, **fields)

    def add_blade(
        self,
        edge: ArrayLike,
        back: ArrayLike | None = None,
        *,
        thickness: float = 0,
        bodies: Iterable[Object] | None = None,
        keys: Sequence[Key] = (),
        pivot: ArrayLike = (0, 0, 0),
    ) -> Blade:
        """From polylines of (points, 3) in m. It cuts these bodies, or all.

        The flat lies between the edge and the back. A blade without a back is a wire.
        """
        return add_blade(self, edge, back, thickness, bodies, keys, pivot)

    def _sweep_followers(self, seconds: float) -> None:
        if not 0 < seconds < math.inf:
            return
        for handle, entry in [item for item in self._entries.items() if item[1].follower]:
            # An earlier follower's function may have removed this object, or ended its motion.
            if entry.follower and handle in self._entries:
                thing = Object(self, handle, entry.kind, entry.name)
                pose_at, rate = entry.follower
                count = min(max(math.ceil(seconds * rate - 1e-6), 1), _MOST_POSES)
                times = (self.time + seconds * (i + 1) / count for i in range(count))
                thing.sweep([floats("a pose", pose_at(t), thing.vertex_count, 3) for t in times])

    def step(self, seconds: float = 1 / 60) -> None:
        """Advances by one frame, and returns with the device finished."""
        with self._guard:
            self._sweep_followers(seconds)
            self._call(lib.tulle_world_step, seconds)

    def save(self) -> State:
        with self._guard:
            return State(create("state", lib.tulle_state_save, self._pointer), dict(self._entries))

    def restore(self, state: State) -> None:
        """Steps from here repeat the same bits. Objects that were added since become stale."""
        with self._guard:
            self._call(lib.tulle_state_restore, state._pointer)
            self._entries = dict(state._entries)

    def query(self, objects: Iterable[Object] | None = None) -> Query:
        """For closest points and rays on these objects, or on all, as they stand now."""
        chosen = None if objects is None else list(objects)
        for thing in chosen or []:
            if thing.world._guard is not self._guard:
                raise BadInputError(f"{thing} is of another world")
        with self._guard:
            return Query(self._pointer, self.objects, chosen)
