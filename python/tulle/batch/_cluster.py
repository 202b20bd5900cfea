"""Hands a batch's scenes to Dask's workers, and gathers their results."""

import collections
import contextlib
import fcntl
import logging
import os
import shutil
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack

import dask.system
import distributed
from tqdm import tqdm

from .. import _output
from .._devices import DeviceChoice, c_device
from .._errors import BadInputError, DeviceError, Error, OutputError
from .._native import StrPath
from . import _results, _worker
from ._jobs import Job
from ._results import Result
from ._worker import SCRATCH_NAME, TOKEN_NAME, Order, Unfit, run_job, usual_devices

_USUAL_CHECKPOINT_EVERY = 25
_MOST_RESUBMISSIONS = 5


@contextlib.contextmanager
def _claimed(order: Order) -> Iterator[None]:
    """Locks the folder, and lets the workers know that the batch wants its results."""
    scratch = order.top / SCRATCH_NAME
    with contextlib.ExitStack() as held:
        try:
            scratch.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(open(scratch / "lock", "w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.callback(shutil.rmtree, scratch, ignore_errors=True)
            _results.write_whole(scratch / TOKEN_NAME, order.token)
        except BlockingIOError:
            raise BadInputError(f"another batch is running in {order.top}") from None
        except OSError as failure:
            raise OutputError(f"cannot write to {order.top}: {failure.strerror}") from None
        yield


def _usual_workers(devices: Sequence[DeviceChoice], cores: int) -> int:
    """One a core where no GPU can be meant, and otherwise one a device."""
    if set(devices) == {"reference"}:
        return cores
    if set(devices) - {"auto", "cpu", "reference"}:
        return len(devices)
    usual = usual_devices()
    return cores if usual == ["auto"] else len(devices or usual)


@contextlib.contextmanager
def _local_client(order: Order, workers: int | None, job_count: int) -> Iterator[Any]:
    cores = dask.system.CPU_COUNT
    if workers is None:
        workers = _usual_workers(order.devices, cores)
    workers = min(workers, job_count)
    # PoCL would take every core in each worker. It has had both of these names.
    share = str(max(cores // workers, 1))
    limits = ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")
    with (
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            preload=[_worker.__name__],
            memory_limit=0,  # Dask could only pause or kill the worker of a large scene
            silence_logs=logging.CRITICAL,
            env={name: os.environ.get(name, share) for name in limits},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def _remote_client(address: str) -> Any:
    try:
        return distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as failure:
        raise Error(f"cannot reach a Dask scheduler at {address}: {failure}") from None


class _Dispatcher:
    """Keeps as many scenes out as there are workers, so that none waits behind a long one."""

    def __init__(self, client: Any, order: Order, say: Callable[[str], None]) -> None:
        self.client, self.order, self.say = client, order, say
        self.waiting: collections.deque[Job] = collections.deque()
        self.running: dict[Any, Job] = {}
        self.lost: collections.Counter[str] = collections.Counter()
        self.unfit: dict[str, str] = {}
        self.news = threading.Event()
        self.had_workers = True

    def _fit_workers(self) -> list[str]:
        workers = self.client.nthreads()
        fit = [address for address in workers if address not in self.unfit]
        if workers and not fit and not self.running:
            raise DeviceError(f"no worker can run a scene; {self.unfit[next(iter(workers))]}")
        if self.had_workers and not workers:
            self.say("waiting for a worker")
        self.had_workers = bool(workers)
        return fit

    def _submit(self) -> None:
        fit = self._fit_workers()
        while self.waiting and len(self.running) < max(len(fit), 1):
            job = self.waiting.popleft()
            # The restriction is loose, so that a scene outlives the workers that it names.
            among = {"workers": fit, "allow_other_workers": True} if self.unfit and fit else {}
            future = self.client.submit(run_job, job, self.order, pure=False, **among)
            future.add_done_callback(lambda _: self.news.set())
            self.running[future] = job

    def _settle(self, future: Any, job: Job) -> Result | None:
        """None where the scene must go out again."""
        if future.cancelled():
            raise ConnectionError
        failure = future.exception()
        if isinstance(failure, distributed.KilledWorker):
            self.lost[job.name] += 1
            is_hopeless = self.lost[job.name] > _MOST_RESUBMISSIONS
            return Result(job, "crashed", "its workers kept dying") if is_hopeless else None
        if failure is not None:
            return Result(job, "error", f"{type(failure).__name__}: {failure}")
        outcome: Result | Unfit = future.result()
        if isinstance(outcome, Result):
            return outcome
        if outcome.address not in self.unfit:
            self.unfit[outcome.address] = outcome.reason
            self.say(f"leaving out the worker {outcome.address} on {outcome.reason}")
        return None

    def results(self, jobs: Iterable[Job]) -> Iterator[Result]:
        self.waiting.extend(jobs)
        try:
            while self.waiting or self.running:
                self._submit()
                self.news.wait(1)  # no longer, since workers may join
                self.news.clear()
                for future in [future for future in self.running if future.done()]:
                    job = self.running.pop(future)
                    if result := self._settle(future, job):
                        yield result
                    else:
                        self.waiting.appendleft(job)
        except OSError:
            raise Error("the scheduler was lost; the same batch again goes on from here") from None


def _watch(client: Any, order: Order, results: dict[str, Result], progress: bool) -> None:
    """Runs the scenes that were not skipped, and puts their results in place."""
    left = [result.job for result in results.values() if not result.skipped]
    tally = collections.Counter(result.verdict for result in results.values() if result.skipped)
    hidden = None if progress else True  # None: unless it is on a terminal

    def say(text: str) -> None:
        if progress:
            tqdm.write(_results.printable(text), sys.stderr)

    with tqdm(total=len(results), initial=tally.total(), unit="scene", disable=hidden) as bar:
        for result in _Dispatcher(client, order, say).results(left):
            results[result.job.name] = result
            tally[result.verdict] += 1
            bar.set_postfix_str(_results.summary(tally), refresh=False)
            bar.update()
            if result.verdict in ("error", "crashed"):
                say(f"{result.job.name}: {result.reason}")


def _check_names(jobs: Sequence[Job]) -> None:
    seen: dict[str, Job] = {}
    for job in jobs:
        if not isinstance(job, Job):
            raise TypeError(f"{job!r:.200} is no Job; batch.scenes makes jobs of files")
        if other := seen.get(job.name.casefold()):
            raise BadInputError(f"{other.scene} and {job.scene} would share the folder {job.name}")
        seen[job.name.casefold()] = job


def run(
    jobs: Iterable[Job],
    folder: StrPath,
    *,
    workers: int | None = None,
    devices: Sequence[DeviceChoice] = (),
    scheduler: "str | distributed.Client | None" = None,
    allow_plugins: bool = False,
    progress: bool = True,
    **options: Unpack[_output.OutputOptions],
) -> list[Result]:
    """Runs each job that is not finished into folder/NAME, and writes folder/verdicts.csv.

    Without a scheduler it starts worker processes, so a script must call it under
    `if __name__ == "__main__":`. The workers of a machine take `devices` in turn.
    """
    jobs = list(jobs)
    _check_names(jobs)
    if workers is not None and (workers < 1 or scheduler is not None):
        raise BadInputError("workers is a count from 1, for a batch without a scheduler")
    if isinstance(devices, str):
        raise BadInputError(f"devices is a list, such as [{devices!r}]")
    choices = tuple(devices)
    for device in choices:
        c_device(device)
    full = _output.checked({"checkpoint_every": _USUAL_CHECKPOINT_EVERY, **options})
    order = Order(Path(os.path.abspath(folder)), uuid.uuid4().hex, choices, allow_plugins, full)

    with _claimed(order), contextlib.ExitStack() as held:
        results = {job.name: Result(job, "unfinished") for job in jobs}
        results |= _results.finished(jobs, order.top, full)
        held.callback(lambda: _results.write_table(order.top, list(results.values())))
        if left := sum(not result.skipped for result in results.values()):
            client = scheduler
            if scheduler is None:
                client = held.enter_context(_local_client(order, workers, left))
            elif isinstance(scheduler, str):
                client = held.enter_context(_remote_client(scheduler))
            # Workers then stop at their next frame, before the cluster waits for them.
            held.callback((order.top / SCRATCH_NAME / TOKEN_NAME).unlink, missing_ok=True)
            _watch(client, order, results, progress)
    return list(results.values())
