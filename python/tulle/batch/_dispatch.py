"""Hands a batch's scenes to its workers, and gathers their results."""

import collections
import contextlib
import fcntl
import math
import os
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Unpack

from tqdm import tqdm

from .. import _output
from .._devices import DeviceChoice, c_device
from .._errors import BadInputError, DeviceError, OutputError
from .._native import StrPath
from . import _results, _table
from ._jobs import Job
from ._local import local_pool, usual_together
from ._results import Result
from ._worker import SCRATCH_NAME, TOKEN_NAME, Order, Unfit

if TYPE_CHECKING:
    import distributed

_USUAL_CHECKPOINT_EVERY = 25
USUAL_STALL_LIMIT = 3600  # s
_PAUSE = 1  # s, before a worker that declined is asked again


class _Pool(Protocol):
    def workers(self) -> list[str]: ...

    def submit(self, worker: str, jobs: Sequence[Job]) -> Any:
        """Returns a future."""

    def outcome(self, future: Any, worker: str) -> tuple[str, Sequence[Result | Unfit] | None]:
        """The worker that answered, and each scene's outcome: None where they must go out again."""


def _clear_scratch(scratch: Path) -> None:
    with contextlib.suppress(OSError):
        for path in [scratch / TOKEN_NAME, *scratch.glob("*.lock"), scratch / "lock"]:
            path.unlink(missing_ok=True)
        scratch.rmdir()


