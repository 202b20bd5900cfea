"""Runs one scene, in a worker's process."""

import fcntl
import itertools
import json
import signal
import socket
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import distributed

from .._devices import DeviceChoice, devices
from .._errors import BadInputError, DeviceError, Error
from .._scenes import Scene
from .._worlds import World
from . import _results
from ._jobs import Job
from ._results import Result
from ._variation import varied_text

# In the batch's folder, and gone once it ends.
SCRATCH_NAME = ".batch"
TOKEN_NAME = "token"
MOST_DEATHS = 3  # without a new checkpoint between them


@dataclass(frozen=True)
class Order:
    """What all the scenes of a batch have in common."""

    top: Path
    token: str  # stands in the scratch folder for as long as the batch wants its results
    devices: tuple[DeviceChoice, ...]
    allow_plugins: bool
    options: dict[str, Any]

    def is_standing(self) -> bool:
        try:
            return (self.top / SCRATCH_NAME / TOKEN_NAME).read_text() == self.token
        except FileNotFoundError:
            return False


@dataclass(frozen=True)
class Unfit:
    """In place of a result: the fault is the worker's, and another may run the scene."""

    address: str
    reason: str


def dask_setup(_worker: object) -> None:
    """Ctrl-C reaches local workers too. The batch stops them itself, with a checkpoint."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class _Withdrawn(Exception):
    pass


_one_scene_at_a_time = threading.Lock()
_seats: dict[str, tuple[int, IO[str]]] = {}


def _seat(order: Order) -> int:
    """This worker's number on its machine. It is a lock, so a dead worker's passes to the next."""
    if order.token not in _seats:
        while _seats:
            _seats.popitem()[1][1].close()
        for number in itertools.count():
            name = f"seat.{order.token}.{socket.gethostname()}.{number}"
            file = open(order.top / SCRATCH_NAME / name, "w")  # noqa: SIM115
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
    return choices[_seat(order) % len(choices)]


def _try_device(order: Order) -> None:
    with World(_own_device(order)) as world:
        world.add_cloth([(0, 0, 0), (0, 0, 1), (1, 0, 0)], [(0, 1, 2)])
        world.step()


def _count_deaths(starts: IO[str], order: Order, folder: Path) -> int:
    """Notes this start, and returns how many earlier ones of the batch got no further.

    Dask's own count also blames the scenes that merely waited on the worker that died.
    """
    checkpoint = folder / "checkpoint.tulle"
    mark = json.dumps([order.token, checkpoint.exists() and checkpoint.stat().st_mtime_ns])
    starts.seek(0)
    deaths = starts.read().splitlines().count(mark)
    print(mark, file=starts, flush=True)
    return deaths


def _simulate(job: Job, order: Order, resume: bool) -> Result:
    def go_on(_frame: int) -> None:
        if not order.is_standing():
            raise _Withdrawn("the batch was stopped")

    folder = order.top / job.name
    with Scene(
        job.scene,
        text=varied_text(job.scene, job.values) if job.values else None,
        device=_own_device(order),
        allow_plugins=order.allow_plugins,
    ) as scene:
        (folder / _results.RECORD_NAME).unlink(missing_ok=True)
        try:
            report = scene.run(folder, resume=resume, on_frame=go_on, **order.options)
        except BadInputError:
            if not resume or not (folder / "checkpoint.tulle").exists():
                raise
        else:
            result = _results.result_of(job, report, scene.verdict().binding)
            _results.record(folder, order.options, report, result)
            return result
    # The checkpoint is of other files or options, or is damaged.
    return _simulate(job, order, resume=False)


def _attempt(job: Job, order: Order) -> Result:
    with open(order.top / SCRATCH_NAME / f"{job.name}.starts", "a+") as starts:
        # A worker that was given up for dead may still be at it.
        fcntl.flock(starts, fcntl.LOCK_EX)
        if _count_deaths(starts, order, order.top / job.name) >= MOST_DEATHS:
            return Result(job, "crashed", f"its worker died {MOST_DEATHS} times in a row")
        try:
            _results.check_owner(job, order.top / job.name)
            return _simulate(job, order, resume=True)
        except _Withdrawn:
            return Result(job, "unfinished")
        except (Error, OSError) as failure:
            starts.truncate(0)
            if isinstance(failure, DeviceError):
                _try_device(order)  # raises, unless the scene was at fault
            return Result(job, "error", str(failure))


def run_job(job: Job, order: Order) -> Result | Unfit:
    try:
        if not order.is_standing():
            raise FileNotFoundError(f"it does not see the batch's folder, {order.top}")
        with _one_scene_at_a_time:
            return _attempt(job, order)
    except (Error, OSError) as failure:
        return Unfit(distributed.get_worker().address, f"{socket.gethostname()}: {failure}")
