"""Workers of a Dask cluster."""

import collections
import contextlib
import socket
import threading
from collections.abc import Iterator
from typing import Any

import distributed

from .._errors import Error
from ._jobs import Job
from ._results import Result
from ._supervisor import Supervisor
from ._worker import Order, Unfit

_MOST_RESUBMISSIONS = 5

# By a worker's address, since several may share a process.
_supervisors: dict[str, tuple[threading.Lock, Supervisor]] = {}


def _run_job(job: Job, order: Order) -> tuple[str, Result | Unfit | None]:
    """Runs on a Dask worker. One that has a scene already declines, whatever threads it has."""
    address = distributed.get_worker().address
    lock, supervisor = _supervisors.setdefault(address, (threading.Lock(), Supervisor()))
    if not lock.acquire(blocking=False):
        return address, None
    try:
        outcome = supervisor.run(job, order)
    finally:
        lock.release()
    if isinstance(outcome, Unfit):
        outcome = Unfit(f"{socket.gethostname()}: {outcome.reason}")
    return address, outcome


class RemotePool:
    def __init__(self, order: Order, client: Any) -> None:
        self.order, self.client = order, client
        self.jobs: dict[Any, Job] = {}
        self.lost: collections.Counter[str] = collections.Counter()

    def workers(self) -> list[str]:
        return list(self.client.nthreads())

    def submit(self, worker: str, job: Job) -> Any:
        # The restriction is loose, so that a scene outlives the worker that it names.
        future = self.client.submit(
            _run_job, job, self.order, pure=False, workers=[worker], allow_other_workers=True
        )
        self.jobs[future] = job
        return future

    def outcome(self, future: Any, worker: str) -> tuple[str, Result | Unfit | None]:
        job = self.jobs.pop(future)
        if future.cancelled():
            raise ConnectionError
        failure = future.exception()
        if isinstance(failure, distributed.KilledWorker):
            self.lost[job.name] += 1
            is_hopeless = self.lost[job.name] > _MOST_RESUBMISSIONS
            return worker, Result(job, "crashed", "its workers kept dying") if is_hopeless else None
        if failure is not None:
            return worker, Result(job, "error", f"{type(failure).__name__}: {failure}")
        reply: tuple[str, Result | Unfit | None] = future.result()
        return reply


@contextlib.contextmanager
def remote_pool(order: Order, scheduler: "str | distributed.Client") -> Iterator[RemotePool]:
    with contextlib.ExitStack() as held:
        client = scheduler
        if isinstance(scheduler, str):
            try:
                client = held.enter_context(distributed.Client(scheduler, set_as_default=False))
            except (OSError, ValueError) as failure:
                raise Error(f"cannot reach a Dask scheduler at {scheduler}: {failure}") from None
        try:
            yield RemotePool(order, client)
        except OSError:
            raise Error("the scheduler was lost; the same batch again goes on from here") from None
