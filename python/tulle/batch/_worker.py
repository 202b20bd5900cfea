"""A worker's process, which runs scenes alone or together. `_supervisor` starts and ends it."""

import collections
import contextlib
import fcntl
import itertools
import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, Any

from .._devices import DeviceChoice, devices
from .._ensembles import Ensemble
from .._errors import BadInputError, DeviceError, Error, OutputError
from .._scenes import Scene, Steps, step_alone
from .._worlds import World
from . import _results
from ._jobs import Job
from ._results import Result
from ._variation import varied_text

# In the batch's folder, and gone once it ends.
SCRATCH_NAME = ".batch"
TOKEN_NAME = "token"
CHECKPOINT_NAME = "checkpoint.tulle"

# Scenes that run together are started until their bodies have this many vertices, which fill a GPU.
_ENOUGH_VERTICES = 250_000


@dataclass(frozen=True)
class Order:
    """What all the scenes of a batch have in common."""

    top: Path
    token: str  # stands in the scratch folder for as long as the batch wants its results
    devices: tuple[DeviceChoice, ...]
    allow_plugins: bool
    options: dict[str, Any]
    time_limit: float  # s
    stall_limit: float  # s

    def is_standing(self) -> bool:
        try:
            return (self.top / SCRATCH_NAME / TOKEN_NAME).read_text() == self.token
        except FileNotFoundError:
            return False

    def lock_path(self, name: str) -> Path:
        return self.top / SCRATCH_NAME / f"{name}.lock"


@dataclass(frozen=True)
class Unfit:
    """In place of a result: the fault is the worker's, and another may run the scene."""

    reason: str


class Ended:
    """Follows the last result of scenes that ran together."""


class _Withdrawn(Exception):
    pass


_seats: dict[str, tuple[int, IO[str]]] = {}


def _worker_slot(order: Order) -> int:
    """This worker's number on its machine. It is a lock, so a dead worker's passes to the next."""
    if order.token not in _seats:
        while _seats:
            _seats.popitem()[1][1].close()
        for number in itertools.count():
            name = f"seat.{order.token}.{socket.gethostname()}.{number}"
            file = open(order.lock_path(name), "a")  # noqa: SIM115
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                file.close()
                continue
            _seats[order.token] = number, file
            break
    return _seats[order.token][0]


def usual_devices() -> list[DeviceChoice]:
    """Every GPU of this machine, or else the best that it has."""
    gpus = [each.index for each in devices() if each.kind == "gpu" and each.index is not None]
    return [*gpus] or ["auto"]


def _own_device(order: Order) -> DeviceChoice:
    choices = order.devices or usual_devices()
    return choices[_worker_slot(order) % len(choices)]


def _try_device(order: Order) -> None:
    with World(_own_device(order)) as world:
        world.add_cloth([(0, 0, 0), (0, 0, 1), (1, 0, 0)], [(0, 1, 2)])
        world.step()


@contextlib.contextmanager
def _opened(job: Job, order: Order, ensemble: Ensemble | None) -> Iterator[Scene]:
    text = varied_text(job.scene, job.values) if job.values else None
    if ensemble is None:
        device = _own_device(order)
        with Scene(job.scene, text=text, device=device, allow_plugins=order.allow_plugins) as scene:
            yield scene
        return
    scene = ensemble.add_scene(job.scene, text=text, allow_plugins=order.allow_plugins)
    try:
        yield scene
    finally:
        ensemble.remove(scene)


def _simulate(
    job: Job,
    order: Order,
    resume: bool,
    tell_progress: Callable[[], None],
    ensemble: Ensemble | None,
) -> Steps[Result]:
    def go_on(_frame: int) -> None:
        tell_progress()
        if not order.is_standing():
            raise _Withdrawn("the batch was stopped")

    folder = order.top / job.name
    with _opened(job, order, ensemble) as scene:
        tell_progress()
        (folder / _results.RECORD_NAME).unlink(missing_ok=True)
        try:
            report = yield from scene._running(folder, resume, go_on, order.options)
        except BadInputError:
            if not resume or not (folder / CHECKPOINT_NAME).exists():
                raise
        else:
            if not (fault := _results.output_fault(folder, report)):
                result = _results.result_of(job, report, scene.verdict().binding)
                _results.record(folder, order.options, report, result)
                return result
            if not resume:
                raise OutputError(fault)
    # The checkpoint is of other files or options, is damaged, or has lost the frames before it.
    return (yield from _simulate(job, order, False, tell_progress, ensemble))


