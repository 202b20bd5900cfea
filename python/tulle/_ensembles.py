"""Many separate worlds on one device."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Floats, pointer
from ._devices import Device, DeviceChoice, world_def
from ._errors import BadInputError, Error
from ._native import Closable, Guard, StrPath, call, create, exception_of, ffi, lib
from ._scenes import Scene
from ._worlds import State, World

Member: TypeAlias = World | Scene


def _world_of(member: Member) -> World:
    return member.world if isinstance(member, Scene) else member


def _call_each(function: Any, kind: str, pointers: list[Any], *rest: Any) -> list[Error | None]:
    outcomes = ffi.new("tulle_outcome[]", len(pointers))
    function(ffi.new(f"tulle_{kind} *[]", pointers), len(pointers), *rest, outcomes, ffi.NULL)
    return [exception_of(each.status, each.error) for each in outcomes]


class Ensemble(Closable):
    """Worlds and scenes that are stepped by the same launches, and never meet.

    Each keeps its own objects, attributes and clock, and gives the same bits as it would alone.
    Calls from several threads, on the ensemble or on any member, take turns.
    """

    def __init__(self, device: DeviceChoice = "auto") -> None:
        self._host = World(device)  # empty; it keeps the device open
        self._guard, self._choice = self._host._guard, device
        self._members: list[Member] = []
        self._starts: dict[Member, State] = {}

    def _definition(self) -> Any:
        definition = world_def(self._choice, warn=False)
        definition.beside = self._host._pointer
        return definition

    @property
    def device(self) -> Device:
        return self._host.device

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, index: int) -> Member:
        """The members, in the order of their adding."""
        return self._members[index]

    def __iter__(self) -> Iterator[Member]:
        return iter(list(self._members))

    def add_world(self) -> World:
        """An empty world."""
        with self._guard:
            made, world = (
                create("world", lib.tulle_world_create, self._definition()),
                World.__new__(World),
            )
            world._adopt(Guard(made, self), made)
            self._members.append(world)
            return world

    def add_scene(
        self, path: StrPath, *, text: str | None = None, allow_plugins: bool = False
    ) -> Scene:
        """As `Scene`."""
        with self._guard:
            scene = Scene.__new__(Scene)
            scene._load(path, text, self._definition(), allow_plugins, self)
            self._members.append(scene)
            return scene

    def _chosen(self, members: Iterable[Member | int] | None) -> list[Member]:
        if members is None:
            return list(self._members)
        chosen = []
        for each in members:
            if isinstance(each, int | np.integer) and not isinstance(each, bool):
                if not -len(self) <= each < len(self):
                    raise BadInputError(f"there is no member {each} among {len(self)}")
                chosen.append(self._members[each])
            elif isinstance(each, World | Scene) and each in self._members:
                chosen.append(each)
            else:
                raise BadInputError(f"{each!r:.200} is no member of this ensemble, nor an index")
        return chosen

    def remove(self, member: Member | int) -> None:
        """Closes it. Later members move up a place."""
        with self._guard:
            (found,) = self._chosen([member])
            found.close()
            self._members.remove(found)
            self._starts.pop(found, None)

    def _step(self, members: Sequence[Member], seconds: float) -> list[Error | None]:
        scenes = [each for each in members if isinstance(each, Scene)]
        worlds = [each for each in members if isinstance(each, World)]
        with contextlib.ExitStack() as held:
            pointers = [held.enter_context(each._guard) for each in (*scenes, *worlds)]
            for each in members:
                length = 1 / each.fps if isinstance(each, Scene) else seconds
                _world_of(each)._sweep_followers(length)
            failures = _call_each(lib.tulle_ensemble_step_scenes, "scene", pointers[: len(scenes)])
            failures += _call_each(
                lib.tulle_ensemble_step, "world", pointers[len(scenes) :], seconds
            )
        by_member = dict(zip((*scenes, *worlds), failures, strict=True))
        return [by_member[each] for each in members]

    def step(
        self,
        seconds: float = 1 / 60,
        members: Iterable[Member | int] | None = None,
        *,
        check: bool = True,
    ) -> list[Error | None]:
        """Advances each world by `seconds`, and each scene by a frame of its own.

        One that fails stays as it was, and the others go on. The first failure is then raised, or
        without `check` the list has each member's, or None.
        """
        with self._guard:
            chosen = self._chosen(members)
            for each in chosen:
                if each not in self._starts:
                    with contextlib.suppress(BadInputError):  # its step reports the same
                        self._starts[each] = _world_of(each).save()
            failures = self._step(chosen, seconds)
            for each, failure in zip(chosen, failures, strict=True):
                if check and failure:
                    raise type(failure)(f"member {self._members.index(each)}: {failure}")
            return failures

    def reset(self, members: Iterable[Member | int] | None = None) -> None:
        """Puts these members, or all, back as they were when the ensemble first stepped them."""
        with self._guard:
            for each in self._chosen(members):
                if each in self._starts:
                    _world_of(each).restore(self._starts[each])

    def state(self, members: Iterable[Member | int] | None = None) -> Floats:
        """(members, vertices, 6): each vertex's position in m, and its velocity in m/s.

        A row has a member's cloths and soft bodies in the order of their adding, and then zeros.
        """
        with self._guard, contextlib.ExitStack() as held:
            worlds = [_world_of(each) for each in self._chosen(members)]
            count, most = ffi.new("size_t *"), 0
            for world in worlds:
                held.enter_context(world._guard)
                kinds = lib.TULLE_ON_CLOTH | lib.TULLE_ON_SOFTBODY
                world._call(lib.tulle_world_count, kinds, ffi.NULL, count, ffi.NULL)
                most = max(most, count[0])
            state = np.empty((len(worlds), most, 6))
            if state.size:
                pointers = ffi.new("tulle_world *[]", [world._pointer for world in worlds])
                call(lib.tulle_ensemble_get_state, pointers, len(worlds), most, pointer(state))
            return state

    def close(self) -> None:
        """Closes every member too."""
        with self._guard.lock:
            while self._members:
                self.remove(-1)
            super().close()
