"""A world that a JSON file describes."""

import json
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, Unpack

from . import _output
from ._appearance import Appearance, get_appearance
from ._attributes import Kind
from ._devices import DeviceChoice, world_def
from ._errors import BadInputError
from ._meshes import Surface, surface_of
from ._native import (
    Closable,
    Guard,
    StrPath,
    c_text,
    call,
    create,
    ffi,
    lib,
    record_of,
    rows,
    sized,
    text_of,
)
from ._objects import Object
from ._worlds import World


@dataclass(frozen=True)
class Verdict:
    """How a drape stands against the scene's limits. Strain and slip are the worst cloth's."""

    passed: bool
    binding: bool  # the scene has `limits`, and is not just held against the defaults
    crossings: int
    strain: float  # that 99% of the triangles stay within
    slip: float  # m
    reason: str  # the first limit that it fails
    dropped_pieces: int = 0
    empty_openings: int = 0  # sleeves, legs, necks and waists that the body is not in
    reasons: str = ""  # all that it fails, a line each
    overlap_crossings: int = 0  # where a body passes through itself; not among `crossings`


def _kind_of(row: Any) -> Kind:
    return "cloth" if row.is_cloth else "softbody" if row.is_softbody else "collider"


class _SceneWorld(World):
    def __init__(self, guard: Guard, world: Any) -> None:
        self._adopt(guard, world)

    def step(self, seconds: float = 0) -> None:
        raise BadInputError("a scene's world would miss its events; call the scene's own step()")


class Scene(Closable):
    """`text` stands for the file's own; `path` then only names it and anchors its relative paths.

    Plug-ins are code, so a scene that names one is refused without `allow_plugins`.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        text: str | None = None,
        device: DeviceChoice = "auto",
        allow_plugins: bool = False,
    ) -> None:
        self._load(path, text, world_def(device), allow_plugins)

    def _load(
        self,
        path: StrPath,
        text: str | None,
        definition: Any,
        allow_plugins: bool,
        ensemble: Closable | None = None,
    ) -> None:
        definition.allow_plugins = bool(allow_plugins)
        given = ffi.NULL if text is None else c_text(text)
        scene = create("scene", lib.tulle_scene_load_text, c_text(path), given, definition)
        self._guard = Guard(scene, ensemble)
        self.world: World = _SceneWorld(self._guard, lib.tulle_scene_world(scene))
        self.objects: dict[str, Object] = {
            text_of(row.name): self.world._note(row.handle, _kind_of(row), text_of(row.name))
            for row in rows(lib.tulle_scene_object_at, scene)
        }
        self.fps: float = lib.tulle_scene_fps(scene)
        self.frames: int = lib.tulle_scene_frames(scene)
        self.notices: list[str] = [text_of(row) for row in rows(lib.tulle_scene_notice_at, scene)]

    @property
    def frame(self) -> int:
        """0 at the start."""
        with self._guard as scene:
            return int(lib.tulle_scene_frame(scene))

    @property
    def is_at_rest(self) -> bool:
        """Whether it has `stop_at_rest`, and has been calm for long enough."""
        with self._guard as scene:
            return bool(lib.tulle_scene_is_at_rest(scene))

    def step(self) -> None:
        """Fires the events that are due, feeds the animations, and advances by a frame."""
        with self._guard as scene:
            self.world._sweep_followers(1 / self.fps)
            call(lib.tulle_scene_step, scene)

    def _index_of(self, name: str) -> int:
        if name not in self.objects:
            raise BadInputError(f"no object is named {name!r}")
        return list(self.objects).index(name)

    def render_mesh(self, name: str) -> Surface:
        """An object's render mesh, as it stands now."""
        found = ffi.new("tulle_surface **")
        with self._guard as scene:
            call(lib.tulle_scene_get_render, scene, self._index_of(name), found)
            return surface_of(found[0])

    def appearance(self, name: str, *, of_render: bool = False) -> Appearance:
        """For the triangles of an object's surface as it stands now, or of its render mesh."""
        with self._guard as scene:
            index = self._index_of(name)
            return get_appearance(lib.tulle_scene_get_appearance, scene, index, bool(of_render))

    def verdict(self) -> Verdict:
        verdict = sized("verdict")
        with self._guard as scene:
            call(lib.tulle_scene_judge, scene, verdict)
        return record_of(Verdict, verdict)

    def run(
        self,
        folder: StrPath,
        *,
        resume: bool = False,
        on_frame: Callable[[int], object] | None = None,
        **options: Unpack[_output.OutputOptions],
    ) -> dict[str, Any]:
        """Does as `tulle run`, and returns its report.

        `on_frame` gets each new frame's number. Where it raises, or at Ctrl-C, the files are
        completed and a checkpoint is written. A world that was edited in Python can have none.
        """
        return step_alone(self._running(folder, resume, on_frame, options))

    def _running(
        self,
        folder: StrPath,
        resume: bool,
        on_frame: Callable[[int], object] | None,
        options: Any,
    ) -> "Steps[dict[str, Any]]":
        full = {"frames": self.frames} | _output.checked(options)
        with self._guard as scene:
            self.world._call(lib.tulle_world_prepare)
            output = _output.open_output(scene, folder, full, resume)
            with _output.closing(output):
                call(lib.tulle_output_write, output)
                while self.frame < full["frames"] and not self.is_at_rest:
                    yield self
                    call(lib.tulle_output_write, output)
                    if on_frame:
                        on_frame(self.frame)
        report: dict[str, Any] = json.loads((Path(folder) / "report.json").read_bytes())
        return report


Outcome = TypeVar("Outcome")
# Work that yields a scene whenever it wants that stepped. A step's failure is thrown into it.
Steps: TypeAlias = Generator[Scene, None, Outcome]


def step_alone(steps: Steps[Outcome]) -> Outcome:
    try:
        scene = next(steps)
        while True:
            try:
                scene.step()
            except BaseException as failure:  # noqa: BLE001
                scene = steps.throw(failure)
            else:
                scene = next(steps)
    except StopIteration as end:
        outcome: Outcome = end.value
        return outcome