def _attempt(
    job: Job, order: Order, tell_progress: Callable[[], None], ensemble: Ensemble | None = None
) -> Steps[Result]:
    with open(order.lock_path(job.name), "a") as lock:
        # A worker that was given up for dead may still be at it.
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            if not order.options["overwrite"]:
                _results.check_owner(job, order.top / job.name)
            return (yield from _simulate(job, order, True, tell_progress, ensemble))
        except _Withdrawn:
            return Result(job, "unfinished")
        except (Error, OSError) as failure:
            if isinstance(failure, DeviceError):
                _try_device(order)  # raises, unless the scene was at fault
            return Result(job, "error", str(failure))


def _run_job(job: Job, order: Order, tell_progress: Callable[[], None]) -> Result | Unfit:
    try:
        if not order.is_standing():
            return Unfit(f"it does not see the batch's folder, {order.top}")
        return step_alone(_attempt(job, order, tell_progress))
    except (Error, OSError) as failure:
        return Unfit(str(failure))
    except Exception as failure:  # noqa: BLE001
        return Result(job, "error", f"{type(failure).__name__}: {failure}")


class _Group:
    """Scenes that are stepped by the same launches."""

    def __init__(self, ensemble: Ensemble, send: Callable[[Result | None], None]) -> None:
        self.ensemble, self.send = ensemble, send
        self.running: dict[Scene, Steps[Result]] = {}

    def go_on(self, steps: Steps[Result], failure: Error | None = None) -> None:
        try:
            self.running[steps.throw(failure) if failure else next(steps)] = steps
        except StopIteration as end:
            # A failure may be its neighbours' doing, as where memory runs out, so it runs again alone.
            if end.value.verdict != "error":
                self.send(end.value)

    def is_full(self) -> bool:
        things = (thing for scene in self.running for thing in scene.objects.values())
        vertices = 0
        for thing in things:
            with contextlib.suppress(Error):  # an event may have removed it
                vertices += 0 if thing.kind == "collider" else thing.vertex_count
        return vertices >= _ENOUGH_VERTICES

    def step(self) -> None:
        scenes = list(self.running)
        for scene, failure in zip(scenes, self.ensemble._step(scenes, 0), strict=True):
            self.go_on(self.running.pop(scene), failure)


def _run_together(jobs: Sequence[Job], order: Order, send: Callable[[Result | None], None]) -> None:
    """Sends the results that it gets. The supervisor has the other scenes run alone."""
    waiting = collections.deque(jobs)
    with contextlib.suppress(Exception), Ensemble(_own_device(order)) as ensemble:
        group = _Group(ensemble, send)
        try:
            while group.running or (waiting and order.is_standing()):
                if waiting and order.is_standing() and not group.is_full():
                    group.go_on(_attempt(waiting.popleft(), order, lambda: send(None), ensemble))
                else:
                    group.step()
        finally:
            for steps in group.running.values():
                steps.close()


def _end_with_supervisor() -> None:
    """Only the supervisor holds the other end of the standard input, and it writes nothing."""
    os.read(0, 1)
    os._exit(1)


def serve(descriptor: int) -> None:
    """Receives jobs and their order. Sends None for progress, and then the outcome of a single job,
    or the results of several and `Ended`."""
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    connection = Connection(descriptor)
    try:
        connection.send(None)
        while True:
            jobs, order = connection.recv()
            if len(jobs) == 1:
                connection.send(_run_job(jobs[0], order, lambda: connection.send(None)))
            else:
                _run_together(jobs, order, connection.send)
                connection.send(Ended())
    except (EOFError, OSError):
        return