@contextlib.contextmanager
def _claimed(order: Order) -> Iterator[None]:
    """Locks the folder, and lets the workers know that the batch wants its results."""
    scratch = order.top / SCRATCH_NAME
    with contextlib.ExitStack() as held:
        try:
            scratch.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(open(scratch / "lock", "a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.callback(_clear_scratch, scratch)
            _results.write_whole(scratch / TOKEN_NAME, order.token)
        except BlockingIOError:
            raise BadInputError(f"another batch is running in {order.top}") from None
        except OSError as failure:
            raise OutputError(f"cannot write to {order.top}: {failure.strerror}") from None
        yield


class _Dispatcher:
    """Gives each worker only the scenes that it runs together, so that none waits behind a long one."""

    def __init__(self, pool: _Pool, together: int, say: Callable[[str], None]) -> None:
        self.pool, self.together, self.say = pool, together, say
        self.waiting: collections.deque[Job] = collections.deque()
        self.running: dict[str, tuple[Any, list[Job]]] = {}  # by worker
        self.declined: dict[str, float] = {}  # when each worker last did
        self.unfit: dict[str, str] = {}
        self.news = threading.Event()
        self.had_workers = True

    def _fit_workers(self) -> list[str]:
        workers = self.pool.workers()
        fit = [worker for worker in workers if worker not in self.unfit]
        if workers and not fit and not self.running:
            raise DeviceError(f"no worker can run a scene; {self.unfit[workers[0]]}")
        if self.had_workers and not workers:
            self.say("waiting for a worker")
        self.had_workers = bool(workers)
        return fit

    def _submit(self) -> None:
        workers = self._fit_workers()
        count = min(self.together, math.ceil(len(self.waiting) / max(len(workers), 1)))
        for worker in workers:
            is_paused = time.monotonic() < self.declined.get(worker, -math.inf) + _PAUSE
            if self.waiting and worker not in self.running and not is_paused:
                jobs = [self.waiting.popleft() for _ in range(min(count, len(self.waiting)))]
                future = self.pool.submit(worker, jobs)
                future.add_done_callback(lambda _: self.news.set())
                self.running[worker] = future, jobs

    def _settle(self, asked: str) -> Iterator[Result]:
        future, jobs = self.running.pop(asked)
        worker, outcomes = self.pool.outcome(future, asked)
        if outcomes is None:
            self.waiting.extendleft(reversed(jobs))
            self.declined[worker] = time.monotonic()
            return
        for job, outcome in zip(jobs, outcomes, strict=True):
            if isinstance(outcome, Result):
                yield outcome
                continue
            self.waiting.appendleft(job)
            if worker not in self.unfit:
                self.unfit[worker] = outcome.reason
                self.say(f"leaving out the worker {worker}: {outcome.reason}")

    def results(self, jobs: Iterable[Job]) -> Iterator[Result]:
        self.waiting.extend(jobs)
        while self.waiting or self.running:
            self._submit()
            self.news.wait(1)  # no longer, since workers may join
            self.news.clear()
            for worker in [each for each, (future, _) in self.running.items() if future.done()]:
                yield from self._settle(worker)


def _watch(pool: _Pool, together: int, results: dict[str, Result], progress: bool) -> None:
    """Runs the scenes that were not skipped, and puts their results in place."""
    left = [result.job for result in results.values() if not result.skipped]
    tally = collections.Counter(result.verdict for result in results.values() if result.skipped)
    hidden = None if progress else True  # None: unless it is on a terminal

    def say(text: str) -> None:
        if progress:
            tqdm.write(_table.printable(text), sys.stderr)

    with tqdm(total=len(results), initial=tally.total(), unit="scene", disable=hidden) as bar:
        for result in _Dispatcher(pool, together, say).results(left):
            results[result.job.name] = result
            tally[result.verdict] += 1
            bar.set_postfix_str(_table.summary(tally), refresh=False)
            bar.update()
            if result.verdict in ("error", "crashed", "timeout"):
                say(f"{result.job.name}: {result.reason}")


def _check_names(jobs: Sequence[Job]) -> None:
    seen: dict[str, Job] = {}
    for job in jobs:
        if not isinstance(job, Job):
            raise TypeError(f"{job!r:.200} is no Job; batch.scenes makes jobs of files")
        if other := seen.get(job.name.casefold()):
            raise BadInputError(f"{other.scene} and {job.scene} would share the folder {job.name}")
        seen[job.name.casefold()] = job


def _seconds(name: str, limit: float) -> float:
    if not limit >= 0:
        raise BadInputError(f"{name} is in seconds, or 0 for none, not {limit}")
    return limit or math.inf


def run(
    jobs: Iterable[Job],
    folder: StrPath,
    *,
    workers: int | None = None,
    together: int | None = None,
    devices: Sequence[DeviceChoice] = (),
    scheduler: "str | distributed.Client | None" = None,
    allow_plugins: bool = False,
    progress: bool = True,
    time_limit: float = 0,
    stall_limit: float = USUAL_STALL_LIMIT,
    **options: Unpack[_output.OutputOptions],
) -> list[Result]:
    """Runs each job that is not finished into folder/NAME, and writes folder/verdicts.csv.

    Without a scheduler it starts workers on this machine. A machine's workers take `devices` in
    turn. Each runs up to `together` scenes in the same launches: by default 32 on this machine's
    GPUs, and otherwise 1. A scene is stopped after `time_limit` seconds, or after `stall_limit` seconds in which it
    finishes no frame; 0 is no limit.
    """
    jobs = list(jobs)
    _check_names(jobs)
    if workers is not None and (workers < 1 or scheduler is not None):
        raise BadInputError("workers is a count from 1, for a batch without a scheduler")
    if together is not None and together < 1:
        raise BadInputError(f"together is a count from 1, not {together}")
    if isinstance(devices, str):
        raise BadInputError(f"devices is a list, such as [{devices!r}]")
    choices = tuple(devices)
    for device in choices:
        c_device(device)
    full = _output.checked({"checkpoint_every": _USUAL_CHECKPOINT_EVERY, **options})
    limits = _seconds("time_limit", time_limit), _seconds("stall_limit", stall_limit)
    top = Path(os.path.abspath(folder))
    order = Order(top, uuid.uuid4().hex, choices, allow_plugins, full, *limits)

    with _claimed(order), contextlib.ExitStack() as held:
        old_rows = _table.read_table(top, full["overwrite"])
        results = {job.name: Result(job, "unfinished") for job in jobs}
        results |= _results.finished(jobs, top, full)
        held.callback(lambda: _table.write_table(top, list(results.values()), old_rows))
        if left := sum(not result.skipped for result in results.values()):
            pool: _Pool
            if scheduler is None:
                pool = held.enter_context(local_pool(order, workers, left))
                together = together or usual_together(choices)
            else:
                from ._remote import remote_pool  # Dask's import would slow each worker's start

                pool = held.enter_context(remote_pool(order, scheduler))
            # Workers then stop at their next frame, before the pool waits for them.
            held.callback((top / SCRATCH_NAME / TOKEN_NAME).unlink, missing_ok=True)
            _watch(pool, together or 1, results, progress)
    return list(results.values())
